//! The items of the lists around a paragraph, and the places among them.

use crate::compose::look::{ClauseText, Look};
use crate::document::blocks::{Block, Paragraph, Side, beside};
use crate::document::gap::Gap;
use crate::document::numbering::list_place;
use crate::document::view::{Pending, View};
use crate::edit::Editor;
use crate::edit::definitions::numbering::ListType;
use crate::error::{Code, Error, Result};
use crate::resolve::styles::{ListMembership, Styles};
use crate::select::item_extent::Extents;
use crate::select::selector::Selector;
use crate::select::target::{self, Position};
use crate::xml::{Element, Node, NodeId};

pub fn not_an_item() -> Error {
    Code::InvalidTarget.error(
        "the target is not in a list",
        "Send a paragraph that has a `label` in document_inspect, or make it one with applyList.",
    )
}

/// Reads the lists around a paragraph.
pub struct Lists<'a> {
    pub editor: &'a Editor,
    pub styles: Styles<'a>,
}

impl<'a> Lists<'a> {
    pub fn new(editor: &'a Editor) -> Self {
        Lists {
            editor,
            styles: Styles::new(&editor.document),
        }
    }

    pub fn membership(&self, paragraph: &Paragraph) -> Option<ListMembership> {
        self.styles
            .list_membership(self.editor.node(paragraph.mark), View::Final)
    }

    pub fn item(&self, target: &Selector) -> Result<(Paragraph, ListMembership)> {
        let paragraph = target
            .resolve(&self.editor.document)?
            .whole(&self.editor.document)
            .paragraph(&self.editor.document)?;
        self.membership(&paragraph)
            .map(|membership| (paragraph, membership))
            .ok_or_else(not_an_item)
    }

    pub fn kind(&self, num_id: i64, level: u8) -> Option<ListType> {
        let numbering = self.styles.numbering();
        ListType::of(
            numbering
                .level(num_id, level)
                .or_else(|| numbering.level(num_id, 0))?,
        )
    }

    fn count_together(&self, one: i64, other: i64) -> bool {
        self.styles.numbering().count_together(one, other)
    }

    /// The list items on one side of a paragraph, in its container, nearest first.
    pub fn items_beside(
        &self,
        paragraph: &Paragraph,
        side: Side,
    ) -> impl Iterator<Item = (Node<'a>, ListMembership)> {
        let nodes = std::iter::successors(
            beside(self.editor.node(paragraph.mark), side),
            move |node| beside(*node, side),
        );
        nodes
            .filter(|node| node.is("w:p") && Pending::of(*node).deleted.is_none())
            .filter_map(|node| Some((node, self.styles.list_membership(node, View::Final)?)))
    }

    /// The nearest other item of the same list that is at `level`.
    pub fn peer(&self, paragraph: &Paragraph, num_id: i64, level: u8) -> Option<Paragraph> {
        let near = |side| self.items_beside(paragraph, side).take(200);
        let peer = near(Side::Before)
            .chain(near(Side::After))
            .find(|(_, other)| other.level == level && self.count_together(other.num_id, num_id));
        View::Final.paragraph(peer?.0)
    }

    /// An item, its sub-items and their text.
    pub fn with_sub_items(&self, item: &Paragraph) -> Vec<Block> {
        let (document, styles) = (&self.editor.document, &self.styles);
        Extents { document, styles }.of(item)
    }

    fn past_sub_items(&self, item: &Paragraph, moved: &[Block]) -> Gap {
        let blocks = self.with_sub_items(item);
        let last = blocks.iter().rfind(|block| !moved.contains(block));
        self.editor
            .document
            .gap_beside(last.unwrap_or(&blocks[0]), Side::After)
    }

    /// Like `target::gap`, but after a list item means after its sub-items too.
    pub fn gap(&self, target: &Selector, position: Position, moved: &[Block]) -> Result<Gap> {
        match self.item(target) {
            Ok((item, _)) if position == Position::After => Ok(self.past_sub_items(&item, moved)),
            _ => target::gap(&self.editor.document, Some(target), position),
        }
    }

