//! What a document may ask about frames and popups. A request that comes too late, because a navigable or the asker
//! itself has gone meanwhile, is dropped. One that an honest renderer would never send ends its process.

use crate::document::Placing;
use crate::group::Tree;
use crate::inbound::{Checked, require};
use crate::navigable::Navigable;
use crate::navigation::{Asked, Move};
use crate::principal::{Creator, Principal};
use crate::{Browser, Document, Event, Page, Result, Tab, Target, ports};
use parking_lot::{Condvar, Mutex};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tabscope_protocol::frames::{
    Aim, FrameEvent, FrameNavigation, FrameNews, FrameRequest, NavigableInfo, Sandboxing, may_navigate,
};
use tabscope_protocol::limits::{DOCUMENTS_IN_A_PROCESS, FRAME_DEPTH, FRAME_SIDE, FRAMES, NAME_BYTES, POPUPS};
use tabscope_protocol::messages::{Answer, Command, Reply, RunPlan};
use tabscope_protocol::{CommandId, NavigableId, trace};
use tabscope_words::say;

/// The initial `about:blank`, which its creator's process makes by itself.
fn blank_page(creator: &Document) -> Target {
    let creator = Creator { principal: Principal::inherited_from(creator), base_url: None, content: None };
    let url = "about:blank".parse().expect("a valid URL");
    Target::Page(Page { creator: Some(Arc::new(creator)), ..Page::at(url) })
}

pub(crate) fn check_name(name: &str) -> Checked {
    require(name.len() <= NAME_BYTES, "a window's name that is too long")
}

/// Answers a request for a new navigable.
pub(crate) fn answer(asker: &Document, made: Result<Option<NavigableInfo>>) -> Answer {
    let made = made.map_err(|why| asker.tell(Event::Notice(why)));
    made.ok().flatten().map_or(Answer::Denied, |info| Answer::Navigable(Box::new(info)))
}

pub(crate) fn check_room_beside(document: &Document) -> Result<()> {
    let has_room = document.process.state().documents.len() < DOCUMENTS_IN_A_PROCESS;
    has_room.then_some(()).ok_or_else(|| say!("frames.too-many-documents", most = DOCUMENTS_IN_A_PROCESS))
}

impl Browser {
    /// <https://html.spec.whatwg.org/multipage/document-sequences.html#create-a-new-child-navigable>
    pub(crate) fn create_frame(
        self: &Arc<Self>,
        (tab, parent): (&Arc<Tab>, &Arc<Document>),
        name: String,
        attribute: Sandboxing,
    ) -> Result<Option<NavigableInfo>> {
        let mut tree = tab.group.tree.lock();
        if parent.is_unloaded() {
            return Ok(None);
        } else if tree.frames_of(tab.id).len() >= FRAMES {
            return Err(say!("frames.too-many", most = FRAMES));
        } else if std::iter::successors(Some(parent), |it| it.parent.as_ref()).count() > FRAME_DEPTH {
            return Err(say!("frames.too-deep", most = FRAME_DEPTH));
        }
        check_room_beside(parent)?;
        let sandboxing = attribute.and(parent.sandboxing);
        let principal = Principal::inherited_from(parent).placed(Some(parent), sandboxing);
        let placing = Placing::new(NavigableId::next(), Some(parent.clone()), sandboxing);
        let document = Document::new(self, (Arc::downgrade(tab), tab.id), parent.process.clone(), principal, placing);
        let frame = Navigable::new(document, blank_page(parent), parent.name_for_a_child(), name, attribute);
        Ok(Some(self.add_blank(&mut tree, &Arc::new(frame))))
    }

    fn check_room_for_a_popup(&self, opener: &Document) -> Result<()> {
        if opener.sandboxing.has(Sandboxing::POPUPS) {
            return Err(say!("frames.sandboxed-popup"));
        }
        let has_room = self.tabs().iter().filter(|tab| tab.is_popup()).count() + *self.openings.count.lock() < POPUPS;
        has_room.then_some(()).ok_or_else(|| say!("frames.too-many-popups", most = POPUPS))
    }

