//! Lets many runs share one response, so that exploring a page does not hammer its server.
//!
//! A request that may change the server (any but GET, HEAD and OPTIONS) divides time. A response
//! answers only the same request after the same such requests. Any other is sent for real if the
//! real server is at that point, and otherwise leaves the run unexplored.

use crate::body::Body;
use crate::fetch::{self, Fetched, SetCookie};
use crate::{AddressSpace, Client, Network, Result};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::time::Duration;
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Request, may_change_server};
use tabscope_protocol::{codec, text};
use tabscope_words::{Phrase, say};
use tokio::sync::{OnceCell, RwLock};
use tokio::time::timeout;

/// How long a request waits for its turn. The one before it may be a long poll that waits for this one.
const TURN_TIMEOUT: Duration = Duration::from_secs(1);

type Recorded = Result<(Head, Vec<u8>, AddressSpace, Vec<SetCookie>)>;

type Slot = Arc<OnceCell<Recorded>>;

/// Shared by all runs. A point in time is a hash of the requests so far that may have changed the server.
#[derive(Default)]
pub struct Recording {
    responses: Mutex<(u64, FxHashMap<u64, Slot>)>,
    /// A request that may change the server is sent alone, so that the server sees requests in their recorded order.
    turn: RwLock<()>,
}

/// One run's view of the recording.
pub struct Replayer {
    recording: Arc<Recording>,
    state: Mutex<RunState>,
}

#[derive(Default)]
struct RunState {
    point: u64,
    /// How often the run has made each request at this point.
    repeats: FxHashMap<u64, u32>,
    unanswered: Option<String>,
    cookie_setters: Vec<String>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Recording {
    async fn load(&self, network: &Network, client: &Client, request: Request) -> Recorded {
        let turn = match may_change_server(&request.method) {
            true => (timeout(TURN_TIMEOUT, self.turn.write()).await.ok(), None),
            false => (None, timeout(TURN_TIMEOUT, self.turn.read()).await.ok()),
        };
        let fetched = fetch::fetch(network, client, request).await?;
        drop(turn);
        Ok((fetched.head, fetched.body.read_all(DOCUMENT_BYTES).await?, fetched.address_space, fetched.cookies))
    }
}

impl Replayer {
    pub fn new(recording: Arc<Recording>) -> Replayer {
        Replayer { recording, state: Mutex::default() }
    }

    /// The first request that would have met a different server.
    pub fn unanswered(&self) -> Option<String> {
        self.state.lock().unanswered.clone()
    }

    /// The files, documents aside, whose responses have set cookies.
    pub fn cookie_setters(&self) -> Vec<String> {
        self.state.lock().cookie_setters.clone()
    }

    fn slot(&self, request: &Request) -> Result<Slot> {
        let (mut run, mut recording) = (self.state.lock(), self.recording.responses.lock());
        let (server, responses) = &mut *recording;
        let identity = hash((run.point, codec::encode(request)));
        let key = hash((identity, *run.repeats.entry(identity).and_modify(|count| *count += 1).or_default()));
        let is_changing = may_change_server(&request.method);
        if !responses.contains_key(&key) {
            if run.point != *server || run.unanswered.is_some() {
                run.unanswered.get_or_insert(format!("{} {}", request.method, text::file_name(request.url.as_str())));
                return Err(say!("network.unexplored"));
            }
            *server = if is_changing { key } else { *server };
        }
        run.point = if is_changing { key } else { run.point };
        Ok(responses.entry(key).or_default().clone())
    }
}

/// Takes the request's place in the order at once, and fetches when awaited.
pub fn fetch(network: Arc<Network>, client: Client, request: Request) -> impl Future<Output = Result<Fetched>> {
    let is_reusable = request.url.scheme().starts_with("http")
        && !request.is_to_itself
        && request.destination != Destination::SourceMap;
    let replayer = network.replayer.as_ref().filter(|_| is_reusable);
    let slot = replayer.map(|replayer| replayer.slot(&request).map(|slot| (replayer.recording.clone(), slot)));
    async move {
        let Some((recording, slot)) = slot.transpose()? else { return fetch::fetch(&network, &client, request).await };
        let file = (request.destination != Destination::Document).then(|| text::file_name(request.url.as_str()));
        let recorder = network.clone();
        // A task of its own, so that a run that ends early does not leave the request half sent.
        let record =
            tokio::spawn(async move { slot.get_or_init(|| recording.load(&recorder, &client, request)).await.clone() });
        let (head, bytes, address_space, cookies) = record.await.map_err(Phrase::verbatim)??;
        cookies.iter().for_each(|(url, cookie, context)| network.cookies.set_from_response(url, cookie, *context));
        if let Some(replayer) = network.replayer.as_ref().filter(|_| !cookies.is_empty()) {
            replayer.state.lock().cookie_setters.extend(file);
        }
        Ok(Fetched { head, body: Body::Whole(bytes), address_space, cookies })
    }
}
