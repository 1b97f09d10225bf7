//! The elements that `document_inspect` lists, and what it says of each.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::details::{Details, Rows, Run, if_on, revision};
use super::wording::{TextFormat, Wording};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::control::Control;
use crate::document::drawing::{Drawing, FigureKind};
use crate::document::grid::Grids;
use crate::document::section::{Page, section_break};
use crate::document::view::{Pending, View};
use crate::resolve::labels::Labels;
use crate::resolve::styles::Styles;
use crate::select::ids::element_id;
use crate::template::{Place, places};
use crate::text::figures::FigureText;
use crate::text::outline::{Item, Outline, Summary, body_tables};
use crate::xml::{Node, NodeId};

/// In bytes, of the rows that are listed for one chart.
const LONGEST_CHART: usize = 30_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Paragraph,
    Table,
    Row,
    Cell,
    Section,
    Image,
    Chart,
    Diagram,
    WordArt,
    ContentControl,
    Placeholder,
}

/// An element before it is described.
#[derive(Clone, Copy)]
pub struct Found {
    pub kind: Kind,
    pub node: NodeId,
    /// In the outline: of the element itself, or of the one that it goes with.
    pub position: usize,
    /// Outside the body there is none.
    pub section: Option<usize>,
    /// Of a placeholder, its position among them all.
    pub place: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    pub id: String,
    kind: Kind,
    path: String,
    #[serde(flatten)]
    pub details: Details,
}

pub struct ElementReader<'a> {
    pub document: &'a Document,
    pub view: View,
    pub outline: Rc<Outline>,
    pub styles: Styles<'a>,
    pub labels: Rc<Labels>,
    /// Selectors work on the final view, so paths and indexes are its own in every view.
    final_outline: Rc<Outline>,
    final_positions: FxHashMap<NodeId, usize>,
    table_indexes: OnceCell<FxHashMap<NodeId, usize>>,
    places: OnceCell<Vec<Place>>,
    grids: Grids,
    pub wording: Wording<'a>,
    /// Most documents hide nothing, and need no run resolved to say so.
    may_hide_text: bool,
}

impl<'a> ElementReader<'a> {
    pub fn new(document: &'a Document, view: View) -> Self {
        let final_outline = Outline::of(document, View::Final);
        let positions = final_outline
            .entries
            .iter()
            .enumerate()
            .filter(|_| view != View::Final);
        ElementReader {
            document,
            view,
            outline: Outline::of(document, view),
            styles: Styles::new(document),
            labels: Labels::of(document, view),
            final_positions: positions
                .map(|(position, entry)| (entry.item.node(), position))
                .collect(),
            table_indexes: OnceCell::new(),
            places: OnceCell::new(),
            final_outline,
            grids: Grids::new(view),
            wording: Wording::new(document, view, TextFormat::Text),
            may_hide_text: document.may_contain("w:vanish"),
        }
    }

    fn table_index(&self, table: NodeId) -> Option<usize> {
        let indexes = self
            .table_indexes
            .get_or_init(|| body_tables(self.document).into_iter().zip(0..).collect());
        indexes.get(&table).copied()
    }

