//! The editing primitives. Only they know about tracking.
//!
//! Two laws hold for each: rejecting the tracked edit gives the original, and accepting it gives the
//! direct edit. The second holds by construction, as a direct removal runs the code that accepting runs.

mod blocks;
mod check;
pub mod clean;
mod comments;
pub mod definitions;
mod finish;
pub mod format;
pub mod import;
pub mod inline;
mod parts;
pub mod properties;
pub mod revisions;
pub mod tables;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use comments::Anchor;
pub use inline::runs::Span;
pub use revisions::settle::Verdict;

use crate::document::Document;
use crate::document::blocks::Side;
use crate::document::ids::ParaId;
use crate::document::revision::{Moment, Revision};
use crate::error::{Code, Error, Result};
use crate::warning::Warnings;
use crate::xml::{Element, Node, NodeId, Version};

/// Who edits, when, and whether it shows.
#[derive(Debug, Clone, Default)]
pub struct Authorship {
    pub author: String,
    pub moment: Moment,
    pub track: bool,
    /// Whether pending changes under this name may be reworked in place, which leaves no trace.
    pub owns_name: bool,
    /// The host allows no change that a reviewer could not see and reject.
    pub must_leave_trace: bool,
}

impl Authorship {
    /// The same under another name. A blank one changes nothing.
    pub fn signed(self, name: &str) -> Result<Self> {
        let name = Some(name.trim())
            .filter(|name| !name.is_empty())
            .unwrap_or(&self.author);
        if !crate::document::people::is_plain_name(name) {
            return Err(Code::InvalidArguments.error(
                "the author's name is over 255 characters, or has a control character",
                "Send a plain name, or leave `author` out.",
            ));
        }
        Ok(Authorship {
            // Or another's insertion could be taken back by borrowing that author's name.
            owns_name: self.owns_name && (!self.must_leave_trace || name == self.author),
            author: name.to_owned(),
            ..self
        })
    }
}

/// What lies outside the document. Files are named as a caller names them.
pub trait Outside {
    fn bytes(&self, file: &str) -> Result<Vec<u8>>;

    fn document(&self, file: &str) -> Result<Document>;

    fn fonts(&self) -> &crate::fonts::Library;
}

/// What is left for the end of the transaction, when all of its content is there.
#[derive(Default)]
pub struct Deferred {
    /// A table of contents, a caption or a cross-reference is yet to be filled in.
    pub has_new_fields: bool,
    /// The tables of contents no longer have the headings' labels, or their pages.
    pub has_stale_contents: bool,
    /// A change was accepted or rejected.
    pub has_settled: bool,
    pub has_deleted_comments: bool,
    /// For each new link to a heading that its Markdown lacks: the `#fragment`, and the bookmark that it leads to.
    pub heading_links: Vec<(String, String)>,
    pub references: Vec<Reference>,
    /// Words that were replaced, in capitals, and the paragraphs that still had those.
    pub capitals_left: Vec<(String, Vec<NodeId>)>,
    pub borrowed: Vec<import::Loan>,
    /// The note references and drawings that tokens have named, each with whether it also stays where it was.
    pub named: std::collections::BTreeMap<NodeId, bool>,
}

/// A new cross-reference.
pub struct Reference {
    /// In the name of its bookmark.
    pub number: u64,
    /// What that holds.
    pub words: String,
    /// `None` once the bookmark is in its place.
    pub target: Option<crate::select::selector::Selector>,
    pub shown: Shown,
}

impl Reference {
    pub fn bookmark(&self) -> String {
        format!("_Ref{}", self.number)
    }
}

/// What a cross-reference shows of its target.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    #[default]
    Label,
    Text,
    Page,
}

/// One transaction. It works on a clone, so dropping it is a rollback.
pub struct Editor {
    pub document: Document,
    pub warnings: Warnings,
    pub authorship: Authorship,
    /// Since it was last cleared.
    pub touched: comments::Touched,
    pub deferred: Deferred,
    outside: Option<Rc<dyn Outside>>,

