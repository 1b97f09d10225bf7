//! A Word document: a package, and typed views of the WordprocessingML in it.
//!
//! A `Document` is a value. A transaction clones it, edits the clone, and keeps whichever it wants.

pub mod alignment;
pub mod blocks;
pub mod bookmarks;
pub mod chart;
pub mod chunk;
pub mod clause;
pub mod color;
pub mod comments;
pub mod control;
pub mod drawing;
pub mod equation;
pub mod field;
pub mod file_type;
pub mod font_table;
pub mod gap;
pub mod grid;
pub mod ids;
pub mod link;
pub mod metadata;
pub mod notes;
pub mod numbering;
pub mod numerals;
pub mod order;
pub mod paths;
pub mod people;
pub mod protection;
mod reach;
pub mod revision;
pub mod section;
pub mod stand_ins;
pub mod styles;
pub mod symbols;
pub mod view;
pub mod wml;

use crate::cache::Cache;
use std::io::{Seek, Write};
use std::rc::Rc;

use crate::error::{Code, Result};
use crate::limits::Limits;
use crate::package::{Package, Snapshot};
use crate::xml::{Element, Node, NodeId, Tree, TreeId, Version};

/// The parts that hang off the main one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Main,
    Header,
    Footer,
    Footnotes,
    Endnotes,
    Comments,
    CommentsExtended,
    CommentIds,
    CommentsExtensible,
    People,
    Styles,
    Numbering,
    Settings,
}

impl PartKind {
    /// In reading order.
    const RELATED: [PartKind; 12] = [
        Self::Header,
        Self::Footer,
        Self::Footnotes,
        Self::Endnotes,
        Self::Comments,
        Self::CommentsExtended,
        Self::CommentIds,
        Self::CommentsExtensible,
        Self::People,
        Self::Styles,
        Self::Numbering,
        Self::Settings,
    ];

    /// What its relationship type, content type and file are called, and its root element.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Main => ("document", "w:document"),
            Self::Header => ("header", "w:hdr"),
            Self::Footer => ("footer", "w:ftr"),
            Self::Footnotes => ("footnotes", "w:footnotes"),
            Self::Endnotes => ("endnotes", "w:endnotes"),
            Self::Comments => ("comments", "w:comments"),
            Self::CommentsExtended => ("commentsExtended", "w15:commentsEx"),
            Self::CommentIds => ("commentsIds", "w16cid:commentsIds"),
            Self::CommentsExtensible => ("commentsExtensible", "w16cex:commentsExtensible"),
            Self::People => ("people", "w15:people"),
            Self::Styles => ("styles", "w:styles"),
            Self::Numbering => ("numbering", "w:numbering"),
            Self::Settings => ("settings", "w:settings"),
        }
    }

    pub fn is_story(self) -> bool {
        matches!(
            self,
            Self::Main | Self::Header | Self::Footer | Self::Footnotes | Self::Endnotes
        )
    }
}

/// How a file holds a document's parts.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Zip,
    /// One XML file, which Word calls a Word XML Document.
    Flat,
}

impl Container {
    /// `extension` is in lower case.
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "xml" => Some(Container::Flat),
            other => file_type::FileType::of(other).map(|_| Container::Zip),
        }
    }
}

#[derive(Clone)]
pub struct Document {
    pub package: Package,
    /// The main part first.
    parts: Vec<(PartKind, TreeId)>,
    body: NodeId,
    paragraph_ids: Rc<ids::Index>,
    new_ids: Rc<Vec<ids::ParaId>>,
    pub stand_ins: Rc<stand_ins::StandIns>,
    /// During a transaction, the document as that found it.
    before: Option<Rc<Document>>,
    /// During a transaction that continues an earlier one, the file that the caller named.
    input: Option<Rc<Document>>,
    /// What the layers above have worked out from single paragraphs of this document and its clones.
    pub cache: Rc<Cache>,
    /// What they have worked out from whole parts and tables. `before` has its own, so the two can be asked in turn.
    pub indexes: Rc<Cache>,
    /// A version, and an earlier one since which only words within paragraphs have changed.
    reworded: (Version, Version),
}

