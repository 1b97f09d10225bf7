//! Marks that invert what is under them, which no page can do.
//!
//! Office fills a shape with a gradient or a picture in three steps: it inverts with the fill, paints the shape in
//! black, and inverts again, which restores all that is outside the shape. That comes to the fill, clipped to the shape.

use std::rc::Rc;

use tiny_skia::PathBuilder;

use super::{Clip, Mark, Metafile};
use crate::document::color::Color;

#[derive(Default)]
pub struct Inversion {
    /// The first step, held back until it is known what follows.
    held: Vec<(Mark, Rc<Clip>)>,
    /// How many marks the picture had before it.
    start: usize,
    /// How many marks of the third step are still to come.
    awaited: usize,
}

fn is_mask(mark: &Mark) -> bool {
    matches!(mark, Mark::Shape(shape) if shape.fill == Some((Color::BLACK, 1.0)))
}

impl Inversion {
    pub fn add(&mut self, picture: &mut Metafile, mark: Mark, clip: Rc<Clip>, inverts: bool) {
        if !inverts {
            self.awaited = 0;
            if !is_mask(&mark) {
                self.release(picture);
            }
            picture.marks.push((mark, clip));
        } else if self.awaited > 0 {
            self.awaited -= 1;
        } else if self.held.is_empty() || self.start == picture.marks.len() {
            self.start = picture.marks.len();
            self.held.push((mark, clip));
        } else {
            self.awaited = self.held.len() - 1;
            self.fill_mask(picture);
        }
    }

    fn fill_mask(&mut self, picture: &mut Metafile) {
        let mut outline = PathBuilder::new();
        for (mask, _) in picture.marks.drain(self.start..) {
            if let Mark::Shape(shape) = mask {
                outline.push_path(&shape.path);
            }
        }
        let clip = Rc::new(self.held[0].1.within(outline.finish()));
        let fill = self.held.drain(..).map(|(mark, _)| (mark, clip.clone()));
        picture.marks.extend(fill);
    }

    /// What was held back is no fill. A bitmap is then an icon over its mask, and a shape is left out.
    pub fn release(&mut self, picture: &mut Metafile) {
        if self.held.is_empty() {
            return;
        }
        let count = self.held.len();
        self.held
            .retain(|(mark, _)| matches!(mark, Mark::Bitmap(..)));
        if self.held.len() < count {
            picture.approximations.insert("inverted colours");
        }
        picture
            .marks
            .splice(self.start..self.start, self.held.drain(..));
    }
}
