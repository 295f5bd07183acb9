//! What only the browser process can do for a page: navigation, dialogs, cookies and storage.

use super::{document, navigables};
use crate::threads::watchdog;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::limits::{PAYLOAD_BYTES, STORAGE_UNITS, URL_BYTES};
use tabscope_protocol::messages::{Answer, Area, Navigation, Question, RendererToBrowser};
use tabscope_protocol::text::{clip, file_name};
use tabscope_protocol::trace::{Blocker, Record, Source};
use tabscope_protocol::{Bytes, Private, trace};
use tabscope_runtime::engine::{
    Binary, Js, Keyword, Natives, Object, OrNull, Text, Value, dom_exception, range_error, to_js,
};
use tabscope_runtime::event_loop::background;
use tabscope_runtime::event_loop::idle::Hold;
use tabscope_runtime::event_loop::microtasks;
use tabscope_runtime::network::blocked_on;
use tabscope_runtime::realm;
use tabscope_runtime::scheduler::scheduler;
use tabscope_runtime::source::maps;
use tabscope_runtime::{browser, findings};
use url::Url;

/// The longest title, cookie or text of a dialog.
const SHORT_TEXT_BYTES: usize = 64 << 10;

fn leave(destination: &str, message: RendererToBrowser) {
    let (id, destination) = (browser::current_document(), file_name(destination));
    document().leaving.set(Some(Hold::new(Source::Navigation)));
    findings::leave_out(LeftOut::Navigation(destination.clone()));
    scheduler().after_latency(Kind::Navigation.about(destination), Box::new(move || browser::send_about(id, message)));
}

pub(super) fn stay() -> Js<()> {
    document().leaving.take();
    Ok(())
}

pub(super) fn unload() -> Js<()> {
    for own in realm::all() {
        realm::enter(own.id, navigables::fire_unload_events);
        microtasks::perform_checkpoint();
    }
    // The task never ends otherwise, and would look cut short.
    trace::record(Record::End);
    maps::flush();
    tabscope_runtime::network::flush();
    tabscope_runtime::os::exit(0)
}

fn parse_url(Text(url): Text) -> Js<Url> {
    let parsed = Url::parse(&url).ok().filter(|_| url.len() <= URL_BYTES);
    parsed.ok_or_else(|| dom_exception("SyntaxError", &format!("'{url}' is not a valid URL.")))
}

pub(super) fn short(Text(text): Text) -> String {
    clip(&text, SHORT_TEXT_BYTES).into_owned()
}

fn ask(blocker: Blocker, question: Question) -> Js<Value> {
    let _blocked = blocked_on(blocker);
    match browser::ask(question) {
        Answer::Text(text) => to_js(OrNull(text.map(|text| text.0))),
        Answer::Number(_) | Answer::Bytes(_) | Answer::Navigable(_) | Answer::Calls(_) | Answer::Granted => {
            Ok(tabscope_runtime::engine::undefined())
        }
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

pub(super) fn navigation_to(url: Text, replace: bool, post: Option<Object>) -> Js<Navigation> {
    let read = |post: Object| Ok((post.get::<_, Text>("contentType")?.0, Bytes(post.get::<_, Binary>("body")?.0)));
    let post = post.map(read).transpose().map_err(|error: rquickjs::Error| error)?;
    if post.as_ref().is_some_and(|(_, body)| body.0.len() > PAYLOAD_BYTES) {
        return Err(range_error(&format!("A form may send {} MB.", PAYLOAD_BYTES >> 20)));
    }
    Ok(Navigation { url: parse_url(url)?, replace, post })
}

fn navigate(url: Text, replace: bool, post: Option<Object>) -> Js<()> {
    let navigation = navigation_to(url, replace, post)?;
    leave(navigation.url.clone().path(), RendererToBrowser::Navigate(Box::new(navigation)));
    Ok(())
}

pub(super) fn install(natives: &Natives) {
    natives.add("notifyTitle", |title| {
        background::note_new_title();
        browser::send(RendererToBrowser::Title(short(title)));
    });
    natives.add("notifyHistory", |url, pushed: bool| {
        parse_url(url).map(|url| browser::send(RendererToBrowser::History { url, pushed }))
    });
    natives.add("navigate", navigate);
    natives.add("notePasswordInUrl", |name| trace::record(Record::PasswordField { name: &short(name) }));
    natives
        .add("noteLocalFileRead", |url| parse_url(url).map(|url| browser::send(RendererToBrowser::ReadLocalFile(url))));
    natives.add("traverse", |delta: i32| leave(&format!("history.go({delta})"), RendererToBrowser::Traverse(delta)));
    natives.add("dialog", |Keyword(kind), message, default| {
        // Time spent waiting for a person does not count as a hang.
        watchdog::idle();
        let answer = ask(Blocker::Dialog, Question::Dialog { kind, message: short(message), default: short(default) });
        watchdog::busy();
        answer
    });
    natives.add("cookies", || ask(Blocker::Browser, Question::Cookies));
    natives.add("setCookie", |cookie| {
        // Requests that came first must not carry it.
        tabscope_runtime::network::flush();
        ask(Blocker::Browser, Question::SetCookie(Private(short(cookie))))
    });
    let area = |session: bool| if session { Area::Session } else { Area::Local };
    let fits = |text: &Option<Text>| text.as_ref().is_none_or(|text| text.0.len() <= 3 * STORAGE_UNITS);
    natives.add("storageKeys", move |session| ask(Blocker::Browser, Question::StorageKeys(area(session))));
    natives.add("storageGet", move |session, Text(key)| {
        ask(Blocker::Browser, Question::StorageGet(area(session), clip(&key, 3 * STORAGE_UNITS).into_owned()))
    });
    natives.add("storageSet", move |session, key: Option<Text>, value: Option<Text>| {
        if !fits(&key) || !fits(&value) {
            return Err(over_quota());
        }
        ask(
            Blocker::Browser,
            Question::StorageSet(area(session), key.map(|key| key.0), value.map(|value| Private(value.0))),
        )
    });
}
