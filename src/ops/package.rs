//! Operations on the file as a whole, for which Word has no tracked changes.

use crate::document::Document;
use crate::document::people::is_plain_name;
use crate::document::protection::Allowed;
use crate::error::excerpt;
use crate::sanitize::redaction::{Redacted, Redaction};
use std::collections::BTreeMap;

use serde::Deserialize;

use super::operation::{Operation, Outcome, Report};
use crate::document::metadata::Property;
use crate::edit::Editor;
use crate::error::{Code, Result};
use crate::sanitize::{Trace, sanitize, sensitivity_labels};
use crate::text::changes::{census, real_changes};
use crate::warning::Warn;

#[derive(Deserialize)]
pub struct SetProperties {
    values: BTreeMap<Property, String>,
}

impl Operation for SetProperties {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.values.is_empty() {
            return Err(
                Code::InvalidArguments.error("`values` is empty", "Send at least one property.")
            );
        }
        self.values
            .iter()
            .try_for_each(|(property, value)| editor.set_property(*property, value))?;
        Ok(Outcome {
            count: self.values.len(),
            ..Outcome::default()
        })
    }
}

#[derive(Deserialize)]
pub struct Sanitize {
    properties: Option<Vec<Trace>>,
}

impl Operation for Sanitize {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let traces = self
            .properties
            .as_deref()
            .filter(|named| !named.is_empty())
            .unwrap_or(&Trace::USUAL);
        let removed = sanitize(editor, traces)?;
        let pending = real_changes(&editor.document);
        let (pending_changes, whose) = (pending.len(), census(&pending));
        if pending_changes > 0 {
            editor.warnings.add(Warn::ChangesPending, format!("{whose} The reader will see what they delete. To settle them, put acceptChanges or rejectChanges first."));
        }
        Ok(Outcome {
            count: removed.values().sum(),
            report: Some(Report::Sanitized {
                removed,
                pending_changes,
                labels: sensitivity_labels(&editor.document),
            }),
            ..Outcome::default()
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Redact {
    terms: Vec<String>,
    replace_with: Option<String>,
}

impl Redact {
    fn redaction(&self) -> Result<Redaction> {
        Redaction::new(
            &self.terms,
            self.replace_with.as_deref().unwrap_or("[REDACTED]"),
        )
    }
}

impl Operation for Redact {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let Redacted {
            count,
            pictures,
            unseen,
        } = self.redaction()?.apply(editor)?;
        if pictures > 0 {
            editor.warnings.add(Warn::PicturesNotRead, format!("Pictures are not read, and the file has {pictures}. Look at the pages for a logo or a scan."));
        }
        if !unseen.is_empty() {
            editor.warnings.add(
                Warn::NoChange,
                format!(
                    "These terms are nowhere in the file, so check their spelling: {}.",
                    excerpt(&unseen.join(", "), 300)
                ),
            );
        }
        Ok(Outcome {
            count,
            report: Some(Report::Redacted { pictures }),
            ..Outcome::default()
        })
    }

    fn confirm(&self, finished: &Document) -> Result<()> {
        self.redaction()?.confirm(finished)
    }
}

#[derive(Deserialize)]
pub struct RenameAuthor {
    from: String,
    to: String,
}

impl Operation for RenameAuthor {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let to = self.to.trim();
        if to.is_empty() || !is_plain_name(to) {
            return Err(Code::InvalidArguments.error(
                "`to` is empty, over 255 characters, or has a control character",
                "Send a plain name.",
            ));
        }
        match editor.document.rename_author(&self.from, to) {
            0 => Err(Code::NoMatch.error(
                format!("nothing is by `{}`", excerpt(&self.from, 80)),
                format!(
                    "The authors of changes and comments are: {}.",
                    excerpt(&editor.document.authors().join(", "), 500)
                ),
            )),
            count => Ok(Outcome {
                count,
                ..Outcome::default()
            }),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetProtection {
    track_changes: Option<bool>,
    restrict: Option<Allowed>,
}

impl Operation for SetProtection {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.track_changes.is_none() && self.restrict.is_none() {
            return Err(Code::InvalidArguments
                .error("`trackChanges` or `restrict` is needed", "Say what to set."));
        }
        let before = editor.document.version();
        self.restrict
            .map_or(Ok(()), |allowed| editor.document.restrict(allowed))?;
        self.track_changes
            .map_or(Ok(()), |is_on| editor.document.set_tracking(is_on))?;
        let is_changed = editor.document.version() != before;
        if !is_changed {
            editor
                .warnings
                .add(Warn::NoChange, "The document had that protection already.");
        }
        Ok(Outcome {
            count: is_changed.into(),
            ..Outcome::default()
        })
    }
}
