//! The fixed words of the trace format: each is written as its name, and read back as a value.

use serde::{Deserialize, Serialize};

macro_rules! vocabulary {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(strum::IntoStaticStr, strum::EnumString, strum::EnumCount, strum::VariantArray)]
        pub enum $name {
            $(#[strum(serialize = $word)] $variant,)*
        }

        impl $name {
            pub fn name(self) -> &'static str {
                self.into()
            }
        }
    )*};
}

vocabulary! {
    /// The queue that a task or microtask waits in.
    Source {
        Timer = "timer",
        Networking = "networking",
        PostedMessage = "posted-message",
        DomManipulation = "dom-manipulation",
        UserInteraction = "user-interaction",
        Navigation = "navigation",
        Parser = "parser",
        Rendering = "rendering",
        Idle = "idle",
        FileReading = "file-reading",
        WebSocket = "websocket",
        Worker = "worker",
        Database = "database",
        Locks = "locks",
        UserBlocking = "user-blocking",
        UserVisible = "user-visible",
        Background = "background",
        UserBlockingYield = "user-blocking-yield",
        UserVisibleYield = "user-visible-yield",
        BackgroundYield = "background-yield",
        Command = "command",
        Main = "main",
        Immediate = "immediate",
        Io = "io",
        Pending = "pending",
        Close = "close",
        Microtask = "microtask",
        Tick = "tick",
    }

    /// The steps towards pixels. The last three are `compositor`'s, while `js` is blocked.
    GuiWork {
        Parse = "parse",
        Style = "style",
        Layout = "layout",
        Paint = "paint",
        Commit = "commit",
        Scroll = "scroll",
        Composite = "composite",
    }

    /// What a thread that runs JavaScript can be blocked on.
    Blocker {
        Parse = "parse",
        ForcedLayout = "forced layout",
        ForcedStyle = "forced style",
        LayoutQuery = "layout query",
        Frame = "frame",
        Network = "network",
        Browser = "browser",
        Dialog = "dialog",
    }

    /// Of Node's loop.
    Phase {
        Timers = "timers",
        Pending = "pending",
        Idle = "idle",
        Prepare = "prepare",
        Poll = "poll",
        Check = "check",
        Close = "close",
    }

    /// Why the poll phase waits as long as it does.
    PollReason {
        NothingLeft = "nothing is left to wait for",
        Immediate = "an immediate is waiting",
        Pending = "a callback is pending",
        Closing = "a handle is closing",
        EndOfRun = "until --for ends the run",
        NextTimer = "until the next timer",
        OnlyIo = "only I/O is left",
    }

    /// Why a thread passes a task on.
    Handover {
        TimerDue = "timer due",
        Response = "response",
        Input = "input",
        Message = "message",
        PoolWork = "pool work",
        Enqueue = "enqueue",
    }

    /// Whose site a task has when no script was on the stack to ask for it.
    Inherited { Cause = "cause", Document = "document" }

    /// What happens to an animation frame callback.
    FrameCallback { Request = "request", Cancel = "cancel", Run = "run" }

    /// A step on the way from a URL to a document. The first four are those of any request.
    Stage { Request = "request", Dns = "dns", Connection = "connection", Response = "response", Process = "process", Commit = "commit" }

    /// What can happen to a child process.
    Fate {
        Spawn = "spawn",
        Signal = "signal",
        Stop = "stop",
        Continue = "continue",
        Exit = "exit",
        Crash = "crash",
        Unresponsive = "unresponsive",
        Responsive = "responsive",
    }
}

impl Source {
    pub fn is_microtask(self) -> bool {
        matches!(self, Source::Microtask | Source::Tick)
    }
}

/// A slice of a thread's time that is not a task.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Activity {
    Gui(GuiWork),
    Blocked(Blocker),
    Phase(Phase),
    /// The timeout is in milliseconds.
    Poll(Option<u64>, PollReason),
}
