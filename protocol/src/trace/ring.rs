use crate::os::SharedWords;
use parking_lot::Mutex;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::{Duration, Instant};
use tabscope_words::Phrase;

// The words of the header. Positions count words and never wrap.
const RECORDING: usize = 0;
const DROPPED: usize = 1;
const CRASH_REASON_BYTES: usize = 2;
const CRASH_REASON: std::ops::Range<usize> = 3..192;
const WRITTEN: usize = 192;
const READ: usize = 200;
const HEADER: usize = 208;
/// 8 MB, which cost nothing until they are written.
const CAPACITY: usize = 1 << 20;
const WRITE_TIMEOUT: Duration = Duration::from_secs(1);

/// Records on their way from one process to the browser's collector, in memory that both map, so
/// that they outlive their writer. Each is a word with its length, and then its bytes.
pub struct Ring {
    words: SharedWords,
    /// Held while writing. True after a wait for the reader has timed out.
    gave_up: Mutex<bool>,
}

impl Ring {
    pub fn create() -> io::Result<(Ring, OwnedFd)> {
        let file = SharedWords::create_file(HEADER + CAPACITY)?;
        Ok((Ring::open(&file)?, file))
    }

    pub fn open(file: impl AsFd) -> io::Result<Ring> {
        Ok(Ring { words: SharedWords::map(file, HEADER + CAPACITY)?, gave_up: Mutex::new(false) })
    }

    #[inline]
    pub fn recording(&self) -> u64 {
        self.words[RECORDING].load(Relaxed)
    }

    pub fn set_recording(&self, number: u64) {
        self.words[RECORDING].store(number, Relaxed);
    }

    /// Waits a while for room, and then counts the record as dropped.
    pub fn write(&self, bytes: &[u8]) {
        let mut gave_up = self.gave_up.lock();
        let start = self.words[WRITTEN].load(Relaxed) as usize;
        let end = start + 1 + bytes.len().div_ceil(8);
        let mut waiting_since = None;
        while end.wrapping_sub(self.words[READ].load(Acquire) as usize) > CAPACITY {
            let hopeless = *gave_up || end - start > CAPACITY || self.recording() == 0;
            if hopeless || waiting_since.get_or_insert_with(Instant::now).elapsed() > WRITE_TIMEOUT {
                *gave_up = true;
                self.words[DROPPED].fetch_add(1, Relaxed);
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        *gave_up = false;
        let data = &self.words[HEADER..];
        data[start % CAPACITY].store(bytes.len() as u64, Relaxed);
        for (position, chunk) in (start + 1..).zip(bytes.chunks(8)) {
            data[position % CAPACITY].store(word(chunk), Relaxed);
        }
        self.words[WRITTEN].store(end as u64, Release);
    }

    /// Takes what has been written. A writer that lies about lengths only loses its records.
    pub fn drain(&self, mut each: impl FnMut(&[u8])) {
        let end = self.words[WRITTEN].load(Acquire) as usize;
        let mut position = self.words[READ].load(Relaxed) as usize;
        let data = &self.words[HEADER..];
        let mut bytes = Vec::new();
        while position < end && end - position <= CAPACITY {
            let length = data[position % CAPACITY].load(Relaxed) as usize;
            if length.div_ceil(8) >= end - position {
                break;
            }
            bytes.clear();
            for offset in 1..=length.div_ceil(8) {
                bytes.extend_from_slice(&data[(position + offset) % CAPACITY].load(Relaxed).to_le_bytes());
            }
            each(&bytes[..length]);
            position += 1 + length.div_ceil(8);
        }
        self.words[READ].store(end as u64, Release);
    }

    pub fn take_dropped(&self) -> u64 {
        self.words[DROPPED].swap(0, Relaxed)
    }

    /// Allocates nothing, so the allocator can call it.
    pub fn set_crash_reason(&self, bytes: &[u8]) {
        for (slot, chunk) in self.words[CRASH_REASON].iter().zip(bytes.chunks(8)) {
            slot.store(word(chunk), Relaxed);
        }
        self.words[CRASH_REASON_BYTES].store(bytes.len() as u64, Release);
    }

    pub fn crash_reason(&self) -> Option<Phrase> {
        let length = self.words[CRASH_REASON_BYTES].load(Acquire) as usize;
        let bytes = self.words[CRASH_REASON].iter().flat_map(|slot| slot.load(Relaxed).to_le_bytes());
        crate::codec::decode(&bytes.take(length).collect::<Vec<u8>>()).ok()
    }
}

#[inline]
fn word(chunk: &[u8]) -> u64 {
    u64::from_le_bytes(chunk.try_into().unwrap_or_else(|_| {
        let mut padded = [0; 8];
        padded[..chunk.len()].copy_from_slice(chunk);
        padded
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_out_whole_across_the_wrap() {
        let (ring, _) = Ring::create().unwrap();
        for round in 0..200usize {
            let records = [vec![round as u8; round * 701], Vec::new(), vec![7; round % 9]];
            records.iter().for_each(|record| ring.write(record));
            let mut read = Vec::new();
            ring.drain(|bytes| read.push(bytes.to_vec()));
            assert_eq!(read, records);
        }
    }

    #[test]
    fn a_full_ring_counts_what_it_drops() {
        let (ring, _) = Ring::create().unwrap();
        (0..10).for_each(|_| ring.write(&vec![1; 1 << 20]));
        let mut read = 0;
        ring.drain(|_| read += 1);
        assert_eq!((read, ring.take_dropped()), (7, 3));
    }

    #[test]
    fn forged_lengths_are_not_followed() {
        let (ring, _) = Ring::create().unwrap();
        for (written, length) in [(2, u64::MAX), (u64::MAX, 8), (4, 64)] {
            ring.words[READ].store(0, Relaxed);
            ring.words[WRITTEN].store(written, Relaxed);
            ring.words[HEADER].store(length, Relaxed);
            ring.drain(|_| panic!("read a forged record"));
        }
    }
}
