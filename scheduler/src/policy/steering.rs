//! Lets the tabs of one browser run one task at a time, on one virtual clock and under one schedule.
//!
//! A child that runs no task sends an `Offer`. Once all have, one of them gets a `Turn`. This is only the
//! state of that exchange: the browser process feeds it, and carries out the `Order`s that it gives.

use super::driver::Driver;
use super::follower::Follower;
use super::priorities::{Priorities, Ranking};
use super::server::Server;
use crate::MILLISECOND;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::TabId;
use tabscope_protocol::schedule::{Enabled, Event, Grant, Name, Offer, Rank, Role, Schedule, Step, Turn};
use tabscope_words::Phrase;

/// A process, by the tab that it was started for and its number among that tab's processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seat {
    pub tab: TabId,
    pub number: u32,
}

impl Seat {
    const SERVER: Seat = Seat { tab: TabId::SERVER, number: 0 };
    /// A test has no process here, so no member has this seat.
    const TEST: Seat = Seat { tab: TabId(u32::MAX), number: 0 };
}

#[derive(Debug, PartialEq)]
pub enum Order {
    Send(Seat, Turn),
    /// A choice has been made, and its task is starting.
    Stepped(Seat, Step),
    /// The program has left the schedule. The run goes on in the natural order.
    Mismatch(Seat, Phrase),
    /// Let all that is on its way to and from the server arrive, and then call `settled`.
    Settle,
    /// The tab waits for an answer that the server will never give.
    Stuck(Seat),
}

#[derive(Default)]
struct Member {
    round: u32,
    /// None while it may be running.
    enabled: Option<Vec<Enabled>>,
    /// It is hung, stopped or blocked on the user, so the others do not wait for it.
    is_absent: bool,
    is_waiting: bool,
    /// In the middle of its task, it is blocked until the server answers.
    has_lent_its_turn: bool,
    has_every_turn: bool,
    /// Its documents may reach each other through the browser process, so it never gets every turn.
    is_shared: bool,
    /// Its clock may be ahead of the shared one.
    is_ahead: bool,
    /// The choice behind the turn of that round, until it takes the turn or offers again. It may take it just as it is
    /// being disturbed.
    granted: Option<(u32, Step)>,
}

pub struct Steering {
    /// With no schedule, children offer only their natural choice.
    follower: Option<Follower>,
    /// Picks in the follower's place.
    ranking: Option<Ranking>,
    members: BTreeMap<Seat, Member>,
    server: Option<Server>,
    driver: Option<Driver>,
    now: u64,
    /// While the browser process is about to change what is enabled, no one gets a turn.
    pauses: usize,
    orders: Vec<Order>,
}

/// The events that a schedule may hold back, with their places.
fn choices(all: &[(Seat, Enabled)]) -> (Vec<usize>, Vec<Arc<Event>>) {
    let choice = |(place, (_, enabled)): (usize, &(Seat, Enabled))| match &enabled.role {
        Role::Choice(event) => Some((place, event.clone())),
        _ => None,
    };
    all.iter().enumerate().filter_map(choice).unzip()
}

impl Steering {
    pub fn new(schedule: Option<&Schedule>, priorities: Option<Priorities>) -> Steering {
        let (follower, ranking) = (schedule.map(Follower::new), priorities.map(Ranking::new));
        Steering {
            follower,
            ranking,
            members: BTreeMap::new(),
            server: None,
            driver: None,
            now: 0,
            pauses: 0,
            orders: Vec::new(),
        }
    }

    /// There is a new process. Gives the turn that must reach it before its document does.
    pub fn join(&mut self, seat: Seat) -> Turn {
        self.end_solo();
        self.members.insert(seat, Member::default());
        if seat == Seat::SERVER {
            self.server = Some(Server::new());
        }
        Turn { round: 0, now: self.now, grant: Grant::Nothing }
    }

    /// The process has another document.
    pub fn share(&mut self, seat: Seat) {
        self.members.entry(seat).and_modify(|member| member.is_shared = true);
        self.disturb(seat);
    }

    pub fn leave(&mut self, seat: Seat) {
        self.members.remove(&seat);
        self.server.take_if(|_| seat == Seat::SERVER);
    }

    /// From now on a test drives the pages, and this is its schedule.
    pub fn begin_test(&mut self, schedule: &Schedule) {
        self.follower = Some(Follower::new(schedule));
        self.driver.get_or_insert_default();
    }

    /// `change` also gets the time.
    pub fn change_driver(&mut self, change: impl FnOnce(&mut Driver, u64)) {
        if let Some(driver) = &mut self.driver {
            change(driver, self.now);
        }
    }

    /// One for each delay of the schedule.
    pub fn delayed_events(&self) -> Vec<Name> {
        self.follower.iter().flat_map(Follower::delayed_events).collect()
    }

