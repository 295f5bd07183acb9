//! The runs of an exploration: each in a browser of its own, under one schedule.

use crate::observer::Observer;
use crate::plan::{PlanArguments, following};
use parking_lot::{Mutex, RwLock};
use serde::Deserialize;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tabscope_browser::{
    Browser, COMMAND_TIMEOUT, CompiledScripts, Exit, NetworkProcess, Options, Result, Tab, Target, Zygote,
};
use tabscope_explore::{Course, Limits, Program, Run, Seen};
use tabscope_network::Recording;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{Command, Reply};
use tabscope_protocol::settings::Settings;
use tabscope_protocol::{CommandId, Private};
use tabscope_words::say;

pub const DEFAULT_RUNS: u32 = 3000;
pub const DEFAULT_MAX_DELAY: Duration = Duration::from_secs(10);

/// One more than there are cores, since a run spends some of its time waiting.
pub fn default_jobs() -> usize {
    tabscope_runtime::host::cores() + 1
}

pub struct Trials {
    targets: Vec<Target>,
    settings: Settings,
    pub plan: PlanArguments,
    check: Option<String>,
    before_each: Option<String>,
    /// None with `--live`.
    recording: Option<Arc<Recording>>,
    zygote: Arc<Zygote>,
    network_process: Arc<NetworkProcess>,
    compiled: Arc<CompiledScripts>,
    /// Runs that shared a port would see outcomes that no order has.
    listens: AtomicBool,
    turn: RwLock<()>,
    active: Mutex<Vec<Weak<Browser>>>,
    interrupted: AtomicBool,
    halted: AtomicBool,
}

impl Program for Trials {
    /// Once a script has listened on a port, runs take turns, and those that were under way then are done again.
    fn run(&self, course: &Course, limits: Limits) -> Result<Option<Run>> {
        if !self.listens.load(SeqCst) && self.before_each.is_none() {
            let _with_others = self.turn.read();
            let run = self.run_now(course, limits)?;
            if !self.listens.load(SeqCst) || limits.is_first {
                return Ok(run);
            }
        }
        let _alone = self.turn.write();
        self.before_each.iter().try_for_each(|command| run_in_shell(command))?;
        self.run_now(course, limits)
    }

    fn halt(&self, halted: bool) {
        self.halted.store(halted, SeqCst);
        let active = std::mem::take(&mut *self.active.lock());
        active.iter().filter_map(Weak::upgrade).filter(|_| halted).for_each(|browser| browser.kill_all());
    }

    fn has_an_end(&self) -> bool {
        self.plan.end.is_given()
    }

    fn has_pages(&self) -> bool {
        !matches!(self.targets[0], Target::Node(_))
    }
}

impl Trials {
    pub fn new(
        targets: Vec<Target>,
        settings: Settings,
        plan: PlanArguments,
        check: Option<String>,
        live: bool,
    ) -> Trials {
        let (settings, recording) = (Settings { is_trial: true, ..settings }, (!live).then(Arc::default));
        let (before_each, zygote, listens, turn, active, interrupted, halted) = Default::default();
        Trials {
            targets,
            settings,
            plan,
            check,
            before_each,
            recording,
            zygote,
            network_process: Arc::default(),
            compiled: Arc::default(),
            listens,
            turn,
            active,
            interrupted,
            halted,
        }
    }

    pub fn with_before_each(self, before_each: Option<String>) -> Trials {
        Trials { before_each, ..self }
    }

    /// For Ctrl-C. Tells whether there had been one before.
    pub fn interrupt(&self) -> bool {
        let again = self.interrupted.swap(true, SeqCst);
        self.halt(true);
        again
    }

    fn is_halted(&self) -> bool {
        self.halted.load(SeqCst) || self.interrupted.load(SeqCst)
    }

    fn new_browser(&self, course: &Course, limits: Limits) -> (Arc<Browser>, Arc<Mutex<Observer>>) {
        let (is_live, names_tabs) = (self.recording.is_none(), self.targets.len() > 1);
        let browser = Browser::new(Options {
            refuses_effects: !is_live && !limits.is_first,
            recording: self.recording.clone(),
            zygote: self.zygote.clone(),
            network_process: self.network_process.clone(),
            compiled: self.compiled.clone(),
            priorities: course.priorities.clone(),
            ..following(Some(course.schedule.clone()), self.settings.clone())
        });
        let observer = Arc::new(Mutex::new(Observer {
            step_limit: limits.steps,
            names_tabs,
            is_live,
            has_server: self.plan.server.is_some(),
            ..Observer::default()
        }));
        let shared = observer.clone();
        browser.subscribe(move |_, tab, event| shared.lock().note(tab, event));
        (browser, observer)
    }

