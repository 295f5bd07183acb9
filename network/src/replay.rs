//! Lets many runs share one response, so that exploring a page does not hammer its server.
//!
//! A request that may change the server (any but GET, HEAD and OPTIONS) divides time. A response
//! answers only the same request, with the same cookies, after the same such requests. Any other is sent for real if the
//! real server is at that point, and otherwise leaves the run unexplored.

use crate::body::Source;
use crate::cookies::{CookieJar, SetCookie};
use crate::fetch::{self, Fetched};
use crate::{AddressSpace, Client, Network, Result, runtime};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tabscope_protocol::limits::DOCUMENT_BYTES;
use tabscope_protocol::net::{Destination, Head, Request, may_change_server};
use tabscope_protocol::{codec, text};
use tabscope_words::{Phrase, say};
use tokio::sync::{OnceCell, RwLock};
use tokio::time::timeout;

/// How long a request waits for its turn. The one before it may be a long poll that waits for this one.
const TURN_TIMEOUT: Duration = Duration::from_secs(1);
const REREAD_TIMEOUT: Duration = Duration::from_secs(2);

type Recorded = Result<(Head, Vec<u8>, AddressSpace, Vec<SetCookie>)>;

type Slot = Arc<OnceCell<Recorded>>;

/// Shared by all runs. A point in time is a hash of the requests so far that may have changed the server.
#[derive(Default)]
pub struct Recording {
    responses: Mutex<(u64, FxHashMap<u64, Slot>)>,
    /// The requests that were sent before any that may change the server, by method and file.
    first_reads: Mutex<Vec<(String, Sending, Slot)>>,
    writes: AtomicUsize,
    /// Whether each of those gets the same answer since.
    rereads: Mutex<FxHashMap<String, bool>>,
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
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A request, with the cookies of the moment at which it was made.
#[derive(Clone)]
struct Sending {
    client: Client,
    request: Request,
    cookies: String,
    /// Under a schedule: a copy of the jar, so that the arrival of the response changes nothing.
    own_jar: Option<Arc<CookieJar>>,
}

impl Sending {
    /// A request that may change the server has it to itself, so that the server takes requests in the order of their making.
    async fn send(self, network: &Network) -> Result<Fetched> {
        let Sending { client, request, cookies, own_jar } = self;
        let (jar, name) = (own_jar.as_deref().unwrap_or(&network.cookies), request.short_name());
        let Some(turn) = network.turn.as_ref().filter(|_| is_to_a_server(network, &request)) else {
            return fetch::fetch(network, jar, &client, request, cookies).await;
        };
        let _turn = match may_change_server(&request.method) {
            true => (timeout(TURN_TIMEOUT, turn.write()).await.ok(), None),
            false => (None, timeout(TURN_TIMEOUT, turn.read()).await.ok()),
        };
        let start = Instant::now();
        let fetched = fetch::fetch(network, jar, &client, request, cookies).await;
        network.latencies.lock().entry(name).or_insert(start.elapsed());
        fetched
    }

    async fn record(self, network: &Network) -> Recorded {
        let fetched = self.send(network).await?;
        Ok((fetched.head, fetched.body.read_all(DOCUMENT_BYTES).await?, fetched.address_space, fetched.cookies))
    }
}

/// One that lives outside the run.
fn is_to_a_server(network: &Network, request: &Request) -> bool {
    network.tunnel_to(&request.url).is_none()
        && request.url.scheme().starts_with("http")
        && !request.is_to_itself
        && request.destination != Destination::SourceMap
}

/// An event stream has no end to record, so each run opens its own, as it does a WebSocket.
fn is_endless(request: &Request) -> bool {
    request.method == "GET"
        && request
            .headers
            .iter()
            .any(|(name, value)| name.eq_ignore_ascii_case("accept") && value == "text/event-stream")
}

impl Replayer {
    pub fn new(recording: Arc<Recording>) -> Replayer {
        Replayer { recording, state: Mutex::default() }
    }

