//! `--explain`: the trace's records in words. It runs where they are made, so that its lines keep
//! their place among the script's own.

use crate::agent::{Scope, try_agent};
use crate::browser::settings;
use crate::host::host;
use parking_lot::Mutex;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use tabscope_protocol::messages::{Language, Level};
use tabscope_protocol::text::{file_name, one_line};
use tabscope_protocol::trace::{Record, Source, SpanKind};
use tabscope_protocol::{Id, os};

/// The name and the site of what has been scheduled and has not run.
static PLANNED: Mutex<BTreeMap<Id, (String, String)>> = Mutex::new(BTreeMap::new());

enum Open {
    Task {
        ran_microtasks: bool,
    },
    /// Told only once something happens in it.
    Phase(Option<String>),
    Other,
}

thread_local! {
    static OPEN: RefCell<Vec<Open>> = const { RefCell::new(Vec::new()) };
    static UNTOLD_TURN: Cell<Option<u64>> = const { Cell::new(None) };
    static HAS_TOLD_OF_PARSING: Cell<bool> = const { Cell::new(false) };
}

macro_rules! words {
    ($english:literal, $chinese:literal) => {
        if settings().language == Language::Chinese { format!($chinese) } else { format!($english) }
    };
}

/// The turn of Node's loop that begins, or None when one ends. It is told only if something happens in it.
pub fn note_turn(turn: Option<u64>) {
    UNTOLD_TURN.set(turn);
}

fn place(site: Option<&str>) -> String {
    site.map(|site| format!("  ({})", file_name(site))).unwrap_or_default()
}

pub(crate) fn narrate(record: &Record) {
    OPEN.with_borrow_mut(|open| match *record {
        Record::Schedule { id, source, name, site, delay, .. } => {
            // What no script asked for has the start of the file as its site, which is not worth saying.
            let is_routine =
                matches!(source, Source::Main | Source::Parser | Source::DomManipulation | Source::Rendering);
            let at = place(site.filter(|site| !(is_routine && site.ends_with(":1:1"))));
            if !open.is_empty() && source != Source::Command {
                say(open, &(scheduled(source, name, delay) + &at));
            }
            PLANNED.lock().insert(id, (name.into(), at));
        }
        Record::Cancel { id } => {
            let cancelled = PLANNED.lock().remove(&id);
            // A frame is cancelled only to be asked for again, with more to do.
            if let Some((name, _)) = cancelled.filter(|(name, _)| name != "frame") {
                say(open, &words!("cancels \"{name}\"", "取消“{name}”"));
            }
        }
        Record::BeginTask { id, source, ready, .. } => begin_task(open, id, source, ready),
        Record::Begin { kind: SpanKind::Phase, name, .. } => {
            open.push(Open::Phase(Some(words!("Phase: {name}", "阶段：{name}"))));
        }
        Record::BeginPoll { timeout, reason } => {
            let line = match timeout {
                0 => words!("Phase: poll, without waiting ({reason})", "阶段：poll，不等待（{reason}）"),
                -1 => words!("Phase: poll, waiting for I/O", "阶段：poll，等待 I/O"),
                _ => words!(
                    "Phase: poll, waiting up to {timeout} ms for the next timer",
                    "阶段：poll，最多等待 {timeout} 毫秒，直到下一个定时器"
                ),
            };
            if timeout != 0 {
                say(open, &line);
            }
            open.push(Open::Phase((timeout == 0).then_some(line)));
        }
        Record::Begin { kind, name, site } => {
            if let Some(line) = (kind != SpanKind::Phase).then(|| span(kind, name, site)).flatten() {
                say(open, &line);
            }
            open.push(Open::Other);
        }
        Record::End => {
            if let Some(Open::Task { ran_microtasks: true }) = open.last() {
                say(
                    open,
                    &words!("the microtask queue is empty; the task is over", "微任务队列已清空，本次宏任务结束"),
                );
            }
            open.pop();
        }
        _ => {}
    });
}

