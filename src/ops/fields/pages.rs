//! `PAGEREF` and `NUMPAGES`, which need the layout.

use rustc_hash::FxHashMap;

use super::referents::Referents;
use super::values::{Left, Value, agreed, locale};
use crate::document::Document;
use crate::document::blocks::last_block;
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::Result;
use crate::layout::Layout;
use crate::resolve::styles::Styles;
use crate::text::fields::{Field, fields};
use crate::text::ranges::Spot;
use crate::xml::NodeId;

pub fn needs_layout(field: &Field) -> bool {
    matches!(&*field.code.name, "PAGEREF" | "NUMPAGES") && !field.is_in_code
}

/// In bytes.
const ONE_LINE: usize = 80;

/// For a document that is to be bound with others, at `position`. Word has no field that counts the pages of several
/// sections, so the total becomes the last page's number or, where that is not the same, a constant.
pub fn count_own_pages(editor: &mut Editor, position: usize) -> Result<()> {
    let mut totals = fields(&editor.document);
    totals.retain(|own| own.code.name == "NUMPAGES");
    if totals.is_empty() {
        return Ok(());
    }
    let layout = Layout::of(&editor.document, View::Final, editor.outside()?.fonts())?;
    let values = page_numbers(&Referents::of(&editor.document), &totals, &layout);
    for (field, value) in totals.iter().zip(values) {
        if let Ok(text) = value {
            editor.set_result(field, &text)?;
        }
    }
    let (count, name) = (
        layout.pages.len().to_string(),
        format!("_LastPage{position}"),
    );
    let last = last_block(editor.document.body())
        .filter(|_| layout.pages.last().is_some_and(|own| own.number == count))
        .filter(|own| own.is("w:p") && editor.document.bookmark(&name).is_none())
        .and_then(|own| View::Final.paragraph(own));
    let words = match last {
        Some(last) => {
            // LibreOffice loses a bookmark at the very end of a file, and one line is all on one page.
            let text = last.text(&editor.document, View::Final);
            let is_line = text.len() <= ONE_LINE && !text.contains(char::is_control);
            let end = if is_line { 0 } else { text.len() };
            editor.add_bookmark(&name, [(last.clone(), end), (last, end)]);
            format!("PAGEREF {name}")
        }
        None => format!("= {count}"),
    };
    editor.document.rename_fields("NUMPAGES", &words);
    Ok(())
}

/// Whether a table of contents or a reference gives another page than the layout has.
pub fn has_stale_pages(document: &Document, layout: &Layout) -> bool {
    if !document.may_contain("w:bookmarkStart") {
        return false;
    }
    let mut all = fields(document);
    all.retain(|own| own.code.name == "PAGEREF");
    if all.is_empty() {
        return false;
    }
    let values = page_numbers(&Referents::of(document), &all, layout);
    let mut pairs = all.iter().zip(values);
    pairs.any(|(field, value)| value.is_ok_and(|text| text != field.text.trim()))
}

/// One value for each field.
pub fn page_numbers(referents: &Referents, fields: &[Field], layout: &Layout) -> Vec<Value> {
    // For each paragraph, the offset at which each of its pages starts.
    let mut pages: FxHashMap<NodeId, Vec<(usize, &str)>> = FxHashMap::default();
    for page in &layout.pages {
        for (mark, range) in page.paragraphs() {
            pages
                .entry(mark)
                .or_default()
                .push((range.start, &page.number));
        }
    }
    let page = |(paragraph, offset): Spot| {
        let own = pages.get(&referents.mark_of(paragraph)?)?;
        Some(own.iter().rfind(|(start, _)| *start <= offset)?.1)
    };
    let styles = Styles::new(referents.document);
    let value = |field: &Field| {
        let code = &field.code;
        let number = match &*code.name {
            _ if !needs_layout(field) => return Err(Left::Foreign),
            _ if code.unknown_switch.is_some() || code.has('p') => return Err(Left::Unknown),
            "NUMPAGES" => layout.pages.len().to_string(),
            _ => {
                let [start, _] = referents.bookmark(code.subject()).ok_or(Left::Gone)?;
                page(start).ok_or(Left::Unknown)?.to_owned()
            }
        };
        agreed(
            field,
            code.formatted(&number, None, locale(referents, &styles, field)),
        )
    };
    fields.iter().map(value).collect()
}
