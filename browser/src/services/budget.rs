//! How much memory pages may make the browser process keep.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What keeping anything costs besides its bytes, so that small things count.
const ENTRY_BYTES: usize = 192;

pub struct Budget {
    used: AtomicUsize,
    limit: usize,
    /// A larger budget that is charged too.
    whole: Option<Arc<Budget>>,
}

/// Part of a budget, which is given back when this is dropped.
pub struct Charge(Arc<Budget>, usize);

impl Budget {
    pub fn new(limit: usize, whole: Option<Arc<Budget>>) -> Arc<Budget> {
        Arc::new(Budget { used: AtomicUsize::new(0), limit, whole })
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// For one thing of that size. None if there is no room.
    pub fn charge(self: &Arc<Self>, bytes: usize) -> Option<Charge> {
        let (bytes, mut fits) = (bytes + ENTRY_BYTES, true);
        for budget in self.with_wholes() {
            fits &= budget.used.fetch_add(bytes, Relaxed) + bytes <= budget.limit;
        }
        let charge = Charge(self.clone(), bytes);
        fits.then_some(charge)
    }

    fn with_wholes(&self) -> impl Iterator<Item = &Budget> {
        std::iter::successors(Some(self), |budget| budget.whole.as_deref())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        for budget in self.0.with_wholes() {
            budget.used.fetch_sub(self.1, Relaxed);
        }
    }
}
