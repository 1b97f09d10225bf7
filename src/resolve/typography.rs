//! The properties that only typesetting reads: fonts by script, grids, and the finer points of spacing.

use std::rc::Rc;

use super::format::{Border, on, set};
use super::theme::Theme;
use crate::document::color::Color;
use crate::document::numerals::Language;
use crate::document::wml::is_on;
use crate::units::Unit;
use crate::xml::{Node, NodeId};

/// Of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Typography {
    /// For letters beyond ASCII that belong to neither of the next two.
    pub other_font: Option<Rc<str>>,
    pub east_asian_font: Option<Rc<str>>,
    pub complex_font: Option<Rc<str>>,
    /// Punctuation and symbols that both kinds of font have are taken from the East Asian one.
    pub prefers_east_asian: bool,
    /// The language in which numbers are spelt.
    pub language: Language,
    /// The same as it is written, such as `de-CH`.
    pub language_tag: Option<Rc<str>>,
    pub east_asian_language: Option<Rc<str>>,
    pub complex_language: Option<Rc<str>>,
    /// All of the run is set as a complex script.
    pub is_complex: bool,
    pub right_to_left: bool,
    pub complex_size: Option<f32>,
    pub complex_bold: bool,
    pub complex_italic: bool,
    /// Of each character's width.
    pub scale: Option<f32>,
    /// Above the baseline.
    pub position: f32,
    /// The least size that is kerned.
    pub kerned_from: Option<f32>,
    pub ligatures: bool,
    pub underline_color: Option<Color>,
    pub border: Option<Border>,
    pub ignores_grid: bool,
}

impl Typography {
    /// Runs share one value until a property changes it.
    pub(super) fn apply(shared: &mut Rc<Self>, property: Node, theme: &Theme) {
        macro_rules! change {
            ($field:ident, $value:expr) => {{
                let value = $value;
                if shared.$field != value {
                    Rc::make_mut(shared).$field = value;
                }
            }};
        }
        let size = || property.length("w:val", Unit::HalfPoint);
        match property.name() {
            "w:rFonts" => {
                let own = Rc::make_mut(shared);
                for (font, themed, literal) in [
                    (&mut own.other_font, "w:hAnsiTheme", "w:hAnsi"),
                    (&mut own.east_asian_font, "w:eastAsiaTheme", "w:eastAsia"),
                    (&mut own.complex_font, "w:cstheme", "w:cs"),
                ] {
                    set(font, theme.font(property, themed, literal).map(Some));
                }
                let hint = property.attribute("w:hint");
                set(
                    &mut own.prefers_east_asian,
                    hint.map(|hint| hint == "eastAsia"),
                );
            }
            "w:lang" => {
                if let Some(tag) = property.val() {
                    change!(language, Language::of_tag(tag));
                    change!(language_tag, Some(tag.into()));
                }
                if let Some(language) = property.attribute("w:bidi") {
                    change!(complex_language, Some(language.into()));
                }
                if let Some(language) = property.attribute("w:eastAsia") {
                    change!(east_asian_language, Some(language.into()));
                }
            }
            "w:cs" => change!(is_complex, on(property)),
            "w:rtl" => change!(right_to_left, on(property)),
            "w:szCs" => change!(complex_size, size().filter(|size| *size > 0.0)),
            "w:bCs" => change!(complex_bold, on(property)),
            "w:iCs" => change!(complex_italic, on(property)),
            "w:w" => {
                let percent = property
                    .val()
                    .and_then(|value| value.trim_end_matches('%').parse::<u16>().ok());
                change!(
                    scale,
                    percent
                        .filter(|percent| *percent > 0)
                        .map(|percent| f32::from(percent.min(600)) / 100.0)
                );
            }
            "w:position" => change!(position, size().unwrap_or(0.0)),
            "w:kern" => change!(kerned_from, size().filter(|size| *size > 0.0)),
            "w14:ligatures" => change!(
                ligatures,
                property
                    .attribute("w14:val")
                    .is_some_and(|kinds| kinds != "none")
            ),
            "w:u" => change!(underline_color, theme.color(property, "w:color")),
            "w:bdr" => change!(border, Border::read(property, theme)),
            "w:snapToGrid" => change!(ignores_grid, !on(property)),
            _ => {}
        }
    }
}

/// Of a paragraph. Each flag is false where a document says nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Setting {
    pub allows_widows: bool,
    pub ignores_grid: bool,
    /// Its last line is justified too, and the room goes between all characters.
    pub is_distributed: bool,
    /// Of the space before and after: it is what a browser would give.
    pub automatic_space: [bool; 2],
    /// The space before and after, in lines. Unless it is 0, it outranks the length.
    pub space_in_lines: [f32; 2],
    /// The left, right and first-line indents in characters, likewise.
    pub indents_in_characters: [f32; 3],
    /// No gap between East Asian characters and letters, or digits.
    pub tight_letters: bool,
    pub tight_digits: bool,
    /// Korean, and Latin among East Asian text, may break inside a word.
    pub breaks_words: bool,
    pub is_unhyphenated: bool,
    /// No punctuation hangs past the end of a line.
    pub contains_punctuation: bool,
    pub skips_line_numbers: bool,
    /// The `w:framePr` that takes it out of the flow.
    pub frame: Option<NodeId>,
}

impl Setting {
    pub(super) fn apply(&mut self, property: Node) {
        let hundredths = |name: &str| {
            property
                .number(name)
                .map(|count| count.clamp(-9999, 9999) as f32 / 100.0)
        };
        match property.name() {
            "w:widowControl" => self.allows_widows = !on(property),
            "w:snapToGrid" => self.ignores_grid = !on(property),
            "w:jc" => self.is_distributed = property.val() == Some("distribute"),
            "w:autoSpaceDE" => self.tight_letters = !on(property),
            "w:autoSpaceDN" => self.tight_digits = !on(property),
            "w:suppressAutoHyphens" => self.is_unhyphenated = on(property),
            "w:wordWrap" => self.breaks_words = !on(property),
            "w:overflowPunct" => self.contains_punctuation = !on(property),
            "w:suppressLineNumbers" => self.skips_line_numbers = on(property),
            "w:framePr" => self.frame = Some(property.id()),
            "w:spacing" => {
                let sides = [
                    ["w:before", "w:beforeAutospacing", "w:beforeLines"],
                    ["w:after", "w:afterAutospacing", "w:afterLines"],
                ];
                for (side, [length, automatic, lines]) in sides.into_iter().enumerate() {
                    let said = property.attribute(automatic).map(is_on);
                    set(
                        &mut self.automatic_space[side],
                        said.or(property.attribute(length).map(|_| false)),
                    );
                    set(&mut self.space_in_lines[side], hundredths(lines));
                }
            }
            "w:ind" => {
                let [left, right, first] = &mut self.indents_in_characters;
                set(
                    left,
                    hundredths("w:leftChars").or(hundredths("w:startChars")),
                );
                set(
                    right,
                    hundredths("w:rightChars").or(hundredths("w:endChars")),
                );
                set(
                    first,
                    hundredths("w:hangingChars")
                        .map(|count| -count)
                        .or(hundredths("w:firstLineChars")),
                );
            }
            _ => {}
        }
    }
}
