//! One enum for each direction. A Node process speaks as a renderer does.

use crate::net::{Head, Request, SocketData, SocketEvent};
use crate::schedule::{Schedule, Step};
use crate::{Bytes, Id};
use serde::{Deserialize, Serialize};
use std::time::Duration;
use url::Url;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum BrowserToRenderer {
    /// Always the first message.
    Configure(Settings),
    /// The one document of this process's life.
    LoadDocument(Box<Document>),
    /// The one script of a Node process's life.
    RunScript(Box<NodeScript>),
    /// Answered by `Reply` with the same id.
    Command(Id, Command),
    /// To an `Ask`.
    Answer(Id, Answer),
    ResponseHead(Id, Box<Head>),
    /// Part of a body, within the request's credit. True on the last part.
    ResponseBody(Id, Bytes, bool),
    RequestFailed(Id, String),
    Socket(Id, SocketEvent),
    /// From another tab's BroadcastChannel of that name. Answered by `RelayHandled`.
    Broadcast(String, Bytes),
    /// Another tab changed localStorage. Answered by `RelayHandled`.
    StorageChanged(Box<StorageChange>),
    /// This document stays after all.
    NavigationFailed,
    /// Fire `pagehide` and `unload`, then exit.
    Unload,
    /// Make a real fault.
    Crash,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RendererToBrowser {
    /// The layers that the process has dropped to. Sent once, before it sees a document.
    Sandboxed(Sandbox),
    /// The `load` event has fired.
    Loaded,
    Title(String),
    Console(Level, String),
    Reply(Id, Result<Reply, String>),
    /// The asking thread blocks until the `Answer`.
    Ask(Id, Question),
    /// One task has run for longer than the hang timeout.
    Unresponsive,
    /// That task has ended.
    Responsive,
    /// `--until` or `--for` was met.
    Finished,
    Navigate(Box<Navigation>),
    /// Moves by that many documents in the tab's history; 0 reloads.
    Traverse(i32),
    /// The document's own history changed.
    History {
        url: Url,
        before: u32,
        after: u32,
        pushed: bool,
    },
    StartRequest(Id, Box<Request>),
    /// That many more bytes of a response or a socket may be sent.
    Credit(Id, usize),
    AbortRequest(Id),
    OpenSocket(Id, Url, Vec<String>),
    SendToSocket(Id, SocketData),
    CloseSocket(Id, Option<u16>, String),
    JoinChannel(String),
    LeaveChannel(String),
    Broadcast(String, Bytes),
    /// The oldest message from another tab has had its tasks.
    RelayHandled,
    /// A choice of what runs next, under exploration.
    Step(Step),
    /// The last step ran no page code: it only moved a document's loading on, or the reading of a file.
    StepWasQuiet,
    /// The program could tell where such steps fall, so none counts as quiet.
    QuietStepsMatter,
    /// The program has left the schedule that it was given.
    ScheduleMisfit(String),
    /// Under exploration, a script is about to change a file or to listen on a port.
    SideEffect,
    /// An explored Node script waits for something that it will never bring about.
    Stuck,
}

/// What a child must know before it runs any JavaScript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub sandbox: bool,
    pub hang_timeout: Duration,
    pub memory_limit_mb: usize,
    pub viewport: (u32, u32),
    pub pace: Pace,
    pub instrument: Instrument,
    pub explain: bool,
    pub language: Language,
}

/// The policy behind the seam for nondeterminism.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pace {
    Real,
    Virtual,
    /// Virtual time, in the order of a schedule from a token of this version.
    Replay {
        version: u8,
    },
    /// As `Replay`, and every choice is reported.
    Explore,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instrument {
    Off,
    /// Microtasks get source positions.
    Sites,
    /// Each statement and each changed frame is recorded as well.
    Steps,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        if self == Language::Chinese { chinese } else { english }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sandbox {
    pub landlock: bool,
    pub seccomp: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub url: Url,
    pub content_type: String,
    pub body: Bytes,
    pub referrer: String,
    /// Entries of the tab's history before and after this one.
    pub history: (u32, u32),
    /// A script that the user asked for runs in an empty page; one that a link led to is shown.
    pub run_script: Option<ScriptKind>,
    pub plan: RunPlan,
}

impl std::fmt::Debug for Document {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {:?}", self.url, self.body)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScriptKind {
    Classic,
    Module,
}

/// How one run is steered and ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunPlan {
    pub until: Option<String>,
    pub duration: Option<Duration>,
    pub schedule: Schedule,
    /// On virtual time the renderer gives itself these after `load`, one after another, so that
    /// they land at a repeatable moment.
    pub commands: Vec<(Id, Command)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeScript {
    pub path: String,
    /// The text, when it is not in the file.
    pub source: Option<String>,
    pub args: Vec<String>,
    pub node10: bool,
    /// Whether it has the user's standard streams. If not, its output travels as `Console`.
    pub foreground: bool,
    pub extra_env: Vec<(String, String)>,
    pub plan: RunPlan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Eval(String),
    Click(String),
    Type(String, String),
    Press(String),
    Mouse(f64, f64),
    Wheel(f64, f64, f64),
    WaitUntil(String),
    WaitIdle,
    /// Spin the JS thread, for that long or for ever.
    Hang(Option<Duration>),
    /// Bring the picture up to date.
    Paint,
    /// The last frame. `gui` answers, so this works while `js` is busy.
    Picture,
    /// What keeps the tab from being idle.
    ListPending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Done,
    Text(String),
    Png(Bytes),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Log,
    Info,
    Debug,
    Warn,
    Error,
    /// An uncaught error or an unhandled rejection.
    Uncaught,
    /// A line of `--explain`.
    Explain,
}

impl Level {
    pub fn name(self) -> &'static str {
        ["log", "info", "debug", "warn", "error", "uncaught", "explain"][self as usize]
    }

    pub fn is_standard_output(self) -> bool {
        matches!(self, Level::Log | Level::Info | Level::Debug)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Dialog {
        kind: DialogKind,
        message: String,
        default: String,
    },
    Cookies,
    SetCookie(String),
    StorageKeys(Area),
    StorageGet(Area, String),
    /// No value removes the key, and no key clears the area.
    StorageSet(Area, Option<String>, Option<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Area {
    Local,
    Session,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Text(Option<String>),
    Keys(Vec<String>),
    /// The document's origin is opaque.
    Denied,
    OverQuota,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageChange {
    pub key: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub url: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Navigation {
    pub url: Url,
    pub replace: bool,
    /// A form's content type and body.
    pub post: Option<(String, Bytes)>,
}
