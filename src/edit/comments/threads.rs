//! Comments and their replies, in all the parts that Word keeps them in.

use crate::document::people::initials;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::PartKind;
use crate::document::blocks::{Side, items};
use crate::document::comments::Comment;
use crate::document::styles::StyleKind;
use crate::edit::{Authorship, Editor, Span, refusal};
use crate::error::{Code, Result};
use crate::xml::{Element, Node, NodeId};

/// Read once in a transaction, and then kept up to date. Each map goes by a comment's id.
#[derive(Default)]
pub struct Threads {
    /// Its element, and the id of its thread's first comment.
    comments: FxHashMap<String, (NodeId, String)>,
    /// For the first comment of a thread, all the thread's ids.
    members: FxHashMap<String, Vec<String>>,
    /// Its markers and references. Some may have been removed since.
    anchors: FxHashMap<String, Vec<NodeId>>,
}

impl Threads {
    fn add(&mut self, id: &str, node: NodeId, root: &str) {
        self.comments
            .entry(id.to_owned())
            .or_insert((node, root.to_owned()));
        self.members
            .entry(root.to_owned())
            .or_default()
            .push(id.to_owned());
    }

    fn add_anchors(&mut self, root: Node) {
        for anchor in root.descendants().filter(|node| node.anchors_comment()) {
            self.anchors
                .entry(anchor.attribute("w:id").unwrap_or("").to_owned())
                .or_default()
                .push(anchor.id());
        }
    }
}

impl Editor {
    fn threads(&mut self) -> &mut Threads {
        self.threads.get_or_insert_with(|| {
            let mut threads = Threads::default();
            for thread in self.document.comment_threads() {
                thread.comments().for_each(|comment| {
                    threads.add(comment.id(), comment.node.id(), thread.root.id())
                });
            }
            self.document
                .story_parts()
                .for_each(|root| threads.add_anchors(root));
            threads
        })
    }

    pub(super) fn note_anchors(&mut self, root: NodeId) {
        self.threads
            .iter_mut()
            .for_each(|threads| threads.add_anchors(self.document.node(root)));
    }

    /// The markers and references of some comments, in the order of the comments.
    pub(super) fn anchors_of(&mut self, ids: &[String]) -> Vec<NodeId> {
        let threads = self.threads();
        let known: Vec<NodeId> = ids
            .iter()
            .filter_map(|id| threads.anchors.get(id))
            .flatten()
            .copied()
            .collect();
        known
            .into_iter()
            .filter(|anchor| self.node(*anchor).is_attached())
            .collect()
    }

    /// The ids of the thread that has this comment, its first comment's first.
    fn thread(&mut self, id: &str) -> Result<Vec<String>> {
        let threads = self.threads();
        if let Some((_, root)) = threads.comments.get(id) {
            return Ok(threads.members[root].clone());
        }
        let threads = self.document.comment_threads();
        let known: Vec<&str> = threads
            .iter()
            .take(40)
            .map(|thread| thread.root.id())
            .collect();
        let hint = match known.is_empty() {
            true => "The document has no comments.".into(),
            false => format!("The threads start with the comments {}.", known.join(", ")),
        };
        Err(Code::InvalidTarget.error(format!("there is no comment {id}"), hint))
    }

    /// Threads are one level deep, so a reply to a reply answers the first comment. Returns the reply's id, and that comment's.
    pub fn reply_to_comment(&mut self, parent: &str, text: &str) -> Result<(i64, String)> {
        let blocks = self.comment_blocks(text)?;
        self.add_whole_reply(parent, &blocks)
    }

