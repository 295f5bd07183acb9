//! What a child process needs from Linux itself.

use nix::sys::signal::{SigHandler, Signal, signal};
use std::ffi::c_void;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

/// Has the kernel kill this process when its parent goes, however that happens.
pub fn die_with(parent: i32) -> io::Result<()> {
    nix::sys::prctl::set_pdeathsig(Signal::SIGKILL)?;
    // The parent may have gone before the call.
    if nix::unistd::getppid().as_raw() != parent {
        exit(0);
    }
    // Rust's own handlers would swallow the first of these that comes from outside.
    for fault in [Signal::SIGSEGV, Signal::SIGBUS] {
        // SAFETY: the default action runs no code of ours.
        unsafe { signal(fault, SigHandler::SigDfl) }?;
    }
    // Crashes are routine here, and a core dump would delay their report.
    nix::sys::resource::setrlimit(nix::sys::resource::Resource::RLIMIT_CORE, 0, 0)?;
    Ok(())
}

/// Ends the process at once, without waiting for any thread.
pub fn exit(code: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code) }
}

/// A real segmentation fault.
pub fn fault() -> ! {
    // SAFETY: the first page is never mapped, so the write traps and touches nothing.
    unsafe { std::ptr::without_provenance_mut::<u8>(1).write_volatile(0) };
    std::process::abort()
}

/// # Safety
/// `block` is null or a live allocation of the C library.
pub unsafe fn allocation_size(block: *mut c_void) -> usize {
    // SAFETY: as the caller promises.
    unsafe { libc::malloc_usable_size(block) }
}

/// For a process that ends soon. Otherwise a thread's heap grows by a page at a time, each with a system call, and gives
/// back pages that it will need again.
pub fn keep_freed_memory() {
    // SAFETY: `mallopt` has no preconditions.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
    }
}

/// A page must not get the descriptors that the user's shell left open. `close_range` would need Linux 5.9.
pub fn close_inherited_descriptors(keep: &[&OwnedFd]) {
    let listing = std::fs::read_dir("/proc/self/fd").expect("this process was started through /proc");
    let open: Vec<RawFd> = listing.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    for number in open.into_iter().filter(|number| *number > 2 && keep.iter().all(|kept| kept.as_raw_fd() != *number)) {
        // SAFETY: this is the first thing that the process does, so nothing owns these. The listing's own is closed already.
        unsafe { libc::close(number) };
    }
}