    fn run_now(&self, course: &Course, limits: Limits) -> Result<Option<Run>> {
        let (browser, observer) = self.new_browser(course, limits);
        let (watched, ended) = (observer.clone(), Arc::downgrade(&browser));
        browser.subscribe(move |_, _, _| {
            let mut observer = watched.lock();
            if observer.is_over && std::mem::take(&mut observer.step_limit) > 0 {
                // Not on this thread, which may hold a lock that closing a tab needs.
                let ended = ended.clone();
                std::thread::spawn(move || ended.upgrade().map(|browser| browser.kill_all_soon()));
            }
        });
        let played = self.play(&browser, &observer, limits);
        // A script may hold a port, but a page has nothing that the next run must wait for.
        if self.has_pages() {
            drop(browser.kill_all_soon())
        } else {
            browser.kill_all()
        }
        if self.is_halted() { Ok(None) } else { played.map(Some) }
    }

    fn play(&self, browser: &Arc<Browser>, observer: &Mutex<Observer>, limits: Limits) -> Result<Run> {
        let mut plan = self.plan.for_first_tab(browser);
        // A Node script is asked the check as it exits.
        let exit_check = self.check.as_ref().filter(|_| !self.has_pages());
        let exit_check = exit_check.map(|check| (CommandId::next(), Command::Eval(format!("!!({check}\n)"))));
        plan.commands.extend(exit_check.clone());

        let mut active = self.active.lock();
        active.retain(|browser| browser.strong_count() > 0);
        active.push(Arc::downgrade(browser));
        drop(active);
        let opened = self.plan.open_all(browser, &self.targets, &plan);
        // The server's timers may use up a run's steps while the request for a page is held back.
        if opened.is_err() && !limits.is_first && observer.lock().run.endless {
            return Ok(std::mem::take(&mut observer.lock().run));
        }
        let tabs = opened.map_err(|why| observer.lock().with_errors(why))?;
        if self.is_halted() {
            browser.kill_all();
        }

        let given = self.plan.give_commands(browser, &tabs[0], &plan);
        let ended_well = browser.run_to_end(true) && given.is_ok();
        let observed = std::mem::replace(&mut *observer.lock(), Observer { is_over: true, ..Observer::default() });
        let (mut run, ended_well) = (observed.run, ended_well && !observed.is_over);
        self.listens.fetch_or(observed.listens, SeqCst);
        run.mismatch |= ended_well && browser.check_schedule_was_used().is_some();
        run.seen.failed_command = given.err().filter(|_| run.seen.ending.is_none());
        if ended_well {
            tabs.iter().for_each(|tab| add_snapshot(tab, &mut run.seen));
        }
        if let Some(check) = &self.check {
            let verdict = match exit_check {
                _ if !ended_well => Ok(Reply::Done),
                Some((id, _)) => tabs[0].planned_reply(id).unwrap_or(Ok(Reply::Done)),
                None => tabs[0]
                    .ask(Command::Eval(format!("Promise.resolve(({check}\n)).then(Boolean)")), Some(COMMAND_TIMEOUT)),
            };
            run.seen.check = Some(verdict == Ok(Reply::Json(Private("true".into()))));
            run.seen.errors.extend(verdict.err().map(|error| format!("--check: {error}")));
        }
        if let Some(replayer) = &browser.network.replayer {
            run.unanswered = replayer.unanswered();
            let matter =
                observed.writes_beside_reads.into_iter().filter(|[_, read]| !browser.network.answers_as_before(read));
            run.left_out.extend(matter.map(LeftOut::OverlappingWrites));
        }
        run.latencies = browser.network.latencies();
        Ok(run)
    }
}

/// Its output would spoil the report, so only its errors are shown.
pub fn run_in_shell(command: &str) -> Result<()> {
    let mut shell = std::process::Command::new("sh");
    match tabscope_browser::run_other_program(shell.args(["-c", command]).stdin(Stdio::null()).stdout(Stdio::null()))? {
        Exit::Code(0) => Ok(()),
        exit => Err(say!("explore.before-each", exit = exit.words())),
    }
}

fn add_snapshot(tab: &Tab, seen: &mut Seen) {
    #[derive(Deserialize)]
    struct Snapshot {
        dom: Option<String>,
        controls: Vec<String>,
    }
    let Ok(Reply::Json(Private(json))) = tab.ask(Command::Snapshot, None) else { return };
    let Ok(Snapshot { dom, controls }) = serde_json::from_str(&json) else { return };
    seen.dom = seen.dom.take().into_iter().chain(dom).reduce(|earlier, next| format!("{earlier}\n{next}"));
    seen.controls.extend(controls);
}
