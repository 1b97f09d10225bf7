//! Windows metafiles, EMF and WMF: records of calls to GDI, played into a list of marks.
//!
//! The record layouts are those of [MS-EMF] and [MS-WMF]. An EMF+ file is drawn from the GDI records that it
//! carries for older programs. Every mark is in points, from the picture's top left corner.

mod bitmap;
mod clip;
mod device;
mod emf;
mod figures;
mod inversion;
mod objects;
mod record;
mod text;
mod wmf;

use std::collections::BTreeSet;
use std::rc::Rc;

use tiny_skia::{Path, Rect, Transform};

use crate::document::color::Color;
use crate::limits::Limits;
use crate::package::picture::Fault;
pub use bitmap::Bitmap;
pub use clip::{Clip, is_rectangle};
use device::Device;
pub use text::{Lettering, Rise};

pub struct Metafile {
    /// Later ones are painted over earlier ones.
    pub marks: Vec<(Mark, Rc<Clip>)>,
    /// What it has that is drawn more plainly, or not at all.
    pub approximations: BTreeSet<&'static str>,
}

pub enum Mark {
    Shape(Shape),
    Text(Box<Lettering>),
    /// The transform takes the unit square to its place.
    Bitmap(Transform, Rc<Bitmap>),
}

pub struct Shape {
    pub path: Path,
    /// With its opacity.
    pub fill: Option<(Color, f32)>,
    /// Where the path crosses itself, it is filled too.
    pub fills_overlaps: bool,
    pub line: Option<Line>,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub color: Color,
    pub width: f32,
    pub dash: Option<[f32; 2]>,
    pub is_round: bool,
}

pub fn is_metafile(bytes: &[u8]) -> bool {
    emf::is_emf(bytes) || wmf::is_wmf(bytes)
}

impl Metafile {
    /// Stretches the picture to a size in points.
    pub fn play(bytes: &[u8], [width, height]: [f32; 2], limits: &Limits) -> Result<Self, Fault> {
        let frame = Rect::from_xywh(0.0, 0.0, width, height);
        let mut device = Device::new(frame.ok_or(Fault::damaged("it has no size"))?, *limits);
        match emf::is_emf(bytes) {
            true => emf::play(bytes, &mut device)?,
            false => wmf::play(bytes, &mut device)?,
        }
        Ok(device.finish())
    }
}
