//! The outline of a shape, and a pen to draw one with.

use std::f32::consts::{FRAC_PI_2, TAU};

use tiny_skia::{Path, PathBuilder};

use crate::layout::display::Rect;

pub struct Contour {
    pub path: Path,
    pub filled: bool,
    pub stroked: bool,
}

pub struct Geometry {
    pub contours: Vec<Contour>,
    /// Where its text goes.
    pub text: Rect,
}

impl Geometry {
    /// What a picture in it is cut to. `None` for a rectangle.
    pub fn cutout(&self) -> Option<Path> {
        let mut all = PathBuilder::new();
        for contour in self.contours.iter().filter(|contour| contour.filled) {
            all.push_path(&contour.path);
        }
        all.finish().filter(|_| !self.is_rectangular())
    }

    fn is_rectangular(&self) -> bool {
        self.contours.iter().all(|Contour { path, .. }| {
            let bounds = path.bounds();
            let is_corner = |point: &tiny_skia::Point| {
                [bounds.left(), bounds.right()].contains(&point.x)
                    && [bounds.top(), bounds.bottom()].contains(&point.y)
            };
            path.points().iter().all(is_corner)
        })
    }
}

pub struct Pen {
    builder: PathBuilder,
    pub at: (f32, f32),
    start: (f32, f32),
}

impl Default for Pen {
    fn default() -> Self {
        Pen {
            // Unlike `default`, this begins a path that lacks a first move at the origin.
            builder: PathBuilder::new(),
            at: (0.0, 0.0),
            start: (0.0, 0.0),
        }
    }
}

impl Pen {
    pub fn is_empty(&self) -> bool {
        self.builder.is_empty()
    }

    pub fn move_to(&mut self, to: (f32, f32)) -> &mut Self {
        self.builder.move_to(to.0, to.1);
        (self.at, self.start) = (to, to);
        self
    }

    pub fn line_to(&mut self, to: (f32, f32)) -> &mut Self {
        self.builder.line_to(to.0, to.1);
        self.at = to;
        self
    }

    pub fn quad_to(&mut self, by: (f32, f32), to: (f32, f32)) -> &mut Self {
        self.builder.quad_to(by.0, by.1, to.0, to.1);
        self.at = to;
        self
    }

    pub fn curve_to(&mut self, a: (f32, f32), b: (f32, f32), to: (f32, f32)) -> &mut Self {
        self.builder.cubic_to(a.0, a.1, b.0, b.1, to.0, to.1);
        self.at = to;
        self
    }

    pub fn through(&mut self, points: &[(f32, f32)]) -> &mut Self {
        for (index, point) in points.iter().enumerate() {
            match index {
                0 => self.move_to(*point),
                _ => self.line_to(*point),
            };
        }
        self
    }

    pub fn polygon(&mut self, points: &[(f32, f32)]) -> &mut Self {
        self.through(points).close()
    }

    pub fn close(&mut self) -> &mut Self {
        self.builder.close();
        self.at = self.start;
        self
    }

    /// Along an ellipse on which the pen lies at `start`. Angles are degrees clockwise, as seen from the centre.
    pub fn arc(&mut self, radii: (f32, f32), start: f32, sweep: f32) -> &mut Self {
        let sweep = sweep.clamp(-360.0, 360.0);
        let from = parameter(radii, start);
        let turn = parameter(radii, start + sweep) - from;
        let turn = turn + ((sweep.to_radians() - turn) / TAU).round() * TAU;
        let center = (
            self.at.0 - radii.0 * from.cos(),
            self.at.1 - radii.1 * from.sin(),
        );
        let steps = (turn.abs() / FRAC_PI_2 - 0.001).ceil();
        let step = turn / steps;
        let reach = (step / 4.0).tan() * 4.0 / 3.0;
        let point = |angle: f32, along: f32| {
            let (sin, cos) = angle.sin_cos();
            (
                center.0 + radii.0 * (cos - along * sin),
                center.1 + radii.1 * (sin + along * cos),
            )
        };
        for index in 0..steps as u8 {
            let angle = from + step * f32::from(index);
            self.curve_to(
                point(angle, reach),
                point(angle + step, -reach),
                point(angle + step, 0.0),
            );
        }
        self
    }

    pub fn ellipse(&mut self, center: (f32, f32), radii: (f32, f32)) -> &mut Self {
        self.move_to((center.0 - radii.0, center.1))
            .arc(radii, 180.0, 360.0)
            .close()
    }

    /// What it has drawn so far, scaled. It starts afresh.
    pub fn lift(
        &mut self,
        by: tiny_skia::Transform,
        filled: bool,
        stroked: bool,
    ) -> Option<Contour> {
        let path = std::mem::replace(&mut self.builder, PathBuilder::new())
            .finish()?
            .transform(by)?;
        Some(Contour {
            path,
            filled,
            stroked,
        })
    }
}

fn parameter(radii: (f32, f32), degrees: f32) -> f32 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    (radii.0.max(1e-6) * sin).atan2(radii.1.max(1e-6) * cos)
}

/// The point of an ellipse that is seen from its centre at an angle.
pub fn on_ellipse(center: (f32, f32), radii: (f32, f32), degrees: f32) -> (f32, f32) {
    let (sin, cos) = parameter(radii, degrees).sin_cos();
    (center.0 + radii.0 * cos, center.1 + radii.1 * sin)
}
