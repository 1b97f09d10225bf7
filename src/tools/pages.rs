//! The tools that need pages: `read_page`, `read_pages` and `render_page`, and the page that `scroll` gives.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{Budget, Reply, Toolbox};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::error::{Code, Result, excerpt};
use crate::inspect::lines::Lines;
use crate::inspect::wording::TextFormat;
use crate::layout::Layout;
use crate::layout::display::Page;
use crate::render;
use crate::select::selector::Selector;
use crate::select::target::Target;
use crate::session::Source;
use crate::text::outline::Item;
use crate::warning::{Warn, Warnings};

const USUAL_DPI: f32 = 96.0;
const DPI: std::ops::RangeInclusive<f32> = 18.0..=600.0;

impl Toolbox {
    /// The page, in the markup view, of a byte of a paragraph's final text. A hidden paragraph counts with the one before it.
    pub(super) fn page_of(
        &mut self,
        document: &Document,
        paragraph: &Paragraph,
        offset: usize,
    ) -> Result<usize> {
        let (mut member, mut at, mut passed) = (paragraph.mark, usize::MAX, 0);
        for candidate in paragraph.members() {
            let mut in_markup = 0;
            Paragraph::single(candidate).walk(document, View::Markup, |inline| {
                let length = inline.text_length();
                if View::Final.shows(inline.pending) {
                    if (passed..passed + length).contains(&offset) {
                        (member, at) = (candidate, in_markup + offset - passed);
                    }
                    passed += length;
                }
                in_markup += length;
            });
        }
        let layout = self.session.layout(document, None)?;
        let mut first_pages = FxHashMap::default();
        for (index, page) in layout.pages.iter().enumerate() {
            for (mark, range) in page.paragraphs() {
                if mark == member && (range.contains(&at) || at == usize::MAX) {
                    return Ok(index + 1);
                }
                first_pages.entry(mark).or_insert(index + 1);
            }
        }
        let outline = crate::text::outline::Outline::of(document, View::Markup);
        let earlier = outline
            .paragraphs()
            .map(|(_, found)| found.mark)
            .take_while(|mark| *mark != member)
            .chain([member]);
        Ok(earlier
            .filter_map(|mark| first_pages.get(&mark).copied())
            .last()
            .unwrap_or(1))
    }
}

fn check_page(layout: &Layout, number: i64) -> Result<usize> {
    let count = layout.pages.len();
    usize::try_from(number)
        .ok()
        .filter(|number| (1..=count).contains(number))
        .ok_or_else(|| {
            let pages = if count == 1 { "page" } else { "pages" };
            Code::InvalidArguments.error(
                format!("there is no page {number}: the document has {count} {pages}"),
                format!("Send a page from 1 to {count}."),
            )
        })
}

/// The lines of pages, in the order of `read_document`.
struct PageReader<'d> {
    lines: Lines<'d>,
    positions: FxHashMap<crate::xml::NodeId, usize>,
}

impl<'d> PageReader<'d> {
    fn new(document: &'d Document, view: Option<View>, format: TextFormat) -> Self {
        let lines = Lines::new(document, view.unwrap_or(View::Markup), format);
        let positions = lines
            .outline
            .paragraphs()
            .map(|(position, paragraph)| (paragraph.mark, position))
            .collect();
        PageReader { lines, positions }
    }

    fn read(&mut self, layout: &Layout, number: usize) -> String {
        let found = layout.pages[number - 1].paragraphs().into_iter();
        let mut parts: Vec<(usize, Range<usize>)> = found
            .filter_map(|(mark, range)| Some((*self.positions.get(&mark)?, range)))
            .collect();
        parts.sort_by_key(|(position, range)| (*position, range.start));
        // Columns can put several parts of a paragraph on one page.
        parts.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1.end = if is_same {
                earlier.1.end.max(later.1.end)
            } else {
                earlier.1.end
            };
            is_same
        });
        if parts.is_empty() {
            return "(This page is blank, or holds only comments.)".into();
        }
        parts
            .into_iter()
            .map(|(position, range)| self.lines.line(position, range))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// A page of tiny text can hold more than a reply.
