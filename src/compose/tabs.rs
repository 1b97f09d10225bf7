//! Tab stops at the middle and the end of the text, which have to follow its width.

use rustc_hash::FxHashMap;

use crate::document::alignment::Alignment;
use crate::document::blocks::{Block, Paragraph};
use crate::document::section::{Slot, section_break};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::format::{TEXT_EDGE_TOLERANCE, set_tab_stops};
use crate::error::Result;
use crate::resolve::format::TabStop;
use crate::resolve::styles::Styles;
use crate::xml::{Element, NodeId};

fn is_near(one: f32, other: f32) -> bool {
    (one - other).abs() <= TEXT_EDGE_TOLERANCE
}

/// The paragraphs directly in a container.
fn paragraphs(editor: &Editor, container: NodeId) -> Vec<Paragraph> {
    let own = |block| {
        if let Block::Paragraph(own) = block {
            Some(own)
        } else {
            None
        }
    };
    View::Final
        .blocks(editor.node(container))
        .into_iter()
        .filter_map(own)
        .collect()
}

fn stops_of(editor: &Editor, paragraph: &Paragraph) -> Vec<TabStop> {
    Styles::new(&editor.document)
        .paragraph(editor.node(paragraph.mark), View::Final)
        .tabs
}

fn set_stops(editor: &mut Editor, paragraph: &Paragraph, stops: &[TabStop]) {
    let (mut properties, _) = editor.look_of(paragraph);
    set_tab_stops(&mut properties, stops, &Styles::new(&editor.document));
    editor.update_properties(paragraph.mark, |own| *own = properties);
}

/// A paragraph's stops for text that was `old` wide and is `new` wide, unless it uses none that has to move.
fn moved_stops(
    editor: &Editor,
    paragraph: &Paragraph,
    [old, new]: [f32; 2],
) -> Option<Vec<TabStop>> {
    if is_near(old, new)
        || !paragraph
            .summary(&editor.document)
            .haystack
            .text
            .contains('\t')
    {
        return None;
    }
    let before = stops_of(editor, paragraph);
    let moved = |stop: &TabStop| TabStop {
        position: match stop.alignment {
            Alignment::Right if is_near(stop.position, old) => new,
            Alignment::Center if is_near(stop.position, old / 2.0) => new / 2.0,
            _ => stop.position,
        },
        ..*stop
    };
    Some(before.iter().map(moved).collect()).filter(|after| *after != before)
}

fn move_stops(editor: &mut Editor, paragraph: &Paragraph, widths: [f32; 2]) {
    if let Some(stops) = moved_stops(editor, paragraph, widths) {
        set_stops(editor, paragraph, &stops);
    }
}

/// For each section, the story that it shows and the width that this has there.
fn shown(editor: &Editor, slot: Slot) -> Vec<(Option<NodeId>, f32)> {
    let document = &editor.document;
    let stories = document.stories(View::Final, slot);
    stories
        .map(|(section, story)| (story, document.story_width(Some(document.node(section)))))
        .collect()
}

/// Spreads the parts that tabs divide a new header's or footer's lines into: left and right, or left, middle and right.
/// Stops that someone placed elsewhere stay.
pub fn spread(editor: &mut Editor, story: NodeId, slot: Slot) {
    let Some((_, width)) = shown(editor, slot)
        .into_iter()
        .find(|(own, _)| *own == Some(story))
    else {
        return;
    };
    for paragraph in paragraphs(editor, story) {
        let (text, stops) = (
            paragraph.text(&editor.document, View::Final),
            stops_of(editor, &paragraph),
        );
        let tabs = text.matches('\t').count();
        let is_stock = match &stops[..] {
            [] => true,
            [end] => end.alignment == Alignment::Right && tabs == 2,
            [middle, end] => {
                (middle.alignment, end.alignment) == (Alignment::Center, Alignment::Right)
            }
            _ => false,
        };
        if !(1..=2).contains(&tabs) || !is_stock {
            continue;
        }
        let stop = |position, alignment| TabStop {
            position,
            alignment,
            is_decimal: false,
            leader: None,
        };
        let has_middle = tabs == 2 || text.starts_with('\t');
        let wanted = [
            stop(width / 2.0, Alignment::Center),
            stop(width, Alignment::Right),
        ];
        set_stops(editor, &paragraph, &wanted[usize::from(!has_middle)..]);
        if Styles::new(&editor.document)
            .paragraph(editor.node(paragraph.mark), View::Final)
            .alignment
            != Alignment::Left
        {
            editor.update_properties(paragraph.mark, |own| {
                own.put(Element::valued("w:jc", "left"))
            });
        }
    }
}

