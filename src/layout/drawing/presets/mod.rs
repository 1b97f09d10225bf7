//! The common preset shapes (ECMA-376 part 1, §20.1.10.56).

mod diagrams;
mod outlines;
mod polygons;
mod radial;
mod rounded;

use super::geometry::{Geometry, Pen};
use crate::layout::display::{Rect, Transform};

/// The share of a radius by which a circle falls short of its box's corner, along each axis.
const CORNER: f32 = 1.0 - std::f32::consts::FRAC_1_SQRT_2;

/// A handle's value by its number, from 1, as a share.
pub type Handles<'h> = &'h dyn Fn(u8) -> Option<f32>;

struct Sketch<'h> {
    w: f32,
    h: f32,
    handles: Handles<'h>,
    /// Filled.
    body: Pen,
    /// The body is stroked too.
    is_outlined: bool,
    /// Only stroked.
    lines: Pen,
    /// Left, top, right and bottom.
    text: [f32; 4],
}

/// A shape that is another one mirrored or turned is sketched as that one.
fn oriented(name: &str, width: f32, height: f32) -> (&str, Transform) {
    let mirrored = Transform::from_row(-1.0, 0.0, 0.0, 1.0, width, 0.0);
    let down = Transform::from_row(0.0, 1.0, 1.0, 0.0, 0.0, 0.0);
    let up = Transform::from_row(0.0, -1.0, 1.0, 0.0, 0.0, height);
    match name {
        "leftArrow" => ("rightArrow", mirrored),
        "downArrow" => ("rightArrow", down),
        "upArrow" => ("rightArrow", up),
        "upDownArrow" => ("leftRightArrow", down),
        "leftArrowCallout" => ("rightArrowCallout", mirrored),
        "downArrowCallout" => ("rightArrowCallout", down),
        "upArrowCallout" => ("rightArrowCallout", up),
        "curvedLeftArrow" => ("curvedRightArrow", mirrored),
        "curvedDownArrow" => ("curvedRightArrow", down),
        "curvedUpArrow" => ("curvedRightArrow", up),
        "rightBrace" => ("leftBrace", mirrored),
        "rightBracket" => ("leftBracket", mirrored),
        _ => (name, Transform::identity()),
    }
}

pub fn preset(name: &str, width: f32, height: f32, handles: Handles) -> Option<Geometry> {
    let (name, turn) = oriented(name, width, height);
    let (w, h) = if turn.has_skew() {
        (height, width)
    } else {
        (width, height)
    };
    let mut sketch = Sketch {
        w,
        h,
        handles,
        body: Pen::default(),
        is_outlined: true,
        lines: Pen::default(),
        text: [0.0, 0.0, w, h],
    };
    let families = [
        Sketch::boxes,
        Sketch::curves,
        Sketch::polygons,
        Sketch::arrows,
        Sketch::stars,
        Sketch::connectors,
        Sketch::flowchart,
        Sketch::callouts,
        Sketch::line_callouts,
        Sketch::radial,
        Sketch::outlines,
    ];
    families
        .iter()
        .find_map(|family| family(&mut sketch, name))?;
    let [left, top, right, bottom] = sketch.text;
    let text =
        tiny_skia::Rect::from_ltrb(left, top, right, bottom).and_then(|text| text.transform(turn));
    let contours = [
        sketch.body.lift(turn, true, sketch.is_outlined),
        sketch.lines.lift(turn, false, true),
    ];
    Some(Geometry {
        contours: contours.into_iter().flatten().collect(),
        text: text.map_or(Rect::new(0.0, 0.0, width, height), |text| {
            Rect::new(text.x(), text.y(), text.width(), text.height())
        }),
    })
}

pub fn rectangle(width: f32, height: f32) -> Geometry {
    let mut pen = Pen::default();
    pen.polygon(&[(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]);
    Geometry {
        contours: Vec::from_iter(pen.lift(Transform::identity(), true, true)),
        text: Rect::new(0.0, 0.0, width, height),
    }
}

impl Sketch<'_> {
    fn share(&self, handle: u8, usual: f32) -> f32 {
        (self.handles)(handle).unwrap_or(usual)
    }

    /// A handle that is a share of the shorter side.
    fn length(&self, handle: u8, usual: f32, most: f32) -> f32 {
        (self.share(handle, usual) * self.w.min(self.h))
            .min(most)
            .max(0.0)
    }

    /// The start and the sweep between two handles, each with its usual degrees. A handle counts 60,000ths of one.
    fn angles(&self, ends: [(u8, f32); 2]) -> (f32, f32) {
        let [start, end] = ends.map(|(handle, usual)| self.share(handle, usual * 0.6) / 0.6);
        (start, 360.0 - (start - end).rem_euclid(360.0))
    }

    fn inset(&mut self, across: f32, down: f32) {
        self.text = [across, down, self.w - across, self.h - down];
    }

    /// Its corners are shares of the width and the height.
    fn scaled(&mut self, corners: &[(f32, f32)], [left, top, right, bottom]: [f32; 4]) {
        let (w, h) = (self.w, self.h);
        let corners: Vec<_> = corners.iter().map(|(x, y)| (x * w, y * h)).collect();
        self.body.polygon(&corners);
        self.text = [left * w, top * h, right * w, bottom * h];
    }

    /// Corners go clockwise from the top left. A negative one is cut off straight.
    fn cornered(&mut self, corners: [f32; 4]) {
        let (w, h, [a, b, c, d]) = (self.w, self.h, corners.map(f32::abs));
        let sides = [
            ((0.0, a), (a, 0.0), 180.0),
            ((w - b, 0.0), (w, b), 270.0),
            ((w, h - c), (w - c, h), 0.0),
            ((d, h), (0.0, h - d), 90.0),
        ];
        for ((from, to, angle), radius) in sides.into_iter().zip(corners) {
            match self.body.is_empty() {
                true => self.body.move_to(from),
                false => self.body.line_to(from),
            };
            if radius > 0.0 {
                self.body.arc((radius, radius), angle, 90.0);
            } else if radius < 0.0 {
                self.body.line_to(to);
            }
        }
        self.body.close();
        self.inset(a.max(b) * CORNER, a.max(b) * CORNER);
    }
}
