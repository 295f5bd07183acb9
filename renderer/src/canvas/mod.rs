//! The bitmaps of canvases. What a script draws is only recorded. Pixels are made when it reads them,
//! or when someone asks for a picture of the page.

mod drawing;
pub mod images;
pub mod text;

pub use drawing::{Clip, Drawing, Shadow, image_paint};

use crate::dom::NodeId;
use blitz_dom::node::RasterImageData;
use peniko::{Blob, ImageAlphaType};
use std::sync::{Arc, OnceLock};
use tabscope_runtime::browser::survive_panic;
use vello_cpu::Pixmap;

/// Beyond these, what is recorded becomes pixels, so that a canvas that is never cleared does not grow.
const MOST_DRAWINGS: usize = 20_000;
const MOST_RECORDED_BYTES: usize = 32 << 20;

pub type SharedSurface = Arc<parking_lot::Mutex<Surface>>;

#[derive(Clone)]
struct Content {
    width: u16,
    height: u16,
    /// What lies under the drawings. None is transparent.
    pixels: Option<Arc<Pixmap>>,
    drawings: Vec<Arc<Drawing>>,
}

impl Content {
    fn rasterize(&self) -> Pixmap {
        drawing::rasterize(self.width, self.height, self.pixels.as_ref(), &self.drawings)
    }
}

/// A canvas at one moment, as the bytes of an image in a display list.
struct Snapshot(Content, OnceLock<Vec<u8>>);

impl AsRef<[u8]> for Snapshot {
    fn as_ref(&self) -> &[u8] {
        self.1.get_or_init(|| self.0.rasterize().take_rgba8(ImageAlphaType::Alpha))
    }
}

pub struct Surface {
    /// The canvas that shows it.
    pub element: Option<NodeId>,
    content: Content,
    recorded_bytes: usize,
    snapshot: Option<RasterImageData>,
}

impl Surface {
    pub fn new(width: u16, height: u16) -> Surface {
        let content = Content { width, height, pixels: None, drawings: Vec::new() };
        Surface { element: None, content, recorded_bytes: 0, snapshot: None }
    }

    pub fn size(&self) -> (u16, u16) {
        (self.content.width, self.content.height)
    }

    pub fn is_empty(&self) -> bool {
        self.content.width == 0 || self.content.height == 0
    }

    pub fn clear(&mut self) {
        *self = Surface { element: self.element, ..Surface::new(self.content.width, self.content.height) };
    }

    pub fn draw(&mut self, drawing: Drawing) {
        if self.is_empty() || !drawing.can_be_rasterized() {
            return;
        }
        self.snapshot = None;
        self.recorded_bytes += drawing.bytes_held();
        self.content.drawings.push(Arc::new(drawing));
        if self.content.drawings.len() > MOST_DRAWINGS || self.recorded_bytes > MOST_RECORDED_BYTES {
            self.pixels();
        }
    }

    /// With premultiplied alpha.
    pub fn pixels(&mut self) -> &mut Arc<Pixmap> {
        let content = &mut self.content;
        if !content.drawings.is_empty() {
            content.pixels = survive_panic(|| Arc::new(content.rasterize())).or(content.pixels.take());
            (content.drawings, self.recorded_bytes) = (Vec::new(), 0);
        }
        content.pixels.get_or_insert_with(|| Arc::new(Pixmap::new(content.width, content.height)))
    }

    /// The bytes of an `ImageData`. What lies outside the surface is transparent.
    pub fn read(&mut self, area: Area) -> Vec<u8> {
        let (size, mut bytes) = (self.size(), vec![0; area.width * area.height * 4]);
        let pixels = self.pixels().data_as_u8_slice();
        for (inside, outside) in area.pixels_within(size) {
            let [red, green, blue, alpha] = [0, 1, 2, 3].map(|channel| u32::from(pixels[inside + channel]));
            let plain = |value: u32| (value * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8;
            bytes[outside..outside + 4].copy_from_slice(&[plain(red), plain(green), plain(blue), alpha as u8]);
        }
        bytes
    }

    /// The reverse of `read`.
    pub fn write(&mut self, area: Area, bytes: &[u8]) {
        self.snapshot = None;
        let size = self.size();
        let pixmap = Arc::make_mut(self.pixels());
        pixmap.set_may_have_transparency(true);
        let pixels = pixmap.data_as_u8_slice_mut();
        for (inside, outside) in area.pixels_within(size) {
            let Some(&[red, green, blue, alpha]) = bytes.get(outside..outside + 4) else { return };
            let faded = |value: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
            pixels[inside..inside + 4].copy_from_slice(&[faded(red), faded(green), faded(blue), alpha]);
        }
    }

    /// None if it has no pixels.
    pub fn snapshot(&mut self) -> Option<RasterImageData> {
        if self.snapshot.is_none() && !self.is_empty() {
            let data = Blob::new(Arc::new(Snapshot(self.content.clone(), OnceLock::new())));
            let (width, height) = (self.content.width.into(), self.content.height.into());
            self.snapshot = Some(RasterImageData { width, height, data });
        }
        self.snapshot.clone()
    }
}

/// Whole pixels, which may reach beyond a surface.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: i64,
    pub top: i64,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn all_of((width, height): (u16, u16)) -> Area {
        Area { left: 0, top: 0, width: width.into(), height: height.into() }
    }

    /// Where each pixel that it shares with a surface begins: in the surface's bytes, and in its own.
    fn pixels_within(self, (width, height): (u16, u16)) -> impl Iterator<Item = (usize, usize)> {
        let (width, height) = (i64::from(width), i64::from(height));
        let columns = self.left.max(0)..(self.left + self.width as i64).min(width);
        (self.top.max(0)..(self.top + self.height as i64).min(height)).flat_map(move |y| {
            columns.clone().map(move |x| {
                ((y * width + x) as usize * 4, ((y - self.top) * self.width as i64 + x - self.left) as usize * 4)
            })
        })
    }
}