    /// Gives `properties`, those of `paragraph` or of a new one beside it, a place in a list, with the style and indent that go with it there.
    pub fn enlist(&self, properties: &mut Element, paragraph: &Paragraph, num_id: i64, level: u8) {
        let style_at = |num_id: i64, level: u8| {
            self.styles
                .numbering()
                .level(num_id, level)?
                .value_of("w:pStyle")
        };
        let style = properties.style_id();
        let had_levels_style = style.is_some()
            && self
                .membership(paragraph)
                .is_some_and(|old| style_at(old.num_id, old.level) == style);
        if let Some(linked) =
            style_at(num_id, level).filter(|_| had_levels_style || style.is_none())
        {
            properties.put(Element::valued("w:pStyle", linked));
        }
        let peer = self
            .peer(paragraph, num_id, level)
            .map(|peer| self.editor.look_of(&peer).0);
        properties.remove(&["w:ind"]);
        peer.and_then(|peer| peer.child("w:ind").cloned())
            .into_iter()
            .for_each(|indent| properties.put(indent));
        properties.put(list_place(num_id, level));
    }
}

/// Where a block goes that was sent to `gap`, beside a clause: past the sub-clauses, if it would take them over.
pub fn past_clause(editor: &Editor, gap: &Gap, newcomer: NodeId, moved: &[Block]) -> Option<Gap> {
    let (Some(Block::Paragraph(target)), Side::After) = (gap.target(), gap.side) else {
        return None;
    };
    let (lists, item) = (Lists::new(editor), editor.document.clause(target).remove(0));
    let own = lists.membership(&item)?;
    let new = Some(editor.node(newcomer)).filter(|new| new.is("w:p"))?;
    let new = lists.styles.list_membership(new, View::Final)?;
    (lists.count_together(new.num_id, own.num_id) && new.level <= own.level)
        .then(|| lists.past_sub_items(&item, moved))
}

/// The look for new blocks in a gap.
pub fn look_at(editor: &Editor, gap: &Gap) -> Look {
    let mut look = Look::at(editor, gap);
    if let (Some(Block::Paragraph(title)), Side::After) = (gap.target(), gap.side) {
        look.text = text_model(editor, title).map(|own| {
            let words = title.text(&editor.document, View::Final);
            Box::new(ClauseText {
                look: Look::of(editor, &own),
                is_title_stopped: words.trim_end().ends_with('.'),
            })
        });
    }
    look
}

/// For a numbered title, in a list whose titles have unnumbered text: a paragraph of such text.
pub fn text_model(editor: &Editor, title: &Paragraph) -> Option<Paragraph> {
    let lists = Lists::new(editor);
    let (own, document, styles) = (lists.membership(title)?, &editor.document, &lists.styles);
    let extents = Extents { document, styles };
    let text = |title: Paragraph| match extents
        .is_title(&title)
        .then(|| extents.of(&title))?
        .get(1)?
    {
        Block::Paragraph(first) if lists.membership(first).is_none() => Some(first.clone()),
        _ => None,
    };
    let peer = || {
        let near =
            [Side::Before, Side::After].map(|side| lists.items_beside(title, side).take(200));
        let peers = near.into_iter().flatten().filter(|(_, other)| {
            other.level == own.level && lists.count_together(other.num_id, own.num_id)
        });
        peers
            .take(12)
            .find_map(|(node, _)| text(View::Final.paragraph(node)?))
    };
    extents
        .is_title(title)
        .then(|| text(title.clone()).or_else(peer))?
}

/// For a numbered title: the sub-clause that stands right under it.
pub fn sub_clause_model(editor: &Editor, title: &Paragraph) -> Option<Paragraph> {
    let (document, styles) = (&editor.document, &Styles::new(&editor.document));
    let extents = Extents { document, styles };
    match extents.is_title(title).then(|| extents.of(title))?.get(1)? {
        Block::Paragraph(first) => Some(first.clone()),
        Block::Table(_) => None,
    }
}