    /// A popup starts in its opener's process, and stays there while it shows that site.
    pub(crate) fn open_popup(
        self: &Arc<Self>,
        (tab, opener): (&Arc<Tab>, &Arc<Document>),
        name: String,
    ) -> Result<Option<NavigableInfo>> {
        self.check_room_for_a_popup(opener).and_then(|()| check_room_beside(opener))?;
        let mut tree = tab.group.tree.lock();
        if opener.is_unloaded() {
            return Ok(None);
        }
        let sandboxing = opener.sandboxing.for_a_popup();
        let principal = Principal::inherited_from(opener).placed(None, sandboxing);
        let popup = Tab::new(self.next_tab_id(), tab.group.clone(), &RunPlan::default(), |own_tab| {
            let placing = Placing::in_a_new_tab(sandboxing);
            let document = Document::new(self, own_tab, opener.process.clone(), principal, placing);
            let navigable = Navigable::new(document, blank_page(opener), opener.name_for_a_child(), name, sandboxing);
            navigable.state.lock().opened_from = Some(tab.navigable.id);
            navigable.opened_by(Some(opener.navigable))
        });
        popup.session_storage.copy_from(&tab.session_storage);
        let info = self.add_blank(&mut tree, &popup.navigable);
        self.tabs.lock().insert(popup.id, popup.clone());
        drop(tree);
        opener.tell(Event::Notice(say!("frames.opened", popup = popup.id)));
        Ok(Some(info))
    }

    fn add_blank(&self, tree: &mut Tree, navigable: &Arc<Navigable>) -> NavigableInfo {
        let document = navigable.document();
        navigable.state.lock().shows_initial_document = true;
        navigable.state.lock().trace_document();
        document.is_loaded.store(true, Relaxed);
        document.set_root(navigable.root);
        document.process.host(document.clone());
        self.start_steering(&document);
        tree.0.push(navigable.clone());
        tree.announce_change(navigable, document.process.id);
        self.activity.fetch_add(1, Relaxed);
        navigable.describe(&navigable.state.lock())
    }

    /// For what the reader thread must not wait for. On virtual time no task starts meanwhile.
    pub(crate) fn aside(self: &Arc<Self>, work: impl FnOnce(&Arc<Browser>) + Send + 'static) -> std::io::Result<()> {
        let (browser, cause, held) = (self.clone(), trace::cause(), self.hold_clock());
        let thread = std::thread::Builder::new().name("navigation".into());
        let run = move || {
            trace::set_cause(cause);
            work(&browser);
            drop(held);
        };
        thread.spawn(run).map(drop)
    }

    /// Ends the processes that held only these documents, which have left the tree.
    fn release(self: &Arc<Self>, tab: &Tab, documents: Vec<Arc<Document>>) {
        let stays = |it: &Arc<Document>| !it.process.documents().is_empty() || it.process.state().exit.is_some();
        let (others, unneeded): (Vec<_>, Vec<_>) = documents.into_iter().partition(stays);
        others.iter().for_each(|document| self.leave_services(document));
        if unneeded.is_empty() {
            return;
        }
        let (group, leaving) = (tab.group.clone(), unneeded.clone());
        let started = self.aside(move |browser| {
            let _alone = group.committing.lock();
            browser.unload(&leaving, None);
        });
        if started.is_err() {
            unneeded.iter().for_each(|document| document.process.dismiss());
        }
    }

    /// A document's process has died. Its navigable stays, and the frames below it go.
    pub(crate) fn drop_frames_of(self: &Arc<Self>, document: &Document) {
        let Some(tab) = document.tab.upgrade() else { return };
        let mut tree = tab.group.tree.lock();
        let frames: Vec<_> = tree.0.iter().filter(|frame| frame.is_frame_of(document)).cloned().collect();
        let leaving = frames.iter().flat_map(|frame| tree.remove(frame, Some(document.process.id))).collect();
        drop(tree);
        self.release(&tab, leaving);
    }

