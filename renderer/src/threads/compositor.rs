//! The `compositor` thread turns the last frame into pixels. While a long task blocks `js`, it holds that frame as
//! layers, which it scrolls and animates by itself. It never touches the DOM, and sleeps until it is asked.

use super::{gui, watchdog};
use crate::rendering::Layers;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tabscope_protocol::messages::Reply;
use tabscope_protocol::trace::{self, Activity, GuiWork, Record, Span};
use tabscope_protocol::{Bytes, CommandId, DocumentId, Id};
use tabscope_runtime::browser::{self, survive_panic};
use tabscope_runtime::scheduler::MILLISECOND;
use tabscope_words::Phrase;

pub const STACK_BYTES: usize = 8 << 20;
/// A task that has run for this long blocks `js`.
pub const PATIENCE: u64 = 100 * MILLISECOND;
/// How often it looks whether `js` has taken a turn of the wheel.
const LOOK: Duration = Duration::from_millis(10);

/// Of the wheel. Both `js` and `compositor` get it, and whichever takes it first answers the command.
pub struct Turn {
    command: CommandId,
    document: DocumentId,
    point: (f64, f64),
    delta: f64,
    is_taken: AtomicBool,
    has_reached_js: AtomicBool,
}

impl Turn {
    /// False if `compositor` has scrolled already.
    pub fn take_for_js(&self) -> bool {
        self.has_reached_js.store(true, SeqCst);
        !self.is_taken.swap(true, SeqCst)
    }

    fn apply_to(&self, layers: &mut Layers) {
        survive_panic(|| layers.scroll(self.point.into(), self.delta));
    }
}

enum Request {
    Picture(CommandId, DocumentId),
    Wheel(Arc<Turn>),
    /// With the time on the animation clock.
    Film(DocumentId, f64, Sender<()>),
}

/// With its cause.
type Message = (Request, Id);

static REQUESTS: LazyLock<(Sender<Message>, Receiver<Message>)> = LazyLock::new(unbounded);

pub fn ask_for_picture(command: CommandId, document: DocumentId) {
    REQUESTS.0.send((Request::Picture(command, document), trace::cause())).ok();
}

/// At the end of a long task: puts what is on the screen by then into the trace.
pub fn film(document: DocumentId, seconds: f64) {
    let (done, result) = bounded(1);
    REQUESTS.0.send((Request::Film(document, seconds, done), trace::cause())).ok();
    result.recv().ok();
}

pub fn offer_turn(command: CommandId, document: DocumentId, point: (f64, f64), delta: f64) -> Arc<Turn> {
    let turn = Arc::new(Turn { command, document, point, delta, is_taken: false.into(), has_reached_js: false.into() });
    REQUESTS.0.send((Request::Wheel(turn.clone()), trace::cause())).ok();
    turn
}

#[derive(Default)]
struct Compositor {
    /// Of that document, during that task.
    held: Option<((DocumentId, u64), Layers)>,
    /// Those that neither thread has taken.
    waiting: Vec<Arc<Turn>>,
    /// Those that it has scrolled by, and that `js` may have yet to learn of.
    taken: Vec<Arc<Turn>>,
}

pub fn run() {
    let mut compositor = Compositor::default();
    loop {
        let message =
            if compositor.waiting.is_empty() { REQUESTS.1.recv().ok() } else { REQUESTS.1.recv_timeout(LOOK).ok() };
        if let Some((request, cause)) = message {
            trace::set_cause(cause);
            match request {
                Request::Picture(command, document) => browser::reply(command, compositor.picture(document)),
                Request::Wheel(turn) => compositor.waiting.push(turn),
                Request::Film(document, seconds, done) => {
                    record_picture(document, seconds);
                    done.send(()).ok();
                }
            }
        }
        compositor.scroll_if_blocked();
    }
}

fn commit(document: DocumentId, blocking_task: Option<u64>) -> Layers {
    let (done, layers) = bounded(1);
    gui::run_aside_for(document, move |gui| drop(done.send(gui.view().commit(blocking_task))));
    layers.recv().expect("gui lives as long as the process")
}

fn record_picture(document: DocumentId, seconds: f64) {
    let layers = commit(document, Some(watchdog::latest_task()));
    if layers.is_animated() {
        let _composite = Span::of(Activity::Gui(GuiWork::Composite));
        if let Ok(png) = layers.png_at(seconds) {
            trace::record(Record::Picture { png: &png });
        }
    }
}

impl Compositor {
    fn layers(&mut self, document: DocumentId, task: u64) -> &mut Layers {
        self.held.take_if(|(held, _)| *held != (document, task));
        self.taken.retain(|turn| !turn.has_reached_js.load(SeqCst));
        let (_, layers) = self.held.get_or_insert_with(|| {
            let _commit = Span::of(Activity::Gui(GuiWork::Commit));
            let mut layers = commit(document, Some(task));
            self.taken.iter().filter(|turn| turn.document == document).for_each(|turn| turn.apply_to(&mut layers));
            ((document, task), layers)
        });
        layers
    }

    /// Only what it does in `js`'s stead is traced, since looking at a tab is no work of the page's.
    fn picture(&mut self, document: DocumentId) -> Result<Reply, Phrase> {
        let png = if let Some(task) = watchdog::task_longer_than(PATIENCE) {
            let layers = self.layers(document, task);
            let _composite = Span::of(Activity::Gui(GuiWork::Composite));
            layers.png()
        } else {
            self.held = None;
            commit(document, None).png()
        };
        png.map(|png| Reply::Png(Bytes(png))).map_err(Phrase::verbatim)
    }

    fn scroll_if_blocked(&mut self) {
        self.waiting.retain(|turn| !turn.is_taken.load(SeqCst));
        let Some(task) = watchdog::task_longer_than(PATIENCE) else { return };
        for turn in std::mem::take(&mut self.waiting) {
            let layers = self.layers(turn.document, task);
            // Only `js` knows whether the wheel is over a frame.
            if layers.has_frames || turn.is_taken.swap(true, SeqCst) {
                continue;
            }
            let scroll = Span::of(Activity::Gui(GuiWork::Scroll));
            turn.apply_to(layers);
            drop(scroll);
            browser::reply(turn.command, Ok(Reply::Done));
            self.taken.push(turn);
        }
    }
}
