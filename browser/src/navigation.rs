//! Giving a navigable a document. A process holds the documents that one site has in one group, and ends with the
//! last of them. So a tab with no popup gets a new process each time.

use crate::document::Placing;
use crate::group::{Tree, one_for_each_process};
use crate::joint_history::Step;
use crate::navigable::{self, Navigable};
use crate::preparation::Prepared;
use crate::principal::{Creator, Principal};
use crate::process::{EXIT_TIMEOUT, Kind, Process, supervisor};
use crate::{Browser, Document, Driving, Event, Page, Result, Tab, Target, collector, frames};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tabscope_network::{CancellationToken, Client};
use tabscope_protocol::frames::{FrameEvent, FrameNavigation, FrameNews, NavigableInfo, Sandboxing};
use tabscope_protocol::limits::PROCESSES_IN_A_GROUP;
use tabscope_protocol::messages::{BrowserToRenderer, RunPlan, ScriptKind};
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::trace::Stage;
use tabscope_protocol::{DocumentId, TabId, trace};
use tabscope_words::{Phrase, say};
use url::Url;

pub enum Move {
    /// Where the user wants to go.
    Go(Target),
    /// The same, but the address that is shown already gets no second entry in the history. The document gets that id.
    Visit(Target, DocumentId),
    /// Where a page wants it to go.
    Follow(Asked),
    Traverse(i32),
}

pub struct Asked {
    pub(crate) initiator: Arc<Document>,
    pub(crate) to: FrameNavigation,
}

#[derive(Clone, Copy, PartialEq)]
enum Asker {
    User,
    Page,
}

impl Browser {
    /// Sends the navigable's new document to its process.
    fn commit(
        &self,
        (navigable, state): (&Navigable, &navigable::State),
        group: Vec<NavigableInfo>,
        prepared: Prepared,
        plan: RunPlan,
    ) {
        let (document, process) = (&state.document, &state.document.process);
        process.update(|state| plan.commands.iter().for_each(|(id, command)| state.expect_reply(*id, command)));
        document.set_root(plan.root);
        document.first_url.get_or_init(|| state.address());
        let outer = trace::set_cause(prepared.cause);
        let history = (state.position as u32, (state.history.len() - state.position - 1) as u32);
        let (start, events) = prepared.into_message(navigable.describe(state), group, history, self.steered_plan(plan));
        if process.state().documents.is_empty() {
            collector::label(process.pid, document.tab_id, &state.address());
        }
        state.trace_document();
        events.into_iter().for_each(|event| document.tell(event));
        let is_shared = !process.state().documents.is_empty();
        let (pid, site) = (process.pid, document.site());
        if document.is_page() {
            trace::stage(Stage::Process, trace::cause(), || match is_shared {
                true => say!("stage.shared-process", pid, site),
                false => say!("stage.new-process", pid, site),
            });
            trace::stage(Stage::Commit, trace::cause(), || match document.parent {
                Some(_) => say!("stage.commit-frame", tab = document.tab_id),
                None => say!("stage.commit", tab = document.tab_id),
            });
        }
        self.start_steering(document);
        process.host(document.clone());
        document.send(start);
        if is_shared {
            document.disturb();
        }
        trace::set_cause(outer);
        self.activity.fetch_add(1, Relaxed);
    }

    pub(crate) fn next_tab_id(&self) -> TabId {
        TabId(self.numberer().last_tab.fetch_add(1, Relaxed) + 1)
    }

    /// A tab in a group of its own. `finish` may change its navigable.
    fn start_tab(
        self: &Arc<Self>,
        (id, plan): (TabId, RunPlan),
        (mut prepared, placing): (Prepared, Placing),
        finish: impl FnOnce(Navigable) -> Navigable,
    ) -> Arc<Tab> {
        let (process, sandboxing) = (prepared.spare.take().expect("a new tab has a new process"), placing.sandboxing);
        let tab = Tab::new(id, Arc::default(), &plan, |tab| {
            let document = Document::new(self, tab, process, prepared.principal.clone(), placing);
            finish(Navigable::new(document, prepared.target.clone(), plan.root, String::new(), sandboxing))
        });
        tab.group.tree.lock().0.push(tab.navigable.clone());
        self.tabs.lock().insert(id, tab.clone());
        self.commit((&tab.navigable, &tab.navigable.state.lock()), Vec::new(), prepared, plan);
        tab
    }

