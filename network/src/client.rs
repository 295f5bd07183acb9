//! Who is asking: what the browser process knows of a document, whatever its process says.

use crate::cookies::SameSite;
use crate::watch::Place;
use crate::{AddressSpace, ReferrerPolicy};
use tokio_util::sync::CancellationToken;
use url::{Origin, Position, Url};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Page,
    /// The browser process, fetching a document that a page asked for.
    Navigation,
    /// The browser process, fetching a document that the user asked for.
    User,
    /// A Node script. It has the user's own rights: no CORS, and no cookie jar.
    Node,
}

/// Where a document stands among frames.
#[derive(Clone, PartialEq)]
pub enum Embedding {
    TopLevel,
    /// All its ancestors are of its site.
    SameSite,
    /// With the site of the tab's own document.
    CrossSite(String),
}

#[derive(Clone)]
pub struct Client {
    pub url: Url,
    pub role: Role,
    /// The address space of the server that the document came from. A local document counts as loopback.
    pub address_space: AddressSpace,
    pub embedding: Embedding,
    /// A sandbox has taken its URL's origin from it.
    pub is_opaque: bool,
    pub referrer_policy: ReferrerPolicy,
    /// For a navigation with `noreferrer`.
    pub hides_referrer: bool,
    /// For a navigation: the referrer that a test driver has given it.
    pub referrer: Option<String>,
    /// For a navigation: ends its request, whether or not that has begun.
    pub stop: CancellationToken,
    /// Only requests with a place are watched.
    pub place: Option<Place>,
    /// For a navigation: the origins in the tab's history, to which even a public page may return it, as a log-in does.
    visited: Vec<Origin>,
}

impl Client {
    pub fn page(url: Url, address_space: AddressSpace) -> Client {
        Client {
            url,
            role: Role::Page,
            address_space,
            embedding: Embedding::TopLevel,
            is_opaque: false,
            referrer_policy: ReferrerPolicy::default(),
            hides_referrer: false,
            referrer: None,
            stop: CancellationToken::new(),
            place: None,
            visited: Vec::new(),
        }
    }

    pub fn user() -> Client {
        Client {
            role: Role::User,
            ..Client::page(Url::parse("about:blank").expect("a valid URL"), AddressSpace::Loopback)
        }
    }

    pub fn node() -> Client {
        Client { role: Role::Node, ..Client::user() }
    }

    pub fn navigating(&self, visited: Vec<Origin>) -> Client {
        Client { role: Role::Navigation, visited, ..self.clone() }
    }

    pub fn at(self, place: Place) -> Client {
        Client { place: Some(place), ..self }
    }

    pub(crate) fn is_user(&self) -> bool {
        self.role == Role::User
    }

    pub(crate) fn must_stay_public(&self, url: &Url) -> bool {
        // Its own origin is among the visited ones, but its name may since have come to mean a private address.
        self.address_space == AddressSpace::Public
            && (self.url.origin() == url.origin() || !self.visited.contains(&url.origin()))
    }

    pub fn is_local(&self) -> bool {
        self.url.scheme() == "file"
    }

    pub fn is_web(&self) -> bool {
        matches!(self.url.scheme(), "http" | "https")
    }

    pub fn is_same_origin(&self, url: &Url) -> bool {
        self.is_web() && !self.is_opaque && self.url.origin() == url.origin()
    }

    /// Which cookies a request may carry.
    pub(crate) fn same_site(&self, url: &Url, method: &str) -> SameSite {
        let site = |url: &Url| url.domain().and_then(psl::domain_str).or(url.host_str()).map(String::from);
        match self.role {
            Role::User => SameSite::Strict,
            _ if self.is_opaque || matches!(self.embedding, Embedding::CrossSite(_)) => SameSite::None,
            _ if self.url.scheme() == url.scheme() && site(&self.url) == site(url) => SameSite::Strict,
            Role::Navigation if method == "GET" && self.embedding == Embedding::TopLevel => SameSite::Lax,
            _ => SameSite::None,
        }
    }

    pub fn origin_header(&self) -> String {
        if self.is_opaque { "null".into() } else { self.url.origin().ascii_serialization() }
    }

    /// Tabs with the same key share storage and channels. As in Chromium, all local files do, and a
    /// cross-site frame has a key of its own under each top-level site.
    pub fn storage_key(&self) -> Option<String> {
        match (self.role, self.url.origin()) {
            _ if self.is_opaque => None,
            (Role::Page, Origin::Tuple(..)) => Some(match &self.embedding {
                Embedding::CrossSite(top) => format!("{} in {top}", self.origin_header()),
                _ => self.origin_header(),
            }),
            (Role::Page, _) if matches!(self.url.scheme(), "file" | "about") => Some(self.url.scheme().into()),
            _ => None,
        }
    }

    /// <https://html.spec.whatwg.org/multipage/nav-history-apis.html#can-have-its-url-rewritten>
    pub fn may_rewrite_url_to(&self, url: &Url) -> bool {
        let fixed = if self.is_local() { Position::AfterPath } else { Position::AfterQuery };
        if self.is_web() {
            self.url.origin() == url.origin() && url.scheme() == self.url.scheme()
        } else {
            self.url[..fixed] == url[..fixed]
        }
    }
}
