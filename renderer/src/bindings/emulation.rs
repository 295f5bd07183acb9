//! What a driver changes of a document's surroundings.

use super::with_dom;
use crate::page::{document, frames};
use crate::rendering::{Freshness, Media};
use crate::threads::gui;
use std::collections::BTreeMap;
use tabscope_protocol::limits::VIEWPORT_SIDE;
use tabscope_runtime::engine::{List, Natives};

fn emulate_media(is_print: bool, features: BTreeMap<String, String>, screen: Option<List<(f64, f64, f64)>>) {
    let screen = screen.map(|List((width, height, ratio))| (width as f32, height as f32, ratio as f32));
    let root = document().root;
    with_dom(|dom| {
        dom.media.insert(root, Media { is_print, features, screen });
        dom.changes(root).sheets = true;
        dom.changes(root).note();
    });
}

pub(super) fn install(natives: &Natives) {
    natives.add("emulateMedia", emulate_media);
    natives.add("resizeTab", |width: f64, height: f64| {
        with_dom(|dom| dom.changes(document().root).note());
        let size = ((width as u32).min(VIEWPORT_SIDE), (height as u32).min(VIEWPORT_SIDE));
        gui::run_aside(move |gui| gui.view().resize(size));
    });
    natives.add("emulateTimeZone", |name: Option<String>| crate::os::set_time_zone(name));
    natives.add("drawFrame", || frames::ask(Freshness::Picture, |_, _| ()));
}
