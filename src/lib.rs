//! DraftAgent: an MCP server that reads, edits, redlines and renders Word documents.

#![forbid(unsafe_code)]

mod cache;
mod cli;
mod compare;
mod content;
mod document;
#[cfg(feature = "drafts")]
mod drafts;
mod edit;
mod error;
mod fonts;
mod layout;
mod limits;
mod mcp;
mod ops;
mod package;
mod progress;
mod render;
mod resolve;
mod schema;
mod text;
mod tools;
mod units;
mod workspace;
mod xml;

pub use cli::{run, run_with};
pub use tools::CustomTool;
