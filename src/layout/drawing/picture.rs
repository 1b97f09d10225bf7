//! A picture in its frame, and what stands in for one that cannot be drawn.

use crate::package::crop::Crop;
use std::rc::Rc;

use super::frame::Frame;
use super::text_box::readable;
use super::{DrawingReader, metafile};
use crate::document::color::Color;
use crate::layout::display::{
    Embedded, Group, Image, Ink, Item, Paint, Rect, Shape, Stroke, Transform,
};
use crate::resolve::format::{RunFormat, Sides};
use crate::xml::Node;

const NOT_DRAWN: &str = "A labelled grey box stands for each linked picture, object that has no stored image, and chart or diagram that is damaged or of a rare kind.";

pub struct Picture {
    /// A picture that is only linked has none.
    pub part: Option<String>,
    pub svg: Option<String>,
    /// The share that is cut from each side. A negative one adds a margin.
    pub crop: Sides<f32>,
    /// How far it is washed out, as a watermark is, from 0 to 1.
    pub fade: f32,
}

fn rectangle(area: Rect, fill: Ink, stroke: Option<Stroke>) -> Option<Item> {
    let area = tiny_skia::Rect::from_xywh(area.x, area.y, area.width, area.height)?;
    Some(Item::Shape(Box::new(Shape {
        path: tiny_skia::PathBuilder::from_rect(area),
        fill: Some(Paint::Flat(fill)),
        stroke,
        manner: Default::default(),
    })))
}

/// It is painted as pixels, so that no output holds what is cut away.
fn cut_out(part: String, items: Vec<Item>, outline: tiny_skia::Path, area: Rect) -> Item {
    let clipped = Item::Group(Box::new(Group {
        transform: Transform::identity(),
        clip: None,
        outline: Some(Rc::new(outline)),
        items: items.into(),
    }));
    let image = Image {
        part,
        svg: None,
        crop: Crop::default(),
        embedded: Some(Embedded::Drawing(
            Rc::new(clipped),
            [area.width, area.height],
        )),
    };
    Item::Image(area, Rc::new(image))
}

impl DrawingReader<'_, '_> {
    pub(super) fn picture(
        &mut self,
        picture: Picture,
        cutout: Option<tiny_skia::Path>,
        frame: &Frame,
        transform: Transform,
    ) {
        let Some(part) = picture.part else {
            return self.placeholder("linked picture", frame, transform);
        };
        let (area, [top, right, bottom, left]) = (frame.area(), picture.crop);
        let width = area.width / (1.0 - left - right).max(0.001);
        let height = area.height / (1.0 - top - bottom).max(0.001);
        let [above, after, below, before] = picture.crop.map(|share| (-share).max(0.0));
        let whole = Rect::new(
            before * width,
            above * height,
            area.width - (before + after) * width,
            area.height - (above + below) * height,
        );
        let crop = Crop::new(picture.crop);
        let drawn = picture
            .svg
            .is_none()
            .then(|| metafile(self.host, &part, whole, crop));
        let mut items = match drawn.flatten() {
            Some(Ok(item)) => vec![item],
            Some(Err(cause)) => {
                let part = crate::error::excerpt(&part, 80);
                self.omitted(&format!("A grey box stands for {part}, which {cause}."));
                return self.grey_box(&["[picture]".into()], frame, transform);
            }
            None => {
                let image = Image {
                    part: part.clone(),
                    svg: picture.svg,
                    crop,
                    embedded: None,
                };
                vec![Item::Image(whole, Rc::new(image))]
            }
        };
        if picture.fade > 0.0 {
            let veil = Ink {
                color: Color::WHITE,
                opacity: picture.fade.min(1.0),
            };
            items.extend(rectangle(whole, veil, None));
        }
        if let Some(outline) = cutout {
            items = vec![cut_out(part, items, outline, area)];
        }
        self.items.push(Item::group(transform, None, items));
    }

    pub(super) fn placeholder(&mut self, kind: &str, frame: &Frame, transform: Transform) {
        self.omitted(NOT_DRAWN);
        self.grey_box(&[format!("[{kind}]")], frame, transform);
    }

    /// A placeholder that lists the words of the chart or diagram that `node` names.
    pub(super) fn described_placeholder(
        &mut self,
        kind: &str,
        node: Node,
        frame: &Frame,
        transform: Transform,
    ) {
        let mut lines = vec![format!("[{kind}]")];
        lines.extend(
            node.figure()
                .into_iter()
                .flat_map(|figure| figure.words(self.host.document())),
        );
        self.omitted(NOT_DRAWN);
        self.grey_box(&lines, frame, transform);
    }

    /// The box has as many of `lines` as fit.
    fn grey_box(&mut self, lines: &[String], frame: &Frame, transform: Transform) {
        let ink = |color| Ink {
            color: Color::hex(color),
            opacity: 1.0,
        };
        let border = Stroke {
            ink: ink(0xA6A6A6),
            width: 0.5,
            dash: None,
        };
        let format = RunFormat {
            font_family: "Arial".into(),
            font_size: 9.0,
            color: Some(Color::hex(0x595959)),
            ..RunFormat::default()
        };
        let area = frame.area();
        let mut items = Vec::from_iter(rectangle(area, ink(0xF2F2F2), Some(border)));
        let labels = lines
            .iter()
            .map(|line| self.host.text(line, &format))
            .filter(|label| label.width <= area.width);
        let pitch = format.font_size * 1.2;
        let labels: Vec<_> = labels.take((area.height / pitch) as usize).collect();
        let top = (area.height - pitch * labels.len() as f32) / 2.0;
        for (index, label) in labels.into_iter().enumerate() {
            let baseline =
                top + pitch * index as f32 + (pitch + label.ascent - label.descent) / 2.0;
            items.push(Item::shifted(
                (area.width - label.width) / 2.0,
                baseline,
                label.items,
            ));
        }
        self.items
            .push(Item::group(readable(transform, frame), None, items));
    }
}
