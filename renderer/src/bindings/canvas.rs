//! Surfaces, and what is drawn on them.

use super::paths::{LineStyle, Matrix, Path};
use super::with_dom;
use crate::canvas::text::{self, Font};
use crate::canvas::{Area, Clip, Drawing, Shadow, SharedSurface, Surface, image_paint, images};
use crate::dom::NodeId;
use kurbo::{Shape, Vec2};
use parking_lot::Mutex;
use peniko::color::{Srgb, parse_color};
use peniko::{BlendMode, Color, Compose, Extend, Fill, Gradient, ImageQuality, Mix};
use rquickjs::{FromJs, IntoJs};
use std::cell::Cell;
use std::sync::Arc;
use tabscope_runtime::engine::{
    Binary, Ctx, Js, List, Natives, Object, Text, Value, call, function, range_error, type_error, undefined,
};
use tabscope_runtime::object;
use vello_cpu::PaintType;

/// To glue, a surface is a function that holds it, so the garbage collector frees it. A call hands it back.
struct SurfaceHandle(SharedSurface);

thread_local!(static HANDED_BACK: Cell<Option<SharedSurface>> = const { Cell::new(None) });

fn handle(surface: Surface) -> SurfaceHandle {
    SurfaceHandle(Arc::new(Mutex::new(surface)))
}

impl IntoJs<'static> for SurfaceHandle {
    fn into_js(self, _: &Ctx) -> Js<Value> {
        let surface = self.0;
        function("surface", move || HANDED_BACK.set(Some(surface.clone())))
    }
}

impl FromJs<'static> for SurfaceHandle {
    fn from_js(_: &Ctx, value: Value) -> Js<SurfaceHandle> {
        call(&value, &undefined(), &[])?;
        HANDED_BACK.take().map(SurfaceHandle).ok_or_else(|| type_error("not a surface"))
    }
}

#[derive(Clone, Copy)]
struct Rgba(Color);

impl FromJs<'static> for Rgba {
    fn from_js(_: &Ctx, value: Value) -> Js<Rgba> {
        let List((red, green, blue, alpha)) = value.get::<List<(u8, u8, u8, f32)>>()?;
        Ok(Rgba(Color::from_rgb8(red, green, blue).with_alpha(alpha)))
    }
}

impl FromJs<'static> for Font {
    fn from_js(_: &Ctx, value: Value) -> Js<Font> {
        let font: Object = value.get()?;
        Ok(Font {
            families: font.get::<_, Text>("families")?.0,
            size: font.get("size")?,
            weight: font.get("weight")?,
            is_italic: font.get("isItalic")?,
            letter_spacing: font.get("letterSpacing")?,
            word_spacing: font.get("wordSpacing")?,
        })
    }
}

impl FromJs<'static> for Area {
    fn from_js(_: &Ctx, value: Value) -> Js<Area> {
        let List((left, top, width, height)) = value.get::<List<(i64, i64, u32, u32)>>()?;
        if u64::from(width) * u64::from(height) > images::MOST_PIXELS {
            return Err(range_error("Out of memory at ImageData creation"));
        }
        Ok(Area { left, top, width: width as usize, height: height as usize })
    }
}

fn paint(paint: Object) -> Js<PaintType> {
    if let Some(Rgba(color)) = paint.get::<_, Option<Rgba>>("color")? {
        return Ok(PaintType::Solid(color));
    }
    if let Some(SurfaceHandle(surface)) = paint.get::<_, Option<SurfaceHandle>>("surface")? {
        let extend = if paint.get::<_, bool>("repeats")? { Extend::Repeat } else { Extend::Pad };
        let quality = if paint.get::<_, bool>("isSmooth")? { ImageQuality::Medium } else { ImageQuality::Low };
        let pixels = surface.lock().pixels().clone();
        return Ok(image_paint(pixels, extend, quality));
    }
    let gradient = match paint.get::<_, Vec<f64>>("gradient")?[..] {
        [x, y] => Gradient::new_sweep((x, y), 0.0, std::f32::consts::TAU),
        [x0, y0, x1, y1] => Gradient::new_linear((x0, y0), (x1, y1)),
        [x0, y0, r0, x1, y1, r1] => Gradient::new_two_point_radial((x0, y0), r0 as f32, (x1, y1), r1 as f32),
        _ => return Err(type_error("not a gradient")),
    };
    let stops: Vec<List<(f32, Rgba)>> = paint.get("stops")?;
    let stops: Vec<(f32, Color)> = stops.into_iter().map(|List((offset, Rgba(color)))| (offset, color)).collect();
    Ok(PaintType::Gradient(gradient.with_stops(stops.as_slice())))
}

