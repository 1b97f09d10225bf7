//! Text into glyphs, a word at a time.
//!
//! A word of simple characters is looked up letter by letter; any other is shaped once and cached.

use std::ops::Range;

use harfrust::{Buffer, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use rustc_hash::FxHashMap;

use super::characters::{self, Class};
use super::glyphs::Glyph;
use super::library::Sources;
use super::{FaceId, Font};

const MOST_CACHED_GLYPHS: usize = 1 << 18;
const MOST_CACHED_PLANS: usize = 256;

/// Word has kerning and Latin ligatures off unless a run asks for them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Features {
    pub right_to_left: bool,
    pub kerning: bool,
    pub ligatures: bool,
}

/// Lengths are in ems.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shaped {
    pub face: FaceId,
    pub id: u16,
    /// The byte of the text at which its cluster starts.
    pub cluster: u32,
    pub advance: f32,
    /// Rightwards and downwards.
    pub offset: [f32; 2],
}

/// Where in `Shaper::cached` each word's glyphs are.
type Words = FxHashMap<Box<str>, Range<u32>>;

#[derive(Default)]
pub struct Shaper {
    words: FxHashMap<(u32, Features), Words>,
    cached: Vec<Shaped>,
    runs: RunShaper,
}

impl Shaper {
    /// Returns whether a glyph is missing.
    pub(super) fn shape(
        &mut self,
        sources: &mut Sources,
        font: &Font,
        text: &str,
        features: Features,
        out: &mut Vec<Shaped>,
    ) -> bool {
        let features = Features {
            ligatures: features.ligatures && font.has_own_ligatures,
            ..features
        };
        let is_plain = features == Features::default();
        let mut table = font.glyphs.borrow_mut();
        let mut is_missing = false;
        let mut word = Word::at(0, out.len());
        for (position, character) in text.char_indices() {
            let glyph = table.get(character, font, sources);
            if word.ends_before(glyph.class) {
                if word.needs_shaper(is_plain, features) {
                    drop(table);
                    self.reshape(sources, font, &text[..position], features, &word, out);
                    table = font.glyphs.borrow_mut();
                } else {
                    word.spread(out);
                }
                word = Word::at(position, out.len());
            }
            word.add(character, glyph);
            is_missing |= glyph.id == 0;
            out.push(Shaped {
                face: glyph.face,
                id: glyph.id,
                cluster: position as u32,
                advance: glyph.painted,
                offset: [0.0; 2],
            });
        }
        drop(table);
        if word.needs_shaper(is_plain, features) {
            self.reshape(sources, font, text, features, &word, out);
        } else {
            word.spread(out);
        }
        is_missing
    }

    /// Replaces the glyphs of the word that ends `text`.
    fn reshape(
        &mut self,
        sources: &mut Sources,
        font: &Font,
        text: &str,
        features: Features,
        word: &Word,
        out: &mut Vec<Shaped>,
    ) {
        let text = &text[word.start..];
        out.truncate(word.first_glyph);
        if self.cached.len() > MOST_CACHED_GLYPHS {
            self.words.clear();
            self.cached = Vec::new();
        }
        let words = self.words.entry((font.serial, features)).or_default();
        if let Some(glyphs) = words.get(text) {
            out.extend_from_slice(&self.cached[glyphs.start as usize..glyphs.end as usize]);
        } else {
            for run in runs(sources, font, text) {
                self.runs.shape(sources, &run, text, features, out);
            }
            word.spread(out);
            let start = self.cached.len() as u32;
            self.cached.extend_from_slice(&out[word.first_glyph..]);
            words.insert(text.into(), start..self.cached.len() as u32);
        }
        for glyph in &mut out[word.first_glyph..] {
            glyph.cluster += word.start as u32;
        }
    }
}

/// A space, an East Asian character, or other characters up to one of those or a hyphen's end.
struct Word {
    start: usize,
    first_glyph: usize,
    length: usize,
    /// Of its first character.
    class: Class,
    last: char,
    is_complex: bool,
    /// How much wider the named font sets it than its faces do.
    shortfall: f32,
}

impl Word {
    fn at(start: usize, first_glyph: usize) -> Self {
        Word {
            start,
            first_glyph,
            length: 0,
            class: Class::Space,
            last: ' ',
            is_complex: false,
            shortfall: 0.0,
        }
    }

    #[inline]
    fn add(&mut self, character: char, glyph: Glyph) {
        if self.length == 0 {
            self.class = glyph.class;
        }
        self.length += 1;
        self.last = character;
        self.is_complex |= matches!(glyph.class, Class::Mark | Class::Complex);
        self.shortfall += glyph.width - glyph.painted;
    }

    #[inline]
    fn ends_before(&self, next: Class) -> bool {
        match (self.class, next) {
            (Class::Space, _) | (_, Class::Space | Class::Wide) => true,
            (_, Class::Mark) => false,
            (class, _) => class == Class::Wide || self.last == '-',
        }
    }

    #[inline]
    fn needs_shaper(&self, is_plain: bool, features: Features) -> bool {
        let is_mirrored = features.right_to_left && self.class != Class::Space;
        self.is_complex || !is_plain && (self.length > 1 || is_mirrored)
    }

