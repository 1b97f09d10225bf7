//! Charts, drawn from the values that they cache: the title and the legend, and the plots in what room is left.

mod axes;
mod legend;
mod lettering;
mod looks;
mod pie;
mod scale;
mod series;

use crate::document::chart::{Chart, Feature, Plot, PlotKind};
use crate::document::color::Color;
use crate::layout::display::{Ink, Item, Rect, Shape, Transform};
use crate::layout::drawing::DrawingReader;
use crate::layout::drawing::fill::Fill;
use crate::layout::drawing::frame::Frame;
use crate::layout::drawing::geometry::Pen;
use crate::layout::drawing::line::Line;
use crate::layout::host::Host;
use crate::xml::Node;

/// Between a chart's parts, and around them.
const GAP: f32 = 7.0;

type Point = (f32, f32);

struct Plotter<'a, 'p> {
    host: &'p mut dyn Host<'a>,
    chart: &'p Chart,
    plots: &'p [Plot<'p>],
    whole: Rect,
    items: Vec<Item>,
}

/// `None` for a chart that is damaged, or of a kind that is not drawn.
pub fn chart<'a>(host: &mut dyn Host<'a>, node: Node<'a>, whole: Rect) -> Option<Vec<Item>> {
    use PlotKind::*;
    let chart = node.figure()?.chart(host.document())?;
    let plots = chart.plots();
    let is_round = plots.first()?.kind.is_round();
    let is_drawn = |plot: &Plot| match plot.kind {
        Pie | Doughnut => is_round,
        Column | Bar | Line | Area | Scatter => !is_round && plot.axes.is_some(),
        Bubble | Radar | Stock | Surface => false,
    };
    if !plots.iter().all(is_drawn) {
        return None;
    }
    let mut plotter = Plotter {
        host,
        chart: &chart,
        plots: &plots,
        whole,
        items: Vec::new(),
    };
    for extra in chart.extras() {
        plotter.approximated(&format!("A chart is drawn without its {extra}."));
    }
    let fill = plotter.fill(&[Some(chart.space())], Some(opaque(Color::WHITE)));
    let border = plotter.line(&[Some(chart.space())], Some(looks::USUAL_LINE));
    plotter.rectangle(whole, fill, border);
    let mut room = shrunk(whole, [GAP.min(whole.width.min(whole.height) / 8.0); 4]);
    let mut over = Vec::from_iter(plotter.title(&mut room));
    over.extend(plotter.legend(&mut room));
    let area = chart.plot_area()?;
    let placed = plotter.placed(area);
    match is_round {
        true => plotter.pies(placed.unwrap_or(room), placed.is_some()),
        false => plotter.on_axes(room, placed)?,
    }
    plotter.items.extend(over);
    Some(plotter.items)
}

fn opaque(color: Color) -> Ink {
    Ink {
        color,
        opacity: 1.0,
    }
}

/// By margins from the top, clockwise. Something is always left.
fn shrunk(rect: Rect, [top, right, bottom, left]: [f32; 4]) -> Rect {
    let across = (0.8 * rect.width / (left + right).max(0.01)).min(1.0);
    let down = (0.8 * rect.height / (top + bottom).max(0.01)).min(1.0);
    Rect::new(
        rect.x + left * across,
        rect.y + top * down,
        rect.width - (left + right) * across,
        rect.height - (top + bottom) * down,
    )
}

impl<'a> DrawingReader<'a, '_> {
    pub(super) fn chart(&mut self, node: Node<'a>, frame: &Frame, placed: Transform) {
        match chart(self.host, node, frame.area()) {
            Some(items) => self.items.push(Item::group(placed, None, items)),
            None => self.described_placeholder("chart", node, frame, placed),
        }
    }
}

impl Plotter<'_, '_> {
    fn approximated(&mut self, message: &str) {
        let warnings = self.host.warnings();
        warnings.add(crate::warning::Warn::ShapeApproximated, message);
    }

    fn corner(&self, feature: Feature) -> Option<Point> {
        let (x, y) = feature.corner()?;
        Some((x * self.whole.width, y * self.whole.height))
    }

    /// Where someone put it by hand.
    fn placed(&self, feature: Feature) -> Option<Rect> {
        let ((x, y), (width, height)) = (self.corner(feature)?, feature.size()?);
        let (width, height) = (width * self.whole.width, height * self.whole.height);
        Some(Rect::new(x, y, width, height)).filter(|_| width.min(height) > 1.0)
    }

    fn title(&mut self, room: &mut Rect) -> Option<Item> {
        let heading = self.chart.heading();
        // Word prints its prompt for a title that nobody has typed.
        let prompt = heading.filter(|own| own.words().is_none());
        let text = self
            .chart
            .title()
            .or(prompt.map(|_| "Chart Title".into()))?;
        let format = self.title_format(heading, true);
        let label = self.label(&text, &format, 0.9 * room.width);
        let usual = (room.x + (room.width - label.width) / 2.0, room.y);
        let at = heading.and_then(|own| self.corner(own)).unwrap_or(usual);
        if !heading.is_some_and(Feature::overlays) {
            *room = shrunk(*room, [label.height + GAP, 0.0, 0.0, 0.0]);
        }
        Some(label.at(at, (0.0, 0.0)))
    }

    fn draw(&mut self, pen: &mut Pen, fill: Option<Fill>, line: Option<Line>) {
        crate::progress::tick();
        let contour = pen.lift(Transform::identity(), true, true);
        if let Some(contour) = contour.filter(|_| fill.is_some() || line.is_some()) {
            let own = contour.path.bounds();
            let area = Rect::new(own.x(), own.y(), own.width(), own.height());
            self.items.push(Item::Shape(Box::new(Shape {
                path: contour.path,
                fill: fill.map(|fill| fill.paint(area, Transform::identity())),
                stroke: line.map(|line| line.stroke()),
                manner: Default::default(),
            })));
        }
    }

    fn rectangle(&mut self, rect: Rect, fill: Option<Fill>, line: Option<Line>) {
        let (right, bottom) = (rect.right(), rect.bottom());
        let corners = [
            (rect.x, rect.y),
            (right, rect.y),
            (right, bottom),
            (rect.x, bottom),
        ];
        self.draw(Pen::default().polygon(&corners), fill, line);
    }
}
