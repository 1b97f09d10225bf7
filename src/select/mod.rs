//! Naming things in a document: selectors, the targets that they find, and quoted words within those.

mod closings;
mod drawings;
mod extent;
mod horizon;
pub mod ids;
pub mod item_extent;
pub mod labels;
pub mod passages;
pub mod search;
pub mod selector;
mod shifts;
pub mod target;
