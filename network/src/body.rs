//! The bytes of a response, wherever they come from.

use crate::Result;
use crate::line::{Exchange, out_of_turn};
use crate::watch::Watch;
use std::io::Read;
use tabscope_protocol::exchange::NetworkToBrowser;
use tabscope_words::say;

const CHUNK_BYTES: usize = 256 << 10;

pub enum Source {
    Whole(Vec<u8>),
    /// A file, and how many of its bytes are left to read.
    File(std::fs::File, u64),
    Http(Exchange),
}

impl Source {
    async fn read(&mut self) -> Result<(Vec<u8>, bool)> {
        match self {
            Source::Whole(bytes) => Ok((std::mem::take(bytes), true)),
            Source::File(file, left) => {
                let mut bytes = Vec::new();
                file.take((*left).min(CHUNK_BYTES as u64)).read_to_end(&mut bytes)?;
                *left -= bytes.len() as u64;
                let is_last = *left == 0 || bytes.is_empty();
                Ok((bytes, is_last))
            }
            Source::Http(exchange) => match exchange.next().await? {
                NetworkToBrowser::GotBody(_, bytes, is_last) => Ok((bytes.0, is_last)),
                _ => Err(out_of_turn()),
            },
        }
    }
}

pub struct Body {
    source: Source,
    pub(crate) watch: Option<Watch>,
}

impl From<Source> for Body {
    fn from(source: Source) -> Body {
        Body { source, watch: None }
    }
}

impl Body {
    /// The next bytes, and whether they are the last.
    pub async fn read(&mut self) -> Result<(Vec<u8>, bool)> {
        let read = self.source.read().await;
        match (&mut self.watch, &read) {
            (Some(watch), Ok((bytes, is_last))) => {
                watch.note_body(bytes);
                if *is_last {
                    watch.end(None);
                }
            }
            (Some(watch), Err(why)) => watch.end(Some(why)),
            (None, _) => {}
        }
        read
    }

    pub async fn read_all(mut self, limit: usize) -> Result<Vec<u8>> {
        let mut all = Vec::new();
        loop {
            let (bytes, is_last) = self.read().await?;
            all.extend(bytes);
            if all.len() > limit {
                return Err(say!("network.too-large", mb = limit >> 20));
            } else if is_last {
                return Ok(all);
            }
        }
    }
}
