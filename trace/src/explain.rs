//! `--explain`: one thread's records as indented lines.

use crate::narration::{self, Place, name_of, queue_name};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::text::{file_name, one_line};
use tabscope_protocol::trace::{Activity, Blocker, GuiWork, Inherited, Record, Source};
use tabscope_protocol::{Id, os};
use tabscope_words::{Language, Phrase, catalogue, say};

/// A shorter wait in a queue is the loop's own work.
const NOTICEABLE_MS: u64 = 5;

type Site = Option<Arc<str>>;

/// What has been scheduled and has not run. All threads of a process share it.
#[derive(Default)]
pub struct Planned(Mutex<BTreeMap<Id, (Label, Site)>>);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Phase,
    Task,
    Microtask,
    Remark,
    /// It only marks where the program's own output falls.
    Output,
}

pub struct Line {
    /// The thread, if it is a worker.
    who: String,
    pub(crate) depth: usize,
    pub(crate) role: Role,
    /// The place that asked for what it tells of, even if that is not shown.
    pub owner: Site,
    sentence: Phrase,
    remark: Option<Phrase>,
    pub site: Site,
}

impl Line {
    pub(crate) fn beside(&self, sentence: Phrase) -> Line {
        Line { who: self.who.clone(), role: Role::Remark, owner: None, sentence, remark: None, site: None, ..*self }
    }

    pub fn text(&self, language: Language) -> String {
        let (sentence, site) = (self.sentence.in_plain_text(language), self.site.as_deref().map(file_name));
        let remark = self.remark.as_ref().map(|remark| remark.text(language)).unwrap_or_default();
        one_line(&format!(
            "» {}{}{sentence}{remark}{}",
            self.who,
            "  ".repeat(self.depth),
            site.map(|site| format!("  ({site})")).unwrap_or_default()
        ))
    }
}

enum Open {
    Task {
        ran_microtasks: bool,
    },
    /// Told only once something happens in it.
    Phase(Option<Phrase>),
    Other,
}

pub struct Narrator {
    thread: String,
    place: Place,
    open: Vec<Open>,
    /// The turn of Node's loop that has begun. It is told only if something happens in it.
    pub untold_turn: Option<u64>,
    has_told_of_parsing: bool,
    /// Whether the last task to begin was a test driver's call.
    is_driven: bool,
    lines: Vec<Line>,
}

impl Narrator {
    pub fn new(thread: &str, is_node: bool) -> Narrator {
        let (place, thread) = (Place::of(thread, is_node), thread.into());
        Narrator {
            thread,
            place,
            open: Vec::new(),
            untold_turn: None,
            has_told_of_parsing: false,
            is_driven: false,
            lines: Vec::new(),
        }
    }

    pub fn tell(&mut self, record: &Record, planned: &Planned) -> Vec<Line> {
        match *record {
            Record::Schedule { id, source, kind, detail, site, inherited, delay, .. } => {
                let (label, site) =
                    (kind.about(detail), site.filter(|_| inherited != Some(Inherited::Document)).map(Arc::from));
                let is_drivers = kind == Kind::Driver || self.is_drivers_microtask(source, &site);
                if !self.open.is_empty() && source != Source::Command && !is_drivers {
                    let key = narration::scheduled(source, kind, delay.is_some(), self.place);
                    self.say(self.about(key, &label, source), site.clone());
                }
                planned.0.lock().insert(id, (label, site));
            }
            // A frame is cancelled only to be asked for again, with more to do.
            Record::Cancel { id } => match planned.0.lock().remove(&id) {
                Some((label, site)) if label.kind != Kind::Frame => {
                    self.say(say!("narration.cancel", name = label.words()), None).owner = site
                }
                _ => {}
            },
            Record::BeginTask { id, source, ready, .. } => {
                let (label, site) = planned.0.lock().remove(&id).unwrap_or((Kind::PoolJob.about(source.name()), None));
                self.begin_task(source, &label, site, ready);
            }
            Record::Begin { activity, site } => self.begin(activity, site),
            Record::Held => _ = self.say(say!("narration.held"), None),
            Record::Console { .. } => self.say(Phrase::verbatim(""), None).role = Role::Output,
            Record::End => {
                if let Some(Open::Task { ran_microtasks: true }) = self.open.last() {
                    self.say(say!("narration.task-over"), None);
                }
                self.open.pop();
            }
            _ => {}
        }
        std::mem::take(&mut self.lines)
    }

    /// A line that no record stands behind.
    pub fn remark(&mut self, sentence: Phrase, site: Site) -> Vec<Line> {
        self.say(sentence, site);
        std::mem::take(&mut self.lines)
    }

