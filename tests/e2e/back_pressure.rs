//! A tab that floods slows only itself, and the browser process stays small.

use crate::common::{
    FLOOD, MB, Process, Server, Shell, Tab, Witness, assert_mentions, eventually, level_off, proc, tabscope,
};
use std::io::{BufRead, BufReader};
use tabscope_protocol::limits::RELAY_BACKLOG_BYTES;

/// Far below what any of these floods would pile up.
const SMALL: usize = 128 * MB;
const COUNT: &str = "count = 0; channel = new BroadcastChannel('flood'); channel.onmessage = () => count++; 0";
const SEND_200_MB: &str = "const channel = new BroadcastChannel('flood'), padding = new ArrayBuffer(200000);
    for (let i = 0; i < 1000; i++) channel.postMessage(padding)";

struct Scene {
    shell: Shell,
    witness: Witness,
    server: Server,
    flooder: Tab,
}

impl Scene {
    fn new() -> Scene {
        let (server, mut shell) = (Server::start(&[]), Shell::start(&[]));
        let (witness, flooder) = (Witness::open(&mut shell), shell.open(&server.url("/")));
        Scene { shell, witness, server, flooder }
    }

    fn flood(&mut self, code: &str) {
        self.shell.eval(self.flooder, &format!("void setTimeout(async () => {{ {code} }})"));
    }

    #[track_caller]
    fn assert_others_are_unharmed(&mut self) {
        self.witness.assert_unharmed(&mut self.shell);
        let newcomer = self.shell.open(&self.server.url("/newcomer"));
        assert_eq!(self.shell.attempt(newcomer, "await fetch('/quick')"), "ok");
        assert_small(self.shell.pid());
    }
}

#[track_caller]
fn assert_small(browser: i32) {
    let bytes = proc::heap_bytes(browser);
    assert!(bytes < SMALL, "the browser process has grown to {} MB", bytes / MB);
}

#[test]
fn a_console_flood() {
    let mut scene = Scene::new();
    scene.flood(&format!("for (;;) console.log('{FLOOD}')"));
    eventually("the flood is on", || scene.shell.flood_lines() > 20_000);
    scene.assert_others_are_unharmed();
    scene.shell.ok("kill 2");
    assert_eq!(scene.shell.crash_reason(scene.flooder), "SIGKILL");
}

#[test]
fn a_request_flood() {
    let mut scene = Scene::new();
    scene.flood("for (let i = 0; i < 20; i++) (async () => { for (;;) await fetch('/again'); })()");
    eventually("the flood is on", || scene.server.requests_for("/again").len() > 200);
    scene.assert_others_are_unharmed();
}

#[test]
fn uploads_that_no_server_takes() {
    let mut scene = Scene::new();
    scene.flood(&format!(
        "const body = 'x'.repeat(4 << 20);
        for (let i = 0; i < 100; i++) {{
          fetch('/never', {{ method: 'POST', body }}).catch(() => {{}});
          console.log('{FLOOD}');
          await new Promise((resolve) => setTimeout(resolve));
        }}"
    ));
    assert_mentions(scene.shell.console_line(scene.flooder), "waiting to be sent");
    eventually("all have been tried", || scene.shell.flood_lines() == 100);
    scene.witness.assert_unharmed(&mut scene.shell);
    let bytes = proc::heap_bytes(scene.shell.pid());
    assert!(bytes < 300 * MB, "the browser process holds {} MB of 400", bytes / MB);
}

#[test]
fn a_body_that_no_one_reads_stays_with_the_server() {
    let mut scene = Scene::new();
    scene.shell.eval(scene.flooder, "void (reader = (await fetch('/endless')).body.getReader())");
    let taken = level_off("the download", || scene.server.endless_bytes());
    assert!(taken < 64 * MB, "{} MB were taken", taken / MB);
    scene.assert_others_are_unharmed();

    scene.flood("for (;;) await reader.read()");
    eventually("the download goes on", || scene.server.endless_bytes() > taken + SMALL);
    scene.assert_others_are_unharmed();
}

#[test]
fn a_channel_flood_loses_nothing_at_a_slow_receiver() {
    let mut scene = Scene::new();
    let receiver = scene.shell.open(&scene.server.url("/"));
    let listen = "count = 0; inOrder = true; channel = new BroadcastChannel('flood');
        channel.onmessage = ({ data }) => {
          inOrder &&= data.number === count++;
          for (const end = performance.now() + 1; performance.now() < end; );
        }; 0";
    scene.shell.eval(receiver, listen);
    scene.flood(
        "const channel = new BroadcastChannel('flood'), padding = new ArrayBuffer(200000);
        for (let number = 0; ; number++) channel.postMessage({ number, padding })",
    );
    scene.shell.wait(receiver, "count > 1500");
    assert_eq!(scene.shell.eval(receiver, "inOrder"), true);
    assert_small(receiver.pid);
    scene.assert_others_are_unharmed();
    scene.shell.assert_no_event("crashed");
}

#[test]
fn a_long_task_at_the_receiver_loses_nothing() {
    let mut scene = Scene::new();
    let receiver = scene.shell.open(&scene.server.url("/"));
    scene.shell.eval(receiver, COUNT);
    scene.shell.ok(&format!("hang {receiver} 3"));
    scene.flood(SEND_200_MB);
    scene.shell.wait(receiver, "count === 1000");
    scene.shell.assert_no_event("notice");
}

#[test]
fn a_stopped_receiver_blocks_no_sender() {
    let mut scene = Scene::new();
    let [stopped, running] = [(); 2].map(|()| scene.shell.open(&scene.server.url("/")));
    for tab in [stopped, running] {
        scene.shell.eval(tab, COUNT);
    }
    scene.shell.ok(&format!("kill {stopped} SIGSTOP"));
    scene.flood(SEND_200_MB);
    scene.shell.wait(running, "count === 1000");
    scene.assert_others_are_unharmed();

    assert_mentions(scene.shell.event(stopped, "notice")["text"].to_string(), "loses further ones");
    scene.shell.ok(&format!("kill {stopped} SIGCONT"));
    scene.shell.wait(stopped, &format!("count >= {}", RELAY_BACKLOG_BYTES / 201_000));
}

fn run_endless_printer() -> (Process, std::process::ChildStdout) {
    let page = "data:text/html,<script>for(let n=0;;n++)console.log(n,'x'.repeat(1000))</script>";
    Process::start_piped(&mut tabscope(&["run", "--timeout", "1000", "--hang-timeout", "1000", page]))
}

fn processor_ticks(pid: i32) -> usize {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<usize>().unwrap()).sum()
}

#[test]
fn a_slow_standard_output_holds_the_page_back_and_loses_no_line() {
    let (process, stdout) = run_endless_printer();
    let mut lines = BufReader::new(stdout).lines().map(|line| line.unwrap());
    assert!(lines.next().unwrap().starts_with("0 "));
    let renderers = proc::children(process.pid());
    level_off("the page's work", || 1 + renderers.iter().copied().map(processor_ticks).sum::<usize>());
    assert_small(process.pid());
    for number in 1..10_000 {
        assert!(lines.next().unwrap().starts_with(&format!("{number} ")));
    }
}

#[test]
fn a_closed_standard_output_ends_the_run_quietly() {
    let (mut process, stdout) = run_endless_printer();
    let mut lines = BufReader::new(stdout).lines();
    lines.next().unwrap().unwrap();
    let renderers = proc::children(process.pid());
    drop(lines);
    let output = process.wait();
    assert!(!output.stderr.contains("panicked"), "{output:?}");
    renderers.into_iter().for_each(proc::wait_until_dead);
}
