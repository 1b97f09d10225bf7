//! A shape's fill and line: its own, or those of the theme that its style refers to.

use std::rc::Rc;

use super::child;
use super::colors::ink;
use crate::document::Document;
use crate::document::color::Color;
use crate::layout::display::Ink;
use crate::layout::drawing::line::{Head, Line, dash};
use crate::resolve::theme::Theme;
use crate::units::Unit;
use crate::xml::{Node, Tree};

/// Parsed once for a document and its clones, since no edit changes it.
pub struct ThemePart(Option<Tree>);

impl ThemePart {
    pub fn of(document: &Document) -> Rc<Self> {
        document
            .cache
            .get(document.body(), || ThemePart(document.theme()))
    }

    pub fn scheme(&self, name: &str) -> Option<Node<'_>> {
        self.0.as_ref()?.root().find(&["a:themeElements", name])
    }
}

pub struct Style<'s> {
    theme: &'s Theme<'s>,
    /// The theme's `a:fmtScheme`.
    formats: Option<Node<'s>>,
    /// The shape's `style`.
    references: Option<Node<'s>>,
}

fn fill_in(properties: Node) -> Option<Node> {
    properties
        .children()
        .find(|child| child.name().ends_with("Fill"))
}

fn average(inks: impl Iterator<Item = Ink>) -> Option<Ink> {
    let mut count = 1.0;
    inks.reduce(|sum, next| {
        count += 1.0;
        Ink {
            color: sum.color.mixed(next.color, 1.0 / count),
            opacity: sum.opacity + (next.opacity - sum.opacity) / count,
        }
    })
}

impl<'s> Style<'s> {
    pub fn new(
        theme: &'s Theme<'s>,
        formats: Option<Node<'s>>,
        references: Option<Node<'s>>,
    ) -> Self {
        Style {
            theme,
            formats,
            references,
        }
    }

    /// The colour of a reference such as `a:fillRef`, and the theme's format that it picks from `list`.
    fn referred(&self, name: &str, list: &str) -> Option<(Option<Ink>, Option<Node<'s>>)> {
        let reference = self.references?.child(name)?;
        let (list, index) = match reference.number("idx")? {
            index @ 1..=999 => (list, index - 1),
            index @ 1001.. => ("a:bgFillStyleLst", index - 1001),
            _ => return None,
        };
        let format = self
            .formats
            .and_then(|formats| formats.child(list)?.children().nth(index as usize));
        Some((ink(reference, self.theme, None), format))
    }

    /// A gradient or a pattern is one flat colour.
    fn flat(&self, fill: Node, given: Option<Ink>) -> Option<Ink> {
        let read = |holder| ink(holder, self.theme, given);
        match fill.name() {
            "a:solidFill" => read(fill),
            "a:gradFill" => average(
                fill.children_named("a:gsLst")
                    .flat_map(Node::children)
                    .filter_map(read),
            )
            .or(given),
            "a:pattFill" => average(fill.children().filter_map(read)),
            "a:grpFill" => {
                let mut groups = fill
                    .ancestors()
                    .filter_map(|outer| fill_in(child(outer, "grpSpPr")?));
                self.flat(groups.find(|fill| !fill.is("a:grpFill"))?, given)
            }
            _ => None,
        }
    }

    pub fn fill(&self, properties: Option<Node>) -> Option<Ink> {
        let (given, format) = self
            .referred("a:fillRef", "a:fillStyleLst")
            .unwrap_or_default();
        match properties.and_then(fill_in).or(format) {
            Some(fill) => self.flat(fill, given),
            None => given,
        }
    }

    pub fn line(&self, properties: Option<Node>) -> Option<Line> {
        let (given, format) = self.referred("a:lnRef", "a:lnStyleLst").unwrap_or_default();
        self.layered_line(properties, format, given, 0.75)
    }

    /// What `properties` leave unsaid is as in `usual`.
    pub fn line_over(&self, properties: Node, usual: Option<Line>) -> Option<Line> {
        let width = usual.map_or(0.75, |own| own.width);
        self.layered_line(Some(properties), None, usual.map(|own| own.ink), width)
    }

    fn layered_line(
        &self,
        properties: Option<Node>,
        format: Option<Node>,
        given: Option<Ink>,
        width: f32,
    ) -> Option<Line> {
        let layers = || {
            properties
                .and_then(|own| own.child("a:ln"))
                .into_iter()
                .chain(format)
        };
        let part = |name| layers().find_map(|line| line.child(name));
        let head = |name| {
            let end = part(name)?;
            Head::named(
                end.attribute("type")?,
                end.attribute("w"),
                end.attribute("len"),
            )
        };
        let pattern = part("a:prstDash").and_then(|pattern| pattern.attribute("val"));
        Some(Line {
            ink: layers()
                .find_map(fill_in)
                .map_or(given, |fill| self.flat(fill, given))?,
            width: layers()
                .find_map(|line| line.length("w", Unit::Emu))
                .unwrap_or(width),
            dash: part("a:custDash")
                .map(|_| "dash")
                .or(pattern)
                .and_then(dash),
            heads: ["a:headEnd", "a:tailEnd"].map(head),
        })
    }

    pub fn text_color(&self) -> Option<Color> {
        Some(ink(self.references?.child("a:fontRef")?, self.theme, None)?.color)
    }
}
