//! New blocks as callers describe them, built to look like their surroundings.

use serde::Deserialize;

use super::captions::{Sequence, caption, listing};
use super::figures::{NewChart, NewImage};
use super::joining::{Brought, Joined};
use super::look::Look;
use super::paragraphs::NewParagraph;
use super::room::beside;
use super::sections::{Sections, starts_section};
pub use super::tables::{MOST_COLUMNS, NewTable};
use super::{markdown, stories};
use crate::document::Document;
use crate::document::blocks::{Block, Side};
use crate::document::clause::set_separator;
use crate::document::gap::Gap;
use crate::document::section::section_break;
use crate::document::view::View;
use crate::edit::format::{Level, PageSetup};
use crate::edit::import::{Comments, Import, Origin};
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::text::PAGE_BREAK;
use crate::units::Unit;
use crate::xml::{Element, NodeId};

/// In points. A table has no space of its own after it.
const AFTER_TABLE: f32 = 10.0;

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum NewBlock {
    Paragraph(NewParagraph),
    Table(Captioned<NewTable>),
    Markdown {
        text: String,
        #[serde(skip)]
        keeps_lines: bool,
    },
    Image(Captioned<NewImage>),
    Chart(Captioned<NewChart>),
    Document(Joined),
    Toc {
        level: Option<Level<1, 9>>,
        of: Option<Sequence>,
    },
    PageBreak {},
    SectionBreak {
        page_setup: Option<PageSetup>,
    },
}

impl NewBlock {
    /// That of the heading which it is, or of the last one that it has.
    fn heading_level(&self) -> Option<u8> {
        match self {
            NewBlock::Paragraph(own) => own.heading_level(),
            NewBlock::Markdown { text, .. } => markdown::last_heading_level(text),
            _ => None,
        }
    }

    /// Whoever ends a line in a note means it to end there.
    #[cfg(feature = "drafts")]
    pub fn note(text: &str) -> Self {
        NewBlock::Markdown {
            text: text.to_owned(),
            keeps_lines: true,
        }
    }
}

#[derive(Deserialize)]
pub struct Captioned<T> {
    #[serde(flatten)]
    pub block: T,
    pub caption: Option<String>,
}

impl<T> Captioned<T> {
    pub fn around(
        &self,
        editor: &mut Editor,
        sequence: Sequence,
        block: Element,
    ) -> Result<Vec<Element>> {
        match &self.caption {
            Some(text) => caption(editor, sequence, text, block).map(Vec::from),
            None => Ok(vec![block]),
        }
    }
}

/// What a new document has said of its first section, which a document in it does not overrule.
#[derive(Default)]
pub struct Start {
    pub has_template: bool,
    pub page_setup: Option<PageSetup>,
}

/// Whether some of a gap's section comes after it.
fn is_followed(editor: &Editor, gap: &Gap) -> bool {
    let ends_before = gap.before.as_ref().is_some_and(|before| {
        gap.side == Side::After
            && editor.lends_mark(before)
            && section_break(editor.node(before.last())).is_some()
    });
    !ends_before
        && gap
            .after
            .as_ref()
            .is_some_and(|after| !editor.is_bare_break(after))
}

/// The blocks of one call, as far as they have been built.
pub(super) struct Builder<'g> {
    pub gap: &'g Gap,
    built: Vec<NodeId>,
    sections: Option<Sections>,
    pub brought: Vec<Brought>,
    /// The section so far is empty.
    pub is_at_start: bool,
    /// The page setup that the caller gave it.
    pub asked: Option<PageSetup>,
    pub takes_first_setup: bool,
    /// The latest block is a paragraph that can end a section, so that no empty one need do so.
    pub can_hold_break: bool,
    /// Some old content of the gap's section comes after the blocks.
    pub is_followed: bool,
    /// The setup which that goes back to, where a document has brought another.
    pub resumed: Option<Element>,
}

impl<'g> Builder<'g> {
    fn new(editor: &Editor, gap: &'g Gap, start: Start) -> Self {
        Builder {
            gap,
            built: Vec::new(),
            sections: None,
            brought: Vec::new(),
            is_at_start: starts_section(editor, gap),
            asked: start.page_setup,
            takes_first_setup: !start.has_template,
            can_hold_break: false,
            is_followed: is_followed(editor, gap),
            resumed: None,
        }
    }

    pub fn sections(&mut self, editor: &mut Editor) -> Result<&mut Sections> {
        let sections = self
            .sections
            .take()
            .map_or_else(|| Sections::at(editor, self.gap), Ok)?;
        Ok(self.sections.insert(sections))
    }

    pub fn push(&mut self, block: NodeId) {
        self.built.push(block);
        (self.is_at_start, self.asked) = (false, None);
    }

