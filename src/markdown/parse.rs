//! Markdown text as blocks of pieces, with its footnotes set apart. HTML stays text, but for a few tags.

use std::sync::LazyLock;

use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::scan::Scanned;
use super::{Atom, Holder, Mark, Marks, Piece};
use crate::error::excerpt;
use crate::warning::{Warn, Warnings};

/// Quotes and lists are a start and an end, with their blocks between.
#[derive(Debug, Clone, PartialEq)]
pub enum Block {
    Paragraph(Vec<Piece>),
    Heading(u8, Vec<Piece>),
    Code(String),
    Rule,
    /// Its first row is the header.
    Table(Vec<Alignment>, Vec<Vec<Vec<Piece>>>),
    QuoteStart,
    QuoteEnd,
    /// A numbered one has its first number.
    ListStart(Option<u64>),
    Item,
    ListEnd,
}

/// By their labels, in lower case.
pub type Notes = FxHashMap<String, Vec<Block>>;

#[derive(Default)]
pub struct Source {
    pub blocks: Vec<Block>,
    pub notes: Notes,
}

impl Block {
    /// The words of each of its paragraphs and cells.
    pub fn lines_mut(&mut self) -> Vec<&mut Vec<Piece>> {
        match self {
            Block::Paragraph(words) | Block::Heading(_, words) => vec![words],
            Block::Table(_, rows) => rows.iter_mut().flatten().collect(),
            _ => Vec::new(),
        }
    }
}

fn omit(warnings: &mut Warnings, what: &str) {
    warnings.add(Warn::ContentOmitted, format!("{what}, so it was left out."));
}

impl Source {
    /// With `keeps_lines`, a line end within a paragraph is a line break.
    pub fn parse(text: &str, keeps_lines: bool, warnings: &mut Warnings) -> Self {
        // The parser's own option would take any text between two rules for it.
        static FRONT_MATTER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?R)\A---\r?\n[\w-]+:.*\r?\n(.+\r?\n)*?---(\r?\n|\z)")
                .expect("it is a valid pattern")
        });
        let mut text = text.trim_start_matches('\u{FEFF}');
        if let Some(front) = FRONT_MATTER.find(text) {
            omit(
                warnings,
                "Front matter is not text (use setProperties for it)",
            );
            text = &text[front.end()..];
        }
        let mut source = read(&Scanned::of(text, false), keeps_lines, warnings);
        source.warn_of_uncited(warnings);
        source
    }

    fn warn_of_uncited(&mut self, warnings: &mut Warnings) {
        let mut uncited: std::collections::BTreeSet<&String> = self.notes.keys().collect();
        for piece in self.blocks.iter_mut().flat_map(Block::lines_mut).flatten() {
            if let Atom::Note(label) = &piece.atom {
                uncited.remove(&label.to_lowercase());
            }
        }
        if let Some(label) = uncited.first() {
            omit(warnings, &format!("Nothing cites the footnote [^{label}]"));
        }
    }
}

/// The words of one paragraph, and the new notes that are defined on lines after them.
pub fn words(text: &str, warnings: &mut Warnings) -> (Vec<Piece>, Notes) {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\r?\n)+\[\^[^\]\s]+\]:").expect("it is a valid pattern"));
    let (own, definitions) = text.split_at(
        DEFINITION
            .find(text)
            .map_or(text.len(), |found| found.start()),
    );
    let mut source = read(&Scanned::of(own, true), true, warnings);
    if !definitions.is_empty() {
        let rest = read(&Scanned::of(definitions, false), false, warnings);
        if !rest.blocks.is_empty() {
            omit(warnings, "Some text follows the definition of a note");
        }
        source.notes = rest.notes;
        source.warn_of_uncited(warnings);
    }
    let lines = source.blocks.iter_mut().flat_map(Block::lines_mut);
    (lines.flat_map(std::mem::take).collect(), source.notes)
}

/// What a line of HTML has outside comments, which can run over several.
fn without_comments(mut html: &str, in_comment: &mut bool) -> String {
    let mut kept = String::new();
    loop {
        let found = html.split_once(if *in_comment { "-->" } else { "<!--" });
        if !*in_comment {
            kept += found.map_or(html, |(before, _)| before);
        }
        let Some((_, rest)) = found else { return kept };
        (html, *in_comment) = (rest, !*in_comment);
    }
}

