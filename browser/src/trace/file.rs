//! Streams a trace to disk, one event a line, so that a file cut anywhere still opens.

use super::{Event, Sink};
use crate::output::{complain, describe};
use anyhow::{Result, anyhow};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub struct FileSink {
    path: PathBuf,
    /// After a failure, the failure.
    file: io::Result<BufWriter<File>>,
    dropped: u64,
}

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!("cannot write the trace {}: {}", path.display(), describe(error))
}

impl FileSink {
    pub fn create(path: &Path) -> Result<FileSink> {
        let start = || {
            let mut file = BufWriter::with_capacity(256 << 10, File::create(path)?);
            file.write_all(b"{\"traceEvents\":[\n")?;
            serde_json::to_writer(&mut file, &Event::header())?;
            file.flush().map(|()| file)
        };
        let file = start().map_err(|error| cannot_write(path, &error))?;
        Ok(FileSink { path: path.into(), file: Ok(file), dropped: 0 })
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.file.as_mut().map(write) {
            self.file = Err(error);
        }
    }
}

impl Sink for FileSink {
    fn accept(&mut self, event: &Event) {
        self.dropped += event.args.count.unwrap_or(0);
        self.write(|file| file.write_all(b",\n").and_then(|()| Ok(serde_json::to_writer(file, event)?)));
    }

    fn flush(&mut self, _: &dyn Fn() -> Vec<serde_json::Value>) {
        self.write(Write::flush);
    }

    fn finish(&mut self) -> Result<()> {
        self.write(|file| file.write_all(b"\n]}\n").and_then(|()| file.flush()));
        if self.dropped > 0 {
            complain(&format!("{} events did not fit and are missing from {}", self.dropped, self.path.display()));
        }
        self.file.as_ref().map(drop).map_err(|error| cannot_write(&self.path, error))
    }
}
