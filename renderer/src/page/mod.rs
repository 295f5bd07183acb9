//! The life of a document, and what it says to the browser process.

pub mod commands;
mod document;
mod driver;
pub mod frames;
mod loading;
pub mod navigables;
mod services;
mod sniffing;
pub mod style_reads;
mod visibility;
mod worlds;

pub use document::{create_realm, document};

use crate::bindings::wrappers;
use crate::threads::{compositor, gui};
use std::sync::Arc;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::messages::{Area, BrowserToRenderer, Command, Reply};
use tabscope_protocol::trace::Source;
use tabscope_protocol::{DocumentId, trace};
use tabscope_runtime::browser::{self, RelayReceipt};
use tabscope_runtime::engine::{Js, OrNull, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan, microtasks};
use tabscope_runtime::realm::{self, realm};
use tabscope_runtime::scheduler::{Lane, Wait};

type Steps = Box<dyn FnOnce() -> Js<()> + Send>;

/// On the reader thread: turns a message into a task for `js`.
pub fn receive(inbox: &Arc<Inbox>, id: DocumentId, message: BrowserToRenderer) {
    let in_its_realm = |steps: Steps| move || if document::switch_to(id) { steps() } else { Ok(()) };
    let command = |label: Label, steps: Steps| {
        let (plan, lane) = (Plan::new(Source::Command, label), Lane::Source(Source::Command));
        event_loop::send(inbox, plan, Wait::Housekeeping, lane, steps);
    };
    match message {
        BrowserToRenderer::LoadDocument(init) => loading::load(inbox, *init),
        BrowserToRenderer::Command(asked, Command::Picture) => compositor::ask_for_picture(asked, id),
        BrowserToRenderer::Command(asked, Command::Surface(shot)) => gui::run_aside_for(id, move |gui| {
            let surface = browser::survive_panic(|| gui.view().surface(shot));
            browser::reply(asked, Ok(surface.map_or(Reply::Done, |surface| Reply::Surface(Box::new(surface)))));
        }),
        BrowserToRenderer::Command(asked, what) => {
            let (message, label) = (trace::cause(), commands::label(&what));
            let wheel = if let Command::Wheel(x, y, delta) = what {
                Some((compositor::offer_turn(asked, id, (x, y), delta), [x, y, delta]))
            } else {
                None
            };
            let steps = move || {
                if let Some((_, [x, y, delta])) = wheel.filter(|(turn, _)| !turn.take_for_js()) {
                    if !document::switch_to(id) {
                        return Ok(());
                    }
                    return realm().hooks.call("compositorScrolled", &[to_js(x)?, to_js(y)?, to_js(delta)?]).map(drop);
                }
                if document::switch_to(id) {
                    return commands::run(asked, what, Some(message));
                }
                browser::reply(asked, Ok(Reply::Done));
                Ok(())
            };
            command(label, Box::new(steps));
        }
        BrowserToRenderer::StorageChanged(change) => {
            let (plan, receipt) = (Plan::new(Source::DomManipulation, Kind::Storage), RelayReceipt);
            let steps = move || {
                let _after_the_task = receipt;
                let [old, new] = [change.old, change.new].map(|value| to_js(OrNull(value.map(|value| value.0))));
                let (key, in_session) = (to_js(OrNull(change.key))?, to_js(change.area == Area::Session)?);
                realm().hooks.call("storageChanged", &[key, old?, new?, to_js(change.url)?, in_session]).map(drop)
            };
            event_loop::send(
                inbox,
                plan,
                Wait::Message,
                Lane::Source(Source::Navigation),
                in_its_realm(Box::new(steps)),
            );
        }
        BrowserToRenderer::NavigationFailed => {
            command(Kind::NavigationFailed.into(), Box::new(in_its_realm(Box::new(services::stay))))
        }
        BrowserToRenderer::Frames(news) => navigables::receive(inbox, id, news),
        BrowserToRenderer::Driver(call) => driver::receive(inbox, id, *call),
        BrowserToRenderer::Unload => command(Kind::Unload.into(), Box::new(services::unload)),
        other => tracing::warn!(?other, "a message that is not for a renderer"),
    }
}

/// A task of one document may have changed any of them.
pub fn after_task() {
    for realm in realm::all().into_iter().filter(|realm| !realm.is_closed.get()) {
        realm::switch_to(realm.id);
        if document().watches_tasks.get() {
            event_loop::report(realm.hooks.call("afterTask", &[]));
            microtasks::perform_checkpoint();
        }
        event_loop::report(wrappers::settle());
        document().style_reads.take();
        frames::film_if_overdue();
        frames::schedule();
    }
}
