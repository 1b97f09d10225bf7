//! Borders, of paragraphs, tables and cells alike.

use serde::Deserialize;

use super::{Bounded, Paint, keyword};
use crate::units::Unit;
use crate::xml::Element;

/// In points.
const USUAL_WIDTH: f32 = 0.5;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct LineStyle(super::Keyword);

impl TryFrom<String> for LineStyle {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        const NAMES: &str = "single none double dotted dashed thick triple dotDash dotDotDash dashSmallGap wave doubleWave thinThickSmallGap thickThinSmallGap inset outset";
        keyword(if name == "solid" { "single" } else { &name }, NAMES).map(LineStyle)
    }
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub struct Border {
    style: Option<LineStyle>,
    width: Option<Bounded<25, 1200>>,
    color: Option<Paint>,
}

/// Reads a border, or the name of a style alone, such as `none`.
fn side<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Border>, D::Error> {
    let given = match serde_json::Value::deserialize(deserializer)? {
        name @ serde_json::Value::String(_) => serde_json::json!({ "style": name }),
        whole => whole,
    };
    Border::deserialize(given).map(Some).map_err(|cause| {
        serde::de::Error::custom(format!(
            "a border is {{style?, width?, color?}} or \"none\": {cause}"
        ))
    })
}

impl Border {
    /// `space` is the points between it and the text.
    pub fn element(self, name: &'static str, space: u8) -> Element {
        match self.style.map_or("single", |style| style.0) {
            "none" => Element::valued(name, "nil"),
            style => Element::valued(name, style)
                .with(
                    "w:sz",
                    Unit::EighthPoint.count(self.width.map_or(USUAL_WIDTH, |width| width.0)),
                )
                .with("w:space", space)
                .with("w:color", self.color.unwrap_or(Paint(None))),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Borders {
    #[serde(deserialize_with = "side")]
    all: Option<Border>,
    #[serde(deserialize_with = "side")]
    top: Option<Border>,
    #[serde(deserialize_with = "side")]
    bottom: Option<Border>,
    #[serde(deserialize_with = "side")]
    left: Option<Border>,
    #[serde(deserialize_with = "side")]
    right: Option<Border>,
    #[serde(deserialize_with = "side")]
    inside_h: Option<Border>,
    #[serde(deserialize_with = "side")]
    inside_v: Option<Border>,
}

impl Borders {
    /// In the order of `EDGES`. What runs backwards starts on the right.
    pub fn edges(&self, is_backwards: bool) -> [Option<Border>; 6] {
        let [start, end] = if is_backwards {
            [self.right, self.left]
        } else {
            [self.left, self.right]
        };
        [
            self.top,
            start,
            self.bottom,
            end,
            self.inside_h,
            self.inside_v,
        ]
        .map(|own| own.or(self.all))
    }

    pub(super) fn frame_paragraph(&self, properties: &mut Element) {
        let [top, left, bottom, right, ..] = self.edges(false);
        let sides = [
            (top, "w:top", 1),
            (left, "w:left", 4),
            (bottom, "w:bottom", 1),
            (right, "w:right", 4),
            (self.inside_h, "w:between", 1),
        ];
        let sides = sides.map(|(own, name, space)| Some(own?.element(name, space)));
        put_sides(properties, "w:pBdr", sides.into_iter().flatten());
    }
}

/// Puts `sides` in the child `holder` of `properties`, in place of those that it has under either dialect's name.
pub fn put_sides(
    properties: &mut Element,
    holder: &'static str,
    sides: impl IntoIterator<Item = Element>,
) {
    let mut own = properties
        .child(holder)
        .cloned()
        .unwrap_or(Element::new(holder));
    for side in sides {
        match &*side.name {
            "w:left" => own.remove(&["w:start"]),
            "w:right" => own.remove(&["w:end"]),
            _ => {}
        }
        own.put(side);
    }
    if !own.children.is_empty() {
        properties.put(own);
    }
}
