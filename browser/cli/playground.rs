//! A home for code that has no file: a lesson, or what is in the inspector's editor. It gets a real
//! server of its own, which also answers `/api/delay`. A page may ask for two tabs, or bring a Node server.

use crate::commands::Line;
use crate::lessons::{self, Beat};
use crate::plan::PlanArguments;
use crate::trial::{self, Trials};
use axum::extract::Query;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{any, get};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;
use tabscope_browser::{Browser, Page, Result, Target};
use tabscope_explore::{Budget, FailedCommand, Failure, Report};
use tabscope_protocol::messages::ScriptKind;
use tabscope_protocol::settings::Settings;
use tabscope_words::{Language, Phrase, say};

const TWO_TABS: &str = r#"<meta name="tabs" content="2""#;
const SERVER_START: &str = r#"<script type="server">"#;
const PAGE: &str = "<!doctype html><title>A page</title><h1>Hello</h1>";
const LONGEST_DELAY_MS: f64 = 60_000.0;
/// Someone is waiting for it.
const SEARCH_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Script,
    Module,
    Html,
    Node,
    Shell,
}

#[derive(Clone, Deserialize)]
pub struct Program {
    pub code: String,
    pub kind: Kind,
    #[serde(default)]
    pub node10: bool,
    #[serde(default)]
    pub commands: Vec<String>,
    pub schedule: Option<String>,
    pub lang: Option<Language>,
}

pub struct Playground {
    origin: String,
    targets: Vec<Target>,
    plan: PlanArguments,
    /// The first command that is not one. The plan has those before it.
    unparsable: Option<FailedCommand>,
    server: tokio::task::AbortHandle,
    _folder: Option<tempfile::TempDir>,
}

#[derive(Deserialize)]
struct Delay {
    ms: Option<f64>,
    body: Option<String>,
}

async fn delay(Query(Delay { ms, body }): Query<Delay>) -> String {
    tokio::time::sleep(Duration::try_from_secs_f64(ms.unwrap_or(0.0).min(LONGEST_DELAY_MS) / 1e3).unwrap_or_default())
        .await;
    body.unwrap_or_default()
}

/// Serves on the network thread until the handle is aborted.
pub fn serve(listener: std::net::TcpListener, router: axum::Router) -> Result<tokio::task::AbortHandle> {
    use axum::serve::ListenerExt;
    let runtime = tabscope_network::runtime()?;
    let _inside = runtime.enter();
    listener.set_nonblocking(true)?;
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(runtime.spawn(axum::serve(listener, router).into_future()).abort_handle())
}

/// The text of a page's server script. Its lines keep the numbers that they have in the page.
fn server_in(page: &str) -> Option<String> {
    let (before, rest) = page.split_once(SERVER_START)?;
    Some("\n".repeat(before.matches('\n').count()) + rest.split_once("</script>")?.0)
}

impl Playground {
    pub fn new(program: &Program) -> Result<Playground> {
        let parse =
            |command: &String| Line::parse_for_first_tab(command).map_err(|why| FailedCommand::new(command, &why));
        let unparsable = program.commands.iter().find_map(|command| parse(command).err());
        let commands = program.commands.iter().map_while(|command| parse(command).ok()).collect();
        let mut plan = PlanArguments { commands, ..PlanArguments::default() };
        let (file, content_type, script) = match program.kind {
            Kind::Html => ("playground.html", "text/html; charset=utf-8", None),
            Kind::Module => ("playground.mjs", "text/javascript; charset=utf-8", Some(ScriptKind::Module)),
            _ => ("playground.js", "text/javascript; charset=utf-8", Some(ScriptKind::Classic)),
        };
        let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
        let (origin, code) = (format!("http://{}", listener.local_addr()?), program.code.clone());
        let is_html = program.kind == Kind::Html;
        let own_server = server_in(&code).filter(|_| is_html);
        let folder = (program.kind == Kind::Node || own_server.is_some())
            .then(|| tempfile::tempdir().or_else(|_| tempfile::tempdir_in("/tmp")))
            .transpose()?;
        let target = match (&folder, own_server) {
            (Some(folder), Some(source)) => {
                let path = folder.path().join("server.js");
                std::fs::write(&path, source)?;
                plan.server = Some(path.to_string_lossy().into());
                let url = format!("http://localhost:0/{file}").parse().map_err(Phrase::verbatim)?;
                Target::Page(Page { script, body: Some(code.clone().into()), ..Page::at(url) })
            }
            (Some(folder), None) => {
                let path = folder.path().join(file);
                std::fs::write(&path, &code)?;
                let mut script = Target::node(&path.to_string_lossy(), Vec::new(), program.node10)?;
                script.extra_env.push(("PLAYGROUND".into(), origin.clone()));
                Target::Node(script)
            }
            (None, _) => Target::Page(Page {
                url: format!("{origin}/{file}").parse().map_err(Phrase::verbatim)?,
                script,
                body: None,
                referrer: None,
                creator: None,
            }),
        };
        let targets = vec![target; if is_html && code.contains(TWO_TABS) { 2 } else { 1 }];
        let source = get(move || std::future::ready(([(CONTENT_TYPE, content_type)], code.clone())));
        let router = axum::Router::new()
            .route(&format!("/{file}"), source)
            .route("/api/delay", any(delay))
            .route("/api/page", get(axum::response::Html(PAGE)));
        Ok(Playground { origin, targets, plan, unparsable, server: serve(listener, router)?, _folder: folder })
    }

    /// The beats of a lesson for the shell, in which `$SERVER` is this playground's origin.
    /// It goes by name, so that a lesson can show the look-up.
    pub fn beats(&self, code: &str) -> Vec<Beat> {
        lessons::beats(&code.replace("$SERVER", &self.origin.replace("127.0.0.1", "localhost")))
    }

    pub fn has_several_tabs(&self) -> bool {
        self.targets.len() > 1
    }

    /// Opens it and gives its commands. Tells which of them failed, if one did.
    pub fn start(&self, browser: &Arc<Browser>) -> Result<Option<FailedCommand>> {
        let plan = self.plan.for_first_tab(browser);
        let tabs = self.plan.open_all(browser, &self.targets, &plan)?;
        Ok(self.plan.give_commands(browser, &tabs[0], &plan).err().or(self.unparsable.clone()))
    }

    pub fn explore(&self) -> Result<Report> {
        let (runs, jobs) = (trial::DEFAULT_RUNS as usize, trial::default_jobs());
        let budget = Budget {
            overtime: Duration::ZERO,
            runs,
            time: SEARCH_TIME,
            depth: None,
            max_delay: trial::DEFAULT_MAX_DELAY,
            jobs,
            prune: true,
            ignored: Vec::new(),
        };
        let settings = Settings { hang_timeout: SEARCH_TIME / 5, ..Settings::default() };
        let trials = Trials::new(self.targets.clone(), settings, self.plan.clone(), None, false);
        let mut report = tabscope_explore::explore(&trials, &budget, &|_, _| {}).map_err(|failure| match failure {
            Failure::CannotRun(why) => why,
            Failure::NeverIdle(tasks) => say!("explore.code-never-idle", tasks),
        })?;
        for seen in report.outcomes.iter_mut().map(|outcome| &mut outcome.seen) {
            seen.failed_command = seen.failed_command.take().or(self.unparsable.clone());
        }
        Ok(report)
    }
}

impl Drop for Playground {
    fn drop(&mut self) {
        self.server.abort();
    }
}
