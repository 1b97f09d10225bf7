//! The style sheet: which styles there are, and which one an id, a name or silence means.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::view::View;
use super::wml::is_on;
use super::{Document, PartKind};
use crate::xml::{Element, Node, NodeId};

/// This is far more than Word allows, and only bounds the cost of an absurd file.
const LONGEST_CHAIN: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StyleKind {
    Paragraph,
    Character,
    Table,
    Numbering,
}

impl StyleKind {
    pub fn name(self) -> &'static str {
        ["paragraph", "character", "table", "numbering"][self as usize]
    }
}

/// A `w:style`.
#[derive(Clone, Copy, PartialEq)]
pub struct Style<'a>(pub Node<'a>);

impl<'a> Style<'a> {
    /// Ids are translated with Word's language.
    pub fn id(self) -> &'a str {
        self.0.attribute("w:styleId").unwrap_or("")
    }

    /// The names of built-in styles are English in every file.
    pub fn name(self) -> &'a str {
        self.0.value_of("w:name").unwrap_or(self.id())
    }

    pub fn kind(self) -> StyleKind {
        match self.0.attribute("w:type") {
            Some("character") => StyleKind::Character,
            Some("table") => StyleKind::Table,
            Some("numbering") => StyleKind::Numbering,
            _ => StyleKind::Paragraph,
        }
    }

    pub fn is_default(self) -> bool {
        self.0.attribute("w:default").is_some_and(is_on)
    }

    pub fn is_custom(self) -> bool {
        self.0.attribute("w:customStyle").is_some_and(is_on)
    }

    /// The id of its other half, where Word pairs a paragraph style with a character style.
    pub fn link(self) -> Option<&'a str> {
        self.0.value_of("w:link")
    }

    /// The level, from 1, of a built-in heading style.
    pub fn built_in_heading(self) -> Option<u8> {
        let name = self.0.value_of("w:name")?.to_ascii_lowercase();
        name.strip_prefix("heading ")?.parse().ok()
    }

    /// The one of `styles` with exactly this id, or else with this name or id whatever its case and spacing.
    pub fn among(styles: &[Self], wanted: &str) -> Option<Self> {
        let key = loose(wanted);
        let exact = styles.iter().find(|style| style.id() == wanted);
        exact
            .or_else(|| styles.iter().find(|style| loose(style.name()) == key))
            .or_else(|| styles.iter().find(|style| loose(style.id()) == key))
            .copied()
    }

    /// The id of the style that it is based on.
    pub fn base(self) -> Option<&'a str> {
        self.0.value_of("w:basedOn")
    }
}

/// Without case or spaces.
fn loose(text: &str) -> String {
    text.replace(' ', "").to_lowercase()
}

#[derive(Default, Clone)]
struct Index {
    by_id: FxHashMap<String, NodeId>,
    defaults: FxHashMap<StyleKind, NodeId>,
    /// The `w:docDefaults`.
    base: Option<NodeId>,
    /// Only edits ask for this.
    loosely: OnceCell<Loosely>,
}

#[derive(Default, Clone)]
struct Loosely {
    by_name: FxHashMap<(StyleKind, String), NodeId>,
    ids: FxHashSet<String>,
}

impl Index {
    fn add(&mut self, style: Style) {
        self.by_id.insert(style.id().to_owned(), style.0.id());
        if style.is_default() {
            self.defaults.insert(style.kind(), style.0.id());
        }
        self.loosely
            .get_mut()
            .into_iter()
            .for_each(|loosely| loosely.add(style));
    }
}

impl Loosely {
    fn add(&mut self, style: Style) {
        self.by_name
            .entry((style.kind(), loose(style.name())))
            .or_insert(style.0.id());
        self.ids.insert(style.id().to_ascii_lowercase());
    }
}

pub struct StyleSheet<'a> {
    document: &'a Document,
    root: Option<Node<'a>>,
    index: Rc<Index>,
}

impl Document {
    /// Where several styles claim one id, or to be the default, the last one does (§17.7.4.17).
    pub fn style_sheet(&self) -> StyleSheet<'_> {
        let root = self.part(PartKind::Styles);
        let read = |root: Node| {
            let mut index = Index {
                base: root.child("w:docDefaults").map(Node::id),
                ..Index::default()
            };
            root.children_named("w:style")
                .for_each(|style| index.add(Style(style)));
            index
        };
        // Edits add styles at the end, and anything else has the sheet read again.
        let update = |index: &mut Index, changed: &[Node]| {
            let is_added = |child: &Node| {
                child.is("w:style")
                    && child.parent().is_some()
                    && !index.by_id.contains_key(Style(*child).id())
            };
            let are_added = changed.iter().all(is_added);
            changed.iter().for_each(|style| index.add(Style(*style)));
            are_added
        };
        StyleSheet {
            document: self,
            root,
            index: root.map_or_else(Rc::default, |root| {
                self.indexes.follow(root, update, || read(root))
            }),
        }
    }
}

