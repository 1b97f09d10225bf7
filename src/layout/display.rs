//! The display list: what is on each page, and where. The PDF, the PNG and the page map all come from it.
//!
//! Lengths are points from the top left corner, with y growing downwards.

use std::ops::Range;
use std::rc::Rc;

use super::structure::ElementId;
use crate::content::Destination;
use crate::document::color::Color;
use crate::fonts::Face;
use crate::xml::NodeId;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    pub fn right(&self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.height
    }
}

pub use tiny_skia::Transform;

/// Later items are painted over earlier ones.
#[derive(Clone)]
pub enum Item {
    Text(Text),
    Fill(Rect, Color),
    Shape(Box<Shape>),
    Image(Rect, Rc<Image>),
    Link(Rect, Rc<Destination>),
    Group(Box<Group>),
    /// Paints nothing.
    Mark(Point, Mark),
    Tag(Tag),
}

/// Says what the items up to its `End`, which is in the same list, belong to. Pairs nest.
#[derive(Clone, Copy)]
pub enum Tag {
    Start(ElementId),
    Artifact(Artifact),
    End,
}

/// Text that is not read aloud.
#[derive(Clone, Copy)]
pub enum Artifact {
    Header,
    Footer,
    /// A table's header rows, after their first page.
    Repeat,
    Leader,
}

impl Tag {
    pub fn around(self, items: impl IntoIterator<Item = Item>) -> impl Iterator<Item = Item> {
        let start = std::iter::once(Item::Tag(self));
        start.chain(items).chain([Item::Tag(Tag::End)])
    }
}

/// Adds `new` to `items`, as part of `element` if there is one.
pub fn extend_tagged(
    items: &mut Vec<Item>,
    element: Option<ElementId>,
    new: impl IntoIterator<Item = Item>,
) {
    match element {
        Some(element) => items.extend(Tag::Start(element).around(new)),
        None => items.extend(new),
    }
}

#[derive(Clone)]
pub struct Text {
    /// The left end of the baseline.
    pub origin: Point,
    pub face: Rc<Face>,
    pub size: f32,
    /// How much wider each glyph is drawn, on top of the face's own `stretch`. Advances allow for both already.
    pub stretch: f32,
    pub color: Color,
    /// From left to right.
    pub glyphs: Box<[Glyph]>,
    /// In reading order.
    pub text: Box<str>,
}

#[derive(Clone, Copy)]
pub struct Glyph {
    pub id: u16,
    /// The bytes of the text that it stands for, from the first to the second. The glyphs of one cluster share them.
    pub cluster: [u16; 2],
    pub advance: f32,
    pub offset: Point,
}

#[derive(Clone)]
pub struct Shape {
    pub path: tiny_skia::Path,
    pub fill: Option<Paint>,
    pub stroke: Option<Stroke>,
    pub manner: Manner,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Where the path crosses itself it is filled, and not left as a hole.
    pub fills_overlaps: bool,
    /// Its line has round ends and joins.
    pub is_round: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ink {
    pub color: Color,
    pub opacity: f32,
}

#[derive(Clone)]
pub enum Paint {
    Flat(Ink),
    Gradient(Box<Gradient>),
}

/// In its own coordinates, it runs along x from 0 to 1, or from the origin out to the unit circle.
#[derive(Clone)]
pub struct Gradient {
    /// In order, from 0 to 1.
    pub stops: Rc<[(f32, Ink)]>,
    pub is_radial: bool,
    /// To the coordinates of the path. It can be inverted.
    pub transform: Transform,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    pub ink: Ink,
    pub width: f32,
    /// The lengths of a dash and of a gap.
    pub dash: Option<[f32; 2]>,
}

/// A picture in the package. Only a painter reads it, so that a page map costs no decoding.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Image {
    pub part: String,
    /// The SVG that `part` is, or stands in for.
    pub svg: Option<String>,
    pub crop: crate::package::crop::Crop,
    /// What is painted in place of the part, which is a metafile or is cut to a shape.
    pub embedded: Option<Embedded>,
}

#[derive(Clone)]
pub enum Embedded {
    Bitmap(Rc<crate::metafile::Bitmap>),
    /// All of the picture, with its width and height. It is painted as pixels.
    Drawing(Rc<Item>, [f32; 2]),
}

impl Embedded {
    fn address(&self) -> *const () {
        match self {
            Embedded::Bitmap(bitmap) => Rc::as_ptr(bitmap).cast(),
            Embedded::Drawing(item, _) => Rc::as_ptr(item).cast(),
        }
    }
}

impl PartialEq for Embedded {
    fn eq(&self, other: &Self) -> bool {
        self.address() == other.address()
    }
}

impl Eq for Embedded {}

impl std::hash::Hash for Embedded {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.address().hash(state);
    }
}

