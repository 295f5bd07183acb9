//! `tabscope run` and `tabscope node`: open, print, and end.

use crate::cli::{LanguageArguments, TabArguments, WatchArguments, default_settings, seconds};
use crate::exit;
use crate::output::{self, Speaker, Stream, complain};
use crate::shell::{Session, command::Line, report};
use crate::tabs::{Browser, Event, Exit, Options, Tab};
use crate::target::Target;
use crate::token::{self, Token};
use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};
use tabscope_protocol::Id;
use tabscope_protocol::messages::{Command, DialogKind, Level, Pace, RunPlan, Settings};
use tabscope_protocol::schedule::Schedule;

/// Each target gets this head start, so that tabs that talk to each other start in their order.
const HEAD_START: Duration = Duration::from_millis(300);

/// How a run is driven and ended. `explore` takes these too.
#[derive(Args, Clone, Default)]
pub struct PlanArguments {
    /// A shell command for the first tab, without its number, after load: --do 'click #go'
    #[arg(long = "do", value_name = "COMMAND", value_parser = Line::parse_for_first_tab)]
    pub commands: Vec<Line>,
    #[command(flatten)]
    pub end: EndArguments,
}

#[derive(Args, Clone, Default)]
pub struct EndArguments {
    /// End once this expression is true
    #[arg(long, value_name = "EXPR")]
    pub until: Option<String>,
    /// End after this long on the page's or the script's clock
    #[arg(long = "for", value_name = "SECONDS", value_parser = seconds)]
    pub duration: Option<Duration>,
}

impl PlanArguments {
    /// The commands, if the renderer can give them all to itself.
    pub fn page_commands(&self) -> Option<Vec<(Id, Command)>> {
        self.commands.iter().map(|line| Some((Id::next(), line.page_command()?))).collect()
    }
}

impl EndArguments {
    pub fn is_given(&self) -> bool {
        self.until.is_some() || self.duration.is_some()
    }

    pub fn plan(&self, commands: Vec<(Id, Command)>, schedule: Schedule) -> RunPlan {
        RunPlan { until: self.until.clone(), duration: self.duration, commands, schedule }
    }
}

