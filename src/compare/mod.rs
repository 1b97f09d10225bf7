//! Finding how two versions of a document differ, and applying one version's changes to another.
//!
//! `redline` finds edits: it aligns blocks, rows and cells by their text, then the words of each pair of paragraphs,
//! and edits only the original, so whatever is the same stays as it was. `overlay` applies the edits of a marked
//! document, each under its own author. Combining copies and reading a returned draft are made of the two.

mod alignment;
mod bookmarks;
mod combine;
mod definitions;
mod following;
mod forgeries;
mod items;
mod numbers;
mod overlay;
mod paragraphs;
mod profile;
mod regrouping;
mod returned;
mod sections;
mod tokens;
mod trial;
mod verdicts;
mod words;

use rustc_hash::FxHashSet;
use serde::Deserialize;

pub use combine::{Conflict, Reviewed, Version, combine};
pub use returned::{counter, returned};
pub use verdicts::Fate;

use crate::document::Document;
use crate::edit::import::{Comments, Import, Origin};
use crate::edit::revisions::recorder::Recorder;
use crate::edit::{Authorship, Editor};
use crate::error::Result;
use crate::warning::Warnings;
use crate::xml::NodeId;
use sections::Shown;

/// A kind of difference that a caller can leave unmarked.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Formatting,
    Whitespace,
    Case,
    Fields,
    Headers,
}

#[derive(Clone, Copy, Default)]
pub struct Options<'o> {
    pub comments: Comments,
    pub ignored: &'o [Aspect],
    /// The document that became the revised one when its changes were rejected.
    pub marked: Option<&'o Document>,
}

struct Comparison<'r> {
    recorder: Recorder<'r>,
    /// From the revised document.
    import: Import<'r>,
    ignored: &'r [Aspect],
    marked: Option<&'r Document>,
    /// Those of the original, and those of the revised document.
    targets: [bookmarks::Targets; 2],
    /// Headers, footers and notes, which more than one place can lead to.
    compared: FxHashSet<NodeId>,
}

/// Neither document has pending changes.
pub fn redline(
    original: &Document,
    revised: &Document,
    authorship: Authorship,
    options: Options,
) -> Result<(Document, Warnings)> {
    let mut editor = Editor::new(original, authorship);
    let mut comparison = Comparison {
        recorder: Recorder {
            editor: &mut editor,
        },
        import: Import::new(revised, original, Origin::Revision, &[]),
        ignored: options.ignored,
        marked: options.marked,
        targets: bookmarks::targets(original, revised),
        compared: FxHashSet::default(),
    };
    comparison.items(original.body().id(), revised.body())?;
    comparison.sections(&Shown::of(original))?;
    comparison.definitions()?;
    if comparison.ignores(Aspect::Formatting) {
        comparison.numbers()?;
    }
    comparison.recorder.part_shared_fields();
    comparison
        .recorder
        .editor
        .import_anchors(&mut comparison.import, options.comments)?;
    editor.finish()
}

impl Comparison<'_> {
    fn ignores(&self, aspect: Aspect) -> bool {
        self.ignored.contains(&aspect)
    }
}
