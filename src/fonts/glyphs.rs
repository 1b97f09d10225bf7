//! Which face paints each character of a font, and how much room the character takes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bundled::Bundled;
use super::characters::{self, Class};
use super::library::{Sources, stretch_to};
use super::look::Language;
use super::program::Program;
use super::{FaceId, Font, name_key};

const MOST_CACHED_CHARACTERS: usize = 16_384;
/// Of a character that no font has, in ems.
const MISSING_WIDTH: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Glyph {
    pub face: FaceId,
    /// 0 if no font has it.
    pub id: u16,
    pub class: Class,
    /// The advance of the stretched face, in ems.
    pub painted: f32,
    /// The advance of the named font.
    pub width: f32,
}

pub struct GlyphTable {
    latin: Box<[Option<Glyph>; 256]>,
    others: FxHashMap<char, Glyph>,
}

impl Default for GlyphTable {
    fn default() -> Self {
        GlyphTable {
            latin: Box::new([None; 256]),
            others: FxHashMap::default(),
        }
    }
}

impl GlyphTable {
    #[inline]
    pub(super) fn get(&mut self, character: char, font: &Font, sources: &mut Sources) -> Glyph {
        match self.latin.get(character as usize) {
            Some(Some(glyph)) => *glyph,
            _ => self.get_other(character, font, sources),
        }
    }

    fn get_other(&mut self, character: char, font: &Font, sources: &mut Sources) -> Glyph {
        let choose = || sources.glyph(font, character);
        if let Some(slot) = self.latin.get_mut(character as usize) {
            return *slot.get_or_insert_with(choose);
        }
        if self.others.len() >= MOST_CACHED_CHARACTERS {
            self.others.clear();
        }
        *self.others.entry(character).or_insert_with(choose)
    }
}

impl Sources {
    fn glyph(&mut self, font: &Font, character: char) -> Glyph {
        let class = characters::class(character);
        let known = |character| font.widths.as_ref()?.get(character);
        if class == Class::Space || characters::is_invisible(character) {
            let space = self.find(font, ' ', false).unwrap_or(missing(font));
            let width = match class {
                Class::Space => characters::space_width(character).or(known(' ')),
                _ => Some(0.0),
            };
            let width = width.unwrap_or(space.painted);
            return Glyph {
                class,
                painted: width,
                width,
                ..space
            };
        }
        let usual = characters::east_asian_width(character);
        // East Asian fonts also set quotation marks, arrows and shapes a full em wide.
        let is_wide = usual.is_some()
            || font.is_east_asian && !character.is_ascii() && known(character) == Some(1.0);
        let found = self.find(font, character, is_wide);
        let is_own = !font.is_stand_in && found.is_some_and(|it| it.face == font.face);
        let glyph = found.unwrap_or(missing(font));
        let width = known(character)
            .or_else(|| known(characters::double(character)?))
            .or(usual.filter(|_| !is_own));
        Glyph {
            class: if is_wide { Class::Wide } else { class },
            width: width.unwrap_or(glyph.painted),
            ..glyph
        }
    }

    fn find(&mut self, font: &Font, character: char, is_wide: bool) -> Option<Glyph> {
        let prefers_east_asian = is_wide && font.is_stand_in;
        if prefers_east_asian && let Some(glyph) = self.in_east_asian(font, character) {
            return Some(glyph);
        }
        let double = characters::double(character);
        let own = self.in_face(font.face, character);
        let own = own.or_else(|| self.in_face(font.face, double?));
        // Each font has its own pictures in the private area.
        if own.is_some() || characters::is_private(character) {
            return own;
        }
        let wide = is_wide.then(|| self.in_east_asian(font, character));
        wide.flatten()
            .or_else(|| self.in_bundled(font, character))
            .or_else(|| self.in_bundled(font, double?))
            .or_else(|| self.in_east_asian_symbols(font, character))
            .or_else(|| {
                let program = self.catalog.covering(character, font.style)?;
                self.in_program(&program, font, character)
            })
    }

    fn in_face(&self, face: FaceId, character: char) -> Option<Glyph> {
        let (id, advance) = self.faces.program(face).glyph(character)?;
        let painted = advance * self.faces.face(face).stretch;
        Some(Glyph {
            face,
            id,
            class: Class::Simple,
            painted,
            width: painted,
        })
    }

    fn in_program(&mut self, program: &Rc<Program>, font: &Font, character: char) -> Option<Glyph> {
        program.glyph(character)?;
        let face = self.faces.id(program, font.style, 1.0);
        self.in_face(face, character)
    }

    fn in_bundled(&mut self, font: &Font, character: char) -> Option<Glyph> {
        let companion = font.look.family.companion();
        let program = self.faces.bundled(companion, font.style);
        // The named font has letters that its stand-in lacks, in proportion to its Latin ones.
        if font.is_stand_in
            && character.is_alphabetic()
            && characters::class(character) == Class::Simple
            && program.glyph(character).is_some()
        {
            let own = |letter| Some(self.in_face(font.face, letter)?.painted);
            let stretch = stretch_to(&program, own);
            let face = self.faces.id(&program, font.style, stretch);
            return self.in_face(face, character);
        }
        let families = [companion, Bundled::DejaVu, Bundled::Math, Bundled::Carlito];
        families.into_iter().find_map(|family| {
            let program = self.faces.bundled(family, font.style);
            self.in_program(&program, font, character)
        })
    }

    fn in_east_asian(&mut self, font: &Font, character: char) -> Option<Glyph> {
        let language = font.look.language;
        let language = language.unwrap_or_else(|| Language::of_character(character));
        language.families(font.look.has_serifs).find_map(|family| {
            let program = self.catalog.find(&name_key(family), font.style)?;
            self.in_program(&program, font, character)
        })
    }

    /// Keeps an East Asian font's rarer characters in the face of its others.
    fn in_east_asian_symbols(&mut self, font: &Font, character: char) -> Option<Glyph> {
        font.look.language?;
        self.in_east_asian(font, character)
    }
}

fn missing(font: &Font) -> Glyph {
    Glyph {
        face: font.face,
        id: 0,
        class: Class::Simple,
        painted: MISSING_WIDTH,
        width: MISSING_WIDTH,
    }
}