#[derive(Clone)]
pub struct Group {
    pub transform: Transform,
    /// In the coordinates of `items`.
    pub clip: Option<Rect>,
    /// A picture's own clip, in place of that. The text that it cuts is meant to be cut.
    pub outline: Option<Rc<tiny_skia::Path>>,
    pub items: Rc<[Item]>,
}

#[derive(Clone)]
pub enum Mark {
    /// These bytes of the text of the paragraph that this `w:p` ends.
    Paragraph(NodeId, Range<usize>),
    /// The top left corner of some of a paragraph, of a cell or of a drawing, with its width and height.
    Extent(NodeId, Point),
    Heading(u8, Rc<str>),
    Bookmark(Rc<str>),
    /// The end of what a comment thread is about.
    Thread(usize),
    /// The top of a line of this height that has a tracked change.
    Change(f32),
    /// The baseline of a line that line numbers count.
    Line,
}

/// Visits each mark, with its place on the page.
pub fn visit_marks(items: &[Item], visit: &mut impl FnMut(Point, &Mark)) {
    fn walk(items: &[Item], transform: Transform, visit: &mut impl FnMut(Point, &Mark)) {
        for item in items {
            match item {
                Item::Group(group) => {
                    walk(&group.items, transform.pre_concat(group.transform), visit)
                }
                Item::Mark(at, mark) => {
                    let mut point = tiny_skia::Point::from_xy(at.x, at.y);
                    transform.map_point(&mut point);
                    visit(
                        Point {
                            x: point.x,
                            y: point.y,
                        },
                        mark,
                    );
                }
                _ => {}
            }
        }
    }
    walk(items, Transform::identity(), visit);
}

impl Item {
    pub fn group(transform: Transform, clip: Option<Rect>, items: impl Into<Rc<[Item]>>) -> Self {
        Item::Group(Box::new(Group {
            transform,
            clip,
            outline: None,
            items: items.into(),
        }))
    }

    pub fn extent(
        node: NodeId,
        Rect {
            x,
            y,
            width,
            height,
        }: Rect,
    ) -> Self {
        Item::Mark(
            Point { x, y },
            Mark::Extent(
                node,
                Point {
                    x: width,
                    y: height,
                },
            ),
        )
    }

    pub fn shifted(x: f32, y: f32, items: impl Into<Rc<[Item]>>) -> Self {
        Item::group(Transform::from_translate(x, y), None, items)
    }
}

pub struct Page {
    /// As a page field shows it.
    pub number: String,
    pub width: f32,
    pub height: f32,
    pub items: Vec<Item>,
}

/// Whether any text runs out of `bounds`, or out of a clip. Turned text is not judged.
fn clips_text(items: &[Item], transform: Transform, bounds: tiny_skia::Rect) -> bool {
    let on_page = |rect: Rect, by: Transform| {
        tiny_skia::Rect::from_xywh(rect.x, rect.y, rect.width, rect.height)?.transform(by)
    };
    items.iter().any(|item| match item {
        Item::Group(group) => {
            let inner = transform.pre_concat(group.transform);
            let clip = group
                .clip
                .and_then(|clip| on_page(clip, inner)?.intersect(&bounds));
            group.outline.is_none()
                && !inner.has_skew()
                && clips_text(&group.items, inner, clip.unwrap_or(bounds))
        }
        Item::Text(text) => {
            let length = text.text.trim_end().len();
            let shown = text
                .glyphs
                .iter()
                .filter(|glyph| usize::from(glyph.cluster[0]) < length);
            // The middle of the letters, so that a shaved edge does not count.
            let (width, inset) = (
                shown.map(|glyph| glyph.advance).sum::<f32>(),
                text.size / 4.0,
            );
            let core = Rect::new(
                text.origin.x + inset,
                text.origin.y - 2.0 * inset,
                width - 2.0 * inset,
                inset,
            );
            on_page(core, transform).is_some_and(|core| {
                core.left() < bounds.left()
                    || core.right() > bounds.right()
                    || core.top() < bounds.top()
                    || core.bottom() > bounds.bottom()
            })
        }
        _ => false,
    })
}

impl Page {
    pub fn clips_text(&self) -> bool {
        tiny_skia::Rect::from_xywh(0.0, 0.0, self.width, self.height)
            .is_some_and(|paper| clips_text(&self.items, Transform::identity(), paper))
    }

    /// The `w:p` that ends each paragraph on it, with the bytes of its text that are here.
    pub fn paragraphs(&self) -> Vec<(NodeId, Range<usize>)> {
        let mut found = Vec::new();
        visit_marks(&self.items, &mut |_, mark| {
            if let Mark::Paragraph(source, range) = mark {
                found.push((*source, range.clone()));
            }
        });
        found
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    /// From 0.
    pub page: usize,
    pub at: Point,
}

pub struct Heading {
    /// From 1 to 9. Levels can be skipped.
    pub level: u8,
    pub title: String,
    pub place: Place,
}
