//! Our one dialect of Markdown, read and written as a flat list of pieces. It knows no document.

mod math;
mod parse;
mod scan;
mod write;

use crate::document::alignment::VerticalAlign;
use crate::resolve::format::RunFormat;
pub use parse::{Block, Notes, Source, words};
pub use write::{Setting, write};

/// The names of the styles that mean code, within a line and as a block.
pub const CODE_STYLES: [&str; 2] = ["HTML Code", "Verbatim Char"];
pub const CODE_BLOCK_STYLES: [&str; 2] = ["HTML Preformatted", "Source Code"];

/// What the address of a picture starts with when it names one that the document has.
pub const PICTURE_SCHEME: &str = "picture:";

#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub atom: Atom,
    pub marks: Marks,
    /// Only what is written has any. Reading accepts them all.
    pub change: Option<Change>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Atom {
    Text(String),
    Equation {
        latex: String,
        is_display: bool,
    },
    /// By its label.
    Note(String),
    Picture {
        description: String,
        source: String,
        title: String,
    },
    /// Holders nest, and each is closed.
    Open(Holder),
    Close,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Holder {
    Link(String),
    /// By its token.
    Field(String),
    Control(String),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Inserted,
    Deleted,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    Bold,
    Italic,
    Strike,
    Underline,
    Superscript,
    Subscript,
    Code,
}

impl Mark {
    pub const ALL: [Mark; 7] = [
        Mark::Bold,
        Mark::Italic,
        Mark::Strike,
        Mark::Underline,
        Mark::Superscript,
        Mark::Subscript,
        Mark::Code,
    ];

    /// Whether it is written with `*` or `~`, which cannot start or end at a space.
    pub fn is_delimited(self) -> bool {
        matches!(self, Mark::Bold | Mark::Italic | Mark::Strike)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Marks(u8);

impl Marks {
    /// Those that a format shows.
    pub fn of(format: &RunFormat) -> Self {
        let shown = [
            format.bold,
            format.italic,
            format.strike || format.double_strike,
            format.underline.is_some(),
            format.vertical_align == VerticalAlign::Superscript,
            format.vertical_align == VerticalAlign::Subscript,
        ];
        Mark::ALL
            .into_iter()
            .zip(shown)
            .fold(Marks::default(), |marks, (mark, on)| marks.with(mark, on))
    }

    pub fn has(self, mark: Mark) -> bool {
        self.0 & 1 << mark as u8 != 0
    }

    pub fn with(self, mark: Mark, on: bool) -> Self {
        Marks(self.0 & !(1 << mark as u8) | u8::from(on) << mark as u8)
    }

    pub fn without(self, other: Marks) -> Self {
        Marks(self.0 & !other.0)
    }

    pub fn shared_with(self, other: Marks) -> Self {
        Marks(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Mark> {
        Mark::ALL.into_iter().filter(move |mark| self.has(*mark))
    }

    /// Those of a run that has `format`. What its paragraph's style gives, or a link's, is no emphasis.
    pub fn of_run(format: &RunFormat, plain: Marks, is_linked: bool, is_code: bool) -> Self {
        let own = Marks::of(format).without(plain);
        own.with(Mark::Underline, own.has(Mark::Underline) && !is_linked)
            .with(Mark::Code, is_code)
    }
}

impl Piece {
    pub fn plain(atom: Atom) -> Self {
        Piece {
            atom,
            marks: Marks::default(),
            change: None,
        }
    }

    pub fn text(&self) -> &str {
        match &self.atom {
            Atom::Text(text) => text,
            _ => "",
        }
    }

    /// Adds this to `pieces`, as part of the last one where that is text of the same look.
    pub fn join(self, pieces: &mut Vec<Piece>) {
        match (pieces.last_mut(), &self.atom) {
            (_, Atom::Text(text)) if text.is_empty() => {}
            (
                Some(Piece {
                    atom: Atom::Text(last),
                    marks,
                    change,
                }),
                Atom::Text(text),
            ) if (*marks, *change) == (self.marks, self.change) => *last += text,
            _ => pieces.push(self),
        }
    }
}

pub fn text_of(pieces: &[Piece]) -> String {
    pieces.iter().map(Piece::text).collect()
}

/// How many pieces the first of `pieces` takes: one, or a holder with its content and its end.
pub fn extent(pieces: &[Piece]) -> usize {
    let mut depth = 0;
    let is_last = |piece: &Piece| {
        match piece.atom {
            Atom::Open(_) => depth += 1,
            Atom::Close => depth -= 1,
            _ => {}
        }
        depth <= 0
    };
    pieces
        .iter()
        .position(is_last)
        .map_or(pieces.len(), |last| last + 1)
}

/// The `#fragment` by which Markdown's readers know a heading.
pub fn fragment(title: &str) -> String {
    let is_dropped = |character: char| !character.is_alphanumeric() && !"-_".contains(character);
    format!(
        "#{}",
        title
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(is_dropped, "")
    )
}

#[cfg(test)]
mod tests;
