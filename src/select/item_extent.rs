//! All that goes with a list item: its sub-items, and the unnumbered text of it and of them.

use super::closings::start_of_signing;
use crate::clauses::map::typed_heading;
use crate::clauses::numbers::Noun;
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::section::section_break;
use crate::document::view::View;
use crate::resolve::styles::{ListMembership, Styles};
use crate::text::PAGE_BREAK;
use crate::xml::Node;

/// The most unnumbered blocks that are searched for the list's next item.
const FARTHEST_ITEM: usize = 400;

/// In words.
const LONGEST_TITLE: usize = 14;

/// In letters. Fewer capitals are an abbreviation.
const SHORTEST_SHOUT: usize = 4;

/// In points. Indents that are closer than this look aligned.
const ALIGNED: f32 = 3.0;

pub struct Extents<'s, 'a> {
    pub document: &'a Document,
    pub styles: &'s Styles<'a>,
}

/// A list item, which is the title where that runs into a text.
#[derive(Clone)]
struct Item {
    paragraph: Paragraph,
    list: ListMembership,
}

impl<'a> Extents<'_, 'a> {
    fn node(&self, paragraph: &Paragraph) -> Node<'a> {
        self.document.node(paragraph.mark)
    }

    fn item(&self, block: &Block) -> Option<Item> {
        let paragraph = as_paragraph(block)?.clone();
        let list = self
            .styles
            .list_membership(self.node(&paragraph), View::Final)?;
        Some(Item { paragraph, list })
    }

    fn indent(&self, paragraph: &Paragraph) -> f32 {
        self.styles
            .paragraph(self.node(paragraph), View::Final)
            .indent_left
    }

    fn rank(&self, paragraph: &Paragraph) -> Option<u8> {
        self.styles.heading_level(self.node(paragraph), View::Final)
    }

    fn text(&self, paragraph: &Paragraph) -> String {
        paragraph.summary(self.document).haystack.text.clone()
    }

    fn share_list(&self, one: &Item, other: &Item) -> bool {
        let numbering = self.styles.numbering();
        numbering.count_together(one.list.num_id, other.list.num_id)
    }

    fn is_numbered(&self, item: &Item) -> bool {
        let level = self
            .styles
            .list_level(self.node(&item.paragraph), View::Final);
        level.is_some_and(|own| own.value_of("w:numFmt") != Some("bullet"))
    }

    fn blocks_beside(&self, block: &Block, side: Side) -> impl Iterator<Item = Block> + use<'a> {
        let document = self.document;
        let next = move |block: &Block| document.block_beside(block, side);
        std::iter::successors(next(block), next).take(FARTHEST_ITEM)
    }

    /// A few words that are set off, and so head the text after them.
    pub fn is_title(&self, paragraph: &Paragraph) -> bool {
        let (node, text) = (self.node(paragraph), self.text(paragraph));
        let words = text.split_whitespace().count();
        if !(1..=LONGEST_TITLE).contains(&words) || self.document.ends_in_separator(paragraph) {
            return false;
        }
        let is_shouted = !text.contains(char::is_lowercase)
            && text.matches(char::is_uppercase).count() >= SHORTEST_SHOUT;
        let mut is_stressed = text.contains(char::is_alphabetic);
        paragraph.walk(self.document, View::Final, |inline| {
            let mut own = String::new();
            inline.push_text(&mut own);
            if let Some(run) = inline.run.filter(|_| own.contains(char::is_alphabetic)) {
                let format = self.styles.run(run, node, View::Final);
                is_stressed &=
                    format.bold || format.caps || format.small_caps || format.underline.is_some();
            }
        });
        let is_held =
            self.rank(paragraph).is_some() || self.styles.paragraph(node, View::Final).keep_next;
        is_shouted || is_stressed || is_held && !text.trim_end().ends_with(['.', ';'])
    }

    /// A sentence that is set off, as a disclaimer is, heads nothing.
    fn is_heading(&self, paragraph: &Paragraph) -> bool {
        self.is_title(paragraph) && !self.text(paragraph).trim_end().ends_with('.')
    }

    /// Whether no text of `item` goes on at this paragraph, which is in no list.
    fn ends(&self, item: &Item, paragraph: &Paragraph) -> bool {
        let text = self.text(paragraph);
        let outranks = |own: u8| self.rank(&item.paragraph).is_none_or(|outer| own <= outer);
        self.rank(paragraph).is_some_and(outranks)
            || self
                .styles
                .is_named(self.node(paragraph), View::Final, &["title"])
            || typed_heading(&text).is_some_and(|own| own.noun.is_some_and(Noun::is_attachment))
            || names_part(&text) && self.is_heading(paragraph)
    }

    fn turns_page(&self, paragraph: &Paragraph) -> bool {
        let node = self.node(paragraph);
        section_break(node).is_some()
            || self.text(paragraph).contains(PAGE_BREAK)
            || self.styles.paragraph(node, View::Final).page_break_before
    }

    /// How many blocks come before the signatures, if those are among them.
    fn before_signing(&self, blocks: &[Block]) -> Option<usize> {
        let texts = |block: &Block| match block {
            Block::Paragraph(paragraph) => vec![self.text(paragraph)],
            Block::Table(table) => {
                let inner = self.document.node(*table).content();
                let paragraphs = inner.filter(|own| own.is("w:p"));
                Vec::from_iter(paragraphs.map(|own| self.text(&Paragraph::single(own.id()))))
            }
        };
        start_of_signing(&Vec::from_iter(blocks.iter().map(texts)))
    }

    /// Whether `next` is numbered as part of the same outline as `item`, wherever it stands.
    fn counts_on(&self, item: &Item, next: &Item) -> bool {
        self.share_list(item, next)
            && self.is_numbered(item)
            && self.is_numbered(next)
            && (next.list.num_id == item.list.num_id || self.rank(&next.paragraph).is_some())
    }

    /// Whether an item that follows some unnumbered blocks is under `item`.
    fn is_sub_item(&self, item: &Item, next: &Item, between: &[Block]) -> bool {
        let is_deeper = match self.share_list(item, next) {
            true => next.list.level > item.list.level,
            false => self.indent(&next.paragraph) > self.indent(&item.paragraph),
        };
        let paragraphs = || between.iter().filter_map(as_paragraph);
        let is_unbroken = || {
            !paragraphs().any(|own| self.turns_page(own)) && self.before_signing(between).is_none()
        };
        let is_near = || match self.share_list(item, next) && self.is_numbered(next) {
            true => !paragraphs().any(|own| self.is_heading(own)),
            false => paragraphs().skip(1).all(|own| self.indent(own) > 0.0),
        };
        is_deeper && (self.counts_on(item, next) || is_unbroken() && is_near())
    }

    /// The blocks after `last` that may be text of `item`, and the sub-item or the later item that they lead up to.
    fn stretch(&self, item: &Item, last: &Block) -> (Vec<Block>, Option<Item>) {
        let (mut blocks, mut has_list) = (Vec::new(), false);
        for block in self.blocks_beside(last, Side::After) {
            match (self.item(&block), as_paragraph(&block)) {
                (Some(next), _)
                    if self.counts_on(item, &next)
                        || self.share_list(item, &next) && next.list.level <= item.list.level
                        || !has_list && self.is_sub_item(item, &next, &blocks) =>
                {
                    return (blocks, Some(next));
                }
                // Under a numbered title, any list is part of the text.
                (Some(_), _) if self.is_numbered(item) && self.is_title(&item.paragraph) => {
                    has_list = true
                }
                (Some(_), _) => break,
                (_, Some(paragraph)) if self.ends(item, paragraph) => break,
                _ => {}
            }
            blocks.push(block);
        }
        (blocks, None)
    }

    /// Whether the item before this one has something under it, or there is none.
    fn stands_apart(&self, item: &Item) -> bool {
        let own = Block::Paragraph(item.paragraph.clone());
        let before = self
            .blocks_beside(&own, Side::Before)
            .find(|block| !self.is_blank(block));
        before
            .and_then(|block| self.item(&block))
            .is_none_or(|other| {
                other.list.level != item.list.level
                    || self.rank(&other.paragraph).is_some() && !self.share_list(item, &other)
            })
    }

    fn is_blank(&self, block: &Block) -> bool {
        as_paragraph(block).is_some_and(|own| self.text(own).trim().is_empty())
    }

    /// Whether a paragraph stands under the words of an indented item, and not where the text around the list does.
    fn hangs_under(&self, item: &Item, paragraph: &Paragraph, is_enclosed: bool) -> bool {
        let (own, margin) = (self.indent(paragraph), self.indent(&item.paragraph));
        let is_around = || {
            let start = Block::Paragraph(item.paragraph.clone());
            let mut before = self.blocks_beside(&start, Side::Before).peekable();
            while let Some(block) = before.next() {
                let is_text = self.item(&block).is_none() && !self.is_blank(&block);
                let follows_item = before.peek().is_some_and(|own| self.item(own).is_some());
                if let Some(lead) = as_paragraph(&block).filter(|_| is_text) {
                    return !follows_item && self.indent(lead) > own - ALIGNED;
                }
            }
            false
        };
        margin > 0.0 && own > margin - ALIGNED && (is_enclosed || !is_around())
    }

    /// How many of the blocks after the `latest` item under `item`, or after `item` itself, are its text.
    fn share_of(&self, item: &Item, latest: &Item, blocks: &[Block], next: Option<&Item>) -> usize {
        let counts_on = next.filter(|next| self.counts_on(item, next));
        let signing = counts_on.is_none().then(|| self.before_signing(blocks));
        let blocks = &blocks[..signing.flatten().unwrap_or(blocks.len())];
        let Some(first) = blocks.iter().find(|own| !self.is_blank(own)) else {
            return 0;
        };
        let is_titled = |own: &Item| {
            self.is_title(&own.paragraph) && (counts_on.is_some() || self.stands_apart(own))
        };
        let has_title = self.is_numbered(item) && (is_titled(item) || is_titled(latest));
        let is_chapter = self.rank(&item.paragraph).is_some() && is_titled(latest);
        let has_sibling = counts_on.is_some_and(|next| next.list.level == item.list.level);
        // Steps can each have something under them, such as a command, wherever that is set.
        let is_pattern = counts_on
            .filter(|_| has_sibling && self.stands_apart(item))
            .is_some_and(|next| {
                let own = Block::Paragraph(next.paragraph.clone());
                let after = self
                    .blocks_beside(&own, Side::After)
                    .find(|block| !self.is_blank(block));
                after.is_some_and(|block| self.item(&block).is_none())
            });
        let look = |paragraph: &Paragraph| {
            let node = self.node(paragraph);
            let format = self.styles.paragraph(node, View::Final);
            let style = self.styles.style_of(node, View::Final);
            (style, format.indent_left, format.alignment)
        };
        let is_announced = |position: usize| {
            let before = blocks[..position].iter().rfind(|own| !self.is_blank(own));
            let text = before.and_then(as_paragraph).map(|own| self.text(own));
            text.is_some_and(|own| own.trim_end().ends_with(':'))
        };
        let belongs = |(position, block): &(usize, &Block)| match as_paragraph(block) {
            Some(own) if section_break(self.node(own)).is_some() => false,
            _ if is_pattern => true,
            _ if has_title && (has_sibling || counts_on.is_some() && is_titled(latest)) => true,
            None => has_sibling || is_chapter || is_announced(*position),
            Some(own) if counts_on.is_none() && self.turns_page(own) => false,
            _ if is_chapter || self.is_blank(block) => true,
            Some(_) if has_title && self.item(block).is_some() => true,
            Some(own) if counts_on.is_none() && *block != first && self.is_heading(own) => false,
            Some(own) => {
                self.hangs_under(item, own, counts_on.is_some())
                    || has_sibling && self.indent(own) > self.indent(&item.paragraph) - ALIGNED
                    || has_title
                        && is_titled(latest)
                        && as_paragraph(first).map(look) == Some(look(own))
            }
        };
        let count = blocks.iter().enumerate().take_while(belongs).count();
        // A heading at the end is that of what follows.
        let is_text = |block: &Block| {
            let is_heading = |own: &Paragraph| self.is_heading(own) && block != first;
            !self.is_blank(block) && !as_paragraph(block).is_some_and(is_heading)
        };
        let is_cross_heading =
            count == 1 && !has_title && as_paragraph(first).is_some_and(|own| self.is_title(own));
        blocks[..count]
            .iter()
            .rposition(is_text)
            .filter(|_| !is_cross_heading)
            .map_or(0, |last| last + 1)
    }

    /// An item, its sub-items and their text. Any other paragraph is alone.
    pub fn of(&self, paragraph: &Paragraph) -> Vec<Block> {
        let clause = |title: &Paragraph| {
            self.document
                .clause(title)
                .into_iter()
                .map(Block::Paragraph)
        };
        let mut blocks: Vec<Block> = clause(paragraph).collect();
        let Some(item) = self.item(&blocks[0]) else {
            return blocks;
        };
        let mut latest = item.clone();
        loop {
            let (mut between, next) = self.stretch(&item, &blocks[blocks.len() - 1]);
            match next {
                Some(next) if self.is_sub_item(&item, &next, &between) => {
                    blocks.extend(between.into_iter().chain(clause(&next.paragraph)));
                    if self.share_list(&item, &next) {
                        latest = next;
                    }
                }
                next => {
                    let next = next.filter(|own| self.share_list(&item, own));
                    between.truncate(self.share_of(&item, &latest, &between, next.as_ref()));
                    blocks.extend(between);
                    return blocks;
                }
            }
        }
    }
}

fn as_paragraph(block: &Block) -> Option<&Paragraph> {
    match block {
        Block::Paragraph(paragraph) => Some(paragraph),
        Block::Table(_) => None,
    }
}

/// "Part B" and "PART TWO" do, and "Part payments" does not.
fn names_part(text: &str) -> bool {
    let mut words = text.split_whitespace();
    words
        .next()
        .is_some_and(|own| own.eq_ignore_ascii_case("part"))
        && words
            .next()
            .is_some_and(|own| own.len() <= 5 && !own.contains(char::is_lowercase))
}
