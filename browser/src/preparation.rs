//! The first half of a navigation: getting the document, and working out on whose behalf it will act.

use crate::document::Placing;
use crate::navigation::Asked;
use crate::principal::{Creator, Principal, embedding_in};
use crate::process::{Kind, Process, supervisor};
use crate::{Browser, Document, Driving, Event, Page, Result, Target};
use std::sync::Arc;
use tabscope_network::{AddressSpace, Client, Loaded, ReferrerPolicy, error_name, watch, with_error_name};
use tabscope_protocol::frames::{FrameNavigation, NavigableInfo, Placement};
use tabscope_protocol::left_out::LeftOut;
use tabscope_protocol::messages::{BrowserToRenderer, DocumentInit, Finding, Navigation, NodeScript, RunPlan};
use tabscope_protocol::net::Head;
use tabscope_protocol::text::{clip, file_name, without_url_passwords};
use tabscope_protocol::{Bytes, Id, trace};
use tabscope_words::{Phrase, say};
use url::Origin;

const HTML: &str = "text/html; charset=utf-8";

/// A form's content type and body.
type Post = Option<(String, Bytes)>;

/// A document or a script that is ready for a process.
pub(crate) struct Prepared {
    /// A process that was started meanwhile.
    pub spare: Option<Arc<Process>>,
    pub target: Target,
    pub principal: Principal,
    pub content_type: String,
    pub body: Vec<u8>,
    pub referrer: String,
    /// The name of the file, if its server wants it saved and not shown.
    pub attachment: Option<String>,
    pub events: Vec<Event>,
    /// For traces: the message that brought it.
    pub cause: Id,
}

impl Prepared {
    /// What its process is told, and what the user is.
    pub fn into_message(
        self,
        navigable: NavigableInfo,
        group: Vec<NavigableInfo>,
        history: (u32, u32),
        plan: RunPlan,
    ) -> (BrowserToRenderer, Vec<Event>) {
        let Prepared { target, content_type, body, referrer, events, .. } = self;
        let message = match target {
            Target::Node(script) => BrowserToRenderer::RunScript(Box::new(NodeScript { plan, ..script })),
            Target::Page(Page { url, script: run_script, creator, .. }) => {
                let base_url = creator.and_then(|it| it.base_url.clone()).filter(|_| url.scheme() == "about");
                let (placement, body) = (Placement { navigable, group, base_url }, Bytes(body));
                let init = DocumentInit { url, content_type, body, referrer, history, run_script, placement, plan };
                BrowserToRenderer::LoadDocument(Box::new(init))
            }
        };
        (message, events)
    }
}

impl Placing {
    /// Who fetches a document for this place, when `initiator` has asked for it.
    pub fn client_of(&self, initiator: &Document, visited: Vec<Origin>) -> Client {
        let mut client = initiator.client().navigating(visited);
        client.embedding = embedding_in(self.parent.as_deref(), &initiator.site);
        client
    }
}

impl Asked {
    /// With `may_inherit`, a document that no server gives takes after the initiator.
    pub(crate) fn into_request(
        self,
        placing: &Placing,
        visited: Vec<Origin>,
        may_inherit: bool,
    ) -> (Target, Post, Client) {
        let FrameNavigation { navigation: Navigation { url, post, .. }, content, base_url, hides_referrer } = self.to;
        let mut client = placing.client_of(&self.initiator, visited);
        client.hides_referrer = hides_referrer;
        let inherits = match (url.scheme(), url.path()) {
            ("about", "blank") => true,
            ("about", "srcdoc") | ("data", _) => placing.parent.is_some(),
            ("blob", _) => url.origin().ascii_serialization() == self.initiator.origin.text || !url.origin().is_tuple(),
            _ => false,
        };
        let creator = || Arc::new(Creator { principal: Principal::inherited_from(&self.initiator), base_url, content });
        (Target::Page(Page { creator: (may_inherit && inherits).then(creator), ..Page::at(url) }), post, client)
    }
}

fn cannot_open(page: &Page, why: Phrase) -> Phrase {
    // A file's path is what the user typed.
    let path = page.url.to_file_path().ok().filter(|_| page.url.scheme() == "file");
    let target =
        path.map_or_else(|| without_url_passwords(page.url.as_str()).into(), |path| path.display().to_string());
    with_error_name(say!("tab.cannot-open", target = clip(&target, 200), why), &error_name(&why))
}

/// What the user should know of a document before it runs.
fn remarks(head: &Head, page: &Page, placing: &Placing, content_type: &str) -> Vec<Event> {
    let (file, mut events) = (file_name(head.url.as_str()), Vec::new());
    let is_only_shown =
        page.script.is_none() && placing.parent.is_none() && !content_type.to_lowercase().contains("html");
    if head.status >= 400 {
        let url = without_url_passwords(head.url.as_str());
        events.push(Event::Notice(say!("tab.status", status = head.status, text = head.status_text, url)));
    } else if is_only_shown && head.url.scheme() == "file" && !content_type.starts_with("image/") {
        events.push(Event::Notice(say!("tab.shown-as-text", file)));
    }
    events.extend(is_only_shown.then_some(Event::Finding(Finding::LeftOut(LeftOut::NotHtml(file)))));
    events
}

