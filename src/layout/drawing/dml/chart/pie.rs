//! Pies and doughnuts.

use super::Plotter;
use super::lettering::Label;
use crate::document::chart::{Feature, PlotKind};
use crate::layout::display::Rect;
use crate::layout::drawing::geometry::{Pen, on_ellipse};

/// Between a pie and a label outside it.
const CLEARANCE: f32 = 4.0;

struct Slice {
    ring: usize,
    point: usize,
    /// In degrees clockwise from the right.
    start: f32,
    sweep: f32,
    explosion: f32,
    label: Option<Label>,
    /// How far across its ring the label stands. `None` is outside.
    depth: Option<f32>,
}

impl Plotter<'_, '_> {
    fn slices(&mut self) -> Vec<Slice> {
        let (plot, mut slices) = (&self.plots[0], Vec::new());
        let is_pie = plot.kind == PlotKind::Pie;
        let rings = if is_pie { 1 } else { plot.series.len() };
        for (ring, series) in plot.series.iter().enumerate().take(rings) {
            let total: f64 = series.values.iter().flatten().map(|own| own.abs()).sum();
            let mut start = plot.first_angle() - 90.0;
            for (point, value) in series.values.iter().enumerate() {
                let Some(share) = value.map(|own| own.abs() / total).filter(|own| *own > 0.0)
                else {
                    continue;
                };
                let labels = plot.labels(series, point);
                let looks = series.point_look(point).into_iter().chain([series.look()]);
                let sweep = 360.0 * share as f32;
                slices.push(Slice {
                    ring,
                    point,
                    start,
                    sweep,
                    explosion: looks.filter_map(Feature::explosion).next().unwrap_or(0.0),
                    label: self.value_label(&labels, series, point, Some(share)),
                    depth: match labels.position() {
                        _ if !is_pie => Some(0.5),
                        Some("outEnd") => None,
                        Some("ctr") => Some(0.5),
                        _ if sweep < 25.0 => None,
                        _ => Some(0.7),
                    },
                });
                start += sweep;
            }
        }
        slices
    }

    /// With `is_exact`, the pie fills `room`, and its labels may lie outside that.
    pub(super) fn pies(&mut self, room: Rect, is_exact: bool) {
        let (plot, slices) = (&self.plots[0], self.slices());
        let outside = slices.iter().filter(|own| own.depth.is_none() && !is_exact);
        let (wide, high) =
            outside
                .filter_map(|own| own.label.as_ref())
                .fold((0.0_f32, 0.0_f32), |most, own| {
                    (
                        most.0.max(own.width + CLEARANCE),
                        most.1.max(own.height + CLEARANCE),
                    )
                });
        let reach = (room.width / 2.0 - wide).min(room.height / 2.0 - high);
        let explosion = slices.iter().map(|own| own.explosion).fold(0.0, f32::max);
        let radius = reach.max(room.width.min(room.height) / 4.0) / (1.0 + explosion);
        let rings = slices.last().map_or(1, |last| last.ring + 1) as f32;
        let thickness = radius * (1.0 - plot.hole()) / rings;
        let middle = (room.x + room.width / 2.0, room.y + room.height / 2.0);
        let (mut labels, mut taken) = (Vec::new(), Vec::<Rect>::new());
        for slice in slices {
            let (start, sweep) = (slice.start, slice.sweep);
            let toward = |from, by: f32, degrees| on_ellipse(from, (by, by), degrees);
            let center = toward(middle, radius * slice.explosion, start + sweep / 2.0);
            let inner = radius * plot.hole() + thickness * slice.ring as f32;
            let (outer, mut pen) = (inner + thickness, Pen::default());
            pen.move_to(toward(center, outer, start))
                .arc((outer, outer), start, sweep);
            if inner > 0.0 {
                pen.line_to(toward(center, inner, start + sweep)).arc(
                    (inner, inner),
                    start + sweep,
                    -sweep,
                );
            } else if sweep < 359.99 {
                pen.line_to(center);
            }
            let look = self.look(plot, &plot.series[slice.ring], Some(slice.point));
            self.draw(pen.close(), look.fill, look.line);
            let Some(label) = slice.label else {
                continue;
            };
            let (sin, cos) = (start + sweep / 2.0).to_radians().sin_cos();
            let half = (label.width * cos.abs() + label.height * sin.abs()) / 2.0;
            let by = slice
                .depth
                .map_or(outer + CLEARANCE + half, |it| inner + thickness * it);
            let place = |further: f32| {
                let (x, y) = toward(center, by + further * half, start + sweep / 2.0);
                Rect::new(x, y, label.width, label.height)
            };
            let is_clear = |own: &Rect| {
                taken.iter().rev().take(3).all(|other| {
                    (own.x - other.x).abs() >= (own.width + other.width) / 2.0
                        || (own.y - other.y).abs() >= 0.35 * (own.height + other.height)
                })
            };
            let Some(own) = [0.0, 1.6].map(place).into_iter().find(is_clear) else {
                self.approximated("Some thin slices of a pie have no room for their labels.");
                continue;
            };
            taken.push(own);
            labels.push(label.at((own.x, own.y), (0.5, 0.5)));
        }
        self.items.extend(labels);
    }
}
