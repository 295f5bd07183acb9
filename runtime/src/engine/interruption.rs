//! Ends JavaScript that is running, with an error that it cannot catch.

use std::cell::RefCell;

type Condition = Box<dyn Fn() -> bool>;

thread_local!(static CONDITIONS: RefCell<Vec<Condition>> = const { RefCell::new(Vec::new()) });

pub(crate) fn is_due() -> bool {
    CONDITIONS.with_borrow(|conditions| conditions.iter().any(|holds| holds()))
}

/// The engine asks `should_stop` every few thousand steps of the work.
pub fn run_until<T>(should_stop: impl Fn() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    super::interrupt_once_closed();
    CONDITIONS.with_borrow_mut(|conditions| conditions.push(Box::new(should_stop)));
    let result = work();
    CONDITIONS.with_borrow_mut(Vec::pop);
    result
}
