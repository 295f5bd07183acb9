use crate::event_loop::{Delivery, Plan, Ticket};
use crate::network::Job;
use std::sync::OnceLock;
use tabscope_protocol::messages::{Level, RendererToBrowser};
use tabscope_protocol::{DocumentId, Id};
use url::Url;

/// The threads around an agent. A renderer has its five; a Node process has its own loop.
pub trait Host: Send + Sync {
    /// Redeems the ticket once `os::now` has reached the deadline, and never before.
    fn start_timer(&self, deadline: u64, ticket: Ticket<()>);
    fn cancel_timer(&self, deadline: u64, task: Id);
    /// Has a task that is ready put at the tail of its queue.
    fn trigger(&self, delivery: Delivery);
    fn network(&self, job: Job);

    /// Whether this process is itself the server at that address.
    fn serves(&self, _: &Url) -> bool {
        false
    }

    /// The running agent has queued this task for a message to one of its own ports or broadcast channels.
    fn note_own_message(&self, _port: Id, _task: &Plan) {}

    fn show(&self, document: Option<DocumentId>, level: Level, text: String) {
        crate::browser::send_about(document, RendererToBrowser::Console(level, text));
    }
}

static HOST: OnceLock<Box<dyn Host>> = OnceLock::new();

pub fn install(host: impl Host + 'static) {
    HOST.get_or_init(|| Box::new(host));
}

pub fn host() -> &'static dyn Host {
    HOST.get().expect("the host is installed before any agent starts").as_ref()
}

/// The first call must come before the sandbox, which hides the files that tell.
pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}
