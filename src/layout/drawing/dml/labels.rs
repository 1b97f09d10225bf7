//! The text of the shapes in a diagram or a locked canvas, which is DrawingML's own and not Word's.

use super::colors::ink;
use super::shape::text_box;
use super::style::ThemePart;
use super::{child, flag, frame_of, share, transform_of};
use crate::document::color::Color;
use crate::layout::display::{Item, Rect, Transform};
use crate::layout::drawing::frame::Frame;
use crate::layout::drawing::text_box::TextBox;
use crate::layout::drawing::{DrawingReader, LONGEST};
use crate::layout::host::{Host, Inset};
use crate::resolve::format::RunFormat;
use crate::units::Unit;
use crate::xml::Node;

#[derive(Default)]
struct Line {
    words: Inset,
    /// Without the space at its end.
    visible: f32,
}

impl Line {
    fn push(&mut self, word: Inset, space: f32) {
        let words = &mut self.words;
        words
            .items
            .push(Item::shifted(words.width, 0.0, word.items));
        words.width += word.width;
        words.ascent = words.ascent.max(word.ascent);
        words.descent = words.descent.max(word.descent);
        self.visible = words.width - space;
    }
}

impl DrawingReader<'_, '_> {
    pub(super) fn label(
        &mut self,
        shape: Node,
        area: impl FnOnce() -> Rect,
        color: Option<Color>,
        frame: &Frame,
        outer: Transform,
    ) {
        let Some(body) = child(child(shape, "txSp").unwrap_or(shape), "txBody") else {
            return;
        };
        let own = transform_of(shape).map(frame_of).unwrap_or_default();
        let (mut frame, area) = match child(shape, "txXfrm").map(frame_of) {
            Some(text) => {
                let (x, y) = (
                    text.rect.x - own.rect.x + frame.rect.x,
                    text.rect.y - own.rect.y + frame.rect.y,
                );
                let placed = Frame {
                    rect: Rect { x, y, ..text.rect },
                    rotation: frame.rotation + text.rotation,
                    ..*frame
                };
                (placed, placed.area())
            }
            None => (*frame, area()),
        };
        frame.rotation += body
            .child("a:bodyPr")
            .map_or(0.0, |own| frame_of(own).rotation);
        let text_box = TextBox {
            clips: false,
            ..text_box(body.child("a:bodyPr"), None)
        };
        let measure = text_box.measure(area);
        let mut text = Inset::default();
        for paragraph in body.children_named("a:p") {
            self.paragraph(paragraph, measure, color, &mut text);
        }
        let transform = outer.pre_concat(frame.transform());
        self.items
            .push(text_box.place(text, area, &frame, transform));
    }

    fn paragraph(
        &mut self,
        paragraph: Node,
        measure: Option<f32>,
        color: Option<Color>,
        text: &mut Inset,
    ) {
        let properties = paragraph.child("a:pPr");
        let length = |name| {
            properties
                .and_then(|own| own.length(name, Unit::Emu))
                .unwrap_or(0.0)
        };
        let spacing = |name| share(properties?.find(&[name, "a:spcPct"])?.attribute("val")?);
        let (indent, mut lines, mut size) = (length("marL"), vec![Line::default()], 0.0);
        let mut bullet = properties.and_then(|own| own.child("a:buChar")?.attribute("char"));
        for run in paragraph.children() {
            if run.is("a:br") {
                lines.push(Line::default());
            }
            let Some(words) = run.child("a:t") else {
                continue;
            };
            let format = text_format(self.host, run.child("a:rPr").as_slice(), 18.0);
            let format = RunFormat {
                color: format.color.or(color),
                ..format
            };
            size = format.font_size;
            if let Some(bullet) = bullet.take() {
                let bullet = self.host.text(bullet, &format);
                lines[0].words.items.push(Item::shifted(
                    length("indent").min(-bullet.width),
                    0.0,
                    bullet.items,
                ));
            }
            wrap(
                self.host,
                words.text(),
                &format,
                measure.map(|most| most - indent),
                &mut lines,
            );
        }
        let aligned = match properties.and_then(|own| own.attribute("algn")) {
            Some("ctr") => 0.5,
            Some("r") => 1.0,
            _ => 0.0,
        };
        let leading = spacing("a:lnSpc").unwrap_or(1.0);
        if paragraph.previous().is_some_and(|before| before.is("a:p")) {
            text.descent += size * spacing("a:spcAft").unwrap_or(0.0);
        }
        stack(
            lines,
            text,
            |visible| indent + measure.map_or(0.0, |most| (most - indent - visible) * aligned),
            (indent, leading),
        );
    }
}

