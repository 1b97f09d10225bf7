//! A VML shape's fill and line.

use super::shape::{PICTURE_FRAME, Shape, is_true, points};
use crate::document::color::Color;
use crate::layout::display::Ink;
use crate::layout::drawing::fill::{Course, Fill, mean};
use crate::layout::drawing::line::{Head, Line, dash};
use crate::layout::drawing::named_colors::named;
use crate::units::Unit;
use crate::units::fraction;

/// Such as `red`, `#f00` or `#ff0000 [3205]`, where the brackets name the theme colour that it came from.
pub fn color(value: &str) -> Option<Color> {
    let value = value.split_whitespace().next()?;
    match value.strip_prefix('#') {
        Some(short) if short.len() == 3 => Color::parse(
            &short
                .chars()
                .flat_map(|digit| [digit; 2])
                .collect::<String>(),
        ),
        _ => named(value).or(Color::parse(value)),
    }
}

fn ink(shape: &Shape, child: &str, [switch, own_color]: [&str; 2], usual: Color) -> Option<Ink> {
    let unpainted = shape.kind == Some(PICTURE_FRAME) || shape.node.is("v:image");
    shape
        .setting(child, "on", switch)
        .map_or(!unpainted, is_true)
        .then(|| Ink {
            color: shape
                .setting(child, "color", own_color)
                .and_then(color)
                .unwrap_or(usual),
            opacity: shape
                .detail(child, "opacity")
                .and_then(fraction)
                .unwrap_or(1.0)
                .clamp(0.0, 1.0),
        })
}

/// A pattern is one flat colour.
pub fn fill(shape: &Shape) -> Option<Fill> {
    let first = ink(shape, "v:fill", ["filled", "fillcolor"], Color::WHITE)?;
    let detail = |name| shape.detail("v:fill", name);
    let number = |name| detail(name).and_then(fraction);
    let second = Ink {
        color: detail("color2").map_or(Color::WHITE, |own| second_color(own, first.color)),
        opacity: number("o:opacity2").unwrap_or(1.0).clamp(0.0, 1.0),
    };
    let angle = number("angle").unwrap_or(0.0) % 360.0;
    let course = match detail("type") {
        // Angles run anticlockwise from the bottom.
        Some("gradient") => Course::Straight {
            degrees: 270.0 - angle,
            is_scaled: true,
        },
        Some("gradientRadial") => {
            let mut at = detail("focusposition").unwrap_or("").split(',');
            let [x, y] = [(); 2].map(|()| at.next().and_then(fraction).unwrap_or(0.0));
            Course::Outward(x, y)
        }
        Some("pattern") => return mean([first, second].into_iter()).map(Fill::from),
        _ => return Some(first.into()),
    };
    let listed = detail("colors")
        .unwrap_or("")
        .split(';')
        .filter_map(|stop| {
            let (at, own) = stop.trim().split_once(' ')?;
            let color = color(own)?;
            Some((fraction(at)?, Ink { color, ..first }))
        });
    let mut stops: Vec<_> = listed.collect();
    if stops.len() < 2 {
        stops = vec![(0.0, first), (1.0, second)];
    }
    // A focus of 100% turns it round, and one of 50% mirrors it. So does a negative angle turn it.
    let focus = number("focus").unwrap_or(0.0);
    let is_mirrored = (0.25..=0.75).contains(&focus.abs());
    let is_turned = match course {
        Course::Outward(..) => focus.abs() < 0.75,
        _ if is_mirrored => (focus < 0.0) != (angle < 0.0),
        _ => (focus.abs() > 0.75) != (angle < 0.0),
    };
    let stops = stops.into_iter().flat_map(|(at, ink)| {
        let at = if is_turned { 1.0 - at } else { at };
        match is_mirrored {
            true => vec![(at / 2.0, ink), (1.0 - at / 2.0, ink)],
            false => vec![(at, ink)],
        }
    });
    Fill::gradient(stops, course)
}

/// It can be made from the first, as in `fill darken(118)`.
fn second_color(value: &str, first: Color) -> Color {
    let change = value.split_once('(').and_then(|(name, amount)| {
        let kept = f32::from(amount.trim_end_matches(')').parse::<u8>().ok()?) / 255.0;
        let toward = if name.ends_with("darken") {
            Color::BLACK
        } else {
            Color::WHITE
        };
        Some(toward.mixed(first, kept))
    });
    change.or(color(value)).unwrap_or(first)
}

pub fn line(shape: &Shape) -> Option<Line> {
    let detail = |name: &str| shape.detail("v:stroke", name);
    let head = |end: &str| {
        Head::named(
            detail(end)?,
            detail(&format!("{end}width")),
            detail(&format!("{end}length")),
        )
    };
    let weight = |value: &str| match value.ends_with(char::is_alphabetic) {
        true => points(value),
        false => Unit::Emu.points(value),
    };
    Some(Line {
        ink: ink(shape, "v:stroke", ["stroked", "strokecolor"], Color::BLACK)?,
        width: shape
            .setting("v:stroke", "weight", "strokeweight")
            .and_then(weight)
            .unwrap_or(0.75),
        dash: detail("dashstyle").and_then(dash),
        heads: ["startarrow", "endarrow"].map(head),
    })
}
