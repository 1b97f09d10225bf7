//! The painters of the display list. Both are driven by one walk, so the PDF and the PNG agree.

mod glyphs;
mod pdf;
mod pictures;
mod png;
mod svg;
#[cfg(test)]
mod tests;
mod walk;

pub use pdf::{PdfOptions, Standard, pages_pdf};
pub use png::page_png;
pub use svg::svg_content;

use crate::layout::display::Page;
use crate::warning::{Warn, Warnings};

/// The sides of a page that PDF allows, in points (ISO 32000-1, annex C).
const SHORTEST_SIDE: f32 = 3.0;
const LONGEST_SIDE: f32 = 14_400.0;

fn page_size(page: &Page, warnings: &mut Warnings) -> (f32, f32) {
    let side = |length: f32| match length {
        length if length.is_nan() => SHORTEST_SIDE,
        length => length.clamp(SHORTEST_SIDE, LONGEST_SIDE),
    };
    let size = (side(page.width), side(page.height));
    if size != (page.width, page.height) {
        warnings.add(
            Warn::SizeAdjusted,
            format!(
                "A page of {} by {} points is painted at {} by {}.",
                page.width, page.height, size.0, size.1
            ),
        );
    }
    size
}