    pub fn end_action(&mut self, action: Name) {
        self.follower.iter_mut().for_each(|follower| follower.set_ran(action, true));
    }

    pub fn note_traffic(&mut self) {
        self.server.iter_mut().for_each(|server| server.has_traffic = true);
    }

    pub fn lend_turn(&mut self, seat: Seat) {
        self.members.entry(seat).and_modify(|member| member.has_lent_its_turn = true);
    }

    pub fn return_turn(&mut self, seat: Seat) {
        self.members.entry(seat).and_modify(|member| member.has_lent_its_turn = false);
    }

    pub fn settled(&mut self, is_awaited: bool) {
        self.server.iter_mut().for_each(|server| (server.is_settling, server.is_awaited) = (false, is_awaited));
        self.members.keys().copied().collect::<Vec<_>>().into_iter().for_each(|seat| self.disturb(seat));
    }

    /// True too if there is no server.
    pub fn is_server_at_rest(&self) -> bool {
        self.server.as_ref().is_none_or(Server::is_at_rest)
    }

    pub fn pause(&mut self) {
        self.pauses += 1;
        self.server.iter_mut().for_each(|server| server.is_idle = false);
        self.end_solo();
    }

    /// A process that has every turn must ask again.
    fn end_solo(&mut self) {
        let soloist = self.members.iter().find(|(_, member)| member.has_every_turn);
        soloist.map(|(seat, _)| *seat).into_iter().for_each(|seat| self.disturb(seat));
    }

    /// False while a process that had every turn has yet to say how far it moved the clock.
    pub fn knows_the_time(&self) -> bool {
        self.members.values().all(|member| !member.is_ahead || member.is_absent)
    }

    pub fn resume(&mut self) {
        self.pauses -= 1;
    }

    pub fn set_absent(&mut self, seat: Seat, is_absent: bool) {
        self.members.entry(seat).and_modify(|member| member.is_absent = is_absent);
    }

    /// The process has been sent something that its last offer cannot include.
    pub fn disturb(&mut self, seat: Seat) {
        self.grant(seat, Grant::Nothing, None);
    }

    pub fn offer(&mut self, seat: Seat, offer: Offer) {
        if let Some(member) = self.members.get_mut(&seat).filter(|member| member.round == offer.round) {
            (member.enabled, member.granted, member.is_ahead) = (Some(offer.enabled), None, false);
            (member.is_waiting, member.has_lent_its_turn) = (offer.is_waiting, false);
            self.now = self.now.max(offer.now);
        }
    }

    pub fn note_turn_taken(&mut self, seat: Seat, round: u32) {
        let taken = self.members.get_mut(&seat).and_then(|member| member.granted.take_if(|(own, _)| *own == round));
        if let Some((_, step)) = taken {
            self.commit(seat, step);
        }
    }

    /// For a choice that a process meets in the middle of its turn. There is at least one option.
    pub fn choose(&mut self, seat: Seat, options: Vec<(Arc<Event>, u64)>) -> usize {
        let (options, times): (Vec<_>, Vec<_>) = options.into_iter().unzip();
        let chosen = self.pick(&options, &times, true).unwrap_or_else(|| self.give_up(seat, &options[0]));
        self.commit(
            seat,
            Step {
                tabs: vec![seat.tab; options.len()],
                agents: vec![Name::default(); options.len()],
                options,
                chosen,
                times,
                awaits_the_network: false,
            },
        );
        chosen
    }

    /// At the end of the run: what is wrong, if the schedule names events that never came.
    pub fn check_schedule_was_used(&mut self) -> Option<Phrase> {
        self.follower.as_mut()?.check_all_used()
    }

    /// Gives out the next turn if it is time for one.
    pub fn take_orders(&mut self) -> Vec<Order> {
        let has_stopped = |member: &Member| member.enabled.is_some() || member.is_absent || member.has_lent_its_turn;
        if self.members.values().all(has_stopped) {
            if self.server.is_some() {
                self.decide_with_server();
            } else if self.pauses == 0 && self.members.values().all(|member| !member.has_lent_its_turn) {
                if self.driver.is_some() { self.decide_with_driver() } else { self.decide() }
            }
        }
        self.driver.iter_mut().for_each(Driver::forget_last_look);
        std::mem::take(&mut self.orders)
    }

