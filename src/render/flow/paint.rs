//! Drawing finished pages with genpdf.

use genpdf::render::Renderer;
use genpdf::style::Style;
use genpdf::{Position, Size};
use printpdf::{CustomPdfConformance, PdfConformance, Pt};

use super::failure;
use super::pages::Mark;
use super::typeface::{font_cache, rgb};
use crate::document::section::Page;
use crate::error::Result;

fn position((x, y): (f32, f32)) -> Position {
    Position::new(Pt(x.into()), Pt(y.into()))
}

pub fn paint(pages: &[Vec<Mark>], page: Page) -> Result<Vec<u8>> {
    let mut used = [false; 4];
    for mark in pages.iter().flatten() {
        if let Mark::Text { pen, .. } = mark {
            used[pen.face()] = true;
        }
    }
    let size = Size::new(Pt(page.width.into()), Pt(page.height.into()));
    let plain = PdfConformance::Custom(CustomPdfConformance {
        requires_icc_profile: false,
        requires_xmp_metadata: false,
        ..Default::default()
    });
    let mut renderer = Renderer::new(size, "")
        .map_err(failure)?
        .with_conformance(plain);
    let mut fonts = font_cache(used)?;
    fonts.load_pdf_fonts(&renderer).map_err(failure)?;
    for (index, marks) in pages.iter().enumerate() {
        if index > 0 {
            renderer.add_page(size);
        }
        let area = renderer.last_page().last_layer().area();
        for mark in marks {
            match mark {
                Mark::Rule { from, to, color } => area.draw_line(
                    vec![position(*from), position(*to)],
                    Style::from(rgb(*color)),
                ),
                Mark::Text {
                    x,
                    baseline,
                    text,
                    pen,
                } => {
                    // genpdf puts the baseline one glyph's height below the position that it is given.
                    let (style, mut corner) = (pen.style(), position((*x, *baseline)));
                    corner.y -= style.font(&fonts).glyph_height(pen.size);
                    if !area
                        .print_str(&fonts, corner, style, text)
                        .map_err(failure)?
                    {
                        return Err(failure("a line fell off its page"));
                    }
                }
            }
        }
    }
    let mut bytes = Vec::new();
    renderer.write(&mut bytes).map_err(failure)?;
    Ok(bytes)
}
