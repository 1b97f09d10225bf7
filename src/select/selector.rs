//! Selectors: the ways to name something in a document. They are resolved in the final view.

use super::labels::by_label;
use super::shifts::{by_former_label, by_place};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::ids;
use super::target::Target;
use crate::document::Document;
use crate::document::blocks::{Block, Paragraph};
use crate::document::ids::ParaId;
use crate::document::styles::Style;
use crate::document::view::View;
use crate::error::nearest;
use crate::error::{Code, Error, Result, excerpt};
use crate::resolve::styles::Styles;
use crate::select::passages;
use crate::text::matcher::{Matcher, fold};
use crate::text::outline::{Item, Outline};
use crate::xml::Node;

#[derive(Debug, Clone)]
pub enum Selector {
    Id(String),
    Path(String),
    Table {
        index: usize,
        row: Option<usize>,
        column: Option<usize>,
    },
    Text(String),
    Label(String),
    Style(String),
    /// Kept until the operation runs, because it is a fault of the target and not of the arguments.
    Malformed(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Fields {
    id: Option<String>,
    path: Option<String>,
    text: Option<String>,
    label: Option<Label>,
    style: Option<String>,
    table_index: Option<usize>,
    row: Option<usize>,
    column: Option<usize>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`label` is a string, since as a number 9.10 would be 9.1"
)]
enum Label {
    Text(String),
    Whole(u64),
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = match Value::deserialize(deserializer)? {
            Value::String(text) if text.trim_start().starts_with('{') => {
                serde_json::from_str(&text)
            }
            Value::String(text) if text.starts_with('/') => return Ok(Selector::Path(text)),
            Value::String(text) => return Ok(Selector::Id(text)),
            other => serde_json::from_value::<Fields>(other),
        };
        Ok(match fields {
            Err(cause) => Selector::Malformed(excerpt(&cause.to_string(), 200)),
            Ok(Fields {
                id,
                path,
                text,
                label,
                style,
                table_index,
                row,
                column,
            }) => {
                let label = label.map(|label| match label {
                    Label::Text(text) => text,
                    Label::Whole(number) => number.to_string(),
                });
                let table = table_index.map(|index| Selector::Table { index, row, column });
                let mut kinds = [
                    id.map(Selector::Id),
                    path.map(Selector::Path),
                    text.map(Selector::Text),
                    label.map(Selector::Label),
                    style.map(Selector::Style),
                    table,
                ]
                .into_iter()
                .flatten();
                match (kinds.next(), kinds.next()) {
                    _ if table_index.is_none() && row.or(column).is_some() => Selector::Malformed(
                        "`row` and `column` go with `tableIndex`, and with nothing else".into(),
                    ),
                    (Some(selector), None) => selector,
                    (Some(_), Some(_)) => Selector::Malformed("it mixes several kinds".into()),
                    (None, _) => Selector::Malformed("it is empty".into()),
                }
            }
        })
    }
}

const KINDS: &str = r#"Ids come from find_text, read_document and document_inspect. A selector may also be a path, {"label":"9.1"}, {"text":"unique words"}, {"style":"Heading 1"}, {"tableIndex":0,"row":1,"column":2}."#;

/// The element with this id, whichever views show it.
pub fn element<'a>(document: &'a Document, id: &str) -> Result<Node<'a>> {
    let other = || ids::find(document, id);
    let paragraph = ParaId::parse(id.trim_matches(['[', ']', ' ']))
        .and_then(|id| document.paragraph(id))
        .filter(|found| found.ancestor("w:comment").is_none());
    paragraph.or_else(other).ok_or_else(|| {
        let outline = Outline::of(document, View::Final);
        let known: Vec<(String, &Paragraph)> = outline
            .paragraphs()
            .map(|(_, paragraph)| {
                (
                    document.paragraph_id(paragraph, View::Final).to_string(),
                    paragraph,
                )
            })
            .collect();
        // An id that is a slip of the hand, or a list number in its place.
        let slip = known
            .iter()
            .find(|(known, _)| {
                id.len() < 12 && strsim::damerau_levenshtein(known, &id.to_uppercase()) <= 2
            })
            .map(|(_, paragraph)| (*paragraph).clone());
        let meant = slip
            .or_else(|| by_label(document, id).ok())
            .map(|paragraph| {
                format!(
                    "Did you mean {}? ",
                    passages::quote(document, &paragraph, &(0..0))
                )
            });
        invalid(
            format!("nothing has the id `{}`", excerpt(id, 80)),
            meant.unwrap_or_default() + KINDS,
        )
    })
}

fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Code::InvalidTarget.error(message, hint)
}

impl Selector {
    pub fn resolve(&self, document: &Document) -> Result<Target> {
        match self {
            Selector::Id(id) => by_id(document, id),
            Selector::Path(path) => {
                by_place(document, |state| by_path(state, path).map(Target::Item))
                    .map_err(|error| error.at_path(excerpt(path, 200)))
            }
            Selector::Table { index, row, column } => {
                by_place(document, |state| by_position(state, *index, *row, *column))
            }
            Selector::Text(text) => {
                by_text(document, text).map(|found| Target::Item(Item::Paragraph(found)))
            }
            Selector::Label(label) => by_former_label(document, label)
                .map(|found| Target::Item(Item::Paragraph(found)).whole(document)),
            Selector::Style(name) => match <[Paragraph; 1]>::try_from(by_style(document, name)?) {
                Ok([only]) => Ok(Target::Item(Item::Paragraph(only))),
                Err(all) => Err(passages::ambiguous(
                    document,
                    &format!("the style `{}`", excerpt(name, 80)),
                    &Vec::from_iter(all.into_iter().map(|own| (own, 0..0))),
                    "This operation takes one paragraph, so send its id.",
                )),
            },
            Selector::Malformed(cause) => Err(Error::malformed_selector(
                format!("the selector is malformed: {cause}"),
                KINDS,
            )),
        }
    }

    /// For where several may be selected.
    pub fn resolve_all(&self, document: &Document) -> Result<Vec<Target>> {
        match self {
            Selector::Style(name) => Ok(by_style(document, name)?
                .into_iter()
                .map(|own| Target::Item(Item::Paragraph(own)))
                .collect()),
            _ => Ok(vec![self.resolve(document)?]),
        }
    }
}

fn by_id(document: &Document, id: &str) -> Result<Target> {
    let node = element(document, id)?;
    let deleted = || {
        invalid(
            format!("`{id}` is deleted by a pending change"),
            "Reject that change first, or choose another target.",
        )
    };
    let paragraph = |member: Node| {
        document
            .standing_paragraph(member)
            .map(|found| Target::Item(Item::Paragraph(found)))
            .ok_or_else(deleted)
    };
    match node.name() {
        _ if !View::Final.reaches(node) => Err(deleted()),
        "w:p" => paragraph(node),
        "w:tbl" => View::Final
            .block(node)
            .map(|table| Target::Item(table.into()))
            .ok_or_else(deleted),
        "w:tr" => Ok(Target::Item(Item::Row(node.id()))),
        "w:tc" => Ok(Target::Item(Item::Cell(node.id()))),
        "w:sdt" => Ok(Target::Control(node.id())),
        _ => match node.host() {
            Some(host) if node.drawing().is_some() => Ok(match paragraph(host)? {
                Target::Item(Item::Paragraph(own))
                    if own.summary(document).haystack.text.trim().chars().count() > 1 =>
                {
                    Target::Drawing(node.id())
                }
                alone => alone,
            }),
            Some(host) => paragraph(host),
            None => View::Final
                .blocks(document.body())
                .pop()
                .map(|last: Block| Target::Item(last.into()))
                .ok_or_else(deleted),
        },
    }
}

fn by_path(document: &Document, path: &str) -> Result<Item> {
    let outline = Outline::of(document, View::Final);
    let mut reached = None;
    for step in path.split('/').filter(|step| !step.is_empty()) {
        let (name, index) = step
            .strip_suffix(']')
            .and_then(|step| step.split_once('['))
            .unwrap_or((step, "0"));
        let of_kind = || {
            outline
                .children(reached)
                .filter(|&position| outline.entries[position].item.step() == name)
        };
        reached = Some(index.parse().ok().and_then(|index| of_kind().nth(index)).ok_or_else(|| {
            let place = reached.map_or("The document".into(), |position| outline.path(position));
            let hint = format!("{place} has {} of `{}`, counted from 0. Paths look like /body/p[3] or /body/tbl[0]/tr[1]/tc[2]/p[0]; ids are safer.", of_kind().count(), excerpt(name, 20));
            invalid(format!("nothing is at `{}`", excerpt(path, 200)), hint)
        })?);
    }
    reached
        .map(|position| outline.entries[position].item.clone())
        .ok_or_else(|| Error::malformed_selector("the path is empty", KINDS))
}

