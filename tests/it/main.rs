//! Integration tests: they drive the real binary, on small documents that they build.

mod blocks;
mod catalog;
mod controls;
mod drawings;
mod files;
mod formatting;
mod inspect;
mod labels;
mod laws;
mod lists;
mod pages;
mod pdf;
mod protocol;
mod render;
mod review;
mod revisions;
mod support;
mod surface;
mod tables;
mod words;
