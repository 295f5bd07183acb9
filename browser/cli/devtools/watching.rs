//! Watching a browser that a test has launched: in a trace file, or in the inspector.
//!
//! Under `tabscope inspect -- COMMAND`, a launched browser is only a relay. Its tabs are the inspector's, so that
//! one page shows the tabs of all the test runner's workers, and what they did outlives them.

use super::{launch, pipe};
use crate::commands::{attach_trace_file, report};
use crate::options::WatchArguments;
use crate::output::{self, Speaker, Stream};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tabscope_browser::{Browser, Event, Options, Result};
use tabscope_protocol::messages::Level;
use tabscope_protocol::settings::Settings;
use tabscope_words::{Phrase, say};

const TRACE_VARIABLE: &str = "TABSCOPE_TRACE";
/// Holds a secret, "@" and an address.
pub const INSPECTOR_VARIABLE: &str = "TABSCOPE_INSPECTOR";
const GREETING_BYTES: u64 = 1 << 20;

static HOST: OnceLock<Arc<Browser>> = OnceLock::new();
static HAS_HAD_A_RELAY: AtomicBool = AtomicBool::new(false);

/// The browser whose watchers also see every context, if there is one.
pub fn host() -> Option<Arc<Browser>> {
    HOST.get().cloned()
}

pub fn set_host(browser: &Arc<Browser>) {
    HOST.get_or_init(|| browser.clone());
}

/// For `serve`.
pub fn watch_if_asked(watch: &WatchArguments) -> Result<()> {
    let host = HOST.get_or_init(|| Browser::new(Options::default()));
    host.subscribe(|_, tab, event| {
        if matches!(event, Event::Console(Level::Explain, _)) {
            report::print_event(tab, event, true);
        }
    });
    watch.attach(host).and_then(|()| trace_if_asked())
}

/// The trace lasts until the process exits. A browser that finds another at work on the file adds its pid to the name.
pub fn trace_if_asked() -> Result<()> {
    static LOCKED: OnceLock<File> = OnceLock::new();
    let Some(mut path) = std::env::var_os(TRACE_VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from) else {
        return Ok(());
    };
    // If it cannot be opened, attaching it says why.
    if let Ok(file) = File::options().append(true).create(true).open(&path) {
        match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => _ = path.set_extension(format!("{}.json", std::process::id())),
            _ => _ = LOCKED.set(file),
        }
    }
    attach_trace_file(HOST.get_or_init(|| Browser::new(Options::default())), &path, false).map(drop)
}

/// In the inspector: serves each browser that is launched, on a thread of its own. Gives the variable's value.
pub fn accept_relays(settings: Settings) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    tabscope_network::keep_pages_from(listener.local_addr()?.port());
    let random = || getrandom::u64().map_err(Phrase::verbatim);
    let secret = format!("{:016x}{:016x}", random()?, random()?);
    let value = format!("{secret}@{}", listener.local_addr()?);
    std::thread::Builder::new().name("relays".into()).spawn(move || {
        for stream in listener.incoming().flatten() {
            let (secret, settings) = (secret.clone(), settings.clone());
            let serve = move || {
                serve_relay(&stream, &secret, settings).err().iter().for_each(output::complain);
                stream.shutdown(Shutdown::Both).ok();
            };
            std::thread::Builder::new().name("devtools".into()).spawn(serve).ok();
        }
    })?;
    Ok(value)
}

pub fn has_had_a_relay() -> bool {
    HAS_HAD_A_RELAY.load(Relaxed)
}

/// A relay sends one line, with the secret and its arguments, and gets one line to print. Then the protocol begins.
fn serve_relay(stream: &TcpStream, secret: &str, settings: Settings) -> Result<()> {
    stream.set_nodelay(true)?;
    let mut greeting = Vec::new();
    BufReader::new(stream.take(GREETING_BYTES)).read_until(b'\n', &mut greeting)?;
    match serde_json::from_slice::<(String, Vec<String>)>(&greeting) {
        Ok((given, words)) if given == secret => {
            HAS_HAD_A_RELAY.store(true, Relaxed);
            launch::serve(&words, settings, Some(stream.try_clone()?)).map(drop)
        }
        _ => Ok(()),
    }
}

/// In a launched browser: passes its pipe on to the inspector, until either side ends.
pub fn relay(inspector: &str, words: &[String], has_pipe: bool) -> Result<i32> {
    let pipe = has_pipe.then(pipe::descriptors).transpose()?;
    let (secret, address) = inspector.split_once('@').unwrap_or_default();
    let mut stream = TcpStream::connect(address).map_err(|error| say!("inspect.is-gone", error))?;
    stream.set_nodelay(true)?;
    stream.write_all(format!("{}\n", serde_json::json!([secret, words])).as_bytes())?;
    let (mut answers, mut line) = (BufReader::new(stream.try_clone()?), String::new());
    if answers.read_line(&mut line)? == 0 {
        return Err(say!("inspect.refused"));
    } else if !line.trim().is_empty() {
        output::line(Speaker::Shell, Stream::Err, line.trim());
    }
    // Either copy can fail only because one side has gone.
    match pipe {
        Some((mut calls, mut driver)) => {
            std::thread::Builder::new().name("devtools-in".into()).spawn(move || {
                pass_on(&mut calls, &mut stream).ok();
                stream.shutdown(Shutdown::Write).ok();
            })?;
            pass_on(&mut answers, &mut driver).ok()
        }
        None => pass_on(&mut answers, &mut io::sink()).ok(),
    };
    Ok(0)
}

/// With concrete types `io::copy` would use `splice`, which keeps a pipe locked while it waits.
fn pass_on(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<u64> {
    io::copy(from, to)
}
