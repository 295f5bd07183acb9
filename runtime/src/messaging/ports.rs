//! <https://html.spec.whatwg.org/multipage/web-messaging.html#message-ports>

use super::writer::clone_error;
use super::{Cloned, Listener, deserialize, remote, serialize};
use crate::agent::agent;
use crate::engine::{Handle, Js, List, Natives, Value, call, to_js, undefined};
use crate::event_loop::{self, Inbox, Plan};
use crate::realm::realm;
use crate::scheduler::{Lane, Wait};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, Weak};
use tabscope_protocol::Id;
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::Source;

pub(super) struct Port {
    peer: OnceLock<Weak<Port>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Messages stay here until their task runs, so that they follow a port that is transferred.
    messages: VecDeque<(Option<Plan>, Cloned)>,
    /// Once started: its agent, and its id there.
    owner: Option<(Arc<Inbox>, Id)>,
    was_transferred: bool,
    closed: bool,
    /// It has gone to another process, and passes its messages on under this id.
    stands_in: Option<Id>,
    is_peer_closed: bool,
    /// The agent that wants to hear of that, and the port's id there.
    watcher: Option<(Arc<Inbox>, Id)>,
}

impl Port {
    pub fn pair() -> [Arc<Port>; 2] {
        let [first, second] = [(); 2].map(|()| Arc::new(Port { peer: OnceLock::new(), state: Mutex::default() }));
        first.peer.get_or_init(|| Arc::downgrade(&second));
        second.peer.get_or_init(|| Arc::downgrade(&first));
        [first, second]
    }

    pub fn peer(&self) -> Option<Arc<Port>> {
        self.peer.get()?.upgrade()
    }

    /// `sender` is None for a message from another process.
    pub fn accept(&self, plan: Plan, message: Cloned, sender: Option<&Arc<Inbox>>) {
        let mut state = self.state.lock();
        if state.closed {
            plan.cancel();
        } else {
            let undispatched = state.dispatch(plan, sender);
            state.messages.push_back((undispatched, message));
            state.forward();
        }
    }

    pub fn become_stand_in(&self, id: Id) {
        let mut state = self.state.lock();
        state.stands_in = Some(id);
        state.forward();
    }

    pub fn close(&self) {
        let dropped = std::mem::replace(&mut *self.state.lock(), State { closed: true, ..State::default() });
        dropped.messages.iter().filter_map(|(plan, _)| plan.as_ref()).for_each(Plan::cancel);
        dropped.messages.iter().flat_map(|(_, message)| &message.ports).for_each(|port| port.close());
        if let Some(peer) = self.peer() {
            let stand_in = peer.state.lock().stands_in.take();
            stand_in.into_iter().for_each(remote::close);
            peer.state.lock().is_peer_closed = true;
            peer.tell_watcher();
        }
    }

    fn tell_watcher(&self) {
        let mut state = self.state.lock();
        let is_peer_closed = state.is_peer_closed;
        let Some((inbox, id)) = state.watcher.take_if(|_| is_peer_closed) else { return };
        drop(state);
        let steps = move || {
            let watcher = agent().messaging.watchers.borrow_mut().remove(&id);
            watcher.map_or(Ok(()), |watcher| call(&watcher, &undefined(), &[]).map(drop))
        };
        if Arc::ptr_eq(&inbox, &agent().inbox) {
            let plan = Plan::new(Source::PostedMessage, Kind::PeerClosed);
            event_loop::send_to_self(&inbox, plan, Lane::Source(Source::PostedMessage), steps);
        } else {
            event_loop::send(&inbox, Plan::new(Source::Worker, Kind::PeerClosed), Wait::Message, Lane::Of(id), steps);
        }
    }
}

impl State {
    fn forward(&mut self) {
        let Some(id) = self.stands_in else { return };
        for (unsent, message) in self.messages.drain(..) {
            unsent.iter().for_each(Plan::cancel);
            remote::forward(id, message);
        }
    }

    /// Gives the owner a task for one message. A port that has not been started has no owner.
    fn dispatch(&self, plan: Plan, sender: Option<&Arc<Inbox>>) -> Option<Plan> {
        let Some((owner, id)) = &self.owner else { return Some(plan) };
        let id = *id;
        if sender.is_some_and(|sender| Arc::ptr_eq(owner, sender)) {
            // Ports that never left their agent share one queue.
            let lane = if self.was_transferred { Lane::Of(id) } else { Lane::Source(Source::PostedMessage) };
            crate::host::host().note_own_message(id, &plan);
            event_loop::send_to_self(owner, plan, lane, move || receive(id));
        } else {
            event_loop::send(owner, plan, Wait::Message, Lane::Of(id), move || receive(id));
        }
        None
    }
}

