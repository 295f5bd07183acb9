//! The bodies that a client may still ask for. A page keeps them until it gets another document.

use super::super::call::{Error, Reply};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

/// For one page. Beyond either, the oldest go.
const MOST_BYTES: usize = 100 << 20;
const MOST_BODIES: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Request,
    Response,
}

struct Kept {
    request: String,
    side: Side,
    /// None if it was too large.
    bytes: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Bodies {
    kept: RefCell<VecDeque<Kept>>,
    size: Cell<usize>,
}

impl Kept {
    fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, Vec::len)
    }
}

impl Bodies {
    pub fn keep(&self, request: &str, side: Side, bytes: Option<Vec<u8>>) {
        let (mut kept, new) = (self.kept.borrow_mut(), Kept { request: request.into(), side, bytes });
        self.size.set(self.size.get() + new.size());
        kept.push_back(new);
        while self.size.get() > MOST_BYTES || kept.len() > MOST_BODIES {
            self.size.set(self.size.get() - kept.pop_front().map_or(0, |oldest| oldest.size()));
        }
    }

    pub fn keep_only(&self, request: &str) {
        let mut kept = self.kept.borrow_mut();
        kept.retain(|body| body.request == request);
        self.size.set(kept.iter().map(Kept::size).sum());
    }

    /// As text if it is UTF-8, so that the client gets the very bytes either way.
    fn find(&self, request: &str, side: Side) -> Reply<(String, bool)> {
        let kept = self.kept.borrow();
        let body = kept.iter().rfind(|body| body.request == request && body.side == side);
        let body = body.ok_or_else(|| Error::new("No resource with given identifier found"))?;
        let bytes =
            body.bytes.as_ref().ok_or_else(|| Error::new("Request content was evicted from inspector cache"))?;
        Ok(match std::str::from_utf8(bytes) {
            Ok(text) => (text.to_string(), false),
            Err(_) => (BASE64_STANDARD.encode(bytes), true),
        })
    }

    pub fn response(&self, request: &str) -> Reply {
        let (body, is_encoded) = self.find(request, Side::Response)?;
        Ok(json!({ "body": body, "base64Encoded": is_encoded }))
    }

    pub fn post_data(&self, request: &str) -> Reply {
        let (body, is_encoded) = self.find(request, Side::Request)?;
        Ok(json!({ "postData": body, "base64Encoded": is_encoded }))
    }
}
