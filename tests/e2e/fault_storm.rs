//! Seeded faults at random moments, while two witness tabs send each other numbered messages.
//!
//! docs/security.md has the command for the long run.

use crate::common::{FLOOD, MB, Server, Shell, Tab, assert_mentions, eventually, proc, seed, setting};
use fastrand::Rng;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

const VICTIMS: usize = 6;

const WITNESS: &str = "<script>
    let sent = 0, received = 0, misplaced = 0, timer;
    const channel = new BroadcastChannel('count'), noise = new BroadcastChannel('noise');
    channel.onmessage = ({ data }) => (misplaced += data !== received++);
    noise.onmessage = () => {};
    const start = () => (timer = setInterval(() => channel.postMessage(sent++), 10));
    </script>";
/// It listens to the witnesses, so they always send to tabs that are stopped, hung or dying.
const VICTIM: &str = "<body><script>
    const channel = new BroadcastChannel('count');
    channel.onmessage = ({ data }) => frames[0]?.postMessage(data, '*');
    onmessage = ({ data, source }) => source === parent && top !== self && parent.postMessage(data, '*');
    const embed = (src) => new Promise((resolve) => {
        document.body.replaceChildren(Object.assign(document.createElement('iframe'), { src, onload: () => resolve() }));
    });
    </script>";

#[derive(Clone, Copy, PartialEq)]
enum Stall {
    Stopped,
    Spinning,
}

#[derive(Clone, Copy)]
struct Victim {
    tab: Tab,
    stall: Option<Stall>,
    /// Whether the last word on its process was "unresponsive".
    reported: bool,
}

/// What the browser process holds.
#[derive(Debug)]
struct Level {
    descriptors: usize,
    threads: usize,
    children: usize,
    heap_mb: usize,
}

impl Level {
    fn of(pid: i32) -> Level {
        Level {
            descriptors: proc::descriptors(pid).len(),
            threads: proc::threads(pid).len(),
            children: proc::children(pid).len(),
            heap_mb: proc::heap_bytes(pid) / MB,
        }
    }

    /// The allocator keeps some of what was freed.
    fn is_back_at(&self, start: &Level) -> bool {
        (self.descriptors <= start.descriptors && self.threads <= start.threads)
            && (self.children <= start.children && self.heap_mb <= start.heap_mb + 64)
    }
}

struct Storm {
    shell: Shell,
    server: Server,
    random: Rng,
    witnesses: [Tab; 2],
    victims: Vec<Victim>,
    tally: BTreeMap<&'static str, u64>,
}

#[test]
fn witnesses_lose_nothing_and_the_browser_leaks_nothing() {
    let server = Server::start(&[("/witness", WITNESS), ("/victim", VICTIM)]);
    let mut shell = Shell::start(&["--hang-timeout", "2"]);
    let witnesses = [(); 2].map(|()| shell.open(&server.url("/witness")));
    let random = Rng::with_seed(seed());
    let mut storm = Storm { shell, server, random, witnesses, victims: Vec::new(), tally: BTreeMap::new() };
    let browser = storm.shell.pid();
    let (before, start) = (Level::of(browser), Instant::now());

    storm.rage(setting("TABSCOPE_FAULTS", 120));
    let messages = storm.count_messages();
    storm.shell.assert_no_event("crashed");
    println!("seed {}, {:.0?}: {:?}\n{messages} messages between the witnesses", seed(), start.elapsed(), storm.tally);
    println!("before: {before:?}\nat once: {:?}", Level::of(browser));
    eventually("the browser is back at its level", || Level::of(browser).is_back_at(&before));
    println!("after: {:?}", Level::of(browser));
    let stderr = storm.shell.finish().stderr;
    assert!(!stderr.contains("panicked"), "{stderr}");
}

impl Storm {
    fn rage(&mut self, faults: u64) {
        for witness in self.witnesses {
            self.eval(witness, "start()");
        }
        for _ in 0..VICTIMS {
            let victim = self.load("open");
            self.victims.push(victim);
        }
        while self.tally.values().sum::<u64>() < faults {
            self.pause();
            let index = self.random.usize(..VICTIMS);
            if let Some(fault) = self.strike(index) {
                *self.tally.entry(fault).or_default() += 1;
                let witness = self.witnesses[index % 2];
                assert_eq!(self.eval(witness, "misplaced"), 0);
            }
            self.read_reports();
        }
        eventually("every stall is reported", || {
            self.shell.tabs();
            self.read_reports();
            self.victims.iter().all(|victim| victim.reported || victim.stall.is_none())
        });
        for victim in std::mem::take(&mut self.victims) {
            self.shell.ok(&format!("close {}", victim.tab));
        }
    }

