//! The faces that have been used, by number. A number stays valid for the life of the library.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};

use super::Style;
use super::bundled::Bundled;
use super::program::{Data, Program};

/// A font file's face, as it is painted.
pub struct Face {
    pub data: Data,
    /// Within a collection.
    pub index: u32,
    /// How much wider its glyphs are drawn, to fill the widths of the font that it stands in for.
    pub stretch: f32,
    /// The family has no such face, so the painter thickens or leans this one.
    pub embolden: bool,
    pub slant: bool,
}

impl Face {
    /// The left, top, right and bottom of a glyph's ink, in ems, with y growing downwards.
    pub fn ink(&self, glyph: u16) -> Option<[f32; 4]> {
        let font = FontRef::from_index((*self.data).as_ref(), self.index).ok()?;
        let em = f32::from(font.head().ok()?.units_per_em());
        let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
        let ink = metrics.bounds(glyph.into())?;
        let (left, right) = (ink.x_min * self.stretch, ink.x_max * self.stretch);
        (left < right).then(|| [left, -ink.y_max, right, -ink.y_min].map(|edge| edge / em))
    }
}

/// The default is Liberation Sans.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct FaceId(u16);

pub struct Faces {
    list: Vec<(Rc<Face>, Rc<Program>)>,
    ids: FxHashMap<(*const Program, Style, u8), FaceId>,
    bundled: FxHashMap<(Bundled, Style), Rc<Program>>,
}

impl Faces {
    pub fn new() -> Self {
        let mut faces = Faces {
            list: Vec::new(),
            ids: FxHashMap::default(),
            bundled: FxHashMap::default(),
        };
        let usual = faces.bundled(Bundled::Sans, Style::default());
        faces.id(&usual, Style::default(), 1.0);
        faces
    }

    pub(super) fn bundled(&mut self, family: Bundled, style: Style) -> Rc<Program> {
        let (style, file) = family.file(style);
        let parse = || Program::parse(Arc::new(file), 0, style).expect("a bundled font parses");
        let program = self.bundled.entry((family, style));
        program.or_insert_with(|| Rc::new(parse())).clone()
    }

    /// The stretch is rounded to a whole percentage, which keeps the list short.
    pub(super) fn id(&mut self, program: &Rc<Program>, style: Style, stretch: f32) -> FaceId {
        let percent = (stretch * 100.0).round().clamp(50.0, 150.0) as u8;
        let key = (Rc::as_ptr(program), style, percent);
        let Ok(next) = u16::try_from(self.list.len()) else {
            return self.ids.get(&key).copied().unwrap_or_default();
        };
        *self.ids.entry(key).or_insert_with(|| {
            let face = Face {
                data: program.data.clone(),
                index: program.index,
                stretch: f32::from(percent) / 100.0,
                embolden: style.bold && !program.style.bold,
                slant: style.italic && !program.style.italic,
            };
            self.list.push((Rc::new(face), program.clone()));
            FaceId(next)
        })
    }

    pub fn face(&self, id: FaceId) -> &Rc<Face> {
        &self.list[usize::from(id.0)].0
    }

    pub fn program(&self, id: FaceId) -> &Rc<Program> {
        &self.list[usize::from(id.0)].1
    }
}
