//! Clocks, thread ids and shared memory.

#[cfg(not(target_os = "linux"))]
compile_error!(
    "tabscope runs on Linux. On Windows use WSL2, and on macOS the Dockerfile: see \"Windows and macOS\" in README.md."
);

use nix::fcntl::{FcntlArg, SealFlag, fcntl};
use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::sys::mman::{MapFlags, ProtFlags, mmap, munmap};
use nix::time::{ClockId, clock_gettime};
use std::io;
use std::num::NonZeroUsize;
use std::os::fd::{AsFd, OwnedFd};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// Nanoseconds on the monotonic clock, which all processes share.
#[inline]
pub fn now() -> u64 {
    read(ClockId::CLOCK_MONOTONIC)
}

/// Nanoseconds of processor time that this process has used.
pub fn cpu_time() -> u64 {
    read(ClockId::CLOCK_PROCESS_CPUTIME_ID)
}

#[inline]
fn read(clock: ClockId) -> u64 {
    let time = clock_gettime(clock).expect("Linux has this clock");
    time.tv_sec() as u64 * 1_000_000_000 + time.tv_nsec() as u64
}

/// Nanoseconds that this process has spent stopped by Ctrl-Z.
static SUSPENDED: AtomicU64 = AtomicU64::new(0);
/// When the stop that is under way began, or 0.
static SUSPENDED_SINCE: AtomicU64 = AtomicU64::new(0);

/// No `Deadline` comes nearer while `stop` runs.
pub fn suspend(stop: impl FnOnce()) {
    let start = now();
    SUSPENDED_SINCE.store(start, Relaxed);
    stop();
    SUSPENDED.fetch_add(now() - start, Relaxed);
    SUSPENDED_SINCE.store(0, Relaxed);
}

/// A moment on a clock that stands still while the process is suspended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(u64);

impl Deadline {
    pub const NEVER: Deadline = Deadline(u64::MAX >> 2);

    pub fn after(time: Duration) -> Deadline {
        let present = Some(SUSPENDED_SINCE.load(Relaxed)).filter(|since| *since != 0).unwrap_or_else(now);
        Deadline(present.saturating_sub(SUSPENDED.load(Relaxed)) + time.as_nanos().min(Deadline::NEVER.0.into()) as u64)
    }

    pub fn left(self) -> Duration {
        Duration::from_nanos(self.0.saturating_sub(Deadline::after(Duration::ZERO).0))
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// Calls `wait` with the time that is left, until it gives something or none is.
    pub fn wait<T>(self, mut wait: impl FnMut(Duration) -> Option<T>) -> Option<T> {
        loop {
            let left = self.left();
            if let outcome @ (Some(_), _) | outcome @ (_, true) = (wait(left), left.is_zero()) {
                return outcome.0;
            }
        }
    }
}

pub fn thread_id() -> u32 {
    nix::unistd::gettid().as_raw() as u32
}

/// Memory that another process maps too. It is only ever seen as atomics, so whatever that
/// process writes, reading it is sound.
pub struct SharedWords {
    address: usize,
    count: usize,
}

impl SharedWords {
    /// A file to map, which the next child inherits. Sealed, because a child that shrank it
    /// would make its parent fault.
    pub fn create_file(count: usize) -> io::Result<OwnedFd> {
        let file = memfd_create(c"tabscope-trace", MFdFlags::MFD_ALLOW_SEALING)?;
        nix::unistd::ftruncate(&file, (count * 8) as i64)?;
        fcntl(&file, FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_GROW))?;
        Ok(file)
    }

    pub fn map(file: impl AsFd, count: usize) -> io::Result<SharedWords> {
        let length = NonZeroUsize::new(count * 8).ok_or(io::ErrorKind::InvalidInput)?;
        let access = ProtFlags::PROT_READ | ProtFlags::PROT_WRITE;
        // SAFETY: the kernel chooses the address, so no existing memory is replaced.
        let start = unsafe { mmap(None, length, access, MapFlags::MAP_SHARED, file, 0)? };
        Ok(SharedWords { address: start.as_ptr().expose_provenance(), count })
    }
}

impl std::ops::Deref for SharedWords {
    type Target = [AtomicU64];

    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is aligned, this long, and lasts until `self` is dropped.
        unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(self.address), self.count) }
    }
}

impl Drop for SharedWords {
    fn drop(&mut self) {
        if let Some(start) = NonNull::new(std::ptr::with_exposed_provenance_mut(self.address)) {
            // SAFETY: every reference into the mapping borrows `self`.
            unsafe { munmap(start, self.count * 8) }.ok();
        }
    }
}