    /// `blocks` were built for the comments part.
    pub(in crate::edit) fn add_whole_reply(
        &mut self,
        parent: &str,
        blocks: &[NodeId],
    ) -> Result<(i64, String)> {
        let mut ids = self.thread(parent)?;
        let anchors = self.anchors_of(&ids);
        let is_read = |node: Node| node.ancestor("mc:Fallback").is_none();
        let last = |name: &str| {
            anchors
                .iter()
                .copied()
                .rfind(|anchor| self.node(*anchor).is(name) && is_read(self.node(*anchor)))
        };
        let markers =
            ["w:commentRangeStart", "w:commentRangeEnd"].map(|name| Some(name).zip(last(name)));
        let reference = last("w:commentReference").ok_or_else(|| refusal(format!("comment {parent} is not anchored in the text, so Word would show no reply to it"), "Add a new comment instead."))?;
        let id = self.write_comment(blocks, Some(&ids[0]))?;
        // A reply's markers stand right beside the thread's own, so that they share their fate.
        for (name, beside) in markers.into_iter().flatten() {
            let marker = self.build(beside, &Element::new(name).with("w:id", id));
            self.put_beside(marker, beside, Side::After);
            self.note_anchors(marker);
        }
        let run = self.reference_run(Element::new("w:commentReference").with("w:id", id))?;
        let (run, point) = (
            self.build(reference, &run),
            self.point_by(reference, Side::After),
        );
        self.put(run, point);
        self.note_anchors(run);
        Ok((id, ids.swap_remove(0)))
    }

    /// Word marks every comment of a thread. Returns the id of its first.
    pub fn resolve_comment(&mut self, id: &str, resolved: bool) -> Result<String> {
        let mut ids = self.thread(id)?;
        for id in &ids {
            let comment = self.threads().comments[id].0;
            let (entry, _) = self.thread_entry(comment, None)?;
            self.set_attribute(entry, "w15:done", u8::from(resolved));
        }
        Ok(ids.swap_remove(0))
    }

    /// With its replies, if it starts a thread. Returns how many went.
    pub fn delete_comment(&mut self, id: &str) -> Result<usize> {
        self.thread(id)?;
        self.deferred.has_deleted_comments = true;
        Ok(self.remove_comments([id.to_owned()].into_iter().collect()))
    }

    /// A comment's `w15:commentEx`, which is added if it has none, and the key that it goes by.
    fn thread_entry(&mut self, comment: NodeId, parent: Option<&str>) -> Result<(NodeId, String)> {
        let paragraph = match Comment::of(self.node(comment)).last_paragraph() {
            Some(paragraph) => paragraph.id(),
            None => {
                let paragraph = self.build(comment, &Element::new("w:p"));
                self.append(paragraph, comment);
                paragraph
            }
        };
        let (key, root) = (
            self.document.stamp(paragraph).to_string(),
            self.document.ensure_part(PartKind::CommentsExtended)?,
        );
        let known = self
            .document
            .comment_entry(PartKind::CommentsExtended, &key)
            .map(Node::id);
        let mut entry = Element::new("w15:commentEx").with("w15:paraId", &key);
        parent
            .into_iter()
            .for_each(|parent| entry.set("w15:paraIdParent", parent));
        Ok((
            known.unwrap_or_else(|| {
                self.document
                    .package
                    .append_to_root(root.tree, &entry.with("w15:done", 0))
            }),
            key,
        ))
    }

    /// A paragraph for each line of a new comment.
    pub(super) fn comment_blocks(&mut self, text: &str) -> Result<Vec<NodeId>> {
        if text.trim().is_empty() {
            return Err(
                Code::InvalidArguments.error("the comment has no text", "Say something in it.")
            );
        }
        let style = Element::new("w:pPr").with_child(Element::valued(
            "w:pStyle",
            self.style_id("annotation text", StyleKind::Paragraph)?,
        ));
        let mut number = Some(self.reference_run(Element::new("w:annotationRef"))?);
        let root = self.document.ensure_part(PartKind::Comments)?;
        let paragraph = |line: &str| {
            let runs = self.runs(&[Span::plain(line)], &Element::new("w:rPr"))?;
            let mut properties = style.clone();
            self.direct(&mut properties, line);
            Ok(self.build(
                root,
                &Element::new("w:p")
                    .with_child(properties)
                    .with_children(number.take())
                    .with_children(runs),
            ))
        };
        text.lines().map(paragraph).collect()
    }