    /// Every element, in document order.
    pub fn find_all(&self) -> Vec<Found> {
        let (mut found, mut section, body_end) = (Vec::new(), 0, self.outline.entries[0].end);
        for (position, entry) in self.outline.entries.iter().enumerate() {
            let mut add = |kind, node| {
                found.push(Found {
                    kind,
                    node,
                    position,
                    section: (position < body_end).then_some(section),
                    place: 0,
                })
            };
            let node = self.document.node(entry.item.node());
            let kind = match entry.item {
                Item::Story(..) => None,
                Item::Paragraph(_) => Some(Kind::Paragraph),
                Item::Table(_) => Some(Kind::Table),
                Item::Row(_) => Some(Kind::Row),
                Item::Cell(_) => Some(Kind::Cell),
            };
            let controls = node
                .ancestors()
                .take_while(|outer| {
                    matches!(outer.name(), "w:sdt" | "w:sdtContent" | "w:customXml")
                })
                .filter(|outer| outer.is("w:sdt"));
            let starts_here = |control: &Node| {
                !self
                    .document
                    .node(self.outline.entries[position - 1].item.node())
                    .is_within(*control)
            };
            controls
                .filter(starts_here)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .for_each(|control| add(Kind::ContentControl, control.id()));
            kind.into_iter().for_each(|kind| add(kind, node.id()));
            if let Item::Paragraph(paragraph) = &entry.item {
                for summary in paragraph
                    .members()
                    .map(|member| Summary::of(self.document, member, self.view))
                {
                    summary
                        .controls
                        .iter()
                        .for_each(|control| add(Kind::ContentControl, *control));
                    for &drawing in &summary.drawings {
                        match Drawing(self.document.node(drawing)).kind() {
                            Some(FigureKind::Picture) => add(Kind::Image, drawing),
                            Some(FigureKind::Chart) => add(Kind::Chart, drawing),
                            Some(FigureKind::Diagram) => add(Kind::Diagram, drawing),
                            Some(FigureKind::WordArt) => add(Kind::WordArt, drawing),
                            None => {}
                        }
                    }
                }
            }
            if let Some(properties) =
                section_break(node).filter(|_| entry.parent == Some(0) && node.is("w:p"))
            {
                add(Kind::Section, properties.id());
                section += 1;
            }
            if let Some(last) = (position + 1 == body_end)
                .then(|| self.document.last_section())
                .flatten()
            {
                found.push(Found {
                    kind: Kind::Section,
                    node: last.id(),
                    position: 0,
                    section: Some(section),
                    place: 0,
                });
            }
        }
        found
    }

    fn places(&self) -> &[Place] {
        self.places.get_or_init(|| places(self.document))
    }

    /// Puts each placeholder after its paragraph. They are listed only when they are asked for.
    pub fn with_placeholders(&self, all: Vec<Found>) -> Vec<Found> {
        let mut by_mark = FxHashMap::<NodeId, Vec<usize>>::default();
        for (index, place) in self.places().iter().enumerate() {
            by_mark.entry(place.mark).or_default().push(index);
        }
        let with_own = |found: Found| {
            let own = by_mark
                .get(&found.node)
                .filter(|_| found.kind == Kind::Paragraph);
            std::iter::once(found).chain(own.into_iter().flatten().map(move |&place| Found {
                kind: Kind::Placeholder,
                place,
                ..found
            }))
        };
        all.into_iter().flat_map(with_own).collect()
    }

    pub fn paragraph(&self, found: &Found) -> Option<&Paragraph> {
        match &self.outline.entries[found.position].item {
            Item::Paragraph(paragraph) if found.kind == Kind::Paragraph => Some(paragraph),
            _ => None,
        }
    }

    pub fn paragraph_text(&self, paragraph: &Paragraph) -> String {
        self.wording.of(paragraph, 0..usize::MAX)
    }

    /// The text of any element, a line for each of its paragraphs.
    pub fn text(&self, found: &Found) -> String {
        let node = self.document.node(found.node);
        if found.kind == Kind::Placeholder {
            return self.places()[found.place].text.clone();
        }
        if found.kind == Kind::ContentControl {
            return crate::text::inline::text_of_control(self.document, Control(node), self.view).0;
        }
        let entries =
            self.outline.entries[found.position..self.outline.entries[found.position].end].iter();
        let lines = entries.filter_map(|entry| {
            if let Item::Paragraph(paragraph) = &entry.item {
                Some(self.paragraph_text(paragraph))
            } else {
                None
            }
        });
        match found.kind {
            Kind::Section | Kind::Image => String::new(),
            Kind::Chart | Kind::Diagram | Kind::WordArt => {
                FigureText::of(self.document, found.node).line()
            }
            Kind::Paragraph => lines.take(1).collect(),
            _ => lines.collect::<Vec<_>>().join("\n"),
        }
    }

