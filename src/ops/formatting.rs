//! Operations on the formatting of runs and paragraphs.

use crate::compose::room::available_width;
use crate::document::blocks::Paragraph;
use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::format::{Format, Level, ParagraphProperty, RunPatch, RunProperty};
use crate::edit::{Editor, refusal};
use crate::error::{Code, Error, Result};
use crate::resolve::styles::Styles;
use crate::select::search::no_match;
use crate::select::target::{self, Passage, Targets};
use crate::text::matcher::{self, Matcher};
use crate::text::outline::Outline;
use crate::xml::Element;

/// What a run's properties say besides how it looks, which replacing its formatting leaves alone.
const RUN_FACTS: [&str; 9] = [
    "w:rStyle",
    "w:lang",
    "w:rtl",
    "w:cs",
    "w:noProof",
    "w:vanish",
    "w:specVanish",
    "w:webHidden",
    "w:oMath",
];
const PARAGRAPH_FACTS: [&str; 6] = [
    "w:pStyle",
    "w:numPr",
    "w:outlineLvl",
    "w:bidi",
    "w:framePr",
    "w:cnfStyle",
];

fn keep_only(properties: &mut Element, names: &[&str]) {
    properties
        .children
        .retain(|child| names.contains(&&*child.name));
}

fn nothing_to_do(fields: &str) -> Error {
    Code::InvalidArguments.error(
        format!("{fields} is needed, with something in it"),
        "Say what to change.",
    )
}

/// Whole paragraphs, or the matches of a search in them or in every story.
#[derive(Deserialize)]
struct Runs {
    #[serde(flatten)]
    targets: Targets,
    search: Option<String>,
}

impl Runs {
    fn format(&self, editor: &mut Editor, change: impl Fn(&mut Element)) -> Result<Outcome> {
        let passages = match &self.search {
            Some(_) if self.targets.is_empty() => {
                target::passages(&Outline::of(&editor.document, View::Final))
            }
            _ => self.targets.passages(&editor.document)?,
        };
        let matcher = self
            .search
            .as_ref()
            .map(|search| {
                Matcher::new(
                    search,
                    matcher::Options::default(),
                    &editor.document.package.limits,
                )
            })
            .transpose()?;
        let (mut outcome, mut has_runs) = (Outcome::default(), false);
        for passage @ Passage { paragraph, range } in &passages {
            let summary = paragraph.summary(&editor.document);
            let ranges = match &matcher {
                Some(matcher) => matcher
                    .find(&summary.haystack)
                    .into_iter()
                    .filter(|found| passage.holds(found))
                    .collect(),
                None => vec![range.clone().unwrap_or(0..summary.haystack.text.len())],
            };
            if !ranges.is_empty() {
                outcome.add(editor, paragraph, ranges.len());
                has_runs |= editor.format_runs(paragraph, &ranges, &change)?;
            }
            // The mark formats the list label, and whatever is typed into an empty paragraph.
            if matcher.is_none() && range.is_none() {
                editor.update_mark(paragraph.mark, &change);
            }
        }
        match &self.search {
            Some(search) if outcome.count == 0 => {
                Err(no_match(&editor.document, &passages, search))
            }
            Some(_) if !has_runs => Err(refusal(
                "the words are an equation, which keeps its own formatting",
                "Search for words outside it.",
            )),
            _ => Ok(outcome),
        }
    }
}

/// `setRunFormat` and `setRunStyle`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetRun {
    #[serde(flatten)]
    runs: Runs,
    style_id: Option<String>,
    format: Option<RunPatch>,
}

impl Operation for SetRun {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.style_id.is_none() && self.format.is_none() {
            return Err(nothing_to_do("`format`, or for setRunStyle `styleId`,"));
        }
        let style = self
            .style_id
            .as_ref()
            .map(|name| editor.style_id(name, StyleKind::Character))
            .transpose()?;
        self.runs.format(editor, |properties| {
            if let Some(patch) = &self.format {
                keep_only(properties, &RUN_FACTS);
                patch.apply(properties);
            }
            style
                .iter()
                .for_each(|id| properties.put(Element::valued("w:rStyle", id)));
        })
    }
}

#[derive(Deserialize)]
pub struct ApplyRunFormat {
    #[serde(flatten)]
    runs: Runs,
    format: RunPatch,
}

impl Operation for ApplyRunFormat {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.format.is_empty() {
            return Err(nothing_to_do("`format`"));
        }
        self.runs
            .format(editor, |properties| self.format.apply(properties))
    }
}

