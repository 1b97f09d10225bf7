//! Operations on whole paragraphs and tables.

use serde::Deserialize;

use super::items::{look_at, past_clause};
use super::operation::{Operation, Outcome};
use crate::compose;
use crate::compose::blocks::NewBlock;
use crate::compose::look::Look;
use crate::compose::paragraphs::NewParagraph;
use crate::document::blocks::{Block, Side};
use crate::document::gap::Gap;
use crate::edit::Editor;
use crate::error::{Code, Result};
use crate::select::selector::Selector;
use crate::select::target::Target;
use crate::select::target::Targets;
use crate::select::target::{Position, gap};
use crate::xml::Element;
use crate::xml::NodeId;
use rustc_hash::FxHashSet;

fn build(editor: &mut Editor, gap: &Gap, blocks: &[Element]) -> Vec<NodeId> {
    blocks
        .iter()
        .map(|block| editor.build(gap.container, block))
        .collect()
}

pub fn insert(editor: &mut Editor, gap: &Gap, blocks: &[Element]) -> Result<Outcome> {
    let new = build(editor, gap, blocks);
    editor.insert_blocks(gap, &new)?;
    Ok(Outcome::of(editor, &new))
}

pub fn insert_paragraph(
    editor: &mut Editor,
    gap: &Gap,
    paragraph: &NewParagraph,
    look: &Look,
) -> Result<Outcome> {
    let elements = paragraph.elements(editor, look, compose::room::beside(gap))?;
    insert(editor, gap, &elements)
}

/// The place that an operation names. A label names a clause, where an id names one paragraph.
struct Place {
    gap: Gap,
    follows_clause: bool,
}

impl Place {
    fn of(editor: &Editor, target: Option<&Selector>, position: Position) -> Result<Self> {
        Ok(Place {
            gap: gap(&editor.document, target, position)?,
            follows_clause: matches!(target, Some(Selector::Label(_)))
                && position == Position::After,
        })
    }

    /// For the blocks that start with `first`.
    fn gap_for(&self, editor: &Editor, first: Option<NodeId>, moved: &[Block]) -> Gap {
        first
            .filter(|_| self.follows_clause)
            .and_then(|first| past_clause(editor, &self.gap, first, moved))
            .unwrap_or_else(|| self.gap.clone())
    }

    fn insert(&self, editor: &mut Editor, new: &[NodeId]) -> Result<()> {
        editor.insert_blocks(&self.gap_for(editor, new.first().copied(), &[]), new)
    }
}

fn resolve_blocks(editor: &Editor, target: &Selector) -> Result<Vec<Block>> {
    target
        .resolve(&editor.document)?
        .whole(&editor.document)
        .own_blocks(&editor.document)
}

/// The blocks of `target`, or all from those to the ones of `through`.
fn resolve_range(
    editor: &Editor,
    target: &Selector,
    through: Option<&Selector>,
) -> Result<Vec<Block>> {
    let mut own = resolve_blocks(editor, target)?;
    let Some(through) = through else {
        return Ok(own);
    };
    let (last, mut range) = (resolve_blocks(editor, through)?.pop(), Vec::new());
    let next = |block: &Block| editor.document.block_beside(block, Side::After);
    for block in std::iter::successors(Some(own.remove(0)), next) {
        range.push(block);
        if range.last() == last.as_ref() {
            return Ok(range);
        }
    }
    Err(Code::InvalidTarget.error("`through` does not follow `target` in the same story or cell", "Send the first block as `target` and the last as `through`. To take in a whole table, name the table and not a paragraph in it. For rows, send a deleteRow or insertRow each."))
}

/// The drawing that a selector names, if that has other content beside it.
fn drawing(editor: &Editor, target: &Selector) -> Option<NodeId> {
    let Selector::Id(id) = target else {
        return None;
    };
    crate::select::ids::find(&editor.document, id)?;
    match target.resolve(&editor.document) {
        Ok(Target::Drawing(drawing)) => Some(drawing),
        _ => None,
    }
}

/// Puts a copy of a drawing in a paragraph of its own.
fn insert_drawing(editor: &mut Editor, drawing: NodeId, gap: &Gap) -> Result<Outcome> {
    let run = editor.copy_drawing(drawing, gap.container)?;
    let paragraph = editor.build(gap.container, &Element::new("w:p"));
    editor.document.place(run, paragraph);
    editor.insert_blocks(gap, &[paragraph])?;
    Ok(Outcome::of(editor, &[paragraph]))
}