    /// Returns once the document is on its way to its process.
    pub fn open(self: &Arc<Self>, target: Target, plan: RunPlan) -> Result<Arc<Tab>> {
        let placing = Placing::in_a_new_tab(Sandboxing::default());
        let prepared = self.prepare(target, None, &Client::user(), &placing, true)?;
        let _held = self.hold_clock();
        self.wait_for_the_time();
        let id = if plan.is_server { TabId::SERVER } else { self.next_tab_id() };
        // Saved tokens hold names that descend from the default one.
        let number = self.number_in_schedules(id);
        let root = if number == 1 { Name::default() } else { Name::default().child("tab", number) };
        Ok(self.start_tab((id, RunPlan { root, ..plan }), (prepared, placing), |navigable| navigable))
    }

    /// For `noopener`. Nothing can reach the new tab, so it needs no first document and shares no process.
    pub(crate) fn open_unrelated(self: &Arc<Self>, asked: Asked, name: String, root: Name) -> Result<Arc<Tab>> {
        let placing = Placing::in_a_new_tab(asked.initiator.sandboxing.for_a_popup());
        let opened_from = asked.initiator.tab().map(|tab| tab.main_frame());
        // A driver sets a tab up before its first request, so that tab begins with a blank page.
        let begins_blank = self.options.settings.is_driven && asked.to.navigation.url.scheme().starts_with("http");
        let ((target, post, client), deferred) = if begins_blank {
            let blank = Target::Page(Page::at("about:blank".parse().expect("a valid URL")));
            ((blank, None, Client::user()), Some(Move::Follow(asked)))
        } else {
            (asked.into_request(&placing, Vec::new(), true), None)
        };
        let prepared = self.prepare(target, post, &client, &placing, true)?;
        self.wait_for_the_time();
        let id = self.next_tab_id();
        let finish = |mut navigable: Navigable| {
            let state = navigable.state.get_mut();
            (state.name, state.opened_from, state.deferred) = (name, opened_from, deferred);
            state.shows_initial_document = begins_blank;
            navigable.opened_by(None)
        };
        Ok(self.start_tab((id, RunPlan { root, ..RunPlan::default() }), (prepared, placing), finish))
    }

    /// A tab for a shared worker. It shows the script's URL, and acts on behalf of the worker's owner.
    pub(crate) fn open_worker_host(self: &Arc<Self>, owner: &Document, script_url: &str) -> Result<Arc<Tab>> {
        let (client, principal) = (owner.client(), Principal::inherited_from(owner));
        let is_own = |url: &Url| client.is_same_origin(url) || (client.is_local() && url.scheme() == "file");
        let url = Url::parse(script_url).ok().filter(is_own).unwrap_or_else(|| client.url.clone());
        let creator = Some(Arc::new(Creator { principal: principal.clone(), base_url: None, content: None }));
        let page = Page { script: Some(ScriptKind::SharedWorker), creator, ..Page::at(url) };
        let placing = Placing::in_a_new_tab(Sandboxing::default());
        // It keeps the owner's storage, even if that is a frame of another site than its tab's.
        let prepared = Prepared { principal, ..self.prepare(Target::Page(page), None, &client, &placing, true)? };
        let plan = RunPlan { root: owner.name_for_a_child(), ..RunPlan::default() };
        Ok(self.start_tab((self.next_tab_id(), plan), (prepared, placing), |navigable| navigable.opened_by(None)))
    }

    /// Navigates for the user, and drops whatever the page has asked for.
    pub fn navigate(self: &Arc<Self>, tab: &Arc<Tab>, to: Move) -> Result<()> {
        let stop = tab.navigable.state.lock().begin_navigation(true);
        self.navigate_for_user(tab, &tab.navigable, to, &stop)
    }

    pub(crate) fn navigate_for_user(
        self: &Arc<Self>,
        tab: &Arc<Tab>,
        navigable: &Navigable,
        to: Move,
        stop: &CancellationToken,
    ) -> Result<()> {
        let _held = self.hold_clock();
        match to {
            Move::Traverse(delta) if tab.has_steps_in_frames(delta) => {
                navigable.state.lock().end_navigation(stop);
                self.traverse_joint_history(tab, delta);
                tab.frames().iter().for_each(|frame| _ = frame.settled_document(Deadline::NEVER));
                Ok(())
            }
            to => {
                let outcome = self.perform(tab, navigable, to, Asker::User, stop);
                navigable.state.lock().end_navigation(stop);
                outcome
            }
        }
    }

    /// Navigates for a page. It starts a thread, since the reader thread must not wait.
    pub(crate) fn navigate_soon(self: &Arc<Self>, tab: &Arc<Tab>, navigable: &Arc<Navigable>, to: Move) {
        let mut state = navigable.state.lock();
        // As in Chromium, a page cannot keep the user from leaving it.
        if state.is_for_the_user && navigable.parent.is_none() {
            return release(&state.document);
        }
        state.stop_navigation();
        state.queued = Some(to);
        if state.navigating {
            return;
        }
        let (browser, own_tab, own) = (self.clone(), tab.clone(), navigable.clone());
        let (cause, held) = (trace::cause(), self.hold_clock());
        let started = std::thread::Builder::new().name("navigation".into()).spawn(move || {
            trace::set_cause(cause);
            browser.follow_the_page(&own_tab, &own);
            drop(held);
        });
        state.navigating = started.is_ok();
        self.activity.fetch_add(1, Relaxed);
        tab.group.activity.fetch_add(1, Relaxed);
        started.err().into_iter().for_each(|error| stay(&state.document, error.into()));
    }

