//! `file:` URLs.

use super::Client;
use super::client::Role;
use super::fetch::Body;
use crate::output::describe;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Request};
use url::Url;

pub fn content_type(url: &Url) -> String {
    mime_guess::from_path(url.path()).first_raw().unwrap_or("text/html").into()
}

/// With links followed, so that none leads out of a folder.
fn real_path(url: &Url) -> Result<PathBuf, String> {
    url.to_file_path().map_err(|()| "it names another machine")?.canonicalize().map_err(|error| describe(&error))
}

fn open(url: &Url) -> Result<(Head, File, u64), String> {
    let path = real_path(url)?;
    let metadata = path.metadata().map_err(|error| describe(&error))?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }.into());
    }
    Ok((
        Head::local(url.clone(), content_type(url)),
        File::open(path).map_err(|error| describe(&error))?,
        metadata.len(),
    ))
}

pub fn read_document(url: &Url) -> Result<(Head, Vec<u8>), String> {
    let (head, mut file, length) = open(url)?;
    if length > DOCUMENT_BYTES as u64 {
        return Err(format!("a document may have {} MB", DOCUMENT_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| describe(&error))?;
    Ok((head, bytes))
}

/// A local page may use any script, style sheet, image or font, as in Chromium. It may read, import
/// and start workers only from its own folder and below.
pub fn fetch(client: &Client, request: &Request) -> Result<(Head, Body), String> {
    use Destination::*;
    match (client.role, request.destination) {
        // Source maps.
        (Role::Node, Script) => {}
        (Role::Node, _) => return Err("fetch does not read files".into()),
        _ if !client.is_local() => return Err("a web page may not load files".into()),
        (_, Script | Style | Image | Font) => {}
        (_, Fetch | Module | Worker) => {
            let folder = client.url.join(".").map_err(|error| error.to_string())?;
            // A missing file gets the same answer outside the folder as one that exists.
            let is_inside = match real_path(&request.url) {
                Ok(path) => path.starts_with(real_path(&folder)?),
                Err(_) => request.url.path().starts_with(folder.path()),
            };
            if !is_inside {
                return Err("a local page may read only its own folder and below".into());
            }
        }
    }
    if !matches!(request.method.as_str(), "GET" | "HEAD") {
        return Err(format!("a file takes no {}", request.method));
    }
    let (head, file, length) = open(&request.url)?;
    Ok((head, Body::File(file, if request.method == "HEAD" { 0 } else { length })))
}