#[derive(Args)]
pub struct Arguments {
    /// A URL, an HTML or JavaScript file, host:port/path, or - for standard input
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    plan: PlanArguments,
    /// Write a PNG of the first tab at the end
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Give up after this many real seconds, and say what is still pending
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Exit with 1 if a page had an uncaught error or an unhandled rejection
    #[arg(long)]
    fail_on_error: bool,
    /// Replay an order that `explore` found
    #[arg(long, value_name = "TOKEN", value_parser = token::parse)]
    schedule: Option<Token>,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    tab: TabArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Semantics {
    /// Ticks and microtasks run after every callback
    #[value(alias = "node")]
    Node24,
    /// They run between phases, and timers come first in each turn
    Node10,
}

#[derive(Args)]
pub struct NodeArguments {
    /// The script, or - for standard input, and then its own arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE [ARG]")]
    command: Vec<String>,
    /// Whose event loop to follow
    #[arg(long, default_value = "node24")]
    semantics: Semantics,
    #[command(flatten)]
    end: EndArguments,
    /// Replay an order that `explore --node` found
    #[arg(long, value_name = "TOKEN", value_parser = token::parse)]
    schedule: Option<Token>,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    language: LanguageArguments,
}

fn paced(settings: Settings, token: &Option<Token>) -> Settings {
    Settings { pace: token.as_ref().map_or(settings.pace, |token| token.pace), ..settings }
}

fn schedule_of(token: Option<Token>) -> Schedule {
    token.map(|token| token.schedule).unwrap_or_default()
}

/// A token that does not fit would replay some other order, so the run ends there.
fn refuse_schedule(place: &str) {
    complain(&format!("the schedule does not fit this program: {place}"));
    std::thread::spawn(|| exit::finish(exit::FAILED));
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let (code, handle) = (Arc::new(AtomicI32::new(0)), Arc::new(OnceLock::<Weak<Browser>>::new()));
    let attended = std::io::stdin().is_terminal()
        && std::io::stderr().is_terminal()
        && !arguments.targets.iter().any(|target| target == "-");
    let options = Options {
        attended,
        ..Options::new(paced(arguments.watch.apply(arguments.tab.settings()), &arguments.schedule))
    };
    let (worst, own, several, fail_on_error) =
        (code.clone(), handle.clone(), arguments.targets.len() > 1, arguments.fail_on_error);
    let browser = Browser::new(options, move |tab, event| {
        report::in_words(tab, &event, several);
        match event {
            Event::Console(Level::Uncaught, _) if fail_on_error => drop(worst.fetch_max(exit::FAILED, Relaxed)),
            Event::Crashed(_) => drop(worst.fetch_max(exit::CRASHED, Relaxed)),
            Event::Dialog(kind, _) if attended => answer_at_terminal(own.get().and_then(Weak::upgrade), tab, kind),
            Event::ScheduleMisfit(place) => {
                worst.fetch_max(exit::FAILED, Relaxed);
                refuse_schedule(&place);
            }
            _ => {}
        }
    });
    handle.get_or_init(|| Arc::downgrade(&browser));
    arguments.watch.attach(&browser)?;
    let (timeout, screenshot) = (arguments.timeout, arguments.screenshot.clone());
    let ((done, outcome), driven) = (crossbeam_channel::bounded(1), browser.clone());
    std::thread::Builder::new().name("run".into()).spawn(move || done.send(drive(&driven, &arguments)))?;
    let outcome = outcome.recv_timeout(timeout).unwrap_or_else(|_| {
        complain(&format!("gave up after {} s; {}", timeout.as_secs_f64(), still_pending(&browser)));
        exit::TIMED_OUT
    });
    code.fetch_max(outcome, Relaxed);
    if let Some(Err(error)) = screenshot.map(|path| crate::shell::save_screenshot(&*browser.tab(1)?, &path)) {
        complain(&format!("no screenshot: {error:#}"));
        code.fetch_max(exit::FAILED, Relaxed);
    }
    browser.kill_all();
    Ok(code.load(Relaxed))
}

fn still_pending(browser: &Browser) -> String {
    let living = browser.tabs().into_iter().filter(|tab| tab.child().state().exit.is_none());
    let pending = living.map(|tab| (tab.id, tab.pending())).filter(|(_, pending)| !pending.is_empty());
    match pending.map(|(tab, pending)| format!("tab {tab}: {pending}")).collect::<Vec<_>>() {
        all if all.is_empty() => "a document or a command is still pending".into(),
        all => format!("still pending in {} (--until or --for ends a page that never goes idle)", all.join("; ")),
    }
}

fn answer_at_terminal(browser: Option<Arc<Browser>>, tab: u32, kind: DialogKind) {
    let hint = ["press Enter", "y or n?", "type an answer"][kind as usize];
    output::line(Speaker::Browser, Stream::Err, &format!("  ({hint})"));
    std::thread::spawn(move || {
        let line = std::io::stdin().lines().next().and_then(Result::ok);
        let answer = line.filter(|line| kind != DialogKind::Confirm || line.starts_with(['y', 'Y']));
        browser?.tab(tab).ok()?.answer_dialog(answer).ok()
    });
}

fn drive(browser: &Arc<Browser>, arguments: &Arguments) -> i32 {
    let mut code = 0;
    let is_virtual = browser.options.settings.pace != Pace::Real;
    let scripted = arguments.plan.page_commands().filter(|_| is_virtual);
    for (index, target) in arguments.targets.iter().enumerate() {
        let (commands, schedule) =
            if index == 0 { (scripted.clone(), arguments.schedule.clone()) } else { (None, None) };
        let plan = arguments.plan.end.plan(commands.unwrap_or_default(), schedule_of(schedule));
        match Target::parse(target).and_then(|target| browser.open(target, plan)) {
            Ok(tab) if index + 1 < arguments.targets.len() => {
                drop(tab.wait_for_load(Some(Instant::now() + HEAD_START)))
            }
            Ok(_) => {}
            Err(error) => {
                complain(&format!("{error:#}"));
                browser.skip_tab_number();
                code = exit::FAILED;
            }
        }
    }
    if let Ok(Err(error)) =
        browser.tab(1).map(|first| give_commands(browser, &first, &arguments.plan.commands, scripted))
    {
        complain(&format!("{error:#}"));
        return exit::FAILED;
    }
    // A tab that is idle can be given work by one that is not.
    loop {
        let before = browser.activity();
        browser.tabs().iter().for_each(|tab| _ = tab.run_to_end(false));
        if browser.activity() == before {
            return code;
        }
    }
}

/// `scripted` are the same commands, if the renderer is giving them to itself.
pub fn give_commands(
    browser: &Arc<Browser>,
    tab: &Arc<Tab>,
    lines: &[Line],
    scripted: Option<Vec<(Id, Command)>>,
) -> Result<()> {
    let (session, child) = (Session::new(browser.clone(), None), tab.child());
    if !lines.is_empty() && scripted.is_none() {
        tab.wait_for_load(None)?;
    }
    for (index, line) in lines.iter().enumerate() {
        let result = match &scripted {
            Some(scripted) => tab.scripted_reply(&child, scripted[index].0),
            None => session.execute(line.clone()).map(drop),
        };
        if child.state().finished {
            break;
        }
        result.map_err(|error| anyhow!("--do '{}' failed: {error:#}", line.text))?;
    }
    Ok(())
}

pub fn node(arguments: NodeArguments) -> Result<i32> {
    let mut script =
        Target::node(&arguments.command[0], arguments.command[1..].into(), arguments.semantics == Semantics::Node10)?;
    script.foreground = true;
    let settings = Settings { language: arguments.language.language(), ..default_settings() };
    let misfit = Arc::new(OnceLock::new());
    let noted = misfit.clone();
    let browser =
        Browser::new(Options::new(paced(arguments.watch.apply(settings), &arguments.schedule)), move |_, event| {
            match event {
                Event::ScheduleMisfit(place) => refuse_schedule(noted.get_or_init(|| place)),
                Event::Crashed(reason) if !reason.starts_with("SIG") => {
                    complain(&format!("the script's process crashed: {reason}"))
                }
                _ => {}
            }
        });
    arguments.watch.attach(&browser)?;
    let child =
        browser.open(Target::Node(script), arguments.end.plan(Vec::new(), schedule_of(arguments.schedule)))?.child();
    let signalled = child.clone();
    exit::on_signal(move |signal| signalled.signal(signal));
    Ok(match child.wait(None, |state| state.exit.filter(|_| state.gone)) {
        _ if misfit.get().is_some() => exit::FAILED,
        Some(Exit::Code(code)) => code,
        Some(Exit::Signal(signal)) => 128 + signal,
        None => exit::FAILED,
    })
}
