//! The labels that Word shows before list paragraphs. A file stores none of them: they are counted.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::styles::{ListMembership, Styles};
use crate::document::Document;
use crate::document::blocks::{Paragraph, container, items};
use crate::document::numbering::{LEVELS, Numbering};
use crate::document::numerals::{Language, Numeral};
use crate::document::revision::is_deletion;
use crate::document::section::section_break;
use crate::document::symbols;
use crate::document::view::{Pending, View};
use crate::text::outline::{Item, Outline, Story};
use crate::xml::{Node, NodeId};

#[derive(Debug, Clone, PartialEq)]
pub struct Label {
    /// As shown: `9.1`, `(a)`, `•`. It can be empty.
    pub text: String,
    /// As a cross-reference in full context gives it: `9.1(a)`, with no full stop at the end.
    pub full: String,
    /// Its text without the words of its level, where that has any.
    bare: Option<String>,
    /// The mark of the item whose number comes before its own in full context.
    pub above: Option<NodeId>,
    /// The mark of the item that it is under.
    pub parent: Option<NodeId>,
    /// The definition that it is counted with.
    pub list: NodeId,
    pub level: u8,
    pub num_id: i64,
    pub is_bullet: bool,
    /// What follows it: a tab, a space or nothing.
    pub suffix: Option<char>,
}

impl Label {
    /// `Section 1.01` as `1.01`.
    pub fn without_words(&self) -> &str {
        self.bare.as_deref().unwrap_or(&self.text).trim()
    }
}

/// Adds a level's number to those above it: `1.` and `(a)` make `1(a)`.
pub fn append_level(number: &mut String, level: &str) {
    if number.ends_with('.') && !level.starts_with(char::is_alphanumeric) {
        number.pop();
    }
    *number += level.trim();
}

/// A level's template with only its numbers and the signs that delimit them, if it has more.
fn without_words(template: &str) -> Option<String> {
    let is_delimiter = |sign: char| ".,:;-–—/()[]{}<>".contains(sign);
    let (mut kept, mut is_number) = (String::new(), false);
    for sign in template.chars() {
        if is_number || sign == '%' || is_delimiter(sign) {
            kept.push(sign);
        }
        is_number = sign == '%';
    }
    (kept != template).then(|| {
        let kept = kept.trim_start_matches(['.', ':', '-', '–', '—']);
        kept.trim_end_matches([':', '-', '–', '—']).to_owned()
    })
}

#[derive(Clone, Default)]
pub struct Labels(FxHashMap<NodeId, Label>);

impl Labels {
    /// In the markup view, live paragraphs have their final labels and deleted ones their original labels.
    pub fn of(document: &Document, view: View) -> Rc<Self> {
        match view {
            View::Final => {
                document
                    .indexes
                    .get_at(document.body().id(), document.shape_version(), || {
                        Labels::count(document, view, None)
                    })
            }
            View::Original => Rc::new(Labels::count(document, view, None)),
            View::Markup => {
                let mut labels = Labels::of(document, View::Final);
                if has_deleted_blocks(document) {
                    Rc::make_mut(&mut labels).add_deleted(document);
                }
                labels
            }
        }
    }

    fn add_deleted(&mut self, document: &Document) {
        let mut original = Labels::count(document, View::Original, None).0;
        let (outline, mut swaps) = (Outline::of(document, View::Final), Vec::new());
        // A story's last paragraph goes with the mark before it, and leaves its own to the words that stay.
        for (_, paragraph) in outline.paragraphs().filter(|own| !own.1.joined.is_empty()) {
            let mut holders = paragraph
                .members()
                .filter(|own| View::Final.has_content(document.node(*own)));
            if let Some(holder) = holders.next_back().filter(|own| *own != paragraph.mark) {
                original.remove(&holder);
                swaps.extend(self.0.remove(&paragraph.mark).map(|own| (holder, own)));
                swaps.extend(original.remove_entry(&paragraph.mark));
            }
        }
        original.retain(|mark, _| {
            let mark = document.node(*mark);
            Pending::of(mark).deleted.is_some() || !View::Final.reaches(mark)
        });
        self.0.extend(original.into_iter().chain(swaps));
    }

    /// The label of the paragraph that the `w:p` `mark` ends.
    pub fn get(&self, mark: NodeId) -> Option<&Label> {
        self.0.get(&mark)
    }

