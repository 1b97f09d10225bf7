//! GDI's device context: the state that records set, and the marks that they make with it.

use std::collections::BTreeSet;
use std::rc::Rc;

use tiny_skia::{Path, PathBuilder, Point, Rect, Transform};

use super::clip::Clip;
use super::inversion::Inversion;
use super::objects::{Brush, Font, Object, Pen};
use super::record::Played;
use super::{Line, Mark, Metafile, Shape};
use crate::document::color::Color;
use crate::limits::Limits;
use crate::package::picture::Fault;

const MOST_MARKS: usize = 200_000;
const MOST_SAVED: usize = 4096;

/// In points.
const HAIRLINE: f32 = 0.35;

/// The share of a hatched area that its lines cover.
const HATCH_OPACITY: f32 = 0.25;

/// The mix that inverts.
const XOR: u32 = 7;

const TEXT_MODE: u32 = 1;
const ISOTROPIC: u32 = 7;
pub const ANISOTROPIC: u32 = 8;

/// An origin and an extent.
#[derive(Clone, Copy)]
pub struct Space {
    pub origin: Point,
    pub extent: Point,
}

#[derive(Clone)]
pub struct State {
    pub pen: Pen,
    pub brush: Brush,
    pub font: Rc<Font>,
    pub text_color: Color,
    pub text_alignment: u32,
    pub background: Color,
    pub is_opaque: bool,
    pub fills_overlaps: bool,
    /// How a pen or a brush combines with what is there already.
    pub mix: u32,
    pub arcs_run_clockwise: bool,
    pub position: Point,
    pub world: Transform,
    pub map_mode: u32,
    pub window: Space,
    pub viewport: Space,
    pub clip: Rc<Clip>,
    /// What resetting the clip goes back to.
    pub outer_clip: Rc<Clip>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    Line,
    Fill,
    Both,
}

pub struct Device {
    pub state: State,
    saved: Vec<State>,
    /// The picture, in points.
    pub frame: Rect,
    /// From the device's pixels to points.
    pub output: Transform,
    pub pixels_a_millimetre: Point,
    /// The path that figures are added to, in points, while `is_recording`.
    pub path: PathBuilder,
    pub is_recording: bool,
    pub limits: Limits,
    /// Of all the bitmaps so far.
    pub pixels: u64,
    picture: Metafile,
    inversion: Inversion,
    marks: usize,
}

impl Device {
    pub fn new(frame: Rect, limits: Limits) -> Self {
        let clip = Rc::new(Clip::of(frame));
        let space = Space {
            origin: Point::zero(),
            extent: Point::from_xy(1.0, 1.0),
        };
        Device {
            state: State {
                pen: Pen::solid(Color::BLACK),
                brush: Brush::Solid(Color::WHITE),
                font: Rc::default(),
                text_color: Color::BLACK,
                text_alignment: 0,
                background: Color::WHITE,
                is_opaque: true,
                fills_overlaps: false,
                mix: 13,
                arcs_run_clockwise: false,
                position: Point::zero(),
                world: Transform::identity(),
                map_mode: TEXT_MODE,
                window: space,
                viewport: space,
                outer_clip: clip.clone(),
                clip,
            },
            saved: Vec::new(),
            frame,
            output: Transform::identity(),
            pixels_a_millimetre: Point::from_xy(1.0, 1.0),
            path: PathBuilder::new(),
            is_recording: false,
            limits,
            pixels: 0,
            inversion: Inversion::default(),
            marks: 0,
            picture: Metafile {
                marks: Vec::new(),
                approximations: BTreeSet::new(),
            },
        }
    }

    pub fn finish(mut self) -> Metafile {
        self.inversion.release(&mut self.picture);
        self.picture
    }

    /// Fills the picture with this part of the device.
    pub fn show(&mut self, origin: Point, extent: Point) -> Played {
        self.output = Transform::from_scale(
            self.frame.width() / extent.x,
            self.frame.height() / extent.y,
        )
        .pre_translate(-origin.x, -origin.y);
        match self.output.is_finite() {
            true => Ok(()),
            false => Err(Fault::damaged("it has no size")),
        }
    }

    pub fn approximate(&mut self, what: &'static str) {
        self.picture.approximations.insert(what);
    }

    pub fn save(&mut self) -> Played {
        if self.saved.len() == MOST_SAVED {
            return Err(Fault::damaged("it saves its state without end"));
        }
        self.saved.push(self.state.clone());
        Ok(())
    }

    /// A negative level counts back from the latest.
    pub fn restore(&mut self, level: f32) {
        let index = if level < 0.0 {
            self.saved.len() as f32 + level
        } else {
            level - 1.0
        };
        if (0.0..self.saved.len() as f32).contains(&index) {
            self.state = self.saved.swap_remove(index as usize);
            self.saved.truncate(index as usize);
        }
    }

    pub fn select(&mut self, object: &Object) {
        match object {
            Object::Pen(pen) => self.state.pen = *pen,
            Object::Brush(brush) => self.state.brush = *brush,
            Object::Font(font) => self.state.font = font.clone(),
            Object::Other => {}
        }
    }

    /// From logical units to the device's pixels.
    pub fn to_device(&self) -> Transform {
        let State {
            window, viewport, ..
        } = self.state;
        let metric = |millimetres: f32| {
            let pixels = self.pixels_a_millimetre;
            (millimetres * pixels.x, -millimetres * pixels.y)
        };
        let (across, down) = (
            viewport.extent.x / window.extent.x,
            viewport.extent.y / window.extent.y,
        );
        let (across, down) = match self.state.map_mode {
            2 => metric(0.1),
            3 => metric(0.01),
            4 => metric(0.254),
            5 => metric(0.0254),
            6 => metric(25.4 / 1440.0),
            ISOTROPIC => {
                let least = across.abs().min(down.abs());
                (least.copysign(across), least.copysign(down))
            }
            ANISOTROPIC => (across, down),
            _ => (1.0, 1.0),
        };
        Transform::from_translate(viewport.origin.x, viewport.origin.y)
            .pre_scale(across, down)
            .pre_translate(-window.origin.x, -window.origin.y)
            .pre_concat(self.state.world)
    }

