//! What a reader sees in each paragraph: formatted spans, without field codes or hidden text.

mod drawings;
mod fields;
mod links;
mod review;
mod running;
mod stories;
pub mod tree;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::document::Document;
use crate::document::alignment::VerticalAlign;
use crate::document::blocks::Paragraph;
use crate::document::bookmarks::Bookmark;
use crate::document::color::Color;
use crate::document::equation;
use crate::document::section::section_break;
use crate::document::symbols;
use crate::document::view::{Pending, View};
use crate::resolve::format::{ParagraphFormat, RunFormat};
use crate::resolve::labels::{Label, Labels};
use crate::resolve::notes::NoteNumbers;
use crate::resolve::styles::Styles;
use crate::text::PAGE_BREAK;
use crate::text::inline::{Inline, Kind};
use crate::warning::Warnings;
use crate::xml::{Node, NodeId};
pub use drawings::Picture;
use fields::Fields;
pub use fields::PageNumbers;
pub use links::Destination;
use links::Destinations;
use review::Review;
pub use review::{Change, ChangeKind, byline};
pub use running::RunningHeads;

pub struct Content<'a> {
    pub format: ParagraphFormat,
    pub heading: Option<u8>,
    /// A list label comes first, with the tab or space after it.
    pub spans: Vec<Span<'a>>,
    pub list: Option<ListItem>,
    /// The format of the paragraph's mark.
    pub mark: RunFormat,
    /// A tracked change to the mark, or to the paragraph's format.
    pub change: Option<Change<'a>>,
    /// It ends a section, and the next one starts on a new page.
    pub ends_page: bool,
    pub text_boxes: Vec<Node<'a>>,
    /// The comment threads that end here, as `ContentReader::thread` numbers them, each with its offset in the text.
    pub threads: Vec<(usize, usize)>,
    /// Of the paragraph's text so far, in bytes.
    length: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ListItem {
    pub level: u8,
    pub is_bullet: bool,
}

#[derive(Clone)]
pub struct Span<'a> {
    pub piece: Piece<'a>,
    pub look: Look<'a>,
    /// What it was read from. A label has none.
    pub node: Option<Node<'a>>,
    /// Where it starts in the paragraph's text, in bytes.
    pub offset: usize,
}

#[derive(Clone, PartialEq)]
pub struct Look<'a> {
    pub format: RunFormat,
    /// Only the markup view has changes and comments.
    pub change: Option<Change<'a>>,
    pub commented: bool,
    pub link: Option<Rc<Destination>>,
}

#[derive(Clone)]
pub enum Piece<'a> {
    Text(Cow<'a, str>),
    Label(String),
    Tab,
    LineBreak,
    PageBreak,
    Picture(Picture<'a>),
    /// In place of pictures, when reading for pages: the caller draws the span's node.
    Drawing,
    /// A note's number, where it is cited.
    NoteReference(NodeId, String),
    /// A note's number, in the note itself.
    NoteNumber(NodeId, String),
    Bookmark(&'a str),
}

impl Piece<'_> {
    pub fn text(&self) -> &str {
        match self {
            Piece::Text(text) => text,
            Piece::Label(text) | Piece::NoteReference(_, text) | Piece::NoteNumber(_, text) => text,
            _ => "",
        }
    }
}

impl<'a> Content<'a> {
    /// An inserted or deleted mark shows as `¶`, unless the whole paragraph came or went with it.
    pub fn mark_to_show(&self) -> Option<Change<'a>> {
        let change = self
            .change
            .filter(|change| change.kind != ChangeKind::Format)?;
        let mut text = self
            .spans
            .iter()
            .filter(|span| !span.piece.text().is_empty());
        let differs = |span: &Span| span.look.change.map(|own| own.kind) != Some(change.kind);
        (self.is_blank() || text.any(differs)).then_some(change)
    }

    pub fn is_blank(&self) -> bool {
        self.spans.iter().all(|span| match span.piece {
            Piece::Picture(_) | Piece::Drawing => false,
            ref piece => piece.text().trim().is_empty(),
        })
    }
}

