//! The way to the Node server of `--server`. Its connections travel as messages, so that the scheduler knows when all
//! that was sent has arrived, and a trace knows what caused each answer.

use crate::process::{Service, explain};
use crate::{Line, Result, trail};
use hyper::client::conn::http1::{Builder, SendRequest};
use hyper::header::{HOST, HeaderValue, USER_AGENT};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::sync::{Arc, OnceLock, Weak};
use tabscope_protocol::net::Wire;
use tabscope_protocol::{Bytes, Id, RequestId, text};
use tabscope_words::Phrase;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc;
use url::{Position, Url};

const PIECE_BYTES: usize = 1 << 20;
/// A connection stays open after its response, as a browser's does, until so many newer ones have.
const IDLE_CONNECTIONS: usize = 64;

/// Takes what is for the server, and its cause. It must not block.
type Post = Box<dyn Fn(RequestId, Wire, Id) + Send + Sync>;

pub struct Tunnel {
    post: Post,
    ports: Mutex<Vec<u16>>,
    open: Mutex<FxHashMap<RequestId, mpsc::UnboundedSender<(Wire, Id)>>>,
    idle: Mutex<VecDeque<SendRequest<reqwest::Body>>>,
    /// Each copy stands for a document that is loading, or a thread that is blocked, until the server answers.
    waiters: Arc<()>,
}

impl Tunnel {
    pub fn new(post: Post) -> Arc<Tunnel> {
        let (ports, open, idle, waiters) = Default::default();
        Arc::new(Tunnel { post, ports, open, idle, waiters })
    }

    pub fn add_port(&self, port: u16) {
        self.ports.lock().push(port);
    }

    pub fn ports(&self) -> Vec<u16> {
        self.ports.lock().clone()
    }

    pub fn serves(&self, url: &Url) -> bool {
        tabscope_protocol::net::is_loopback_port(url, &self.ports.lock())
    }

    /// The user's own script needs no sandbox, so its HTTP is spoken in this process, where the scheduler sees it.
    pub(crate) fn line(self: &Arc<Self>) -> Result<Arc<Line>> {
        let way_back = Arc::new(OnceLock::<Weak<Line>>::new());
        let known = way_back.clone();
        let report =
            move |report, cause| _ = known.get().and_then(Weak::upgrade).map(|line| line.receive(report, cause));
        let service = Service::new(Some(self.clone()), Box::new(report))?;
        let line = Line::new(Box::new(move |message, cause| service.handle(message, cause)));
        way_back.get_or_init(|| Arc::downgrade(&line));
        Ok(line)
    }

    pub(crate) fn add_waiter(&self) -> Arc<()> {
        self.waiters.clone()
    }

    /// Whether no page can go on until the server has.
    pub fn is_awaited(&self) -> bool {
        Arc::strong_count(&self.waiters) > 1 || self.ports.lock().is_empty()
    }

    pub fn receive(&self, id: RequestId, wire: Wire, cause: Id) {
        self.open.lock().get(&id).map(|connection| connection.send((wire, cause)));
    }

    /// The server is gone, and its ports stay dead.
    pub fn close(&self) {
        self.open.lock().clear();
    }

    pub(crate) async fn send(self: &Arc<Self>, request: reqwest::Request) -> Result<reqwest::Response> {
        let (url, id) = (request.url().clone(), RequestId::next());
        let (near, far) = tokio::io::duplex(PIECE_BYTES);
        let (sender, from_server) = mpsc::unbounded_channel();
        self.open.lock().insert(id, sender);
        let (port, name) = (url.port_or_known_default().unwrap_or_default(), text::file_name(url.as_str()));
        (self.post)(id, Wire::Open { port, request: format!("{} {name}", request.method()) }, trail::current().get());
        tokio::spawn(self.clone().carry(id, far, from_server, trail::current()));

        let mut request = hyper::Request::<reqwest::Body>::try_from(request).map_err(|error| explain(&error))?;
        *request.uri_mut() = url[Position::BeforePath..Position::AfterQuery].parse().map_err(Phrase::verbatim)?;
        let host = HeaderValue::from_str(&url[Position::BeforeHost..Position::AfterPort]).map_err(Phrase::verbatim)?;
        request.headers_mut().insert(HOST, host);
        request.headers_mut().entry(USER_AGENT).or_insert(HeaderValue::from_static(crate::process::USER_AGENT));
        let handshake = Builder::new().title_case_headers(true).handshake(TokioIo::new(near));
        let (mut sender, connection) = handshake.await.map_err(|error| explain(&error))?;
        tokio::spawn(connection.with_upgrades());
        let response = sender.send_request(request).await.map_err(|error| explain(&error))?;
        let mut idle = self.idle.lock();
        idle.push_front(sender);
        idle.truncate(IDLE_CONNECTIONS);
        Ok(response.map(reqwest::Body::wrap).into())
    }

    async fn carry(
        self: Arc<Self>,
        id: RequestId,
        far: DuplexStream,
        mut from_server: mpsc::UnboundedReceiver<(Wire, Id)>,
        trail: trail::Trail,
    ) {
        let (mut reader, mut writer) = tokio::io::split(far);
        let up = async {
            let mut bytes = vec![0; 64 << 10];
            while let Ok(length @ 1..) = reader.read(&mut bytes).await {
                (self.post)(id, Wire::Data(Bytes(bytes[..length].into())), trail.get());
            }
            (self.post)(id, Wire::End, trail.get());
        };
        let down = async {
            while let Some((Wire::Data(bytes), cause)) = from_server.recv().await {
                trail.set(cause);
                writer.write_all(&bytes.0).await.ok();
            }
            writer.shutdown().await.ok();
            std::future::pending().await
        };
        tokio::select! { biased; () = up => {}, () = down => {} }
        self.open.lock().remove(&id);
    }
}