    /// Writes a comment, but not its anchor, in each part that Word keeps for comments. `thread` is its first comment's id.
    pub(super) fn write_comment(&mut self, blocks: &[NodeId], thread: Option<&str>) -> Result<i64> {
        let first = thread.map(|root| self.threads().comments[root].0);
        let parent = first
            .map(|first| self.thread_entry(first, None))
            .transpose()?
            .map(|(_, key)| key);
        let (id, Authorship { author, moment, .. }) =
            (self.annotation_id(), self.authorship.clone());
        let mut comment = Element::new("w:comment")
            .with("w:id", id)
            .with("w:author", &author);
        if !moment.local.is_empty() {
            comment.set("w:date", &moment.local);
        }
        let root = self.document.ensure_part(PartKind::Comments)?;
        let comment = self.build(root, &comment.with("w:initials", initials(&author)));
        blocks.iter().for_each(|block| self.append(*block, comment));
        self.append(comment, root);
        self.threads.iter_mut().for_each(|threads| {
            threads.add(&id.to_string(), comment, thread.unwrap_or(&id.to_string()))
        });
        let (_, key) = self.thread_entry(comment, parent.as_deref())?;

        let (ids, durable) = (
            self.document.ensure_part(PartKind::CommentIds)?,
            self.document.unused_durable_id(id),
        );
        let entry = Element::new("w16cid:commentId")
            .with("w16cid:paraId", key)
            .with("w16cid:durableId", &durable);
        self.document.package.append_to_root(ids.tree, &entry);
        if let Some(utc) = moment.utc {
            let dates = self.document.ensure_part(PartKind::CommentsExtensible)?;
            let entry = Element::new("w16cex:commentExtensible").with("w16cex:durableId", durable);
            self.document.add(dates, &entry.with("w16cex:dateUtc", utc));
        }
        let people = self.document.ensure_part(PartKind::People)?;
        if !self
            .node(people)
            .children()
            .any(|person| person.attribute("w15:author") == Some(&author))
        {
            let presence = Element::new("w15:presenceInfo")
                .with("w15:providerId", "None")
                .with("w15:userId", &author);
            self.document.add(
                people,
                &Element::new("w15:person")
                    .with("w15:author", &author)
                    .with_child(presence),
            );
        }
        Ok(id)
    }

    /// Removes comments by id, with their replies, their markers and their entries in every side part.
    /// Returns how many went.
    pub fn remove_comments(&mut self, ids: FxHashSet<String>) -> usize {
        if ids.is_empty() {
            return 0;
        }
        let threads = self.threads();
        let with_replies = |id: String| threads.members.remove(&id).unwrap_or(vec![id]);
        let ids: Vec<String> = ids
            .into_iter()
            .flat_map(with_replies)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let mut comments = Vec::new();
        for (id, (comment, root)) in ids
            .iter()
            .filter_map(|id| threads.comments.remove_entry(id))
            .collect::<Vec<_>>()
        {
            threads
                .members
                .entry(root)
                .and_modify(|members| members.retain(|member| *member != id));
            comments.push(comment);
        }
        for anchor in self.anchors_of(&ids) {
            let run = self.isolate(&[anchor])[0];
            self.remove_inline(run);
        }
        for &comment in &comments {
            let keys =
                items(self.node(comment)).filter_map(|paragraph| paragraph.attribute("w14:paraId"));
            let entries = keys.flat_map(|key| {
                let named = self.document.comment_entry(PartKind::CommentIds, key);
                let durable = named.and_then(|entry| entry.attribute("w16cid:durableId"));
                let dated = durable.and_then(|key| {
                    self.document
                        .comment_entry(PartKind::CommentsExtensible, key)
                });
                [
                    self.document.comment_entry(PartKind::CommentsExtended, key),
                    named,
                    dated,
                ]
            });
            let doomed: Vec<NodeId> = entries.flatten().map(Node::id).chain([comment]).collect();
            doomed.into_iter().for_each(|node| self.detach(node));
        }
        comments.len()
    }
}
