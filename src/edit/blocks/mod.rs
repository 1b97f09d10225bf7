//! Edits of whole paragraphs and tables, and of the stories that hold them.

pub(super) mod copy;
pub(super) mod deletion;
pub(super) mod gap;
pub(super) mod handover;
pub(super) mod insertion;
pub(super) mod moves;
pub(super) mod stories;
mod watermark;
