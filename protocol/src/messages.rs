//! One enum for each direction. A Node process speaks as a renderer does.
//!
//! Traces show the start of each message, so whatever may be a cookie, a stored value or typed text is `Private`.

use crate::driver::{DriverCall, DriverNews, Method};
use crate::frames::{FrameNews, FrameRequest, NavigableInfo, Placement, Sandboxing, Shot, Surface};
use crate::left_out::{Effect, LeftOut};
use crate::net::{Head, Request, SocketData, SocketEvent, Wire};
use crate::schedule::{Event, Name, Offer, Turn};
use crate::service::{Call, Letter};
use crate::settings::Settings;
use crate::trace::Source;
use crate::{Bytes, CommandId, Private, QuestionId, RequestId, text};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Debug};
use std::sync::Arc;
use std::time::Duration;
use strum::IntoStaticStr;
use tabscope_words::Phrase;
use url::Url;

pub trait Message: Serialize + DeserializeOwned + Debug {
    fn name(&self) -> &'static str;
    /// Which command, question or reply it carries.
    fn variant(&self) -> Option<&'static str> {
        None
    }

    /// The start of its fields, for people to read.
    fn summary(&self) -> String {
        text::fields_of(self)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum BrowserToRenderer {
    /// Always the first message.
    Configure(Settings),
    /// Makes a document, with a realm of its own.
    LoadDocument(Box<DocumentInit>),
    /// The one script of a Node process's life.
    RunScript(Box<NodeScript>),
    /// Answered by `Reply` with the same id.
    Command(CommandId, Command),
    /// The answer to an `Ask`.
    Answer(QuestionId, Answer),
    /// The status and headers of a response.
    ResponseHead(RequestId, Box<Head>),
    /// Under a schedule, before a `ResponseHead`: its cookies, or a test's news of it, wait for `ResponseTaken`.
    AwaitsTaking(RequestId),
    /// Part of a body, no larger than flow control allows.
    ResponseBody { request: RequestId, bytes: Bytes, is_last: bool },
    /// With the cause, in the user's language.
    RequestFailed(RequestId, String),
    /// Something has happened on a WebSocket.
    Socket(RequestId, SocketEvent),
    /// From another document's BroadcastChannel of that name. Answered by `RelayHandled`.
    Broadcast(String, Bytes),
    /// Another document changed a storage area. Answered by `RelayHandled`.
    StorageChanged(Box<StorageChange>),
    /// News of a lock or a database.
    Letter(Box<Letter>),
    /// The oldest `Call` has been dealt with.
    Served,
    /// The navigation that the page asked for has failed, so its document stays.
    NavigationFailed,
    /// Fire `pagehide` and `unload` in each document, then exit.
    Unload,
    /// For the script of `--server`: what a page has sent it.
    Wire(RequestId, Wire),
    /// Make a real fault.
    Crash,
    /// On virtual time: what the child may run.
    Turn(Turn),
    /// About a frame or a popup.
    Frames(FrameNews),
    /// From a test driver. Answered by `Driver`.
    Driver(Box<DriverCall>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum RendererToBrowser {
    /// The layers of the sandbox that are in force. Sent once, before the process sees a document.
    Sandboxed(Sandbox),
    /// The `load` event has fired.
    Loaded,
    /// The document's title has changed.
    Title(String),
    /// A line of output.
    Console(Level, String),
    /// The reply to a `Command`.
    Reply(CommandId, Result<Reply, Phrase>),
    /// The asking thread blocks until the `Answer`.
    Ask(QuestionId, Question),
    /// One task has run for longer than the hang timeout.
    Unresponsive,
    /// That task has ended.
    Responsive,
    /// `--until` or `--for` was met.
    Finished,
    /// The system has no fonts, so text has no size.
    NoFonts,
    /// The page wants another document.
    Navigate(Box<Navigation>),
    /// Moves by that many documents in its navigable's history; 0 reloads.
    Traverse(i32),
    /// The document has changed its own URL.
    History { url: Url, pushed: bool },
    /// Answered by `ResponseHead` and `ResponseBody`, or by `RequestFailed`.
    StartRequest(RequestId, Box<Request>),
    /// The script of `--server` listens on this port.
    Listening(u16),
    /// What that script has sent to a page.
    Wire(RequestId, Wire),
    /// Under a schedule: the task of a response is starting.
    ResponseTaken(RequestId),
    /// Flow control: that many more bytes of a response or a socket may be sent.
    Credit(RequestId, usize),
    /// Ends a request or a WebSocket at once.
    AbortRequest(RequestId),
    /// With the subprotocols to offer.
    OpenSocket(RequestId, Url, Vec<String>),
    /// One WebSocket message.
    SendToSocket(RequestId, SocketData),
    /// Starts the closing handshake, with a code and a reason.
    CloseSocket(RequestId, Option<u16>, String),
    /// A script has read the rules of a style sheet from a file.
    ReadLocalFile(Url),
    /// A BroadcastChannel of that name was opened.
    JoinChannel(String),
    /// A BroadcastChannel of that name was closed.
    LeaveChannel(String),
    /// For the other documents of the origin that have the channel open.
    Broadcast(String, Bytes),
    /// The tasks for the oldest message from another document have run.
    RelayHandled,
    /// For a lock, a database or a shared worker. Answered by `Served`.
    Call(Box<Call>),
    /// On virtual time: answered by a `Turn`, once it is this child's.
    Offer(Offer),
    /// The task of that round's `Turn` is starting.
    TurnTaken(u32),
    /// In an explored run: something about a script that later runs need not work out again, with its key.
    Note(u64, Bytes),
    /// Something that an exploration must know of the run.
    Finding(Finding),
    /// About a frame or a popup.
    Frames(FrameRequest),
    /// For a test driver.
    Driver(DriverNews),
}

impl RendererToBrowser {
    pub fn is_for_the_network(&self) -> bool {
        use RendererToBrowser::*;
        matches!(
            self,
            StartRequest(..) | Credit(..) | AbortRequest(_) | OpenSocket(..) | SendToSocket(..) | CloseSocket(..)
        )
    }
}

impl Message for BrowserToRenderer {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn variant(&self) -> Option<&'static str> {
        match self {
            BrowserToRenderer::Command(_, command) => Some(command.into()),
            BrowserToRenderer::Frames(news) => Some(news.into()),
            _ => None,
        }
    }
}

impl Message for RendererToBrowser {
    fn name(&self) -> &'static str {
        self.into()
    }

    fn variant(&self) -> Option<&'static str> {
        match self {
            RendererToBrowser::Reply(_, Ok(reply)) => Some(reply.into()),
            RendererToBrowser::Ask(_, question) => Some(question.into()),
            RendererToBrowser::Frames(request) => Some(request.into()),
            RendererToBrowser::Driver(news) => Some(news.into()),
            _ => None,
        }
    }

    fn summary(&self) -> String {
        use RendererToBrowser::*;
        match self {
            // `Debug` takes a URL apart, and its password would then not be found.
            History { url, .. } | OpenSocket(_, url, _) | ReadLocalFile(url) => {
                text::clip(&text::without_url_passwords(url.as_str()), 160).into()
            }
            _ => text::fields_of(self),
        }
    }
}

