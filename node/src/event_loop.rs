//! The loop. Compare `uv_run` in libuv's `src/unix/core.c`.

use crate::phases::{check, close, pending, poll, timers};
use crate::{callbacks, process, script, tcp};
use std::cell::Cell;
use tabscope_protocol::Id;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::trace::{self, Source, Span, SpanKind};
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::glue;
use tabscope_runtime::event_loop::{Plan, idle};
use tabscope_runtime::source::stack;
use tabscope_runtime::{browser, explain, seam};

thread_local! {
    pub static TURNS: Cell<u64> = const { Cell::new(0) };
    /// Things outside the loop that count as active handles.
    pub static KEPT_ALIVE: Cell<i32> = const { Cell::new(0) };
}

fn run() {
    // Since libuv 1.45 timers run once before the loop, and then at the end of each turn.
    let timers_come_first = script().node10;
    if is_alive() && !timers_come_first {
        timers::run();
    }
    while is_alive() {
        if TURNS.get() == 0 {
            process::end_if_the_run_is_over();
        }
        explain::note_turn(Some(TURNS.get() + 1));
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
        TURNS.set(TURNS.get() + 1);
        process::end_if_the_run_is_over();
    }
    explain::note_turn(None);
}

/// `uv__loop_alive`: some handle is referenced, or some request is under way.
pub fn is_alive() -> bool {
    let has_handles = timers::are_referenced() || check::is_referenced() || tcp::is_active() || KEPT_ALIVE.get() > 0;
    has_handles || idle::holds() > 0 || pending::is_waiting() || close::is_waiting()
}

/// Node runs no JavaScript in these. Its idle handle is there only to keep poll from waiting while
/// an immediate is due, and its prepare handle marks where the wait begins.
fn run_idle_and_prepare() {
    drop(Span::of(SpanKind::Phase, "idle"));
    drop(Span::of(SpanKind::Phase, "prepare"));
}

/// `uv__backend_timeout`: for how many milliseconds poll may wait, and why.
fn poll_timeout() -> (Option<u64>, &'static str) {
    let (next_timer, end) = (timers::time_to_next(), process::time_left_at(seam::now()));
    match next_timer {
        _ if !is_alive() => (Some(0), "nothing is left to wait for"),
        _ if check::is_referenced() => (Some(0), "an immediate is waiting"),
        _ if pending::is_waiting() => (Some(0), "a callback is pending"),
        _ if close::is_waiting() => (Some(0), "a handle is closing"),
        _ if end.is_some_and(|end| next_timer.is_none_or(|next| end < next)) => (end, "until --for ends the run"),
        Some(ms) => (Some(ms), "until the next timer"),
        None => (None, "only I/O is left"),
    }
}

/// Node's `SpinEventLoop`, after the main script.
pub fn run_script() -> ! {
    seam::start_clock();
    seam::follow(script().plan.schedule.clone());
    stack::set_main_url(&script().path);
    browser::send(RendererToBrowser::Loaded);
    callbacks::run(&Plan::new(Source::Main, "main script"), || glue::call_export("node/main", "start", &[]));
    trace::set_cause(Id::NONE);
    timers::let_start_up_pass();
    loop {
        run();
        callbacks::run(&Plan::on_behalf_of(None, Source::Main, "beforeExit"), || agent().hooks.call("beforeExit", &[]));
        if !is_alive() {
            break;
        }
    }
    let mut code = 1;
    callbacks::run(&Plan::on_behalf_of(None, Source::Main, "exit"), || {
        agent().hooks.call("exit", &[])?.get().map(|given| code = given)
    });
    process::exit(code)
}
