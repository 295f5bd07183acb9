//! A file is replaced only by one of its own kind, so a mistyped command loses nothing.

use nix::unistd::{AccessFlags, access};
use std::io::{self, Read};
use std::path::Path;
use tabscope_browser::Result;
use tabscope_words::{Phrase, say};

/// Enough to tell any of the kinds by.
const START_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub enum FileKind {
    Trace,
    Png,
    /// The inspector, as `demo --export` and `trace html` write it.
    Page,
}

impl FileKind {
    fn starts(self, bytes: &[u8]) -> bool {
        match self {
            FileKind::Trace => tabscope_trace::read::starts_like_a_trace(bytes),
            FileKind::Png => bytes.starts_with(b"\x89PNG\r\n\x1a\n"),
            FileKind::Page => {
                String::from_utf8_lossy(bytes).contains("<noscript>tabscope's inspector needs JavaScript.")
            }
        }
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Phrase {
    say!("cli.cannot-write", path = path.display(), error)
}

/// The start of the regular file that is there. Fails if nothing can be written there.
fn existing_start(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(metadata) if metadata.is_file() => drop(
            std::fs::File::options().read(true).write(true).open(path)?.take(START_BYTES).read_to_end(&mut start)?,
        ),
        Ok(_) => {}
        Err(_) => access(std::path::absolute(path)?.parent().unwrap_or(path), AccessFlags::W_OK)?,
    }
    Ok(start)
}

/// Changes nothing, so it can come before the work.
pub fn check(path: &Path, kind: FileKind) -> Result<()> {
    let start = existing_start(path).map_err(|error| cannot_write(path, error))?;
    let path = path.display();
    match kind {
        _ if start.is_empty() || kind.starts(&start) => Ok(()),
        FileKind::Trace => Err(say!("cli.not-a-trace", path)),
        FileKind::Png => Err(say!("cli.not-a-png", path)),
        FileKind::Page => Err(say!("cli.not-our-page", path)),
    }
}

pub fn write(path: &Path, kind: FileKind, bytes: &[u8]) -> Result<()> {
    check(path, kind)?;
    std::fs::write(path, bytes).map_err(|error| cannot_write(path, error))
}

pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| cannot_write(path, error))
}
