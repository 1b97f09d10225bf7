//! Bars, lines, areas and points on their axes, with the labels of their values.

use super::axes::Field;
use super::lettering::Label;
use super::{Plotter, Point, shrunk};
use crate::document::chart::{Labels, Plot, PlotKind, Series, Stacking};
use crate::layout::display::{Item, Transform};
use crate::layout::drawing::geometry::Pen;

/// Between a label and what it labels.
const CLEARANCE: f32 = 3.0;

/// A curve through all of `points`, each stretch of which leaves in the direction from its neighbours.
fn smooth(pen: &mut Pen, points: &[Point]) {
    pen.move_to(points[0]);
    let at = |index: usize| points[index.min(points.len() - 1)];
    let toward = |own: Point, from: Point, to: Point| {
        (own.0 + (to.0 - from.0) / 6.0, own.1 + (to.1 - from.1) / 6.0)
    };
    for index in 1..points.len() {
        let (before, from, to) = (at(index.saturating_sub(2)), at(index - 1), at(index));
        pen.curve_to(
            toward(from, before, to),
            toward(to, at(index + 1), from),
            to,
        );
    }
}

/// Puts a label clear of a point, in a direction whose parts are each -1, 0 or 1.
fn beside(label: Label, (x, y): Point, (right, down): Point, by: f32) -> Item {
    let anchor = (0.5 - right / 2.0, 0.5 - down / 2.0);
    label.at((x + right * by, y + down * by), anchor)
}

impl<'p> Plotter<'_, 'p> {
    /// Returns the labels, which go over every plot.
    pub(super) fn series(&mut self, plot: &Plot<'p>, field: &Field) -> Vec<Item> {
        let (mut labels, start) = (Vec::new(), self.items.len());
        let mut overflows = false;
        for (place, (series, spans)) in plot.series.iter().zip(plot.spans()).enumerate() {
            match plot.kind {
                PlotKind::Column | PlotKind::Bar => {
                    labels.extend(self.bars(plot, place, &spans, field));
                }
                _ => overflows |= self.trace(plot, series, &spans, field, &mut labels),
            }
        }
        if overflows {
            let items = self.items.split_off(start);
            let clip = Some(shrunk(field.rect, [-1.0; 4]));
            self.items
                .push(Item::group(Transform::identity(), clip, items));
        }
        labels
    }

    pub(super) fn value_label(
        &mut self,
        labels: &Labels<'p>,
        series: &Series,
        point: usize,
        share: Option<f64>,
    ) -> Option<Label> {
        let text = labels.text(series, point, share)?;
        let format = self.format(&labels.layers);
        Some(self.label(&text, &format, self.whole.width / 4.0))
    }

    fn bars(
        &mut self,
        plot: &Plot<'p>,
        place: usize,
        spans: &[Option<[f64; 2]>],
        field: &Field,
    ) -> Vec<Item> {
        let ([categories, values], series) = (field.scales, &plot.series[place]);
        let (pitch, count) = (1.0 - plot.overlap(), plot.series.len() as f32);
        let width = 1.0 / (1.0 + (count - 1.0) * pitch + plot.gap());
        let offset = f64::from(width * (plot.gap() / 2.0 + place as f32 * pitch));
        let is_stacked = plot.stacking != Stacking::None;
        let mut items = Vec::new();
        for (point, span) in spans.iter().enumerate() {
            let Some(span) = span else {
                continue;
            };
            let edge = point as f64 + 0.5 + offset;
            let [near, far] = [edge, edge + f64::from(width)].map(|at| categories.share(at));
            let [foot, head] = span.map(|value| values.share(value).clamp(0.0, 1.0));
            let foot = if span[0] == 0.0 { field.base } else { foot };
            let corners = [(near, foot), (far, foot), (far, head), (near, head)];
            let corners = corners.map(|(category, value)| field.point(category, value));
            let look = self.look(plot, series, Some(point));
            self.draw(Pen::default().polygon(&corners), look.fill, look.line);
            let labels = plot.labels(series, point);
            let Some(label) = self.value_label(&labels, series, point, None) else {
                continue;
            };
            let rise = if head >= foot { 1.0 } else { -1.0 };
            let (value, rise) = match labels.position() {
                Some("inEnd") => (head, -rise),
                Some("inBase") => (foot, rise),
                position if position == Some("ctr") || is_stacked => ((foot + head) / 2.0, 0.0),
                _ => (head, rise),
            };
            let direction = if field.is_sideways {
                (rise, 0.0)
            } else {
                (0.0, -rise)
            };
            items.push(beside(
                label,
                field.point((near + far) / 2.0, value),
                direction,
                CLEARANCE,
            ));
        }
        items
    }

    /// A line, an area or scattered points. Returns whether any lie outside the field.
    fn trace(
        &mut self,
        plot: &Plot<'p>,
        series: &Series<'p>,
        spans: &[Option<[f64; 2]>],
        field: &Field,
        items: &mut Vec<Item>,
    ) -> bool {
        let ([categories, values], is_area) = (field.scales, plot.kind == PlotKind::Area);
        let (bridges, counts_as_zero) = self.chart.blanks();
        // The shares of each point: along the categories, and of its foot and its head along the values.
        let shares = spans.iter().enumerate().map(|(point, span)| {
            let [foot, head] = span.or((counts_as_zero || is_area).then_some([0.0; 2]))?;
            let foot = if foot == 0.0 {
                field.base
            } else {
                values.share(foot)
            };
            Some([categories.share(series.x(point)?), foot, values.share(head)])
        });
        let shares: Vec<_> = shares.collect();
        let (look, mut pen) = (self.look(plot, series, None), Pen::default());
        for stretch in shares.split(|own| own.is_none() && !bridges) {
            let edge = |end: usize| {
                stretch
                    .iter()
                    .flatten()
                    .map(move |own| field.point(own[0], own[end]))
            };
            let heads: Vec<Point> = edge(2).collect();
            if is_area {
                pen.polygon(&Vec::from_iter(edge(2).chain(edge(1).rev())));
            } else if self.chart.is_smooth(series) && heads.len() > 2 {
                smooth(&mut pen, &heads);
            } else if heads.len() > 1 {
                pen.through(&heads);
            }
        }
        self.draw(&mut pen, look.fill.clone(), look.line);
        let mut overflows = false;
        for (point, own) in shares.into_iter().enumerate() {
            let Some([along, foot, head]) = own else {
                continue;
            };
            if [along, head].iter().any(|it| !(-0.001..1.001).contains(it)) {
                overflows = true;
                continue;
            }
            let at = field.point(along, if is_area { (foot + head) / 2.0 } else { head });
            if let Some(marker) = look.marker {
                self.marker(marker, at);
            }
            let labels = plot.labels(series, point);
            let direction = match labels.position() {
                _ if is_area => (0.0, 0.0),
                Some("t") => (0.0, -1.0),
                Some("b") => (0.0, 1.0),
                Some("l") => (-1.0, 0.0),
                Some("ctr") => (0.0, 0.0),
                _ => (1.0, 0.0),
            };
            let by = CLEARANCE + look.marker.map_or(0.0, |own| own.diameter / 2.0);
            let label = self.value_label(&labels, series, point, None);
            items.extend(label.map(|label| beside(label, at, direction, by)));
        }
        overflows
    }
}
