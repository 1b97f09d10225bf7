//! A document's text: the one walker, the outline that it yields, and matching and comparing words.
//!
//! A tab is `\t`, a line break `\n`, a page or column break `\f`, and a drawing or note reference
//! U+FFFC. Offsets are bytes here, and become Unicode scalars only in results.

pub mod autonumber;
pub mod blanks;
pub mod boundaries;
mod capitals;
pub mod changes;
pub mod diff;
pub mod fields;
pub mod figures;
pub mod inline;
mod joined;
pub mod matcher;
pub mod outline;

pub mod ranges;

/// Stands for a drawing or a note reference.
pub const OBJECT: char = '\u{FFFC}';
pub const PAGE_BREAK: char = '\u{C}';
