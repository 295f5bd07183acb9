//! `tabscope run`: open, print, and end.

use crate::commands::{report, seconds};
use crate::exit;
use crate::options::{TabArguments, WatchArguments};
use crate::output::{self, Speaker, Stream, complain};
use crate::plan::{PlanArguments, ReplayArguments};
use crate::saving::{self, FileKind};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Duration;
use tabscope_browser::{Browser, Event, Result, Tab};
use tabscope_protocol::TabId;
use tabscope_protocol::messages::{DialogKind, Level};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::settings::Policy;
use tabscope_words::{Phrase, say};

/// On real time each target gets this head start, so that tabs that talk to each other start in their order.
const HEAD_START: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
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
    #[command(flatten)]
    replay: ReplayArguments,
    #[command(flatten)]
    watch: WatchArguments,
    #[command(flatten)]
    tab: TabArguments,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let attended = std::io::stdin().is_terminal()
        && std::io::stderr().is_terminal()
        && !arguments.targets.iter().any(|target| target == "-");
    let settings = arguments.watch.apply(arguments.tab.settings());
    let browser = arguments.replay.for_server(&settings, arguments.plan.server.is_some()).browser(settings, attended);
    let code = Arc::new(AtomicI32::new(0));
    let (worst, several, fail_on_error) = (code.clone(), arguments.targets.len() > 1, arguments.fail_on_error);
    browser.subscribe(move |browser, tab, event| {
        report::print_event(tab, event, several);
        match event {
            Event::Console(Level::Uncaught, _) if fail_on_error => _ = worst.fetch_max(exit::FAILED, Relaxed),
            Event::Exited(1..) => _ = worst.fetch_max(exit::FAILED, Relaxed),
            Event::Crashed(_) => _ = worst.fetch_max(exit::CRASHED, Relaxed),
            Event::Dialog(kind, _) if attended => {
                browser.tab(tab).into_iter().for_each(|tab| answer_at_terminal(tab, *kind))
            }
            _ => {}
        }
    });
    let (timeout, screenshot) = (arguments.timeout, arguments.screenshot.clone());
    screenshot.iter().try_for_each(|path| saving::check(path, FileKind::Png))?;
    arguments.watch.attach(&browser)?;

    let ((done, outcome), driven) = (crossbeam_channel::bounded(1), browser.clone());
    std::thread::Builder::new().name("run".into()).spawn(move || done.send(drive(&driven, &arguments)))?;
    let outcome = Deadline::after(timeout).wait(|left| outcome.recv_timeout(left).ok()).unwrap_or_else(|| {
        complain(&say!("run.gave-up", seconds = timeout.as_secs_f64(), pending = still_pending(&browser)));
        exit::INCOMPLETE
    });
    code.fetch_max(outcome, Relaxed);
    if let Some(Err(why)) =
        screenshot.map(|path| saving::write(&path, FileKind::Png, &browser.tab(TabId(1))?.picture(true)?))
    {
        complain(&say!("run.no-screenshot", why));
        code.fetch_max(exit::FAILED, Relaxed);
    }
    browser.kill_all();
    Ok(code.load(Relaxed))
}

fn still_pending(browser: &Browser) -> Phrase {
    let of_tab = |tab: &Arc<Tab>| Some(say!("run.pending-in", tab = tab.id, pending = tab.pending()?));
    match browser.tabs().iter().filter(|tab| tab.id != TabId::SERVER).filter_map(of_tab).collect::<Vec<_>>() {
        tabs if tabs.is_empty() => say!("run.pending-unknown"),
        tabs => say!("run.pending", tabs),
    }
}

fn answer_at_terminal(tab: Arc<Tab>, kind: DialogKind) {
    let hint = match kind {
        DialogKind::Alert => say!("run.hint-alert"),
        DialogKind::Confirm | DialogKind::BeforeUnload => say!("run.hint-confirm"),
        DialogKind::Prompt => say!("run.hint-prompt"),
    };
    output::line(Speaker::Browser, Stream::Err, &format!("  {}", hint.text(output::language())));
    std::thread::spawn(move || {
        let line = std::io::stdin().lines().next().and_then(|line| line.ok());
        tab.answer_dialog(line.filter(|line| kind != DialogKind::Confirm || line.starts_with(['y', 'Y']))).ok()
    });
}

/// Gives the exit code.
fn drive(browser: &Arc<Browser>, Arguments { targets, plan: arguments, .. }: &Arguments) -> i32 {
    let (mut code, first_plan, held) = (0, arguments.for_first_tab(browser), browser.hold_clock());
    let mut fail = |why: Phrase| {
        complain(&why);
        code = exit::FAILED;
    };
    if let Err(why) = arguments.start_server(browser) {
        complain(&why);
        return exit::FAILED;
    }
    for (index, target) in targets.iter().enumerate() {
        let plan = if index == 0 { first_plan.clone() } else { arguments.end.plan() };
        let gets_head_start = index + 1 < targets.len() && browser.options.settings.policy == Policy::RealTime;
        match arguments.parse_target(target).and_then(|target| browser.open(target, plan)) {
            Ok(tab) if gets_head_start => drop(tab.wait_for_load(Deadline::after(HEAD_START))),
            Ok(_) => {}
            Err(why) => {
                fail(why);
                browser.skip_tab_number();
            }
        }
    }
    drop(held);
    if let Ok(Err(failed)) = browser.tab(TabId(1)).map(|first| arguments.give_commands(browser, &first, &first_plan)) {
        fail(failed.words_for_terminal());
    } else if browser.run_to_end(false) {
        browser.check_schedule_was_used().into_iter().for_each(fail);
    }
    code
}