fn wrap(
    host: &mut dyn Host,
    text: &str,
    format: &RunFormat,
    measure: Option<f32>,
    lines: &mut Vec<Line>,
) {
    let (space, mut start) = (host.text(" ", format).width, 0);
    for (end, _) in unicode_linebreak::linebreaks(text) {
        let word = &text[std::mem::replace(&mut start, end)..end];
        let space = if word.ends_with(' ') { space } else { 0.0 };
        let word = host.text(word, format);
        let used = lines.last().map_or(0.0, |line| line.words.width);
        if used > 0.0 && measure.is_some_and(|most| used + word.width - space > most) {
            lines.push(Line::default());
        }
        if let Some(line) = lines.last_mut() {
            line.push(word, space);
        }
    }
}

/// Puts lines under those in `text`. `left` places one by its width.
fn stack(
    lines: Vec<Line>,
    text: &mut Inset,
    left: impl Fn(f32) -> f32,
    (indent, leading): (f32, f32),
) {
    for Line { words, visible } in lines {
        text.descent += (words.ascent + words.descent) * leading;
        text.width = text.width.max(indent + visible);
        text.items.push(Item::shifted(
            left(visible),
            text.descent - words.descent,
            words.items,
        ));
    }
}

pub fn centred(
    host: &mut dyn Host,
    paragraphs: &[String],
    format: &RunFormat,
    measure: f32,
) -> Inset {
    let (mut text, mut lines) = (Inset::default(), Vec::new());
    for paragraph in paragraphs {
        lines.push(Line::default());
        wrap(host, paragraph, format, Some(measure), &mut lines);
    }
    stack(
        lines,
        &mut text,
        |visible| (measure - visible) / 2.0,
        (0.0, 1.0),
    );
    text
}

/// The format that some run properties give, of which the first prevails.
pub fn text_format(host: &dyn Host, layers: &[Node], usual_size: f32) -> RunFormat {
    let part = |name| layers.iter().find_map(|own| own.child(name));
    let saying = |name| layers.iter().find(|own| own.attribute(name).is_some());
    let family = part("a:latin").and_then(|font| font.attribute("typeface"));
    let scheme = if family.is_some_and(|name| name.starts_with("+mj")) {
        "a:majorFont"
    } else {
        "a:minorFont"
    };
    let theme_part = ThemePart::of(host.document());
    let fonts = theme_part.scheme("a:fontScheme");
    let themed = fonts.and_then(|fonts| fonts.find(&[scheme, "a:latin"])?.attribute("typeface"));
    let size = layers.iter().find_map(|own| own.number("sz"));
    RunFormat {
        bold: saying("b").is_some_and(|own| flag(*own, "b")),
        italic: saying("i").is_some_and(|own| flag(*own, "i")),
        color: part("a:solidFill")
            .and_then(|fill| ink(fill, host.theme(), None))
            .map(|ink| ink.color),
        font_family: family
            .filter(|name| !name.starts_with('+'))
            .or(themed)
            .unwrap_or("Calibri")
            .into(),
        font_size: size.map_or(usual_size, |size| (size as f32 / 100.0).clamp(1.0, LONGEST)),
        ..RunFormat::default()
    }
}
