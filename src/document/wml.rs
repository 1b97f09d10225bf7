//! WordprocessingML's conventions for values, on nodes and on new elements.

use crate::units::Unit;
use crate::xml::{Element, Node};

pub fn is_on(value: &str) -> bool {
    !matches!(value.trim(), "0" | "false" | "off")
}

/// Whether an attribute holds the id of a relationship.
pub fn is_relationship(attribute: &str) -> bool {
    attribute.starts_with("r:") || attribute == "o:relid"
}

/// Whether an attribute only tells one element, or one editing session, from another.
pub fn is_incidental(attribute: &str) -> bool {
    attribute.starts_with("w:rsid")
        || matches!(
            attribute,
            "w14:paraId" | "w14:textId" | "w14:anchorId" | "wp14:anchorId" | "wp14:editId"
        )
}

impl<'a> Node<'a> {
    pub fn val(self) -> Option<&'a str> {
        self.attribute("w:val")
    }

    /// The `w:val` of a child.
    pub fn value_of(self, child: &str) -> Option<&'a str> {
        self.child(child)?.val()
    }

    pub fn number_of(self, child: &str) -> Option<i64> {
        self.child(child)?.number("w:val")
    }

    pub fn number(self, attribute: &str) -> Option<i64> {
        self.attribute(attribute)?.trim().parse().ok()
    }

    /// An attribute's length, in points.
    pub fn length(self, attribute: &str, unit: Unit) -> Option<f32> {
        unit.points(self.attribute(attribute)?)
    }

    /// An on/off child. `None` means that it inherits.
    pub fn flag(self, child: &str) -> Option<bool> {
        self.child(child).map(|found| found.val().is_none_or(is_on))
    }

    /// The properties element of a run, paragraph, table, row or cell, as it is now.
    pub fn properties(self) -> Option<Node<'a>> {
        let name = properties_name(self.name())?;
        // Properties come first, so the search ends at the content.
        self.children()
            .take_while(|child| !matches!(child.name(), "w:r" | "w:t" | "w:p" | "w:tr" | "w:tc"))
            .find(|child| child.is(name))
    }

    /// Everything in this element that a reader sees once: the fallback copies of drawings are passed over.
    pub fn content(self) -> impl Iterator<Item = Node<'a>> {
        self.descendants_where(|node| !node.is("mc:Fallback"))
    }

    pub fn is_paragraph(self) -> bool {
        self.is("w:p")
    }

    /// The `w:p` that this is in.
    pub fn host(self) -> Option<Node<'a>> {
        self.ancestor("w:p")
    }

    /// The first `w:p` that this is or holds.
    pub fn first_paragraph(self) -> Option<Node<'a>> {
        self.descendant("w:p")
    }

    /// The outermost text boxes in a drawing.
    pub fn text_boxes(self) -> impl Iterator<Item = Node<'a>> {
        self.descendants_where(|node| !matches!(node.name(), "mc:Fallback" | "w:txbxContent"))
            .filter(|node| node.is("w:txbxContent"))
    }
}

pub fn properties_name(owner: &str) -> Option<&'static str> {
    match owner {
        // A paragraph's mark has run properties too.
        "w:r" | "w:pPr" => Some("w:rPr"),
        "w:p" => Some("w:pPr"),
        "w:tbl" => Some("w:tblPr"),
        "w:tr" => Some("w:trPr"),
        "w:tc" => Some("w:tcPr"),
        _ => None,
    }
}

impl Element {
    /// `<name w:val="value"/>`
    pub fn valued(name: &'static str, value: impl ToString) -> Self {
        Element::new(name).with("w:val", value)
    }

    /// A `w:t` or the like, which keeps the spaces at its ends.
    pub fn text(name: &'static str, text: &str) -> Self {
        let element = Element::new(name).with_text(text);
        if text.trim() == text {
            element
        } else {
            element.with("xml:space", "preserve")
        }
    }

    /// Strict files say `start` and `end` where Transitional ones say `left` and `right`.
    pub fn into_strict(mut self) -> Self {
        let turned = |name: &str| match name {
            "w:left" => Some("w:start"),
            "w:right" => Some("w:end"),
            _ => None,
        };
        let turn = |name: &mut std::borrow::Cow<str>| {
            turned(name).into_iter().for_each(|new| *name = new.into())
        };
        match (&*self.name, self.attribute("w:val")) {
            ("w:ind", _) => self.attributes.iter_mut().for_each(|(name, _)| turn(name)),
            ("w:tblBorders" | "w:tcBorders" | "w:tblCellMar" | "w:tcMar", _) => self
                .children
                .iter_mut()
                .for_each(|side| turn(&mut side.name)),
            ("w:jc" | "w:lvlJc" | "w:tab", Some("left")) => self.set("w:val", "start"),
            ("w:jc" | "w:lvlJc" | "w:tab", Some("right")) => self.set("w:val", "end"),
            _ => {}
        }
        self.children = self
            .children
            .into_iter()
            .map(Element::into_strict)
            .collect();
        self
    }

    pub fn flag(name: &'static str, on: bool) -> Self {
        if on {
            Element::new(name)
        } else {
            Element::valued(name, 0)
        }
    }
}

/// The two ends of each kind of range that is marked by a pair of empty elements with one `w:id`.
const RANGE_MARKERS: [(&str, &str); 9] = [
    ("w:bookmarkStart", "w:bookmarkEnd"),
    ("w:commentRangeStart", "w:commentRangeEnd"),
    ("w:permStart", "w:permEnd"),
    ("w:moveFromRangeStart", "w:moveFromRangeEnd"),
    ("w:moveToRangeStart", "w:moveToRangeEnd"),
    ("w:customXmlInsRangeStart", "w:customXmlInsRangeEnd"),
    ("w:customXmlDelRangeStart", "w:customXmlDelRangeEnd"),
    (
        "w:customXmlMoveFromRangeStart",
        "w:customXmlMoveFromRangeEnd",
    ),
    ("w:customXmlMoveToRangeStart", "w:customXmlMoveToRangeEnd"),
];

/// What both ends of a range have in common: the start's name, and the id.
pub fn range_key<'a>(marker: Node<'a>) -> Option<(&'static str, &'a str)> {
    let name = marker.name();
    let (start, _) = RANGE_MARKERS
        .iter()
        .find(|(start, end)| name == *start || name == *end)?;
    Some((start, marker.attribute("w:id").unwrap_or("")))
}

/// A run, with its properties unless they are empty.
pub fn run_of(format: &Element, content: impl IntoIterator<Item = Element>) -> Element {
    Element::new("w:r")
        .with_children((!format.children.is_empty()).then(|| format.clone()))
        .with_children(content)
}

/// The elements of the top, the start, the bottom and the end, then of the lines between rows and between columns.
pub const EDGES: [&str; 6] = [
    "w:top",
    "w:left",
    "w:bottom",
    "w:right",
    "w:insideH",
    "w:insideV",
];
