//! DraftAgent: an MCP server that reads, edits, redlines and renders Word documents.

mod cache;
mod document;
mod error;
mod fonts;
mod limits;
mod package;
mod render;
mod resolve;
mod text;
mod units;
mod xml;
