//! A task's identity, from the moment that something asks for it: what it is, what caused it, and where.

use crate::engine::{Ctx, Js, Text, Value, type_error};
use crate::scheduler::scheduler;
use crate::source::{probes, stack};
use crate::{findings, realm};
use rquickjs::FromJs;
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};
use tabscope_protocol::Id;
use tabscope_protocol::label::{Kind, Label};
use tabscope_protocol::messages::{Finding, Quiet, RunPlan};
use tabscope_protocol::schedule::{Event, Name};
use tabscope_protocol::text::is_library;
use tabscope_protocol::trace::{self, Inherited, Record, Source};

#[derive(Clone)]
pub struct Plan {
    pub id: Id,
    pub source: Source,
    /// Only while someone traces or steers the run.
    pub event: Option<Arc<Event>>,
}

/// A label, or a closure that makes one and is called only while the run is traced or steered.
pub trait IntoLabel {
    fn into_label(self) -> Label;
}

impl IntoLabel for Label {
    fn into_label(self) -> Label {
        self
    }
}

impl IntoLabel for Kind {
    fn into_label(self) -> Label {
        self.into()
    }
}

impl<F: FnOnce() -> Label> IntoLabel for F {
    fn into_label(self) -> Label {
        self()
    }
}

/// `Label` of `native.d.ts`.
pub struct GlueLabel(pub Label);

impl FromJs<'static> for GlueLabel {
    fn from_js(_: &Ctx, value: Value) -> Js<GlueLabel> {
        let parts = if value.is_array() { value.get()? } else { vec![value.get()?] };
        let mut parts = parts.into_iter().map(|Text(part)| part);
        let [kind, detail, secret] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let kind = kind.parse().map_err(|_| type_error(&format!("no kind of event is called {kind}")))?;
        Ok(GlueLabel(Label { kind, detail, secret }))
    }
}

/// That of this process's first document.
static RUN: OnceLock<RunPlan> = OnceLock::new();

thread_local! {
    /// The running task, and between tasks the last one.
    static RUNNING: RefCell<Option<Arc<Event>>> = const { RefCell::new(None) };
    /// How often the running task has planned one of each name.
    static OCCURRENCES: RefCell<FxHashMap<Name, u32>> = RefCell::default();
    static RAN_PAGE_CODE: Cell<bool> = const { Cell::new(false) };
}

pub fn begin_run(plan: &RunPlan) {
    RUN.get_or_init(|| plan.clone());
    crate::scheduler::start_clock();
}

pub fn delays_in_schedule() -> usize {
    RUN.get().map_or(0, |run| run.held.len())
}

/// Whether this is the script of `--server`.
pub fn is_server() -> bool {
    RUN.get().is_some_and(|run| run.is_server)
}

/// Whether there is such a script, be it this one or another.
pub fn has_a_server() -> bool {
    RUN.get().is_some_and(|run| run.is_server || !run.server_ports.is_empty())
}

/// Whether that script answers at the URL.
pub fn is_served_in_the_run(url: &url::Url) -> bool {
    RUN.get().is_some_and(|run| tabscope_protocol::net::is_loopback_port(url, &run.server_ports))
        || (is_server() && crate::host::host().serves(url))
}

pub fn is_reordered() -> bool {
    RUN.get().is_some_and(|run| run.is_reordered)
}

pub fn run_has_a_duration() -> bool {
    RUN.get().is_some_and(|run| run.duration.is_some())
}

impl Plan {
    #[inline]
    pub fn new(source: Source, label: impl IntoLabel) -> Plan {
        Plan::make(source, label, None)
    }

    #[inline]
    pub fn delayed(source: Source, label: impl IntoLabel, ms: f64) -> Plan {
        Plan::make(source, label, Some(ms))
    }

    /// For a task that another thread plans, on behalf of what `origin` described.
    pub fn on_behalf_of(origin: Option<Arc<Event>>, source: Source, label: impl IntoLabel) -> Plan {
        let outer = RUNNING.replace(origin);
        let plan = Plan::new(source, label);
        RUNNING.set(outer);
        plan
    }

    /// For a task whose cause is in another process, and goes by that name.
    pub fn below(cause: Name, source: Source, kind: Kind) -> Plan {
        Plan::on_behalf_of(Some(Arc::new(Event::new(cause, kind.into(), None))), source, kind)
    }

