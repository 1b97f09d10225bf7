//! An Open Packaging Conventions package: parts, relationships and content types.
//!
//! A part that no edit changed is copied from the source archive without being inflated.

mod archive;
pub mod crop;
mod flat;
pub mod picture;
mod reach;
mod relationships;
pub mod scrub;
mod snapshot;

use crate::cache::Key;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::io::{Seek, Write};
use std::rc::Rc;

pub use archive::OLE_SIGNATURE;
use archive::{Archive, Entry};
pub use relationships::Relationship;
pub use relationships::{part_name, resolve};
pub use snapshot::{Fingerprint, Snapshot};

use crate::error::{Code, Result};
use crate::limits::Limits;
use crate::xml::{Element, Node, NodeId, Tree, TreeId};

const CONTENT_TYPES: &str = "[Content_Types].xml";

#[derive(Clone)]
pub struct Package {
    archive: Archive,
    /// A part's position here is the id of its tree.
    parts: Vec<Part>,
    /// Those of the parts that are there, by the name that each is looked up with.
    positions: Rc<FxHashMap<String, usize>>,
    /// The parts that were added as pictures, by their checksums.
    new_pictures: Rc<FxHashMap<u32, usize>>,
    /// Whether the archive's entries lose their times and whatever else it says about them.
    pub is_anonymous: bool,
    content_types: TreeId,
    pub limits: Limits,
    cache: Rc<crate::cache::Cache>,
}

#[derive(Clone)]
struct Part {
    name: Rc<str>,
    content: Content,
    tree: Option<Box<Tree>>,
}

#[derive(Clone)]
enum Content {
    Stored,
    Bytes(Rc<[u8]>),
    Removed,
}

/// An entry of the content types: a part's name in lower case, or else `/.` and an extension.
#[derive(Clone)]
struct Typed;

impl Key for Typed {
    fn of(entry: Node) -> Option<String> {
        let part = entry
            .attribute("PartName")
            .map(|name| relationships::resolve("", name));
        Some(
            part.or_else(|| Some(format!("/.{}", entry.attribute("Extension")?)))?
                .to_ascii_lowercase(),
        )
    }
}

impl Package {
    pub fn open(snapshot: Snapshot, limits: Limits) -> Result<Self> {
        let (archive, names) = Archive::open(snapshot, &limits)?;
        // Part names ignore ASCII case. Some producers write backslashes, or leave escapes in.
        let lenient = names
            .iter()
            .enumerate()
            .filter(|(_, name)| name.contains(['\\', '%']))
            .map(|(index, name)| (relationships::resolve("", name), index));
        let all = names.iter().cloned().zip(0..names.len()).chain(lenient);
        let positions = Rc::new(
            all.rev()
                .map(|(name, index)| (name.to_ascii_lowercase(), index))
                .collect(),
        );
        let parts = names
            .into_iter()
            .map(|name| Part {
                name: name.into(),
                content: Content::Stored,
                tree: None,
            })
            .collect();
        let mut package = Package {
            archive,
            parts,
            positions,
            new_pictures: Rc::default(),
            is_anonymous: false,
            content_types: TreeId(0),
            limits,
            cache: Rc::default(),
        };
        package.content_types = package.load(CONTENT_TYPES)?.ok_or_else(|| {
            let cause = if package.has("mimetype") {
                "it is an OpenDocument or e-book file"
            } else {
                "it is a plain zip archive"
            };
            Code::InvalidDocument.error(
                format!("the file is not a Word document: {cause}"),
                "Save it as .docx first.",
            )
        })?;
        package.load(&relationships::part_name(""))?;
        Ok(package)
    }

    fn live_parts(&self) -> impl Iterator<Item = (usize, &Part)> {
        self.parts
            .iter()
            .enumerate()
            .filter(|(_, part)| !matches!(part.content, Content::Removed))
    }

    fn position(&self, name: &str) -> Option<usize> {
        let index = *self.positions.get(&name.to_ascii_lowercase())?;
        Some(index).filter(|_| !matches!(self.parts[index].content, Content::Removed))
    }