    /// For what the final view lacks, the path of the nearest thing around it that the final view has.
    pub fn path(&self, found: &Found) -> String {
        if self.view == View::Final {
            return self.outline.path(found.position);
        }
        let mut known = self
            .outline
            .lineage(found.position)
            .filter_map(|entry| self.final_positions.get(&entry.item.node()));
        known.next().map_or("/body".into(), |position| {
            self.final_outline.path(*position)
        })
    }

    /// Of the tables that an element is or is in, innermost first.
    pub fn table_indexes(&self, found: &Found) -> impl Iterator<Item = usize> {
        self.outline
            .lineage(found.position)
            .filter_map(|entry| self.table_index(entry.item.node()))
    }

    pub fn id(&self, found: &Found) -> String {
        if found.kind == Kind::Placeholder {
            return self.places()[found.place].id.clone();
        }
        self.paragraph(found).map_or_else(
            || element_id(self.document, found.node),
            |paragraph| self.document.paragraph_id(paragraph, self.view).to_string(),
        )
    }

    pub fn describe(&mut self, found: &Found, full: bool) -> Element {
        let node = self.document.node(found.node);
        let details = match found.kind {
            Kind::Paragraph => self.describe_paragraph(found, full),
            Kind::Table | Kind::Row | Kind::Cell => self.describe_in_grid(found, full),
            Kind::ContentControl => Details {
                text: Some(crate::error::excerpt(&self.text(found), 500)),
                tag: Control(node).tag().map(str::to_owned),
                title: Control(node).title().map(str::to_owned),
                ..Details::default()
            },
            Kind::Placeholder => Details {
                text: Some(crate::error::excerpt(&self.text(found), 500)),
                name: self.places()[found.place].name.clone(),
                takes: self.places()[found.place].takes.clone(),
                ..Details::default()
            },
            Kind::Section => {
                let page = Page::of(self.view.resolve(node));
                Details {
                    section_index: found.section,
                    width: Some(page.width),
                    height: Some(page.height),
                    margins: Some([page.top, page.right, page.bottom, page.left]),
                    ..Details::default()
                }
            }
            Kind::Image | Kind::Chart | Kind::Diagram | Kind::WordArt => {
                let figure = Drawing(node).figures().next();
                let size = figure.and_then(|figure| figure.size());
                let rounded = |points: f32| (points * 10.0).round() / 10.0;
                let given = |text: &str, most: usize| {
                    (!text.is_empty()).then(|| crate::error::excerpt(text, most))
                };
                Details {
                    text: given(&self.text(found), 4_000),
                    width: size.map(|(width, _)| rounded(width)),
                    height: size.map(|(_, height)| rounded(height)),
                    alt: figure.and_then(|figure| given(figure.description(), 500)),
                    ..self.describe_chart(Drawing(node)).unwrap_or_default()
                }
            }
        };
        Element {
            id: self.id(found),
            kind: found.kind,
            path: self.path(found),
            details,
        }
    }

    fn describe_chart(&self, drawing: Drawing) -> Option<Details> {
        let chart = drawing.chart(self.document)?;
        let mut rows = chart.rows(self.document);
        let (total, mut length) = (rows.len(), 0);
        rows.retain(|row| {
            length += row.iter().map(|it| it.to_string().len() + 3).sum::<usize>();
            length <= LONGEST_CHART
        });
        Some(Details {
            chart_type: Some(chart.chart_type()),
            title: chart.title().map(|own| crate::error::excerpt(&own, 500)),
            total_rows: Some(total).filter(|total| *total > rows.len()),
            rows: Some(Rows::Data(rows)),
            ..Details::default()
        })
    }

