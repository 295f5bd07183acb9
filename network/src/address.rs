//! Which addresses and ports a client may reach.
//! <https://wicg.github.io/local-network-access/#ip-address-space-section>

use crate::{Client, Network, Result, trail};
use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use tabscope_protocol::trace::{self, Stage};
use tabscope_words::{Phrase, say};
use url::{Host, Url};

/// <https://fetch.spec.whatwg.org/#port-blocking>
const BAD_PORTS: &[u16] = &[
    0, 1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109,
    110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531,
    532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060,
    5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AddressSpace {
    Loopback,
    Private,
    Public,
}

impl AddressSpace {
    pub fn of(address: IpAddr) -> AddressSpace {
        let is_private = match address.to_canonical() {
            address if address.is_loopback() || address.is_unspecified() => return AddressSpace::Loopback,
            // The last two are "this network" and carrier-grade NAT.
            IpAddr::V4(v4) => {
                v4.is_private() || v4.is_link_local() || matches!(v4.octets(), [0, ..] | [100, 64..128, ..])
            }
            IpAddr::V6(v6) => v6.is_unique_local() || v6.is_unicast_link_local(),
        };
        if is_private { AddressSpace::Private } else { AddressSpace::Public }
    }

    /// None for a name that must be looked up.
    pub fn of_url(url: &Url) -> Option<AddressSpace> {
        match url.host()? {
            Host::Ipv4(address) => Some(AddressSpace::of(address.into())),
            Host::Ipv6(address) => Some(AddressSpace::of(address.into())),
            Host::Domain(name) => is_localhost(name).then_some(AddressSpace::Loopback),
        }
    }
}

fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

/// <https://w3c.github.io/webappsec-secure-contexts/#is-origin-trustworthy>
pub fn is_trustworthy(url: &Url) -> bool {
    url.scheme() == "https" || AddressSpace::of_url(url) == Some(AddressSpace::Loopback)
}

/// The loopback ports through which this process can be driven.
static DRIVER_PORTS: Mutex<Vec<u16>> = Mutex::new(Vec::new());

/// From now on no tab can reach that port of this machine.
pub fn keep_pages_from(port: u16) {
    DRIVER_PORTS.lock().push(port);
}

fn not_public(host: &str) -> Phrase {
    say!("network.not-public", host)
}

impl Network {
    /// Refuses what the URL alone shows to be out of reach. A name is checked when it is looked up.
    pub(crate) fn check_reach(&self, client: &Client, url: &Url) -> Result<()> {
        let space = AddressSpace::of_url(url);
        let is_for_drivers = |port| space == Some(AddressSpace::Loopback) && DRIVER_PORTS.lock().contains(&port);
        if let Some(port) = url.port().filter(|port| BAD_PORTS.contains(port) || is_for_drivers(*port)) {
            return Err(say!("network.bad-port", port));
        }
        // Names are refused too, because a DNS query can carry data out.
        if let Some(file) = self.file_read.get().filter(|_| client.is_local() && space != Some(AddressSpace::Loopback))
        {
            return Err(say!("network.only-loopback", file));
        }
        if client.must_stay_public(url) && space.is_some_and(|space| space != AddressSpace::Public) {
            return Err(not_public(url.host_str().unwrap_or_default()));
        }
        Ok(())
    }
}

/// Connections are made only to what this gives, so a name cannot change its address after the check.
pub struct Resolver {
    pub only_public: bool,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let only_public = self.only_public;
        Box::pin(async move {
            let name = name.as_str();
            let not_resolved = |_| say!("network.not-resolved");
            let mut addresses: Vec<SocketAddr> = match is_localhost(name) {
                true => vec![(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()],
                false => tokio::net::lookup_host((name, 0)).await.map_err(not_resolved)?.collect(),
            };
            let found = || addresses.iter().take(4).map(|address| address.ip().to_string()).collect::<Vec<_>>();
            trace::stage(Stage::Dns, trail::current().get(), || say!("stage.dns", name, addresses = found()));
            addresses.retain(|address| !only_public || AddressSpace::of(address.ip()) == AddressSpace::Public);
            if addresses.is_empty() {
                Err(not_public(name).into())
            } else {
                Ok(Box::new(addresses.into_iter()) as Addrs)
            }
        })
    }
}
