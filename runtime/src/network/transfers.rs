//! The requests that are in flight. The browser process holds their sockets; this side holds what
//! has arrived until JavaScript asks for it, and applies flow control to response bodies.

use super::sockets;
use crate::browser;
use crate::scheduler::{Cut, scheduler};
use crossbeam_channel::{Receiver, Sender};
use rustc_hash::FxHashMap;
use tabscope_protocol::limits::{PAYLOAD_BYTES, PENDING_REQUESTS, URL_BYTES, WHOLE_RESPONSE_BYTES};
use tabscope_protocol::messages::{BrowserToRenderer, RendererToBrowser};
use tabscope_protocol::net::{Head, Request};
use tabscope_protocol::{DocumentId, Id, RequestId, trace};
use tabscope_words::{Phrase, say};

/// What a reader gets: the head if no one has had it yet, and the bytes that it asked for.
pub struct Part {
    pub head: Option<Head>,
    pub bytes: Vec<u8>,
    pub done: bool,
    /// The browser process waits for `ResponseTaken`.
    pub awaits_taking: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Head,
    Chunk,
    /// A chunk that is the same in every run: it waits for the whole body, and cuts that.
    ChunkCut(Cut),
    Rest,
}

pub type Reader = Box<dyn FnOnce(Result<Part, String>) + Send>;

pub enum Job {
    Start {
        id: RequestId,
        document: Option<DocumentId>,
        request: Box<Request>,
        /// The response, if it is one that this process can make itself.
        local: Option<Result<(Head, Vec<u8>), String>>,
        want: Want,
        reader: Reader,
    },
    Read(RequestId, Want, Reader),
    Abort(RequestId),
    /// Unlike `Abort`, this gives its reader a failure.
    Stop(RequestId),
    Listen(RequestId, sockets::Listener),
    /// Signals each arrival for a socket or a response, and what has arrived already, until its end.
    Watch(RequestId, Sender<()>),
    /// Makes tasks of what a watched socket has said.
    Release(RequestId),
    Send(Option<DocumentId>, RendererToBrowser),
    FromBrowser(BrowserToRenderer),
}

#[derive(Default)]
struct Transfer {
    head: Option<Head>,
    bytes: Vec<u8>,
    /// Bytes that have arrived and that flow control has not yet acknowledged.
    unacknowledged: usize,
    end: Option<Result<(), String>>,
    reader: Option<(Want, Reader)>,
    watcher: Option<Sender<()>>,
    awaits_taking: bool,
}

#[derive(Default)]
struct Transfers {
    transfers: FxHashMap<RequestId, Transfer>,
    sockets: FxHashMap<RequestId, sockets::Listener>,
    /// Requests and sockets that the browser process has not ended.
    under_way: rustc_hash::FxHashSet<RequestId>,
}

/// The work of the `http` thread. Each job comes with its cause.
pub fn serve(jobs: &Receiver<(Job, Id)>) {
    let mut transfers = Transfers::default();
    for (job, cause) in jobs {
        trace::set_cause(cause);
        transfers.handle(job);
    }
}

fn in_words(failure: &Phrase) -> String {
    failure.text(browser::settings().language)
}

impl Transfers {
    fn handle(&mut self, job: Job) {
        match job {
            Job::Start { id, document, request, local, want, reader } => {
                let mut transfer = Transfer { reader: Some((want, reader)), ..Transfer::default() };
                match local.or_else(|| self.refusal(&request).map(|why| Err(in_words(&why)))) {
                    Some(Ok((head, bytes))) => {
                        (transfer.head, transfer.bytes, transfer.end) = (Some(head), bytes, Some(Ok(())))
                    }
                    Some(Err(error)) => transfer.end = Some(Err(error)),
                    None => {
                        self.under_way.insert(id);
                        browser::send_about(document, RendererToBrowser::StartRequest(id, request));
                    }
                }
                self.transfers.insert(id, transfer);
                self.update(id, |_| {});
            }
            Job::Read(id, _, reader) if !self.transfers.contains_key(&id) => reader(Err("the request is over".into())),
            Job::Read(id, want, reader) => self.update(id, |transfer| transfer.reader = Some((want, reader))),
            Job::Abort(id) => {
                self.forget(id);
                // Even a response that has come whole may wait there to be taken.
                browser::send(RendererToBrowser::AbortRequest(id));
            }
            Job::Stop(id) if self.under_way.remove(&id) => {
                browser::send(RendererToBrowser::AbortRequest(id));
                self.update(id, |transfer| transfer.end = Some(Err(in_words(&say!("network.stopped")))));
            }
            Job::Stop(_) => {}
            Job::Listen(id, listener) => drop(self.sockets.insert(id, listener)),
            Job::Watch(id, watcher) => match self.sockets.get_mut(&id) {
                Some(listener) => listener.watch(watcher),
                None => self.update(id, |transfer| transfer.watcher = Some(watcher)),
            },
            Job::Release(id) => self.update_socket(id, |listener| listener.release(id)),
            Job::Send(document, message) => browser::send_about(document, message),
            Job::FromBrowser(message) => self.receive(message),
        }
    }

