//! The numbered clauses and the attachments of the body, whether Word numbers them or their author did.

use rustc_hash::{FxHashMap, FxHashSet};

use super::numbers::{Counting, Heading, Noun, key, levels};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::section::section_break;
use crate::document::view::{Pending, View};
use crate::resolve::labels::{Label, Labels};
use crate::resolve::styles::Styles;
use crate::text::PAGE_BREAK;
use crate::text::outline::{Item, Outline, Story};
use crate::xml::{Node, NodeId};

/// In bytes. A longer paragraph that starts with "Schedule 2" is a sentence about it.
const LONGEST_TITLE: usize = 120;

pub struct Clause {
    pub paragraph: Paragraph,
    pub noun: Option<Noun>,
    /// As a citation gives it in full, such as `9.1(a)`.
    pub number: String,
    /// The bytes of its text that its number takes, if that is typed.
    pub typed: Option<usize>,
    /// The way in which its last level counts, and how far it has got.
    pub count: Option<(Counting, u32)>,
    /// The position of the clause whose number its own goes on from, where it is an item in brackets.
    pub parent: Option<usize>,
    /// Numbers are unique only within one: the main text, an attachment, or other terms that start again at 1.
    pub part: usize,
}

impl Clause {
    pub fn is_attachment(&self) -> bool {
        self.noun.is_some_and(Noun::is_attachment)
    }

    pub fn is_under(&self, outer: &Clause) -> bool {
        let goes_on = |rest: &str| rest.starts_with(['.', '(']);
        self.part == outer.part
            && (outer.is_attachment()
                || self.number.strip_prefix(&outer.number).is_some_and(goes_on))
    }

    pub fn label(&self) -> String {
        match self.noun.filter(|noun| noun.is_attachment()) {
            Some(noun) => format!("{noun:?} {}", self.number),
            None => self.number.clone(),
        }
    }

    /// Its first few words, where they are set off as a heading.
    pub fn title(&self, document: &Document) -> Option<String> {
        let summary = self.paragraph.summary(document);
        let text = summary.haystack.text.get(self.typed.unwrap_or(0)..)?;
        let title = text
            .split(['.', ':', '\n'])
            .next()?
            .trim_matches(|sign: char| sign.is_whitespace() || "-–—".contains(sign));
        (!title.is_empty() && title.len() <= LONGEST_TITLE).then(|| title.to_owned())
    }
}

#[derive(Default)]
pub struct ClauseMap {
    pub clauses: Vec<Clause>,
    /// For each part, the position of the attachment that it is, if it is one.
    pub parts: Vec<Option<usize>>,
    /// For each `w:p` of the body, the position of the clause that it is or that it continues.
    governing: FxHashMap<NodeId, usize>,
    /// Those that a heading, a new page or the end of a list has parted from that clause.
    parted: FxHashSet<NodeId>,
    by_key: FxHashMap<String, Vec<usize>>,
    /// The numbers that the titles of numbered headings start with, as in "7. Appendix A".
    in_titles: FxHashSet<(Noun, String)>,
}

/// An item in brackets that later ones may follow or stand under.
struct Open {
    position: usize,
    count: (Counting, u32),
    /// Its list and its level, where Word numbers it.
    place: Option<(NodeId, u8)>,
}

#[derive(Default)]
struct Builder {
    map: ClauseMap,
    /// The latest clause whose number is not in brackets.
    stem: Option<usize>,
    open: Vec<Open>,
    /// The latest heading is that of an attachment, in a table.
    is_in_row: bool,
    part: usize,
    /// The part and the first level of the latest typed number, since the latest attachment.
    typed: Option<(usize, u32)>,
    /// The same of the latest number that Word gives.
    listed: Option<(usize, u32)>,
    /// The latest number such as 2.1 was typed.
    is_inner_typed: bool,
}

