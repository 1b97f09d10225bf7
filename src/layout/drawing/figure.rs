//! What DrawingML and VML shapes both come to: a fill, a picture, an outline and text, in that order.

use super::DrawingReader;
use super::fill::Fill;
use super::frame::Frame;
use super::geometry::Geometry;
use super::line::Line;
use super::picture::Picture;
use super::text_box::TextBox;
use crate::document::color::Color;
use crate::layout::display::{Item, Rect, Shape, Transform};
use crate::xml::Node;

pub struct Figure<'a, 'g> {
    /// For a width and a height.
    pub geometry: &'g dyn Fn(f32, f32) -> Geometry,
    pub fill: Option<Fill>,
    pub picture: Option<Picture>,
    pub line: Option<Line>,
    /// A `w:txbxContent`.
    pub text: Option<(Node<'a>, TextBox)>,
}

impl<'a> DrawingReader<'a, '_> {
    /// Resizes `frame` if the shape fits its text.
    pub(super) fn figure(&mut self, figure: Figure<'a, '_>, frame: &mut Frame, outer: Transform) {
        let outline = |frame: &Frame| (figure.geometry)(frame.rect.width, frame.rect.height);
        let text = figure.text.map(|(content, text_box)| {
            let (_, area) = text_box.holder(frame, outline(frame).text);
            let mut text = self.host.story(content, text_box.measure(area));
            let fill = figure
                .fill
                .as_ref()
                .map(|fill| Color::WHITE.mixed(fill.ink.color, fill.ink.opacity));
            text_box.tint(&mut text, content, fill);
            text_box.fit(&text, area, frame);
            (text, text_box)
        });
        let (geometry, transform) = (outline(frame), outer.pre_concat(frame.transform()));
        let fill = figure.fill.as_ref().map(|fill| (fill, frame.area()));
        match figure.picture {
            Some(picture) => {
                self.contours(&geometry, fill, None, transform);
                self.picture(picture, geometry.cutout(), frame, transform);
                self.contours(&geometry, None, figure.line, transform);
            }
            None => self.contours(&geometry, fill, figure.line, transform),
        }
        if let Some((text, text_box)) = text {
            let (holder, area) = text_box.holder(frame, geometry.text);
            let transform = outer.pre_concat(holder.transform());
            self.items
                .push(text_box.place(text, area, &holder, transform));
        }
    }

    fn contours(
        &mut self,
        geometry: &Geometry,
        fill: Option<(&Fill, Rect)>,
        line: Option<Line>,
        transform: Transform,
    ) {
        for contour in &geometry.contours {
            let (fill, line) = (
                fill.filter(|_| contour.filled),
                line.filter(|_| contour.stroked),
            );
            let path = contour.path.clone().transform(transform);
            let Some(path) = path.filter(|_| fill.is_some() || line.is_some()) else {
                continue;
            };
            let heads = line.map(|line| line.arrowheads(&path)).unwrap_or_default();
            let stroke = line.map(|line| line.stroke());
            let shapes = [Shape {
                path,
                fill: fill.map(|(fill, area)| fill.paint(area, transform)),
                stroke,
                manner: Default::default(),
            }]
            .into_iter()
            .chain(heads);
            self.items
                .extend(shapes.map(|shape| Item::Shape(Box::new(shape))));
        }
    }
}