pub fn delete(editor: &mut Editor, blocks: &[Block]) -> Result<Outcome> {
    let outcome = Outcome::of(editor, &blocks.iter().map(Block::last).collect::<Vec<_>>());
    editor.delete_blocks(blocks)?;
    Ok(outcome)
}

pub fn relocate(editor: &mut Editor, blocks: &[Block], gap: &Gap) -> Result<Outcome> {
    let moved = editor.move_blocks(blocks, gap)?;
    Ok(Outcome::of(editor, &moved))
}

pub fn replace(editor: &mut Editor, old: &[Block], blocks: &[NewBlock]) -> Result<Outcome> {
    if blocks.is_empty() {
        return delete(editor, old);
    }
    let new = compose::blocks::replace(editor, old, blocks)?;
    Ok(Outcome::of(editor, &new))
}

#[derive(Deserialize)]
pub struct AppendParagraph(NewParagraph);

impl Operation for AppendParagraph {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.0.words.is_empty() {
            return Err(Code::InvalidArguments.error(
                "the paragraph has no words",
                "For an empty paragraph, use insertBlocks.",
            ));
        }
        let gap = gap(&editor.document, None, Position::End)?;
        insert_paragraph(editor, &gap, &self.0, &Look::at(editor, &gap))
    }
}

#[derive(Deserialize)]
pub struct InsertParagraph {
    target: Selector,
    #[serde(default)]
    position: Position,
    #[serde(flatten)]
    paragraph: NewParagraph,
}

impl Operation for InsertParagraph {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let place = Place::of(editor, Some(&self.target), self.position)?;
        let look = look_at(editor, &place.gap);
        let near = compose::room::beside(&place.gap);
        let elements = self.paragraph.elements(editor, &look, near)?;
        let new = build(editor, &place.gap, &elements);
        place.insert(editor, &new)?;
        Ok(Outcome::of(editor, &new))
    }
}

#[derive(Deserialize)]
pub struct InsertBlocks {
    blocks: Vec<NewBlock>,
    target: Option<Selector>,
    #[serde(default)]
    position: Position,
}

impl Operation for InsertBlocks {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.blocks.is_empty() {
            return Err(
                Code::InvalidArguments.error("`blocks` is empty", "Send at least one block.")
            );
        }
        let mut place = Place::of(editor, self.target.as_ref(), self.position)?;
        // New sections are worked out for the gap before the blocks are made.
        place.follows_clause &= !self
            .blocks
            .iter()
            .any(|own| matches!(own, NewBlock::SectionBreak { .. } | NewBlock::Document(_)));
        let new = compose::blocks::add(
            editor,
            &self.blocks,
            &look_at(editor, &place.gap),
            &place.gap,
            |editor, new| place.insert(editor, new),
        )?;
        Ok(Outcome::of(editor, &new))
    }
}

#[derive(Deserialize)]
pub struct DeleteBlock(Targets);

