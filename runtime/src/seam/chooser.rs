//! Follows a schedule: picks the first option that no delay holds back.

use crate::browser;
use rustc_hash::FxHashSet;
use std::sync::Arc;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::schedule::{Delay, Event, Name, Schedule, Step};
use tabscope_protocol::text;

#[derive(Default)]
pub struct Chooser {
    delays: Vec<Delay>,
    offered: FxHashSet<Name>,
    ran: FxHashSet<Name>,
    steps: usize,
    last: Option<Arc<Event>>,
}

impl Chooser {
    pub fn follow(&mut self, schedule: Schedule) {
        self.delays = schedule.0;
    }

    /// None when every option waits for an event that is not among them.
    pub fn pick(&self, options: &[Arc<Event>]) -> Option<usize> {
        let delays = |event: &Arc<Event>| {
            let name = event.name;
            self.delays
                .iter()
                .filter(move |delay| delay.event == name && delay.until.is_none_or(|until| !self.ran.contains(&until)))
        };
        let free = options.iter().position(|event| delays(event).next().is_none());
        free.or_else(|| options.iter().position(|event| delays(event).all(|delay| delay.until.is_none())))
    }

    pub fn commit(&mut self, options: Vec<Arc<Event>>, chosen: usize, mut agents: Vec<Name>) {
        self.offered.extend(options.iter().map(|event| event.name));
        self.ran.insert(options[chosen].name);
        self.last = Some(options[chosen].clone());
        self.steps += 1;
        if super::is_exploring() {
            agents.resize(options.len(), Name::default());
            browser::send(RendererToBrowser::Step(Step { options, chosen, agents }));
        }
    }

    /// Reports that `held` waits in vain, and goes on in the natural order.
    pub fn give_up(&mut self, held: &Event) {
        self.report(&format!("it holds back {} for an event that this program does not have", describe(held)));
    }

    pub fn check_all_used(&mut self) {
        let mut names = self.delays.iter().flat_map(|delay| [Some(delay.event), delay.until]).flatten();
        if names.any(|name| !self.offered.contains(&name)) {
            self.report("the program ended without an event that the schedule names");
        }
    }

    fn report(&mut self, why: &str) {
        let place = self
            .last
            .as_ref()
            .map_or("at the start".into(), |last| format!("after step {}, {}", self.steps, describe(last)));
        browser::send(RendererToBrowser::ScheduleMisfit(format!("they part {place}: {why}")));
        self.delays.clear();
    }
}

fn describe(event: &Event) -> String {
    let site = event.site.as_ref().map(|site| format!(" ({})", text::file_name(site)));
    format!("\"{}\"{}", event.label, site.unwrap_or_default())
}