    fn push(&mut self, name: &str, bytes: Vec<u8>, tree: Option<Tree>) {
        Rc::make_mut(&mut self.positions).insert(name.to_ascii_lowercase(), self.parts.len());
        self.parts.push(Part {
            name: name.into(),
            content: Content::Bytes(bytes.into()),
            tree: tree.map(Box::new),
        });
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn name(&self, tree: TreeId) -> &str {
        &self.parts[tree.0 as usize].name
    }

    /// A part's bytes as they are now, or `None` if there is no such part.
    pub fn bytes(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(index) = self.position(name) else {
            return Ok(None);
        };
        match self.entry(index) {
            Entry::Stored(_, index) => self
                .archive
                .read(index)
                .map(Some)
                .map_err(|error| error.about(name).in_part(name)),
            Entry::New(_, bytes) => Ok(Some(bytes.into_owned())),
        }
    }

    /// A part's tree, for reading only.
    pub fn parse(&self, name: &str) -> Result<Option<Tree>> {
        let Some(index) = self.position(name) else {
            return Ok(None);
        };
        if let Some(tree) = &self.parts[index].tree {
            return Ok(Some((**tree).clone()));
        }
        let bytes = self.bytes(name)?.unwrap_or_default();
        Tree::parse(TreeId(index as u32), bytes, &self.limits)
            .map(Some)
            .map_err(|error| error.about(name).in_part(name))
    }

    /// Parses a part and keeps its tree, so that it can be edited.
    pub fn load(&mut self, name: &str) -> Result<Option<TreeId>> {
        if let Some(index) = self
            .position(name)
            .filter(|index| self.parts[*index].tree.is_some())
        {
            return Ok(Some(TreeId(index as u32)));
        }
        let Some(tree) = self.parse(name)? else {
            return Ok(None);
        };
        let id = tree.root().id().tree;
        self.parts[id.0 as usize].tree = Some(Box::new(tree));
        Ok(Some(id))
    }

    /// The tree with an id that came from outside, if there is one.
    pub fn loaded(&self, id: TreeId) -> Option<&Tree> {
        self.parts.get(id.0 as usize)?.tree.as_deref()
    }

    pub fn tree(&self, id: TreeId) -> &Tree {
        self.loaded(id).expect("only a loaded part has a tree id")
    }

    pub fn tree_mut(&mut self, id: TreeId) -> &mut Tree {
        self.parts[id.0 as usize]
            .tree
            .as_mut()
            .expect("only a loaded part has a tree id")
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.tree(id.tree).node(id)
    }

    /// Adds an XML part that holds just the element `root`.
    pub fn add_tree(&mut self, name: &str, root: &str, strict: bool) -> Result<TreeId> {
        let id = TreeId(self.parts.len() as u32);
        let tree = Tree::empty(id, root, strict)?;
        self.push(name, Vec::new(), Some(tree));
        Ok(id)
    }

    /// Adds a part under `name`, or under a numbered variant of it. Returns the name that it got.
    /// A picture that the package has already is not added again.
    pub fn add_bytes(&mut self, name: &str, content_type: &str, bytes: Vec<u8>) -> String {
        if let Some(known) = content_type
            .starts_with("image/")
            .then(|| self.twin_of(&bytes))
            .flatten()
        {
            return known;
        }
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "bin"));
        let stem = stem.replace(
            |character: char| !character.is_ascii_alphanumeric() && character != '/',
            "",
        );
        let name = self.unused_name(&format!(
            "{}{}.{extension}",
            stem.trim_end_matches(|digit: char| digit.is_ascii_digit()),
            self.parts.len()
        ));
        if content_type.starts_with("image/") {
            Rc::make_mut(&mut self.new_pictures).insert(crc32fast::hash(&bytes), self.parts.len());
        }
        self.push(&name, bytes, None);
        self.set_content_type(&name, content_type);
        name
    }

    /// The picture that has just these bytes. A stored part is inflated only if its checksum agrees.
    fn twin_of(&self, bytes: &[u8]) -> Option<String> {
        let checksum = crc32fast::hash(bytes);
        let candidates = self
            .new_pictures
            .get(&checksum)
            .copied()
            .into_iter()
            .chain(self.archive.with_checksum(checksum));
        let mut names = candidates.map(|index| relationships::resolve("", &self.parts[index].name));
        names.find(|name| {
            self.content_type(name)
                .is_some_and(|kind| kind.starts_with("image/"))
                && self
                    .bytes(name)
                    .is_ok_and(|own| own.as_deref() == Some(bytes))
        })
    }

    pub fn set_bytes(&mut self, name: &str, bytes: Vec<u8>) {
        if let Some(index) = self.position(name) {
            self.parts[index].content = Content::Bytes(bytes.into());
        }
    }

    /// The same for parts with the same content. A stored part is not inflated for it.
    pub fn checksum(&self, name: &str) -> Option<(u32, u64)> {
        match self.entry(self.position(name)?) {
            Entry::Stored(_, index) => self.archive.checksum(index),
            Entry::New(_, bytes) => Some((crc32fast::hash(&bytes), bytes.len() as u64)),
        }
    }

    /// `name`, or a numbered variant of it that no part has.
    pub fn unused_name(&self, name: &str) -> String {
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "xml"));
        let numbered = (1..).map(|number| format!("{stem}{number}.{extension}"));
        [name.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| !self.has(name))
            .unwrap_or_default()
    }

    /// Takes away a part, its content type and its own relationships.
    pub fn remove(&mut self, name: &str) {
        for name in [name, &relationships::part_name(name)] {
            if let Some(index) = self.position(name) {
                self.parts[index].content = Content::Removed;
            }
            if let Some(entry) = self.content_type_entry(name).map(Node::id) {
                self.tree_mut(entry.tree).detach(entry);
            }
        }
    }

    fn content_type_entry(&self, key: &str) -> Option<Node<'_>> {
        let entries = self
            .cache
            .index::<Typed>(self.tree(self.content_types).root());
        Some(self.node(entries.get(&key.to_ascii_lowercase())?))
    }

    pub fn content_type(&self, name: &str) -> Option<&str> {
        let default = || self.content_type_entry(&format!("/.{}", name.rsplit('.').next()?));
        self.content_type_entry(name)
            .or_else(default)?
            .attribute("ContentType")
    }

    pub fn set_content_type(&mut self, name: &str, content_type: &str) {
        if self.content_type(name) == Some(content_type) {
            return;
        }
        match self.content_type_entry(name).map(Node::id) {
            Some(entry) => {
                self.tree_mut(entry.tree)
                    .set_attribute(entry, "ContentType", content_type)
            }
            None => {
                let entry = Element::new("ct:Override")
                    .with("PartName", format!("/{name}"))
                    .with("ContentType", content_type);
                self.append_to_root(self.content_types, &entry);
            }
        }
    }

    pub fn append_to_root(&mut self, tree: TreeId, element: &Element) -> NodeId {
        let tree = self.tree_mut(tree);
        let new = tree.build(element);
        tree.insert(new, tree.root().id(), None);
        new
    }

    fn entry(&self, index: usize) -> Entry<'_> {
        let part = &self.parts[index];
        match (&part.tree, &part.content) {
            (Some(tree), _) if tree.is_changed() => {
                Entry::New(&part.name, Cow::Owned(tree.to_xml().into_bytes()))
            }
            (_, Content::Bytes(bytes)) => Entry::New(&part.name, Cow::Borrowed(bytes)),
            _ => Entry::Stored(&part.name, index),
        }
    }

    pub fn write(&self, sink: impl Write + Seek) -> Result<()> {
        self.archive.write(
            self.live_parts().map(|(index, _)| self.entry(index)),
            self.is_anonymous,
            sink,
        )
    }

    pub fn source(&self) -> &Snapshot {
        &self.archive.snapshot
    }

    /// Roughly the memory that this package holds.
    pub fn footprint(&self) -> usize {
        self.source().footprint()
            + self.archive.zipped.as_ref().map_or(0, Snapshot::footprint)
            + self
                .parts
                .iter()
                .filter_map(|part| part.tree.as_ref())
                .map(|tree| tree.footprint())
                .sum::<usize>()
    }

    /// Whether a clone still has every part as this has it.
    pub fn is_like(&self, other: &Package) -> bool {
        let state = |part: &Part| {
            let bytes = if let Content::Bytes(bytes) = &part.content {
                Some(Rc::as_ptr(bytes))
            } else {
                None
            };
            (
                part.tree
                    .as_ref()
                    .filter(|tree| tree.is_changed())
                    .map(|tree| tree.root().version()),
                bytes,
            )
        };
        let states = |package: &Package| {
            Vec::from_iter(
                package
                    .live_parts()
                    .map(|(index, part)| (index, state(part))),
            )
        };
        states(self) == states(other)
    }
}
