//! The comments of imported content, each brought over whole.

use crate::edit::comments::allows_comments;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{Import, Origin};
use crate::document::blocks::{Paragraph, Side, is_filled_run, items};
use crate::document::comments::{Comment, Thread};
use crate::document::view::{Pending, View};
use crate::document::{Document, PartKind};
use crate::edit::{Anchor, Authorship, Editor};
use crate::error::Result;
use crate::text::ranges::{RangeKind, Ranges};
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// Whose comments the result has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Comments {
    /// Only the source's.
    #[default]
    Revised,
    All,
    None,
}

/// Who wrote a comment, when, and what.
type Saying = (String, Option<String>, Vec<String>);

fn saying(document: &Document, comment: &Comment) -> Saying {
    let paragraphs = comment.node.content().filter(|node| node.is("w:p"));
    let lines =
        paragraphs.map(|paragraph| Paragraph::single(paragraph.id()).text(document, View::Final));
    (
        comment.author().to_owned(),
        comment.date().map(str::to_owned),
        lines.collect(),
    )
}

/// A thread of this document that no thread of the source has been found to be yet.
struct Unmatched {
    root: String,
    is_resolved: bool,
    replies: Vec<(Saying, String)>,
}

/// By what their first comment says, and the mark of the paragraph that it starts in. Ids do not last in Word.
type Known = FxHashMap<(Saying, Option<NodeId>), Vec<Unmatched>>;

fn known_threads(document: &Document) -> Known {
    let (ranges, mut known) = (Ranges::of(document), Known::default());
    for thread in document.comment_threads().into_iter().rev() {
        let start = ranges
            .get(RangeKind::Comment, thread.root.id())
            .map(|[(start, _), _]| mark_of(document, start));
        known
            .entry((saying(document, &thread.root), start))
            .or_default()
            .push(Unmatched {
                root: thread.root.id().to_owned(),
                is_resolved: thread.root.is_resolved(),
                replies: thread
                    .replies
                    .iter()
                    .map(|reply| (saying(document, reply), reply.id().to_owned()))
                    .collect(),
            });
    }
    known
}

fn mark_of(document: &Document, member: NodeId) -> NodeId {
    View::Final
        .paragraph(document.node(member))
        .map_or(member, |whole| whole.mark)
}

/// What is pending on the nearest words on one side of a marker, in its paragraph.
fn content_beside(marker: Node, side: Side) -> Option<Pending> {
    let runs = marker.host()?.descendants_where(|own| !own.is("w:r"));
    let all = Vec::from_iter(runs.filter(|own| *own == marker || is_filled_run(*own)));
    let position = all.iter().position(|own| *own == marker)?;
    let run = match side {
        Side::Before => all.get(position.checked_sub(1)?)?,
        Side::After => all.get(position + 1)?,
    };
    let around = run.ancestors().take_while(|outer| !outer.is("w:p"));
    Some(around.fold(Pending::default(), Pending::and))
}

