//! From a run's format to the font that sets a character.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scripts::{Slot, is_east_asian, is_hangul, is_kana};
use crate::document::Document;
use crate::document::font_table::{FontEntry, FontTable};
use crate::document::symbols::is_symbolic;
use crate::fonts::{Font, Library, Metrics, Report, Request};
use crate::resolve::format::RunFormat;

pub struct Typefaces<'a> {
    pub library: &'a Library,
    pub report: Report,
    table: Option<FontTable<'a>>,
    known: FxHashMap<(Rc<str>, bool, bool), Rc<Font>>,
}

impl<'a> Typefaces<'a> {
    pub fn new(document: &'a Document, library: &'a Library) -> Self {
        Typefaces {
            library,
            report: Report::default(),
            table: document.font_table(),
            known: FxHashMap::default(),
        }
    }

    fn named(&mut self, family: Rc<str>, bold: bool, italic: bool) -> Rc<Font> {
        let find = |(family, ..): &(Rc<str>, bool, bool)| {
            let entry = self.table.as_ref().and_then(|table| table.entry(family));
            let request = Request {
                family,
                bold,
                italic,
                hint: entry.map(FontEntry::hint).unwrap_or_default(),
            };
            let file = || entry?.file(bold, italic);
            self.library
                .embedded(&request, file)
                .unwrap_or_else(|| self.library.font(&request))
        };
        self.known
            .entry((family, bold, italic))
            .or_insert_with_key(find)
            .clone()
    }

    /// What `text` asks of its line, where `font` was chosen for it.
    pub fn metrics(&mut self, font: &Font, format: &RunFormat, text: &str) -> Metrics {
        super::fallback::family(font, format, text).map_or(font.metrics, |other| {
            self.named(other.into(), false, false).metrics
        })
    }

    /// The font for `text`, all of which belongs to `slot`.
    pub fn choose(&mut self, format: &RunFormat, slot: Slot, text: &str) -> Rc<Font> {
        let typography = &format.typography;
        let own = match slot {
            _ if is_symbolic(&format.font_family) && slot != Slot::EastAsian => &None,
            Slot::Ascii => &None,
            Slot::Other => &typography.other_font,
            Slot::EastAsian => &typography.east_asian_font,
            Slot::Complex => &typography.complex_font,
        };
        let (bold, italic, _) = format.shown_face();
        let font = self.named(
            own.as_ref().unwrap_or(&format.font_family).clone(),
            bold,
            italic,
        );
        if slot != Slot::EastAsian || font.is_east_asian || !text.contains(is_east_asian) {
            return font;
        }
        // Word falls back on the usual font of the script, and the line takes that font's height.
        let usual = match typography.east_asian_language.as_deref().unwrap_or("") {
            _ if text.contains(is_hangul) => "Malgun Gothic",
            _ if text.contains(is_kana) => "MS Mincho",
            "zh-TW" | "zh-HK" | "zh-MO" => "PMingLiU",
            language if language.starts_with("zh") => "SimSun",
            language if language.starts_with("ko") => "Malgun Gothic",
            _ => "MS Mincho",
        };
        self.named(usual.into(), bold, italic)
    }
}
