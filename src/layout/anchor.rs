//! Where something that floats goes, and how text flows around it.

use crate::resolve::format::Sides;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Anchor {
    pub across: Offset,
    pub down: Offset,
    pub wrap: Wrap,
    /// How far text keeps from each side.
    pub clearance: Sides<f32>,
    pub behind_text: bool,
    /// A higher one is painted later.
    pub order: i64,
    /// In a table, it is placed within its cell and not on the page.
    pub in_cell: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Offset {
    pub from: Reference,
    pub by: Shift,
}

/// A stretch of the page, along one axis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reference {
    Page,
    /// Between the margins.
    Margin,
    /// The left or the top margin itself.
    LeadingMargin,
    TrailingMargin,
    InsideMargin,
    OutsideMargin,
    /// The column, or the paragraph.
    Text,
    /// The character, or the line.
    Inline,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shift {
    Points(f32),
    /// Of the reference's length.
    Share(f32),
    Start,
    Center,
    End,
    Inside,
    Outside,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wrap {
    /// Text takes no notice of it.
    None,
    TopAndBottom,
    BothSides,
    Left,
    Right,
    Largest,
}
