//! A loopback HTTP server that remembers what it was asked. Each one is an origin of its own.
//!
//! Besides the files that it is given, it serves:
//!
//! | Path | Response |
//! |---|---|
//! | `/never` | None, for as long as the client waits |
//! | `/endless` | A body with no end |
//! | `/redirects/N` | N redirects, then a page |
//! | `/posts` | How many POSTs the server has had |
//! | any other | A page whose title is its path |
//!
//! In the query, `status=404` sets the status, and any name with a capital adds that header.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use url::Url;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        tabscope_protocol::net::header(&self.headers, name)
    }
}

#[derive(Default)]
struct State {
    files: BTreeMap<String, String>,
    requests: Mutex<Vec<Request>>,
    endless_bytes: AtomicUsize,
    stopped: AtomicBool,
}

pub struct Server {
    pub address: SocketAddr,
    state: Arc<State>,
}

impl Server {
    pub fn start(files: &[(&str, &str)]) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let files = files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
        let state = Arc::new(State { files, ..State::default() });
        let server = Server { address: listener.local_addr().unwrap(), state: state.clone() };
        std::thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !state.stopped.load(SeqCst)).flatten() {
                let state = state.clone();
                std::thread::spawn(move || state.serve(stream).ok());
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn origin(&self) -> String {
        self.url("")
    }

    pub fn requests_for(&self, path: &str) -> Vec<Request> {
        self.state.requests.lock().iter().filter(|request| request.url.path() == path).cloned().collect()
    }

    /// How much of `/endless` clients have taken.
    pub fn endless_bytes(&self) -> usize {
        self.state.endless_bytes.load(SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.stopped.store(true, SeqCst);
        TcpStream::connect(self.address).ok();
    }
}

impl State {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = read_request(&stream)?;
        self.requests.lock().push(request.clone());
        let path = request.url.path();
        match path {
            "/never" => io::copy(&mut stream, &mut io::sink()).map(drop),
            "/endless" => {
                stream.write_all(format!("{}\r\n", head(&request.url)).as_bytes())?;
                let chunk = vec![b'x'; 64 << 10];
                loop {
                    stream.write_all(&chunk)?;
                    self.endless_bytes.fetch_add(chunk.len(), SeqCst);
                }
            }
            _ => {
                let body = self.body(path);
                let response = format!("{}Content-Length: {}\r\n\r\n{body}", head(&request.url), body.len());
                stream.write_all(response.as_bytes())
            }
        }
    }

    fn body(&self, path: &str) -> String {
        if path == "/posts" {
            return self.requests.lock().iter().filter(|request| request.method == "POST").count().to_string();
        }
        self.files.get(path).cloned().unwrap_or_else(|| format!("<title>{path}</title>"))
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let lines: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let words: Vec<&str> = lines.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').collect();
    let [method, target, _] = words[..] else { return Err(io::ErrorKind::InvalidData.into()) };
    let url = Url::parse(&format!("http://{}{target}", stream.local_addr()?)).map_err(io::Error::other)?;
    let fields = lines[1..].iter().filter_map(|line| line.split_once(": "));
    let headers = fields.map(|(name, value)| (name.to_lowercase(), value.to_string())).collect();
    let mut request = Request { method: method.into(), url, headers, body: String::new() };
    let length: u64 = request.header("content-length").map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_string(&mut request.body)?;
    Ok(request)
}

/// Without the empty line that ends it.
fn head(url: &Url) -> String {
    let mut status = "200".to_string();
    let kind = mime_guess::from_path(url.path()).first_raw().unwrap_or("text/html");
    let mut headers = format!("Connection: close\r\nContent-Type: {kind}; charset=utf-8\r\n");
    if let Some(left @ 1..) = url.path().strip_prefix("/redirects/").and_then(|count| count.parse::<u32>().ok()) {
        status = "302".into();
        headers += &format!("Location: /redirects/{}\r\n", left - 1);
    }
    for (name, value) in url.query_pairs() {
        if name == "status" {
            status = value.into_owned();
        } else if name.starts_with(char::is_uppercase) {
            headers += &format!("{name}: {value}\r\n");
        }
    }
    format!("HTTP/1.1 {status} Test\r\n{headers}")
}

/// A port that refuses connections, and that nothing else can take meanwhile.
pub struct ClosedPort(tokio::net::TcpSocket);

impl ClosedPort {
    pub fn reserve() -> ClosedPort {
        let socket = tokio::net::TcpSocket::new_v4().unwrap();
        socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        ClosedPort(socket)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.local_addr().unwrap())
    }
}
