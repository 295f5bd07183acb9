//! What only the browser process can do for a page: navigation, dialogs, cookies and storage.

use crate::threads::watchdog;
use parking_lot::Mutex;
use tabscope_protocol::limits::{PAYLOAD_BYTES, STORAGE_UNITS, URL_BYTES};
use tabscope_protocol::messages::{Answer, Area, Navigation, Question, RendererToBrowser};
use tabscope_protocol::text::clip;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, trace};
use tabscope_runtime::browser;
use tabscope_runtime::engine::{
    Binary, Js, Keyword, Natives, Object, OrNull, Text, Value, dom_exception, range_error, to_js,
};
use tabscope_runtime::event_loop::idle::Hold;
use tabscope_runtime::network::blocked_on;
use url::Url;

/// Of a title, a cookie or a dialog.
const SHORT_TEXT_BYTES: usize = 64 << 10;

/// While another document is on its way.
static LEAVING: Mutex<Option<Hold>> = Mutex::new(None);

fn leave(message: RendererToBrowser) {
    *LEAVING.lock() = Some(Hold::new(Source::Navigation));
    browser::send(message);
}

pub(super) fn stay() {
    let _hold = LEAVING.lock().take();
}

pub(super) fn exit() -> ! {
    // The task never ends otherwise, and would look cut short.
    trace::record(trace::Record::End);
    tabscope_runtime::network::flush();
    tabscope_runtime::os::exit(0)
}

fn parse_url(Text(url): Text) -> Js<Url> {
    let parsed = Url::parse(&url).ok().filter(|_| url.len() <= URL_BYTES);
    parsed.ok_or_else(|| dom_exception("SyntaxError", &format!("'{url}' is not a valid URL.")))
}

fn short(Text(text): Text) -> String {
    clip(&text, SHORT_TEXT_BYTES).into_owned()
}

fn ask(reason: &str, question: Question) -> Js<Value> {
    let _blocked = blocked_on(reason);
    match browser::ask(question) {
        Answer::Text(text) => to_js(OrNull(text)),
        Answer::Keys(keys) => to_js(keys),
        Answer::Denied => {
            Err(dom_exception("SecurityError", "Storage and cookies are not available to this document."))
        }
        Answer::OverQuota => Err(over_quota()),
    }
}

fn over_quota() -> rquickjs::Error {
    dom_exception("QuotaExceededError", &format!("Setting the value exceeded the quota of {STORAGE_UNITS} characters."))
}

fn navigate(url: Text, replace: bool, post: Option<Object>) -> Js<()> {
    let read = |post: Object| Ok((post.get::<_, Text>("contentType")?.0, Bytes(post.get::<_, Binary>("body")?.0)));
    let post = post.map(read).transpose().map_err(|error: rquickjs::Error| error)?;
    if post.as_ref().is_some_and(|(_, body)| body.0.len() > PAYLOAD_BYTES) {
        return Err(range_error(&format!("A form may send {} MB.", PAYLOAD_BYTES >> 20)));
    }
    leave(RendererToBrowser::Navigate(Box::new(Navigation { url: parse_url(url)?, replace, post })));
    Ok(())
}

pub(super) fn install(natives: &Natives) {
    natives.add("notifyTitle", |title| browser::send(RendererToBrowser::Title(short(title))));
    natives.add("notifyHistory", |url, before: u32, after: u32, pushed: bool| {
        parse_url(url).map(|url| browser::send(RendererToBrowser::History { url, before, after, pushed }))
    });
    natives.add("navigate", navigate);
    natives.add("traverse", |delta: i32| leave(RendererToBrowser::Traverse(delta)));
    natives.add("dialog", |Keyword(kind), message, default| {
        // Waiting for a person is no hang.
        watchdog::idle();
        let answer = ask("dialog", Question::Dialog { kind, message: short(message), default: short(default) });
        watchdog::busy();
        answer
    });
    natives.add("cookies", || ask("browser", Question::Cookies));
    natives.add("setCookie", |cookie| ask("browser", Question::SetCookie(short(cookie))));
    let area = |session: bool| if session { Area::Session } else { Area::Local };
    let fits = |text: &Option<Text>| text.as_ref().is_none_or(|text| text.0.len() <= 3 * STORAGE_UNITS);
    natives.add("storageKeys", move |session| ask("browser", Question::StorageKeys(area(session))));
    natives.add("storageGet", move |session, Text(key)| {
        ask("browser", Question::StorageGet(area(session), clip(&key, 3 * STORAGE_UNITS).into_owned()))
    });
    natives.add("storageSet", move |session, key: Option<Text>, value: Option<Text>| {
        if !fits(&key) || !fits(&value) {
            return Err(over_quota());
        }
        ask("browser", Question::StorageSet(area(session), key.map(|key| key.0), value.map(|value| value.0)))
    });
}