/// What a step that ran no page code did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Quiet {
    /// It moved a document's loading on.
    Loading,
    /// It fired `load` at a `<style>`.
    Style,
    /// It moved the reading of a file on.
    File,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Finding {
    StepWasQuiet(Quiet),
    /// The program could observe the order of such steps, so none counts as quiet.
    QuietStepsMatter(Quiet),
    /// The last step used something that agents share, so its order among their steps matters.
    StepWasShared,
    /// A script listens on a port, so two runs of it cannot go on at once.
    Listens,
    /// A Node script is waiting for an event that nothing in the run will cause.
    Stuck,
    /// A test runner has started, so what matters is which tests fail, and not what its reporter prints.
    RunsTests,
    /// With the test's name, after those of its suites.
    TestFailed(String),
    /// A request that may change the server and one that only reads, which is the second, were on their way at once.
    WriteBesideRead([String; 2]),
    LeftOut(LeftOut),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sandbox {
    pub landlock: bool,
    pub seccomp: bool,
}

impl Sandbox {
    pub fn layers(self) -> Vec<&'static str> {
        let layers = [("landlock", self.landlock), ("seccomp", self.seccomp)];
        layers.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)).collect()
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DocumentInit {
    pub url: Url,
    pub content_type: String,
    pub body: Bytes,
    pub referrer: String,
    /// Entries of the tab's history before and after this one.
    pub history: (u32, u32),
    /// A script that the user asked for runs in an empty page; one that a link led to is shown.
    pub run_script: Option<ScriptKind>,
    pub placement: Placement,
    pub plan: RunPlan,
}

