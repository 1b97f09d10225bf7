//! Effective formatting, and what one layer of properties does to it. Lengths are in points.

use std::rc::Rc;

use super::theme::Theme;
use super::typography::{Setting, Typography};
use crate::document::alignment::{Alignment, VerticalAlign};
use crate::document::color::Color;
use crate::document::wml::is_on;
use crate::units::Unit;
use crate::xml::Node;

#[derive(Debug, Clone, PartialEq)]
pub struct RunFormat {
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    pub double_strike: bool,
    pub caps: bool,
    pub small_caps: bool,
    pub hidden: bool,
    /// Word's name for it, such as `single`.
    pub underline: Option<Rc<str>>,
    /// `None` is automatic.
    pub color: Option<Color>,
    pub highlight: Option<Rc<str>>,
    pub shading: Option<Color>,
    /// The font of Latin text.
    pub font_family: Rc<str>,
    pub font_size: f32,
    pub letter_spacing: f32,
    pub vertical_align: VerticalAlign,
    pub typography: Rc<Typography>,
}

/// What Word uses where not even the document's defaults say.
impl Default for RunFormat {
    fn default() -> Self {
        RunFormat {
            bold: false,
            italic: false,
            strike: false,
            double_strike: false,
            caps: false,
            small_caps: false,
            hidden: false,
            underline: None,
            color: None,
            highlight: None,
            shading: None,
            font_family: "Times New Roman".into(),
            font_size: 10.0,
            letter_spacing: 0.0,
            vertical_align: VerticalAlign::Baseline,
            typography: Rc::default(),
        }
    }
}

/// The properties that flip, rather than override, from one kind of style to the next (§17.7.3).
pub(super) const TOGGLES: [&str; 6] = [
    "w:b",
    "w:i",
    "w:strike",
    "w:caps",
    "w:smallCaps",
    "w:vanish",
];

pub(super) fn on(property: Node) -> bool {
    property.val().is_none_or(is_on)
}

pub(super) fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}

impl RunFormat {
    pub(super) fn set_toggle(&mut self, name: &str, value: bool) {
        match name {
            "w:b" => self.bold = value,
            "w:i" => self.italic = value,
            "w:strike" => self.strike = value,
            "w:caps" => self.caps = value,
            "w:smallCaps" => self.small_caps = value,
            "w:vanish" => self.hidden = value,
            _ => {}
        }
    }

    /// Lays a `w:rPr` over this format.
    pub(super) fn apply(&mut self, properties: Node, theme: &Theme) {
        let named = |name: &str| (name != "none").then(|| name.into());
        for property in properties.children() {
            Typography::apply(&mut self.typography, property, theme);
            match property.name() {
                "w:rFonts" => set(
                    &mut self.font_family,
                    theme.font(property, "w:asciiTheme", "w:ascii"),
                ),
                "w:sz" => {
                    let size = property.length("w:val", Unit::HalfPoint);
                    set(&mut self.font_size, size.filter(|size| *size > 0.0));
                }
                "w:color" => self.color = theme.color(property, "w:val"),
                "w:u" => set(&mut self.underline, property.val().map(named)),
                "w:highlight" => self.highlight = property.val().and_then(named),
                "w:shd" => self.shading = theme.shading(property),
                "w:dstrike" => self.double_strike = on(property),
                "w:spacing" => set(
                    &mut self.letter_spacing,
                    property.length("w:val", Unit::Twip),
                ),
                "w:vertAlign" => {
                    self.vertical_align = match property.val() {
                        Some("superscript") => VerticalAlign::Superscript,
                        Some("subscript") => VerticalAlign::Subscript,
                        _ => VerticalAlign::Baseline,
                    }
                }
                name => self.set_toggle(name, on(property)),
            }
        }
    }

    /// Whether it shows bold, and italic, and its size. A run in a complex script has its own of each (§17.3.2.7).
    pub fn shown_face(&self) -> (bool, bool, f32) {
        let own = &self.typography;
        match own.is_complex || own.right_to_left {
            true => (
                own.complex_bold,
                own.complex_italic,
                own.complex_size.unwrap_or(self.font_size),
            ),
            false => (self.bold, self.italic, self.font_size),
        }
    }
}

/// Left and right are the leading and trailing sides: they swap in a right-to-left paragraph.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ParagraphFormat {
    pub alignment: Alignment,
    pub space_before: f32,
    pub space_after: f32,
    /// No space between this and a neighbour of the same style.
    pub contextual_spacing: bool,
    pub indent_left: f32,
    pub indent_right: f32,
    /// A negative one hangs.
    pub indent_first_line: f32,
    pub line_spacing: LineSpacing,
    pub keep_next: bool,
    pub keep_lines: bool,
    pub page_break_before: bool,
    pub right_to_left: bool,
    pub shading: Option<Color>,
    pub borders: Sides<Option<Border>>,
    /// From a paragraph above that has the same borders.
    pub border_between: Option<Border>,
    /// In order of position.
    pub tabs: Vec<TabStop>,
    pub setting: Setting,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LineSpacing {
    /// Of the font's line height.
    Multiple(f32),
    Exact(f32),
    AtLeast(f32),
}

