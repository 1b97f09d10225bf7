//! Edits within a paragraph: its words, and the fields, links, controls, notes and pictures among them.

pub mod arrange;
mod bindings;
mod bookmarks;
pub mod controls;
mod drawings;
pub(super) mod fields;
pub mod live;
pub mod look;
pub mod notes;
pub mod pictures;
pub mod pieces;
mod pins;
mod placement;
mod retraction;
pub mod rewrite;
pub(super) mod runs;
pub(super) mod splice;
mod words;
