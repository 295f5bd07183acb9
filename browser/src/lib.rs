//! The browser process, as a library. It never prints: a front end subscribes to its [`Event`]s.
//!
//! A [`Browser`] has [`Tab`]s. A tab and each of its frames is a navigable, which keeps a history and a current
//! [`Document`]. A document lives in a child process.
//!
//! A child has a reader thread and a writer thread, which serve no one else,
//! so only they ever block on it. A front end that wants something of a child waits on its state, with a deadline.

pub mod collector;
mod compiled;
mod descendants;
mod document;
mod driving;
mod frames;
mod group;
mod guests;
mod inbound;
mod joint_history;
mod listing;
mod navigable;
mod navigation;
pub mod os;
mod picture;
mod ports;
mod preparation;
mod principal;
mod process;
mod relay;
mod server;
mod services;
mod steering;
mod storage;
mod tab;
mod target;
mod task_manager;

pub use compiled::CompiledScripts;
pub use descendants::become_node;
pub use document::Document;
pub use driving::{Driving, Place};
pub use joint_history::History;
pub use listing::{Condition, FrameListing, Listing};
pub use navigation::Move;
pub use process::supervisor::{kill_all_children, run_other_program, suspend_with_children};
pub use process::{Dialog, Exit, NetworkProcess, Zygote, become_child};
pub use tab::{COMMAND_TIMEOUT, Tab};
pub use target::{Page, Target};
pub use task_manager::ProcessListing;

use parking_lot::{Condvar, Mutex, RwLock};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use tabscope_network::{Network, Recording, Replayer};
use tabscope_protocol::left_out::Effect;
use tabscope_protocol::messages::{DialogKind, Finding, Level};
use tabscope_protocol::schedule::{Schedule, Step};
use tabscope_protocol::settings::{Policy, Settings};
use tabscope_protocol::{BrowserId, TabId};
use tabscope_scheduler::policy::Priorities;
use tabscope_words::{Phrase, say};

pub type Result<T> = std::result::Result<T, Phrase>;

/// What happens in a tab. Subscribers get it on the thread that reads from the tab's process.
#[derive(Clone)]
pub enum Event {
    Console(Level, String),
    Dialog(DialogKind, String),
    Unresponsive,
    Responsive,
    Crashed(Phrase),
    /// A frame's process has died, and its tab goes on.
    FrameCrashed {
        url: String,
        reason: Phrase,
    },
    /// A Node script has ended by itself.
    Exited(i32),
    /// From the browser process, about this tab.
    Notice(Phrase),
    /// About the machine. Each is given once.
    Warning(Phrase),
    /// The scheduler has made a choice.
    Step(Step),
    /// The program has left its schedule.
    Mismatch(Phrase),
    Finding(Finding),
    /// A trial is about to do this, or has been refused it.
    Effect(Effect),
    /// Only for a test driver.
    Driving(Arc<Document>, Driving),
}

#[derive(Default)]
pub struct Options {
    pub settings: Settings,
    /// For `Policy::Schedule`.
    pub schedule: Schedule,
    /// They decide the order in place of the schedule.
    pub priorities: Option<Priorities>,
    /// Whoever watches that browser also sees this one. They share the host's network process.
    pub host: Option<Arc<Browser>>,
    /// Whether someone is there to answer dialogs.
    pub attended: bool,
    /// Whether a trial ends when it would do something that cannot be undone.
    pub refuses_effects: bool,
    /// Browsers with the same settings may share one.
    pub zygote: Arc<Zygote>,
    pub network_process: Arc<NetworkProcess>,
    pub compiled: Arc<CompiledScripts>,
    /// Answers requests in place of the network.
    pub recording: Option<Arc<Recording>>,
}

type Subscriber = Box<dyn Fn(&Browser, TabId, &Event) + Send + Sync>;

/// A set of tabs that share cookies and storage. An exploration makes one for each run.
pub struct Browser {
    pub id: BrowserId,
    pub options: Options,
    pub network: Arc<Network>,
    subscribers: RwLock<Vec<Subscriber>>,
    tabs: Mutex<BTreeMap<TabId, Arc<Tab>>>,
    last_tab: AtomicU32,
    /// Those of earlier tests, which do not count in the names of events.
    tabs_before: AtomicU32,
    guests: Mutex<Vec<std::sync::Weak<Browser>>>,
    local_storage: storage::Storage,
    services: services::Services,
    server: OnceLock<Arc<server::Server>>,
    /// None on real time.
    steering: Option<Mutex<steering::Steerer>>,
    /// Told of each change to the steering.
    steered: Condvar,
    /// Grows whenever one tab gives another work, or a tab gets a new document.
    activity: AtomicU64,
    interrupted: AtomicBool,
    openings: frames::Openings,
}