impl Default for LineSpacing {
    fn default() -> Self {
        LineSpacing::Multiple(1.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TabStop {
    /// From the margin.
    pub position: f32,
    pub alignment: Alignment,
    /// Of a right-aligned stop: it lines up numbers by their decimal sign.
    pub is_decimal: bool,
    /// What fills the gap.
    pub leader: Option<char>,
}

impl TabStop {
    /// The value of `w:leader`.
    pub fn leader_name(&self) -> Option<&'static str> {
        let names = ["dot", "middleDot", "hyphen", "underscore"];
        names
            .into_iter()
            .find(|name| self.leader.is_some() && Self::leader(Some(name)) == self.leader)
    }

    pub fn leader(name: Option<&str>) -> Option<char> {
        match name? {
            "dot" => Some('.'),
            "middleDot" => Some('·'),
            "hyphen" => Some('-'),
            "underscore" | "heavy" => Some('_'),
            _ => None,
        }
    }
}

/// Top, right, bottom and left.
pub type Sides<T> = [T; 4];

/// Which of `Sides` an element such as `w:top` is about.
pub fn side(name: &str) -> Option<usize> {
    match name {
        "w:top" => Some(0),
        "w:right" | "w:end" => Some(1),
        "w:bottom" => Some(2),
        "w:left" | "w:start" => Some(3),
        _ => None,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Border {
    pub line: Line,
    pub width: f32,
    pub color: Color,
    /// Between the border and the text.
    pub space: f32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Line {
    Solid,
    Double,
    Dotted,
    Dashed,
}

impl Border {
    /// Of all its lines together.
    pub fn thickness(&self) -> f32 {
        match self.line {
            Line::Double => 3.0 * self.width,
            _ => self.width,
        }
    }

    pub fn read(border: Node, theme: &Theme) -> Option<Self> {
        let line = match border.val()? {
            "nil" | "none" => return None,
            "dotted" => Line::Dotted,
            "double" | "triple" => Line::Double,
            name if name.contains("ash") => Line::Dashed,
            name if name.starts_with("thinThick") || name.starts_with("thickThin") => Line::Double,
            _ => Line::Solid,
        };
        let width = border.length("w:sz", Unit::EighthPoint).unwrap_or(0.5);
        Some(Border {
            line,
            width: width.clamp(0.25, 12.0),
            color: theme.color(border, "w:color").unwrap_or(Color::BLACK),
            space: border.length("w:space", Unit::Point).unwrap_or(0.0),
        })
    }
}

/// What `beforeAutospacing` and `afterAutospacing` stand for.
const AUTOMATIC_SPACING: f32 = 14.0;

impl ParagraphFormat {
    /// Lays a `w:pPr` over this format.
    pub(super) fn apply(&mut self, properties: Node, theme: &Theme) {
        for property in properties.children() {
            self.setting.apply(property);
            match property.name() {
                "w:jc" => set(&mut self.alignment, property.val().map(Alignment::parse)),
                "w:spacing" => self.apply_spacing(property),
                "w:ind" => self.apply_indents(property),
                "w:tabs" => property.children().for_each(|tab| self.apply_tab(tab)),
                "w:contextualSpacing" => self.contextual_spacing = on(property),
                "w:keepNext" => self.keep_next = on(property),
                "w:keepLines" => self.keep_lines = on(property),
                "w:pageBreakBefore" => self.page_break_before = on(property),
                "w:bidi" => self.right_to_left = on(property),
                "w:shd" => self.shading = theme.shading(property),
                "w:pBdr" => {
                    for border in property.children() {
                        if let Some(side) = side(border.name()) {
                            self.borders[side] = Border::read(border, theme);
                        } else if border.is("w:between") {
                            self.border_between = Border::read(border, theme);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn apply_spacing(&mut self, spacing: Node) {
        let space = |length: &str, automatic: &str| match spacing.attribute(automatic) {
            Some(value) if is_on(value) => Some(AUTOMATIC_SPACING),
            _ => spacing.length(length, Unit::Twip),
        };
        set(
            &mut self.space_before,
            space("w:before", "w:beforeAutospacing"),
        );
        set(
            &mut self.space_after,
            space("w:after", "w:afterAutospacing"),
        );
        if let Some(line) = spacing.length("w:line", Unit::Twip) {
            self.line_spacing = match spacing.attribute("w:lineRule") {
                Some("atLeast") => LineSpacing::AtLeast(line.abs()),
                _ if line == 0.0 => LineSpacing::default(),
                Some("exact") => LineSpacing::Exact(line.abs()),
                _ if line < 0.0 => LineSpacing::Exact(-line),
                _ => LineSpacing::Multiple(line / 12.0),
            };
        }
    }

    fn apply_indents(&mut self, indents: Node) {
        let length = |name: &str| indents.length(name, Unit::Twip);
        set(
            &mut self.indent_left,
            length("w:left").or(length("w:start")),
        );
        set(
            &mut self.indent_right,
            length("w:right").or(length("w:end")),
        );
        let hanging = length("w:hanging").map(|points| 0.0 - points);
        set(
            &mut self.indent_first_line,
            hanging.or(length("w:firstLine")),
        );
    }

    fn apply_tab(&mut self, tab: Node) {
        let Some(position) = tab.length("w:pos", Unit::Twip) else {
            return;
        };
        self.tabs.retain(|known| known.position != position);
        let kind = tab.val().unwrap_or("left");
        if matches!(kind, "clear" | "bar") {
            return;
        }
        let stop = TabStop {
            position,
            alignment: Alignment::parse(kind),
            is_decimal: kind == "decimal",
            leader: TabStop::leader(tab.attribute("w:leader")),
        };
        let index = self.tabs.partition_point(|known| known.position < position);
        self.tabs.insert(index, stop);
    }
}
