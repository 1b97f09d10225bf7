//! `document_transform`: a batch of operations, all or none.

use crate::ops::following::follow_references;
use crate::ops::stale::Reference;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::review::Cursor;
use super::{Budget, Definition, Reply, Toolbox, json_size};
use crate::document::ids::ParaId;
use crate::document::protection::EditTrace;
use crate::edit::{Authorship, Editor};
use crate::error::{Code, Result};
use crate::inspect::changed::{Changed, Difference};
use crate::limits::Limit;
use crate::ops::{CATALOG, Report, Step};
use crate::package::Fingerprint;
use crate::session::output::{self, Delivery, Format, Output};
use crate::session::{Edited, Session, Source, untraceable};
use crate::warning::{Warn, Warnings};
use crate::workspace::{Checkout, Handle, Replace};
use crate::xml::Version;

/// What a write's reply spends on the changed paragraphs, and on one of them, in characters. A dry run shows more.
const SHOWN_AFTER_A_WRITE: (usize, usize) = (3_000, 700);
const LONGEST_PREVIEWED: usize = 8_000;

/// Of ids, for all the results of one batch together.
const MOST_IDS: usize = 2_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    #[serde(flatten)]
    source: Source,
    operations: Vec<Value>,
    output_file: Option<String>,
    #[serde(default)]
    output: output::Options,
    track: Option<bool>,
    author: Option<String>,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    fresh: bool,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    update_references: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Transformed {
    document: Handle,
    #[serde(skip_serializing_if = "Option::is_none")]
    continued_from: Option<u64>,
    #[serde(flatten)]
    delivery: Option<Delivery>,
    tracked: bool,
    results: Vec<StepResult>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    references: Vec<Reference>,
    paragraphs: Vec<Changed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more_paragraphs: Option<usize>,
    warnings: Warnings,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StepResult {
    op: &'static str,
    pub count: usize,
    ids: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment_id: Option<i64>,
    #[serde(flatten)]
    report: Option<Report>,
}

/// Adds what the operations' own files say to the tool's definition. Some hosts show only its start.
pub fn list_operations(definition: &mut Definition) {
    const COMMON: [&str; 12] = [
        "replaceText",
        "replaceElementText",
        "insertParagraph",
        "insertBlocks",
        "deleteBlock",
        "moveBlock",
        "replaceParagraphContent",
        "applyRunFormat",
        "setCellText",
        "acceptChanges",
        "addComment",
        "fillTemplate",
    ];
    definition.input_schema["properties"]["operations"]["items"]["properties"]["op"]["enum"] =
        CATALOG.iter().map(|entry| entry.name).collect();
    for (place, is_common) in [("{common}", true), ("{others}", false)] {
        // Those with the same fields share one line.
        let mut lines: Vec<(Vec<&str>, &str)> = Vec::new();
        for entry in CATALOG
            .iter()
            .filter(|entry| COMMON.contains(&entry.name) == is_common)
        {
            let fields = &*entry.specification().fields;
            match lines.iter_mut().find(|(_, own)| *own == fields) {
                Some((names, _)) => names.push(entry.name),
                None => lines.push((vec![entry.name], fields)),
            }
        }
        let lines: Vec<String> = lines
            .iter()
            .map(|(names, fields)| format!("{}: {fields}", names.join(", ")))
            .collect();
        definition.description = definition.description.replace(place, &lines.join("\n"));
    }
}

pub(super) fn run(editor: &mut Editor, steps: &[Step]) -> Result<Vec<StepResult>> {
    let mut results = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        crate::progress::check();
        let mut outcome = step
            .apply(editor)
            .map_err(|error| error.in_operation(index))?;
        let most = (MOST_IDS / steps.len()).max(1);
        if outcome.ids.len() > most {
            outcome.ids.truncate(most);
            editor.warnings.add(Warn::IdsShortened, format!("Only the first {most} ids of an operation are listed. Find the rest with document_inspect."));
        }
        results.push(StepResult {
            op: step.entry.name,
            count: outcome.count,
            ids: outcome.ids,
            comment_id: outcome.comment_id,
            report: outcome.report,
        });
    }
    crate::ops::warn_of_capitals(editor);
    for earlier in results.iter_mut().rev().skip(1) {
        if let Some(Report::Filled { unfilled }) = &mut earlier.report {
            crate::template::keep_unfilled(&editor.document, unfilled);
        }
    }
    Ok(results)
}

impl Transformed {
    fn show(&mut self, difference: &Difference, mut budget: Budget, longest: usize) {
        self.paragraphs = difference
            .paragraphs(longest)
            .take_while(|paragraph| budget.spend(json_size(paragraph)))
            .collect();
        self.more_paragraphs =
            Some(difference.count() - self.paragraphs.len()).filter(|count| *count > 0);
    }
}

pub(super) fn decode(session: &Session, operations: Vec<Value>) -> Result<Vec<Step>> {
    session
        .settings
        .limits
        .check(Limit::Operations, operations.len() as u64)?;
    if operations.is_empty() {
        return Err(Code::InvalidArguments.error(
            "`operations` is empty",
            "Send at least one operation. To change only the format, use document_convert.",
        ));
    }
    let decode = |(index, operation)| {
        let step = Step::decode(operation).and_then(|step| {
            match session.settings.require_tracking && !step.leaves_a_trace() {
                true => Err(untraceable(
                    step.entry.name,
                    "Leave that to a person, in Word.",
                )),
                false => Ok(step),
            }
        });
        step.map_err(|error| error.in_operation(index))
    };
    operations.into_iter().enumerate().map(decode).collect()
}

