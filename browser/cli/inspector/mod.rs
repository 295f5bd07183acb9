//! `tabscope inspect`: serves the inspector's page and the routes of docs/inspector-api.md.
//!
//! Whoever can call these routes can run code and read files as the user, so `guard` stands before
//! every one of them.

mod driven;
mod history;
mod history_sink;
mod live;
pub mod page;
mod recorder;

use crate::commands::Session;
use crate::options::TabArguments;
use crate::output::{self, Speaker, Stream};
use crate::playground::{self, Playground, Program};
use axum::extract::{Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use base64::Engine;
use history::{Cursor, History, Unread};
use history_sink::HistorySink;
use serde::Deserialize;
use serde_json::json;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use tabscope_browser::{Browser, COMMAND_TIMEOUT, Event, Options, Result, Target, collector};
use tabscope_protocol::TabId;
use tabscope_trace::read::{Trace, notes};
use tabscope_words::{Language, Phrase, say};

const DEFAULT_PORT: u16 = 9320;
const LONGEST_CHAIN: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// Pages to open at the start
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// 0 picks a free one [default: 9320, or a free one if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Listen here, not on loopback: 0.0.0.0 in a container. The token is still required
    #[arg(long, value_name = "ADDRESS", value_parser = listen_address)]
    listen: Option<(IpAddr, Option<u16>)>,
    /// Also serve the DevTools protocol there, and show the tabs that Playwright or Puppeteer opens
    #[arg(long, value_name = "PORT", conflicts_with = "command")]
    remote_debugging_port: Option<u16>,
    #[command(flatten)]
    tab: TabArguments,
    /// Run this, such as `npx playwright test FILE`, and show the tabs of each tabscope that it launches
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

fn listen_address(text: &str) -> std::result::Result<(IpAddr, Option<u16>), String> {
    let with_port = text.parse::<SocketAddr>().map(|address| (address.ip(), Some(address.port())));
    with_port
        .or_else(|_| text.parse().map(|address| (address, None)))
        .map_err(|_| "give an IP address, with or without a port".into())
}

struct Inspector {
    session: Session,
    token: String,
    language: Option<Language>,
    history: Arc<History>,
    /// The zero of the live trace's times.
    origin: u64,
    /// Told when a page connects.
    visits: crossbeam_channel::Sender<()>,
}

pub fn main(arguments: Arguments) -> Result<i32> {
    let settings = arguments.tab.settings();
    let (address, port) = arguments.listen.unwrap_or((Ipv4Addr::LOCALHOST.into(), None));
    let listener = match port.or(arguments.port) {
        Some(port) => TcpListener::bind((address, port)),
        None => TcpListener::bind((address, DEFAULT_PORT)).or_else(|_| TcpListener::bind((address, 0))),
    };
    let listener = listener.map_err(|error| say!("cli.cannot-listen", address = address.to_string(), error))?;
    // A driver can change the `User-Agent` by which `admit` knows a tab.
    if arguments.remote_debugging_port.is_some() || !arguments.command.is_empty() {
        tabscope_network::keep_pages_from(listener.local_addr()?.port());
    }
    let (history, mut secret) = (History::new(), [0; 18]);
    getrandom::fill(&mut secret).map_err(Phrase::verbatim)?;
    let browser = Browser::new(Options { attended: true, settings: settings.clone(), ..Options::default() });
    let (shared, (visits, visited)) = (history.clone(), crossbeam_channel::bounded(1));
    crate::devtools::watching::set_host(&browser);
    browser.subscribe(move |browser, tab, event| match event {
        Event::Warning(warning) if browser.options.host.is_none() => output::complain(warning),
        _ => live::announce(&shared, tab, event),
    });
    let origin = collector::attach(browser.id, HistorySink::new(history.clone()))?.origin;
    let token = base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(secret).replace(['-', '_'], "x");
    let inspector = Arc::new(Inspector {
        session: Session::new(browser, Some(COMMAND_TIMEOUT)),
        token,
        language: arguments.tab.language.chosen(),
        history,
        origin,
        visits,
    });
    for target in &arguments.targets {
        if let Err(error) = Target::parse(target).and_then(|target| inspector.session.open(target)) {
            output::complain(&error);
        }
    }
    let shown = SocketAddr::new(
        if address.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address },
        listener.local_addr()?.port(),
    );
    playground::serve(listener, routes(&inspector))?;
    output::line(Speaker::Shell, Stream::Out, &format!("http://{shown}/?token={}", inspector.token));
    output::line(Speaker::Shell, Stream::Err, &say!("cli.open-inspector").text(output::language()));
    if let Some(port) = arguments.remote_debugging_port {
        driven::serve_port(port, settings)?;
    } else if let Some((program, words)) = arguments.command.split_first() {
        driven::run_when_watched(program, words, settings, &visited)?;
    }
    loop {
        std::thread::park();
    }
}

