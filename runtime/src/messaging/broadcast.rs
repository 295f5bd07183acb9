//! <https://html.spec.whatwg.org/multipage/web-messaging.html#broadcasting-to-other-browsing-contexts>

use super::writer::clone_error;
use super::{Cloned, Listener, serialize};
use crate::agent::{Scope, agent};
use crate::browser::{self, RelayReceipt};
use crate::engine::{Handle, Js, Natives, Text, Value, range_error};
use crate::event_loop::{self, Inbox, Plan};
use crate::scheduler::{Lane, Wait};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::label::Kind;
use tabscope_protocol::limits::{CHANNEL_NAME_BYTES, CHANNELS, PAYLOAD_BYTES};
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{Bytes, DocumentId, Id, codec};

/// The open channels of this process, oldest first.
static MEMBERS: Mutex<BTreeMap<Id, Member>> = Mutex::new(BTreeMap::new());

#[derive(Clone)]
struct Member {
    /// The browser process passes messages on from one document to another.
    document: Option<DocumentId>,
    channel: String,
    inbox: Arc<Inbox>,
}

fn members_of(document: Option<DocumentId>, channel: &str) -> Vec<(Id, Arc<Inbox>)> {
    let members = MEMBERS.lock();
    let members = members.iter().filter(|(_, member)| member.document == document && member.channel == channel);
    members.map(|(id, member)| (*id, member.inbox.clone())).collect()
}

fn join(Text(channel): Text, receive: Value, fail: Value) -> Js<Handle> {
    if channel.len() > CHANNEL_NAME_BYTES || MEMBERS.lock().len() >= CHANNELS {
        return Err(range_error(&format!(
            "A tab may have {CHANNELS} BroadcastChannels open, with names of {CHANNEL_NAME_BYTES} bytes."
        )));
    }
    let (agent, id) = (agent(), Id::next());
    agent.messaging.listeners.borrow_mut().insert(id, Listener::new(receive, fail));
    MEMBERS.lock().insert(
        id,
        Member { document: browser::current_document(), channel: channel.clone(), inbox: agent.inbox.clone() },
    );
    browser::send(RendererToBrowser::JoinChannel(channel));
    Ok(Handle(id))
}

pub(super) fn leave(member: Id) {
    let left = MEMBERS.lock().remove(&member);
    if let Some(Member { document, channel, .. }) = left {
        browser::send_about(document, RendererToBrowser::LeaveChannel(channel));
    }
}

fn post(Handle(sender): Handle, value: Value) -> Js<()> {
    let (agent, message) = (agent(), serialize(&value, &[])?);
    let Some(Member { document, channel, .. }) = MEMBERS.lock().get(&sender).cloned() else { return Ok(()) };
    let bytes = codec::encode(&message.tokens);
    if bytes.len() > PAYLOAD_BYTES {
        return Err(clone_error(&format!("A broadcast message may have {} MB.", PAYLOAD_BYTES >> 20)));
    }
    for (member, inbox) in members_of(document, &channel).into_iter().filter(|(member, _)| *member != sender) {
        let (plan, message) = (Plan::new(Source::PostedMessage, || Kind::Broadcast.about(&channel)), message.clone());
        let (lane, steps) = (Lane::Source(Source::DomManipulation), move || receive(member, message));
        if Arc::ptr_eq(&inbox, &agent.inbox) {
            crate::host::host().note_own_message(member, &plan);
            event_loop::send_to_self(&inbox, plan, lane, steps);
        } else {
            event_loop::send(&inbox, plan, Wait::Message, lane, steps);
        }
    }
    if agent.scope != Scope::Node {
        browser::send(RendererToBrowser::Broadcast(channel, Bytes(bytes)));
    }
    Ok(())
}

pub(crate) fn receive_relayed(document: DocumentId, channel: &str, bytes: &[u8]) {
    let receipt = Arc::new(RelayReceipt);
    let message = Cloned::from_bytes(bytes);
    for (member, inbox) in members_of(Some(document), channel) {
        let (message, receipt) = (message.clone(), receipt.clone());
        let plan = Plan::new(Source::PostedMessage, || Kind::Broadcast.about(channel));
        event_loop::send(&inbox, plan, Wait::Message, Lane::Of(member), move || {
            let _after_the_task = receipt;
            receive(member, message)
        });
    }
}

fn receive(member: Id, message: Cloned) -> Js<()> {
    let listener = agent().messaging.listeners.borrow().get(&member).cloned();
    listener.map_or(Ok(()), |listener| listener.deliver(message))
}

pub(super) fn install(natives: &Natives) {
    natives.add("joinChannel", join);
    natives.add("postToChannel", post);
    natives.add("leaveChannel", |Handle(member)| {
        let _listener = agent().messaging.listeners.borrow_mut().remove(&member);
        leave(member);
    });
}
