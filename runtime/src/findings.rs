//! What the browser process must know of a run before anyone gives a verdict on it.

use crate::browser::{self, settings};
use crate::engine::{Natives, Text};
use crate::source::stack;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use tabscope_protocol::left_out::{Effect, LeftOut};
use tabscope_protocol::messages::{Answer, Finding, Question, Quiet, RendererToBrowser};
use tabscope_protocol::settings::Policy;
use tabscope_protocol::text::clip;

/// A page can make up any number of addresses, and the first few say enough.
const MOST_FINDINGS: usize = 200;

/// Reports each finding once. Most matter only to an exploration.
pub fn note(finding: Finding) {
    static TOLD: Mutex<BTreeSet<Finding>> = Mutex::new(BTreeSet::new());
    let is_new = |told: &mut BTreeSet<Finding>| {
        let is_detail = matches!(finding, Finding::LeftOut(_) | Finding::WriteBesideRead(_));
        (told.len() < MOST_FINDINGS || !is_detail) && told.insert(finding.clone())
    };
    let is_wanted = settings().is_trial
        || (settings().is_driven && settings().policy == Policy::Schedule && matches!(finding, Finding::LeftOut(_)))
        || matches!(finding, Finding::LeftOut(LeftOut::AbsentApi(_) | LeftOut::Frame(_)));
    if is_wanted && (matches!(finding, Finding::StepWasQuiet(_)) || is_new(&mut TOLD.lock())) {
        browser::send(RendererToBrowser::Finding(finding));
    }
}

pub fn leave_out(what: LeftOut) {
    note(Finding::LeftOut(what));
}

/// Returns if the script may do something that cannot be undone. A trial that may not repeat it ends here.
pub fn before_effect(effect: impl FnOnce() -> Effect) {
    if settings().is_trial && browser::ask(Question::Permit(effect())) != Answer::Granted {
        crate::os::exit(0);
    }
}

pub(crate) fn install(natives: &Natives) {
    natives.add("noteAbsent", |Text(api)| leave_out(LeftOut::AbsentApi(clip(&api, 200).into())));
    // What a test driver sends has no URL.
    natives.add("isInDriversScript", || {
        settings().is_driven && !stack::current_site().is_some_and(|site| site.contains("://"))
    });
    natives.add("isExplored", || settings().is_trial || crate::event_loop::delays_in_schedule() > 0);
    natives.add("noteTestRun", || note(Finding::RunsTests));
    natives.add("noteFailedTest", |Text(name)| note(Finding::TestFailed(clip(&name, 400).into())));
    natives.add("noteInterestInLoading", || note(Finding::QuietStepsMatter(Quiet::Loading)));
    natives.add("noteInterestInStyles", || note(Finding::QuietStepsMatter(Quiet::Style)));
    natives.add("noteStyleLoaded", || crate::event_loop::note_if_quiet(Quiet::Style));
    natives.add("noteFrame", |Text(source)| leave_out(LeftOut::Frame(clip(&source, 200).into())));
}
