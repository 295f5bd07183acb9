//! All that a child can ask of the browser process. None of it is trusted: who asks is known from
//! the connection, and a message that an honest child would not send ends its sender.

use super::child::{Assignment, Child, Dialog, Kind};
use super::navigation::Move;
use super::{Browser, Event, Tab};
use crate::net;
use std::sync::{Arc, Once};
use tabscope_protocol::limits::{CHANNEL_NAME_BYTES, PAYLOAD_BYTES};
use tabscope_protocol::messages::{
    Answer, Area, BrowserToRenderer, Pace, Question, RendererToBrowser as Message, Sandbox,
};
use tabscope_protocol::text::{clip, describe};
use tabscope_protocol::{Id, trace};

type Verdict = Result<(), String>;

fn require(condition: bool, complaint: &str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint.into()) }
}

pub(super) fn handle(child: &Arc<Child>, message: Message) -> Verdict {
    tracing::trace!(pid = child.pid, ?message);
    if let Message::Sandboxed(sandbox) = message {
        return require(child.update(|state| state.sandbox.replace(sandbox).is_none()), "a second Sandboxed");
    }
    let assignment =
        child.assignment.get().ok_or_else(|| format!("{} before it had a document", describe(&message).0))?;
    let (Some(browser), Some(tab)) = (assignment.browser.upgrade(), assignment.tab.upgrade()) else { return Ok(()) };
    let (pace, is_page) = (browser.options.settings.pace, child.kind == Kind::Renderer);
    match message {
        Message::Sandboxed(_) => {}
        Message::Loaded => {
            let sandbox = child.state().sandbox.unwrap_or_default();
            if is_page && browser.options.settings.sandbox {
                warn_of_missing_layers(sandbox);
            }
            require(!child.update(|state| std::mem::replace(&mut state.loaded, true)), "a second Loaded")?;
        }
        Message::Title(title) => child.update(|state| state.title = clip(&title, 4096).into_owned()),
        Message::Console(level, text) => child.tell(Event::Console(level, text)),
        Message::Reply(id, reply) => {
            let was_awaited =
                child.update(|state| state.replies.get_mut(&id).is_some_and(|slot| slot.replace(reply).is_none()));
            require(was_awaited, "a Reply that no one asked for")?;
        }
        Message::Ask(id, question) => answer(child, assignment, (&browser, &tab), id, question)?,
        Message::Unresponsive => child.change_health(|state| state.hung = true),
        Message::Responsive => child.change_health(|state| state.hung = false),
        Message::Finished => child.update(|state| state.finished = true),

        Message::Navigate(navigation) if is_page => browser.navigate_soon(&tab, child, Move::Follow(*navigation)),
        Message::Traverse(delta) if is_page => browser.navigate_soon(&tab, child, Move::Traverse(delta)),
        Message::History { url, pushed, .. } => {
            require(assignment.client.may_rewrite_url_to(&url), "History with another origin's URL")?;
            tab.rewrite_url(child, url, pushed);
        }

        Message::StartRequest(id, request) => net::start_request(child, browser, id, *request)?,
        Message::Credit(id, bytes) => child.transfers.credit(id, bytes),
        Message::AbortRequest(id) => child.transfers.abort(id),
        Message::OpenSocket(id, url, protocols) => net::open_socket(child, browser, id, url, protocols)?,
        Message::SendToSocket(id, data) => child.transfers.send_to_socket(id, data),
        Message::CloseSocket(id, code, reason) => child.transfers.close_socket(id, code, reason),

        Message::JoinChannel(name) => {
            require(name.len() <= CHANNEL_NAME_BYTES && child.relay.join(name), "too many or too long channel names")?
        }
        Message::LeaveChannel(name) => {
            require(child.relay.leave(&name), "LeaveChannel for a channel that it has not joined")?
        }
        Message::Broadcast(name, bytes) => {
            require(child.relay.has_joined(&name), "a Broadcast on a channel that it has not joined")?;
            require(bytes.0.len() <= PAYLOAD_BYTES, "an oversized Broadcast")?;
            let (size, message) = (bytes.0.len(), BrowserToRenderer::Broadcast(name.clone(), bytes));
            browser.relay(child, &message, size, |other| other.relay.has_joined(&name));
        }
        Message::RelayHandled => require(child.relay.handled(), "RelayHandled with nothing to handle")?,

        Message::Step(step)
            if pace == Pace::Explore && step.chosen < step.options.len() && step.agents.len() == step.options.len() =>
        {
            child.tell(Event::Step(step))
        }
        Message::StepWasQuiet if pace == Pace::Explore => child.tell(Event::StepWasQuiet),
        Message::SideEffect if pace == Pace::Explore => child.tell(Event::SideEffect),
        Message::Stuck if pace == Pace::Explore => child.tell(Event::Stuck),
        Message::QuietStepsMatter if pace == Pace::Explore => child.tell(Event::QuietStepsMatter),
        Message::ScheduleMisfit(place) if matches!(pace, Pace::Explore | Pace::Replay { .. }) => {
            child.tell(Event::ScheduleMisfit(place))
        }
        message => return Err(format!("{} out of turn", describe(&message).0)),
    }
    Ok(())
}

