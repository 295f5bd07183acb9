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

/// The colours at those points of a page that has this body, and no margin.
fn colours<const N: usize>(body: &str, points: [(u32, u32); N]) -> [[u8; 3]; N] {
    let folder = Folder::new();
    let (page, path) = (format!("data:text/html,<!doctype html><body style=margin:0>{body}"), folder.path("page.png"));
    run(&["run", "--viewport", "200x100", "--virtual-time", "--screenshot", &path, &page]).exits(0).prints(&[]);
    let picture = read(&path);
    points.map(|(x, y)| picture.get_pixel(x, y).0)
}

#[test]
fn a_canvas_shows_its_last_drawing_at_its_css_size() {
    let body = "<canvas id=c width=10 height=10 style=width:100px></canvas><script>
        const pen = c.getContext('2d'), fill = (style, width) => { pen.fillStyle = style; pen.fillRect(0, 0, width, 10) };
        fill('red', 10);
        requestAnimationFrame(() => requestAnimationFrame(() => fill('blue', 5)));</script>";
    assert_eq!(colours(body, [(20, 50), (80, 50), (120, 50)]), [BLUE, RED, WHITE]);
}

#[test]
fn an_animation_that_fills_shows_its_last_values() {
    let body = "<div id=box style=width:50px;height:50px;background:red></div><script>
        box.animate({ transform: 'translateX(100px)', background: 'blue' }, { duration: 50, fill: 'forwards' });</script>";
    assert_eq!(colours(body, [(25, 25), (125, 25)]), [WHITE, BLUE]);
}

#[test]
fn a_child_with_a_z_index_is_clipped_and_still_lies_on_top() {
    let body = "<div style=overflow:hidden;width:50px>
        <div style=position:relative;z-index:1;width:200px;height:50px;background:blue></div></div>
        <div style=position:absolute;top:0;width:100px;height:50px;background:red></div>";
    assert_eq!(colours(body, [(25, 25), (75, 25), (150, 25)]), [BLUE, RED, WHITE]);
}

#[test]
fn style_sheets_colour_the_shapes_of_an_svg() {
    let body = "<style>rect { fill: var(--inside); stroke: red; stroke-width: 20px; --inside: blue }</style>
        <svg width=100 height=100><rect x=10 y=10 width=80 height=80 fill=green /></svg>";
    assert_eq!(colours(body, [(50, 50), (10, 50)]), [BLUE, RED]);
}

#[test]
fn an_ellipsis_takes_the_place_of_the_text_that_does_not_fit() {
    let line = |overflow: &str| {
        format!(
            "<div style='font:50px/50px monospace;color:blue;width:100px;overflow:hidden;text-overflow:{overflow}'>"
        ) + "&block;&block;&block;&block;&block;</div>"
    };
    assert_eq!(colours(&(line("clip") + &line("ellipsis")), [(75, 20), (45, 70), (75, 70)]), [BLUE, BLUE, WHITE]);
}

#[test]
fn a_very_tall_dotted_border_is_drawn_where_it_is_in_view() {
    let body = "<div style='height:30000000px;border:1px dotted red;background:blue'></div>
        <script>scrollTo(0, 1000000)</script>";
    assert_eq!(colours(body, [(100, 0), (100, 99)]), [BLUE, BLUE]);
}

#[test]
fn the_user_is_told_of_rows_that_cannot_be_laid_out() {
    let page = "data:text/html,<table id=rows></table><script>rows.innerHTML = '<tr><td>'.repeat(10001)</script>";
    run(&["run", "--hang-timeout", "60", page]).exits(0).says("only 10000 rows");
}

#[test]
fn an_inset_shadow_can_fill_its_box() {
    assert_eq!(colours("<div style='height:50px;box-shadow:inset 0 0 0 9999px red'>", [(100, 25)]), [RED]);
}