    pub fn break_section(&mut self, editor: &mut Editor, setup: Option<PageSetup>) -> Result<()> {
        let holder = self
            .built
            .last()
            .copied()
            .filter(|last| self.can_hold_break && editor.node(*last).is("w:p"));
        let holder = holder.unwrap_or_else(|| {
            // It takes next to no room, so that it is not all that a page holds.
            let spacing = Element::new("w:spacing")
                .with("w:before", 0)
                .with("w:after", 0)
                .with("w:line", 20)
                .with("w:lineRule", "exact");
            let properties = (!self.is_at_start).then(|| Element::new("w:pPr").with_child(spacing));
            self.built.push(editor.build(
                self.gap.container,
                &Element::new("w:p").with_children(properties),
            ));
            self.built[self.built.len() - 1]
        });
        let sections = self.sections(editor)?;
        sections.end_at(editor, holder);
        setup
            .iter()
            .try_for_each(|own| sections.set_up(editor, own))?;
        (
            self.is_at_start,
            self.asked,
            self.takes_first_setup,
            self.can_hold_break,
        ) = (true, setup, true, false);
        Ok(())
    }

    /// `start` is a `w:type`.
    pub fn set_start(&mut self, editor: &mut Editor, start: Option<Element>) -> Result<()> {
        let sections = self.sections(editor)?;
        let mut setup = sections.setup(editor);
        setup.remove(&["w:type"]);
        start.into_iter().for_each(|own| setup.put(own));
        sections.set(editor, setup);
        Ok(())
    }

    fn build(&mut self, editor: &mut Editor, element: &Element) {
        let block = editor.build(self.gap.container, element);
        let follows_table = self
            .built
            .last()
            .is_some_and(|last| editor.node(*last).is("w:tbl"));
        if follows_table
            && element.name == "w:p"
            && Styles::new(&editor.document)
                .paragraph(editor.node(block), View::Final)
                .space_before
                < AFTER_TABLE / 2.0
        {
            let properties = editor.document.ensure(block, "w:pPr");
            let spacing = editor.document.ensure(properties, "w:spacing");
            if editor.node(spacing).attribute("w:before").is_none() {
                editor.set_attribute(spacing, "w:before", Unit::Twip.count(AFTER_TABLE));
            }
        }
        self.push(block);
    }

    fn add(
        mut self,
        editor: &mut Editor,
        blocks: &[NewBlock],
        look: &Look,
        place: impl FnOnce(&mut Editor, &[NodeId]) -> Result<()>,
    ) -> Result<Vec<NodeId>> {
        let files = blocks.iter().filter_map(|block| {
            if let NewBlock::Document(own) = block {
                Some(&own.file)
            } else {
                None
            }
        });
        let sources: Vec<Document> = files
            .map(|file| editor.outside()?.document(file))
            .collect::<Result<_>>()?;
        let (gap, near, mut imports) = (self.gap, beside(self.gap), Vec::new());
        // Under a new heading, text no longer goes on from its neighbour.
        let heading = blocks[..blocks.len().saturating_sub(1)]
            .iter()
            .enumerate()
            .find_map(|(index, own)| Some((index, own.heading_level()?)));
        // Its sub-clauses go on from a numbered neighbour, unless that is a heading of its own rank.
        let rank = gap.target().and_then(|own| {
            Styles::new(&editor.document).heading_level(editor.node(own.last()), View::Final)
        });
        let chapter_look = heading.and_then(|(_, level)| {
            let text = || super::peers::text_look(editor, near);
            match look.is_numbered(editor) {
                false => text(),
                true => rank
                    .filter(|own| *own <= level)
                    .map(|_| text().unwrap_or_default()),
            }
        });
        let heading = heading.map(|own| own.0);
        for (index, block) in blocks.iter().enumerate() {
            let look = chapter_look
                .as_ref()
                .filter(|_| Some(index) > heading)
                .unwrap_or(look);
            let elements = match block {
                NewBlock::Paragraph(paragraph) => paragraph.elements(editor, look, near)?,
                NewBlock::Table(table) => {
                    let element = table.block.element(editor, look, near)?;
                    table.around(editor, Sequence::Table, element)?
                }
                NewBlock::Markdown { text, keeps_lines } => {
                    markdown::blocks(editor, text, *keeps_lines, look, near)?
                }
                NewBlock::Image(image) => {
                    let paragraph = image.block.paragraph(editor, gap)?;
                    image.around(editor, Sequence::Figure, paragraph)?
                }
                NewBlock::Chart(chart) => {
                    let paragraph = chart
                        .block
                        .paragraph(editor, gap, chart.caption.as_deref())?;
                    chart.around(editor, Sequence::Figure, paragraph)?
                }
                NewBlock::Document(joined) => {
                    let mut import = Import::new(
                        &sources[imports.len()],
                        &editor.document,
                        Origin::Stranger,
                        &imports,
                    );
                    let start = self.built.len();
                    joined.add(editor, &mut self, &mut import, imports.len())?;
                    editor.keep_lists_whole(&mut import)?;
                    if index == imports.len() && import.is_partial {
                        let (ahead, own) = self.built.split_at(start);
                        super::borrowing::number_on(editor, gap, ahead, own);
                    }
                    editor.note_loan(&joined.file, &import);
                    imports.push(import);
                    continue;
                }
                NewBlock::Toc { level, of } => {
                    vec![listing(editor, *of, level.map_or(3, |level| level.0))?]
                }
                NewBlock::PageBreak {} => {
                    vec![Look::default().paragraph(editor, &[Span::plain(PAGE_BREAK)])?]
                }
                NewBlock::SectionBreak { page_setup } => {
                    self.break_section(editor, *page_setup)?;
                    continue;
                }
            };
            elements
                .iter()
                .for_each(|element| self.build(editor, element));
            // A table of contents is written again whenever it is updated.
            // LibreOffice cannot cite a caption that ends a section.
            let is_captioned = matches!(
                block,
                NewBlock::Image(Captioned {
                    caption: Some(_),
                    ..
                }) | NewBlock::Chart(Captioned {
                    caption: Some(_),
                    ..
                })
            );
            self.can_hold_break =
                !elements.is_empty() && !matches!(block, NewBlock::Toc { .. }) && !is_captioned;
        }
        if let Some(setup) = self.resumed.take() {
            if !self.is_at_start {
                self.break_section(editor, None)?;
            }
            let asked = self.asked;
            let sections = self.sections(editor)?;
            sections.set(editor, setup);
            asked
                .iter()
                .try_for_each(|own| sections.set_up(editor, own))?;
        }
        if self.built.is_empty() {
            self.built
                .push(editor.build(gap.container, &Element::new("w:p")));
        }
        self.sections
            .iter()
            .for_each(|sections| sections.record(editor));
        place(editor, &self.built)?;
        if let Some(sections) = self.sections {
            let brought: Vec<(NodeId, Brought)> = self
                .brought
                .into_iter()
                .map(|own| (sections.section(own.section), own))
                .collect();
            sections.fit_tabs(editor)?;
            for (section, own) in brought {
                let meant = Vec::from_iter(
                    editor
                        .sections()
                        .into_iter()
                        .position(|known| known == section),
                );
                stories::take_over(
                    editor,
                    &mut imports[own.import],
                    own.model.map(|model| sources[own.import].node(model)),
                    &meant,
                )?;
            }
        }
        imports
            .iter_mut()
            .try_for_each(|import| editor.import_anchors(import, Comments::All))?;
        Ok(self.built)
    }
}

