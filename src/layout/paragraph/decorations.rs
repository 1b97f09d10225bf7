//! What is drawn behind, under and through the text of a line.

use std::rc::Rc;

use super::breaking::Line;
use super::drawing::Placed;
use super::{Kind, Paragraph, Run};
use crate::document::color::Color;
use crate::layout::borders;
use crate::layout::display::{Item, Point, Rect, extend_tagged};
use crate::layout::rules::Rules;
use crate::resolve::format::{Border, Line as Style};

impl Paragraph {
    /// Adds what goes behind the text, and returns what goes over it.
    pub(super) fn decorate(
        &self,
        line: &Line,
        placed: &[Placed],
        baseline: f32,
        rules: Rules,
        behind: &mut Vec<Item>,
    ) -> Vec<Item> {
        let mut over = Vec::new();
        if self.runs.len() < line.units.len()
            && self.runs.iter().all(|run| run.decoration.is_none())
        {
            return over;
        }
        let is_blank = |index: &usize| {
            !matches!(
                self.units[*index].kind,
                Kind::Glyph | Kind::Inset | Kind::Tab
            )
        };
        let keeps_spaces =
            rules.underlines_trailing_spaces || line.units.clone().all(|index| is_blank(&index));
        let end = line
            .units
            .clone()
            .rev()
            .find(|index| keeps_spaces || !is_blank(index))
            .map_or(0, |last| last + 1);
        let key = |placed: &Placed| {
            let unit = &self.units[placed.index];
            let skips_spaces = self
                .run(unit)
                .decoration
                .as_ref()
                .and_then(|own| own.underline.as_ref())
                .is_some_and(|(kind, _)| &**kind == "words");
            (placed.index < end && (unit.is_visible() || !skips_spaces)).then_some(unit.run)
        };
        for stretch in placed.chunk_by(|one, next| key(one) == key(next)) {
            let Some(run) = key(&stretch[0]).map(|run| &self.runs[run as usize]) else {
                continue;
            };
            let Some(decoration) = &run.decoration else {
                continue;
            };
            let (x, width) = (
                stretch[0].x,
                stretch.iter().map(|unit| unit.width).sum::<f32>(),
            );
            let ascent = match run.object.as_deref() {
                Some(super::Object::Inset(inset)) => inset.ascent,
                _ => run.ascent,
            };
            let bounds = Rect::new(x, baseline - ascent, width, ascent + run.descent);
            behind.extend(decoration.background.map(|color| Item::Fill(bounds, color)));
            borders::frame(bounds, [decoration.border; 4], &mut over);
            if let Some(link) = &decoration.link {
                extend_tagged(
                    &mut over,
                    run.element,
                    [Item::Link(bounds, Rc::clone(link))],
                );
            }
            if let Some((kind, color)) = &decoration.underline {
                underline(
                    run,
                    kind,
                    *color,
                    Point { x, y: baseline },
                    width,
                    &mut over,
                );
            }
            if decoration.strikes > 0 {
                let line = if decoration.strikes > 1 {
                    Style::Double
                } else {
                    Style::Solid
                };
                let border = Border {
                    line,
                    width: thickness(run),
                    color: run.color,
                    space: 0.0,
                };
                let height = match run.object.as_deref() {
                    Some(super::Object::Inset(inset)) => (inset.ascent - inset.descent) / 2.0,
                    _ => run.font.metrics.strike_offset * run.size,
                };
                let middle = baseline - run.raise - height;
                borders::horizontal(
                    border,
                    x,
                    x + width,
                    middle - border.thickness() / 2.0,
                    &mut over,
                );
            }
        }
        over
    }
}

fn thickness(run: &Run) -> f32 {
    (run.font.metrics.underline_thickness * run.size).max(0.4)
}

fn underline(run: &Run, kind: &str, color: Color, start: Point, width: f32, items: &mut Vec<Item>) {
    let (line, weight) = match kind {
        "double" | "wavyDouble" => (Style::Double, 0.7),
        _ if kind.starts_with("dotted") || kind.starts_with("wav") => (Style::Dotted, 1.0),
        _ if kind.contains("ash") => (Style::Dashed, 1.0),
        _ => (Style::Solid, 1.0),
    };
    let weight = if kind == "thick" || kind.ends_with("Heavy") {
        2.0
    } else {
        weight
    };
    let border = Border {
        line,
        width: weight * thickness(run),
        color,
        space: 0.0,
    };
    let top = start.y - run.raise.min(0.0) + run.font.metrics.underline_offset * run.size;
    borders::horizontal(border, start.x, start.x + width, top, items);
}
