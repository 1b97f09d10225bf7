//! How much room new tables, pictures and tab stops have.

use crate::document::blocks::Block;
use crate::document::gap::Gap;
use crate::document::grid::Grid;
use crate::document::section::{Page, Slot};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::tables::CELL_MARGINS;
use crate::xml::{Node, NodeId};

/// The width, in points, that a table has at its disposal in a container, beside `near`.
pub fn available_width(editor: &Editor, near: NodeId) -> f32 {
    let near = editor.node(near);
    let document = &editor.document;
    let is_story = |own: &Node| matches!(own.name(), "w:hdr" | "w:ftr");
    let page = match [near].into_iter().chain(near.ancestors()).find(is_story) {
        Some(story) => {
            let mut shown = Slot::all().flat_map(|slot| document.stories(View::Final, slot));
            let section = shown.find(|(_, own)| *own == Some(story.id()));
            document.story_width(
                section
                    .map(|(own, _)| document.node(own))
                    .or(document.last_section()),
            )
        }
        None => document.column_width(document.section_of(near)),
    };
    let in_cell = near.ancestor("w:tc").and_then(|cell| {
        let grid = Grid::of(cell.ancestor("w:tbl")?, View::Final);
        let columns = grid.widths.get(grid.locate(cell.id())?.1.columns.clone())?;
        Some(columns.iter().sum::<f32>() - CELL_MARGINS)
    });
    in_cell
        .filter(|width| *width > 0.0)
        .unwrap_or(page)
        .max(CELL_MARGINS)
}

/// What stands for a gap when its room is asked for.
pub fn beside(gap: &Gap) -> NodeId {
    gap.target().map_or(gap.container, Block::last)
}

/// The width and height that a picture has beside `near`.
pub fn picture_room(editor: &Editor, near: NodeId) -> [f32; 2] {
    let page = Page::of(editor.document.section_of(editor.node(near)));
    // A tenth is left for the spacing of its paragraph.
    [
        available_width(editor, near),
        (0.9 * (page.height - page.top - page.bottom)).max(36.0),
    ]
}
