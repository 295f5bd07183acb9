//! <https://fetch.spec.whatwg.org/#main-fetch>: redirects, cookies and CORS around an HTTP client.

use crate::body::Body;
use crate::cookies::{CookieJar, SetCookie};
use crate::http::{Response, from_header_value, outgoing, to_header_value};
use crate::{AddressSpace, Client, Network, Result, Role, about, content_type, cors, files};
use tabscope_protocol::exchange::Incoming;
use tabscope_protocol::limits::REDIRECTS;
use tabscope_protocol::net::{Credentials, Destination, Head, Headers, Mode, Redirect, Request, ResponseType, header};
use tabscope_words::say;

/// A response, with the cookies that were set on the way to it.
pub struct Fetched {
    pub head: Head,
    pub body: Body,
    pub address_space: AddressSpace,
    pub cookies: Vec<SetCookie>,
}

/// `cookies` are those for its URL at the time when it was made. Those that it sets go into `jar`.
pub async fn fetch(
    network: &Network,
    jar: &CookieJar,
    client: &Client,
    request: Request,
    cookies: String,
) -> Result<Fetched> {
    let local = |(head, body)| Fetched { head, body, address_space: AddressSpace::Loopback, cookies: Vec::new() };
    match request.url.scheme() {
        "http" | "https" => Fetch::new(network, jar, client, request)?.run(cookies).await,
        "file" => files::fetch(network, client, &request).map(local),
        "about" if client.url.scheme() == "about" => {
            about::page(&request.url).map(|(head, bytes)| local((head, Body::Whole(bytes))))
        }
        scheme => Err(say!("network.scheme", scheme)),
    }
}

struct Fetch<'a> {
    network: &'a Network,
    jar: &'a CookieJar,
    client: &'a Client,
    request: Request,
    /// Once a redirect has led away from the page's origin, the response is never basic again.
    tainting: ResponseType,
    origin: String,
    cookies: Vec<SetCookie>,
}

impl<'a> Fetch<'a> {
    fn new(network: &'a Network, jar: &'a CookieJar, client: &'a Client, mut request: Request) -> Result<Fetch<'a>> {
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
            tainting: ResponseType::Basic,
            origin: client.origin_header(),
            cookies: Vec::new(),
        })
    }

    async fn run(mut self, mut cookies: String) -> Result<Fetched> {
        for redirects in 0..=REDIRECTS {
            self.taint()?;
            if self.tainting == ResponseType::Cors {
                self.preflight().await?;
            }
            let response = self.send(cookies).await?;
            let status = response.head.status;
            let location =
                header(&response.head.headers, "location").filter(|_| [301, 302, 303, 307, 308].contains(&status));
            match (location, self.request.redirect) {
                (Some(location), Redirect::Follow) => {
                    self.follow(status, location)?;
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
        let response =
            self.network.send(self.client, outgoing(self.client, "OPTIONS", &request.url, headers, None)).await?;
        cors::check_preflight(request, &self.origin, response.head.status, &response.head.headers)
    }

    /// The request's own headers, and those that a browser or Node adds.
    fn headers(&self, cookies: Option<String>) -> Headers {
        let (client, request, mut headers) = (self.client, &self.request, self.request.headers.clone());
        let (is_node, is_safe) = (client.role == Role::Node, matches!(request.method.as_str(), "GET" | "HEAD"));
        let is_empty_upload = request.body.as_ref().is_none_or(|body| body.0.is_empty())
            && matches!(request.method.as_str(), "POST" | "PUT");
        let codings = if header(&headers, "range").is_some() { "identity" } else { "gzip, deflate, br" };
        let defaults = [
            ("accept", Some(content_type::accept(request.destination).into())),
            ("accept-encoding", Some(codings.into())),
            ("accept-language", Some(if is_node { "*" } else { "en-US,en;q=0.9" }.into())),
            ("origin", (!is_node && (self.tainting == ResponseType::Cors || !is_safe)).then(|| self.origin.clone())),
            ("referer", client.referrer_for(&request.url)),
            ("cookie", cookies.filter(|cookies| !cookies.is_empty()).map(|cookies| to_header_value(&cookies))),
            ("content-length", is_empty_upload.then(|| "0".into())),
        ];
        let missing = defaults.into_iter().filter(|(name, _)| header(&request.headers, name).is_none());
        headers.extend(missing.filter_map(|(name, value)| Some((name.into(), value?))));
        headers
    }

    async fn send(&mut self, cookies: String) -> Result<Response> {
        let (client, request, jar) = (self.client, &self.request, self.jar);
        let with_cookies = client.role != Role::Node
            && (request.credentials == Credentials::Include
                || (request.credentials == Credentials::SameOrigin && self.tainting == ResponseType::Basic));
        let headers = self.headers(with_cookies.then_some(cookies));
        let mut outgoing = outgoing(client, &request.method, &request.url, headers, request.body.clone());
        // A source map is JSON, but is meant for whoever has its script.
        let is_a_map = request.destination == Destination::SourceMap && request.url.path().ends_with(".map");
        outgoing.is_opaque = self.tainting == ResponseType::Opaque && !is_a_map;
        let mut response = self.network.send(client, outgoing).await?;
        let is_hidden = |(name, _): &mut (String, String)| client.role != Role::Node && name.starts_with("set-cookie");
        for (_, cookie) in
            response.head.headers.extract_if(.., is_hidden).filter(|(name, _)| with_cookies && name == "set-cookie")
        {
            // A navigation may set any cookie, whatever its method.
            let (cookie, context) = (from_header_value(&cookie), client.same_site(&request.url, "GET"));
            jar.set_from_response(&request.url, &cookie, context);
            self.cookies.push((request.url.clone(), cookie, context));
        }
        if self.tainting == ResponseType::Cors {
            cors::check(request, &self.origin, &response.head.headers)?;
        }
        Ok(response)
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn follow(&mut self, status: u16, location: &str) -> Result<()> {
        let request = &mut self.request;
        let location = from_header_value(location);
        let next = request.url.join(&location).ok().filter(|next| matches!(next.scheme(), "http" | "https"));
        let next = next.ok_or_else(|| say!("network.bad-redirect", location))?;
        if (status == 303 && request.method != "HEAD") || (status <= 302 && request.method == "POST") {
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
    fn filter(self, Response { head, exchange, address_space }: Response, redirected: bool) -> Fetched {
        let Incoming { status, status_text, headers, .. } = head;
        let mut head =
            Head { url: self.request.url.clone(), redirected, kind: self.tainting, status, status_text, headers };
        let is_subresource = matches!(
            self.request.destination,
            Destination::Script | Destination::Style | Destination::Image | Destination::SourceMap
        );
        let mut body = Body::Http(exchange);
        match self.tainting {
            ResponseType::Basic => {}
            ResponseType::Cors => head.headers = cors::exposed_headers(&self.request, &head.headers),
            ResponseType::Opaque if is_subresource => head.headers.retain(|(name, _)| name == "content-type"),
            ResponseType::Opaque | ResponseType::OpaqueRedirect => {
                (head.status, head.status_text, head.headers, head.redirected) = Default::default();
                (head.url, body) = (self.request.url, Body::Whole(Vec::new()));
            }
        }
        Fetched { head, body, address_space, cookies: self.cookies }
    }
}
