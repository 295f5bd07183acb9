//! The JavaScript object of a node, and with it the node's lifetime.
//!
//! A wrapper is made on first sight. It holds its parent's wrapper and its parent's holds it, both
//! visibly to the garbage collector. So a tree lives exactly as long as a script can reach any part
//! of it, listeners included, and its nodes are freed when its root's wrapper is.

use super::with_dom;
use crate::dom::NodeId;
use html5ever::{LocalName, Namespace};
use rquickjs::{FromJs, IntoJs};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{
    Ctx, Js, OrNull, Value, borrowed, new_class, owned, qjs, raw_context, to_js, type_error,
};

struct Links {
    node: NodeId,
    /// The parent's wrapper, or for a root that of its document. A reference that we own.
    holder: Option<qjs::JSValue>,
    /// Where it stands among the `children` of a parent.
    position: Option<usize>,
    /// References that we own.
    children: Vec<qjs::JSValue>,
}

type PrototypeKey = (u8, Option<(Namespace, LocalName)>);

thread_local! {
    static CLASS: Cell<qjs::JSClassID> = const { Cell::new(0) };
    /// By node. These are not references: a finaliser takes its own entry out.
    static WRAPPERS: RefCell<Vec<Option<qjs::JSValue>>> = const { RefCell::new(Vec::new()) };
    /// Finalisers run at any allocation, perhaps under the DOM lock, so they only leave word here.
    static FINALISED: RefCell<Vec<NodeId>> = const { RefCell::new(Vec::new()) };
    static PROTOTYPES: RefCell<FxHashMap<PrototypeKey, Value>> = RefCell::default();
}

pub(super) fn register_class() {
    CLASS.set(new_class(qjs::JSClassDef {
        class_name: c"Node".as_ptr(),
        finalizer: Some(finalize),
        gc_mark: Some(mark),
        call: None,
        exotic: std::ptr::null_mut(),
    }));
}

/// Null for any value that is not a wrapper.
#[inline]
fn links(value: qjs::JSValue) -> *mut Links {
    // SAFETY: callers pass live values, and the engine checks the class.
    unsafe { qjs::JS_GetOpaque(value, CLASS.get()) }.cast()
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, wrapper: qjs::JSValue, visit: qjs::JS_MarkFunc) {
    // SAFETY: the links are this wrapper's box, and hold only references that it owns.
    unsafe {
        if let Some(links) = links(wrapper).as_ref() {
            links.holder.iter().chain(&links.children).for_each(|held| qjs::JS_MarkValue(runtime, *held, visit));
        }
    }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, wrapper: qjs::JSValue) {
    // SAFETY: the engine calls this once for each wrapper, whose box and references end here.
    unsafe {
        let links = Box::from_raw(links(wrapper));
        WRAPPERS.with_borrow_mut(|wrappers| wrappers[links.node.index()] = None);
        FINALISED.with_borrow_mut(|finalised| finalised.push(links.node));
        links.holder.iter().chain(&links.children).for_each(|held| qjs::JS_FreeValueRT(runtime, *held));
    }
}

#[inline]
fn existing(node: NodeId) -> Option<Value> {
    let wrapper = WRAPPERS.with_borrow(|wrappers| wrappers.get(node.index()).copied().flatten())?;
    // SAFETY: a wrapper is listed only until it is finalised.
    Some(unsafe { borrowed(wrapper) })
}

fn prototype(node: NodeId) -> Js<Value> {
    let key =
        with_dom(|dom| (dom[node].node_type(), dom[node].name().map(|name| (name.ns.clone(), name.local.clone()))));
    if let Some(known) = PROTOTYPES.with_borrow(|prototypes| prototypes.get(&key).cloned()) {
        return Ok(known);
    }
    let namespace = key.1.as_ref().map(|(namespace, _)| &**namespace).filter(|namespace| !namespace.is_empty());
    let name = key.1.as_ref().map(|(_, name)| &**name);
    let prototype =
        agent().hooks.call("prototypeFor", &[to_js(key.0)?, to_js(OrNull(namespace))?, to_js(OrNull(name))?])?;
    PROTOTYPES.with_borrow_mut(|prototypes| prototypes.insert(key, prototype.clone()));
    Ok(prototype)
}

