//! The spans of one paragraph as pieces of Markdown.

use super::Writer;
use crate::content::tree::Passage;
use crate::content::{ChangeKind, Destination, Picture, Piece as Shown, Span, byline};
use crate::document::equation;
use crate::document::view::View;
use crate::markdown::{Atom, CODE_STYLES, Change, Holder, Marks, Piece, fragment};
use crate::package::picture::Encoded;
use crate::resolve::labels::Labels;
use crate::text::outline::{Item, Outline, Story};
use crate::warning::Warn;

/// A small file can crop one large picture in many ways.
const MOST_PICTURE_BYTES: usize = 256 << 20;

pub fn plain_text<'p>(piece: &'p Shown) -> &'p str {
    match piece {
        Shown::Tab => "\t",
        Shown::LineBreak => "\n",
        Shown::PageBreak => " ",
        Shown::NoteNumber(..) => "",
        other => other.text(),
    }
}

impl<'a> Writer<'a> {
    /// A link within the document can lead only to a heading.
    fn address(&mut self, destination: &Destination) -> Option<String> {
        let name = match destination {
            Destination::Address(address) => return Some(address.clone()),
            Destination::Bookmark(name) => name,
        };
        let (document, view, styles) =
            (self.reader.document, self.reader.view, &self.reader.styles);
        let fragments = self.fragments.get_or_insert_with(|| {
            let labels = Labels::of(document, view);
            let heading = |own: crate::document::bookmarks::Bookmark<'a>| {
                let paragraph = view.paragraph(own.start.host()?)?;
                styles.heading_level(document.node(paragraph.mark), view)?;
                let label = labels.get(paragraph.mark).map_or("", |label| &label.text);
                Some((
                    own.name,
                    fragment(&format!(
                        "{label} {}",
                        paragraph.text(document, view).replace('\t', " ")
                    )),
                ))
            };
            document.bookmarks().filter_map(heading).collect()
        });
        fragments.get(&**name).cloned()
    }

    fn file(&mut self, picture: &Picture) -> Option<String> {
        let part = picture.part.as_ref()?;
        let key = format!("{part} {:?}", picture.crop);
        if !self.sources.contains_key(&key)
            && self
                .files
                .iter()
                .map(|(_, bytes)| bytes.len())
                .sum::<usize>()
                < MOST_PICTURE_BYTES
        {
            let Encoded { bytes, format, .. } = Encoded::read(&self.reader.document.package, part)
                .and_then(|whole| whole.shown(picture.crop))
                .ok()?;
            let name = format!(
                "{}/image{}.{}",
                self.folder,
                self.files.len() + 1,
                format.extensions_str()[0]
            );
            self.sources.insert(
                key.clone(),
                name.replace('%', "%25")
                    .replace(' ', "%20")
                    .replace('#', "%23")
                    .replace('?', "%3F"),
            );
            self.files.push((name, bytes));
        }
        self.sources.get(&key).cloned()
    }

    fn picture(&mut self, picture: &Picture) -> Atom {
        let document = self.reader.document;
        if let Some(chart) = picture.figure.chart(document) {
            let row = |cells: Vec<_>| cells.iter().map(ToString::to_string).collect();
            self.tables
                .push(chart.rows(document).into_iter().map(row).collect());
            return Atom::Text(
                chart
                    .title()
                    .map_or("[chart]".into(), |title| format!("[chart: {title}]")),
            );
        }
        match self.file(picture) {
            Some(source) => Atom::Picture {
                description: picture.description.to_owned(),
                source,
                title: String::new(),
            },
            None => {
                self.reader.warnings.add(Warn::PictureOmitted, "A placeholder stands for each diagram, and each picture that is linked, damaged or in a format such as EMF.");
                Atom::Text(picture.placeholder())
            }
        }
    }

    fn atom(&mut self, span: &Span<'a>, change: Option<Change>) -> Atom {
        match (&span.piece, span.node) {
            (_, Some(node)) if node.is_equation() => {
                let is_deleted = change == Some(Change::Deleted);
                Atom::Equation {
                    latex: equation::shown_latex(node, self.reader.view, is_deleted),
                    is_display: node.is_display_equation(),
                }
            }
            (Shown::NoteReference(note, _), _) => Atom::Note(self.note_label(*note).to_string()),
            (Shown::Picture(picture), _) => self.picture(picture),
            (Shown::Tab, _) => Atom::Text(" ".into()),
            (piece, _) => Atom::Text(plain_text(piece).to_owned()),
        }
    }

    pub(super) fn pieces(&mut self, passage: &Passage<'a>, with_label: bool) -> Vec<Piece> {
        let (document, view, mut pieces) = (self.reader.document, self.reader.view, Vec::new());
        let plain = Marks::of(
            &self
                .reader
                .styles
                .plain_run(document.node(passage.paragraph.mark), view),
        );
        let spans = &passage.content.spans;
        let label = if with_label {
            0
        } else {
            spans.iter().take_while(|span| span.node.is_none()).count()
        };
        for linked in spans[label..].chunk_by(|one, next| one.look.link == next.look.link) {
            let link = linked[0].look.link.as_deref();
            let address = link
                .filter(|_| {
                    linked.iter().any(|span| {
                        !plain_text(&span.piece).trim().is_empty()
                            || matches!(span.piece, Shown::Picture(_))
                    })
                })
                .and_then(|own| self.address(own));
            pieces.extend(
                address
                    .clone()
                    .map(|own| Piece::plain(Atom::Open(Holder::Link(own)))),
            );
            for span in linked {
                let change = span.look.change.and_then(|own| match own.kind {
                    ChangeKind::Insertion => Some(Change::Inserted),
                    ChangeKind::Deletion => Some(Change::Deleted),
                    ChangeKind::Format => None,
                });
                let atom = self.atom(span, change);
                let run = span.node.and_then(|own| own.parent()).filter(|_| {
                    matches!(span.piece, Shown::Text(_) | Shown::Tab)
                        && matches!(atom, Atom::Text(_))
                });
                let marks = run.map(|run| {
                    Marks::of_run(
                        &span.look.format,
                        plain,
                        link.is_some(),
                        self.reader.styles.is_named(run, view, &CODE_STYLES),
                    )
                });
                Piece {
                    atom,
                    marks: marks.unwrap_or_default(),
                    change,
                }
                .join(&mut pieces);
            }
            pieces.extend(address.map(|_| Piece::plain(Atom::Close)));
        }
        for &(thread, _) in &passage.content.threads {
            for (comment, _) in self.reader.thread(thread) {
                let outline = Outline::within(
                    document,
                    Item::Story(Story::TextBox, comment.node.id()),
                    View::Final,
                );
                let lines: Vec<String> = outline
                    .paragraphs()
                    .map(|(_, own)| own.text(document, View::Final))
                    .collect();
                let said = lines.join(" ").replace(crate::text::OBJECT, "");
                Piece::plain(Atom::Text(format!(
                    " [{} commented: {}]",
                    byline(comment.author(), comment.date()),
                    said.trim()
                )))
                .join(&mut pieces);
            }
        }
        pieces
    }
}
