//! <https://w3c.github.io/webappsec-referrer-policy/>: how much of a document's URL its requests tell.

use crate::Client;
use tabscope_protocol::net::Headers;
use url::{Position, Url};

#[derive(Clone, Copy, Default)]
pub enum ReferrerPolicy {
    NoReferrer,
    NoReferrerWhenDowngrade,
    SameOrigin,
    Origin,
    StrictOrigin,
    OriginWhenCrossOrigin,
    #[default]
    StrictOriginWhenCrossOrigin,
    UnsafeUrl,
}

impl ReferrerPolicy {
    /// The last known name in a document's `Referrer-Policy` headers.
    pub fn of(headers: &Headers) -> ReferrerPolicy {
        let lists = headers.iter().filter(|(name, _)| name == "referrer-policy");
        lists.flat_map(|(_, list)| list.split(',')).rev().find_map(ReferrerPolicy::named).unwrap_or_default()
    }

    fn named(name: &str) -> Option<ReferrerPolicy> {
        Some(match name.trim().to_ascii_lowercase().as_str() {
            "no-referrer" => ReferrerPolicy::NoReferrer,
            "no-referrer-when-downgrade" => ReferrerPolicy::NoReferrerWhenDowngrade,
            "same-origin" => ReferrerPolicy::SameOrigin,
            "origin" => ReferrerPolicy::Origin,
            "strict-origin" => ReferrerPolicy::StrictOrigin,
            "origin-when-cross-origin" => ReferrerPolicy::OriginWhenCrossOrigin,
            "strict-origin-when-cross-origin" => ReferrerPolicy::StrictOriginWhenCrossOrigin,
            "unsafe-url" => ReferrerPolicy::UnsafeUrl,
            _ => return None,
        })
    }
}

impl Client {
    /// <https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer>
    pub fn referrer_for(&self, url: &Url) -> Option<String> {
        use ReferrerPolicy::*;
        if self.referrer.is_some() || !self.is_web() || self.is_opaque || self.hides_referrer {
            return self.referrer.clone();
        }
        let (whole, is_same_origin) = (&self.url[Position::BeforePath..Position::AfterQuery], self.is_same_origin(url));
        let is_downgrade = self.url.scheme() == "https" && url.scheme() != "https";
        let path = match self.referrer_policy {
            NoReferrer => return None,
            SameOrigin if !is_same_origin => return None,
            NoReferrerWhenDowngrade | StrictOrigin | StrictOriginWhenCrossOrigin if is_downgrade => return None,
            Origin | StrictOrigin => "/",
            OriginWhenCrossOrigin | StrictOriginWhenCrossOrigin if !is_same_origin => "/",
            _ => whole,
        };
        Some(self.origin_header() + path)
    }
}