    fn about(&self, key: &'static str, label: &Label, source: Source) -> Phrase {
        debug_assert!(catalogue().contains_key(key));
        Phrase::new(key).with("name", &label.words()).with("queue", &queue_name(source)).with("thread", &self.thread)
    }

    /// A driver's helpers have no file, and their promises would drown out the page's.
    fn is_drivers_microtask(&self, source: Source, site: &Site) -> bool {
        self.is_driven && source.is_microtask() && site.as_deref().is_none_or(|site| site.starts_with("<anonymous>"))
    }

    fn begin_task(&mut self, source: Source, label: &Label, site: Site, ready: u64) {
        let is_frame = label.kind == Kind::Frame;
        let sentence = self.about(narration::started(source, label.kind, self.place), label, source);
        if self.is_drivers_microtask(source, &site) {
            return self.open.push(Open::Other);
        } else if !source.is_microtask() {
            self.is_driven = label.kind == Kind::Driver;
        }
        // Most of a driver's calls only look at the page. Its input is always told.
        if label.kind == Kind::Driver && !label.detail.starts_with("Input.") {
            return self.open.push(Open::Phase(Some(sentence)));
        }
        let line = self.say(sentence, site.clone().filter(|_| !is_frame));
        // An input is the user's, whatever ran before it.
        line.owner = site.filter(|_| source != Source::UserInteraction);
        line.role = if source.is_microtask() { Role::Microtask } else { Role::Task };
        if source.is_microtask() {
            if let Some(Open::Task { ran_microtasks }) = self.open.last_mut() {
                *ran_microtasks |= source == Source::Microtask;
            }
            return self.open.push(Open::Other);
        }
        let ms = os::now().saturating_sub(ready) / 1_000_000;
        if let Some(line) = self
            .lines
            .last_mut()
            .filter(|_| ms >= NOTICEABLE_MS && !is_frame && source != Source::Main && label.kind != Kind::Parse)
        {
            line.remark = Some(say!("narration.waited", ms));
        }
        self.has_told_of_parsing = false;
        self.open.push(if is_frame { Open::Other } else { Open::Task { ran_microtasks: false } });
    }

    fn begin(&mut self, activity: Activity, site: Option<&str>) {
        let sentence = Phrase::new(narration::began(activity)).with("thread", &self.thread);
        let is_told = match activity {
            Activity::Phase(phase) => return self.open.push(Open::Phase(Some(sentence.with("name", phase.name())))),
            Activity::Poll(Some(0), reason) => {
                return self.open.push(Open::Phase(Some(sentence.with("text", &name_of("names.poll", reason.name())))));
            }
            Activity::Poll(timeout, _) => {
                self.say(sentence.with("timeout", &timeout), None);
                return self.open.push(Open::Phase(None));
            }
            Activity::Blocked(Blocker::Parse) => !std::mem::replace(&mut self.has_told_of_parsing, true),
            Activity::Gui(work) => {
                matches!(work, GuiWork::Layout | GuiWork::Paint | GuiWork::Scroll | GuiWork::Composite)
            }
            Activity::Blocked(blocker) => matches!(blocker, Blocker::ForcedLayout | Blocker::Network),
        };
        if is_told {
            // `gui` works within a task of `js`, so its lines are indented too.
            let is_gui = matches!(activity, Activity::Gui(_));
            self.open.extend(is_gui.then_some(Open::Other));
            self.say(sentence, site.map(Arc::from));
            self.open.truncate(self.open.len() - usize::from(is_gui));
        }
        self.open.push(Open::Other);
    }

    fn say(&mut self, sentence: Phrase, site: Site) -> &mut Line {
        let who = if self.thread.starts_with("worker") { format!("[{}] ", self.thread) } else { String::new() };
        let line = |depth, role, sentence, site: Site| Line {
            who: who.clone(),
            depth,
            role,
            owner: site.clone(),
            sentence,
            remark: None,
            site,
        };
        let turn = self.untold_turn.take().map(|turn| say!("narration.turn", turn));
        self.lines.extend(turn.map(|turn| line(0, Role::Remark, turn, None)));
        for (depth, outer) in self.open.iter_mut().enumerate() {
            if let Open::Phase(untold) = outer {
                self.lines.extend(untold.take().map(|phase| line(depth, Role::Phase, phase, None)));
            }
        }
        self.lines.push(line(self.open.len(), Role::Remark, sentence, site));
        self.lines.last_mut().expect("it was added just now")
    }
}
