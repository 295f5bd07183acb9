//! <https://fetch.spec.whatwg.org/#main-fetch>: redirects, cookies and CORS around an HTTP client.

use crate::body::{Body, Source};
use crate::cookies::{CookieJar, SetCookie};
use crate::http::{Hop, Response, from_header_value, to_header_value};
use crate::watch::{News, Purpose, Watch, Withheld};
use crate::{AddressSpace, Client, Network, Result, Role, about, content_type, cors, files};
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::limits::REDIRECTS;
use tabscope_protocol::net::{Credentials, Destination, Head, Mode, Redirect, Request, ResponseType, header};
use tabscope_words::say;
use url::Url;

/// A response, with the cookies that were set on the way to it.
pub struct Fetched {
    pub head: Head,
    pub body: Body,
    pub address_space: AddressSpace,
    pub cookies: Vec<SetCookie>,
    /// A test must not hear of a response that the schedule still keeps from the page.
    pub withheld: Option<Withheld>,
}

/// `cookies` are those for its URL at the time when it was made. Those that it sets go into `jar`.
pub async fn fetch(
    network: &Network,
    jar: &CookieJar,
    client: &Client,
    request: Request,
    cookies: String,
) -> Result<Fetched> {
    let local = |(head, source): (Head, Source)| Fetched {
        head,
        body: source.into(),
        address_space: AddressSpace::Loopback,
        cookies: Vec::new(),
        withheld: None,
    };
    let is_steered = request.is_steered;
    let mut watch = match request.destination {
        Destination::SourceMap => None,
        destination => network.watch(client, Purpose::Resource(destination, request.initiator)),
    };
    let mut fetched = match request.url.scheme() {
        "http" | "https" => Fetch::new(network, jar, client, request, watch.as_ref())?.run(cookies).await,
        "file" => fetch_file(network, client, &request, watch.as_ref()).await.map(local),
        "about" if client.url.scheme() == "about" => {
            about::page(&request.url).map(|(head, bytes)| local((head, Source::Whole(bytes))))
        }
        scheme => Err(say!("network.scheme", scheme)),
    };
    match &mut fetched {
        Ok(fetched) => {
            fetched.withheld = watch.as_mut().filter(|_| is_steered).map(Watch::withhold);
            fetched.body.watch = watch.inspect(|watch| watch.tell(News::Accepted));
        }
        Err(why) => watch.iter_mut().for_each(|watch| watch.end(Some(&*why))),
    }
    fetched
}

async fn fetch_file(
    network: &Network,
    client: &Client,
    request: &Request,
    watch: Option<&Watch>,
) -> Result<(Head, Source)> {
    if let Some(watch) = watch {
        let mut hop = Hop::new(&request.method, &request.url, Vec::new());
        watch.plan(&mut hop);
        if let Some(Response { head, source, .. }) = watch.decide(&mut hop).await? {
            let Incoming { status, status_text, headers, .. } = head;
            let (url, kind) = (request.url.clone(), ResponseType::Basic);
            return Ok((Head { url, redirected: false, kind, status, status_text, headers }, source));
        }
    }
    let (head, source) = match request.destination {
        Destination::Document => {
            files::read_document(client, &request.url).map(|(head, bytes)| (head, Source::Whole(bytes)))
        }
        _ => files::fetch(network, client, request),
    }?;
    if let Some(watch) = watch {
        let Head { status, status_text, headers, .. } = head.clone();
        let answer = Incoming { status, status_text, headers, server: None, is_http2: false };
        watch.tell(News::Answered(Box::new(answer), None));
    }
    Ok((head, source))
}

struct Fetch<'a> {
    network: &'a Network,
    jar: &'a CookieJar,
    client: &'a Client,
    request: Request,
    watch: Option<&'a Watch>,
    /// A redirect has turned it into a GET.
    has_lost_body: bool,
    /// Once a redirect has led away from the page's origin, the response is never basic again.
    tainting: ResponseType,
    origin: String,
    cookies: Vec<SetCookie>,
}

