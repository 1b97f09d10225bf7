//! Rewriting a paragraph whose caller has said where each live thing goes.

use std::mem::discriminant;
use std::ops::Range;

use super::live::LiveKind;
use super::pins::{Placing, Subject};
use super::splice::{Insert, Splice, holds, overlaps};
use crate::document::blocks::Paragraph;
use crate::edit::{Editor, Span, refusal};
use crate::error::Result;
use crate::text::diff::Typography;
use crate::text::matcher::{fold, same_extent};
use crate::text::{OBJECT, PAGE_BREAK};

pub enum Part {
    Words(String),
    Kept {
        /// Its position among the live things, counted from the first one in its holder.
        index: usize,
        /// What it is to hold, unless that stays.
        content: Option<Vec<Part>>,
    },
}

impl Editor {
    /// Makes the paragraph read as `parts` do. Pictures, notes and page breaks that they leave out stay.
    pub fn arrange(&mut self, paragraph: &Paragraph, parts: &[Part]) -> Result<()> {
        let text = |editor: &Self| paragraph.summary(&editor.document).haystack.text.clone();
        let old = text(self);
        self.arrange_in(paragraph, None, parts)?;
        self.turn_round(paragraph, &old, &text(self))
    }

    /// Things are placed with their old words first, so that no change of words has to move with them.
    fn arrange_in(
        &mut self,
        paragraph: &Paragraph,
        holder: Option<usize>,
        parts: &[Part],
    ) -> Result<()> {
        let lost = || {
            refusal(
                "a link, field or control could not be followed to its new place",
                "Change the words around it and the words in it in two calls.",
            )
        };
        let mut old = self.old(paragraph);
        let range = holder.map_or(0..old.pieces.text.len(), |own| old.live[own].text.clone());
        let first = holder.map_or(0, |own| own + 1);
        // The caller has said where each link leads, so none follows an address in its words.
        let lives = old.live.clone();
        old.live
            .retain(|own| !matches!(own.kind, LiveKind::Link(_)));
        let subject = |index: usize| {
            let live = lives
                .get(first + index)
                .filter(|own| holds(&range, &own.text))?;
            let is_firm = live.is_firm(&self.document, &old.pieces);
            Some(Subject {
                live,
                old: live.text.start - range.start..live.text.end - range.start,
                is_firm,
            })
        };
        let words = &old.pieces.text[range.clone()];
        let (mut placing, mut kept) = (Placing::new(words, ""), Vec::new());
        for part in parts {
            match part {
                Part::Words(text) => placing.new += text,
                Part::Kept { index, content } => {
                    let (own, start) = (subject(*index).ok_or_else(lost)?, placing.new.len());
                    placing.new += &words[own.old.clone()];
                    placing.pin(&own, start..placing.new.len());
                    kept.push((own, content));
                }
            }
        }
        let mut others = self.subjects(&old, &range);
        others.retain(|own| {
            kept.iter()
                .all(|(pinned, _)| !overlaps(&pinned.old, &own.old))
        });
        let missing = placing.match_marks(&others);
        placing.add_marks(&missing);
        let typography = if fold(words) == fold(&placing.new) {
            Typography::Exact
        } else {
            Typography::Keep
        };
        let mut splices = self.splices(&old, &placing, &range, typography);
        for splice in &mut splices {
            splice.is_held = holder.is_some();
            splice.leaves = kept
                .iter()
                .find(|(own, _)| own.live.text == range)
                .map(|(own, _)| own.live.node);
        }
        self.warn_of_kept(&placing);
        let splices = self.around_whole_things(&old, splices);
        if !splices.is_empty() {
            self.splice(paragraph, splices, None)?;
        }
        // From the end, so that the offsets of the others hold.
        for (own, content) in kept.iter().rev() {
            let Some((content, pin)) = content
                .as_ref()
                .zip(placing.pins.iter().find(|pin| pin.old == own.old))
            else {
                continue;
            };
            let now = self.old(paragraph);
            let start = range.start
                + same_extent(
                    &placing.new[..pin.new.start],
                    &now.pieces.text[range.start..],
                );
            let fitting = now.live.iter().enumerate().skip(first).filter(|(_, live)| {
                live.text.len() == own.old.len()
                    && discriminant(&live.kind) == discriminant(&own.live.kind)
            });
            let (position, _) = fitting
                .min_by_key(|(_, live)| live.text.start.abs_diff(start))
                .ok_or_else(lost)?;
            self.arrange_in(paragraph, Some(position), content)?;
        }
        Ok(())
    }

    /// Takes the words of a range out of the link that they are in, which they are all of.
    pub fn unlink(&mut self, paragraph: &Paragraph, range: &Range<usize>) -> Result<()> {
        let old = self.old(paragraph);
        let link = old
            .live
            .iter()
            .find(|own| matches!(own.kind, LiveKind::Link(_)) && own.text == *range);
        let (mut splices, mut start) = (Vec::new(), range.start);
        for stretch in old.pieces.text[range.clone()].split_inclusive([OBJECT, PAGE_BREAK]) {
            let words = stretch.trim_end_matches([OBJECT, PAGE_BREAK]);
            splices.extend(Insert::words(words).map(|_| Splice {
                leaves: link.map(|own| own.node),
                ..Splice::of(start..start + words.len(), Span::plain(words), 0..0)
            }));
            start += stretch.len();
        }
        self.splice(paragraph, splices, None)
    }
}