/// What carries over from one paragraph of a story to the next.
#[derive(Default)]
pub struct StoryState {
    fields: Fields,
    open_comments: FxHashSet<usize>,
}

/// Reads paragraphs, which must come in the order of their story.
pub struct ContentReader<'a> {
    pub document: &'a Document,
    pub view: View,
    pub styles: Styles<'a>,
    pub warnings: Warnings,
    labels: Rc<Labels>,
    note_numbers: NoteNumbers,
    pub sections: Vec<Node<'a>>,
    notes: stories::Notes<'a>,
    review: Review<'a>,
    /// It is known once the body is on its pages.
    pub running_heads: Option<RunningHeads>,
    links: Destinations,
    story: StoryState,
    /// Set when reading for pages: what the page fields show.
    pub page: Option<PageNumbers>,
}

impl<'a> ContentReader<'a> {
    pub fn new(document: &'a Document, view: View) -> Self {
        let warnings = document.blind_spots().clone();
        ContentReader {
            document,
            view,
            styles: Styles::new(document),
            warnings,
            labels: Labels::of(document, view),
            note_numbers: NoteNumbers::of(document, view),
            sections: document.sections(view),
            notes: stories::Notes::default(),
            review: Review::new(document, view),
            running_heads: None,
            links: Destinations::default(),
            story: StoryState::default(),
            page: None,
        }
    }

    /// Whether a field has shown a number of pages since this was last asked.
    pub fn take_shown_total(&mut self) -> bool {
        self.page
            .as_mut()
            .is_some_and(|numbers| std::mem::take(&mut numbers.shown_total))
    }

    /// The part that a relationship attribute points to.
    pub fn part(&mut self, node: Node, attribute: &str) -> Option<String> {
        let package = &self.document.package;
        package
            .relationship(node.id().tree, node.attribute(attribute)?)?
            .part()
    }

    pub fn author_color(&mut self, revision: Node<'a>) -> Option<Color> {
        Some(
            self.review
                .change(Pending::default().and(revision), revision)?
                .color,
        )
    }

    /// Starts another story, and returns what `resume` needs to go on with this one.
    pub fn interrupt(&mut self) -> StoryState {
        std::mem::take(&mut self.story)
    }

    pub fn resume(&mut self, story: StoryState) {
        self.story = story;
    }