/// <https://drafts.fxtf.org/compositing/#canvascompositingandblending>
fn blend_mode(operation: &str) -> Option<BlendMode> {
    Some(match operation {
        "source-over" => Compose::SrcOver.into(),
        "source-in" => Compose::SrcIn.into(),
        "source-out" => Compose::SrcOut.into(),
        "source-atop" => Compose::SrcAtop.into(),
        "destination-over" => Compose::DestOver.into(),
        "destination-in" => Compose::DestIn.into(),
        "destination-out" => Compose::DestOut.into(),
        "destination-atop" => Compose::DestAtop.into(),
        "lighter" => Compose::Plus.into(),
        "copy" => Compose::Copy.into(),
        "xor" => Compose::Xor.into(),
        "multiply" => Mix::Multiply.into(),
        "screen" => Mix::Screen.into(),
        "overlay" => Mix::Overlay.into(),
        "darken" => Mix::Darken.into(),
        "lighten" => Mix::Lighten.into(),
        "color-dodge" => Mix::ColorDodge.into(),
        "color-burn" => Mix::ColorBurn.into(),
        "hard-light" => Mix::HardLight.into(),
        "soft-light" => Mix::SoftLight.into(),
        "difference" => Mix::Difference.into(),
        "exclusion" => Mix::Exclusion.into(),
        "hue" => Mix::Hue.into(),
        "saturation" => Mix::Saturation.into(),
        "color" => Mix::Color.into(),
        "luminosity" => Mix::Luminosity.into(),
        _ => return None,
    })
}

fn rule(is_even_odd: bool) -> Fill {
    if is_even_odd { Fill::EvenOdd } else { Fill::NonZero }
}

impl FromJs<'static> for Drawing {
    fn from_js(_: &Ctx, value: Value) -> Js<Drawing> {
        let drawing: Object = value.get()?;
        let path = match drawing.get::<_, Option<Text>>("text")? {
            Some(Text(line)) => text::shape(&line, &drawing.get::<_, Font>("font")?).path,
            None => Arc::new(drawing.get::<_, Path>("path")?.0),
        };
        let clips: Vec<List<(Path, bool)>> = drawing.get("clips")?;
        let shadow: Option<List<(Rgba, f32, f64, f64)>> = drawing.get("shadow")?;
        Ok(Drawing {
            path,
            transform: drawing.get::<_, Matrix>("transform")?.0,
            stroke: drawing.get::<_, Option<LineStyle>>("line")?.map(|style| style.0),
            rule: rule(drawing.get("isEvenOdd")?),
            paint: paint(drawing.get("paint")?)?,
            paint_transform: drawing.get::<_, Matrix>("paintTransform")?.0,
            alpha: drawing.get("alpha")?,
            blend: blend_mode(&drawing.get::<_, String>("operation")?).unwrap_or_default(),
            clips: clips
                .into_iter()
                .map(|List((Path(path), is_even_odd))| Clip { path, rule: rule(is_even_odd) })
                .collect(),
            shadow: shadow.map(|List((Rgba(color), blur, x, y))| Shadow { color, blur, offset: Vec2::new(x, y) }),
        })
    }
}

fn change(SurfaceHandle(surface): SurfaceHandle, work: impl FnOnce(&mut Surface)) {
    work(&mut surface.lock());
    let canvas = surface.lock().element;
    canvas.into_iter().for_each(|canvas| with_dom(|dom| dom.note_visual_change(canvas)));
}

fn measure_text(Text(line): Text, font: Font) -> Js<Value> {
    let line = text::shape(&line, &font);
    let ink = line.path.bounding_box();
    object! {
        "width": line.width, "ascent": line.ascent, "descent": line.descent,
        "left": ink.x0, "top": ink.y0, "right": ink.x1, "bottom": ink.y1,
    }
}

pub(super) fn install(natives: &Natives) {
    natives.add("createSurface", |width: u32, height: u32| images::blank(width, height).map(handle));
    natives.add("decodeImage", |Binary(file)| {
        images::decode(&file)
            .map(|surface| (surface.size(), surface))
            .map(|((width, height), surface)| List((handle(surface), width, height)))
    });
    natives.add("encodeImage", |SurfaceHandle(surface), Text(media_type), quality: u8| {
        images::encode(&mut surface.lock(), &media_type, quality).map(Binary)
    });
    natives.add("showSurface", |canvas: NodeId, SurfaceHandle(surface)| {
        surface.lock().element = Some(canvas);
        with_dom(|dom| dom.edit_visuals(canvas, |visuals| visuals.surface = Some(surface)))
    });
    natives.add("draw", |surface: SurfaceHandle, drawing: Drawing| change(surface, |surface| surface.draw(drawing)));
    natives.add("clearSurface", |surface: SurfaceHandle| change(surface, Surface::clear));
    natives.add("readPixels", |SurfaceHandle(surface), area: Area| Binary(surface.lock().read(area)));
    natives.add("writePixels", |surface: SurfaceHandle, area: Area, Binary(bytes)| {
        change(surface, |surface| surface.write(area, &bytes))
    });
    natives.add("measureText", measure_text);
    natives.add("isCompositeOperation", |Text(name)| blend_mode(&name).is_some());
    natives.add("parseColor", |Text(text)| {
        let color = parse_color(&text).ok()?.to_alpha_color::<Srgb>();
        let bytes = color.to_rgba8();
        Some(List((bytes.r, bytes.g, bytes.b, color.components[3])))
    });
}