impl Browser {
    pub fn new(mut options: Options) -> Arc<Browser> {
        if let Some(host) = &options.host {
            options.network_process = host.options.network_process.clone();
        }
        let (id, process, is_sandboxed) =
            (BrowserId::next(), options.network_process.clone(), options.settings.sandbox);
        let browser = Arc::new(Browser {
            id,
            network: Arc::new(Network::new(
                Box::new(move || process.line(id, is_sandboxed)),
                options.recording.clone().map(Replayer::new),
                options.settings.policy == Policy::Schedule && !options.settings.is_driven,
            )),
            steering: steering::Steerer::new(&options).map(Mutex::new),
            steered: Condvar::new(),
            server: OnceLock::new(),
            options,
            subscribers: RwLock::default(),
            tabs: Mutex::default(),
            last_tab: AtomicU32::new(0),
            tabs_before: AtomicU32::new(0),
            guests: Mutex::default(),
            local_storage: storage::Storage::default(),
            services: services::Services::default(),
            activity: AtomicU64::new(0),
            interrupted: AtomicBool::new(false),
            openings: frames::Openings::default(),
        });
        browser.join_host();
        browser
    }

    /// A subscriber that blocks holds up the tab, which is how a slow terminal slows a page down.
    pub fn subscribe(&self, subscriber: impl Fn(&Browser, TabId, &Event) + Send + Sync + 'static) {
        self.subscribers.write().push(Box::new(subscriber));
    }

    fn tell(&self, tab: TabId, event: Event) {
        for browser in std::iter::once(self).chain(self.options.host.as_deref()) {
            browser.subscribers.read_recursive().iter().for_each(|subscriber| subscriber(self, tab, &event));
        }
    }

    pub fn tab(&self, tab: TabId) -> Result<Arc<Tab>> {
        self.tabs.lock().get(&tab).cloned().ok_or_else(|| say!("tab.none", tab))
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().values().cloned().collect()
    }

    /// Leaves a number out, so that tabs keep the numbers of their targets when one fails.
    pub fn skip_tab_number(&self) {
        self.last_tab.fetch_add(1, Relaxed);
    }

    /// Waits until every tab is idle or has reached the end of its run. False if one has crashed
    /// instead, or with `give_up_on_hang` has hung.
    pub fn run_to_end(&self, give_up_on_hang: bool) -> bool {
        // A tab that is idle can be given work by one that is not.
        loop {
            let before = self.activity.load(Relaxed);
            // A popup ends with the run of the tabs that the user opened.
            let is_over = |tab: &Tab| tab.is_popup() && self.tabs().iter().any(|it| it.document().has_finished());
            let failures = self
                .tabs()
                .iter()
                .filter(|tab| tab.id != TabId::SERVER && !is_over(tab) && !tab.run_to_end(give_up_on_hang))
                .count();
            self.openings.wait();
            self.wait_for_the_server();
            if self.activity.load(Relaxed) == before {
                return failures == 0;
            }
        }
    }

    /// Sets or clears the mark that ends any wait for a tab. Tells whether it was set.
    pub fn interrupt(&self, interrupted: bool) -> bool {
        self.tabs().iter().for_each(|tab| tab.document().process.update(|state| state.interrupted = interrupted));
        self.interrupted.swap(interrupted, Relaxed)
    }

    /// Ends every child at once, with no `unload`, and waits until all that they said has been passed on.
    pub fn kill_all(&self) {
        self.kill_all_soon().iter().for_each(|document| document.process.wait_until_gone());
    }

    /// The same without waiting.
    pub fn kill_all_soon(&self) -> Vec<Arc<Document>> {
        let tabs = std::mem::take(&mut *self.tabs.lock());
        let navigables = tabs.values().flat_map(|tab| tab.frames().into_iter().chain([tab.navigable.clone()]));
        let documents: Vec<_> = navigables.map(|navigable| navigable.mark_closed()).collect();
        documents.iter().for_each(|document| document.process.dismiss());
        // Last, so that no page sees its requests fail.
        self.server.get().into_iter().for_each(|server| server.disconnect());
        documents
    }
}