/// <https://html.spec.whatwg.org/multipage/speculative-loading.html#the-x-frame-options-header>
fn option_against_framing(head: &Head, parent: &Arc<Document>) -> Option<&'static str> {
    let mut ancestors = std::iter::successors(Some(parent), |document| document.parent.as_ref());
    let options = head.header("x-frame-options").unwrap_or_default().to_lowercase();
    let has = |option: &str| options.split(',').any(|listed| listed.trim() == option);
    let origin = head.url.origin().ascii_serialization();
    let is_foreign = ancestors.any(|ancestor| ancestor.origin.text != origin);
    ["deny", "sameorigin"].into_iter().find(|option| has(option) && (*option == "deny" || is_foreign))
}

fn attachment_name(head: &Head) -> Option<String> {
    let mut parts = head.header("content-disposition")?.split(';').map(str::trim);
    parts.next().filter(|kind| kind.eq_ignore_ascii_case("attachment"))?;
    let given = parts.find_map(|part| part.strip_prefix("filename="));
    Some(given.map_or_else(|| file_name(head.url.as_str()), |name| name.trim_matches('"').into()))
}

fn local(page: &Page, content_type: String, body: Vec<u8>) -> Loaded {
    Loaded { head: Head::local(page.url.clone(), content_type), body, address_space: AddressSpace::Loopback }
}

impl Browser {
    /// With `needs_a_process`, one is started side by side with the request.
    pub(crate) fn prepare(
        &self,
        target: Target,
        post: Post,
        asker: &Client,
        placing: &Placing,
        needs_a_process: bool,
    ) -> Result<Prepared> {
        let page = match target {
            Target::Page(page) => Page { url: self.with_server_port(page.url.clone()), ..page },
            Target::Node(ref script) => {
                let kind = if script.foreground { Kind::ForegroundNode } else { Kind::Node };
                let (spare, principal) = (Some(supervisor::spawn(self, kind).wait()?), Principal::of(Client::node()));
                let (content_type, body, referrer, events) = Default::default();
                return Ok(Prepared {
                    spare,
                    target,
                    principal,
                    content_type,
                    body,
                    referrer,
                    attachment: None,
                    events,
                    cause: trace::cause(),
                });
            }
        };
        let mut asker = asker.clone().at(watch::Place { navigable: placing.navigable, document: placing.document });
        asker.referrer.clone_from(&page.referrer);
        let starting = needs_a_process.then(|| supervisor::spawn(self, Kind::Renderer));
        let (asked_by, loaded) = (trace::cause(), self.load(&page, post, &asker, placing));
        let cause = trace::set_cause(asked_by);
        let spare = starting.map(|starting| starting.wait()).transpose()?;
        let mut events = Vec::new();
        let loaded = match (loaded, &placing.parent) {
            (Ok((loaded, _)), _) if matches!(loaded.head.status, 204 | 205) => {
                Err(with_error_name(say!("tab.no-content", status = loaded.head.status), "net::ERR_ABORTED"))
            }
            // A frame gets an empty page, so that its parent cannot tell a failure from a success.
            (Err(why), Some(parent)) => {
                events.push(Event::Notice(cannot_open(&page, why)));
                Ok((local(&page, HTML.into(), Vec::new()), Principal::inherited_from(parent).made_opaque()))
            }
            (loaded, _) => loaded,
        };
        let loaded = loaded.inspect_err(|_| spare.iter().for_each(|spare| spare.dismiss()));
        let (Loaded { head, body, .. }, principal) = loaded.map_err(|why| cannot_open(&page, why))?;

        let mut url = head.url.clone();
        url.set_fragment(head.url.fragment().or(page.url.fragment()));
        let content_type = head.header("content-type").unwrap_or("text/html");
        events.extend(remarks(&head, &page, placing, content_type));
        Ok(Prepared {
            spare,
            principal: principal.placed(placing.parent.as_deref(), placing.sandboxing),
            content_type: content_type.into(),
            body,
            referrer: asker.referrer_for(&url).unwrap_or_default(),
            attachment: attachment_name(&head),
            events,
            cause,
            target: Target::Page(Page { url, ..page }),
        })
    }

    fn load(&self, page: &Page, post: Post, asker: &Client, placing: &Placing) -> Result<(Loaded, Principal)> {
        let loaded = match (&page.creator, &page.body) {
            (Some(creator), _) if page.url.scheme() != "data" => {
                let (content_type, body) = creator.content.clone().unwrap_or_else(|| (HTML.into(), Bytes::default()));
                return Ok((local(page, content_type, body.0), creator.principal.clone()));
            }
            (_, Some(body)) => local(page, tabscope_network::content_type_of_file(&page.url), body.clone()),
            _ => {
                self.wait_for_the_server();
                self.network.load_document(asker, &page.url, post)?
            }
        };
        if let Some(parent) = &placing.parent
            && let Some(option) = option_against_framing(&loaded.head, parent)
        {
            parent.tell_driver(Driving::RefusedFrame { url: loaded.head.url.to_string(), option });
            return Err(say!("frames.refused"));
        }
        let mut url = loaded.head.url.clone();
        url.set_fragment(loaded.head.url.fragment().or(page.url.fragment()));
        let mut principal = Principal::of(Client::page(url, loaded.address_space));
        principal.client.referrer_policy = ReferrerPolicy::of(&loaded.head.headers);
        // A data: URL has an origin of its own, but stays in its creator's process.
        if let Some(creator) = &page.creator {
            principal.site.clone_from(&creator.principal.site);
        }
        Ok((loaded, principal))
    }
}
