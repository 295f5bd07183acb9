//! `file:` URLs, and which of them a local page may have.

use crate::body::Source;
use crate::content_type::{self, is_javascript};
use crate::failure::named_after;
use crate::{Client, Network, Result, Role};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Mode, Request, ResponseType};
use tabscope_words::{Phrase, say};
use url::Url;

/// Guesses the type from the file's extension. A file with no known extension is treated as HTML.
pub fn content_type(url: &Url) -> String {
    // Renderers strip the types from local TypeScript.
    if [".ts", ".mts", ".cts"].iter().any(|ending| url.path().ends_with(ending)) {
        return "text/javascript".into();
    }
    mime_guess::from_path(url.path()).first_raw().unwrap_or("text/html").into()
}

fn path_of(url: &Url) -> Result<PathBuf> {
    url.to_file_path().map_err(|()| say!("network.other-machine"))
}

fn open(url: &Url) -> Result<(Head, File, u64)> {
    let path = path_of(url)?;
    let metadata = path.metadata().map_err(|error| named_after(Phrase::of(&error), &error))?;
    if metadata.is_dir() {
        return Err(say!("network.folder"));
    } else if !metadata.is_file() {
        return Err(say!("network.irregular"));
    }
    Ok((Head::local(url.clone(), content_type(url)), File::open(path)?, metadata.len()))
}

/// The components of `path` that follow the prefix which it shares with `folder`.
fn components_after(folder: &Path, path: &Path) -> Vec<String> {
    let shared = folder.iter().zip(path).take_while(|(a, b)| a == b).count();
    path.iter().skip(shared).map(|name| name.to_string_lossy().into_owned()).collect()
}

/// Whether the file is in the page's folder or below. Fails if the page may not have it at all.
fn locate(client: &Client, url: &Url) -> Result<bool> {
    if !client.is_local() {
        return Err(say!("network.no-files"));
    }
    let (page, path) = (path_of(&client.url)?, path_of(url)?);
    let folder = page.parent().unwrap_or(&page);
    // Links are followed, so that none leads out of the folder. A missing file is judged by its path alone.
    let real = folder.canonicalize().ok().zip(path.canonicalize().ok());
    let mut linked = real.as_ref().map(|(folder, path)| components_after(folder, path)).unwrap_or_default();
    // Package managers such as pnpm link each package into a dot-folder inside `node_modules`.
    linked.dedup_by(|name, parent| parent == "node_modules" && name.starts_with('.'));
    if let Some(name) =
        components_after(folder, &path).iter().chain(&linked).find(|name| name.starts_with('.') && path != page)
    {
        return Err(say!("network.dot-file", name));
    }
    Ok(real.map_or_else(|| path.starts_with(folder), |(folder, path)| path.starts_with(folder)))
}

pub fn read_document(client: &Client, url: &Url) -> Result<(Head, Vec<u8>)> {
    if !client.is_user() {
        locate(client, url)?;
    }
    let (head, mut file, length) = open(url)?;
    if length > DOCUMENT_BYTES as u64 {
        return Err(say!("network.large-document", mb = DOCUMENT_BYTES >> 20));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((head, bytes))
}

/// As in Chromium, a local page may use a script, a style sheet, an image or a font from anywhere, without
/// seeing into it. Unlike there, it may read its own folder, and then reaches only loopback.
pub fn fetch(network: &Network, client: &Client, request: &Request) -> Result<(Head, Source)> {
    use Destination::*;
    let Request { url, method, destination, .. } = request;
    let is_inside = match (client.role, destination) {
        (Role::Node, SourceMap) => true,
        (Role::Node, _) => return Err(say!("network.node-files")),
        _ => locate(client, url)? && !client.is_opaque,
    };
    let is_use = matches!(destination, Font | SourceMap)
        || (matches!(destination, Script | Style | Image) && request.mode == Mode::NoCors);
    if !is_use && !is_inside {
        return Err(say!("network.outside-folder"));
    } else if !matches!(method.as_str(), "GET" | "HEAD") {
        return Err(say!("network.file-method", method));
    }
    let (mut head, file, length) = open(url)?;
    content_type::check(*destination, &head.headers)?;
    let given = content_type(url);
    if *destination == Style && given != "text/css" {
        return Err(say!("network.not-css"));
    }
    if !is_use {
        network.note_file_read(url);
    } else if *destination != SourceMap && (!is_inside || (*destination == Script && !is_javascript(&given))) {
        head.kind = ResponseType::Opaque;
    }
    Ok((head, Source::File(file, if method == "HEAD" { 0 } else { length })))
}
