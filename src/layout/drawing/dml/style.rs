//! A shape's fill and line: its own, or those of the theme that its style refers to.

use std::rc::Rc;

use super::colors::{blended, ink};
use super::{child, flag, share};
use crate::document::Document;
use crate::document::color::Color;
use crate::layout::display::Ink;
use crate::layout::drawing::fill::{Course, Fill, mean};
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

/// Of an `a:gradFill`. One that follows a rectangle or the shape's outline is drawn in ellipses.
fn course(gradient: Node) -> Course {
    if let Some(path) = gradient.child("a:path") {
        let inset = |side| share(path.child("a:fillToRect")?.attribute(side)?);
        let middle =
            |near, far| (1.0 + inset(near).unwrap_or(0.0) - inset(far).unwrap_or(0.0)) / 2.0;
        return Course::Outward(middle("l", "r"), middle("t", "b"));
    }
    let line = gradient.child("a:lin");
    let angle = line.map_or(Some(5_400_000), |line| line.number("ang"));
    Course::Straight {
        degrees: (angle.unwrap_or(0) % 21_600_000) as f32 / 60_000.0,
        is_scaled: line.is_some_and(|line| flag(line, "scaled")),
    }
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

    /// A pattern is one flat colour.
    fn read(&self, fill: Node, given: Option<Ink>) -> Option<Fill> {
        let read = |holder| ink(holder, self.theme, given);
        match fill.name() {
            "a:solidFill" => read(fill).map(Fill::from),
            "a:gradFill" => {
                let stops = fill.children_named("a:gsLst").flat_map(Node::children);
                let stops =
                    stops.filter_map(|stop| Some((share(stop.attribute("pos")?)?, read(stop)?)));
                let mut stops: Vec<_> = stops.collect();
                if let [(0.0, from), (1.0, to)] = stops[..] {
                    let shares = (1..8u8).map(|step| f32::from(step) / 8.0);
                    stops.extend(
                        shares.map(|at| (at, blended(from, to, at * at * (3.0 - 2.0 * at)))),
                    );
                }
                Fill::gradient(stops.into_iter(), course(fill)).or(given.map(Fill::from))
            }
            "a:pattFill" => mean(fill.children().filter_map(read)).map(Fill::from),
            "a:grpFill" => {
                let mut groups = fill
                    .ancestors()
                    .filter_map(|outer| fill_in(child(outer, "grpSpPr")?));
                self.read(groups.find(|fill| !fill.is("a:grpFill"))?, given)
            }
            _ => None,
        }
    }

    pub fn fill(&self, properties: Option<Node>) -> Option<Fill> {
        let (given, format) = self
            .referred("a:fillRef", "a:fillStyleLst")
            .unwrap_or_default();
        match properties.and_then(fill_in).or(format) {
            Some(fill) => self.read(fill, given),
            None => given.map(Fill::from),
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
                .map_or(given, |fill| Some(self.read(fill, given)?.ink))?,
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