    /// The first request that would have met a different server.
    pub fn unanswered(&self) -> Option<String> {
        self.state.lock().unanswered.clone()
    }

    fn slot(&self, sending: &Sending) -> Result<Slot> {
        let Sending { request, cookies, .. } = sending;
        let (mut run, mut recording) = (self.state.lock(), self.recording.responses.lock());
        let (server, responses) = &mut *recording;
        let identity = hash((run.point, codec::encode(request), cookies));
        let key = hash((identity, *run.repeats.entry(identity).and_modify(|count| *count += 1).or_default()));
        let is_changing = may_change_server(&request.method);
        let name = format!("{} {}", request.method, text::file_name(request.url.as_str()));
        if !responses.contains_key(&key) {
            if run.point != *server || run.unanswered.is_some() {
                run.unanswered.get_or_insert(name);
                return Err(say!("network.unexplored"));
            }
            if is_changing {
                *server = key;
                self.recording.writes.fetch_add(1, Relaxed);
            } else if self.recording.writes.load(Relaxed) == 0 {
                self.recording.first_reads.lock().push((
                    name,
                    sending.clone(),
                    responses.entry(key).or_default().clone(),
                ));
            }
        }
        run.point = if is_changing { key } else { run.point };
        Ok(responses.entry(key).or_default().clone())
    }
}

impl Network {
    /// Whether it cannot matter if the server takes that read before or after the one write that it has had: asked
    /// again, it answers alike. Blocks.
    pub fn answers_as_before(self: &Arc<Self>, read: &str) -> bool {
        let (Some(Replayer { recording, .. }), Ok(runtime)) = (&self.replayer, runtime()) else { return false };
        let answers_alike = |(_, sending, slot): &(String, Sending, Slot)| {
            let again = runtime.block_on(async { timeout(REREAD_TIMEOUT, sending.clone().record(self)).await });
            let (Some(Ok(before)), Ok(Ok(again))) = (slot.get(), again) else { return false };
            (before.0.status, &before.1) == (again.0.status, &again.1)
        };
        let ask_again = || {
            let reads: Vec<_> =
                recording.first_reads.lock().iter().filter(|(name, ..)| name == read).cloned().collect();
            !reads.is_empty() && reads.iter().all(answers_alike)
        };
        recording.writes.load(Relaxed) == 1 && *recording.rereads.lock().entry(read.into()).or_insert_with(ask_again)
    }
}

/// Takes the request's place in the order and its cookies at once, and fetches when awaited.
pub fn fetch(network: Arc<Network>, client: Client, request: Request) -> impl Future<Output = Result<Fetched>> {
    let cookies = network.cookies.for_request(&request.url, client.same_site(&request.url, &request.method));
    let own_jar = network.turn.is_some().then(|| Arc::new(network.cookies.copy()));
    let sets_cookies_itself = own_jar.is_some() && !request.is_steered;
    let sending = Sending { client, request, cookies, own_jar };
    let slot = network
        .replayer
        .as_ref()
        .filter(|_| is_to_a_server(&network, &sending.request) && !is_endless(&sending.request))
        .map(|it| it.slot(&sending));
    async move {
        let fetched = match slot.transpose()? {
            None => sending.send(&network).await?,
            Some(slot) => {
                let recorder = network.clone();
                // A task of its own, so that a run that ends early does not leave the request half sent.
                let recording =
                    tokio::spawn(async move { slot.get_or_init(|| sending.record(&recorder)).await.clone() });
                let (head, bytes, address_space, cookies) = recording.await.map_err(Phrase::verbatim)??;
                Fetched { head, body: Source::Whole(bytes).into(), address_space, cookies, withheld: None }
            }
        };
        if sets_cookies_itself {
            network.cookies.set_all(&fetched.cookies);
        }
        Ok(fetched)
    }
}
