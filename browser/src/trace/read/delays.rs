//! What a thread was doing while something waited for it.

use super::event::{Event, Kind, Thread};
use super::index::Trace;

/// Some of a trace's slices, by thread and then by time.
pub struct Timeline<'a>(Vec<(Thread, f64, &'a Event<'a>)>);

impl<'a> Timeline<'a> {
    pub fn of(trace: &'a Trace<'a>, wanted: fn(&Event) -> bool) -> Timeline<'a> {
        let mut slices: Vec<_> =
            trace.events.iter().filter(|it| wanted(it)).map(|it| (it.thread, it.start, it)).collect();
        slices.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Timeline(slices)
    }

    pub fn has_any_before(&self, thread: Thread, time: f64) -> bool {
        let earlier = self.0.partition_point(|slice| (slice.0, slice.1) < (thread, time));
        self.0[..earlier].last().is_some_and(|slice| slice.0 == thread)
    }

    /// Those that begin in that time, and the one before them if it reaches into it.
    pub fn during(&self, thread: Thread, from: f64, to: f64) -> impl Iterator<Item = &'a Event<'a>> {
        let position = |time: f64| self.0.partition_point(|slice| (slice.0, slice.1) < (thread, time));
        let slices = self.0[position(from).saturating_sub(1)..position(to.max(from))].iter().map(|slice| slice.2);
        slices.filter(move |slice| slice.thread == thread && slice.end() > from)
    }
}

/// The long tasks that a step was or waited behind, and the layouts forced in all that time.
pub fn on_the_way<'a>(trace: &'a Trace<'a>, steps: &[&Event]) -> [Vec<&'a Event<'a>>; 2] {
    let mut spans: Vec<_> =
        steps.iter().filter(|it| it.runs_code()).map(|it| (it.thread, it.ready, it.end())).collect();
    let long = touching(&mut spans, trace.of_kind(Kind::Task).filter(|task| task.is_long_task()));
    spans.extend(long.iter().map(|task| (task.thread, task.start, task.end())));
    // One without a site is the browser's own, as when it looks for the target of a click.
    let forced = trace.of_kind(Kind::Blocked).filter(|wait| wait.name.starts_with("forced") && !wait.site.is_empty());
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
