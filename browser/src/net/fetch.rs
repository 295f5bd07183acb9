//! <https://fetch.spec.whatwg.org/#main-fetch>: redirects, cookies and CORS around an HTTP client.

use super::client::{Client, Role};
use super::{CookieJar, about, cors, files};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use std::io::Read;
use std::sync::OnceLock;
use tabscope_protocol::limits::REDIRECTS;
use tabscope_protocol::net::{Credentials, Destination, Head, Headers, Mode, Redirect, Request, ResponseType, header};
use url::{Host, Url};

const FILE_CHUNK_BYTES: u64 = 256 << 10;

pub enum Body {
    Whole(Vec<u8>),
    /// With how much is left.
    File(std::fs::File, u64),
    Http(reqwest::Response),
}

impl Body {
    /// The next bytes, and whether they are the last.
    pub async fn read(&mut self) -> Result<(Vec<u8>, bool), String> {
        match self {
            Body::Whole(bytes) => Ok((std::mem::take(bytes), true)),
            Body::File(file, left) => {
                let mut bytes = Vec::new();
                file.take(FILE_CHUNK_BYTES.min(*left)).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
                *left -= bytes.len() as u64;
                let is_last = *left == 0 || bytes.is_empty();
                Ok((bytes, is_last))
            }
            Body::Http(response) => match response.chunk().await.map_err(|error| explain(&error))? {
                Some(chunk) => Ok((chunk.into(), response.content_length() == Some(0))),
                None => Ok((Vec::new(), true)),
            },
        }
    }

    pub async fn read_all(mut self, limit: usize) -> Result<Vec<u8>, String> {
        let mut all = Vec::new();
        loop {
            let (bytes, is_last) = self.read().await?;
            all.extend(bytes);
            if all.len() > limit {
                return Err(format!("the response is larger than {} MB", limit >> 20));
            } else if is_last {
                return Ok(all);
            }
        }
    }
}

/// The innermost cause, which is the one that people can act on.
pub fn explain(error: &(dyn std::error::Error + 'static)) -> String {
    let chain: Vec<_> = std::iter::successors(Some(error), |error| error.source()).collect();
    if chain.iter().any(|error| error.to_string().contains("dns error")) {
        return "name not resolved".into();
    }
    let innermost = chain[chain.len() - 1];
    innermost.downcast_ref().map_or_else(|| innermost.to_string(), crate::output::describe)
}

/// Reading the system's certificates takes milliseconds, so only the first https: request does.
fn http_client(url: &Url) -> Result<&'static reqwest::Client, String> {
    static CLIENTS: [OnceLock<Result<reqwest::Client, String>>; 4] = [const { OnceLock::new() }; _];
    let is_loopback = match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        _ => url.domain() == Some("localhost"),
    };
    let is_secure = url.scheme() == "https";
    let client = CLIENTS[2 * usize::from(is_secure) + usize::from(is_loopback)].get_or_init(|| {
        #[expect(deprecated, reason = "the provider with post-quantum algorithms takes minutes longer to build")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let builder = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .pool_max_idle_per_host(6)
            .http1_title_case_headers();
        let builder = builder.user_agent(concat!("Mozilla/5.0 (X11; Linux) tabscope/", env!("CARGO_PKG_VERSION")));
        let builder = if is_loopback { builder.no_proxy() } else { builder };
        if is_secure { builder } else { builder.tls_certs_only([]) }.build().map_err(|error| explain(&error))
    });
    client.as_ref().map_err(Clone::clone)
}

/// Header values are bytes, which pages see as Latin-1.
pub fn read_headers(headers: &HeaderMap) -> Headers {
    headers
        .iter()
        .map(|(name, value)| (name.to_string(), encoding_rs::mem::decode_latin1(value.as_bytes()).into_owned()))
        .collect()
}

pub async fn send(
    method: &str,
    url: &Url,
    headers: Headers,
    body: Option<Vec<u8>>,
    only_http1: bool,
) -> Result<reqwest::Response, String> {
    let method = method.parse().map_err(|_| format!("{method} is not a valid method"))?;
    let mut request = http_client(url)?.request(method, url.clone());
    for (name, value) in headers {
        let bytes: Vec<u8> = value.chars().map(|character| character as u8).collect();
        let invalid = || format!("the header {name} is not valid");
        request = request.header(
            name.parse::<HeaderName>().map_err(|_| invalid())?,
            HeaderValue::from_bytes(&bytes).map_err(|_| invalid())?,
        );
    }
    if only_http1 {
        request = request.version(reqwest::Version::HTTP_11);
    }
    body.into_iter().fold(request, reqwest::RequestBuilder::body).send().await.map_err(|error| explain(&error))
}

