//! A new chart: a quiet look around one empty series, which `refill` then gives its data.

use serde::Deserialize;

use super::palette::Palette;
use super::{ChartData, PlotKind, setting};
use crate::document::Document;
use crate::error::Result;
use crate::xml::{Element, NodeId, Tree, TreeId};

/// Up to this many bars, each has its number beside it.
const MOST_LABELLED: usize = 12;
/// Up to this many points, a line marks each.
const MOST_MARKED: usize = 16;
/// The format of a series before it has data, which then decides its unit and its decimals.
pub(super) const PLAIN: &str = "#,##0";

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChartType {
    Column,
    Bar,
    Line,
    Area,
    Pie,
    Scatter,
}

impl ChartType {
    pub fn kind(self) -> PlotKind {
        use PlotKind::*;
        [Column, Bar, Line, Area, Pie, Scatter][self as usize]
    }
}

fn solid(color: Element) -> Element {
    Element::new("a:solidFill").with_child(color)
}

/// `width` is in points.
fn line(width: f32, color: Element) -> Element {
    let line = Element::new("a:ln").with("w", crate::units::Unit::Emu.count(width));
    line.with_child(solid(color))
}

fn no_line() -> Element {
    Element::new("a:ln").with_child(Element::new("a:noFill"))
}

fn shape(properties: impl IntoIterator<Item = Element>) -> Element {
    Element::new("c:spPr").with_children(properties)
}

fn lettering(points: u32, is_bold: bool, color: Element) -> Element {
    let format = Element::new("a:defRPr").with("sz", points * 100);
    format.with("b", u8::from(is_bold)).with_child(solid(color))
}

fn body(name: &'static str, frame: Element, lettering: Element) -> Element {
    let paragraph = Element::new("a:p").with_child(Element::new("a:pPr").with_child(lettering));
    Element::new(name).with_children([frame, Element::new("a:lstStyle"), paragraph])
}

fn title(frame: Element, lettering: Element, text: &str) -> Element {
    let mut rich = body("c:rich", frame, lettering);
    let run = Element::new("a:r").with_child(Element::new("a:t").with_text(text));
    rich.children[2].children.push(run);
    let text = Element::new("c:tx").with_child(rich);
    Element::new("c:title").with_children([text, setting("c:overlay", 0)])
}

/// A title that has no words yet.
pub(super) fn heading(palette: Palette) -> Element {
    let lettering = lettering(12, true, palette.grey(0.8));
    title(Element::new("a:bodyPr"), lettering, "")
}

pub(super) fn legend(side: &str) -> Element {
    Element::new("c:legend").with_children([setting("c:legendPos", side), setting("c:overlay", 0)])
}

/// `shown` is the one switch that is on.
fn labels(position: &str, shown: &str) -> Element {
    let switches = [
        "c:showLegendKey",
        "c:showVal",
        "c:showCatName",
        "c:showSerName",
        "c:showPercent",
        "c:showBubbleSize",
    ];
    Element::new("c:dLbls")
        .with_child(shape([Element::new("a:noFill"), no_line()]))
        .with_child(setting("c:dLblPos", position))
        .with_children(switches.map(|name| setting(name, u8::from(name == shown))))
}

struct Design<'a> {
    kind: ChartType,
    data: &'a ChartData,
    palette: Palette,
}