impl Operation for DeleteBlock {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (document, before) = (&editor.document, editor.document.before());
        let (mut drawings, mut blocks, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for selector in self.0.selectors()? {
            let targets = match selector.resolve_all(document) {
                // A batch may name a clause's title and its text one after the other, and the first takes both.
                Err(_)
                    if matches!(
                        selector.resolve(before).map(|own| own.whole(before)),
                        Ok(Target::Clause(_))
                    ) =>
                {
                    continue;
                }
                found => found?,
            };
            for target in targets {
                match target.whole(document) {
                    Target::Drawing(drawing) => {
                        drawings.extend(seen.insert(drawing).then_some(drawing))
                    }
                    other => blocks.extend(
                        other
                            .own_blocks(document)?
                            .into_iter()
                            .filter(|own| seen.insert(own.last())),
                    ),
                }
            }
        }
        let is_inside = |node: NodeId| {
            document
                .node(node)
                .ancestors()
                .any(|outer| seen.contains(&outer.id()))
        };
        drawings.retain(|own| !is_inside(*own));
        blocks.retain(|own| !is_inside(own.last()));
        let outcome = Outcome::of(
            editor,
            &Vec::from_iter(
                drawings
                    .iter()
                    .copied()
                    .chain(blocks.iter().map(Block::last)),
            ),
        );
        // Neighbours go together, so that a section that they are all of goes too.
        let beside = |block: &Block, side| {
            document
                .block_beside(block, side)
                .filter(|own| seen.contains(&own.last()))
        };
        let firsts = blocks
            .into_iter()
            .filter(|own| beside(own, Side::Before).is_none());
        let groups: Vec<Vec<Block>> = firsts
            .map(|first| {
                std::iter::successors(Some(first), |own| beside(own, Side::After)).collect()
            })
            .collect();
        drawings
            .into_iter()
            .try_for_each(|own| editor.delete_drawing(own))?;
        groups
            .iter()
            .try_for_each(|group| editor.delete_blocks(group))?;
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct MoveBlock {
    pub target: Selector,
    through: Option<Selector>,
    pub destination: Selector,
    #[serde(default)]
    pub position: Position,
}

impl Operation for MoveBlock {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let place = Place::of(editor, Some(&self.destination), self.position)?;
        if let Some(drawing) = drawing(editor, &self.target).filter(|_| self.through.is_none()) {
            let outcome = insert_drawing(editor, drawing, &place.gap)?;
            return editor.delete_drawing(drawing).map(|()| outcome);
        }
        let blocks = resolve_range(editor, &self.target, self.through.as_ref())?;
        let gap = place.gap_for(editor, blocks.first().map(Block::last), &blocks);
        relocate(editor, &blocks, &gap)
    }
}

#[derive(Deserialize)]
pub struct CloneBlock {
    target: Selector,
    through: Option<Selector>,
    destination: Option<Selector>,
    #[serde(default)]
    position: Position,
}

impl Operation for CloneBlock {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let last = self
            .through
            .as_ref()
            .filter(|_| self.position.side() == Side::After);
        let place = Place::of(
            editor,
            Some(self.destination.as_ref().or(last).unwrap_or(&self.target)),
            self.position,
        )?;
        if let Some(drawing) = drawing(editor, &self.target).filter(|_| self.through.is_none()) {
            return insert_drawing(editor, drawing, &place.gap);
        }
        let blocks = resolve_range(editor, &self.target, self.through.as_ref())?;
        let copies = editor.copy_blocks(&blocks, place.gap.container)?;
        place.insert(editor, &copies)?;
        Ok(Outcome::of(editor, &copies))
    }
}

#[derive(Deserialize)]
pub struct ReplaceBlock {
    target: Selector,
    blocks: Vec<NewBlock>,
}

impl Operation for ReplaceBlock {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        match (self.target.resolve(&editor.document)?, &self.blocks[..]) {
            (Target::Drawing(drawing), _) => self.replace_drawing(editor, drawing),
            (_, []) => delete(editor, &resolve_blocks(editor, &self.target)?),
            (target, blocks) => replace(editor, &target.own_blocks(&editor.document)?, blocks),
        }
    }
}

impl ReplaceBlock {
    /// One picture takes the drawing's place among the words. Other blocks follow its paragraph.
    fn replace_drawing(&self, editor: &mut Editor, drawing: NodeId) -> Result<Outcome> {
        let gap = gap(&editor.document, Some(&self.target), Position::After)?;
        let new = match &self.blocks[..] {
            [NewBlock::Image(image)] if image.caption.is_none() => {
                let run = image.block.run(editor, &gap)?;
                let run = editor.build(drawing, &run);
                editor.replace_drawing(drawing, run)?;
                return Ok(Outcome::of(
                    editor,
                    &Vec::from_iter(editor.node(run).host().map(|host| host.id())),
                ));
            }
            [] => Vec::new(),
            blocks => compose::blocks::add(
                editor,
                blocks,
                &Look::at(editor, &gap),
                &gap,
                |editor, new| editor.insert_blocks(&gap, new),
            )?,
        };
        editor.delete_drawing(drawing)?;
        Ok(Outcome {
            count: 1,
            ..Outcome::of(editor, &new)
        })
    }
}

#[derive(Deserialize)]
pub struct ReplaceBlockRange {
    target: Selector,
    through: Selector,
    blocks: Vec<NewBlock>,
}

impl Operation for ReplaceBlockRange {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let range = resolve_range(editor, &self.target, Some(&self.through))?;
        replace(editor, &range, &self.blocks)
    }
}
