//! A paragraph's final text, mapped back to the nodes that hold it.

use std::ops::Range;

use crate::document::Document;
use crate::document::blocks::{Paragraph, Side};
use crate::document::field::{Nesting, Step};
use crate::document::view::View;
use crate::edit::properties::plain;
use crate::edit::{Editor, Point, refusal};
use crate::error::Result;
use crate::text::PAGE_BREAK;
use crate::text::inline::Kind;
use crate::xml::{Element, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Text,
    /// A tab, a line break, a symbol or an equation: text that cannot be split.
    Atom,
    /// A drawing, a note reference or a page break.
    Object,
    /// A field's delimiters and instruction.
    FieldPart,
    /// An end of a bookmark or comment, a comment's reference, or an edge of a simple field.
    Anchor,
    Other,
}

#[derive(Debug)]
pub struct Piece {
    pub range: Range<usize>,
    pub node: NodeId,
    pub role: Role,
    pub is_inserted: bool,
    pub is_deleted: bool,
}

/// A field that starts and ends in the paragraph.
#[derive(Debug)]
pub struct Field {
    /// From its first piece to its last.
    pub pieces: Range<usize>,
    pub result: Range<usize>,
    pub code: String,
}

pub struct Pieces {
    pub text: String,
    pub all: Vec<Piece>,
    /// Inner fields come before those that hold them.
    pub fields: Vec<Field>,
}

impl Pieces {
    pub fn of(document: &Document, paragraph: &Paragraph) -> Self {
        Pieces::in_view(document, paragraph, View::Final)
    }

    pub fn in_view(document: &Document, paragraph: &Paragraph, view: View) -> Self {
        let (mut text, mut all, mut fields) = (String::new(), Vec::new(), Vec::new());
        let mut nesting = Nesting::default();
        paragraph.walk(document, view, |inline| {
            let start = text.len();
            inline.push_text(&mut text);
            if let Step::End(field) = nesting.follow(inline.node, || (all.len(), start)) {
                fields.push(Field {
                    pieces: field.data.0..all.len() + 1,
                    result: field.data.1..text.len(),
                    code: field.code,
                });
            }
            let role = match inline.kind {
                _ if !inline.is_content() => Role::Anchor,
                Kind::Text(_) | Kind::Symbols(_) => Role::Text,
                Kind::FieldEnd(Some(_)) => Role::Atom,
                Kind::Drawing | Kind::NoteReference | Kind::Character(PAGE_BREAK) => Role::Object,
                Kind::Character(_) | Kind::Indivisible(_) => Role::Atom,
                Kind::FieldBegin
                | Kind::FieldCode(_)
                | Kind::FieldSeparator
                | Kind::FieldEnd(None) => Role::FieldPart,
                Kind::Marker | Kind::CommentReference => Role::Anchor,
                Kind::NoteNumber | Kind::Other => Role::Other,
            };
            all.push(Piece {
                range: start..text.len(),
                node: inline.node.id(),
                role,
                is_inserted: inline.pending.inserted.is_some(),
                is_deleted: inline.pending.deleted.is_some(),
            });
        });
        Pieces { text, all, fields }
    }

    /// The position of the piece that holds the byte at `offset`.
    pub fn at(&self, offset: usize) -> Option<usize> {
        Some(self.all.partition_point(|piece| piece.range.end <= offset))
            .filter(|&index| index < self.all.len())
    }

    /// The positions of the pieces from the one with the first byte of `range` to the one with its last.
    pub fn covering(&self, range: &Range<usize>) -> Range<usize> {
        let ends = self
            .at(range.start)
            .zip(range.end.checked_sub(1).and_then(|last| self.at(last)));
        ends.filter(|_| !range.is_empty())
            .map_or(0..0, |(first, last)| first..last + 1)
    }

    /// Those of `covering` that have text.
    pub fn visible(&self, range: &Range<usize>) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.covering(range)
            .filter(|&index| !self.all[index].range.is_empty())
    }
}

/// The links, simple fields and content controls that hold a node, within its paragraph; innermost first.
pub fn holders(node: Node) -> impl Iterator<Item = Node> {
    node.ancestors()
        .take_while(|outer| !outer.is("w:p"))
        .filter(|outer| {
            matches!(
                outer.name(),
                "w:hyperlink" | "w:fldSimple" | "w:sdt" | "w:smartTag" | "w:customXml"
            )
        })
}

/// The properties of the run that holds a piece, without its revisions.
pub fn format_of(piece: Node) -> Element {
    plain(
        piece
            .parent()
            .filter(|run| run.is("w:r"))
            .and_then(Node::properties),
        "w:rPr",
    )
}

