//! `document_compare`: two files as one redline.

use crate::edit::import::Comments;
use crate::inspect::table::rows_of_returned;
use crate::package::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Budget, Reply, Toolbox, json_size};
use crate::compare::{Aspect, Fate, Options, redline, returned};
use crate::document::Document;
use crate::edit::Authorship;
use crate::edit::clean::accepted;
use crate::error::{Result, excerpt};
use crate::inspect::changes::{Described, Summary, describe};
use crate::inspect::places::Places;
use crate::session::output::{self, Delivery};
use crate::session::untraceable;
use crate::text::changes::{Change, real_changes};
use crate::warning::{Warn, Warnings};
use crate::workspace::Checkout;
use crate::workspace::Handle;

/// The redline itself has the rest.
const LONGEST_QUOTE: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    original_file: String,
    revised_file: String,
    output_file: String,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    output: output::Options,
    author: Option<String>,
    #[serde(default)]
    comments: Comments,
    #[serde(default)]
    ignore: Vec<Aspect>,
    #[serde(default)]
    pending: Pending,
}

/// What becomes of the changes that are pending in the two files.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Pending {
    #[default]
    Accept,
    Keep,
}

#[derive(Serialize)]
struct Compared {
    document: Handle,
    #[serde(flatten)]
    delivery: Delivery,
    summary: Summary,
    #[serde(flatten)]
    silent: Option<Silent>,
    changes: Vec<Listed>,
    warnings: Warnings,
}

/// What was done to the draft that its tracked changes did not show.
#[derive(Serialize)]
struct Silent {
    untracked: Vec<Listed>,
    settled: Vec<Listed>,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    change: Described,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Fate>,
}

/// Lists changes for as long as a reply has room.
struct Lister {
    budget: Budget,
    /// Each change has its clause and its author.
    is_detailed: bool,
    /// How many did not fit.
    left_out: usize,
}

impl Lister {
    fn list<'c>(
        &mut self,
        document: &Document,
        all: &[(&'c Change<'c>, Option<Fate>)],
    ) -> Vec<Listed> {
        let places = Places::new(document);
        let described = all.iter().map(|(change, verdict)| {
            let own = describe(document, change);
            Listed {
                label: self
                    .is_detailed
                    .then(|| places.label(own.para_id))
                    .flatten(),
                author: self.is_detailed.then(|| change.author().to_owned()),
                verdict: *verdict,
                change: Described {
                    text: excerpt(&own.text, LONGEST_QUOTE),
                    ..own
                },
            }
        });
        // The reply holds the list twice, and the redline is the result.
        let listed: Vec<Listed> = described
            .take_while(|own| self.budget.spend(2 * json_size(own)))
            .collect();
        self.left_out += all.len() - listed.len();
        listed
    }
}

fn with_changes_accepted(
    toolbox: &Toolbox,
    files: [&Checkout; 2],
    authorship: Authorship,
    options: Options,
) -> Result<(Document, Warnings)> {
    let settled = [
        accepted(&files[0].document, &authorship)?,
        accepted(&files[1].document, &authorship)?,
    ];
    let is_pending =
        |side: usize| settled[side].is_some() && !real_changes(&files[side].document).is_empty();
    if toolbox.session.settings.require_tracking && is_pending(0) {
        return Err(untraceable(
            "to accept the changes that are pending in `originalFile`",
            "Compare from a version without pending changes, or send `pending: \"keep\"`.",
        ));
    }
    let [old, new] = [0, 1].map(|side| settled[side].as_ref().unwrap_or(&files[side].document));
    let (document, mut warnings) = redline(old, new, authorship, options)?;
    let pending: Vec<&str> = (0..2)
        .filter(|side| is_pending(*side))
        .map(|side| files[side].file.as_str())
        .collect();
    if !pending.is_empty() {
        warnings.add(
            Warn::PendingChangesAccepted,
            format!("The changes that were pending in {} count as accepted. To keep them, and see what else was changed, send `pending: \"keep\"`.", pending.join(" and ")),
        );
    }
    Ok((document, warnings))
}

pub fn compare(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let mut output = toolbox
        .session
        .output(&arguments.output_file, arguments.output)?
        .overwriting(arguments.overwrite);
    let authorship = toolbox
        .session
        .authorship(arguments.author.as_deref(), Some(true), true)?;
    let (original, revised) = (
        toolbox.session.open_file(&arguments.original_file)?,
        toolbox.session.open_file(&arguments.revised_file)?,
    );
    (output.claim.call, output.claim.owns_source) =
        (Fingerprint::of(revised.file.as_str().as_bytes()), false);
    toolbox.session.check_output(Some(&original), &output)?;
    let authorship = Authorship {
        owns_name: true,
        must_leave_trace: false,
        ..authorship
    };
    let options = Options {
        comments: arguments.comments,
        ignored: &arguments.ignore,
        marked: None,
    };
    let keeps = arguments.pending == Pending::Keep;
    let mut lister = Lister {
        budget: Budget::new(keeps),
        is_detailed: keeps,
        left_out: 0,
    };
    let (mut document, mut warnings, silent) = match arguments.pending {
        Pending::Accept => {
            let (document, warnings) =
                with_changes_accepted(toolbox, [&original, &revised], authorship, options)?;
            (document, warnings, None)
        }
        Pending::Keep => {
            let found = returned(&original.document, &revised.document, authorship, options)?;
            output.report_with(|| {
                let verdicts = found.settled.iter().flat_map(|(change, fate)| {
                    change.revisions.iter().map(|own| (own.id(), fate.name()))
                });
                rows_of_returned(
                    &found.document,
                    &found.untracked,
                    &original.document,
                    &verdicts.collect(),
                )
            });
            let all = real_changes(&found.document);
            let untracked = all.iter().filter(|change| {
                change
                    .revisions
                    .iter()
                    .any(|own| found.untracked.contains(&own.id()))
            });
            let silent = Silent {
                untracked: lister.list(
                    &found.document,
                    &Vec::from_iter(untracked.map(|change| (change, None))),
                ),
                settled: lister.list(
                    &original.document,
                    &Vec::from_iter(
                        found
                            .settled
                            .iter()
                            .map(|(change, fate)| (change, Some(*fate))),
                    ),
                ),
            };
            (found.document, found.warnings, Some(silent))
        }
    };
    if lister.left_out > 0 {
        warnings.add(Warn::ChangesShortened, format!("{} changes did not fit in `untracked` and `settled`. The redline has all the untracked ones, under `author`.", lister.left_out));
    }
    for input in [&original, &revised] {
        warnings.extend(input.document.blind_spots().clone());
    }
    lister.budget.0 = lister.budget.0.min(Budget::new(false).0);
    let all = real_changes(&document);
    let (summary, changes) = (
        Summary::of(&all),
        lister.list(
            &document,
            &Vec::from_iter(all.iter().map(|change| (change, None))),
        ),
    );
    if changes.len() < all.len() {
        warnings.add(
            Warn::ChangesShortened,
            format!(
                "{} of {} changes are listed. Read the rest with read_changes and offset: {0}.",
                changes.len(),
                all.len()
            ),
        );
    }
    let (delivery, handle) =
        toolbox
            .session
            .write_new(Some(&original), &mut document, &output, &mut warnings)?;
    Reply::json(&Compared {
        document: handle,
        delivery,
        summary,
        changes,
        silent,
        warnings,
    })
}
