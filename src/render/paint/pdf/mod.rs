//! The laid-out pages as a PDF. The same input gives the same bytes.

mod fonts;
mod images;
mod navigation;
mod page;
mod vectors;

use std::time::SystemTime;

use krilla::SerializeSettings;
use krilla::error::KrillaError;
use krilla::metadata::{DateTime, Metadata};
use krilla::page::PageSettings;

use super::page_size;
use super::walk::walk;
use crate::document::Document;
use crate::error::{Code, Result};
use crate::layout::Layout;
use crate::layout::display::Transform;
use crate::render::{Options, Rendered};
use crate::warning::Warnings;
use fonts::Fonts;
use images::Images;
use page::Sheet;

pub fn pages_pdf(document: &Document, layout: &Layout, options: &Options) -> Result<Rendered> {
    let (mut fonts, mut images) = (Fonts::default(), Images::new(document));
    let metadata = Metadata::new()
        .title(options.title(document))
        .producer("DraftAgent".into())
        .creation_date(date(options.now));
    loop {
        let mut warnings = Warnings::default();
        let mut pdf = paint(layout, &mut fonts, &mut images, &mut warnings);
        pdf.set_metadata(metadata.clone());
        match pdf.finish() {
            Ok(bytes) => {
                fonts.report(&mut warnings);
                images.report(&mut warnings);
                return Ok(Rendered {
                    files: Vec::new(),
                    bytes,
                    pages: Some(layout.pages.len()),
                    warnings,
                });
            }
            // Only subsetting shows that a font is unsound, and that comes last.
            Err(KrillaError::Font(font, _)) if fonts.give_up(&font) => {}
            Err(error) => {
                return Err(Code::InternalError.error(
                    format!("cannot write the PDF: {error}"),
                    "Convert with layout \"flow\", or to HTML.",
                ));
            }
        }
    }
}

fn paint(
    layout: &Layout,
    fonts: &mut Fonts,
    images: &mut Images,
    warnings: &mut Warnings,
) -> krilla::Document {
    let mut pdf = krilla::Document::new_with(SerializeSettings {
        enable_tagging: false,
        ..Default::default()
    });
    for page in &layout.pages {
        crate::progress::step("Writing pages");
        let (width, height) = page_size(page, warnings);
        let mut target =
            pdf.start_page_with(PageSettings::from_wh(width, height).unwrap_or_default());
        let mut sheet = Sheet::new(target.surface(), layout, fonts, images);
        walk(&mut sheet, &page.items, Transform::identity());
        for link in sheet.finish() {
            target.add_annotation(link);
        }
    }
    if let Some(outline) = navigation::outline(layout) {
        pdf.set_outline(outline);
    }
    pdf
}

fn date(now: SystemTime) -> DateTime {
    let stamp = humantime::format_rfc3339_seconds(now).to_string();
    let field = |start: usize| stamp[start..start + 2].parse::<u8>().unwrap_or(0);
    DateTime::new(u16::from(field(0)) * 100 + u16::from(field(2)))
        .month(field(5))
        .day(field(8))
        .hour(field(11))
        .minute(field(14))
        .second(field(17))
        .utc_offset_hour(0)
        .utc_offset_minute(0)
}
