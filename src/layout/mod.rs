//! Pages as Word lays them out.
//!
//! One pass reads and shapes each block, pours the blocks through columns and pages, and gives a display
//! list. It never fails on a document's content: what it cannot show gives a warning.

mod anchor;
mod blocks;
mod borders;
pub mod display;
mod drawing;
mod excerpt;
mod fallback;
mod floats;
mod flow;
mod frames;
mod host;
mod math;
mod notes;
mod page;
mod paragraph;
mod rules;
mod scripts;
mod section;
mod setter;
pub mod structure;
mod table;
mod tagging;
mod typefaces;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::document::drawing::{Figure, FigureKind};
use crate::document::view::View;
use crate::error::Result;
use crate::fonts::Library;
use crate::package::crop::Crop;
use crate::warning::{Warn, Warnings};
use display::{Heading, Mark, Page, Place, visit_marks};
use setter::Setter;
use structure::Structure;

pub struct Layout {
    /// At least one.
    pub pages: Vec<Page>,
    pub headings: Vec<Heading>,
    pub bookmarks: FxHashMap<String, Place>,
    pub structure: Structure,
    pub warnings: Warnings,
}

impl Layout {
    pub fn of(document: &Document, view: View, fonts: &Library) -> Result<Self> {
        let mut setter = Setter::new(document, view, fonts, 1);
        let mut pages = page::Pager::new(&mut setter).pages()?;
        // The body shows the number of pages, which is known only now.
        if setter.body_shows_total && pages.len() > 1 {
            setter = Setter::new(document, view, fonts, pages.len());
            pages = page::Pager::new(&mut setter).pages()?;
        }
        let pages = setter.add_markup(pages)?;
        let (mut headings, mut bookmarks) = (Vec::new(), FxHashMap::default());
        for (index, page) in pages.iter().enumerate() {
            visit_marks(&page.items, &mut |at, mark| {
                let place = Place { page: index, at };
                match mark {
                    Mark::Heading(level, title) => headings.push(Heading {
                        level: *level,
                        title: title.to_string(),
                        place,
                    }),
                    Mark::Bookmark(name) => {
                        bookmarks.entry(name.to_string()).or_insert(place);
                    }
                    _ => {}
                }
            });
        }
        let mut warnings = setter.reader.warnings;
        let clipping = (1..).zip(&pages).filter(|(_, page)| page.clips_text());
        let numbers: Vec<String> = clipping
            .take(20)
            .map(|(number, _)| format!("{number}"))
            .collect();
        if !numbers.is_empty() {
            warnings.add(
                Warn::TextClipped,
                format!(
                    "Text runs off the paper, or out of a box or row of fixed size, on page {}.",
                    numbers.join(", ")
                ),
            );
        }
        warnings.extend(setter.typefaces.report.warnings());
        Ok(Layout {
            pages,
            headings,
            bookmarks,
            structure: setter.tagger.structure,
            warnings,
        })
    }
}

/// A chart or a metafile, laid out apart from any page.
pub struct DrawnFigure {
    pub width: f32,
    pub height: f32,
    pub items: Vec<display::Item>,
    pub warnings: Warnings,
}

/// Draws figures for an output that has no pages.
pub struct Easel<'a>(Setter<'a>);

impl<'a> Easel<'a> {
    pub fn new(document: &'a Document, view: View, fonts: &'a Library) -> Self {
        let mut setter = Setter::new(document, view, fonts, 1);
        // The output reads the document too, and has these already.
        setter.reader.warnings = Warnings::default();
        Easel(setter)
    }

    /// `None` for a figure that is neither a chart nor a metafile, or that cannot be drawn.
    pub fn draw(&mut self, figure: Figure<'a>) -> Option<DrawnFigure> {
        let setter = &mut self.0;
        let (width, height) = figure.size()?;
        let [width, height] = [width, height].map(|side| side.min(crate::units::LARGEST_PAGE));
        let whole = display::Rect::new(0.0, 0.0, width, height);
        let items = match figure.kind {
            FigureKind::Chart => drawing::chart(setter, figure.node, whole)?,
            FigureKind::Picture => {
                let part = figure.part(setter.reader.document)?;
                let crop = Crop::new(figure.node.crop());
                vec![drawing::metafile(setter, &part, whole, crop)?.ok()?]
            }
            FigureKind::Diagram | FigureKind::WordArt => return None,
        };
        Some(DrawnFigure {
            width,
            height,
            items,
            warnings: std::mem::take(&mut setter.reader.warnings),
        })
    }
}

/// The latest layout, kept until another is asked for.
#[derive(Default)]
pub struct Latest(Option<(Key, Rc<Layout>)>);

/// Clones of a document share its cache, which therefore tells it from another file.
struct Key(
    std::rc::Weak<crate::cache::Cache>,
    crate::xml::Version,
    View,
);

impl Latest {
    pub fn of(&mut self, document: &Document, view: View, fonts: &Library) -> Result<Rc<Layout>> {
        let key = Key(Rc::downgrade(&document.cache), document.version(), view);
        let kept = self
            .0
            .take()
            .filter(|(known, _)| known.0.ptr_eq(&key.0) && (known.1, known.2) == (key.1, key.2));
        let layout = match kept {
            Some((_, layout)) => layout,
            None => Rc::new(Layout::of(document, view, fonts)?),
        };
        Ok(self.0.insert((key, layout)).1.clone())
    }
}
