//! The `gui` thread parses the document, and styles, lays out, paints and hit-tests it.
//!
//! It touches the DOM only inside `lend`, while `js` waits. The one thing that it does by itself
//! is to turn the last frame into pixels, which needs no DOM and so works while `js` is busy.

use crate::dom::parser::DocumentParser;
use crate::rendering::{self, View, fonts};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use std::sync::LazyLock;
use tabscope_protocol::trace;
use tabscope_runtime::network::blocked_on;
use tabscope_runtime::{os, seam};

/// Layout recurses, and trees may be deep. Untouched pages cost nothing.
pub const STACK_BYTES: usize = 256 << 20;

type Job = Box<dyn FnOnce(&mut Gui) + Send>;

static JOBS: LazyLock<(Sender<Job>, Receiver<Job>)> = LazyLock::new(unbounded);

/// What never leaves this thread.
#[derive(Default)]
pub struct Gui {
    pub parser: Option<DocumentParser>,
    view: Option<View>,
}

impl Gui {
    pub fn view(&mut self) -> &mut View {
        self.view.get_or_insert_with(View::new)
    }
}

pub fn run() {
    let mut gui = Gui::default();
    os::reserve_heap();
    JOBS.1.iter().for_each(|job| job(&mut gui));
}

/// Finding fonts takes longer than all the rest of starting. A thread that has no work yet does it
/// before they are needed, so that `gui` can parse the page meanwhile.
pub fn prepare_view() {
    if !seam::is_exploring() {
        run_aside(|_| drop(rendering::own_sheets()));
        fonts::open_defaults();
        run_aside(|gui| _ = gui.view());
    }
}

/// Lends the DOM to `gui`, and waits until it is given back. `reason` names the wait in traces.
pub fn lend<T: Send + 'static>(reason: &str, work: impl FnOnce(&mut Gui) -> T + Send + 'static) -> T {
    let _blocked = blocked_on(reason);
    let (done, result) = bounded(1);
    run_aside(move |gui| drop(done.send(work(gui))));
    result.recv().expect("gui lives as long as the process")
}

/// For work that does not touch the DOM.
pub fn run_aside(work: impl FnOnce(&mut Gui) + Send + 'static) {
    let cause = trace::cause();
    let job = move |gui: &mut Gui| {
        trace::set_cause(cause);
        work(gui);
    };
    JOBS.0.send(Box::new(job)).ok();
}