#[derive(Deserialize)]
pub struct RemoveRunFormat {
    #[serde(flatten)]
    runs: Runs,
    properties: Vec<RunProperty>,
}

impl Operation for RemoveRunFormat {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.properties.is_empty() {
            return Err(nothing_to_do("`properties`"));
        }
        self.runs.format(editor, |format| {
            self.properties
                .iter()
                .for_each(|property| property.remove_from(format))
        })
    }
}

/// Changes each target paragraph's properties, and then applies `format`.
fn format_paragraphs(
    editor: &mut Editor,
    paragraphs: &[Paragraph],
    format: Option<&Format>,
    change: impl Fn(&mut Element, &Styles),
) -> Result<Outcome> {
    let (mut outcome, none) = (Outcome::default(), Format::default());
    for paragraph in paragraphs {
        editor.format_paragraph(
            paragraph,
            format.unwrap_or(&none),
            |editor| available_width(editor, paragraph.mark),
            &change,
        )?;
        outcome.add(editor, paragraph, 1);
    }
    Ok(outcome)
}

/// A style that is numbered brings its own number and indent. Any style brings its own outline level.
pub(super) fn restyle(editor: &mut Editor, name: &str) -> Result<impl Fn(&mut Element) + use<>> {
    let id = editor.style_id(name, StyleKind::Paragraph)?;
    let is_numbered = Styles::new(&editor.document).is_numbered_style(Some(&id));
    Ok(move |properties: &mut Element| {
        properties.remove(if is_numbered {
            &["w:outlineLvl", "w:numPr", "w:ind"]
        } else {
            &["w:outlineLvl"]
        });
        properties.put(Element::valued("w:pStyle", &id));
    })
}

#[derive(Deserialize)]
pub struct SetHeadingLevel {
    #[serde(flatten)]
    targets: Targets,
    level: Level<1, 9>,
}

impl Operation for SetHeadingLevel {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let change = restyle(editor, &format!("heading {}", self.level.0))?;
        let paragraphs = self.targets.paragraphs(&editor.document)?;
        for paragraph in &paragraphs {
            // The size and colour of most of the words faked a heading. A word that differs from them is meant to.
            let mut faked = editor.prevailing_format(paragraph);
            faked
                .children
                .retain(|own| matches!(&*own.name, "w:sz" | "w:szCs" | "w:color"));
            if !faked.children.is_empty() {
                editor.format_words(paragraph, |own| {
                    own.children.retain(|value| !faked.children.contains(value))
                })?;
            }
        }
        format_paragraphs(editor, &paragraphs, None, |properties, _| {
            change(properties)
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetParagraphStyle {
    #[serde(flatten)]
    pub targets: Targets,
    pub style_id: Option<String>,
    pub format: Option<Format>,
}

impl Operation for SetParagraphStyle {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.style_id.is_none() && self.format.is_none() {
            return Err(nothing_to_do("`styleId` or `format`"));
        }
        let restyle = self
            .style_id
            .as_ref()
            .map(|name| restyle(editor, name))
            .transpose()?;
        format_paragraphs(
            editor,
            &self.targets.paragraphs(&editor.document)?,
            self.format.as_ref(),
            |properties, _| {
                restyle.iter().for_each(|restyle| restyle(properties));
                if self.format.is_some() {
                    keep_only(properties, &PARAGRAPH_FACTS);
                }
            },
        )
    }
}

#[derive(Deserialize)]
pub struct ApplyParagraphFormat {
    #[serde(flatten)]
    targets: Targets,
    format: Format,
}

impl Operation for ApplyParagraphFormat {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.format.run.is_empty()
            && self
                .format
                .paragraph
                .is_empty(&Styles::new(&editor.document))
        {
            return Err(nothing_to_do("`format`"));
        }
        format_paragraphs(
            editor,
            &self.targets.paragraphs(&editor.document)?,
            Some(&self.format),
            |_, _| {},
        )
    }
}

#[derive(Deserialize)]
pub struct RemoveParagraphFormat {
    #[serde(flatten)]
    targets: Targets,
    properties: Vec<ParagraphProperty>,
}

impl Operation for RemoveParagraphFormat {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.properties.is_empty() {
            return Err(nothing_to_do("`properties`"));
        }
        format_paragraphs(
            editor,
            &self.targets.paragraphs(&editor.document)?,
            None,
            |format, styles| {
                self.properties
                    .iter()
                    .for_each(|property| property.remove_from(format, styles))
            },
        )
    }
}
