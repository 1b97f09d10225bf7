//! Shapes that are made around an ellipse: signs, rings, gears and clouds.

use super::{CORNER, Sketch};
use crate::layout::drawing::geometry::on_ellipse;

impl Sketch<'_> {
    /// The point at `reach` times the way from the middle to the edge of a circle that is stretched to the frame.
    fn polar(&self, degrees: f32, reach: f32) -> (f32, f32) {
        let (sin, cos) = degrees.to_radians().sin_cos();
        (
            self.w / 2.0 * (1.0 + reach * cos),
            self.h / 2.0 * (1.0 + reach * sin),
        )
    }

    pub(super) fn radial(&mut self, name: &str) -> Option<()> {
        let (w, h) = (self.w, self.h);
        let middle = (w / 2.0, h / 2.0);
        match name {
            "flowChartOr" | "flowChartSummingJunction" => {
                self.body.ellipse(middle, middle);
                let first = if name == "flowChartOr" { 0.0 } else { 45.0 };
                for angle in [first, first + 90.0] {
                    let ends = [1.0, -1.0].map(|reach| self.polar(angle, reach));
                    self.lines.through(&ends);
                }
            }
            "smileyFace" => {
                self.body.ellipse(middle, middle);
                for x in [0.34, 0.66] {
                    self.lines
                        .ellipse((w * x, h * 0.35), (w * 0.052, h * 0.052));
                }
                let smile = self.share(1, 0.047).clamp(-0.047, 0.047);
                let y = h * (0.765 - smile);
                self.lines.move_to((w * 0.23, y));
                self.lines
                    .quad_to((w / 2.0, y + h * smile * 4.0), (w * 0.77, y));
            }
            "sun" => {
                self.body.ellipse(middle, (w / 4.0, h / 4.0));
                for angle in (0..8u8).map(|ray| f32::from(ray) * 45.0) {
                    let ray = [(-14.0, 0.61), (0.0, 1.0), (14.0, 0.61)];
                    let ray = ray.map(|(aside, reach)| self.polar(angle + aside, reach));
                    self.body.polygon(&ray);
                }
            }
            "noSmoking" => {
                let a = self.length(1, 0.1875, w.min(h) / 2.0);
                let radii = (middle.0 - a, middle.1 - a);
                let gap = (a / 2.0).atan2(radii.0.min(radii.1)).to_degrees();
                self.body.ellipse(middle, middle);
                for start in [0.0, 180.0].map(|half| half + h.atan2(w).to_degrees() + gap) {
                    self.body.move_to(on_ellipse(middle, radii, start));
                    self.body.arc(radii, start, 180.0 - 2.0 * gap).close();
                }
            }
            "teardrop" => {
                let reach = self.share(1, 1.0).clamp(0.0, 2.0);
                let tip = (middle.0 * (1.0 + reach), middle.1 * (1.0 - reach));
                self.body.move_to((w, middle.1)).arc(middle, 0.0, 270.0);
                self.body.quad_to(((middle.0 + tip.0) / 2.0, 0.0), tip);
                self.body
                    .quad_to((w, (middle.1 + tip.1) / 2.0), (w, middle.1))
                    .close();
            }
            "chord" => {
                let (start, sweep) = self.angles([(1, 45.0), (2, 270.0)]);
                self.body.move_to(on_ellipse(middle, middle, start));
                self.body.arc(middle, start, sweep).close();
            }
            "blockArc" => {
                let a = self.length(3, 0.25, w.min(h) / 2.0);
                self.band(self.angles([(1, 180.0), (2, 0.0)]), [0.0, a], None);
            }
            "circularArrow" => {
                let head = self.length(5, 0.125, w.min(h) / 4.0);
                let half = self.length(1, 0.125, head * 2.0) / 2.0;
                let turn = self.share(2, 11.4) / 0.6;
                let course = self.angles([(4, 180.0), (3, 341.0)]);
                self.band(course, [head - half, head + half], Some((head, turn)));
            }
            "gear6" => self.gear(6),
            "gear9" => self.gear(9),
            "cloud" => self.cloud(),
            "cloudCallout" => {
                self.cloud();
                let (across, down) = (self.share(1, -0.208), self.share(2, 0.625));
                let (tip, edge) = (2.0 * across.hypot(down), down.atan2(across).to_degrees());
                for (along, size) in [(1.0, 0.025), (0.65, 0.04), (0.25, 0.055)] {
                    let center = self.polar(edge, 1.0 + (tip - 1.0) * along);
                    self.body
                        .ellipse(center, (w.min(h) * size, w.min(h) * size));
                }
            }
            _ => return None,
        }
        self.inset(middle.0 * CORNER, middle.1 * CORNER);
        Some(())
    }

    /// Part of a ring between two depths from the edge. A head has half its width, and the angle that it covers.
    fn band(&mut self, (start, sweep): (f32, f32), depths: [f32; 2], head: Option<(f32, f32)>) {
        let (middle, end) = ((self.w / 2.0, self.h / 2.0), start + sweep);
        let radii = |depth: f32| (middle.0 - depth, middle.1 - depth);
        let at = |depth: f32, angle: f32| on_ellipse(middle, radii(depth), angle);
        self.body
            .move_to(at(depths[0], start))
            .arc(radii(depths[0]), start, sweep);
        if let Some((half, turn)) = head {
            self.body
                .line_to(at(0.0, end))
                .line_to(at(half, end + turn))
                .line_to(at(half * 2.0, end));
        }
        self.body
            .line_to(at(depths[1], end))
            .arc(radii(depths[1]), end, -sweep)
            .close();
    }

    fn gear(&mut self, teeth: u8) {
        const TOOTH: [(f32, f32); 4] = [(-0.3, 0.78), (-0.14, 1.0), (0.14, 1.0), (0.3, 0.78)];
        let step = 360.0 / f32::from(teeth);
        let corners = (0..teeth).flat_map(|tooth| {
            TOOTH.map(|(aside, reach)| self.polar((f32::from(tooth) + aside) * step - 90.0, reach))
        });
        let corners: Vec<_> = corners.collect();
        self.body.polygon(&corners);
    }

    fn cloud(&mut self) {
        const BILLOWS: [f32; 11] = [
            38.0, 27.0, 36.0, 30.0, 41.0, 26.0, 33.0, 39.0, 28.0, 32.0, 30.0,
        ];
        let mut from = 0.0;
        self.body.move_to(self.polar(from, 0.84));
        for width in BILLOWS {
            let to = from + width;
            let [first, second] = [from + 3.0, to - 3.0].map(|angle| self.polar(angle, 1.09));
            self.body.curve_to(first, second, self.polar(to, 0.84));
            from = to;
        }
        self.body.close();
    }
}
