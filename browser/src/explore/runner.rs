//! One run of the program, in a browser of its own, under one schedule.

use crate::net::{Recording, Replayer};
use crate::run::{PlanArguments, give_commands};
use crate::tabs::{Browser, Event, Options, SharedSpare, Supply, Tab, Zygote};
use crate::target::Target;
use anyhow::Result;
use parking_lot::{Mutex, RwLock};
use serde::Serialize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock, Weak};
use tabscope_protocol::Id;
use tabscope_protocol::messages::{Command, Level, Pace, Reply, Settings};
use tabscope_protocol::schedule::{Schedule, Step};

/// A run that prints more than this is taken to print for ever.
const OUTPUT_BYTES: usize = 8 << 20;

/// What can be seen of a run from outside.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Seen {
    pub console: Vec<String>,
    /// Uncaught errors and unhandled rejections.
    pub errors: Vec<String>,
    /// `console.warn`, `console.error` and dialogs.
    pub warnings: Vec<String>,
    pub dom: Option<String>,
    /// How it ended, if not well.
    pub ending: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<bool>,
    /// `ending` tells how.
    #[serde(skip)]
    pub input_failed: bool,
}

pub struct Choice {
    pub step: Step,
    pub printed: bool,
    pub quiet: bool,
}

#[derive(Default)]
pub struct Run {
    pub choices: Vec<Choice>,
    pub seen: Seen,
    pub quiet_steps_matter: bool,
    /// It did not follow its schedule, so the program has nondeterminism beyond the seam.
    pub misfit: bool,
    /// A request that the recording could not answer.
    pub unanswered: Option<String>,
    pub endless: bool,
    step_limit: usize,
    output_bytes: usize,
    is_over: bool,
}

pub struct Runner {
    target: Target,
    pub settings: Settings,
    pub plan: PlanArguments,
    pub check: Option<String>,
    /// Whether runs go on at once even if they have side effects.
    pub always_shares: bool,
    has_side_effects: Arc<AtomicBool>,
    turn: RwLock<()>,
    recording: Option<Arc<Recording>>,
    /// Many runs must wait for the one before, and meanwhile a core is free to start their renderer.
    spare: SharedSpare,
    zygote: Arc<Zygote>,
    active: Mutex<Vec<Weak<Browser>>>,
    started: AtomicUsize,
    interrupted: AtomicBool,
    halted: AtomicBool,
}

/// Node begins a warning with "(node:PID)", which would make every run an outcome of its own.
fn without_pid(warning: String) -> String {
    let rest = warning.strip_prefix("(node:").and_then(|rest| Some(rest.split_once(')')?.1));
    rest.map(|rest| format!("(node){rest}")).unwrap_or(warning)
}

impl Run {
    /// False once the run has gone past its limits.
    fn note(&mut self, event: Event) -> bool {
        match event {
            _ if self.is_over => {}
            Event::Step(step) => self.choices.push(Choice { step, printed: false, quiet: false }),
            Event::StepWasQuiet => self.choices.last_mut().into_iter().for_each(|choice| choice.quiet = true),
            Event::QuietStepsMatter => self.quiet_steps_matter = true,
            Event::ScheduleMisfit(_) => self.misfit = true,
            Event::Console(level, text) => self.print(level, text),
            Event::Dialog(_, text) => self.print(Level::Warn, text),
            Event::Crashed(reason) => self.seen.ending = Some(format!("crashed: {reason}")),
            Event::Unresponsive => self.seen.ending = Some("unresponsive: a task did not end".into()),
            Event::Stuck => {
                (self.is_over, self.seen.ending) = (true, Some("it waits for ever, with a handle still open".into()))
            }
            Event::Exited(code) => self.seen.ending = (code != 0).then(|| format!("exit code {code}")),
            Event::Responsive | Event::Notice(_) | Event::SideEffect => {}
        }
        if !self.is_over && (self.choices.len() > self.step_limit || self.output_bytes > OUTPUT_BYTES) {
            (self.endless, self.is_over, self.seen.ending) = (true, true, Some("it never went idle".into()));
        }
        !self.endless
    }

    fn print(&mut self, level: Level, text: String) {
        self.choices.last_mut().into_iter().for_each(|choice| choice.printed = true);
        self.output_bytes += text.len() + size_of::<String>();
        match level {
            Level::Uncaught => self.seen.errors.push(text),
            _ if level.is_standard_output() => self.seen.console.push(text),
            _ => self.seen.warnings.push(without_pid(text)),
        }
    }
}

impl Runner {
    pub fn new(target: Target, settings: Settings, plan: PlanArguments, check: Option<String>, live: bool) -> Runner {
        let (settings, recording) = (Settings { pace: Pace::Explore, ..settings }, (!live).then(Arc::default));
        Runner {
            target,
            settings,
            plan,
            check,
            always_shares: false,
            has_side_effects: Arc::default(),
            turn: RwLock::default(),
            recording,
            spare: SharedSpare::default(),
            zygote: Arc::default(),
            active: Mutex::default(),
            started: 0.into(),
            interrupted: false.into(),
            halted: false.into(),
        }
    }

    pub fn is_node(&self) -> bool {
        matches!(self.target, Target::Node(_))
    }

