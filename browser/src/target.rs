//! What the user asked to open.

use crate::Result;
use crate::principal::Creator;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::messages::{NodeScript, RunPlan, ScriptKind};
use tabscope_words::{Phrase, say};
use url::Url;

#[derive(Clone)]
pub enum Target {
    Page(Page),
    Node(NodeScript),
}

#[derive(Clone)]
pub struct Page {
    pub url: Url,
    pub script: Option<ScriptKind>,
    /// What came from standard input, which cannot be read twice.
    pub body: Option<Vec<u8>>,
    /// What a test driver has given as the page that it came from.
    pub referrer: Option<String>,
    /// For a frame or a popup that no server gives.
    pub creator: Option<Arc<Creator>>,
}

impl Page {
    pub fn at(url: Url) -> Page {
        Page { url, script: None, body: None, referrer: None, creator: None }
    }

    fn local(url: Url) -> Page {
        let script = match url.path().to_lowercase().rsplit_once('.') {
            Some((_, "js" | "cjs" | "ts" | "cts")) => Some(ScriptKind::Classic),
            Some((_, "mjs" | "mts")) => Some(ScriptKind::Module),
            _ => None,
        };
        Page { script, ..Page::at(url) }
    }
}

fn file_url(path: impl AsRef<Path>) -> Result<Url> {
    let url = Url::from_file_path(std::path::absolute(path)?).expect("an absolute path has a URL");
    // Parsing takes `..` out.
    url.as_str().parse().map_err(Phrase::verbatim)
}

fn read_standard_input() -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(DOCUMENT_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| say!("target.no-input", error))?;
    if bytes.len() > DOCUMENT_BYTES {
        return Err(say!("target.long-input", mb = DOCUMENT_BYTES >> 20));
    }
    Ok(bytes)
}

/// `localhost:3000/app`, `example.com` and `127.0.0.1`, but not `missing.html`.
fn looks_like_host(text: &str) -> bool {
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port =
        authority.rsplit_once(':').is_some_and(|(host, port)| !host.is_empty() && port.parse::<u32>().is_ok());
    let is_domain = psl::domain(authority.as_bytes()).is_some_and(|domain| domain.suffix().is_known());
    let is_file_name =
        !text.contains('/') && [".md", ".sh", ".rs", ".py", ".zip"].iter().any(|ending| text.ends_with(ending));
    has_port
        || authority == "localhost"
        || authority.parse::<std::net::Ipv4Addr>().is_ok()
        || (is_domain && !is_file_name)
}

impl Target {
    pub fn parse(text: &str) -> Result<Target> {
        Target::page(text).map(Target::Page)
    }

    /// With `--server`, a path that is no file is one of that server's.
    pub fn parse_with_server(text: &str, has_server: bool) -> Result<Target> {
        let is_its_path = has_server && text.starts_with('/') && !Path::new(text).is_file();
        Target::parse(&if is_its_path { format!("http://localhost:0{text}") } else { text.into() })
    }

    fn page(text: &str) -> Result<Page> {
        if text == "-" {
            let body = read_standard_input()?;
            let is_html = encoding_rs::UTF_8.decode(&body).0.trim_start().starts_with('<');
            return Ok(Page {
                body: Some(body),
                ..Page::local(file_url(if is_html { "stdin.html" } else { "stdin.js" })?)
            });
        }
        if Path::new(text).exists() {
            return file_url(text).map(Page::local);
        }
        let parse =
            |text: &str| Url::parse(text).map_err(|error| say!("target.bad-url", text, why = error.to_string()));
        let scheme = text.split_once(':').map(|(scheme, _)| scheme.to_lowercase());
        match scheme.as_deref() {
            Some("http" | "https" | "data" | "about") => parse(text).map(Page::at),
            Some("file") => parse(text).map(Page::local),
            _ if looks_like_host(text) => parse(&format!("http://{text}")).map(Page::at),
            Some(scheme) if text.contains("://") => Err(say!("target.scheme", text, scheme)),
            _ => match text.split_once(['?', '#']).filter(|(path, _)| Path::new(path).exists()) {
                Some((path, _)) => {
                    Ok(Page::local(file_url(path)?.join(&text[path.len()..]).map_err(Phrase::verbatim)?))
                }
                None => Err(say!("target.no-file", text)),
            },
        }
    }

    pub fn node(file: &str, args: Vec<String>, node10: bool) -> Result<NodeScript> {
        let (path, source) = if file == "-" {
            (std::path::absolute("[stdin]")?, Some(encoding_rs::UTF_8.decode(&read_standard_input()?).0.into_owned()))
        } else {
            // As in Node, the ending may be left out.
            let found = Path::new(file)
                .canonicalize()
                .or_else(|error| Path::new(&format!("{file}.js")).canonicalize().or(Err(error)));
            (found.map_err(|error| say!("tab.cannot-open", target = file, why = error))?, None)
        };
        let path = path.to_str().ok_or_else(|| say!("target.bad-path"))?.into();
        Ok(NodeScript {
            path,
            source,
            args,
            node10,
            foreground: false,
            extra_env: Vec::new(),
            plan: RunPlan::default(),
        })
    }

    pub fn address(&self) -> String {
        match self {
            Target::Page(page) => page.url.to_string(),
            Target::Node(script) => {
                Url::from_file_path(&script.path).map_or_else(|()| script.path.clone(), String::from)
            }
        }
    }
}