impl<'a> Fetch<'a> {
    fn new(
        network: &'a Network,
        jar: &'a CookieJar,
        client: &'a Client,
        mut request: Request,
        watch: Option<&'a Watch>,
    ) -> Result<Fetch<'a>> {
        request.headers.iter_mut().for_each(|(name, _)| name.make_ascii_lowercase());
        if client.role == Role::Page {
            request.headers.retain(|header| {
                !cors::is_forbidden_request_header(&header.0)
                    && (request.mode != Mode::NoCors || cors::is_safelisted(header))
            });
            let is_forbidden = ["CONNECT", "TRACE", "TRACK"].contains(&request.method.to_uppercase().as_str());
            if is_forbidden || (request.mode == Mode::NoCors && !cors::is_simple_method(&request.method)) {
                return Err(say!("network.forbidden-method", method = request.method));
            }
        }
        Ok(Fetch {
            network,
            jar,
            client,
            request,
            watch,
            has_lost_body: false,
            tainting: ResponseType::Basic,
            origin: client.origin_header(),
            cookies: Vec::new(),
        })
    }

    async fn run(mut self, mut cookies: String) -> Result<Fetched> {
        for redirects in 0..=REDIRECTS {
            self.taint()?;
            let hop = self.plan(cookies);
            if self.tainting == ResponseType::Cors {
                self.preflight().await?;
            }
            let (response, answered_by) = self.send(hop).await?;
            let status = response.head.status;
            let location =
                header(&response.head.headers, "location").filter(|_| [301, 302, 303, 307, 308].contains(&status));
            match (location, self.request.redirect) {
                (Some(location), Redirect::Follow) => {
                    self.follow(status, &answered_by, location)?;
                    let Request { url, method, .. } = &self.request;
                    cookies = self.jar.for_request(url, self.client.same_site(url, method));
                }
                (Some(_), Redirect::Error) => return Err(say!("network.redirect")),
                (location, _) => {
                    if location.is_some() && self.client.role == Role::Page {
                        self.tainting = ResponseType::OpaqueRedirect;
                    }
                    if (200..300).contains(&status) {
                        content_type::check(self.request.destination, &response.head.headers)?;
                    }
                    return Ok(self.filter(response, redirects > 0));
                }
            }
        }
        Err(say!("network.redirects", most = REDIRECTS))
    }

    fn taint(&mut self) -> Result<()> {
        if self.client.role == Role::Page && !self.client.is_same_origin(&self.request.url) {
            self.tainting = match self.request.mode {
                Mode::SameOrigin => return Err(say!("network.cross-origin", url = self.request.url.as_str())),
                Mode::NoCors => ResponseType::Opaque,
                Mode::Cors => ResponseType::Cors,
            };
        }
        Ok(())
    }

    async fn preflight(&self) -> Result<()> {
        let (request, names) = (&self.request, cors::unsafe_header_names(&self.request.headers));
        if cors::is_simple_method(&request.method) && names.is_empty() {
            return Ok(());
        }
        let mut headers = vec![
            ("origin".into(), self.origin.clone()),
            ("access-control-request-method".into(), request.method.clone()),
        ];
        headers.extend((!names.is_empty()).then(|| ("access-control-request-headers".into(), names.join(","))));
        let mut watch = self.network.watch(self.client, Purpose::Preflight);
        let hop = Hop::new("OPTIONS", &request.url, headers);
        let response = self.network.send_single(self.client, hop, watch.as_ref()).await;
        if let Some(watch) = &mut watch {
            response.iter().for_each(|_| watch.tell(News::Accepted));
            watch.end(response.as_ref().err());
        }
        let head = response?.head;
        cors::check_preflight(request, &self.origin, head.status, &head.headers)
    }

    fn has_credentials(&self) -> bool {
        self.client.role != Role::Node
            && (self.request.credentials == Credentials::Include
                || (self.request.credentials == Credentials::SameOrigin && self.tainting == ResponseType::Basic))
    }

    /// The next hop, of which a watcher is told.
    fn plan(&self, cookies: String) -> Hop {
        let request = &self.request;
        let mut hop = Hop::new(&request.method, &request.url, request.headers.clone());
        hop.body.clone_from(&request.body);
        hop.cookies = Some(if self.has_credentials() { cookies } else { String::new() });
        // A source map is JSON, but is meant for whoever has its script.
        let is_a_map = request.destination == Destination::SourceMap && request.url.path().ends_with(".map");
        hop.is_opaque = self.tainting == ResponseType::Opaque && !is_a_map;
        if let Some(watch) = self.watch {
            self.complete_headers(&mut hop);
            let is_added_last = |name: &str| {
                matches!(name, "accept-encoding" | "accept-language" | "content-length" | "cookie")
                    && header(&request.headers, name).is_none()
            };
            hop.headers.retain(|(name, _)| !is_added_last(name));
            watch.plan(&mut hop);
        }
        hop
    }

    /// Adds the headers that a browser or Node adds.
    fn complete_headers(&self, hop: &mut Hop) {
        let (client, request) = (self.client, &self.request);
        let (is_node, is_safe) = (client.role == Role::Node, matches!(hop.method.as_str(), "GET" | "HEAD"));
        let is_empty_upload =
            hop.body.as_ref().is_none_or(|body| body.0.is_empty()) && matches!(hop.method.as_str(), "POST" | "PUT");
        let codings = if header(&hop.headers, "range").is_some() { "identity" } else { "gzip, deflate, br" };
        let from_jar = || self.jar.for_request(&hop.url, client.same_site(&hop.url, &hop.method));
        let cookies = hop.cookies.clone().or_else(|| self.has_credentials().then(from_jar));
        hop.add_missing([
            ("accept", Some(content_type::accept(request.destination).into())),
            ("accept-encoding", Some(codings.into())),
            ("accept-language", Some(if is_node { "*" } else { "en-US,en;q=0.9" }.into())),
            ("origin", (!is_node && (self.tainting == ResponseType::Cors || !is_safe)).then(|| self.origin.clone())),
            ("referer", client.referrer_for(&request.url)),
            ("cookie", cookies.filter(|cookies| !cookies.is_empty()).map(|cookies| to_header_value(&cookies))),
            ("content-length", is_empty_upload.then(|| "0".into())),
        ]);
    }

    /// Also gives the URL that has answered, which a watcher may have changed.
    async fn answer(&mut self, mut hop: Hop) -> Result<(Response, Url)> {
        let Some(watch) = self.watch else {
            self.complete_headers(&mut hop);
            return Ok((self.network.send(self.client, hop).await?, self.request.url.clone()));
        };
        if let Some(response) = watch.decide(&mut hop).await? {
            return Ok((response, hop.url));
        }
        // A driver repeats its headers for each hop, and those of a body go with the body.
        hop.headers.retain(|(name, _)| !(self.has_lost_body && name.starts_with("content-")));
        (self.request.method, self.request.body) = (hop.method.clone(), hop.body.clone());
        self.complete_headers(&mut hop);
        let url = hop.url.clone();
        Ok((self.network.send_watched(self.client, hop, watch, self.has_credentials()).await?, url))
    }

    /// Also gives the URL that has answered.
    async fn send(&mut self, hop: Hop) -> Result<(Response, Url)> {
        let (mut response, url) = self.answer(hop).await?;
        let (client, jar, with_cookies) = (self.client, self.jar, self.has_credentials());
        let is_hidden = |(name, _): &mut (String, String)| client.role != Role::Node && name.starts_with("set-cookie");
        for (_, cookie) in
            response.head.headers.extract_if(.., is_hidden).filter(|(name, _)| with_cookies && name == "set-cookie")
        {
            // A navigation may set any cookie, whatever its method.
            let (cookie, context) = (from_header_value(&cookie), client.same_site(&url, "GET"));
            jar.set_from_response(&url, &cookie, context);
            self.cookies.push((url.clone(), cookie, context));
        }
        if self.tainting == ResponseType::Cors {
            cors::check(&self.request, &self.origin, &response.head.headers)?;
        }
        Ok((response, url))
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn follow(&mut self, status: u16, from: &Url, location: &str) -> Result<()> {
        let request = &mut self.request;
        let location = from_header_value(location);
        let next = from.join(&location).ok().filter(|next| matches!(next.scheme(), "http" | "https"));
        let next = next.ok_or_else(|| say!("network.bad-redirect", location))?;
        if (status == 303 && request.method != "HEAD") || (status <= 302 && request.method == "POST") {
            self.has_lost_body |= request.body.is_some();
            (request.method, request.body) = ("GET".into(), None);
            request.headers.retain(|(name, _)| !name.starts_with("content-"));
        }
        if next.origin() != request.url.origin() {
            request.headers.retain(|(name, _)| {
                !["authorization", "proxy-authorization", "cookie", "host"].contains(&name.as_str())
            });
            if !self.client.is_same_origin(&request.url) {
                self.origin = "null".into();
            }
        }
        request.url = next;
        Ok(())
    }

    /// <https://fetch.spec.whatwg.org/#concept-filtered-response>
    fn filter(self, Response { head, mut source, address_space }: Response, redirected: bool) -> Fetched {
        let Incoming { status, status_text, headers, .. } = head;
        let mut head =
            Head { url: self.request.url.clone(), redirected, kind: self.tainting, status, status_text, headers };
        let is_subresource = matches!(
            self.request.destination,
            Destination::Script | Destination::Style | Destination::Image | Destination::SourceMap
        );
        match self.tainting {
            ResponseType::Basic => {}
            ResponseType::Cors => head.headers = cors::exposed_headers(&self.request, &head.headers),
            ResponseType::Opaque if is_subresource => head.headers.retain(|(name, _)| name == "content-type"),
            ResponseType::Opaque | ResponseType::OpaqueRedirect => {
                (head.status, head.status_text, head.headers, head.redirected) = Default::default();
                (head.url, source) = (self.request.url, Source::Whole(Vec::new()));
            }
        }
        Fetched { head, body: source.into(), address_space, cookies: self.cookies, withheld: None }
    }
}
