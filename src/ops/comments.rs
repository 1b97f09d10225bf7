//! Operations on comments.

use crate::document::Document;
use crate::document::comments::Comment;
use crate::inspect::threads::said;
use crate::text::matcher::fold;
use serde::Deserialize;

use super::docket::AnnotationId;
use super::operation::{Operation, Outcome};
use crate::edit::{Anchor, Editor};
use crate::error::{Code, Result};
use crate::select::search::{find_once, scope};
use crate::select::selector::Selector;
use crate::select::target::Passage;

fn comment_outcome(id: impl ToString) -> Outcome {
    Outcome {
        count: 1,
        ids: vec![id.to_string()],
        ..Outcome::default()
    }
}

#[derive(Deserialize)]
pub struct AddComment {
    text: String,
    target: Option<Selector>,
    search: Option<String>,
}

impl Operation for AddComment {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let document = &editor.document;
        let anchor = match (
            &self.target,
            self.search.as_deref().filter(|search| !search.is_empty()),
        ) {
            (None, None) => {
                return Err(Code::InvalidArguments.error(
                    "`target` or `search` is needed",
                    "Say what the comment is about.",
                ));
            }
            (target, Some(search)) => {
                find_once(document, &scope(document, target.as_ref())?, search)
                    .map(|(paragraph, range)| Anchor::Words(paragraph, range))?
            }
            (Some(target), None) => {
                let target = target.resolve(document)?;
                let mut passages = target.passages(document);
                // A range cannot run into a text box.
                let story = |passage: &Passage| {
                    document
                        .node(passage.paragraph.mark)
                        .ancestor("w:txbxContent")
                        .map(|story| story.id())
                };
                let own = passages.first().and_then(story);
                passages.retain(|passage| story(passage) == own);
                match &passages[..] {
                    [] => {
                        return Err(
                            target.wrong_kind("something with text", "Send a paragraph's id.")
                        );
                    }
                    [Passage { paragraph, range }] => Anchor::Words(
                        paragraph.clone(),
                        range
                            .clone()
                            .unwrap_or(0..paragraph.summary(document).haystack.text.len()),
                    ),
                    [first, .., last] => {
                        Anchor::Nodes(first.paragraph.first(), last.paragraph.mark)
                    }
                }
            }
        };
        editor.add_comment(anchor, &self.text).map(comment_outcome)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplyComment {
    comment_id: AnnotationId,
    text: String,
}

impl Operation for ReplyComment {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        editor
            .reply_to_comment(&self.comment_id.to_string(), &self.text)
            .map(|(id, _)| comment_outcome(id))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResolveComment {
    comment_id: AnnotationId,
    resolved: Option<bool>,
}

impl Operation for ResolveComment {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        editor
            .resolve_comment(&self.comment_id.to_string(), self.resolved.unwrap_or(true))
            .map(comment_outcome)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeleteComment {
    comment_id: Option<AnnotationId>,
    author: Option<String>,
    text_contains: Option<String>,
    resolved: Option<bool>,
}

impl DeleteComment {
    /// The ids of the comments that fit every filter, other than replies that go with their thread.
    fn chosen(&self, document: &Document) -> Vec<String> {
        let lowered = |text: &str| fold(text.trim()).to_lowercase();
        let mut ids = Vec::new();
        for thread in document.comment_threads().iter().filter(|own| {
            self.resolved
                .is_none_or(|wanted| own.root.is_resolved() == wanted)
        }) {
            let fits = |comment: &&Comment| {
                self.comment_id
                    .as_ref()
                    .is_none_or(|id| id.to_string() == comment.id())
                    && self
                        .author
                        .as_ref()
                        .is_none_or(|name| lowered(name) == lowered(comment.author()))
                    && self.text_contains.as_ref().is_none_or(|words| {
                        lowered(&said(document, comment)).contains(&lowered(words))
                    })
            };
            let count = if fits(&&thread.root) { 1 } else { usize::MAX };
            ids.extend(
                thread
                    .comments()
                    .filter(fits)
                    .take(count)
                    .map(|own| own.id().to_owned()),
            );
        }
        ids
    }
}

impl Operation for DeleteComment {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let words = [&self.author, &self.text_contains];
        let has_filter = words.iter().any(|own| own.is_some()) || self.resolved.is_some();
        if let Some(id) = self.comment_id.as_ref().filter(|_| !has_filter) {
            return Ok(Outcome {
                count: editor.delete_comment(&id.to_string())?,
                ..comment_outcome(id)
            });
        }
        if !has_filter || words.into_iter().flatten().any(|own| own.trim().is_empty()) {
            return Err(Code::InvalidArguments.error(
                "`commentId` or a filter that is not empty is needed",
                "Say which comments to delete. To delete all, use sanitize with `properties: [\"comments\"]`.",
            ));
        }
        let ids = self.chosen(&editor.document);
        if ids.is_empty() {
            return Err(Code::NoMatch.error("no comment matches", "List them with read_comments."));
        }
        Ok(Outcome {
            count: editor.remove_comments(ids.iter().cloned().collect()),
            ids,
            ..Outcome::default()
        })
    }
}