fn routes(inspector: &Arc<Inspector>) -> Router {
    Router::new()
        .route("/", get(async |State(inspector): State<Arc<Inspector>>| Html(page::live(inspector.language))))
        .route(
            "/api/record",
            post(async |Json(program): Json<Program>| off_thread(move || recorder::record(&program).map(Json)).await),
        )
        .route("/api/explore", post(explore))
        .route("/api/causes", post(causes))
        .route("/api/picture", get(picture))
        .route("/live", get(live::upgrade))
        .layer(middleware::from_fn_with_state(inspector.clone(), guard))
        .with_state(inspector.clone())
}

/// A name other than `localhost` could be an attacker's, pointed at this machine.
fn is_own_host(host: &str) -> bool {
    let url = url::Url::parse(&format!("http://{host}/")).ok().filter(|url| url.username().is_empty());
    url.is_some_and(|url| url.domain().is_none_or(|name| name == "localhost"))
}

fn admit(request: &Request, token: &str) -> std::result::Result<(), &'static str> {
    let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let mut query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    // In the same time whichever character is wrong.
    let is_token = |given: &str| {
        given.len() == token.len() && given.bytes().zip(token.bytes()).fold(0, |wrong, (a, b)| wrong | (a ^ b)) == 0
    };
    let host = text(header::HOST).unwrap_or_default();
    if !query.any(|(name, value)| name == "token" && is_token(&value)) {
        Err("open the address that `tabscope inspect` printed, with its token")
    } else if !is_own_host(host) {
        Err("the Host must be localhost or an IP address")
    } else if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        Err("another site may not use the inspector")
    } else if text(header::USER_AGENT).is_some_and(|agent| agent.contains("tabscope/")) {
        Err("a page in a tab may not use the inspector")
    } else {
        Ok(())
    }
}

async fn guard(State(inspector): State<Arc<Inspector>>, request: Request, next: Next) -> Response {
    if let Err(refusal) = admit(&request, &inspector.token) {
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    let mut response = next.run(request).await;
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// The network thread serves every tab's requests, so nothing may block on it.
async fn off_thread<T: IntoResponse + Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    match tokio::task::spawn_blocking(work).await.map_err(Phrase::verbatim).flatten() {
        Ok(response) => response.into_response(),
        Err(error) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Json(json!({ "error": error.to_string(), "words": error.both() })))
                .into_response()
        }
    }
}

async fn explore(Json(program): Json<Program>) -> Response {
    off_thread(move || Ok(Json(Playground::new(&program)?.explore()?.to_json(program.lang.unwrap_or_default())))).await
}

/// What led to an event of the live trace.
async fn causes(State(inspector): State<Arc<Inspector>>, event: String) -> Response {
    off_thread(move || {
        let Unread { mut trace_events, open_slices, .. } = inspector.history.read(&mut Cursor::default());
        trace_events.extend(open_slices.iter().map(|slice| slice.to_string().into()));
        let trace = Trace::of_events(trace_events.iter().map(|event| &**event));
        let (links, complete) = notes::chain_of(&trace, &event, LONGEST_CHAIN).unwrap_or_default();
        Ok((
            [(header::CONTENT_TYPE, "application/json")],
            format!(r#"{{"links":[{}],"complete":{complete}}}"#, links.join(",")),
        ))
    })
    .await
}

#[derive(Deserialize)]
struct TabNumber {
    tab: TabId,
}

async fn picture(State(inspector): State<Arc<Inspector>>, Query(TabNumber { tab }): Query<TabNumber>) -> Response {
    off_thread(move || {
        Ok(([(header::CONTENT_TYPE, "image/png")], inspector.session.browser.find_tab(tab)?.0.picture(false)?))
    })
    .await
}
