//! A shape's outline: its dashes and its arrowheads.

use tiny_skia::{Path, PathSegment, Point};

use super::LONGEST;
use super::geometry::Pen;
use crate::layout::display::Paint;
use crate::layout::display::{Ink, Shape, Stroke, Transform};

#[derive(Clone, Copy)]
pub struct Line {
    pub ink: Ink,
    pub width: f32,
    /// In widths of the line.
    pub dash: Option<[f32; 2]>,
    /// At its start and at its end.
    pub heads: [Option<Head>; 2],
}

#[derive(Clone, Copy)]
pub struct Head {
    kind: HeadKind,
    /// In widths of the line.
    width: f32,
    length: f32,
}

#[derive(Clone, Copy)]
enum HeadKind {
    Triangle,
    Notched,
    Diamond,
    Oval,
    Open,
}

/// By DrawingML's name or VML's. Dots between dashes are left out.
pub fn dash(name: &str) -> Option<[f32; 2]> {
    Some(match name.trim().to_ascii_lowercase().as_str() {
        "solid" | "" => return None,
        "sysdot" | "shortdot" | "1 1" => [1.0, 1.0],
        "dot" => [1.0, 3.0],
        short if short.starts_with("sys") || short.starts_with("short") => [3.0, 1.0],
        long if long.starts_with("lg") || long.starts_with("long") => [8.0, 3.0],
        _ => [4.0, 3.0],
    })
}

impl Head {
    /// By DrawingML's names or VML's.
    pub fn named(kind: &str, width: Option<&str>, length: Option<&str>) -> Option<Self> {
        let size = |name| match name {
            Some("sm" | "narrow" | "short") => 2.0,
            Some("lg" | "wide" | "long") => 5.0,
            _ => 3.0,
        };
        let kind = match kind {
            "triangle" | "block" => HeadKind::Triangle,
            "stealth" | "classic" => HeadKind::Notched,
            "diamond" => HeadKind::Diamond,
            "oval" => HeadKind::Oval,
            "arrow" | "open" => HeadKind::Open,
            _ => return None,
        };
        Some(Head {
            kind,
            width: size(width),
            length: size(length),
        })
    }
}

impl Line {
    pub fn stroke(&self) -> Stroke {
        let width = self.width.clamp(0.25, LONGEST);
        Stroke {
            ink: self.ink,
            width,
            dash: self.dash.map(|dash| dash.map(|length| length * width)),
        }
    }

    /// A closed path has none.
    pub fn arrowheads(&self, path: &Path) -> Vec<Shape> {
        if path.segments().any(|segment| segment == PathSegment::Close) {
            return Vec::new();
        }
        let points = path.points().iter().copied();
        let [start, end] = self.heads;
        let start = start.and_then(|head| self.arrowhead(head, points.clone()));
        let end = end.and_then(|head| self.arrowhead(head, points.rev()));
        start.into_iter().chain(end).collect()
    }

    fn arrowhead(&self, head: Head, mut from_tip: impl Iterator<Item = Point>) -> Option<Shape> {
        let tip = from_tip.next()?;
        let back = from_tip.find(|point| point.distance(tip) > 0.01)? - tip;
        let stroke = self.stroke();
        // The head of a thin line is that of one 2 points wide.
        let unit = stroke.width.max(2.0);
        let (length, side) = (head.length * unit, head.width * unit / 2.0);
        // A pointed head reaches past the line's square end, to cover it.
        let point = -stroke.width * length / side / 2.0;
        let (base, mut pen) = (point + length, Pen::default());
        match head.kind {
            HeadKind::Triangle => pen.polygon(&[(base, side), (point, 0.0), (base, -side)]),
            HeadKind::Notched => pen.polygon(&[
                (base, side),
                (point, 0.0),
                (base, -side),
                (point + length * 0.6, 0.0),
            ]),
            HeadKind::Diamond => pen.polygon(&[
                (0.0, side),
                (-length / 2.0, 0.0),
                (0.0, -side),
                (length / 2.0, 0.0),
            ]),
            HeadKind::Oval => pen.ellipse((0.0, 0.0), (length / 2.0, side)),
            HeadKind::Open => pen.through(&[(length, side), (0.0, 0.0), (length, -side)]),
        };
        let placed =
            Transform::from_translate(tip.x, tip.y).pre_rotate(back.y.atan2(back.x).to_degrees());
        let open = matches!(head.kind, HeadKind::Open);
        Some(Shape {
            path: pen.lift(placed, !open, open)?.path,
            fill: (!open).then_some(Paint::Flat(self.ink)),
            stroke: open.then_some(Stroke {
                dash: None,
                ..stroke
            }),
            manner: Default::default(),
        })
    }
}
