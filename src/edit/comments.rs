//! Comments, in all the parts that Word keeps them in.

use rustc_hash::FxHashSet;

use super::Editor;
use crate::document::PartKind;
use crate::document::blocks::items;
use crate::xml::{Node, NodeId};

impl Editor {
    /// Removes comments by id, with their replies, their markers and their entries in every side part.
    /// Returns how many went.
    pub fn remove_comments(&mut self, mut ids: FxHashSet<String>) -> usize {
        if ids.is_empty() {
            return 0;
        }
        let mut comments = Vec::new();
        for thread in self.document.comment_threads() {
            let whole = ids.contains(thread.root.id());
            for comment in thread.comments() {
                if whole || ids.contains(comment.id()) {
                    ids.insert(comment.id().to_owned());
                    comments.push(comment.node);
                }
            }
        }
        let mut keys: FxHashSet<String> = comments
            .iter()
            .flat_map(|comment| items(*comment))
            .filter_map(|paragraph| paragraph.attribute("w14:paraId"))
            .map(str::to_uppercase)
            .collect();
        let comments: Vec<NodeId> = comments.into_iter().map(Node::id).collect();
        let is_anchor = |node: &Node| {
            matches!(
                node.name(),
                "w:commentRangeStart" | "w:commentRangeEnd" | "w:commentReference"
            ) && node.attribute("w:id").is_some_and(|id| ids.contains(id))
        };
        for anchor in self
            .document
            .story_parts()
            .flat_map(Node::descendants)
            .filter(is_anchor)
            .map(Node::id)
            .collect::<Vec<_>>()
        {
            let run = self.isolate(&[anchor])[0];
            self.remove_inline(run);
        }
        comments.iter().for_each(|comment| self.detach(*comment));
        // Each side part knows a comment by a key from the one before.
        for (kind, key) in [
            (PartKind::CommentsExtended, "w15:paraId"),
            (PartKind::CommentIds, "w16cid:paraId"),
            (PartKind::CommentsExtensible, "w16cex:durableId"),
        ] {
            let entries = self
                .document
                .part(kind)
                .into_iter()
                .flat_map(Node::children);
            let entries: Vec<Node> = entries
                .filter(|entry| {
                    entry
                        .attribute(key)
                        .is_some_and(|found| keys.contains(&found.to_uppercase()))
                })
                .collect();
            keys.extend(
                entries
                    .iter()
                    .filter_map(|entry| entry.attribute("w16cid:durableId"))
                    .map(str::to_uppercase),
            );
            entries
                .into_iter()
                .map(Node::id)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|entry| self.detach(entry));
        }
        comments.len()
    }
}
