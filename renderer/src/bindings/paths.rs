//! The geometry of paths, for canvases and SVG. To glue, a path is a list of numbers: each segment's
//! kind, and then its points.

use kurbo::{Affine, BezPath, Cap, Join, ParamCurve, ParamCurveArclen, PathEl, Point, Shape, Stroke, StrokeOpts};
use rquickjs::{FromJs, IntoJs};
use tabscope_runtime::engine::{Ctx, Js, Natives, Object, Text, Value};

const ACCURACY: f64 = 1e-4;
/// Far outside any canvas.
const FARTHEST: f64 = 1e7;

pub(super) struct Path(pub BezPath);

fn next_point(numbers: &mut impl Iterator<Item = f64>) -> Option<Point> {
    Some(Point::new(numbers.next()?.clamp(-FARTHEST, FARTHEST), numbers.next()?.clamp(-FARTHEST, FARTHEST)))
}

fn next_segment(numbers: &mut impl Iterator<Item = f64>) -> Option<PathEl> {
    Some(match numbers.next()? as u8 {
        0 => PathEl::MoveTo(next_point(numbers)?),
        1 => PathEl::LineTo(next_point(numbers)?),
        2 => PathEl::QuadTo(next_point(numbers)?, next_point(numbers)?),
        3 => PathEl::CurveTo(next_point(numbers)?, next_point(numbers)?, next_point(numbers)?),
        _ => PathEl::ClosePath,
    })
}

impl FromJs<'static> for Path {
    fn from_js(_: &Ctx, value: Value) -> Js<Path> {
        let mut numbers = value.get::<Vec<f64>>()?.into_iter();
        let segments = std::iter::from_fn(|| next_segment(&mut numbers)).filter(PathEl::is_finite);
        Ok(Path(segments.skip_while(|segment| !matches!(segment, PathEl::MoveTo(_))).collect()))
    }
}

impl IntoJs<'static> for Path {
    fn into_js(self, ctx: &Ctx) -> Js<Value> {
        let numbers = |segment: PathEl| match segment {
            PathEl::MoveTo(to) => vec![0.0, to.x, to.y],
            PathEl::LineTo(to) => vec![1.0, to.x, to.y],
            PathEl::QuadTo(by, to) => vec![2.0, by.x, by.y, to.x, to.y],
            PathEl::CurveTo(first, second, to) => vec![3.0, first.x, first.y, second.x, second.y, to.x, to.y],
            PathEl::ClosePath => vec![4.0],
        };
        self.0.iter().flat_map(numbers).collect::<Vec<f64>>().into_js(ctx)
    }
}

pub(super) struct Matrix(pub Affine);

impl FromJs<'static> for Matrix {
    fn from_js(_: &Ctx, value: Value) -> Js<Matrix> {
        Ok(Matrix(<[f64; 6]>::try_from(value.get::<Vec<f64>>()?).map_or(Affine::IDENTITY, Affine::new)))
    }
}

pub(super) struct LineStyle(pub Stroke);

impl FromJs<'static> for LineStyle {
    fn from_js(_: &Ctx, value: Value) -> Js<LineStyle> {
        let style: Object = value.get()?;
        let cap = match &*style.get::<_, String>("cap")? {
            "round" => Cap::Round,
            "square" => Cap::Square,
            _ => Cap::Butt,
        };
        let join = match &*style.get::<_, String>("join")? {
            "round" => Join::Round,
            "bevel" => Join::Bevel,
            _ => Join::Miter,
        };
        let stroke = Stroke::new(style.get("width")?).with_caps(cap).with_join(join);
        let dashes: Vec<f64> = style.get("dashes")?;
        Ok(LineStyle(stroke.with_miter_limit(style.get("miterLimit")?).with_dashes(style.get("dashOffset")?, dashes)))
    }
}

/// A fill closes each subpath.
fn closed(path: &BezPath) -> BezPath {
    let mut closed = BezPath::new();
    for segment in path.iter() {
        if matches!(segment, PathEl::MoveTo(_)) && !closed.elements().is_empty() {
            closed.close_path();
        }
        closed.push(segment);
    }
    if !closed.elements().is_empty() {
        closed.close_path();
    }
    closed
}

fn point_at_length(path: &BezPath, mut length: f64) -> Option<Point> {
    for segment in path.segments() {
        let own = segment.arclen(ACCURACY);
        if length < own {
            return Some(segment.eval(segment.inv_arclen(length, ACCURACY)));
        }
        length -= own;
    }
    path.segments().last().map(|last| last.end()).or(path.elements().first().and_then(PathEl::end_point))
}

pub(super) fn install(natives: &Natives) {
    natives.add("parsePath", |Text(data)| Path(BezPath::from_svg(&data).unwrap_or_default()));
    natives.add("pathBounds", |Path(path)| {
        let bounds = path.bounding_box();
        vec![bounds.x0, bounds.y0, bounds.width(), bounds.height()]
    });
    natives.add("pathLength", |Path(path)| path.perimeter(ACCURACY));
    natives.add("pointAtLength", |Path(path), length: f64| {
        point_at_length(&path, length.max(0.0)).map(|point| vec![point.x, point.y])
    });
    natives.add("isInFill", |Path(path), x: f64, y: f64, is_even_odd: bool| {
        let winding = closed(&path).winding(Point::new(x, y));
        if is_even_odd { winding % 2 != 0 } else { winding != 0 }
    });
    natives.add("isInStroke", |Path(path), x: f64, y: f64, LineStyle(stroke)| {
        kurbo::stroke(path.iter(), &stroke, &StrokeOpts::default(), 0.05).contains(Point::new(x, y))
    });
}