impl Document {
    pub fn open(snapshot: Snapshot, limits: Limits) -> Result<Self> {
        let mut package = Package::open(snapshot, limits)?;
        let not_word = |cause: &str| {
            Code::InvalidDocument.error(
                format!("the file is not a Word document: {cause}"),
                "Name a .docx, .docm, .dotx or .dotm file that Word opens.",
            )
        };
        let name = package
            .related("", "officeDocument")
            .into_iter()
            .next()
            .ok_or_else(|| not_word("it has no main part"))?;
        match package.content_type(&name).unwrap_or("") {
            other if other.contains("spreadsheetml") || other.contains("ms-excel") => {
                return Err(not_word("it is a spreadsheet"));
            }
            other if other.contains("presentationml") || other.contains("ms-powerpoint") => {
                return Err(not_word("it is a presentation"));
            }
            _ => {}
        }
        let main = package
            .load(&name)?
            .ok_or_else(|| not_word("it has no main part"))?;
        let body = package
            .tree(main)
            .root()
            .child("w:body")
            .ok_or_else(|| not_word("its main part has no body"))?
            .id();
        package.load_relationships(&name)?;
        let mut parts = vec![(PartKind::Main, main)];
        for kind in PartKind::RELATED {
            let mut names = package.related(&name, kind.names().0);
            // header2 before header10.
            names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            for name in names {
                package.load_relationships(&name)?;
                let tree = package
                    .load(&name)?
                    .filter(|tree| parts.iter().all(|(_, known)| known != tree));
                parts.extend(tree.map(|tree| (kind, tree)));
            }
        }
        let mut document = Document {
            package,
            parts,
            body,
            paragraph_ids: Rc::default(),
            new_ids: Rc::default(),
            stand_ins: Rc::default(),
            before: None,
            input: None,
            cache: Rc::default(),
            indexes: Rc::default(),
            reworded: Default::default(),
        };
        document.assign_paragraph_ids();
        Ok(document)
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.package.node(id)
    }

