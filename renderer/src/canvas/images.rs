//! Image files, to and from surfaces.

use super::{Area, Surface};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageEncoder};
use kurbo::Affine;
use std::sync::Arc;
use tabscope_runtime::browser::survive_panic;

/// 256 MB.
pub const MOST_PIXELS: u64 = 1 << 26;

/// None if that is too large.
pub fn blank(width: u32, height: u32) -> Option<Surface> {
    let fits = u64::from(width) * u64::from(height) <= MOST_PIXELS && width.max(height) <= i16::MAX as u32;
    fits.then(|| Surface::new(width as u16, height as u16))
}

pub fn decode(file: &[u8]) -> Option<Surface> {
    let (width, height) = crate::rendering::image_size(file)?;
    let mut surface = blank(width, height)?;
    if let Ok(image) = image::load_from_memory(file) {
        surface.write(Area::all_of(surface.size()), image.into_rgba8().as_raw());
        return Some(surface);
    }
    let tree = usvg::Tree::from_data(file, &crate::rendering::fonts::svg_options(file)).ok()?;
    let drawn = survive_panic(|| {
        anyrender::render_to_buffer::<VelloCpuImageRenderer, _>(
            |scene| anyrender_svg::render_svg_tree(scene, &tree, Affine::IDENTITY),
            width,
            height,
        )
    })?;
    Arc::make_mut(surface.pixels()).data_as_u8_slice_mut().copy_from_slice(&drawn);
    Some(surface)
}

/// Any media type but these two gives a PNG. `quality` is a JPEG's, in percent.
pub fn encode(surface: &mut Surface, media_type: &str, quality: u8) -> Option<Vec<u8>> {
    let (size, mut file) = (surface.size(), Vec::new());
    let (width, height, rgba) = (size.0.into(), size.1.into(), ExtendedColorType::Rgba8);
    let written = match media_type {
        "image/jpeg" => {
            // The colours are premultiplied, so this puts them on black.
            let rgb: Vec<u8> = surface.pixels().data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
            JpegEncoder::new_with_quality(&mut file, quality).write_image(&rgb, width, height, ExtendedColorType::Rgb8)
        }
        "image/webp" => {
            WebPEncoder::new_lossless(&mut file).write_image(&surface.read(Area::all_of(size)), width, height, rgba)
        }
        _ => PngEncoder::new(&mut file).write_image(&surface.read(Area::all_of(size)), width, height, rgba),
    };
    written.ok().map(|()| file)
}
