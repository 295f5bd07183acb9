//! Standard output and standard error. One thread writes both, in order, so that a slow reader
//! holds up only the tabs that print a lot.

use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};
use tabscope_protocol::TabId;
use tabscope_protocol::text::{one_line, printable};
use tabscope_words::{Language, Phrase};

/// What one speaker may have waiting to be written.
const BACKLOG_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Out,
    Err,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speaker {
    /// Never made to wait, and therefore only for what is short and rare.
    Browser,
    Shell,
    Messages,
    Tab(TabId),
}

/// Shows text above a prompt. False if there is none just now.
pub type Overlay = Box<dyn FnMut(&str) -> bool + Send>;

struct Queue {
    runs: Vec<(Stream, String)>,
    backlog: BTreeMap<Speaker, usize>,
    writing: bool,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { runs: Vec::new(), backlog: BTreeMap::new(), writing: false });
static FILLED: Condvar = Condvar::new();
static DRAINED: Condvar = Condvar::new();
static OVERLAY: Mutex<Option<Overlay>> = Mutex::new(None);

static LANGUAGE: OnceLock<Language> = OnceLock::new();
static ON_FAILURE: OnceLock<fn(io::Error)> = OnceLock::new();

pub fn set_language(language: Language) {
    LANGUAGE.get_or_init(|| language);
}

pub fn language() -> Language {
    LANGUAGE.get().copied().unwrap_or_default()
}

/// `handler` is called once, on a thread of its own, if standard output cannot be written.
pub fn on_failure(handler: fn(io::Error)) {
    ON_FAILURE.get_or_init(|| handler);
}

pub fn set_overlay(overlay: Overlay) {
    *OVERLAY.lock() = Some(overlay);
}

/// Writes a line exactly as it is.
pub fn line(speaker: Speaker, stream: Stream, line: &str) {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        drop(std::thread::Builder::new().name("output".into()).spawn(write_forever).expect("a thread for output"))
    });
    let mut queue = QUEUE.lock();
    while speaker != Speaker::Browser && queue.backlog.get(&speaker).is_some_and(|bytes| *bytes > BACKLOG_BYTES) {
        DRAINED.wait(&mut queue);
    }
    *queue.backlog.entry(speaker).or_default() += line.len() + 1;
    match queue.runs.last_mut().filter(|(last, _)| *last == stream) {
        Some((_, text)) => text.extend([line, "\n"]),
        None => queue.runs.push((stream, format!("{line}\n"))),
    }
    FILLED.notify_one();
}

/// Writes text that may come from a page, with `prefix` before each of its lines.
pub fn text(speaker: Speaker, stream: Stream, prefix: &str, text: &str) {
    let lines: Vec<String> = printable(text).split('\n').map(|line| format!("{prefix}{line}")).collect();
    line(speaker, stream, &lines.join("\n"));
}

/// One line in tabscope's own name.
pub fn complain(message: &Phrase) {
    complain_as(Speaker::Browser, message);
}

pub fn complain_as(speaker: Speaker, message: &Phrase) {
    line(speaker, Stream::Err, &format!("tabscope: {}", one_line(&message.text(language()))));
}

/// For a command that only writes a report, and may be piped into `head`. Gives the exit code.
pub fn report(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<i32, Phrase> {
    let mut out = io::BufWriter::new(io::stdout());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(0),
    }
}

pub fn flush(timeout: Option<Duration>) {
    let (mut queue, deadline) = (QUEUE.lock(), timeout.map(|timeout| Instant::now() + timeout));
    while queue.writing || !queue.runs.is_empty() {
        match deadline {
            Some(deadline) if DRAINED.wait_until(&mut queue, deadline).timed_out() => return,
            Some(_) => {}
            None => DRAINED.wait(&mut queue),
        }
    }
}

fn write_forever() {
    loop {
        let mut queue = QUEUE.lock();
        queue.writing = false;
        DRAINED.notify_all();
        FILLED.wait_while(&mut queue, |queue| queue.runs.is_empty());
        queue.writing = true;
        queue.backlog.clear();
        DRAINED.notify_all();
        let runs = std::mem::take(&mut queue.runs);
        drop(queue);
        runs.iter().for_each(|(stream, text)| write(*stream, text));
    }
}

fn write(stream: Stream, text: &str) {
    if OVERLAY.lock().as_mut().is_some_and(|overlay| overlay(text)) {
        return;
    }
    if stream == Stream::Err {
        io::stderr().write_all(text.as_bytes()).ok();
    } else if let Err(error) = io::stdout().write_all(text.as_bytes()) {
        static GIVING_UP: Once = Once::new();
        GIVING_UP.call_once(|| drop(std::thread::spawn(|| ON_FAILURE.get().map(|handler| handler(error)))));
    }
}

/// None when the stream is no terminal.
pub fn columns(stream: Stream) -> Option<usize> {
    let size = if stream == Stream::Out {
        terminal_size::terminal_size_of(io::stdout())
    } else {
        terminal_size::terminal_size_of(io::stderr())
    };
    size.map(|(width, _)| width.0.into())
}