    /// The node with an id from a clone, if this document has it in its place.
    pub fn attached(&self, id: NodeId) -> Option<Node<'_>> {
        self.package.loaded(id.tree)?.attached(id.index)
    }

    /// A clone that remembers this state, until `end_transaction`.
    pub fn begin_transaction(&self) -> Self {
        Document {
            before: Some(Rc::new(Document {
                indexes: Rc::default(),
                ..self.clone()
            })),
            ..self.clone()
        }
    }

    pub fn end_transaction(&mut self) {
        (self.before, self.input, self.new_ids) = (None, None, Rc::default());
    }

    pub fn continue_from(&mut self, input: Option<&Document>) {
        self.input = input.cloned().map(Rc::new);
    }

    /// The file that the caller named, if the transaction started from what earlier ones made of it.
    pub fn continued_input(&self) -> Option<&Document> {
        self.input.as_deref()
    }

    /// The latest change to anything but the words within paragraphs. Paths, positions and labels depend on no other.
    pub fn shape_version(&self) -> Version {
        Some(self.version())
            .filter(|now| *now != self.reworded.0)
            .unwrap_or(self.reworded.1)
    }

    /// Says that only words have changed since the shape had this version.
    pub fn keep_shape(&mut self, version: Version) {
        self.reworded = (self.version(), version);
    }

    /// The document as the caller knows it: as the running transaction found it, or else as it is.
    pub fn before(&self) -> &Document {
        self.before.as_deref().unwrap_or(self)
    }

    /// The tree that holds `id`.
    pub fn tree_of(&mut self, id: NodeId) -> &mut Tree {
        self.package.tree_mut(id.tree)
    }

    pub fn body(&self) -> Node<'_> {
        self.node(self.body)
    }

    pub fn main_name(&self) -> &str {
        self.package.name(self.body.tree)
    }

    /// The root element of each part that we read.
    pub fn parts(&self) -> impl Iterator<Item = (PartKind, Node<'_>)> {
        self.parts
            .iter()
            .map(|&(kind, tree)| (kind, self.package.tree(tree).root()))
    }

    pub fn part(&self, kind: PartKind) -> Option<Node<'_>> {
        self.parts()
            .find(|(found, _)| *found == kind)
            .map(|(_, root)| root)
    }

    /// The root element of each part that holds the document's own text.
    pub fn story_parts(&self) -> impl Iterator<Item = Node<'_>> {
        self.parts()
            .filter(|(kind, _)| kind.is_story())
            .map(|(_, root)| root)
    }

    /// `false` is certain for every part that we read, and costs no walk.
    pub fn may_contain(&self, name: &str) -> bool {
        self.parts
            .iter()
            .any(|(_, tree)| self.package.tree(*tree).may_contain(name))
    }

    /// The latest change to any part that we read.
    pub fn version(&self) -> Version {
        self.parts()
            .map(|(_, root)| root.version())
            .max()
            .unwrap_or_default()
    }

    /// An on/off element of the settings part, such as `w:trackRevisions`.
    pub fn setting(&self, name: &str) -> bool {
        self.part(PartKind::Settings)
            .and_then(|settings| settings.flag(name))
            .unwrap_or(false)
    }

    /// The theme's tree. Only rendering and effective formatting need it, so it is parsed on demand.
    pub fn theme(&self) -> Option<Tree> {
        self.package
            .parse(self.package.related(self.main_name(), "theme").first()?)
            .ok()?
    }

    pub fn is_strict(&self) -> bool {
        self.package.tree(self.body.tree).is_strict()
    }

    /// The URI of one of the standard's relationship types, in this document's dialect.
    pub fn relationship_type(&self, kind: &str) -> String {
        match kind {
            "commentsExtended" | "people" => {
                format!("http://schemas.microsoft.com/office/2011/relationships/{kind}")
            }
            "commentsIds" => {
                format!("http://schemas.microsoft.com/office/2016/09/relationships/{kind}")
            }
            "commentsExtensible" => {
                format!("http://schemas.microsoft.com/office/2018/08/relationships/{kind}")
            }
            _ if self.is_strict() => {
                format!("http://purl.oclc.org/ooxml/officeDocument/relationships/{kind}")
            }
            _ => format!(
                "http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
            ),
        }
    }

    /// The root of the part of this kind, which is made if the document has none.
    pub fn ensure_part(&mut self, kind: PartKind) -> Result<NodeId> {
        if let Some(root) = self.part(kind) {
            return Ok(root.id());
        }
        self.add_part(kind)
    }

    /// That of the main part, with its slash.
    pub fn folder(&self) -> &str {
        let main = self.main_name();
        &main[..main.rfind('/').map_or(0, |slash| slash + 1)]
    }

    /// The root of a new, empty part.
    pub fn add_part(&mut self, kind: PartKind) -> Result<NodeId> {
        let (stem, root) = kind.names();
        let main = self.main_name().to_owned();
        let name = self
            .package
            .unused_name(&format!("{}{stem}.xml", self.folder()));
        let tree = self.package.add_tree(&name, root, self.is_strict())?;
        self.package.set_content_type(
            &name,
            &format!("application/vnd.openxmlformats-officedocument.wordprocessingml.{stem}+xml"),
        );
        self.package
            .relate(&main, &self.relationship_type(stem), &name, false)?;
        self.parts.push((kind, tree));
        Ok(self.package.tree(tree).root().id())
    }

    /// Adds `element` to the part that holds `near`, without a parent yet.
    pub fn build(&mut self, near: NodeId, element: &Element) -> NodeId {
        let strict = self.is_strict().then(|| element.clone().into_strict());
        self.tree_of(near).build(strict.as_ref().unwrap_or(element))
    }

    pub fn write(&self, sink: impl Write + Seek, container: Container) -> Result<()> {
        let stored = (!self.stand_ins.all.is_empty())
            .then(|| self.stored_form())
            .transpose()?;
        let package = &stored.as_ref().unwrap_or(self).package;
        match container {
            Container::Zip => package.write(sink),
            Container::Flat => package.write_flat(sink),
        }
    }
}
