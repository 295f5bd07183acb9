//! Node scripts that a Node script starts through `process.execPath`.
//!
//! Each is one process, so that its pid, its signals and its descriptors are what its parent expects. It still
//! needs the other end of a link, for `fetch` and `WebSocket`. A thread of its own is that end, unless the first
//! script is being traced or explored: then that script's browser process *adopts* it.

use crate::{Browser, Document, Event, Result, collector};
use nix::sys::socket::{getsockopt, sockopt};
use std::convert::Infallible;
use std::io;
use std::net::Shutdown;
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::sync::Arc;
use tabscope_network::{Client, Transfers};
use tabscope_node::Lineage;
use tabscope_protocol::left_out::Effect;
use tabscope_protocol::messages::{Answer, BrowserToRenderer, Finding, Question, RendererToBrowser as Message};
use tabscope_protocol::settings::{Policy, Settings};
use tabscope_protocol::trace::{self, Ring};
use tabscope_protocol::zygote::Line;
use tabscope_protocol::{Id, ProcessId, link};
use tabscope_trace::ProcessKind;
use tabscope_words::Phrase;

fn thread(name: String) -> std::thread::Builder {
    std::thread::Builder::new().name(name)
}

/// Runs this process as Node, with these arguments.
pub fn become_node(lineage: Lineage, arguments: Vec<String>) -> ! {
    let Err(error) = run_as_node(lineage, arguments);
    eprintln!("tabscope: {error}");
    std::process::exit(1)
}

fn run_as_node(lineage: Lineage, arguments: Vec<String>) -> Result<Infallible> {
    let line = Line(if lineage.browser.is_empty() {
        let (near, far) = UnixStream::pair()?;
        thread("browser".into()).spawn(move || serve(far, None))?;
        near
    } else {
        UnixStream::connect_addr(&SocketAddr::from_abstract_name(&lineage.browser)?)?
    });
    let (id, mut files) = line.receive::<ProcessId>()?;
    let ring = files.pop().ok_or_else(|| Phrase::verbatim("no trace ring"))?;
    Ok(tabscope_node::act_as_node(id, line.0.into(), ring, lineage.cause, arguments)?)
}

/// Starts to listen for the script's descendants, until the script ends. Gives the name of the abstract socket.
pub(crate) fn adopt_children_of(browser: &Arc<Browser>, script: &Arc<Document>) -> io::Result<String> {
    let name = format!("tabscope-{}-{}", std::process::id(), Id::next().0);
    let listener = Arc::new(UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name)?)?);
    let (browser, script, accepting) = (browser.clone(), script.clone(), listener.clone());
    let process = script.process.clone();
    thread("adopter".into()).spawn(move || {
        let mut links: Vec<UnixStream> = Vec::new();
        for socket in accepting.incoming().map_while(io::Result::ok) {
            let Ok(peer) = getsockopt(&socket, sockopt::PeerCredentials) else { continue };
            if peer.uid() == nix::unistd::geteuid().as_raw() {
                links.extend(socket.try_clone().ok().filter(|_| browser.options.settings.is_trial));
                let adoption = Adoption { browser: browser.clone(), script: script.clone(), pid: peer.pid() as u32 };
                thread("adopted".into()).spawn(move || serve(socket, Some(adoption))).ok();
            }
        }
        // No part of an explored run outlives it.
        links.iter().for_each(|link| _ = link.shutdown(Shutdown::Both));
    })?;
    thread("adopter".into()).spawn(move || {
        process.wait_for_ever(|state| state.exit);
        nix::sys::socket::shutdown(listener.as_raw_fd(), nix::sys::socket::Shutdown::Both)
    })?;
    Ok(name)
}

struct Adoption {
    browser: Arc<Browser>,
    /// The first script, whose tab the descendant counts as part of.
    script: Arc<Document>,
    pid: u32,
}

impl Adoption {
    fn permit(&self, effect: Effect) -> bool {
        if self.browser.options.settings.is_trial {
            self.script.tell(Event::Effect(effect));
        }
        !self.browser.options.refuses_effects
    }
}

/// The browser process's end of one descendant's link, until that closes.
fn serve(socket: UnixStream, adoption: Option<Adoption>) -> io::Result<()> {
    let ((ring, ring_file), id, line) = (Ring::create()?, ProcessId::next(), Line(socket));
    let (settings, network) = match &adoption {
        Some(Adoption { browser, pid, .. }) => {
            collector::watch(
                collector::Watched { pid: *pid, id, browser: browser.id, ring: Arc::new(ring) },
                ProcessKind::Node,
            );
            let settings = Settings { policy: Policy::RealTime, explain: false, ..browser.options.settings.clone() };
            (settings, browser.network.clone())
        }
        None => (Settings::default(), Browser::new(Default::default()).network.clone()),
    };
    line.send(&id, &[&ring_file])?;
    drop(ring_file);

    let (sender, mut receiver) = link::over::<BrowserToRenderer, Message>(line.0);
    let ((outbox, queue), language) = (crossbeam_channel::unbounded(), settings.language);
    let responses = outbox.clone();
    let post = move |message, cause, room| drop(responses.send((message, cause, room)));
    let transfers = Transfers::new(network, language, Box::new(post));
    let send = |message| drop(outbox.send((message, trace::cause(), None)));
    send(BrowserToRenderer::Configure(settings));
    thread(format!("ipc-out-{}", id.0))
        .spawn(move || queue.iter().try_for_each(|(message, cause, _room)| sender.send(None, &message, cause)))?;

    let permit = |effect| adoption.as_ref().is_none_or(|adoption| adoption.permit(effect));
    while let Ok((_, message)) = receiver.receive() {
        match (message, &adoption) {
            (Message::StartRequest(id, request), _) => _ = transfers.start_request(Client::node(), id, *request),
            (Message::Credit(id, bytes), _) => transfers.credit(id, bytes),
            (Message::AbortRequest(id), _) => transfers.abort(id),
            (Message::OpenSocket(id, url, protocols), _) => {
                if !permit(Effect::Send(url[url::Position::BeforeHost..url::Position::AfterPort].into())) {
                    break;
                }
                transfers.open_socket(Client::node(), id, url, protocols).ok();
            }
            (Message::SendToSocket(id, data), _) => transfers.send_to_socket(id, data),
            (Message::CloseSocket(id, code, reason), _) => transfers.close_socket(id, code, reason),
            (Message::Ask(id, question), _) => {
                let is_granted = if let Question::Permit(effect) = question { permit(effect) } else { false };
                send(BrowserToRenderer::Answer(id, if is_granted { Answer::Granted } else { Answer::Denied }));
            }
            (Message::Title(address), Some(Adoption { script, pid, .. })) => {
                collector::label(*pid, script.tab_id, &address)
            }
            (Message::Finding(finding @ (Finding::Listens | Finding::LeftOut(_))), Some(adoption)) => {
                adoption.script.tell(Event::Finding(finding))
            }
            _ => {}
        }
    }
    transfers.abort_all();
    adoption.iter().for_each(|adoption| collector::forget(adoption.pid));
    Ok(())
}
