//! Where a shape lies in its group, and a group in its drawing.

use super::LONGEST;
use crate::layout::display::{Rect, Transform};

#[derive(Debug, Clone, Copy, Default)]
pub struct Frame {
    /// Before it is turned.
    pub rect: Rect,
    /// Degrees clockwise about its centre, after the flips.
    pub rotation: f32,
    pub flip_across: bool,
    pub flip_down: bool,
}

fn around(center: (f32, f32), width: f32, height: f32) -> Rect {
    Rect::new(
        center.0 - width / 2.0,
        center.1 - height / 2.0,
        width,
        height,
    )
}

impl Frame {
    pub fn new(rect: Rect) -> Self {
        Frame {
            rect,
            ..Frame::default()
        }
    }

    fn center(&self) -> (f32, f32) {
        let rect = self.rect;
        (rect.x + rect.width / 2.0, rect.y + rect.height / 2.0)
    }

    /// Its rectangle in its own coordinates.
    pub fn area(&self) -> Rect {
        Rect::new(0.0, 0.0, self.rect.width, self.rect.height)
    }

    /// From its own coordinates to its parent's. It never scales, so lines and text keep their size.
    pub fn transform(&self) -> Transform {
        let (x, y) = self.center();
        let sign = |flipped| if flipped { -1.0 } else { 1.0 };
        Transform::from_translate(x, y)
            .pre_rotate(self.rotation % 360.0)
            .pre_scale(sign(self.flip_across), sign(self.flip_down))
            .pre_translate(-self.rect.width / 2.0, -self.rect.height / 2.0)
    }

    pub fn is_sideways(&self) -> bool {
        (45.0..135.0).contains(&self.rotation.rem_euclid(180.0))
    }

    /// Its rectangle, turned by the nearest right angle.
    pub fn upright(&self) -> Rect {
        match self.is_sideways() {
            true => around(self.center(), self.rect.height, self.rect.width),
            false => self.rect,
        }
    }

    pub fn bounds(&self) -> Rect {
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        let Rect { width, height, .. } = self.rect;
        around(
            self.center(),
            width * cos.abs() + height * sin.abs(),
            width * sin.abs() + height * cos.abs(),
        )
    }
}

/// The coordinates of a group's children.
#[derive(Clone, Copy)]
pub struct Space {
    origin: (f32, f32),
    scale: (f32, f32),
    /// From the group's own coordinates, in points, to the drawing's.
    pub outer: Transform,
}

impl Space {
    /// `children` is the rectangle, in their coordinates, that fills `group`.
    pub fn new(group: &Frame, outer: Transform, children: Rect) -> Self {
        let scale = |own: f32, theirs: f32| if theirs == 0.0 { 1.0 } else { own / theirs };
        Space {
            origin: (children.x, children.y),
            scale: (
                scale(group.rect.width, children.width),
                scale(group.rect.height, children.height),
            ),
            outer: outer.pre_concat(group.transform()),
        }
    }

    pub fn place(&self, child: Frame) -> Frame {
        let ((x, y), (across, down)) = (child.center(), self.scale);
        let center = ((x - self.origin.0) * across, (y - self.origin.1) * down);
        let (across, down) = if child.is_sideways() {
            (down, across)
        } else {
            (across, down)
        };
        let side = |length: f32| length.abs().min(LONGEST);
        let (width, height) = (
            side(child.rect.width * across),
            side(child.rect.height * down),
        );
        Frame {
            rect: around(center, width, height),
            ..child
        }
    }
}
