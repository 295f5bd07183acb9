//! Starts children, and is the first to hear of their fate.

use super::child::{Child, Exit, Kind};
use super::zygote::Zygote;
use crate::output::describe;
use crate::{os, trace};
use anyhow::{Context, Result, anyhow, bail};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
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
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use tabscope_protocol::link::Listener;
use tabscope_protocol::messages::Settings;
use tabscope_protocol::trace::Ring;
use tabscope_protocol::zygote::Order;
use tabscope_runtime::browser::Birth;

/// All that a renderer learns of the user's environment.
const RENDERER_VARIABLES: [&str; 4] = ["HOME", "TZ", "RUST_LOG", "TABSCOPE_GLUE_DIR"];

/// The word on a zygote's command line. Its forks show the same one, so it follows "renderer".
const FORKING: &str = "forking";

type Job = Box<dyn FnOnce() + Send>;

/// A child or a zygote. The serial number tells it from a later one with the same pid.
#[derive(Clone, Copy)]
pub struct Process {
    pub pid: u32,
    pub serial: u32,
}

/// By pid: a serial number, and the child unless it is a zygote.
type Listed = BTreeMap<u32, (u32, Option<Arc<Child>>)>;

/// A process stays listed until it is reaped, so a signal never reaches a stranger.
static CHILDREN: Mutex<Listed> = Mutex::new(BTreeMap::new());
static CHANGE: Condvar = Condvar::new();
static SPAWNER: Mutex<Option<Sender<Job>>> = Mutex::new(None);

/// A child that has been asked for.
pub struct Expected(io::Result<Receiver<io::Result<Arc<Child>>>>);

impl Expected {
    pub fn wait(self) -> Result<Arc<Child>> {
        let started = self.0.and_then(|result| result.recv().map_err(io::Error::other)?);
        started.map_err(|error| anyhow!("cannot start a process: {}", describe(&error)))
    }
}

pub fn spawn(kind: Kind, settings: Settings, browser: u32, zygote: Option<Arc<Zygote>>) -> Expected {
    let (sender, result) = bounded(1);
    let job = move || drop(sender.send(start(kind, settings, browser, zygote.as_deref())));
    Expected(spawner().map(|spawner| {
        spawner.send(Box::new(job)).ok();
        result
    }))
}

/// A child dies with the thread that started it, so one lasting thread starts them all.
fn spawner() -> io::Result<Sender<Job>> {
    let mut spawner = SPAWNER.lock();
    if let Some(spawner) = &*spawner {
        return Ok(spawner.clone());
    }
    let (sender, jobs) = unbounded::<Job>();
    let thread = |name: &str| std::thread::Builder::new().name(name.into());
    thread("spawner").spawn(move || jobs.into_iter().for_each(|job| job()))?;
    thread("reaper").spawn(reap_forever)?;
    Ok(spawner.insert(sender).clone())
}

