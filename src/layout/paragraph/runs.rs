//! How a stretch of text is painted: its size, colour, position and lines.

use std::rc::Rc;

use super::{Decoration, Run};
use crate::content::{ChangeKind, Look};
use crate::document::alignment::VerticalAlign;
use crate::document::color::Color;
use crate::layout::scripts::Slot;
use crate::layout::setter::Setter;
use crate::units::LARGEST_PAGE;

const SCRIPT_SIZE: f32 = 0.65;

const SUPERSCRIPT_RAISE: f32 = 0.35;

const SUBSCRIPT_DROP: f32 = 0.1;

const COMMENTED: Color = Color::hex(0xFFF0C2);

pub(super) fn run(
    setter: &mut Setter,
    look: &Look,
    slot: Slot,
    text: &str,
    behind: Option<Color>,
) -> Run {
    let (format, typography) = (&look.format, &look.format.typography);
    let font = setter.typefaces.choose(format, slot, text);
    let (.., size) = format.shown_face();
    let size = size.clamp(1.0, LARGEST_PAGE);
    let (scale, lift) = match format.vertical_align {
        VerticalAlign::Baseline => (1.0, 0.0),
        VerticalAlign::Superscript => (SCRIPT_SIZE, SUPERSCRIPT_RAISE),
        VerticalAlign::Subscript => (SCRIPT_SIZE, -SUBSCRIPT_DROP),
    };
    let background = format
        .highlight
        .as_deref()
        .and_then(Color::highlight)
        .or(look.commented.then_some(COMMENTED))
        .or(format.shading);
    let automatic = if format.shading.or(behind).is_some_and(Color::is_dark) {
        Color::WHITE
    } else {
        Color::BLACK
    };
    let change = look.change.map(|change| (change.kind, change.color));
    let color = change
        .filter(|(kind, _)| *kind != ChangeKind::Format)
        .map(|(_, color)| color)
        .or(format.color)
        .unwrap_or(automatic);
    let decoration = Decoration {
        underline: match change {
            Some((ChangeKind::Insertion, _)) => Some((
                if format.underline.is_some() {
                    "double"
                } else {
                    "single"
                }
                .into(),
                color,
            )),
            Some((ChangeKind::Format, author)) if format.underline.is_none() => {
                Some(("dotted".into(), author))
            }
            _ => format
                .underline
                .clone()
                .map(|kind| (kind, typography.underline_color.unwrap_or(color))),
        },
        strikes: if format.double_strike {
            2
        } else {
            u8::from(format.strike || matches!(change, Some((ChangeKind::Deletion, _))))
        },
        background,
        border: typography.border,
        link: look.link.clone(),
        is_changed: change.is_some(),
    };
    let (metrics, position) = (
        setter.typefaces.metrics(&font, format, text),
        typography.position.clamp(-LARGEST_PAGE, LARGEST_PAGE),
    );
    let frame = typography
        .border
        .map_or(0.0, |border| border.thickness() + border.space);
    Run {
        font,
        ascent: (metrics.gap + metrics.ascent) * size + position + frame,
        descent: metrics.descent * size - position + frame,
        size: size * scale,
        stretch: typography.scale.unwrap_or(1.0),
        raise: position + lift * size,
        color,
        language: typography.language,
        has_east_asian_language: typography
            .east_asian_language
            .as_deref()
            .map(|tag| matches!(tag.get(..2), Some("ja" | "ko" | "zh"))),
        decoration: (decoration != Decoration::default()).then(|| Rc::new(decoration)),
        start: 0,
        source_offset: 0,
        object: None,
        element: None,
    }
}