impl Design<'_> {
    fn series(&self) -> Element {
        let (color, data) = (|| self.palette.color(0), self.data);
        let marker = |size: u8| {
            let look = shape([solid(color()), line(0.75, color())]);
            let own = [setting("c:symbol", "circle"), setting("c:size", size), look];
            Element::new("c:marker").with_children(own)
        };
        let look = match self.kind {
            ChartType::Column | ChartType::Bar => {
                let is_labelled = data.points() * data.series.len() <= MOST_LABELLED;
                let own = [
                    shape([solid(color()), no_line()]),
                    setting("c:invertIfNegative", 0),
                ];
                let labels = is_labelled.then(|| labels("outEnd", "c:showVal"));
                own.into_iter().chain(labels).collect()
            }
            ChartType::Line => {
                let stroke = line(2.0, color()).with("cap", "rnd");
                // A value between two gaps has no line, so only a marker shows it.
                let has_gaps = data.values().count() < data.points() * data.series.len();
                let marker = match data.points() <= MOST_MARKED || has_gaps {
                    true => marker(5),
                    false => Element::new("c:marker").with_child(setting("c:symbol", "none")),
                };
                vec![shape([stroke.with_child(Element::new("a:round"))]), marker]
            }
            ChartType::Area => {
                // One area shows through another, so that none is hidden.
                let fill = solid(color().with_child(setting("a:alpha", 45_000)));
                vec![shape([fill, line(1.25, color())])]
            }
            ChartType::Pie => {
                let slice = shape([solid(color()), line(1.5, setting("a:srgbClr", "FFFFFF"))]);
                let first = [setting("c:idx", 0), setting("c:bubble3D", 0), slice];
                let first = Element::new("c:dPt").with_children(first);
                vec![first, labels("outEnd", "c:showPercent")]
            }
            ChartType::Scatter => vec![shape([no_line()]), marker(6)],
        };
        let cache = [
            Element::new("c:formatCode").with_text(PLAIN),
            setting("c:ptCount", 1),
        ];
        let is_scatter = self.kind == ChartType::Scatter;
        let values = Element::new(if is_scatter { "c:yVal" } else { "c:val" })
            .with_child(Element::new("c:numLit").with_children(cache));
        let is_line = is_scatter || self.kind == ChartType::Line;
        Element::new("c:ser")
            .with_children([setting("c:idx", 0), setting("c:order", 0)])
            .with_children(look)
            .with_child(values)
            .with_children(is_line.then(|| setting("c:smooth", 0)))
    }

    fn plot(&self) -> Element {
        let standard = || vec![setting("c:grouping", "standard")];
        let bars = |direction| {
            let before = vec![
                setting("c:barDir", direction),
                setting("c:grouping", "clustered"),
            ];
            let after = vec![setting("c:gapWidth", 70), setting("c:overlap", -8)];
            ("c:barChart", before, after)
        };
        let (name, before, after) = match self.kind {
            ChartType::Column => bars("col"),
            ChartType::Bar => bars("bar"),
            ChartType::Line => ("c:lineChart", standard(), vec![setting("c:marker", 1)]),
            ChartType::Area => ("c:areaChart", standard(), Vec::new()),
            ChartType::Pie => (
                "c:pieChart",
                Vec::new(),
                vec![setting("c:firstSliceAng", 0)],
            ),
            ChartType::Scatter => {
                let style = setting("c:scatterStyle", "lineMarker");
                ("c:scatterChart", vec![style], Vec::new())
            }
        };
        let is_pie = self.kind == ChartType::Pie;
        let axes = [1, 2].map(|id| setting("c:axId", id));
        Element::new(name)
            .with_children(before)
            .with_children([setting("c:varyColors", u8::from(is_pie)), self.series()])
            .with_children(after)
            .with_children(axes.into_iter().filter(|_| !is_pie))
    }

    /// The first has the categories or the x values, and the second the values.
    fn axis(&self, is_first: bool) -> Element {
        let (kind, data) = (self.kind, self.data);
        let has_values = !is_first || kind == ChartType::Scatter;
        let is_upright = is_first == (kind == ChartType::Bar);
        // Bars are listed from the top, as their rows are.
        let is_reversed = is_first && kind == ChartType::Bar;
        let orientation = if is_reversed { "maxMin" } else { "minMax" };
        // Word would cut off the feet of bars that are nearly level, which overstates their differences.
        let is_filled = matches!(kind, ChartType::Column | ChartType::Bar | ChartType::Area);
        let starts_at_zero = !is_first && is_filled && data.values().all(|own| own >= 0.0);
        let scaling = Element::new("c:scaling")
            .with_child(setting("c:orientation", orientation))
            .with_children(starts_at_zero.then(|| setting("c:min", 0)));
        let gridlines = Element::new("c:majorGridlines")
            .with_child(shape([line(0.5, self.palette.grey(0.13))]));
        let name = match &data.series[..] {
            _ if kind != ChartType::Scatter => "",
            _ if is_first => &data.corner,
            [only] => &only.name,
            _ => "",
        };
        let name = (!name.trim().is_empty()).then(|| {
            let frame =
                Element::new("a:bodyPr").with("rot", if is_upright { -5_400_000 } else { 0 });
            let lettering = lettering(9, false, self.palette.grey(0.65));
            title(frame.with("vert", "horz"), lettering, name)
        });
        let format = Element::new("c:numFmt")
            .with("formatCode", if is_first { "General" } else { PLAIN })
            .with("sourceLinked", u8::from(is_first));
        let stroke = match is_first {
            true => line(0.75, self.palette.grey(0.35)),
            false => no_line(),
        };
        let crosses = match kind == ChartType::Bar && !is_first {
            true => "max",
            false => "autoZero",
        };
        let rest = match (has_values, kind) {
            (false, _) => vec![setting("c:auto", 0), setting("c:noMultiLvlLbl", 1)],
            (_, ChartType::Area | ChartType::Scatter) => vec![setting("c:crossBetween", "midCat")],
            _ => vec![setting("c:crossBetween", "between")],
        };
        Element::new(if has_values { "c:valAx" } else { "c:catAx" })
            .with_children([setting("c:axId", 2 - u8::from(is_first)), scaling])
            .with_child(setting("c:delete", 0))
            .with_child(setting("c:axPos", if is_upright { "l" } else { "b" }))
            .with_children(has_values.then_some(gridlines))
            .with_children(name)
            .with_children([
                format,
                setting("c:majorTickMark", "none"),
                setting("c:minorTickMark", "none"),
                // At the edge, the labels are clear of bars that are negative.
                setting(
                    "c:tickLblPos",
                    if crosses == "max" { "nextTo" } else { "low" },
                ),
                shape([stroke]),
                setting("c:crossAx", 1 + u8::from(is_first)),
                setting("c:crosses", crosses),
            ])
            .with_children(rest)
    }

    /// `font` is `None` where the theme's will do.
    fn space(&self, has_title: bool, font: Option<&str>) -> Vec<Element> {
        let clear = || shape([Element::new("a:noFill"), no_line()]);
        let is_pie = self.kind == ChartType::Pie;
        let axes = [true, false].into_iter().filter(|_| !is_pie);
        let area = Element::new("c:plotArea")
            .with_children([Element::new("c:layout"), self.plot()])
            .with_children(axes.map(|is_first| self.axis(is_first)))
            .with_child(clear());
        // One series needs a legend only where nothing else says what it is.
        let is_unexplained = !has_title
            && self.kind != ChartType::Scatter
            && !self.data.series[0].name.trim().is_empty();
        let legend = (is_pie || is_unexplained).then(|| legend(if is_pie { "r" } else { "b" }));
        let chart = Element::new("c:chart")
            .with_children([setting("c:autoTitleDeleted", 1), area])
            .with_children(legend)
            .with_children([
                setting("c:plotVisOnly", 1),
                setting("c:dispBlanksAs", "gap"),
            ]);
        let lettering = lettering(9, false, self.palette.grey(0.65))
            .with_children(font.map(|name| Element::new("a:latin").with("typeface", name)));
        let text = body("c:txPr", Element::new("a:bodyPr"), lettering);
        vec![setting("c:roundedCorners", 0), chart, clear(), text]
    }
}