impl Builder {
    /// Moves to the part of a clause whose number is not in brackets.
    fn enter_part(&mut self, heading: &Heading, is_typed: bool, is_in_table: bool) {
        let is_attachment = heading.noun.is_some_and(Noun::is_attachment);
        let is_twin = |other: &usize| {
            let other = &self.map.clauses[*other];
            other.part >= self.part && other.noun == heading.noun
        };
        let starts_again = key(&heading.number) == "1"
            && self
                .map
                .by_key
                .get("1")
                .is_some_and(|known| known.iter().rev().take(2).any(is_twin));
        // A row of a cover page can be an annex, and the terms that follow the table are no part of it.
        let leaves_row =
            std::mem::replace(&mut self.is_in_row, is_attachment && is_in_table) && !is_in_table;
        let first = heading
            .number
            .split(['.', '('])
            .next()
            .and_then(|own| own.parse::<u32>().ok());
        let is_inner = heading.number.contains('.');
        if is_attachment || starts_again || leaves_row {
            self.part = self.map.parts.len();
            self.map
                .parts
                .push(is_attachment.then_some(self.map.clauses.len()));
        } else if !is_typed {
            self.part = self.listed.map_or(self.part, |own| own.0.max(self.part));
        } else if let Some(((part, before), first)) = self.typed.zip(first)
            && matches!(first.checked_sub(before), Some(0 | 1))
            && !(is_inner && !self.is_inner_typed && self.listed == Some((self.part, first)))
        {
            // Typed headings count on past a list of steps that Word numbers.
            self.part = part;
        }
        if is_inner {
            self.is_inner_typed = is_typed;
        }
        if !is_typed {
            self.listed = Some((self.part, first.unwrap_or(0)));
        }
        if is_typed || is_attachment || leaves_row {
            self.typed = first
                .filter(|_| is_typed && !is_attachment)
                .map(|first| (self.part, first));
        }
    }

    /// The depth among the open items at which an item belongs, and how it counts.
    fn depth_of(
        &self,
        item: &str,
        place: Option<(NodeId, u8)>,
    ) -> Option<(usize, (Counting, u32))> {
        let innermost = |fits: &dyn Fn(&Open, (Counting, u32)) -> bool| {
            let open = self.open.iter().enumerate().rev();
            open.flat_map(|(depth, open)| {
                Counting::ways(item).map(move |count| (depth, open, count))
            })
            .find(|(_, open, count)| open.count.0 == count.0 && fits(open, *count))
            .map(|(depth, _, count)| (depth, count))
        };
        let likeliest = Counting::ways(item).next()?;
        let is_under = |open: &Open| {
            place
                .zip(open.place)
                .is_some_and(|(own, other)| own.0 == other.0 && own.1 > other.1)
        };
        innermost(&|open, _| place.is_some() && open.place == place)
            .or_else(|| innermost(&|open, count| !is_under(open) && open.count.1 + 1 == count.1))
            .or_else(|| {
                innermost(&|open, count| {
                    !is_under(open)
                        && (count == likeliest || likeliest.1 > 1 && count.1 < likeliest.1)
                })
            })
            .or(Some((self.open.len(), likeliest)))
    }

    /// `title` is what follows the number of a heading.
    fn note_title(&mut self, title: &str) {
        if let Some(own) = typed_heading(title)
            && let Some(noun) = own.noun
        {
            self.map.in_titles.insert((noun, key(&own.number)));
        }
    }

    fn add(
        &mut self,
        paragraph: &Paragraph,
        heading: Heading,
        place: Option<(NodeId, u8)>,
        is_in_table: bool,
    ) -> Option<()> {
        let (position, (stem, brackets)) = (self.map.clauses.len(), levels(&heading.number));
        let (mut number, mut parent) = (heading.number.clone(), None);
        let count = if let ("", Some(own)) = (stem, brackets.last()) {
            let (depth, count) = self.depth_of(own.trim_matches(['(', ')']), place)?;
            self.open.truncate(depth);
            parent = self.open.last().map(|open| open.position).or(self.stem);
            number = parent
                .map_or("", |parent| &self.map.clauses[parent].number)
                .to_owned()
                + own;
            self.open.push(Open {
                position,
                count,
                place,
            });
            Some(count)
        } else {
            let is_attachment = heading.noun.is_some_and(Noun::is_attachment);
            self.enter_part(&heading, place.is_none(), is_in_table);
            self.open.clear();
            self.stem = (!is_attachment).then_some(position);
            let last = brackets
                .last()
                .map_or(stem.rsplit('.').next()?, |own| own.trim_matches(['(', ')']));
            Counting::ways(last).next()
        };
        self.map
            .by_key
            .entry(key(&number))
            .or_default()
            .push(position);
        self.map.clauses.push(Clause {
            paragraph: paragraph.clone(),
            noun: heading.noun,
            number,
            typed: place.is_none().then_some(heading.length),
            count,
            parent,
            part: self.part,
        });
        Some(())
    }
}

