//! A script's `fetch` to a server of its own. It travels by way of the browser process, so virtual
//! time must wait while it is on its way, and must not wait while the script has yet to answer.

use crate::tcp;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};
use tabscope_protocol::net::Request;
use tabscope_runtime::seam::conductor;
use url::{Host, Url};

/// What is on its way to a port, or back from it.
#[derive(Default)]
struct Traffic {
    requests: u32,
    body_bytes: usize,
    has_answer: bool,
    last_sent: Option<Instant>,
}

thread_local! {
    static PORTS: RefCell<BTreeMap<u16, Traffic>> = RefCell::default();
}

pub fn is_served_here(url: &Url) -> bool {
    let reaches = |bound: IpAddr, asked: IpAddr| asked == bound || (bound.is_unspecified() && asked.is_loopback());
    tcp::listens_at(|address| {
        let bound = address.ip();
        url.port_or_known_default() == Some(address.port())
            && url.host().is_some_and(|host| match host {
                Host::Domain(name) => name == "localhost" && (bound.is_loopback() || bound.is_unspecified()),
                Host::Ipv4(ip) => reaches(bound, ip.into()),
                Host::Ipv6(ip) => reaches(bound, ip.into()),
            })
    })
}

pub fn note_sent(request: &Request) {
    let Some(port) = request.url.port_or_known_default().filter(|_| request.is_to_itself) else { return };
    PORTS.with_borrow_mut(|ports| {
        let traffic = ports.entry(port).or_default();
        traffic.requests += 1;
        traffic.body_bytes += request.body.as_ref().map_or(0, |body| body.0.len());
        (traffic.has_answer, traffic.last_sent) = (false, Some(Instant::now()));
    });
}

fn change(port: u16, edit: impl FnOnce(&mut Traffic)) {
    PORTS.with_borrow_mut(|ports| ports.get_mut(&port).map(edit));
}

pub fn note_heard(port: u16, bytes: usize, begins_a_request: bool) {
    change(port, |traffic| {
        traffic.requests = traffic.requests.saturating_sub(begins_a_request.into());
        traffic.body_bytes = traffic.body_bytes.saturating_sub(bytes);
    });
}

pub fn note_answered(port: u16) {
    change(port, |traffic| (traffic.has_answer, traffic.last_sent) = (true, Some(Instant::now())));
}

pub fn went_to(port: u16) -> bool {
    PORTS.with_borrow(|ports| ports.contains_key(&port))
}

/// Whether a request or an answer that was sent less than `limit` ago has yet to arrive.
pub fn are_on_their_way(limit: Duration) -> bool {
    let is_moving = |traffic: &Traffic| {
        (traffic.requests > 0 || traffic.body_bytes > 0 || traffic.has_answer)
            && traffic.last_sent.is_some_and(|sent| sent.elapsed() < limit)
    };
    PORTS.with_borrow(|ports| ports.values().any(is_moving)) && conductor::expects_a_response()
}
