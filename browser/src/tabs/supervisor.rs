//! Starts children, and is the first to hear of their fate.

use super::child::{Child, Exit, Kind};
use crate::output::describe;
use crate::{os, trace};
use anyhow::{Context, Result, anyhow, bail};
use crossbeam_channel::{Sender, bounded, unbounded};
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::wait::{Id as Waited, WaitPidFlag, waitid};
use nix::unistd::Pid;
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::link::Listener;
use tabscope_protocol::messages::Settings;
use tabscope_protocol::trace::Ring;
use tabscope_runtime::browser::Birth;

/// All that a renderer learns of the user's environment.
const RENDERER_VARIABLES: [&str; 4] = ["HOME", "TZ", "RUST_LOG", "TABSCOPE_GLUE_DIR"];

type Job = Box<dyn FnOnce(u32) + Send>;

/// By pid. A child stays listed until it is reaped, so a signal never reaches a stranger.
static CHILDREN: Mutex<BTreeMap<u32, Arc<Child>>> = Mutex::new(BTreeMap::new());
static CHANGE: Condvar = Condvar::new();
static SPAWNER: Mutex<Option<Sender<Job>>> = Mutex::new(None);

pub fn spawn(kind: Kind, settings: Settings, browser: u32) -> Result<Arc<Child>> {
    let (sender, result) = bounded(1);
    let job = move |serial| drop(sender.send(start(kind, settings, browser, serial)));
    let started = spawner().and_then(|spawner| {
        spawner.send(Box::new(job)).ok();
        result.recv().map_err(io::Error::other)?
    });
    started.map_err(|error| anyhow!("cannot start a process: {}", describe(&error)))
}

/// A child dies with the thread that started it, so one lasting thread starts them all.
fn spawner() -> io::Result<Sender<Job>> {
    let mut spawner = SPAWNER.lock();
    if let Some(spawner) = &*spawner {
        return Ok(spawner.clone());
    }
    let (sender, jobs) = unbounded::<Job>();
    let thread = |name: &str| std::thread::Builder::new().name(name.into());
    thread("spawner").spawn(move || jobs.into_iter().zip(1..).for_each(|(job, serial)| job(serial)))?;
    thread("reaper").spawn(reap_forever)?;
    Ok(spawner.insert(sender).clone())
}

fn start(kind: Kind, settings: Settings, browser: u32, serial: u32) -> io::Result<Arc<Child>> {
    os::check_free_descriptors(12)?;
    let ((ring, ring_file), (listener, address)) = (Ring::create()?, Listener::new()?);
    let stand_in = std::env::var_os("TABSCOPE_RENDERER").filter(|_| kind == Kind::Renderer);
    let mut command = Command::new(stand_in.unwrap_or_else(|| os::OWN_PROGRAM.into()));
    command.arg0("tabscope").args(["child", kind.name(), &address]);
    command.args([std::process::id(), serial, ring_file.as_raw_fd() as u32].map(|number| number.to_string()));
    if kind == Kind::Renderer {
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| RENDERER_VARIABLES.iter().any(|kept| name == kept)));
    }
    if kind != Kind::ForegroundNode {
        // In a group of its own, it is spared the terminal's Ctrl-C.
        command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(if std::env::var_os("RUST_LOG").is_some() { Stdio::inherit() } else { Stdio::null() });
    }
    let mut children = CHILDREN.lock();
    let pid = command.spawn()?.id();
    tracing::info!(pid, kind = kind.name(), "spawned");
    let ring = Arc::new(ring);
    trace::watch(trace::Process { pid, serial, browser, kind: kind.name(), ring: ring.clone() });
    let (child, outgoing) = Child::new(pid, serial, kind, settings, ring, address);
    children.insert(pid, child.clone());
    CHANGE.notify_all();
    drop(children);
    child.start_threads(listener, outgoing).inspect_err(|_| {
        child.dismiss();
        trace::forget(pid);
    })?;
    Ok(child)
}

/// The other side of `start`.
pub fn become_child(arguments: &[OsString]) -> Result<Infallible> {
    let words: Vec<&str> = arguments.iter().filter_map(|word| word.to_str()).collect();
    let [kind, address, parent, serial, ring] = words[..] else { bail!("only tabscope itself can start a child") };
    SigSet::empty().thread_set_mask()?;
    os::name_this_process();
    // SAFETY: the parent left this descriptor open for us, and nothing else owns it.
    let ring = unsafe { OwnedFd::from_raw_fd(ring.parse::<u16>()?.into()) };
    let birth = Birth { address: address.into(), parent: parent.parse()?, serial: serial.parse()?, ring };
    if kind == Kind::Renderer.name() { tabscope_renderer::main(birth) } else { tabscope_node::main(birth) }
        .context(kind.to_string())
}

pub fn signal(child: &Child, signal: Signal) -> bool {
    let children = CHILDREN.lock();
    children.get(&child.pid).is_some_and(|listed| listed.serial == child.serial)
        && kill(Pid::from_raw(child.pid as i32), signal).is_ok()
}

pub fn kill_all() {
    let children: Vec<Arc<Child>> = CHILDREN.lock().values().cloned().collect();
    children.iter().for_each(|child| child.dismiss());
    CHANGE.wait_while_for(&mut CHILDREN.lock(), |children| !children.is_empty(), Duration::from_secs(2));
}

fn reap_forever() {
    let changes = WaitPidFlag::WEXITED | WaitPidFlag::WSTOPPED | WaitPidFlag::WCONTINUED;
    loop {
        CHANGE.wait_while(&mut CHILDREN.lock(), |children| children.is_empty());
        // Look first, and reap under the lock.
        let _ = waitid(Waited::All, changes | WaitPidFlag::WNOWAIT);
        let mut children = CHILDREN.lock();
        let Some((pid, status)) = os::next_child_status(changes) else { continue };
        let has_ended = !matches!(status, os::Status::Stopped | os::Status::Continued);
        let child = if has_ended { children.remove(&pid) } else { children.get(&pid).cloned() };
        CHANGE.notify_all();
        drop(children);
        tracing::info!(pid, ?status, "child changed");
        match (child, status) {
            (Some(child), os::Status::Exited(code)) => child.ended(Exit::Code(code)),
            (Some(child), os::Status::Killed(signal)) => child.ended(Exit::Signal(signal)),
            (Some(child), status) => child.set_stopped(matches!(status, os::Status::Stopped)),
            (None, _) => {}
        }
    }
}