impl Debug for DocumentInit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {:?}", self.url, self.body)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScriptKind {
    Classic,
    Module,
    /// The page is there only to host a shared worker, whose script comes with its first connection.
    SharedWorker,
}

/// How one run is driven and ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunPlan {
    pub until: Option<String>,
    pub duration: Option<Duration>,
    /// On virtual time the renderer gives itself these after `load`, one after another, so that
    /// they land at a repeatable moment.
    pub commands: Vec<(CommandId, Command)>,
    /// The names of the document's events descend from this, so that they differ from another document's.
    pub root: Name,
    /// The events that the schedule holds back.
    pub held: Vec<Name>,
    /// Whether the run may depart from the natural order.
    pub is_reordered: bool,
    /// Whether this is the script of `--server`.
    pub is_server: bool,
    /// For a page: the ports of that script.
    pub server_ports: Vec<u16>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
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

impl Debug for NodeScript {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum Command {
    Eval(String),
    Click(String),
    /// A selector, and the text.
    Type(String, Private<String>),
    Press(Private<String>),
    Mouse(f64, f64),
    Wheel(f64, f64, f64),
    WaitUntil(String),
    WaitIdle,
    /// Spin the JS thread, for that long or for ever.
    Hang(Option<Duration>),
    /// Move the tab to the background, or with false back.
    SetHidden(bool),
    /// Bring the picture up to date.
    Paint,
    /// The last frame. `gui` answers, so this works while `js` is busy.
    Picture,
    /// The same for a tab that has frames, or for a driver.
    Surface(Shot),
    /// What keeps the tab from being idle.
    ListPending,
    /// The document as it stands, with the values of its form controls.
    Snapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum Reply {
    Done,
    Json(Private<String>),
    Png(Bytes),
    Surface(Box<Surface>),
    Pending(Pending),
}

/// What keeps a tab from being idle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub counts: Vec<(Source, usize)>,
    /// The oldest few timers and requests.
    pub examples: Vec<Event>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
    pub fn is_standard_output(self) -> bool {
        matches!(self, Level::Log | Level::Info | Level::Debug)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
pub enum Question {
    Dialog {
        kind: DialogKind,
        message: String,
        default: String,
    },
    Cookies,
    SetCookie(Private<String>),
    StorageKeys(Area),
    StorageGet(Area, String),
    /// No value removes the key, and no key clears the area.
    StorageSet(Area, Option<String>, Option<Private<String>>),
    /// In the middle of its turn: which of these comes first? Each has the time that the clock would then read.
    Choose(Vec<(Arc<Event>, u64)>),
    /// After it was blocked on the script of `--server`: may it go on with its turn?
    Resume,
    /// In an explored run: may this happen?
    Permit(Effect),
    /// In an explored run: the `Note` with this key, if an earlier run has left it.
    Note(u64),
    /// The bytecode of this script, if a compiler process has made it.
    Bytecode(Bytes),
    /// From a Node script: where do the scripts that it starts find the browser process?
    AdoptChildren,
    /// With its name and its `sandbox` attribute. Its first document is in the asker's process.
    CreateFrame(String, Sandboxing),
    /// With its name. Its first document is in the asker's process.
    OpenPopup(String),
    /// Of the history that the tab shares with its frames.
    HistoryLength,
    /// From a new document: what a test driver wants done before it runs.
    DriverSetup,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    /// Whether to leave the page. Only a test driver is asked.
    BeforeUnload,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Area {
    Local,
    Session,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Text(Option<Private<String>>),
    Keys(Vec<String>),
    Number(usize),
    Bytes(Bytes),
    Navigable(Box<NavigableInfo>),
    Calls(Vec<Method>),
    Granted,
    /// The document's origin is opaque, or the effect may not happen again.
    Denied,
    OverQuota,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StorageChange {
    pub area: Area,
    pub key: Option<String>,
    pub old: Option<Private<String>>,
    pub new: Option<Private<String>>,
    pub url: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Navigation {
    pub url: Url,
    pub replace: bool,
    /// A form's content type and body.
    pub post: Option<(String, Bytes)>,
}

impl Debug for Navigation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", if self.post.is_some() { "POST" } else { "GET" }, self.url)
    }
}
