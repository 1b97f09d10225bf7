//! Fields as a reader meets them: which text is code, which is a link, and what the page fields show.

use std::rc::Rc;

use super::links::Destination;
use crate::document::field::{Code, Locale, Nesting, Step};
use crate::document::link::Link;
use crate::document::numerals::Numeral;
use crate::text::inline::{Inline, Kind};
use crate::warning::Warnings;

#[derive(Default)]
pub struct Fields(Nesting<Field>);

/// What the fields that count pages show.
pub struct PageNumbers {
    pub page: i64,
    pub numeral: Numeral,
    pub pages: usize,
    pub section: usize,
    pub section_pages: usize,
    /// Some field has shown a total.
    pub shown_total: bool,
}

impl PageNumbers {
    fn shown_by(&mut self, code: &Code, locale: impl Fn() -> Locale) -> Option<String> {
        let name = &code.name;
        let (number, usual) = match name.as_str() {
            "PAGE" => (self.page, self.numeral),
            "NUMPAGES" => (self.pages as i64, Numeral::DECIMAL),
            "SECTION" => (self.section as i64, Numeral::DECIMAL),
            "SECTIONPAGES" => (self.section_pages as i64, Numeral::DECIMAL),
            _ => return None,
        };
        self.shown_total |= name.ends_with("PAGES");
        let (locale, mut text) = (locale(), String::new());
        let asked = code.switches('*').find_map(Numeral::of_switch);
        asked
            .unwrap_or(usual)
            .write_in(locale.language, number, &mut text);
        // A page shows its number even where a switch is not understood.
        code.formatted(&text, Some(number as f64), locale)
            .pop()
            .or(Some(text))
    }
}

struct Field {
    is_deleted: bool,
    /// Its own, or else that of a field around it.
    link: Option<Rc<Destination>>,
    has_result: bool,
    is_contents: bool,
    /// What is still to be shown in place of the stored result.
    fresh: Option<String>,
}

impl Fields {
    pub fn in_code(&self) -> bool {
        self.0.in_code()
    }

    pub fn link(&self) -> Option<Rc<Destination>> {
        self.0.open().last()?.data.link.clone()
    }

    pub fn in_contents(&self) -> bool {
        self.0.open().iter().any(|field| field.data.is_contents)
    }

    /// A field that is never closed must not hide the rest of its story.
    pub fn end_paragraph(&mut self) {
        self.0.end_codes();
    }

    /// Returns what to show in place of `inline`: a page number, or the result of a field that stores none.
    pub fn follow(
        &mut self,
        inline: &Inline,
        mut page: Option<&mut PageNumbers>,
        warnings: &mut Warnings,
        locale: impl Fn() -> Locale,
    ) -> Option<String> {
        let is_deleted = inline.pending.deleted.is_some();
        let is_former_code = |field: &Field| {
            matches!(inline.kind, Kind::FieldCode(_)) && is_deleted && !field.is_deleted
        };
        if self
            .0
            .open()
            .last()
            .map_or(inline.kind != Kind::FieldBegin, |field| {
                is_former_code(&field.data)
            })
        {
            return None;
        }
        let link = self.link();
        let step = self.0.follow(inline.node, || Field {
            is_deleted,
            link,
            has_result: false,
            is_contents: false,
            fresh: None,
        });
        let mut fresh = |code: &Code| page.as_mut()?.shown_by(code, &locale);
        match (step, &inline.kind) {
            (Step::Begin | Step::Separate, _) => {
                let field = self.0.innermost().filter(|field| field.in_result)?;
                let code = Code::parse(&field.code);
                let own =
                    Link::followed_by(&code).and_then(|link| Destination::of(&link, warnings));
                field.data.fresh = fresh(&code);
                field.data.is_contents = code.name == "TOC";
                field.data.link = own.or(field.data.link.take());
                None
            }
            (Step::End(_), Kind::FieldEnd(Some(shown))) => Some(shown.clone()),
            (Step::End(field), _) if !field.data.has_result => {
                let code = Code::parse(&field.code);
                fresh(&code).or_else(|| shown_by(&code))
            }
            (Step::Content, Kind::Text(text)) if !text.is_empty() => {
                let field = &mut self.0.innermost().filter(|field| field.in_result)?.data;
                field.has_result = true;
                field.fresh.as_mut().map(std::mem::take)
            }
            _ => None,
        }
    }
}

/// What the fields show whose code is also their content.
fn shown_by(code: &Code) -> Option<String> {
    match &*code.name {
        "MACROBUTTON" | "GOTOBUTTON" => Some(code.arguments.get(1..)?.join(" ")),
        "EQ" => Some(code.arguments.join(" ")),
        _ => None,
    }
}
