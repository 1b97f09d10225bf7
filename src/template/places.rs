//! What a template wants: every place in it that is yet to be filled.

use rustc_hash::FxHashSet;

use super::expressions::names;
use super::story::{blank_id, tags_of};
use super::tags::{Head, Kind, Tag, tags};
use super::words::with_braces;
use crate::document::Document;
use crate::document::control::ControlKind;
use crate::document::field::FormField;
use crate::document::view::View;
use crate::edit::inline::live::LiveKind;
use crate::edit::inline::pieces::Pieces;
use crate::error::{Code, Error, excerpt};
use crate::select::ids::element_id;
use crate::text::fields::fields;
use crate::text::inline::text_of_control;
use crate::text::outline::Outline;
use crate::xml::{Node, NodeId};

pub struct Place {
    /// The `w:p` that ends its paragraph.
    pub mark: NodeId,
    pub id: String,
    pub name: Option<String>,
    /// As it reads.
    pub text: String,
    /// What its value has to be, unless any text will do.
    pub takes: Option<String>,
    /// A checkbox or a repeating section can be filled, and looks finished as it is.
    pub looks_blank: bool,
}

/// Whether the address of some link may have a tag.
pub fn has_addresses(document: &Document) -> bool {
    let has_tag = |text: &str| text.contains('{') || text.contains("%7b") || text.contains("%7B");
    let in_part = |root: Node| {
        document
            .package
            .relationships(document.package.name(root.id().tree))
            .any(|own| has_tag(own.target()))
            || root.descendants().filter_map(Node::code_text).any(has_tag)
    };
    document.story_parts().any(in_part)
}

/// That of a field of a form.
pub fn field_id(document: &Document, start: NodeId) -> Option<String> {
    let host = document.attached(start)?.host()?;
    let position = host
        .content()
        .filter(|own| FormField::of(*own).is_some())
        .position(|own| own.id() == start)?;
    Some(format!(
        "blank-{}-field{position}",
        element_id(document, host.id())
    ))
}

/// The names that a tag wants. A blank without one has a place all the same.
fn wanted(tag: &Tag) -> Vec<Option<String>> {
    match &tag.kind {
        Kind::Value(source) | Kind::Else(Some(source)) | Kind::Set(_, source) => {
            names(source).into_iter().map(Some).collect()
        }
        Kind::Open(head) => names(head.source()).into_iter().map(Some).collect(),
        Kind::Blank(name) => vec![name.clone()],
        Kind::Faulty(_) => vec![None],
        Kind::Bracketed(_) | Kind::Else(None) | Kind::Close(_) | Kind::Comment => Vec::new(),
    }
}

const BOOLEAN: &str = "true or false";

fn one_of<'c>(choices: impl Iterator<Item = &'c str>) -> Option<String> {
    let all = Vec::from_iter(choices);
    (!all.is_empty()).then(|| format!("one of: {}", excerpt(&all.join(" | "), 400)))
}

