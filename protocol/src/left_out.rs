//! What a run touched that a search does not vary, or that tabscope lacks. A verdict claims only what was tried.

use serde::{Deserialize, Serialize};
use tabscope_words::Phrase;

/// Most hold the name of the file, the address or the API.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumDiscriminants)]
#[strum_discriminants(name(LeftOutKind), derive(strum::IntoStaticStr, strum::EnumString, strum::VariantArray))]
#[strum_discriminants(strum(serialize_all = "kebab-case"))]
pub enum LeftOut {
    /// Something that changes the world outside, and cannot be undone for the next run.
    Effect(Effect),
    AbsentApi(String),
    Frame(String),
    /// The target is shown, and runs no script.
    NotHtml(String),
    /// When another program speaks.
    Socket(String),
    /// Where a body is cut.
    Chunks(String),
    /// What the clock reads after a wait.
    Clock,
    Navigation(String),
    /// The order in which a server takes two requests, of which the first may change it.
    OverlappingWrites([String; 2]),
    SharedMemory,
    /// A task, or the event with these words, took so much real time that the run went on without it.
    Slow(Option<Phrase>),
    /// More events could go next than a step offers.
    TooManyEvents,
    /// What would have followed a task that did not end.
    Hang,
    /// Orders in which this request would meet a server in another state.
    Unexplored(String),
    /// Orders that did not come about when they were asked for.
    Unrepeatable,
    /// The natural order gave two outcomes.
    Unsteady,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    /// To another program, at this address.
    Send(String),
    Signal(i32),
    /// Starting a program other than a Node script, by its command line.
    Run(String),
    /// Writing to a device, or using a named pipe.
    UseDevice(String),
    /// One that is too large to copy into memory. This is never done.
    ChangeLargeFile(String),
}

impl LeftOut {
    pub fn kind(&self) -> LeftOutKind {
        self.into()
    }
}
