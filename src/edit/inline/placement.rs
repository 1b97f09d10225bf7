//! Where the new words of a splice go, and whose look they take.

use std::ops::Range;

use super::pieces::{Field, Pieces, Role, format_of, holders};
use super::splice::{Cut, Splice};
use crate::document::blocks::Side;
use crate::edit::{Editor, Point};
use crate::xml::{Element, Node};

impl Editor {
    /// The piece that new words go beside: the last of the least nested that they replace, or else
    /// the one before them, unless the match starts with them.
    pub(super) fn neighbour(&self, pieces: &Pieces, splice: &Splice) -> Option<(usize, Side)> {
        let offset = splice.range.start;
        let before = offset
            .checked_sub(1)
            .and_then(|last| pieces.at(last))
            .map(|index| (index, Side::After));
        let after = pieces.at(offset).map(|index| (index, Side::Before));
        match pieces
            .visible(&splice.range)
            .rev()
            .min_by_key(|&index| self.depth(pieces, index))
        {
            Some(index) => Some((index, Side::After)),
            None if offset == splice.context.start && !splice.context.is_empty() => {
                after.or(before)
            }
            None => before.or(after),
        }
    }

    fn depth(&self, pieces: &Pieces, index: usize) -> usize {
        holders(self.node(pieces.all[index].node)).count()
            + pieces
                .fields
                .iter()
                .filter(|field| field.pieces.contains(&index))
                .count()
    }

    /// The place beside a piece, stepping out of each field, link and control that ends there and that
    /// the new words do not belong in; and the look that they take there.
    pub(super) fn place_by(
        &mut self,
        cut: &Cut,
        index: usize,
        side: Side,
        splice: &Splice,
        stays_hidden: bool,
    ) -> (Point, Element) {
        let pieces = &cut.pieces;
        let edge = |range: &Range<usize>| {
            if side == Side::After {
                range.end
            } else {
                range.start
            }
        };
        let offset = edge(&pieces.all[index].range);
        let left = |field: &&Field| {
            field.pieces.contains(&index)
                && edge(&field.result) == offset
                && (splice.range.is_empty() && !splice.is_held || !cut.enters(field, splice))
        };
        let outermost = pieces.fields.iter().rfind(left).map(|field| {
            if side == Side::After {
                field.pieces.end - 1
            } else {
                field.pieces.start
            }
        });
        let piece = self.node(pieces.all[outermost.unwrap_or(index)].node);

        let beyond = if side == Side::After {
            pieces.at(offset)
        } else {
            offset.checked_sub(1).and_then(|last| pieces.at(last))
        };
        let is_in =
            |index: usize, holder: Node| self.node(pieces.all[index].node).is_within(holder);
        let belongs = |holder: Node| {
            let (mut context, keeps_words) = (
                pieces.visible(&splice.context),
                holder.is("w:sdt") && splice.context.is_empty() && !splice.range.is_empty(),
            );
            keeps_words
                || context.next().is_some_and(|first| {
                    is_in(first, holder)
                        && context.next_back().is_none_or(|last| is_in(last, holder))
                })
        };
        let holder = holders(piece)
            .take_while(|holder| {
                (cut.closed.contains(&holder.id()) || !belongs(*holder))
                    && !beyond.is_some_and(|index| is_in(index, *holder))
            })
            .last()
            .map(Node::id);

        let depth = self.depth(pieces, index);
        let is_text = |index: &usize| {
            pieces.all[*index].role == Role::Text && !pieces.all[*index].range.is_empty()
        };
        let stepped_out = outermost.is_some() || holder.is_some();
        let suits = |candidate: &usize| {
            is_text(candidate)
                && if stepped_out {
                    self.depth(pieces, *candidate) < depth
                } else {
                    self.depth(pieces, *candidate) <= depth
                }
        };
        // A blank's brackets often look otherwise than its words, which are the better model.
        let has_letters = |index: &usize| {
            pieces.text[pieces.all[*index].range.clone()].contains(char::is_alphanumeric)
        };
        let nearest = || {
            let replaced = pieces.visible(&splice.range);
            replaced
                .clone()
                .filter(has_letters)
                .chain(replaced)
                .chain((0..=index).rev())
                .chain(index..pieces.all.len())
        };
        let is_fit = |candidate: &usize| {
            suits(candidate) && (stays_hidden || self.is_ordinary_text(pieces, *candidate))
        };
        let model = nearest()
            .find(is_fit)
            .or_else(|| nearest().find(suits))
            .or_else(|| nearest().find(is_text));
        let mut format = model.map_or(Element::new("w:rPr"), |model| {
            format_of(self.node(pieces.all[model].node))
        });
        if stepped_out {
            self.drop_styles_named(&mut format, &["hyperlink", "placeholder text"]);
        }
        let piece = piece.id();
        (
            holder
                .map(|holder| self.point(holder, side))
                .unwrap_or_else(|| self.point_by(piece, side)),
            format,
        )
    }
}
