//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-windowproxy-exotic-object>
//!
//! Each origin has its own object for each navigable, so origins share no object. While the navigable's document has
//! that origin and is in this process, the object is that document's global object. At all other times it is a Proxy
//! that allows only what other origins may do. It changes from one to the other in place.

use super::{entry, identity, make_initial_document};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use tabscope_protocol::NavigableId;
use tabscope_protocol::frames::Origin;
use tabscope_runtime::engine::{Js, Natives, Value, ctx, replace_global_object, to_js};
use tabscope_runtime::realm::realm;

thread_local!(static WINDOWS: RefCell<FxHashMap<(NavigableId, Origin), Value>> = RefCell::default());

pub(super) fn existing(viewer: &Origin, id: NavigableId) -> Option<Value> {
    WINDOWS.with_borrow(|windows| windows.get(&(id, viewer.clone())).cloned())
}

pub(super) fn register_global() {
    WINDOWS.with_borrow_mut(|windows| windows.insert(identity(), ctx().globals().into_value()));
}

fn create_cross_origin(id: NavigableId) -> Js<Value> {
    realm().hooks.call("createCrossOriginWindow", &[to_js(id.0)?])
}

/// The current realm's document has been replaced. Gives the object that keeps its globals for its old functions.
pub(super) fn detach() -> Js<Value> {
    create_cross_origin(identity().0).inspect(replace_global_object)
}

/// As the current realm's origin sees it.
fn window_of(id: NavigableId) -> Js<Value> {
    let (_, viewer) = identity();
    if entry(id).is_some_and(|entry| entry.info.origin == viewer) {
        make_initial_document(id)?;
    }
    if let Some(window) = existing(&viewer, id) {
        return Ok(window);
    }
    let window = create_cross_origin(id)?;
    WINDOWS.with_borrow_mut(|windows| windows.insert((id, viewer), window.clone()));
    Ok(window)
}

pub(super) fn install(natives: &Natives) {
    natives.add("windowOf", |id: u32| window_of(NavigableId(id)));
}
