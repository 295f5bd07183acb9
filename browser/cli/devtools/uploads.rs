//! Reads the files that a client chooses for a page. A renderer's sandbox lets it open none itself.

use super::call::{Error, Reply, off_thread};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use walkdir::WalkDir;

/// They travel in one message, as Base64.
const MOST_BYTES: u64 = (PAYLOAD_BYTES / 4 * 3) as u64;

/// A folder stands for all the files in it.
fn read_path(path: &Path, room: &mut u64, files: &mut Vec<Value>) -> io::Result<()> {
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        let metadata = entry.path().metadata()?;
        if !metadata.is_file() {
            continue;
        }
        let too_large = || io::Error::other(format!("the files are larger than {} MB in all", MOST_BYTES >> 20));
        *room = room.checked_sub(metadata.len()).ok_or_else(too_large)?;
        let in_folder = path.parent().filter(|_| entry.depth() > 0).and_then(|it| entry.path().strip_prefix(it).ok());
        files.push(json!({
            "name": entry.file_name().to_string_lossy(),
            "type": mime_guess::from_path(entry.path()).first_raw().unwrap_or_default(),
            "lastModified": metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64,
            "relativePath": in_folder.map(Path::to_string_lossy),
            "base64": BASE64_STANDARD.encode(std::fs::read(entry.path())?),
        }));
    }
    Ok(())
}

/// From a list of paths to a list of files with their contents.
pub async fn read(paths: Value) -> Reply {
    let paths: Vec<PathBuf> = serde_json::from_value(paths).map_err(Error::invalid)?;
    off_thread(move || {
        let (mut room, mut files) = (MOST_BYTES, Vec::new());
        for path in paths {
            read_path(&path, &mut room, &mut files)
                .map_err(|why| Error::new(format!("Cannot read {}: {why}", path.display())))?;
        }
        Ok(Value::Array(files))
    })
    .await
}