/// Those of one paragraph are together, in the order of the paragraphs.
pub fn places(document: &Document) -> Vec<Place> {
    let (outline, has_addresses, mut places) = (
        Outline::of(document, View::Final),
        has_addresses(document),
        Vec::new(),
    );
    for (_, paragraph) in outline.paragraphs() {
        let summary = paragraph.summary(document);
        let mut texts = vec![(
            summary.haystack.text.clone(),
            tags_of(document, paragraph, &summary.haystack.text),
        )];
        let links = has_addresses
            .then(|| Pieces::of(document, paragraph).live(document))
            .into_iter()
            .flatten();
        let addresses = links.filter_map(|own| {
            if let LiveKind::Link(link) = own.kind {
                Some(with_braces(&link.url()))
            } else {
                None
            }
        });
        let figures = (!summary.drawings.is_empty())
            .then(|| paragraph.figure_texts(document, View::Final))
            .into_iter()
            .flatten();
        for text in addresses.chain(
            figures
                .flat_map(|own| Vec::from_iter(own.labels.iter().map(|label| label.text.clone()))),
        ) {
            let mut own = tags(&text);
            own.retain(|tag| matches!(tag.kind, Kind::Value(_) | Kind::Blank(Some(_))));
            texts.push((text, own));
        }
        for (text, own) in texts.iter().filter(|(_, own)| !own.is_empty()) {
            let id = document.paragraph_id(paragraph, View::Final).to_string();
            for (position, tag) in own.iter().enumerate() {
                let place = |name| Place {
                    mark: paragraph.mark,
                    id: blank_id(&id, text, position),
                    name,
                    text: text[tag.range.clone()].to_owned(),
                    takes: match &tag.kind {
                        Kind::Open(Head::For { .. }) => Some("an array".into()),
                        Kind::Open(Head::Section(_)) => Some("true, false or an array".into()),
                        _ => None,
                    },
                    looks_blank: true,
                };
                places.extend(wanted(tag).into_iter().map(place));
            }
        }
    }
    let mark_of = |node: Node| {
        Some(
            View::Final
                .paragraph(node.host().or(node.first_paragraph())?)?
                .mark,
        )
    };
    for control in document
        .controls()
        .filter(|own| own.stands_in(View::Final) && View::Final.reaches(own.0))
    {
        let name = [control.tag(), control.title()]
            .into_iter()
            .flatten()
            .find(|own| !own.is_empty())
            .map(str::to_owned);
        let text = text_of_control(document, control, View::Final).0;
        let is_choice =
            name.is_some() && (control.is_repeating_section() || control.glyph(true).is_some());
        let looks_blank = control.shows_placeholder()
            && !control.is_repeating_section()
            && !tags(&text)
                .iter()
                .any(|own| matches!(own.kind, Kind::Value(_)));
        if let Some(mark) = mark_of(control.0).filter(|_| looks_blank || is_choice) {
            places.push(Place {
                mark,
                id: element_id(document, control.id()),
                name,
                text,
                takes: match control.kind() {
                    _ if control.is_repeating_section() => Some("an array of objects".into()),
                    ControlKind::Checkbox => Some(BOOLEAN.into()),
                    ControlKind::Date => Some("a date".into()),
                    _ => one_of(control.choices().map(|(shown, _)| shown)),
                },
                looks_blank,
            });
        }
    }
    for (position, field) in fields(document).iter().enumerate() {
        let (start, form) = (
            document.node(field.start),
            FormField::of(document.node(field.start)),
        );
        let Some((mark, name)) =
            mark_of(start).zip(super::merge::wanted(field).or(form.map(FormField::name)))
        else {
            continue;
        };
        places.push(Place {
            mark,
            id: field_id(document, field.start)
                .unwrap_or_else(|| blank_id(&element_id(document, mark), &field.source, position)),
            name: Some(name.to_owned()).filter(|own| !own.is_empty()),
            text: form
                .and_then(FormField::shown)
                .unwrap_or(&field.text)
                .to_owned(),
            takes: form.and_then(|own| {
                own.is_checked()
                    .map(|_| BOOLEAN.into())
                    .or(one_of(own.entries()))
            }),
            looks_blank: match form {
                Some(form) => form.shown().is_none() && field.text.trim().is_empty(),
                // One in the code of a link has its value as its result.
                None => {
                    !field.is_in_code
                        || field.parent.is_none()
                        || field.text.is_empty()
                        || field.text.starts_with('«')
                }
            },
        });
    }
    let marks: FxHashSet<NodeId> = places.iter().map(|own| own.mark).collect();
    let order: rustc_hash::FxHashMap<NodeId, usize> = outline
        .paragraphs()
        .filter(|(_, own)| marks.contains(&own.mark))
        .map(|(position, own)| (own.mark, position))
        .collect();
    places.retain(|own| order.contains_key(&own.mark));
    places.sort_by_key(|own| order[&own.mark]);
    places
}

/// For values of which the template wants none.
pub fn mismatch(template: &Document) -> Error {
    let (mut seen, all) = (FxHashSet::default(), places(template).into_iter());
    let names: Vec<String> = all
        .map(|own| own.name.unwrap_or(own.id))
        .filter(|name| seen.insert(name.clone()))
        .collect();
    let hint = match names.is_empty() {
        true => "It has no tags, blanks, merge fields or empty content controls. Use replaceText."
            .into(),
        false => format!("Its places are: {}.", excerpt(&names.join(", "), 3000)),
    };
    Code::NoMatch.error("the template has no place for any of `values`", hint)
}