#[derive(Default)]
struct Reader {
    source: Source,
    /// The label of the note that is being defined.
    note: Option<String>,
    words: Vec<Piece>,
    /// How many of each mark are open.
    depths: [usize; Mark::ALL.len()],
    /// For each holder that is open, whether it is a link.
    holders: Vec<bool>,
    /// Where the description of each open picture starts in `words`, with its source and its title.
    pictures: Vec<(usize, String, String)>,
    rows: Vec<Vec<Vec<Piece>>>,
    alignments: Vec<Alignment>,
    code: Option<String>,
    in_comment: bool,
}

fn read(scanned: &Scanned, keeps_lines: bool, warnings: &mut Warnings) -> Source {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS;
    let (text, mut reader, mut cells_end) = (&scanned.text, Reader::default(), 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        crate::progress::tick();
        match event {
            // One tilde means "about".
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)
                if !text[range.clone()].starts_with("~~") =>
            {
                reader.text("~");
                continue;
            }
            Event::End(TagEnd::TableCell) => cells_end = range.end,
            Event::End(TagEnd::TableRow) => {
                let excess = text
                    .get(cells_end..range.end)
                    .unwrap_or("")
                    .trim_matches(['|', ' ', '\t', '\r', '\n']);
                if !excess.is_empty() {
                    omit(
                        warnings,
                        &format!(
                            "{:?} is beyond the last column of its table's header (write a | in a cell as \\|)",
                            excerpt(&scanned.restored(excess), 80)
                        ),
                    );
                }
            }
            _ => {}
        }
        match event {
            Event::SoftBreak => reader.text(if keeps_lines { "\n" } else { " " }),
            event => reader.block(event, scanned),
        }
    }
    reader.source
}

impl Reader {
    fn add(&mut self, block: Block) {
        match &self.note {
            Some(label) => self
                .source
                .notes
                .entry(label.clone())
                .or_default()
                .push(block),
            None => self.source.blocks.push(block),
        }
    }

    /// A tag that is left open ends with its paragraph.
    fn take_words(&mut self) -> Vec<Piece> {
        self.words
            .extend(self.holders.drain(..).map(|_| Piece::plain(Atom::Close)));
        self.depths = Default::default();
        std::mem::take(&mut self.words)
    }

    /// The items of a tight list have no paragraphs, so any other block ends one.
    fn end_paragraph(&mut self, next: Option<Block>) {
        let words = Some(self.take_words()).filter(|own| !own.is_empty());
        words
            .map(Block::Paragraph)
            .into_iter()
            .chain(next)
            .for_each(|block| self.add(block));
    }