    fn decide_with_server(&mut self) {
        let are_pages_held = self.pauses > 0 || self.members.values().any(|member| member.has_lent_its_turn);
        let Some(server) = self.server.as_mut().filter(|server| !server.is_settling) else { return };
        if std::mem::take(&mut server.has_traffic) {
            (server.is_settling, server.is_idle) = (true, false);
            return self.orders.push(Order::Settle);
        }
        server.runs_alone |= are_pages_held;
        let (runs_alone, orders) = (server.runs_alone, self.orders.len());
        self.decide();
        let is_idle = self.orders.len() == orders;
        let Some(server) = &mut self.server else { return };
        if is_idle && runs_alone && !are_pages_held {
            server.runs_alone = false;
            return self.decide_with_server();
        }
        let is_news = !std::mem::replace(&mut server.is_idle, is_idle) && is_idle && !runs_alone;
        let stuck = self.pages().find(|(_, page)| page.is_waiting && is_news).map(|(seat, _)| Order::Stuck(seat));
        self.orders.extend(stuck);
    }

    fn decide_with_driver(&mut self) {
        let (all, awaits_the_network) = (self.gather(), self.awaits_the_network());
        let (Some(driver), Some(follower)) = (&mut self.driver, &self.follower) else { return };
        let enabled: Vec<_> = all.iter().map(|(_, enabled)| enabled).collect();
        let Some(picked) = driver.pick(&enabled, &mut self.now, |event| follower.holds(event), awaits_the_network)
        else {
            return;
        };
        match (all[picked].0, self.step(&all, picked)) {
            (Seat::TEST, Some(step)) => {
                let action = step.options[step.chosen].name;
                self.commit(Seat::TEST, step);
                self.follower.iter_mut().for_each(|follower| follower.set_ran(action, false));
            }
            (seat, step) => self.grant(seat, Grant::Task(all[picked].1.task), step),
        }
    }

    /// The choice of that one among all. None if it is not a choice.
    fn step(&self, all: &[(Seat, Enabled)], picked: usize) -> Option<Step> {
        let (places, options) = choices(all);
        let chosen = places.iter().position(|place| *place == picked)?;
        let of = |place: &usize| (all[*place].1.agent, all[*place].1.time.max(self.now), all[*place].0.tab);
        let (agents, times, tabs) = places.iter().map(of).collect();
        Some(Step { options, chosen, agents, times, tabs, awaits_the_network: self.awaits_the_network() })
    }

    fn awaits_the_network(&self) -> bool {
        self.members.values().any(|member| member.is_waiting)
    }

    fn pages(&self) -> impl Iterator<Item = (Seat, &Member)> {
        self.members.iter().filter(|(seat, _)| **seat != Seat::SERVER).map(|(seat, member)| (*seat, member))
    }

    /// All that is enabled, in the natural order, up to the end of the run.
    fn gather(&self) -> Vec<(Seat, Enabled)> {
        let present = self.members.iter().filter(|(_, member)| !member.is_absent);
        let offered = present.flat_map(|(seat, member)| member.enabled.iter().flatten().map(|it| (*seat, it.clone())));
        let action = self.driver.as_ref().and_then(Driver::action).map(|action| (Seat::TEST, action.clone()));
        let mut all: Vec<_> = offered.chain(action).collect();
        if let Some(server) = &self.server {
            let pages_go_on =
                self.pages().any(|(_, page)| page.is_waiting || page.enabled.iter().flatten().count() > 0);
            all.retain(|(seat, it)| match *seat {
                Seat::SERVER => server.allows(it, self.now, pages_go_on),
                _ => !server.runs_alone,
            });
        }
        // Within one millisecond the tabs go in their order, so that each finishes what it has begun.
        all.sort_by_key(|(seat, enabled)| match enabled.rank {
            Rank::Future(due) if due > self.now => (Rank::Future(due), *seat),
            Rank::Ready(due) | Rank::Future(due) => (Rank::Ready(due / MILLISECOND), *seat),
            rank => (rank, *seat),
        });
        let end = all.iter().position(|(_, enabled)| enabled.role == Role::EndOfRun);
        let mut place = 0..;
        all.retain(|(_, it)| end.is_none_or(|end| place.next() <= Some(end)) || it.rank == Rank::Last);
        all
    }

    fn decide(&mut self) {
        let all = self.gather();
        let Some((first_seat, first)) = all.first() else { return };
        if self.follower.is_none() && self.members.len() == 1 && !self.members[first_seat].is_shared {
            return self.grant(*first_seat, Grant::All, None);
        }
        let (places, options) = choices(&all);
        if options.is_empty() {
            return self.grant(*first_seat, Grant::Task(first.task), None);
        }
        let times: Vec<_> = places.iter().map(|place| all[*place].1.time.max(self.now)).collect();
        // What the schedule holds back can go on waiting for the pages.
        let must = self.server.as_ref().is_none_or(|server| !server.runs_alone || server.is_awaited);
        let picked = self.pick(&options, &times, must);
        let awaits_outside = all.iter().any(|(_, enabled)| matches!(enabled.rank, Rank::Overdue | Rank::Outside));
        let keeps_its_place = |role: &Role| {
            matches!(role, Role::Fixed | Role::Call) || (*role == Role::CommandTimeout && !awaits_outside)
        };
        let ahead = &all[..picked.map_or(all.len(), |picked| places[picked])];
        if let Some((seat, fixed)) = ahead.iter().find(|(_, enabled)| keeps_its_place(&enabled.role)) {
            return self.grant(*seat, Grant::Task(fixed.task), None);
        }
        if picked.is_none() && !must {
            return;
        }
        let chosen = picked.unwrap_or_else(|| self.give_up(*first_seat, &options[0]));
        let (seat, enabled) = &all[places[chosen]];
        self.grant(*seat, Grant::Task(enabled.task), self.step(&all, places[chosen]));
    }

