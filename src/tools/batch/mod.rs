//! `document_batch`: the same edit on many files, and a mail merge.

mod job;
mod names;
mod tally;

use serde::Deserialize;
use serde_json::Value;

use super::{Reply, Toolbox, transform};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::import::Binding;
use crate::edit::{Authorship, Editor};
use crate::error::{Code, Error, Result};
use crate::limits::Limit;
use crate::ops::fields::{confine_contents, count_own_pages};
use crate::package::{Fingerprint, Snapshot};
use crate::records::{self, Records};
use crate::session::Session;
use crate::session::output::{self, Delivery, Format, Output};
use crate::template::{self, Values};
use crate::text::fields::fields;
use crate::warning::Warnings;
use crate::workspace::Replace;
use crate::workspace::folder::Name;
use job::{Made, Work};
use tally::Tally;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    input_files: Inputs,
    #[serde(default)]
    operations: Vec<Value>,
    records: Option<Vec<Value>>,
    data_file: Option<String>,
    output_file: Option<String>,
    combined_file: Option<String>,
    #[serde(default)]
    output: output::Options,
    track: Option<bool>,
    author: Option<String>,
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    overwrite: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a file or a glob, or an array of them")]
enum Inputs {
    One(String),
    Several(Vec<String>),
}

impl Inputs {
    /// In the order given, each once.
    fn files(&self, session: &mut Session) -> Result<Vec<Name>> {
        let patterns = match self {
            Inputs::One(text) => serde_json::from_str(text).unwrap_or_else(|_| vec![text.clone()]),
            Inputs::Several(all) => all.clone(),
        };
        let (mut files, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
        for pattern in &patterns {
            crate::progress::check();
            files.extend(
                session
                    .matching(pattern)?
                    .into_iter()
                    .filter(|own| seen.insert(own.clone())),
            );
        }
        match files.is_empty() {
            true => Err(invalid("`inputFiles` is empty", "Name at least one file.")),
            false => Ok(files),
        }
    }
}

/// One input, with one record if there are any.
struct Job<'j> {
    input: &'j Name,
    /// With its number, from 1.
    record: Option<(usize, &'j std::result::Result<Values, String>)>,
    output: Result<Option<Output>>,
}

fn invalid(message: &str, hint: &str) -> Error {
    Code::InvalidArguments.error(message, hint)
}

impl Arguments {
    fn records(
        &mut self,
        session: &mut Session,
        template: &Name,
        warnings: &mut Warnings,
    ) -> Result<Option<Records>> {
        let all = match (self.records.take(), &self.data_file) {
            (None, None) => return Ok(None),
            (Some(items), None) => records::of_json(items),
            (None, Some(file)) => {
                let places = session
                    .open_file(template.as_str())
                    .map(|own| template::places(&own.document))
                    .unwrap_or_default();
                let columns =
                    names::columns(self.output_file.as_deref().unwrap_or("")).map(str::to_owned);
                let wanted: Vec<String> = places
                    .into_iter()
                    .filter_map(|own| own.name)
                    .chain(columns)
                    .collect();
                let (name, limits) = (session.name(file)?, session.settings.limits);
                records::read(
                    session.workspace()?.folder.read(&name)?,
                    &name.extension(),
                    &wanted,
                    limits,
                    warnings,
                )
                .map_err(|error| error.about(file))?
            }
            _ => {
                return Err(invalid(
                    "both `records` and `dataFile` were sent",
                    "Send one of them.",
                ));
            }
        };
        match all.is_empty() {
            true => Err(invalid(
                "there are no records",
                "Send at least one. A CSV file or a sheet has a row of names, and then a row for each record.",
            )),
            false => Ok(Some(all)),
        }
    }

    fn output(
        &self,
        session: &mut Session,
        file: &str,
        call: Fingerprint,
        edits: bool,
    ) -> Result<Output> {
        let mut output = session
            .output(file, self.output.clone())?
            .overwriting(self.overwrite);
        (output.claim.call, output.claim.edits) = (call, edits);
        Ok(output)
    }