    /// This is the random moment, and waits for nothing.
    fn pause(&mut self) {
        std::thread::sleep(Duration::from_micros(self.random.u64(..4000)));
    }

    /// Asks again if the busy machine has made the tab unresponsive for a moment.
    #[track_caller]
    fn eval(&mut self, tab: Tab, code: &str) -> Value {
        let mut reply = Value::Null;
        eventually(&format!("tab {tab} answers `{code}`, after {:?}", self.tally), || {
            reply = self.shell.ask(&format!("eval {tab} {code}"));
            reply["ok"] == true || !reply.to_string().contains("unresponsive")
        });
        assert!(reply["ok"] == true, "`eval {tab} {code}` failed: {reply}");
        reply["value"].take()
    }

    /// `open` or `goto TAB`.
    fn load(&mut self, command: &str) -> Victim {
        let reply = self.shell.ok(&format!("{command} {}", self.server.url("/victim")));
        self.adopt(Tab::of(&reply))
    }

    fn adopt(&mut self, tab: Tab) -> Victim {
        self.eval(tab, "0");
        self.shell.events.retain(|event| event["tab"] != tab.number || event["event"] == "crashed");
        Victim { tab, stall: None, reported: false }
    }

    /// A crash that is still among the events was reported twice, or was not ours.
    fn read_reports(&mut self) {
        self.shell.assert_no_event("crashed");
        for event in std::mem::take(&mut self.shell.events) {
            let Some(victim) = self.victims.iter_mut().find(|victim| event["tab"] == victim.tab.number) else {
                continue;
            };
            if event["event"] == "unresponsive" {
                assert!(!victim.reported, "reported twice: {event}");
                victim.reported = true;
            } else if event["event"] == "responsive" {
                victim.reported = false;
            }
        }
    }

