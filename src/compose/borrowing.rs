//! Clauses that are taken from another file, and put among this one's.

use super::peers::item_look;
use crate::document::blocks::{Block, Side, beside};
use crate::document::gap::Gap;
use crate::document::numbering::{LEVELS, list_place};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::definitions::numbering::ListType;
use crate::resolve::styles::{ListMembership, Styles};
use crate::xml::{Node, NodeId};

/// In blocks: the longest unnumbered text that a clause is taken to have.
const LONGEST_TEXT: usize = 50;

/// Each of the borrowed clauses with its place in the list that runs past the gap, if they need one.
fn places(
    editor: &Editor,
    gap: &Gap,
    ahead: &[NodeId],
    blocks: &[NodeId],
) -> Option<Vec<(NodeId, ListMembership)>> {
    let styles = Styles::new(&editor.document);
    let numbered = |own: Node| {
        let list = styles.list_membership(Some(own).filter(|own| own.is("w:p"))?, View::Final)?;
        let kind = ListType::of(styles.list_level(own, View::Final)?);
        (kind == Some(ListType::Number)).then_some(list)
    };
    let together = |one: ListMembership, other: ListMembership| {
        styles.numbering().count_together(one.num_id, other.num_id)
    };
    let node = |block: &Option<Block>| block.as_ref().map(|own| editor.node(own.last()));
    let earlier = std::iter::successors(node(&gap.before), |own| beside(*own, Side::Before));
    let earlier = ahead
        .iter()
        .rev()
        .map(|own| editor.node(*own))
        .chain(earlier);
    let head = editor.node(*blocks.first()?);
    let first = numbered(head)?;
    // A heading goes on from the headings, past any list in their text.
    let is_heading = |own: Node| own.is("w:p") && styles.heading_level(own, View::Final).is_some();
    let is_in_list =
        node(&gap.after).is_some_and(|own| numbered(own).is_some() && !is_heading(own));
    let heading = (is_heading(head) && !is_in_list)
        .then(|| {
            earlier
                .clone()
                .find(|own| is_heading(*own))
                .and_then(numbered)
        })
        .flatten();
    let mut near = earlier.take(LONGEST_TEXT).enumerate();
    let nearest = near.find_map(|(distance, own)| Some((distance, numbered(own)?)));
    let (distance, host) = match heading {
        Some(heading) => (
            0,
            nearest
                .map(|own| own.1)
                .filter(|own| together(*own, heading))
                .unwrap_or(heading),
        ),
        None => nearest?,
    };
    let next = node(&gap.after)
        .and_then(numbered)
        .filter(|own| together(*own, host));
    if together(first, host) || distance > 0 && next.is_none() {
        return None;
    }
    // They keep their level, unless they would take over what follows, or skip one.
    let form = |list: ListMembership| {
        styles
            .numbering()
            .level(list.num_id, list.level)?
            .value_of("w:numFmt")
    };
    let level = first
        .level
        .max(next.map_or(0, |own| own.level))
        .min(host.level + 1);
    // Lettered items are no clauses, and go to a level that has letters or keep their own.
    let fits = |level: &u8| {
        form(ListMembership {
            level: *level,
            ..host
        }) == form(first)
    };
    let level = (level..=host.level + 1).find(fits)?;
    let each = blocks.iter().filter_map(|block| {
        let own = numbered(editor.node(*block)).filter(|own| together(*own, first))?;
        let level = (own.level + level)
            .saturating_sub(first.level)
            .min(LEVELS as u8 - 1);
        Some((*block, ListMembership { level, ..host }))
    });
    Some(each.collect())
}

/// Gives borrowed clauses, which are in no place yet, the numbers that follow those before the gap, or those of
/// the new blocks `ahead` of them.
pub fn number_on(editor: &mut Editor, gap: &Gap, ahead: &[NodeId], blocks: &[NodeId]) {
    for (clause, list) in places(editor, gap, ahead, blocks).unwrap_or_default() {
        let peer = item_look(editor, super::room::beside(gap), list.num_id, list.level);
        editor.directly(|editor| {
            editor.update_properties(clause, |own| {
                own.remove(&["w:ind"]);
                peer.iter()
                    .for_each(|peer| own.take_from(&peer.paragraph, &["w:ind"]));
                own.put(list_place(list.num_id, list.level));
            })
        });
    }
}
