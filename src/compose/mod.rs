//! New content, built to look like its surroundings: blocks, Markdown and blank files.

pub mod blank;
pub mod blocks;
mod borrowing;
pub mod captions;
pub mod figures;
mod joining;
pub mod look;
pub mod markdown;
pub mod paragraphs;
mod peers;
pub mod references;
pub mod report;
pub mod rewording;
pub mod room;
pub mod run_in;
mod sections;
pub mod stories;
mod tables;
pub mod tabs;
pub mod words;
