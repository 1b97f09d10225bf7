//! Operations on the definitions of styles.

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::clauses::map::typed_heading;
use crate::clauses::numbers::{Heading, Noun};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::numbering::{LEVELS, list_place};
use crate::document::styles::{Style, StyleKind};
use crate::document::view::View;
use crate::edit::definitions::labels::Patterns;
use crate::edit::definitions::numbering::Definition;
use crate::edit::format::Format;
use crate::edit::properties::plain;
use crate::edit::{Editor, Span};
use crate::error::{Code, Result, excerpt};
use crate::resolve::labels::Labels;
use crate::resolve::styles::Styles;
use crate::text::OBJECT;
use crate::text::outline::Outline;
use crate::warning::Warn;
use crate::xml::{Element, NodeId};

/// The style that a caller names, which may be a built-in one that the document lacks.
fn style(editor: &mut Editor, name: &str, kind: StyleKind) -> Result<NodeId> {
    let id = editor.style_id(name, kind)?;
    let own = editor.document.style_sheet().find(kind, &id);
    Ok(own.expect("it was found or added").0.id())
}

fn id_of(editor: &Editor, style: NodeId) -> String {
    Style(editor.node(style)).id().to_owned()
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SetStyle {
    style_id: String,
    #[serde(default)]
    format: Format,
    r#type: Option<StyleKind>,
    based_on: Option<String>,
    next: Option<String>,
}

impl SetStyle {
    fn find_or_add(&self, editor: &mut Editor) -> Result<NodeId> {
        let name = self.style_id.trim();
        let known = Style::among(&Vec::from_iter(editor.document.style_sheet().all()), name)
            .map(Style::kind);
        let kinds = self.r#type.or(known).map_or(
            vec![StyleKind::Paragraph, StyleKind::Character, StyleKind::Table],
            |own| vec![own],
        );
        match kinds
            .iter()
            .map(|kind| style(editor, name, *kind))
            .reduce(Result::or)
        {
            Some(found) if found.is_ok() || known.is_some() => found,
            _ if name.is_empty()
                || name.len() > 253
                || name.contains(|own: char| own.is_control() || own == ',') =>
            {
                Err(Code::InvalidArguments.error(
                    format!("`{}` cannot be a style's name", excerpt(name, 40)),
                    "Send up to 253 characters, without a comma.",
                ))
            }
            _ => editor.add_style(name, kinds[0]),
        }
    }

    fn link(&self, editor: &mut Editor, own: NodeId, kind: StyleKind) -> Result<()> {
        if let Some(name) = &self.based_on {
            let base = editor.style_id(name, kind)?;
            if editor
                .document
                .style_sheet()
                .chain(kind, Some(&base))
                .iter()
                .any(|above| above.0.id() == own)
            {
                return Err(Code::InvalidArguments.error(
                    format!(
                        "`{}` would be based on itself, by way of `{name}`",
                        self.style_id
                    ),
                    "Send as `basedOn` a style that is not this one, and is not based on it.",
                ));
            }
            editor.redefine_style(own, "w:basedOn", &[Element::valued("w:basedOn", base)]);
        }
        if let Some(name) = &self.next {
            let next = editor.style_id(name, StyleKind::Paragraph)?;
            editor.redefine_style(own, "w:next", &[Element::valued("w:next", next)]);
        }
        Ok(())
    }
}

