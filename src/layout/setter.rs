//! What one pass of layout carries from start to end.

use super::blocks::Blocks;
use super::display::Tag;
use super::drawing::Metafiles;
use super::floats::Sheet;
use super::flow::Area;
use super::host::{Host, Inset};
use super::notes::PageNotes;
use super::rules::Rules;
use super::section::{Section, Span};
use super::structure::{ElementId, Role};
use super::tagging::Tagger;
use super::typefaces::Typefaces;
use crate::content::{ContentReader, PageNumbers};
use crate::document::Document;
use crate::document::color::Color;
use crate::document::numerals::Numeral;
use crate::document::view::View;
use crate::fonts::Library;
use crate::resolve::format::RunFormat;
use crate::resolve::theme::Theme;
use crate::units::LARGEST_PAGE;
use crate::warning::{Warn, Warnings};
use crate::xml::Node;

/// Of tables, text boxes and notes within each other. It keeps the stack safe.
const DEEPEST: usize = 32;

pub struct Setter<'a> {
    pub reader: ContentReader<'a>,
    pub typefaces: Typefaces<'a>,
    pub tagger: Tagger,
    metafiles: Metafiles,
    pub rules: Rules,
    /// That of the text that is being read or placed.
    pub section: Section<'a>,
    pub sheet: Sheet,
    pub surround: Surround,
    pub footnotes: PageNotes,
    /// Cited, and not yet read.
    pub endnotes: Vec<Node<'a>>,
    pub body_shows_total: bool,
}

/// What the blocks that are being read are in.
#[derive(Clone, Copy, Default)]
pub struct Surround {
    pub depth: usize,
    pub background: Option<Color>,
    pub off_grid: bool,
    /// A note cannot cite another.
    pub in_note: bool,
    pub in_cell: bool,
    /// In a header or a footer.
    pub repeats: bool,
}

impl Surround {
    /// Whether it is the body, and not a table or a story within it.
    pub fn is_body(self) -> bool {
        self.depth == 0
    }
}

impl<'a> Setter<'a> {
    /// `pages` is what a field in the body shows for their number.
    pub fn new(document: &'a Document, view: View, library: &'a Library, pages: usize) -> Self {
        let (mut reader, rules) = (ContentReader::new(document, view), Rules::of(document));
        reader.page = Some(PageNumbers {
            page: 1,
            numeral: Numeral::DECIMAL,
            pages,
            section: 1,
            section_pages: pages,
            shown_total: false,
        });
        let section = Section::read(None, rules, &mut reader.warnings);
        Setter {
            reader,
            typefaces: Typefaces::new(document, library),
            tagger: Tagger::new(document),
            metafiles: Metafiles::default(),
            rules,
            section,
            sheet: Sheet::new(section.page, true),
            surround: Surround::default(),
            footnotes: PageNotes::default(),
            endnotes: Vec::new(),
            body_shows_total: false,
        }
    }

    /// Reads the blocks of `containers`, which lie within those that are being read, into `element`.
    pub fn read_within(
        &mut self,
        containers: &[Node<'a>],
        element: ElementId,
        surround: Surround,
    ) -> Blocks {
        if surround.depth >= DEEPEST {
            self.reader.warnings.add(
                Warn::ContentOmitted,
                format!(
                    "Tables or text boxes that are nested more than {DEEPEST} deep are not shown."
                ),
            );
            return Blocks::default();
        }
        let outer = std::mem::replace(
            &mut self.surround,
            Surround {
                depth: surround.depth + 1,
                ..surround
            },
        );
        let view = self.reader.view;
        let blocks = Blocks::new(
            containers
                .iter()
                .flat_map(|container| view.blocks(*container))
                .collect(),
        );
        let place = self.tagger.enter(Some(element));
        blocks.read_all(self);
        self.tagger.leave(place);
        self.surround = outer;
        blocks
    }

    /// Reads a header, a note or a separator.
    pub fn read_story(&mut self, container: Node<'a>, role: Role) -> Blocks {
        let element = self.tagger.aside(role);
        self.read_story_into(container, element)
    }

    pub fn read_story_into(&mut self, container: Node<'a>, element: ElementId) -> Blocks {
        let outer = self.reader.interrupt();
        let off_grid = matches!(container.name(), "w:hdr" | "w:ftr" | "w:comment");
        let blocks = self.read_within(
            &[container],
            element,
            Surround {
                background: None,
                off_grid,
                in_note: true,
                in_cell: false,
                repeats: self.surround.repeats || matches!(container.name(), "w:hdr" | "w:ftr"),
                ..self.surround
            },
        );
        self.reader.resume(outer);
        blocks
    }

    /// All of `blocks` in a box whose top left corner is the origin.
    pub fn set_in_box(&mut self, blocks: &Blocks, width: f32) -> Inset {
        let filled = self.fill_all(blocks, Area::unbounded(Span::new(0.0, width), 0.0));
        Inset {
            width,
            ascent: 0.0,
            descent: filled.bottom_with_floats(),
            items: filled.into_items(),
        }
    }
}

impl<'a> Host<'a> for Setter<'a> {
    fn document(&self) -> &'a Document {
        self.reader.document
    }

    fn view(&self) -> View {
        self.reader.view
    }

    fn theme(&self) -> &Theme<'a> {
        &self.reader.styles.theme
    }

    fn warnings(&mut self) -> &mut Warnings {
        &mut self.reader.warnings
    }

    fn metafiles(&mut self) -> &mut Metafiles {
        &mut self.metafiles
    }

    fn is_on_every_page(&self) -> bool {
        self.surround.repeats
    }

    fn author_color(&mut self, revision: Node<'a>) -> Option<Color> {
        self.reader.author_color(revision)
    }

    fn part(&mut self, node: Node<'a>, attribute: &str) -> Option<String> {
        self.reader.part(node, attribute)
    }

    fn text(&mut self, text: &str, format: &RunFormat) -> Inset {
        self.unbroken(text, format)
    }

    fn story(&mut self, container: Node<'a>, width: Option<f32>) -> Inset {
        let element = self.tagger.aside(Role::TextBox);
        let blocks = self.read_story_into(container, element);
        let width = width.unwrap_or_else(|| blocks.widths().most.min(LARGEST_PAGE));
        let inset = self.set_in_box(&blocks, width);
        Inset {
            items: Tag::Start(element).around(inset.items).collect(),
            ..inset
        }
    }
}
