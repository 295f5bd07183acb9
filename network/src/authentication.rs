//! <https://www.rfc-editor.org/rfc/rfc7617>: Basic authentication. There is no dialog for it, so only a watcher can log in.

use crate::http::{Hop, Response};
use crate::watch::{News, Watch};
use crate::{Client, Network, Result};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::net::header;
use url::Url;

/// As in Chromium.
const MOST_ATTEMPTS: usize = 32;

/// Each `Authorization` that a server has taken, by the URL of the folder within which it is sent unasked.
#[derive(Default)]
pub struct LogIns(Mutex<BTreeMap<String, String>>);

impl LogIns {
    fn for_url(&self, url: &Url) -> Option<String> {
        let log_ins = self.0.lock();
        log_ins.iter().rfind(|(folder, _)| url.as_str().starts_with(folder.as_str())).map(|(_, value)| value.clone())
    }

    fn remember(&self, url: &Url, authorization: String) {
        self.0.lock().extend(url.join(".").ok().map(|folder| (String::from(folder), authorization)));
    }
}

/// None unless the response asks for Basic authentication.
fn realm_of(head: &Incoming) -> Option<String> {
    let mut challenges = head.headers.iter().filter(|(name, _)| head.status == 401 && name == "www-authenticate");
    let (_, challenge) = challenges.find(|(_, value)| value.to_ascii_lowercase().starts_with("basic"))?;
    let quoted = challenge.split_once("realm=\"").and_then(|(_, rest)| rest.split('"').next());
    Some(quoted.unwrap_or_default().into())
}

impl Network {
    /// Sends the hop again for as long as the server asks for credentials and the watcher has some.
    pub(crate) async fn send_watched(
        &self,
        client: &Client,
        hop: Hop,
        watch: &Watch,
        with_credentials: bool,
    ) -> Result<Response> {
        let may_log_in =
            with_credentials && header(&hop.headers, "authorization").is_none() && hop.url.username().is_empty();
        let (mut authorization, mut attempts) = (self.log_ins.for_url(&hop.url).filter(|_| may_log_in), 0);
        loop {
            let mut attempt = hop.clone();
            attempt.add_missing([("authorization", authorization.clone())]);
            let sent = attempt.headers_on_the_wire();
            let response = self.send(client, attempt).await?;
            if let Some(realm) = realm_of(&response.head).filter(|_| may_log_in && attempts < MOST_ATTEMPTS)
                && let Some(given) = watch.ask_to_log_in(realm).await
            {
                (authorization, attempts) = (Some(given), attempts + 1);
                continue;
            }
            if let Some(taken) = authorization.filter(|_| attempts > 0 && response.head.status != 401) {
                self.log_ins.remember(&hop.url, taken);
            }
            watch.tell(News::Answered(Box::new(response.head.clone()), Some(sent)));
            return Ok(response);
        }
    }
}