    fn follow_the_page(self: &Arc<Self>, tab: &Arc<Tab>, navigable: &Navigable) {
        loop {
            let mut state = navigable.state.lock();
            let (Some(to), from) = (state.queued.take(), state.document.clone()) else {
                state.navigating = false;
                navigable.navigation_ended.notify_all();
                return;
            };
            let stop = state.begin_navigation(false);
            drop(state);
            match self.perform(tab, navigable, to, Asker::Page, &stop) {
                Ok(()) => {}
                Err(why) if !stop.is_cancelled() => stay(&from, why),
                Err(_) if navigable.state.lock().queued.is_none() => release(&from),
                Err(_) => {}
            }
        }
    }

    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>
    fn perform(
        self: &Arc<Self>,
        tab: &Arc<Tab>,
        navigable: &Navigable,
        to: Move,
        asker: Asker,
        stop: &CancellationToken,
    ) -> Result<()> {
        let is_alone =
            navigable.parent.is_none() && tab.group.tree.lock().documents().iter().all(|it| it.tab_id == tab.id);
        let state = navigable.state.lock();
        let (first, here, parent) = (state.document.id, state.position, navigable.parent.clone());
        let sandboxing = state.sandboxing.and(parent.as_ref().map(|it| it.sandboxing).unwrap_or_default());
        let mut placing = Placing::new(navigable.id, parent, sandboxing);
        let ((target, post, mut client), position, is_new) = match to {
            Move::Go(target) => ((target, None, Client::user()), here + 1, true),
            Move::Visit(target, document) => {
                placing.document = document;
                let is_new = target.address() != state.address() && !state.shows_initial_document;
                ((target, None, Client::user()), here + usize::from(is_new), is_new)
            }
            Move::Follow(asked) => {
                let is_new = !asked.to.navigation.replace && !state.shows_initial_document;
                let may_inherit = navigable.parent.is_some() || navigable.is_popup;
                (asked.into_request(&placing, state.origins(), may_inherit), here + usize::from(is_new), is_new)
            }
            Move::Traverse(delta) => {
                let position = state.position_after(delta).ok_or_else(|| say!("tab.no-entry"))?;
                let client =
                    placing.parent.as_ref().map_or_else(Client::user, |it| placing.client_of(it, state.origins()));
                ((state.history[position].clone(), None, client), position, false)
            }
        };
        drop(state);

        // On virtual time, whether the server sees a request must not depend on a race between threads.
        if self.steering.is_none() || self.options.settings.is_driven {
            client.stop = stop.clone();
        }
        let mut prepared = self.prepare(target, post, &client, &placing, is_alone)?;
        let _alone = tab.group.committing.lock();
        if stop.is_cancelled() {
            prepared.spare.iter().for_each(|spare| spare.dismiss());
            return Err(say!("network.aborted"));
        } else if let Some(file_name) = prepared.attachment.take().filter(|_| self.options.settings.is_driven) {
            prepared.spare.iter().for_each(|spare| spare.dismiss());
            navigable.document().tell_driver(Driving::Download { url: prepared.target.address(), file_name });
            return Err(say!("devtools.download"));
        }
        let is_overtaken = |state: &navigable::State| {
            state.closed || (asker == Asker::Page && (state.queued.is_some() || state.document.id != first))
        };
        if is_overtaken(&navigable.state.lock()) {
            prepared.spare.iter().for_each(|spare| spare.dismiss());
            return Ok(());
        }
        let process = self.choose_process(tab, navigable, &mut prepared, asker)?;
        self.wait_for_the_time();
        let own_entries = if navigable.parent.is_none() { tab.own_entries() } else { Default::default() };
        let leaving = tab.group.tree.lock().empty(navigable);
        self.unload(&leaving, Some(&process));

        let tree = tab.group.tree.lock();
        let (group, mut state) = (tree.describe(), navigable.state.lock());
        if state.closed {
            if process.documents().is_empty() {
                process.dismiss();
            }
            return Ok(());
        }
        let document = Document::new(self, (Arc::downgrade(tab), tab.id), process, prepared.principal.clone(), placing);
        let old = std::mem::replace(&mut state.document, document.clone());
        (state.queued, state.shows_initial_document) = (state.queued.take().filter(|_| asker == Asker::Page), false);
        state.is_for_the_user &= stop.is_cancelled();
        let position = state.keep_entries(own_entries, position, is_new);
        state.enter(position, is_new, prepared.target.clone());
        let plan = if navigable.parent.is_some() || navigable.is_popup {
            state.documents_named += 1;
            RunPlan { root: navigable.root.child("document", state.documents_named), ..RunPlan::default() }
        } else {
            tab.plan_for_next_document(&old, &document)
        };
        self.commit((navigable, &state), group, prepared, plan);
        drop(state);
        tree.announce_change(navigable, document.process.id);
        drop(tree);
        if is_new && navigable.parent.is_some() {
            let address = tab.navigable.state.lock().address();
            tab.push_step(Step { navigable: navigable.id, within: None, address });
        }
        Ok(())
    }

