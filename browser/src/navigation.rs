//! Giving a tab a document. Each document gets a process of its own, so a process has one origin for life.

use crate::navigable::{self, Navigable};
use crate::process::{EXIT_TIMEOUT, Kind, Process, supervisor};
use crate::{Browser, Document, Event, Page, Result, Tab, Target, collector};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tabscope_network::{AddressSpace, Client, Loaded};
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{BrowserToRenderer, DocumentInit, Finding, Navigation, RunPlan};
use tabscope_protocol::net::Head;
use tabscope_protocol::os::Deadline;
use tabscope_protocol::schedule::Name;
use tabscope_protocol::text::{clip, file_name, without_url_passwords};
use tabscope_protocol::{Bytes, TabId, trace};
use tabscope_words::{Phrase, say};

pub enum Move {
    /// Where the user wants to go.
    Go(Target),
    /// Where the page wants to go.
    Follow(Navigation),
    Traverse(i32),
}

/// A process, and what it is about to be told to run.
struct Prepared {
    process: Arc<Process>,
    target: Target,
    client: Client,
    start: BrowserToRenderer,
    events: Vec<Event>,
}

fn cannot_open(page: &Page, why: Phrase) -> Phrase {
    // A file's path is what the user typed.
    let path = page.url.to_file_path().ok().filter(|_| page.url.scheme() == "file");
    let target =
        path.map_or_else(|| without_url_passwords(page.url.as_str()).into(), |path| path.display().to_string());
    say!("tab.cannot-open", target = clip(&target, 200), why)
}

/// What the user should know of a document before it runs.
fn remarks(head: &Head, page: &Page, content_type: &str) -> Vec<Event> {
    let (file, mut events) = (file_name(head.url.as_str()), Vec::new());
    let is_only_shown = page.script.is_none() && !content_type.to_lowercase().contains("html");
    if head.status >= 400 {
        let url = without_url_passwords(head.url.as_str());
        events.push(Event::Notice(say!("tab.status", status = head.status, text = head.status_text, url)));
    } else if is_only_shown && head.url.scheme() == "file" && !content_type.starts_with("image/") {
        events.push(Event::Notice(say!("tab.shown-as-text", file)));
    }
    events.extend(is_only_shown.then_some(Event::Finding(Finding::LeftOut(LeftOut::NotHtml(file)))));
    events
}

impl Browser {
    /// Gets the process and the document, side by side.
    fn prepare(&self, target: Target, post: Option<(String, Bytes)>, asker: &Client) -> Result<Prepared> {
        let page = match target {
            Target::Page(page) => Page { url: self.with_server_port(page.url.clone()), ..page },
            Target::Node(ref script) => {
                let process =
                    supervisor::spawn(self, if script.foreground { Kind::ForegroundNode } else { Kind::Node })
                        .wait()?;
                let start = BrowserToRenderer::RunScript(Box::new(script.clone()));
                return Ok(Prepared { process, target, client: Client::node(), start, events: Vec::new() });
            }
        };
        let starting = supervisor::spawn(self, Kind::Renderer);
        let loaded = match page.body.clone() {
            Some(body) => {
                let head = Head::local(page.url.clone(), tabscope_network::content_type_of_file(&page.url));
                Ok(Loaded { head, body, address_space: AddressSpace::Loopback })
            }
            None => {
                self.wait_for_the_server();
                self.network.load_document(asker, &page.url, post)
            }
        };
        let process = starting.wait()?;
        let is_document = |loaded: Loaded| match loaded.head.status {
            status @ (204 | 205) => Err(say!("tab.no-content", status)),
            _ => Ok(loaded),
        };
        let loaded = loaded.and_then(is_document).inspect_err(|_| process.dismiss());
        let Loaded { head, body, address_space } = loaded.map_err(|why| cannot_open(&page, why))?;

        let (mut url, content_type) = (head.url.clone(), head.header("content-type").unwrap_or("text/html"));
        url.set_fragment(head.url.fragment().or(page.url.fragment()));
        let init = DocumentInit {
            url: url.clone(),
            content_type: content_type.into(),
            body: Bytes(body),
            referrer: asker.referrer_for(&url).unwrap_or_default(),
            history: (0, 0),
            run_script: page.script,
            plan: RunPlan::default(),
        };
        Ok(Prepared {
            process,
            events: remarks(&head, &page, content_type),
            client: Client::page(url.clone(), address_space),
            target: Target::Page(Page { url, ..page }),
            start: BrowserToRenderer::LoadDocument(Box::new(init)),
        })
    }

    /// Sends the navigable's new document to its process.
    fn commit(&self, state: &navigable::State, mut start: BrowserToRenderer, events: Vec<Event>, plan: RunPlan) {
        let (document, process) = (&state.document, &state.document.process);
        process.update(|state| state.replies.extend(plan.commands.iter().map(|(id, _)| (*id, None))));
        let plan = self.steered_plan(plan);
        match &mut start {
            BrowserToRenderer::LoadDocument(init) => {
                (init.history, init.plan) =
                    ((state.position as u32, (state.history.len() - state.position - 1) as u32), plan)
            }
            BrowserToRenderer::RunScript(script) => script.plan = plan,
            _ => {}
        }
        collector::label(process.pid, document.tab_id, &state.history[state.position].address());
        events.into_iter().for_each(|event| document.tell(event));
        self.start_steering(document);
        process.host(document.clone());
        document.send(start);
        self.activity.fetch_add(1, Relaxed);
    }