fn wrap(node: NodeId) -> Js<Value> {
    if let Some(wrapper) = existing(node) {
        return Ok(wrapper);
    }
    // From here on it is not collected, whatever the hook does.
    with_dom(|dom| dom[node].wrapped = true);
    let prototype = prototype(node)?;
    if let Some(made_by_the_hook) = existing(node) {
        return Ok(made_by_the_hook);
    }
    // SAFETY: the new object is ours and of our class, whose finaliser takes the box back.
    let wrapper = unsafe {
        let wrapper = owned(qjs::JS_NewObjectProtoClass(raw_context(), prototype.as_raw(), CLASS.get()))?;
        let links = Box::new(Links { node, holder: None, position: None, children: Vec::new() });
        qjs::JS_SetOpaque(wrapper.as_raw(), Box::into_raw(links).cast());
        wrapper
    };
    WRAPPERS.with_borrow_mut(|wrappers| {
        wrappers.resize(wrappers.len().max(node.index() + 1), None);
        wrappers[node.index()] = Some(wrapper.as_raw());
    });
    if [NodeId::MAIN, NodeId::INERT].contains(&node) {
        std::mem::forget(wrapper.clone());
    }
    link(node, &wrapper)?;
    Ok(wrapper)
}

/// Makes a wrapper's references match where its node is now.
fn link(node: NodeId, wrapper: &Value) -> Js<()> {
    let (container, document) = with_dom(|dom| (dom[node].container(), dom[node].document));
    let holder = container
        .or(Some(document).filter(|document| ![node, NodeId::MAIN].contains(document)))
        .map(wrap)
        .transpose()?;
    // SAFETY: all these wrappers are live, and nothing here allocates in the engine, so no
    // collection sees the links half changed. The references that are let go of go last.
    unsafe {
        let (own, keep) = (links(wrapper.as_raw()), |value: &Value| qjs::JS_DupValue(raw_context(), value.as_raw()));
        let old_holder = std::mem::replace(&mut (*own).holder, holder.as_ref().map(keep));
        let old_entry = old_holder.zip((*own).position.take()).map(|(parent, position)| {
            let siblings = &mut (*links(parent)).children;
            let entry = siblings.swap_remove(position);
            if let Some(shifted) = siblings.get(position) {
                (*links(*shifted)).position = Some(position);
            }
            entry
        });
        if let Some(parent) = holder.as_ref().filter(|_| container.is_some()) {
            let siblings = &mut (*links(parent.as_raw())).children;
            (*own).position = Some(siblings.len());
            siblings.push(keep(wrapper));
        }
        old_entry.into_iter().chain(old_holder).for_each(|held| qjs::JS_FreeValue(raw_context(), held));
    }
    Ok(())
}

/// Brings the wrappers in line with the tree, and frees the nodes that nothing can reach.
pub fn settle() -> Js<()> {
    if FINALISED.with_borrow(Vec::is_empty) && with_dom(|dom| dom.moved.is_empty() && dom.orphans.is_empty()) {
        return Ok(());
    }
    if !with_dom(|dom| dom.moved.is_empty()) {
        // All are held first: until a wrapper is linked anew, only its old tree keeps it.
        let held: Vec<_> =
            with_dom(|dom| dom.moved.drain(..).filter_map(|node| Some((node, existing(node)?))).collect());
        held.iter().try_for_each(|(node, wrapper)| link(*node, wrapper))?;
    }
    with_dom(|dom| {
        FINALISED.with_borrow_mut(|finalised| {
            for node in
                finalised.drain(..).filter(|node| WRAPPERS.with_borrow(|wrappers| wrappers[node.index()].is_none()))
            {
                dom[node].wrapped = false;
                dom.orphans.push(node);
            }
        });
        dom.collect_orphans();
    });
    Ok(())
}

#[inline]
pub(super) fn node_of(value: &Value) -> Option<NodeId> {
    // SAFETY: the value is live, so if it is a wrapper its links are too.
    unsafe { links(value.as_raw()).as_ref() }.map(|links| links.node)
}

impl FromJs<'static> for NodeId {
    #[inline]
    fn from_js(_: &Ctx, value: Value) -> Js<NodeId> {
        node_of(&value).ok_or_else(|| type_error("Illegal invocation"))
    }
}

impl IntoJs<'static> for NodeId {
    #[inline]
    fn into_js(self, _: &Ctx) -> Js<Value> {
        wrap(self)
    }
}
