//! A drawing's size, and where a `wp:anchor` puts it.

use super::{flag, pair, share};
use crate::document::section::Page;
use crate::document::wml::is_on;
use crate::layout::anchor::{Anchor, Offset, Reference, Shift, Wrap};
use crate::layout::display::Rect;
use crate::layout::drawing::LONGEST;
use crate::layout::drawing::reference::{extent, reference, shift};
use crate::resolve::format::Sides;
use crate::units::Unit;
use crate::xml::Node;

/// `own` is what the graphic says of itself.
pub fn size(holder: Node, page: &Page, own: Rect) -> (f32, f32) {
    let stated = pair(holder.child("wp:extent"), ["cx", "cy"]);
    let (width, height) = stated.unwrap_or((own.width, own.height));
    let relative = |name| {
        let size = holder.child(name)?;
        let share = share(size.first_child()?.text()).filter(|share| *share > 0.0)?;
        let (width, height) = extent(page, reference(size.attribute("relativeFrom")?));
        Some((width * share, height * share))
    };
    (
        relative("wp14:sizeRelH").map_or(width, |size| size.0),
        relative("wp14:sizeRelV").map_or(height, |size| size.1),
    )
}

pub fn effects(holder: Node) -> Sides<f32> {
    let extent = holder.child("wp:effectExtent");
    ["t", "r", "b", "l"].map(|side| {
        extent
            .and_then(|extent| extent.length(side, Unit::Emu))
            .unwrap_or(0.0)
    })
}

pub fn anchor(holder: Node) -> Anchor {
    // A position can be wrapped in alternatives, of which the first is the more exact.
    let own = || holder.descendants_where(|node| node.name().starts_with("mc:"));
    let position = |name| offset(own().find(|node| node.is(name)));
    let simple =
        pair(holder.child("wp:simplePos"), ["x", "y"]).filter(|_| flag(holder, "simplePos"));
    let on_page = |points: f32| Offset {
        from: Reference::Page,
        by: Shift::Points(points.clamp(-LONGEST, LONGEST)),
    };
    let wrapping = own().find(|node| node.name().starts_with("wp:wrap"));
    let distance = |side| {
        let stated = wrapping
            .into_iter()
            .chain([holder])
            .find_map(|node| node.length(side, Unit::Emu));
        stated.unwrap_or(0.0).clamp(0.0, LONGEST)
    };
    Anchor {
        across: simple.map_or_else(|| position("wp:positionH"), |at| on_page(at.0)),
        down: simple.map_or_else(|| position("wp:positionV"), |at| on_page(at.1)),
        wrap: wrapping.map_or(Wrap::None, wrap),
        clearance: ["distT", "distR", "distB", "distL"].map(distance),
        behind_text: flag(holder, "behindDoc"),
        order: holder.number("relativeHeight").unwrap_or(0),
        in_cell: holder.attribute("layoutInCell").is_none_or(is_on),
    }
}

fn offset(position: Option<Node>) -> Offset {
    let by = |node: Node| match node.name() {
        "wp:align" => shift(node.text().trim()),
        "wp:posOffset" => Some(Shift::Points(
            Unit::Emu.points(node.text())?.clamp(-LONGEST, LONGEST),
        )),
        "wp14:pctPosHOffset" | "wp14:pctPosVOffset" => {
            Some(Shift::Share(share(node.text())?.clamp(-10.0, 10.0)))
        }
        _ => None,
    };
    let from = position.and_then(|position| position.attribute("relativeFrom"));
    Offset {
        from: reference(from.unwrap_or("")),
        by: position
            .and_then(|position| position.descendants().find_map(by))
            .unwrap_or(Shift::Points(0.0)),
    }
}

fn wrap(wrapping: Node) -> Wrap {
    match (wrapping.name(), wrapping.attribute("wrapText")) {
        ("wp:wrapNone", _) => Wrap::None,
        ("wp:wrapTopAndBottom", _) => Wrap::TopAndBottom,
        (_, Some("left")) => Wrap::Left,
        (_, Some("right")) => Wrap::Right,
        (_, Some("largest")) => Wrap::Largest,
        _ => Wrap::BothSides,
    }
}
