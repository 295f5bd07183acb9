//! Which documents a process holds. The browser process says so itself, so no child can claim one.

use crate::event::{Args, Event, Metadata};
use tabscope_protocol::{NavigableId, TabId, os};

pub struct HostedDocument {
    pub tab: TabId,
    pub navigable: NavigableId,
    /// For a frame.
    pub parent: Option<NavigableId>,
    /// For a popup.
    pub opener: Option<NavigableId>,
    pub url: String,
    /// None for a Node script.
    pub site: Option<String>,
}

impl HostedDocument {
    pub(crate) fn event(&self, name: Metadata, pid: u32) -> Event<'_> {
        let args = Args {
            tab: Some(self.tab.0),
            navigable: Some(self.navigable.0),
            parent: self.parent.map(|parent| parent.0),
            opener: self.opener.map(|opener| opener.0),
            url: Some(&self.url),
            detail: self.site.as_deref(),
            ..Args::default()
        };
        Event { time: os::now(), ..Event::metadata(name, pid, 0, args) }
    }
}
