//! One renderer, one thread and two documents. The test takes the place of the browser process, which
//! would give two sites two processes.

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Child;
use tabscope_protocol::frames::{NavigableInfo, Origin, Placement, Sandboxing};
use tabscope_protocol::link::{self, Receiver, Sender};
use tabscope_protocol::messages::{BrowserToRenderer, DocumentInit, RendererToBrowser, RunPlan};
use tabscope_protocol::settings::Settings;
use tabscope_protocol::trace::Ring;
use tabscope_protocol::{Bytes, DocumentId, Id, NavigableId};

struct Renderer {
    process: Child,
    sender: Sender<BrowserToRenderer>,
    receiver: Receiver<RendererToBrowser>,
}

impl Renderer {
    fn start() -> Renderer {
        let ((socket, far_end), (_, ring)) = (UnixStream::pair().unwrap(), Ring::create().unwrap());
        socket.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        let numbers = [std::process::id() as i32, 1, far_end.as_raw_fd(), ring.as_raw_fd()];
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tabscope"));
        command.args(["child", "renderer"]).args(numbers.map(|number| number.to_string()));
        // SAFETY: `fcntl` may be called between a fork and its exec.
        unsafe { command.pre_exec(move || Ok(fcntl(&far_end, FcntlArg::F_SETFD(FdFlag::empty())).map(drop)?)) };
        let (process, (sender, receiver)) = (command.spawn().unwrap(), link::over(socket));
        sender.send(None, &BrowserToRenderer::Configure(Settings::default()), Id::NONE).unwrap();
        Renderer { process, sender, receiver }
    }

    fn load(&self, document: u32, url: &str, html: &str) {
        let navigable = NavigableInfo {
            id: NavigableId(document),
            parent: None,
            opener: None,
            name: String::new(),
            size: (0, 0),
            is_popup: false,
            is_hidden: false,
            document: DocumentId(document),
            origin: Origin::of(&url.parse().unwrap()),
            sandboxing: Sandboxing::default(),
        };
        let init = DocumentInit {
            url: url.parse().unwrap(),
            content_type: "text/html".into(),
            body: Bytes(html.into()),
            referrer: String::new(),
            history: (0, 0),
            run_script: None,
            placement: Placement { navigable, group: Vec::new(), base_url: None },
            plan: RunPlan::default(),
        };
        self.sender
            .send(Some(DocumentId(document)), &BrowserToRenderer::LoadDocument(Box::new(init)), Id::NONE)
            .unwrap();
    }

    fn next_line(&mut self) -> (u32, String) {
        loop {
            if let (Some(document), RendererToBrowser::Console(_, text)) = self.receiver.receive().unwrap() {
                return (document.0, text);
            }
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

#[test]
fn two_documents_share_a_thread_and_nothing_else() {
    let page = |name: &str, width: u32| {
        format!(
            "<div id=box style='width: {width}px'>{name}</div><script>
            const before = [self.mark, [].mark, document.body.mark];
            self.mark = Array.prototype.mark = Element.prototype.mark = '{name}';
            const timer = setTimeout(() => requestAnimationFrame(() => console.log(
              JSON.stringify([before, mark, origin, timer, box.textContent, box.offsetWidth]))), 50);
            </script>"
        )
    };
    let mut renderer = Renderer::start();
    renderer.load(1, "http://a.test/", &page("a", 10));
    renderer.load(2, "http://b.test/", &page("b", 20));
    let mut lines = [renderer.next_line(), renderer.next_line()];
    lines.sort();
    assert_eq!(lines[0], (1, r#"[[null,null,null],"a","http://a.test",1,"a",10]"#.into()));
    assert_eq!(lines[1], (2, r#"[[null,null,null],"b","http://b.test",1,"b",20]"#.into()));
    let threads = tabscope_browser::os::threads_of(renderer.process.id());
    assert_eq!(threads.iter().filter(|name| *name == "js").count(), 1, "{threads:?}");
}
