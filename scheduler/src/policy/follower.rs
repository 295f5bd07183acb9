//! Follows a schedule: picks the first option that no delay holds back. With no delays, that is the natural order.

use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use tabscope_protocol::schedule::{Event, Name, Schedule};
use tabscope_protocol::text::file_name;
use tabscope_words::{Phrase, say};

#[derive(Default)]
pub(super) struct Follower {
    /// What each delayed event waits for.
    delays: FxHashMap<Name, Vec<Option<Name>>>,
    /// The events that the schedule names and that the program has not offered yet.
    unseen: FxHashSet<Name>,
    ran: FxHashSet<Name>,
    steps: usize,
    last: Option<Arc<Event>>,
}

impl Follower {
    pub fn new(schedule: &Schedule) -> Follower {
        let mut follower = Follower::default();
        for delay in &schedule.0 {
            follower.delays.entry(delay.event).or_default().push(delay.until);
            follower.unseen.extend(delay.until.into_iter().chain([delay.event]));
        }
        follower
    }

    /// None when every option waits for an event that is not among them.
    /// Unless it `must`, it picks none that waits for as long as anything else can run.
    pub fn pick(&self, options: &[Arc<Event>], must: bool) -> Option<usize> {
        let free = options.iter().position(|event| !self.holds(event));
        free.or_else(|| options.iter().position(|event| must && self.awaited(event.name).all(|until| until.is_none())))
    }

    fn awaited(&self, event: Name) -> impl Iterator<Item = Option<Name>> {
        let delays = self.delays.get(&event).into_iter().flatten().copied();
        delays.filter(|until| until.is_none_or(|until| !self.ran.contains(&until)))
    }

    pub fn delayed_events(&self) -> impl Iterator<Item = Name> {
        self.delays.iter().flat_map(|(event, untils)| untils.iter().map(|_| *event))
    }

    pub fn holds(&self, event: &Event) -> bool {
        self.awaited(event.name).next().is_some()
    }

    /// A test's action has run only once it has ended.
    pub fn set_ran(&mut self, event: Name, has_run: bool) {
        _ = if has_run { self.ran.insert(event) } else { self.ran.remove(&event) };
    }

    pub fn commit(&mut self, options: &[Arc<Event>], chosen: usize) {
        options.iter().for_each(|event| _ = self.unseen.remove(&event.name));
        self.ran.insert(options[chosen].name);
        self.last = Some(options[chosen].clone());
        self.steps += 1;
    }

    /// Says why `held` waits in vain, and goes on in the natural order.
    pub fn give_up(&mut self, held: &Event) -> Phrase {
        self.mismatch(say!("schedule.held-in-vain", event = describe(held)))
    }

    /// At the end of the run.
    pub fn check_all_used(&mut self) -> Option<Phrase> {
        (!self.unseen.is_empty()).then(|| self.mismatch(say!("schedule.unused")))
    }

    fn mismatch(&mut self, why: Phrase) -> Phrase {
        (self.delays, self.unseen) = Default::default();
        match &self.last {
            Some(last) => say!("schedule.mismatch", step = self.steps, event = describe(last), why),
            None => say!("schedule.mismatch-at-start", why),
        }
    }
}

fn describe(event: &Event) -> Phrase {
    let site = event.site.as_ref().map(|site| format!(" ({})", file_name(site)));
    say!("schedule.event", name = event.label.words(), site)
}
