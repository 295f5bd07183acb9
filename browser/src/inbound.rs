//! All that a child can ask of the browser process. None of it is trusted: who asks is known from
//! the connection, and a message that an honest child would not send ends its sender.

use crate::joint_history::Step;
use crate::navigation::Move;
use crate::process::{Dialog, Process};
use crate::storage::OverQuota;
use crate::{Browser, Document, Driving, Event, Tab, frames};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use tabscope_protocol::frames::{FrameEvent, Sandboxing};
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::limits::{CHANNEL_NAME_BYTES, PAYLOAD_BYTES};
use tabscope_protocol::messages::{
    Answer, Area, BrowserToRenderer, Finding, Message as _, Question, RendererToBrowser as Message,
};
use tabscope_protocol::net::{Destination, is_loopback_port};
use tabscope_protocol::settings::Policy;
use tabscope_protocol::text::clip;
use tabscope_protocol::{DocumentId, Private, QuestionId, TabId};
use tabscope_scheduler::policy::Steering;
use tabscope_words::say;

/// The error says what is wrong with the message.
pub(crate) type Checked = Result<(), String>;

pub(crate) fn require(condition: bool, fault: &str) -> Checked {
    if condition { Ok(()) } else { Err(fault.into()) }
}

/// Whom a message is from.
struct Sender<'a> {
    browser: Arc<Browser>,
    tab: Arc<Tab>,
    document: Arc<Document>,
    process: &'a Process,
}

pub(crate) fn handle(process: &Process, named: Option<DocumentId>, message: Message) -> Checked {
    tracing::trace!(pid = process.pid, ?message);
    if let Message::Sandboxed(sandbox) = message {
        return require(process.update(|state| state.sandbox.replace(sandbox).is_none()), "a second Sandboxed");
    }
    // What concerns the whole process is told to its first document's tab.
    let document = {
        let all = &process.state().documents;
        let is_meant = |document: &&Arc<Document>| named.map_or(!document.is_unloaded(), |id| id == document.id);
        all.iter().find(is_meant).or(all.first().filter(|_| named.is_none())).cloned()
    };
    let document = match (document, named) {
        (Some(document), _) => document,
        (None, None) => return Err(format!("{} before it had a document", message.name())),
        (None, Some(_)) => return Err(format!("{} for a document that is not its own", message.name())),
    };
    let Some(browser) = document.browser.upgrade() else { return Ok(()) };
    // A closed tab's realm can still be current in a process that lives on, which must get its answers.
    let tab = document.tab.upgrade().or_else(|| process.documents().iter().find_map(|other| other.tab.upgrade()));
    match (message, tab) {
        // Its process waits for the receipt, even if the tab has closed.
        (Message::Call(call), _) => browser.serve_call(&document, *call),
        (message, Some(tab)) => Sender { browser, tab, document, process }.handle(message),
        (_, None) => Ok(()),
    }
}

