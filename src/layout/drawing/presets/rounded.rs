//! Boxes with shaped corners, ellipses, arcs and brackets.

use super::{CORNER, Sketch};
use crate::layout::drawing::geometry::on_ellipse;

impl Sketch<'_> {
    pub(super) fn boxes(&mut self, name: &str) -> Option<()> {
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
            "snip2DiagRect" => {
                let (a, b) = (self.length(1, 0.0, half), self.length(2, 1.0 / 6.0, half));
                self.cornered([-a, -b, -a, -b]);
            }
            "snipRoundRect" => self.cornered([a, -self.length(2, 1.0 / 6.0, half), 0.0, 0.0]),
            "plaque" => {
                self.body.move_to((0.0, a));
                for (end, angle) in [
                    ((w - a, 0.0), 90.0),
                    ((w, h - a), 180.0),
                    ((a, h), 270.0),
                    ((0.0, a), 0.0),
                ] {
                    self.body.arc((a, a), angle, -90.0).line_to(end);
                }
                self.body.close();
                self.inset(a * (1.0 - CORNER), a * (1.0 - CORNER));
            }
            "bevel" => {
                let a = self.length(1, 0.125, half);
                let inner = [(a, a), (w - a, a), (w - a, h - a), (a, h - a)];
                self.cornered([0.0; 4]);
                self.lines.polygon(&inner);
                for (outer, inner) in [(0.0, 0.0), (w, 0.0), (w, h), (0.0, h)]
                    .into_iter()
                    .zip(inner)
                {
                    self.lines.through(&[outer, inner]);
                }
                self.inset(a, a);
            }
            "horizontalScroll" | "verticalScroll" => self.scroll(name == "verticalScroll"),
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

    pub(super) fn curves(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        let middle = (w / 2.0, h / 2.0);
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
                let (start, sweep) = self.angles([(1, 270.0), (2, 0.0)]);
                self.lines
                    .move_to(on_ellipse(middle, middle, start))
                    .arc(middle, start, sweep);
            }
            "pie" => {
                let (start, sweep) = self.angles([(1, 0.0), (2, 270.0)]);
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
            "bracePair" => {
                let a = self.length(1, 1.0 / 12.0, w.min(h) / 4.0);
                for (edge, inward) in [(0.0, a), (w, -a)] {
                    let (x, end, y) = (edge + inward, edge + 2.0 * inward, h / 2.0);
                    self.lines
                        .move_to((end, 0.0))
                        .quad_to((x, 0.0), (x, a))
                        .line_to((x, y - a));
                    self.lines
                        .quad_to((x, y), (edge, y))
                        .quad_to((x, y), (x, y + a));
                    self.lines.line_to((x, h - a)).quad_to((x, h), (end, h));
                }
                self.inset(a * (1.0 + CORNER), a * CORNER);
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

    /// A sheet with a roll at each end.
    fn scroll(&mut self, is_upright: bool) {
        let a = self.length(1, 0.125, self.w.min(self.h) / 4.0);
        let (long, wide) = if is_upright {
            (self.h, self.w)
        } else {
            (self.w, self.h)
        };
        let at = |along: f32, across: f32| {
            if is_upright {
                (wide - across, along)
            } else {
                (along, across)
            }
        };
        let (far, near) = (wide - a, long - a);
        let (first, second) = match is_upright {
            true => ([0.0, far], [a, wide]),
            false => ([a, wide], [0.0, far]),
        };
        let bulge = a * 0.6;
        let body = &mut self.body;
        body.move_to(at(0.0, first[0] + bulge));
        body.quad_to(at(0.0, first[0]), at(a / 2.0, first[0]))
            .line_to(at(a, first[0]));
        body.line_to(at(a, a))
            .line_to(at(near, a))
            .line_to(at(near, second[0] + bulge));
        body.quad_to(
            at(near + a / 2.0, second[0] - bulge),
            at(long, second[0] + bulge),
        );
        body.line_to(at(long, second[1] - bulge));
        body.quad_to(at(long, second[1]), at(near + a / 2.0, second[1]))
            .line_to(at(near, second[1]));
        body.line_to(at(near, far))
            .line_to(at(a, far))
            .line_to(at(a, first[1] - bulge));
        body.quad_to(at(a / 2.0, first[1] + bulge), at(0.0, first[1] - bulge))
            .close();
        for along in [a, near] {
            self.lines.through(&[at(along, a), at(along, far)]);
        }
        self.inset(a, a);
    }

    pub(super) fn cylinder(&mut self, rim: f32) {
        let (w, h, radii) = (self.w, self.h, (self.w / 2.0, rim));
        self.body.move_to((0.0, rim)).arc(radii, 180.0, 180.0);
        self.body
            .line_to((w, h - rim))
            .arc(radii, 0.0, 180.0)
            .close();
        self.lines.move_to((w, rim)).arc(radii, 0.0, 180.0);
        self.text = [0.0, rim * 2.0, w, h - rim];
    }
}
