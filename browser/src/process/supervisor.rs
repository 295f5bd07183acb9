//! Starts children, and is the first to hear of their fate.

use super::{Exit, Kind, Process, Zygote};
use crate::{Browser, Result, collector, os};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::sys::signal::{Signal, kill};
use nix::sys::wait::{Id as Waited, WaitPidFlag, waitid};
use nix::unistd::Pid;
use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use tabscope_network::Network;
use tabscope_protocol::settings::Settings;
use tabscope_protocol::trace::Ring;
use tabscope_protocol::{BrowserId, ProcessId};
use tabscope_trace::ProcessKind;
use tabscope_words::{Phrase, say};

/// All that a renderer learns of the user's environment. Most of it tells fontconfig where the fonts are.
const RENDERER_VARIABLES: &str = "HOME TZ RUST_LOG TABSCOPE_GLUE_DIR FONTCONFIG_FILE FONTCONFIG_PATH \
    XDG_CONFIG_HOME XDG_DATA_HOME XDG_DATA_DIRS XDG_CACHE_HOME";
/// The same for the network process: proxies, certificates and the resolver.
const NETWORK_VARIABLES: &str = "RUST_LOG TABSCOPE_GLUE_DIR http_proxy https_proxy all_proxy no_proxy HTTP_PROXY \
    HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR LOCALDOMAIN RES_OPTIONS";
pub(super) const NETWORK: &str = "network";
pub(super) const COMPILER: &str = "compiler";
pub(super) const UNCONFINED: &str = "unconfined";
/// The word on a zygote's command line. Its forks show the same one, so it follows "renderer".
pub(super) const FORKING: &str = "forking";

type Job = Box<dyn FnOnce() + Send>;

/// A child or a zygote. Its id tells it from a later one with the same pid.
#[derive(Clone, Copy)]
pub struct Child {
    pub pid: u32,
    pub id: ProcessId,
}

/// By pid. A zygote has no `Process`, nor has another program.
type Listed = BTreeMap<u32, (ProcessId, Option<Arc<Process>>)>;

/// A child stays listed until it is reaped, so a signal never reaches another program's process.
static CHILDREN: Mutex<Listed> = Mutex::new(BTreeMap::new());
static CHANGE: Condvar = Condvar::new();
static SPAWNER: Mutex<Option<Sender<Job>>> = Mutex::new(None);

/// By pid: who waits for the end of a child that has no `Process`.
static OTHER_PROGRAMS: Mutex<BTreeMap<u32, Sender<Exit>>> = Mutex::new(BTreeMap::new());

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// A child that has been asked for.
pub struct Starting(io::Result<Receiver<io::Result<Arc<Process>>>>);

impl Starting {
    pub fn wait(self) -> Result<Arc<Process>> {
        let started = self.0.and_then(|result| result.recv().map_err(io::Error::other)?);
        started.map_err(|error| say!("process.cannot-start", error))
    }
}

struct Request {
    kind: Kind,
    settings: Settings,
    browser: BrowserId,
    network: Arc<Network>,
}

pub fn spawn(browser: &Browser, kind: Kind) -> Starting {
    let request = Request {
        kind,
        settings: browser.options.settings.clone(),
        browser: browser.id,
        network: browser.network.clone(),
    };
    let ((sender, result), zygote) = (bounded(1), browser.options.zygote.clone());
    let job = move || drop(sender.send(start(request, Some(&zygote))));
    Starting(spawner().map(|spawner| {
        spawner.send(Box::new(job)).ok();
        result
    }))
}

/// A child dies with the thread that started it, so one lasting thread starts them all. That also
/// keeps one child's descriptors from another.
fn spawner() -> io::Result<Sender<Job>> {
    let mut spawner = SPAWNER.lock();
    if let Some(spawner) = &*spawner {
        return Ok(spawner.clone());
    }
    os::keep_exit_statuses();
    let (sender, jobs) = unbounded::<Job>();
    let thread = |name: &str| std::thread::Builder::new().name(name.into());
    thread("spawner").spawn(move || jobs.into_iter().for_each(|job| job()))?;
    thread("reaper").spawn(reap_forever)?;
    Ok(spawner.insert(sender).clone())
}

