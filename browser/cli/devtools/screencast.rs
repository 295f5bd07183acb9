//! `Page.startScreencast`, from which Playwright makes the film strip of its traces, and its videos.
//!
//! It looks at the last frame a few times a second. That is no task of the page's, so it changes no order.

use super::call::{Call, Reply, done, off_thread};
use super::capture::{Encoding, encode};
use super::page::Page;
use super::session::Session;
use image::{RgbaImage, imageops};
use serde::Deserialize;
use serde_json::json;
use std::cell::Cell;
use std::rc::{Rc, Weak};
use std::time::{Duration, Instant, SystemTime};

const INTERVAL: Duration = Duration::from_millis(200);

pub struct Screencast {
    session: Weak<Session>,
    awaits_receipt: Cell<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Limits {
    max_width: Option<u32>,
    max_height: Option<u32>,
}

impl Limits {
    /// The largest size of that shape that fits, if that size does not.
    fn shrink(self, (width, height): (u32, u32)) -> Option<(u32, u32)> {
        let room = |limit: Option<u32>, side: u32| {
            limit.filter(|it| *it > 0).map_or(1.0, |it| f64::from(it) / f64::from(side))
        };
        let scale = room(self.max_width, width).min(room(self.max_height, height));
        let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
        (scale < 1.0).then(|| (scaled(width), scaled(height)))
    }
}

/// Ends when the screencast is stopped or its session has gone.
async fn film(page: Rc<Page>, screencast: Weak<Screencast>, limits: Limits, encoding: Encoding) -> Option<()> {
    let mut last: Option<RgbaImage> = None;
    loop {
        let is_wanted = !screencast.upgrade()?.awaits_receipt.get();
        let session = screencast.upgrade()?.session.upgrade()?;
        page.sessions.borrow().iter().find(|attached| Rc::ptr_eq(attached, &session))?;
        let start = Instant::now();
        if is_wanted {
            let (tab, background, old) = (page.tab.clone(), page.display.background.get(), last.take());
            let (picture, data) = off_thread(move || match tab.capture_viewport(1.0) {
                Ok(new) if old.as_ref() != Some(&new) => {
                    let small = limits.shrink(new.dimensions()).map(|(x, y)| imageops::thumbnail(&new, x, y));
                    let data = encode(small.unwrap_or_else(|| new.clone()), background, encoding).ok();
                    (Some(new), data)
                }
                _ => (old, None),
            })
            .await;
            if let (Some(picture), Some(data)) = (&picture, data) {
                let metadata = json!({
                    "offsetTop": 0,
                    "pageScaleFactor": 1,
                    "deviceWidth": picture.width(),
                    "deviceHeight": picture.height(),
                    "timestamp": SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
                });
                screencast.upgrade()?.awaits_receipt.set(true);
                session.emit("Page.screencastFrame", &json!({ "data": data, "metadata": metadata, "sessionId": 1 }));
            }
            last = picture;
        }
        // The page's own `gui` thread draws the picture, and must have most of its time for the page.
        tokio::time::sleep(INTERVAL.max(start.elapsed() * 4)).await;
    }
}

pub fn handle(page: &Rc<Page>, session: &Rc<Session>, call: &Call) -> Reply {
    let (mut screencasts, session) = (page.display.screencasts.borrow_mut(), Rc::downgrade(session));
    if call.method == "Page.screencastFrameAck" {
        screencasts.iter().filter(|it| it.session.ptr_eq(&session)).for_each(|it| it.awaits_receipt.set(false));
        return done();
    }
    screencasts.retain(|it| !it.session.ptr_eq(&session) && it.session.strong_count() > 0);
    // An explored run draws no frames.
    if call.method == "Page.startScreencast" && !page.context.browser.options.settings.is_trial {
        let screencast = Rc::new(Screencast { session, awaits_receipt: Cell::new(false) });
        tokio::task::spawn_local(film(page.clone(), Rc::downgrade(&screencast), call.params()?, call.params()?));
        screencasts.push(screencast);
    }
    done()
}