    /// From logical units to points.
    pub fn to_picture(&self) -> Transform {
        self.output.pre_concat(self.to_device())
    }

    pub fn add(&mut self, mark: Mark, inverts: bool) -> Played {
        self.marks += 1;
        if self.marks > MOST_MARKS {
            return Err(Fault(format!("has more than {MOST_MARKS} shapes")));
        }
        self.inversion
            .add(&mut self.picture, mark, self.state.clip.clone(), inverts);
        Ok(())
    }

    /// The colour that the mix makes of a pen's or a brush's. `None` if it leaves the picture as it is.
    fn mixed(&mut self, color: Color) -> Option<Color> {
        match self.state.mix {
            1 => Some(Color::BLACK),
            16 => Some(Color::WHITE),
            13 | XOR => Some(color),
            11 => None,
            9 => Some(color).filter(|own| *own != Color::WHITE),
            15 => Some(color).filter(|own| *own != Color::BLACK),
            _ => {
                self.approximate("inverted colours");
                None
            }
        }
    }

    pub fn ink(&mut self, brush: Brush) -> Option<(Color, f32)> {
        if matches!(brush, Brush::Hatched(_) | Brush::Pattern(_)) {
            self.approximate("patterns");
        }
        match brush {
            Brush::Hollow => None,
            Brush::Solid(color) | Brush::Pattern(color) => Some((color, 1.0)),
            Brush::Hatched(color) if self.state.is_opaque => {
                Some((self.state.background.mixed(color, HATCH_OPACITY), 1.0))
            }
            Brush::Hatched(color) => Some((color, HATCH_OPACITY)),
        }
    }

    fn line(&mut self) -> Option<Line> {
        let pen = Some(self.state.pen).filter(|pen| pen.draws())?;
        let by = self.to_picture();
        let scale = (by.sx * by.sy - by.kx * by.ky).abs().sqrt();
        let width = (pen.width.abs() * scale).max(HAIRLINE);
        Some(Line {
            color: self.mixed(pen.color)?,
            width,
            dash: pen
                .dash()
                .map(|dash| dash.map(|length| length * width.max(0.75))),
            is_round: pen.is_round() && pen.dash().is_none(),
        })
    }

    /// Paints a path that is in points.
    pub fn paint(&mut self, path: Option<Path>, paint: Paint) -> Played {
        let fill = (paint != Paint::Line)
            .then(|| self.ink(self.state.brush))
            .flatten();
        let fill = fill.and_then(|(color, opacity)| Some((self.mixed(color)?, opacity)));
        let line = (paint != Paint::Fill).then(|| self.line()).flatten();
        match path.filter(|_| fill.is_some() || line.is_some()) {
            None => Ok(()),
            Some(path) => self.add(
                Mark::Shape(Shape {
                    path,
                    fill,
                    fills_overlaps: self.state.fills_overlaps,
                    line,
                }),
                self.state.mix == XOR,
            ),
        }
    }

    /// Fills a path that is in logical units, whatever the pen and the mix.
    pub fn flood(&mut self, path: Option<Path>, fill: Option<(Color, f32)>) -> Played {
        self.flood_or_invert(path, fill, false)
    }

    pub fn flood_or_invert(
        &mut self,
        path: Option<Path>,
        fill: Option<(Color, f32)>,
        inverts: bool,
    ) -> Played {
        match path.and_then(|own| own.transform(self.to_picture())) {
            Some(path) if fill.is_some() => self.add(
                Mark::Shape(Shape {
                    path,
                    fill,
                    fills_overlaps: true,
                    line: None,
                }),
                inverts,
            ),
            _ => Ok(()),
        }
    }

    /// Paints a figure that is in logical units, or adds it to the path that is being recorded.
    pub fn draw(&mut self, figure: Option<Path>, paint: Paint) -> Played {
        let figure = figure.and_then(|own| own.transform(self.to_picture()));
        match figure {
            Some(figure) if self.is_recording => {
                self.path.push_path(&figure);
                Ok(())
            }
            figure => self.paint(figure, paint),
        }
    }

    pub fn take_path(&mut self) -> Option<Path> {
        std::mem::take(&mut self.path).finish()
    }

    /// Combines an outline in points with the clip, by one of GDI's region modes.
    pub fn combine_clip(&mut self, outline: Option<Path>, mode: u32) {
        let state = &mut self.state;
        state.clip = Rc::new(match mode {
            1 => state.clip.within(outline),
            4 => state.clip.without(outline),
            5 => state.outer_clip.within(outline),
            // A union may reach anywhere, and too much is better than too little.
            _ => {
                state.clip = state.outer_clip.clone();
                return self.approximate("joined clips");
            }
        });
    }

    /// Keeps marks to a rectangle in logical units, or with `excludes` out of it.
    pub fn clip_to(&mut self, corners: [Point; 2], excludes: bool) {
        let outline =
            super::figures::rectangle(corners).and_then(|own| own.transform(self.to_picture()));
        match excludes {
            true => self.combine_clip(outline.map(|own| PathBuilder::from_rect(own.bounds())), 4),
            false => self.combine_clip(outline, 1),
        }
    }
}
