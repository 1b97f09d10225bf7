//! Polygons, block arrows and stars.

use super::{CORNER, Sketch};

impl Sketch<'_> {
    pub(super) fn polygons(&mut self, name: &str) -> Option<()> {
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
            "decagon" => self.regular(10, None),
            "dodecagon" => self.regular(12, None),
            "corner" => {
                let (x, y) = (self.length(2, 0.5, w) / w, 1.0 - self.length(1, 0.5, h) / h);
                self.scaled(
                    &[
                        (0.0, 0.0),
                        (x, 0.0),
                        (x, y),
                        (1.0, y),
                        (1.0, 1.0),
                        (0.0, 1.0),
                    ],
                    [0.0, y, 1.0, 1.0],
                );
            }
            "halfFrame" => {
                let (x, y) = (
                    self.length(2, 1.0 / 3.0, w) / w,
                    self.length(1, 1.0 / 3.0, h) / h,
                );
                self.scaled(
                    &[
                        (0.0, 0.0),
                        (1.0, 0.0),
                        (1.0 - y, y),
                        (x, y),
                        (x, 1.0 - x),
                        (0.0, 1.0),
                    ],
                    [0.0, 0.0, 1.0, 1.0],
                );
            }
            "diagStripe" => {
                let a = self.share(1, 0.5).clamp(0.0, 1.0);
                let far = (1.0 + a) / 2.0;
                self.scaled(
                    &[(0.0, a), (a, 0.0), (1.0, 0.0), (0.0, 1.0)],
                    [0.0, 0.0, far, far],
                );
            }
            "rightArrowCallout" => {
                let head = self.length(2, 0.25, h / 2.0) / h;
                let stem = self.length(1, 0.25, head * h * 2.0) / h / 2.0;
                let neck = 1.0 - self.length(3, 0.25, w) / w;
                let edge = self.share(4, 0.65).min(neck).max(0.0);
                let upper = [
                    (0.0, 0.0),
                    (edge, 0.0),
                    (edge, 0.5 - stem),
                    (neck, 0.5 - stem),
                    (neck, 0.5 - head),
                    (1.0, 0.5),
                ];
                let lower = upper.into_iter().rev().map(|(x, y)| (x, 1.0 - y));
                self.scaled(
                    &Vec::from_iter(upper.into_iter().chain(lower)),
                    [0.0, 0.0, edge, 1.0],
                );
            }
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

    pub(super) fn hexagon(&mut self, x: f32) {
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

    pub(super) fn arrows(&mut self, name: &str) -> Option<()> {
        let w = self.w.max(1e-3);
        let top = 0.5 - self.share(1, 0.5).clamp(0.0, 1.0) / 2.0;
        let longest = if name == "leftRightArrow" { w / 2.0 } else { w };
        let (bottom, head) = (1.0 - top, self.length(2, 0.5, longest) / w);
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
            "stripedRightArrow" => {
                let unit = w.min(self.h) / 32.0;
                for (from, to) in [(0.0, unit), (unit * 2.0, unit * 4.0)] {
                    let (top, bottom) = (top * self.h, bottom * self.h);
                    self.body
                        .polygon(&[(from, top), (to, top), (to, bottom), (from, bottom)]);
                }
                let start = unit * 5.0 / w;
                (&[(start, bottom), (start, top)], start)
            }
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

    pub(super) fn stars(&mut self, name: &str) -> Option<()> {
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
}
