//! What a batch says of itself. A reply cannot list ten thousand files, so those that need attention come first.

use serde::Serialize;

use super::Job;
use super::job::Made;
use crate::error::{Code, Error, Result, excerpt};
use crate::session::output::{Delivery, Output};
use crate::template::loosely;
use crate::tools::{Budget, USUAL_REPLY, json_size};
use crate::warning::{Warn, Warnings};
use crate::workspace::folder::Name;

const MOST_UNFILLED: usize = 20;

#[derive(Serialize)]
struct Failure {
    code: Code,
    message: String,
    hint: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Failure {
            code: error.code(),
            hint: excerpt(&error.hint, 600),
            message: error.diagnostic.message,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    input_file: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_file: Option<Name>,
    /// Of each operation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    counts: Vec<usize>,
    /// Why it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    unchanged: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unfilled: Vec<String>,
    #[serde(skip_serializing_if = "Warnings::is_empty")]
    warnings: Warnings,
}

impl Outcome {
    fn urgency(&self) -> u8 {
        match self {
            Outcome { error: Some(_), .. } => 3,
            _ if !self.unfilled.is_empty() || !self.warnings.is_empty() => 2,
            _ => u8::from(self.unchanged.is_some()),
        }
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    written: usize,
    unchanged: usize,
    failed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    combined: Option<Delivery>,
    #[serde(skip_serializing_if = "Option::is_none")]
    combined_error: Option<Failure>,
    results: Vec<Outcome>,
    #[serde(skip_serializing_if = "Warnings::is_empty")]
    pub warnings: Warnings,
    /// The names of values that no record so far had a place for.
    #[serde(skip)]
    unused: Option<Vec<String>>,
}

impl Tally {
    pub(super) fn add(&mut self, job: &Job, output: Option<&Output>, made: Result<Made>) {
        let mut outcome = Outcome {
            input_file: job.input.clone(),
            record: job.record.map(|(number, _)| number),
            output_file: None,
            counts: Vec::new(),
            unchanged: None,
            error: None,
            unfilled: Vec::new(),
            warnings: Warnings::default(),
        };
        match made {
            Err(error) => {
                self.failed += 1;
                outcome.error = Some(error.into());
            }
            Ok(Made {
                unchanged: Some(reason),
                ..
            }) => {
                self.unchanged += 1;
                outcome.unchanged = Some(excerpt(&reason, 200));
            }
            Ok(Made {
                mut warnings, done, ..
            }) => {
                self.written += 1;
                // These are the same for every file.
                self.warnings
                    .extend(warnings.take(&[Warn::FontSubstituted, Warn::SectionUnset]));
                (outcome.output_file, outcome.warnings) =
                    (output.map(|own| own.name.clone()), warnings);
                outcome.counts = done.counts;
                if let Some(mut filled) = done.filled {
                    self.unused
                        .get_or_insert_with(|| filled.unused.clone())
                        .retain(|name| filled.unused.contains(name));
                    filled.unfilled.truncate(MOST_UNFILLED);
                    outcome.unfilled = filled.unfilled;
                }
            }
        }
        self.results.push(outcome);
    }

    /// `columns` are the values that name the outputs.
    pub(super) fn summary<'c>(
        mut self,
        combined: Option<Result<Option<Delivery>>>,
        columns: impl Iterator<Item = &'c str>,
    ) -> Self {
        match combined {
            Some(Ok(delivery)) => self.combined = delivery,
            Some(Err(error)) => self.combined_error = Some(error.into()),
            None => {}
        }
        let (columns, mut unused) = (
            Vec::from_iter(columns.map(loosely)),
            self.unused.take().unwrap_or_default(),
        );
        unused.retain(|name| !columns.contains(&loosely(name)));
        if !unused.is_empty() {
            self.warnings.add(
                Warn::ValueUnused,
                format!(
                    "No output has these values: {}.",
                    excerpt(&unused.join(", "), 600)
                ),
            );
        }
        let (total, mut budget) = (self.results.len(), Budget(USUAL_REPLY / 2));
        let mut numbered: Vec<(usize, Outcome)> = std::mem::take(&mut self.results)
            .into_iter()
            .enumerate()
            .collect();
        numbered.sort_by_key(|(_, own)| std::cmp::Reverse(own.urgency()));
        numbered.truncate(
            numbered
                .iter()
                .take_while(|(_, own)| budget.spend(json_size(own)))
                .count()
                .max(1),
        );
        numbered.sort_by_key(|(position, _)| *position);
        if numbered.len() < total {
            self.warnings.add(Warn::ResultsShortened, format!("{} of the {total} results are listed: failures first, then those with warnings.", numbered.len()));
        }
        Tally {
            results: numbered.into_iter().map(|(_, own)| own).collect(),
            ..self
        }
    }
}
