//! An order of events, and what a child and the scheduler in the browser process say to each other about it.

use crate::label::Label;
use crate::{Id, TabId};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A hash of what an event is and of the path of its causes, so it means the same in every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(pub u32);

impl Name {
    /// Saved tokens hold these hashes, so the function (FNV-1a) is part of their format.
    pub fn child(self, spelling: &str, occurrence: u32) -> Name {
        let bytes = self.0.to_le_bytes().into_iter().chain(spelling.bytes()).chain(occurrence.to_le_bytes());
        Name(bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
    }
}

/// Something that can run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub name: Name,
    pub label: Label,
    /// Where the user's source scheduled it, or scheduled its cause. None if no script led to it.
    pub site: Option<Arc<str>>,
    /// The same outside libraries: the site of its nearest cause that the user's own code scheduled.
    pub users_site: Option<Arc<str>>,
    /// The number of the `--do` command that led to it, from 1.
    pub command: Option<u32>,
}

impl Event {
    pub fn new(name: Name, label: Label, site: Option<Arc<str>>) -> Event {
        Event { name, label, users_site: site.clone(), site, command: None }
    }

    /// Whether a library asked for it, with none of the user's code on the stack.
    pub fn is_librarys(&self) -> bool {
        self.site.as_deref().is_some_and(crate::text::is_library)
    }
}

/// `event` may not run before `until` has, or with no `until`, while anything else can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Delay {
    pub event: Name,
    pub until: Option<Name>,
}

/// An order of events, as a list of departures from the natural one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Schedule(pub Vec<Delay>);

/// One choice that a run made.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// All that the platform allowed next, in their natural order.
    pub options: Vec<Arc<Event>>,
    pub chosen: usize,
    /// The agent of each option. Options that could affect the same event loop at once have the same name.
    pub agents: Vec<Name>,
    /// For each option, what the clock reads if it goes next.
    pub times: Vec<u64>,
    pub tabs: Vec<TabId>,
    /// Whether more is on its way.
    pub awaits_the_network: bool,
}

/// An event's place in the natural order. The first goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Rank {
    /// It comes from outside and has waited, so an endless chain of tasks may not starve it.
    Overdue,
    /// It has been ready since that time.
    Ready(u64),
    Idle,
    /// It is on its way from outside.
    Outside,
    /// The clock must jump to that time.
    Future(u64),
    /// Not a task: the end of a phase of Node's loop.
    Last,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// A schedule may hold it back.
    Choice(Arc<Event>),
    /// Its place cannot matter to the program, so it keeps its natural one.
    Fixed,
    /// A test driver's call. It waits for all that is due.
    Call,
    /// A command's timeout. It is not an event of the program, and waits for all that is on its way.
    CommandTimeout,
    /// Nothing that comes after it in the natural order runs.
    EndOfRun,
}

/// An event that could run next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Enabled {
    pub task: Id,
    pub agent: Name,
    pub rank: Rank,
    /// The clock reaches at least this if it goes next.
    pub time: u64,
    pub role: Role,
}

/// From a child that runs no task: all that it could run next, in the natural order.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The round of the last `Turn` that the child has seen.
    pub round: u32,
    /// Its virtual clock.
    pub now: u64,
    pub enabled: Vec<Enabled>,
    /// Whether it also waits for the network.
    pub is_waiting: bool,
}

impl std::fmt::Debug for Offer {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "round {}, {} enabled", self.round, self.enabled.len())
    }
}

/// From the scheduler. Offers of earlier rounds no longer count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub round: u32,
    /// The virtual clock, which all children share.
    pub now: u64,
    pub grant: Grant,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grant {
    /// Run nothing, and offer again.
    Nothing,
    Task(Id),
    /// No schedule steers and no other child competes: run in the natural order until the next turn.
    All,
}
