//! What processes need not work out again about a script: its bytecode, and the notes of an exploration's runs.
//!
//! The engine trusts bytecode, so no renderer may supply it. Each script gets a compiler process of its own: if a
//! script takes that process over, it can spoil only its own bytecode. Notes do come from renderers, so each site has its own.

use crate::process::supervisor;
use crossbeam_channel::{Sender, unbounded};
use nix::sys::signal::Signal;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::{Bytes, codec};

/// Past this, processes do the rest for themselves.
const MOST_BYTES: usize = 256 << 20;
/// What an entry costs besides its bytes, so that small ones count.
const ENTRY_BYTES: usize = 1024;
const COMPILE_TIMEOUT: Duration = Duration::from_secs(30);

/// A source with its place, as a child has encoded them. This process never looks inside.
type Script = Arc<[u8]>;

#[derive(Default)]
pub struct CompiledScripts(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// The hashes of the scripts that have been asked for.
    seen: HashSet<u64>,
    /// None until the compiler is done, and for good if it fails.
    bytecode: HashMap<Script, Option<Bytes>>,
    notes: FxHashMap<(String, u64), Bytes>,
    bytes: usize,
}

impl Kept {
    fn take_room(&mut self, bytes: usize) -> bool {
        let total = self.bytes + bytes + ENTRY_BYTES;
        if total <= MOST_BYTES {
            self.bytes = total;
        }
        total <= MOST_BYTES
    }
}

impl CompiledScripts {
    /// Never waits for a compiler. One starts the second time that a script is asked for, or the first if it `will_repeat`.
    pub(crate) fn bytecode(self: &Arc<Self>, script: Bytes, will_repeat: bool) -> Option<Bytes> {
        let mut kept = self.0.lock();
        if let Some(known) = kept.bytecode.get(&script.0[..]) {
            return known.clone();
        }
        let hash = kept.bytecode.hasher().hash_one(&script.0);
        let repeats = will_repeat || (kept.take_room(0) && !kept.seen.insert(hash));
        if repeats && kept.take_room(script.0.len()) {
            let script = Script::from(script.0);
            kept.bytecode.insert(script.clone(), None);
            TO_COMPILE.send((self.clone(), script)).ok();
        }
        None
    }

    pub(crate) fn note(&self, site: &str, key: u64) -> Option<Bytes> {
        self.0.lock().notes.get(&(site.into(), key)).cloned()
    }

    pub(crate) fn keep_note(&self, site: &str, key: u64, note: Bytes) {
        let (mut kept, key) = (self.0.lock(), (site.to_string(), key));
        if !kept.notes.contains_key(&key) && kept.take_room(note.0.len()) {
            kept.notes.insert(key, note);
        }
    }
}

static TO_COMPILE: LazyLock<Sender<(Arc<CompiledScripts>, Script)>> = LazyLock::new(|| {
    let (sender, queue) = unbounded::<(Arc<CompiledScripts>, Script)>();
    let compile_in_turn = move || {
        for (scripts, script) in queue {
            let Ok(Some(code)) = compile(&script) else { continue };
            let mut kept = scripts.0.lock();
            if kept.take_room(code.0.len()) {
                kept.bytecode.insert(script, Some(code));
            }
        }
    };
    std::thread::Builder::new().name("compiler".into()).spawn(compile_in_turn).ok();
    sender
});

fn compile(script: &[u8]) -> io::Result<Option<Bytes>> {
    let (mut socket, far_end) = UnixStream::pair()?;
    socket.set_read_timeout(Some(COMPILE_TIMEOUT))?;
    socket.set_write_timeout(Some(COMPILE_TIMEOUT))?;
    let (compiler, mut answer) = (supervisor::start_compiler(far_end.into())?, Vec::new());
    let sent = socket.write_all(script).and_then(|()| socket.shutdown(Shutdown::Write));
    let received = sent.and_then(|()| socket.take(PAYLOAD_BYTES as u64).read_to_end(&mut answer));
    compiler.signal(Signal::SIGKILL);
    received?;
    codec::decode(&answer).map_err(io::Error::other)
}