    /// Nodes whose version is later than this were changed by this transaction.
    began: Version,
    annotation_ids: Option<Numbers>,
    drawing_ids: Option<Numbers>,
    threads: Option<comments::threads::Threads>,
    lost: revisions::discard::Lost,
    /// Content controls that showed their placeholder until they were edited.
    filled_placeholders: Vec<NodeId>,
    /// Content controls that are to go, unless they have content again.
    doomed_controls: Vec<NodeId>,
    /// What each copy of a content control showed when it was made.
    copied_texts: FxHashMap<NodeId, String>,
    /// The copy that each drawing was replaced with, so that a change to it could be tracked.
    successors: FxHashMap<NodeId, NodeId>,
    /// The first thing that was done which the host does not allow. Finishing refuses it.
    untraceable: Option<String>,
    /// Some changes are being rejected while others stay.
    is_rejecting_some: bool,
    /// Paragraphs that content was taken out of, which decides whose id survives a join.
    emptied: FxHashSet<NodeId>,
    /// Paragraphs that were deleted as a whole, and the content controls in them with them.
    deleted: FxHashSet<NodeId>,
}

/// Hands out numbers above all those in use or, when those reach too high, between them.
struct Numbers {
    used: FxHashSet<i64>,
    last: i64,
}

impl Numbers {
    fn new(used: impl Iterator<Item = i64>) -> Self {
        let used: FxHashSet<i64> = used.collect();
        Numbers {
            last: used
                .iter()
                .copied()
                .filter(|number| *number < 1 << 30)
                .max()
                .unwrap_or(0)
                .max(0),
            used,
        }
    }

    fn next(&mut self) -> i64 {
        self.last = (self.last + 1..)
            .find(|number| !self.used.contains(number))
            .unwrap_or(self.last);
        self.last
    }
}

/// Where a node is about to go.
#[derive(Debug, Clone, Copy)]
struct Point {
    parent: NodeId,
    next: Option<NodeId>,
}

fn annotation_ids(document: &Document) -> impl Iterator<Item = i64> {
    let nodes = document.parts().flat_map(|(_, root)| root.descendants());
    nodes.filter_map(|node| {
        node.number(if node.is("w:id") { "w:val" } else { "w:id" })
            .filter(|number| !node.is("w:id") || *number < 1 << 16)
    })
}

pub fn refusal(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Code::TransformationFailed.error(message, hint)
}

impl Editor {
    pub fn new(document: &Document, authorship: Authorship) -> Self {
        Editor {
            document: document.begin_transaction(),
            warnings: Warnings::default(),
            authorship,
            touched: Default::default(),
            deferred: Deferred::default(),
            outside: None,

            began: Version::next(),
            annotation_ids: None,
            drawing_ids: None,
            threads: None,
            lost: revisions::discard::Lost::default(),
            filled_placeholders: Vec::new(),
            doomed_controls: Vec::new(),
            copied_texts: FxHashMap::default(),
            successors: FxHashMap::default(),
            untraceable: None,
            is_rejecting_some: false,
            emptied: FxHashSet::default(),
            deleted: FxHashSet::default(),
        }
    }

    pub fn with_outside(self, outside: Rc<dyn Outside>) -> Self {
        Editor {
            outside: Some(outside),
            ..self
        }
    }

    pub fn outside(&self) -> Result<Rc<dyn Outside>> {
        self.outside.clone().ok_or_else(|| {
            refusal(
                "this tool cannot reach other files",
                "Use document_transform.",
            )
        })
    }

    /// Whether this transaction made the node.
    pub fn is_new(&self, node: NodeId) -> bool {
        self.document.before().attached(node).is_none()
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        self.document.node(id)
    }