/// Tells this call from another with the same two files.
fn identity(arguments: &Arguments) -> Fingerprint {
    let mut bytes = format!("{:?} {:?}", arguments.track, arguments.author).into_bytes();
    bytes.extend(arguments.update_references.then_some(b'+'));
    for operation in &arguments.operations {
        bytes.extend(operation.to_string().into_bytes());
    }
    Fingerprint::of(&bytes)
}

/// Where an earlier transform with the same two files left off, or else the source itself.
fn check_out(session: &mut Session, source: &Source, output: Option<&Output>) -> Result<Checkout> {
    let continued = match (&source.input_file, &source.document, output) {
        (Some(input), None, Some(output)) => {
            let input = session.name(input)?;
            session.workspace()?.by_route(&input, &output.name)?
        }
        _ => None,
    };
    let checkout = continued.map_or_else(|| session.open(source), Ok)?;
    session.handled_file =
        Some(checkout.file.clone()).filter(|file| Format::of(file) == Some(Format::Docx));
    Ok(checkout)
}

fn refuse_retry(source: &Checkout, output: &Output) -> Result<()> {
    if source
        .continuation
        .as_ref()
        .is_none_or(|earlier| earlier.last_call != Some(output.claim.call))
    {
        return Ok(());
    }
    let Handle {
        document_id,
        revision,
    } = &source.handle;
    Err(Code::OutputExists.error(
        format!("this very call has just been applied to `{}`", output.name),
        format!(r#"If this is a retry, nothing is left to do. To apply it a second time, send "document":{{"documentId":"{document_id}","revision":{revision}}} in place of `inputFile`. To start again from the input, send `fresh: true`."#),
    ))
}

pub(super) fn trace(steps: &[Step], is_tracked: bool) -> EditTrace {
    match steps.iter().all(Step::leaves_a_trace) {
        false => EditTrace::Untrackable,
        true if is_tracked || steps.iter().all(Step::is_always_seen) => EditTrace::Tracked,
        true => EditTrace::Direct,
    }
}

pub fn transform(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    let (session, call) = (&mut toolbox.session, identity(&arguments));
    let steps = decode(session, arguments.operations)?;
    let output = arguments
        .output_file
        .map(|file| session.output(&file, arguments.output))
        .transpose()?;
    if output.is_none() && !arguments.dry_run {
        return Err(Code::InvalidArguments.error(
            "`outputFile` is missing",
            "Name the file to write, which may be the input file, or set `dryRun`.",
        ));
    }
    let source = check_out(
        session,
        &arguments.source,
        output.as_ref().filter(|_| !arguments.fresh),
    )?;
    let authorship = session.authorship(
        arguments.author.as_deref(),
        arguments.track,
        source.document.tracks_changes(),
    )?;
    let output = output.filter(|_| !arguments.dry_run).map(|mut output| {
        (output.claim.call, output.claim.edits, output.trace) =
            (call, true, trace(&steps, authorship.track));
        if arguments.fresh {
            output.claim.replace = Replace::Own;
        }
        output.overwriting(arguments.overwrite)
    });
    if let Some(output) = &output {
        refuse_retry(&source, output)?;
        session.check_output(Some(&source), output)?;
    }
    let mut edit = |authorship| {
        session.edit(&source.document, authorship, |editor| {
            editor
                .document
                .continue_from(source.continuation.as_ref().map(|earlier| &earlier.input));
            let results = run(editor, &steps)?;
            Ok((
                results,
                follow_references(editor, arguments.update_references)?,
            ))
        })
    };
    let began = Version::next();
    let Edited {
        document,
        warnings,
        outcome: (results, references),
    } = edit(authorship.clone())?;
    for (index, step) in steps.iter().enumerate() {
        step.confirm(&document)
            .map_err(|error| error.in_operation(index))?;
    }
    let mut reply = Transformed {
        document: source.handle.clone(),
        continued_from: source.continuation.as_ref().map(|_| source.handle.revision),
        delivery: None,
        tracked: authorship.track,
        results,
        references: Budget::new(false).first_of(references),
        paragraphs: Vec::new(),
        more_paragraphs: None,
        warnings,
    };
    let Some(output) = output else {
        // Only tracking shows what a direct edit takes away.
        let marked = (!reply.tracked)
            .then(|| {
                edit(Authorship {
                    track: true,
                    ..authorship
                })
                .ok()
            })
            .flatten();
        let shown = marked.as_ref().map_or(&document, |marked| &marked.document);
        reply.show(
            &Difference::new(&source.document, shown, began),
            Budget::new(false),
            LONGEST_PREVIEWED,
        );
        if let Some(count) = reply.more_paragraphs {
            reply.warnings.add(Warn::PreviewShortened, format!("{count} more paragraphs would change. Narrow the operations with `target` to see them."));
        }
        return Reply::json(&reply);
    };
    let (room, longest) = SHOWN_AFTER_A_WRITE;
    reply.show(
        &Difference::new(&source.document, &document, began),
        Budget(room),
        longest,
    );
    let (delivery, handle) = session.save(source, document, &output, &mut reply.warnings)?;
    (reply.document, reply.delivery) = (handle, Some(delivery));
    let last_edited = reply
        .results
        .iter()
        .rev()
        .find_map(|result| ParaId::parse(result.ids.last()?));
    if let Some(paragraph) = last_edited.filter(|_| output.holds_document()) {
        toolbox.cursors.insert(
            output.name,
            Cursor {
                paragraph,
                selection: None,
            },
        );
    }
    Reply::json(&reply)
}
