//! Text in a shape.

use super::LONGEST;
use super::frame::Frame;
use crate::layout::display::{Item, Rect, Transform};
use crate::layout::host::Inset;
use crate::resolve::format::Sides;

pub const USUAL_INSETS: Sides<f32> = [3.6, 7.2, 3.6, 7.2];

#[derive(Clone, Copy)]
pub struct TextBox {
    pub insets: Sides<f32>,
    /// The share of the spare height that goes above the text.
    pub lowered: f32,
    pub wraps: bool,
    /// The shape takes the size of its text.
    pub fits: bool,
    /// Degrees clockwise: 0, 90 or 270.
    pub turn: f32,
    /// What does not fit is hidden.
    pub clips: bool,
}

/// Text turns with its shape, but is never mirrored.
pub fn readable(transform: Transform, frame: &Frame) -> Transform {
    match transform.sx * transform.sy < transform.kx * transform.ky {
        true => transform
            .pre_translate(frame.rect.width, 0.0)
            .pre_scale(-1.0, 1.0),
        false => transform,
    }
}

impl TextBox {
    /// The frame of the text within a shape's text area: its width is along the lines.
    fn inner(&self, area: Rect) -> Frame {
        let [top, right, bottom, left] = self.insets.map(|inset| inset.clamp(-LONGEST, LONGEST));
        let frame = Frame {
            rotation: self.turn,
            ..Frame::new(Rect::new(
                area.x + left,
                area.y + top,
                area.width - left - right,
                area.height - top - bottom,
            ))
        };
        Frame {
            rect: frame.upright(),
            ..frame
        }
    }

    pub fn measure(&self, area: Rect) -> Option<f32> {
        self.wraps.then(|| self.inner(area).rect.width.max(1.0))
    }

    /// Resizes a shape whose text area is `area`, if it is one that fits its text.
    pub fn fit(&self, text: &Inset, area: Rect, frame: &mut Frame) {
        if !self.fits {
            return;
        }
        let inner = self.inner(area);
        let along = if self.wraps {
            0.0
        } else {
            text.width - inner.rect.width
        };
        let across = text.ascent + text.descent - inner.rect.height;
        let (wider, taller) = if inner.is_sideways() {
            (across, along)
        } else {
            (along, across)
        };
        frame.rect.width = (frame.rect.width + wider).clamp(0.0, LONGEST);
        frame.rect.height = (frame.rect.height + taller).clamp(0.0, LONGEST);
    }

    pub fn place(&self, text: Inset, area: Rect, frame: &Frame, transform: Transform) -> Item {
        let inner = self.inner(area);
        let spare = inner.rect.height - text.ascent - text.descent;
        let hidden = self.clips && spare < -0.01;
        let x = if self.wraps {
            0.0
        } else {
            (inner.rect.width - text.width) / 2.0
        };
        let y = if hidden { 0.0 } else { spare * self.lowered };
        let placed = inner.transform().pre_translate(x, y + text.ascent);
        let text = Item::group(placed, None, text.items);
        Item::group(
            readable(transform, frame),
            hidden.then_some(frame.area()),
            [text],
        )
    }
}
