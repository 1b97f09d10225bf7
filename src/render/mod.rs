//! A document as HTML, Markdown or a PDF. `content` decides what there is to see; each output decides how it looks.
//!
//! Nothing vanishes silently: what an output cannot show gives a warning.

mod flow;
mod html;
mod markdown;
mod paint;

use std::time::SystemTime;

use crate::document::Document;
use crate::document::view::View;
use crate::warning::Warnings;
pub use flow::flow_pdf;
pub use html::html;
pub use markdown::markdown;
pub use paint::{PdfOptions, Standard, page_png, pages_pdf};

pub struct Options {
    /// In place of the document's own.
    pub title: Option<String>,
    pub view: View,
    pub now: SystemTime,
    /// For the flow PDF: just the changed and commented clauses.
    pub changed_only: bool,
}

pub struct Rendered {
    pub bytes: Vec<u8>,
    pub pages: Option<usize>,
    pub warnings: Warnings,
    /// What goes beside it, each by its path from there.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Options {
    fn title(&self, document: &Document) -> String {
        let title = self.title.clone().or_else(|| document.metadata().title);
        title.unwrap_or_else(|| "Document".into())
    }
}
