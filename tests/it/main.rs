//! Integration tests: they drive the real binary, on small documents that they build.

mod blocks;
mod catalog;
mod files;
mod inspect;
mod labels;
mod laws;
mod protocol;
mod render;
mod revisions;
mod support;
mod words;
mod formatting;
mod lists;
mod tables;
