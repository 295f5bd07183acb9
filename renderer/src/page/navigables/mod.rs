//! This process's copy of its group's tree of navigables, and the life of the documents that it holds for them.
//!
//! The browser process owns the tree, and tells of changes in tasks. What a script of this process changes is
//! changed here at once, and reported.

mod news;
mod realms;
mod requests;
mod window_proxy;

pub(super) use news::receive;
pub use realms::owner_of;

use super::document::{self, document};
use super::{loading, visibility};
use std::cell::RefCell;
use tabscope_protocol::NavigableId;
use tabscope_protocol::frames::{FrameRequest, NavigableInfo, Origin, Placement};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_runtime::engine::{Js, Natives, Value};
use tabscope_runtime::event_loop;
use tabscope_runtime::realm::{self, Client, RealmId, realm};

#[derive(Clone)]
enum Content {
    InAnotherProcess,
    /// The initial `about:blank`, which gets its realm only if a script looks at it before it is replaced.
    Unmade {
        base_url: String,
        referrer: String,
    },
    Here(RealmId),
}

#[derive(Clone)]
struct Entry {
    info: NavigableInfo,
    content: Content,
    /// It stays listed, because scripts may still hold its window.
    is_removed: bool,
    /// A script has called `close()`.
    is_closing: bool,
    /// That of a tab counts for its frames. Unlike `info`, it is not set back by news that was already on its way.
    is_hidden: bool,
}

thread_local!(static TREE: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) });

fn change<T>(id: NavigableId, edit: impl FnOnce(&mut Entry) -> T) -> Option<T> {
    TREE.with_borrow_mut(|tree| tree.iter_mut().rfind(|entry| entry.info.id == id).map(edit))
}

fn entry(id: NavigableId) -> Option<Entry> {
    change(id, |entry| entry.clone())
}

fn add(info: NavigableInfo, content: Content) {
    if change(info.id, |_| ()).is_none() {
        let entry = Entry { is_hidden: info.is_hidden, info, content, is_removed: false, is_closing: false };
        TREE.with_borrow_mut(|tree| tree.push(entry));
    }
}

/// In the order of their creation.
fn select<T>(pick: impl Fn(&NavigableInfo) -> Option<T>) -> Vec<T> {
    TREE.with_borrow(|tree| tree.iter().filter(|it| !it.is_removed).filter_map(|it| pick(&it.info)).collect())
}

fn children(parent: NavigableId) -> Vec<NavigableId> {
    select(|info| (info.parent == Some(parent)).then_some(info.id))
}

fn realm_of(id: NavigableId) -> Option<RealmId> {
    change(id, |entry| if let Content::Here(own) = entry.content { Some(own) } else { None })?
}

/// The navigable and the origin of the current realm's document.
fn identity() -> (NavigableId, Origin) {
    document().identity.get().cloned().expect("only a document's scripts ask")
}

/// Whether this process has ever known of a frame or a popup.
pub(super) fn are_several() -> bool {
    TREE.with_borrow(|tree| tree.len() > 1)
}

/// Whether the navigable's tab is in the background.
pub(super) fn is_hidden(id: NavigableId) -> bool {
    entry(id).is_some_and(|entry| entry.info.parent.map_or(entry.is_hidden, is_hidden))
}

/// Tells the navigable's document and those below it, if they are in this process.
fn set_hidden(id: NavigableId, hidden: bool) {
    change(id, |entry| entry.is_hidden = hidden);
    realm_of(id).into_iter().for_each(|own| realm::enter(own, || event_loop::report(visibility::update(hidden))));
    children(id).into_iter().for_each(|child| set_hidden(child, hidden));
}

/// For the shell's `hide` and `show`. The browser process tells the tab's other processes.
pub(super) fn hide_own_tab(hidden: bool) {
    tabscope_runtime::browser::send(RendererToBrowser::Frames(FrameRequest::SetHidden(hidden)));
    set_hidden(identity().0, hidden);
}

