//! Where links lead, and the outline.

use krilla::action::LinkAction;
use krilla::annotation::Target;
use krilla::destination::XyzDestination;
use krilla::geom::Point;
use krilla::outline::{Outline, OutlineNode};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::content::Destination;
use crate::layout::Layout;
use crate::layout::display::{self, Heading, Place};
use crate::render::paint::walk::is_paintable;

/// An address in a PDF is seven-bit ASCII.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');

const TOP: Place = Place {
    page: 0,
    at: display::Point { x: 0.0, y: 0.0 },
};

fn destination(layout: &Layout, place: Place) -> XyzDestination {
    let at = Some(place.at).filter(|at| is_paintable(&[at.x, at.y]));
    let at = at.unwrap_or_default();
    let last = layout.pages.len().saturating_sub(1);
    XyzDestination::new(place.page.min(last), Point::from_xy(at.x, at.y))
}

/// A link to a bookmark that is not there leads nowhere.
pub fn target(layout: &Layout, link: &Destination) -> Option<Target> {
    Some(match link {
        Destination::Address(address) => {
            let address = utf8_percent_encode(address, ESCAPED).to_string();
            Target::Action(LinkAction::new(address).into())
        }
        Destination::Bookmark(name) => {
            let place = layout.bookmarks.get(name).copied();
            let place = place.or((name == "_top").then_some(TOP))?;
            Target::Destination(destination(layout, place).into())
        }
    })
}

pub fn outline(layout: &Layout) -> Outline {
    let mut outline = Outline::new();
    for node in nested(layout, &layout.headings) {
        outline.push_child(node);
    }
    outline
}

/// Each heading holds the deeper ones that follow it.
fn nested(layout: &Layout, mut headings: &[Heading]) -> Vec<OutlineNode> {
    let mut nodes = Vec::new();
    while let Some((heading, rest)) = headings.split_first() {
        let deeper = rest.iter().take_while(|next| next.level > heading.level);
        let (inner, rest) = rest.split_at(deeper.count());
        let mut node = OutlineNode::new(heading.title.clone(), destination(layout, heading.place));
        for child in nested(layout, inner) {
            node.push_child(child);
        }
        nodes.push(node);
        headings = rest;
    }
    nodes
}