/// The number that is typed at the start of a paragraph.
pub fn typed_heading(text: &str) -> Option<Heading> {
    Heading::of_text(text).filter(|own| {
        !own.noun.is_some_and(Noun::is_attachment)
            || text.len() <= LONGEST_TITLE && !text.trim_end().ends_with(['.', ';'])
    })
}

/// The number that Word shows before a paragraph or, without a label, the one that is typed there.
fn heading_of(
    document: &Document,
    paragraph: &Paragraph,
    label: Option<&Label>,
    view: View,
) -> Option<Heading> {
    let Some(label) = label else {
        let is_deleted =
            view == View::Markup && !View::Final.has_content(document.node(paragraph.mark));
        return if is_deleted {
            typed_heading(&paragraph.text(document, View::Original))
        } else {
            typed_heading(&paragraph.summary(document).haystack.text)
        };
    };
    if label.is_bullet {
        return None;
    }
    let mut own = Heading::of_label(&label.text)?;
    // A level can show its own number alone, as the `1.` under `2.` does.
    let in_full = Heading::of_label(&label.full).filter(|full| {
        label.above.is_some()
            && !own.number.contains(['.', '('])
            && own.noun.is_none()
            && full.number.contains('.')
    });
    own.number = in_full.map_or(own.number, |full| full.number);
    // `I.` and `A.` head clauses where nothing stands above them.
    if label.level == 0
        && !label.text.contains(')')
        && own.number.contains(|sign: char| sign.is_uppercase())
    {
        own.number = own.number.trim_matches(['(', ')']).to_owned();
    }
    Some(own)
}

/// Whether a paragraph is in a cell after one with words, where "Exhibit A" is a value and heads nothing.
fn is_value(paragraph: Node) -> bool {
    let cell = paragraph.ancestor("w:tc");
    let mut before = std::iter::successors(cell, |own| own.previous()).skip(1);
    before.any(|own| own.is("w:tc") && View::Final.has_content(own))
}

/// How far the latest clause runs on through the unnumbered paragraphs after it.
#[derive(Default)]
struct Reach {
    /// Its heading level.
    rank: Option<u8>,
    /// Where it starts, if it is an item of a plain list. Text further left is no part of it.
    margin: f32,
    /// The cell that it cannot leave, where it is part of a value in a form.
    cell: Option<NodeId>,
    has_ended: bool,
}

impl Reach {
    fn of(styles: &Styles, clause: Node, label: Option<&Label>, view: View) -> Self {
        let rank = styles.heading_level(clause, view);
        let is_item =
            rank.is_none() && label.is_some_and(|own| own.level == 0 && !own.text.contains(')'));
        Reach {
            rank,
            margin: if is_item {
                left_edge(styles, clause, view)
            } else {
                0.0
            },
            cell: clause
                .ancestor("w:tc")
                .filter(|_| rank.is_none() && is_value(clause))
                .map(Node::id),
            has_ended: false,
        }
    }

    fn is_left_by(&self, styles: &Styles, paragraph: Node, view: View) -> bool {
        let is_peer = || {
            let level = styles.heading_level(paragraph, view);
            level.is_some_and(|own| self.rank.is_none_or(|rank| own <= rank))
        };
        let is_outside = || {
            self.margin > 0.0
                && paragraph.ancestor("w:tc").is_none()
                && left_edge(styles, paragraph, view) < self.margin
                && View::Final.has_content(paragraph)
        };
        let has_left = |cell| paragraph.ancestors().all(|own| own.id() != cell);
        self.has_ended
            || self.cell.is_some_and(has_left)
            || is_peer()
            || is_outside()
            || styles.is_named(paragraph, view, &["title"])
    }
}

fn left_edge(styles: &Styles, paragraph: Node, view: View) -> f32 {
    let format = styles.paragraph(paragraph, view);
    format.indent_left + format.indent_first_line.min(0.0)
}

