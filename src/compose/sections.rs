//! The sections that new blocks make of the one that they go into.
//!
//! A section's setup is stored at its end. So each break takes a copy of the setup so far, and the section's own
//! element goes on to stand for what follows the break.

use super::tabs::Widths;
use crate::document::blocks::{Block, Side};
use crate::document::gap::Gap;
use crate::document::section::{Slot, section_break};
use crate::edit::format::PageSetup;
use crate::edit::properties::plain;
use crate::edit::{Editor, refusal};
use crate::error::Result;
use crate::xml::{Element, Node, NodeId};

pub struct Sections {
    /// That of the section which the gap is in. While blocks are built, it has the setup of the one that they are for.
    trailing: NodeId,
    original: Element,
    widths: Widths,
    /// The `w:sectPr` of each new break.
    breaks: Vec<NodeId>,
}

/// Whether nothing of a section comes before a gap in the body.
pub fn starts_section(editor: &Editor, gap: &Gap) -> bool {
    let ends_section = |block: &Block| {
        section_break(editor.node(block.last())).is_some()
            && !(gap.side == Side::After && editor.lends_mark(block))
    };
    gap.before.as_ref().is_none_or(ends_section)
}

impl Sections {
    pub fn at(editor: &mut Editor, gap: &Gap) -> Result<Self> {
        if gap.container != editor.document.body().id() {
            return Err(refusal(
                "a section break can stand only in the body, outside tables",
                "Choose another target.",
            ));
        }
        let widths = Widths::of(editor);
        let lender = gap
            .before
            .as_ref()
            .filter(|before| gap.side == Side::After && editor.lends_mark(before));
        let member = lender
            .or(gap.after.as_ref())
            .map_or(gap.container, Block::last);
        let section = editor
            .document
            .section_of(editor.node(member))
            .or(editor.document.last_section());
        let trailing = section
            .map(Node::id)
            .expect("measuring gave the body a last section");
        Ok(Sections {
            trailing,
            original: plain(section, "w:sectPr"),
            widths,
            breaks: Vec::new(),
        })
    }

    pub fn setup(&self, editor: &Editor) -> Element {
        plain(Some(editor.node(self.trailing)), "w:sectPr")
    }

    pub fn set(&self, editor: &mut Editor, setup: Element) {
        editor.directly(|editor| editor.update_section(self.trailing, |own| *own = setup));
    }

    pub fn set_up(&self, editor: &mut Editor, setup: &PageSetup) -> Result<()> {
        editor.directly(|editor| editor.set_up_section(self.trailing, setup))
    }

    /// The position of the section that blocks are being built for, among the new ones.
    pub fn position(&self) -> usize {
        self.breaks.len()
    }

    /// Ends the section with a new paragraph. What follows starts a new page.
    pub fn end_at(&mut self, editor: &mut Editor, paragraph: NodeId) {
        let mut setup = self.setup(editor);
        let references =
            Slot::all().filter_map(|slot| slot.reference_in(editor.node(self.trailing)));
        let copy = Element::new("w:sectPr")
            .with_children(references.map(Node::to_element))
            .with_children(setup.children.clone());
        let properties = editor.document.ensure(paragraph, "w:pPr");
        self.breaks.push(editor.document.add(properties, &copy));
        // How the section began belongs to its first part.
        setup
            .children
            .iter_mut()
            .filter(|child| child.name == "w:pgNumType")
            .for_each(|numbers| numbers.unset(&["w:start"]));
        setup.remove(&["w:type", "w:titlePg"]);
        self.set(editor, setup);
    }

    /// Makes what has happened to the trailing section one change, which can be tracked.
    pub fn record(&self, editor: &mut Editor) {
        let wanted = self.setup(editor);
        self.set(editor, self.original.clone());
        editor.update_section(self.trailing, |own| *own = wanted);
    }

    pub fn section(&self, position: usize) -> NodeId {
        self.breaks.get(position).copied().unwrap_or(self.trailing)
    }

    /// For when the blocks are in their place.
    pub fn fit_tabs(self, editor: &mut Editor) -> Result<()> {
        self.widths.follow(editor)
    }
}