fn start(request: Request, zygote: Option<&Zygote>) -> io::Result<Arc<Process>> {
    os::check_free_descriptors(12)?;
    let ((ring, ring_file), (socket, far_end)) = (Ring::create()?, UnixStream::pair()?);
    let (id, kind, far_end) = (ProcessId::next(), request.kind, OwnedFd::from(far_end));
    let stand_in = std::env::var_os("TABSCOPE_RENDERER").filter(|_| kind == Kind::Renderer);
    let zygote = zygote.filter(|_| kind == Kind::Renderer && stand_in.is_none());
    let forked = zygote.and_then(|zygote| zygote.fork(&request.settings, id, [&far_end, &ring_file]));

    let mut children = CHILDREN.lock();
    let pid = match forked {
        Some(Ok(pid)) if is_unreaped(pid) => pid,
        Some(failure) => {
            tracing::warn!(?failure, "the zygote gave no renderer");
            // A fork that comes too late must find its socket closed.
            drop((children, socket, far_end, ring_file));
            return start(request, None);
        }
        None => with_inheritance(&mut command(stand_in, kind), id, [&far_end, &ring_file])?.spawn()?.id(),
    };
    tracing::info!(pid, kind = kind.name(), "spawned");
    let ring = Arc::new(ring);
    collector::watch(
        collector::Watched { pid, id, browser: request.browser, ring: ring.clone() },
        if kind == Kind::Renderer { ProcessKind::Renderer } else { ProcessKind::Node },
    );
    let (process, queue) = Process::new(id, pid, kind, request.browser, request.settings, request.network, ring);
    children.insert(pid, (id, Some(process.clone())));
    CHANGE.notify_all();
    drop(children);
    process.start_threads(socket, queue).inspect_err(|_| {
        process.outbox.send(None).ok();
        process.dismiss();
        collector::forget(pid);
    })?;
    Ok(process)
}

/// A fork can end, and be reaped unlisted, before its zygote has told its pid.
fn is_unreaped(pid: u32) -> bool {
    let look = WaitPidFlag::WEXITED | WaitPidFlag::WNOHANG | WaitPidFlag::WNOWAIT;
    waitid(Waited::Pid(Pid::from_raw(pid as i32)), look).is_ok()
}

pub(super) fn start_zygote(line: OwnedFd) -> io::Result<Child> {
    start_without_link(command(None, Kind::Renderer).args([FORKING, &std::process::id().to_string()]).stdin(line))
}

/// It dies with the calling thread.
pub(crate) fn start_compiler(socket: OwnedFd) -> io::Result<Child> {
    let mut command = Command::new(os::OWN_PROGRAM);
    command.arg0("tabscope").args(["child", COMPILER, &std::process::id().to_string()]).env_clear();
    detach(&mut command);
    start_without_link(command.stdout(socket.try_clone()?).stdin(socket))
}

fn start_without_link(command: &mut Command) -> io::Result<Child> {
    let mut children = CHILDREN.lock();
    let child = Child { pid: command.spawn()?.id(), id: ProcessId::next() };
    children.insert(child.pid, (child.id, None));
    CHANGE.notify_all();
    Ok(child)
}

/// Also gives the way to hear of its end.
pub(super) fn start_network(
    id: ProcessId,
    is_sandboxed: bool,
    socket: OwnedFd,
    ring: OwnedFd,
) -> io::Result<(Child, Receiver<Exit>)> {
    let start = move || {
        let (mut command, (sender, exit)) = (Command::new(os::OWN_PROGRAM), bounded(1));
        command.arg0("tabscope").args(["child", NETWORK]).args((!is_sandboxed).then_some(UNCONFINED));
        keep_only(&mut command, NETWORK_VARIABLES);
        detach(&mut command);
        let mut children = CHILDREN.lock();
        let pid = with_inheritance(&mut command, id, [&socket, &ring])?.spawn()?.id();
        children.insert(pid, (id, None));
        OTHER_PROGRAMS.lock().insert(pid, sender);
        CHANGE.notify_all();
        Ok((Child { pid, id }, exit))
    };
    let (sender, started) = bounded(1);
    spawner()?.send(Box::new(move || drop(sender.send(start())))).ok();
    started.recv().map_err(io::Error::other)?
}

fn with_inheritance<'a>(command: &'a mut Command, id: ProcessId, files: [&OwnedFd; 2]) -> io::Result<&'a mut Command> {
    files.iter().try_for_each(|file| fcntl(file, FcntlArg::F_SETFD(FdFlag::empty())).map(drop))?;
    let [socket, ring] = files.map(|file| file.as_raw_fd() as u32);
    Ok(command.args([std::process::id(), id.0, socket, ring].map(|number| number.to_string())))
}

