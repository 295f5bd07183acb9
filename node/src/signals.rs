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
/// One from there that follows a direct one within this time is that copy.
const COPY_DELAY: u64 = 500 * MILLISECOND;

static SOCKET: AtomicI32 = AtomicI32::new(-1);
/// 0 in a process that has none.
static BROWSER_PID: AtomicI32 = AtomicI32::new(0);
/// By signal: until when a copy is expected.
static COPY_DEADLINES: [AtomicU64; 32] = [const { AtomicU64::new(0) }; 32];

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gives a handler with `SA_SIGINFO` a valid description.
    let (sender, deadline) = (unsafe { (*info).si_pid() }, &COPY_DEADLINES[signal as usize % 32]);
    if sender == 0 || sender != BROWSER_PID.load(Relaxed) {
        deadline.store(os::now() + COPY_DELAY, Relaxed);
    } else if deadline.swap(0, Relaxed) > os::now() {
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
    // SAFETY: the handler uses only atomics, the clock and `send`.
    unsafe { sigaction(signal, &SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty())) }.map(drop)
}

pub fn install(natives: &Natives) {
    natives.add("catchSignal", |signal: i32, socket: Option<i32>| {
        or_failure(catch(signal, socket).map_err(io::Error::from))
    });
}