impl<'a> StyleSheet<'a> {
    pub fn all(&self) -> impl Iterator<Item = Style<'a>> + use<'a> {
        let root = self.root.into_iter();
        root.flat_map(|root| root.children_named("w:style"))
            .map(Style)
    }

    pub fn get(&self, id: &str) -> Option<Style<'a>> {
        Some(Style(self.document.node(*self.index.by_id.get(id)?)))
    }

    fn loosely(&self) -> &Loosely {
        self.index.loosely.get_or_init(|| {
            let mut loosely = Loosely::default();
            self.all().for_each(|style| loosely.add(style));
            loosely
        })
    }

    /// The style of a kind with exactly this id, or else with this name whatever its case and spacing.
    pub fn find(&self, kind: StyleKind, wanted: &str) -> Option<Style<'a>> {
        let by_name = || {
            Some(Style(
                self.document
                    .node(*self.loosely().by_name.get(&(kind, loose(wanted)))?),
            ))
        };
        self.get(wanted)
            .filter(|style| style.kind() == kind)
            .or_else(by_name)
    }

    pub fn default(&self, kind: StyleKind) -> Option<Style<'a>> {
        Some(Style(self.document.node(*self.index.defaults.get(&kind)?)))
    }

    /// The style that a reference of this kind means, with those that it is based on. The most basic comes first.
    pub fn chain(&self, kind: StyleKind, id: Option<&str>) -> Vec<Style<'a>> {
        // A run can name the paragraph half of a linked style.
        let fits = |style: &Style| {
            style.kind() == kind
                || (style.kind(), kind) == (StyleKind::Paragraph, StyleKind::Character)
        };
        let find = |id: Option<&str>| self.get(id?).filter(fits);
        let mut chain = Vec::new();
        let mut next =
            find(id).or_else(|| self.default(kind).filter(|_| kind != StyleKind::Character));
        while let Some(style) =
            next.filter(|style| chain.len() < LONGEST_CHAIN && !chain.contains(style))
        {
            chain.push(style);
            next = find(style.0.value_of("w:basedOn"));
        }
        chain.reverse();
        chain
    }

    /// The elements that hold the default properties of runs, and of paragraphs.
    pub fn default_holders(&self) -> [Option<Node<'a>>; 2] {
        ["w:rPrDefault", "w:pPrDefault"].map(|name| self.root?.find(&["w:docDefaults", name]))
    }

    pub fn run_defaults(&self) -> Option<Node<'a>> {
        self.document
            .node(self.index.base?)
            .find(&["w:rPrDefault", "w:rPr"])
    }

    pub fn paragraph_defaults(&self) -> Option<Node<'a>> {
        self.document
            .node(self.index.base?)
            .find(&["w:pPrDefault", "w:pPr"])
    }

    /// Whether the style with this id has one of these built-in names.
    pub fn is_named(&self, id: Option<&str>, names: &[&str]) -> bool {
        id.map(|id| self.get(id).map_or(id, Style::name))
            .is_some_and(|name| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
    }

    /// `wanted`, or a variant of it that no style has as its id.
    pub fn unused_id(&self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while self.loosely().ids.contains(&id.to_ascii_lowercase()) {
            id.push('0');
        }
        id
    }
}

/// The child by which a properties element names its style.
fn reference_name(properties: &str) -> &'static str {
    match properties {
        "w:pPr" => "w:pStyle",
        "w:tblPr" => "w:tblStyle",
        _ => "w:rStyle",
    }
}

impl View {
    /// The id of the style that a run, a paragraph or a table names.
    pub fn style_id<'a>(self, owner: Node<'a>) -> Option<&'a str> {
        let properties = self.properties(owner)?;
        properties.value_of(reference_name(properties.name()))
    }
}

impl Element {
    /// The id of the style that these properties name.
    pub fn style_id(&self) -> Option<&str> {
        self.child(reference_name(&self.name))?.attribute("w:val")
    }
}