impl Pieces {
    /// The runs, equations and holders that some of the pieces make up, apart from the revisions around them.
    pub fn markup_of(&self, document: &Document, own: Range<usize>) -> Vec<Element> {
        let (mut units, mut latest) = (Vec::new(), None);
        let shown = |index: &usize| !self.all[*index].range.is_empty();
        let beside = [
            (0..own.start).rfind(shown),
            (own.end..self.all.len()).find(shown),
        ]
        .into_iter()
        .flatten();
        let beside: Vec<Node> = beside
            .map(|index| document.node(self.all[index].node))
            .collect();
        let is_cut = |index: usize| {
            self.fields.iter().any(|field| {
                field.pieces.contains(&index)
                    && (field.pieces.start < own.start || own.end < field.pieces.end)
            })
        };
        for index in own
            .clone()
            .filter(|index| self.all[*index].role != Role::FieldPart || !is_cut(*index))
        {
            let node = document.node(self.all[index].node);
            let unit = holders(node)
                .filter(|holder| !beside.iter().any(|other| other.is_within(*holder)))
                .last()
                .unwrap_or(node);
            if latest.replace(unit) != Some(unit) {
                units.push(match unit.parent().is_some_and(|parent| parent.is("w:r")) {
                    true => crate::document::wml::run_of(&format_of(unit), [unit.to_element()]),
                    false => unit.to_element(),
                });
            }
        }
        units
    }
}

impl Editor {
    /// Splits text until a piece ends at each of `offsets`.
    pub(in crate::edit) fn cut(
        &mut self,
        paragraph: &Paragraph,
        offsets: impl Iterator<Item = usize>,
    ) -> Result<Pieces> {
        let pieces = Pieces::of(&self.document, paragraph);
        let mut inside: Vec<_> = offsets
            .filter_map(|offset| Some((offset, pieces.at(offset)?)))
            .filter(|&(offset, index)| pieces.all[index].range.start < offset)
            .collect();
        if inside.is_empty() {
            return Ok(pieces);
        }
        inside.sort_unstable();
        inside.dedup();
        for cuts in inside.chunk_by(|a, b| a.1 == b.1) {
            let piece = &pieces.all[cuts[0].1];
            if piece.role != Role::Text {
                let whole = &pieces.text[piece.range.clone()];
                return Err(refusal(
                    format!(
                        "\"{whole}\" is an equation or annotated text, which cannot be changed in part"
                    ),
                    "Quote all of it, or none of it.",
                ));
            }
            // A symbol font's letters are stored in other bytes than the signs that they read as.
            let stored = self.node(piece.node).text();
            let stored_offset = |offset: usize| match &pieces.text[piece.range.clone()] {
                shown if shown == stored => offset - piece.range.start,
                shown => {
                    let count = shown[..offset - piece.range.start].chars().count();
                    stored.chars().take(count).map(char::len_utf8).sum()
                }
            };
            let offsets: Vec<usize> = cuts
                .iter()
                .map(|(offset, _)| stored_offset(*offset))
                .collect();
            self.split_text(piece.node, &offsets);
        }
        Ok(Pieces::of(&self.document, paragraph))
    }

    /// The place right before or after a piece, between runs.
    pub(in crate::edit) fn point_by(&mut self, piece: NodeId, side: Side) -> Point {
        let run = self.edge_run(piece, side);
        self.point(run, side)
    }

    /// The place for a marker, just before the text at `offset`: outside revisions, and outside a field that starts there.
    pub(in crate::edit) fn point_at(&mut self, paragraph: &Paragraph, offset: usize) -> Point {
        let uncut = Pieces::of(&self.document, paragraph);
        let offset = match uncut.at(offset).map(|index| &uncut.all[index]) {
            Some(piece) if piece.role != Role::Text => piece.range.start,
            _ => uncut.text.floor_char_boundary(offset),
        };
        let pieces = self
            .cut(paragraph, [offset].into_iter())
            .expect("the offset is in plain text");
        let next = pieces.at(offset).map(|index| {
            let around = pieces
                .fields
                .iter()
                .rfind(|field| field.result.start == offset && field.pieces.contains(&index));
            around.map_or(index, |field| field.pieces.start)
        });
        let point = next.map_or(
            Point {
                parent: paragraph.mark,
                next: None,
            },
            |index| self.point_by(pieces.all[index].node, Side::Before),
        );
        self.outside_revisions(point)
    }

    /// The place just after the text that ends at `offset`, outside any field, link or control that ends with it.
    pub(in crate::edit) fn point_after(
        &mut self,
        paragraph: &Paragraph,
        offset: usize,
    ) -> Result<Point> {
        let pieces = self.cut(paragraph, [offset].into_iter())?;
        let Some(index) = offset.checked_sub(1).and_then(|last| pieces.at(last)) else {
            return Ok(Point {
                parent: View::Final.id_holder(&self.document, paragraph),
                next: None,
            });
        };
        let around = pieces
            .fields
            .iter()
            .rfind(|field| field.result.end == offset && field.pieces.contains(&index));
        let piece = self.node(pieces.all[around.map_or(index, |field| field.pieces.end - 1)].node);
        let next = pieces
            .at(offset)
            .map(|next| self.node(pieces.all[next].node));
        let outermost = holders(piece)
            .take_while(|holder| !next.is_some_and(|next| next.is_within(*holder)))
            .last();
        Ok(self.point_by(outermost.unwrap_or(piece).id(), Side::After))
    }
}