    pub(crate) fn follow(self: &Arc<Self>, tab: &Tab, asker: &Arc<Document>, target: NavigableId, to: FrameNavigation) {
        let tree = tab.group.tree.lock();
        let Some(navigable) = tree.find(target).filter(|_| asker.is_current()) else { return };
        let is_allowed = may_navigate(&tree.describe(), asker.navigable, target);
        drop(tree);
        if !is_allowed {
            return asker.tell(Event::Notice(say!("frames.may-not-navigate")));
        }
        let to = Move::Follow(Asked { initiator: asker.clone(), to });
        if let Some(own_tab) = navigable.document().tab.upgrade() {
            self.navigate_soon(&own_tab, &navigable, to);
        }
    }

    pub(crate) fn handle_frame_request(
        self: &Arc<Self>,
        (tab, sender): (&Arc<Tab>, &Arc<Document>),
        request: FrameRequest,
    ) -> Checked {
        match request {
            FrameRequest::PostMessage(target, wanted, parcel) => {
                self.post_to_window((tab, sender), target, wanted, parcel)?
            }
            FrameRequest::PostToPort(port, parcel) => self.post_to_port(sender, port, parcel)?,
            FrameRequest::ClosePort(port) => ports::close(sender, port),
            _ if !sender.is_current() => {}
            FrameRequest::Navigate(target, to) => self.follow(tab, sender, target, *to),
            FrameRequest::Stop => {
                // A page cannot keep the user from leaving it.
                let Some(navigable) = sender.find_navigable() else { return Ok(()) };
                let mut state = navigable.state.lock();
                if !state.is_for_the_user {
                    state.stop_navigation();
                }
            }
            FrameRequest::OpenUnrelated(name, to) => {
                check_name(&name)?;
                let opened = self.open_unrelated_soon(sender, name, *to);
                opened.unwrap_or_else(|why| sender.tell(Event::Notice(why)));
            }
            FrameRequest::Remove(id) => {
                let Some(frame) = own_frame(tab, sender, id)? else { return Ok(()) };
                let leaving = tab.group.tree.lock().remove(&frame, Some(sender.process.id));
                self.release(tab, leaving);
            }
            FrameRequest::Restrict(id, flags) => {
                own_frame(tab, sender, id)?.iter().for_each(|frame| frame.state.lock().sandboxing = flags)
            }
            FrameRequest::Resize(id, size) => {
                require(size.0.max(size.1) <= FRAME_SIDE, "a frame that is too large")?;
                let Some(frame) = own_frame(tab, sender, id)? else { return Ok(()) };
                frame.state.lock().size = size;
                tab.group.tree.lock().announce_change(&frame, sender.process.id);
            }
            FrameRequest::Rename(id, name) => {
                check_name(&name)?;
                let navigable =
                    if id == sender.navigable { sender.find_navigable() } else { own_frame(tab, sender, id)? };
                let Some(navigable) = navigable else { return Ok(()) };
                navigable.state.lock().name = name;
                tab.group.tree.lock().announce_change(&navigable, sender.process.id);
            }
            FrameRequest::DisownOpener if sender.parent.is_none() => {
                tab.navigable.state.lock().opener = None;
                tab.group.tree.lock().announce_change(&tab.navigable, sender.process.id);
            }
            FrameRequest::DisownOpener => {}
            FrameRequest::Close(id) => self.close_popup(tab, sender, id)?,
            FrameRequest::SetHidden(is_hidden) => {
                require(sender.parent.is_none(), "SetHidden from a frame")?;
                let tree = tab.group.tree.lock();
                tab.is_hidden.store(is_hidden, Relaxed);
                tree.announce(&FrameNews::Hidden(sender.navigable, is_hidden), Some(sender.process.id));
            }
            FrameRequest::Blur(id) => {
                let Some(frame) = own_frame(tab, sender, id)? else { return Ok(()) };
                frame.document().notify(FrameNews::Frame(id, FrameEvent::Blurred));
            }
            FrameRequest::Focus => sender.tell_parent(FrameEvent::Focused),
            FrameRequest::TraverseJointHistory(delta) if !sender.sandboxing.has(Sandboxing::TOP_NAVIGATION) => {
                self.traverse_joint_history(tab, delta)
            }
            FrameRequest::TraverseJointHistory(_) => sender.tell(Event::Notice(say!("frames.may-not-navigate"))),
            FrameRequest::Traversed(delta) => tab.note_traversal(delta),
            FrameRequest::PassCommand(command, id, aim) => {
                pass_command(sender, command, own_frame(tab, sender, id)?, aim)?
            }
        }
        Ok(())
    }

