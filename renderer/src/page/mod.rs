//! The life of the one document, and what it says to the browser process.

pub mod commands;
mod document;
pub mod frames;
mod services;

use crate::bindings::wrappers;
use crate::threads::gui;
use std::cell::Cell;
use std::sync::Arc;
use tabscope_protocol::messages::{BrowserToRenderer, Command, Reply};
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, trace};
use tabscope_runtime::agent::agent;
use tabscope_runtime::browser::{self, RelayReceipt};
use tabscope_runtime::engine::{Js, Natives, Object, OrNull, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan, Wait, microtasks};
use tabscope_runtime::seam::agenda::Lane;

thread_local!(static WATCHING_TASKS: Cell<bool> = const { Cell::new(false) });

/// On the reader thread: turns a message into a task for `js`.
pub fn receive(page: &Arc<Inbox>, message: BrowserToRenderer) {
    fn command(page: &Arc<Inbox>, label: &str, steps: impl FnOnce() -> Js<()> + Send + 'static) {
        event_loop::send(page, Plan::new(Source::Command, label), Wait::Housekeeping, Lane::of(Source::Command), steps);
    }
    match message {
        BrowserToRenderer::LoadDocument(document) => document::load(page, *document),
        BrowserToRenderer::Command(id, Command::Picture) => gui::run_aside(move |gui| {
            browser::reply(id, gui.view().picture().map(|png| Reply::Png(Bytes(png))));
        }),
        BrowserToRenderer::Command(id, what) => {
            let message = trace::cause();
            command(page, &commands::label(&what), move || commands::run(id, what, Some(message)));
        }
        BrowserToRenderer::StorageChanged(change) => {
            let (plan, receipt) = (Plan::new(Source::DomManipulation, "storage event"), RelayReceipt);
            event_loop::send(page, plan, Wait::Message, Lane::of(Source::Navigation), move || {
                let _after_the_task = receipt;
                let [key, old, new] = [change.key, change.old, change.new].map(|text| to_js(OrNull(text)));
                agent().hooks.call("storageChanged", &[key?, old?, new?, to_js(change.url)?]).map(drop)
            });
        }
        BrowserToRenderer::NavigationFailed => services::stay(),
        BrowserToRenderer::Unload => command(page, "unload", || {
            event_loop::report(agent().hooks.call("unload", &[]));
            microtasks::perform_checkpoint();
            services::exit()
        }),
        other => tracing::warn!(?other, "a message that is not for a renderer"),
    }
}

pub fn after_task() {
    if WATCHING_TASKS.get() {
        event_loop::report(agent().hooks.call("afterTask", &[]));
        microtasks::perform_checkpoint();
    }
    event_loop::report(wrappers::settle());
    frames::schedule();
}

pub fn install(natives: &Natives) {
    natives.add("setPageHooks", |hooks: Object| agent().hooks.set_all(&hooks));
    natives.add("watchTasks", |on: bool| WATCHING_TASKS.set(on));
    document::install(natives);
    commands::install(natives);
    frames::install(natives);
    services::install(natives);
}