impl Editor {
    pub(super) fn import_comments<'s>(
        &mut self,
        import: &mut Import<'s>,
        ranges: &Ranges<'s>,
        wanted: Comments,
    ) -> Result<()> {
        let source = import.source;
        let mut known = if import.origin != Origin::Stranger {
            known_threads(&self.document)
        } else {
            Known::default()
        };
        let mut surplus = FxHashSet::default();
        for thread in source.comment_threads() {
            let anchor =
                import.locate(&self.document, ranges, RangeKind::Comment, thread.root.id());
            let first = anchor.as_ref().map(|anchor| match anchor {
                Anchor::Offsets([(paragraph, _), _]) | Anchor::Words(paragraph, _) => {
                    paragraph.mark
                }
                Anchor::Nodes(first, _) if self.node(*first).is("w:p") => *first,
                Anchor::Nodes(first, _) => {
                    self.node(*first).host().map_or(*first, |host| host.id())
                }
            });
            let markers = ranges.markers(RangeKind::Comment, thread.root.id());
            let start = first.map(|first| mark_of(&self.document, first));
            let twin = match (
                known
                    .get_mut(&(saying(source, &thread.root), start))
                    .and_then(Vec::pop),
                anchor.zip(first),
            ) {
                (Some(twin), _) => {
                    self.take_in_insertions(import, markers, &twin);
                    twin
                }
                (None, Some((anchor, first))) if allows_comments(self.node(first)) => {
                    let is_by_offsets = matches!(anchor, Anchor::Offsets(_));
                    let id = self.import_comment(import, &thread.root, |editor, blocks| {
                        editor.add_whole_comment(anchor, blocks)
                    })?;
                    for (marker, side) in markers.into_iter().zip([Side::Before, Side::After]) {
                        let next =
                            marker.and_then(|own| content_beside(source.node(own), Side::After));
                        if is_by_offsets && next.is_some_and(|own| !View::Final.shows(own)) {
                            self.move_before_deletions(&id.to_string(), side);
                        }
                    }
                    if import.origin == Origin::Copy {
                        self.start_after_rivals(&id.to_string(), thread.root.author());
                    }
                    Unmatched {
                        root: id.to_string(),
                        is_resolved: false,
                        replies: Vec::new(),
                    }
                }
                (None, None) if import.is_partial => continue,
                (None, _) => {
                    self.warnings.add(Warn::CommentRemoved, "A comment in the other document is anchored in no text that Word shows, and was left out.");
                    continue;
                }
            };
            surplus.extend(self.complete_thread(import, &thread, twin, wanted)?);
        }
        if wanted == Comments::Revised {
            // One that the source has in another paragraph has come over again, and is not lost.
            let threads = source.comment_threads();
            let kept: FxHashSet<Saying> = threads
                .iter()
                .map(|own| saying(source, &own.root))
                .collect();
            let moved = known.extract_if(|(said, _), _| kept.contains(said));
            self.remove_comments(
                moved
                    .flat_map(|(_, all)| all)
                    .map(|thread| thread.root)
                    .collect(),
            );
            surplus.extend(known.into_values().flatten().map(|thread| thread.root));
            for _ in 0..self.remove_comments(surplus) {
                self.warnings.add(Warn::CommentRemoved, "Comments that only the original has were left out. To keep them, send `comments: \"all\"`.");
            }
        }
        Ok(())
    }

    /// The text that both documents had does not show how far a comment reaches into what the source inserts.
    fn take_in_insertions(
        &mut self,
        import: &Import,
        markers: [Option<NodeId>; 2],
        twin: &Unmatched,
    ) {
        let replies = twin.replies.iter().map(|own| own.1.clone());
        let ids = Vec::from_iter([twin.root.clone()].into_iter().chain(replies));
        for (marker, [side, inwards]) in markers
            .into_iter()
            .zip([[Side::Before, Side::After], [Side::After, Side::Before]])
        {
            let inner = marker.and_then(|own| content_beside(import.source.node(own), inwards));
            let place = marker.and_then(|own| import.places.get(&own));
            if let Some(place) = place.filter(|own| self.node(**own).is_attached())
                && inner.is_some_and(|own| own.inserted.is_some())
            {
                self.move_comment_end(&ids, side, *place);
            }
        }
    }

    /// Gives `twin` the replies and the state of `thread`. Returns the ids of the replies that only `twin` has.
    fn complete_thread<'s>(
        &mut self,
        import: &mut Import<'s>,
        thread: &Thread<'s>,
        mut twin: Unmatched,
        wanted: Comments,
    ) -> Result<Vec<String>> {
        // A copy that merely lacks another reviewer's resolving does not open the thread again, but a new reply does.
        let is_behind =
            import.origin == Origin::Copy && twin.is_resolved && wanted == Comments::All;
        let mut is_changed = twin.is_resolved != thread.root.is_resolved() && !is_behind;
        for reply in &thread.replies {
            let said = saying(import.source, reply);
            match twin.replies.iter().position(|(known, _)| *known == said) {
                Some(index) => drop(twin.replies.remove(index)),
                None => {
                    self.import_comment(import, reply, |editor, blocks| {
                        editor.add_whole_reply(&twin.root, blocks).map(|(id, _)| id)
                    })?;
                    is_changed |= thread.root.is_resolved() || twin.is_resolved;
                }
            }
        }
        if is_changed {
            self.resolve_comment(&twin.root, thread.root.is_resolved())?;
        }
        Ok(twin.replies.into_iter().map(|(_, id)| id).collect())
    }

    /// Has `add` write a copy of a comment's blocks, in the name of its author.
    fn import_comment<'s>(
        &mut self,
        import: &mut Import<'s>,
        comment: &Comment<'s>,
        add: impl FnOnce(&mut Self, &[NodeId]) -> Result<i64>,
    ) -> Result<i64> {
        let root = self.document.ensure_part(PartKind::Comments)?;
        let blocks: Vec<NodeId> = items(comment.node)
            .map(|block| self.import(import, block, root))
            .collect::<Result<_>>()?;
        let commenter = Authorship {
            author: comment.author().to_owned(),
            moment: comment.moment().unwrap_or_default(),
            ..self.authorship.clone()
        };
        let id = self.as_author(commenter, |editor| add(editor, &blocks))?;
        if import.origin == Origin::Stranger {
            self.mark_comment_inserted(id);
        }
        Ok(id)
    }
}