    /// The final labels of just the paragraphs that are needed to reach `marks`.
    pub fn as_far_as(document: &Document, marks: Vec<NodeId>) -> Self {
        Labels::count(document, View::Final, Some(marks))
    }

    fn count(document: &Document, view: View, mut sought: Option<Vec<NodeId>>) -> Self {
        let (styles, outline) = (Styles::new(document), Outline::of(document, view));
        let mut lists = FxHashMap::default();
        let mut counters = FxHashMap::<_, Counters>::default();
        let mut labels = Labels::default();
        for (position, paragraph) in outline.paragraphs() {
            match &mut sought {
                Some(marks) if marks.is_empty() => break,
                Some(marks) => marks.retain(|mark| *mark != paragraph.mark),
                None => {}
            }
            let Some(membership) = styles.list_membership(document.node(paragraph.mark), view)
            else {
                continue;
            };
            let list = lists
                .entry(membership.num_id)
                .or_insert_with(|| List::read(styles.numbering(), membership.num_id));
            let Some(list) = list
                .as_ref()
                .filter(|_| is_counted(document, paragraph, view))
            else {
                continue;
            };
            // Each part counts for itself, and its text boxes apart from its other text.
            let in_text_box = outline
                .lineage(position)
                .any(|entry| matches!(entry.item, Item::Story(Story::TextBox, _)));
            let counters = counters
                .entry((paragraph.mark.tree, in_text_box, list.definition))
                .or_default();
            let language = || {
                styles
                    .label(document.node(paragraph.mark), view)
                    .typography
                    .language
            };
            let label = counters.next(paragraph.mark, list, membership, &language);
            labels.0.extend(label.map(|label| (paragraph.mark, label)));
        }
        labels
    }
}

/// Whether the final view lacks any paragraph. Most documents can do without a second count.
fn has_deleted_blocks(document: &Document) -> bool {
    let outline = Outline::of(document, View::Final);
    let holders = outline
        .entries
        .iter()
        .filter(|entry| !matches!(entry.item, Item::Paragraph(_)));
    let mut blocks = holders.flat_map(|holder| items(document.node(holder.item.node())));
    let mut outside_body = document.story_parts().skip(1).flat_map(Node::content);
    blocks.any(|block| Pending::of(block).deleted.is_some())
        || outside_body.any(|node| is_deletion(node.name()))
}

/// Word numbers neither a bare section break nor the unseen part of a vertically merged cell.
fn is_counted(document: &Document, paragraph: &Paragraph, view: View) -> bool {
    let mark = document.node(paragraph.mark);
    let is_bare_break = section_break(mark).is_some()
        && !paragraph
            .members()
            .any(|member| view.has_content(document.node(member)));
    let merge = container(mark).and_then(|cell| view.properties(cell)?.child("w:vMerge"));
    let is_unseen = merge.is_some_and(|merge| merge.val() != Some("restart"));
    !is_bare_break && !is_unseen
}

struct List<'a> {
    definition: NodeId,
    levels: [Option<Level<'a>>; LEVELS],
}

struct Level<'a> {
    start: i64,
    /// The list's first use of this level starts afresh, whatever other lists have counted.
    overrides_start: bool,
    /// It restarts after a paragraph of any level below this number.
    restarts_below: usize,
    numeral: Numeral,
    /// Every number in its label is decimal.
    is_legal: bool,
    template: &'a str,
    bare_template: Option<String>,
    font: &'a str,
    suffix: Option<char>,
}

impl<'a> List<'a> {
    fn read(numbering: &Numbering<'a>, num_id: i64) -> Option<Self> {
        let level = |index: usize| {
            let level = numbering.level(num_id, index as u8)?;
            let start_override = numbering.start_override(num_id, index as u8);
            let restart = level.number_of("w:lvlRestart");
            let fonts = level.find(&["w:rPr", "w:rFonts"]);
            Some(Level {
                start: start_override.or(level.number_of("w:start")).unwrap_or(0),
                overrides_start: start_override.is_some(),
                restarts_below: restart.map_or(index, |after| after as usize),
                // The first one found is the preferred branch of any alternatives.
                numeral: level
                    .descendant("w:numFmt")
                    .map_or(Numeral::DECIMAL, Numeral::read),
                is_legal: level.flag("w:isLgl").unwrap_or(false),
                template: level.value_of("w:lvlText").unwrap_or(""),
                bare_template: level.value_of("w:lvlText").and_then(without_words),
                font: fonts
                    .and_then(|fonts| fonts.attribute("w:ascii").or(fonts.attribute("w:hAnsi")))
                    .unwrap_or(""),
                suffix: match level.value_of("w:suff") {
                    Some("nothing") => None,
                    Some("space") => Some(' '),
                    _ => Some('\t'),
                },
            })
        };
        Some(List {
            definition: numbering.definition(num_id)?.id(),
            levels: std::array::from_fn(level),
        })
    }
}

