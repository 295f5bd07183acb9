//! Messages and ports that cross to another process.
//!
//! A port that is transferred there stays here as a stand-in: what its peer posts goes to the browser process, and
//! what comes back is posted to its peer. The other process gets a new pair, of which one is a stand-in too.

use super::ports::{self, Port};
use super::{Cloned, serialize};
use crate::browser::{self, RelayReceipt};
use crate::engine::{Handle, Js, Natives, Value};
use crate::event_loop::Plan;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use tabscope_protocol::frames::{FrameRequest, Parcel};
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::service::CONNECTIONS_PORT;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, Id, codec};

static STAND_INS: Mutex<BTreeMap<Id, Arc<Port>>> = Mutex::new(BTreeMap::new());
/// In a shared worker's process: the port that gets its connections, which may come before glue asks for it.
static CONNECTIONS: LazyLock<[Arc<Port>; 2]> = LazyLock::new(Port::pair);

/// A message that is too large arrives as a `messageerror`.
pub fn send_away(message: Cloned, address: impl FnOnce(Parcel) -> FrameRequest) {
    let tokens = Some(codec::encode(&message.tokens)).filter(|bytes| bytes.len() <= PAYLOAD_BYTES).unwrap_or_default();
    let ports: Vec<_> = message.ports.into_iter().map(|port| (Id::next(), port)).collect();
    STAND_INS.lock().extend(ports.iter().cloned());
    let parcel = Parcel { tokens: Bytes(tokens), ports: ports.iter().map(|(id, _)| *id).collect() };
    browser::send(RendererToBrowser::Frames(address(parcel)));
    // Their waiting messages follow them.
    ports.iter().for_each(|(id, port)| port.become_stand_in(*id));
}

pub(super) fn forward(stand_in: Id, message: Cloned) {
    send_away(message, |parcel| FrameRequest::PostToPort(stand_in, parcel));
}

pub(super) fn close(stand_in: Id) {
    let _port = STAND_INS.lock().remove(&stand_in);
    browser::send(RendererToBrowser::Frames(FrameRequest::ClosePort(stand_in)));
}

/// The browser process is told when the message has been read or dropped.
pub fn unpack(parcel: Parcel) -> Cloned {
    let entangle = |id: Id| {
        let [port, stand_in] = Port::pair();
        stand_in.become_stand_in(id);
        STAND_INS.lock().insert(id, stand_in);
        port
    };
    Cloned {
        tokens: codec::decode(&parcel.tokens.0).unwrap_or_default(),
        ports: parcel.ports.into_iter().map(entangle).collect(),
        _receipt: Some(Arc::new(RelayReceipt)),
        ..Cloned::default()
    }
}

/// On the reader thread.
pub fn receive_for_port(stand_in: Id, parcel: Parcel) {
    let message = unpack(parcel);
    let peer = match stand_in {
        CONNECTIONS_PORT => Some(CONNECTIONS[0].clone()),
        _ => STAND_INS.lock().get(&stand_in).and_then(|port| port.peer()),
    };
    if let Some(peer) = peer {
        peer.accept(Plan::new(Source::PostedMessage, Kind::Message), message, None);
    }
}

fn connect_to_shared_worker(Handle(port): Handle, value: Value, transfer: Vec<Value>) -> Js<()> {
    forward(port, serialize(&value, &transfer)?);
    close(port);
    Ok(())
}

pub(super) fn install(natives: &Natives) {
    natives.add("connectToSharedWorker", connect_to_shared_worker);
    natives.add("takeConnectionsPort", || ports::own(CONNECTIONS[0].clone()));
}