fn by_position(
    document: &Document,
    index: usize,
    row: Option<usize>,
    column: Option<usize>,
) -> Result<Target> {
    let tables = crate::text::outline::body_tables(document);
    let table = *tables.get(index).ok_or_else(|| {
        invalid(
            format!("there is no table {index}"),
            format!("The body has {} tables, counted from 0.", tables.len()),
        )
    })?;
    let grid = document.grid(table);
    let outside = || {
        let hint = format!(
            "Table {index} has {} rows and {} grid columns, counted from 0.",
            grid.rows.len(),
            grid.columns
        );
        invalid("the table has no such row, column or cell", hint)
    };
    Ok(match (row, column) {
        (None, None) => Target::Item(Item::Table(table)),
        (Some(row), None) => Target::Item(Item::Row(grid.rows.get(row).ok_or_else(outside)?.node)),
        (None, Some(column)) => (column < grid.columns)
            .then_some(Target::Column { table, column })
            .ok_or_else(outside)?,
        (Some(row), Some(column)) => Target::Position {
            cell: grid
                .rows
                .get(row)
                .filter(|_| column < grid.columns).ok_or_else(outside)?.cell_at(column).ok_or_else(|| Code::InvalidTableGeometry.error(format!("row {row} has no cell in column {column}"), "The row is shorter than the grid. document_inspect gives each cell's `column`."))?
                .node,
            column,
        },
    })
}

fn by_text(document: &Document, text: &str) -> Result<Paragraph> {
    if fold(text).is_empty() {
        return Err(Error::malformed_selector(
            "the selector's `text` is empty",
            KINDS,
        ));
    }
    let (outline, matcher) = (Outline::of(document, View::Final), Matcher::literal(text));
    let paragraphs = outline.paragraphs().map(|(_, paragraph)| paragraph);
    let mut found: Vec<_> = outline
        .candidates(document, &matcher)
        .iter()
        .filter_map(|paragraph| {
            Some((
                paragraph.clone(),
                matcher
                    .find(&paragraph.summary(document).haystack)
                    .into_iter()
                    .next()?,
            ))
        })
        .collect();
    if found.len() > 1 {
        // A table of contents only repeats its headings.
        let listed = crate::text::fields::generated(document);
        if found.iter().any(|own| !listed.contains(&own.0.mark)) {
            found.retain(|own| !listed.contains(&own.0.mark));
        }
    }
    match found.len() {
        0 => Err(passages::not_found(
            Code::InvalidTarget,
            document,
            paragraphs,
            text,
        )),
        1 => Ok(found.remove(0).0),
        _ => Err(passages::ambiguous(
            document,
            &format!("\"{}\"", excerpt(text, 80)),
            &found,
            "Send one id, or quote more.",
        )),
    }
}

/// There is at least one.
fn by_style(document: &Document, name: &str) -> Result<Vec<Paragraph>> {
    let (styles, outline) = (Styles::new(document), Outline::of(document, View::Final));
    let style = |paragraph: &Paragraph| {
        Some(Style(document.node(
            styles.style_of(document.node(paragraph.mark), View::Final)?,
        )))
    };
    let mut used: Vec<Style> = outline
        .paragraphs()
        .filter_map(|(_, own)| style(own))
        .collect();
    used.sort_by_key(|own| own.0.id());
    used.dedup_by_key(|own| own.0.id());
    let Some(wanted) = Style::among(&used, name) else {
        let near = nearest(name, used.iter().map(|own| own.name()), 12).join(", ");
        return Err(invalid(
            format!("no paragraph has the style `{}`", excerpt(name, 80)),
            format!("These are in use: {near}."),
        ));
    };
    let paragraphs = outline.paragraphs().map(|(_, own)| own);
    Ok(paragraphs
        .filter(|own| style(own).is_some_and(|own| own.0 == wanted.0))
        .cloned()
        .collect())
}