/// The state of the lists that share one definition.
#[derive(Default)]
struct Counters {
    values: [Option<i64>; LEVELS],
    /// For each list, a bit for each level that it has used.
    used: FxHashMap<i64, u16>,
    /// The open item at each level, in full context.
    context: [String; LEVELS],
    marks: [Option<NodeId>; LEVELS],
}

impl Counters {
    fn next(
        &mut self,
        mark: NodeId,
        list: &List,
        membership: ListMembership,
        language: &dyn Fn() -> Language,
    ) -> Option<Label> {
        let depth = usize::from(membership.level);
        let level = list.levels[depth].as_ref()?;
        self.advance(list, membership.num_id, depth);
        let is_bullet = level.numeral == Numeral::Bullet;
        let fill = |template| self.fill(list, level, template, depth, language);
        let (text, shallowest) = fill(level.template);
        let bare = level
            .bare_template
            .as_deref()
            .filter(|_| !is_bullet)
            .map(|own| fill(own).0);
        let above = self.context[..shallowest]
            .iter()
            .rposition(|context| !is_bullet && !text.is_empty() && !context.is_empty());
        let mut full = above.map_or_else(String::new, |own| self.context[own].clone());
        append_level(&mut full, &text);
        self.marks[depth..].fill(None);
        self.marks[depth] = Some(mark);
        self.context[depth..].iter_mut().for_each(String::clear);
        if !is_bullet {
            self.context[depth] += &full;
        }
        full.truncate(full.trim_end_matches('.').len());
        Some(Label {
            text,
            full,
            bare,
            above: above.and_then(|own| self.marks[own]),
            parent: self.marks[..depth].iter().rev().find_map(|own| *own),
            list: list.definition,
            level: membership.level,
            num_id: membership.num_id,
            is_bullet,
            suffix: level.suffix,
        })
    }

    fn advance(&mut self, list: &List, num_id: i64, depth: usize) {
        let used = self.used.entry(num_id).or_default();
        for (index, (level, value)) in list.levels.iter().zip(&mut self.values).enumerate() {
            let Some(level) = level else { continue };
            if index > depth {
                *value = value.filter(|_| depth >= level.restarts_below);
            } else if index == depth || value.is_none() {
                // A level that was skipped counts as having had its first item.
                let afresh = level.overrides_start && *used & (1 << index) == 0;
                let previous = value.filter(|_| !afresh);
                *value = Some(previous.map_or(level.start, |last| last.saturating_add(1)));
                *used |= 1 << index;
            }
        }
    }

    /// A level's text, and the shallowest level whose number is in it.
    fn fill(
        &self,
        list: &List,
        level: &Level,
        template: &str,
        depth: usize,
        language: &dyn Fn() -> Language,
    ) -> (String, usize) {
        let (mut text, mut shallowest) = (String::new(), depth);
        let mut characters = template.chars().peekable();
        while let Some(character) = characters.next() {
            let digit = characters.next_if(|next| character == '%' && matches!(next, '1'..='9'));
            let Some(index) = digit.map(|digit| digit as usize - '1' as usize) else {
                text.push(level.character(character));
                continue;
            };
            if let (Some(cited), Some(value), true) =
                (&list.levels[index], self.values[index], index <= depth)
            {
                let numeral = if level.is_legal {
                    cited.numeral.legal()
                } else {
                    cited.numeral
                };
                numeral.write_with(language, value, &mut text);
                shallowest = shallowest.min(index);
            }
        }
        (text, shallowest)
    }
}

impl Level<'_> {
    fn character(&self, stored: char) -> char {
        let is_private = |character| matches!(character, '\u{E000}'..='\u{F8FF}');
        if self.numeral != Numeral::Bullet && !is_private(stored) {
            return stored;
        }
        match symbols::to_unicode(self.font, stored) {
            unknown if is_private(unknown) => '•',
            // Word's stock second-level bullet is a letter in Courier New.
            'o' => '◦',
            known => known,
        }
    }
}
