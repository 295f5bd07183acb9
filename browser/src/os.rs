//! What the browser process needs from Linux itself.

use crate::Exit;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::{SigHandler, SigSet, Signal, raise, signal};
use std::fs::{self, File};
use std::io;

/// Still this very program when the file has since been replaced.
pub const OWN_PROGRAM: &str = "/proc/self/exe";

/// In bytes, with shared pages divided among those who share them.
pub fn memory_of(pid: u32) -> Option<u64> {
    let rollup = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let kilobytes = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim().strip_suffix(" kB")?;
    Some(kilobytes.parse::<u64>().ok()? << 10)
}

pub fn cpu_seconds_of(pid: u32) -> Option<f64> {
    let time = nix::time::ClockId::pid_cpu_clock_id(nix::unistd::Pid::from_raw(pid as i32)).ok()?.now().ok()?;
    Some(std::time::Duration::from(time).as_millis() as f64 / 1e3)
}

pub fn threads_of(pid: u32) -> Vec<String> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.filter_map(|thread| Some(fs::read_to_string(thread.path().join("comm")).ok()?.trim_end().into())).collect()
}

/// Otherwise `ps` and `top` would call it "exe".
pub fn name_this_process() {
    nix::sys::prctl::set_name(c"tabscope").ok();
}

pub fn raise_descriptor_limit() {
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard.min(1 << 16), hard).ok();
    }
}

/// Fails now, with the cause, rather than halfway through a child's start.
pub fn check_free_descriptors(count: usize) -> io::Result<()> {
    (0..count).map(|_| File::open("/dev/null")).collect::<io::Result<Vec<_>>>().map(drop)
}

/// With SIGCHLD ignored, as a parent may leave it, the kernel would reap children before anyone saw how they ended.
pub(crate) fn keep_exit_statuses() {
    // SAFETY: the default action runs no code of ours.
    unsafe { signal(Signal::SIGCHLD, SigHandler::SigDfl) }.ok();
}

/// As `nohup` leaves SIGHUP.
pub fn is_ignored(signal: Signal) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as i32, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Waits for one of these, which this thread blocks. Also tells whether a terminal sent it, and not a process.
pub fn wait_for_signal(signals: &SigSet) -> nix::Result<(Signal, bool)> {
    loop {
        // SAFETY: zeros are a valid `siginfo_t`, and the call only fills it in.
        let (number, info) = unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            (libc::sigwaitinfo(signals.as_ref(), &mut info), info)
        };
        match nix::Error::result(number) {
            Err(nix::Error::EINTR) => {}
            number => return Ok((Signal::try_from(number?)?, info.si_code == libc::SI_KERNEL)),
        }
    }
}

/// Lets SIGTSTP, which this thread blocks, do what it does by default.
pub(crate) fn stop_this_process() {
    let stop = SigSet::from(Signal::SIGTSTP);
    raise(Signal::SIGTSTP).and_then(|()| stop.thread_unblock()).and_then(|()| stop.thread_block()).ok();
}

/// Enters the renderer's sandbox and tries, on things of its own, what a renderer must not do.
pub fn check_sandbox() -> io::Result<serde_json::Value> {
    use nix::unistd::{ForkResult, fork};
    let (own_file, parent) = (std::env::current_exe()?, nix::unistd::getppid());
    let sandbox = tabscope_renderer::os::enter_sandbox();
    let verdict = |allowed: bool| if allowed { "allowed" } else { "refused" };
    // SAFETY: a child, if there is one, only exits.
    let forked = match unsafe { fork() } {
        Ok(ForkResult::Child) => tabscope_runtime::os::exit(0),
        outcome => outcome.is_ok(),
    };
    Ok(serde_json::json!({
        "landlock": sandbox.landlock,
        "seccomp": sandbox.seccomp,
        "read_file": verdict(File::open(own_file).is_ok()),
        "write_file": verdict(File::options().write(true).open("/dev/null").is_ok()),
        "socket": verdict(std::net::TcpListener::bind("127.0.0.1:0").is_ok()),
        // If this were allowed, it would get as far as finding no such program.
        "exec": verdict(nix::unistd::execv(c"", &[c""]) == Err(nix::errno::Errno::ENOENT)),
        "fork": verdict(forked),
        // With no signal, this only asks whether one could be sent.
        "signal": verdict(nix::sys::signal::kill(parent, None).is_ok()),
        "read_fonts": verdict(fs::read_dir("/usr/share/fonts").is_ok()),
    }))
}

#[derive(Debug)]
pub enum Status {
    Ended(Exit),
    Stopped,
    Continued,
}

/// Takes one child's change of state, if there is one. nix would lose a death by real-time signal.
pub fn next_child_status(changes: nix::sys::wait::WaitPidFlag) -> Option<(u32, Status)> {
    // SAFETY: zeros are a valid `siginfo_t`, and `waitid` fills in the fields that are read.
    let (pid, code, status) = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_ALL, 0, &mut info, changes.bits() | libc::WNOHANG);
        (info.si_pid() as u32, info.si_code, info.si_status())
    };
    let status = match code {
        libc::CLD_EXITED => Status::Ended(Exit::Code(status)),
        libc::CLD_KILLED | libc::CLD_DUMPED => Status::Ended(Exit::Signal(status)),
        libc::CLD_CONTINUED => Status::Continued,
        _ => Status::Stopped,
    };
    (pid != 0).then_some((pid, status))
}

/// A descriptor that the parent process has left open for this one. Children do not inherit it.
pub fn take_descriptor(number: std::os::fd::RawFd) -> std::io::Result<std::fs::File> {
    // SAFETY: the call only sets a flag, and fails if no such descriptor is open.
    nix::errno::Errno::result(unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) })?;
    // SAFETY: it is open, and it came from the parent, so nothing else here owns it.
    Ok(unsafe { std::os::fd::FromRawFd::from_raw_fd(number) })
}

/// Returns once the parent process has gone, and with it whoever read standard error.
pub fn wait_until_abandoned() {
    use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
    use std::os::fd::AsFd;
    let (parent, errors) = (nix::unistd::getppid(), std::io::stderr());
    // With no flags, only the closing of the other end is reported.
    while poll(&mut [PollFd::new(errors.as_fd(), PollFlags::empty())], PollTimeout::NONE).is_err() {}
    // A process that ends closes its descriptors before its children get a new parent.
    std::thread::sleep(std::time::Duration::from_millis(500));
    while nix::unistd::getppid() == parent {
        std::thread::park();
    }
}

/// Whether the process's first thread waits for something. One that has gone does too.
pub fn is_asleep(pid: i32) -> bool {
    let stat = fs::read_to_string(format!("/proc/{pid}/task/{pid}/stat")).unwrap_or_default();
    !stat.rsplit_once(") ").is_some_and(|(_, rest)| rest.starts_with(['R', 'D']))
}

/// The program does not inherit the signals that this process blocks.
pub fn spawn_with_usual_signals(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    // SAFETY: setting the mask is safe between `fork` and `exec`.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, || Ok(SigSet::empty().thread_set_mask()?)) }.spawn()
}
