//! Where a browser's renderers come from.

use super::Browser;
use super::child::{Child, Kind};
use super::supervisor::{self, Expected, Process};
use super::zygote::Zygote;
use crate::trace;
use anyhow::Result;
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub enum Supply {
    /// Each is started when it is needed.
    Fresh,
    /// Each is forked: the first ahead of need, by `draw_from`, and any other when it is needed.
    Forked(Arc<Zygote>),
    /// One tab pays for no other process. From the second document on, a forked spare stands ready.
    Ahead(Arc<Zygote>),
}

/// A renderer that one browser starts for the next. They have the same settings, and no one watches them.
#[derive(Default)]
pub struct SharedSpare(Mutex<Option<Expected>>);

impl Drop for SharedSpare {
    fn drop(&mut self) {
        if let Some(Ok(unused)) = self.0.get_mut().take().map(Expected::wait) {
            unused.dismiss();
        }
    }
}

impl Browser {
    /// For a new browser: takes the renderer that waits, and starts another in its place.
    pub fn draw_from(&self, shared: &SharedSpare) {
        let mut waiting = shared.0.lock();
        *self.spare.lock() = Some(waiting.take().unwrap_or_else(|| self.spawn(Kind::Renderer)));
        *waiting = Some(self.spawn(Kind::Renderer));
    }

    /// Starts a renderer ahead of need, if this browser keeps one.
    pub fn warm_up(&self) {
        if matches!(self.options.supply, Supply::Ahead(_)) && !self.is_watched() {
            self.spare.lock().get_or_insert_with(|| self.spawn(Kind::Renderer));
        }
    }

    /// The process starts while `load` goes on.
    pub(super) fn take_renderer_during<T>(&self, load: impl FnOnce() -> T) -> Result<(Arc<Child>, T)> {
        if matches!(self.options.supply, Supply::Forked(_)) {
            // `draw_from` has asked for it, but the zygote may still be starting.
            let loaded = load();
            return Ok((self.take_renderer()?, loaded));
        }
        Ok((self.take_renderer()?, load()))
    }

    fn take_renderer(&self) -> Result<Arc<Child>> {
        let spare = if self.is_watched() { None } else { self.take_spare() };
        let alive = spare.filter(|spare| !Process { pid: spare.pid, serial: spare.serial }.is_reaped());
        let child = alive.map_or_else(|| self.spawn(Kind::Renderer).wait(), Ok)?;
        if self.has_had_a_tab() {
            self.warm_up();
        }
        Ok(child)
    }

    pub(super) fn take_spare(&self) -> Option<Arc<Child>> {
        let spare = self.spare.lock().take();
        spare?.wait().ok()
    }

    pub(super) fn spawn(&self, kind: Kind) -> Expected {
        let zygote = match &self.options.supply {
            Supply::Forked(zygote) => Some(zygote),
            Supply::Ahead(zygote) if self.has_had_a_tab() && !self.is_watched() => Some(zygote),
            _ => None,
        };
        supervisor::spawn(kind, self.options.settings.clone(), self.number, zygote.cloned())
    }

    fn has_had_a_tab(&self) -> bool {
        self.last_tab.load(Relaxed) > 0
    }

    /// Someone who watches the messages should see a tab's whole life.
    fn is_watched(&self) -> bool {
        trace::is_watched(self.number)
    }
}
