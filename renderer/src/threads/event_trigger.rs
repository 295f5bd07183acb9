//! The `event-trigger` thread puts what has become ready at the tail of its task queue.

use crossbeam_channel::Receiver;
use tabscope_protocol::trace::Handover;
use tabscope_runtime::event_loop::{Delivery, note_handover};

const BATCH: usize = 512;

pub fn run(ready: &Receiver<Delivery>) {
    let mut batch = Vec::new();
    for first in ready {
        batch.extend(std::iter::once(first).chain(ready.try_iter().take(BATCH)));
        batch.iter().for_each(|delivery| note_handover(Handover::Enqueue, delivery.id()));
        Delivery::enqueue_all(batch.drain(..));
    }
}