/// A response, with the cookies that were set on the way to it.
pub struct Fetched {
    pub head: Head,
    pub body: Body,
    pub cookies: Vec<(Url, String)>,
}

pub async fn fetch(jar: &CookieJar, client: &Client, request: Request) -> Result<Fetched, String> {
    let local = |(head, body)| Fetched { head, body, cookies: Vec::new() };
    match request.url.scheme() {
        "http" | "https" => Fetch::new(jar, client, request)?.run().await,
        "file" => files::fetch(client, &request).map(local),
        "about" if client.url.scheme() == "about" => {
            about::page(&request.url).map(|(head, bytes)| local((head, Body::Whole(bytes))))
        }
        scheme => Err(format!("{scheme}: URLs cannot be fetched")),
    }
}

struct Fetch<'a> {
    jar: &'a CookieJar,
    client: &'a Client,
    request: Request,
    /// Once a redirect has led away from the page's origin, the response is never basic again.
    tainting: ResponseType,
    origin: String,
    cookies: Vec<(Url, String)>,
}

impl<'a> Fetch<'a> {
    fn new(jar: &'a CookieJar, client: &'a Client, mut request: Request) -> Result<Fetch<'a>, String> {
        request.headers.iter_mut().for_each(|(name, _)| name.make_ascii_lowercase());
        if client.role == Role::Page {
            request.headers.retain(|header| {
                !cors::is_forbidden_request_header(&header.0)
                    && (request.mode != Mode::NoCors || cors::is_safelisted(header))
            });
            let is_forbidden = ["CONNECT", "TRACE", "TRACK"].contains(&request.method.to_uppercase().as_str());
            if is_forbidden || (request.mode == Mode::NoCors && !cors::is_simple_method(&request.method)) {
                return Err(format!("a page may not use the method {} here", request.method));
            }
        }
        Ok(Fetch {
            jar,
            client,
            request,
            tainting: ResponseType::Basic,
            origin: client.origin_header(),
            cookies: Vec::new(),
        })
    }

    async fn run(mut self) -> Result<Fetched, String> {
        for redirects in 0..=REDIRECTS {
            self.taint()?;
            if self.tainting == ResponseType::Cors {
                self.preflight().await?;
            }
            let (response, headers) = self.send().await?;
            let status = response.status().as_u16();
            let location = header(&headers, "location").filter(|_| [301, 302, 303, 307, 308].contains(&status));
            match (location, self.request.redirect) {
                (Some(location), Redirect::Follow) => self.follow(status, location)?,
                (Some(_), Redirect::Error) => return Err("unexpected redirect".into()),
                (location, _) => {
                    if location.is_some() && self.client.role == Role::Page {
                        self.tainting = ResponseType::OpaqueRedirect;
                    }
                    return Ok(self.filter(response, headers, redirects > 0));
                }
            }
        }
        Err(format!("too many redirects: more than {REDIRECTS}"))
    }

    fn taint(&mut self) -> Result<(), String> {
        if self.client.role == Role::Page && !self.client.is_same_origin(&self.request.url) {
            self.tainting = match self.request.mode {
                Mode::SameOrigin => return Err(format!("{} is not of the page's origin", self.request.url)),
                Mode::NoCors => ResponseType::Opaque,
                Mode::Cors => ResponseType::Cors,
            };
        }
        Ok(())
    }

    async fn preflight(&self) -> Result<(), String> {
        let (request, names) = (&self.request, cors::unsafe_header_names(&self.request.headers));
        if cors::is_simple_method(&request.method) && names.is_empty() {
            return Ok(());
        }
        let mut headers = vec![
            ("origin".into(), self.origin.clone()),
            ("access-control-request-method".into(), request.method.clone()),
        ];
        headers.extend((!names.is_empty()).then(|| ("access-control-request-headers".into(), names.join(","))));
        let response = send("OPTIONS", &request.url, headers, None, false).await?;
        cors::check_preflight(request, &self.origin, response.status().as_u16(), &read_headers(response.headers()))
    }

    async fn send(&mut self) -> Result<(reqwest::Response, Headers), String> {
        let (client, request, mut headers) = (self.client, &self.request, self.request.headers.clone());
        let with_cookies = client.role != Role::Node
            && (request.credentials == Credentials::Include
                || (request.credentials == Credentials::SameOrigin && self.tainting == ResponseType::Basic));
        let is_safe = matches!(request.method.as_str(), "GET" | "HEAD");
        if client.role != Role::Node && (self.tainting == ResponseType::Cors || !is_safe) {
            headers.push(("origin".into(), self.origin.clone()));
        }
        headers.extend(client.referrer_for(&request.url).map(|referrer| ("referer".into(), referrer)));
        if client.role != Role::Node && header(&headers, "accept-language").is_none() {
            headers.push(("accept-language".into(), "en-US,en;q=0.9".into()));
        }
        if with_cookies {
            let same_site = client.is_same_site(&request.url) || (client.role == Role::Navigation && is_safe);
            headers.extend(
                Some(self.jar.for_request(&request.url, same_site))
                    .filter(|cookies| !cookies.is_empty())
                    .map(|cookies| ("cookie".into(), cookies)),
            );
        }
        let body = request.body.clone().map(|body| body.0);
        if body.as_ref().is_none_or(Vec::is_empty)
            && matches!(request.method.as_str(), "POST" | "PUT")
            && header(&headers, "content-length").is_none()
        {
            headers.push(("content-length".into(), "0".into()));
        }
        let response = send(&request.method, &request.url, headers, body, false).await?;
        let mut headers = read_headers(response.headers());
        if client.role != Role::Node {
            for (_, cookie) in
                headers.extract_if(.., |(name, _)| name.starts_with("set-cookie")).filter(|_| with_cookies)
            {
                self.jar.set_from_response(&request.url, &cookie);
                self.cookies.push((request.url.clone(), cookie));
            }
        }
        if self.tainting == ResponseType::Cors {
            cors::check(request, &self.origin, &headers)?;
        }
        Ok((response, headers))
    }

    /// <https://fetch.spec.whatwg.org/#http-redirect-fetch>
    fn follow(&mut self, status: u16, location: &str) -> Result<(), String> {
        let request = &mut self.request;
        let location = String::from_utf8_lossy(&encoding_rs::mem::encode_latin1_lossy(location)).into_owned();
        let next = request.url.join(&location).ok().filter(|next| matches!(next.scheme(), "http" | "https"));
        let next = next.ok_or_else(|| format!("redirected to {location}, which is no http: or https: URL"))?;
        if (status == 303 && request.method != "HEAD") || (status <= 302 && request.method == "POST") {
            (request.method, request.body) = ("GET".into(), None);
            request.headers.retain(|(name, _)| !name.starts_with("content-"));
        }
        if next.origin() != request.url.origin() {
            request.headers.retain(|(name, _)| !["authorization", "cookie"].contains(&name.as_str()));
            if !self.client.is_same_origin(&request.url) {
                self.origin = "null".into();
            }
        }
        request.url = next;
        Ok(())
    }

    /// <https://fetch.spec.whatwg.org/#concept-filtered-response>
    fn filter(self, response: reqwest::Response, headers: Headers, redirected: bool) -> Fetched {
        let status = response.status();
        let reason = response
            .extensions()
            .get::<hyper::ext::ReasonPhrase>()
            .map(|reason| String::from_utf8_lossy(reason.as_bytes()).into_owned());
        let status_text = reason.unwrap_or_else(|| status.canonical_reason().unwrap_or_default().into());
        let mut head = Head {
            url: self.request.url.clone(),
            redirected,
            kind: self.tainting,
            status: status.as_u16(),
            status_text,
            headers,
        };
        let is_subresource =
            matches!(self.request.destination, Destination::Script | Destination::Style | Destination::Image);
        let mut body = Body::Http(response);
        match self.tainting {
            ResponseType::Basic => {}
            ResponseType::Cors => head.headers = cors::exposed_headers(&self.request, &head.headers),
            ResponseType::Opaque if is_subresource => head.headers.retain(|(name, _)| name == "content-type"),
            ResponseType::Opaque | ResponseType::OpaqueRedirect => {
                (head.status, head.status_text, head.headers, head.redirected) = Default::default();
                (head.url, body) = (self.request.url, Body::Whole(Vec::new()));
            }
        }
        Fetched { head, body, cookies: self.cookies }
    }
}
