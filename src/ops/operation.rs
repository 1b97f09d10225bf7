//! What every operation is, and what it reports.

use crate::document::Document;
use serde::Serialize;

use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::Result;
use crate::select::ids;
use crate::xml::NodeId;

pub trait Operation {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome>;

    /// Whether it is tracked whatever its batch is.
    fn always_tracks(&self) -> bool {
        false
    }

    /// Refuses a finished batch whose result breaks what this operation promised.
    fn confirm(&self, _finished: &Document) -> Result<()> {
        Ok(())
    }
}

/// How many things an operation changed, and the ids of what it changed or made.
#[derive(Debug, Default)]
pub struct Outcome {
    pub count: usize,
    pub ids: Vec<String>,
    /// Of the operation's `comment`.
    pub comment_id: Option<i64>,
    pub report: Option<Report>,
}

/// What some operations have to say besides.
#[derive(Debug, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Report {
    Replaced {
        skipped: usize,
        /// The first few of them, in their surroundings.
        skipped_at: Vec<String>,
    },
    Filled {
        unfilled: Vec<String>,
    },
    Redacted {
        /// They are not read.
        pictures: usize,
    },
    Sanitized {
        removed: std::collections::BTreeMap<crate::sanitize::Trace, usize>,
        pending_changes: usize,
        /// The sensitivity labels that remain.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        labels: Vec<String>,
    },
}

impl Outcome {
    /// Of paragraphs, tables, rows or cells.
    pub(super) fn of(editor: &Editor, nodes: &[NodeId]) -> Self {
        Outcome {
            count: nodes.len(),
            ids: nodes
                .iter()
                .map(|node| ids::element_id(&editor.document, *node))
                .collect(),
            ..Outcome::default()
        }
    }

    /// Adds that of the same operation for another target.
    pub(super) fn extend(&mut self, more: Outcome) {
        self.count += more.count;
        self.ids.extend(more.ids);
        self.comment_id = self.comment_id.or(more.comment_id);
        match (&mut self.report, more.report) {
            (
                Some(Report::Replaced { skipped, .. }),
                Some(Report::Replaced { skipped: more, .. }),
            ) => *skipped += more,
            (own, more) => *own = own.take().or(more),
        }
    }

    pub(super) fn add(&mut self, editor: &Editor, paragraph: &Paragraph, count: usize) {
        self.count += count;
        self.ids.push(
            editor
                .document
                .paragraph_id(paragraph, View::Final)
                .to_string(),
        );
    }
}
