//! A paragraph as a line of a reply: its id, where it is, its label and its text.

use std::ops::Range;
use std::rc::Rc;

use super::wording::{TextFormat, Wording};
use crate::document::Document;
use crate::document::grid::Grids;
use crate::document::ids::ParaId;
use crate::document::revision::Moment;
use crate::document::view::View;
use crate::resolve::labels::Labels;
use crate::resolve::notes::NoteNumbers;
use crate::resolve::styles::Styles;
use crate::text::figures::FigureText;
use crate::text::outline::{Item, Outline, Story};

pub struct Lines<'d> {
    document: &'d Document,
    view: View,
    pub outline: Rc<Outline>,
    labels: Rc<Labels>,
    styles: Styles<'d>,
    notes: NoteNumbers,
    grids: Grids,
    wording: Wording<'d>,
}

impl<'d> Lines<'d> {
    pub fn new(document: &'d Document, view: View, format: TextFormat) -> Self {
        Lines {
            document,
            view,
            outline: Outline::of(document, view),
            labels: Labels::of(document, view),
            styles: Styles::new(document),
            notes: NoteNumbers::of(document, view),
            grids: Grids::new(view),
            wording: Wording::new(document, view, format),
        }
    }

    /// For the paragraph at this position in the outline, with these bytes of its text. `…` stands for the others.
    pub fn line(&mut self, position: usize, range: Range<usize>) -> String {
        let (document, view) = (self.document, self.view);
        let Item::Paragraph(paragraph) = &self.outline.entries[position].item else {
            return String::new();
        };
        let heading = self
            .styles
            .heading_level(document.node(paragraph.mark), view)
            .map(|level| format!("(h{level}) "))
            .unwrap_or_default();
        let label = self
            .labels
            .get(paragraph.mark)
            .filter(|label| !label.text.is_empty())
            .map(|label| format!("{}\t", label.text))
            .unwrap_or_default();
        let place = place_tags(
            document,
            &self.outline,
            position,
            &self.notes,
            &mut self.grids,
        );
        let [before, after] =
            [range.start > 0, range.end < usize::MAX].map(|is_cut| if is_cut { "…" } else { "" });
        let (id, text) = (
            document.paragraph_id(paragraph, view),
            self.wording.of(paragraph, range),
        );
        one_line(&format!(
            "[{id}] {place}{heading}{label}{before}{text}{after}"
        ))
    }

    /// A line for each drawing with words in the paragraph at this position. Each starts with a line break.
    pub fn figure_lines(&self, position: usize) -> String {
        let (document, view) = (self.document, self.view);
        let Item::Paragraph(paragraph) = &self.outline.entries[position].item else {
            return String::new();
        };
        let line = |text: &Rc<FigureText>| {
            let is_only_in = |own: View, other: View| {
                view == View::Markup
                    && own.reaches(document.node(text.drawing))
                    && !other.reaches(document.node(text.drawing))
            };
            let words = match one_line(&text.line()) {
                words if is_only_in(View::Final, View::Original) => format!("{{++{words}++}}"),
                words if is_only_in(View::Original, View::Final) => format!("{{--{words}--}}"),
                words => words,
            };
            format!(
                "\n({} in {}) {words}",
                text.kind,
                document.paragraph_id(paragraph, view)
            )
        };
        paragraph
            .figure_texts(document, view)
            .iter()
            .map(line)
            .collect()
    }
}

/// The story, and the innermost cell, that a paragraph is in.
fn place_tags(
    document: &Document,
    outline: &Outline,
    position: usize,
    notes: &NoteNumbers,
    grids: &mut Grids,
) -> String {
    let story = outline
        .lineage(position)
        .find_map(|entry| match entry.item {
            Item::Story(Story::Body, _) => Some(String::new()),
            Item::Story(story @ (Story::Footnote | Story::Endnote), note) => Some(format!(
                "({} {}) ",
                story.name(),
                notes.get(note).unwrap_or("*")
            )),
            Item::Story(story, _) => Some(format!("({}) ", story.name())),
            _ => None,
        });
    let cell = match outline
        .lineage(position)
        .skip(1)
        .take(3)
        .collect::<Vec<_>>()[..]
    {
        [cell, row, table] if matches!(cell.item, Item::Cell(_)) => {
            let grid = grids.of(document.node(table.item.node()));
            let column = grid.rows[row.index]
                .cells
                .iter()
                .find(|found| found.node == cell.item.node())
                .map_or(cell.index, |found| found.columns.start);
            format!("(table, row {}, col {}) ", row.index + 1, column + 1)
        }
        _ => String::new(),
    };
    story.unwrap_or_default() + &cell
}

/// Text for a line of its own.
pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
        .replace('\r', "\\r")
        .replace('\u{C}', "\\f")
}

/// ` paraId X, DATE`, as far as they are known.
pub fn whereabouts(
    paragraph: Option<ParaId>,
    moment: Option<Moment>,
    state: Option<&str>,
) -> String {
    let facts: Vec<String> = [
        paragraph.map(|id| format!("paraId {id}")),
        moment.map(|moment| one_line(moment.listed())),
        state.map(str::to_owned),
    ]
    .into_iter()
    .flatten()
    .collect();
    format!(" {}", facts.join(", ")).trim_end().to_owned()
}