impl ClauseMap {
    /// In the markup view, a deleted clause has the number that it had.
    pub fn of(document: &Document, view: View) -> Self {
        let (outline, labels) = (Outline::of(document, view), Labels::of(document, view));
        let styles = Styles::new(document);
        let (mut builder, mut reach) = (Builder::default(), Reach::default());
        builder.map.parts.push(None);
        let body = outline.entries.first().map_or(0, |body| body.end);
        for (position, paragraph) in outline
            .paragraphs()
            .take_while(|(position, _)| *position < body)
        {
            let node = document.node(paragraph.mark);
            let is_boxed = outline
                .lineage(position)
                .any(|entry| matches!(entry.item, Item::Story(Story::TextBox, _)));
            let label = labels
                .get(paragraph.mark)
                .filter(|label| !label.text.trim().is_empty());
            let heading = (!is_boxed)
                .then(|| heading_of(document, paragraph, label, view))
                .flatten()
                .filter(|own| !own.noun.is_some_and(Noun::is_attachment) || !is_value(node));
            let ends_page = match heading {
                Some(heading) => {
                    reach = Reach::of(&styles, node, label, view);
                    if reach.rank.is_some() {
                        let number = if label.is_some() { 0 } else { heading.length };
                        let text = &paragraph.summary(document).haystack.text;
                        builder.note_title(text.get(number..).unwrap_or_default());
                    }
                    let place = label.map(|own| (own.list, own.level));
                    builder.add(paragraph, heading, place, node.ancestor("w:tc").is_some());
                    false
                }
                None => {
                    if !is_boxed && reach.is_left_by(&styles, node, view) {
                        reach.has_ended = true;
                        builder.map.parted.extend(paragraph.members());
                    }
                    // A clause that was proposed and then struck has a number in no view.
                    let pending = Pending::of(node);
                    if pending.inserted.and(pending.deleted).is_some()
                        && styles.list_membership(node, view).is_some()
                    {
                        builder.map.parted.insert(paragraph.mark);
                    }
                    reach.rank.is_none()
                        && (paragraph.summary(document).haystack.text).contains(PAGE_BREAK)
                }
            };
            reach.has_ended |= ends_page || reach.rank.is_none() && section_break(node).is_some();
            if let Some(latest) = builder.map.clauses.len().checked_sub(1) {
                builder
                    .map
                    .governing
                    .extend(paragraph.members().map(|member| (member, latest)));
            }
        }
        builder.map
    }

    /// The position of the clause that a `w:p` is, or that it follows.
    pub fn governing(&self, paragraph: NodeId) -> Option<usize> {
        self.governing.get(&paragraph).copied()
    }

    /// What a reader would call the place of a `w:p`, such as `9.1(a)` or `Schedule 2, 3`.
    pub fn label_at(&self, paragraph: NodeId) -> Option<String> {
        let position = self.governing(paragraph)?;
        let clause = &self.clauses[position];
        if self.parted.contains(&paragraph) {
            return self.parts[clause.part].map(|attachment| self.clauses[attachment].label());
        }
        Some(
            match self.parts[clause.part].filter(|own| *own != position) {
                Some(attachment) => {
                    format!("{}, {}", self.clauses[attachment].label(), clause.label())
                }
                None => clause.label(),
            },
        )
    }

    /// Whether the same paragraphs have the same numbers in both.
    pub fn numbers_alike(&self, other: &ClauseMap) -> bool {
        let [own, others] = [self, other].map(|map| {
            map.clauses
                .iter()
                .map(|own| (own.paragraph.mark, &own.number))
        });
        own.eq(others)
    }

    /// The positions of the clauses and attachments that have a number.
    pub fn numbered(&self, number: &str) -> &[usize] {
        self.by_key.get(&key(number)).map_or(&[], Vec::as_slice)
    }

    /// Whether a numbered heading has that number in its title, which no renumbering changes.
    pub fn has_as_title(&self, noun: Noun, number: &str) -> bool {
        self.in_titles.contains(&(noun, key(number)))
    }

    /// A clause, then the items and the clause that it stands under.
    pub fn lineage(&self, position: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(position), |own| self.clauses[*own].parent)
    }
}