    fn block(&mut self, event: Event, scanned: &Scanned) {
        match event {
            Event::Start(Tag::Paragraph | Tag::HtmlBlock | Tag::Heading { .. })
            | Event::End(TagEnd::Paragraph | TagEnd::Item) => self.end_paragraph(None),
            Event::End(TagEnd::HtmlBlock) => {
                if let Some(Piece {
                    atom: Atom::Text(last),
                    ..
                }) = self.words.last_mut()
                {
                    last.truncate(last.trim_end_matches('\n').len());
                }
                self.in_comment = false;
                self.end_paragraph(None);
            }
            Event::End(TagEnd::Heading(level)) => {
                let words = self.take_words();
                self.add(Block::Heading(level as u8, words));
            }
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_paragraph(None);
                self.code = Some(String::new());
            }
            Event::Text(text) if self.code.is_some() => {
                self.code.iter_mut().for_each(|code| *code += &text)
            }
            Event::End(TagEnd::CodeBlock) => {
                let code = scanned.restored(&self.code.take().unwrap_or_default());
                self.add(Block::Code(code.trim_end_matches('\n').to_owned()));
            }
            Event::Rule => self.end_paragraph(Some(Block::Rule)),
            Event::Start(Tag::BlockQuote(_)) => self.end_paragraph(Some(Block::QuoteStart)),
            Event::End(TagEnd::BlockQuote(_)) => self.add(Block::QuoteEnd),
            Event::Start(Tag::List(first)) => self.end_paragraph(Some(Block::ListStart(first))),
            Event::Start(Tag::Item) => self.add(Block::Item),
            Event::End(TagEnd::List(_)) => self.add(Block::ListEnd),
            Event::Start(Tag::Table(alignments)) => {
                self.end_paragraph(None);
                self.alignments = alignments;
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => self.rows.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let cell = self.take_words();
                self.rows
                    .last_mut()
                    .into_iter()
                    .zip([cell])
                    .for_each(|(row, cell)| row.push(cell));
            }
            Event::End(TagEnd::Table) => {
                let table = Block::Table(
                    std::mem::take(&mut self.alignments),
                    std::mem::take(&mut self.rows),
                );
                self.add(table);
            }
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.end_paragraph(None);
                self.note = Some(label.to_lowercase());
                self.source.notes.entry(label.to_lowercase()).or_default();
            }
            Event::End(TagEnd::FootnoteDefinition) => self.note = None,
            other => self.inline(other, scanned),
        }
    }

    fn push(&mut self, atom: Atom) {
        let marks = Mark::ALL
            .into_iter()
            .zip(self.depths)
            .fold(Marks::default(), |marks, (mark, depth)| {
                marks.with(mark, depth > 0)
            });
        let piece = Piece {
            atom,
            marks,
            change: None,
        };
        // A picture's description is no part of the words before it.
        match self.pictures.is_empty() {
            true => piece.join(&mut self.words),
            false => self.words.push(piece),
        }
    }

    fn text(&mut self, text: &str) {
        self.push(Atom::Text(text.to_owned()));
    }

    fn mark(&mut self, mark: Mark, opens: bool) {
        let depth = &mut self.depths[mark as usize];
        *depth = if opens {
            *depth + 1
        } else {
            depth.saturating_sub(1)
        };
    }

    fn scanned_text(&mut self, text: &str, scanned: &Scanned) {
        for (stretch, taken) in scanned.split(text) {
            self.text(stretch);
            let Some(taken) = taken else { continue };
            match &taken.atom {
                _ if !self.pictures.is_empty() => self.text(&taken.source),
                Atom::Close if self.holders.pop_if(|is_link| !*is_link).is_none() => {
                    self.text(&taken.source)
                }
                atom => {
                    self.holders
                        .extend(matches!(atom, Atom::Open(_)).then_some(false));
                    self.push(atom.clone());
                }
            }
        }
    }

    fn html(&mut self, html: &str, scanned: &Scanned) {
        if self.in_comment || html.contains("<!--") {
            let rest = without_comments(html, &mut self.in_comment);
            return self.scanned_text(if rest.trim().is_empty() { "" } else { &rest }, scanned);
        }
        let tag = html.trim_end().to_ascii_lowercase();
        let opens = !tag.starts_with("</");
        match &*tag {
            "<br>" | "<br/>" | "<br />" => self.text("\n"),
            "<u>" | "</u>" => self.mark(Mark::Underline, opens),
            "<sup>" | "</sup>" => self.mark(Mark::Superscript, opens),
            "<sub>" | "</sub>" => self.mark(Mark::Subscript, opens),
            _ => self.scanned_text(html, scanned),
        }
    }

    fn inline(&mut self, event: Event, scanned: &Scanned) {
        let opens = matches!(event, Event::Start(_));
        match event {
            Event::Text(text) => self.scanned_text(&text, scanned),
            Event::Html(html) | Event::InlineHtml(html) => self.html(&html, scanned),
            Event::HardBreak => self.text("\n"),
            Event::TaskListMarker(is_done) => self.text(if is_done { "☒ " } else { "☐ " }),
            Event::FootnoteReference(label) => self.push(Atom::Note(scanned.restored(&label))),
            Event::Code(code) => {
                self.mark(Mark::Code, true);
                self.text(&scanned.restored(&code));
                self.mark(Mark::Code, false);
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.mark(Mark::Bold, opens),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
                self.mark(Mark::Italic, opens)
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.mark(Mark::Strike, opens)
            }
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => self.pictures.push((
                self.words.len(),
                scanned.restored(&dest_url),
                scanned.restored(&title),
            )),
            Event::End(TagEnd::Image) => {
                let Some((start, source, title)) = self.pictures.pop() else {
                    return;
                };
                let description = super::text_of(&self.words.split_off(start));
                self.push(match self.pictures.is_empty() {
                    true => Atom::Picture {
                        description,
                        source,
                        title,
                    },
                    false => Atom::Text(description),
                });
            }
            _ if !self.pictures.is_empty() => {}
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            }) => {
                let scheme = if link_type == LinkType::Email {
                    "mailto:"
                } else {
                    ""
                };
                self.holders.push(true);
                self.push(Atom::Open(Holder::Link(
                    scheme.to_owned() + &scanned.restored(&dest_url),
                )));
            }
            Event::End(TagEnd::Link) => {
                while let Some(is_link) = self.holders.pop() {
                    self.push(Atom::Close);
                    if is_link {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
}
