//! The figures that GDI draws, as paths.

use std::f32::consts::{FRAC_PI_2, TAU};

use tiny_skia::{Path, PathBuilder, Point, Rect};

use super::device::{Device, Paint};
use super::record::Played;

#[derive(Clone, Copy, PartialEq)]
pub enum Arc {
    Open,
    Chord,
    Pie,
}

pub fn rectangle(corners: [Point; 2]) -> Option<Path> {
    Rect::from_points(&corners).map(PathBuilder::from_rect)
}

pub fn ellipse(corners: [Point; 2]) -> Option<Path> {
    PathBuilder::from_oval(Rect::from_points(&corners)?)
}

/// Goes on along an ellipse from the angle `from`, where the path is.
fn sweep(path: &mut PathBuilder, centre: Point, radii: Point, from: f32, by: f32) {
    let steps = (by.abs() / FRAC_PI_2).ceil().max(1.0);
    let step = by / steps;
    let handle = 4.0 / 3.0 * (step / 4.0).tan();
    let at = |angle: f32, along: f32| {
        let (sin, cos) = angle.sin_cos();
        Point::from_xy(
            centre.x + radii.x * (cos - along * sin),
            centre.y + radii.y * (sin + along * cos),
        )
    };
    for index in 0..steps as u8 {
        let start = from + step * f32::from(index);
        let (a, b, to) = (
            at(start, handle),
            at(start + step, -handle),
            at(start + step, 0.0),
        );
        path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
    }
}

/// `corner` is the size of the ellipse that rounds it.
pub fn rounded(corners: [Point; 2], corner: Point) -> Option<Path> {
    let rect = Rect::from_points(&corners)?;
    let radii = Point::from_xy(
        corner.x.abs().min(rect.width()) / 2.0,
        corner.y.abs().min(rect.height()) / 2.0,
    );
    let (left, right) = (rect.left() + radii.x, rect.right() - radii.x);
    let (top, bottom) = (rect.top() + radii.y, rect.bottom() - radii.y);
    let mut path = PathBuilder::new();
    path.move_to(rect.right(), top);
    for (quarter, (x, y)) in
        (0u8..).zip([(right, bottom), (left, bottom), (left, top), (right, top)])
    {
        let angle = f32::from(quarter) * FRAC_PI_2;
        path.line_to(x + radii.x * angle.cos(), y + radii.y * angle.sin());
        sweep(&mut path, Point::from_xy(x, y), radii, angle, FRAC_PI_2);
    }
    path.close();
    path.finish()
}

fn extend(path: &mut PathBuilder, points: &[Point], are_curves: bool) {
    match are_curves {
        true => {
            for [a, b, to] in points.as_chunks().0 {
                path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y);
            }
        }
        false => {
            for to in points {
                path.line_to(to.x, to.y);
            }
        }
    }
}

impl Device {
    /// Each of `counts` says how many of the points make the next line or polygon.
    pub fn polygons(&mut self, mut points: &[Point], counts: &[u32], paint: Paint) -> Played {
        let mut path = PathBuilder::new();
        for count in counts {
            if let Some([first, rest @ ..]) = points.split_off(..*count as usize) {
                path.move_to(first.x, first.y);
                extend(&mut path, rest, false);
                if paint != Paint::Line {
                    path.close();
                }
            }
        }
        self.draw(path.finish(), paint)
    }

    pub fn curves(&mut self, points: &[Point]) -> Played {
        let mut path = PathBuilder::new();
        if let [first, rest @ ..] = points {
            path.move_to(first.x, first.y);
            extend(&mut path, rest, true);
        }
        self.draw(path.finish(), Paint::Line)
    }

    pub fn move_to(&mut self, mut to: Point) {
        self.state.position = to;
        if self.is_recording {
            self.to_picture().map_point(&mut to);
            self.path.move_to(to.x, to.y);
        }
    }

    /// Goes on from the current position.
    pub fn line_through(&mut self, points: &[Point], are_curves: bool) -> Played {
        let mut all = [&[self.state.position], points].concat();
        self.state.position = all[all.len() - 1];
        self.to_picture().map_points(&mut all);
        let mut alone = PathBuilder::new();
        let path = if self.is_recording {
            &mut self.path
        } else {
            &mut alone
        };
        if path.is_empty() {
            path.move_to(all[0].x, all[0].y);
        }
        extend(path, &all[1..], are_curves);
        match self.is_recording {
            true => Ok(()),
            false => self.paint(alone.finish(), Paint::Line),
        }
    }

    /// The arc runs between the rays from its centre to the two `ends`.
    pub fn arc(&mut self, corners: [Point; 2], ends: [Point; 2], kind: Arc) -> Played {
        let Some(rect) = Rect::from_points(&corners) else {
            return Ok(());
        };
        let radii = Point::from_xy(rect.width() / 2.0, rect.height() / 2.0);
        let centre = Point::from_xy(rect.left() + radii.x, rect.top() + radii.y);
        let [from, to] =
            ends.map(|end| ((end.y - centre.y) * radii.x).atan2((end.x - centre.x) * radii.y));
        // The direction is as it is seen, whichever way the axes run.
        let by = self.to_picture();
        let sign = if self.state.arcs_run_clockwise == (by.sx * by.sy > by.kx * by.ky) {
            1.0
        } else {
            -1.0
        };
        let length = Some((sign * (to - from)).rem_euclid(TAU)).filter(|length| *length > 0.0);
        let mut path = PathBuilder::new();
        path.move_to(
            centre.x + radii.x * from.cos(),
            centre.y + radii.y * from.sin(),
        );
        sweep(&mut path, centre, radii, from, sign * length.unwrap_or(TAU));
        if kind == Arc::Pie {
            path.line_to(centre.x, centre.y);
        }
        if kind == Arc::Open {
            return self.draw(path.finish(), Paint::Line);
        }
        path.close();
        self.draw(path.finish(), Paint::Both)
    }
}
