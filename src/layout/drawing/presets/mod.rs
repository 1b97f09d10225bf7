//! The common preset shapes (ECMA-376 part 1, §20.1.10.56).

use super::geometry::{Geometry, Pen, on_ellipse};
use crate::layout::display::{Rect, Transform};

/// The share of a radius by which a circle falls short of its box's corner, along each axis.
const CORNER: f32 = 1.0 - std::f32::consts::FRAC_1_SQRT_2;

/// A handle's value by its number, from 1, as a share.
pub type Handles<'h> = &'h dyn Fn(u8) -> Option<f32>;

struct Sketch<'h> {
    w: f32,
    h: f32,
    handles: Handles<'h>,
    /// Filled and stroked.
    body: Pen,
    /// Only stroked.
    lines: Pen,
    /// Left, top, right and bottom.
    text: [f32; 4],
}

pub fn preset(name: &str, width: f32, height: f32, handles: Handles) -> Option<Geometry> {
    // An arrow is sketched pointing right, and then turned.
    let (name, turn) = match name {
        "leftArrow" => (
            "rightArrow",
            Transform::from_row(-1.0, 0.0, 0.0, 1.0, width, 0.0),
        ),
        "downArrow" => (
            "rightArrow",
            Transform::from_row(0.0, 1.0, 1.0, 0.0, 0.0, 0.0),
        ),
        "upArrow" => (
            "rightArrow",
            Transform::from_row(0.0, -1.0, 1.0, 0.0, 0.0, height),
        ),
        "upDownArrow" => (
            "leftRightArrow",
            Transform::from_row(0.0, 1.0, 1.0, 0.0, 0.0, 0.0),
        ),
        "rightBrace" => (
            "leftBrace",
            Transform::from_row(-1.0, 0.0, 0.0, 1.0, width, 0.0),
        ),
        "rightBracket" => (
            "leftBracket",
            Transform::from_row(-1.0, 0.0, 0.0, 1.0, width, 0.0),
        ),
        _ => (name, Transform::identity()),
    };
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
    ];
    families
        .iter()
        .find_map(|family| family(&mut sketch, name))?;
    let [left, top, right, bottom] = sketch.text;
    let text =
        tiny_skia::Rect::from_ltrb(left, top, right, bottom).and_then(|text| text.transform(turn));
    let contours = [
        sketch.body.lift(turn, true, true),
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

    fn boxes(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        let half = w.min(h) / 2.0;
        let (a, b) = (self.length(1, 1.0 / 6.0, half), self.length(2, 0.0, half));
        match name {
            "rect" | "flowChartProcess" => self.cornered([0.0; 4]),
            "roundRect" | "flowChartAlternateProcess" => self.cornered([a; 4]),
            "round1Rect" => self.cornered([0.0, a, 0.0, 0.0]),
            "round2SameRect" => self.cornered([a, a, b, b]),
            "round2DiagRect" => self.cornered([a, b, a, b]),
            "snip1Rect" => self.cornered([0.0, -a, 0.0, 0.0]),
            "snip2SameRect" => self.cornered([-a, -a, -b, -b]),
            "octagon" => self.cornered([-self.length(1, CORNER, half); 4]),
            "foldedCorner" => {
                self.cornered([0.0, 0.0, -a, 0.0]);
                self.lines
                    .through(&[(w - a, h), (w - a * 0.8, h - a * 0.8), (w, h - a)]);
            }
            "frame" => {
                let a = self.length(1, 0.125, half);
                self.cornered([0.0; 4]);
                self.body
                    .polygon(&[(a, a), (a, h - a), (w - a, h - a), (w - a, a)]);
                self.inset(a, a);
            }
            "cube" => {
                let a = self.length(1, 0.25, half * 2.0);
                self.cornered([-a, 0.0, -a, 0.0]);
                self.lines.through(&[(0.0, a), (w - a, a), (w, 0.0)]);
                self.lines.through(&[(w - a, a), (w - a, h)]);
                self.text = [0.0, a, w - a, h];
            }
            _ => return None,
        }
        Some(())
    }

    fn curves(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        let middle = (w / 2.0, h / 2.0);
        // An angle's handle counts 60,000ths of a degree.
        let angles = |start: f32, end: f32| {
            let read = |handle, usual: f32| self.share(handle, usual * 0.6) / 0.6;
            let (start, end) = (read(1, start), read(2, end));
            (start, 360.0 - (start - end).rem_euclid(360.0))
        };
        match name {
            "ellipse" | "flowChartConnector" => {
                self.body.ellipse(middle, middle);
                self.inset(middle.0 * CORNER, middle.1 * CORNER);
            }
            "donut" => {
                let a = self.length(1, 0.25, w.min(h) / 2.0);
                self.curves("ellipse");
                self.body.ellipse(middle, (middle.0 - a, middle.1 - a));
            }
            "arc" => {
                let (start, sweep) = angles(270.0, 0.0);
                self.lines
                    .move_to(on_ellipse(middle, middle, start))
                    .arc(middle, start, sweep);
            }
            "pie" => {
                let (start, sweep) = angles(0.0, 270.0);
                self.body
                    .move_to(on_ellipse(middle, middle, start))
                    .arc(middle, start, sweep);
                self.body.line_to(middle).close();
                self.inset(middle.0 * CORNER, middle.1 * CORNER);
            }
            "pieWedge" => {
                self.body
                    .move_to((0.0, h))
                    .arc((w, h), 180.0, 90.0)
                    .line_to((w, h))
                    .close();
                self.text = [w * CORNER, h * CORNER, w, h];
            }
            "can" => self.cylinder(self.length(1, 0.25, h / 2.0) / 2.0),
            "leftBracket" => {
                let radii = (w, self.length(1, 1.0 / 12.0, h / 2.0));
                self.lines.move_to((w, h)).arc(radii, 90.0, 90.0);
                self.lines.line_to((0.0, radii.1)).arc(radii, 180.0, 90.0);
            }
            "bracketPair" => {
                let a = self.length(1, 1.0 / 6.0, w.min(h) / 2.0);
                self.lines.move_to((a, h)).arc((a, a), 90.0, 90.0);
                self.lines.line_to((0.0, a)).arc((a, a), 180.0, 90.0);
                self.lines.move_to((w - a, 0.0)).arc((a, a), 270.0, 90.0);
                self.lines.line_to((w, h - a)).arc((a, a), 0.0, 90.0);
                self.inset(a * CORNER, a * CORNER);
            }
            "leftBrace" => {
                let tip = h * self.share(2, 0.5);
                let radii = (w / 2.0, self.length(1, 1.0 / 12.0, tip.min(h - tip) / 2.0));
                self.lines.move_to((w, h)).arc(radii, 90.0, 90.0);
                self.lines.line_to((radii.0, tip + radii.1));
                self.lines.arc(radii, 0.0, -90.0).arc(radii, 90.0, -90.0);
                self.lines.line_to(radii).arc(radii, 180.0, 90.0);
            }
            _ => return None,
        }
        Some(())
    }

    fn cylinder(&mut self, rim: f32) {
        let (w, h, radii) = (self.w, self.h, (self.w / 2.0, rim));
        self.body.move_to((0.0, rim)).arc(radii, 180.0, 180.0);
        self.body
            .line_to((w, h - rim))
            .arc(radii, 0.0, 180.0)
            .close();
        self.lines.move_to((w, rim)).arc(radii, 0.0, 180.0);
        self.text = [0.0, rim * 2.0, w, h - rim];
    }

    fn polygons(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w.max(1e-3), self.h.max(1e-3));
        let x = self.length(1, 0.25, w / 2.0) / w;
        match name {
            "triangle" | "flowChartExtract" => {
                let x = self.share(1, 0.5);
                self.scaled(
                    &[(0.0, 1.0), (x, 0.0), (1.0, 1.0)],
                    [x / 2.0, 0.5, x / 2.0 + 0.5, 1.0],
                );
            }
            "rtTriangle" => self.scaled(
                &[(0.0, 1.0), (0.0, 0.0), (1.0, 1.0)],
                [0.083, 0.583, 0.583, 0.917],
            ),
            "diamond" | "flowChartDecision" => {
                self.scaled(
                    &[(0.0, 0.5), (0.5, 0.0), (1.0, 0.5), (0.5, 1.0)],
                    [0.25, 0.25, 0.75, 0.75],
                );
            }
            "parallelogram" => {
                let x = self.length(1, 0.25, w) / w;
                let edge = (1.0 + 5.0 * x) / 12.0;
                self.scaled(
                    &[(0.0, 1.0), (x, 0.0), (1.0, 0.0), (1.0 - x, 1.0)],
                    [edge, edge, 1.0 - edge, 1.0 - edge],
                );
            }
            "trapezoid" => {
                let edge = x * 2.0 / 3.0;
                self.scaled(
                    &[(0.0, 1.0), (x, 0.0), (1.0 - x, 0.0), (1.0, 1.0)],
                    [edge, edge, 1.0 - edge, 1.0],
                );
            }
            "hexagon" => self.hexagon(x),
            "pentagon" => self.regular(5, None),
            "heptagon" => self.regular(7, None),
            "plus" => {
                let y = self.length(1, 0.25, h / 2.0) / h;
                let (r, b) = (1.0 - x, 1.0 - y);
                let corners = [
                    (0.0, y),
                    (x, y),
                    (x, 0.0),
                    (r, 0.0),
                    (r, y),
                    (1.0, y),
                    (1.0, b),
                    (r, b),
                    (r, 1.0),
                    (x, 1.0),
                    (x, b),
                    (0.0, b),
                ];
                self.scaled(&corners, [0.0, y, 1.0, b]);
            }
            _ => return None,
        }
        Some(())
    }

    fn hexagon(&mut self, x: f32) {
        let corners = [
            (0.0, 0.5),
            (x, 0.0),
            (1.0 - x, 0.0),
            (1.0, 0.5),
            (1.0 - x, 1.0),
            (x, 1.0),
        ];
        self.scaled(&corners, [x, 0.0, 1.0 - x, 1.0]);
    }

    fn arrows(&mut self, name: &str) -> Option<()> {
        let w = self.w.max(1e-3);
        let top = 0.5 - self.share(1, 0.5).clamp(0.0, 1.0) / 2.0;
        let (bottom, head) = (1.0 - top, self.length(2, 0.5, w) / w);
        let point = self.length(1, 0.5, w) / w;
        let neck = 1.0 - head;
        let right = [
            (neck, top),
            (neck, 0.0),
            (1.0, 0.5),
            (neck, 1.0),
            (neck, bottom),
        ];
        let room = head * top * 2.0;
        let (tail, left): (&[(f32, f32)], f32) = match name {
            "rightArrow" => (&[(0.0, bottom), (0.0, top)], 0.0),
            "notchedRightArrow" => (
                &[(0.0, bottom), (head - room, 0.5), (0.0, top)],
                head - room,
            ),
            "leftRightArrow" => (
                &[
                    (head, bottom),
                    (head, 1.0),
                    (0.0, 0.5),
                    (head, 0.0),
                    (head, top),
                ],
                head - room,
            ),
            "homePlate" | "chevron" => {
                let (neck, notch) = (1.0 - point, if name == "chevron" { point } else { 0.0 });
                let corners = [
                    (0.0, 0.0),
                    (neck, 0.0),
                    (1.0, 0.5),
                    (neck, 1.0),
                    (0.0, 1.0),
                    (notch, 0.5),
                ];
                self.scaled(&corners, [notch, 0.0, 1.0 - (point + notch) / 2.0, 1.0]);
                return Some(());
            }
            _ => return None,
        };
        self.scaled(&[&right, tail].concat(), [left, top, neck + room, bottom]);
        Some(())
    }

    fn stars(&mut self, name: &str) -> Option<()> {
        let points = name.strip_prefix("star")?.parse().ok()?;
        let usual = match points {
            4 => 0.125,
            5 => 0.191,
            6 => 0.289,
            7 => 0.346,
            10 => 0.425,
            8 | 12 | 16 | 24 | 32 => 0.375,
            _ => return None,
        };
        self.regular(points, Some(self.share(1, usual).clamp(0.0, 0.5) * 2.0));
        Some(())
    }

    /// With a point at the top, and stretched to fill the frame. A star has an `inner` radius.
    fn regular(&mut self, points: u8, inner: Option<f32>) {
        let at = |index: f32, radius: f32| {
            let (sin, cos) = (index * std::f32::consts::TAU / f32::from(points)).sin_cos();
            (radius * sin, -radius * cos)
        };
        let corners: Vec<_> = (0..points)
            .map(f32::from)
            .flat_map(|index| {
                [
                    Some(at(index, 1.0)),
                    inner.map(|inner| at(index + 0.5, inner)),
                ]
            })
            .flatten()
            .collect();
        let (right, bottom) = corners
            .iter()
            .fold((0.0, 0.0), |most, (x, y)| (x.max(most.0), y.max(most.1)));
        let fitted = |(x, y): (f32, f32)| (0.5 + x / right / 2.0, (y + 1.0) / (bottom + 1.0));
        let reach = inner.unwrap_or(0.85) * (1.0 - CORNER);
        let ((left, top), (right, bottom)) = (fitted((-reach, -reach)), fitted((reach, reach)));
        let corners: Vec<_> = corners.into_iter().map(fitted).collect();
        self.scaled(&corners, [left, top, right, bottom]);
    }

    fn connectors(&mut self, name: &str) -> Option<()> {
        let (w, h, start) = (self.w, self.h, (0.0, 0.0));
        let (x, y, last) = (
            w * self.share(1, 0.5),
            h * self.share(2, 0.5),
            w * self.share(3, 0.5),
        );
        let (kind, segments) = name.split_once("Connector").unwrap_or((name, ""));
        let corners: &[(f32, f32)] = match (kind, segments) {
            ("line" | "straight", _) => &[start, (w, h)],
            ("lineInv", _) => &[(0.0, h), (w, 0.0)],
            ("bent" | "curved", "2") => &[start, (w, 0.0), (w, h)],
            ("bent" | "curved", "3") => &[start, (x, 0.0), (x, h), (w, h)],
            ("bent" | "curved", "4") => &[start, (x, 0.0), (x, y), (w, y), (w, h)],
            ("bent" | "curved", "5") => &[start, (x, 0.0), (x, y), (last, y), (last, h), (w, h)],
            _ => return None,
        };
        if kind != "curved" {
            self.lines.through(corners);
            return Some(());
        }
        let halfway = |a: (f32, f32), b: (f32, f32)| ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
        self.lines.move_to(start);
        for (index, pair) in corners.windows(2).enumerate().skip(1) {
            let to = if index + 2 == corners.len() {
                pair[1]
            } else {
                halfway(pair[0], pair[1])
            };
            self.lines
                .curve_to(halfway(self.lines.at, pair[0]), halfway(pair[0], to), to);
        }
        Some(())
    }

    fn flowchart(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        match name.strip_prefix("flowChart")? {
            "InputOutput" => self.scaled(
                &[(0.0, 1.0), (0.2, 0.0), (1.0, 0.0), (0.8, 1.0)],
                [0.2, 0.0, 0.8, 1.0],
            ),
            "ManualInput" => self.scaled(
                &[(0.0, 0.2), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)],
                [0.0, 0.2, 1.0, 1.0],
            ),
            "ManualOperation" => self.scaled(
                &[(0.0, 0.0), (1.0, 0.0), (0.8, 1.0), (0.2, 1.0)],
                [0.2, 0.0, 0.8, 1.0],
            ),
            "OffpageConnector" => self.scaled(
                &[(0.0, 0.0), (1.0, 0.0), (1.0, 0.8), (0.5, 1.0), (0.0, 0.8)],
                [0.0, 0.0, 1.0, 0.8],
            ),
            "Merge" => self.scaled(
                &[(0.0, 0.0), (1.0, 0.0), (0.5, 1.0)],
                [0.25, 0.0, 0.75, 0.5],
            ),
            "Preparation" => self.hexagon(0.2),
            "MagneticDisk" => self.cylinder(h / 6.0),
            "PredefinedProcess" => {
                self.cornered([0.0; 4]);
                for x in [w / 8.0, w * 7.0 / 8.0] {
                    self.lines.through(&[(x, 0.0), (x, h)]);
                }
                self.inset(w / 8.0, 0.0);
            }
            "Terminator" => {
                let radii = (w * 0.161, h / 2.0);
                self.body
                    .through(&[(radii.0, 0.0), (w - radii.0, 0.0)])
                    .arc(radii, 270.0, 180.0);
                self.body
                    .line_to((radii.0, h))
                    .arc(radii, 90.0, 180.0)
                    .close();
                self.inset(radii.0 * CORNER, radii.1 * CORNER);
            }
            "Delay" => {
                self.body.through(&[(0.0, 0.0), (w / 2.0, 0.0)]).arc(
                    (w / 2.0, h / 2.0),
                    270.0,
                    180.0,
                );
                self.body.line_to((0.0, h)).close();
            }
            "Document" => {
                self.body.through(&[(0.0, 0.0), (w, 0.0), (w, h * 0.802)]);
                self.body
                    .curve_to((w / 2.0, h * 0.802), (w / 2.0, h * 1.108), (0.0, h * 0.934))
                    .close();
                self.text[3] = h * 0.802;
            }
            _ => return None,
        }
        Some(())
    }

    fn callouts(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        let (across, down) = (self.share(1, -0.208), self.share(2, 0.625));
        let (middle, tip) = ((w / 2.0, h / 2.0), (w * (0.5 + across), h * (0.5 + down)));
        let radius = match name {
            "wedgeRectCallout" => 0.0,
            "wedgeRoundRectCallout" => self.length(3, 1.0 / 6.0, w.min(h) / 6.0),
            "wedgeEllipseCallout" => {
                let start = (down * h).atan2(across * w).to_degrees() + 11.0;
                self.body.through(&[tip, on_ellipse(middle, middle, start)]);
                self.body.arc(middle, start, 338.0).close();
                self.inset(middle.0 * CORNER, middle.1 * CORNER);
                return Some(());
            }
            _ => return None,
        };
        // The pointer leaves the side that faces its tip, from the nearer half.
        let base = |toward: f32, side: f32| match toward > 0.0 {
            true => (side * 7.0 / 12.0, side * 10.0 / 12.0),
            false => (side * 2.0 / 12.0, side * 5.0 / 12.0),
        };
        let ((x1, x2), (y1, y2), level) =
            (base(across, w), base(down, h), across.abs() > down.abs());
        let sides = [
            (
                !level && down < 0.0,
                (x1, 0.0),
                (x2, 0.0),
                (w - radius, 0.0),
                270.0,
            ),
            (
                level && across > 0.0,
                (w, y1),
                (w, y2),
                (w, h - radius),
                0.0,
            ),
            (!level && down >= 0.0, (x2, h), (x1, h), (radius, h), 90.0),
            (
                level && across <= 0.0,
                (0.0, y2),
                (0.0, y1),
                (0.0, radius),
                180.0,
            ),
        ];
        self.body.move_to((radius, 0.0));
        for (points, from, to, end, angle) in sides {
            if points {
                self.body.line_to(from).line_to(tip).line_to(to);
            }
            self.body.line_to(end).arc((radius, radius), angle, 90.0);
        }
        self.body.close();
        self.inset(radius * CORNER, radius * CORNER);
        Some(())
    }
}