    /// Shares the shortfall out evenly, so that the word has its true width and an even colour.
    #[inline]
    fn spread(&self, out: &mut [Shaped]) {
        if self.shortfall == 0.0 {
            return;
        }
        let glyphs = &mut out[self.first_glyph..];
        let count = glyphs.iter().filter(|glyph| glyph.advance > 0.0).count();
        let share = self.shortfall / count.max(1) as f32;
        // A full-width quotation mark keeps to the side of what it quotes.
        let before = match (self.class, self.last) {
            (Class::Wide, '‘' | '“') => share,
            (Class::Wide, '’' | '”') => 0.0,
            _ => share / 2.0,
        };
        for glyph in glyphs {
            if glyph.advance > 0.0 || count == 0 && glyph.id != 0 && self.length == 1 {
                glyph.advance += share;
                glyph.offset[0] += before;
            } else {
                glyph.offset[0] -= share - before;
            }
        }
    }
}

/// Part of a word, in one face and one script.
struct Run {
    bytes: Range<usize>,
    face: FaceId,
    script: Option<Script>,
    /// A character that the face does not have under its own code, and so cannot shape.
    unshaped: Option<Glyph>,
}

fn runs(sources: &mut Sources, font: &Font, word: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut previous = ' ';
    for (start, character) in word.char_indices() {
        let glyph = font.glyphs.borrow_mut().get(character, font, sources);
        let end = start + character.len_utf8();
        let script = Some(characters::script(character))
            .filter(|script| ![Script::COMMON, Script::INHERITED].contains(script));
        let has = |face, character| sources.faces.program(face).glyph(character).is_some();
        let is_invisible = characters::is_invisible(character);
        let is_shaped = is_invisible || has(glyph.face, character);
        let continues = |run: &Run| {
            let composed = characters::compose(previous, character);
            let attaches = glyph.class == Class::Mark
                && (is_invisible
                    || has(run.face, character)
                    || composed.is_some_and(|composed| has(run.face, composed)));
            let same_script = run.script.zip(script).is_none_or(|(a, b)| a == b);
            run.unshaped.is_none()
                && (attaches || is_shaped && run.face == glyph.face && same_script)
        };
        match runs.last_mut().filter(|run| continues(run)) {
            Some(run) => {
                run.bytes.end = end;
                run.script = run.script.or(script);
            }
            None => runs.push(Run {
                bytes: start..end,
                face: glyph.face,
                script,
                unshaped: (!is_shaped).then_some(glyph),
            }),
        }
        previous = character;
    }
    runs
}

#[derive(Default)]
struct RunShaper {
    plans: FxHashMap<(FaceId, Option<Script>, Features), ShapePlan>,
    buffer: Buffer,
}

impl RunShaper {
    fn shape(
        &mut self,
        sources: &Sources,
        run: &Run,
        word: &str,
        features: Features,
        out: &mut Vec<Shaped>,
    ) {
        let alone = |id, advance| Shaped {
            face: run.face,
            id,
            cluster: run.bytes.start as u32,
            advance,
            offset: [0.0; 2],
        };
        if let Some(glyph) = run.unshaped {
            return out.push(alone(glyph.id, glyph.painted));
        }
        let program = sources.faces.program(run.face);
        let direction = match features.right_to_left {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        };
        if self.plans.len() > MOST_CACHED_PLANS {
            self.plans.clear();
        }
        let switches = switches(run.script, features);
        let plan = self.plans.entry((run.face, run.script, features));
        let plan = plan.or_insert_with(|| {
            ShapePlan::new(&program.shaper, direction, run.script, None, &switches)
        });
        let buffer = &mut self.buffer;
        buffer.clear();
        buffer.push_str(&word[run.bytes.clone()]);
        buffer.set_direction(direction);
        buffer.set_script(run.script);
        let options = ShapeOptions::new().plan(Some(plan)).features(&switches);
        let result = harfrust::shape(&ShaperFont::new(&program.shaper), buffer, options);
        if result.is_err() || buffer.is_empty() {
            return out.push(alone(0, 0.0));
        }
        if features.right_to_left {
            buffer.reverse();
        }
        let down = -1.0 / program.units_per_em;
        let across = sources.faces.face(run.face).stretch / program.units_per_em;
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        out.extend(glyphs.map(|(glyph, place)| Shaped {
            face: run.face,
            id: glyph.glyph_id as u16,
            cluster: run.bytes.start as u32 + glyph.cluster,
            advance: place.x_advance as f32 * across,
            offset: [place.x_offset as f32 * across, place.y_offset as f32 * down],
        }));
    }
}

/// Ligatures are a choice only in the European scripts. Others are misspelt without them.
fn switches(script: Option<Script>, features: Features) -> [Feature; 4] {
    let european = [Script::LATIN, Script::GREEK, Script::CYRILLIC];
    let ligatures = features.ligatures || script.is_some_and(|it| !european.contains(&it));
    [
        (b"kern", features.kerning),
        (b"liga", ligatures),
        (b"clig", ligatures),
        (b"calt", ligatures),
    ]
    .map(|(tag, is_on)| Feature::new(Tag::new(tag), is_on.into(), ..))
}
