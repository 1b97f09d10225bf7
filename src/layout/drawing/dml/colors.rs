//! A DrawingML colour, and the changes that its children make to it.

use super::share;
use crate::document::color::Color;
use crate::layout::display::Ink;
use crate::layout::drawing::named_colors::named;
use crate::resolve::theme::Theme;
use crate::xml::Node;

/// Of the colour in `holder`. `given` is what a theme's format means by `phClr`.
pub fn ink(holder: Node, theme: &Theme, given: Option<Ink>) -> Option<Ink> {
    let node = holder
        .children()
        .find(|child| child.name().ends_with("Clr"))?;
    let value = node.attribute("val").unwrap_or("");
    let channel = |name| node.attribute(name).and_then(share).unwrap_or(0.0);
    let color = match node.name() {
        "a:schemeClr" if value == "phClr" => return Some(changed(given?, node)),
        "a:schemeClr" => scheme_color(value, theme),
        "a:sysClr" => node
            .attribute("lastClr")
            .and_then(Color::parse)
            .or(named(value))?,
        "a:prstClr" => named(value).unwrap_or(Color::hex(0x808080)),
        "a:scrgbClr" => rounded(["r", "g", "b"].map(|name| from_linear(channel(name)))),
        "a:hslClr" => rounded(from_hsl([
            channel("hue") / 216.0,
            channel("sat"),
            channel("lum"),
        ])),
        _ => Color::parse(value)?,
    };
    Some(changed(
        Ink {
            color,
            opacity: 1.0,
        },
        node,
    ))
}

pub fn scheme_color(name: &str, theme: &Theme) -> Color {
    // The second is for a document with no theme.
    let (name, usual) = match name {
        "tx1" => ("text1", 0x000000),
        "tx2" => ("text2", 0x44546A),
        "bg1" => ("background1", 0xFFFFFF),
        "bg2" => ("background2", 0xE7E6E6),
        "dk1" | "dk2" => (name, 0x000000),
        "lt1" | "lt2" => (name, 0xFFFFFF),
        _ => (name, 0x4472C4),
    };
    theme.named(name).unwrap_or(Color::hex(usual))
}

/// Red, green and blue from 0 to 1. Rounding waits until every change is made.
type Channels = [f32; 3];

fn rounded(channels: Channels) -> Color {
    Color(channels.map(|channel| (channel * 255.0).round() as u8))
}

fn changed(ink: Ink, node: Node) -> Ink {
    let start = (
        ink.color.0.map(|channel| f32::from(channel) / 255.0),
        ink.opacity,
    );
    let (channels, opacity) = node.children().fold(start, change_once);
    Ink {
        color: rounded(channels),
        opacity,
    }
}

fn change_once((mut color, mut opacity): (Channels, f32), change: Node) -> (Channels, f32) {
    let Some(value) = change.attribute("val").and_then(share) else {
        return (color, opacity);
    };
    let [hue, saturation, lightness] = hsl(color);
    // Tints and shades are mixed in linear light.
    let mixed =
        move |with: f32| color.map(|own| from_linear(own.powf(2.2) * value + with * (1.0 - value)));
    match change.name() {
        "a:alpha" => opacity = value,
        "a:alphaMod" => opacity *= value,
        "a:alphaOff" => opacity += value,
        "a:lumMod" => color = from_hsl([hue, saturation, lightness * value]),
        "a:lumOff" => color = from_hsl([hue, saturation, lightness + value]),
        "a:satMod" => color = from_hsl([hue, saturation * value, lightness]),
        "a:satOff" => color = from_hsl([hue, saturation + value, lightness]),
        "a:hueOff" => color = from_hsl([hue + value / 216.0, saturation, lightness]),
        "a:tint" => color = mixed(1.0),
        "a:shade" => color = mixed(0.0),
        _ => {}
    }
    (color, opacity.clamp(0.0, 1.0))
}

/// Word's PDFs blend a gradient of just two colours by their light, which makes its middle paler.
pub fn blended(from: Ink, to: Ink, share: f32) -> Ink {
    let light = |ink: Ink| {
        ink.color
            .0
            .map(|channel| (f32::from(channel) / 255.0).powf(2.2))
    };
    let (first, last) = (light(from), light(to));
    Ink {
        color: rounded(
            [0, 1, 2].map(|index| from_linear(first[index] + (last[index] - first[index]) * share)),
        ),
        opacity: from.opacity + (to.opacity - from.opacity) * share,
    }
}

fn from_linear(light: f32) -> f32 {
    light.clamp(0.0, 1.0).powf(1.0 / 2.2)
}

/// Each from 0 to 1.
fn hsl([red, green, blue]: Channels) -> [f32; 3] {
    let (most, least) = (red.max(green).max(blue), red.min(green).min(blue));
    let (range, lightness) = (most - least, (most + least) / 2.0);
    let sixths = match most {
        _ if range == 0.0 => return [0.0, 0.0, lightness],
        most if most == red => (green - blue) / range,
        most if most == green => (blue - red) / range + 2.0,
        _ => (red - green) / range + 4.0,
    };
    [
        sixths / 6.0,
        range / (1.0 - (2.0 * lightness - 1.0).abs()),
        lightness,
    ]
}

fn from_hsl([hue, saturation, lightness]: [f32; 3]) -> Channels {
    let lightness = lightness.clamp(0.0, 1.0);
    let reach = saturation.clamp(0.0, 1.0) * lightness.min(1.0 - lightness);
    [0.0, 8.0, 4.0].map(|start: f32| {
        let hour = (start + hue * 12.0).rem_euclid(12.0);
        lightness - reach * (hour - 3.0).min(9.0 - hour).clamp(-1.0, 1.0)
    })
}
