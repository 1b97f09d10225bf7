//! A diagram whose shapes are not stored, as Word 2007 saves one: its topics, in boxes that are plainly arranged.

use std::f32::consts::TAU;

use super::colors::scheme_color;
use super::labels::{centred, text_format};
use super::shape::text_box;
use crate::document::color::Color;
use crate::document::drawing::{Arrangement, Topic};
use crate::layout::display::{Ink, Rect, Transform};
use crate::layout::drawing::figure::Figure;
use crate::layout::drawing::frame::{Frame, Space};
use crate::layout::drawing::geometry::{Geometry, Pen};
use crate::layout::drawing::line::{Head, Line};
use crate::layout::drawing::text_box::TextBox;
use crate::layout::drawing::{DrawingReader, presets};
use crate::resolve::format::RunFormat;
use crate::xml::Node;

type Point = (f32, f32);

/// In shares of the frame.
#[derive(Default)]
struct Plan {
    /// Of every box.
    size: Point,
    /// The middle of each box, and its paragraphs.
    boxes: Vec<(Point, Vec<String>)>,
    links: Vec<Vec<Point>>,
}

/// The paragraphs of each top topic, with the topics under it as bullets.
fn gathered(topics: Vec<Topic>) -> Vec<Vec<String>> {
    let mut boxes: Vec<Vec<String>> = Vec::new();
    for Topic { depth, paragraphs } in topics {
        match boxes.last_mut().filter(|_| depth > 0) {
            Some(open) => open.extend(paragraphs.iter().map(|text| format!("• {text}"))),
            None => boxes.push(paragraphs),
        }
    }
    boxes
}

fn sequence(arrangement: Arrangement, topics: Vec<Topic>) -> Plan {
    let boxes = gathered(topics);
    let count = boxes.len() as f32;
    let side = (1.6 / count).min(0.3);
    let (size, linked) = match arrangement {
        Arrangement::Process => ((0.8 / count, 0.6), boxes.len() - 1),
        Arrangement::Cycle if count > 2.0 => ((side, side * 0.8), boxes.len()),
        Arrangement::Cycle => ((side, side), 0),
        _ => ((1.0, 0.85 / count), 0),
    };
    let middle = |index: usize| {
        let (along, (sin, cos)) = (
            (index as f32 + 0.5) / count,
            (index as f32 / count * TAU).sin_cos(),
        );
        match arrangement {
            Arrangement::Process => (along, 0.5),
            Arrangement::Cycle => (
                0.5 + sin * (1.0 - size.0) / 2.0,
                0.5 - cos * (1.0 - size.1) / 2.0,
            ),
            _ => (0.5, along),
        }
    };
    let link = |index: usize| {
        let (from, to) = (middle(index), middle(index + 1));
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        let inside = (size.0 / across.abs()).min(size.1 / down.abs()).min(1.0) / 2.0;
        Vec::from(
            [inside, 1.0 - inside].map(|share| (from.0 + across * share, from.1 + down * share)),
        )
    };
    Plan {
        size,
        links: (0..linked).map(link).collect(),
        boxes: (0..).map(middle).zip(boxes).collect(),
    }
}

/// Each topic with none under it has a column, and the others stand over the middle of theirs.
fn tree(topics: Vec<Topic>) -> Plan {
    let is_leaf = |index: &usize| {
        topics
            .get(index + 1)
            .is_none_or(|next| next.depth <= topics[*index].depth)
    };
    let leaves = |end: usize| (0..end).filter(is_leaf).count() as f32;
    let (columns, rows) = (
        leaves(topics.len()),
        topics.iter().map(|own| own.depth + 1).max().unwrap_or(1) as f32,
    );
    let mut plan = Plan {
        size: (0.88 / columns, 0.66 / rows),
        ..Plan::default()
    };
    let mut above: Vec<Point> = Vec::new();
    for (index, topic) in topics.iter().enumerate() {
        let under = topics[index + 1..]
            .iter()
            .take_while(|own| own.depth > topic.depth);
        let x = (leaves(index) + leaves(index + 1 + under.count())) / 2.0 / columns;
        let y = (topic.depth as f32 + 0.5) / rows;
        above.truncate(topic.depth);
        if let Some(&parent) = above.last() {
            let between = (parent.1 + y) / 2.0;
            plan.links
                .push(vec![parent, (parent.0, between), (x, between), (x, y)]);
        }
        above.push((x, y));
        plan.boxes.push(((x, y), topic.paragraphs.clone()));
    }
    plan
}

