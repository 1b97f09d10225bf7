//! The fields of the final view, with the nodes that make them up.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::inline::{Inline, Kind};
use super::outline::{Item, Outline};
use crate::document::Document;
use crate::document::field::{Code, Nesting, Step};
use crate::document::view::View;
use crate::xml::NodeId;

pub struct Field {
    /// Its first `w:fldChar`, or its `w:fldSimple`.
    pub start: NodeId,
    pub code: Code,
    /// The text of its code, in which each field inside it stands as its stored result.
    pub source: String,
    /// The start of each of those fields, with its bytes of `source`.
    pub nested: Vec<(NodeId, Range<usize>)>,
    /// The position of the field around it.
    pub parent: Option<usize>,
    /// It is in that field's code, and not in its result.
    pub is_in_code: bool,
    /// What it shows, or gives to the code that it is in.
    pub text: String,
    /// The children of runs from its start to its end.
    pub parts: Vec<NodeId>,
    /// Those that are its result. It is `None` without a separator.
    pub result: Option<Vec<NodeId>>,
    pub is_locked: bool,
}

/// Where an open field is among all the fields, and where it and its result start among `Story::inlines`.
struct Places {
    field: usize,
    start: usize,
    result: Option<usize>,
}

#[derive(Default)]
struct Story<'a> {
    /// The content since the outermost open field began.
    inlines: Vec<Inline<'a>>,
    nesting: Nesting<Places>,
}

impl<'a> Story<'a> {
    fn follow(&mut self, inline: Inline<'a>, fields: &mut Vec<Field>) {
        let (node, count) = (inline.node, self.inlines.len());
        let around = self.nesting.open().last();
        let parent = around.map(|open| open.data.field);
        let is_in_code = around.is_some_and(|open| !open.in_result);
        let step = self.nesting.follow(node, || Places {
            field: fields.len(),
            start: count,
            result: node.is_simple_field().then_some(count),
        });
        let is_outside = self.nesting.open().is_empty() && !matches!(step, Step::End(_));
        if inline.is_content() && !node.is_simple_field() && !is_outside {
            self.inlines.push(inline);
        }
        match step {
            Step::Begin => fields.push(Field {
                start: node.id(),
                code: Code::default(),
                source: String::new(),
                nested: Vec::new(),
                parent,
                is_in_code,
                text: String::new(),
                parts: Vec::new(),
                result: None,
                is_locked: node.locks_field(),
            }),
            Step::Separate => {
                if let Some(field) = self.nesting.innermost() {
                    field.data.result = Some(count + 1);
                }
            }
            Step::End(open) => {
                let ids =
                    |inlines: &[Inline]| inlines.iter().map(|inline| inline.node.id()).collect();
                let result = open.data.result.map(|start| &self.inlines[start..count]);
                let field = &mut fields[open.data.field];
                for inline in result.into_iter().flatten() {
                    match inline.kind {
                        Kind::FieldCode(text) if field.is_in_code => field.text += text,
                        _ => inline.push_text(&mut field.text),
                    }
                }
                field.parts = ids(&self.inlines[open.data.start..]);
                field.result = result.map(ids);
                field.code = Code::parse(&open.code);
                (field.source, field.nested) = (open.code, open.nested);
                if self.nesting.open().is_empty() {
                    self.inlines.clear();
                }
            }
            _ => {}
        }
    }
}

/// In the order of their starts, story by story. One that never ends has no code.
pub fn fields(document: &Document) -> Vec<Field> {
    let (outline, mut fields) = (Outline::of(document, View::Final), Vec::new());
    let mut stories: FxHashMap<Option<NodeId>, Story> = FxHashMap::default();
    for (position, paragraph) in outline.paragraphs() {
        let story = outline
            .lineage(position)
            .find(|entry| matches!(entry.item, Item::Story(..)));
        let story = stories
            .entry(story.map(|entry| entry.item.node()))
            .or_default();
        paragraph.walk(document, View::Final, |inline| {
            story.follow(inline, &mut fields)
        });
    }
    // A field that never ends must not make code of the rest of its story.
    for index in 0..fields.len() {
        let is_enclosed = fields[index]
            .parent
            .is_some_and(|parent| !fields[parent].parts.is_empty());
        fields[index].is_in_code &= is_enclosed;
    }
    fields
}

/// The paragraphs that tables of contents and the like have written.
pub fn generated(document: &Document) -> rustc_hash::FxHashSet<NodeId> {
    let all = fields(document);
    let tables = all
        .iter()
        .filter(|field| matches!(&*field.code.name, "TOC" | "INDEX" | "TOA"));
    let results = tables.flat_map(|field| field.result.iter().flatten());
    results
        .filter_map(|piece| Some(document.node(*piece).host()?.id()))
        .collect()
}