pub(super) fn fire_unload_events() {
    if !realm().is_closed.get() && !document().is_unloading.replace(true) {
        event_loop::report(realm().hooks.call("unload", &[]));
    }
}

/// <https://html.spec.whatwg.org/multipage/document-lifecycle.html#unload-a-document-and-its-descendants>
fn destroy_document(id: NavigableId) {
    let own = realm_of(id);
    own.into_iter().for_each(|own| realm::enter(own, fire_unload_events));
    children(id).into_iter().for_each(remove);
    let close = || {
        realm::close();
        tabscope_worker::terminate_those_of(realm::current());
        let _holds = (document().loading.take(), document().leaving.take());
    };
    own.into_iter().for_each(|own| realm::enter(own, close));
}

fn remove(id: NavigableId) {
    destroy_document(id);
    change(id, |entry| entry.is_removed = true);
}

/// Gives the old document's window, if it was in this process and the new one has its origin.
fn replace_document(new: &NavigableInfo) -> Js<Option<Value>> {
    destroy_document(new.id);
    let old = realm_of(new.id).map(|own| realm::enter(own, window_proxy::detach)).transpose()?;
    let is_same_origin = change(new.id, |entry| {
        (entry.info.document, entry.info.sandboxing) = (new.document, new.sandboxing);
        entry.content = Content::InAnotherProcess;
        std::mem::replace(&mut entry.info.origin, new.origin.clone()) == new.origin
    });
    Ok(old.filter(|_| is_same_origin == Some(true)))
}

/// Whether a script of this process, or later news, has made this news out of date.
fn is_overtaken(info: &NavigableInfo) -> bool {
    entry(info.id).is_some_and(|known| known.is_removed || known.info.document > info.document)
}

fn update(info: NavigableInfo) -> Js<()> {
    let id = info.id;
    if is_overtaken(&info) {
        return Ok(());
    }
    add(info.clone(), Content::InAnotherProcess);
    if entry(id).is_some_and(|known| known.info.document != info.document) {
        replace_document(&info)?;
    }
    change(id, |entry| entry.info = info);
    realm_of(id).map_or(Ok(()), |own| realm::enter(own, || realm().hooks.call("navigableChanged", &[]).map(drop)))
}

/// Makes the realm of a new document, and makes that current.
fn make_realm(info: &NavigableInfo, url: &str) -> Js<()> {
    let client = Client { document: info.document, url: url.into(), origin: info.origin.text.as_str().into() };
    document::adopt(client, window_proxy::existing(&info.origin, info.id))?;
    document().identity.get_or_init(|| (info.id, info.origin.clone()));
    window_proxy::register_global();
    change(info.id, |entry| entry.content = Content::Here(realm::current()));
    Ok(())
}

/// Puts a document in its place, and calls `start` in its realm, with what `replace_document` gave.
pub(super) fn place(placement: Placement, url: &str, start: impl FnOnce(Option<Value>) -> Js<()>) -> Js<()> {
    let Placement { navigable, group, .. } = placement;
    group.into_iter().chain([navigable.clone()]).for_each(|info| add(info, Content::InAnotherProcess));
    if is_overtaken(&navigable) {
        return Ok(());
    }
    let previous_window = replace_document(&navigable)?;
    // An `unload` listener may have removed the frame.
    if is_overtaken(&navigable) {
        return Ok(());
    }
    make_realm(&navigable, url)?;
    start(previous_window)
}

fn make_initial_document(id: NavigableId) -> Js<()> {
    let Some(Entry { info, content: Content::Unmade { base_url, referrer }, is_removed, .. }) = entry(id) else {
        return Ok(());
    };
    let asker = realm::current();
    let made = make_realm(&info, "about:blank").and_then(|()| loading::start_blank(info, base_url, referrer));
    if is_removed && made.is_ok() {
        realm::close();
    }
    realm::switch_to(asker);
    made
}

pub(super) fn install(natives: &Natives) {
    realms::install(natives);
    requests::install(natives);
    window_proxy::install(natives);
}
