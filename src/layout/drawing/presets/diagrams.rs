//! Connectors, flowchart symbols and callouts.

use super::{CORNER, Sketch};
use crate::layout::drawing::geometry::on_ellipse;

impl Sketch<'_> {
    pub(super) fn connectors(&mut self, name: &str) -> Option<()> {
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

    pub(super) fn flowchart(&mut self, name: &str) -> Option<()> {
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

    /// A box with a leader of one to three segments, whose handles give each point as down, then across.
    pub(super) fn line_callouts(&mut self, name: &str) -> Option<()> {
        let lower = name.to_ascii_lowercase();
        let (style, segments) = lower.split_once("callout")?;
        let usual: &[(f32, f32)] = match (style, segments) {
            ("" | "border" | "accent" | "accentborder", "1") => &[(-0.083, 0.188), (-0.383, 1.125)],
            (_, "2") => &[(-0.083, 0.188), (-0.167, 0.188), (-0.467, 1.125)],
            (_, "3") => &[
                (-0.083, 0.188),
                (-0.167, 0.188),
                (-0.167, 1.0),
                (-0.083, 1.13),
            ],
            _ => return None,
        };
        let points = (1..).step_by(2).zip(usual).map(|(handle, (x, y))| {
            (
                self.w * self.share(handle + 1, *x),
                self.h * self.share(handle, *y),
            )
        });
        let points: Vec<_> = points.collect();
        self.cornered([0.0; 4]);
        self.is_outlined = style.ends_with("border");
        self.lines.through(&points);
        if style.starts_with("accent") {
            self.lines
                .through(&[(points[0].0, 0.0), (points[0].0, self.h)]);
        }
        Some(())
    }

    pub(super) fn callouts(&mut self, name: &str) -> Option<()> {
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
