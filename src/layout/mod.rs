//! Pages as Word lays them out.
#![allow(dead_code)]

mod anchor;
pub mod display;
mod host;

use rustc_hash::FxHashMap;

use crate::error::Warnings;
use display::{Heading, Page, Place};

pub struct Layout {
    /// At least one.
    pub pages: Vec<Page>,
    pub headings: Vec<Heading>,
    pub bookmarks: FxHashMap<String, Place>,
    pub warnings: Warnings,
}
