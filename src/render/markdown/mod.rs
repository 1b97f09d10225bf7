//! A Markdown file, with its pictures beside it.

mod inline;

use rustc_hash::FxHashMap;

use super::{Options, Rendered};
use crate::content::tree::{Block, Blocks, List, Passage, Table};
use crate::content::{ContentReader, Piece as Shown};
use crate::document::alignment::Alignment;
use crate::document::{Document, PartKind};
use crate::markdown::{self, Atom, CODE_BLOCK_STYLES, Piece, Setting};
use crate::warning::Warn;
use crate::xml::NodeId;

/// `folder` is the name of the one for its pictures.
pub fn markdown(document: &Document, options: &Options, folder: &str) -> Rendered {
    let mut writer = Writer {
        reader: ContentReader::new(document, options.view),
        out: String::new(),
        margin: String::new(),
        code: Vec::new(),
        tables: Vec::new(),
        folder,
        files: Vec::new(),
        sources: FxHashMap::default(),
        note_labels: FxHashMap::default(),
        fragments: None,
    };
    let mut body = Blocks::of(&writer.reader, document.body());
    while let Some(block) = body.next(&mut writer.reader) {
        writer.block(&block);
    }
    while let Some(note) = writer.reader.next_note() {
        let (marker, blocks) = (
            format!("[^{}]: ", writer.note_label(note.id())),
            writer.reader.story(note),
        );
        writer.within(&marker, 4, false, |writer| {
            blocks.iter().for_each(|block| writer.block(block))
        });
    }
    writer.end_code();
    writer.warn_of_page_stories();
    Rendered {
        bytes: writer.out.into_bytes(),
        pages: None,
        warnings: writer.reader.warnings,
        files: writer.files,
    }
}

struct Writer<'a> {
    reader: ContentReader<'a>,
    out: String,
    /// What each line starts with, in a list or a note.
    margin: String,
    /// The lines of the block of code that is being gathered.
    code: Vec<String>,
    /// The data of the charts in the latest paragraph, which follow it.
    tables: Vec<Vec<Vec<String>>>,
    folder: &'a str,
    files: Vec<(String, Vec<u8>)>,
    /// The address of each picture that has a file, by its part and its crop.
    sources: FxHashMap<String, String>,
    note_labels: FxHashMap<NodeId, usize>,
    /// For each bookmark in a heading, that heading's fragment.
    fragments: Option<FxHashMap<&'a str, String>>,
}

/// Whether Markdown can number an item with this label.
fn is_marker(label: &str) -> bool {
    label.strip_suffix(['.', ')']).is_some_and(|digits| {
        (1..10).contains(&digits.len()) && digits.bytes().all(|own| own.is_ascii_digit())
    })
}

impl<'a> Writer<'a> {
    fn note_label(&mut self, note: NodeId) -> usize {
        let next = self.note_labels.len() + 1;
        *self.note_labels.entry(note).or_insert(next)
    }

    /// A page number alone is no loss.
    fn warn_of_page_stories(&mut self) {
        let stories = [PartKind::Header, PartKind::Footer]
            .map(|kind| self.reader.page_stories(kind))
            .concat();
        let has_words = |story: &crate::xml::Node| {
            story
                .content()
                .any(|own| !own.is_field_code() && own.text().contains(char::is_alphabetic))
        };
        if stories.iter().any(has_words) {
            self.reader.warnings.add(
                Warn::ContentOmitted,
                "Markdown has no pages, so the headers and footers were left out.",
            );
        }
    }

