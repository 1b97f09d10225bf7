//! From a font's name to the face that paints it and the measures that it is laid out with.

use std::cell::{OnceCell, RefCell, RefMut};
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bundled::Bundled;
use super::catalog::Catalog;
use super::faces::Faces;
use super::glyphs::GlyphTable;
use super::known::{Family, WidthSource, Widths};
use super::look::Look;
use super::program::Program;
use super::shape::Shaper;
use super::{Face, FaceId, Features, Metrics, Report, Request, Shaped, Style, name_key};
use crate::error::excerpt;

const MOST_CACHED_FONTS: usize = 512;
/// A face is kept for as long as the process runs, so documents may add only so much.
const MOST_EMBEDDED_BYTES: usize = 64 << 20;
/// Word keeps 31 characters of a name.
const LONGEST_NAME: usize = 64;
/// Letters in about their shares of English text.
const SAMPLE: &str = "eeeeeeeeeeeetttttttttaaaaaaaaoooooooiiiiiiinnnnnnnssssssrrrrrrhhhhllllddddcccuuummffppggwybvTAS";

/// One for each process. It touches no file until a font is asked for.
pub struct Library {
    pub extra_folder: Option<PathBuf>,
    with_system: bool,
    state: OnceCell<RefCell<State>>,
}

struct State {
    sources: Sources,
    shaper: Shaper,
    fonts: FxHashMap<(Vec<String>, Style, Look), Rc<Font>>,
    serial: u32,
    /// The files that documents have carried, by a digest. A damaged one is `None`.
    embedded: FxHashMap<u64, Option<Rc<Program>>>,
    embedded_bytes: usize,
}

pub(super) struct Sources {
    pub catalog: Catalog,
    pub faces: Faces,
}

pub struct Font {
    pub metrics: Metrics,
    /// Of the font that is named, whatever stands in for it.
    pub is_east_asian: bool,
    pub(super) serial: u32,
    pub(super) face: FaceId,
    pub(super) style: Style,
    pub(super) look: Look,
    /// The named font's, where they are not the face's.
    pub(super) widths: Option<Widths>,
    /// A mere look-alike's would not be the named font's.
    pub(super) has_own_ligatures: bool,
    /// The named font is not here.
    pub(super) is_stand_in: bool,
    /// For the report, where the stand-in may move lines. One of the same widths leaves nothing to do.
    pub(super) substitution: Option<String>,
    pub(super) glyphs: RefCell<GlyphTable>,
}

impl Font {
    pub fn is_japanese(&self) -> bool {
        self.is_east_asian && self.look.language == Some(super::look::Language::Japanese)
    }
}

impl Library {
    pub fn new(extra_folder: Option<PathBuf>) -> Self {
        Library {
            extra_folder,
            with_system: true,
            state: OnceCell::new(),
        }
    }

    #[cfg(test)]
    pub fn without_system(extra_folder: Option<PathBuf>) -> Self {
        Library {
            with_system: false,
            ..Library::new(extra_folder)
        }
    }

