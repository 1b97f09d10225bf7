//! Operations on numbered and bulleted lists.

use serde::Deserialize;

use super::blocks::{self, MoveBlock};
use super::items::{Lists, not_an_item, sub_clause_model, text_model};
use super::operation::{Operation, Outcome};
use crate::compose::look::Look;
use crate::compose::paragraphs::NewParagraph;
use crate::document::blocks::{Block, Paragraph, Side};
use crate::document::numbering::list_place;
use crate::document::view::View;
use crate::edit::definitions::labels::Patterns;
use crate::edit::definitions::numbering::{Definition, ListType};
use crate::edit::format::Level;
use crate::edit::{Editor, Span};
use crate::error::{Code, Result};
use crate::resolve::styles::{ListMembership, Styles};
use crate::select::selector::Selector;
use crate::select::target::{Position, Targets};
use crate::xml::Node;

/// In twips.
const LEVEL_INDENT: usize = 540;

fn set_place(editor: &mut Editor, paragraph: &Paragraph, num_id: i64, level: u8) {
    if Lists::new(editor)
        .membership(paragraph)
        .is_some_and(|old| (old.num_id, old.level) == (num_id, level))
    {
        return;
    }
    editor.ensure_levels(num_id, level);
    let (mut properties, _) = editor.look_of(paragraph);
    Lists::new(editor).enlist(&mut properties, paragraph, num_id, level);
    editor.update_properties(paragraph.mark, |own| *own = properties);
}

