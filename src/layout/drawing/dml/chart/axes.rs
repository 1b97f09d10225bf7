//! The axes of a chart with their labels, titles and gridlines, and the rectangle that they leave for the series.

use super::lettering::Label;
use super::looks::USUAL_LINE;
use super::scale::Scale;
use super::{GAP, Plotter, Point, shrunk};
use crate::document::chart::{
    Axis, Crossing, LabelPlace, Plot, PlotKind, Side, Stacking, formatted,
};
use crate::layout::display::Rect;
use crate::layout::drawing::geometry::Pen;
use crate::resolve::format::RunFormat;

const TICK: f32 = 3.0;
/// Between an axis and its labels.
const CLEARANCE: f32 = 5.0;

/// An axis as it is drawn.
struct Ruler<'p> {
    axis: Axis<'p>,
    /// The first that uses it.
    plot: &'p Plot<'p>,
    crossed: Axis<'p>,
    is_upright: bool,
    scale: Scale,
    /// Where its ticks are, as shares of its length.
    ticks: Vec<f32>,
    labels: Vec<(f32, Label)>,
    /// Of its labels, in degrees clockwise.
    turn: f32,
}

/// The rectangle of a plot, with its two scales.
pub struct Field {
    pub rect: Rect,
    pub scales: [Scale; 2],
    /// Whether the categories run up, and the values across.
    pub is_sideways: bool,
    /// The share along the values from which bars and areas rise.
    pub base: f32,
}

impl Field {
    /// From shares along the categories and along the values.
    pub fn point(&self, category: f32, value: f32) -> Point {
        point(self.rect, self.is_sideways, category, value)
    }
}

fn point(rect: Rect, is_upright: bool, along: f32, across: f32) -> Point {
    let (x, y) = if is_upright {
        (across, along)
    } else {
        (along, across)
    };
    (rect.x + x * rect.width, rect.bottom() - y * rect.height)
}

fn find<'r, 'p>(rulers: &'r [Ruler<'p>], axis: Axis<'p>) -> &'r Ruler<'p> {
    let found = rulers.iter().find(|ruler| ruler.axis == axis);
    found.unwrap_or(&rulers[0])
}

