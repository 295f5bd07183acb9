//! Frames and popups: the tree of navigables, and what its documents ask and are told.
//!
//! The browser process owns the tree. Each renderer keeps a copy, so that `parent.frames.length` needs no message.

use crate::messages::{Navigation, Reply};
use crate::schedule::Name;
use crate::{Bytes, CommandId, DocumentId, Id, NavigableId, OriginId};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;
use tabscope_words::Phrase;
use url::Url;

/// <https://html.spec.whatwg.org/multipage/browsers.html#concept-origin>. Equal ones may script each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Origin {
    /// What scripts are told.
    pub text: String,
    /// Tells opaque origins apart. As in Chromium, each local file has one.
    pub opaque: Option<OriginId>,
}

impl Origin {
    pub fn of(url: &Url) -> Origin {
        let text = if url.scheme() == "file" { "file://".into() } else { url.origin().ascii_serialization() };
        Origin { text, opaque: (!url.origin().is_tuple()).then(OriginId::next) }
    }

    pub fn new_opaque() -> Origin {
        Origin { text: "null".into(), opaque: Some(OriginId::next()) }
    }
}

/// <https://html.spec.whatwg.org/multipage/browsers.html#sandboxing-flag-set>: what a document may not do.
/// `renderer/js/frames/sandboxing.js` has the same numbers, and those that only a renderer needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sandboxing(pub u8);

impl Sandboxing {
    pub const NAVIGATION: Sandboxing = Sandboxing(1);
    pub const POPUPS: Sandboxing = Sandboxing(2);
    pub const TOP_NAVIGATION: Sandboxing = Sandboxing(4);
    pub const ORIGIN: Sandboxing = Sandboxing(8);
    pub const MODALS: Sandboxing = Sandboxing(16);
    pub const PROPAGATES_TO_POPUPS: Sandboxing = Sandboxing(32);

    pub fn has(self, flag: Sandboxing) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn and(self, other: Sandboxing) -> Sandboxing {
        Sandboxing(self.0 | other.0)
    }

    pub fn for_a_popup(self) -> Sandboxing {
        if self.has(Sandboxing::PROPAGATES_TO_POPUPS) { self } else { Sandboxing::default() }
    }
}

/// What every process of a group knows of a tab or a frame, and of its current document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NavigableInfo {
    pub id: NavigableId,
    pub parent: Option<NavigableId>,
    pub opener: Option<NavigableId>,
    pub name: String,
    /// A frame's viewport.
    pub size: (u32, u32),
    pub is_popup: bool,
    /// Its tab is in the background.
    pub is_hidden: bool,
    pub document: DocumentId,
    pub origin: Origin,
    pub sandboxing: Sandboxing,
}

/// Where a new document goes.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub navigable: NavigableInfo,
    /// The whole tree, for a process that is new to it.
    pub group: Vec<NavigableInfo>,
    /// Its creator's, for `about:blank` and `about:srcdoc`.
    pub base_url: Option<String>,
}

/// Whether one navigable's document may navigate or close another. These are Chromium's rules, less user activation.
pub fn may_navigate(tree: &[NavigableInfo], source: NavigableId, target: NavigableId) -> bool {
    let find = |id: NavigableId| tree.iter().find(|info| info.id == id);
    let lineage = |id: NavigableId| std::iter::successors(find(id), |info| find(info.parent?)).collect::<Vec<_>>();
    let (own, other) = (lineage(source), lineage(target));
    let (Some(source), Some(top), Some(target)) = (own.first(), own.last(), other.first()) else { return false };
    let is_below = other.iter().any(|info| info.id == source.id);
    if source.sandboxing.has(Sandboxing::NAVIGATION) {
        let may_replace_top = target.id == top.id && !source.sandboxing.has(Sandboxing::TOP_NAVIGATION);
        return is_below || may_replace_top || target.opener == Some(source.id);
    }
    let has_own_origin = |line: &[&NavigableInfo]| line.iter().any(|info| info.origin == source.origin);
    let is_related_tab = target.parent.is_none()
        && (top.opener == Some(target.id) || target.opener.is_some_and(|opener| has_own_origin(&lineage(opener))));
    target.id == top.id || has_own_origin(&other) || is_related_tab
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameNavigation {
    pub navigation: Navigation,
    /// The type and bytes of a `srcdoc` or a `blob:` URL, which only the renderer has.
    pub content: Option<(String, Bytes)>,
    pub base_url: Option<String>,
    pub hides_referrer: bool,
}

impl From<Navigation> for FrameNavigation {
    fn from(navigation: Navigation) -> FrameNavigation {
        FrameNavigation { navigation, content: None, base_url: None, hides_referrer: false }
    }
}

/// A structured clone on its way to another process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parcel {
    pub tokens: Bytes,
    /// Each process has its own id for its end of a port.
    pub ports: Vec<Id>,
}

