//! Lets many runs share one response, so that exploring a page does not hammer its server.
//!
//! A request that may change the server (any but GET, HEAD and OPTIONS) divides time. A response
//! answers only the same request, with the same cookies, after the same such requests. Any other is sent for real if the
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
    /// Runs that go on at once share their servers.
    pub(crate) turn: Arc<RwLock<()>>,
}

/// One run's view of the recording.
pub struct Replayer {
    pub(crate) recording: Arc<Recording>,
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

/// A request that may change the server has it to itself, so that the server takes requests in the order of their making.
async fn fetch_in_turn(network: &Network, client: &Client, request: Request, cookies: String) -> Result<Fetched> {
    let _turn = match network.turn.as_ref().filter(|_| is_to_a_server(&request)) {
        Some(turn) if may_change_server(&request.method) => (timeout(TURN_TIMEOUT, turn.write()).await.ok(), None),
        Some(turn) => (None, timeout(TURN_TIMEOUT, turn.read()).await.ok()),
        None => (None, None),
    };
    fetch::fetch(network, client, request, cookies).await
}

fn is_to_a_server(request: &Request) -> bool {
    request.url.scheme().starts_with("http") && !request.is_to_itself && request.destination != Destination::SourceMap
}

async fn record(network: &Network, client: &Client, request: Request, cookies: String) -> Recorded {
    let fetched = fetch_in_turn(network, client, request, cookies).await?;
    Ok((fetched.head, fetched.body.read_all(DOCUMENT_BYTES).await?, fetched.address_space, fetched.cookies))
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

    fn slot(&self, request: &Request, cookies: &str) -> Result<Slot> {
        let (mut run, mut recording) = (self.state.lock(), self.recording.responses.lock());
        let (server, responses) = &mut *recording;
        let identity = hash((run.point, codec::encode(request), cookies));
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

/// Takes the request's place in the order and its cookies at once, and fetches when awaited.
pub fn fetch(network: Arc<Network>, client: Client, request: Request) -> impl Future<Output = Result<Fetched>> {
    let cookies = network.cookies.for_request(&request.url, client.same_site(&request.url, &request.method));
    let replayer = network.replayer.as_ref().filter(|_| is_to_a_server(&request));
    let slot = replayer.map(|replayer| replayer.slot(&request, &cookies));
    async move {
        let Some(slot) = slot.transpose()? else {
            return fetch_in_turn(&network, &client, request, cookies).await;
        };
        let file = (request.destination != Destination::Document).then(|| text::file_name(request.url.as_str()));
        let recorder = network.clone();
        // A task of its own, so that a run that ends early does not leave the request half sent.
        let recording =
            tokio::spawn(
                async move { slot.get_or_init(|| record(&recorder, &client, request, cookies)).await.clone() },
            );
        let (head, bytes, address_space, cookies) = recording.await.map_err(Phrase::verbatim)??;
        cookies.iter().for_each(|(url, cookie, context)| network.cookies.set_from_response(url, cookie, *context));
        if let Some(replayer) = network.replayer.as_ref().filter(|_| !cookies.is_empty()) {
            replayer.state.lock().cookie_setters.extend(file);
        }
        Ok(Fetched { head, body: Body::Whole(bytes), address_space, cookies })
    }
}
