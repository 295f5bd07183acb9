//! What tabscope's processes say to each other, and how it travels. No engine is linked here.

pub mod clone;
pub mod codec;
mod id;
pub mod limits;
pub mod link;
pub mod messages;
pub mod net;
pub mod os;
pub mod schedule;
pub mod text;
pub mod trace;
pub mod zygote;

pub use codec::Bytes;
pub use id::Id;
