//! The parts of a chart that have a look of their own: titles, the legend, labels and backgrounds.

use super::{flag, number, property, value};
use crate::xml::Node;

/// Any part of a chart. Its fill, its line and its text are described in DrawingML.
#[derive(Clone, Copy)]
pub struct Feature<'a>(pub(super) Node<'a>);

impl<'a> Feature<'a> {
    pub(super) fn child(self, name: &str) -> Option<Self> {
        property(self.0, name).map(Feature)
    }

    /// Its fill and its line.
    pub fn shape(self) -> Option<Node<'a>> {
        property(self.0, "c:spPr")
    }

    fn bodies(self) -> impl Iterator<Item = Node<'a>> {
        let own = [
            property(self.0, "c:tx").and_then(|own| own.child("c:rich")),
            property(self.0, "c:txPr"),
        ];
        own.into_iter().flatten()
    }

    /// The run properties of its text, of which the first prevails. The whole chart's are not among them.
    pub fn lettering(self) -> impl Iterator<Item = Node<'a>> {
        let paths = [["a:p", "a:r", "a:rPr"], ["a:p", "a:pPr", "a:defRPr"]];
        let layers = self.bodies();
        layers.flat_map(move |body| paths.into_iter().filter_map(move |path| body.find(&path)))
    }

    /// Of its text, in degrees clockwise. `None` leaves it to the program.
    pub fn rotation(self) -> Option<f32> {
        let mut bodies = self.bodies();
        let turn = bodies.find_map(|body| body.child("a:bodyPr")?.number("rot"))?;
        Some(turn as f32 / 60_000.0).filter(|degrees| degrees.abs() <= 90.0)
    }

    /// The text that was typed for it, or that it takes from a cell.
    pub fn words(self) -> Option<String> {
        let text = property(self.0, "c:tx")?;
        let Some(rich) = text.child("c:rich") else {
            return Some(text.descendant("c:v")?.text().to_owned());
        };
        rich.descendant("a:t")?;
        let lines = rich.children_named("a:p").map(|paragraph| {
            let pieces = paragraph.descendants().map(|node| match node.name() {
                "a:t" => node.text(),
                "a:br" => "\n",
                _ => "",
            });
            pieces.collect::<String>()
        });
        Some(lines.collect::<Vec<_>>().join("\n"))
    }

    /// Whether it lies over the plot, and takes no room from it.
    pub fn overlays(self) -> bool {
        flag(self.0, "c:overlay") == Some(true)
    }

    fn manual_layout(self) -> Option<Node<'a>> {
        self.0.find(&["c:layout", "c:manualLayout"])
    }

    fn shares(self, names: [&str; 2]) -> Option<(f32, f32)> {
        let layout = self.manual_layout()?;
        let share = |name| Some(number(layout, name)?.clamp(0.0, 1.0) as f32);
        share(names[0]).zip(share(names[1]))
    }

    /// Where someone dragged its top left corner, in shares of the chart's sides.
    pub fn corner(self) -> Option<(f32, f32)> {
        let is_absolute = value(self.manual_layout()?, "c:xMode") == Some("edge");
        self.shares(["c:x", "c:y"]).filter(|_| is_absolute)
    }

    /// The size that someone gave it, in shares of the chart's sides.
    pub fn size(self) -> Option<(f32, f32)> {
        self.shares(["c:w", "c:h"])
    }

    /// Whether the corner and the size of a plot area leave out the labels of its axes.
    pub fn is_placed_without_labels(self) -> bool {
        let layout = self.manual_layout();
        layout.is_some_and(|layout| value(layout, "c:layoutTarget") == Some("inner"))
    }

    /// Of a marker: Word's name for its shape.
    pub fn symbol(self) -> Option<&'a str> {
        value(self.0, "c:symbol").filter(|name| *name != "auto")
    }

    /// Of a marker, in points.
    pub fn diameter(self) -> Option<f32> {
        Some(number(self.0, "c:size")?.clamp(2.0, 72.0) as f32)
    }

    /// Of a slice of a pie: how far it is pulled out, as a share of the radius.
    pub fn explosion(self) -> Option<f32> {
        Some(number(self.0, "c:explosion")?.clamp(0.0, 400.0) as f32 / 100.0)
    }

    pub(super) fn number_format(self) -> Option<&'a str> {
        let format = property(self.0, "c:numFmt")?;
        let is_linked = format.attribute("sourceLinked").is_some_and(super::is_on);
        format.attribute("formatCode").filter(|_| !is_linked)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Top,
    Right,
    Bottom,
    Left,
}

#[derive(Clone, Copy)]
pub struct Legend<'a>(pub Feature<'a>);

impl Legend<'_> {
    pub fn side(self) -> Side {
        match value(self.0.0, "c:legendPos") {
            Some("t") => Side::Top,
            Some("b") => Side::Bottom,
            Some("l") => Side::Left,
            _ => Side::Right,
        }
    }

    /// The places of the entries that someone took out.
    pub fn omissions(self) -> impl Iterator<Item = usize> {
        let entries = self.0.0.children_named("c:legendEntry");
        let deleted = entries.filter(|entry| flag(*entry, "c:delete") == Some(true));
        deleted.filter_map(|entry| Some(number(entry, "c:idx")? as usize))
    }
}

/// What is written beside one point.
pub struct Labels<'a> {
    /// The point's own settings, then the series', then the plot's.
    pub layers: Vec<Feature<'a>>,
}

impl<'a> Labels<'a> {
    fn shows(&self, name: &str) -> bool {
        self.layers.iter().find_map(|own| flag(own.0, name)) == Some(true)
    }

    /// Word's name for where it stands, such as `outEnd` or `t`.
    pub fn position(&self) -> Option<&'a str> {
        self.layers.iter().find_map(|own| value(own.0, "c:dLblPos"))
    }

    /// `share` is the point's part of a pie.
    pub fn text(&self, series: &super::Series, point: usize, share: Option<f64>) -> Option<String> {
        let nearest = self.layers.first()?;
        if flag(nearest.0, "c:delete") == Some(true) {
            return None;
        }
        // Words in a field, such as [VALUE], stand for what the switches below say.
        let typed = nearest.words();
        if let Some(typed) = typed.filter(|_| nearest.0.descendant("a:fld").is_none()) {
            return Some(typed);
        }
        let format = self.layers.iter().find_map(|own| own.number_format());
        let share = share.filter(|_| self.shows("c:showPercent"));
        let of_value = format.filter(|code| share.is_none() || !code.contains('%'));
        let of_share = format.filter(|code| code.contains('%'));
        let amount = series.values.get(point).copied()??;
        let pieces = [
            self.shows("c:showSerName").then(|| series.name.clone()),
            self.shows("c:showCatName")
                .then(|| series.category(point, None)),
            self.shows("c:showVal")
                .then(|| super::formatted(amount, of_value.unwrap_or(series.format))),
            share.map(|share| super::formatted(share, of_share.unwrap_or("0%"))),
        ];
        let mut layers = self.layers.iter();
        let separator = layers.find_map(|own| Some(property(own.0, "c:separator")?.text()));
        let usual = match pieces {
            [None, Some(_), None, Some(_)] => "\n",
            _ => ", ",
        };
        let pieces: Vec<String> = pieces.into_iter().flatten().collect();
        (!pieces.is_empty()).then(|| pieces.join(separator.unwrap_or(usual)))
    }
}
