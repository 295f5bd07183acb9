//! The `gui` thread parses documents, and styles, lays out, paints and hit-tests them.
//!
//! It touches the DOM only inside `lend`, while `js` waits. The one thing that it does by itself
//! is to hand the last frame on, which needs no DOM and so works while `js` is busy.

use crate::dom::NodeId;
use crate::dom::parser::DocumentParser;
use crate::rendering::{View, fonts};
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use tabscope_protocol::DocumentId;
use tabscope_protocol::messages::RendererToBrowser;
use tabscope_protocol::trace::{self, Blocker};
use tabscope_runtime::browser;
use tabscope_runtime::network::blocked_on;

/// Layout recurses, and trees may be deep. The unused part of a stack takes no memory.
pub const STACK_BYTES: usize = 256 << 20;

type Job = Box<dyn FnOnce(&mut BTreeMap<DocumentId, Gui>) + Send>;

static JOBS: LazyLock<(Sender<Job>, Receiver<Job>)> = LazyLock::new(unbounded);

/// The parts of a `Document` that never leave this thread.
#[derive(Default)]
pub struct Gui {
    pub root: Option<NodeId>,
    pub parser: Option<DocumentParser>,
    view: Option<View>,
}

impl Gui {
    pub fn view(&mut self) -> &mut View {
        let view = self.view.get_or_insert_with(View::new);
        view.root = self.root.unwrap_or(view.root);
        view
    }
}

pub fn run() {
    // Finding fonts takes about as long as `js` takes to start.
    if !fonts::open_defaults() {
        browser::send(RendererToBrowser::NoFonts);
    }
    let mut documents = BTreeMap::new();
    JOBS.1.iter().for_each(|job| job(&mut documents));
}

/// Lends the DOM to `gui` for the current realm's document, and waits until it is given back.
pub fn lend<T: Send + 'static>(blocker: Blocker, work: impl FnOnce(&mut Gui) -> T + Send + 'static) -> T {
    let _blocked = blocked_on(blocker);
    let (done, result) = bounded(1);
    run_aside(move |gui| drop(done.send(work(gui))));
    result.recv().expect("gui lives as long as the process")
}

/// For work that does not touch the DOM.
pub fn run_aside(work: impl FnOnce(&mut Gui) + Send + 'static) {
    run_aside_for(browser::current_document().unwrap_or_default(), work);
}

pub fn run_aside_for(document: DocumentId, work: impl FnOnce(&mut Gui) + Send + 'static) {
    let cause = trace::cause();
    let job = move |documents: &mut BTreeMap<DocumentId, Gui>| {
        trace::set_cause(cause);
        work(documents.entry(document).or_default());
    };
    JOBS.0.send(Box::new(job)).ok();
}