    fn strike(&mut self, index: usize) -> Option<&'static str> {
        let Victim { tab, stall, reported } = self.victims[index];
        let roll = match stall {
            // The stalls of two victims are left to be reported, and the others' end early.
            Some(_) if !reported && index < 2 => return None,
            Some(_) if !reported => self.random.u8(..3),
            Some(_) => self.random.u8(..6),
            None => self.random.u8(..22),
        };
        let (fault, victim) = match roll {
            0 | 1 => ("kill", self.kill(tab, "SIGKILL", Some(format!("kill {tab}")))),
            2 => ("kill from outside", self.kill(tab, "SIGKILL", None)),
            3 if stall == Some(Stall::Stopped) => {
                proc::signal(tab.pid, Signal::SIGCONT);
                ("continue", self.adopt(tab))
            }
            3 | 4 => ("navigate", self.load(&format!("goto {tab}"))),
            5 => {
                self.shell.ok(&format!("close {tab}"));
                ("close and open", self.load("open"))
            }
            6 => ("crash", self.kill(tab, "SIGSEGV", Some(format!("crash {tab}")))),
            7 | 8 => ("kill at start-up", self.kill_at_start_up(tab)),
            9 | 10 => {
                proc::signal(tab.pid, Signal::SIGSTOP);
                ("stop", Victim { tab, stall: Some(Stall::Stopped), reported })
            }
            11 => {
                self.shell.ok(&format!("hang {tab}"));
                ("hang", Victim { tab, stall: Some(Stall::Spinning), reported })
            }
            12 | 13 => {
                self.flood(tab, 300_000);
                self.pause();
                ("kill in mid-message", self.kill(tab, "SIGKILL", None))
            }
            20.. => (self.strike_the_network(tab), self.victims[index]),
            16.. => (self.strike_a_frame(tab), self.victims[index]),
            _ => {
                self.flood(tab, 10);
                ("flood", self.victims[index])
            }
        };
        self.victims[index] = victim;
        Some(fault)
    }

    /// By a command, or else from outside. Then revives the tab.
    fn kill(&mut self, tab: Tab, reason: &str, command: Option<String>) -> Victim {
        match command {
            Some(command) => _ = self.shell.ok(&command),
            None => proc::signal(tab.pid, Signal::SIGKILL),
        }
        assert_mentions(self.shell.crash_reason(tab), reason);
        let reply = self.shell.ok(&format!("reload {tab}"));
        self.adopt(Tab::of(&reply))
    }

    /// Kills one that no tab had before this reload: the tab's next renderer, or the zygote.
    fn kill_at_start_up(&mut self, tab: Tab) -> Victim {
        let network = self.network_pid();
        self.shell.send(&format!("reload {tab}"));
        self.pause();
        let known: Vec<i32> = self
            .victims
            .iter()
            .map(|victim| victim.tab)
            .chain(self.witnesses)
            .map(|tab| tab.pid)
            .chain(network)
            .collect();
        let newborn: Vec<i32> =
            proc::children(self.shell.pid()).into_iter().filter(|pid| !known.contains(pid)).collect();
        let target = self.random.choice(newborn).filter(|pid| kill(Pid::from_raw(*pid), Signal::SIGKILL).is_ok());
        self.shell.reply();
        target.into_iter().for_each(proc::wait_until_gone);
        let row = self.shell.listed(tab);
        if row["state"] == "crashed" || target.is_some_and(|pid| row["pid"] == pid) {
            self.shell.crash_reason(tab);
        }
        self.load(&format!("goto {tab}"))
    }

    fn network_pid(&mut self) -> Option<i32> {
        let reply = self.shell.ok("ps");
        let network = reply["processes"].as_array().unwrap().iter().find(|process| process["kind"] == "network")?;
        Some(network["pid"].as_i64()? as i32)
    }

    /// In the middle of the tab's requests. A witness then gets an answer through the next network process.
    fn strike_the_network(&mut self, tab: Tab) -> &'static str {
        self.eval(tab, "void (async () => { for (let i = 0; i < 50; i++) await fetch('/victim') })().catch(() => {})");
        self.pause();
        let is_stopped_first = self.random.bool();
        if is_stopped_first {
            self.shell.ok("kill network STOP");
            self.pause();
        }
        self.shell.ok("kill network");
        assert_eq!(self.eval(self.witnesses[0], "fetch('/witness').then((response) => response.status)"), 200);
        if is_stopped_first { "stop and kill the network process" } else { "kill the network process" }
    }

    /// Adds a frame of another site, to which the tab keeps posting.
    fn strike_a_frame(&mut self, tab: Tab) -> &'static str {
        let url = self.server.url("/victim").replace("127.0.0.1", "localhost");
        self.eval(tab, &format!("embed('{url}')"));
        let pid = self.shell.listed(tab)["frames"][0]["pid"].as_i64().unwrap() as i32;
        assert_ne!(pid, tab.pid);
        self.pause();
        let fault = match self.random.u8(..3) {
            0 => {
                self.shell.events.retain(|event| event["event"] != "frame-crashed");
                proc::signal(pid, Signal::SIGKILL);
                assert_mentions(self.shell.event(tab, "frame-crashed")["reason"].as_str().unwrap(), "SIGKILL");
                "kill a frame"
            }
            1 => {
                proc::signal(pid, Signal::SIGSTOP);
                self.eval(tab, "document.querySelector('iframe').remove()");
                proc::wait_until_gone(pid);
                "stop and remove a frame"
            }
            _ => "leave a frame to the next fault",
        };
        assert_eq!(self.eval(tab, "top === window"), true);
        fault
    }

    fn flood(&mut self, tab: Tab, bytes: usize) {
        let send = [
            format!("console.log('{FLOOD}', text)"),
            "noise.postMessage(text)".to_string(),
            "localStorage.noise = i + text".to_string(),
            "await fetch('/noise', { method: 'POST', body: text.slice(0, 10) })".to_string(),
        ];
        let send = &send[self.random.usize(..send.len())];
        let prepare = format!("const text = 'x'.repeat({bytes}), noise = new BroadcastChannel('noise')");
        self.eval(tab, &format!("void setTimeout(async () => {{ {prepare}; for (let i = 0; i < 200; i++) {send} }})"));
    }

    /// Each witness has had all that the other sent, in order.
    fn count_messages(&mut self) -> u64 {
        let [first, second] = self.witnesses;
        let sent = [first, second].map(|tab| self.eval(tab, "clearInterval(timer); sent").as_u64().unwrap());
        for (tab, expected) in [(first, sent[1]), (second, sent[0])] {
            assert!(expected > 0);
            eventually("the last message arrives", || self.eval(tab, "received").as_u64() >= Some(expected));
            assert_eq!(self.eval(tab, "[received, misplaced]"), json!([expected, 0]));
            assert_eq!(self.shell.listed(tab)["pid"], tab.pid);
        }
        sent[0] + sent[1]
    }
}
