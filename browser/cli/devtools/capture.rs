//! `Page.captureScreenshot` and `Page.getLayoutMetrics`.

use super::call::{Call, Error, Reply, off_thread};
use super::emulation::Colour;
use super::page::Page;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{DynamicImage, Rgba, RgbaImage};
use serde::Deserialize;
use serde_json::{Value, json};
use tabscope_protocol::limits::SCREENSHOT_PIXELS;

/// A page may navigate or change while its picture is taken.
const ATTEMPTS: usize = 3;
const WHITE: Colour = Colour { r: 255, g: 255, b: 255, a: None };

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Png,
    Jpeg,
    Webp,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Encoding {
    #[serde(default)]
    format: Format,
    /// Only JPEG is lossy.
    quality: Option<u8>,
}

/// In the document's coordinates.
#[derive(Clone, Copy, Deserialize)]
struct Clip {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    scale: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    clip: Option<Clip>,
    #[serde(default)]
    capture_beyond_viewport: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Viewport {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
    content_width: f64,
    content_height: f64,
    pixel_ratio: f64,
}

/// Puts a premultiplied picture over the background, and gives it straight colours.
fn flatten(picture: &mut RgbaImage, background: Colour) {
    let behind = [background.r, background.g, background.b, 255].map(f32::from);
    let over = |pixel: [u8; 4]| {
        let showing = (1.0 - f32::from(pixel[3]) / 255.0) * background.a.unwrap_or(1.0).clamp(0.0, 1.0);
        let sum = [0, 1, 2, 3].map(|channel| f32::from(pixel[channel]) + behind[channel] * showing);
        let straight = |channel: usize| (sum[channel] * 255.0 / sum[3].max(1.0)).round() as u8;
        [straight(0), straight(1), straight(2), sum[3].round() as u8]
    };
    let bare = over([0; 4]);
    for Rgba(pixel) in picture.pixels_mut() {
        match pixel[3] {
            0 => *pixel = bare,
            255 => {}
            _ => *pixel = over(*pixel),
        }
    }
}

/// In base64.
pub fn encode(mut picture: RgbaImage, background: Option<Colour>, encoding: Encoding) -> Reply<String> {
    let background = background.unwrap_or(WHITE);
    flatten(&mut picture, if encoding.format == Format::Jpeg { Colour { a: None, ..background } } else { background });
    let mut bytes = Vec::new();
    let outcome = match encoding.format {
        Format::Png => picture.write_with_encoder(PngEncoder::new(&mut bytes)),
        Format::Webp => picture.write_with_encoder(WebPEncoder::new_lossless(&mut bytes)),
        Format::Jpeg => {
            let encoder = JpegEncoder::new_with_quality(&mut bytes, encoding.quality.unwrap_or(80).clamp(1, 100));
            DynamicImage::from(picture).into_rgb8().write_with_encoder(encoder)
        }
    };
    outcome.map_err(|why| Error::new(format!("Unable to capture screenshot: {why}")))?;
    Ok(BASE64_STANDARD.encode(bytes))
}

fn viewport_in(answer: Value) -> Reply<Viewport> {
    serde_json::from_value(answer).map_err(|why| Error::new(why.to_string()))
}

async fn take_picture(page: &Page, params: &Params) -> Reply<RgbaImage> {
    // Parents go first, since they give their frames their sizes.
    let view = viewport_in(page.call(&page.main(), "Emulation.prepareToCapture", &json!({})).await?)?;
    let listing = page.tab.clone();
    let frames = if page.frames().len() > 1 { off_thread(move || listing.listing().frames).await } else { Vec::new() };
    for frame in frames.iter().filter(|frame| matches!(frame.state, tabscope_browser::Condition::Running)) {
        // One that has just left is not in the picture.
        if let Ok(frame) = page.frame(&frame.id.0.to_string()) {
            page.call(&frame, "Emulation.prepareToCapture", &json!({})).await.ok();
        }
    }
    let clip = params.clip.unwrap_or(if params.capture_beyond_viewport {
        Clip { x: 0.0, y: 0.0, width: view.content_width, height: view.content_height, scale: 1.0 }
    } else {
        Clip { x: view.x, y: view.y, width: view.width, height: view.height, scale: 1.0 }
    });
    let scale = clip.scale * view.pixel_ratio;
    let size = ((clip.width * scale).round() as u32, (clip.height * scale).round() as u32);
    if size.0 == 0 || size.1 == 0 || scale <= 0.0 {
        let side = if size.0 == 0 { "width" } else { "height" };
        return Err(Error::new(format!("Cannot take screenshot with 0 {side}.")));
    } else if u64::from(size.0) * u64::from(size.1) > SCREENSHOT_PIXELS {
        return Err(Error::new("Page is too large."));
    }
    let (tab, origin) = (page.tab.clone(), (clip.x - view.x, clip.y - view.y));
    Ok(off_thread(move || tab.capture(origin, size, scale)).await?)
}

pub async fn screenshot(page: &Page, call: &Call) -> Reply {
    let (params, encoding): (Params, Encoding) = (call.params()?, call.params()?);
    let mut picture = take_picture(page, &params).await;
    for _ in 1..ATTEMPTS {
        if picture.is_err() {
            picture = take_picture(page, &params).await;
        }
    }
    let (picture, background) = (picture?, page.display.background.get());
    Ok(json!({ "data": off_thread(move || encode(picture, background, encoding)).await? }))
}

/// A tab cannot be zoomed, so its two viewports are one.
pub async fn layout_metrics(page: &Page) -> Reply {
    let view = viewport_in(page.call(&page.main(), "Emulation.measureViewport", &json!({})).await?)?;
    let layout = json!({ "pageX": view.x, "pageY": view.y, "clientWidth": view.width, "clientHeight": view.height });
    let mut visual = layout.clone();
    for (name, value) in [("offsetX", 0), ("offsetY", 0), ("scale", 1), ("zoom", 1)] {
        visual[name] = value.into();
    }
    let content = json!({ "x": 0, "y": 0, "width": view.content_width, "height": view.content_height });
    Ok(json!({
        "layoutViewport": layout, "visualViewport": visual, "contentSize": content,
        "cssLayoutViewport": layout, "cssVisualViewport": visual, "cssContentSize": content,
    }))
}
