//! <https://chromedevtools.github.io/devtools-protocol/tot/Emulation/>, and a page's window.
//!
//! Documents carry these calls out. They are checked here, since a page that has yet to start cannot refuse one.

use super::call::{Call, Error, Reply, done};
use super::page::Page;
use super::server::Server;
use super::session::Session;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use tabscope_protocol::limits::VIEWPORT_SIDE;

const LARGEST_PIXEL_RATIO: f64 = 16.0;
/// Those that `renderer/src/rendering/fonts.rs` picks.
const FONT_FAMILIES: [(&str, &str); 4] =
    [("standard", "Times New Roman"), ("serif", "Times New Roman"), ("sansSerif", "Arial"), ("fixed", "Monospace")];

/// What is emulated outside a page's documents.
#[derive(Default)]
pub struct Display {
    /// What is behind the page. None for white.
    pub background: Cell<Option<Colour>>,
    /// None while it has the size that it began with.
    window: Cell<Option<(u32, u32)>>,
    pub screencasts: RefCell<Vec<Rc<super::screencast::Screencast>>>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Colour {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: Option<f32>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Params {
    width: u32,
    height: u32,
    device_scale_factor: f64,
    color: Option<Colour>,
    timezone_id: String,
    target_id: Option<String>,
    window_id: Option<u32>,
    bounds: Bounds,
    font_families: Value,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Bounds {
    width: Option<u32>,
    height: Option<u32>,
    window_state: Option<String>,
}

fn check_size(width: u32, height: u32) -> Reply<()> {
    let why = || Error::new(format!("Width and height values must be positive, not greater than {VIEWPORT_SIDE}"));
    (width.max(height) <= VIEWPORT_SIDE).then_some(()).ok_or_else(why)
}

async fn stand(page: &Page, method: &str, params: &str) -> Reply {
    page.stand(method, method, params).await
}

pub async fn handle(page: &Page, call: &Call) -> Reply {
    let params: Params = call.params()?;
    match &*call.method {
        "Emulation.setDeviceMetricsOverride" => {
            check_size(params.width, params.height)?;
            if !(0.0..=LARGEST_PIXEL_RATIO).contains(&params.device_scale_factor) {
                return Err(Error::invalid(format!("deviceScaleFactor must be from 0 to {LARGEST_PIXEL_RATIO}")));
            }
        }
        "Emulation.setTimezoneOverride" => {
            if !params.timezone_id.is_empty() && tabscope_intl::zones::find(&params.timezone_id).is_none() {
                return Err(Error::new("Invalid timezone id"));
            }
        }
        "Emulation.setEmulatedMedia"
        | "Emulation.setFocusEmulationEnabled"
        | "Emulation.setGeolocationOverride"
        | "Emulation.setLocaleOverride"
        | "Emulation.setScriptExecutionDisabled"
        | "Emulation.setTouchEmulationEnabled"
        | "Emulation.setUserAgentOverride" => {}
        "Emulation.clearDeviceMetricsOverride" => return stand(page, "Emulation.setDeviceMetricsOverride", "{}").await,
        "Emulation.clearGeolocationOverride" => return stand(page, "Emulation.setGeolocationOverride", "{}").await,
        "Emulation.setDefaultBackgroundColorOverride" => {
            page.display.background.set(params.color);
            return done();
        }
        "Emulation.setScrollbarsHidden" => return call.only_with("hidden", true.into()),
        "Emulation.setCPUThrottlingRate" => return call.only_with("rate", 1.into()),
        "Page.setFontFamilies" => {
            let differs =
                |(generic, own): &(&str, &str)| params.font_families[*generic].as_str().is_some_and(|it| it != *own);
            let is_change = FONT_FAMILIES.iter().any(differs);
            return if is_change { Err(Error::new("The generic font families cannot be changed")) } else { done() };
        }
        _ => return call.unknown(),
    }
    stand(page, &call.method, call.raw_params()).await
}

/// Each page has a window of its own, with the same id and with nothing around the viewport.
pub async fn handle_window(server: &Server, session: &Session, call: &Call) -> Reply {
    let params: Params = call.params()?;
    let id = params.window_id.map(|id| id.to_string()).or(params.target_id).or(session.page().map(|page| page.id()));
    let page = server.pages().into_iter().find(|page| Some(page.id()) == id);
    let page = page.ok_or_else(|| Error::new("Browser window not found"))?;
    let (width, height) = page.display.window.get().unwrap_or(page.context.browser.options.settings.viewport);
    if call.method != "Browser.setWindowBounds" {
        let bounds = json!({ "left": 0, "top": 0, "width": width, "height": height, "windowState": "normal" });
        return Ok(json!({ "windowId": page.tab.main_frame().0, "bounds": bounds }));
    }
    if params.bounds.window_state.is_some_and(|state| state != "normal") {
        return Err(Error::new("A window's state cannot be changed"));
    }
    let (width, height) = (params.bounds.width.unwrap_or(width), params.bounds.height.unwrap_or(height));
    check_size(width, height)?;
    page.display.window.set(Some((width, height)));
    page.stand(&call.method, "Emulation.resizeWindow", &json!({ "width": width, "height": height }).to_string()).await
}