    fn refusal(&self, request: &Request) -> Option<Phrase> {
        let header_bytes: usize = request.headers.iter().map(|(name, value)| name.len() + value.len()).sum();
        if self.under_way.len() >= PENDING_REQUESTS {
            Some(say!("limit.requests", count = PENDING_REQUESTS))
        } else if request.body.as_ref().is_some_and(|body| body.0.len() > PAYLOAD_BYTES) {
            Some(say!("limit.request-body", megabytes = PAYLOAD_BYTES >> 20))
        } else {
            (request.url.as_str().len() + header_bytes > URL_BYTES)
                .then(|| say!("limit.url", megabytes = URL_BYTES >> 20))
        }
    }

    /// Tells whether it was still under way.
    fn forget(&mut self, id: RequestId) -> bool {
        self.transfers.remove(&id);
        self.under_way.remove(&id) | self.sockets.remove(&id).is_some()
    }

    fn receive(&mut self, message: BrowserToRenderer) {
        match message {
            BrowserToRenderer::ResponseHead(id, head) => self.update(id, |transfer| transfer.head = Some(*head)),
            BrowserToRenderer::ResponseBody { request: id, bytes, is_last } => self.update(id, |transfer| {
                transfer.unacknowledged += bytes.0.len();
                transfer.bytes.extend_from_slice(&bytes.0);
                transfer.end = is_last.then_some(Ok(()));
            }),
            BrowserToRenderer::AwaitsTaking(id) => self.update(id, |transfer| transfer.awaits_taking = true),
            BrowserToRenderer::RequestFailed(id, error) => self.update(id, |transfer| transfer.end = Some(Err(error))),
            BrowserToRenderer::Socket(id, event) => self.update_socket(id, |listener| listener.deliver(id, event)),
            BrowserToRenderer::Turn(turn) => scheduler().receive(turn),
            _ => {}
        }
    }

    fn update_socket(&mut self, id: RequestId, change: impl FnOnce(&mut sockets::Listener)) {
        let Some(listener) = self.sockets.get_mut(&id) else { return };
        change(listener);
        if listener.is_over() {
            self.sockets.remove(&id);
        }
    }

    /// Changes a transfer, and serves its reader if it now can.
    fn update(&mut self, id: RequestId, change: impl FnOnce(&mut Transfer)) {
        let Some(transfer) = self.transfers.get_mut(&id) else { return };
        change(transfer);
        if !transfer.bytes.is_empty() || transfer.end.is_some() {
            let has_ended = transfer.end.is_some();
            transfer.watcher.take_if(|watcher| watcher.send(()).is_err() || has_ended);
        }
        if transfer.end.is_some() {
            self.under_way.remove(&id);
        }
        let Some((want, reader)) = transfer.reader.take() else { return };
        if want != Want::Head && transfer.end.is_none() && transfer.unacknowledged > 0 {
            browser::send(RendererToBrowser::Credit(id, std::mem::take(&mut transfer.unacknowledged)));
        }
        let awaits_taking = transfer.awaits_taking && transfer.head.is_some();
        let outcome = match (want, &transfer.end) {
            (Want::Head, _) if transfer.head.is_some() => {
                Ok(Part { head: transfer.head.take(), bytes: Vec::new(), done: false, awaits_taking })
            }
            (Want::Chunk, None | Some(Err(_))) if !transfer.bytes.is_empty() => {
                Ok(Part { head: None, bytes: std::mem::take(&mut transfer.bytes), done: false, awaits_taking })
            }
            (Want::ChunkCut(Cut::InTheMiddle), Some(Ok(()))) if transfer.bytes.len() > 1 => Ok(Part {
                head: None,
                bytes: transfer.bytes.drain(..transfer.bytes.len() / 2).collect(),
                done: false,
                awaits_taking,
            }),
            (_, Some(Ok(()))) => Ok(Part {
                head: transfer.head.take(),
                bytes: std::mem::take(&mut transfer.bytes),
                done: true,
                awaits_taking,
            }),
            (_, Some(Err(error))) => Err(error.clone()),
            _ if transfer.bytes.len() > WHOLE_RESPONSE_BYTES => {
                Err(in_words(&say!("limit.whole-response", megabytes = WHOLE_RESPONSE_BYTES >> 20)))
            }
            _ => return transfer.reader = Some((want, reader)),
        };
        let is_over = outcome.as_ref().map_or(true, |part| part.done);
        if is_over && (self.forget(id) || (awaits_taking && outcome.is_err())) {
            browser::send(RendererToBrowser::AbortRequest(id));
        }
        reader(outcome);
    }
}
