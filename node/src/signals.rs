//! Signals that a script listens for. As in libuv, the handler only writes to a socket that the poll phase reads.

use crate::failure::or_failure;
use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use std::ffi::{c_int, c_void};
use std::io;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};
use tabscope_protocol::os;
use tabscope_runtime::engine::Natives;
use tabscope_runtime::scheduler::MILLISECOND;

/// A signal for the whole process group, such as Ctrl-C's, comes twice: the browser process passes its own on.
/// A direct one and one from there are such a pair within this time. Two threads may handle them, in either order.
const COPY_DELAY: u64 = 500 * MILLISECOND;

static SOCKET: AtomicI32 = AtomicI32::new(-1);
/// 0 in a process that has none.
static BROWSER_PID: AtomicI32 = AtomicI32::new(0);
/// By signal: until when the other of a pair is expected. The lowest bit is set if the copy came first.
static PAIR_DEADLINES: [AtomicU64; 32] = [const { AtomicU64::new(0) }; 32];

fn is_second_of_a_pair(signal: c_int, sender: libc::pid_t) -> bool {
    let (is_copy, now) = (u64::from(sender != 0 && sender == BROWSER_PID.load(Relaxed)), os::now());
    let completes = |deadline: u64| deadline > now && deadline & 1 != is_copy;
    let next = |deadline| Some(if completes(deadline) { 0 } else { (now + COPY_DELAY) & !1 | is_copy });
    sender != nix::unistd::getpid().as_raw()
        && PAIR_DEADLINES[signal as usize % 32].fetch_update(Relaxed, Relaxed, next).is_ok_and(completes)
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gives a handler with `SA_SIGINFO` a valid description.
    if is_second_of_a_pair(signal, unsafe { (*info).si_pid() }) {
        return;
    }
    let (errno, byte) = (Errno::last_raw(), signal as u8);
    // SAFETY: `send` may be called in a handler, and reads one byte.
    unsafe { libc::send(SOCKET.load(Relaxed), (&raw const byte).cast(), 1, libc::MSG_DONTWAIT) };
    Errno::set_raw(errno);
}

/// With no socket, the signal does again what it did at the start.
fn catch(signal: i32, socket: Option<i32>) -> nix::Result<()> {
    let signal = Signal::try_from(signal)?;
    let handler = match socket {
        Some(socket) => {
            SOCKET.store(socket, Relaxed);
            BROWSER_PID.store(if crate::acts_as_node() { 0 } else { nix::unistd::getppid().as_raw() }, Relaxed);
            SigHandler::SigAction(handle)
        }
        None if signal == Signal::SIGPIPE => SigHandler::SigIgn,
        None => SigHandler::SigDfl,
    };
    // SAFETY: the handler uses only atomics, the clock, `getpid` and `send`.
    unsafe { sigaction(signal, &SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty())) }.map(drop)
}

pub fn install(natives: &Natives) {
    natives.add("catchSignal", |signal: i32, socket: Option<i32>| {
        or_failure(catch(signal, socket).map_err(io::Error::from))
    });
}