/// Where, inside a frame, the user's input is to go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    Selector(String),
    Point(f64, f64),
    Focus,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum FrameRequest {
    Navigate(NavigableId, Box<FrameNavigation>),
    /// Drops the navigation that is under way for the sender's navigable.
    Stop,
    /// Opens a tab with that name and no opener.
    OpenUnrelated(String, Box<FrameNavigation>),
    /// The frame's element has left the sender's document.
    Remove(NavigableId),
    /// The frame's `sandbox` attribute has changed, which counts from its next document on.
    Restrict(NavigableId, Sandboxing),
    Resize(NavigableId, (u32, u32)),
    Rename(NavigableId, String),
    DisownOpener,
    Close(NavigableId),
    /// The tab's own document has carried out a `SetHidden` command.
    SetHidden(bool),
    /// The sender's document has taken the focus.
    Focus,
    /// The focus has left that frame of the sender's.
    Blur(NavigableId),
    /// For whichever document is there when it arrives, if that has the origin. The browser process adds the sender's.
    PostMessage(NavigableId, Option<Origin>, Parcel),
    PostToPort(Id, Parcel),
    ClosePort(Id),
    /// Moves by that many steps in the history that the tab shares with its frames.
    TraverseJointHistory(i32),
    /// The document has moved by that many of its own entries.
    Traversed(i32),
    /// An input command that the sender has been given is meant for one of its frames.
    PassCommand(CommandId, NavigableId, Aim),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum FrameEvent {
    Loaded,
    /// No `load` event is to be waited for: the navigation was dropped, or the process has hung or died.
    Stopped,
    Focused,
    /// Unlike the others, this is for the frame's own document.
    Blurred,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum FrameNews {
    /// A navigable is new or has changed. With a new document, it loses its frames.
    Changed(Box<NavigableInfo>),
    Removed(NavigableId),
    /// The tab with that navigable has gone to the background, or with false has come back.
    Hidden(NavigableId, bool),
    /// For the document that holds the frame's element.
    Frame(NavigableId, FrameEvent),
    /// `cause` stands for the sender's document in schedules. Answered by `RelayHandled`.
    Message {
        source: NavigableId,
        origin: String,
        cause: Name,
        parcel: Parcel,
    },
    /// Answered by `RelayHandled`.
    PortMessage(Id, Parcel),
    /// The document is to move by that many of its own entries.
    Traverse(i32),
    /// The outcome of a `PassCommand`.
    CommandEnded(CommandId, Result<Reply, Phrase>),
}

/// Which part of a document to draw, and how large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// In the viewport.
    pub origin: (f64, f64),
    /// In the picture's pixels. None for all of the viewport, which is scaled down if it would be too large.
    pub size: Option<(u32, u32)>,
    pub scale: f64,
}

impl Shot {
    pub fn viewport(scale: f64) -> Shot {
        Shot { origin: (0.0, 0.0), size: None, scale }
    }
}

/// A document's pixels with its frames left black. A renderer never sees the pixels of a frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub size: (u32, u32),
    /// Premultiplied.
    pub rgba: Bytes,
    pub holes: Vec<Hole>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hole {
    pub frame: NavigableId,
    /// The left, top, width and height of the frame's content in its parent's viewport or surface.
    pub area: [f64; 4],
    /// For each of `points`: how much of the frame shows there, from 0 to 255.
    pub coverage: Bytes,
}

impl Hole {
    /// The pixels of a surface of that size that the area touches, row by row.
    pub fn points(&self, size: (u32, u32)) -> impl Iterator<Item = (u32, u32)> + use<> {
        let [left, top, width, height] = self.area;
        let span = |start: f64, length: f64, end: u32| start as u32..((start + length).ceil() as u32).min(end);
        let columns = span(left, width, size.0);
        span(top, height, size.1).flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}
