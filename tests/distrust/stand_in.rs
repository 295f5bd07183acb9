//! A renderer with no page. It starts up honestly, and then takes each `eval` as an `Order` in JSON.

use serde::{Deserialize, Serialize};
use std::fs::OpenOptions;
use std::io::Write;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::ExitCode;
use tabscope_protocol::link::{self, Receiver, Sender};
use tabscope_protocol::messages::{BrowserToRenderer, Command, RendererToBrowser, Reply, Sandbox};
use tabscope_protocol::{Bytes, DocumentId, Id, Private, ProcessId, codec};

pub const TITLE: &str = "stand-in";
/// After the honest tab's renderer and the network process.
const PROCESS: ProcessId = ProcessId(3);

#[derive(Serialize, Deserialize)]
pub enum Order {
    Send(Vec<RendererToBrowser>),
    SendBytes(Vec<u8>),
    /// Sends that many bytes on a channel.
    Broadcast(String, usize),
    /// Sends a message, and replies with all that comes back, up to its end.
    Exchange(RendererToBrowser),
    /// Gives this as the reply to the order.
    Reply(Reply),
    /// Fills the memory that it shares with the browser with seeded noise.
    Scribble(u64),
}

struct StandIn {
    sender: Sender<RendererToBrowser>,
    receiver: Receiver<BrowserToRenderer>,
    ring: String,
}

pub fn main(arguments: &[String]) -> ExitCode {
    let [_, _, parent, id, socket, ring] = arguments else { panic!("unexpected arguments: {arguments:?}") };
    if id.parse() != Ok(PROCESS.0) {
        let error = std::process::Command::new(format!("/proc/{parent}/exe")).args(arguments).exec();
        panic!("the real renderer did not start: {error}");
    }
    Id::use_range_of(PROCESS);
    // SAFETY: the browser process left this descriptor open for us.
    let (sender, receiver) = link::over(unsafe { UnixStream::from_raw_fd(socket.parse().unwrap()) });
    StandIn { sender, receiver, ring: format!("/proc/self/fd/{ring}") }.serve();
    ExitCode::SUCCESS
}

impl StandIn {
    fn send(&self, message: RendererToBrowser) {
        self.sender.send(None, &message, Id::NONE).ok();
    }

    fn serve(&mut self) {
        while let Ok((_, message)) = self.receiver.receive() {
            match message {
                BrowserToRenderer::Configure(_) => {
                    self.send(RendererToBrowser::Sandboxed(Sandbox { landlock: true, seccomp: true }));
                }
                BrowserToRenderer::LoadDocument(_) => {
                    self.send(RendererToBrowser::Title(TITLE.into()));
                    self.send(RendererToBrowser::Loaded);
                }
                BrowserToRenderer::Command(id, Command::Eval(order)) => {
                    let reply = self.obey(serde_json::from_str(&order).unwrap());
                    self.send(RendererToBrowser::Reply(id, Ok(reply)));
                }
                BrowserToRenderer::Command(id, _) => self.send(RendererToBrowser::Reply(id, Ok(Reply::Done))),
                BrowserToRenderer::Unload => return,
                _ => {}
            }
        }
    }

    fn obey(&mut self, order: Order) -> Reply {
        match order {
            Order::Send(messages) => messages.into_iter().for_each(|message| self.send(message)),
            Order::SendBytes(bytes) => _ = self.sender.send_bytes(bytes),
            Order::Broadcast(channel, length) => {
                let message = RendererToBrowser::Broadcast(channel, Bytes(vec![0; length]));
                self.sender.send_bytes(codec::encode(&(Id::next(), None::<DocumentId>, message))).ok();
            }
            Order::Exchange(message) => {
                self.send(message);
                return Reply::Json(Private(serde_json::to_string(&self.collect()).unwrap()));
            }
            Order::Reply(reply) => return reply,
            Order::Scribble(seed) => self.scribble(seed),
        }
        Reply::Done
    }

    fn collect(&mut self) -> Vec<BrowserToRenderer> {
        let mut messages = Vec::new();
        while let Ok((_, message)) = self.receiver.receive() {
            let goes_on = matches!(
                message,
                BrowserToRenderer::ResponseHead(..) | BrowserToRenderer::ResponseBody { is_last: false, .. }
            );
            messages.push(message);
            if !goes_on {
                break;
            }
        }
        messages
    }

    fn scribble(&self, seed: u64) {
        let mut ring = OpenOptions::new().write(true).open(&self.ring).unwrap();
        assert!(ring.set_len(0).is_err(), "the ring can be shrunk under the browser");
        // Small words pass for lengths and positions, and so get further than large ones.
        let (mut random, bits) = (fastrand::Rng::with_seed(seed), [3, 8, 16, 64][seed as usize % 4]);
        let words = (0..ring.metadata().unwrap().len().min(1 << 20) / 8).map(|_| random.u64(..) >> (64 - bits));
        let noise: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        ring.write_all(&noise).unwrap();
    }
}
