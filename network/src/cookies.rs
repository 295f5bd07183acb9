//! <https://httpwg.org/http-extensions/draft-ietf-httpbis-rfc6265bis.html>, in memory.

use crate::address::is_trustworthy;
use crate::cookie_date;
use parking_lot::Mutex;
use std::time::{Duration, SystemTime};
use url::Url;

const COOKIE_BYTES: usize = 4096;
/// The most cookies for one domain and in all, as in Chromium. Beyond these, the oldest is removed.
const COOKIES_OF_A_DOMAIN: usize = 180;
const COOKIES_IN_ALL: usize = 3300;
const LONGEST_LIFE: Duration = Duration::from_secs(400 * 86_400);

/// For a cookie, its `SameSite` attribute. For a request, the strictest attribute whose cookies it may carry.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum SameSite {
    None,
    Lax,
    Strict,
}

#[derive(Clone, Copy, PartialEq)]
enum Api {
    Http,
    Script,
}

#[derive(Clone)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub is_host_only: bool,
    pub path: String,
    pub expires: Option<SystemTime>,
    pub is_secure: bool,
    pub is_http_only: bool,
    pub same_site: SameSite,
}

/// A `Set-Cookie` header, with where it came from and in which context.
pub type SetCookie = (Url, String, SameSite);

/// Oldest first.
#[derive(Default)]
pub struct CookieJar(Mutex<Vec<Cookie>>);

fn is_within_domain(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn is_within_path(path: &str, start: &str) -> bool {
    path.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || start.ends_with('/'))
}

fn is_forbidden(character: char) -> bool {
    character.is_ascii_control() && character != '\t'
}

/// In place of the one that it replaces, and within the limits.
fn store(jar: &mut Vec<Cookie>, mut cookie: Cookie) {
    cookie.expires = cookie.expires.map(|time| time.min(SystemTime::now() + LONGEST_LIFE));
    // A cookie keeps its place only if its value stays, as in Chromium.
    let replaced = jar.iter().position(|old| cookie.replaces(old));
    let place = replaced.filter(|place| jar.remove(*place).value == cookie.value).unwrap_or(jar.len());
    let domain = cookie.domain.clone();
    if cookie.is_fresh() {
        jar.insert(place, cookie);
    }
    let of_domain: Vec<usize> = (0..jar.len()).filter(|index| jar[*index].domain == domain).collect();
    if of_domain.len() > COOKIES_OF_A_DOMAIN {
        jar.remove(of_domain[0]);
    } else if jar.len() > COOKIES_IN_ALL {
        jar.remove(0);
    }
}

impl Cookie {
    fn parse(text: &str, url: &Url) -> Option<Cookie> {
        let trim = |text: &str| text.trim_matches([' ', '\t']).to_string();
        let mut parts = text.split(';');
        let (name, value) = parts.next().map(|pair| pair.split_once('=').unwrap_or(("", pair)))?;
        let attributes: Vec<_> = parts.map(|part| part.split_once('=').unwrap_or((part, ""))).collect();
        let attribute = |wanted: &str| {
            attributes.iter().rfind(|(name, _)| name.trim().eq_ignore_ascii_case(wanted)).map(|(_, value)| trim(value))
        };

        let (host, now) = (url.host_str().unwrap_or_default(), SystemTime::now());
        let domain = attribute("domain")
            .map(|domain| domain.trim_start_matches('.').to_lowercase())
            .filter(|domain| !domain.is_empty());
        let is_shareable = |domain: &str| url.domain().is_some() && psl::domain_str(domain).is_some();
        if domain
            .as_ref()
            .is_some_and(|domain| domain != host && !(is_shareable(domain) && is_within_domain(host, domain)))
        {
            return None;
        }
        let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
        let max_age = attribute("max-age").and_then(|seconds| seconds.parse::<i128>().ok());
        let life = max_age.map(|seconds| Duration::from_secs(seconds.clamp(0, LONGEST_LIFE.as_secs().into()) as u64));
        let cookie = Cookie {
            name: trim(name),
            value: trim(value),
            is_host_only: !domain.as_deref().is_some_and(is_shareable),
            domain: domain.unwrap_or_else(|| host.into()),
            path: attribute("path")
                .filter(|path| path.starts_with('/'))
                .unwrap_or_else(|| folder.unwrap_or("/").into()),
            expires: life.map(|life| now + life).or_else(|| cookie_date::parse(&attribute("expires")?)),
            is_secure: attribute("secure").is_some(),
            is_http_only: attribute("httponly").is_some(),
            same_site: match attribute("samesite").unwrap_or_default().to_lowercase().as_str() {
                "none" => SameSite::None,
                "strict" => SameSite::Strict,
                _ => SameSite::Lax,
            },
        };
        (cookie.is_well_formed()
            && !text.contains(is_forbidden)
            && cookie.may_be_kept()
            && (!cookie.is_secure || is_trustworthy(url)))
        .then_some(cookie)
    }

