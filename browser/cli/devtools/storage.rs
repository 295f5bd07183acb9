//! A context's cookies, for <https://chromedevtools.github.io/devtools-protocol/tot/Storage/> and the Network domain.

use super::call::{Call, Error, Reply, done};
use super::server::Server;
use super::session::Session;
use serde::Deserialize;
use serde_json::{Value, json};
use std::time::{Duration, UNIX_EPOCH};
use tabscope_network::{Cookie, SameSite};
use url::{Host, Url};

/// In seconds. The jar shortens a cookie's life much further.
const LATEST_EXPIRY: f64 = 1e12;

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    browser_context_id: Option<String>,
    cookies: Vec<Given>,
    urls: Option<Vec<String>>,
}

/// The protocol's `CookieParam`.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Given {
    name: String,
    value: String,
    url: Option<Url>,
    domain: Option<String>,
    path: Option<String>,
    secure: bool,
    http_only: bool,
    same_site: Option<String>,
    expires: Option<f64>,
    partition_key: Option<Value>,
}

/// A dot in front stands for the subdomains.
fn domain_of(cookie: &Cookie) -> String {
    if cookie.is_host_only { cookie.domain.clone() } else { format!(".{}", cookie.domain) }
}

fn describe(cookie: &Cookie) -> Value {
    let expires = cookie.expires.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    let same_site = match cookie.same_site {
        SameSite::None => "None",
        SameSite::Lax => "Lax",
        SameSite::Strict => "Strict",
    };
    json!({
        "name": cookie.name,
        "value": cookie.value,
        "domain": domain_of(cookie),
        "path": cookie.path,
        // To the microsecond, as in Chromium, so that a time comes back as it was given.
        "expires": expires.map_or(-1.0, |time| (time.as_secs_f64() * 1e6).round() / 1e6),
        "size": cookie.name.len() + cookie.value.len(),
        "httpOnly": cookie.is_http_only,
        "secure": cookie.is_secure,
        "session": expires.is_none(),
        "sameSite": same_site,
    })
}

impl Given {
    fn domain(&self) -> Reply<&str> {
        let domain = self.domain.as_deref().filter(|domain| !domain.is_empty());
        let domain = domain.or_else(|| self.url.as_ref()?.host_str());
        domain.ok_or_else(|| Error::new("At least one of the url and domain needs to be specified"))
    }

    fn to_cookie(&self) -> Reply<Cookie> {
        if self.partition_key.is_some() {
            return Err(Error::new("Partitioned cookies are not supported"));
        }
        let (invalid, domain) = (|| Error::new("Invalid cookie fields"), self.domain()?);
        let host = Host::parse(domain.trim_start_matches('.')).map_err(|_| invalid())?;
        let folder = self.url.as_ref().and_then(|url| url.path().rsplit_once('/')).map(|(folder, _)| folder);
        let path = [self.path.as_deref(), folder].into_iter().flatten().find(|path| !path.is_empty());
        let expires = self.expires.filter(|seconds| *seconds >= 0.0);
        let cookie = Cookie {
            name: self.name.clone(),
            value: self.value.clone(),
            is_host_only: !(domain.starts_with('.') && matches!(host, Host::Domain(_))),
            domain: host.to_string(),
            path: path.unwrap_or("/").into(),
            expires: expires.map(|seconds| UNIX_EPOCH + Duration::from_secs_f64(seconds.min(LATEST_EXPIRY))),
            is_secure: self.secure || self.url.as_ref().is_some_and(|url| url.scheme() == "https"),
            is_http_only: self.http_only,
            same_site: match self.same_site.as_deref() {
                Some("None") => SameSite::None,
                Some("Strict") => SameSite::Strict,
                _ => SameSite::Lax,
            },
        };
        if cookie.is_well_formed() && cookie.path.starts_with('/') { Ok(cookie) } else { Err(invalid()) }
    }

    /// For `deleteCookies`. No cookie is in a partition.
    fn names(&self, cookie: &Cookie) -> bool {
        cookie.name == self.name
            && self.partition_key.is_none()
            && self.path.as_ref().is_none_or(|path| *path == cookie.path)
            && match (&self.domain, &self.url) {
                (Some(domain), _) => *domain == domain_of(cookie),
                (None, url) => url.as_ref().is_some_and(|url| cookie.goes_to(url)),
            }
    }
}

pub fn handle(server: &Server, session: &Session, call: &Call) -> Reply {
    let params: Params = call.params()?;
    let context = match session.page() {
        Some(page) => page.context.clone(),
        None => server.context(params.browser_context_id.as_deref())?,
    };
    let jar = &context.browser.network.cookies;
    let list = |cookies: Vec<Cookie>| json!({ "cookies": cookies.iter().map(describe).collect::<Vec<_>>() });
    match &*call.method {
        "Storage.getCookies" | "Network.getAllCookies" => return Ok(list(jar.all())),
        "Network.getCookies" => {
            let frames = session.page().map(|page| page.frames()).unwrap_or_default();
            let urls = params.urls.unwrap_or_else(|| frames.iter().map(|frame| frame.url.borrow().clone()).collect());
            let urls: Vec<Url> = urls.iter().filter_map(|url| url.parse().ok()).collect();
            let mut cookies = jar.all();
            cookies.retain(|cookie| urls.iter().any(|url| cookie.goes_to(url)));
            return Ok(list(cookies));
        }
        "Storage.setCookies" | "Network.setCookies" => {
            let cookies: Vec<Cookie> = params.cookies.iter().map(Given::to_cookie).collect::<Reply<_>>()?;
            cookies.into_iter().for_each(|cookie| _ = jar.insert(cookie));
        }
        "Network.setCookie" => return Ok(json!({ "success": jar.insert(call.params::<Given>()?.to_cookie()?) })),
        "Network.deleteCookies" => {
            let given: Given = call.params()?;
            given.domain()?;
            jar.remove_where(|cookie| given.names(cookie));
        }
        "Storage.clearCookies" | "Network.clearBrowserCookies" => jar.remove_where(|_| true),
        _ => return call.unknown(),
    }
    done()
}
