//! What an event of a loop is: a kind, and a detail such as a file's name. Code looks at the kind.
//! The words for it are the entry `event.KIND` of the catalogue.

use serde::{Deserialize, Serialize};
use std::fmt::Display;
use tabscope_words::Phrase;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub kind: Kind,
    pub detail: String,
    /// Typed text, which may be a password. It tells events apart, and never leaves its process.
    #[serde(skip)]
    pub secret: String,
}

macro_rules! kinds {
    ($($variant:ident = $spelling:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(strum::IntoStaticStr, strum::EnumString, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Kind {
            $($variant,)*
        }

        impl Kind {
            /// What stands before and after the detail in the text that a schedule token hashes. It is part of the
            /// tokens' format, and of traces that have no `kind`, so it never changes. It is never shown to people.
            fn spelling(self) -> (&'static str, Option<&'static str>) {
                let spelling = match self {
                    $(Kind::$variant => $spelling,)*
                };
                spelling.split_once("{}").map_or((spelling, None), |(before, after)| (before, Some(after)))
            }
        }
    };
}

kinds! {
    Timeout = "setTimeout {} ms",
    Interval = "setInterval {} ms",
    Microtask = "microtask",
    AbortTimeout = "AbortSignal.timeout",
    UnhandledRejection = "unhandledrejection event",
    RejectionHandled = "rejectionhandled event",
    PerformanceObserver = "PerformanceObserver",

    Response = "response to {}",
    WorkerScript = "response to {}",
    Body = "body of {}",
    ReadBody = "read a body",
    XhrTimeout = "XHR timeout",
    Reconnect = "EventSource reconnects",
    Socket = "WebSocket",
    SocketOpen = "WebSocket open",
    SocketMessage = "WebSocket message",
    SocketSent = "WebSocket sent",
    SocketClose = "WebSocket close",
    SocketListen = "WebSocket listens",
    ReadBlob = "read a Blob",
    FileReader = "FileReader {}",

    Message = "message",
    WorkerMessage = "worker message",
    WindowMessage = "window.postMessage",
    Broadcast = "broadcast on {}",
    Storage = "storage event",

    Hide = "hide",
    Show = "show",
    WakeUp = "wake-up of a background tab",
    PostTask = "postTask {}",
    PostTaskDelay = "the delay of a postTask, {} ms",
    Yield = "scheduler.yield {}",
    LockRequest = "lock {}",
    LockStolen = "a stolen lock",
    LockQuery = "locks.query",
    StorageEstimate = "storage.estimate",
    Geolocation = "geolocation",
    Clipboard = "clipboard",
    DataTransferItem = "getAsString",
    DatabaseOpen = "indexedDB.open {}",
    DatabaseDelete = "indexedDB.deleteDatabase {}",
    DatabaseList = "indexedDB.databases",
    DatabaseBlocked = "blocked event",
    VersionChange = "versionchange event",
    UpgradeNeeded = "upgradeneeded event",
    TransactionStart = "transaction start {}",
    TransactionCommit = "transaction commit {}",
    TransactionAbort = "transaction abort {}",
    DatabaseRequest = "IndexedDB request {}",
    IndexBuild = "IndexedDB index {}",
    SharedWorker = "SharedWorker {}",

    Parse = "parse the document",
    ResumeParsing = "resume parsing",
    Preloaded = "preloaded {}",
    Import = "import {}",
    ModuleScript = "module script",
    ScriptError = "script error event",
    StyleLoad = "style load event",
    LinkLoad = "link load event",
    StyleResource = "request a file for a style sheet",
    ImageLoad = "image load event",
    ImageError = "image error event",
    ImageDecoded = "image decoded",
    CanvasBlob = "canvas encoded",
    ImageBitmap = "createImageBitmap",
    FontLoad = "font loaded",
    FontsEvent = "document.fonts event",
    DomContentLoaded = "DOMContentLoaded event",
    Load = "load event",
    LoadingAbandoned = "loading abandoned",

    Navigation = "navigation to {}",
    NavigationFailed = "navigation failed",
    SubmitForm = "submit form",
    JavascriptUrl = "javascript: URL",
    MetaRefresh = "meta refresh",
    TraversalRequested = "history traversal requested",
    Traversal = "history traversal",
    HashChange = "hashchange event",
    Unload = "unload",
    FrameTree = "change to the tree of frames",
    FrameLoad = "iframe load event",
    ClosePopup = "window.close",
    Toggle = "toggle event",
    DialogClose = "close event",
    Select = "select event",
    SelectionChange = "selectionchange event",

    Frame = "frame",
    NextFrame = "the next frame",
    IntersectionObserver = "IntersectionObserver callbacks",
    IdlePeriod = "the idle period",
    IdleCallback = "idle callback",
    IdleTimeout = "idle callback timeout",

    Eval = "eval {}",
    Type = "type {}",
    Press = "press {}",
    Mouse = "mouse",
    Wheel = "wheel",
    WaitUntil = "wait {}",
    WaitIdle = "waitidle",
    Hang = "hang",
    Paint = "paint",
    Snapshot = "snapshot",
    Driver = "driver's call {}",
    Action = "test's action {}",
    GiveUp = "give up on {}",
    EndOfRun = "the end of --for",
    MouseDown = "mouse down on {}",
    MouseDownAt = "mouse down at {}",
    ClickAt = "click at {}",
    Click = "click {}",
    WheelAt = "wheel at {}",
    Focus = "focus {}",
    KeyDown = "key down {}",
    KeyUp = "key up {}",
    TextInput = "text {}",

    MainScript = "main script",
    BeforeExit = "beforeExit",
    Exit = "exit",
    Immediate = "setImmediate",
    NextTick = "nextTick",
    StandardInput = "standard input",
    Listen = "listen",
    Connect = "connect",
    Read = "read",
    TcpConnect = "TCP connect",
    TcpConnection = "TCP connection",
    Request = "request {}",
    TcpData = "TCP data",
    TcpWrite = "TCP write",
    TcpShutdown = "TCP shutdown",
    TcpClose = "TCP close",
    Watch = "fs.watch",
    FileChange = "file change",
    WatcherClose = "watcher close",
    UnopenedSocketClose = "socket",
    PortClose = "MessagePort close",
    PeerClosed = "the other port has closed",
    PipeConnect = "pipe connect",
    PipeConnection = "pipe connection",
    PipeData = "pipe data",
    PipeWrite = "pipe write",
    PipeShutdown = "pipe shutdown",
    PipeClose = "pipe close",
    ChildExit = "child process exit",
    ChildClose = "child process close",
    Signal = "signal",
    WorkerTurn = "worker loop turn",
    WorkerExit = "worker exit",
    AtomicsNotify = "Atomics.notify",
    PoolWork = "the work of {}",
    SynchronousCall = "the synchronous {}",
    EndOfPoll = "the end of the poll phase",
    EndOfTimers = "the end of the timers phase",

    ShortWait = "a wait as short as can be",
    LongWait = "a wait of {} ms",
    WholeBody = "all of the body of {}",
    CutBody = "half of the body of {}",
    CookiesWithTask = "the cookies of {} with its task",
    EarlyCookies = "the cookies of {} before its task",
    PromptRequest = "a prompt request for {}",
    LateRequest = "a late request for {}",
    PoolJob = "{}",
    WorkerStart = "{}",
}

impl Kind {
    /// As traces and glue have it: `worker-message`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn about(self, detail: impl Display) -> Label {
        Label { kind: self, detail: detail.to_string(), secret: String::new() }
    }
}

impl From<Kind> for Label {
    fn from(kind: Kind) -> Label {
        Label { kind, detail: String::new(), secret: String::new() }
    }
}

impl Label {
    /// What a schedule token hashes.
    pub fn spelling(&self) -> String {
        let (before, after) = self.kind.spelling();
        [before, &self.detail, &self.secret, after.unwrap_or_default()].concat()
    }

    /// The reverse of `spelling`, for a trace whose events have only names.
    pub fn from_spelling(text: &str) -> Label {
        let kinds = || <Kind as strum::VariantArray>::VARIANTS.iter().map(|kind| (*kind, kind.spelling()));
        let exact = kinds().find(|(_, spelling)| *spelling == (text, None)).map(|(kind, _)| kind.into());
        let around = |(kind, (before, after)): (Kind, (&str, Option<&str>))| {
            Some(kind.about(text.strip_prefix(before)?.strip_suffix(after?)?))
        };
        exact.or_else(|| kinds().find_map(around)).expect("the last kinds fit any text")
    }

    pub fn words(&self) -> Phrase {
        Phrase::new(format!("event.{}", self.kind.name())).with("detail", &self.detail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use strum::VariantArray;

    #[test]
    fn every_kind_has_words() {
        for kind in Kind::VARIANTS {
            assert!(tabscope_words::catalogue().contains_key(&format!("event.{}", kind.name())), "{kind:?}");
        }
    }

    #[test]
    fn a_spelling_gives_its_label_back() {
        for kind in Kind::VARIANTS.iter().filter(|kind| !matches!(kind, Kind::WorkerStart | Kind::WorkerScript)) {
            let label = kind.about(if kind.spelling().1.is_some() { "a.txt" } else { "" });
            assert_eq!(Label::from_spelling(&label.spelling()), label);
        }
    }
}
