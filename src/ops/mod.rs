//! The operations of `document_transform`. Each is a schema file and a struct, thin over the primitives in `edit`.

mod blocks;
mod catalog;
mod cells;
mod comments;
pub mod docket;
pub mod fields;
mod figures;
pub mod following;
pub mod formatting;
mod items;
mod lists;
mod operation;
mod package;
mod references;
mod renumbering;
mod restyling;
pub mod revisions;
mod sections;
pub mod stale;
mod styles;
mod synonyms;
mod tables;
mod template;
pub mod words;

pub use catalog::{CATALOG, Entry, Specification, Step, decode_blocks, decode_page_setup, find};
pub use operation::{Operation, Report};
pub use words::warn_of_capitals;
