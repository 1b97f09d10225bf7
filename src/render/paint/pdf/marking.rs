//! Puts all that is painted on a page in marked content: an element's own, or an artifact.

use krilla::surface::Surface;
use krilla::tagging::{Artifact, ArtifactType, ContentTag, SpanTag};

use super::tags::Tags;
use crate::layout::display::{self, Tag};
use crate::layout::structure::ElementId;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Element(ElementId),
    Artifact(ArtifactType),
}

/// What the tags that have started and not ended come to.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub element: Option<ElementId>,
    /// All that is in an artifact is one too.
    pub artifact: Option<ArtifactType>,
}

#[derive(Default)]
pub struct Marker {
    scopes: Vec<Scope>,
    /// Marked content stays open until something else is painted, so a paragraph's lines share it.
    open: Option<Owner>,
}

impl Marker {
    pub fn scope(&self) -> Scope {
        self.scopes.last().copied().unwrap_or_default()
    }

    pub fn follow(&mut self, tag: Tag) {
        let mut scope = self.scope();
        match tag {
            Tag::Start(element) => scope.element = Some(element),
            Tag::Artifact(kind) => {
                scope.artifact.get_or_insert(match kind {
                    display::Artifact::Header => ArtifactType::Header,
                    display::Artifact::Footer => ArtifactType::Footer,
                    display::Artifact::Repeat => ArtifactType::PaginationOther,
                    display::Artifact::Leader => ArtifactType::Other,
                });
            }
            Tag::End => {
                self.scopes.pop();
                return;
            }
        }
        self.scopes.push(scope);
    }

    /// Comes before anything is painted.
    pub fn mark(&mut self, surface: &mut Surface, tags: &mut Tags, is_text: bool) {
        let Scope { element, artifact } = self.scope();
        let holder = element.filter(|element| {
            let role = &tags.structure[*element].role;
            role.is_illustration() || is_text && role.holds_text()
        });
        let owner = match (artifact, holder) {
            (None, Some(element)) => Owner::Element(element),
            (kind, _) => Owner::Artifact(kind.unwrap_or_default()),
        };
        if self.open == Some(owner) {
            return;
        }
        self.close(surface);
        self.open = Some(owner);
        match owner {
            Owner::Artifact(kind) => {
                surface.start_tagged(ContentTag::Artifact(Artifact::with_kind(kind)));
            }
            Owner::Element(element) => {
                let tag = match tags.structure[element].role.is_illustration() {
                    true => ContentTag::Other,
                    false => ContentTag::Span(SpanTag::empty()),
                };
                tags.add(element, surface.start_tagged(tag));
            }
        }
    }

    /// Marked content may not cross the start or the end of a clip, or the end of the page.
    pub fn close(&mut self, surface: &mut Surface) {
        if self.open.take().is_some() {
            surface.end_tagged();
        }
    }
}