/// Says how many paragraphs in a style will not look as `format` asks.
fn warn_of_overrides(editor: &mut Editor, style: NodeId, format: &Format) {
    let mut wanted = Element::new("w:rPr");
    format.run.apply(&mut wanted);
    if wanted.children.is_empty() {
        return;
    }
    let (outline, styles) = (
        Outline::of(&editor.document, View::Final),
        Styles::new(&editor.document),
    );
    let is_overridden = |paragraph: &Paragraph| {
        let direct = editor.prevailing_format(paragraph);
        let differs = |own: &Element| direct.child(&own.name).is_some_and(|other| other != own);
        wanted.children.iter().any(differs)
    };
    let count = outline
        .paragraphs()
        .filter(|(_, own)| styles.style_of(editor.node(own.mark), View::Final) == Some(style))
        .filter(|(_, own)| is_overridden(own))
        .count();
    drop(styles);
    if count > 0 {
        let name = Style(editor.node(style)).name().to_owned();
        editor.warnings.add(Warn::StyleOverridden, format!(r#"Direct formatting outranks the style in {count} paragraphs of {name}. removeRunFormat clears it: send the keys of `format` as `properties`, and as target {{"style":"{name}"}} for all, or ids to spare code and the like."#));
    }
}

impl Operation for SetStyle {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let own = self.find_or_add(editor)?;
        let (kind, mut format) = (Style(editor.node(own)).kind(), self.format.clone());
        self.link(editor, own, kind)?;
        let styles = Styles::new(&editor.document);
        if kind == StyleKind::Character {
            format.run.fill = format.paragraph.fill.take();
            if !format.paragraph.is_empty(&styles) {
                return Err(Code::InvalidArguments.error(
                    format!(
                        "`{}` is a character style, and `format` has keys of paragraphs",
                        self.style_id
                    ),
                    "Leave those out, or name a paragraph style.",
                ));
            }
        }
        // What a style inherits is that of its base, as a paragraph's is that of its style.
        let mut properties = plain(editor.node(own).child("w:pPr"), "w:pPr");
        properties.put(Element::valued(
            "w:pStyle",
            Style(editor.node(own)).base().unwrap_or(""),
        ));
        format.paragraph.apply_over(&mut properties, &styles, || {
            editor.document.column_width(editor.document.main_section())
        });
        properties.remove(&["w:pStyle"]);
        drop(styles);
        editor.update_style(own, "w:pPr", |own| *own = properties);
        let linked = Style(editor.node(own))
            .link()
            .and_then(|id| editor.document.style_sheet().get(id))
            .map(|own| own.0.id());
        for style in [own].into_iter().chain(linked) {
            editor.update_style(style, "w:rPr", |own| format.run.apply(own));
        }
        warn_of_overrides(editor, own, &format);
        Ok(Outcome {
            count: 1,
            ids: vec![id_of(editor, own)],
            ..Outcome::default()
        })
    }
}

#[derive(Deserialize)]
pub struct NumberHeadings {
    labels: Option<Patterns>,
}

/// Numbers the heading styles as `patterns` say, and no others that were not numbered.
fn bind(editor: &mut Editor, Patterns(patterns): &Patterns) -> Result<()> {
    let bound: Vec<NodeId> = (1..=patterns.len())
        .map(|level| style(editor, &format!("heading {level}"), StyleKind::Paragraph))
        .collect::<Result<_>>()?;
    let numbered = |editor: &Editor| -> FxHashSet<NodeId> {
        let (styles, all) = (
            Styles::new(&editor.document),
            editor.document.style_sheet().all(),
        );
        all.filter(|own| {
            own.kind() == StyleKind::Paragraph && styles.is_numbered_style(Some(own.id()))
        })
        .map(|own| own.0.id())
        .collect()
    };
    let mut others = numbered(editor);
    others.retain(|own| Style(editor.node(*own)).built_in_heading().is_none());
    if !patterns.is_empty() {
        let levels = patterns
            .iter()
            .zip(&bound)
            .zip(0..)
            .map(|((pattern, style), level)| {
                pattern.element(level, 0, Some(&id_of(editor, *style)))
            });
        let list = editor.add_list(Definition::Levels(levels.collect()), 0)?;
        for (style, level) in bound.iter().zip(0..LEVELS as u8) {
            editor.update_style(*style, "w:pPr", |own| {
                own.remove(&["w:ind"]);
                own.put(list_place(list, level));
            });
        }
    }
    // A style that is based on a heading, as that of the contents' title is, would get its number.
    while let Some(style) = numbered(editor)
        .into_iter()
        .filter(|own| !bound.contains(own) && !others.contains(own))
        .min()
    {
        editor.update_style(style, "w:pPr", |own| own.put(list_place(0, 0)));
        others.insert(style);
    }
    Ok(())
}

/// Leaves a heading's number to its style, in the look of its words. One that its author took out of the numbering stays out.
fn give_number(editor: &mut Editor, heading: &Paragraph, is_left_out: bool) {
    let membership =
        Styles::new(&editor.document).list_membership(editor.node(heading.mark), View::Final);
    if membership.is_none() {
        return;
    }
    if is_left_out {
        // A number from another list than the style's is the attachment's own.
        if editor
            .node(heading.mark)
            .find(&["w:pPr", "w:numPr"])
            .is_some()
        {
            return;
        }
        return editor.update_properties(heading.mark, |own| own.put(list_place(0, 0)));
    }
    editor.update_properties(heading.mark, |own| {
        if own.child("w:numPr").is_some() {
            own.remove(&["w:numPr", "w:ind"]);
        }
    });
    let look = editor.prevailing_format(heading);
    let names = ["w:rFonts", "w:b", "w:i", "w:color", "w:sz", "w:szCs"];
    editor.update_mark(heading.mark, |mark| mark.take_from(&look, &names));
}

/// The headings whose typed numbers count up from one, as 1, 2 and 2.1 do.
fn counted(document: &Document, headings: &[Paragraph]) -> FxHashSet<NodeId> {
    let typed = Vec::from_iter(headings.iter().filter_map(|own| {
        let typed =
            Heading::of_text(&own.text(document, View::Final)).filter(|own| own.noun.is_none())?;
        let parts: Option<Vec<u8>> = typed
            .number
            .split('.')
            .map(|part| part.parse().ok())
            .collect();
        Some((own.mark, parts?))
    }));
    let follows = |earlier: &[u8], later: &[u8]| match later.split_last() {
        Some((last, above)) if earlier.starts_with(above) => {
            last.checked_sub(1) == Some(earlier.get(above.len()).copied().unwrap_or(0))
        }
        _ => false,
    };
    let runs = typed.chunk_by(|earlier, later| follows(&earlier.1, &later.1));
    let runs = runs.filter(|run| run.len() > 1 && run[0].1.last() == Some(&1));
    runs.flatten().map(|own| own.0).collect()
}

impl Operation for NumberHeadings {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let usual = || {
            Patterns::try_from(["1", "1.1", "1.1.1"].map(String::from).to_vec())
                .expect("they are labels")
        };
        let patterns = self.labels.clone().unwrap_or_else(usual);
        bind(editor, &patterns)?;
        editor.deferred.has_stale_contents = true;
        let (outline, styles) = (
            Outline::of(&editor.document, View::Final),
            Styles::new(&editor.document),
        );
        let level = |mark: NodeId| {
            Style(editor.node(styles.style_of(editor.node(mark), View::Final)?)).built_in_heading()
        };
        let is_meant = |level: u8| patterns.0.is_empty() || usize::from(level) <= patterns.0.len();
        let headings: Vec<_> = outline
            .paragraphs()
            .map(|(_, own)| own.clone())
            .filter(|own| level(own.mark).is_some_and(is_meant))
            .collect();
        let levels = Vec::from_iter(headings.iter().map(|own| level(own.mark)));
        drop(styles);
        let mut attachment = None;
        for (heading, level) in headings.iter().zip(levels) {
            let text = heading.text(&editor.document, View::Final);
            // An appendix has a number of its own, and what is under it is in no numbered chapter.
            let is_attachment =
                typed_heading(&text).is_some_and(|own| own.noun.is_some_and(Noun::is_attachment));
            attachment = attachment
                .filter(|outer| *outer < level)
                .or(is_attachment.then_some(level));
            // One that only holds a page break or a picture would show a stray number.
            let has_words = text.contains(|sign: char| !sign.is_whitespace() && sign != OBJECT);
            let is_left_out = !patterns.0.is_empty() && (attachment.is_some() || !has_words);
            give_number(editor, heading, is_left_out);
        }
        let (labels, mut outcome) = (
            Labels::of(&editor.document, View::Final),
            Outcome::default(),
        );
        let counted = counted(&editor.document, &headings);
        for heading in &headings {
            let text = heading.text(&editor.document, View::Final);
            // A typed number that stands alone, and is not the new one, may be a year or an amount.
            let label = labels
                .get(heading.mark)
                .and_then(|own| Heading::of_label(&own.text));
            if let Some(typed) = Heading::of_text(&text).filter(|typed| {
                label.is_some_and(|own| {
                    own.number == typed.number || counted.contains(&heading.mark)
                })
            }) {
                let end = text.len()
                    - text[typed.length..]
                        .trim_start_matches(|own: char| own.is_whitespace() || ".:–—".contains(own))
                        .len();
                editor.replace_whole(
                    heading,
                    Vec::from_iter((end < text.len()).then(|| (0..end, Span::plain("")))),
                )?;
            }
            outcome.add(editor, heading, 1);
        }
        Ok(outcome)
    }
}