fn warn_of_missing_layers(sandbox: Sandbox) {
    static SAID: Once = Once::new();
    let missing: Vec<&str> = [("Landlock", sandbox.landlock), ("seccomp", sandbox.seccomp)]
        .iter()
        .filter(|(_, on)| !on)
        .map(|(name, _)| *name)
        .collect();
    if !missing.is_empty() {
        SAID.call_once(|| {
            crate::output::complain(&format!("this kernel lacks {}, so the sandbox is weaker", missing.join(" and ")))
        });
    }
}

fn answer(
    child: &Arc<Child>,
    assignment: &Assignment,
    (browser, tab): (&Browser, &Tab),
    id: Id,
    question: Question,
) -> Verdict {
    let room = child.answers.clone().try_acquire_owned().map_err(|_| "an Ask while its answers lie unread")?;
    let client = &assignment.client;
    let storage = |area| if area == Area::Local { &browser.local_storage } else { &tab.session_storage };
    let answer = match (question, client.storage_key()) {
        (Question::Dialog { kind, message, default }, _) => {
            if browser.options.attended {
                let dialog = Dialog { id, kind, message: message.clone(), default };
                require(child.update(|state| state.dialog.replace(dialog).is_none()), "a second dialog")?;
            }
            child.tell(Event::Dialog(kind, message));
            if browser.options.attended {
                return Ok(());
            }
            Answer::Text(None)
        }
        (_, None) => Answer::Denied,
        (Question::Cookies, _) => Answer::Text(Some(browser.cookies.for_script(&client.url))),
        (Question::SetCookie(cookie), _) => {
            browser.cookies.set_from_script(&client.url, &cookie);
            Answer::Text(None)
        }
        (Question::StorageKeys(area), Some(origin)) => Answer::Keys(storage(area).keys(&origin)),
        (Question::StorageGet(area, key), Some(origin)) => Answer::Text(storage(area).get(&origin, &key)),
        (Question::StorageSet(area, key, value), Some(origin)) => {
            match storage(area).set(&origin, key, value, client.url.as_str()) {
                Ok(Some(change)) if area == Area::Local => {
                    let size = [&change.key, &change.old, &change.new].into_iter().flatten().map(String::len).sum();
                    browser.relay(child, &BrowserToRenderer::StorageChanged(Box::new(change)), size, |_| true);
                    Answer::Text(None)
                }
                Ok(_) => Answer::Text(None),
                Err(super::storage::OverQuota) => Answer::OverQuota,
            }
        }
    };
    child.post(Some((BrowserToRenderer::Answer(id, answer), trace::cause(), Some(room))));
    Ok(())
}
