//! The part of the pages that shows one element, as a page of its own.

use rustc_hash::FxHashSet;

use super::Layout;
use super::display::{Item, Mark, Page, Rect, Transform};
use crate::document::Document;
use crate::xml::NodeId;

/// Around the element, for borders and for letters that overhang.
const MARGIN: f32 = 3.0;
/// Of the pages that one element runs over, so that its picture stays legible.
const MOST_PAGES: usize = 3;

pub struct Excerpt {
    pub page: Page,
    /// From 1, the first page with more of the element than is shown.
    pub rest: Option<usize>,
}

/// One place where some of the element is.
struct Found<'i> {
    node: NodeId,
    rect: tiny_skia::Rect,
    /// What is in one group with it, and where that is on the page.
    items: &'i [Item],
    transform: Transform,
}

fn find<'i>(
    items: &'i [Item],
    transform: Transform,
    is_wanted: &impl Fn(NodeId) -> bool,
    found: &mut Vec<Found<'i>>,
) {
    for item in items {
        match item {
            Item::Group(group) => {
                find(
                    &group.items,
                    transform.pre_concat(group.transform),
                    is_wanted,
                    found,
                );
            }
            Item::Mark(at, Mark::Extent(node, size)) if is_wanted(*node) => {
                let rect = tiny_skia::Rect::from_xywh(at.x, at.y, size.x, size.y);
                let rect = rect.and_then(|own| own.transform(transform));
                found.extend(rect.map(|rect| Found {
                    node: *node,
                    rect,
                    items,
                    transform,
                }));
            }
            _ => {}
        }
    }
}

impl Layout {
    /// The paragraphs, cells and drawings that are or lie in `nodes`, with their parts on successive pages one under
    /// another. `None` if no page shows them.
    pub fn excerpt(&self, document: &Document, nodes: &[NodeId]) -> Option<Excerpt> {
        let wanted: FxHashSet<NodeId> = nodes.iter().copied().collect();
        let is_wanted = |node: NodeId| {
            let mut outward = std::iter::successors(document.attached(node), |own| own.parent());
            outward.any(|own| wanted.contains(&own.id()))
        };
        // A header is on many pages, and the same on each.
        let repeats = matches!(
            document.package.tree(nodes.first()?.tree).root().name(),
            "w:hdr" | "w:ftr"
        );
        let (mut items, mut width, mut height) = (Vec::new(), 0.0_f32, 0.0);
        let mut rest = None;
        for (number, page) in (1..).zip(&self.pages) {
            let mut found = Vec::new();
            find(&page.items, Transform::identity(), &is_wanted, &mut found);
            let Some(first) = found.first() else {
                continue;
            };
            if items.len() == MOST_PAGES {
                rest = Some(number);
                break;
            }
            // A drawing is shown without the text that lies over it or beside it.
            let is_drawing = nodes == [first.node] && document.node(first.node).drawing().is_some();
            let (content, transform) = match is_drawing {
                true => (first.items, first.transform),
                false => (&page.items[..], Transform::identity()),
            };
            let rects = found.iter().map(|own| own.rect);
            let all = rects.fold(first.rect, |all, own| all.join(&own).unwrap_or(all));
            let margin = if is_drawing { 0.0 } else { MARGIN };
            let (left, top) = (all.left() - margin, all.top() - margin);
            let size = (all.width() + 2.0 * margin, all.height() + 2.0 * margin);
            let clip = Rect::new(
                left,
                all.top() - margin / 3.0,
                size.0,
                all.height() + margin / 1.5,
            );
            let content = [Item::group(transform, None, content)];
            items.push(Item::group(
                Transform::from_translate(-left, height - top),
                Some(clip),
                content,
            ));
            (width, height) = (width.max(size.0), height + size.1);
            if repeats || is_drawing {
                break;
            }
        }
        let page = Page {
            number: String::new(),
            width: width.max(2.0 * MARGIN),
            height: height.max(2.0 * MARGIN),
            items,
        };
        (!page.items.is_empty()).then_some(Excerpt { page, rest })
    }
}