    fn jobs<'j>(
        &self,
        session: &mut Session,
        inputs: &'j [Name],
        records: Option<&'j Records>,
    ) -> Result<Vec<Job<'j>>> {
        let each: Vec<_> = records.map_or(vec![None], |all| (1..).zip(all).map(Some).collect());
        session
            .settings
            .limits
            .check(Limit::BatchFiles, (inputs.len() * each.len()) as u64)?;
        let call = format!(
            "{:?} {:?} {}",
            self.track,
            self.author,
            Value::from(self.operations.clone())
        );
        let mut jobs = Vec::new();
        for (input, record) in inputs
            .iter()
            .flat_map(|input| each.iter().map(move |own| (input, *own)))
        {
            let values = record
                .map(|(number, own)| {
                    own.as_ref().map_err(|cause| {
                        invalid(&format!("record {number}: {cause}"), "Mend that record.")
                    })
                })
                .transpose();
            let output = values.and_then(|values| {
                let name = self
                    .output_file
                    .as_ref()
                    .map(|pattern| names::filled(pattern, input, jobs.len() + 1, values))
                    .transpose()?;
                let mut output = name
                    .map(|own| {
                        self.output(
                            session,
                            &own,
                            Fingerprint::of(call.as_bytes()),
                            values.is_some() || !self.operations.is_empty(),
                        )
                    })
                    .transpose()?;
                // A letter is made from its record, so a merge that is run again loses nothing of its own.
                output
                    .iter_mut()
                    .filter(|own| values.is_some() && own.claim.replace == Replace::Usual)
                    .for_each(|own| own.claim.replace = Replace::Own);
                Ok(output)
            });
            jobs.push(Job {
                input,
                record,
                output,
            });
        }
        // A fault that every job has is the call's.
        if let Some(error) = jobs
            .iter()
            .all(|job| job.output.is_err())
            .then(|| jobs.swap_remove(0).output.err())
            .flatten()
        {
            return Err(error);
        }
        names::check_distinct(
            jobs.iter()
                .filter_map(|job| Some((job.input, &job.output.as_ref().ok()?.as_ref()?.name))),
            records.is_some(),
        )?;
        Ok(jobs)
    }
}

/// The combined file, as far as it has come. The first result lends it its styles.
#[derive(Default)]
struct Volume(Option<(Editor, Binding)>);

impl Volume {
    fn add(&mut self, session: &mut Session, bytes: Vec<u8>) -> Result<()> {
        let mut document =
            crate::opening::open(Snapshot::Bytes(bytes.into()), session.settings.limits)?;
        let authorship = Authorship {
            track: false,
            must_leave_trace: false,
            ..session.authorship(None, None, false)?
        };
        let position = self.0.as_ref().map_or(0, |(_, binding)| binding.count);
        if fields(&document).iter().any(|own| own.code.name == "TOC") {
            let edit = |editor: &mut Editor| {
                confine_contents(editor, position);
                Ok(())
            };
            document = session.edit(&document, authorship.clone(), edit)?.document;
        }
        if document.sections(View::Final).len() > 1 {
            let edit = |editor: &mut Editor| count_own_pages(editor, position);
            document = session.edit(&document, authorship.clone(), edit)?.document;
        }
        // Only a style can carry the document's defaults into another.
        if document
            .style_sheet()
            .default(StyleKind::Paragraph)
            .is_none()
        {
            let edit =
                |editor: &mut Editor| editor.style_id("Normal", StyleKind::Paragraph).map(drop);
            document = session.edit(&document, authorship.clone(), edit)?.document;
        }
        if self.0.is_none() {
            let mut editor = session.editor(&document, authorship)?;
            editor.empty_body()?;
            self.0 = Some((editor, Binding::default()));
        }
        self.0
            .iter_mut()
            .try_for_each(|(editor, binding)| editor.bind(binding, document.clone()))
    }