    /// Ends the runs that are under way, and starts no more until it is called with false.
    pub fn halt(&self, halted: bool) {
        self.halted.store(halted, SeqCst);
        let active = std::mem::take(&mut *self.active.lock());
        active.iter().filter_map(Weak::upgrade).filter(|_| halted).for_each(|browser| browser.kill_all());
    }

    /// For Ctrl-C. Tells whether there had been one before.
    pub fn interrupt(&self) -> bool {
        let again = self.interrupted.swap(true, SeqCst);
        self.halt(true);
        again
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(SeqCst)
    }

    fn is_halted(&self) -> bool {
        self.halted.load(SeqCst) || self.is_interrupted()
    }

    pub fn runs_started(&self) -> usize {
        self.started.load(SeqCst)
    }

    /// Its events go to `run`, and its tab is ended once that has gone past its limits.
    fn new_browser(&self, run: Arc<Mutex<Run>>, tab: Arc<OnceLock<Weak<Tab>>>) -> Arc<Browser> {
        let (replayer, supply) = (self.recording.clone().map(Replayer::new), Supply::Forked(self.zygote.clone()));
        let has_side_effects = self.has_side_effects.clone();
        Browser::new(Options { replayer, supply, ..Options::new(self.settings.clone()) }, move |_, event| {
            if matches!(event, Event::SideEffect) {
                has_side_effects.store(true, SeqCst);
            }
            if !run.lock().note(event) {
                tab.get().and_then(Weak::upgrade).into_iter().for_each(|tab| tab.child().dismiss());
            }
        })
    }

    /// None if it was halted. Runs that share a port or a file would see outcomes that no order has. So
    /// after the first side effect they take turns, and those that were under way then are done again.
    pub fn run(&self, schedule: &Schedule, step_limit: usize) -> Result<Option<Run>> {
        let must_be_alone = || self.has_side_effects.load(SeqCst) && !self.always_shares;
        if !must_be_alone() {
            let _with_others = self.turn.read();
            let run = self.run_now(schedule, step_limit)?;
            if !must_be_alone() || self.runs_started() == 1 {
                return Ok(run);
            }
        }
        let _alone = self.turn.write();
        self.run_now(schedule, step_limit)
    }

    fn run_now(&self, schedule: &Schedule, step_limit: usize) -> Result<Option<Run>> {
        self.started.fetch_add(1, SeqCst);
        let (run, own_tab) = (Arc::new(Mutex::new(Run { step_limit, ..Run::default() })), Arc::default());
        let browser = self.new_browser(run.clone(), Arc::clone(&own_tab));
        if !self.is_node() {
            browser.draw_from(&self.spare);
        }
        // A Node script is asked the check as it exits.
        let node_check = self
            .check
            .as_ref()
            .filter(|_| self.is_node())
            .map(|check| (Id::next(), Command::Eval(format!("!!({check}\n)"))));
        let commands = self.plan.page_commands().unwrap_or_default();
        let tab = browser.open(
            self.target.clone(),
            self.plan.end.plan(commands.iter().cloned().chain(node_check.clone()).collect(), schedule.clone()),
        )?;
        own_tab.get_or_init(|| Arc::downgrade(&tab));
        let mut active = self.active.lock();
        active.retain(|browser| browser.strong_count() > 0);
        active.push(Arc::downgrade(&browser));
        drop(active);
        if self.is_halted() {
            browser.kill_all();
        }
        let given = give_commands(&browser, &tab, &self.plan.commands, Some(commands));
        let ended_well = given.is_ok() && tab.run_to_end(true);
        if self.is_node() {
            tab.child().wait_until_gone();
        }
        let mut run = std::mem::replace(&mut *run.lock(), Run { is_over: true, ..Run::default() });
        run.seen.input_failed = given.is_err() && run.seen.ending.is_none();
        run.seen.ending = run.seen.ending.or(given.err().map(|error| format!("{error:#}")));
        self.look_at_the_end(&tab, &mut run.seen, ended_well && !run.endless, node_check.map(|(id, _)| id));
        run.unanswered = browser.options.replayer.as_ref().and_then(Replayer::unanswered);
        // A script may hold a port or a file, but a page has nothing that the next run must wait for.
        if self.is_node() {
            browser.kill_all()
        } else {
            drop(browser.dismiss_all())
        }
        Ok(Some(run).filter(|_| !self.is_halted()))
    }

    fn look_at_the_end(&self, tab: &Tab, seen: &mut Seen, ended_well: bool, node_check: Option<Id>) {
        let evaluate = |code: String| tab.ask(Command::Eval(code), Some(self.settings.hang_timeout * 2));
        if ended_well && !self.is_node() {
            let dom = evaluate("document.documentElement?.outerHTML".into());
            seen.dom = if let Ok(Reply::Text(json)) = dom { serde_json::from_str(&json).ok() } else { None };
        }
        let Some(check) = &self.check else { return };
        let verdict = match node_check {
            _ if !ended_well => Ok(Reply::Done),
            Some(id) => {
                tab.child().state().replies.remove(&id).flatten().unwrap_or(Ok(Reply::Done)).map_err(anyhow::Error::msg)
            }
            None => evaluate(format!("Promise.resolve(({check}\n)).then(Boolean)")),
        };
        seen.check = Some(verdict.as_ref().is_ok_and(|reply| *reply == Reply::Text("true".into())));
        seen.errors.extend(verdict.err().map(|error| format!("--check: {error:#}")));
    }
}
