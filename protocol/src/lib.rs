//! What tabscope's processes say to each other, and how it travels. No engine is linked here.

pub mod clone;
pub mod codec;
pub mod driver;
pub mod exchange;
pub mod frames;
mod id;
pub mod label;
pub mod left_out;
pub mod limits;
pub mod link;
pub mod messages;
pub mod net;
pub mod os;
pub mod schedule;
pub mod service;
pub mod settings;
pub mod text;
pub mod trace;
pub mod zygote;

pub use codec::{Bytes, Private};
pub use id::{BrowserId, CommandId, DocumentId, Id, NavigableId, OriginId, ProcessId, QuestionId, RequestId, TabId};
