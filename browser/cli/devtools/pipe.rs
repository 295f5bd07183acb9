//! `--remote-debugging-pipe`: messages come on descriptor 3 and leave on 4, each ended by a zero byte.

use super::client::{Client, MESSAGE_BYTES};
use super::server::{Inbound, Inbox};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use tabscope_browser::{Result, os};
use tabscope_words::say;

pub fn descriptors() -> Result<(File, File)> {
    let missing = |error| say!("devtools.no-pipe", error);
    Ok((os::take_descriptor(3).map_err(missing)?, os::take_descriptor(4).map_err(missing)?))
}

pub fn connect(
    inbox: Inbox,
    (input, mut output): (impl Read + Send + 'static, impl Write + Send + 'static),
) -> Result<()> {
    let (client, mut outbox) = Client::new();
    let id = client.id;
    inbox.send(Inbound::Connected(client)).ok();
    std::thread::Builder::new().name("devtools-out".into()).spawn(move || {
        while let Some(mut message) = outbox.blocking_recv() {
            message.text.push('\0');
            if output.write_all(message.text.as_bytes()).is_err() {
                break;
            }
        }
    })?;
    std::thread::Builder::new().name("devtools-in".into()).spawn(move || {
        let mut input = BufReader::with_capacity(1 << 16, input);
        loop {
            let mut bytes = Vec::new();
            if (&mut input).take(MESSAGE_BYTES as u64).read_until(0, &mut bytes).is_err() || bytes.pop() != Some(0) {
                break;
            }
            inbox.send(Inbound::Message(id, String::from_utf8_lossy(&bytes).into_owned())).ok();
        }
        // The pipe is its owner's hold on the browser.
        inbox.send(Inbound::Quit).ok();
    })?;
    Ok(())
}
