//! The text of a chart: its formats, and short labels that wrap.

use super::{Plotter, Point};
use crate::document::chart::Feature;
use crate::layout::display::{Item, Transform};
use crate::layout::drawing::dml::labels::text_format;
use crate::resolve::format::RunFormat;
use crate::xml::Node;

/// A label that needs more lines ends in an ellipsis.
const MOST_LINES: usize = 4;
/// In characters. Word cuts a title off there too.
const LONGEST: usize = 255;

/// Centred lines, from the top left corner.
#[derive(Default)]
pub struct Label {
    pub width: f32,
    pub height: f32,
    /// Whether it has all of its words, within the width that it was given.
    pub fits: bool,
    items: Vec<Item>,
}

impl Label {
    /// Puts the place in it that `anchor` gives, in shares of its sides, at a point.
    pub fn at(self, (x, y): Point, anchor: Point) -> Item {
        Item::shifted(
            x - anchor.0 * self.width,
            y - anchor.1 * self.height,
            self.items,
        )
    }

    /// Turned clockwise, in the upright box that then holds it.
    pub fn turned(self, degrees: f32) -> Self {
        if degrees == 0.0 {
            return self;
        }
        let (sin, cos) = degrees.to_radians().sin_cos();
        let width = self.width * cos.abs() + self.height * sin.abs();
        let height = self.width * sin.abs() + self.height * cos.abs();
        let transform = Transform::from_translate(width / 2.0, height / 2.0)
            .pre_rotate(degrees)
            .pre_translate(-self.width / 2.0, -self.height / 2.0);
        Label {
            width,
            height,
            fits: self.fits,
            items: vec![Item::group(transform, None, self.items)],
        }
    }
}

impl<'p> Plotter<'_, 'p> {
    fn layers(&self, features: &[Feature<'p>]) -> Vec<Node<'p>> {
        let all = features.iter().copied().chain([self.chart.space()]);
        all.flat_map(Feature::lettering).collect()
    }

    pub(super) fn format(&self, features: &[Feature<'p>]) -> RunFormat {
        text_format(self.host, &self.layers(features), 10.0)
    }

    /// A title is bold, and the chart's own is larger, unless it says otherwise.
    pub(super) fn title_format(&self, title: Option<Feature<'p>>, is_main: bool) -> RunFormat {
        let mut format = self.format(title.as_slice());
        let says = |layers: &[Node], name| layers.iter().any(|own| own.attribute(name).is_some());
        let own = Vec::from_iter(title.into_iter().flat_map(Feature::lettering));
        format.bold |= !says(&own, "b");
        if is_main && !says(&own, "sz") {
            format.font_size *= if says(&self.layers(&[]), "sz") {
                1.2
            } else {
                1.8
            };
        }
        format
    }

    pub(super) fn label(&mut self, text: &str, format: &RunFormat, most: f32) -> Label {
        let text: String = text.trim().chars().take(LONGEST).collect();
        let (mut lines, mut start, mut fitting) = (Vec::new(), 0, 0);
        let mut width = |text: &str| self.host.text(text.trim_end(), format).width;
        for (end, kind) in unicode_linebreak::linebreaks(&text) {
            if fitting > start && width(&text[start..end]) > most {
                lines.push(text[start..fitting].trim_end().to_owned());
                start = fitting;
            }
            fitting = end;
            if kind == unicode_linebreak::BreakOpportunity::Mandatory {
                lines.push(text[start..end].trim_end().to_owned());
                start = end;
            }
        }
        let is_whole = lines.len() <= MOST_LINES;
        if !is_whole {
            lines.truncate(MOST_LINES);
            lines[MOST_LINES - 1].push('…');
        }
        let mut label = self.stacked(&lines, format);
        label.fits = is_whole && label.width <= most;
        label
    }

    /// On one line, which ends in an ellipsis if it has to.
    pub(super) fn short_label(&mut self, text: &str, format: &RunFormat, most: f32) -> Label {
        let mut text: String = text.chars().take(LONGEST).collect();
        text = text.replace(['\n', '\r'], " ");
        let width = self.host.text(&text, format).width;
        if width > most {
            let kept = text.chars().count() as f32 * most / width;
            text = text
                .chars()
                .take((kept as usize).saturating_sub(1))
                .collect();
            text.push('…');
        }
        self.stacked(&[text], format)
    }

    fn stacked(&mut self, lines: &[String], format: &RunFormat) -> Label {
        let lines: Vec<_> = lines.iter().map(|it| self.host.text(it, format)).collect();
        let mut label = Label {
            width: lines.iter().map(|line| line.width).fold(0.0, f32::max),
            ..Label::default()
        };
        for line in lines {
            let (x, y) = ((label.width - line.width) / 2.0, label.height + line.ascent);
            label.height = y + line.descent;
            label.items.push(Item::shifted(x, y, line.items));
        }
        label
    }
}