    /// Runs `edit` in the name of another author, or in another mode.
    pub fn as_author<T>(&mut self, authorship: Authorship, edit: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.authorship, authorship);
        let result = edit(self);
        self.authorship = own;
        result
    }

    /// Runs `edit` without tracking it.
    pub fn directly<T>(&mut self, edit: impl FnOnce(&mut Self) -> T) -> T {
        let untracked = Authorship {
            track: false,
            ..self.authorship.clone()
        };
        self.as_author(untracked, edit)
    }

    pub fn tracks(&self) -> bool {
        self.authorship.track
    }

    /// Notes a tracked edit that rejecting would not take back.
    fn leave_no_trace(&mut self, what: &str) {
        if self.tracks() && self.authorship.must_leave_trace {
            self.untraceable.get_or_insert_with(|| what.to_owned());
        }
    }

    fn is_own(&self, revision: Node) -> bool {
        self.authorship.owns_name && Revision(revision).author() == Some(&self.authorship.author)
    }

    /// Revisions, bookmarks, comments and content controls all draw on one sequence, as in Word.
    fn annotation_id(&mut self) -> i64 {
        let used = annotation_ids(&self.document);
        self.annotation_ids
            .get_or_insert_with(|| Numbers::new(used))
            .next()
    }

    /// Gives the revisions, and any new annotation, ids that nothing has in `other`.
    pub fn avoid_ids_of(&mut self, other: &Document) {
        let used = annotation_ids(&self.document).chain(annotation_ids(other));
        self.annotation_ids = Some(Numbers::new(used));
        for root in Vec::from_iter(self.document.story_parts().map(Node::id)) {
            self.renumber_revisions(root);
        }
    }

    fn drawing_id(&mut self) -> i64 {
        let drawings = self
            .document
            .story_parts()
            .flat_map(Node::descendants)
            .filter(|node| node.numbers_drawing());
        self.drawing_ids
            .get_or_insert_with(|| Numbers::new(drawings.filter_map(|node| node.number("id"))))
            .next()
    }

    fn revision(&mut self, name: &'static str) -> Element {
        let id = self.annotation_id();
        Revision::element(name, id, &self.authorship.author, &self.authorship.moment)
    }

    /// Builds new markup for the part that holds `near`, with an id for each paragraph in it.
    pub fn build(&mut self, near: NodeId, element: &Element) -> NodeId {
        let node = self.document.build(near, element);
        self.name_paragraphs(node);
        node
    }

    fn name_paragraphs(&mut self, root: NodeId) {
        for paragraph in self.select(root, |node| {
            node.is("w:p") && node.ancestor("mc:Fallback").is_none()
        }) {
            self.rename_paragraph(paragraph, None);
        }
    }

    /// Gives a paragraph `id`, or a new one.
    fn rename_paragraph(&mut self, paragraph: NodeId, id: Option<ParaId>) {
        self.document.set_paragraph_id(
            paragraph,
            id.unwrap_or_else(|| self.document.unused_paragraph_id()),
        );
    }

    /// `root` and the nodes in it that are `wanted`, as ids, so that they can then be changed.
    fn select(&self, root: NodeId, wanted: impl Fn(Node) -> bool) -> Vec<NodeId> {
        self.node(root)
            .descendants()
            .filter(|node| wanted(*node))
            .map(Node::id)
            .collect()
    }

    /// The elements of a name in which this transaction changed anything, in document order and outside fallback copies.
    pub fn changed_nodes(&self, name: &str) -> Vec<NodeId> {
        let is_changed = |node: Node| node.version() > self.began && !node.is("mc:Fallback");
        let parts = self.document.story_parts();
        parts
            .filter(|root| {
                is_changed(*root) && self.document.package.tree(root.id().tree).may_contain(name)
            })
            .flat_map(|root| root.descendants_where(is_changed))
            .filter(|node| is_changed(*node) && node.is(name))
            .map(Node::id)
            .collect()
    }

    pub fn children(&self, parent: NodeId) -> Vec<NodeId> {
        self.node(parent).children().map(Node::id).collect()
    }

    fn point(&self, sibling: NodeId, side: Side) -> Point {
        let node = self.node(sibling);
        let parent = node
            .parent()
            .expect("only nodes that have a parent are edited beside")
            .id();
        Point {
            parent,
            next: if side == Side::Before {
                Some(sibling)
            } else {
                node.next().map(Node::id)
            },
        }
    }

    /// Before the first content of a paragraph.
    fn start_of(&self, paragraph: NodeId) -> Point {
        Point {
            parent: paragraph,
            next: self
                .node(paragraph)
                .children()
                .find(|child| !child.is("w:pPr"))
                .map(Node::id),
        }
    }

    fn put(&mut self, node: NodeId, point: Point) {
        self.document
            .tree_of(node)
            .insert(node, point.parent, point.next);
    }

    fn put_beside(&mut self, node: NodeId, sibling: NodeId, side: Side) {
        self.put(node, self.point(sibling, side));
    }

    fn append(&mut self, node: NodeId, parent: NodeId) {
        self.put(node, Point { parent, next: None });
    }

    pub fn detach(&mut self, node: NodeId) {
        self.document.tree_of(node).detach(node);
    }

    pub fn set_attribute(&mut self, node: NodeId, name: &str, value: impl ToString) {
        self.document
            .tree_of(node)
            .set_attribute(node, name, &value.to_string());
    }
}
