//! The stretches of a page that positions and sizes refer to, by DrawingML's names and by VML's.

use crate::document::section::Page;
use crate::layout::anchor::{Reference, Shift};

pub fn reference(name: &str) -> Reference {
    match name {
        "page" => Reference::Page,
        "margin" => Reference::Margin,
        "leftMargin" | "topMargin" | "left-margin-area" | "top-margin-area" => {
            Reference::LeadingMargin
        }
        "rightMargin" | "bottomMargin" | "right-margin-area" | "bottom-margin-area" => {
            Reference::TrailingMargin
        }
        "insideMargin" | "inner-margin-area" => Reference::InsideMargin,
        "outsideMargin" | "outer-margin-area" => Reference::OutsideMargin,
        "character" | "char" | "line" => Reference::Inline,
        _ => Reference::Text,
    }
}

pub fn shift(alignment: &str) -> Option<Shift> {
    Some(match alignment {
        "left" | "top" => Shift::Start,
        "center" => Shift::Center,
        "right" | "bottom" => Shift::End,
        "inside" => Shift::Inside,
        "outside" => Shift::Outside,
        _ => return None,
    })
}

/// Its length across the page, and down it.
pub fn extent(page: &Page, reference: Reference) -> (f32, f32) {
    match reference {
        Reference::Page => (page.width, page.height),
        Reference::LeadingMargin | Reference::InsideMargin => (page.left, page.top),
        Reference::TrailingMargin | Reference::OutsideMargin => (page.right, page.bottom),
        Reference::Margin | Reference::Text | Reference::Inline => {
            (page.text_width(), page.height - page.top - page.bottom)
        }
    }
}
