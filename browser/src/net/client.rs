//! Who is asking: what the browser process knows of a child from the document that it gave it.

use crate::target::Target;
use url::{Origin, Position, Url};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Page,
    /// The browser process itself, fetching a document.
    Navigation,
    /// It has the user's own rights: no CORS, and no cookie jar.
    Node,
}

#[derive(Clone)]
pub struct Client {
    pub url: Url,
    pub role: Role,
}

impl Client {
    pub fn of(target: &Target) -> Client {
        match target {
            Target::Page(page) => Client { url: page.url.clone(), role: Role::Page },
            Target::Node(_) => Client { role: Role::Node, ..Client::navigating(None) },
        }
    }

    pub fn navigating(from: Option<&Client>) -> Client {
        let url = from.map_or_else(|| Url::parse("about:blank").expect("a valid URL"), |from| from.url.clone());
        Client { url, role: Role::Navigation }
    }

    pub fn is_local(&self) -> bool {
        self.url.scheme() == "file"
    }

    pub fn is_web(&self) -> bool {
        matches!(self.url.scheme(), "http" | "https")
    }

    pub fn is_same_origin(&self, url: &Url) -> bool {
        self.is_web() && self.url.origin() == url.origin()
    }

    pub fn is_same_site(&self, url: &Url) -> bool {
        let site = |url: &Url| url.domain().and_then(psl::domain_str).or(url.host_str()).map(String::from);
        self.is_web() && site(&self.url) == site(url)
    }

    pub fn origin_header(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// Tabs with the same key share storage and channels. As in Chromium, all local files do.
    pub fn storage_key(&self) -> Option<String> {
        match (self.role, self.url.origin()) {
            (Role::Page, Origin::Tuple(..)) => Some(self.origin_header()),
            (Role::Page, _) if matches!(self.url.scheme(), "file" | "about") => Some(self.url.scheme().into()),
            _ => None,
        }
    }

    /// The default policy, `strict-origin-when-cross-origin`.
    pub fn referrer_for(&self, url: &Url) -> Option<String> {
        let is_downgrade = self.url.scheme() == "https" && url.scheme() != "https";
        let path = if self.is_same_origin(url) { &self.url[Position::BeforePath..Position::AfterQuery] } else { "/" };
        (self.is_web() && !is_downgrade).then(|| self.origin_header() + path)
    }

    /// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#can-have-its-url-rewritten>
    pub fn may_rewrite_url_to(&self, url: &Url) -> bool {
        let fixed = if self.is_local() { Position::AfterPath } else { Position::AfterQuery };
        if self.is_web() {
            self.is_same_origin(url) && url.scheme() == self.url.scheme()
        } else {
            self.url[..fixed] == url[..fixed]
        }
    }
}
