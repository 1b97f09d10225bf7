//! DraftAgent: an MCP server that reads, edits, redlines and renders Word documents.

#![forbid(unsafe_code)]

mod cache;
mod check;
mod clauses;
mod cli;
mod compare;
mod compose;
mod content;
mod document;
#[cfg(feature = "drafts")]
mod drafts;
mod edit;
mod error;
mod fonts;
mod inspect;
mod layout;
mod limits;
mod markdown;
mod mcp;
mod metafile;
mod opening;
mod ops;
mod package;
mod progress;
mod records;
mod render;
mod resolve;
mod sanitize;
mod schema;
mod select;
mod session;
mod svg;
mod template;
mod text;
mod tools;
mod units;
mod warning;
mod workspace;
mod xml;

pub use cli::{run, run_with};
pub use limits::STACK;
pub use tools::CustomTool;
