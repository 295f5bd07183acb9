//! `postMessage` between processes. A port's id is good only in the process that was given it.

use crate::inbound::{Checked, require};
use crate::{Browser, Document, Event, Tab};
use std::sync::Arc;
use tabscope_protocol::frames::{FrameNews, Origin, Parcel};
use tabscope_protocol::limits::{PAYLOAD_BYTES, REMOTE_PORTS};
use tabscope_protocol::messages::BrowserToRenderer;
use tabscope_protocol::text::clip;
use tabscope_protocol::{Id, NavigableId};
use tabscope_words::say;

/// Joins each port that leaves the sender to a new id in the receiver.
fn bridge(sender: &Document, receiver: &Document, parcel: &mut Parcel) -> Checked {
    require(parcel.tokens.0.len() <= PAYLOAD_BYTES, "an oversized message for another process")?;
    for port in &mut parcel.ports {
        let (near, far) = (*port, Id::next());
        let mut state = sender.process.state();
        let is_new = state.ports.insert(near, (Arc::downgrade(&receiver.process), far)).is_none();
        state.ports_sent += 1;
        require(is_new && state.ports_sent <= REMOTE_PORTS, "too many ports, or one that it has sent before")?;
        drop(state);
        receiver.process.state().ports.insert(far, (Arc::downgrade(&sender.process), near));
        *port = far;
    }
    Ok(())
}

impl Browser {
    /// A process never gets a message that is meant for another origin, and never says who sent one.
    pub(crate) fn post_to_window(
        &self,
        (tab, sender): (&Tab, &Document),
        target: NavigableId,
        wanted: Option<Origin>,
        mut parcel: Parcel,
    ) -> Checked {
        let receiver = tab.group.tree.lock().find(target).map(|navigable| navigable.document());
        let Some(receiver) = receiver else { return Ok(()) };
        if let Some(wanted) = wanted.filter(|wanted| *wanted != receiver.origin) {
            let (wanted, actual) = (clip(&wanted.text, 200), &receiver.origin.text);
            sender.tell(Event::Notice(say!("frames.other-origin", wanted, actual)));
            return Ok(());
        }
        bridge(sender, &receiver, &mut parcel)?;
        let (size, origin) = (parcel.tokens.0.len(), sender.origin.text.clone());
        let news = FrameNews::Message { source: sender.navigable, origin, cause: sender.root(), parcel };
        self.relay_to(&receiver, BrowserToRenderer::Frames(news), size);
        Ok(())
    }

    /// A port whose other end has gone takes messages in silence.
    pub(crate) fn post_to_port(&self, sender: &Document, port: Id, mut parcel: Parcel) -> Checked {
        let other_end = sender.process.state().ports.get(&port).cloned();
        let other_end = other_end.and_then(|(process, far)| Some((process.upgrade()?.documents().pop()?, far)));
        let Some((receiver, far)) = other_end else { return Ok(()) };
        bridge(sender, &receiver, &mut parcel)?;
        let size = parcel.tokens.0.len();
        self.relay_to(&receiver, BrowserToRenderer::Frames(FrameNews::PortMessage(far, parcel)), size);
        Ok(())
    }
}

/// Gives the sender a port whose messages go to one that the receiver already has. False if it has too many.
pub(crate) fn open_one_way(sender: &Document, near: Id, (receiver, far): (&Document, Id)) -> bool {
    let mut state = sender.process.state();
    let has_room = state.ports_sent < REMOTE_PORTS;
    if has_room {
        state.ports_sent += 1;
        state.ports.insert(near, (Arc::downgrade(&receiver.process), far));
    }
    has_room
}

pub(crate) fn close(sender: &Document, port: Id) {
    let other_end = sender.process.state().ports.remove(&port);
    let Some((process, far)) = other_end.and_then(|(process, far)| Some((process.upgrade()?, far))) else { return };
    process.state().ports.remove(&far);
    let mut state = sender.process.state();
    state.ports_sent = state.ports_sent.saturating_sub(1);
}
