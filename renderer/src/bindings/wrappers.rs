//! The JavaScript object of a node, and with it the node's lifetime.
//!
//! A wrapper is made on first sight. It holds its parent's wrapper and its parent's holds it, both
//! visibly to the garbage collector. So a tree lives exactly as long as a script can reach any part
//! of it, listeners included, and its nodes are freed when its root's wrapper is.

use super::with_dom;
use crate::dom::{Dom, NodeId};
use crate::page::{document, navigables};
use html5ever::{LocalName, Namespace};
use rquickjs::{FromJs, IntoJs};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;
use tabscope_runtime::agent::agent;
use tabscope_runtime::engine::{
    Ctx, Js, OrNull, Value, borrowed, new_class, owned, qjs, raw_context, to_js, type_error,
};
use tabscope_runtime::realm::{self, realm};
use tabscope_runtime::watched_class;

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

/// Those of one realm, as glue has given them so far.
pub type Prototypes = RefCell<FxHashMap<PrototypeKey, Value>>;

/// Those of the agent. A node has one wrapper, whichever realm sees it.
#[derive(Default)]
pub struct Wrappers {
    /// By node. These are not references: a finaliser takes its own entry out.
    by_node: RefCell<Vec<Option<qjs::JSValue>>>,
    /// Finalisers run at any allocation, perhaps under the DOM lock, so they only record their node here.
    finalised: RefCell<Vec<NodeId>>,
}

fn wrappers() -> Rc<Wrappers> {
    agent().embedder.get()
}

/// A renderer has one engine with a DOM.
static CLASS: LazyLock<qjs::JSClassID> = LazyLock::new(|| {
    new_class(qjs::JSClassDef { finalizer: Some(finalize), gc_mark: Some(mark), ..watched_class(c"Node") })
});

/// Null for any value that is not a wrapper.
#[inline]
fn links(value: qjs::JSValue) -> *mut Links {
    // SAFETY: callers pass live values, and the engine checks the class.
    unsafe { qjs::JS_GetOpaque(value, *CLASS) }.cast()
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
        let all = wrappers();
        all.by_node.borrow_mut()[links.node.index()] = None;
        all.finalised.borrow_mut().push(links.node);
        links.holder.iter().chain(&links.children).for_each(|held| qjs::JS_FreeValueRT(runtime, *held));
    }
}

#[inline]
fn existing(node: NodeId) -> Option<Value> {
    let wrapper = wrappers().by_node.borrow().get(node.index()).copied().flatten()?;
    // SAFETY: a wrapper is listed only until it is finalised.
    Some(unsafe { borrowed(wrapper) })
}

fn prototype(node: NodeId) -> Js<Value> {
    if let Some(owner) = navigables::owner_of(node) {
        return realm::enter(owner, || prototype(node));
    }
    let key: PrototypeKey = with_dom(|dom| {
        let name = dom[node].name().map(|name| (name.ns.clone(), name.local.clone()));
        (dom[node].node_type(), name.or_else(|| dom[node].shadow().map(|_| ("".into(), "#shadow-root".into()))))
    });
    if let Some(known) = document().prototypes.borrow().get(&key).cloned() {
        return Ok(known);
    }
    let namespace = key.1.as_ref().map(|(namespace, _)| &**namespace).filter(|namespace| !namespace.is_empty());
    let name = key.1.as_ref().map(|(_, name)| &**name);
    let prototype =
        realm().hooks.call("prototypeFor", &[to_js(key.0)?, to_js(OrNull(namespace))?, to_js(OrNull(name))?])?;
    document().prototypes.borrow_mut().insert(key, prototype.clone());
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
        let wrapper = owned(qjs::JS_NewObjectProtoClass(raw_context(), prototype.as_raw(), *CLASS))?;
        let links = Box::new(Links { node, holder: None, position: None, children: Vec::new() });
        qjs::JS_SetOpaque(wrapper.as_raw(), Box::into_raw(links).cast());
        wrapper
    };
    let all = wrappers();
    let length = all.by_node.borrow().len().max(node.index() + 1);
    all.by_node.borrow_mut().resize(length, None);
    all.by_node.borrow_mut()[node.index()] = Some(wrapper.as_raw());
    if with_dom(|dom| dom.is_permanent(node)) {
        std::mem::forget(wrapper.clone());
    }
    link(node, &wrapper)?;
    Ok(wrapper)
}

/// Makes a wrapper's references match where its node is now.
fn link(node: NodeId, wrapper: &Value) -> Js<()> {
    // A shown document lives anyway.
    let owner = |dom: &Dom| Some(dom[node].document).filter(|document| *document != node && !dom[*document].connected);
    let (container, document) = with_dom(|dom| (dom[node].container(), owner(dom)));
    let holder = container.or(document).map(wrap).transpose()?;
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
    let all = wrappers();
    let is_settled = |dom: &mut Dom| dom.moved.is_empty() && dom.orphans.is_empty() && dom.signaled_slots.is_empty();
    if all.finalised.borrow().is_empty() && with_dom(is_settled) {
        return Ok(());
    }
    if !with_dom(|dom| dom.moved.is_empty()) {
        // All are held first: until a wrapper is linked anew, only its old tree keeps it.
        let held: Vec<_> =
            with_dom(|dom| dom.moved.drain(..).filter_map(|node| Some((node, existing(node)?))).collect());
        held.iter().try_for_each(|(node, wrapper)| link(*node, wrapper))?;
    }
    // This comes first, because a slot that has left its tree still gets its event.
    super::components::announce_slots()?;
    with_dom(|dom| {
        for node in all.finalised.take().into_iter().filter(|node| all.by_node.borrow()[node.index()].is_none()) {
            dom[node].wrapped = false;
            dom.orphans.push(node);
        }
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
