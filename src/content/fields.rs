//! Fields as a reader meets them: which text is code, which is a link, and what the page fields show.

use std::rc::Rc;

use super::links::Destination;
use crate::document::field::{Amount, Cells, Open, Operands, calculate, compare, exact};
use crate::document::field::{Code, Locale, Nesting, Step};
use crate::document::link::Link;
use crate::document::numerals::Numeral;
use crate::text::inline::{Inline, Kind};
use crate::warning::Warnings;
use std::ops::Range;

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
    /// What it shows on this page, if that is not what it stores.
    value: Option<String>,
    /// Where it starts in the code of the field around it.
    offset: usize,
    /// The bytes of its code that are other fields' stored results, with their values on this page.
    operands: Vec<(Range<usize>, String)>,
}

/// A formula around a page number refers to nothing else.
struct NoOperands;

impl Operands for NoOperands {
    fn has_bookmark(&self, _: &str) -> bool {
        false
    }

    fn bookmark(&self, _: &str) -> Option<Amount> {
        None
    }

    fn cells(&self, _: Cells) -> Option<Vec<Amount>> {
        None
    }
}

/// What an `IF` or a formula gives, if something in its code differs by page.
fn reckoned(field: &Open<Field>, locale: Locale) -> Option<String> {
    let mut source = field.code.clone();
    for (range, value) in field.data.operands.iter().rev() {
        source.get(range.clone())?;
        source.replace_range(range.clone(), &value.replace('"', "'"));
    }
    let code = Code::parse(&source);
    let (text, number) = match (&*code.name, &code.arguments[..]) {
        ("IF", [left, operator, right, branches @ ..]) => {
            let holds = compare(left, operator, right, locale.decimal)?;
            (
                branches
                    .get(usize::from(!holds))
                    .cloned()
                    .unwrap_or_default(),
                None,
            )
        }
        ("=", [expression]) => {
            let number = exact(calculate(expression, locale, &NoOperands)?.value);
            (number.to_string(), Some(number))
        }
        _ => return None,
    };
    code.formatted(&text, number, locale).pop()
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
        running: impl Fn(&Code) -> Option<String>,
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
        let (link, offset) = (
            self.link(),
            self.0.open().last().map_or(0, |outer| outer.code.len()),
        );
        let step = self.0.follow(inline.node, || Field {
            is_deleted,
            link,
            has_result: false,
            is_contents: false,
            fresh: None,
            value: None,
            offset,
            operands: Vec::new(),
        });
        let mut fresh = |field: &Open<Field>, code: &Code| match field.data.operands.is_empty() {
            true => page
                .as_mut()?
                .shown_by(code, &locale)
                .or_else(|| code.formatted(&running(code)?, None, locale()).pop()),
            false => reckoned(field, locale()),
        };
        if let Step::End(field) = &step
            && let Some(outer) = self.0.innermost().filter(|outer| !outer.in_result)
        {
            let value = field
                .data
                .value
                .clone()
                .or_else(|| fresh(field, &Code::parse(&field.code)));
            outer
                .data
                .operands
                .extend(value.map(|own| (field.data.offset..outer.code.len(), own)));
        }
        match (step, &inline.kind) {
            (Step::Begin | Step::Separate, _) => {
                let field = self.0.innermost().filter(|field| field.in_result)?;
                let code = Code::parse(&field.code);
                let own =
                    Link::followed_by(&code).and_then(|link| Destination::of(&link, warnings));
                field.data.value = fresh(field, &code);
                field.data.fresh.clone_from(&field.data.value);
                field.data.is_contents = code.name == "TOC";
                field.data.link = own.or(field.data.link.take());
                None
            }
            (Step::End(_), Kind::FieldEnd(Some(shown))) => Some(shown.clone()),
            (Step::End(mut field), _) if field.data.has_result || field.data.value.is_some() => {
                field.data.fresh.take().filter(|own| !own.is_empty())
            }
            (Step::End(field), _) => {
                let code = Code::parse(&field.code);
                fresh(&field, &code).or_else(|| shown_by(&code))
            }
            (Step::Content, Kind::Text(text)) if !text.is_empty() => {
                // The stored result of an `IF` can hold copies of the fields in its code, which go with it.
                let is_replaced = self
                    .0
                    .open()
                    .iter()
                    .rev()
                    .skip(1)
                    .any(|outer| outer.in_result && outer.data.value.is_some());
                let field = &mut self.0.innermost().filter(|field| field.in_result)?.data;
                field.has_result = true;
                if is_replaced {
                    Some(String::new())
                } else {
                    field.fresh.as_mut().map(std::mem::take)
                }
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
