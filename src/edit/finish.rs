//! Ending a transaction: whatever in the package depends on the edits is brought along, once.

use super::refusal;
use super::{Editor, check};
use crate::document::Document;
use crate::document::blocks::Side;
use crate::error::Result;
use crate::warning::{Warn, Warnings};
use crate::xml::Node;
use crate::xml::NodeId;
use std::rc::Rc;

impl Editor {
    /// Brings along what depends on the edits, and refuses a result with a fault that the original lacked.
    pub fn finish(mut self) -> Result<(Document, Warnings)> {
        self.enclose_holders();
        self.resume_placeholders();
        self.fit_controls()?;
        self.update_bound_data()?;
        if let Some(what) = &self.untraceable {
            return Err(refusal(
                format!("this server requires tracking, so it refuses {what}"),
                "Leave that to a person, in Word, or propose it in a comment.",
            ));
        }
        self.restyle_placeholders();
        self.remove_orphans();
        self.order_notes();
        if self.deferred.has_settled || self.deferred.has_deleted_comments {
            self.document.forget_departed_people();
        }
        self.rename_new_shapes();
        self.merge_edited_chunks()?;
        // Ids are derived from the stored form, so with stand-ins they are stamped on writing.
        if self.document.stand_ins.all.is_empty() {
            self.document.stamp_paragraph_ids();
        }
        self.mirror_text_boxes();
        let used = check::no_new_faults(&self.document, self.began)?;
        self.release_unused(&used)?;
        self.document.end_transaction();
        Ok((self.document, self.warnings))
    }

    /// An edit cannot be written into an embedded file, so its content becomes the document's own, as when Word saves.
    fn merge_edited_chunks(&mut self) -> Result<()> {
        for chunk in self.document.chunks() {
            let known = self
                .document
                .stand_ins
                .all
                .iter()
                .find(|own| own.holder == chunk);
            if self.document.untouched_stand_in(chunk).is_some()
                || known.is_none() && self.node(chunk).is_unread_chunk()
            {
                continue;
            }
            if known.is_some_and(|own| !own.is_complete) {
                return Err(refusal(
                    "that text is in an embedded document, which has tracked changes, comments or sections of its own",
                    "Open and save the file in Word, which merges the two, and edit it then.",
                ));
            }
            self.merge_chunk(chunk);
        }
        Ok(())
    }

    fn merge_chunk(&mut self, chunk: NodeId) {
        for child in self.children(chunk) {
            if !self.node(child).is("w:altChunkPr") {
                self.put_beside(child, chunk, Side::Before);
            }
        }
        self.detach(chunk);
        self.warnings.add(Warn::ChunkMerged, "An embedded file became ordinary paragraphs, since the edit is in it. Its words are all kept, and its finer formatting may differ.");
    }

    /// Makes what is shown be what is stored, so that nothing unseen stays behind it.
    pub fn keep_stand_ins(&mut self) {
        let stand_ins = Rc::make_mut(&mut self.document.stand_ins);
        stand_ins.original = None;
        let kept: Vec<_> = stand_ins
            .all
            .extract_if(.., |own| own.is_complete)
            .collect();
        for own in kept {
            if self
                .document
                .attached(own.holder)
                .is_some_and(Node::is_chunk)
            {
                self.merge_chunk(own.holder);
            }
        }
    }

    /// A text box is stored twice. Edits go to the first copy, and the fallback is made to agree.
    fn mirror_text_boxes(&mut self) {
        let changed = |node: Node| node.version() > self.began;
        let drawings = self
            .document
            .story_parts()
            .flat_map(|root| root.descendants_where(changed))
            .filter(|node| node.is("mc:AlternateContent"));
        let mut pairs = Vec::new();
        for (choice, fallback) in
            drawings.filter_map(|node| node.child("mc:Choice").zip(node.child("mc:Fallback")))
        {
            pairs.extend(
                choice
                    .text_boxes()
                    .zip(fallback.text_boxes())
                    .filter(|(read, _)| changed(*read))
                    .map(|(read, stale)| (read.id(), stale.id())),
            );
        }
        // Inner boxes first, so that the copy of an outer one has them up to date.
        for (read, stale) in pairs.into_iter().rev() {
            let copy = self.document.tree_of(read).copy(read);
            self.put_beside(copy, stale, Side::Before);
            self.detach(stale);
        }
    }
}
