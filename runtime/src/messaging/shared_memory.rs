//! The memory behind SharedArrayBuffers, which lives until the last engine and message let go.

use crate::engine::qjs;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

type Words = Arc<[AtomicU64]>;

#[derive(Clone)]
pub(crate) struct Block {
    words: Words,
    pub length: usize,
}

/// By address: each block that an engine holds, and how many times.
static HELD: Mutex<BTreeMap<usize, (Words, usize)>> = Mutex::new(BTreeMap::new());

pub(crate) const FUNCTIONS: qjs::JSSharedArrayBufferFunctions = qjs::JSSharedArrayBufferFunctions {
    sab_alloc: Some(allocate),
    sab_free: Some(release),
    sab_dup: Some(retain),
    sab_opaque: std::ptr::null_mut(),
};

impl Block {
    pub fn at(start: *mut u8, length: usize) -> Option<Block> {
        Some(Block { words: HELD.lock().get(&start.addr())?.0.clone(), length })
    }

    /// Lends the block's address to `make`, which gives it to an engine.
    pub fn lend<T>(&self, make: impl FnOnce(*mut u8) -> T) -> T {
        let start = hold(self.words.clone());
        let made = make(start.cast());
        release(std::ptr::null_mut(), start);
        made
    }
}

fn hold(words: Words) -> *mut c_void {
    let start = words.as_ptr().cast_mut().cast::<c_void>();
    HELD.lock().entry(start.addr()).or_insert((words, 0)).1 += 1;
    start
}

extern "C" fn allocate(_: *mut c_void, size: qjs::size_t) -> *mut c_void {
    if !crate::memory::could_fit(size as usize) {
        return std::ptr::null_mut();
    }
    hold((0..size.div_ceil(8)).map(|_| AtomicU64::new(0)).collect())
}

extern "C" fn retain(_: *mut c_void, start: *mut c_void) {
    HELD.lock().entry(start.addr()).and_modify(|(_, count)| *count += 1);
}

extern "C" fn release(_: *mut c_void, start: *mut c_void) {
    let mut held = HELD.lock();
    held.entry(start.addr()).and_modify(|(_, count)| *count -= 1);
    if held.get(&start.addr()).is_some_and(|(_, count)| *count == 0) {
        held.remove(&start.addr());
    }
}
