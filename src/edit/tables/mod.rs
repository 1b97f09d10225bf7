//! Edits of a table's rows, columns and merged cells.

pub mod columns;
pub mod format;
pub(super) mod merges;
pub(super) mod rows;

/// What a cell's margins take from its width, in points, unless a style says otherwise.
pub const CELL_MARGINS: f32 = 10.8;

pub use format::relative_width;