impl<'a> DrawingReader<'a, '_> {
    pub(super) fn plain_diagram(
        &mut self,
        parts: Node<'a>,
        frame: &Frame,
        outer: Transform,
    ) -> Option<()> {
        let (arrangement, topics) = parts.figure()?.topics(self.host.document())?;
        self.approximated("A diagram that is stored without its shapes is drawn as plain boxes.");
        let plan = match arrangement {
            Arrangement::Hierarchy => tree(topics),
            _ => sequence(arrangement, topics),
        };
        let ink = Ink {
            color: scheme_color("accent1", self.host.theme()),
            opacity: 1.0,
        };
        let head =
            Head::named("triangle", None, None).filter(|_| arrangement != Arrangement::Hierarchy);
        for link in &plan.links {
            let geometry = |width: f32, height: f32| {
                let points = Vec::from_iter(link.iter().map(|(x, y)| (x * width, y * height)));
                let contour =
                    Pen::default()
                        .through(&points)
                        .lift(Transform::identity(), false, true);
                Geometry {
                    contours: Vec::from_iter(contour),
                    text: Rect::default(),
                }
            };
            let line = Line {
                ink,
                width: 1.5,
                dash: None,
                heads: [None, head],
            };
            let figure = Figure {
                geometry: &geometry,
                fill: None,
                picture: None,
                line: Some(line),
                text: None,
            };
            self.figure(figure, &mut { *frame }, outer);
        }
        let (space, whole) = (Space::new(frame, outer, frame.area()), frame.rect);
        let (width, height) = (plan.size.0 * whole.width, plan.size.1 * whole.height);
        for ((x, y), paragraphs) in &plan.boxes {
            let own = Rect::new(
                x * whole.width - width / 2.0,
                y * whole.height - height / 2.0,
                width,
                height,
            );
            self.topic(paragraphs, ink, space.place(Frame::new(own)), space.outer);
        }
        Some(())
    }

    /// Its text has the largest size that fits.
    fn topic(&mut self, paragraphs: &[String], ink: Ink, mut frame: Frame, outer: Transform) {
        let geometry = |width, height| {
            presets::preset("roundRect", width, height, &|_| Some(0.1))
                .unwrap_or_else(|| presets::rectangle(width, height))
        };
        let figure = Figure {
            geometry: &geometry,
            fill: Some(ink.into()),
            picture: None,
            line: None,
            text: None,
        };
        self.figure(figure, &mut frame, outer);
        let (area, color) = (frame.area(), ink.color.is_dark().then_some(Color::WHITE));
        let text_box = TextBox {
            insets: [2.0; 4],
            lowered: 0.5,
            clips: false,
            ..text_box(None, None)
        };
        let sized = [12.0, 10.0, 8.0, 6.0, 4.0].into_iter().find_map(|size| {
            let format = RunFormat {
                color,
                ..text_format(self.host, &[], size)
            };
            let text = centred(self.host, paragraphs, &format, area.width - 4.0);
            (size == 4.0 || text.descent + 4.0 <= area.height && text.width + 4.0 <= area.width)
                .then_some(text)
        });
        let transform = outer.pre_concat(frame.transform());
        self.items
            .extend(sized.map(|text| text_box.place(text, area, &frame, transform)));
    }
}
