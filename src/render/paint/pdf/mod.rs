//! The laid-out pages as a tagged PDF. The same input gives the same bytes.

mod fonts;
mod images;
mod marking;
mod navigation;
mod page;
mod standards;
mod tags;
mod vectors;

use std::time::SystemTime;

use krilla::SerializeSettings;
use krilla::configure::ValidationError;
use krilla::error::KrillaError;
use krilla::metadata::{DateTime, Metadata};
use krilla::page::PageSettings;

use super::page_size;
use super::walk::walk;
use crate::document::Document;
use crate::error::{Code, Result, excerpt};
use crate::layout::Layout;
use crate::layout::display::Transform;
use crate::render::{Options, Rendered};
use crate::warning::Warnings;
use fonts::Fonts;
use images::Images;
use page::Sheet;
use standards::Audit;
pub use standards::Standard;
use tags::{LONGEST_STRING, Tags};

#[derive(Default)]
pub struct PdfOptions<'a> {
    pub standard: Option<Standard>,
    /// Of the PDF, without its folder and extension. It is the title of last resort.
    pub name: &'a str,
}

/// What the pages of one attempt at the file share.
struct Press<'p, 'd> {
    layout: &'p Layout,
    fonts: &'p mut Fonts,
    images: &'p mut Images<'d>,
    tags: Tags<'p>,
    /// Where a standard is asked for.
    audit: Option<Audit>,
}

pub fn pages_pdf(
    document: &Document,
    layout: &Layout,
    options: &Options,
    PdfOptions { standard, name }: PdfOptions,
) -> Result<Rendered> {
    let (mut fonts, mut images) = (Fonts::default(), Images::new(document, standard));
    let titles = [options.title.clone(), document.metadata().title];
    let title = titles.iter().flatten().find(|own| !own.trim().is_empty());
    loop {
        let mut warnings = Warnings::default();
        let mut press = Press {
            layout,
            fonts: &mut fonts,
            images: &mut images,
            tags: Tags::new(&layout.structure, standard),
            audit: standard.map(Audit::new),
        };
        let mut pdf = paint(&mut press, standard, &mut warnings);
        if let Some(audit) = press.audit {
            audit.finish(document, &press.tags, &mut warnings)?;
        }
        let tagged = press.tags.finish();
        let title = title.map(String::as_str).or(tagged.first_heading);
        let metadata = Metadata::new()
            .title(excerpt(title.unwrap_or(name), LONGEST_STRING))
            .language(tagged.language.into())
            .producer("DraftAgent".into())
            .creation_date(date(options.now));
        pdf.set_metadata(metadata);
        pdf.set_tag_tree(tagged.tree);
        match (pdf.finish(), standard) {
            (Ok(bytes), _) => {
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
            (Err(KrillaError::Font(font, _)), _) if fonts.give_up(&font) => {}
            (Err(KrillaError::Validation(errors)), Some(standard)) if !errors.is_empty() => {
                let mut may_pass = false;
                for (error, _) in &errors {
                    may_pass |= match error {
                        ValidationError::RestrictedLicense(font) => fonts.give_up(font),
                        ValidationError::ContainsPostScript(_)
                        | ValidationError::TooHighQNestingLevel => images.give_up_paths(),
                        _ => false,
                    };
                }
                if !may_pass {
                    return Err(standard.broken_by(&errors[0].0));
                }
            }
            (Err(error), _) => {
                return Err(Code::InternalError.error(
                    format!("cannot write the PDF: {error}"),
                    "Convert with layout \"flow\", or to HTML.",
                ));
            }
        }
    }
}

fn paint(
    press: &mut Press,
    standard: Option<Standard>,
    warnings: &mut Warnings,
) -> krilla::Document {
    let mut pdf = krilla::Document::new_with(SerializeSettings {
        configuration: standard.map(Standard::configuration).unwrap_or_default(),
        ..Default::default()
    });
    let layout = press.layout;
    for (index, page) in layout.pages.iter().enumerate() {
        crate::progress::step("Writing pages");
        let (width, height) = page_size(page, warnings);
        let mut target =
            pdf.start_page_with(PageSettings::from_wh(width, height).unwrap_or_default());
        let mut sheet = Sheet::new(target.surface(), index, press);
        walk(&mut sheet, &page.items, Transform::identity());
        for (link, annotation) in sheet.finish() {
            press
                .tags
                .add_link(link, target.add_tagged_annotation(annotation));
        }
    }
    pdf.set_outline(navigation::outline(layout));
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
