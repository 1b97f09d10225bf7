//! What a shape is filled with, before its size and place are known.

use std::rc::Rc;

use crate::layout::display::{Gradient, Ink, Paint, Rect, Transform};

/// Word offers ten.
const MOST_STOPS: usize = 32;

/// Each colour after its place, from 0 to 1.
type Stops = Rc<[(f32, Ink)]>;

#[derive(Clone)]
pub struct Fill {
    /// A gradient's mean colour.
    pub ink: Ink,
    gradient: Option<(Stops, Course)>,
}

/// Which way a gradient runs.
#[derive(Clone, Copy)]
pub enum Course {
    /// At `degrees` clockwise from the right. A scaled angle is that in a square, so that 45 joins two corners.
    Straight { degrees: f32, is_scaled: bool },
    /// From a point, in shares of the width and the height, to the farthest corner.
    Outward(f32, f32),
}

impl From<Ink> for Fill {
    fn from(ink: Ink) -> Self {
        Fill {
            ink,
            gradient: None,
        }
    }
}

pub fn mean(inks: impl Iterator<Item = Ink>) -> Option<Ink> {
    let mut count = 1.0;
    inks.reduce(|sum, next| {
        count += 1.0;
        Ink {
            color: sum.color.mixed(next.color, 1.0 / count),
            opacity: sum.opacity + (next.opacity - sum.opacity) / count,
        }
    })
}

impl Fill {
    pub fn gradient(stops: impl Iterator<Item = (f32, Ink)>, course: Course) -> Option<Self> {
        let stops = stops.filter(|(at, _)| at.is_finite()).take(MOST_STOPS);
        let mut stops: Vec<_> = stops.map(|(at, ink)| (at.clamp(0.0, 1.0), ink)).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Fill {
            ink: mean(stops.iter().map(|(_, ink)| *ink))?,
            gradient: (stops.len() > 1).then(|| (stops.into(), course)),
        })
    }

    /// For a shape that fills `area`, and whose path has gone through `placed`.
    pub fn paint(&self, area: Rect, placed: Transform) -> Paint {
        let Some((stops, course)) = &self.gradient else {
            return Paint::Flat(self.ink);
        };
        let transform = placed
            .pre_translate(area.x, area.y)
            .pre_concat(course.across(area.width, area.height));
        let extent = (transform.sx * transform.sy - transform.kx * transform.ky).abs();
        match (1e-3..1e12).contains(&extent) && transform.is_finite() {
            true => Paint::Gradient(Box::new(Gradient {
                stops: stops.clone(),
                is_radial: matches!(course, Course::Outward(..)),
                transform,
            })),
            false => Paint::Flat(self.ink),
        }
    }
}

impl Course {
    /// From a gradient's coordinates to those of a box.
    fn across(self, width: f32, height: f32) -> Transform {
        let stretched = Transform::from_scale(width, height);
        match self {
            Course::Straight {
                degrees,
                is_scaled: true,
            } => stretched.pre_concat(straight(degrees, 1.0, 1.0)),
            Course::Straight { degrees, .. } => straight(degrees, width, height),
            Course::Outward(x, y) => {
                let (x, y) = (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
                let reach = x.max(1.0 - x).hypot(y.max(1.0 - y));
                stretched.pre_translate(x, y).pre_scale(reach, reach)
            }
        }
    }
}

/// Its first and last colours touch opposite corners.
fn straight(degrees: f32, width: f32, height: f32) -> Transform {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let length = width * cos.abs() + height * sin.abs();
    Transform::from_translate(width / 2.0, height / 2.0)
        .pre_rotate(degrees)
        .pre_scale(length, length)
        .pre_translate(-0.5, 0.0)
}