    fn open_unrelated_soon(self: &Arc<Self>, opener: &Arc<Document>, name: String, to: FrameNavigation) -> Result<()> {
        self.check_room_for_a_popup(opener)?;
        let (opener, root) = (opener.clone(), opener.name_for_a_child());
        *self.openings.count.lock() += 1;
        let started = self.aside(move |browser| {
            let opened = browser.open_unrelated(Asked { initiator: opener.clone(), to }, name, root);
            opener.tell(Event::Notice(opened.map_or_else(|why| why, |tab| say!("frames.opened", popup = tab.id))));
            browser.openings.end();
        });
        Ok(started.inspect_err(|_| self.openings.end())?)
    }

    fn close_popup(self: &Arc<Self>, tab: &Tab, asker: &Document, id: NavigableId) -> Checked {
        let tree = tab.group.tree.lock();
        let Some(navigable) = tree.find(id) else { return Ok(()) };
        let is_allowed = may_navigate(&tree.describe(), asker.navigable, id);
        drop(tree);
        require(navigable.is_popup, "Close for what no script has opened")?;
        let popup = navigable.document().tab.upgrade();
        if let Some(popup) = popup.filter(|popup| is_allowed && !popup.is_closing.swap(true, Relaxed)) {
            let closed = self.aside(move |browser| {
                browser.close(std::slice::from_ref(&popup));
                browser.tell(popup.id, Event::Notice(say!("frames.closed")));
            });
            closed.unwrap_or_else(|error| asker.tell(Event::Notice(error.into())));
        }
        Ok(())
    }
}

/// Counts the popups that have no tab yet.
#[derive(Default)]
pub(crate) struct Openings {
    count: Mutex<usize>,
    ended: Condvar,
}

impl Openings {
    fn end(&self) {
        *self.count.lock() -= 1;
        self.ended.notify_all();
    }

    pub fn wait(&self) {
        self.ended.wait_while(&mut self.count.lock(), |count| *count > 0);
    }
}

/// None if it has gone.
fn own_frame(tab: &Tab, sender: &Document, id: NavigableId) -> std::result::Result<Option<Arc<Navigable>>, String> {
    let frame = tab.group.tree.lock().find(id);
    require(frame.as_ref().is_none_or(|frame| frame.is_frame_of(sender)), "a change to a frame that is not its own")?;
    Ok(frame)
}

/// A page can pass on only input that the user has given, and only once. It cannot change what is typed.
fn pass_command(sender: &Arc<Document>, id: CommandId, frame: Option<Arc<Navigable>>, aim: Aim) -> Checked {
    let given = sender.process.state().inputs.remove(&id);
    let command = match (given, aim) {
        (Some(Command::Click(_)), Aim::Selector(selector)) => Command::Click(selector),
        (Some(Command::Click(_) | Command::Mouse(..)), Aim::Point(x, y)) => Command::Mouse(x, y),
        (Some(Command::Wheel(_, _, delta)), Aim::Point(x, y)) => Command::Wheel(x, y, delta),
        (Some(Command::Type(_, text)), Aim::Selector(selector)) => Command::Type(selector, text),
        (Some(press @ Command::Press(_)), Aim::Focus) => press,
        _ => return Err("PassCommand with input that the user has not given".into()),
    };
    let Some(receiver) = frame.map(|frame| frame.document()) else {
        sender.notify(FrameNews::CommandEnded(id, Ok(Reply::Done)));
        return Ok(());
    };
    receiver.take_over_command(command, id);
    Ok(())
}
