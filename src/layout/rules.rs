//! The document's settings that change how it is laid out.

use crate::document::{Document, PartKind};
use crate::units::Unit;

#[derive(Clone, Copy)]
pub struct Rules {
    /// The rules of Word 2013 and later, rather than a compatibility mode.
    pub is_modern: bool,
    pub tab_interval: f32,
    /// The space between paragraphs is the sum of theirs, not the larger.
    pub adds_spacing: bool,
    pub grid_in_tables: bool,
    /// The mark after a page break goes on the next page.
    pub splits_break_and_mark: bool,
    pub justifies_broken_lines: bool,
    pub compresses_punctuation: bool,
    /// A space among East Asian characters is half as wide as they are.
    pub balances_spaces: bool,
    pub underlines_trailing_spaces: bool,
    pub mirrors_margins: bool,
    pub gutter_at_top: bool,
    pub has_even_headers: bool,
    pub decimal_sign: char,
    /// Where words are hyphenated automatically, how much of a line may stay empty without that.
    pub hyphenation_zone: Option<f32>,
    pub hyphenates_capitals: bool,
}

impl Rules {
    pub fn of(document: &Document) -> Self {
        let setting = |name: &str| document.part(PartKind::Settings)?.child(name);
        let compatibility = setting("w:compat");
        let asks = |name: &str| compatibility.and_then(|all| all.flag(name)) == Some(true);
        let mode = compatibility.and_then(|all| {
            let mut settings = all.children();
            settings
                .find(|found| found.attribute("w:name") == Some("compatibilityMode"))?
                .number("w:val")
        });
        let interval =
            setting("w:defaultTabStop").and_then(|stop| stop.length("w:val", Unit::Twip));
        Rules {
            is_modern: mode.is_some_and(|mode| mode >= 15),
            tab_interval: interval.unwrap_or(36.0).max(0.05),
            adds_spacing: asks("w:doNotUseHTMLParagraphAutoSpacing"),
            grid_in_tables: asks("w:adjustLineHeightInTable"),
            splits_break_and_mark: asks("w:splitPgBreakAndParaMark"),
            justifies_broken_lines: !asks("w:doNotExpandShiftReturn"),
            compresses_punctuation: setting("w:characterSpacingControl")
                .and_then(|control| control.val())
                .is_some_and(|kind| kind.starts_with("compress")),
            balances_spaces: asks("w:balanceSingleByteDoubleByteWidth"),
            underlines_trailing_spaces: asks("w:ulTrailSpace"),
            mirrors_margins: document.setting("w:mirrorMargins"),
            gutter_at_top: document.setting("w:gutterAtTop"),
            has_even_headers: document.setting("w:evenAndOddHeaders"),
            hyphenation_zone: document.setting("w:autoHyphenation").then(|| {
                setting("w:hyphenationZone")
                    .and_then(|zone| zone.length("w:val", Unit::Twip))
                    .unwrap_or(18.0)
            }),
            hyphenates_capitals: !document.setting("w:doNotHyphenateCaps"),
            decimal_sign: setting("w:decimalSymbol")
                .and_then(|sign| sign.val()?.chars().next())
                .unwrap_or('.'),
        }
    }
}
