//! What the browser process keeps for all the documents and workers of an origin: locks, IndexedDB and shared workers.
//!
//! Glue writes a `Request` and reads a `Notice` as JSON, so runtime/js/services.js has their shapes too.

use crate::{Bytes, Id, Private};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// An IndexedDB key, in a form whose order as text is the order of keys, and that begins no other key.
pub type Key = Arc<str>;
/// Sorts after every key, so a key followed by this sorts after all the positions that begin with that key.
pub const AFTER_ALL_KEYS: &str = "\u{FFFF}";

/// The port on which a shared worker's process gets its connections.
pub const CONNECTIONS_PORT: Id = Id::NONE;

/// Answered by `Served`, which follows every notice that the call causes at once.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// One realm's use of one API. Its notices keep their order.
    pub client: Id,
    /// The lock, connection, transaction or request. The caller picks the id, and notices repeat it.
    pub subject: Id,
    pub request: Request,
    /// A structured clone, which the browser process never reads.
    pub value: Bytes,
}

impl std::fmt::Debug for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.request.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The client has ended: its locks are released and its transactions aborted.
    Disconnect,
    RequestLock {
        name: String,
        is_exclusive: bool,
        if_available: bool,
        steal: bool,
    },
    /// Also withdraws a request that is still waiting.
    ReleaseLock,
    QueryLocks,
    /// For the database of that name.
    Database(String, DatabaseRequest),
    ListDatabases,
    EstimateUsage,
    /// Once it is `Done`, the subject is a port that leads to the shared worker's `CONNECTIONS_PORT`.
    FindWorker {
        url: String,
        name: String,
    },
    /// From a shared worker that has closed itself.
    EndWorker,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DatabaseRequest {
    /// The subject becomes the id of the connection, and of its upgrade transaction.
    Open {
        version: Option<u64>,
    },
    Delete,
    /// The connection's transactions go on.
    Close,
    /// The connection has had its `versionchange` event, and stays open.
    StayOpen,
    /// Answered by `Started` once no earlier transaction is in its way. Only then may it operate.
    Begin {
        connection: Id,
        scope: Vec<u32>,
        is_writing: bool,
    },
    Operate {
        transaction: Id,
        store: u32,
        operation: Operation,
    },
    /// An upgrade brings the names and key paths of the stores and indexes, which only glue reads.
    Commit {
        transaction: Id,
        schema: Option<Arc<str>>,
    },
    /// The requests that were never sent fail first.
    Abort {
        transaction: Id,
        unsent: Vec<Id>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    CreateStore,
    DeleteStore,
    CreateIndex {
        index: u32,
        is_unique: bool,
    },
    DeleteIndex {
        index: u32,
    },
    /// Gives a new index the keys of records that were already there.
    FillIndex {
        index: u32,
        records: Private<Vec<(Key, Vec<Key>)>>,
    },
    /// If it succeeds, the store's key generator has used the numbers up to `generated`.
    Put {
        key: Private<Key>,
        index_keys: Private<Vec<(u32, Vec<Key>)>>,
        may_overwrite: bool,
        generated: u64,
    },
    Delete(Range),
    Count(Range),
    Read {
        range: Range,
        walk: Walk,
        with_values: bool,
    },
}

/// Positions in a store or an index. A record's position is its key, and in an index that follows the index's key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub index: Option<u32>,
    pub from: Private<String>,
    /// The first position that is left out.
    pub to: Private<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Walk {
    pub is_backwards: bool,
    /// Only the first record of each index key.
    pub is_distinct: bool,
    pub skip: u32,
    pub limit: u32,
}

/// What a call causes, at once or later, for its own client or for another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Done,
    Failed(Failure),
    LockGranted,
    LockUnavailable,
    LockStolen,
    Locks(Vec<LockInfo>),
    /// Another connection wants this one closed. No new version means that the database is to be deleted.
    VersionChange {
        old: u64,
        new: Option<u64>,
    },
    Blocked {
        old: u64,
        new: Option<u64>,
    },
    /// The upgrade transaction has started.
    UpgradeNeeded {
        old: u64,
        new: u64,
        schema: Arc<str>,
        generated: Vec<(u32, u64)>,
    },
    Opened {
        version: u64,
        schema: Arc<str>,
    },
    Deleted {
        old: u64,
    },
    /// Names and versions.
    Databases(Vec<(String, u64)>),
    Usage {
        usage: usize,
        quota: usize,
    },
    /// With the last number that each store's key generator has used.
    Started {
        generated: Vec<(u32, u64)>,
    },
    /// Each one's position and key. Their values travel beside the notice. `is_cut` says that more would not fit.
    Records {
        found: Private<Vec<(Key, Key)>>,
        is_cut: bool,
    },
    Count(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// The document's origin is opaque.
    Denied,
    Aborted,
    /// The database has a later version.
    Version,
    KeyExists,
    /// A unique index already has the key.
    NotUnique,
    OverQuota,
    TooLarge,
    /// A shared worker got no process.
    NotStarted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LockInfo {
    pub name: String,
    pub is_exclusive: bool,
    pub is_held: bool,
    /// Counts the origin's clients.
    pub client: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Letter {
    pub client: Id,
    pub subject: Id,
    pub notice: Notice,
    pub values: Vec<Arc<Bytes>>,
}

impl std::fmt::Debug for Letter {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.notice.fmt(f)
    }
}
