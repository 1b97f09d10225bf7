//! Writing a document as DOCX, HTML, Markdown or PDF.

use crate::compose::report::{Row, change_table};
use std::io::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use super::pictures::pictures_folder;
use super::{Session, untraceable};
use crate::document::Container;
use crate::document::Document;
use crate::document::file_type::FileType;
use crate::document::protection::{EditTrace, Restriction};
use crate::document::view::View;
use crate::edit::Verdict;
use crate::edit::clean::{clean_copy, without_comments};
use crate::error::{Code, Error, Result};
use crate::ops::fields::has_stale_pages;
use crate::package::Fingerprint;
use crate::render::{self, Rendered};
use crate::warning::{Warn, Warnings};
use crate::workspace::folder::Name;
use crate::workspace::{Checkout, Claim, Handle, Replace, Written};

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Docx,
    Html,
    #[serde(rename = "md", alias = "markdown")]
    Markdown,
    Pdf,
}

impl Format {
    pub fn of(name: &Name) -> Option<Self> {
        match name.extension().as_str() {
            "html" | "htm" => Some(Format::Html),
            "md" | "markdown" => Some(Format::Markdown),
            "pdf" => Some(Format::Pdf),
            other => Container::of(other).map(|_| Format::Docx),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Layout {
    Pages,
    Flow,
}

/// What is written in place of the document itself.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Report {
    Changes,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    format: Option<Format>,
    pub title: Option<String>,
    view: Option<View>,
    layout: Option<Layout>,
    #[serde(default)]
    changed_only: bool,
    report: Option<Report>,
    standard: Option<render::Standard>,
}

/// A file to write, checked before any work is done.
#[derive(Clone)]
pub struct Output {
    pub name: Name,
    pub format: Format,
    options: Options,
    pub claim: Claim,
    pub trace: EditTrace,
    /// Those of a report that tells more than the document does.
    rows: Option<Vec<Row>>,
}

impl Output {
    pub fn report_with(&mut self, rows: impl FnOnce() -> Vec<Row>) {
        self.rows = self.options.report.is_some().then(rows);
    }

    pub fn overwriting(mut self, overwrite: bool) -> Self {
        if overwrite {
            self.claim.replace = Replace::Anything;
        }
        self
    }

    #[cfg(feature = "drafts")]
    pub fn only_if_new(mut self) -> Self {
        self.claim.replace = Replace::Nothing;
        self
    }

    /// Whether the file can be opened again as the document.
    pub fn holds_document(&self) -> bool {
        self.format == Format::Docx && self.options.report.is_none()
    }

    /// What becomes of the pending changes, where the output is a Word file without any.
    pub fn verdict(&self) -> Option<Verdict> {
        match (self.format, self.options.view?) {
            (Format::Docx, View::Final) => Some(Verdict::Accept),
            (Format::Docx, View::Original) => Some(Verdict::Reject),
            _ => None,
        }
    }

    pub fn tracing(&self, trace: EditTrace) -> Self {
        Output {
            trace,
            ..self.clone()
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    filename: Name,
    size: u64,
    content_type: &'static str,
    uri: String,
    replaced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pages: Option<usize>,
}

/// What every tool that writes says of its file.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    artifact: Artifact,
    #[serde(skip_serializing_if = "Option::is_none")]
    comments_left_out: Option<usize>,
}

struct Prepared {
    /// What is written in place of the document.
    report: Option<Document>,
    /// `None` for a Word file.
    rendered: Option<Rendered>,
    /// Of comments.
    left_out: Option<usize>,
}

impl Session {
    pub fn output(&mut self, file: &str, options: Options) -> Result<Output> {
        let name = self.name(file)?;
        let Some(format) = Format::of(&name)
            .filter(|format| options.format.is_none_or(|wanted| wanted == *format))
        else {
            return Err(Code::InvalidPath.error(format!("the extension of `{name}` does not fit the format"), "End the name in .docx (or .docm, .dotx, .dotm, .xml), .html, .md or .pdf. `format` can then be left out."));
        };
        if options.changed_only && format != Format::Pdf {
            return Err(Code::InvalidArguments.error(
                "`changedOnly` is for PDF",
                "End `outputFile` in .pdf, or leave `changedOnly` out.",
            ));
        }
        if options.changed_only && matches!(options.layout, Some(Layout::Pages)) {
            return Err(Code::InvalidArguments.error(
                "`changedOnly` is for the flow layout",
                "Leave `layout` or `changedOnly` out.",
            ));
        }
        if options.standard.is_some()
            && (format != Format::Pdf
                || options.changed_only
                || matches!(options.layout, Some(Layout::Flow)))
        {
            return Err(Code::InvalidArguments.error(
                "`standard` is for a PDF of pages",
                "End `outputFile` in .pdf and leave `layout` and `changedOnly` out, or leave `standard` out.",
            ));
        }
        if options.report.is_some()
            && (options.changed_only || options.view.is_some_and(|view| view != View::Markup))
        {
            return Err(Code::InvalidArguments.error(
                "a `report` has no `view` and no `changedOnly`",
                "Leave those out.",
            ));
        }
        let claim = Claim {
            replace: Replace::Usual,
            call: Fingerprint::of(&[]),
            edits: false,
            owns_source: options.report.is_none(),
        };
        let output = Output {
            name,
            format,
            options,
            claim,
            trace: EditTrace::Tracked,
            rows: None,
        };
        if self.settings.require_tracking && output.verdict().is_some() {
            return Err(untraceable(
                "a Word file in the `final` or `original` view, which settles every change",
                "Leave `view` out, or write HTML or a PDF.",
            ));
        }
        Ok(output)
    }

    /// Refuses an output that may not be replaced, before any work is done for it.
    pub fn check_output(&mut self, source: Option<&Checkout>, output: &Output) -> Result<()> {
        let workspace = self.workspace()?;
        if output.options.report.is_some()
            && source.is_some_and(|source| source.file == output.name)
        {
            return Err(Code::InvalidPath.error(
                format!(
                    "the report would replace `{}`, which it is about",
                    output.name
                ),
                "Give the report a name of its own.",
            ));
        }
        workspace.check_write(source, &output.name, output.claim)?;
        self.check_traceable(source.map(|own| &own.file), output)
    }

    /// A host that requires tracking lets no file be replaced by another document.
    pub fn check_traceable(&mut self, input: Option<&Name>, output: &Output) -> Result<()> {
        let (is_required, workspace) = (self.settings.require_tracking, self.workspace()?);
        let is_source = output.claim.owns_source && input == Some(&output.name);
        if is_required
            && !is_source
            && workspace.folder.try_read(&output.name)?.is_some()
            && !workspace.is_own_work(&output.name)?
        {
            return Err(untraceable(
                &format!("to replace `{}` with another document", output.name),
                "Write to a new name, or edit that file itself.",
            ));
        }
        Ok(())
    }

    /// A signature or a restriction refuses an edit in place. A copy is written, with a warning.
    fn check_protection(
        &mut self,
        source: &Checkout,
        edited: &Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<()> {
        if output.format != Format::Docx || edited.package.is_like(&source.document.package) {
            return Ok(());
        }
        let (name, is_in_place) = (
            &output.name,
            source.file == output.name && source.continuation.is_none(),
        );
        let refuse = |cause: String| {
            Err(Code::FileProtected.error(cause, "Leave that file as it is, and write a copy with document_transform and another `outputFile`."))
        };
        let trace = output
            .verdict()
            .map_or(output.trace, |_| EditTrace::Untrackable);
        if let Some(allowance) = source
            .document
            .restriction_against(edited, trace)
            .map(Restriction::allowance)
        {
            if is_in_place {
                return refuse(format!("the author of `{name}` allows {allowance}"));
            }
            warnings.add(Warn::ProtectedDocument, format!("The document's author allows {allowance}. This copy has the edit all the same, and the restriction remains."));
        }
        if source.document.is_signed() {
            // The signature in a copy that we made is no one's only one.
            if is_in_place && !self.workspace()?.is_own_work(name)? {
                return refuse(format!(
                    "`{name}` is digitally signed, and any edit voids the signature"
                ));
            }
            warnings.add(Warn::SignatureVoided, "The document is digitally signed. The signature does not hold for this edited copy.");
        }
        Ok(())
    }

    /// `None` for a Word file. Also counts the comments that were left out, where the caller did not choose a view.
    fn render(
        &mut self,
        document: &Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<Option<(Rendered, usize)>> {
        let options = &output.options;
        let settings = render::Options {
            title: options.title.clone(),
            view: options.view.unwrap_or(View::Markup),
            now: self.now(),
            changed_only: options.changed_only,
        };
        let is_flow = output.format == Format::Pdf
            && (options.changed_only || matches!(options.layout, Some(Layout::Flow)));
        if output.format == Format::Docx {
            return Ok(None);
        }
        let stripped = (options.view.is_none() && !is_flow)
            .then(|| without_comments(document))
            .flatten();
        let (shown, left_out) = stripped
            .as_ref()
            .map_or((document, 0), |(shown, count)| (shown, *count));
        let rendered = match output.format {
            _ if is_flow => render::flow_pdf(shown, &settings)?,
            Format::Html => render::html(shown, &settings, &self.settings.fonts)?,
            Format::Markdown => {
                render::markdown(shown, &settings, &pictures_folder(&output.name).1)
            }
            _ => {
                let layout = self.layout(shown, options.view)?;
                warnings.extend(layout.warnings.clone());
                // Fields give the pages of the final text, which markup shifts.
                let is_final = options.view == Some(View::Final) || !shown.has_revisions();
                if is_final && has_stale_pages(shown, &layout) {
                    warnings.add(Warn::PagesStale, "The contents, or a reference, give other pages than this PDF has. Run updateFields first.");
                }
                let stem = std::path::Path::new(output.name.as_str()).file_stem();
                let pdf = render::PdfOptions {
                    standard: options.standard,
                    name: &stem.unwrap_or_default().to_string_lossy(),
                };
                render::pages_pdf(shown, &layout, &settings, pdf)?
            }
        };
        Ok(Some((rendered, left_out)))
    }

    /// Writes a document that is no later revision of any open one, and gives it a handle.
    pub fn write_new(
        &mut self,
        source: Option<&Checkout>,
        document: &mut Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<(Delivery, Handle)> {
        let (artifact, written) = self.write(source, document, output, warnings)?;
        Ok((
            artifact,
            self.workspace()?.adopt(
                document.clone(),
                &output.name,
                &written,
                output.holds_document(),
            ),
        ))
    }

    /// Writes an edited document, and makes it the next revision of `source`.
    pub fn save(
        &mut self,
        source: Checkout,
        mut document: Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<(Delivery, Handle)> {
        let (artifact, written) = self.write(Some(&source), &mut document, output, warnings)?;
        let is_saved = output.holds_document();
        let workspace = self.workspace()?;
        Ok((
            artifact,
            workspace.commit(
                source,
                document,
                &output.name,
                &written,
                is_saved,
                output.claim.call,
            ),
        ))
    }

    /// Does all that comes before writing. As a Word file, `document` becomes what is to be written.
    fn prepare(
        &mut self,
        source: Option<&Checkout>,
        document: &mut Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<Prepared> {
        let name = &output.name;
        let mut report = output
            .options
            .report
            .map(|Report::Changes| {
                let title = output
                    .options
                    .title
                    .as_deref()
                    .unwrap_or("Changes and comments");
                change_table(
                    title,
                    output
                        .rows
                        .clone()
                        .unwrap_or_else(|| crate::inspect::table::rows(document)),
                    self.settings.limits,
                )
            })
            .transpose()?;
        let document = report.as_mut().unwrap_or(document);
        let (rendered, left_out) = self.render(document, output, warnings)?.unzip();
        if rendered.is_none() {
            if let Some(verdict) = output.verdict() {
                *document = clean_copy(document, verdict)?;
            }
            if let Some(source) = source.filter(|_| output.holds_document()) {
                self.check_protection(source, document, output, warnings)?;
            }
            let is_copy = |source: &Checkout| {
                name.extension() == source.file.extension()
                    && document.version() == source.document.version()
            };
            if !source.is_some_and(is_copy) {
                document.set_file_type(&name.extension(), warnings)?;
            }
            if output.holds_document() {
                self.handled_file = Some(name.clone());
            }
        }
        Ok(Prepared {
            report,
            rendered,
            left_out,
        })
    }

    /// What `write` would write, for another thread to do so.
    pub fn content(
        &mut self,
        source: &Checkout,
        mut document: Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<Rendered> {
        let Prepared {
            report, rendered, ..
        } = self.prepare(Some(source), &mut document, output, warnings)?;
        if let Some(mut rendered) = rendered {
            warnings.extend(std::mem::take(&mut rendered.warnings));
            return Ok(rendered);
        }
        let mut bytes = std::io::Cursor::new(Vec::new());
        report.unwrap_or(document).write(
            &mut bytes,
            Container::of(&output.name.extension()).unwrap_or(Container::Zip),
        )?;
        Ok(Rendered {
            bytes: bytes.into_inner(),
            pages: None,
            warnings: Warnings::default(),
            files: Vec::new(),
        })
    }

    /// Writes `document`, which comes from `source`. As a Word file, `document` becomes what is written.
    pub fn write(
        &mut self,
        source: Option<&Checkout>,
        document: &mut Document,
        output: &Output,
        warnings: &mut Warnings,
    ) -> Result<(Delivery, Written)> {
        let name = &output.name;
        let Prepared {
            report,
            rendered,
            left_out,
        } = self.prepare(source, document, output, warnings)?;
        let document = report.as_ref().unwrap_or(document);
        if let Some(rendered) = rendered
            .as_ref()
            .filter(|_| output.format == Format::Markdown)
        {
            self.write_pictures(source, output, &rendered.files)?;
        }
        let workspace = self.workspace()?;
        let written = workspace.write(source, name, output.claim, |file| match &rendered {
            Some(rendered) => file
                .write_all(&rendered.bytes)
                .map_err(|cause| Error::io(&format!("write {name}"), cause)),
            None => document.write(
                file,
                Container::of(&name.extension()).unwrap_or(Container::Zip),
            ),
        })?;
        let pages = rendered.and_then(|rendered| {
            warnings.extend(rendered.warnings);
            rendered.pages
        });
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
            .remove(b'/')
            .remove(b'.')
            .remove(b'-')
            .remove(b'_')
            .remove(b':');
        let path = workspace
            .folder
            .path
            .join(name.as_str())
            .to_string_lossy()
            .trim_start_matches(r"\\?\")
            .replace(std::path::MAIN_SEPARATOR, "/");
        let uri = format!(
            "file:///{}",
            utf8_percent_encode(path.trim_start_matches('/'), UNSAFE)
        );
        let artifact = Artifact {
            filename: name.clone(),
            size: written.size,
            content_type: content_type(name),
            uri,
            replaced: written.replaced,
            pages,
        };
        Ok((
            Delivery {
                artifact,
                comments_left_out: left_out.filter(|count| *count > 0),
            },
            written,
        ))
    }
}

pub fn content_type(name: &Name) -> &'static str {
    match name.extension().as_str() {
        "html" | "htm" => "text/html",
        "pdf" => "application/pdf",
        "txt" => "text/plain",
        "md" | "markdown" => "text/markdown",
        "json" => "application/json",
        "xml" => "application/xml",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "doc" => "application/msword",
        other => FileType::of(other).map_or("application/octet-stream", |known| known.media_type),
    }
}