/// Gives the sections that show one of `stories` at another width than the first of them a copy that fits.
pub fn fit_stories(editor: &mut Editor, stories: &[NodeId], slot: Slot) -> Result<()> {
    let all = shown(editor, slot);
    let designed = |(story, width): &(Option<NodeId>, f32)| {
        let first = all
            .iter()
            .find(|(own, _)| own == story && story.is_some_and(|own| stories.contains(&own)));
        first.map_or(*width, |(_, first)| *first)
    };
    refit(editor, slot, &Vec::from_iter(all.iter().map(designed)))
}

/// `designed` has, for each section, the width that its story was made for.
pub fn refit(editor: &mut Editor, slot: Slot, designed: &[f32]) -> Result<()> {
    let (all, sections) = (shown(editor, slot), editor.sections());
    let key = |index: usize| (all[index], designed[index]);
    for first in
        (0..all.len()).filter(|index| (0..*index).all(|earlier| key(earlier) != key(*index)))
    {
        let (widths, story) = ([designed[first], all[first].1], all[first].0);
        let own = story
            .filter(|_| !is_near(widths[0], widths[1]))
            .map(|story| paragraphs(editor, story));
        if own
            .into_iter()
            .flatten()
            .all(|paragraph| moved_stops(editor, &paragraph, widths).is_none())
        {
            continue;
        }
        let meant: Vec<usize> = (first..all.len())
            .filter(|index| key(*index) == key(first))
            .collect();
        for story in editor.own_stories(&sections, &meant, slot)? {
            for paragraph in paragraphs(editor, story) {
                move_stops(editor, &paragraph, widths);
            }
        }
    }
    Ok(())
}

/// The widths of each section's stories and columns, before its page setup changes.
pub struct Widths(FxHashMap<NodeId, [f32; 2]>);

impl Widths {
    pub fn of(editor: &mut Editor) -> Self {
        let (sections, document) = (editor.sections(), &editor.document);
        let widths = |section: NodeId| {
            let own = Some(document.node(section));
            (
                section,
                [document.story_width(own), document.column_width(own)],
            )
        };
        Widths(sections.into_iter().map(widths).collect())
    }

    /// Moves the stops whose text has become wider or narrower since, and narrows the tables that no longer fit.
    /// A new section's stories were made for the one that it was split from, and its text for itself.
    pub fn follow(self, editor: &mut Editor) -> Result<()> {
        let (now, sections) = (Widths::of(editor).0, editor.sections());
        if now == self.0 {
            return Ok(());
        }
        let mut designed = vec![0.0; sections.len()];
        for index in (0..sections.len()).rev() {
            let own = self.0.get(&sections[index]).map(|[story, _]| *story);
            designed[index] = own.or(designed.get(index + 1).copied()).unwrap_or(0.0);
        }
        Slot::all().try_for_each(|slot| refit(editor, slot, &designed))?;
        let mut following = sections.iter().peekable();
        for paragraph in paragraphs(editor, editor.document.body().id()) {
            if let Some((old, new)) = following
                .peek()
                .and_then(|own| self.0.get(own).zip(now.get(own)))
            {
                move_stops(editor, &paragraph, [old[1], new[1]]);
            }
            if section_break(editor.node(paragraph.mark)).is_some() {
                following.next();
            }
        }
        let mut following = sections.iter().peekable();
        for block in View::Final.blocks(editor.document.body()) {
            let widths = following
                .peek()
                .and_then(|own| self.0.get(own).zip(now.get(own)));
            match (block, widths) {
                (Block::Table(table), Some((old, new))) if new[1] < old[1] => {
                    editor.narrow_table(table, [old[1], new[1]])
                }
                (Block::Paragraph(own), _) if section_break(editor.node(own.mark)).is_some() => {
                    _ = following.next()
                }
                _ => {}
            }
        }
        Ok(())
    }
}
