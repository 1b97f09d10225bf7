//! What a batch has done to the clauses: which old one each new one is, and which were torn apart.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::clauses::map::{ClauseMap, typed_heading};
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::edit::Editor;
use crate::resolve::styles::Styles;
use crate::select::item_extent::Extents;
use crate::text::diff::{common, gaps, hash};
use crate::xml::NodeId;

/// A new clause in the place of one that went is that one rewritten, if it has this share of its words.
const REWRITTEN: f32 = 0.4;

/// The clauses before and after the batch.
pub struct Renumbering {
    pub old: ClauseMap,
    pub new: Rc<ClauseMap>,
    /// For each old clause, its position among the new ones.
    pub successors: Vec<Option<usize>>,
}

pub fn id_of(document: &Document, paragraph: &Paragraph) -> ParaId {
    document.paragraph_id(paragraph, View::Final)
}

/// What has become of one of the old document's paragraphs, unless it is gone.
pub fn standing(before: &Document, paragraph: &Paragraph, after: &Document) -> Option<Paragraph> {
    after.standing_paragraph(after.paragraph(id_of(before, paragraph))?)
}

/// Whether any clause can have a new number. Most batches change only words, and this spares them the rest.
pub fn may_renumber(editor: &Editor) -> bool {
    let (before, after) = (editor.document.before(), &editor.document);
    let is_renumbered = |paragraph: NodeId| {
        let [new, old] =
            [after, before].map(|document| Paragraph::single(paragraph).summary(document));
        let texts = [&old.haystack.text, &new.haystack.text];
        let [old, new] = texts.map(|text| text.split_whitespace().take(2));
        let number = |text: &str| typed_heading(text).map(|own| own.number);
        old.ne(new) && number(texts[0]) != number(texts[1])
    };
    before.shape_version() != after.shape_version()
        || editor
            .changed_nodes("w:p")
            .into_iter()
            .any(|own| editor.is_new(own) || is_renumbered(own))
}

/// A clause that is deleted in one place and written again in another has moved. Its title alone does not show that.
fn follow_retyped(
    documents: [&Document; 2],
    [old, new]: [&ClauseMap; 2],
    successors: &mut [Option<usize>],
) {
    let claimed = FxHashSet::from_iter(successors.iter().flatten().copied());
    if claimed.len() == successors.len() || claimed.len() == new.clauses.len() {
        return;
    }
    let opening = |document: &Document, map: &ClauseMap, position: usize| {
        let styles = &Styles::new(document);
        let blocks = Extents { document, styles }.of(&map.clauses[position].paragraph);
        let texts = blocks.iter().take(2).map(|block| match block {
            Block::Paragraph(own) => own.text(document, View::Final),
            Block::Table(_) => String::new(),
        });
        hash(Vec::from_iter(texts))
    };
    let mut arrivals = FxHashMap::<u64, Vec<usize>>::default();
    for position in (0..new.clauses.len())
        .rev()
        .filter(|own| !claimed.contains(own))
    {
        arrivals
            .entry(opening(documents[1], new, position))
            .or_default()
            .push(position);
    }
    for (position, successor) in successors.iter_mut().enumerate() {
        *successor = successor.or_else(|| {
            arrivals
                .get_mut(&opening(documents[0], old, position))?
                .pop()
        });
    }
}

impl Renumbering {
    pub fn of(before: &Document, after: &Document) -> Self {
        let [old, new] = [before, after].map(|document| ClauseMap::of(document, View::Final));
        let [old_ids, new_ids] = [(before, &old), (after, &new)].map(|(document, map)| {
            Vec::from_iter(
                map.clauses
                    .iter()
                    .map(|own| hash(id_of(document, &own.paragraph))),
            )
        });
        let positions: FxHashMap<u64, usize> = new_ids.iter().copied().zip(0..).collect();
        let mut successors: Vec<Option<usize>> = old_ids
            .iter()
            .map(|id| positions.get(id).copied())
            .collect();
        let words = |document: &Document, paragraph: &Paragraph| {
            FxHashSet::from_iter(paragraph.summary(document).word_hashes())
        };
        let known: FxHashSet<&u64> = old_ids.iter().collect();
        let same = common(
            old_ids.iter().copied().enumerate(),
            new_ids.iter().copied().enumerate(),
        );
        for (olds, news, _) in gaps(&same, (old_ids.len(), new_ids.len())) {
            let gone: Vec<usize> = olds.filter(|own| successors[*own].is_none()).collect();
            for (one, other) in gone
                .into_iter()
                .zip(news.filter(|own| !known.contains(&new_ids[*own])))
            {
                let (was, now) = (&old.clauses[one], &new.clauses[other]);
                let (own, theirs) = (words(before, &was.paragraph), words(after, &now.paragraph));
                let is_alike =
                    own.intersection(&theirs).count() as f32 >= REWRITTEN * own.len() as f32;
                let has_title = was
                    .title(before)
                    .is_some_and(|title| Some(title) == now.title(after));
                successors[one] = (is_alike || has_title).then_some(other);
            }
        }
        follow_retyped([before, after], [&old, &new], &mut successors);
        Renumbering {
            old,
            new: Rc::new(new),
            successors,
        }
    }

