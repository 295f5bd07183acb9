//! What goes on while `js` is blocked.

use crate::common::{Folder, Shell, Tab, eventually};
use serde_json::json;

const RED: [u8; 3] = [255, 0, 0];
const LIME: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255, 255, 255];

fn open(shell: &mut Shell, body: &str) -> Tab {
    shell.open(&format!("data:text/html,<!doctype html><body style=margin:0>{}", body.replace(['\n', ' '], "%20")))
}

/// Runs `start`, and after the next frame `blocking`.
fn block(shell: &mut Shell, tab: Tab, start: &str, blocking: &str) {
    let task = format!("setTimeout(() => {{ console.log('blocked'); {blocking} }})");
    shell.eval(tab, &format!("{start}; void requestAnimationFrame(() => {task})"));
    assert_eq!(shell.console_line(tab), "blocked");
}

fn colours<const N: usize>(shell: &mut Shell, points: [(u32, u32); N]) -> [[u8; 3]; N] {
    let folder = Folder::new();
    let path = folder.path("tab.png");
    shell.ok(&format!("screenshot 1 {path}"));
    let picture = image::open(path).unwrap().into_rgb8();
    points.map(|(x, y)| picture.get_pixel(x, y).0)
}

#[test]
fn transform_and_opacity_go_on_and_left_freezes() {
    let body = "<style>
        div { position: relative; left: 0; width: 100px; height: 50px; background: red }
        @keyframes slide { to { transform: translateX(400px) } }
        @keyframes push { to { left: 400px } }
        </style><div id=a></div><div id=b></div><div id=c></div><div id=d></div><div id=e></div>";
    let start = "a.style.animation = 'slide 3s forwards'; b.style.transition = 'translate 3s'; b.offsetTop; \
        b.style.translate = '400px'; c.animate({ transform: 'translateX(400px)' }, { duration: 3000, fill: 'both' }); \
        d.animate({ opacity: 0 }, { duration: 3000, fill: 'both' }); e.style.animation = 'push 3s ease-in forwards'";
    let mut shell = Shell::start(&[]);
    let tab = open(&mut shell, body);
    block(&mut shell, tab, start, "for (;;);");
    let points = [(495, 25), (495, 75), (495, 125), (90, 175), (90, 225), (495, 225)];
    eventually("the layers arrive", || colours(&mut shell, points) == [RED, RED, RED, WHITE, RED, WHITE]);
}

const SCROLLING: &str = "<div style=position:fixed;top:0;right:0;width:50px;height:50px;background:lime></div>
    <div id=list style=width:100px;height:100px;overflow:auto>
    <div style=height:200px;background:red></div><div style=position:relative;height:100px;background:lime></div>
    </div><div style=height:900px></div><div style=height:600px;background:blue></div>";

#[test]
fn the_wheel_scrolls_a_hung_tab() {
    let mut shell = Shell::start(&["--hang-timeout", "1"]);
    let tab = open(&mut shell, SCROLLING);
    block(&mut shell, tab, "", "for (;;);");
    shell.event(tab, "unresponsive");
    shell.ok("wheel 1 50 50 500");
    assert_eq!(colours(&mut shell, [(50, 5), (50, 150)]), [LIME, WHITE]);
    shell.ok("wheel 1 50 50 5000");
    assert_eq!(colours(&mut shell, [(50, 5), (50, 595), (775, 25)]), [BLUE, BLUE, LIME]);
}

#[test]
fn the_page_learns_of_the_wheel_when_its_task_ends() {
    let mut shell = Shell::start(&["--hang-timeout", "30"]);
    let tab = open(&mut shell, SCROLLING);
    let listen = "seen = []; onwheel = (event) => seen.push(event.cancelable); onscroll = () => seen.push(scrollY)";
    block(&mut shell, tab, listen, "const end = Date.now() + 4000; while (Date.now() < end);");
    shell.ok("wheel 1 400 300 120");
    shell.wait(tab, "seen.length === 2");
    assert_eq!(shell.eval(tab, "seen"), json!([false, 120]));
}

#[test]
fn what_the_blocking_task_has_laid_out_does_not_show() {
    let mut shell = Shell::start(&[]);
    let tab = open(&mut shell, SCROLLING);
    block(&mut shell, tab, "", "list.style.display = 'none'; list.offsetTop; for (;;);");
    assert_eq!(colours(&mut shell, [(50, 50)]), [RED]);
}
