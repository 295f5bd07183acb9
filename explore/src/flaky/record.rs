//! What one test did under one schedule.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::schedule::{Event, Name, Schedule};

/// Whether the search makes such an event late.
pub fn is_varied(event: &Event) -> bool {
    use Kind::*;
    match event.label.kind {
        // A driver polls with timers of its own, and sends its calls to a worker as messages.
        Timeout | Interval | WorkerMessage => event.site.as_deref().is_some_and(|site| site.contains("://")),
        kind => matches!(
            kind,
            Action
                | Response
                | WorkerScript
                | Navigation
                | MetaRefresh
                | WindowMessage
                | Broadcast
                | Storage
                | SocketOpen
                | SocketMessage
                | DatabaseOpen
                | LockRequest
        ),
    }
}

/// One of the varied events. An action counts once it has ended.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ran {
    pub event: Event,
    /// Counted from the test's first. 0 for an action.
    pub page: u32,
    /// Those that the natural order has before it, and that were still held.
    pub overtook: Vec<Name>,
    /// For an action: whether an event could have come first, had the action been late.
    pub has_rivals: bool,
    /// For an action: the last event that ran while it waited for its turn.
    pub follows: Option<Name>,
}

/// What a driven browser writes down for the search.
#[derive(Serialize, Deserialize)]
pub enum Note {
    /// With its title. What follows belongs to this test.
    Test(String),
    Ran(Ran),
    /// It was overtaken, so it may never run.
    Held(Ran),
    /// The choice that sends this request late.
    Request(Event),
    LeftOut(LeftOut),
}

#[derive(Clone, PartialEq)]
pub enum TestVerdict {
    Passed,
    /// With the start of the error.
    Failed(String),
}

#[derive(Clone)]
pub struct TestRun {
    pub verdict: TestVerdict,
    pub ran: Vec<Ran>,
    held: Vec<Ran>,
    pub requests: Vec<Event>,
    pub left_out: BTreeSet<LeftOut>,
}

impl TestRun {
    pub fn new(verdict: TestVerdict, notes: Vec<Note>) -> TestRun {
        let (ran, held, requests, left_out) = Default::default();
        let mut run = TestRun { verdict, ran, held, requests, left_out };
        for note in notes {
            match note {
                Note::Test(_) => {}
                Note::Ran(ran) => run.ran.push(ran),
                Note::Held(ran) => run.held.push(ran),
                Note::Request(choice) => run.requests.push(choice),
                Note::LeftOut(what) => _ = run.left_out.insert(what),
            }
        }
        run
    }

    pub fn has_passed(&self) -> bool {
        self.verdict == TestVerdict::Passed
    }

    /// Whether each event that the schedule delays has come up.
    pub fn knows_all_of(&self, schedule: &Schedule) -> bool {
        let is_known = |name: Name| self.find(name).is_some() || self.requests.iter().any(|choice| choice.name == name);
        schedule.0.iter().all(|delay| is_known(delay.event))
    }

    pub(super) fn find(&self, name: Name) -> Option<&Ran> {
        self.ran.iter().chain(&self.held).find(|ran| ran.event.name == name)
    }

    /// In their order.
    pub(super) fn overtakers(&self, held: Name) -> Vec<&Ran> {
        self.ran.iter().filter(|ran| ran.overtook.contains(&held)).collect()
    }
}
