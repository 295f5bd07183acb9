//! What a thread was doing while something waited for it.

use super::event::{Event, Kind, Thread};
use super::index::Trace;
use tabscope_protocol::trace::Blocker;

/// A trace's tasks, or its microtasks.
pub struct Timeline<'a>(&'a Trace<'a>, Kind);

impl<'a> Timeline<'a> {
    pub fn of(trace: &'a Trace<'a>, kind: Kind) -> Timeline<'a> {
        Timeline(trace, kind)
    }

    /// The thread's last one that begins before `from`, and those that begin from then until `to`.
    fn around(&self, thread: Thread, from: f64, to: f64) -> impl Iterator<Item = &'a Event<'a>> + use<'a> {
        let Timeline(trace, kind) = *self;
        let position = |time: f64| trace.runs.partition_point(|run| (run.0, run.1, run.2) < (kind, thread, time));
        let runs = trace.runs[position(from).saturating_sub(1)..position(to.max(from))].iter();
        runs.filter(move |run| (run.0, run.1) == (kind, thread)).map(|run| &trace.events[run.3])
    }

    pub fn has_any_before(&self, thread: Thread, time: f64) -> bool {
        self.around(thread, time, time).next().is_some()
    }

    pub fn during(&self, thread: Thread, from: f64, to: f64) -> impl Iterator<Item = &'a Event<'a>> + use<'a> {
        self.around(thread, from, to).filter(move |run| run.end() > from)
    }

    pub fn at(&self, thread: Thread, time: f64) -> Option<&'a Event<'a>> {
        self.around(thread, time.next_up(), time).find(|run| run.unfinished || run.end() >= time)
    }
}

/// The long tasks that a step was or waited behind, and the layouts forced in all that time.
pub fn obstacles<'a>(trace: &'a Trace<'a>, steps: &[&Event]) -> [Vec<&'a Event<'a>>; 2] {
    let mut spans: Vec<_> =
        steps.iter().filter(|it| it.runs_code()).map(|it| (it.thread, it.ready, it.end())).collect();
    let long = touching(&mut spans, trace.of_kind(Kind::Task).filter(|task| task.is_long_task()));
    spans.extend(long.iter().map(|task| (task.thread, task.start, task.end())));
    // One without a site is the browser's own, as when it looks for the target of a click.
    let forced = trace.of_kind(Kind::Blocked).filter(|wait| {
        matches!(wait.word(), Some(Blocker::ForcedLayout | Blocker::ForcedStyle)) && !wait.site.is_empty()
    });
    [long, touching(&mut spans, forced)]
}

/// The slices that overlap any span: a thread, a start and an end.
fn touching<'a>(
    spans: &mut Vec<(Thread, f64, f64)>,
    slices: impl Iterator<Item = &'a Event<'a>>,
) -> Vec<&'a Event<'a>> {
    spans.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    // Joins the spans that overlap, so that one look finds the only one that could matter.
    spans.dedup_by(|later, earlier| {
        let overlaps = later.0 == earlier.0 && later.1 <= earlier.2;
        if overlaps {
            earlier.2 = earlier.2.max(later.2);
        }
        overlaps
    });
    let touches = |slice: &Event| {
        let begun = spans.partition_point(|span| (span.0, span.1) <= (slice.thread, slice.end()));
        spans[..begun].last().is_some_and(|span| span.0 == slice.thread && span.2 >= slice.start)
    };
    slices.filter(|&slice| touches(slice)).collect()
}