fn bounded(text: String) -> String {
    match text.len() > super::LARGEST_REPLY {
        true => {
            excerpt(&text, super::LARGEST_REPLY / 8)
                + "\n--- Cut short: read_document reads the rest ---"
        }
        false => text,
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadPage {
    file: Option<String>,
    page_number: i64,
    view: Option<View>,
    #[serde(default)]
    format: TextFormat,
}

pub fn read_page(toolbox: &mut Toolbox, arguments: ReadPage) -> Result<Reply> {
    let document = &toolbox.reviewed(arguments.file.as_deref())?.document;
    let layout = toolbox.session.layout(document, arguments.view)?;
    let number = check_page(&layout, arguments.page_number)?;
    Ok(Reply::Text(bounded(
        PageReader::new(document, arguments.view, arguments.format).read(&layout, number),
    )))
}

#[derive(Deserialize)]
pub struct ReadPages {
    file: Option<String>,
    from: i64,
    to: i64,
    #[serde(default)]
    format: TextFormat,
    view: Option<View>,
}

pub fn read_pages(toolbox: &mut Toolbox, arguments: ReadPages) -> Result<Reply> {
    let document = &toolbox.reviewed(arguments.file.as_deref())?.document;
    let layout = toolbox.session.layout(document, arguments.view)?;
    let (from, count) = (check_page(&layout, arguments.from)?, layout.pages.len());
    if arguments.to < arguments.from {
        return Err(Code::InvalidArguments.error(
            "`to` is before `from`",
            format!("Send `to` from {from} to {count}."),
        ));
    }
    let to = usize::try_from(arguments.to).unwrap_or(usize::MAX);
    let (mut reader, mut budget, mut sections) = (
        PageReader::new(document, arguments.view, arguments.format),
        Budget::new(true),
        Vec::new(),
    );
    for number in from..=to.min(count) {
        let text = bounded(reader.read(&layout, number));
        if !budget.spend(text.len() + text.len() / 32 + 32) && number > from {
            sections.push(format!(
                "--- {} more. Go on with from: {number} ---",
                to.min(count) + 1 - number
            ));
            return Ok(Reply::Text(sections.join("\n")));
        }
        sections.push(format!("--- Page {number} ---\n{text}"));
    }
    sections.extend((to > count).then(|| format!("--- The document ends at page {count} ---")));
    Ok(Reply::Text(sections.join("\n")))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RenderPage {
    #[serde(flatten)]
    source: Source,
    page_number: Option<i64>,
    target: Option<Selector>,
    dpi: Option<f32>,
    view: Option<View>,
}

/// The picture of one element. It may have more pages than are shown, which a warning says.
fn element_page(
    document: &Document,
    layout: &Layout,
    selector: &Selector,
    warnings: &mut Warnings,
) -> Result<Page> {
    let target = selector.resolve(document)?;
    let nodes = match (selector.named_drawing(document), &target) {
        (Some(drawing), _) => vec![drawing],
        (
            None,
            Target::Item(Item::Paragraph(_))
            | Target::Clause(_)
            | Target::Column { .. }
            | Target::Control(_),
        ) => {
            let passages = target.passages(document);
            passages
                .iter()
                .flat_map(|it| it.paragraph.members())
                .collect()
        }
        (None, other) => vec![other.container(document).unwrap_or(other.node())],
    };
    let excerpt = layout.excerpt(document, &nodes).ok_or_else(|| {
        Code::InvalidTarget.error(
            "no page shows the target in this view",
            "It is hidden, or in a header or note that is not used. Send another `view`, or `pageNumber`.",
        )
    })?;
    if let Some(number) = excerpt.rest {
        let message = format!("The target goes on: send pageNumber {number} for the rest.");
        warnings.add(Warn::ContentOmitted, message);
    }
    Ok(excerpt.page)
}

pub fn render_page(toolbox: &mut Toolbox, arguments: RenderPage) -> Result<Reply> {
    let dpi = arguments.dpi.unwrap_or(USUAL_DPI);
    if !DPI.contains(&dpi) {
        return Err(Code::InvalidArguments.error(
            format!("a `dpi` of {dpi} is out of range"),
            format!(
                "Send {} to {}, or leave it out for {USUAL_DPI}.",
                DPI.start(),
                DPI.end()
            ),
        ));
    }
    let document = &toolbox.session.open(&arguments.source)?.document;
    let layout = toolbox.session.layout(document, arguments.view)?;
    let mut warnings = layout.warnings.clone();
    let page = match (arguments.page_number, &arguments.target) {
        (Some(number), None) => &layout.pages[check_page(&layout, number)? - 1],
        (None, Some(target)) => &element_page(document, &layout, target, &mut warnings)?,
        _ => {
            return Err(Code::InvalidArguments.error(
                "render_page takes exactly one of `pageNumber` and `target`",
                "Send `pageNumber` for a page, or the id of a paragraph, table or picture as `target`.",
            ));
        }
    };
    let mut rendered = render::page_png(document, page, dpi)?;
    rendered.warnings.extend(warnings);
    // Nearly every document has a font stood in for, which is no news beside each picture.
    let warnings = rendered.warnings.without(Warn::FontSubstituted);
    let note =
        (!warnings.is_empty()).then(|| serde_json::json!({ "warnings": warnings }).to_string());
    Ok(Reply::Png(rendered.bytes, note))
}
