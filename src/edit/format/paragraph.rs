//! The formatting of paragraphs.

use serde::Deserialize;

use super::borders::Borders;
use super::{Bounded, Fill, Length};
use crate::document::alignment::Alignment;
use crate::resolve::format::TabStop;
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::Element;

/// A tab stop within this many points of the text's middle or end is meant to be there.
pub const TEXT_EDGE_TOLERANCE: f32 = 2.0;

/// Word keeps no more.
const MOST_TAB_STOPS: usize = 64;

type Indent = Bounded<-158_400, 158_400>;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Ltr,
    Rtl,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "a tab's `position` is points from 0 to 1584, center or right"
)]
enum TabPosition {
    Points(Length),
    Named(Edge),
}

/// Of the text's width. A tab stop at the start of a line does nothing, so either side means its end.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Edge {
    Center,
    #[serde(alias = "left")]
    Right,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TabAlignment {
    Left,
    Center,
    Right,
    Decimal,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Leader {
    None,
    Dot,
    Hyphen,
    Underscore,
    MiddleDot,
}

#[derive(Debug, Clone, Deserialize)]
struct Tab {
    position: TabPosition,
    alignment: Option<TabAlignment>,
    leader: Option<Leader>,
}

impl Tab {
    fn stop(&self, room: f32, is_backwards: bool) -> TabStop {
        let (position, usual) = match self.position {
            TabPosition::Points(Bounded(points)) => (points, Alignment::Left),
            TabPosition::Named(Edge::Center) => (room / 2.0, Alignment::Center),
            TabPosition::Named(Edge::Right) => (room, Alignment::Right),
        };
        let is_at_end = usual == Alignment::Right;
        let turned = |own: Alignment| if is_backwards { own.mirrored() } else { own };
        TabStop {
            position,
            alignment: match self.alignment {
                None => usual,
                Some(TabAlignment::Center) => Alignment::Center,
                Some(TabAlignment::Decimal) => Alignment::Right,
                // Words can only end at the end of a line.
                Some(_) if is_at_end => usual,
                Some(TabAlignment::Left) => turned(Alignment::Left),
                Some(TabAlignment::Right) => turned(Alignment::Right),
            },
            is_decimal: matches!(self.alignment, Some(TabAlignment::Decimal)),
            leader: self
                .leader
                .and_then(|own| [None, Some('.'), Some('-'), Some('_'), Some('·')][own as usize]),
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Vec<Tab>")]
struct Tabs(Vec<Tab>);

impl TryFrom<Vec<Tab>> for Tabs {
    type Error = String;

    fn try_from(tabs: Vec<Tab>) -> Result<Self, String> {
        match tabs.len() {
            0..=MOST_TAB_STOPS => Ok(Tabs(tabs)),
            _ => Err(format!("a paragraph has at most {MOST_TAB_STOPS} `tabs`")),
        }
    }
}

/// Gives paragraph properties just these stops. Those of their style are cleared.
pub fn set_tab_stops(properties: &mut Element, stops: &[TabStop], styles: &Styles) {
    let twips = |stop: &TabStop| Unit::Twip.count(stop.position);
    let inherited = styles.of_style(properties.style_id()).tabs;
    let mut all: std::collections::BTreeMap<i64, Element> = inherited
        .iter()
        .map(|stop| {
            (
                twips(stop),
                Element::valued("w:tab", "clear").with("w:pos", twips(stop)),
            )
        })
        .collect();
    for stop in stops {
        let kind = if stop.is_decimal {
            "decimal"
        } else {
            stop.alignment.name()
        };
        let mut tab = Element::valued("w:tab", kind);
        if let Some(name) = stop.leader_name() {
            tab.set("w:leader", name);
        }
        match inherited.contains(stop) {
            true => all.remove(&twips(stop)),
            false => all.insert(twips(stop), tab.with("w:pos", twips(stop))),
        };
    }
    properties.remove(&["w:tabs"]);
    if !all.is_empty() {
        properties.put(Element::new("w:tabs").with_children(all.into_values()));
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ParagraphPatch {
    pub alignment: Option<Alignment>,
    space_before: Option<Length>,
    space_after: Option<Length>,
    line_spacing: Option<Bounded<6, 13_200>>,
    indent_left: Option<Indent>,
    indent_right: Option<Indent>,
    indent_first_line: Option<Indent>,
    keep_next: Option<bool>,
    keep_lines: Option<bool>,
    page_break_before: Option<bool>,
    line_height: Option<Bounded<100, 158_400>>,
    tabs: Option<Tabs>,
    borders: Option<Borders>,
    pub fill: Option<Fill>,
    direction: Option<Direction>,
}

/// A value that is an attribute: its element, and every attribute that sets or overrides it.
type Attributes = (&'static str, &'static [&'static str]);

const SPACE_BEFORE: Attributes = (
    "w:spacing",
    &["w:before", "w:beforeLines", "w:beforeAutospacing"],
);
const SPACE_AFTER: Attributes = (
    "w:spacing",
    &["w:after", "w:afterLines", "w:afterAutospacing"],
);
const LINE_SPACING: Attributes = ("w:spacing", &["w:line", "w:lineRule"]);
const INDENT_LEFT: Attributes = (
    "w:ind",
    &["w:left", "w:start", "w:leftChars", "w:startChars"],
);
const INDENT_RIGHT: Attributes = ("w:ind", &["w:right", "w:end", "w:rightChars", "w:endChars"]);
const INDENT_FIRST_LINE: Attributes = (
    "w:ind",
    &[
        "w:firstLine",
        "w:hanging",
        "w:firstLineChars",
        "w:hangingChars",
    ],
);

/// The indents on the left and on the right of the page.
fn side_indents(is_backwards: bool) -> [Attributes; 2] {
    if is_backwards {
        [INDENT_RIGHT, INDENT_LEFT]
    } else {
        [INDENT_LEFT, INDENT_RIGHT]
    }
}

/// Takes away all of `attributes`, then sets `values` on the same element.
fn replace(
    properties: &mut Element,
    (name, attributes): Attributes,
    values: &[(&'static str, String)],
) {
    let mut element = properties
        .child(name)
        .cloned()
        .unwrap_or(Element::new(name));
    element.unset(attributes);
    values
        .iter()
        .for_each(|(attribute, value)| element.set(attribute, value));
    if element.attributes.is_empty() {
        properties.remove(&[name])
    } else {
        properties.put(element)
    }
}

impl ParagraphPatch {
    pub fn is_empty(&self, styles: &Styles) -> bool {
        let mut effect = Element::new("w:pPr");
        self.apply_over(&mut effect, styles, || 0.0);
        effect.children.is_empty() && self.tabs.is_none()
    }

    pub fn sets_direction(&self) -> bool {
        self.direction.is_some()
    }

    /// `styles` are asked for inherited attributes that would override the new values, and these are switched off.
    /// `room` gives the width of the text.
    pub fn apply_over(
        &self,
        properties: &mut Element,
        styles: &Styles,
        room: impl FnOnce() -> f32,
    ) {
        if let Some(direction) = self.direction {
            properties.put(Element::flag("w:bidi", direction == Direction::Rtl));
        }
        let style = properties.style_id().map(str::to_owned);
        let overriding = |(element, attributes): Attributes| {
            let inherited = attributes
                .iter()
                .filter(|name| {
                    name.ends_with("Chars")
                        || name.ends_with("Lines")
                        || name.ends_with("Autospacing")
                })
                .filter(|name| styles.style_sets(style.as_deref(), element, name));
            inherited
                .map(|name| (*name, "0".to_owned()))
                .collect::<Vec<_>>()
        };
        let twips = |points: f32| Unit::Twip.count(points).to_string();
        // Callers mean the sides of the page, and a right-to-left paragraph stores them the other way round.
        let is_backwards = styles.runs_backwards(properties);
        if let Some(alignment) = self
            .alignment
            .map(|own| if is_backwards { own.mirrored() } else { own })
        {
            properties.put(Element::valued("w:jc", alignment.name()));
        }
        let spaces = [
            (self.space_before, SPACE_BEFORE),
            (self.space_after, SPACE_AFTER),
        ]
        .map(|(space, names)| (space.map(|space| space.0), names));
        let [left, right] = side_indents(is_backwards);
        let indents = [(self.indent_left, left), (self.indent_right, right)]
            .map(|(indent, names)| (indent.map(|indent| indent.0), names));
        for (points, names) in spaces
            .into_iter()
            .chain(indents)
            .filter_map(|(points, names)| Some((points?, names)))
        {
            replace(
                properties,
                names,
                &[vec![(names.1[0], twips(points))], overriding(names)].concat(),
            );
        }
        if let Some(Bounded(multiple)) = self.line_spacing {
            replace(
                properties,
                LINE_SPACING,
                &[
                    ("w:line", twips(multiple * 12.0)),
                    ("w:lineRule", "auto".into()),
                ],
            );
        }
        if let Some(Bounded(points)) = self.line_height {
            replace(
                properties,
                LINE_SPACING,
                &[("w:line", twips(points)), ("w:lineRule", "exact".into())],
            );
        }
        if let Some(Tabs(tabs)) = &self.tabs {
            let room = room();
            let stops: Vec<TabStop> = tabs
                .iter()
                .map(|tab| tab.stop(room, is_backwards))
                .collect();
            set_tab_stops(properties, &stops, styles);
        }
        if let Some(borders) = &self.borders {
            borders.frame_paragraph(properties);
        }
        if let Some(fill) = self.fill {
            properties.put(fill.element());
        }
        if let Some(Bounded(points)) = self.indent_first_line {
            replace(
                properties,
                INDENT_FIRST_LINE,
                &[
                    vec![(
                        if points < 0.0 {
                            "w:hanging"
                        } else {
                            "w:firstLine"
                        },
                        twips(points.abs()),
                    )],
                    overriding(INDENT_FIRST_LINE),
                ]
                .concat(),
            );
        }
        for (on, name) in [
            (self.keep_next, "w:keepNext"),
            (self.keep_lines, "w:keepLines"),
            (self.page_break_before, "w:pageBreakBefore"),
        ] {
            on.into_iter()
                .for_each(|on| properties.put(Element::flag(name, on)));
        }
    }
}

/// A name in `ParagraphPatch`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ParagraphProperty {
    Alignment,
    SpaceBefore,
    SpaceAfter,
    LineSpacing,
    IndentLeft,
    IndentRight,
    IndentFirstLine,
    KeepNext,
    KeepLines,
    PageBreakBefore,
    LineHeight,
    Tabs,
    Borders,
    Fill,
    Direction,
}

impl ParagraphProperty {
    pub fn remove_from(self, properties: &mut Element, styles: &Styles) {
        let [left, right] = side_indents(styles.runs_backwards(properties));
        match self {
            Self::Alignment => properties.remove(&["w:jc"]),
            Self::SpaceBefore => replace(properties, SPACE_BEFORE, &[]),
            Self::SpaceAfter => replace(properties, SPACE_AFTER, &[]),
            Self::LineSpacing | Self::LineHeight => replace(properties, LINE_SPACING, &[]),
            Self::IndentLeft => replace(properties, left, &[]),
            Self::IndentRight => replace(properties, right, &[]),
            Self::IndentFirstLine => replace(properties, INDENT_FIRST_LINE, &[]),
            Self::Tabs => properties.remove(&["w:tabs"]),
            Self::Borders => properties.remove(&["w:pBdr"]),
            Self::Fill => properties.remove(&["w:shd"]),
            Self::Direction => properties.remove(&["w:bidi"]),
            Self::KeepNext => properties.remove(&["w:keepNext"]),
            Self::KeepLines => properties.remove(&["w:keepLines"]),
            Self::PageBreakBefore => properties.remove(&["w:pageBreakBefore"]),
        }
    }
}