    fn write(
        self,
        session: &mut Session,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<Option<Delivery>> {
        let Some((mut editor, _)) = self.0 else {
            return Ok(None);
        };
        editor.document.remove_unused()?;
        let (mut document, _) = editor.finish()?;
        Ok(Some(
            session.write(None, &mut document, output, warnings)?.0,
        ))
    }
}

fn deliver(session: &mut Session, output: &Output, made: &Made, shared: &[Name]) -> Result<()> {
    let Some(content) = &made.content else {
        return Ok(());
    };
    session
        .workspace()?
        .folder
        .sources
        .replace([shared, &made.sources].concat());
    if output.format == Format::Markdown {
        session.write_pictures(None, output, &content.files)?;
    }
    session
        .workspace()?
        .write_one_of_many(&made.input, &output.name, output.claim, &content.bytes)
        .map(drop)
}

pub fn batch(toolbox: &mut Toolbox, mut arguments: Arguments) -> Result<Reply> {
    let session = &mut toolbox.session;
    if arguments.output_file.is_none() && arguments.combined_file.is_none() && !arguments.dry_run {
        return Err(invalid(
            "`outputFile` and `combinedFile` are both missing",
            "Send a pattern such as out/{name}.docx, or {folder}/{name}.docx to edit in place; or set `dryRun`.",
        ));
    }
    if !arguments.operations.is_empty() {
        transform::decode(session, arguments.operations.clone())?;
    }
    session.authorship(arguments.author.as_deref(), arguments.track, false)?;
    let (mut inputs, mut tally) = (arguments.input_files.files(session)?, Tally::default());
    let combined = arguments
        .combined_file
        .as_ref()
        .map(|file| arguments.output(session, file, Fingerprint::of(&[]), false))
        .transpose()?;
    if let Some(output) = &combined {
        if inputs == [output.name.clone()] {
            return Err(invalid(
                "`combinedFile` is the input",
                "Give it a name of its own.",
            ));
        }
        session.check_output(None, output)?;
        // That is what an earlier run wrote.
        inputs.retain(|own| *own != output.name);
    }
    let records = arguments.records(session, &inputs[0], &mut tally.warnings)?;
    let jobs = arguments.jobs(session, &inputs, records.as_ref())?;
    if let Some(twice) = combined.as_ref().filter(|own| {
        jobs.iter()
            .any(|job| matches!(&job.output, Ok(Some(other)) if other.name == own.name))
    }) {
        return Err(invalid(
            &format!("`{}` is both `combinedFile` and an output", twice.name),
            "Give it a name of its own.",
        ));
    }
    let work = Work {
        operations: &arguments.operations,
        author: arguments.author.as_deref(),
        track: arguments.track,
        is_dry: arguments.dry_run,
        is_combined: combined.is_some(),
    };
    let run = |worker: &mut _, index: usize| {
        let job = &jobs[index];
        let output = job.output.as_ref().map_err(Error::clone)?;
        work.run(
            worker,
            job.input,
            job.record.and_then(|(_, own)| own.as_ref().ok()),
            output.as_ref(),
        )
    };
    let shared = session.workspace()?.folder.sources.take();
    let mut volume: Result<Volume> = Ok(Volume::default());
    let mut sources = std::collections::BTreeSet::from_iter(shared.iter().cloned());
    // From here on the call is answered, with what it has done by then.
    crate::progress::commit();
    let done = session.in_parallel(
        jobs.len(),
        "Writing documents",
        run,
        |session, index, made| {
            let output = jobs[index].output.as_ref().ok().and_then(Option::as_ref);
            let made = made.and_then(|mut made| {
                output.map_or(Ok(()), |own| deliver(session, own, &made, &shared))?;
                if let Some(error) = volume
                    .as_mut()
                    .ok()
                    .zip(made.whole.take())
                    .and_then(|(own, bytes)| own.add(session, bytes).err())
                {
                    volume = Err(error.about(jobs[index].input.as_str()));
                }
                sources.extend(made.sources.drain(..));
                Ok(made)
            });
            tally.add(&jobs[index], output, made);
        },
    )?;
    jobs[done..]
        .iter()
        .for_each(|job| tally.add(job, None, Err(unreached(session))));
    session
        .workspace()?
        .folder
        .sources
        .replace(Vec::from_iter(sources));
    let delivery = combined
        .filter(|_| done == jobs.len())
        .map(|output| volume?.write(session, &output, &mut tally.warnings));
    session.handled_file = None;
    Reply::json(&tally.summary(
        delivery,
        names::columns(arguments.output_file.as_deref().unwrap_or("")),
    ))
}

fn unreached(session: &Session) -> Error {
    let seconds = session.settings.limits.get(Limit::CallSeconds);
    Code::LimitExceeded.error(
        format!("it was not reached: the call was cancelled, or had run for {seconds} seconds"),
        "Send the rest in another call, or raise `--limit callSeconds`.",
    )
}
