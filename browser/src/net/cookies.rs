//! <https://httpwg.org/specs/rfc6265.html>, in memory.

use cookie_store::{Cookie, CookieStore};
use parking_lot::Mutex;
use url::Url;

const COOKIE_BYTES: usize = 4096;
/// For one URL, as in Chromium.
const COOKIES: usize = 180;
const COOKIES_IN_ALL: usize = 3300;

#[derive(Default)]
pub struct CookieJar(Mutex<CookieStore>);

impl CookieJar {
    fn header(&self, url: &Url, allowed: impl Fn(&Cookie) -> bool) -> String {
        let store = self.0.lock();
        let mut cookies: Vec<&Cookie> = store.matches(url).into_iter().filter(|cookie| allowed(cookie)).collect();
        cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        cookies.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value())).collect::<Vec<_>>().join("; ")
    }

    /// Another site's request gets only the cookies that say `SameSite=None`.
    pub fn for_request(&self, url: &Url, same_site: bool) -> String {
        self.header(url, |cookie| same_site || cookie.same_site().is_some_and(|policy| policy.is_none()))
    }

    pub fn for_script(&self, url: &Url) -> String {
        self.header(url, |cookie| cookie.http_only() != Some(true))
    }

    pub fn set_from_script(&self, url: &Url, text: &str) {
        self.set(url, text, |cookie, replaced| {
            [Some(cookie), replaced].into_iter().flatten().all(|cookie| cookie.http_only() != Some(true))
        });
    }

    pub fn set_from_response(&self, url: &Url, text: &str) {
        self.set(url, text, |_, _| true);
    }

    fn set(&self, url: &Url, text: &str, allowed: impl Fn(&Cookie, Option<&Cookie>) -> bool) {
        let Some(cookie) = Cookie::parse(text.to_string(), url).ok().filter(|_| text.len() <= COOKIE_BYTES) else {
            return;
        };
        let is_for_a_registry =
            cookie.domain().is_some_and(|domain| psl::domain_str(domain).is_none() && Some(domain) != url.host_str());
        let mut store = self.0.lock();
        let replaced = store.get(&String::from(&cookie.domain), &cookie.path, cookie.name());
        let has_room = replaced.is_some()
            || (store.matches(url).len() < COOKIES && store.iter_unexpired().count() < COOKIES_IN_ALL);
        if has_room && !is_for_a_registry && !text.contains(char::is_control) && allowed(&cookie, replaced) {
            store.insert(cookie, url).ok();
        }
    }
}