    /// `None` if all of it is hidden, its mark too.
    pub fn paragraph(&mut self, paragraph: &Paragraph) -> Option<Content<'a>> {
        crate::progress::step("Setting paragraphs");
        let (mark, view) = (self.document.node(paragraph.mark), self.view);
        let around = self.review.around(mark);
        let own = self.review.change(Pending::of(mark), mark);
        let mut content = Content {
            format: self.styles.paragraph(mark, view),
            heading: self.styles.heading_level(mark, view),
            spans: Vec::with_capacity(8),
            list: None,
            mark: self.styles.mark(mark, view),
            change: own.or(around),
            ends_page: self.ends_page(mark),
            text_boxes: Vec::new(),
            threads: Vec::new(),
            length: 0,
        };
        paragraph.walk(self.document, view, |inline| {
            self.inline(&inline, mark, around, &mut content);
            content.length += inline.text_length();
        });
        self.story.fields.end_paragraph();
        // A floating picture's anchor can be anywhere, even inside a word.
        let floats =
            |span: &mut Span| matches!(&span.piece, Piece::Picture(picture) if picture.floats);
        let floating: Vec<Span> = content.spans.extract_if(.., floats).collect();
        content.spans.extend(floating);
        let has_more = !content.text_boxes.is_empty() || !content.threads.is_empty();
        if content.mark.hidden && content.is_blank() && !has_more {
            return None;
        }
        if let Some(label) = self.labels.get(paragraph.mark) {
            let mut format = self.styles.label(mark, view);
            // A bullet is Unicode by now, so its symbol font would draw the wrong thing. Pages need that font's metrics.
            if label.is_bullet && self.page.is_none() {
                format.font_family = content.mark.font_family.clone();
            }
            add_label(&mut content, label, format);
        }
        Some(content)
    }

    fn ends_page(&self, mark: Node) -> bool {
        let next = section_break(mark).and_then(|own| {
            self.sections
                .iter()
                .skip_while(|section| **section != own)
                .nth(1)
        });
        next.is_some_and(|next| {
            !matches!(next.value_of("w:type"), Some("continuous" | "nextColumn"))
        })
    }

    fn inline(
        &mut self,
        inline: &Inline<'a>,
        mark: Node<'a>,
        around: Option<Change<'a>>,
        content: &mut Content<'a>,
    ) {
        let supplied = self.story.fields.follow(
            inline,
            self.page.as_mut(),
            &mut self.warnings,
            || {
                let format = self
                    .styles
                    .run(inline.run.unwrap_or(inline.node), mark, self.view);
                crate::document::field::Locale::of(self.document, format.typography.language)
            },
            |code| {
                self.running_heads
                    .as_ref()?
                    .shown_by(code, self.document, &self.styles, self.view)
            },
        );
        match inline.kind {
            _ if supplied.is_some() && !self.story.fields.in_code() => {}
            Kind::Marker | Kind::CommentReference => return self.marker(inline, mark, content),
            Kind::Other | Kind::Text("") | Kind::FieldCode(_) => return,
            Kind::FieldBegin | Kind::FieldSeparator | Kind::FieldEnd(_) => return,
            _ if self.story.fields.in_code() => return,
            _ => {}
        }
        let (node, offset) = (Some(inline.node), content.length);
        let mut look = self.look(inline, mark);
        if look.format.hidden {
            return;
        }
        look.change = look.change.or(around);
        let piece = match &inline.kind {
            _ if supplied.is_some() => Piece::Text(supplied.unwrap_or_default().into()),
            Kind::Drawing if self.page.is_some() => Piece::Drawing,
            Kind::Text(text) => Piece::Text(readable(text, &look.format.font_family)),
            Kind::Indivisible(_) if inline.run.is_none() => Piece::Text(
                equation::linear(inline.node, self.view)
                    .replace('\n', "; ")
                    .into(),
            ),
            Kind::Symbols(text) | Kind::Indivisible(text) => Piece::Text(text.clone().into()),
            Kind::Character('\t') => Piece::Tab,
            Kind::Character('\n') => Piece::LineBreak,
            Kind::Character(PAGE_BREAK) => Piece::PageBreak,
            Kind::Character(character) => Piece::Text(character.to_string().into()),
            Kind::Drawing => {
                let drawing = crate::document::drawing::Drawing(inline.node);
                content.text_boxes.extend(
                    inline
                        .node
                        .text_boxes()
                        .filter(|story| !drawing.hides(*story)),
                );
                let pieces = self.drawing(inline.node).into_iter();
                return content.spans.extend(pieces.map(|piece| Span {
                    piece,
                    look: look.clone(),
                    node,
                    offset,
                }));
            }
            Kind::NoteReference | Kind::NoteNumber => {
                // Word raises a note's number only if its style says so.
                if self.page.is_none() {
                    look.format.vertical_align = VerticalAlign::Superscript;
                }
                match self.note_mark(inline) {
                    Some(piece) => piece,
                    None => return,
                }
            }
            _ => return,
        };
        content.spans.push(Span {
            piece,
            look,
            node,
            offset,
        });
    }

    fn look(&mut self, inline: &Inline<'a>, mark: Node<'a>) -> Look<'a> {
        let owner = inline.run.unwrap_or(inline.node);
        let link = self.links.around(self.document, owner, &mut self.warnings);
        // Word gives the entries of a table of contents the style of links, and shows them without it.
        let is_entry = self.story.fields.in_contents()
            && self.styles.is_named(owner, self.view, &["Hyperlink"]);
        let mut format = match is_entry {
            true => self.styles.unstyled_run(owner, mark, self.view),
            false => self.styles.run(owner, mark, self.view),
        };
        format.hidden |= inline.node.is_hidden_equation();
        (format.bold, format.italic, format.font_size) = format.shown_face();
        Look {
            format,
            change: self.review.change(inline.pending, owner),
            commented: !self.story.open_comments.is_empty(),
            link: link.or_else(|| self.story.fields.link()),
        }
    }

    fn marker(&mut self, inline: &Inline<'a>, mark: Node<'a>, content: &mut Content<'a>) {
        let (node, open) = (inline.node, &mut self.story.open_comments);
        if let Some(Bookmark { name, .. }) = Bookmark::of(node) {
            // It goes with its paragraph, and its name can tell what that was about.
            let is_gone =
                |host: Node| !self.view.shows(Pending::of(host)) && !self.view.has_content(host);
            if node.host().is_some_and(is_gone) {
                return;
            }
            let look = Look::plain(self.styles.plain_run(mark, self.view));
            let piece = Piece::Bookmark(name);
            return content.spans.push(Span {
                piece,
                look,
                node: Some(node),
                offset: content.length,
            });
        }
        match (node.name(), self.review.thread_of(node)) {
            ("w:commentRangeStart", Some(thread)) if !self.review.is_placed(thread) => {
                open.insert(thread);
            }
            ("w:commentRangeEnd" | "w:commentReference", Some(thread)) => {
                open.remove(&thread);
                content.threads.extend(
                    self.review
                        .place(thread)
                        .map(|thread| (thread, content.length)),
                );
            }
            _ => {}
        }
    }

    fn note_mark(&mut self, inline: &Inline<'a>) -> Option<Piece<'a>> {
        let number = |note: Node| self.note_numbers.get(note.id()).unwrap_or("*").to_owned();
        if inline.kind == Kind::NoteNumber {
            let mut outer = inline.node.ancestors();
            let note = outer.find(|node| node.is_note())?;
            return Some(Piece::NoteNumber(note.id(), number(note)));
        }
        let note = self.document.note(inline.node)?;
        self.notes.cite(note);
        match inline.node.has_custom_mark() {
            true => self
                .page
                .is_some()
                .then(|| Piece::NoteReference(note.id(), String::new())),
            false => Some(Piece::NoteReference(note.id(), number(note))),
        }
    }
}

