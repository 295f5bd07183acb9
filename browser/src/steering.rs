//! Connects the scheduler to the children that it steers. On real time there is nothing to do here.

use crate::process::Process;
use crate::{Browser, COMMAND_TIMEOUT, Document, Event, Options};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tabscope_protocol::TabId;
use tabscope_protocol::messages::{BrowserToRenderer, Finding, RunPlan};
use tabscope_protocol::schedule::{Grant, Name, Schedule, Turn};
use tabscope_protocol::settings::Policy;
use tabscope_scheduler::policy::{Driver, Order, Seat, Steering};
use tabscope_words::Phrase;

/// Lets a child run in its natural order, with no one to ask.
const FREE: Turn = Turn { round: u32::MAX, now: 0, grant: Grant::All };

/// With no schedule, one slow server does not hold up the other tabs for longer.
const LONGEST_HOLD: Duration = Duration::from_secs(2);
/// A test may hold a navigation back itself, and go on meanwhile.
const LONGEST_HOLD_OF_A_TEST: Duration = Duration::from_millis(500);
/// How long a tab gets to end its task and say what its clock reads.
const REPORT_TIMEOUT: Duration = Duration::from_millis(200);

pub struct Steerer {
    steering: Steering,
    processes: BTreeMap<Seat, Arc<Process>>,
}

impl Steerer {
    pub fn new(options: &Options) -> Option<Steerer> {
        let schedule = match options.settings.policy {
            Policy::RealTime => return None,
            _ if options.host.as_ref().is_some_and(|host| host.steering.is_some()) => return None,
            Policy::VirtualTime => None,
            Policy::Schedule => Some(&options.schedule),
        };
        Some(Steerer { steering: Steering::new(schedule, options.priorities.clone()), processes: BTreeMap::new() })
    }

    fn seat_of(&self, document: &Document) -> Option<Seat> {
        self.processes.iter().find(|(_, process)| process.id == document.process.id).map(|(seat, _)| *seat)
    }
}

/// While it lives, no task starts on virtual time.
pub struct HeldClock(Option<Box<dyn FnOnce() + Send>>);

impl Drop for HeldClock {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(|release| release());
    }
}

impl Browser {
    /// A host that has a scheduler steers the tabs of its guests too.
    fn steering_browser(&self) -> &Browser {
        self.options.host.as_deref().filter(|host| host.steering.is_some()).unwrap_or(self)
    }

    /// For the host of a test's contexts. Gives the number of tabs that earlier tests have opened.
    pub fn begin_test(&self, schedule: &Schedule) -> u32 {
        let tabs = self.last_tab.load(Relaxed);
        self.tabs_before.store(tabs, Relaxed);
        self.steer(|steering| steering.begin_test(schedule));
        tabs
    }

    pub(crate) fn number_in_schedules(&self, tab: TabId) -> u32 {
        tab.0.wrapping_sub(self.steering_browser().tabs_before.load(Relaxed))
    }

    /// `change` also gets the time.
    pub fn steer_driver(&self, change: impl FnOnce(&mut Driver, u64)) {
        self.steer(|steering| steering.change_driver(change));
    }

    pub fn end_action(&self, action: Name) {
        self.steer(|steering| steering.end_action(action));
    }

    /// Makes a change, and then carries out what the scheduler decides.
    fn with_steerer<T>(&self, change: impl FnOnce(&mut Steerer) -> T) -> Option<T> {
        let mut steerer = self.steering_browser().steering.as_ref()?.lock();
        let result = change(&mut steerer);
        for order in steerer.steering.take_orders() {
            match order {
                Order::Send(seat, turn) => steerer.processes[&seat].send(None, BrowserToRenderer::Turn(turn)),
                Order::Stepped(seat, step) => self.tell(seat.tab, Event::Step(step)),
                Order::Mismatch(seat, why) => self.tell(seat.tab, Event::Mismatch(why)),
                Order::Settle => self.server.get().into_iter().for_each(|server| server.settle()),
                Order::Stuck(seat) => self.tell(seat.tab, Event::Finding(Finding::Stuck)),
            }
        }
        self.steered.notify_all();
        Some(result)
    }

