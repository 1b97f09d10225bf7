//! What a caller is told of a document: its elements, lines, statistics, changes and comment threads.

pub mod changed;
pub mod changes;
pub mod details;
pub mod elements;
mod formats;
pub mod lines;
pub mod overview;
pub mod places;
mod rounds;
pub mod table;
pub mod threads;

/// The most characters that are quoted of a comment's anchor or of a change.
const LONGEST_QUOTE: usize = 500;

pub mod wording;