impl Look<'_> {
    pub fn plain(format: RunFormat) -> Self {
        Look {
            format,
            change: None,
            commented: false,
            link: None,
        }
    }
}

fn add_label(content: &mut Content, label: &Label, format: RunFormat) {
    if !label.text.is_empty() {
        content.list = Some(ListItem {
            level: label.level,
            is_bullet: label.is_bullet,
        });
    }
    // Labels call Word's stock second-level bullet `◦`. What it draws is a letter.
    let text = match label.text.as_str() {
        "◦" if &*format.font_family == "Courier New" => "o".into(),
        // Few fonts have the pictographs that a symbol font's rarer bullets stand for.
        text if label.is_bullet => text.replace(|sign| sign >= '\u{1F300}', "•"),
        _ => label.text.clone(),
    };
    let look = Look {
        change: content
            .change
            .filter(|change| change.kind != ChangeKind::Format),
        ..Look::plain(format)
    };
    let suffix = label.suffix.map(|suffix| match suffix {
        '\t' => Piece::Tab,
        _ => Piece::Text(" ".into()),
    });
    let pieces = [Piece::Label(text)].into_iter().chain(suffix);
    let spans = pieces.map(|piece| Span {
        piece,
        look: look.clone(),
        node: None,
        offset: 0,
    });
    content.spans.splice(..0, spans);
}

/// Text in a symbol font as Unicode, and a stored line end as the space that Word shows.
fn readable<'a>(text: &'a str, font: &str) -> Cow<'a, str> {
    let is_symbolic = symbols::is_symbolic(font);
    if !is_symbolic && memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
        return text.into();
    }
    let shown = text.chars().map(|character| match character {
        '\n' | '\r' => ' ',
        _ => symbols::to_unicode(font, character),
    });
    Cow::Owned(shown.collect())
}
