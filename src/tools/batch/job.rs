//! One file or one record of a batch, on a worker's thread.

use serde_json::Value;

use crate::document::{Container, Document};
use crate::edit::{Authorship, Editor};
use crate::error::{Result, excerpt};
use crate::ops::Step;
use crate::render::Rendered;
use crate::session::output::{Format, Output};
use crate::session::workers::Worker;
use crate::session::{Edited, Session};
use crate::template::{self, Filled, Values};
use crate::tools::transform;
use crate::warning::{Warn, Warnings};
use crate::workspace::folder::Name;
use crate::workspace::{Checkout, Seen};

/// What all the jobs of a batch share.
pub struct Work<'w> {
    pub operations: &'w [Value],
    pub author: Option<&'w str>,
    pub track: Option<bool>,
    pub is_dry: bool,
    pub is_combined: bool,
}

#[derive(Default)]
pub struct Done {
    pub filled: Option<Filled>,
    /// Of each operation.
    pub counts: Vec<usize>,
}

pub struct Made {
    pub input: Seen,
    /// Every file that it draws on.
    pub sources: Vec<Name>,
    /// Why nothing changed, if nothing did.
    pub unchanged: Option<String>,
    pub content: Option<Rendered>,
    /// The result as a Word file, for the combined one.
    pub whole: Option<Vec<u8>>,
    pub done: Done,
    pub warnings: Warnings,
}

const ALL_OR_NONE: &str = "A file gets all the operations or none, so send one that fits only some files in a call of its own.";

fn edit(editor: &mut Editor, record: Option<&Values>, steps: &[Step]) -> Result<Done> {
    let mut filled = record
        .map(|values| template::fill(editor, values))
        .transpose()?;
    if filled.as_ref().is_some_and(|own| !own.is_matched) {
        return Err(template::mismatch(editor.document.before()));
    }
    let empty = record.map(|values| template::emptied(editor.document.before(), values));
    if let Some(names) = empty.filter(|own| !own.is_empty()) {
        editor.warnings.add(
            Warn::ValueEmpty,
            format!(
                "The template has places for these, which are empty in the record: {}.",
                excerpt(&names.join(", "), 200)
            ),
        );
    }
    let counts = transform::run(editor, steps)?
        .iter()
        .map(|own| own.count)
        .collect();
    if let Some(filled) = filled.as_mut().filter(|_| !steps.is_empty()) {
        template::keep_unfilled(&editor.document, &mut filled.unfilled);
    }
    crate::ops::following::follow_references(editor, false)?;
    Ok(Done { filled, counts })
}

impl Work<'_> {
    /// `None` with the reason, where no operation finds anything.
    fn edited(
        &self,
        session: &mut Session,
        source: &Checkout,
        authorship: &Authorship,
        record: Option<&Values>,
        steps: &[Step],
    ) -> Result<std::result::Result<Edited<Done>, String>> {
        let mut attempt = |steps: &[Step]| {
            session.edit(&source.document, authorship.clone(), |editor| {
                edit(editor, record, steps)
            })
        };
        match attempt(steps) {
            Err(error)
                if record.is_none()
                    && error.finds_nothing()
                    && (steps.len() == 1
                        || steps
                            .chunks(1)
                            .all(|own| attempt(own).is_err_and(|error| error.finds_nothing()))) =>
            {
                Ok(Err(error.diagnostic.message))
            }
            Err(mut error) if record.is_none() && error.finds_nothing() => {
                error.hint = format!("{ALL_OR_NONE} {}", error.hint);
                Err(error)
            }
            result => result.map(Ok),
        }
    }

    pub fn run(
        &self,
        worker: &mut Worker,
        input: &Name,
        record: Option<&Values>,
        output: Option<&Output>,
    ) -> Result<Made> {
        let (session, source) = worker.open(input)?;
        let steps = self
            .operations
            .iter()
            .cloned()
            .map(Step::decode)
            .collect::<Result<Vec<_>>>()?;
        let authorship =
            session.authorship(self.author, self.track, source.document.tracks_changes())?;
        let (document, mut warnings, done, mut unchanged): (Document, _, _, _) =
            match self.edited(session, source, &authorship, record, &steps)? {
                Ok(Edited {
                    document,
                    warnings,
                    outcome,
                }) => (document, warnings, outcome, None),
                Err(reason) => (
                    source.document.clone(),
                    Warnings::default(),
                    Done::default(),
                    Some(reason),
                ),
            };
        if unchanged.is_none() {
            steps.iter().enumerate().try_for_each(|(index, step)| {
                step.confirm(&document)
                    .map_err(|error| error.in_operation(index))
            })?;
        }
        // Another format, or another view, is a change in itself.
        let is_copy = output.is_none_or(|own| {
            own.format == Format::Docx && own.holds_document() && own.verdict().is_none()
        });
        if !steps.is_empty()
            && record.is_none()
            && is_copy
            && document.package.is_like(&source.document.package)
        {
            unchanged.get_or_insert_with(|| "the document was like that already".into());
        }
        let mut whole =
            (self.is_combined && !self.is_dry).then(|| std::io::Cursor::new(Vec::new()));
        whole
            .iter_mut()
            .try_for_each(|own| document.write(own, Container::Zip))?;
        let mut content = None;
        if let Some(output) = output.filter(|_| unchanged.is_none()) {
            session.check_output(Some(source), output)?;
            let trace = transform::trace(&steps, authorship.track);
            let trace = if record.is_some()
                && !authorship.track
                && steps.iter().all(Step::leaves_a_trace)
            {
                crate::document::protection::EditTrace::Direct
            } else {
                trace
            };
            content = (!self.is_dry)
                .then(|| session.content(source, document, &output.tracing(trace), &mut warnings))
                .transpose()?;
        }
        let workspace = session.workspace()?;
        let (input, sources) = (workspace.seen(source), workspace.folder.sources.take());
        Ok(Made {
            input,
            sources,
            unchanged,
            content,
            whole: whole.map(std::io::Cursor::into_inner),
            done,
            warnings,
        })
    }
}
