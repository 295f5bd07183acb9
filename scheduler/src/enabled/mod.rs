//! What each loop may run next, as a pure function of its state. The natural choice comes first.

pub mod agenda;
pub mod node_timers;
pub mod priorities;
pub mod task_queues;
pub mod thread_pool;
