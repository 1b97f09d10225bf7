//! What content refers to: styles, lists and the file's properties.

mod defaults;
pub mod labels;
mod metadata;
pub mod numbering;
mod styles;