fn with_port<T>(id: Id, work: impl FnOnce(&Arc<Port>) -> Option<T>) -> Option<T> {
    agent().messaging.ports.borrow().get(&id).and_then(work)
}

fn owned_port(id: Id) -> Option<Arc<Port>> {
    with_port(id, |port| Some(port.clone()))
}

pub(super) fn own(port: Arc<Port>) -> Handle {
    let id = Id::next();
    agent().messaging.ports.borrow_mut().insert(id, port);
    Handle(id)
}

fn disown(id: Id) -> Option<Arc<Port>> {
    let endpoints = &agent().messaging;
    let _listener = endpoints.listeners.borrow_mut().remove(&id);
    let _watcher = endpoints.watchers.borrow_mut().remove(&id);
    endpoints.ports.borrow_mut().remove(&id)
}

pub(super) fn detach(ids: &[Id]) -> Js<Vec<Arc<Port>>> {
    if ids.iter().any(|id| owned_port(*id).is_none()) {
        return Err(clone_error("A MessagePort in the transfer list is closed or was already transferred."));
    }
    let leave = |port: &Arc<Port>| {
        let mut state = port.state.lock();
        (state.owner, state.watcher, state.was_transferred) = (None, None, true);
    };
    Ok(ids.iter().filter_map(|id| disown(*id)).inspect(leave).collect())
}

pub(super) fn adopt(port: Arc<Port>) -> Js<Value> {
    realm().hooks.call("adoptPort", &[to_js(own(port))?])
}

fn plan_message(crosses_threads: bool) -> Plan {
    if crosses_threads {
        Plan::new(Source::Worker, Kind::WorkerMessage)
    } else {
        Plan::new(Source::PostedMessage, Kind::Message)
    }
}

fn post(Handle(id): Handle, value: Value, transfer: Option<Vec<Value>>) -> Js<()> {
    let message = serialize(&value, &transfer.unwrap_or_default())?;
    let Some(peer) = with_port(id, |port| port.peer()) else { return Ok(()) };
    let inbox = &agent().inbox;
    let crosses_threads = {
        let state = peer.state.lock();
        state.owner.as_ref().map_or(state.was_transferred, |(owner, _)| !Arc::ptr_eq(owner, inbox))
    };
    let stand_in = peer.state.lock().stands_in;
    match stand_in {
        Some(id) => remote::forward(id, message),
        None => peer.accept(plan_message(crosses_threads), message, Some(inbox)),
    }
    Ok(())
}

fn start(Handle(id): Handle, receive: Value, fail: Value) {
    let (agent, Some(port)) = (agent(), owned_port(id)) else { return };
    if agent.messaging.listeners.borrow_mut().insert(id, Listener::new(receive, fail)).is_none() {
        let mut state = port.state.lock();
        state.owner = Some((agent.inbox.clone(), id));
        for index in 0..state.messages.len() {
            let plan = state.messages[index].0.take().unwrap_or_else(|| plan_message(false));
            state.dispatch(plan, Some(&agent.inbox));
        }
    }
}

fn receive(id: Id) -> Js<()> {
    let listener = agent().messaging.listeners.borrow().get(&id).cloned();
    let Some(listener) = listener else { return Ok(()) };
    take_message(id).map_or(Ok(()), |message| listener.deliver(message))
}

fn take_message(id: Id) -> Option<Cloned> {
    let (unsent, message) = with_port(id, |port| port.state.lock().messages.pop_front())?;
    unsent.iter().for_each(Plan::cancel);
    Some(message)
}

/// Its messages wait until it is started again.
fn stop(Handle(id): Handle) {
    let _listener = agent().messaging.listeners.borrow_mut().remove(&id);
    with_port(id, |port| port.state.lock().owner.take());
}

fn watch(Handle(id): Handle, watcher: Value) {
    let (agent, Some(port)) = (agent(), owned_port(id)) else { return };
    agent.messaging.watchers.borrow_mut().insert(id, watcher);
    port.state.lock().watcher = Some((agent.inbox.clone(), id));
    port.tell_watcher();
}

pub(super) fn install(natives: &Natives) {
    natives.add("createPortPair", || {
        let [first, second] = Port::pair();
        List((own(first), own(second)))
    });
    natives.add("postToPort", post);
    natives.add("startPort", start);
    natives.add("stopPort", stop);
    natives.add("watchPort", watch);
    natives
        .add("takeFromPort", |Handle(id)| take_message(id).map(|message| deserialize(message).map(List)).transpose());
    natives.add("messagesAtPort", |Handle(id)| with_port(id, |port| Some(port.state.lock().messages.len())));
    natives.add("closePort", |Handle(id)| disown(id).into_iter().for_each(|port| port.close()));
    natives.add("ownsPort", |Handle(id)| owned_port(id).is_some());
}
