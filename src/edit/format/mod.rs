//! Formatting as callers give it, and what it means for a properties element.

mod borders;
mod page;
mod paragraph;
mod run;
mod table;

use serde::Deserialize;

use crate::document::color::Color;
use crate::xml::Element;
pub use page::PageSetup;
pub use paragraph::{ParagraphPatch, ParagraphProperty, TEXT_EDGE_TOLERANCE, set_tab_stops};
pub use run::{FontName, RunPatch, RunProperty, Underline};
pub use table::{ColumnWidth, TablePatch};

/// Word's lengths end at 22 inches.
pub type Length = Bounded<0, 158_400>;

/// The keys of paragraphs and of runs together. A `fill` is the paragraph's.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Format {
    #[serde(flatten)]
    pub paragraph: ParagraphPatch,
    #[serde(flatten)]
    pub run: RunPatch,
}

/// A colour as a caller gives it. `None` is Word's automatic one.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Paint(pub Option<Color>);

impl TryFrom<String> for Paint {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Color::parse(&text) {
            None if text != "auto" => Err(format!(
                "`{text}` is not a colour: give six hex digits, such as C00000, or auto"
            )),
            color => Ok(Paint(color)),
        }
    }
}

impl std::fmt::Display for Paint {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.0 {
            Some(color) => color.fmt(f),
            None => f.write_str("auto"),
        }
    }
}

/// A number from `LEAST` to `MOST` hundredths, the range that Word takes.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub struct Bounded<const LEAST: i32, const MOST: i32>(pub f32);

impl<const LEAST: i32, const MOST: i32> TryFrom<f32> for Bounded<LEAST, MOST> {
    type Error = String;

    fn try_from(number: f32) -> Result<Self, String> {
        let (least, most) = (LEAST as f32 / 100.0, MOST as f32 / 100.0);
        if (least..=most).contains(&number) {
            Ok(Bounded(number))
        } else {
            Err(format!(
                "{number} is out of range: give a number from {least} to {most}"
            ))
        }
    }
}

/// A whole number from `LEAST` to `MOST`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Level<const LEAST: u8, const MOST: u8>(pub u8);

impl<const LEAST: u8, const MOST: u8> TryFrom<i64> for Level<LEAST, MOST> {
    type Error = String;

    fn try_from(number: i64) -> Result<Self, String> {
        let level = u8::try_from(number)
            .ok()
            .filter(|level| (LEAST..=MOST).contains(level));
        level
            .map(Level)
            .ok_or_else(|| format!("{number} is out of range: give a level from {LEAST} to {MOST}"))
    }
}

/// Under this name, serde does not take it for text that is borrowed from the call.
type Keyword = &'static str;

/// The one of Word's `names` that `text` is, whatever its case.
pub fn keyword(text: &str, names: &'static str) -> Result<&'static str, String> {
    names
        .split(' ')
        .find(|name| name.eq_ignore_ascii_case(text))
        .ok_or_else(|| format!("`{text}` is not one of: {}", names.replace(' ', ", ")))
}

/// A background. `none` is written out, so that it wins over a style.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Fill(Paint);

impl TryFrom<String> for Fill {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match &*text {
            "none" => Ok(Fill(Paint(None))),
            _ => Paint::try_from(text).map(Fill),
        }
    }
}

impl Fill {
    pub fn element(self) -> Element {
        Element::valued("w:shd", "clear")
            .with("w:color", "auto")
            .with("w:fill", self.0)
    }
}
