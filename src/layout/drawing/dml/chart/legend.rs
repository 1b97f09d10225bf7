//! The legend: a key and a name for each series, or for each slice.

use super::lettering::Label;
use super::looks::Look;
use super::{GAP, Plotter, Point, shrunk};
use crate::document::chart::{PlotKind, Side, Stacking};
use crate::layout::display::{Item, Rect};
use crate::layout::drawing::geometry::Pen;

/// No legend has room for more.
const MOST_ENTRIES: usize = 255;
const LINE_KEY: f32 = 19.0;
const AFTER_KEY: f32 = 3.0;

struct Entry<'p> {
    look: Look<'p>,
    is_line: bool,
    label: Label,
}

impl<'p> Plotter<'_, 'p> {
    fn names(&self) -> Vec<(String, Look<'p>, bool)> {
        let mut names = Vec::new();
        for plot in self.plots {
            let is_line = matches!(plot.kind, PlotKind::Line | PlotKind::Scatter);
            if plot.kind.is_round() || plot.varies_colors() && self.plots.len() == 1 {
                let first = &plot.series[0];
                let points = 0..plot.points().min(MOST_ENTRIES);
                let entry = |at| {
                    (
                        first.category(at, None),
                        self.look(plot, first, Some(at)),
                        false,
                    )
                };
                return points.map(entry).collect();
            }
            let own = plot.series.iter();
            names.extend(own.map(|own| (own.name.clone(), self.look(plot, own, None), is_line)));
        }
        names
    }

    /// Takes its room from `room`. It is drawn last, since it may lie over the plot.
    pub(super) fn legend(&mut self, room: &mut Rect) -> Vec<Item> {
        let Some(legend) = self.chart.legend() else {
            return Vec::new();
        };
        let (side, format) = (legend.side(), self.format(&[legend.0]));
        let (placed, is_upright) = (
            self.placed(legend.0),
            matches!(side, Side::Left | Side::Right),
        );
        let omitted: Vec<usize> = legend.omissions().take(MOST_ENTRIES).collect();
        let names = self.names().into_iter().enumerate();
        let mut names = Vec::from_iter(names.filter(|(place, _)| !omitted.contains(place)));
        // Beside the plot, the names are in the order in which their series lie, from the top.
        let first = &self.plots[0];
        let rises = (first.stacking == Stacking::None) == (first.kind == PlotKind::Bar);
        if is_upright && rises && !first.varies_colors() && self.plots.len() == 1 {
            names.reverse();
        }
        let has_lines = names
            .iter()
            .any(|(_, (_, look, is_line))| *is_line && look.line.is_some());
        let key = if has_lines {
            LINE_KEY
        } else {
            0.6 * format.font_size
        };
        let (widest, tallest) = match placed {
            Some(own) => (own.width, own.height + format.font_size),
            None if is_upright => (room.width / 3.0, room.height),
            None => (room.width, room.height / 2.0),
        };
        let (pitch, between) = (0.4 * format.font_size, 1.2 * format.font_size);
        let mut rows: Vec<(Point, Vec<Entry>)> = Vec::new();
        for (_, (name, look, is_line)) in names {
            let label = self.label(&name, &format, widest - key - AFTER_KEY);
            let size = (key + AFTER_KEY + label.width, label.height + pitch);
            let entry = Entry {
                look,
                is_line,
                label,
            };
            match rows.last_mut() {
                Some((own, entries)) if !is_upright && own.0 + between + size.0 <= widest => {
                    *own = (own.0 + between + size.0, own.1.max(size.1));
                    entries.push(entry);
                }
                _ => rows.push((size, vec![entry])),
            }
        }
        let height = |rows: &[(Point, _)]| rows.iter().map(|(size, _)| size.1).sum::<f32>() - pitch;
        while rows.len() > 1 && height(&rows) > tallest {
            rows.pop();
            self.approximated("A chart's legend has no room for all of its names.");
        }
        let width = rows.iter().map(|(size, _)| size.0).fold(0.0, f32::max);
        let height = height(&rows);
        let anchor = match side {
            Side::Top => (0.5, 0.0),
            Side::Right => (1.0, 0.5),
            Side::Bottom => (0.5, 1.0),
            Side::Left => (0.0, 0.5),
        };
        let (outer, anchor) = placed.map_or((*room, anchor), |own| (own, (0.5, 0.5)));
        let left = outer.x + (outer.width - width) * anchor.0;
        let mut y = outer.y + (outer.height - height) * anchor.1;
        if !legend.0.overlays() {
            let mut margins = [0.0; 4];
            margins[side as usize] = GAP + if is_upright { width } else { height };
            *room = shrunk(*room, margins);
        }
        let start = self.items.len();
        let layers = [Some(legend.0)];
        let frame = placed.unwrap_or(Rect::new(left - 3.0, y - 3.0, width + 6.0, height + 6.0));
        self.rectangle(frame, self.fill(&layers, None), self.line(&layers, None));
        for (size, entries) in rows {
            let mut x = left
                + if is_upright {
                    0.0
                } else {
                    (width - size.0) / 2.0
                };
            for entry in entries {
                let middle = y + 0.64 * format.font_size;
                self.key(&entry, Rect::new(x, middle, key, 0.6 * format.font_size));
                let at = (x + key + AFTER_KEY, y);
                x = at.0 + entry.label.width + between;
                self.items.push(entry.label.at(at, (0.0, 0.0)));
            }
            y += size.1;
        }
        self.items.split_off(start)
    }

    /// `place` hangs from the key's middle line.
    fn key(&mut self, entry: &Entry, place: Rect) {
        let Look { fill, line, marker } = entry.look.clone();
        if !entry.is_line {
            let y = place.y - place.height / 2.0;
            let thin = line.filter(|own| own.width < place.height / 4.0);
            return self.rectangle(Rect { y, ..place }, fill, thin);
        }
        let ends = [(place.x, place.y), (place.right(), place.y)];
        self.draw(Pen::default().through(&ends), None, line);
        if let Some(mut marker) = marker {
            marker.diameter = marker.diameter.min(1.2 * place.height);
            self.marker(marker, (place.x + place.width / 2.0, place.y));
        }
    }
}
