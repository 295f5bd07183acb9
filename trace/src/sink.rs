//! Where events go.

use crate::Event;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tabscope_words::{Phrase, say};

const BUFFER_BYTES: usize = 256 << 10;

pub trait Sink: Send {
    fn accept(&mut self, event: &Event);

    /// After each round. `open` lists the slices that have begun and not ended.
    fn flush(&mut self, _open: &dyn Fn() -> Vec<serde_json::Value>) {}

    /// May give a warning.
    fn finish(&mut self) -> Result<Option<Phrase>, Phrase> {
        Ok(None)
    }
}

/// Streams a trace to disk, one event a line, so that a file cut anywhere still opens. It leaves the file alone until a
/// tab has a document, so a mistyped target does not erase an earlier recording.
pub struct FileSink {
    path: PathBuf,
    unwritten: String,
    /// After a failure, the failure.
    file: Option<io::Result<File>>,
    dropped: u64,
    /// Whether a trace of no tab is worth a new file.
    may_be_empty: bool,
}

impl FileSink {
    pub fn new(path: &Path, may_be_empty: bool) -> FileSink {
        let unwritten = format!("{{\"traceEvents\":[\n{}", Event::header().to_json());
        FileSink { path: path.into(), unwritten, file: None, dropped: 0, may_be_empty }
    }

    fn write_out(&mut self) {
        let Some(file) = &mut self.file else { return };
        if let Ok(Err(error)) = file.as_mut().map(|file| file.write_all(self.unwritten.as_bytes())) {
            *file = Err(error);
        }
        self.unwritten.clear();
    }
}

impl Sink for FileSink {
    fn accept(&mut self, event: &Event) {
        if self.file.is_none() && event.args.tab.is_some() {
            self.file = Some(File::create(&self.path));
        }
        self.dropped += event.args.count.unwrap_or(0);
        self.unwritten.extend([",\n", &event.to_json()]);
        if self.unwritten.len() > BUFFER_BYTES {
            self.write_out();
        }
    }

    fn flush(&mut self, _: &dyn Fn() -> Vec<serde_json::Value>) {
        self.write_out();
    }

    fn finish(&mut self) -> Result<Option<Phrase>, Phrase> {
        if self.file.is_none() && self.may_be_empty && !self.path.exists() {
            self.file = Some(File::create(&self.path));
        }
        self.unwritten += "\n]}\n";
        self.write_out();
        let (path, count) = (self.path.display(), self.dropped);
        match &self.file {
            None => Ok(Some(say!("trace.nothing-recorded", path))),
            Some(Err(error)) => Err(say!("trace.cannot-write", path, error)),
            _ => Ok((count > 0).then(|| say!("trace.events-missing", count, path))),
        }
    }
}