fn next_serial() -> u32 {
    static LAST: AtomicU32 = AtomicU32::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

fn start(kind: Kind, settings: Settings, browser: u32, zygote: Option<&Zygote>) -> io::Result<Arc<Child>> {
    os::check_free_descriptors(12)?;
    let ((ring, ring_file), (listener, address)) = (Ring::create()?, Listener::new()?);
    let order = Order { address, serial: next_serial() };
    let stand_in = std::env::var_os("TABSCOPE_RENDERER").filter(|_| kind == Kind::Renderer);
    let zygote = zygote.filter(|_| kind == Kind::Renderer && stand_in.is_none());
    let forked = zygote.map(|zygote| zygote.fork(&settings, &order, &ring_file));
    let mut children = CHILDREN.lock();
    let pid = match forked {
        Some(Ok(pid)) if is_unreaped(pid) => pid,
        Some(failure) => {
            tracing::warn!(?failure, "the zygote gave no renderer");
            // A fork that comes too late must find no one at its address.
            drop((children, listener, ring_file));
            return start(kind, settings, browser, None);
        }
        None => {
            let numbers = [std::process::id(), order.serial, ring_file.as_raw_fd() as u32];
            command(stand_in, kind).arg(&order.address).args(numbers.map(|number| number.to_string())).spawn()?.id()
        }
    };
    tracing::info!(pid, kind = kind.name(), "spawned");
    let (ring, Order { address, serial }) = (Arc::new(ring), order);
    trace::watch(trace::Process { pid, serial, browser, kind: kind.name(), ring: ring.clone() });
    let (child, outgoing) = Child::new(pid, serial, kind, settings, ring, address);
    children.insert(pid, (serial, Some(child.clone())));
    CHANGE.notify_all();
    drop(children);
    child.start_threads(listener, outgoing).inspect_err(|_| {
        child.dismiss();
        trace::forget(pid);
    })?;
    Ok(child)
}

/// A fork can end, and be reaped as a stranger, before its zygote has told its pid.
fn is_unreaped(pid: u32) -> bool {
    let look = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    waitid(Waited::Pid(Pid::from_raw(pid as i32)), look).is_ok()
}

pub(super) fn start_zygote(line: OwnedFd) -> io::Result<Process> {
    let mut command = command(None, Kind::Renderer);
    let mut children = CHILDREN.lock();
    let pid = command.args([FORKING, &std::process::id().to_string()]).stdin(line).spawn()?.id();
    let zygote = Process { pid, serial: next_serial() };
    children.insert(pid, (zygote.serial, None));
    CHANGE.notify_all();
    Ok(zygote)
}

fn command(stand_in: Option<OsString>, kind: Kind) -> Command {
    let mut command = Command::new(stand_in.unwrap_or_else(|| os::OWN_PROGRAM.into()));
    command.arg0("tabscope").args(["child", kind.name()]);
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
    command
}

/// The other side of `command`.
pub fn become_child(arguments: &[OsString]) -> Result<Infallible> {
    let words: Vec<&str> = arguments.iter().filter_map(|word| word.to_str()).collect();
    SigSet::empty().thread_set_mask()?;
    os::name_this_process();
    if let [_, FORKING, parent] = words[..] {
        return tabscope_renderer::zygote::main(parent.parse()?).context("zygote");
    }
    let [kind, address, parent, serial, ring] = words[..] else { bail!("only tabscope itself can start a child") };
    // SAFETY: the parent left this descriptor open for us, and nothing else owns it.
    let ring = unsafe { OwnedFd::from_raw_fd(ring.parse::<u16>()?.into()) };
    let birth = Birth { address: address.into(), parent: parent.parse()?, serial: serial.parse()?, ring };
    if kind == Kind::Renderer.name() { tabscope_renderer::main(birth) } else { tabscope_node::main(birth) }
        .context(kind.to_string())
}

impl Process {
    pub fn signal(self, signal: Signal) -> bool {
        let children = CHILDREN.lock();
        self.is_in(&children) && kill(Pid::from_raw(self.pid as i32), signal).is_ok()
    }

    /// True from the moment that its pid is gone, which is a little before its `Child` hears of it.
    pub fn is_reaped(self) -> bool {
        !self.is_in(&CHILDREN.lock())
    }

    fn is_in(self, children: &Listed) -> bool {
        children.get(&self.pid).is_some_and(|(serial, _)| *serial == self.serial)
    }
}

pub fn kill_all() {
    let children = CHILDREN.lock().clone();
    for (pid, (serial, child)) in children {
        match child {
            Some(child) => child.dismiss(),
            None => drop(Process { pid, serial }.signal(Signal::SIGKILL)),
        }
    }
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
        let listed = if has_ended { children.remove(&pid) } else { children.get(&pid).cloned() };
        CHANGE.notify_all();
        drop(children);
        tracing::info!(pid, ?status, "child changed");
        match (listed.and_then(|(_, child)| child), status) {
            (Some(child), os::Status::Exited(code)) => child.ended(Exit::Code(code)),
            (Some(child), os::Status::Killed(signal)) => child.ended(Exit::Signal(signal)),
            (Some(child), status) => child.set_stopped(matches!(status, os::Status::Stopped)),
            (None, _) => {}
        }
    }
}
