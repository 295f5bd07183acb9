//! On whose behalf a document acts. The browser process works this out from URLs and the tree, and asks no renderer.

use crate::Document;
use tabscope_network::{Client, Embedding};
use tabscope_protocol::Bytes;
use tabscope_protocol::frames::{Origin, Sandboxing};
use url::Url;

#[derive(Clone)]
pub(crate) struct Principal {
    pub client: Client,
    pub origin: Origin,
    /// <https://html.spec.whatwg.org/multipage/browsers.html#sites>: its process holds documents of no other.
    pub site: String,
    /// It came from the document's creator, and not from its URL.
    pub is_inherited: bool,
}

/// What a document with no server of its own gets from the one that made it.
pub struct Creator {
    pub(crate) principal: Principal,
    pub(crate) base_url: Option<String>,
    pub(crate) content: Option<(String, Bytes)>,
}

fn site_of(url: &Url) -> String {
    let host = url.domain().and_then(psl::domain_str).or(url.host_str());
    format!("{}://{}", url.scheme(), host.unwrap_or_default())
}

/// How a document of that site would be embedded in the parent.
pub(crate) fn embedding_in(parent: Option<&Document>, site: &str) -> Embedding {
    let Some(parent) = parent else { return Embedding::TopLevel };
    match parent.client().embedding {
        embedding @ Embedding::CrossSite(_) => embedding,
        _ if parent.site == site => Embedding::SameSite,
        _ => Embedding::CrossSite(parent.site.clone()),
    }
}

impl Principal {
    pub fn of(client: Client) -> Principal {
        Principal { origin: Origin::of(&client.url), site: site_of(&client.url), client, is_inherited: false }
    }

    pub fn inherited_from(creator: &Document) -> Principal {
        let (origin, site) = (creator.origin.clone(), creator.site.clone());
        Principal { client: creator.client(), origin, site, is_inherited: true }
    }

    pub fn made_opaque(mut self) -> Principal {
        (self.client.is_opaque, self.origin) = (true, Origin::new_opaque());
        self
    }

    pub fn placed(mut self, parent: Option<&Document>, sandboxing: Sandboxing) -> Principal {
        self.client.embedding = embedding_in(parent, &self.site);
        if sandboxing.has(Sandboxing::ORIGIN) { self.made_opaque() } else { self }
    }
}
