//! <https://html.spec.whatwg.org/multipage/canvas.html#text-preparation-algorithm>: a line of text as a path.

use crate::rendering::fonts::{self, Face};
use kurbo::{Affine, BezPath, Point};
use parley::{
    FontContext, FontFamily, FontStyle, FontWeight, GlyphRun, LayoutContext, PositionedLayoutItem, StyleProperty,
};
use rustc_hash::FxHashMap;
use skrifa::instance::{NormalizedCoord, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::cell::RefCell;
use std::sync::Arc;

/// A chart draws the same labels in every frame.
const REMEMBERED_LINES: usize = 256;

#[derive(Debug)]
pub struct Font {
    /// As CSS lists them.
    pub families: String,
    pub size: f32,
    pub weight: f32,
    pub is_italic: bool,
    pub letter_spacing: f32,
    pub word_spacing: f32,
}

/// It begins at the origin, on the alphabetic baseline.
#[derive(Clone, Default)]
pub struct Line {
    pub path: Arc<BezPath>,
    pub width: f32,
    pub ascent: f32,
    pub descent: f32,
}

struct Shaper {
    fonts: FontContext,
    layouts: LayoutContext,
    lines: FxHashMap<String, Line>,
}

thread_local!(static SHAPER: RefCell<Shaper> =
    RefCell::new(Shaper { fonts: fonts::installed(), layouts: LayoutContext::new(), lines: FxHashMap::default() }));

pub fn add_face(face: &Face) {
    SHAPER.with_borrow_mut(|shaper| {
        face.add_to(&mut shaper.fonts);
        shaper.lines.clear();
    });
}

pub fn shape(text: &str, font: &Font) -> Line {
    SHAPER.with_borrow_mut(|Shaper { fonts, layouts, lines }| {
        if lines.len() > REMEMBERED_LINES {
            lines.clear();
        }
        lines.entry(format!("{font:?}{text}")).or_insert_with(|| lay_out(fonts, layouts, text, font)).clone()
    })
}

fn lay_out(fonts: &mut FontContext, layouts: &mut LayoutContext, text: &str, font: &Font) -> Line {
    let families = format!("{}, serif", font.families);
    let mut builder = layouts.ranged_builder(fonts, text, 1.0, false);
    builder.push_default(FontFamily::from(families.as_str()));
    builder.push_default(StyleProperty::FontSize(font.size));
    builder.push_default(FontWeight::new(font.weight));
    builder.push_default(if font.is_italic { FontStyle::Italic } else { FontStyle::Normal });
    builder.push_default(StyleProperty::LetterSpacing(font.letter_spacing));
    builder.push_default(StyleProperty::WordSpacing(font.word_spacing));
    let mut layout = builder.build(text);
    layout.break_all_lines(None);

    let (mut line, mut path) = (Line::default(), BezPath::new());
    for first in layout.lines().take(1) {
        for item in first.items() {
            let PositionedLayoutItem::GlyphRun(glyphs) = item else { continue };
            let metrics = glyphs.run().font_metrics();
            (line.ascent, line.descent) = (line.ascent.max(metrics.ascent), line.descent.max(metrics.descent));
            line.width += glyphs.advance();
            trace(&glyphs, &mut path);
        }
    }
    Line { path: Arc::new(path), ..line }
}

fn trace(glyphs: &GlyphRun<'_, [u8; 4]>, path: &mut BezPath) {
    let run = glyphs.run();
    let Ok(file) = FontRef::from_index(run.font().data.data(), run.font().index) else { return };
    let axes: Vec<_> = run.normalized_coords().iter().map(|axis| NormalizedCoord::from_bits(axis.to_bits())).collect();
    let slant = run.synthesis().skew().map_or(0.0, |degrees| f64::from(degrees).to_radians().tan());
    let outlines = file.outline_glyphs();
    for glyph in glyphs.positioned_glyphs() {
        let Some(outline) = outlines.get(GlyphId::new(glyph.id)) else { continue };
        let place = Affine::new([1.0, 0.0, slant, -1.0, glyph.x.into(), (glyph.y - glyphs.baseline()).into()]);
        let settings = DrawSettings::unhinted(Size::new(run.font_size()), axes.as_slice());
        outline.draw(settings, &mut Pen { path: &mut *path, place }).ok();
    }
}

struct Pen<'a> {
    path: &'a mut BezPath,
    place: Affine,
}

fn placed(place: Affine, x: f32, y: f32) -> Point {
    place * Point::new(x.into(), y.into())
}

impl OutlinePen for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(placed(self.place, x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(placed(self.place, x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(placed(self.place, x1, y1), placed(self.place, x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to(placed(self.place, x1, y1), placed(self.place, x2, y2), placed(self.place, x, y));
    }

    fn close(&mut self) {
        self.path.close_path();
    }
}
