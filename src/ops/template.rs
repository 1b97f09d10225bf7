//! `fillTemplate`.

use serde::Deserialize;

use super::operation::{Operation, Outcome, Report};
use crate::edit::Editor;
use crate::error::{Code, Result, excerpt};
use crate::template::{self, Values};
use crate::warning::Warn;

const MOST_LISTED: usize = 200;

#[derive(Deserialize)]
pub struct FillTemplate {
    pub values: Values,
}

impl Operation for FillTemplate {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let mut filled = template::fill(editor, &self.values)?;
        if !filled.is_matched {
            return Err(template::mismatch(editor.document.before()));
        }
        let unused = excerpt(&filled.unused.join(", "), 600);
        if !unused.is_empty() && editor.document.continued_input().is_some() {
            return Err(Code::NoMatch.error(
                format!("an earlier call with these two files has filled this output, which has no place left for: {unused}"),
                "To fill the template anew, send `fresh: true` or another `outputFile`. To add to that fill, leave those values out.",
            ));
        }
        let advice = match filled.unused.iter().any(|own| own.starts_with("blank-")) {
            true => {
                " A blank's id changes with its paragraph, so fill those of one paragraph together, or take it from `unfilled`."
            }
            false => "",
        };
        let message = format!("The template has no place for: {unused}.{advice}");
        filled
            .unused
            .iter()
            .for_each(|_| editor.warnings.add(Warn::ValueUnused, &message));
        if filled.unfilled.len() > MOST_LISTED {
            editor.warnings.add(Warn::IdsShortened, format!("`unfilled` has the first {MOST_LISTED} of {}. document_inspect lists every placeholder.", filled.unfilled.len()));
            filled.unfilled.truncate(MOST_LISTED);
        }
        Ok(Outcome {
            count: filled.count,
            report: Some(Report::Filled {
                unfilled: filled.unfilled,
            }),
            ..Outcome::of(editor, &filled.marks)
        })
    }
}