impl Sender<'_> {
    fn handle(&self, message: Message) -> Checked {
        let Sender { browser, tab, document, process } = self;
        let (transfers, is_page) = (&process.transfers, document.is_page());
        let is_steered = browser.options.settings.policy != Policy::RealTime;
        let moves_traffic = message.is_for_the_network();
        match message {
            Message::Listening(port) if tab.id == TabId::SERVER => {
                browser.note_server_port(port);
                // Wakes whoever waits for that.
                process.update(|_| ());
            }
            Message::Wire(id, wire) if tab.id == TabId::SERVER => browser.receive_from_server(id, wire),
            Message::Loaded => {
                self.warn_of_weak_sandbox();
                require(!process.update(|_| document.is_loaded.swap(true, Relaxed)), "a second Loaded")?;
                document.tell_parent(FrameEvent::Loaded);
                let deferred = tab.navigable.state.lock().deferred.take();
                deferred.into_iter().for_each(|to| browser.navigate_soon(tab, &tab.navigable, to));
            }
            Message::Title(title) => *document.title.lock() = clip(&title, 4096).into_owned(),
            Message::Console(level, text) => document.tell(Event::Console(level, text)),
            Message::Reply(id, reply) => {
                process.state().inputs.remove(&id);
                if document.end_passed_command(id, &reply) {
                    return Ok(());
                }
                let was_awaited = process
                    .update(|state| state.replies.get_mut(&id).is_some_and(|slot| slot.replace(reply).is_none()));
                // A document that has left a shared process may answer after its successor has.
                require(was_awaited || process.state().documents.len() > 1, "a Reply that no one asked for")?;
            }
            Message::Ask(id, question) => self.answer(id, question)?,
            Message::Unresponsive => process.change_health(|state| state.hung = true),
            Message::Responsive => process.change_health(|state| state.hung = false),
            Message::Finished => self.finish(),
            Message::NoFonts => {
                static SAID: Once = Once::new();
                SAID.call_once(|| document.tell(Event::Warning(say!("tab.no-fonts"))));
            }
            Message::Navigate(navigation) if is_page => {
                browser.follow(tab, document, document.navigable, (*navigation).into())
            }
            Message::Traverse(delta) if is_page => {
                let navigable = document.find_navigable().filter(|_| document.is_current());
                navigable.iter().for_each(|navigable| browser.navigate_soon(tab, navigable, Move::Traverse(delta)));
            }
            Message::Frames(request) if is_page => browser.handle_frame_request((tab, document), request)?,
            Message::History { url, pushed } => {
                require(document.rewrite_url(&url), "History with another origin's URL")?;
                let address = tab.navigable.state.lock().address();
                document.find_navigable().iter().for_each(|navigable| navigable.rewrite_url(document, &url, pushed));
                if pushed && !document.is_unloaded() {
                    tab.push_step(Step { navigable: document.navigable, within: Some(document.id), address });
                }
                document.tell_driver(Driving::Moved(url.into()));
            }
            Message::StartRequest(id, request) if request.destination != Destination::Document => {
                if request.blocks && is_loopback_port(&request.url, &browser.server_ports()) {
                    browser.steer_for(document, Steering::lend_turn);
                }
                transfers.start_request(document.client(), id, *request)?
            }
            Message::ResponseTaken(id) => transfers.note_taken(id),
            Message::Credit(id, bytes) => transfers.credit(id, bytes),
            Message::AbortRequest(id) => transfers.abort(id),
            Message::OpenSocket(id, url, protocols) => {
                let address = browser
                    .options
                    .settings
                    .is_trial
                    .then(|| (id, url[url::Position::BeforeHost..url::Position::AfterPort].into()));
                process.state().socket_addresses.extend(address);
                transfers.open_socket(document.client(), id, url, protocols)?
            }
            Message::SendToSocket(id, data) => {
                let effect = Effect::Send(process.state().socket_addresses.get(&id).cloned().unwrap_or_default());
                if self.permit(effect) { transfers.send_to_socket(id, data) } else { process.dismiss() }
            }
            Message::CloseSocket(id, code, reason) => transfers.close_socket(id, code, reason),
            Message::ReadLocalFile(url) if document.client().is_local() => browser.network.note_file_read(&url),
            Message::JoinChannel(name) => require(
                name.len() <= CHANNEL_NAME_BYTES && process.relay.join(name),
                "too many or too long channel names",
            )?,
            Message::LeaveChannel(name) => {
                require(process.relay.leave(&name), "LeaveChannel for a channel that it has not joined")?
            }
            Message::Broadcast(name, bytes) => {
                require(process.relay.has_joined(&name), "a Broadcast on a channel that it has not joined")?;
                require(bytes.0.len() <= PAYLOAD_BYTES, "an oversized Broadcast")?;
                let (size, message) = (bytes.0.len(), BrowserToRenderer::Broadcast(name.clone(), bytes));
                browser.relay(document, &message, size, |other| other.process.relay.has_joined(&name));
            }
            Message::RelayHandled => require(process.relay.handled(), "RelayHandled with nothing to handle")?,
            Message::Offer(offer) if is_steered => {
                _ = browser.steer_for(document, |steering, tab| steering.offer(tab, offer))
            }
            Message::TurnTaken(round) if is_steered => {
                _ = browser.steer_for(document, |steering, tab| steering.note_turn_taken(tab, round))
            }
            Message::Note(key, note) if browser.options.settings.is_trial => {
                browser.options.compiled.keep_note(document.site(), key, note)
            }
            Message::Driver(news) if browser.options.settings.is_driven => document.tell_driver(Driving::Said(news)),
            Message::Finding(finding) => self.note(finding),
            message => return Err(format!("{} out of turn", message.name())),
        }
        if moves_traffic {
            browser.note_traffic();
        }
        Ok(())
    }

    /// The end of a tab's run is that of its frames too, and of the popups.
    fn finish(&self) {
        let tabs = self.browser.tabs().into_iter().filter(|tab| tab.is_popup() || tab.id == self.tab.id);
        let others =
            tabs.flat_map(|tab| tab.documents()).filter(|_| self.document.parent.is_none() && !self.tab.is_popup());
        for document in std::iter::once(self.document.clone()).chain(others) {
            document.process.update(|_| document.is_finished.store(true, Relaxed));
        }
    }

    fn note(&self, finding: Finding) {
        let notice = match &finding {
            Finding::LeftOut(LeftOut::AbsentApi(api)) => Some(say!("tab.absent", api)),
            Finding::LeftOut(LeftOut::Frame(source)) => Some(say!("tab.frame", source)),
            _ => None,
        };
        notice
            .map(Event::Notice)
            .into_iter()
            .chain([Event::Finding(finding)])
            .for_each(|event| self.document.tell(event));
    }

    fn warn_of_weak_sandbox(&self) {
        static SAID: Once = Once::new();
        let sandbox = self.process.state().sandbox.unwrap_or_default();
        let layers = [("Landlock", sandbox.landlock), ("seccomp", sandbox.seccomp)];
        let missing: Vec<&str> = layers.into_iter().filter_map(|(name, is_on)| (!is_on).then_some(name)).collect();
        if self.document.is_page() && self.browser.options.settings.sandbox && !missing.is_empty() {
            SAID.call_once(|| self.document.tell(Event::Warning(say!("tab.weak-sandbox", missing))));
        }
    }

    fn permit(&self, effect: Effect) -> bool {
        if self.browser.options.settings.is_trial {
            self.document.tell(Event::Effect(effect));
        }
        !self.browser.options.refuses_effects
    }

    fn answer(&self, id: QuestionId, question: Question) -> Checked {
        let Sender { browser, tab, document, process } = self;
        let room = process.answers.clone().try_acquire_owned().map_err(|_| "an Ask while its answers lie unread")?;
        let (client, cookies) = (document.client(), &browser.network.cookies);
        let storage = |area| if area == Area::Local { &browser.local_storage } else { &tab.session_storage };
        let answer = match (question, client.storage_key()) {
            (Question::Dialog { .. }, _) if document.sandboxing.has(Sandboxing::MODALS) => Answer::Text(None),
            (Question::Dialog { kind, message, default }, _) if browser.options.attended => {
                require(process.state().dialog.is_none(), "a second dialog")?;
                process
                    .change_health(|state| state.dialog = Some(Dialog { id, kind, message: message.clone(), default }));
                document.tell(Event::Dialog(kind, message));
                return Ok(());
            }
            (Question::Dialog { kind, message, .. }, _) => {
                document.tell(Event::Dialog(kind, message));
                Answer::Text(None)
            }
            (Question::Choose(options), _) => {
                require(!options.is_empty(), "a choice among nothing")?;
                Answer::Number(browser.steer_for(document, |steering, tab| steering.choose(tab, options)).unwrap_or(0))
            }
            // A server that still ran would get the task's next requests at any moment.
            (Question::Resume, _) => {
                browser.wait_for_the_server();
                browser.steer_for(document, Steering::return_turn);
                Answer::Granted
            }
            (Question::Note(key), _) => {
                browser.options.compiled.note(document.site(), key).map_or(Answer::Denied, Answer::Bytes)
            }
            (Question::Bytecode(script), _) => {
                let will_repeat = browser.options.settings.is_trial;
                browser.options.compiled.bytecode(script, will_repeat).map_or(Answer::Denied, Answer::Bytes)
            }
            (Question::Permit(effect), _) => {
                if self.permit(effect) {
                    Answer::Granted
                } else {
                    Answer::Denied
                }
            }
            (Question::AdoptChildren, _) => {
                require(!document.is_page(), "AdoptChildren from a page")?;
                let address = crate::descendants::adopt_children_of(browser, document);
                Answer::Text(Some(Private(address.map_err(|error| error.to_string())?)))
            }
            (Question::CreateFrame(..) | Question::OpenPopup(_), _) if !document.is_page() => {
                return Err("a frame or a popup for what is no page".into());
            }
            (Question::CreateFrame(name, sandboxing), _) => {
                frames::check_name(&name)?;
                frames::answer(document, browser.create_frame((tab, document), name, sandboxing))
            }
            (Question::OpenPopup(name), _) => {
                frames::check_name(&name)?;
                frames::answer(document, browser.open_popup((tab, document), name))
            }
            (Question::DriverSetup, _) => {
                require(browser.options.settings.is_driven, "DriverSetup with no driver")?;
                document.tell_driver(Driving::Started(id));
                return Ok(());
            }
            (Question::HistoryLength, _) => Answer::Number(tab.history_length()),
            (_, None) => Answer::Denied,
            (Question::StorageKeys(area) | Question::StorageGet(area, _) | Question::StorageSet(area, ..), _)
                if area == Area::Session && tab.id != document.tab_id =>
            {
                Answer::Denied
            }
            (Question::Cookies, _) => Answer::Text(Some(Private(cookies.for_script(&client)))),
            (Question::SetCookie(cookie), _) => {
                cookies.set_from_script(&client, &cookie.0);
                Answer::Granted
            }
            (Question::StorageKeys(area), Some(origin)) => Answer::Keys(storage(area).keys(&origin)),
            (Question::StorageGet(area, key), Some(origin)) => {
                Answer::Text(storage(area).get(&origin, &key).map(Private))
            }
            (Question::StorageSet(area, key, value), Some(origin)) => {
                match storage(area).set(&origin, key, value.map(|value| value.0), (area, client.url.as_str())) {
                    Ok(Some(change)) => {
                        let size = change
                            .key
                            .iter()
                            .chain([&change.old, &change.new].into_iter().flatten().map(|value| &value.0))
                            .map(String::len)
                            .sum();
                        let shares_it = |other: &Document| area == Area::Local || other.tab_id == tab.id;
                        browser.relay(document, &BrowserToRenderer::StorageChanged(Box::new(change)), size, shares_it);
                        Answer::Granted
                    }
                    Ok(None) => Answer::Granted,
                    Err(OverQuota) => Answer::OverQuota,
                }
            }
        };
        process.send_holding(Some(room), None, BrowserToRenderer::Answer(id, answer));
        Ok(())
    }
}