/// The targets that are list items. It is an error if none is.
fn items(editor: &Editor, targets: &Targets) -> Result<Vec<(Paragraph, ListMembership)>> {
    let lists = Lists::new(editor);
    let items: Vec<_> = targets
        .paragraphs(&editor.document)?
        .into_iter()
        .filter_map(|paragraph| {
            lists
                .membership(&paragraph)
                .map(|membership| (paragraph, membership))
        })
        .collect();
    if items.is_empty() {
        Err(not_an_item())
    } else {
        Ok(items)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplyList {
    #[serde(flatten)]
    targets: Targets,
    list_type: Option<ListType>,
    labels: Option<Patterns>,
    start: Option<u16>,
    level: Option<Level<0, 8>>,
    #[serde(default)]
    restart: bool,
}

impl ApplyList {
    /// The list to join and the level in it, or else what to make a new list from.
    fn choose(
        &self,
        lists: &Lists,
        paragraphs: &[Paragraph],
        kind: ListType,
    ) -> (Result<i64, Definition>, u8) {
        let (first, asked) = (&paragraphs[0], self.level.map(|level| level.0));
        if let Some(Patterns(patterns)) = self.labels.as_ref().filter(|own| !own.0.is_empty()) {
            let levels = patterns
                .iter()
                .zip(0..)
                .map(|(own, level)| own.element(level, LEVEL_INDENT * usize::from(level), None));
            return (
                Err(Definition::Levels(levels.collect())),
                asked.unwrap_or(0),
            );
        }
        let fits = |list: &ListMembership| {
            lists.kind(list.num_id, asked.unwrap_or(list.level)) == Some(kind)
        };
        let neighbour = match lists
            .editor
            .document
            .block_beside(&Block::Paragraph(first.clone()), Side::Before)
        {
            Some(Block::Paragraph(before)) => lists.membership(&before).filter(|_| {
                lists
                    .styles
                    .heading_level(lists.editor.node(before.mark), View::Final)
                    .is_none()
            }),
            _ => None,
        };
        // A list further back is taken up only if it is a plain one: a contract's clause numbering is not.
        let is_plain = |list: &ListMembership| {
            list.level == 0
                && lists
                    .styles
                    .numbering()
                    .level(list.num_id, 0)
                    .is_some_and(|level| level.child("w:pStyle").is_none())
        };
        let earlier = || {
            lists
                .items_beside(first, Side::Before)
                .take(200)
                .find(|(node, list)| {
                    fits(list)
                        && is_plain(list)
                        && lists.styles.heading_level(*node, View::Final).is_none()
                })
        };
        let own = lists.membership(first).filter(fits);
        // A deeper level counts within the item that it is under, as a subheading does within its chapter.
        let is_heading = |node: Node| lists.styles.heading_level(node, View::Final).is_some();
        let parent = || {
            let mut above = lists
                .items_beside(first, Side::Before)
                .take(200)
                .filter(|(node, _)| is_heading(*node) == is_heading(lists.editor.node(first.mark)));
            above
                .find(|(_, list)| asked > Some(list.level))
                .map(|(_, list)| list)
                .filter(fits)
        };
        let Some(model) = own
            .or(neighbour.filter(fits))
            .or_else(parent)
            .or_else(|| Some(earlier()?.1))
        else {
            return (Err(Definition::Standard(kind)), asked.unwrap_or(0));
        };
        match (self.restart || self.start.is_some(), own) {
            (false, _) => (Ok(model.num_id), asked.unwrap_or(model.level)),
            // Restarting within a list renumbers what follows. A new list leaves other lists' counters alone.
            (true, Some(own)) => (
                Err(Definition::SharedWith(own.num_id)),
                asked.unwrap_or(own.level),
            ),
            (true, None) if lists.kind(model.num_id, asked.unwrap_or(0)) == Some(kind) => {
                (Err(Definition::Like(model.num_id)), asked.unwrap_or(0))
            }
            (true, None) => (Err(Definition::Standard(kind)), asked.unwrap_or(0)),
        }
    }
}

impl Operation for ApplyList {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let paragraphs = self.targets.paragraphs(&editor.document)?;
        let implied = (self.labels.is_some() || self.start.is_some()).then_some(ListType::Number);
        let kind = self.list_type.or(implied).ok_or_else(|| {
            Code::InvalidArguments.error(
                "`listType` is missing",
                "Send bullet or number, or else `labels`.",
            )
        })?;
        let (list, level) = self.choose(&Lists::new(editor), &paragraphs, kind);
        let (num_id, mut outcome) = (
            list.or_else(|definition| editor.add_list(definition, level))?,
            Outcome::default(),
        );
        if let Some(first) = self.start {
            editor.start_list_at(num_id, level, first.into());
        }
        for paragraph in &paragraphs {
            // Items keep their nesting unless a level is given.
            let lists = Lists::new(editor);
            let nested = lists
                .membership(paragraph)
                .map(|old| old.level)
                .filter(|old| {
                    self.level.is_none()
                        && (self.labels.is_some() || lists.kind(num_id, *old) == Some(kind))
                });
            drop(lists);
            set_place(editor, paragraph, num_id, nested.unwrap_or(level));
            outcome.add(editor, paragraph, 1);
        }
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct SetListLevel {
    #[serde(flatten)]
    targets: Targets,
    level: Level<0, 8>,
}

impl Operation for SetListLevel {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        for (paragraph, list) in items(editor, &self.targets)? {
            set_place(editor, &paragraph, list.num_id, self.level.0);
            outcome.add(editor, &paragraph, 1);
        }
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct RemoveList(Targets);

impl Operation for RemoveList {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        for (paragraph, _) in items(editor, &self.0)? {
            let mark = editor.node(paragraph.mark);
            let by_style =
                Styles::new(&editor.document).is_numbered_style(View::Final.style_id(mark));
            let has_list_style = editor.has_style_named(mark, &["list paragraph"]);
            editor.update_properties(paragraph.mark, |properties| {
                properties.remove(if has_list_style {
                    &["w:numPr", "w:ind", "w:pStyle"]
                } else {
                    &["w:numPr", "w:ind"]
                });
                if by_style && !has_list_style {
                    properties.put(list_place(0, 0));
                }
            });
            outcome.add(editor, &paragraph, 1);
        }
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct InsertListItem {
    target: Selector,
    #[serde(default)]
    position: Position,
    level: Option<Level<0, 8>>,
    #[serde(flatten)]
    paragraph: NewParagraph,
}

impl Operation for InsertListItem {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (item, list) = Lists::new(editor).item(&self.target)?;
        let level = self.level.map_or(list.level, |level| level.0);
        editor.ensure_levels(list.num_id, level);
        let lists = Lists::new(editor);
        let (gap, mut look) = (
            lists.gap(&self.target, self.position, &[])?,
            Look::of(editor, &item),
        );
        if level != list.level {
            match lists.peer(&item, list.num_id, level) {
                Some(peer) => look = Look::of(editor, &peer),
                None => lists.enlist(&mut look.paragraph, &item, list.num_id, level),
            }
            // The peer may be in a stretch of the list that restarts.
            if look.paragraph.child("w:numPr").is_some() {
                look.paragraph.put(list_place(list.num_id, level));
            }
        }
        drop(lists);
        // Where each title has its text or its sub-clauses under it, the lines after the first are those.
        let lines = self
            .paragraph
            .plain_text()
            .and_then(|own| own.split_once('\n'));
        let model = lines
            .filter(|_| level == list.level)
            .and_then(|_| text_model(editor, &item).or_else(|| sub_clause_model(editor, &item)));
        let Some(((title, text), model)) = lines.zip(model) else {
            return blocks::insert_paragraph(editor, &gap, &self.paragraph, &look);
        };
        let (mut elements, body) = (
            look.clause(editor, &[Span::plain(title)])?,
            Look::of(editor, &model),
        );
        for line in text.lines().filter(|own| !own.trim().is_empty()) {
            elements.extend(body.clause(editor, &[Span::plain(line)])?);
        }
        blocks::insert(editor, &gap, &elements)
    }
}

#[derive(Deserialize)]
pub struct MoveListItem(MoveBlock);

impl Operation for MoveListItem {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let lists = Lists::new(editor);
        let (item, _) = lists.item(&self.0.target)?;
        let moved = lists.with_sub_items(&item);
        let gap = lists.gap(&self.0.destination, self.0.position, &moved)?;
        drop(lists);
        blocks::relocate(editor, &moved, &gap)
    }
}

#[derive(Deserialize)]
pub struct DeleteListItem {
    target: Selector,
}

impl Operation for DeleteListItem {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (item, _) = Lists::new(editor).item(&self.target)?;
        let doomed = Lists::new(editor).with_sub_items(&item);
        blocks::delete(editor, &doomed)
    }
}
