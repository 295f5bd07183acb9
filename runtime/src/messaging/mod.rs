//! Structured clone, and the ports and channels that carry clones between agents.

pub mod broadcast;
mod ports;
mod reader;
pub mod remote;
pub(crate) mod shared_memory;
mod writer;

use crate::engine::{Binary, Js, List, Natives, Value, call, caught, to_js, undefined};
use crate::realm::{self, RealmId};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use tabscope_protocol::clone::Token;
use tabscope_protocol::{Bytes, Id, codec};

pub use reader::deserialize;
pub use writer::serialize;

/// A value that belongs to no agent.
#[derive(Clone, Default)]
pub struct Cloned {
    tokens: Vec<Token>,
    shared: Vec<shared_memory::Block>,
    ports: Vec<Arc<ports::Port>>,
    /// For one that came from another process.
    _receipt: Option<Arc<crate::browser::RelayReceipt>>,
}

impl Cloned {
    /// For the browser process to keep.
    pub(crate) fn to_bytes(&self) -> Js<Bytes> {
        if !self.shared.is_empty() {
            return Err(writer::clone_error("A SharedArrayBuffer cannot leave its process."));
        }
        Ok(Bytes(codec::encode(&self.tokens)))
    }

    /// Bytes that are no clone give no tokens, and the reader then fails.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Cloned {
        Cloned { tokens: codec::decode(bytes).unwrap_or_default(), ..Cloned::default() }
    }
}

/// The glue functions that get a port's or a channel's messages.
struct Listener {
    receive: Value,
    fail: Value,
    realm: RealmId,
}

impl Listener {
    fn new(receive: Value, fail: Value) -> Rc<Listener> {
        Rc::new(Listener { receive, fail, realm: realm::current() })
    }

    fn deliver(&self, message: Cloned) -> Js<()> {
        realm::switch_to(self.realm);
        if realm::realm().is_closed.get() {
            return Ok(());
        }
        let (data, ports) = match deserialize(message) {
            Ok(read) => read,
            Err(error) => {
                caught(error);
                return call(&self.fail, &undefined(), &[]).map(drop);
            }
        };
        call(&self.receive, &undefined(), &[data, to_js(ports)?]).map(drop)
    }
}

/// The ports and channels that one agent owns.
#[derive(Default)]
pub(crate) struct Endpoints {
    ports: RefCell<FxHashMap<Id, Arc<ports::Port>>>,
    listeners: RefCell<FxHashMap<Id, Rc<Listener>>>,
    /// By port: what to call when its other end has closed.
    watchers: RefCell<FxHashMap<Id, Value>>,
}

impl Endpoints {
    pub fn close_all(&self) {
        // Oldest first, so that the events which tell of it have the same names in every run.
        BTreeMap::from_iter(self.ports.take()).into_values().for_each(|port| port.close());
        self.listeners.take().into_keys().for_each(broadcast::leave);
    }

    pub fn drop_listeners_of(&self, realm: RealmId) {
        let dropped: Vec<_> = self.listeners.borrow_mut().extract_if(|_, listener| listener.realm == realm).collect();
        dropped.into_iter().for_each(|(id, _)| broadcast::leave(id));
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("structuredClone", |value: Value, transfer: Option<Vec<Value>>| -> Js<_> {
        deserialize(serialize(&value, &transfer.unwrap_or_default())?).map(List)
    });
    natives
        .add("encodeClone", |value: Value| serialize(&value, &[]).map(|cloned| Binary(codec::encode(&cloned.tokens))));
    natives.add("decodeClone", |Binary(bytes)| -> Js<_> {
        Ok(deserialize(Cloned { tokens: codec::decode(&bytes).unwrap_or_default(), ..Cloned::default() })?.0)
    });
    ports::install(natives);
    remote::install(natives);
    broadcast::install(natives);
}
