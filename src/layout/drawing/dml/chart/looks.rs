//! The fills, lines and markers of a chart's parts: their own, or those that Word gives a part that names none.

use super::{Plotter, Point, opaque};
use crate::document::chart::{Feature, Plot, PlotKind, Series, usual_color};
use crate::document::color::Color;
use crate::layout::display::Ink;
use crate::layout::drawing::dml::style::Style;
use crate::layout::drawing::fill::Fill;
use crate::layout::drawing::geometry::Pen;
use crate::layout::drawing::line::Line;
use crate::xml::Node;

/// Of axes, gridlines and the border.
pub const USUAL_LINE: Line = Line {
    ink: Ink {
        color: Color::hex(0x868686),
        opacity: 1.0,
    },
    width: 0.75,
    dash: None,
    heads: [None; 2],
};

/// Word takes these in turn for series that name no marker.
const SYMBOLS: [&str; 7] = [
    "diamond", "square", "triangle", "x", "star", "circle", "plus",
];

#[derive(Clone, Copy)]
pub struct Marker<'a> {
    symbol: &'a str,
    pub diameter: f32,
    fill: Option<Ink>,
    line: Option<Line>,
}

/// How a series, or one of its points, is drawn.
#[derive(Clone)]
pub struct Look<'a> {
    pub fill: Option<Fill>,
    pub line: Option<Line>,
    pub marker: Option<Marker<'a>>,
}

fn names_fill(properties: &Node) -> bool {
    properties.children().any(|it| it.name().ends_with("Fill"))
}

impl<'p> Plotter<'_, 'p> {
    /// That of the first of `layers` that names one.
    pub(super) fn fill(&self, layers: &[Option<Feature>], usual: Option<Ink>) -> Option<Fill> {
        let mut shapes = layers.iter().flatten().filter_map(|own| own.shape());
        let style = Style::new(self.host.theme(), None, None);
        shapes
            .find(names_fill)
            .map_or(usual.map(Fill::from), |own| style.fill(Some(own)))
    }

    pub(super) fn line(&self, layers: &[Option<Feature>], usual: Option<Line>) -> Option<Line> {
        let mut shapes = layers.iter().flatten().filter_map(|own| own.shape());
        match shapes.find(|own| own.child("a:ln").is_some()) {
            Some(own) => Style::new(self.host.theme(), None, None).line_over(own, usual),
            None => usual,
        }
    }

    pub(super) fn look(&self, plot: &Plot, series: &Series<'p>, point: Option<usize>) -> Look<'p> {
        let index = point.filter(|_| plot.varies_colors());
        let theme = self.host.theme();
        let ink = opaque(usual_color(index.unwrap_or(series.index), |name| {
            theme.named(name)
        }));
        let layers = [
            point.and_then(|at| series.point_look(at)),
            Some(series.look()),
        ];
        if !matches!(plot.kind, PlotKind::Line | PlotKind::Scatter) {
            return Look {
                fill: self.fill(&layers, Some(ink)),
                line: self.line(&layers, None),
                marker: None,
            };
        }
        let stroke = |ink, width| {
            Some(Line {
                ink,
                width,
                ..USUAL_LINE
            })
        };
        let (own, line) = (series.marker(), self.line(&layers, stroke(ink, 2.25)));
        let symbol = own.and_then(Feature::symbol);
        let marker = Marker {
            symbol: symbol.unwrap_or(SYMBOLS[series.index % SYMBOLS.len()]),
            diameter: own.and_then(Feature::diameter).unwrap_or(6.0),
            fill: self.fill(&[own], Some(ink)).map(|fill| fill.ink),
            line: self.line(&[own], stroke(ink, 0.75)),
        };
        Look {
            fill: None,
            line,
            marker: Some(marker).filter(|own| own.symbol != "none"),
        }
    }

    pub(super) fn marker(&mut self, marker: Marker, (x, y): Point) {
        let (mut pen, r) = (Pen::default(), marker.diameter / 2.0);
        let (left, right, top, bottom) = (x - r, x + r, y - r, y + r);
        let is_stroked = matches!(marker.symbol, "x" | "star" | "plus");
        if matches!(marker.symbol, "x" | "star") {
            pen.through(&[(left, top), (right, bottom)]);
            pen.through(&[(left, bottom), (right, top)]);
        }
        match marker.symbol {
            "x" => &mut pen,
            "star" => pen.through(&[(x, top), (x, bottom)]),
            "plus" => pen
                .through(&[(x, top), (x, bottom)])
                .through(&[(left, y), (right, y)]),
            "diamond" => pen.polygon(&[(x, top), (right, y), (x, bottom), (left, y)]),
            "triangle" => pen.polygon(&[(x, top), (right, bottom), (left, bottom)]),
            "circle" => pen.ellipse((x, y), (r, r)),
            "dash" | "dot" => pen.ellipse((x, y), (r, r / 4.0)),
            _ => pen.polygon(&[(left, top), (right, top), (right, bottom), (left, bottom)]),
        };
        self.draw(
            &mut pen,
            marker.fill.filter(|_| !is_stroked).map(Fill::from),
            marker.line,
        );
    }
}