    fn state(&self) -> RefMut<'_, State> {
        let start = || State {
            sources: Sources {
                catalog: Catalog::scan(self.extra_folder.as_deref(), self.with_system),
                faces: Faces::new(),
            },
            shaper: Shaper::default(),
            fonts: FxHashMap::default(),
            serial: 0,
            embedded: FxHashMap::default(),
            embedded_bytes: 0,
        };
        self.state.get_or_init(|| start().into()).borrow_mut()
    }

    pub fn font(&self, request: &Request) -> Rc<Font> {
        let style = Style {
            bold: request.bold,
            italic: request.italic,
        };
        let alternatives = request.hint.alternative.unwrap_or_default().split(',');
        let names = std::iter::once(request.family).chain(alternatives.take(4));
        let names: Vec<_> = names.map(|name| excerpt(name, LONGEST_NAME)).collect();
        let look = Look::guess(&name_key(&names[0]), request.hint);
        let key = (names, style, look);
        let state = &mut *self.state();
        if let Some(font) = state.fonts.get(&key) {
            return font.clone();
        }
        if state.fonts.len() >= MOST_CACHED_FONTS {
            state.fonts.clear();
        }
        state.serial = state.serial.wrapping_add(1);
        let font = Rc::new(Font {
            serial: state.serial,
            ..state.sources.resolve(&key.0, style, look)
        });
        state.fonts.insert(key, font.clone());
        font
    }

    /// In place of an absent font, the one whose `file` a document carries, with whether that is bold, and italic.
    pub fn embedded(
        &self,
        request: &Request,
        file: impl FnOnce() -> Option<(Vec<u8>, [bool; 2])>,
    ) -> Option<Rc<Font>> {
        let (usual, key) = (self.font(request), name_key(request.family));
        let state = &mut *self.state();
        // A symbol font's signs are mapped to Unicode before they get here.
        if state.sources.catalog.has_family(&key)
            || Bundled::named(&key).is_some()
            || request.hint.charset == Some("02")
        {
            return None;
        }
        let (bytes, [bold, italic]) = file()?;
        let digest = std::hash::BuildHasher::hash_one(
            &std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default(),
            (&bytes, bold, italic),
        );
        if !state.embedded.contains_key(&digest) {
            state.embedded_bytes = Some(state.embedded_bytes + bytes.len())
                .filter(|all| *all <= MOST_EMBEDDED_BYTES)?;
        }
        let parse =
            || Program::parse(std::sync::Arc::new(bytes), 0, Style { bold, italic }).map(Rc::new);
        let program = state.embedded.entry(digest).or_insert_with(parse).clone()?;
        let style = Style {
            bold: request.bold,
            italic: request.italic,
        };
        state.serial = state.serial.wrapping_add(1);
        Some(Rc::new(Font {
            serial: state.serial,
            ..state.sources.painted_by(&program, style, usual.look, 1.0)
        }))
    }

    /// Appends glyphs in logical order. Every character is in some cluster, and a space is its own.
    pub fn shape(
        &self,
        font: &Font,
        text: &str,
        features: Features,
        out: &mut Vec<Shaped>,
        report: &mut Report,
    ) {
        let state = &mut *self.state();
        let start = out.len();
        let sources = &mut state.sources;
        if state.shaper.shape(sources, font, text, features, out) {
            for glyph in out[start..].iter().filter(|glyph| glyph.id == 0) {
                let cluster = text[glyph.cluster as usize..].char_indices().take(8);
                let mut table = font.glyphs.borrow_mut();
                let mut characters = cluster.map(|(_, character)| character);
                let missing = characters.find(|each| table.get(*each, font, sources).id == 0);
                missing.into_iter().for_each(|it| report.note_missing(it));
            }
        }
        if !text.is_empty() {
            report.note_font(font);
        }
        report.note_unreadable(&sources.catalog.unreadable);
    }

    pub fn face(&self, id: FaceId) -> Rc<Face> {
        self.state().sources.faces.face(id).clone()
    }
}

/// How close a stand-in's widths are to the named font's.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Same,
    Estimated,
    Different,
}

impl Sources {
    /// `names` are the font's own and then its alternatives.
    fn resolve(&mut self, names: &[String], style: Style, guess: Look) -> Font {
        let name = names[0].trim_start_matches('@');
        if let Some(font) = self.real(name, style, guess) {
            return font;
        }
        let (font, stand_in, fit) = if let Some(family) = Family::named(&name_key(name)) {
            self.imitate(family, style)
        } else {
            let (font, stand_in) = self.resemble(names, style, guess);
            (font, stand_in, Fit::Different)
        };
        let widths = match fit {
            Fit::Same => None,
            Fit::Estimated => Some("estimated widths"),
            Fit::Different => Some("other widths"),
        };
        let language = font.look.language.into_iter();
        let mut families = language.flat_map(|language| language.families(font.look.has_serifs));
        let stand_in = match families.find(|name| self.catalog.has_family(&name_key(name))) {
            Some(east_asian) => format!("{east_asian} and {stand_in}"),
            None => stand_in,
        };
        Font {
            is_stand_in: true,
            substitution: widths.map(|widths| format!("{name} by {stand_in} ({widths})")),
            ..font
        }
    }

    fn real(&mut self, name: &str, style: Style, guess: Look) -> Option<Font> {
        let key = name_key(name);
        if key.is_empty() {
            return None;
        }
        let (known, bundled) = (Family::named(&key), Bundled::named(&key));
        // A file need not carry the font's name in every language.
        let other_names = known.iter().flat_map(Family::names).map(name_key);
        let program = std::iter::once(key)
            .chain(other_names)
            .find_map(|key| self.catalog.find(&key, style))
            .or_else(|| Some(self.faces.bundled(bundled?, style)))?;
        let look = known.map(|family| family.look).or(bundled.map(Look::of));
        Some(self.painted_by(&program, style, look.unwrap_or(guess), 1.0))
    }