    /// Writes the lines of one block. It follows a marker that is waiting for it, and otherwise an empty line.
    fn lines<'l>(&mut self, lines: impl IntoIterator<Item = &'l str>) {
        self.end_code();
        let mut follows_marker = !self.out.is_empty() && !self.out.ends_with('\n');
        if !self.out.is_empty() && !follows_marker {
            self.out.push('\n');
        }
        for line in lines {
            let margin = if std::mem::take(&mut follows_marker) {
                ""
            } else {
                &self.margin
            };
            self.out.extend([margin, line, "\n"]);
        }
    }

    fn end_code(&mut self) {
        let code = std::mem::take(&mut self.code).join("\n");
        if !code.trim().is_empty() {
            let fence = "`".repeat(
                code.split(|own| own != '`')
                    .map(str::len)
                    .max()
                    .unwrap_or(0)
                    .max(2)
                    + 1,
            );
            self.lines([&*fence].into_iter().chain(code.lines()).chain([&*fence]));
        }
    }

    /// Writes a marker, and then what is indented under it.
    fn within(
        &mut self,
        marker: &str,
        indent: usize,
        is_tight: bool,
        write: impl FnOnce(&mut Self),
    ) {
        self.end_code();
        if self.out.ends_with('\n') {
            self.out
                .extend([if is_tight { "" } else { "\n" }, &self.margin]);
        }
        self.out += marker;
        let outer = self.margin.len();
        self.margin += &" ".repeat(indent);
        write(self);
        self.end_code();
        self.out.extend((!self.out.ends_with('\n')).then_some('\n'));
        self.margin.truncate(outer);
    }

    fn block(&mut self, block: &Block<'a>) {
        match block {
            Block::Paragraph(passage) => self.passage(passage, true),
            Block::List(list) => self.list(list, false),
            Block::Table(table) => self.table(table),
        }
    }

    /// An item whose label Markdown cannot count, such as `9.1` or `(a)`, is a paragraph that starts with it.
    fn list(&mut self, list: &List<'a>, mut is_tight: bool) {
        for (index, item) in list.items.iter().enumerate() {
            let label = item
                .passage
                .content
                .spans
                .first()
                .map_or("", |span| span.piece.text());
            let marker = if list.kind.is_bullet {
                Some("-")
            } else {
                Some(label).filter(|own| is_marker(own))
            };
            let write = |writer: &mut Self| {
                writer.passage(&item.passage, marker.is_none());
                item.lists
                    .iter()
                    .for_each(|inner| writer.list(inner, marker.is_some()));
            };
            match marker {
                // Only a list that starts at 1 can follow a line of text directly.
                Some(marker) => self.within(
                    &format!("{marker} "),
                    marker.len() + 1,
                    is_tight && (index > 0 || marker.len() == 1 || marker.starts_with("1.")),
                    write,
                ),
                None => write(self),
            }
            is_tight = marker.is_some();
        }
    }

    fn passage(&mut self, passage: &Passage<'a>, with_label: bool) {
        let (mark, content) = (
            self.reader.document.node(passage.paragraph.mark),
            &passage.content,
        );
        let is_named = |writer: &Self, names: &[&str]| {
            writer
                .reader
                .styles
                .is_named(mark, writer.reader.view, names)
        };
        let is_plain = || {
            content.spans.iter().all(|span| {
                span.look.change.is_none()
                    && !matches!(span.piece, Shown::Picture(_) | Shown::NoteReference(..))
            })
        };
        if is_named(self, &CODE_BLOCK_STYLES) && is_plain() {
            self.code.push(
                content
                    .spans
                    .iter()
                    .map(|span| inline::plain_text(&span.piece))
                    .collect(),
            );
        } else {
            let level = content.heading.or(is_named(self, &["title"]).then_some(1));
            let start = match level {
                Some(level) => "#".repeat(level.min(6).into()) + " ",
                None if is_named(self, &["quote", "intense quote", "block text"]) => "> ".into(),
                None => String::new(),
            };
            let text = markdown::write(
                &self.pieces(passage, with_label),
                if level.is_some() {
                    Setting::Heading
                } else {
                    Setting::Paragraph
                },
            );
            if !text.is_empty() {
                self.lines([&*(start + &text)]);
            }
        }
        for rows in std::mem::take(&mut self.tables) {
            let cell = |text: &String| {
                markdown::write(&[Piece::plain(Atom::Text(text.clone()))], Setting::Cell)
            };
            let rows: Vec<Vec<String>> = rows
                .iter()
                .map(|row| row.iter().map(cell).collect())
                .collect();
            let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
            self.grid(
                rows,
                &Vec::from_iter((0..columns).map(|column| if column == 0 { "---" } else { "--:" })),
            );
        }
        passage
            .boxes
            .iter()
            .flatten()
            .for_each(|block| self.block(block));
    }

    /// Markdown has no blocks in a cell, so each paragraph there is a line.
    fn cell_lines(&mut self, blocks: &[Block<'a>], is_header: bool, lines: &mut Vec<String>) {
        for block in blocks {
            match block {
                Block::Paragraph(passage) => self.cell_line(passage, is_header, lines),
                Block::List(list) => self.cell_list(list, lines),
                Block::Table(table) => table
                    .cells
                    .iter()
                    .flatten()
                    .for_each(|cell| self.cell_lines(cell, false, lines)),
            }
        }
    }

    fn cell_list(&mut self, list: &List<'a>, lines: &mut Vec<String>) {
        for item in &list.items {
            self.cell_line(&item.passage, false, lines);
            item.lists
                .iter()
                .for_each(|inner| self.cell_list(inner, lines));
        }
    }

    fn cell_line(&mut self, passage: &Passage<'a>, is_header: bool, lines: &mut Vec<String>) {
        let mut pieces = self.pieces(passage, true);
        // A header is bold by being one.
        pieces
            .iter_mut()
            .filter(|_| is_header)
            .for_each(|piece| piece.marks = piece.marks.with(markdown::Mark::Bold, false));
        let data = self
            .tables
            .drain(..)
            .flatten()
            .map(|row| vec![Piece::plain(Atom::Text(row.join("; ")))]);
        lines.extend(
            [pieces]
                .into_iter()
                .chain(data)
                .map(|own| markdown::write(&own, Setting::Cell))
                .filter(|own| !own.is_empty()),
        );
        passage
            .boxes
            .iter()
            .for_each(|own| self.cell_lines(own, false, lines));
    }

    fn table(&mut self, Table { grid, cells, .. }: &Table<'a>) {
        let (mut rows, mut rules) = (Vec::new(), vec!["---"; grid.columns]);
        for (row, cells) in grid.rows.iter().zip(cells) {
            let mut texts = vec![String::new(); grid.columns];
            for (cell, blocks) in row
                .cells
                .iter()
                .zip(cells)
                .filter(|(cell, _)| cell.columns.start < grid.columns)
            {
                let mut lines = Vec::new();
                self.cell_lines(blocks, rows.is_empty(), &mut lines);
                if let Some(Block::Paragraph(first)) = blocks
                    .first()
                    .filter(|_| !lines.is_empty() && cell.columns.len() == 1)
                {
                    rules[cell.columns.start] = match first.content.format.alignment {
                        Alignment::Center => ":-:",
                        Alignment::Right => "--:",
                        _ => "---",
                    };
                }
                texts[cell.columns.start] = lines.join("<br>");
            }
            rows.push(texts);
        }
        self.grid(rows, &rules);
    }

    fn grid(&mut self, rows: Vec<Vec<String>>, rules: &[&str]) {
        let mut lines: Vec<String> = rows
            .iter()
            .map(|row| format!("| {} |", row.join(" | ")))
            .collect();
        if !lines.is_empty() && !rules.is_empty() {
            lines.insert(1, format!("|{}|", rules.join("|")));
            self.lines(lines.iter().map(String::as_str));
        }
    }
}
