//! One count of a process's heap: Rust's, and that of every JavaScript engine in it.

use crate::os;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use tabscope_words::say;

/// Each thread keeps its own count, and adds it to the total in steps of this size.
const BATCH: isize = 64 << 10;

static USED: AtomicIsize = AtomicIsize::new(0);
static LIMIT: OnceLock<(isize, Vec<u8>)> = OnceLock::new();

thread_local!(static UNCOUNTED: Cell<isize> = const { Cell::new(0) });

/// From now on, passing the limit ends the process with that as its reason.
pub fn set_limit(megabytes: usize) {
    let bytes = isize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(isize::MAX);
    let reason = say!("process.out-of-memory", megabytes);
    let reason = tabscope_protocol::codec::encode(&reason);
    LIMIT.get_or_init(|| (bytes, reason));
}

pub fn used() -> usize {
    USED.load(Relaxed).max(0) as usize
}

/// A request that could never fit is refused, which JavaScript can catch.
pub(crate) fn could_fit(bytes: usize) -> bool {
    LIMIT.get().is_none_or(|(limit, _)| bytes < *limit as usize)
}

#[inline]
pub(crate) fn count(bytes: isize) {
    let uncounted = UNCOUNTED.get() + bytes;
    UNCOUNTED.set(uncounted);
    if uncounted.abs() > BATCH {
        add_to_total();
    }
}

#[cold]
pub(crate) fn add_to_total() {
    let change = UNCOUNTED.replace(0);
    let used = USED.fetch_add(change, Relaxed) + change;
    if let Some((_, reason)) = LIMIT.get().filter(|(limit, _)| used > *limit) {
        tabscope_protocol::trace::leave_crash_reason(reason);
        os::exit(1);
    }
}

/// The system's allocator, counted.
pub struct Counting;

// SAFETY: every call is passed to `System` unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as the caller promises.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as the caller promises.
        unsafe { System.realloc(block, layout, size) }
    }
}

impl Counting {
    /// Runs one of the C library's calls, which trades the block `old` for one of `size` bytes.
    fn trade(old: usize, size: usize, allocate: impl FnOnce() -> *mut std::ffi::c_void) -> *mut u8 {
        let block = if could_fit(size) { allocate() } else { std::ptr::null_mut() };
        if !block.is_null() {
            // SAFETY: the C library has just returned this block.
            count(unsafe { os::allocation_size(block) } as isize - old as isize);
        }
        block.cast()
    }
}

// SAFETY: every block comes from the C library, aligned as it aligns them, and goes back to it.
unsafe impl rquickjs::allocator::Allocator for Counting {
    fn alloc(&mut self, size: usize) -> *mut u8 {
        // SAFETY: `malloc` has no preconditions.
        Counting::trade(0, size, || unsafe { libc::malloc(size) })
    }

    fn calloc(&mut self, count: usize, size: usize) -> *mut u8 {
        // SAFETY: `calloc` has no preconditions.
        Counting::trade(0, count.saturating_mul(size), || unsafe { libc::calloc(count, size) })
    }

    unsafe fn dealloc(&mut self, block: *mut u8) {
        // SAFETY: the engine passes only live blocks of this allocator.
        unsafe {
            count(-(Self::usable_size(block) as isize));
            libc::free(block.cast());
        }
    }

    unsafe fn realloc(&mut self, block: *mut u8, size: usize) -> *mut u8 {
        // SAFETY: the engine passes only live blocks of this allocator.
        unsafe { Counting::trade(Self::usable_size(block), size, || libc::realloc(block.cast(), size.max(1))) }
    }

    unsafe fn usable_size(block: *mut u8) -> usize {
        // SAFETY: the engine passes only live blocks of this allocator.
        unsafe { os::allocation_size(block.cast()) }
    }
}
