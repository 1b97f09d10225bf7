//! The review tools that edit. Each is one transaction on the same primitives as `document_transform`.

use crate::document::protection::EditTrace;
use serde::{Deserialize, Serialize};

use super::{Cursor, as_final, paragraph, quoted};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::edit::format::{FontName, Paint, RunPatch, Underline, keyword};
use crate::edit::{Anchor, Editor};
use crate::error::{Code, Result, excerpt};
use crate::ops::docket::AnnotationId;
use crate::ops::formatting::SetParagraphStyle;
use crate::ops::{Operation, words};
use crate::resolve::theme::Theme;
use crate::select::selector::Selector;
use crate::select::target::Targets;
use crate::session::Edited;
use crate::text::changes::changes;
use crate::text::matcher::Matcher;
use crate::tools::{Reply, Toolbox};
use crate::warning::{Warn, Warnings};
use crate::workspace::folder::Name;
use crate::xml::{Element, Version};

/// What every one of these tools takes.
#[derive(Deserialize)]
pub struct Request<T> {
    file: Option<String>,
    author: Option<String>,
    track: Option<bool>,
    #[serde(flatten)]
    own: T,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Done {
    file: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment_id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent_id: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    para_id: Option<ParaId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change_ids: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Warnings::is_empty")]
    warnings: Warnings,
    #[serde(skip)]
    selection: Option<(String, usize)>,
}

impl<T> Request<T> {
    /// Edits the file and saves it in place.
    fn run(
        self,
        toolbox: &mut Toolbox,
        edit: impl FnOnce(&mut Editor, T) -> Result<Done>,
    ) -> Result<Reply> {
        if toolbox.is_stateless
            && toolbox.has_several_files
            && self.file.as_deref().is_none_or(str::is_empty)
        {
            return Err(Code::InvalidArguments.error(
                "`file` is missing, and this server has been given several files by callers that it cannot tell apart",
                "Send the name of the file to edit as `file`.",
            ));
        }
        let source = toolbox.reviewed(self.file.as_deref())?;
        let authorship = toolbox
            .session
            .authorship(self.author.as_deref(), self.track, true)?;
        let began = Version::next();
        let Edited {
            document,
            warnings,
            outcome,
        } = toolbox
            .session
            .edit(&source.document, authorship.clone(), |editor| {
                edit(editor, self.own)
            })?;
        let mut done = Done {
            warnings,
            ..outcome
        };
        if let Some(ids) = &mut done.change_ids {
            *ids = change_ids(&document, &authorship.author, began);
        }
        done.file = source.file.clone();
        if document.version() == source.document.version() {
            done.warnings.add(
                Warn::NoChange,
                "The document was like that already, so it was not saved again.",
            );
        } else {
            let mut output = toolbox
                .session
                .output(source.file.as_str(), Default::default())?;
            output.claim.edits = true;
            output.trace = if authorship.track {
                EditTrace::Tracked
            } else {
                EditTrace::Direct
            };
            toolbox.session.check_output(Some(&source), &output)?;
            toolbox
                .session
                .save(source, document, &output, &mut done.warnings)?;
        }
        toolbox.cursors.extend(done.para_id.map(|paragraph| {
            (
                done.file.clone(),
                Cursor {
                    paragraph,
                    selection: done.selection.take(),
                },
            )
        }));
        Reply::json(&done)
    }
}

/// The author's changes that were made or altered after `since`.
fn change_ids(document: &Document, author: &str, since: Version) -> Vec<i64> {
    let made = changes(document).into_iter().filter(|change| {
        change.author() == author
            && change
                .revisions
                .iter()
                .any(|revision| revision.version() > since)
    });
    made.filter_map(|change| change.id().parse().ok()).collect()
}

/// The paragraph with an id, and the part of its text that `search` quotes, or else all of it.
fn locate(
    editor: &Editor,
    id: &str,
    search: Option<&str>,
) -> Result<(Paragraph, std::ops::Range<usize>, Done)> {
    let (document, found) = (&editor.document, paragraph(&editor.document, id)?);
    let summary = found.summary(document);
    let range = search
        .filter(|search| !search.is_empty())
        .map(|search| quoted(document, &found, search))
        .transpose()?;
    let selection = range
        .clone()
        .map(|range| (summary.haystack.text[range.clone()].to_owned(), range.start));
    let done = Done {
        para_id: Some(document.paragraph_id(&found, View::Final)),
        selection,
        ..Done::default()
    };
    Ok((found, range.unwrap_or(0..summary.haystack.text.len()), done))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AddComment {
    para_id: String,
    text: String,
    search: Option<String>,
}

pub fn add_comment(toolbox: &mut Toolbox, request: Request<AddComment>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        let (found, range, done) = locate(editor, &own.para_id, own.search.as_deref())?;
        Ok(Done {
            comment_id: Some(editor.add_comment(Anchor::Words(found, range), &own.text)?),
            ..done
        })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SuggestChange {
    para_id: String,
    search: String,
    replace_with: String,
    comment: Option<String>,
}

/// Returns the new words, and where they start.
fn change_words(
    editor: &mut Editor,
    paragraph: &Paragraph,
    range: std::ops::Range<usize>,
    own: &SuggestChange,
) -> Result<(String, usize)> {
    let range = if own.search.is_empty() {
        range.end..range.end
    } else {
        range
    };
    let summary = paragraph.summary(&editor.document);
    // Words that were quoted with their marks or escapes are rewritten with them too.
    let old = &summary.haystack.text[range.clone()];
    let text = if as_final(&own.search) != own.search && as_final(old) == old {
        as_final(&own.replace_with)
    } else {
        own.replace_with.clone()
    };
    editor.rewrite(
        paragraph,
        &[words::rewrite(
            &summary.haystack.text,
            range.clone(),
            text.clone(),
        )],
    )?;
    Ok((text, range.start))
}

/// `None` if no drawing in the paragraph has the quoted words.
fn change_figure(
    editor: &mut Editor,
    paragraph: &Paragraph,
    own: &SuggestChange,
) -> Result<Option<()>> {
    let (matcher, mut count) = (Matcher::literal(&own.search), 0);
    for figure in paragraph.figure_texts(&editor.document, View::Final) {
        count +=
            words::replace_in_figure(editor, &figure, &matcher, &own.replace_with, usize::MAX)?;
    }
    match count {
        0 | 1 => Ok((count == 1).then_some(())),
        _ => Err(Code::AmbiguousMatch.error(
            format!("the paragraph's drawings have {count} matches"),
            "Quote a whole label, or use replaceText to change them all.",
        )),
    }
}

pub fn suggest_change(toolbox: &mut Toolbox, request: Request<SuggestChange>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        if own.search.is_empty() && own.replace_with.is_empty() {
            return Err(Code::InvalidArguments.error("`search` and `replaceWith` are both empty", "Quote the words to delete in `search`, or give the words to append in `replaceWith`."));
        }
        let (found, done) = match locate(editor, &own.para_id, Some(&own.search)) {
Ok((found, range, done)) => {
let selection = Some(change_words(editor, &found, range, &own)?);
(found, Done { selection, ..done })
}
Err(error) if error.code() == Code::NoMatch => {
let (found, _, done) = locate(editor, &own.para_id, None)?;
change_figure(editor, &found, &own)?.ok_or(error)?;
(found, done)
}
Err(error) => return Err(error),
};
let comment_id = own.comment.filter(|comment| !comment.is_empty()).map(|comment| editor.add_comment(editor.anchor_on_touched()?, &comment)).transpose()?;
        Ok(Done { comment_id, change_ids: Some(Vec::new()), text: Some(excerpt(&found.text(&editor.document, View::Markup), 16_000)), ..done })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Marks {
    underline: Option<UnderlineMark>,
    color: Option<ColorMark>,
    font_family: Option<FontMark>,
    #[serde(flatten)]
    rest: RunPatch,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`underline` is true, false or an object with a `style` such as single or double"
)]
enum UnderlineMark {
    Plain(Underline),
    Styled { style: Option<Underline> },
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`color` is an object with `rgb`, six hex digits, or with `themeColor`"
)]
enum ColorMark {
    Plain(Paint),
    Rgb {
        rgb: Paint,
    },
    #[serde(rename_all = "camelCase")]
    Theme {
        theme_color: String,
    },
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`fontFamily` is an object with `ascii` or `hAnsi`, the name of a font"
)]
enum FontMark {
    Plain(FontName),
    #[serde(rename_all = "camelCase")]
    Scripts {
        ascii: Option<FontName>,
        h_ansi: Option<FontName>,
    },
}

const THEME_COLORS: &str = "accent1 accent2 accent3 accent4 accent5 accent6 text1 text2 background1 background2 dark1 dark2 light1 light2 hyperlink followedHyperlink";

impl Marks {
    fn patch(self, document: &Document) -> Result<RunPatch> {
        let mut patch = self.rest;
        patch.underline = self.underline.map(|mark| match mark {
            UnderlineMark::Plain(style) => style,
            UnderlineMark::Styled { style } => style.unwrap_or(Underline("single")),
        });
        patch.color = match self.color {
            Some(ColorMark::Plain(color) | ColorMark::Rgb { rgb: color }) => Some(color),
            Some(ColorMark::Theme { theme_color: name }) => {
                let name = *patch.theme_color.insert(
                    keyword(&name, THEME_COLORS)
                        .map_err(|cause| Code::InvalidArguments.error(cause, "Or send `rgb`."))?,
                );
                // Readers that know no themes use the plain value.
                Some(Paint(Theme::new(document).named(name)))
            }
            None => None,
        };
        patch.font_family = self.font_family.and_then(|mark| match mark {
            FontMark::Plain(name) => Some(name),
            FontMark::Scripts {
                ascii,
                h_ansi: other,
            } => {
                patch.other_font.clone_from(&other);
                ascii.or(other)
            }
        });
        if patch.is_empty() {
            return Err(Code::InvalidArguments
                .error("`marks` is empty", r#"Send something like {"bold":true}."#));
        }
        Ok(patch)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApplyFormatting {
    para_id: String,
    search: Option<String>,
    marks: Marks,
}

pub fn apply_formatting(toolbox: &mut Toolbox, request: Request<ApplyFormatting>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        let (found, range, done) = locate(editor, &own.para_id, own.search.as_deref())?;
        let patch = own.marks.patch(&editor.document)?;
        let change = |format: &mut Element| patch.apply(format);
        editor.format_runs(&found, &[range], change)?;
        if done.selection.is_none() {
            editor.update_mark(found.mark, change);
        }
        Ok(Done {
            change_ids: Some(Vec::new()),
            ..done
        })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetStyle {
    para_id: String,
    style_id: String,
}

pub fn set_paragraph_style(toolbox: &mut Toolbox, request: Request<SetStyle>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        let (_, _, done) = locate(editor, &own.para_id, None)?;
        let targets = Targets {
            target: Some(Selector::Id(own.para_id)),
            ..Targets::default()
        };
        SetParagraphStyle {
            targets,
            style_id: Some(own.style_id),
            format: None,
        }
        .apply(editor)?;
        Ok(Done {
            change_ids: Some(Vec::new()),
            ..done
        })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplyComment {
    comment_id: AnnotationId,
    text: String,
}

pub fn reply_comment(toolbox: &mut Toolbox, request: Request<ReplyComment>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        let (id, parent) = editor.reply_to_comment(&own.comment_id.to_string(), &own.text)?;
        Ok(Done {
            comment_id: Some(id),
            parent_id: parent.parse().ok(),
            ..Done::default()
        })
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResolveComment {
    comment_id: AnnotationId,
}

pub fn resolve_comment(toolbox: &mut Toolbox, request: Request<ResolveComment>) -> Result<Reply> {
    request.run(toolbox, |editor, own| {
        Ok(Done {
            comment_id: editor
                .resolve_comment(&own.comment_id.to_string(), true)?
                .parse()
                .ok(),
            ..Done::default()
        })
    })
}
