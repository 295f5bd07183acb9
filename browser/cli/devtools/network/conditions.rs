//! What a session has asked for all requests of its page. It ends with the session.

use super::super::call::{Call, Reply};
use super::super::page::Page;
use super::super::session::Session;
use super::request::parse_headers;
use serde::Deserialize;
use std::time::Duration;
use tabscope_network::Hop;
use tabscope_network::watch::Decision;
use tabscope_protocol::net::{Headers, header};

#[derive(Default)]
pub struct Conditions {
    pub extra_headers: Headers,
    /// `User-Agent` and `Accept-Language`.
    identity: Headers,
    pub is_offline: bool,
    pub latency: Duration,
    pub ignores_certificates: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Identity {
    user_agent: String,
    accept_language: Option<String>,
}

/// Gives each language a lower weight than the one before it.
fn weighted(languages: &str) -> String {
    let weigh = |(index, language): (usize, &str)| match index {
        0 => language.to_string(),
        _ => format!("{language};q=0.{}", 10 - index.min(9)),
    };
    languages.split(',').map(str::trim).enumerate().map(weigh).collect::<Vec<_>>().join(",")
}

/// The headers' half of `setUserAgentOverride`. An empty value brings the browser's own back.
pub fn override_user_agent(session: &Session, call: &Call) -> Reply<()> {
    let Identity { user_agent, accept_language } = call.params()?;
    let given = [("user-agent", user_agent), ("accept-language", weighted(&accept_language.unwrap_or_default()))];
    let given = given.into_iter().filter(|(_, value)| !value.is_empty());
    session.conditions.borrow_mut().identity = parse_headers(given.map(|(name, value)| (name.to_string(), value)))?;
    Ok(())
}

/// Before the request is reported. A preflight carries no extra headers.
pub fn add_headers(page: &Page, hop: &mut Hop, is_preflight: bool) {
    let chooses_language = header(&hop.headers, "accept-language").is_some();
    for session in page.sessions.borrow().iter() {
        let conditions = session.conditions.borrow();
        let identity = conditions.identity.iter().filter(|(name, _)| name != "accept-language" || !chooses_language);
        for (name, value) in identity.chain(conditions.extra_headers.iter().filter(|_| !is_preflight)) {
            hop.headers.retain(|(own, _)| own != name);
            hop.headers.push((name.clone(), value.clone()));
        }
    }
}

/// For a hop that no client has answered itself.
pub async fn send(page: &Page, mut hop: Box<Hop>) -> Decision {
    if hop.url.scheme() == "file" {
        return Decision::Send(hop);
    }
    let (sessions, mut latency) = (page.sessions.borrow().clone(), Duration::ZERO);
    // Puppeteer ignores certificate errors for its whole connection.
    for session in sessions.iter().flat_map(|own| std::iter::successors(Some(own), |it| it.parent.as_ref())) {
        let conditions = session.conditions.borrow();
        if conditions.is_offline {
            return Decision::Fail("net::ERR_INTERNET_DISCONNECTED".into());
        }
        hop.ignores_certificates |= conditions.ignores_certificates;
        latency = latency.max(conditions.latency);
    }
    drop(sessions);
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    Decision::Send(hop)
}