    pub(crate) fn steer<T>(&self, change: impl FnOnce(&mut Steering) -> T) -> Option<T> {
        self.with_steerer(|steerer| change(&mut steerer.steering))
    }

    /// For what a document says. None once its process is being ended.
    pub(crate) fn steer_for<T>(&self, document: &Document, change: impl FnOnce(&mut Steering, Seat) -> T) -> Option<T> {
        self.with_steerer(|steerer| steerer.seat_of(document).map(|seat| change(&mut steerer.steering, seat)))?
    }

    /// Adds what a child must know of the schedule.
    pub(crate) fn steered_plan(&self, plan: RunPlan) -> RunPlan {
        let held: Vec<_> = self.steer(|steering| steering.delayed_events()).unwrap_or_default();
        RunPlan {
            is_reordered: !held.is_empty() || self.options.priorities.is_some(),
            held,
            server_ports: self.server_ports(),
            ..plan
        }
    }

    pub(crate) fn start_steering(&self, document: &Arc<Document>) {
        // With no schedule, Node's loop keeps its own clock, and has nothing to say to a page.
        let is_steered = document.is_page() || self.options.settings.policy == Policy::Schedule;
        self.with_steerer(|steerer| {
            if let Some(seat) = steerer.seat_of(document) {
                return steerer.steering.share(seat);
            }
            let mut seat = Seat { tab: document.tab_id, number: 0 };
            while steerer.processes.contains_key(&seat) {
                seat.number += 1;
            }
            steerer.processes.insert(seat, document.process.clone());
            let turn = if is_steered { steerer.steering.join(seat) } else { FREE };
            document.process.send(None, BrowserToRenderer::Turn(turn));
        });
    }

    /// From now on the document's process runs its tasks without asking for turns.
    pub(crate) fn stop_steering(&self, document: &Document) {
        self.with_steerer(|steerer| {
            if let Some(seat) = steerer.seat_of(document) {
                steerer.steering.leave(seat);
                steerer.processes.remove(&seat);
                document.process.send(None, BrowserToRenderer::Turn(FREE));
            }
        });
    }

    /// After `hold_clock`, so that the next document starts where the clock really stands.
    pub(crate) fn wait_for_the_time(&self) {
        if let Some(steerer) = &self.steering {
            self.steered.wait_while_for(&mut steerer.lock(), |it| !it.steering.knows_the_time(), REPORT_TIMEOUT);
        }
        self.wait_for_the_server();
    }

    /// Until the script of `--server`, if there is one, has done all that it may do now.
    pub(crate) fn wait_for_the_server(&self) {
        if let Some(steerer) = &self.steering {
            self.steered.wait_while_for(&mut steerer.lock(), |it| !it.steering.is_server_at_rest(), COMMAND_TIMEOUT);
        }
    }

    /// For while a document is on its way, so that real time decides no order.
    pub fn hold_clock(self: &Arc<Self>) -> HeldClock {
        if self.steer(Steering::pause).is_none() {
            return HeldClock(None);
        }
        let browser = self.clone();
        let resume = move || _ = browser.steer(Steering::resume);
        let longest = match &self.options.settings {
            settings if settings.is_driven => LONGEST_HOLD_OF_A_TEST,
            settings if settings.policy == Policy::Schedule => return HeldClock(Some(Box::new(resume))),
            _ => LONGEST_HOLD,
        };
        let (release, released) = crossbeam_channel::bounded::<()>(0);
        std::thread::spawn(move || {
            released.recv_timeout(longest).ok();
            resume();
        });
        HeldClock(Some(Box::new(|| drop(release))))
    }

    /// At the end of a run: what is wrong, if the schedule names events that never came.
    pub fn check_schedule_was_used(&self) -> Option<Phrase> {
        self.steer(Steering::check_schedule_was_used)?
    }
}