    /// Site isolation: the process that the document's site has in this group, or else a new one.
    fn choose_process(
        &self,
        tab: &Tab,
        navigable: &Navigable,
        prepared: &mut Prepared,
        asker: Asker,
    ) -> Result<Arc<Process>> {
        let mut others = tab.group.tree.lock().documents();
        others.retain(|document| navigable.parent.is_some() || document.tab_id != tab.id);
        // The user's reload is the way out of a process that has hung.
        let can_take_it = |document: &&Arc<Document>| {
            let state = document.process.state();
            state.exit.is_none() && !state.dismissed && (asker == Asker::Page || state.is_working())
        };
        let site = Some(&prepared.principal.site).filter(|_| matches!(prepared.target, Target::Page(_)));
        let neighbour = others.iter().filter(|it| it.is_page() && Some(&it.site) == site).find(can_take_it).cloned();
        match (neighbour, prepared.spare.take()) {
            (Some(neighbour), spare) => {
                spare.iter().for_each(|spare| spare.dismiss());
                frames::check_room_beside(&neighbour).map(|()| neighbour.process.clone())
            }
            (None, Some(spare)) => Ok(spare),
            (None, None) if one_for_each_process(others).len() >= PROCESSES_IN_A_GROUP => {
                Err(say!("frames.too-many-processes", most = PROCESSES_IN_A_GROUP))
            }
            (None, None) => supervisor::spawn(self, Kind::Renderer).wait(),
        }
    }

    pub fn close(&self, tabs: &[Arc<Tab>]) {
        let mut groups: Vec<_> = tabs.iter().map(|tab| &tab.group).collect();
        groups.sort_by_key(|group| Arc::as_ptr(group));
        groups.dedup_by_key(|group| Arc::as_ptr(group));
        tabs.iter().for_each(|tab| _ = tab.navigable.mark_closed());
        let _alone: Vec<_> = groups.iter().map(|group| group.committing.lock()).collect();
        let remove = |tab: &Arc<Tab>| Tree::remove(&mut tab.group.tree.lock(), &tab.navigable, None);
        self.unload(&tabs.iter().flat_map(remove).collect::<Vec<_>>(), None);
        self.tabs.lock().retain(|_, open| !tabs.iter().any(|tab| tab.id == open.id));
    }

    /// For documents that have left the tree. Ends each process that has no other and is not about to get one, and
    /// returns once those are gone.
    pub(crate) fn unload(&self, documents: &[Arc<Document>], spared: Option<&Arc<Process>>) {
        let (last, others): (Vec<_>, Vec<_>) = documents.iter().cloned().partition(|document| {
            document.process.documents().is_empty() && spared.is_none_or(|spared| spared.id != document.process.id)
        });
        others.iter().for_each(|document| self.leave_services(document));
        let last = one_for_each_process(last);
        for document in &last {
            let can_comply = document.process.update(|state| {
                state.dismissed |= state.exit.is_none();
                !state.is_unresponsive() && state.dialog.is_none()
            });
            if can_comply && document.is_page() {
                document.send(BrowserToRenderer::Unload)
            } else {
                document.process.dismiss()
            }
            self.stop_steering(document);
        }
        let deadline = Deadline::after(EXIT_TIMEOUT);
        for process in last.iter().map(|document| &document.process) {
            if process.wait(deadline, |state| state.exit).is_none() {
                process.dismiss();
            }
            process.wait_until_gone();
        }
    }
}

/// The navigation has failed, and the document stays.
fn stay(document: &Arc<Document>, why: Phrase) {
    document.tell(Event::Notice(why));
    release(document);
}

/// The document and its parent need wait for no navigation.
fn release(document: &Arc<Document>) {
    if document.is_unloaded() {
        return;
    }
    document.tell_driver(Driving::Stayed);
    document.send(BrowserToRenderer::NavigationFailed);
    document.disturb();
    document.parent.iter().for_each(|parent| parent.notify(FrameNews::Frame(document.navigable, FrameEvent::Stopped)));
}
