//! <https://html.spec.whatwg.org/multipage/canvas.html#drawing-model>

use kurbo::{Affine, BezPath, Rect, Shape, Stroke, Vec2};
use peniko::{BlendMode, Color, Compose, Extend, Fill, ImageQuality, ImageSampler};
use std::sync::Arc;
use vello_cpu::filter_effects::{EdgeMode, Filter, FilterPrimitive};
use vello_cpu::{Image, ImageSource, PaintType, Pixmap, RenderContext, Resources};

/// The rasteriser takes time and memory for each piece of a curve and each dash, in view or not.
const FARTHEST_POINT: f64 = 1e9;
const MOST_DASHES: f64 = 1e6;

/// One fill or stroke, with all the state that it was made in.
pub struct Drawing {
    pub path: Arc<BezPath>,
    pub transform: Affine,
    /// None fills.
    pub stroke: Option<Stroke>,
    pub rule: Fill,
    pub paint: PaintType,
    /// From the paint's coordinates to the path's.
    pub paint_transform: Affine,
    pub alpha: f32,
    pub blend: BlendMode,
    pub clips: Vec<Clip>,
    pub shadow: Option<Shadow>,
}

/// In the surface's coordinates.
#[derive(PartialEq)]
pub struct Clip {
    pub path: BezPath,
    pub rule: Fill,
}

pub struct Shadow {
    pub color: Color,
    pub blur: f32,
    pub offset: Vec2,
}

pub fn image_paint(pixels: Arc<Pixmap>, extend: Extend, quality: ImageQuality) -> PaintType {
    let sampler = ImageSampler { x_extend: extend, y_extend: extend, quality, alpha: 1.0 };
    PaintType::Image(Image { image: ImageSource::Pixmap(pixels), sampler })
}

impl Drawing {
    pub(super) fn can_be_rasterized(&self) -> bool {
        let width = self.stroke.as_ref().map_or(0.0, |stroke| stroke.width);
        let bounds = self.transform.transform_rect_bbox(self.path.control_box().inflate(width, width));
        let period: f64 = self.stroke.iter().flat_map(|stroke| &stroke.dash_pattern).sum();
        [bounds.x0, bounds.y0, bounds.x1, bounds.y1].iter().all(|side| side.abs() < FARTHEST_POINT)
            && (period == 0.0 || self.path.perimeter(1.0) / period < MOST_DASHES)
    }

    pub(super) fn bytes_held(&self) -> usize {
        // An image that something else holds too has been counted already.
        let image = match &self.paint {
            PaintType::Image(Image { image: ImageSource::Pixmap(pixels), .. }) if Arc::strong_count(pixels) <= 2 => {
                pixels.data_as_u8_slice().len()
            }
            _ => 0,
        };
        let clips: usize = self.clips.iter().map(|clip| size_of_val(clip.path.elements())).sum();
        image + clips + size_of_val(self.path.elements())
    }

    /// Whether it changes what lies outside its shape too.
    fn is_unbounded(&self) -> bool {
        matches!(
            self.blend.compose,
            Compose::Copy | Compose::SrcIn | Compose::SrcOut | Compose::DestIn | Compose::DestAtop
        )
    }

    fn draw(&self, context: &mut RenderContext) {
        let is_solid = matches!(self.paint, PaintType::Solid(_));
        let needs_layer = self.is_unbounded() || self.shadow.is_some() || (self.alpha < 1.0 && !is_solid);
        context.set_blend_mode(if needs_layer { BlendMode::default() } else { self.blend });
        if needs_layer {
            let clip = self.clips.last();
            context.reset_transform();
            context.set_fill_rule(clip.map_or(Fill::NonZero, |clip| clip.rule));
            let shadow = self.shadow.as_ref().map(Shadow::filter);
            context.push_layer(clip.map(|clip| &clip.path), Some(self.blend), Some(self.alpha), None, shadow);
        }
        context.set_paint(match &self.paint {
            PaintType::Solid(color) if !needs_layer => PaintType::Solid(color.multiply_alpha(self.alpha)),
            paint => paint.clone(),
        });
        context.set_transform(self.transform);
        context.set_paint_transform(self.paint_transform);
        context.set_fill_rule(self.rule);
        match &self.stroke {
            Some(stroke) => {
                context.set_stroke(stroke.clone());
                context.stroke_path(&self.path);
            }
            None => context.fill_path(&self.path),
        }
        if needs_layer {
            context.pop_layer();
        }
    }
}

impl Shadow {
    fn filter(&self) -> Filter {
        Filter::from_primitive(FilterPrimitive::DropShadow {
            dx: self.offset.x as f32,
            dy: self.offset.y as f32,
            std_deviation: self.blur / 2.0,
            color: self.color,
            edge_mode: EdgeMode::None,
        })
    }
}

pub(super) fn rasterize(width: u16, height: u16, under: Option<&Arc<Pixmap>>, drawings: &[Arc<Drawing>]) -> Pixmap {
    let mut context = RenderContext::new(width, height);
    if let Some(pixels) = under {
        context.set_paint(image_paint(pixels.clone(), Extend::Pad, ImageQuality::Low));
        context.fill_rect(&Rect::new(0.0, 0.0, width.into(), height.into()));
    }
    for group in drawings.chunk_by(|one, next| one.clips == next.clips && one.shadow.is_some() == next.shadow.is_some())
    {
        // A plain clip would cut the shape before it casts its shadow. The last is that of the shadow's own layer.
        let has_shadow = group[0].shadow.is_some();
        let clips = &group[0].clips[..group[0].clips.len().saturating_sub(usize::from(has_shadow))];
        context.reset_transform();
        for clip in clips {
            context.set_fill_rule(clip.rule);
            if has_shadow { context.push_clip_layer(&clip.path) } else { context.push_clip_path(&clip.path) }
        }
        group.iter().for_each(|drawing| drawing.draw(&mut context));
        clips.iter().for_each(|_| if has_shadow { context.pop_layer() } else { context.pop_clip() });
    }
    context.flush();
    let mut pixels = Pixmap::new(width, height);
    context.render(pixels.as_mut(), &mut Resources::new());
    pixels
}