    /// Describes this place and moment as the origin of later tasks.
    pub fn origin(label: impl IntoLabel) -> Option<Arc<Event>> {
        is_observed().then(|| describe(label.into_label()).0)
    }

    #[inline]
    fn make(source: Source, label: impl IntoLabel, delay: Option<f64>) -> Plan {
        if !is_observed() {
            return Plan { id: Id::next(), source, event: None };
        }
        let (event, inherited) = describe(label.into_label());
        super::microtasks::notice_new();
        let of_document = || realm::client().map(|client| client.url).or_else(stack::main_url).map(stack::start_of);
        let (id, site) = (Id::next(), event.site.clone().or_else(|| trace::is_on().then(of_document).flatten()));
        let (cause, Label { kind, detail, .. }) = (trace::cause(), &event.label);
        trace::record(Record::Schedule {
            id,
            cause,
            source,
            kind: *kind,
            detail,
            site: site.as_deref(),
            inherited,
            delay,
        });
        Plan { id, source, event: Some(event) }
    }

    /// For a `--do` command. It follows the command before it, but owes its place in the source to none.
    pub fn for_command(label: Label) -> Plan {
        let next = |last: &Event| Event {
            command: Some(last.command.unwrap_or(0) + 1),
            ..Event::new(last.name, last.label.clone(), None)
        };
        Plan::on_behalf_of(
            RUNNING.with_borrow(|last| last.as_deref().map(next).map(Arc::new)),
            Source::UserInteraction,
            label,
        )
    }

    /// Records that the task will not run.
    pub fn cancel(&self) {
        trace::record(Record::Cancel { id: self.id });
    }
}

#[inline]
fn is_observed() -> bool {
    trace::is_on() || scheduler().names_events()
}

fn describe(label: Label) -> (Arc<Event>, Option<Inherited>) {
    let running = RUNNING.with_borrow(Clone::clone);
    // With no page code on the stack, the task inherits the site of its cause.
    let (site, inherited) = match (stack::current_site(), running.as_ref().and_then(|cause| cause.site.clone())) {
        (Some(site), _) => (Some(site), None),
        (None, Some(site)) => (Some(site), Some(Inherited::Cause)),
        (None, None) => (None, Some(Inherited::Document)),
    };
    let mut name = Name::default();
    if scheduler().names_events() {
        let cause = running.as_ref().map(|cause| cause.name).or(RUN.get().map(|run| run.root)).unwrap_or_default();
        let spelling = label.spelling();
        let count = |counts: &mut FxHashMap<_, _>| {
            *counts.entry(cause.child(&spelling, 0)).and_modify(|n| *n += 1).or_insert(0)
        };
        name = cause.child(&spelling, OCCURRENCES.with_borrow_mut(count));
    }
    let (users_site, command) = running.map_or((None, None), |cause| (cause.users_site.clone(), cause.command));
    let users_site = site.clone().filter(|site| !is_library(site)).or(users_site);
    (Arc::new(Event { name, label, site, users_site, command }), inherited)
}

pub(super) fn enter(plan: &Plan) {
    probes::enter_task();
    if !plan.source.is_microtask() {
        scheduler().begin_task();
        OCCURRENCES.with_borrow_mut(FxHashMap::clear);
        RAN_PAGE_CODE.set(false);
        RUNNING.set(plan.event.clone());
        if plan.event.as_ref().zip(RUN.get()).is_some_and(|(event, run)| run.held.contains(&event.name)) {
            trace::record(Record::Held);
        }
    }
}

pub(super) fn leave(plan: &Plan) {
    let moves_loading_on =
        |event: &Arc<Event>| matches!(event.label.kind, Kind::DomContentLoaded | Kind::Load | Kind::LoadingAbandoned);
    if plan.event.as_ref().is_some_and(moves_loading_on) {
        note_if_quiet(Quiet::Loading);
    }
}

/// At the end of a task that has done only that, apart from any page code.
pub(crate) fn note_if_quiet(what: Quiet) {
    if !RAN_PAGE_CODE.get() {
        findings::note(Finding::StepWasQuiet(what));
    }
}

#[inline]
pub(super) fn note_page_code() {
    RAN_PAGE_CODE.set(true);
}
