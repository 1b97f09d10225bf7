//! Text in a metafile. Whoever paints it has the fonts, so it is not shaped here.

use std::rc::Rc;

use tiny_skia::{Point, Transform};

use super::Mark;
use super::device::Device;
use super::figures::rectangle;
use super::objects::Font;
use super::record::Played;
use crate::document::color::Color;
use crate::document::symbols;

pub const OPAQUE: u32 = 2;
pub const CLIPPED: u32 = 4;

/// In pixels, for a font that gives no height.
const USUAL_HEIGHT: f32 = 12.0;

/// Which height of the line is at the origin.
#[derive(Clone, Copy)]
pub enum Rise {
    Top,
    Baseline,
    Bottom,
}

pub struct Lettering {
    pub text: String,
    pub font: Rc<Font>,
    pub color: Color,
    pub background: Option<Color>,
    /// To points, from a space in which the font's height is 1.
    pub transform: Transform,
    /// That height is the line's, and not the em.
    pub is_line_height: bool,
    /// Of each character, where the file gives them.
    pub advances: Vec<f32>,
    /// The share of its width that is left of the origin.
    pub lead: f32,
    pub rise: Rise,
}

/// Characters, each with its advance in logical units if the file gives those.
pub struct Words {
    pub text: String,
    pub advances: Vec<f32>,
}

impl Words {
    /// The file has an advance for each unit of its encoding, of which a character takes `units`.
    pub fn new(text: String, mut advances: &[f32], units: impl Fn(char) -> usize) -> Self {
        let own = text
            .chars()
            .map_while(|character| advances.split_off(..units(character)));
        Words {
            advances: own.map(|own| own.iter().sum()).collect(),
            text,
        }
    }

    pub fn decode(bytes: &[u8], advances: &[f32], font: &Font) -> Self {
        let encoding = font.encoding;
        let units = |character: char| match encoding.is_single_byte() {
            true => 1,
            false => encoding
                .encode(character.encode_utf8(&mut [0; 4]))
                .0
                .len()
                .min(2),
        };
        Words::new(
            encoding.decode_without_bom_handling(bytes).0.into_owned(),
            advances,
            units,
        )
    }
}

/// Windows builds a check box or an option button from several signs of this font, one over another.
fn marlett(letter: char) -> char {
    match letter {
        'a' | 'b' => '✓',
        'e' => '☐',
        'h' | 'i' => '•',
        'l' => '○',
        '5' | 't' => '▴',
        '6' | 'u' => '▾',
        _ => ' ',
    }
}

impl Device {
    /// `area` is filled, and clips the text, as `options` say.
    pub fn text(
        &mut self,
        at: Point,
        words: Words,
        options: u32,
        area: Option<[Point; 2]>,
    ) -> Played {
        if options & OPAQUE != 0 {
            self.flood(area.and_then(rectangle), Some((self.state.background, 1.0)))?;
        }
        let (font, alignment) = (self.state.font.clone(), self.state.text_alignment);
        let moves_position = alignment & 1 != 0;
        let mut origin = if moves_position {
            self.state.position
        } else {
            at
        };
        let lead = match alignment & 6 {
            6 => 0.5,
            2 => 1.0,
            _ => 0.0,
        };
        if moves_position {
            let guess = 0.5 * font.height.abs() * words.text.chars().count() as f32;
            let width = if words.advances.is_empty() {
                guess
            } else {
                words.advances.iter().sum()
            };
            self.state.position.x += width * (1.0 - 2.0 * lead);
        }
        let is_marlett = font.family.eq_ignore_ascii_case("Marlett");
        let shown = words.text.chars().map(|character| {
            match symbols::to_unicode(&font.family, character) {
                character if is_marlett => marlett(character),
                character if character.is_control() => ' ',
                character => character,
            }
        });
        let text: String = shown.collect();
        if text.trim().is_empty() && !font.underline {
            return Ok(());
        }
        let by = self.to_device();
        by.map_point(&mut origin);
        let (across, down) = (by.sx.hypot(by.ky), by.kx.hypot(by.sy));
        let height = Some(font.height.abs() * down)
            .filter(|own| *own > 0.0)
            .unwrap_or(USUAL_HEIGHT);
        // Text turns with the world, but an axis that runs backwards does not mirror it.
        let turn = if by.has_skew() {
            by.ky.atan2(by.sx).to_degrees()
        } else {
            0.0
        };
        let lettering = Lettering {
            transform: self
                .output
                .pre_translate(origin.x, origin.y)
                .pre_rotate(turn - font.angle)
                .pre_scale(height, height),
            is_line_height: font.height > 0.0,
            advances: words
                .advances
                .iter()
                .map(|advance| advance * across / height)
                .collect(),
            lead,
            rise: match alignment & 24 {
                24 => Rise::Baseline,
                8 => Rise::Bottom,
                _ => Rise::Top,
            },
            color: self.state.text_color,
            background: Some(self.state.background).filter(|_| self.state.is_opaque),
            text,
            font,
        };
        let outer = self.state.clip.clone();
        if let Some(area) = area.filter(|_| options & CLIPPED != 0) {
            self.clip_to(area, false);
        }
        self.add(Mark::Text(Box::new(lettering)), false)?;
        self.state.clip = outer;
        Ok(())
    }
}
