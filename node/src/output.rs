//! The standard streams. In the shell a script has none, and its lines travel as a tab's console does.

use crate::failure::or_failure;
use crate::script;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use parking_lot::Mutex;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::CONSOLE_BYTES;
use tabscope_protocol::messages::{Level, RendererToBrowser};
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::{self, Handover, Source};
use tabscope_runtime::engine::{Binary, Handle, Js, List, Natives, Text, Value, call, to_js, undefined};
use tabscope_runtime::event_loop::{self, Plan};
use tabscope_runtime::scheduler::{Lane, Wait};
use tabscope_runtime::{browser, console};

/// For standard output and standard error: what has been written since the last line's end.
static UNFINISHED: Mutex<[Vec<u8>; 2]> = Mutex::new([Vec::new(), Vec::new()]);

/// Another program that shares the stream may have made it non-blocking.
fn wait_until_ready(stream: BorrowedFd, wanted: PollFlags) {
    poll(&mut [PollFd::new(stream, wanted)], PollTimeout::NONE).ok();
}

/// Empty at the end of the input.
fn read_some() -> Vec<u8> {
    let (input, mut bytes) = (io::stdin(), vec![0; 64 << 10]);
    loop {
        match nix::unistd::read(&input, &mut bytes) {
            Err(nix::Error::EAGAIN | nix::Error::EINTR) => wait_until_ready(input.as_fd(), PollFlags::POLLIN),
            length => return bytes[..length.unwrap_or(0)].into(),
        }
    }
}

fn write_all(to_output: bool, mut bytes: &[u8]) -> io::Result<()> {
    let (output, error) = (io::stdout(), io::stderr());
    let stream = if to_output { output.as_fd() } else { error.as_fd() };
    while !bytes.is_empty() {
        match nix::unistd::write(stream, bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(nix::Error::EAGAIN | nix::Error::EINTR) => wait_until_ready(stream, PollFlags::POLLOUT),
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(())
}

fn send(level: Level, bytes: &[u8]) {
    browser::send(RendererToBrowser::Console(level, clip(&String::from_utf8_lossy(bytes), CONSOLE_BYTES).into_owned()));
}

pub fn show(level: Level, text: String) {
    if script().foreground {
        write_all(level.is_standard_output(), (text + "\n").as_bytes()).ok();
    } else if level == Level::Explain {
        send(level, text.as_bytes());
    } else {
        let start = std::mem::take(&mut UNFINISHED.lock()[usize::from(!level.is_standard_output())]);
        send(level, &[&start, text.as_bytes()].concat());
    }
}

fn write(descriptor: i32, data: Value) -> Js<Value> {
    let bytes = if data.is_string() { data.get::<Text>()?.0.into_bytes() } else { data.get::<Binary>()?.0 };
    let level = if descriptor == 1 { Level::Log } else { Level::Error };
    if trace::is_on() {
        console::record(level, &String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(&bytes)));
    }
    if script().foreground {
        return or_failure(write_all(descriptor == 1, &bytes));
    }
    let unfinished = &mut UNFINISHED.lock()[usize::from(descriptor != 1)];
    unfinished.extend(&bytes);
    if let Some(from_end) = bytes.iter().rev().position(|byte| *byte == b'\n') {
        let rest = unfinished.split_off(unfinished.len() - from_end);
        send(level, &unfinished[..unfinished.len() - 1]);
        *unfinished = rest;
    }
    Ok(undefined())
}

pub fn flush() {
    let unfinished = std::mem::take(&mut *UNFINISHED.lock());
    [Level::Log, Level::Error]
        .into_iter()
        .zip(unfinished)
        .filter(|(_, bytes)| !bytes.is_empty())
        .for_each(|(level, bytes)| send(level, &bytes));
}

/// Reads on a thread of its own, since the stream may be a file, which cannot be polled. What a
/// cancelled read gets is kept for the next.
fn read_input(callback: Value) -> Js<Handle> {
    static UNREAD: Mutex<Option<Vec<u8>>> = Mutex::new(None);
    static READING: Mutex<()> = Mutex::new(());
    let steps = move |()| {
        let bytes = UNREAD.lock().take().unwrap_or_default();
        call(&callback, &undefined(), &[to_js(Binary(bytes))?]).map(drop)
    };
    let ticket = event_loop::wait_for(
        Plan::new(Source::Io, Kind::StandardInput),
        Wait::Outside,
        Lane::Source(Source::Io),
        steps,
    );
    let id = ticket.id();
    std::thread::Builder::new().name("stdin".into()).spawn(move || {
        let _one_at_a_time = READING.lock();
        if UNREAD.lock().is_none() {
            let bytes = read_some();
            *UNREAD.lock() = Some(bytes);
        }
        ticket.redeem(Handover::Input, ());
    })?;
    Ok(Handle(id))
}

pub fn install(natives: &Natives) {
    natives.add("writeOutput", write);
    natives.add("writeFatal", |Text(text)| {
        console::print(Level::Uncaught, text.strip_suffix('\n').unwrap_or(&text).into())
    });
    natives.add("readInput", read_input);
    natives.add("isTerminal", |descriptor: i32| match descriptor {
        0 => io::stdin().is_terminal(),
        1 => io::stdout().is_terminal(),
        _ => descriptor == 2 && io::stderr().is_terminal(),
    });
    natives.add("terminalSize", |descriptor: i32| {
        let size = if descriptor == 1 {
            terminal_size::terminal_size_of(io::stdout())
        } else {
            terminal_size::terminal_size_of(io::stderr())
        };
        size.map(|(width, height)| List((width.0, height.0)))
    });
}