    fn grant(&mut self, seat: Seat, grant: Grant, granted: Option<Step>) {
        let Some(member) = self.members.get_mut(&seat) else { return };
        if let (Some(server), Grant::Task(_)) = (&mut self.server, grant) {
            server.last_use = if seat == Seat::SERVER { server.last_use } else { self.now };
        }
        let (round, has_every_turn) = (member.round.wrapping_add(1), grant == Grant::All);
        *member = Member {
            round,
            enabled: None,
            granted: granted.map(|step| (round, step)).or(member.granted.take()),
            has_every_turn,
            is_ahead: member.is_ahead || has_every_turn,
            ..*member
        };
        self.orders.push(Order::Send(seat, Turn { round, now: self.now, grant }));
    }

    fn pick(&self, options: &[Arc<Event>], times: &[u64], must: bool) -> Option<usize> {
        match (&self.ranking, &self.follower) {
            (Some(ranking), Some(follower)) => follower.pick(options, must).map(|_| ranking.pick(options, times)),
            (None, Some(follower)) => follower.pick(options, must),
            (_, None) => Some(0),
        }
    }

    fn give_up(&mut self, seat: Seat, held: &Event) -> usize {
        self.orders.extend(self.follower.as_mut().map(|follower| Order::Mismatch(seat, follower.give_up(held))));
        0
    }

    fn commit(&mut self, seat: Seat, step: Step) {
        if let Some(follower) = &mut self.follower {
            self.ranking.iter_mut().for_each(|ranking| ranking.commit(&step));
            follower.commit(&step.options, step.chosen);
            self.orders.push(Order::Stepped(seat, step));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tabscope_protocol::Id;
    use tabscope_protocol::label::Kind;
    use tabscope_protocol::schedule::Delay;

    /// Each tab has one timer, whose name and task are the tab's number. Gives the order in which they run.
    fn run(delays: &[Delay], deadlines: &[u64]) -> (Vec<u32>, Option<Phrase>) {
        let mut steering = Steering::new(Some(&Schedule(delays.into())), None);
        (1..).zip(deadlines).for_each(|(tab, _)| _ = steering.join(Seat { tab: TabId(tab), number: 0 }));
        for (tab, ms) in (1..).zip(deadlines) {
            assert_eq!(steering.take_orders(), [], "no one runs before all have offered");
            let role = Role::Choice(Arc::new(Event::new(Name(tab), Kind::Timeout.into(), None)));
            let timer =
                Enabled { task: Id(tab.into()), agent: Name(0), rank: Rank::Future(ms * MILLISECOND), time: 0, role };
            steering.offer(
                Seat { tab: TabId(tab), number: 0 },
                Offer { round: 0, now: 0, enabled: vec![timer], is_waiting: false },
            );
        }
        let (mut ran, mut mismatch) = (Vec::new(), None);
        for _ in deadlines {
            for order in steering.take_orders() {
                match order {
                    Order::Send(seat, Turn { round, now, .. }) => {
                        ran.push(seat.tab.0);
                        steering.note_turn_taken(seat, round);
                        steering.offer(seat, Offer { round, now, enabled: Vec::new(), is_waiting: false });
                    }
                    Order::Mismatch(_, why) => mismatch = Some(why),
                    _ => {}
                }
            }
        }
        (ran, mismatch.or_else(|| steering.check_schedule_was_used()))
    }

    #[test]
    fn tabs_share_one_clock() {
        assert_eq!(run(&[], &[30, 10, 20]), (vec![2, 3, 1], None));
    }

    #[test]
    fn one_tabs_event_can_wait_for_anothers() {
        assert_eq!(run(&[Delay { event: Name(1), until: Some(Name(2)) }], &[1, 2, 3]), (vec![2, 1, 3], None));
        assert_eq!(run(&[Delay { event: Name(1), until: None }], &[1, 2, 3]), (vec![2, 3, 1], None));
    }

    #[test]
    fn a_schedule_for_another_program_is_noticed() {
        assert!(run(&[Delay { event: Name(1), until: Some(Name(9)) }], &[1, 2]).1.is_some());
        assert!(run(&[Delay { event: Name(9), until: None }], &[1, 2]).1.is_some());
    }
}
