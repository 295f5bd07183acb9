//! Writes down for the search which of the varied events ran, and what they overtook.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use tabscope_browser::Event;
use tabscope_explore::flaky::{Note, Ran, is_varied};
use tabscope_protocol::label::Kind;
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::Finding;
use tabscope_protocol::schedule::{Name, Step};

pub struct Notes {
    file: File,
    lateness: u64,
    /// The tabs that earlier tests have opened.
    tabs_before: u32,
    /// The events that have been overtaken, and have not run yet.
    held: BTreeSet<Name>,
    /// The actions that have not ended.
    open: Vec<Ran>,
    /// The last event that has run while the next action was on offer.
    before_action: Option<Name>,
}

impl Notes {
    pub fn create(path: &Path, lateness: Duration) -> io::Result<Notes> {
        let (file, lateness) = (File::create(path)?, lateness.as_nanos() as u64);
        Ok(Notes { file, lateness, tabs_before: 0, held: BTreeSet::new(), open: Vec::new(), before_action: None })
    }

    fn write(&mut self, note: &Note) {
        let line = serde_json::to_string(note).expect("its keys are strings") + "\n";
        self.file.write_all(line.as_bytes()).unwrap_or_else(crate::exit::for_output_failure);
    }

    pub fn begin_test(&mut self, title: &str, tabs_before: u32) {
        (self.tabs_before, self.held, self.open) = (tabs_before, BTreeSet::new(), Vec::new());
        self.write(&Note::Test(title.into()));
    }

    /// It has overtaken only what it did not have to wait for.
    pub fn end_action(&mut self, name: Name) {
        let Some(mut action) = self.open.extract_if(.., |ran| ran.event.name == name).next() else { return };
        action.overtook.retain(|other| self.held.contains(other));
        self.write(&Note::Ran(action));
    }

    pub fn note(&mut self, event: &Event) {
        use LeftOut::{AbsentApi, Frame, SharedMemory, TooManyEvents};
        match event {
            Event::Step(step) => self.note_step(step),
            Event::Unresponsive => self.write(&Note::LeftOut(LeftOut::Hang)),
            Event::Finding(Finding::LeftOut(what @ (AbsentApi(_) | Frame(_) | SharedMemory | TooManyEvents))) => {
                self.write(&Note::LeftOut(what.clone()))
            }
            _ => {}
        }
    }

    fn note_step(&mut self, Step { options, chosen, times, tabs, awaits_the_network, .. }: &Step) {
        if options[0].label.kind == Kind::PromptRequest {
            return self.write(&Note::Request((*options[0]).clone()));
        }
        let tabs_before = self.tabs_before;
        let plain = |place: usize| Ran {
            event: (*options[place]).clone(),
            page: if options[place].label.kind == Kind::Action { 0 } else { tabs[place].0.saturating_sub(tabs_before) },
            overtook: Vec::new(),
            has_rivals: false,
            follows: None,
        };
        let (earlier, later): (Vec<_>, Vec<_>) =
            (0..options.len()).filter(|place| is_varied(&options[*place])).partition(|place| place < chosen);
        if later.first() != Some(chosen) {
            return;
        }
        for place in &earlier {
            if self.held.insert(options[*place].name) {
                self.write(&Note::Held(plain(*place)));
            }
        }
        let ran = Ran {
            overtook: earlier.iter().map(|place| options[*place].name).collect(),
            has_rivals: *awaits_the_network
                || later[1..].iter().any(|place| times[*place] <= times[*chosen].saturating_add(self.lateness)),
            ..plain(*chosen)
        };
        self.held.remove(&ran.event.name);
        match ran.event.label.kind {
            Kind::Action => self.open.push(Ran { follows: self.before_action.take(), ..ran }),
            _ => {
                self.before_action = options.iter().any(|it| it.label.kind == Kind::Action).then_some(ran.event.name);
                self.write(&Note::Ran(ran))
            }
        }
    }
}
