//! Puts a tab's picture together from the pixels of its documents, whichever processes they are in.

use crate::{Document, Result, Tab};
use image::{ImageFormat, Rgb, RgbImage};
use tabscope_protocol::frames::Hole;
use tabscope_protocol::messages::{Command, Reply};
use tabscope_words::{Phrase, say};

/// Half the width of the cross that marks a frame whose process has died or hung.
const MARK_RADIUS: f64 = 16.0;

impl Tab {
    pub(crate) fn picture_with_frames(&self, document: &Document, fresh: bool) -> Result<Vec<u8>> {
        let mut png = std::io::Cursor::new(Vec::new());
        self.compose(document, fresh)?.write_to(&mut png, ImageFormat::Png).map_err(Phrase::verbatim)?;
        Ok(png.into_inner())
    }

    fn compose(&self, document: &Document, fresh: bool) -> Result<RgbImage> {
        let no_picture = || say!("tab.no-picture", tab = self.id);
        let Reply::Surface(surface) = document.look(Command::Surface, fresh)? else { return Err(no_picture()) };
        let picture = RgbImage::from_raw(surface.size.0, surface.size.1, surface.rgb.0);
        let mut picture = picture.filter(|it| it.width() > 0 && it.height() > 0).ok_or_else(no_picture)?;
        let frames = self.frames();
        for frame in frames.iter().filter(|frame| frame.is_frame_of(document)) {
            let Some(hole) = surface.holes.iter().find(|hole| hole.frame == frame.id) else { continue };
            let inner = frame.document();
            let is_marked = !inner.process.state().can_answer();
            let content = if is_marked { None } else { self.compose(&inner, fresh).ok() };
            fill(&mut picture, hole, content.as_ref());
        }
        Ok(picture)
    }
}

fn fill(picture: &mut RgbImage, hole: &Hole, content: Option<&RgbImage>) {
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