    fn imitate(&mut self, family: Family, style: Style) -> (Font, String, Fit) {
        let look = family.look;
        let (stretch, widths, fit) = match family.widths {
            WidthSource::Twin(tables) => (1.0, Widths::read(tables, style), Fit::Same),
            WidthSource::Unknown => (1.0, None, Fit::Different),
            WidthSource::Own(tables) => self.fit(tables, look, style, Fit::Same),
            WidthSource::Near(tables) => self.fit(tables, look, style, Fit::Estimated),
        };
        let font = Font {
            metrics: family.metrics,
            widths,
            has_own_ligatures: matches!(family.widths, WidthSource::Twin(_)),
            ..self.look_alike(look, style, stretch)
        };
        (font, look.family.name().to_owned(), fit)
    }

    /// A style that has no table is stretched as much as the nearest that has one.
    fn fit(
        &mut self,
        tables: &str,
        look: Look,
        style: Style,
        best: Fit,
    ) -> (f32, Option<Widths>, Fit) {
        let upright = Style {
            italic: false,
            ..style
        };
        let nearest = [style, upright, Style::default()]
            .into_iter()
            .find_map(|near| Some((near, Widths::read(tables, near)?)));
        let Some((near, widths)) = nearest else {
            return (1.0, None, Fit::Different);
        };
        let program = self.faces.bundled(look.family, weighted(near, look));
        let stretch = stretch_to(&program, |letter| widths.get(letter));
        if near == style {
            return (stretch, Some(widths), best);
        }
        // Without serifs, italic letters are about as wide as upright ones.
        let is_close = near == upright && !look.has_serifs;
        (stretch, is_close.then_some(widths), Fit::Estimated)
    }

    /// Tries the alternative names, then the name without its last words, as in `Arial CE`.
    fn resemble(&mut self, names: &[String], style: Style, guess: Look) -> (Font, String) {
        let breaks = names[0].rmatch_indices([' ', '-', ',', ';']);
        let shortened = breaks.map(|(end, _)| (&names[0][..end], weighted(style, guess)));
        let alternatives = names[1..].iter().map(|name| (name.trim(), style));
        for (name, style) in shortened.chain(alternatives) {
            let found = match self.real(name, style, guess) {
                Some(font) => Some((font, name.to_owned())),
                None => Family::named(&name_key(name))
                    .map(|family| self.imitate(family, style))
                    .map(|(font, stand_in, _)| (font, stand_in)),
            };
            // Word writes down whatever stood in on the author's machine, however unlike.
            let is_alike = |font: &Font| font.is_east_asian || guess.language.is_none();
            if let Some(found) = found.filter(|(font, _)| is_alike(font)) {
                return found;
            }
        }
        let mut font = self.look_alike(guess, style, 1.0);
        let usual = guess.language.and_then(|_| Family::named("msmincho"));
        font.metrics = usual.map_or(font.metrics, |family| family.metrics);
        (font, guess.family.name().to_owned())
    }

    fn look_alike(&mut self, look: Look, style: Style, stretch: f32) -> Font {
        let style = weighted(style, look);
        let program = self.faces.bundled(look.family, style);
        Font {
            is_east_asian: look.language.is_some(),
            ..self.painted_by(&program, style, look, stretch)
        }
    }

    fn painted_by(
        &mut self,
        program: &Rc<Program>,
        style: Style,
        look: Look,
        stretch: f32,
    ) -> Font {
        Font {
            metrics: program.metrics,
            is_east_asian: program.is_east_asian,
            serial: 0,
            face: self.faces.id(program, style, stretch),
            style,
            look,
            widths: None,
            has_own_ligatures: true,
            is_stand_in: false,
            substitution: None,
            glyphs: RefCell::default(),
        }
    }
}

fn weighted(style: Style, look: Look) -> Style {
    Style {
        bold: style.bold || look.is_heavy,
        ..style
    }
}

/// What makes ordinary text in `program` as wide as it is with these widths.
pub(super) fn stretch_to(program: &Program, width: impl Fn(char) -> Option<f32>) -> f32 {
    let wanted: Option<f32> = SAMPLE.chars().map(width).sum();
    let natural: Option<f32> = SAMPLE.chars().map(|letter| program.advance(letter)).sum();
    wanted
        .zip(natural)
        .map_or(1.0, |(wanted, natural)| wanted / natural)
}