    /// Returns once the document is on its way to its process.
    pub fn open(self: &Arc<Self>, target: Target, plan: RunPlan) -> Result<Arc<Tab>> {
        let Prepared { process, target, client, start, events } = self.prepare(target, None, &Client::user())?;
        let _held = self.hold_clock();
        self.wait_for_the_time();
        let id = if plan.is_server { TabId::SERVER } else { TabId(self.last_tab.fetch_add(1, Relaxed) + 1) };
        let tab = Arc::new_cyclic(|tab| {
            Tab::new(id, Navigable::new(Document::new(self, tab.clone(), id, process, client), target), &plan)
        });
        self.tabs.lock().insert(id, tab.clone());
        // Saved tokens hold names that descend from the default one.
        let root = if id == TabId(1) { Name::default() } else { Name::default().child("tab", id.0) };
        self.commit(&tab.navigable.state.lock(), start, events, RunPlan { root, ..plan });
        Ok(tab)
    }

    /// Navigates for the user, and drops whatever the page has asked for.
    pub fn navigate(self: &Arc<Self>, tab: &Arc<Tab>, to: Move) -> Result<()> {
        tab.navigable.state.lock().queued = None;
        let _held = self.hold_clock();
        self.perform(tab, to, None)
    }

    /// Navigates for the page. It starts a thread, since the reader thread must not wait.
    pub(crate) fn navigate_soon(self: &Arc<Self>, tab: &Arc<Tab>, from: &Document, to: Move) {
        let mut state = tab.navigable.state.lock();
        if state.document.id != from.id || from.process.state().dismissed {
            return;
        }
        state.queued = Some(to);
        if state.navigating {
            return;
        }
        let (browser, own_tab, cause, held) = (self.clone(), tab.clone(), trace::cause(), self.hold_clock());
        let started = std::thread::Builder::new().name("navigation".into()).spawn(move || {
            trace::set_cause(cause);
            browser.follow_the_page(&own_tab);
            drop(held);
        });
        state.navigating = started.is_ok();
        started.err().into_iter().for_each(|error| self.stay(from, error.into()));
    }

    fn stay(&self, document: &Document, why: Phrase) {
        document.tell(Event::Notice(why));
        document.send(BrowserToRenderer::NavigationFailed);
        self.steer(|steering| steering.disturb(document.tab_id));
    }

    fn follow_the_page(self: &Arc<Self>, tab: &Arc<Tab>) {
        loop {
            let mut state = tab.navigable.state.lock();
            let (Some(to), from) = (state.queued.take(), state.document.clone()) else {
                state.navigating = false;
                tab.navigable.navigation_ended.notify_all();
                return;
            };
            drop(state);
            self.perform(tab, to, Some(&from)).unwrap_or_else(|why| self.stay(&from, why));
        }
    }

    fn perform(self: &Arc<Self>, tab: &Arc<Tab>, to: Move, asker: Option<&Document>) -> Result<()> {
        let state = tab.navigable.state.lock();
        let (old, here) = (state.document.clone(), state.position);
        let (target, post, client, position, is_new) = match to {
            Move::Go(target) => (target, None, Client::user(), here + 1, true),
            Move::Follow(Navigation { url, replace, post }) => {
                let client = old.client().navigating(state.origins());
                (Target::Page(Page::at(url)), post, client, here + usize::from(!replace), !replace)
            }
            Move::Traverse(delta) => {
                let position =
                    here.checked_add_signed(delta as isize).filter(|position| *position < state.history.len());
                let position = position.ok_or_else(|| say!("tab.no-entry"))?;
                (state.history[position].clone(), None, Client::user(), position, false)
            }
        };
        drop(state);

        let Prepared { process, target, client, start, events } = self.prepare(target, post, &client)?;
        let is_overtaken =
            |state: &navigable::State| asker.is_some() && (state.queued.is_some() || state.document.id != old.id);
        if is_overtaken(&tab.navigable.state.lock()) {
            process.dismiss();
            return Ok(());
        }
        self.wait_for_the_time();
        self.unload(std::slice::from_ref(&old));
        let mut state = tab.navigable.state.lock();
        if state.closed {
            process.dismiss();
            return Ok(());
        }
        // The page may have got itself a new document meanwhile.
        state.document.process.dismiss();
        (state.document, state.queued) = (Document::new(self, Arc::downgrade(tab), tab.id, process, client), None);
        state.enter(position, is_new, target);
        self.commit(&state, start, events, tab.plan_for_next_document(&old, &state.document));
        Ok(())
    }

    pub fn close(&self, tabs: &[Arc<Tab>]) {
        self.unload(&tabs.iter().map(|tab| tab.navigable.mark_closed()).collect::<Vec<_>>());
        self.tabs.lock().retain(|_, open| !tabs.iter().any(|tab| tab.id == open.id));
    }

    /// Returns once their processes are gone.
    fn unload(&self, documents: &[Arc<Document>]) {
        for document in documents {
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
        for Document { process, .. } in documents.iter().map(|document| &**document) {
            if process.wait(deadline, |state| state.exit).is_none() {
                process.dismiss();
            }
            process.wait_until_gone();
        }
    }
}
