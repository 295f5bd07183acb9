use crate::common::{Server, Shell, Tab, tabscope};
use crate::stand_in::{Order, TITLE};
use serde_json::Value;
use tabscope_protocol::messages::{BrowserToRenderer, RendererToBrowser};
use url::Url;

/// A real tab and a stand-in, both of the server's origin unless a test says otherwise.
pub struct Scene {
    pub shell: Shell,
    pub honest: Tab,
    pub liar: Tab,
    pub server: Server,
}

impl Scene {
    pub fn new(options: &[&str]) -> Scene {
        Scene::with_liar_at(options, |server| server.url("/liar"))
    }

    pub fn with_liar_at(options: &[&str], target: impl FnOnce(&Server) -> String) -> Scene {
        let (server, stand_in) = (Server::start(&[]), std::env::current_exe().unwrap());
        let mut shell = Shell::spawn(tabscope(&Shell::arguments(options)).env("TABSCOPE_RENDERER", stand_in));
        let (honest, liar) = (shell.open(&server.url("/honest")), shell.open(&target(&server)));
        assert_eq!(shell.listed(liar)["title"], TITLE);
        Scene { shell, honest, liar, server }
    }

    pub fn url(&self, path: &str) -> Url {
        self.server.url(path).parse().unwrap()
    }

    #[track_caller]
    pub fn order(&mut self, order: &Order) -> Value {
        self.shell.ask(&format!("eval {} {}", self.liar, serde_json::to_string(order).unwrap()))
    }

    /// Sends messages that the browser should accept.
    #[track_caller]
    pub fn send(&mut self, messages: Vec<RendererToBrowser>) {
        let reply = self.order(&Order::Send(messages));
        assert!(reply["ok"] == true, "{reply}");
    }

    #[track_caller]
    pub fn exchange(&mut self, message: RendererToBrowser) -> Vec<BrowserToRenderer> {
        let reply = self.order(&Order::Exchange(message));
        serde_json::from_value(reply["value"].clone()).unwrap_or_else(|_| panic!("{reply}"))
    }

    /// The real tab still has its process, its timers and the network, and the browser ends well.
    #[track_caller]
    pub fn assert_no_one_else_is_harmed(mut self) {
        let work = "await new Promise((resolve) => setTimeout(resolve, 1)); await fetch('/alive')";
        assert_eq!(self.shell.attempt(self.honest, work), "ok");
        assert_eq!(self.shell.listed(self.honest)["pid"], self.honest.pid);
        self.shell.open("about:blank");
        let stderr = self.shell.finish().stderr;
        assert!(!stderr.contains("panicked"), "{stderr}");
    }
}