    /// From another file's clauses to their `copies` among the `new` ones.
    pub fn across(
        source: &Document,
        copies: &FxHashMap<NodeId, NodeId>,
        new: &Rc<ClauseMap>,
    ) -> Self {
        let old = ClauseMap::of(source, View::Final);
        let successors = Vec::from_iter(old.clauses.iter().map(|own| {
            let copy = *copies.get(&own.paragraph.mark)?;
            new.governing(copy)
                .filter(|own| new.clauses[*own].paragraph.mark == copy)
        }));
        Renumbering {
            old,
            new: new.clone(),
            successors,
        }
    }

    pub fn is_nothing(&self) -> bool {
        let mut clauses = self.old.clauses.iter().zip(&self.successors);
        clauses.all(|(old, new)| new.is_some_and(|new| self.new.clauses[new].number == old.number))
    }

    /// Says so if a clause has none of its sub-clauses left under it, though some of them remain.
    pub fn parting(&self) -> Option<String> {
        let (old, new) = (&self.old.clauses, &self.new.clauses);
        let kept: FxHashSet<usize> = self.successors.iter().flatten().copied().collect();
        let mut outer = old
            .iter()
            .enumerate()
            .filter(|(_, own)| !own.is_attachment());
        outer.find_map(|(position, outer)| {
            let remaining: Vec<(usize, usize)> = (position + 1..old.len())
                .take_while(|inner| old[*inner].is_under(outer))
                .filter_map(|inner| Some((inner, self.successors[inner]?)))
                .collect();
            let &(first, place) = remaining.first()?;
            let (was, now) = (&old[first].number, &new[place].number);
            let is_meant = match self.successors[position] {
                // An only sub-clause that now follows some other old clause was itself moved.
                Some(own) => {
                    remaining
                        .iter()
                        .any(|inner| new[inner.1].is_under(&new[own]))
                        || remaining.len() == 1 && kept.contains(&place.saturating_sub(1))
                }
                // A new clause with the same number has taken the place of the one that went.
                None => was == now && !self.new.numbered(&outer.number).is_empty(),
            };
            (!is_meant).then(|| {
                format!(
                    "{} was parted from its sub-clauses, so {was} is now {now}.",
                    outer.number
                )
            })
        })
    }

    /// Says so if a title has left its unnumbered text to another clause.
    pub fn stranded_text(&self, before: &Document, after: &Document) -> Option<String> {
        let styles = &Styles::new(before);
        let mut clauses = self.old.clauses.iter().zip(&self.successors).enumerate();
        clauses.find_map(|(position, (old, successor))| {
            let title = Block::Paragraph(old.paragraph.clone());
            let Block::Paragraph(text) = before.block_beside(&title, Side::After)? else {
                return None;
            };
            let is_own = self.old.governing(text.mark) == Some(position);
            let now = standing(before, Some(&text).filter(|_| is_own)?, after)?;
            let heir = &self.new.clauses[self
                .new
                .governing(now.mark)
                .filter(|own| Some(*own) != *successor)?];
            let is_meant = heir.paragraph == now
                || successor.is_none()
                    && (standing(before, &old.paragraph, after).is_some()
                        || before.paragraph(id_of(after, &heir.paragraph)).is_none());
            let extents = Extents {
                document: before,
                styles,
            };
            (!is_meant && extents.is_title(&old.paragraph) && extents.of(&old.paragraph).len() > 1)
                .then(|| {
                    format!(
                        "{} was parted from its text, which now stands under {}.",
                        old.number, heir.number
                    )
                })
        })
    }

    /// Whether Word now numbers a heading that still starts with the number that its author typed.
    pub fn keeps_typed_number(&self, position: usize, after: &Document) -> bool {
        let old = &self.old.clauses[position];
        old.typed.is_some()
            && self.successors[position].is_some_and(|new| {
                let text = &self.new.clauses[new].paragraph.summary(after).haystack.text;
                typed_heading(text)
                    .is_some_and(|own| own.noun.is_some() && own.number == old.number)
            })
    }

    /// Whether the range between two clauses has the same ones in it as before, apart from those that came or went.
    pub fn keeps_range(&self, ends: [usize; 2]) -> bool {
        let [Some(first), Some(last)] = ends.map(|own| self.successors[own]) else {
            return true;
        };
        let depth = |position: usize| {
            self.old.clauses[position]
                .number
                .matches(['.', '('])
                .count()
        };
        let mut all = self
            .successors
            .iter()
            .enumerate()
            .filter(|(old, _)| depth(*old) == depth(ends[0]));
        all.all(|(old, new)| {
            new.is_none_or(|new| {
                (ends[0]..=ends[1]).contains(&old) == (first..=last).contains(&new)
            })
        })
    }
}
