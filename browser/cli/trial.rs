//! The runs of an exploration: each in a browser of its own, under one schedule.

use crate::commands::report::prefix;
use crate::plan::{PlanArguments, following};
use parking_lot::{Mutex, RwLock};
use serde::Deserialize;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Weak};
use std::time::Duration;
use tabscope_browser::{Browser, COMMAND_TIMEOUT, Event, Exit, NetworkProcess, Options, Result, Tab, Target, Zygote};
use tabscope_explore::{Choice, Course, Limits, Program, Run, Seen};
use tabscope_network::Recording;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{Command, Finding, Level, Reply};
use tabscope_protocol::settings::Settings;
use tabscope_protocol::{CommandId, Private, TabId};
use tabscope_words::{Phrase, say};

pub const DEFAULT_RUNS: u32 = 3000;
pub const DEFAULT_MAX_DELAY: Duration = Duration::from_secs(10);
/// A run that prints more than this is taken to print for ever.
const OUTPUT_BYTES: usize = 8 << 20;

/// One more than there are cores, since a run spends some of its time waiting.
pub fn default_jobs() -> usize {
    tabscope_runtime::host::cores() + 1
}

/// Makes a `Run` of a browser's events.
#[derive(Default)]
struct Observer {
    run: Run,
    step_limit: usize,
    names_tabs: bool,
    is_live: bool,
    has_server: bool,
    listens: bool,
    writes_after_reads: Vec<[String; 2]>,
    output_bytes: usize,
    is_over: bool,
}

/// Node begins a warning with "(node:PID)", which would make every run an outcome of its own.
fn without_pid(warning: String) -> String {
    let rest = warning.strip_prefix("(node:").and_then(|rest| Some(rest.split_once(')')?.1));
    rest.map(|rest| format!("(node){rest}")).unwrap_or(warning)
}

impl Observer {
    fn note(&mut self, tab: TabId, event: &Event) {
        let run = &mut self.run;
        match event {
            _ if self.is_over => return,
            // A recorded response stands for one order of requests, so only a real server can take them in another.
            Event::Step(step) if step.options[0].label.kind == Kind::PromptRequest && !self.is_live => {}
            Event::Finding(Finding::LeftOut(LeftOut::OverlappingWrites(_))) if self.is_live => {}
            Event::Step(step) => run.choices.push(Choice { step: step.clone(), printed: false, quiet: false }),
            Event::Mismatch(why) => {
                tracing::debug!(%why);
                run.mismatch = true;
            }
            Event::Console(level, text) => self.print(tab, *level, text),
            Event::Dialog(_, text) => self.print(tab, Level::Warn, text),
            Event::Effect(effect) if !self.is_live => _ = run.effect.get_or_insert_with(|| effect.clone()),
            Event::Finding(Finding::StepWasQuiet) => {
                run.choices.last_mut().into_iter().for_each(|choice| choice.quiet = true)
            }
            // As with output, its order among all agents' steps is then part of the run's state.
            Event::Finding(Finding::StepWasShared) => {
                run.choices.last_mut().into_iter().for_each(|choice| choice.printed = true)
            }
            Event::Finding(Finding::QuietStepsMatter) => run.quiet_steps_matter = true,
            Event::Finding(Finding::RunsTests) => _ = run.seen.failed_tests.get_or_insert_default(),
            Event::Finding(Finding::TestFailed(name)) => {
                run.seen.failed_tests.get_or_insert_default().insert(name.clone());
            }
            Event::Finding(Finding::WriteAfterRead(pair)) => self.writes_after_reads.push(pair.clone()),
            Event::Finding(Finding::Listens) => self.listens = true,
            Event::Finding(Finding::LeftOut(what)) => _ = run.left_out.insert(what.clone()),
            Event::Finding(Finding::Stuck) if self.has_server => self.end(say!("explore.unanswered")),
            Event::Finding(Finding::Stuck) => self.end(say!("explore.stuck")),
            Event::Crashed(reason) => run.seen.ending = Some(say!("explore.crashed", reason)),
            Event::FrameCrashed { reason, .. } => run.seen.ending = Some(say!("explore.crashed", reason)),
            Event::Exited(code) => run.seen.ending = (*code != 0).then(|| say!("process.exit-code", code)),
            Event::Unresponsive => {
                run.left_out.insert(LeftOut::Hang);
                self.end(say!("explore.hung"));
            }
            Event::Responsive | Event::Notice(_) | Event::Warning(_) | Event::Effect(_) => {}
        }
        if self.run.choices.len() > self.step_limit || self.output_bytes > OUTPUT_BYTES {
            self.run.endless = true;
            self.end(say!("explore.endless"));
        }
    }

    /// For a run that cannot start, which has no report to show them in.
    fn with_errors(&self, why: Phrase) -> Phrase {
        let errors = self.run.seen.errors.iter().map(Phrase::verbatim);
        errors.fold(why, |first, second| say!("common.lines", first, second))
    }

    fn end(&mut self, ending: Phrase) {
        (self.is_over, self.run.seen.ending) = (true, Some(ending));
    }

    fn print(&mut self, tab: TabId, level: Level, text: &str) {
        let text = prefix(tab, self.names_tabs) + text;
        self.run.choices.last_mut().into_iter().for_each(|choice| choice.printed = true);
        self.output_bytes += text.len() + size_of::<String>();
        match level {
            Level::Uncaught => self.run.seen.errors.push(text),
            _ if level.is_standard_output() => self.run.seen.console.push(text),
            _ => self.run.seen.warnings.push(without_pid(text)),
        }
    }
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
        let played = self.play(&browser, &observer);
        // A script may hold a port, but a page has nothing that the next run must wait for.
        if matches!(self.targets[0], Target::Node(_)) {
            browser.kill_all()
        } else {
            drop(browser.kill_all_soon())
        }
        if self.is_halted() { Ok(None) } else { played.map(Some) }
    }

    fn play(&self, browser: &Arc<Browser>, observer: &Mutex<Observer>) -> Result<Run> {
        let mut plan = self.plan.for_first_tab(browser);
        // A Node script is asked the check as it exits.
        let exit_check = self.check.as_ref().filter(|_| matches!(self.targets[0], Target::Node(_)));
        let exit_check = exit_check.map(|check| (CommandId::next(), Command::Eval(format!("!!({check}\n)"))));
        plan.commands.extend(exit_check.clone());

        let mut active = self.active.lock();
        active.retain(|browser| browser.strong_count() > 0);
        active.push(Arc::downgrade(browser));
        drop(active);
        let tabs = self.plan.open_all(browser, &self.targets, &plan).map_err(|why| observer.lock().with_errors(why))?;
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
                observed.writes_after_reads.into_iter().filter(|[_, read]| !browser.network.answers_as_before(read));
            run.left_out.extend(matter.map(LeftOut::OverlappingWrites));
        }
        run.latencies = browser.network.latencies();
        Ok(run)
    }
}

/// Its output would spoil the report, so only its errors are shown.
fn run_in_shell(command: &str) -> Result<()> {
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
