//! Watching several browsers as one. Each context of a test driver is a `Browser`, with cookies and storage of its own.
//!
//! A guest's events and trace records also go to its host's subscribers and sinks.

use crate::{Browser, Result, Tab};
use std::sync::{Arc, Weak};
use tabscope_protocol::TabId;
use tabscope_protocol::settings::Policy;
use tabscope_words::say;

impl Browser {
    pub(crate) fn join_host(self: &Arc<Self>) {
        let Some(host) = &self.options.host else { return };
        let mut guests = host.guests.lock();
        guests.retain(|guest| guest.strong_count() > 0);
        guests.push(Arc::downgrade(self));
        crate::collector::record_as(self.id, host.id);
    }

    /// The one that counts its tabs. A schedule names tabs by their numbers, so watching must not change those.
    pub(crate) fn numberer(&self) -> &Browser {
        self.options.host.as_deref().filter(|_| self.options.settings.policy == Policy::RealTime).unwrap_or(self)
    }

    pub fn with_guests(self: &Arc<Self>) -> Vec<Arc<Browser>> {
        std::iter::once(self.clone()).chain(self.guests.lock().iter().filter_map(Weak::upgrade)).collect()
    }

    /// A tab of its own or of a guest's, with the browser that it belongs to.
    pub fn find_tab(self: &Arc<Self>, tab: TabId) -> Result<(Arc<Tab>, Arc<Browser>)> {
        let found = self.with_guests().into_iter().find_map(|browser| Some((browser.tab(tab).ok()?, browser)));
        found.ok_or_else(|| say!("tab.none", tab))
    }
}
