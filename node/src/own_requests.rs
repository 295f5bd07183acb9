//! A script's `fetch` to a server of its own. It travels by way of the browser process, so virtual
//! time must wait while it is on its way, and must not wait while the script has yet to answer.

use crate::state::the_loop;
use crate::tcp;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::{Duration, Instant};
use tabscope_protocol::net::Request;
use tabscope_runtime::scheduler::scheduler;
use url::{Host, Url};

/// The requests that are on their way to a port, and the responses on their way back.
#[derive(Default)]
struct Traffic {
    requests: u32,
    body_bytes: usize,
    has_answer: bool,
    last_sent: Option<Instant>,
}

#[derive(Default)]
pub struct Ports(BTreeMap<u16, Traffic>);

pub fn is_served_here(url: &Url) -> bool {
    let addresses: &[IpAddr] = match url.host() {
        Some(Host::Domain("localhost")) => &[Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
        Some(Host::Ipv4(ip)) => &[ip.into()],
        Some(Host::Ipv6(ip)) => &[ip.into()],
        _ => &[],
    };
    url.port_or_known_default().is_some_and(|port| addresses.iter().any(|ip| tcp::listens_at((*ip, port).into())))
}

pub fn note_sent(request: &Request) {
    let Some(port) = request.url.port_or_known_default().filter(|_| request.is_to_itself) else { return };
    the_loop().own_requests.change(|Ports(ports)| {
        let traffic = ports.entry(port).or_default();
        traffic.requests += 1;
        traffic.body_bytes += request.body.as_ref().map_or(0, |body| body.0.len());
        (traffic.has_answer, traffic.last_sent) = (false, Some(Instant::now()));
    });
}

fn change(port: u16, edit: impl FnOnce(&mut Traffic)) {
    the_loop().own_requests.change(|Ports(ports)| ports.get_mut(&port).map(edit));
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
    the_loop().own_requests.read(|Ports(ports)| ports.contains_key(&port))
}

/// Whether a request or an answer that was sent less than `limit` ago has yet to arrive.
pub fn are_on_their_way(limit: Duration) -> bool {
    let is_moving = |traffic: &Traffic| {
        (traffic.requests > 0 || traffic.body_bytes > 0 || traffic.has_answer)
            && traffic.last_sent.is_some_and(|sent| sent.elapsed() < limit)
    };
    the_loop().own_requests.read(|Ports(ports)| ports.values().any(is_moving))
        && scheduler().chooser().is_some_and(|chooser| chooser.expects_a_response())
}
