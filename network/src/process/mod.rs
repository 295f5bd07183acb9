//! The network process: HTTP, TLS, decompression and sockets, in a sandbox. It knows exchanges, and nothing of pages.

mod body;
mod frames;
mod http;
mod opaque;
mod os;
mod service;

pub(crate) use http::USER_AGENT;
pub(crate) use service::Service;

use std::os::unix::net::UnixStream;
use tabscope_protocol::exchange::NetworkToBrowser;
use tabscope_protocol::messages::Sandbox;
use tabscope_protocol::{link, trace};
use tabscope_words::Phrase;

/// Returns when the browser process has gone.
pub fn main(socket: UnixStream, is_sandboxed: bool) -> Result<(), Phrase> {
    let sandbox = if is_sandboxed { os::enter_sandbox() } else { Sandbox::default() };
    let (sender, mut receiver) = link::over(socket);
    sender.send(None, &NetworkToBrowser::Sandboxed(sandbox), trace::cause())?;
    // The browser process always reads, so this blocks only briefly.
    let service = Service::new(None, Box::new(move |report, cause| drop(sender.send(None, &report, cause))))?;
    while let Ok((_, message)) = receiver.receive() {
        service.handle(message, trace::cause());
    }
    Ok(())
}

/// The innermost cause, which is the one that people can act on.
pub(crate) fn explain(error: &(dyn std::error::Error + 'static)) -> Phrase {
    let innermost = std::iter::successors(Some(error), |error| (*error).source()).last().unwrap_or(error);
    crate::failure::named_after(Phrase::of(innermost), error)
}