fn scheduled(source: Source, name: &str, delay: Option<f64>) -> String {
    let queue = source.name();
    let in_node = try_agent().is_some_and(|agent| agent.scope == Scope::Node);
    match (source, delay) {
        (Source::Microtask, _) => words!("queues a microtask", "把一个微任务加入微任务队列"),
        (Source::Tick, _) => words!("queues a callback on the nextTick queue", "把回调加入 nextTick 队列"),
        (Source::Rendering, _) => words!("asks for a frame", "请求渲染一帧"),
        (Source::Immediate, _) => words!("queues an immediate for the check phase", "把 immediate 排入 check 阶段"),
        (_, Some(ms)) if in_node => {
            words!("starts a timer: due in {ms} ms, in a timers phase", "启动定时器：{ms} 毫秒后在 timers 阶段执行")
        }
        (_, Some(ms)) => {
            words!("gives \"{name}\" to the timer thread: due in {ms} ms", "把“{name}”交给定时器线程：{ms} 毫秒后到期")
        }
        (Source::Networking, _) => words!("leaves the http thread waiting for the {name}", "由 http 线程等待“{name}”"),
        (Source::Io, _) => {
            words!("starts \"{name}\": its callback runs in a poll phase", "发起“{name}”：回调将在 poll 阶段执行")
        }
        _ => words!("queues \"{name}\" on the {queue} queue", "把宏任务“{name}”加入 {queue} 队列"),
    }
}

fn begin_task(open: &mut Vec<Open>, id: Id, source: Source, ready: u64) {
    let planned = PLANNED.lock().remove(&id);
    let (name, at) = planned.unwrap_or_else(|| (source.name().into(), String::new()));
    if source.is_microtask() {
        if let Some(Open::Task { ran_microtasks }) = open.last_mut() {
            *ran_microtasks |= source == Source::Microtask;
        }
        let line = match source {
            Source::Tick => words!("nextTick callback runs{at}", "执行 nextTick 回调{at}"),
            _ => words!("Microtask runs{at}", "执行微任务{at}"),
        };
        say(open, &line);
        return open.push(Open::Other);
    }
    let (queue, ms) = (source.name(), os::now().saturating_sub(ready) / 1_000_000);
    let waited =
        if ms < 5 { String::new() } else { words!(", after {ms} ms in the queue", "，已排队 {ms} 毫秒") };
    let line = match source {
        Source::Rendering => words!("Rendering update, between tasks", "渲染更新（在两个宏任务之间）"),
        _ => words!(
            "Task \"{name}\" runs, from the {queue} queue{waited}{at}",
            "执行宏任务“{name}”（来自 {queue} 队列）{waited}{at}"
        ),
    };
    say(open, &line);
    HAS_TOLD_OF_PARSING.set(false);
    open.push(if source == Source::Rendering { Open::Other } else { Open::Task { ran_microtasks: false } });
}

fn span(kind: SpanKind, name: &str, site: Option<&str>) -> Option<String> {
    let at = place(site);
    Some(match (kind, name) {
        (SpanKind::Gui, "layout") => {
            words!("  the gui thread lays the page out (reflow)", "  gui 线程进行布局（回流）")
        }
        (SpanKind::Gui, "paint") => words!("  the gui thread draws a frame (repaint)", "  gui 线程绘制一帧（重绘）"),
        (SpanKind::Blocked, "parse") if !HAS_TOLD_OF_PARSING.replace(true) => {
            words!("waits while the gui thread parses HTML", "等待 gui 线程解析 HTML")
        }
        (SpanKind::Blocked, "forced layout") => {
            words!("forces a layout, and waits for the gui thread{at}", "强制回流，等待 gui 线程{at}")
        }
        (SpanKind::Blocked, "network") => {
            words!("blocks until the response is whole{at}", "阻塞，直到响应全部到达{at}")
        }
        _ => return None,
    })
}

fn say(open: &mut [Open], line: &str) {
    let thread = std::thread::current();
    let who =
        thread.name().filter(|name| name.starts_with("worker")).map(|name| format!("[{name}] ")).unwrap_or_default();
    let show = |depth: usize, line: &str| {
        host().show(Level::Explain, format!("» {who}{}{}", "  ".repeat(depth), one_line(line)))
    };
    if let Some(turn) = UNTOLD_TURN.take() {
        show(0, &words!("Turn {turn} of the loop", "事件循环第 {turn} 轮"));
    }
    for (depth, outer) in open.iter_mut().enumerate() {
        if let Open::Phase(untold) = outer {
            untold.take().into_iter().for_each(|line| show(depth, &line));
        }
    }
    show(open.len(), line);
}