/// Runs a program that is not tabscope to its end. The reaper takes every child's status, so `Command::status` would fail.
pub fn run_other_program(command: &mut Command) -> Result<Exit> {
    let (_, (sender, exit)) = (spawner()?, bounded(1));
    let mut children = CHILDREN.lock();
    let pid = command.spawn()?.id();
    children.insert(pid, (ProcessId::next(), None));
    OTHER_PROGRAMS.lock().insert(pid, sender);
    CHANGE.notify_all();
    drop(children);
    exit.recv().map_err(Phrase::verbatim)
}

fn command(stand_in: Option<OsString>, kind: Kind) -> Command {
    let mut command = Command::new(stand_in.unwrap_or_else(|| os::OWN_PROGRAM.into()));
    command.arg0("tabscope").args(["child", kind.name()]);
    if kind == Kind::Renderer {
        keep_only(&mut command, RENDERER_VARIABLES);
    }
    if kind != Kind::ForegroundNode {
        detach(&mut command);
    }
    command
}

fn keep_only(command: &mut Command, variables: &str) {
    command.env_clear().envs(variables.split_whitespace().filter_map(|name| Some((name, std::env::var_os(name)?))));
}

/// In a group of its own, a child is spared the terminal's Ctrl-C.
fn detach(command: &mut Command) {
    command.process_group(0).stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(if std::env::var_os("RUST_LOG").is_some() { Stdio::inherit() } else { Stdio::null() });
}

impl Child {
    pub fn signal(self, signal: Signal) -> bool {
        let children = CHILDREN.lock();
        children.get(&self.pid).is_some_and(|(id, _)| *id == self.id)
            && kill(Pid::from_raw(self.pid as i32), signal).is_ok()
    }
}

fn all_children() -> Vec<(Child, Option<Arc<Process>>)> {
    CHILDREN.lock().iter().map(|(&pid, (id, process))| (Child { pid, id: *id }, process.clone())).collect()
}

pub fn processes_of(browser: BrowserId) -> Vec<Arc<Process>> {
    all_children().into_iter().filter_map(|(_, process)| process).filter(|process| process.browser == browser).collect()
}

pub(super) fn is_ending() -> bool {
    IS_ENDING.load(Relaxed)
}

/// For the end of this process.
pub fn kill_all_children() {
    IS_ENDING.store(true, Relaxed);
    for (child, process) in all_children() {
        process.map_or_else(|| _ = child.signal(Signal::SIGKILL), |process| process.dismiss());
    }
    CHANGE.wait_while_for(&mut CHILDREN.lock(), |children| !children.is_empty(), Duration::from_secs(2));
}

/// For Ctrl-Z, which children are not sent. Returns when the job is resumed.
pub fn suspend_with_children() {
    let is_running = |process: &Option<Arc<Process>>| process.as_ref().is_some_and(|it| it.state().stopped.is_none());
    let running: Vec<Child> =
        all_children().into_iter().filter(|(_, it)| is_running(it)).map(|(child, _)| child).collect();
    tabscope_protocol::os::suspend(|| {
        running.iter().for_each(|child| _ = child.signal(Signal::SIGSTOP));
        os::stop_this_process();
        running.iter().for_each(|child| _ = child.signal(Signal::SIGCONT));
    });
}

fn reap_forever() {
    let changes = WaitPidFlag::WEXITED | WaitPidFlag::WSTOPPED | WaitPidFlag::WCONTINUED;
    loop {
        CHANGE.wait_while(&mut CHILDREN.lock(), |children| children.is_empty());
        // Look first, and reap under the lock.
        let _ = waitid(Waited::All, changes | WaitPidFlag::WNOWAIT);
        let mut children = CHILDREN.lock();
        let Some((pid, status)) = os::next_child_status(changes) else { continue };
        let has_ended = matches!(status, os::Status::Ended(_));
        let listed = if has_ended { children.remove(&pid) } else { children.get(&pid).cloned() };
        CHANGE.notify_all();
        drop(children);
        tracing::info!(pid, ?status, "child changed");
        match (listed.and_then(|(_, process)| process), status) {
            (Some(process), os::Status::Ended(exit)) => process.update(|state| state.exit = Some(exit)),
            (Some(process), status) => process.set_stopped(matches!(status, os::Status::Stopped)),
            (None, os::Status::Ended(exit)) => _ = OTHER_PROGRAMS.lock().remove(&pid).map(|waiter| waiter.send(exit)),
            (None, _) => {}
        }
    }
}
