//! What a child process needs from Linux itself.

use nix::sys::signal::{SigHandler, Signal, signal};
use std::ffi::c_void;
use std::io;

pub const HEAP_STEP: usize = 8 << 20;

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

/// The C library would map each of ipc-channel's 200 KB buffers anew.
pub fn tune_allocator() {
    keep_blocks_up_to(1 << 20);
}

/// Smaller blocks come from the heap, which keeps some room for them. Pages that are not touched cost nothing.
fn keep_blocks_up_to(size: usize) {
    #[cfg(target_env = "gnu")]
    for (option, bytes) in
        [(libc::M_TOP_PAD, size / 2), (libc::M_MMAP_THRESHOLD, size), (libc::M_TRIM_THRESHOLD, 2 * size)]
    {
        // SAFETY: `mallopt` has no preconditions.
        unsafe { libc::mallopt(option, bytes as i32) };
    }
}

/// Makes the first megabytes of this thread's heap usable in a few calls. The C library would make one for each page.
pub fn reserve_heap() {
    // SAFETY: each block is freed once, and never used.
    unsafe {
        let blocks = [(); 3].map(|()| std::hint::black_box(libc::malloc(600 << 10)));
        blocks.into_iter().for_each(|block| libc::free(block));
    }
}

/// Makes room at the top of this thread's heap, in 2 MB pages. The C library would grow it by one small
/// page at a time, and a page that builds much would spend a quarter of its time in the kernel.
pub fn grow_heap() {
    const PAGE: usize = 64 << 10;
    keep_blocks_up_to(2 * HEAP_STEP);
    // SAFETY: the advice is about a block that is ours until it is freed, and changes no contents.
    unsafe {
        let block = std::hint::black_box(libc::malloc(HEAP_STEP - PAGE));
        if !block.is_null() {
            libc::madvise(block.map_addr(|at| at.next_multiple_of(PAGE)), HEAP_STEP - 2 * PAGE, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
    }
}

/// Asks the processor to bring both ends of a value into its cache. It changes only the speed.
#[inline]
pub fn prefetch<T>(value: &T) {
    for _end in [0, size_of::<T>() - 1].map(|offset| std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset)) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: it reads nothing, and every such processor has the instruction.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_end, std::arch::x86_64::_MM_HINT_T0)
        };
    }
}
