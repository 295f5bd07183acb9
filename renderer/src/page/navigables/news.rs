//! What the browser process tells of frames and popups, turned into tasks.

use super::{remove, set_hidden, update};
use crate::page::{Steps, commands, document};
use std::sync::Arc;
use tabscope_protocol::frames::{FrameEvent, FrameNews};
use tabscope_protocol::label::Kind;
use tabscope_protocol::trace::Source;
use tabscope_protocol::{DocumentId, Id, NavigableId};
use tabscope_runtime::engine::{Js, caught, to_js};
use tabscope_runtime::event_loop::{self, Inbox, Plan};
use tabscope_runtime::messaging::{Cloned, deserialize, remote};
use tabscope_runtime::realm::realm;
use tabscope_runtime::scheduler::{Lane, Wait};

/// In the realm of the window that gets it.
pub(super) fn deliver(source: NavigableId, origin: &str, message: Cloned) -> Js<()> {
    let mut arguments = vec![to_js(source.0)?, to_js(origin)?];
    match deserialize(message) {
        Ok((data, ports)) => arguments.extend([data, to_js(ports)?]),
        Err(error) => drop(caught(error)),
    }
    realm().hooks.call("windowMessage", &arguments).map(drop)
}

/// On the reader thread.
pub(in crate::page) fn receive(inbox: &Arc<Inbox>, id: DocumentId, news: FrameNews) {
    let in_its_realm = |steps: Steps| move || if document::switch_to(id) { steps() } else { Ok(()) };
    let housekeeping = |steps: Steps| {
        let plan = Plan::new(Source::Command, Kind::FrameTree);
        event_loop::send(inbox, plan, Wait::Housekeeping, Lane::Source(Source::Command), steps);
    };
    match news {
        FrameNews::Changed(info) => housekeeping(Box::new(move || update(*info))),
        FrameNews::Removed(navigable) => housekeeping(Box::new(move || {
            remove(navigable);
            Ok(())
        })),
        FrameNews::Hidden(tab, hidden) => {
            let plan = Plan::new(Source::DomManipulation, if hidden { Kind::Hide } else { Kind::Show });
            event_loop::send(inbox, plan, Wait::Message, Lane::Source(Source::Navigation), move || {
                set_hidden(tab, hidden);
                Ok(())
            });
        }
        FrameNews::Frame(frame, event) => {
            let steps = in_its_realm(Box::new(move || {
                realm().hooks.call("frameEvent", &[to_js(frame.0)?, to_js(<&str>::from(event))?]).map(drop)
            }));
            if event == FrameEvent::Loaded {
                let plan = Plan::new(Source::DomManipulation, Kind::FrameLoad);
                let lane = Lane::Of(plan.id);
                event_loop::send(inbox, plan, Wait::Message, lane, steps);
            } else {
                housekeeping(Box::new(steps));
            }
        }
        FrameNews::Message { source, origin, cause, parcel } => {
            let (plan, message) =
                (Plan::below(cause, Source::PostedMessage, Kind::WindowMessage), remote::unpack(parcel));
            let steps = in_its_realm(Box::new(move || deliver(source, &origin, message)));
            // The messages of one sender keep their order.
            event_loop::send(inbox, plan, Wait::Message, Lane::Of(Id(source.0.into())), steps);
        }
        FrameNews::PortMessage(port, parcel) => remote::receive_for_port(port, parcel),
        FrameNews::Traverse(delta) => {
            let steps = in_its_realm(Box::new(move || realm().hooks.call("traverse", &[to_js(delta)?]).map(drop)));
            let plan = Plan::new(Source::Navigation, Kind::Traversal);
            event_loop::send(inbox, plan, Wait::Message, Lane::Source(Source::Navigation), steps);
        }
        FrameNews::CommandEnded(command, outcome) => housekeeping(Box::new(in_its_realm(Box::new(move || {
            commands::answer(command, outcome);
            realm().hooks.call("commandEnded", &[]).map(drop)
        })))),
    }
}