impl Document {
    /// Adds a chart and its workbook, and returns the id by which the part that holds `home` knows it.
    /// `font` is that of the document's text.
    pub fn add_chart(
        &mut self,
        home: NodeId,
        kind: ChartType,
        data: &ChartData,
        title: Option<&str>,
        font: &str,
    ) -> Result<String> {
        let theme = self.theme();
        let minor = ["a:themeElements", "a:fontScheme", "a:minorFont", "a:latin"];
        let themed = (theme.as_ref()).and_then(|it| it.root().find(&minor)?.attribute("typeface"));
        let has_theme = theme.is_some();
        let design = Design {
            kind,
            data,
            palette: Palette { has_theme },
        };
        let mut tree = Tree::empty(TreeId(0), "c:chartSpace", self.is_strict())?;
        let has_title = title.is_some_and(|text| !text.trim().is_empty());
        for element in design.space(has_title, Some(font).filter(|own| Some(*own) != themed)) {
            let child = tree.build(&element);
            tree.insert(child, tree.root().id(), None);
        }
        let part = self.package.add_bytes(
            &format!("{}charts/chart.xml", self.folder()),
            "application/vnd.openxmlformats-officedocument.drawingml.chart+xml",
            tree.to_xml().into_bytes(),
        );
        let owner = self.package.name(home.tree).to_owned();
        let kind = self.relationship_type("chart");
        let id = self.package.relate(&owner, &kind, &part, false)?;
        self.refill_chart(&part, data, title)?;
        Ok(id)
    }
}
