//! <https://html.spec.whatwg.org/multipage/dom.html#documents>
//!
//! All that belongs to one document. Each has a realm of its own; the nodes of all are in one arena.
//! Its parser and its view stay on `gui`, under its id.

use super::{commands, driver, frames, loading, navigables, services, style_reads};
use crate::bindings::{self, wrappers::Prototypes};
use crate::dom::{NodeId, dom};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use tabscope_protocol::frames::Origin;
use tabscope_protocol::{DocumentId, NavigableId};
use tabscope_runtime::engine::{Js, Natives, Object, Value, glue, replace_global_object};
use tabscope_runtime::event_loop::idle::Hold;
use tabscope_runtime::realm::{self, Client, RealmId, realm};

pub struct Document {
    pub root: NodeId,
    pub prototypes: Prototypes,
    /// Finds the elements that are properties of `window`.
    pub named_access: OnceCell<Value>,
    /// The navigable that it was made for, and its origin.
    pub(super) identity: OnceCell<(NavigableId, Origin)>,
    pub(super) is_unloading: Cell<bool>,
    pub(super) frames: frames::Frames,
    pub(super) style_reads: RefCell<style_reads::Answers>,
    pub(super) commands: commands::Commands,
    /// Until the `load` event.
    pub(super) loading: Cell<Option<Hold>>,
    /// While another document is on its way.
    pub(super) leaving: Cell<Option<Hold>>,
    /// Whether glue wants a call after each task.
    pub(super) watches_tasks: Cell<bool>,
}

/// That of the current realm.
pub fn document() -> Rc<Document> {
    realm().embedder.get()
}

/// Makes a realm with an empty document, which needs nothing from the browser process.
pub fn create_realm() -> Js<()> {
    create_realm_behind(None)
}

/// `window` is the object by which scripts already know the navigable.
fn create_realm_behind(window: Option<Value>) -> Js<()> {
    realm::create()?;
    if let Some(window) = window {
        replace_global_object(&window);
        window.get::<Object>()?.set("globalThis", window.clone())?;
    }
    realm().embedder.set(Document {
        root: dom().create_shown_document(),
        prototypes: Prototypes::default(),
        named_access: OnceCell::new(),
        identity: OnceCell::new(),
        is_unloading: Cell::new(false),
        frames: Default::default(),
        style_reads: RefCell::default(),
        commands: Default::default(),
        loading: Cell::default(),
        leaving: Cell::default(),
        watches_tasks: Cell::new(false),
    });
    tabscope_worker::install()?;
    glue::add_table(include!(concat!(env!("OUT_DIR"), "/glue.rs")));
    let natives = Natives::module("renderer/native")?;
    natives.add("setPageHooks", |hooks: Object| realm().hooks.set_all(&hooks));
    natives.add("watchTasks", |on: bool| document().watches_tasks.set(on));
    bindings::install(&natives)?;
    loading::install(&natives);
    commands::install(&natives);
    driver::install(&natives);
    frames::install(&natives);
    services::install(&natives);
    navigables::install(&natives);
    super::worlds::install(&natives);
    glue::require("renderer/main").map(drop)
}

/// Gives a new document the realm that is waiting for one, or else a new realm, and makes that current.
pub(super) fn adopt(client: Client, window: Option<Value>) -> Js<()> {
    match realm::all().iter().find(|realm| realm.client.get().is_none()) {
        Some(unused) => realm::switch_to(unused.id),
        None => create_realm_behind(window)?,
    }
    realm().client.get_or_init(|| client);
    Ok(())
}

pub(super) fn realm_of(id: DocumentId) -> Option<RealmId> {
    let all = realm::all();
    all.iter().find(|realm| realm.client.get().is_some_and(|client| client.document == id)).map(|realm| realm.id)
}

/// False if this process has no such document, or no longer.
pub(super) fn switch_to(id: DocumentId) -> bool {
    realm_of(id).map(realm::switch_to).is_some() && !realm().is_closed.get()
}
