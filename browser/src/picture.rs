//! Puts a tab's picture together from the pixels of its documents, whichever processes they are in.

use crate::{Document, Result, Tab};
use image::{ImageFormat, Rgb, RgbImage, Rgba, RgbaImage, imageops};
use tabscope_protocol::frames::{Hole, Shot};
use tabscope_protocol::limits::FRAME_SIDE;
use tabscope_protocol::messages::{Command, Reply};
use tabscope_words::{Phrase, say};

/// Half the width of the cross that marks a frame whose process has died or hung.
const MARK_RADIUS: f64 = 16.0;
/// A large picture is asked for in parts, so that each fits into a message.
const TILE: (u32, u32) = (FRAME_SIDE, 2048);

impl Tab {
    pub(crate) fn picture_with_frames(&self, document: &Document, fresh: bool) -> Result<Vec<u8>> {
        let mut png = std::io::Cursor::new(Vec::new());
        let picture = on_white(&self.compose(document, Shot::viewport(1.0), fresh)?);
        picture.write_to(&mut png, ImageFormat::Png).map_err(Phrase::verbatim)?;
        Ok(png.into_inner())
    }

    /// The viewport in the last frame, with premultiplied colours.
    pub fn capture_viewport(&self, scale: f64) -> Result<RgbaImage> {
        self.compose(&self.document(), Shot::viewport(scale), false)
    }

    /// The same for that many pixels, from a point of the viewport on. They may reach beyond it.
    pub fn capture(&self, origin: (f64, f64), (width, height): (u32, u32), scale: f64) -> Result<RgbaImage> {
        let (document, mut picture) = (self.document(), RgbaImage::new(width, height));
        for top in (0..height).step_by(TILE.1 as usize) {
            for left in (0..width).step_by(TILE.0 as usize) {
                let origin = (origin.0 + f64::from(left) / scale, origin.1 + f64::from(top) / scale);
                let size = Some((TILE.0.min(width - left), TILE.1.min(height - top)));
                let tile = self.compose(&document, Shot { origin, size, scale }, false)?;
                if tile.dimensions() == (width, height) {
                    return Ok(tile);
                }
                imageops::replace(&mut picture, &tile, left.into(), top.into());
            }
        }
        Ok(picture)
    }

    fn compose(&self, document: &Document, shot: Shot, fresh: bool) -> Result<RgbaImage> {
        let no_picture = || say!("tab.no-picture", tab = self.id);
        let Reply::Surface(surface) = document.look(Command::Surface(shot), fresh)? else { return Err(no_picture()) };
        let picture = RgbaImage::from_raw(surface.size.0, surface.size.1, surface.rgba.0);
        let mut picture = picture.filter(|it| it.width() > 0 && it.height() > 0).ok_or_else(no_picture)?;
        let frames = self.frames();
        for frame in frames.iter().filter(|frame| frame.is_frame_of(document)) {
            let Some(hole) = surface.holes.iter().find(|hole| hole.frame == frame.id) else { continue };
            let inner = frame.document();
            let is_marked = !inner.process.state().can_answer();
            let content = if is_marked { None } else { self.compose(&inner, Shot::viewport(shot.scale), fresh).ok() };
            fill(&mut picture, hole, content.as_ref().map(on_white).as_ref());
        }
        Ok(picture)
    }
}

fn on_white(picture: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = *picture.get_pixel(x, y);
        Rgb([red, green, blue].map(|channel| channel.saturating_add(255 - alpha)))
    })
}

fn fill(picture: &mut RgbaImage, hole: &Hole, content: Option<&RgbImage>) {
    let [left, top, width, height] = hole.area;
    for ((x, y), coverage) in hole.points(picture.dimensions()).zip(&hole.coverage.0) {
        let inside = (f64::from(x) + 0.5 - left, f64::from(y) + 0.5 - top);
        let colour = match content {
            Some(content) => {
                let scaled = |offset: f64, length: f64, pixels: u32| {
                    ((offset / length * f64::from(pixels)) as u32).min(pixels.saturating_sub(1))
                };
                let (x, y) = (scaled(inside.0, width, content.width()), scaled(inside.1, height, content.height()));
                content.get_pixel_checked(x, y).map_or([255; 3], |Rgb(colour)| *colour)
            }
            None => mark((inside.0 - width / 2.0).abs(), (inside.1 - height / 2.0).abs()),
        };
        for (channel, added) in picture.get_pixel_mut(x, y).0.iter_mut().zip(colour) {
            *channel = channel.saturating_add((u16::from(added) * u16::from(*coverage) / 255) as u8);
        }
    }
}

/// A dark cross on grey, by a point's distances from the middle.
fn mark(across: f64, down: f64) -> [u8; 3] {
    if across.max(down) < MARK_RADIUS && (across - down).abs() < 3.0 { [0x5f; 3] } else { [0xdd; 3] }
}
