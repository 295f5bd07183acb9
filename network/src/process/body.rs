//! The bytes of a response, with its `Content-Encoding` undone.

use super::explain;
use crate::Result;
use async_compression::tokio::bufread::{BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder};
use std::io;
use std::pin::Pin;
use tabscope_protocol::net::Headers;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader};

const CHUNK_BYTES: usize = 256 << 10;
/// Each costs memory, and no real server uses more than two.
const MOST_CODINGS: usize = 10;

type Reader = Pin<Box<dyn AsyncBufRead + Send>>;

#[derive(Clone, Copy)]
pub enum Coding {
    Gzip,
    Deflate,
    Brotli,
}

pub enum Body {
    Http(reqwest::Response),
    /// With the codings that no decoder has been put on yet, since that waits for the first bytes.
    Encoded(Reader, Vec<Coding>),
}

/// As in Chromium, a list with a name that is not known leaves the body as it is.
fn codings(headers: &Headers) -> Option<Vec<Coding>> {
    let names = headers.iter().filter(|(name, _)| name == "content-encoding").flat_map(|(_, list)| list.split(','));
    let coding = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Some(Coding::Gzip),
        "deflate" => Some(Coding::Deflate),
        "br" => Some(Coding::Brotli),
        _ => None,
    };
    names.map(coding).collect::<Option<Vec<_>>>().filter(|codings| (1..=MOST_CODINGS).contains(&codings.len()))
}

async fn add_decoder(reader: &mut Reader, coding: Coding) -> io::Result<()> {
    let Some(&first) = reader.fill_buf().await?.first() else { return Ok(()) };
    let encoded = std::mem::replace(reader, Box::pin(tokio::io::empty()));
    let decoder: Pin<Box<dyn AsyncRead + Send>> = match coding {
        Coding::Gzip => Box::pin(GzipDecoder::new(encoded)),
        // `deflate` should have zlib's header, which some servers leave out.
        Coding::Deflate if first & 0x8f == 8 => Box::pin(ZlibDecoder::new(encoded)),
        Coding::Deflate => Box::pin(DeflateDecoder::new(encoded)),
        Coding::Brotli => Box::pin(BrotliDecoder::new(encoded)),
    };
    *reader = Box::pin(BufReader::new(decoder));
    Ok(())
}

impl Body {
    pub fn of(response: reqwest::Response, headers: &Headers) -> Body {
        let Some(codings) = codings(headers) else { return Body::Http(response) };
        let chunks = futures_util::stream::try_unfold(response, async |mut response| {
            io::Result::Ok(response.chunk().await.map_err(io::Error::other)?.map(|chunk| (chunk, response)))
        });
        Body::Encoded(Box::pin(tokio_util::io::StreamReader::new(futures_util::StreamExt::fuse(chunks))), codings)
    }

    /// The next bytes, and whether they are the last.
    pub async fn read(&mut self) -> Result<(Vec<u8>, bool)> {
        match self {
            Body::Http(response) => match response.chunk().await.map_err(|error| explain(&error))? {
                Some(chunk) => Ok((chunk.into(), response.content_length() == Some(0))),
                None => Ok((Vec::new(), true)),
            },
            Body::Encoded(reader, codings) => {
                while let Some(coding) = codings.pop() {
                    add_decoder(reader, coding).await.map_err(|error| explain(&error))?;
                }
                let mut bytes = Vec::with_capacity(CHUNK_BYTES);
                let length = reader.read_buf(&mut bytes).await.map_err(|error| explain(&error))?;
                Ok((bytes, length == 0))
            }
        }
    }
}