    fn describe_paragraph(&self, found: &Found, full: bool) -> Details {
        let (document, view) = (self.document, self.view);
        let (mark, label) = (document.node(found.node), self.labels.get(found.node));
        let runs = self
            .paragraph(found)
            .filter(|_| full || self.may_hide_text)
            .map(|paragraph| self.runs(paragraph));
        Details {
            text: Some(self.text(found)),
            label: label
                .map(|label| label.text.clone())
                .filter(|text| !text.is_empty()),
            style_id: view.style_id(mark).map(str::to_owned),
            heading_level: self.styles.heading_level(mark, view),
            list_level: label.map(|label| label.level),
            list_type: label
                .filter(|_| full)
                .map(|label| if label.is_bullet { "bullet" } else { "number" }),
            hidden: runs
                .iter()
                .flatten()
                .find_map(|run| run.format.as_ref()?.hidden),
            change: revision(Pending::of(mark)).filter(|_| full),
            format: full.then(|| self.styles.paragraph(mark, view).into()),
            runs: runs.filter(|_| full),
            ..Details::default()
        }
    }

    /// Neighbours that look alike are one run here, since the file's own boundaries mean nothing.
    fn runs(&self, paragraph: &Paragraph) -> Vec<Run> {
        let (mark, mut runs) = (
            self.document.node(paragraph.mark),
            Vec::<(Run, String)>::new(),
        );
        paragraph.walk(self.document, self.view, |inline| {
            let mut text = String::new();
            inline.push_text(&mut text);
            let run = || Run {
                text: None,
                style_id: inline
                    .run
                    .and_then(|run| self.view.style_id(run))
                    .map(str::to_owned),
                format: Some(
                    inline
                        .run
                        .map_or_else(
                            || self.styles.plain_run(mark, self.view),
                            |run| self.styles.run(run, mark, self.view),
                        )
                        .into(),
                ),
                change: revision(inline.pending),
            };
            match ((!text.is_empty()).then(run), runs.last_mut()) {
                (Some(run), Some((last, joined))) if *last == run => *joined += &text,
                (run, _) => runs.extend(run.map(|run| (run, text))),
            }
        });
        runs.into_iter()
            .map(|(run, text)| Run {
                text: Some(text),
                ..run
            })
            .collect()
    }

    fn describe_in_grid(&mut self, found: &Found, full: bool) -> Details {
        let (node, view) = (self.document.node(found.node), self.view);
        let table = if found.kind == Kind::Table {
            node
        } else {
            node.ancestor("w:tbl").unwrap_or(node)
        };
        let table_index = self.table_index(table.id());
        let grid = self.grids.of(table);
        let (entry, properties) = (&self.outline.entries[found.position], view.properties(node));
        let mut details = Details {
            table_index,
            change: revision(Pending::of(node)).filter(|_| full),
            ..Details::default()
        };
        match found.kind {
            Kind::Table => {
                (details.rows, details.columns) =
                    (Some(Rows::Count(grid.rows.len())), Some(grid.columns));
                details.style_id = view.style_id(node).map(str::to_owned);
                details.column_widths = full.then(|| grid.widths.clone());
            }
            Kind::Row => {
                (details.row, details.header) = (
                    Some(entry.index),
                    properties
                        .and_then(|found| found.flag("w:tblHeader"))
                        .filter(|on| *on),
                )
            }
            _ => {
                details.row = entry.parent.map(|row| self.outline.entries[row].index);
                if let Some(cell) = details.row.and_then(|row| {
                    grid.rows[row]
                        .cells
                        .iter()
                        .find(|cell| cell.node == found.node || cell.absorbed.contains(&found.node))
                }) {
                    let span = |count: usize| {
                        Some(count).filter(|count| {
                            *count > 1 && !cell.continues && cell.node == found.node
                        })
                    };
                    (details.column, details.merged) = (
                        Some(cell.columns.start),
                        if_on(cell.continues || cell.node != found.node),
                    );
                    (details.row_span, details.column_span) =
                        (span(cell.rows.len()), span(cell.columns.len()));
                }
                let shading = |attribute: &str, usual: &str| {
                    properties?
                        .child("w:shd")?
                        .attribute(attribute)
                        .filter(|value| full && *value != usual)
                        .map(str::to_owned)
                };
                (details.fill, details.pattern) =
                    (shading("w:fill", "auto"), shading("w:val", "clear"));
            }
        }
        details
    }
}
