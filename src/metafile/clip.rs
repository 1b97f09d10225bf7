//! The part of the picture that the next mark may touch.

use std::rc::Rc;

use tiny_skia::{Path, PathBuilder, Rect};

/// Each costs a painter a mask, so the oldest gives way.
const MOST_OUTLINES: usize = 6;

/// What is in `bounds` and in every outline.
#[derive(Clone)]
pub struct Clip {
    /// `None` if nothing shows.
    pub bounds: Option<Rect>,
    pub outlines: Vec<Rc<Path>>,
}

impl Clip {
    pub(super) fn of(bounds: Rect) -> Self {
        Clip {
            bounds: Some(bounds),
            outlines: Vec::new(),
        }
    }

    pub(super) fn within(&self, outline: Option<Path>) -> Self {
        let own = outline.as_ref().map(Path::bounds);
        let mut clip = Clip {
            bounds: self
                .bounds
                .zip(own)
                .and_then(|(all, own)| all.intersect(&own)),
            outlines: self.outlines.clone(),
        };
        clip.outlines
            .extend(outline.filter(|own| !is_rectangle(own)).map(Rc::new));
        clip.outlines
            .drain(..clip.outlines.len().saturating_sub(MOST_OUTLINES));
        clip
    }

    /// The holes wind clockwise, and do not overlap.
    pub(super) fn without(&self, holes: Option<Path>) -> Self {
        let Some((all, holes)) = self.bounds.zip(holes) else {
            return self.clone();
        };
        let all = all.join(&holes.bounds()).unwrap_or(all);
        let mut outline = PathBuilder::new();
        outline.move_to(all.left(), all.top());
        outline.line_to(all.left(), all.bottom());
        outline.line_to(all.right(), all.bottom());
        outline.line_to(all.right(), all.top());
        outline.close();
        outline.push_path(&holes);
        self.within(outline.finish())
    }
}

pub fn is_rectangle(path: &Path) -> bool {
    let (points, bounds) = (path.points(), path.bounds());
    let is_corner = |point: &tiny_skia::Point| {
        [bounds.left(), bounds.right()].contains(&point.x)
            && [bounds.top(), bounds.bottom()].contains(&point.y)
    };
    let is_level = |pair: &[tiny_skia::Point]| pair[0].x == pair[1].x || pair[0].y == pair[1].y;
    (4..=5).contains(&points.len())
        && points.iter().all(is_corner)
        && points.windows(2).all(is_level)
}
