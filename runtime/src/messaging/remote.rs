//! Messages and ports that cross to another process.
//!
//! A port that is transferred there stays here as a stand-in: what its peer posts goes to the browser process, and
//! what comes back is posted to its peer. The other process gets a new pair, of which one is a stand-in too.

use super::Cloned;
use super::ports::Port;
use crate::browser::{self, RelayReceipt};
use crate::event_loop::Plan;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::frames::{FrameRequest, Parcel};
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::PAYLOAD_BYTES;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, Id, codec};

static STAND_INS: Mutex<BTreeMap<Id, Arc<Port>>> = Mutex::new(BTreeMap::new());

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
    let peer = STAND_INS.lock().get(&stand_in).and_then(|port| port.peer());
    if let Some(peer) = peer {
        peer.accept(Plan::new(Source::PostedMessage, Kind::Message), message, None);
    }
}
