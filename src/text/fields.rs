//! The fields of the final view, with the nodes that make them up.

use rustc_hash::FxHashMap;

use super::inline::{Inline, Kind};
use super::outline::{Item, Outline};
use crate::document::Document;
use crate::document::view::View;
use crate::document::wml::is_on;
use crate::xml::{Node, NodeId};

pub struct Field {
    /// Its first `w:fldChar`, or its `w:fldSimple`.
    pub start: NodeId,
    /// Empty if another field computes part of it.
    pub code: String,
    /// What it shows.
    pub text: String,
    /// The children of runs from its start to its end.
    pub parts: Vec<NodeId>,
    /// Those that are its result. `None` without a separator.
    pub result: Option<Vec<NodeId>>,
    pub is_locked: bool,
}

/// A field code's words. Quotes make one word of several.
pub fn words(code: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (index, stretch) in code.split('"').enumerate() {
        match index % 2 {
            // A format's name may touch its switch.
            0 => words.extend(
                stretch
                    .split_whitespace()
                    .flat_map(|word| {
                        word.strip_prefix("\\*")
                            .map_or([word, ""], |name| ["\\*", name])
                    })
                    .filter(|word| !word.is_empty()),
            ),
            _ => words.push(stretch),
        }
    }
    words
}

impl Field {
    fn new(start: Node, code: &str) -> Self {
        Field {
            start: start.id(),
            code: code.to_owned(),
            text: String::new(),
            parts: Vec::new(),
            result: None,
            is_locked: start.attribute("w:fldLock").is_some_and(is_on),
        }
    }

    /// In capitals.
    pub fn name(&self) -> String {
        words(&self.code)
            .first()
            .map_or(String::new(), |name| name.to_ascii_uppercase())
    }

    /// The word after the name, such as a bookmark.
    pub fn subject(&self) -> &str {
        words(&self.code).get(1).copied().unwrap_or("")
    }

    /// The word after each use of a switch such as `\h`; empty where another switch or nothing follows.
    pub fn switches(&self, switch: &str) -> Vec<&str> {
        let words = words(&self.code);
        let uses = (0..words.len()).filter(|index| words[*index].eq_ignore_ascii_case(switch));
        uses.map(|index| {
            words
                .get(index + 1)
                .copied()
                .filter(|word| !word.starts_with('\\'))
                .unwrap_or("")
        })
        .collect()
    }

    pub fn switch(&self, switch: &str) -> Option<&str> {
        self.switches(switch).first().copied()
    }
}

#[derive(Default)]
struct Story<'a> {
    /// Since the outermost open field began.
    inlines: Vec<Inline<'a>>,
    /// Each field's position among all, and those of its start and its separator among `inlines`.
    open: Vec<(usize, usize, Option<usize>)>,
    simple: Option<usize>,
}

impl<'a> Story<'a> {
    fn follow(&mut self, inline: Inline<'a>, fields: &mut Vec<Field>) {
        let mut holders = [inline.node]
            .into_iter()
            .chain(inline.node.ancestors())
            .take_while(|outer| !outer.is("w:p"));
        let is_content = !matches!(inline.kind, Kind::Marker | Kind::CommentReference);
        if let Some(holder) = holders.find(|outer| outer.is("w:fldSimple")) {
            let index = self
                .simple
                .filter(|index| fields[*index].start == holder.id())
                .unwrap_or_else(|| {
                    fields.push(Field {
                        result: Some(Vec::new()),
                        ..Field::new(holder, holder.attribute("w:instr").unwrap_or(""))
                    });
                    fields.len() - 1
                });
            let field = &mut fields[*self.simple.insert(index)];
            inline.push_text(&mut field.text);
            field.parts.extend(is_content.then(|| inline.node.id()));
            field.result = Some(field.parts.clone());
        }
        if inline.kind == Kind::FieldBegin {
            self.open.push((fields.len(), self.inlines.len(), None));
            fields.push(Field::new(inline.node, ""));
        }
        let Some((index, start, separator)) = self.open.last_mut().filter(|_| is_content) else {
            return;
        };
        if inline.kind == Kind::FieldSeparator {
            *separator = Some(self.inlines.len());
        }
        let is_end = inline.kind == Kind::FieldEnd;
        self.inlines.push(inline);
        if is_end {
            let (field, end) = (&mut fields[*index], self.inlines.len() - 1);
            let ids = |inlines: &[Inline]| {
                inlines
                    .iter()
                    .map(|inline| inline.node.id())
                    .collect::<Vec<_>>()
            };
            let pieces = self.inlines[*start + 1..separator.unwrap_or(end)]
                .iter()
                .map(|inline| match inline.kind {
                    Kind::FieldCode(piece) => Some(piece),
                    Kind::FieldBegin => None,
                    _ => Some(""),
                });
            field.code = pieces.collect::<Option<_>>().unwrap_or_default();
            field.parts = ids(&self.inlines[*start..]);
            let result = separator.map(|separator| &self.inlines[separator + 1..end]);
            result
                .into_iter()
                .flatten()
                .for_each(|inline| inline.push_text(&mut field.text));
            field.result = result.map(ids);
            self.open.pop();
            if self.open.is_empty() {
                self.inlines.clear();
            }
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
    fields
}
