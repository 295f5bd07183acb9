//! Pictures of a tab.

use crate::common::{Folder, Shell, run};
use image::RgbImage;

const PAGE: &str = "data:text/html,<body style=margin:0><div id=box style=width:100px;height:50px;background:red>";
const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255, 255, 255];

fn read(path: &str) -> RgbImage {
    image::open(path).unwrap().into_rgb8()
}

#[test]
fn run_pictures_the_page_at_its_end() {
    let folder = Folder::new();
    let (path, repaint) = (folder.path("截图 1.png"), "eval setTimeout(() => (box.style.background = 'blue'), 20)");
    run(&["run", "--screenshot", &path, "--do", repaint, PAGE]).exits(0).prints(&[]);
    let picture = read(&path);
    assert_eq!(picture.dimensions(), (800, 600));
    assert_eq!([(99, 49), (101, 49), (99, 51)].map(|(x, y)| picture.get_pixel(x, y).0), [BLUE, WHITE, WHITE]);
}

#[test]
fn the_viewport_sets_the_size_for_picture_and_page() {
    let folder = Folder::new();
    let (path, measure) = (folder.path("small.png"), "eval console.log(innerWidth, innerHeight)");
    run(&["run", "--viewport", "320x200", "--screenshot", &path, "--do", measure, PAGE]).exits(0).prints(&["320 200"]);
    assert_eq!(read(&path).dimensions(), (320, 200));
}

#[test]
fn a_busy_tab_shows_its_last_frame() {
    let (folder, mut shell) = (Folder::new(), Shell::start(&["--hang-timeout", "3"]));
    let (tab, path) = (shell.open(PAGE), folder.path("busy.png"));
    shell.eval(tab, "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    shell.eval(tab, "setTimeout(() => { box.style.background = 'blue'; console.log('spinning'); for (;;); })");
    assert_eq!(shell.console_line(tab), "spinning");
    shell.ok(&format!("screenshot 1 {path}"));
    assert_eq!(read(&path).get_pixel(10, 10).0, RED);
}