impl<'p> Ruler<'p> {
    /// Where its line lies, as a share along the axis that it crosses.
    fn position(&self, rulers: &[Ruler<'p>]) -> f32 {
        let other = &find(rulers, self.crossed).scale;
        match self.axis.crossing() {
            Crossing::Least => other.directed(0.0),
            Crossing::Most => other.directed(1.0),
            Crossing::At(value) => other.share(value).clamp(0.0, 1.0),
        }
    }

    /// Where its labels lie, likewise, and the side of that which they are on.
    fn label_line(&self, rulers: &[Ruler<'p>]) -> (f32, Side) {
        let other = &find(rulers, self.crossed).scale;
        let share = match self.axis.label_place() {
            Some(LabelPlace::Low) => other.directed(0.0),
            Some(LabelPlace::High) => other.directed(1.0),
            _ => self.position(rulers),
        };
        let side = match (self.is_upright, share > 0.999) {
            (true, true) => Side::Right,
            (true, false) => Side::Left,
            (false, true) => Side::Top,
            (false, false) => Side::Bottom,
        };
        (share, side)
    }

    /// How far its labels reach from it.
    fn depth(&self) -> f32 {
        let depth = |label: &Label| {
            if self.is_upright {
                label.width
            } else {
                label.height
            }
        };
        let depths = self
            .labels
            .iter()
            .map(|(_, label)| depth(label) + CLEARANCE);
        depths.fold(0.0, f32::max)
    }

    /// The place in a label that meets its tick, in shares of its sides.
    fn anchor(&self, label: &Label, side: Side, size: f32) -> Point {
        let near_end = (0.45 * size / label.width.max(1.0)).min(0.5);
        let along = match self.turn {
            0.0 => 0.5,
            turn if (turn < 0.0) == (side == Side::Bottom) => 1.0 - near_end,
            _ => near_end,
        };
        match side {
            Side::Top => (along, 1.0),
            Side::Right => (0.0, 0.5),
            Side::Bottom => (along, 0.0),
            Side::Left => (1.0, 0.5),
        }
    }
}

impl<'p> Plotter<'_, 'p> {
    /// `placed` is where someone put the plot by hand.
    pub(super) fn on_axes(&mut self, mut room: Rect, placed: Option<Rect>) -> Option<()> {
        let area = self.chart.plot_area()?;
        let mut rulers = self.rulers(placed.unwrap_or(room));
        let titles = self.axis_titles(&rulers, &mut room);
        let mut inner = placed.unwrap_or(room);
        if placed.is_none() || !area.is_placed_without_labels() {
            // Labels depend on the length of their axis, which depends on the other's labels.
            let outer = inner;
            rulers = self.rulers(self.within_labels(&rulers, outer));
            inner = self.within_labels(&rulers, outer);
        }
        let layers = [Some(area)];
        self.rectangle(inner, self.fill(&layers, None), self.line(&layers, None));
        for ruler in &rulers {
            let Some(gridlines) = ruler.axis.gridlines() else {
                continue;
            };
            let mut pen = Pen::default();
            for &tick in &ruler.ticks {
                pen.through(&[0.0, 1.0].map(|end| point(inner, ruler.is_upright, tick, end)));
            }
            self.draw(
                &mut pen,
                None,
                self.line(&[Some(gridlines)], Some(USUAL_LINE)),
            );
        }
        let mut plots = Vec::from_iter(self.plots);
        plots.sort_by_key(|plot| match plot.kind {
            PlotKind::Area => 0,
            PlotKind::Column | PlotKind::Bar => 1,
            _ => 2,
        });
        let mut labels = Vec::new();
        for plot in plots {
            let [first, second] = plot.axes?.map(|axis| find(&rulers, axis));
            let field = Field {
                rect: inner,
                scales: [first.scale, second.scale],
                is_sideways: first.is_upright,
                base: first.position(&rulers),
            };
            labels.extend(self.series(plot, &field));
        }
        let lines = rulers
            .iter()
            .map(|it| (it.position(&rulers), it.label_line(&rulers)));
        let lines: Vec<_> = lines.collect();
        for (ruler, (position, label_line)) in rulers.into_iter().zip(lines) {
            self.axis(ruler, inner, position, label_line);
        }
        for (label, side, edge, corner) in titles {
            let middle = point(inner, false, 0.5, 0.5);
            let (at, anchor) = match side {
                Side::Top => ((middle.0, edge.y), (0.5, 0.0)),
                Side::Right => ((edge.right(), middle.1), (1.0, 0.5)),
                Side::Bottom => ((middle.0, edge.bottom()), (0.5, 1.0)),
                Side::Left => ((edge.x, middle.1), (0.0, 0.5)),
            };
            let (at, anchor) = corner.map_or((at, anchor), |own| (own, (0.0, 0.0)));
            self.items.push(label.at(at, anchor));
        }
        self.items.extend(labels);
        Some(())
    }

    /// Each takes its room from a side of `room`, which is given as it was before.
    fn axis_titles(
        &mut self,
        rulers: &[Ruler<'p>],
        room: &mut Rect,
    ) -> Vec<(Label, Side, Rect, Option<Point>)> {
        let mut titles = Vec::new();
        for ruler in rulers {
            let Some((title, text)) = ruler.axis.heading().and_then(|it| Some((it, it.words()?)))
            else {
                continue;
            };
            let turn = title
                .rotation()
                .unwrap_or(if ruler.is_upright { -90.0 } else { 0.0 });
            let length = match (ruler.is_upright, turn == 0.0) {
                (true, true) => room.width / 4.0,
                (true, false) => room.height,
                (false, _) => room.width,
            };
            let format = self.title_format(Some(title), false);
            let label = self.label(&text, &format, length).turned(turn);
            let (side, mut margins) = (ruler.label_line(rulers).1, [0.0; 4]);
            margins[side as usize] = TICK
                + if ruler.is_upright {
                    label.width
                } else {
                    label.height
                };
            titles.push((label, side, *room, self.corner(title)));
            *room = shrunk(*room, margins);
        }
        titles
    }

    /// What is left of `outer` inside the labels.
    fn within_labels(&self, rulers: &[Ruler<'p>], outer: Rect) -> Rect {
        let mut margins = [0.0_f32; 4];
        let mut reach =
            |side: Side, by: f32| margins[side as usize] = margins[side as usize].max(by);
        for ruler in rulers {
            let (share, side) = ruler.label_line(rulers);
            let (length, breadth) = match ruler.is_upright {
                true => (outer.height, outer.width),
                false => (outer.width, outer.height),
            };
            reach(side, ruler.depth() - share.min(1.0 - share) * 0.7 * breadth);
            for (at, label) in &ruler.labels {
                let (before, after) = (0.7 * length * at, 0.7 * length * (1.0 - at));
                if ruler.is_upright {
                    reach(Side::Bottom, label.height / 2.0 - before);
                    reach(Side::Top, label.height / 2.0 - after);
                } else {
                    let anchor = ruler.anchor(label, side, 0.0).0;
                    reach(Side::Left, label.width * anchor - before);
                    reach(Side::Right, label.width * (1.0 - anchor) - after);
                }
            }
        }
        shrunk(outer, margins)
    }

    /// Each axis once, for a plot of about the size of `rect`.
    fn rulers(&mut self, rect: Rect) -> Vec<Ruler<'p>> {
        let mut rulers = Vec::<Ruler>::new();
        for plot in self.plots {
            let pairs = plot
                .axes
                .map(|[first, second]| [(first, second, true), (second, first, false)]);
            for (axis, crossed, is_first) in pairs.into_iter().flatten() {
                if rulers.iter().any(|known| known.axis == axis) {
                    continue;
                }
                let mut ruler = Ruler {
                    axis,
                    plot,
                    crossed,
                    is_upright: is_first == (plot.kind == PlotKind::Bar),
                    scale: Scale::of_categories(axis, 1, false),
                    ticks: Vec::new(),
                    labels: Vec::new(),
                    turn: axis.0.rotation().unwrap_or(0.0),
                };
                let length = if ruler.is_upright {
                    rect.height
                } else {
                    rect.width
                };
                let format = self.format(&[axis.0]);
                match is_first && plot.kind != PlotKind::Scatter {
                    true => self.mark_categories(&mut ruler, &format, length),
                    false => self.mark_values(&mut ruler, &format, length, is_first),
                }
                if axis.label_place().is_none() {
                    ruler.labels.clear();
                }
                rulers.push(ruler);
            }
        }
        rulers
    }

    fn mark_values(&mut self, ruler: &mut Ruler<'p>, format: &RunFormat, length: f32, is_x: bool) {
        let (axis, first) = (ruler.axis, &ruler.plot.series[0]);
        let fills = ruler.plot.stacking == Stacking::Percent;
        let code = axis.number_format().unwrap_or(match is_x {
            true => first.category_format.unwrap_or("General"),
            false if fills => "0%",
            false => first.format,
        });
        let extent = axis.extent(self.plots);
        let mut pitch = 1.7 * format.font_size;
        // The first labels tell how much room each needs.
        for _ in 0..2 {
            ruler.scale = Scale::of_values(axis, extent, length / pitch, fills);
            let scale = ruler.scale;
            let labels = scale.ticks().map(|value| {
                let label = self.short_label(&formatted(value / axis.unit(), code), format, length);
                (scale.share(value), label.turned(ruler.turn))
            });
            ruler.labels = labels.collect();
            let widths = ruler
                .labels
                .iter()
                .map(|(_, label)| label.width + 2.0 * GAP);
            pitch = widths.filter(|_| !ruler.is_upright).fold(pitch, f32::max);
        }
        ruler.ticks = ruler.labels.iter().map(|(at, _)| *at).collect();
    }

    /// Names that are too long to wrap are slanted, and where there are too many, some are skipped.
    fn mark_categories(&mut self, ruler: &mut Ruler<'p>, format: &RunFormat, length: f32) {
        let (axis, first) = (ruler.axis, &ruler.plot.series[0]);
        let users = || (self.plots.iter()).filter(|it| it.axes.is_some_and(|own| own[0] == axis));
        let count = users().map(Plot::points).max().unwrap_or(0);
        let has_bars = users().any(|it| matches!(it.kind, PlotKind::Column | PlotKind::Bar));
        let on_edges = ruler.crossed.crosses_on_categories();
        let on_edges = !has_bars && on_edges.unwrap_or(ruler.plot.kind == PlotKind::Area);
        let scale = Scale::of_categories(axis, count, on_edges);
        let days: Vec<f64> = (0..count)
            .filter_map(|at| first.category_number(at))
            .collect();
        let is_uneven =
            |three: &[f64]| !(0.8..1.25).contains(&((three[2] - three[1]) / (three[1] - three[0])));
        if axis.has_dates() && days.windows(3).any(is_uneven) {
            self.approximated(
                "The dates of a chart are evenly spaced, whatever time lies between them.",
            );
        }
        let (slot, size) = (length * scale.slot(), format.font_size);
        let name = |point| first.category(point, axis.number_format());
        let skip = |needed: f32| {
            let least = (needed / slot).ceil().clamp(1.0, count.max(1) as f32) as usize;
            least.max(axis.step().unwrap_or(1.0) as usize)
        };
        let at = |point: usize| scale.share(point as f64 + 1.0);
        let mut every = skip(1.25 * size);
        let longest = if ruler.is_upright {
            self.whole.width
        } else {
            self.whole.height
        } / 3.0;
        let is_free = !ruler.is_upright && ruler.turn == 0.0;
        if is_free && every > 1 {
            // So many are a sequence, of which a few level labels give the idea.
            let samples = (0..count).step_by(every);
            let widths =
                samples.map(|point| self.short_label(&name(point), format, length / 4.0).width);
            every = skip(widths.fold(0.0, f32::max) + 2.0 * GAP);
        }
        let points = (0..count).step_by(every);
        let most = if ruler.is_upright {
            longest
        } else {
            slot * every as f32 - 3.0
        };
        let wrapped = points
            .clone()
            .map(|point| (at(point), self.label(&name(point), format, most)));
        ruler.labels = wrapped.collect();
        let tallest = if ruler.is_upright {
            slot * every as f32
        } else {
            longest
        };
        let fit = |(_, label): &(f32, Label)| label.fits && label.height <= tallest.max(1.5 * size);
        if ruler.turn != 0.0 || !ruler.labels.iter().all(fit) {
            if is_free && axis.0.rotation().is_none() {
                ruler.turn = -45.0;
            }
            let most = if ruler.turn == 0.0 {
                most
            } else {
                1.3 * longest
            };
            let short = |point| {
                self.short_label(&name(point), format, most)
                    .turned(ruler.turn)
            };
            ruler.labels = points.clone().map(at).zip(points.map(short)).collect();
        }
        let edge = if on_edges { 1.0 } else { 0.5 };
        let ticks = (0..=count)
            .step_by(every)
            .map(|point| scale.share(point as f64 + edge));
        ruler.ticks = ticks.filter(|at| (-0.001..1.001).contains(at)).collect();
        ruler.scale = scale;
    }

    fn axis(
        &mut self,
        ruler: Ruler<'p>,
        inner: Rect,
        position: f32,
        (label_line, side): (f32, Side),
    ) {
        if !ruler.axis.is_shown() {
            return;
        }
        let outward = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)][side as usize];
        let moved = |(x, y): Point, by: f32| (x + outward.0 * by, y + outward.1 * by);
        let at = |along, across| point(inner, ruler.is_upright, along, across);
        let mut pen = Pen::default();
        pen.through(&[at(0.0, position), at(1.0, position)]);
        let [inside, outside] = ruler.axis.ticks().map(|is_on| f32::from(is_on) * TICK);
        for &tick in ruler.ticks.iter().filter(|_| inside + outside > 0.0) {
            pen.through(&[-inside, outside].map(|by| moved(at(tick, position), by)));
        }
        self.draw(
            &mut pen,
            None,
            self.line(&[Some(ruler.axis.0)], Some(USUAL_LINE)),
        );
        let size = self.format(&[ruler.axis.0]).font_size;
        let anchors: Vec<_> = (ruler.labels.iter())
            .map(|it| ruler.anchor(&it.1, side, size))
            .collect();
        for ((along, label), anchor) in ruler.labels.into_iter().zip(anchors) {
            self.items
                .push(label.at(moved(at(along, label_line), CLEARANCE), anchor));
        }
    }
}
