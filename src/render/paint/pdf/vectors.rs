//! An SVG as the PDF's own paths. One with a filter, a mask, a pattern or a picture in it is painted as pixels instead.

use krilla::color::rgb;
use krilla::num::NormalizedF32;
use krilla::paint::{
    Fill, FillRule, LineCap, LineJoin, LinearGradient, Paint, RadialGradient, SpreadMethod, Stop,
    Stroke, StrokeDash,
};
use krilla::surface::Surface;
use resvg::usvg::{self, Group, Node};
use tiny_skia::Transform;

use super::page::{matrix, path, transformed};
use crate::render::paint::walk::{is_paintable, is_paintable_transform};

/// The one path that clips a group, in the group's coordinates. `None` if it takes more than that.
fn clip(clip: &usvg::ClipPath) -> Option<(tiny_skia::Path, FillRule)> {
    let ([Node::Path(only)], None) = (clip.root().children(), clip.clip_path()) else {
        return None;
    };
    let outline = only.data().clone().transform(clip.transform())?;
    Some((outline, rule(only.fill()?)))
}

fn is_plain(paint: &usvg::Paint) -> bool {
    !matches!(paint, usvg::Paint::Pattern(_))
}

pub fn is_drawable(group: &Group) -> bool {
    let is_simple = group.filters().is_empty()
        && group.mask().is_none()
        && group.blend_mode() == usvg::BlendMode::Normal
        && group.clip_path().is_none_or(|own| clip(own).is_some())
        && is_paintable_transform(group.abs_transform());
    is_simple
        && group.children().iter().all(|node| match node {
            Node::Group(inner) => is_drawable(inner),
            Node::Text(text) => is_drawable(text.flattened()),
            Node::Path(own) => {
                let bounds = own.stroke_bounding_box();
                own.fill().is_none_or(|fill| is_plain(fill.paint()))
                    && own.stroke().is_none_or(|stroke| is_plain(stroke.paint()))
                    && bounds.is_none_or(|it| {
                        is_paintable(&[it.left(), it.top(), it.right(), it.bottom()])
                    })
            }
            Node::Image(_) => false,
        })
}

fn share(share: f32) -> NormalizedF32 {
    NormalizedF32::new(share).unwrap_or(NormalizedF32::ONE)
}

fn color(color: usvg::Color) -> rgb::Color {
    rgb::Color::new(color.red, color.green, color.blue)
}

fn rule(fill: &usvg::Fill) -> FillRule {
    match fill.rule() {
        usvg::FillRule::NonZero => FillRule::NonZero,
        usvg::FillRule::EvenOdd => FillRule::EvenOdd,
    }
}

fn paint(paint: &usvg::Paint) -> Paint {
    let stops = |gradient: &usvg::BaseGradient| {
        let stops = gradient.stops().iter().map(|stop| Stop {
            offset: share(stop.offset().get()),
            color: color(stop.color()).into(),
            opacity: share(stop.opacity().get()),
        });
        stops.collect()
    };
    let spread = |gradient: &usvg::BaseGradient| match gradient.spread_method() {
        usvg::SpreadMethod::Pad => SpreadMethod::Pad,
        usvg::SpreadMethod::Reflect => SpreadMethod::Reflect,
        usvg::SpreadMethod::Repeat => SpreadMethod::Repeat,
    };
    match paint {
        usvg::Paint::Color(own) => color(*own).into(),
        usvg::Paint::LinearGradient(own) => Paint::from(LinearGradient {
            x1: own.x1(),
            y1: own.y1(),
            x2: own.x2(),
            y2: own.y2(),
            transform: matrix(own.transform()),
            spread_method: spread(own),
            stops: stops(own),
            anti_alias: false,
        }),
        usvg::Paint::RadialGradient(own) => Paint::from(RadialGradient {
            fx: own.fx(),
            fy: own.fy(),
            fr: own.fr().get(),
            cx: own.cx(),
            cy: own.cy(),
            cr: own.r().get(),
            transform: matrix(own.transform()),
            spread_method: spread(own),
            stops: stops(own),
            anti_alias: false,
        }),
        usvg::Paint::Pattern(_) => rgb::Color::black().into(),
    }
}

fn stroke(stroke: &usvg::Stroke) -> Stroke {
    Stroke {
        paint: paint(stroke.paint()),
        width: stroke.width().get(),
        miter_limit: stroke.miterlimit().get(),
        line_cap: match stroke.linecap() {
            usvg::LineCap::Butt => LineCap::Butt,
            usvg::LineCap::Round => LineCap::Round,
            usvg::LineCap::Square => LineCap::Square,
        },
        line_join: match stroke.linejoin() {
            usvg::LineJoin::Round => LineJoin::Round,
            usvg::LineJoin::Bevel => LineJoin::Bevel,
            _ => LineJoin::Miter,
        },
        opacity: share(stroke.opacity().get()),
        dash: stroke.dasharray().map(|array| StrokeDash {
            array: array.into(),
            offset: stroke.dashoffset(),
        }),
    }
}

fn draw_path(surface: &mut Surface, own: &usvg::Path) {
    let Some(outline) = path(own.data()).filter(|_| own.is_visible()) else {
        return;
    };
    let fill = own.fill().map(|fill| Fill {
        paint: paint(fill.paint()),
        opacity: share(fill.opacity().get()),
        rule: rule(fill),
    });
    let mut passes = [(fill, None), (None, own.stroke().map(stroke))];
    if own.paint_order() == usvg::PaintOrder::StrokeAndFill {
        passes.reverse();
    }
    // With neither, krilla would fill it black.
    for (fill, stroke) in passes
        .into_iter()
        .filter(|it| it.0.is_some() || it.1.is_some())
    {
        surface.set_fill(fill);
        surface.set_stroke(stroke);
        surface.draw_path(&outline);
    }
}

/// What lies wholly outside `canvas` is left out, so that the PDF holds nothing that does not show.
fn draw_group(surface: &mut Surface, group: &Group, canvas: Option<tiny_skia::Rect>) {
    let clip = group.clip_path().and_then(clip);
    let clip = clip.and_then(|(outline, rule)| Some((path(&outline)?, rule)));
    transformed(surface, group.transform(), |surface| {
        if let Some((outline, rule)) = &clip {
            surface.push_clip_path(outline, rule);
        }
        surface.push_opacity(share(group.opacity().get()));
        for node in group.children() {
            crate::progress::tick();
            let bounds = node.abs_stroke_bounding_box().zip(canvas);
            match node {
                _ if bounds.is_some_and(|(own, canvas)| own.intersect(&canvas).is_none()) => {}
                Node::Group(inner) => draw_group(surface, inner, canvas),
                Node::Text(text) => draw_group(surface, text.flattened(), None),
                Node::Path(own) => draw_path(surface, own),
                Node::Image(_) => {}
            }
        }
        surface.pop();
        if clip.is_some() {
            surface.pop();
        }
    });
}

/// Stretches `tree` over `rect`.
pub fn draw(surface: &mut Surface, tree: &usvg::Tree, rect: tiny_skia::Rect, outer: Transform) {
    let size = tree.size();
    let canvas = size.to_rect(0.0, 0.0);
    let Some(frame) = canvas.and_then(|own| path(&tiny_skia::PathBuilder::from_rect(own))) else {
        return;
    };
    let placed = outer
        .pre_translate(rect.x(), rect.y())
        .pre_scale(rect.width() / size.width(), rect.height() / size.height());
    transformed(surface, placed, |surface| {
        surface.push_clip_path(&frame, &FillRule::NonZero);
        draw_group(surface, tree.root(), canvas);
        surface.pop();
    });
}
