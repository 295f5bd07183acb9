//! The loop. Compare `uv_run` in libuv's `src/unix/core.c`.

use crate::phases::{check, close, pending, poll, timers};
use crate::state::the_loop;
use crate::{callbacks, process, script, tcp, workers};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::trace::{self, Activity, Phase, PollReason, Source, Span};
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::glue;
use tabscope_runtime::event_loop::{Plan, begin_run, idle};
use tabscope_runtime::realm::realm;
use tabscope_runtime::{browser, explain, scheduler};

fn run() {
    // Since libuv 1.45 timers run once before the loop, and then at the end of each turn.
    let (timers_come_first, turns) = (script().node10, &the_loop().turns);
    if is_alive() && !timers_come_first {
        timers::run();
    }
    while is_alive() {
        if turns.get() == 0 {
            process::end_if_the_run_is_over();
        }
        explain::note_turn(Some(turns.get() + 1));
        if timers_come_first {
            timers::run();
        }
        pending::run();
        run_idle_and_prepare();
        poll::run(poll_timeout());
        pending::run_again();
        check::run();
        close::run();
        if !timers_come_first {
            timers::run();
        }
        turns.set(turns.get() + 1);
        process::end_if_the_run_is_over();
    }
    explain::note_turn(None);
}

/// `uv__loop_alive`: some handle is referenced, or some request is under way.
pub fn is_alive() -> bool {
    let has_handles =
        timers::are_referenced() || check::is_referenced() || tcp::is_active() || the_loop().kept_alive.get() > 0;
    let has_work = has_handles || idle::holds_this_agent() || pending::is_waiting() || close::is_waiting();
    has_work && !agent().inbox.is_closed()
}

/// Node runs no JavaScript in these. Its idle handle is there only to keep poll from waiting while
/// an immediate is due, and its prepare handle marks where the wait begins.
fn run_idle_and_prepare() {
    drop(Span::of(Activity::Phase(Phase::Idle)));
    drop(Span::of(Activity::Phase(Phase::Prepare)));
}

/// `uv__backend_timeout`: for how many milliseconds poll may wait, and why.
fn poll_timeout() -> (Option<u64>, PollReason) {
    let (next_timer, end) = (timers::time_to_next(), process::time_left_at(scheduler::now()));
    match next_timer {
        _ if !is_alive() => (Some(0), PollReason::NothingLeft),
        _ if check::is_referenced() => (Some(0), PollReason::Immediate),
        _ if pending::is_waiting() => (Some(0), PollReason::Pending),
        _ if close::is_waiting() => (Some(0), PollReason::Closing),
        _ if end.is_some_and(|end| next_timer.is_none_or(|next| end < next)) => (end, PollReason::EndOfRun),
        Some(ms) => (Some(ms), PollReason::NextTimer),
        None => (None, PollReason::OnlyIo),
    }
}

pub fn run_script() -> ! {
    begin_run(&script().plan);
    browser::send(RendererToBrowser::Loaded);
    callbacks::run(&Plan::new(Source::Main, Kind::MainScript), || glue::call_export("node/main", "start", &[]));
    trace::set_cause(Id::NONE);
    process::exit(run_to_the_end())
}

/// Node's `SpinEventLoop`. Gives the exit code.
pub fn run_to_the_end() -> i32 {
    loop {
        run();
        callbacks::run(&Plan::on_behalf_of(workers::origin(), Source::Main, Kind::BeforeExit), || {
            realm().hooks.call("beforeExit", &[])
        });
        if !is_alive() {
            break;
        }
    }
    let mut code = 1;
    callbacks::run(&Plan::on_behalf_of(workers::origin(), Source::Main, Kind::Exit), || {
        realm().hooks.call("exit", &[])?.get().map(|given| code = given)
    });
    code
}
