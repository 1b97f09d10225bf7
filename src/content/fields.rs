//! Complex fields: which text is code, which is a link, and what a field shows when it stores no result.

use std::rc::Rc;

use super::links::{Link, words};
use crate::error::Warnings;
use crate::text::inline::{Inline, Kind};
use crate::text::symbols;
use crate::xml::Node;

/// The fields that are open, the outermost first.
#[derive(Default)]
pub struct Fields {
    open: Vec<Field>,
    /// How many of them have not reached their result.
    in_code: usize,
}

struct Field {
    /// `None` once the result has begun.
    code: Option<String>,
    is_deleted: bool,
    /// Its own, or else that of a field around it.
    link: Option<Rc<Link>>,
    form_value: Option<String>,
}

impl Fields {
    pub fn in_code(&self) -> bool {
        self.in_code > 0
    }

    pub fn link(&self) -> Option<Rc<Link>> {
        self.open.last()?.link.clone()
    }

    /// A field that is never closed must not hide the rest of its story.
    pub fn end_paragraph(&mut self) {
        if std::mem::take(&mut self.in_code) > 0 {
            self.open.iter_mut().for_each(|field| field.code = None);
        }
    }

    /// At the end of a field that has no stored result, returns what it shows.
    pub fn follow(&mut self, inline: &Inline, warnings: &mut Warnings) -> Option<String> {
        match inline.kind {
            Kind::FieldBegin => {
                self.in_code += 1;
                self.open.push(Field {
                    code: Some(String::new()),
                    is_deleted: inline.pending.deleted.is_some(),
                    link: self.link(),
                    form_value: inline.node.child("w:ffData").and_then(form_value),
                });
            }
            Kind::FieldCode(piece) => {
                let field = self.open.last_mut()?;
                if field.is_deleted || inline.pending.deleted.is_none() {
                    *field.code.as_mut()? += piece;
                }
            }
            Kind::FieldSeparator => {
                let field = self.open.last_mut()?;
                let code = field.code.take()?;
                self.in_code -= 1;
                field.link = Link::of_field(&code, warnings).or(field.link.take());
            }
            Kind::FieldEnd => {
                let field = self.open.pop()?;
                self.in_code -= usize::from(field.code.is_some());
                return field.form_value.or_else(|| shown_by(&field.code?));
            }
            Kind::Text(text) if !text.is_empty() => self.open.last_mut()?.form_value = None,
            _ => {}
        }
        None
    }
}

fn form_value(data: Node) -> Option<String> {
    if let Some(checkbox) = data.child("w:checkBox") {
        let checked = checkbox.flag("w:checked").or(checkbox.flag("w:default"));
        return Some(if checked == Some(true) { "☒" } else { "☐" }.into());
    }
    let list = data.child("w:ddList")?;
    let chosen = list.number_of("w:result").or(list.number_of("w:default"));
    let mut entries = list.children_named("w:listEntry");
    Some(entries.nth(chosen.unwrap_or(0) as usize)?.val()?.into())
}

/// The fields whose code is also their content.
fn shown_by(code: &str) -> Option<String> {
    let words = words(code);
    match words.first()?.to_ascii_uppercase().as_str() {
        "MACROBUTTON" | "GOTOBUTTON" => Some(words.get(2..)?.join(" ")),
        "SYMBOL" => {
            let position = char::from_u32(words.get(1)?.parse().ok()?)?;
            let font = words.iter().skip_while(|word| **word != "\\f").nth(1);
            Some(symbols::to_unicode(font.unwrap_or(&""), position).into())
        }
        _ => None,
    }
}