    pub fn is_well_formed(&self) -> bool {
        // If a cookie has no name, a server reads the start of its value as the name.
        let start = if self.name.is_empty() { &self.value } else { &self.name }.to_ascii_lowercase();
        let may_have_prefix = self.is_secure && !self.name.is_empty();
        (1..=COOKIE_BYTES).contains(&(self.name.len() + self.value.len()))
            && !self.name.contains(|c| is_forbidden(c) || c == ';' || c == '=')
            && !self.value.contains(|c| is_forbidden(c) || c == ';')
            && (!start.starts_with("__secure-") || may_have_prefix)
            && (!start.starts_with("__host-") || (may_have_prefix && self.is_host_only && self.path == "/"))
    }

    fn may_be_kept(&self) -> bool {
        self.same_site != SameSite::None || self.is_secure
    }

    fn is_fresh(&self) -> bool {
        self.expires.is_none_or(|time| time > SystemTime::now())
    }

    pub fn goes_to(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        (if self.is_host_only { host == self.domain } else { is_within_domain(host, &self.domain) })
            && is_within_path(url.path(), &self.path)
            && (!self.is_secure || is_trustworthy(url))
            && self.is_fresh()
    }

    fn replaces(&self, other: &Cookie) -> bool {
        (&self.name, &self.domain, self.is_host_only, &self.path)
            == (&other.name, &other.domain, other.is_host_only, &other.path)
    }

    fn shadows(&self, other: &Cookie) -> bool {
        let overlaps = is_within_domain(&self.domain, &other.domain) || is_within_domain(&other.domain, &self.domain);
        self.name == other.name && overlaps && is_within_path(&self.path, &other.path)
    }
}

impl CookieJar {
    fn get(&self, url: &Url, api: Api, context: SameSite) -> String {
        let jar = self.0.lock();
        let is_sent = |cookie: &&Cookie| {
            cookie.goes_to(url) && cookie.same_site <= context && (api == Api::Http || !cookie.is_http_only)
        };
        let mut cookies: Vec<&Cookie> = jar.iter().filter(is_sent).collect();
        cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        let pair = |Cookie { name, value, .. }: &Cookie| {
            if name.is_empty() { value.clone() } else { format!("{name}={value}") }
        };
        cookies.into_iter().map(pair).collect::<Vec<_>>().join("; ")
    }

    fn set(&self, url: &Url, text: &str, api: Api, context: SameSite) {
        let is_allowed = |cookie: &Cookie| {
            (context > SameSite::None || cookie.same_site == SameSite::None)
                && (api == Api::Http || !cookie.is_http_only)
        };
        let Some(cookie) = Cookie::parse(text, url).filter(is_allowed) else { return };
        let mut jar = self.0.lock();
        jar.retain(Cookie::is_fresh);
        let is_protected = |old: &Cookie| {
            (api == Api::Script && old.is_http_only && cookie.replaces(old))
                || (old.is_secure && !is_trustworthy(url) && cookie.shadows(old))
        };
        if !jar.iter().any(is_protected) {
            store(&mut jar, cookie);
        }
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<Cookie> {
        self.0.lock().iter().filter(|cookie| cookie.is_fresh()).cloned().collect()
    }

    /// For the user, who may set a cookie of any site. False if no jar keeps such a cookie.
    pub fn insert(&self, cookie: Cookie) -> bool {
        let is_kept = cookie.is_well_formed() && cookie.may_be_kept();
        if is_kept {
            store(&mut self.0.lock(), cookie);
        }
        is_kept
    }

    pub fn remove_where(&self, is_removed: impl Fn(&Cookie) -> bool) {
        self.0.lock().retain(|cookie| !is_removed(cookie));
    }

    pub(crate) fn copy(&self) -> CookieJar {
        CookieJar(Mutex::new(self.0.lock().clone()))
    }

    pub(crate) fn set_all(&self, cookies: &[SetCookie]) {
        cookies.iter().for_each(|(url, cookie, context)| self.set_from_response(url, cookie, *context));
    }

    pub(crate) fn for_request(&self, url: &Url, context: SameSite) -> String {
        self.get(url, Api::Http, context)
    }

    pub(crate) fn set_from_response(&self, url: &Url, text: &str, context: SameSite) {
        self.set(url, text, Api::Http, context);
    }

    pub fn for_script(&self, client: &crate::Client) -> String {
        self.get(&client.url, Api::Script, client.same_site(&client.url, "GET"))
    }

    pub fn set_from_script(&self, client: &crate::Client, text: &str) {
        if client.url.has_host() {
            self.set(&client.url, text, Api::Script, client.same_site(&client.url, "GET"));
        }
    }
}