/// Builds `blocks` for a gap, and has `place` put them there. There is at least one, if only an empty paragraph.
pub fn add(
    editor: &mut Editor,
    blocks: &[NewBlock],
    look: &Look,
    gap: &Gap,
    place: impl FnOnce(&mut Editor, &[NodeId]) -> Result<()>,
) -> Result<Vec<NodeId>> {
    Builder::new(editor, gap, Start::default()).add(editor, blocks, look, place)
}

/// Puts `blocks` in the place of `old`, which are neighbours. They look like the first old paragraph.
pub fn replace(editor: &mut Editor, old: &[Block], blocks: &[NewBlock]) -> Result<Vec<NodeId>> {
    replace_within(editor, old, blocks, Start::default())
}

pub fn replace_within(
    editor: &mut Editor,
    old: &[Block],
    blocks: &[NewBlock],
    start: Start,
) -> Result<Vec<NodeId>> {
    let first = old
        .first()
        .ok_or_else(|| crate::edit::refusal("there is nothing to replace", "Use insertBlocks."))?;
    let gap = editor.document.gap_beside(first, Side::Before);
    let is_joined = |block: Option<&Block>| matches!(block, Some(Block::Paragraph(own)) if editor.document.ends_in_separator(own));
    let (runs_on, is_text) = (is_joined(old.last()), is_joined(gap.before.as_ref()));
    let look = match first {
        Block::Paragraph(paragraph) if runs_on || is_text => Look::of_part(editor, paragraph),
        Block::Paragraph(paragraph) => Look::of(editor, paragraph),
        Block::Table(_) => Look::at(editor, &gap),
    };
    let mut builder = Builder::new(editor, &gap, start);
    builder.is_followed = is_followed(
        editor,
        &editor.document.gap_beside(&old[old.len() - 1], Side::After),
    );
    builder.add(editor, blocks, &look, |editor, new| {
        // A new title runs into the old text, as the old title did.
        if let Some(&last) = new
            .last()
            .filter(|last| runs_on && editor.node(**last).is("w:p"))
        {
            editor.directly(|editor| editor.update_mark(last, |mark| set_separator(mark, true)));
        }
        editor.replace_blocks(old, new)
    })
}
