//! Filling a template. Each story is planned whole before it is edited, so a value is never read as a tag.
//!
//! `story` reads the tags, `sections` pairs them, `program` nests them, and `plan` runs that. `units` and `words` then
//! make the story so, through the primitives of `edit`, which is why a fill can be tracked.

mod controls;
mod expressions;
mod filters;
mod merge;
mod places;
mod plan;
mod program;
mod salutations;
mod sections;
mod story;
mod tags;
mod units;
mod values;
mod words;

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::view::View;
use crate::edit::Editor;
use crate::error::Result;
use crate::text::outline::{Item, Outline, Story};
use crate::warning::Warn;
use crate::xml::NodeId;
pub use places::{Place, mismatch, places};
use plan::Planner;
use story::Leaf;
use values::{Filling, Scope};
pub use values::{Values, loosely, number};

/// What a fill has used and done so far.
#[derive(Default)]
struct Ledger {
    /// The full names of values. That of a group or a list stands for all that is in it.
    used: FxHashSet<String>,
    /// The names that conditions and loops wanted, and that have no value.
    unset: BTreeSet<String>,
    /// What looks like a blank, and came from a value.
    given: FxHashSet<String>,
    sections: usize,
    repetitions: usize,
    bytes: usize,
    /// Some value is named by the id of its place.
    has_ids: bool,
}

impl Ledger {
    /// Returns the bytes of all the values so far.
    fn note(&mut self, filling: &Filling) -> usize {
        if let Filling::Text(text) | Filling::Markdown(text) = filling {
            self.bytes += text.len();
            self.given.extend(
                tags::tags(text)
                    .into_iter()
                    .map(|tag| text[tag.range].to_owned()),
            );
        }
        self.bytes
    }
}

struct Filler<'e> {
    editor: &'e mut Editor,
    ledger: Ledger,
    outermost: Scope,
    /// Those of paragraphs, live things and stories, where they may not be the outermost.
    scopes: FxHashMap<NodeId, Scope>,
    /// That of each item of a repeating section that has a list.
    repetitions: FxHashMap<NodeId, Scope>,
    /// The stories that are yet to be filled. A note or a text box has the scope of its anchor.
    stories: Vec<(NodeId, Scope)>,
    has_addresses: bool,
    marks: Vec<NodeId>,
    count: usize,
}

pub struct Filled {
    /// Of places and sections.
    pub count: usize,
    /// The paragraphs that changed.
    pub marks: Vec<NodeId>,
    /// Each by its name, or else by its id.
    pub unfilled: Vec<String>,
    pub unused: Vec<String>,
    /// Some value had a place.
    pub is_matched: bool,
}

impl Filler<'_> {
    fn changed(&mut self, mark: NodeId, count: usize) {
        self.count += count;
        self.marks.push(mark);
    }

    fn repetition_at(&self, node: NodeId) -> Option<Scope> {
        let mut around = self
            .editor
            .node(node)
            .ancestors()
            .take_while(|_| !self.repetitions.is_empty());
        around
            .find_map(|outer| self.repetitions.get(&outer.id()))
            .cloned()
    }

    fn scope_at(&self, node: NodeId) -> Scope {
        let own = self.editor.node(node);
        let inner = own
            .control()
            .filter(|own| !own.is_inline())
            .and_then(|_| own.first_paragraph());
        let mut around = inner.into_iter().chain([own]).chain(own.ancestors());
        around
            .find_map(|outer| {
                self.scopes
                    .get(&outer.id())
                    .or(self.repetitions.get(&outer.id()))
            })
            .unwrap_or(&self.outermost)
            .clone()
    }

    fn story(&mut self, story: NodeId, scope: &Scope, lists: &BTreeSet<String>) -> Result<()> {
        let (leaves, mut ledger) = (
            story::leaves(&self.editor.document, story),
            std::mem::take(&mut self.ledger),
        );
        let repetition = |leaf: &Leaf| self.repetition_at(leaf.paragraph.mark);
        // A text box or a note in a repeated row has its item already.
        let lists = lists.iter().filter(|name| {
            scope.is_outermost()
                || scope
                    .get(name)
                    .is_none_or(|(own, _)| values::items(&own).is_some())
        });
        let sections = sections::sections(
            &self.editor.document,
            &leaves,
            &lists.cloned().collect(),
            |leaf| repetition(leaf).is_some(),
        )?;
        let mut planner = Planner {
            leaves: &leaves,
            sections: &sections,
            ledger: &mut ledger,
            repetition: &repetition,
            instances: Vec::new(),
            cut: None,
        };
        planner.run(&program::program(&leaves, &sections)?, scope)?;
        let instances = planner.instances;
        self.ledger = ledger;
        self.realise(story, 0, instances, &leaves).map(drop)
    }
}

pub fn fill(editor: &mut Editor, values: &Values) -> Result<Filled> {
    let (outline, outermost) = (
        Outline::of(&editor.document, View::Final),
        Scope::of(values),
    );
    let roots =
        outline
            .children(None)
            .filter_map(|position| match outline.entries[position].item {
                Item::Story(Story::Body | Story::Header | Story::Footer, root) => {
                    Some((root, outermost.clone()))
                }
                _ => None,
            });
    let has_ids = values
        .keys()
        .iter()
        .any(|key| key.starts_with("blank-") || key.starts_with("control-"));
    let (earlier, has_addresses) = (
        std::mem::take(&mut editor.warnings),
        places::has_addresses(&editor.document),
    );
    let mut filler = Filler {
        editor,
        ledger: Ledger {
            has_ids,
            ..Ledger::default()
        },
        stories: roots.collect(),
        outermost,
        scopes: FxHashMap::default(),
        repetitions: FxHashMap::default(),
        has_addresses,
        marks: Vec::new(),
        count: 0,
    };
    filler.repeating_sections()?;
    let (lists, mut done) = (values.lists(), FxHashSet::default());
    while !filler.stories.is_empty() {
        for (story, scope) in std::mem::take(&mut filler.stories)
            .into_iter()
            .filter(|(own, _)| done.insert(*own))
        {
            filler.story(story, &scope, &lists)?;
        }
    }
    filler.figures()?;
    filler.controls()?;
    filler.fields()?;
    let Filler {
        editor,
        ledger,
        mut marks,
        count,
        ..
    } = filler;
    // Whatever a section leaves out is meant to go, with all that is in it.
    let own = std::mem::replace(&mut editor.warnings, earlier);
    editor.warnings.extend(
        [
            Warn::ParagraphKept,
            Warn::LinkRemoved,
            Warn::FieldRemoved,
            Warn::ControlRemoved,
        ]
        .into_iter()
        .fold(own, |own, code| own.without(code)),
    );
    if !ledger.unset.is_empty() {
        let names = crate::error::excerpt(&Vec::from_iter(ledger.unset).join(", "), 600);
        editor.warnings.add(Warn::SectionUnset, format!("These have no value, so their conditions were false and their loops empty: {names}."));
    }
    marks.dedup();
    marks.retain(|mark| editor.document.attached(*mark).is_some());
    let (mut seen, left) = (FxHashSet::default(), places(&editor.document).into_iter());
    let left = left
        .filter(|own| own.looks_blank && !ledger.given.contains(&own.text))
        .map(|own| own.name.unwrap_or(own.id));
    let is_used = |name: &String| {
        name.match_indices('.')
            .map(|(dot, _)| &name[..dot])
            .chain([&**name])
            .any(|own| ledger.used.contains(own))
    };
    let names = values.names();
    Ok(Filled {
        count: count + ledger.sections,
        marks,
        unfilled: left.filter(|name| seen.insert(name.clone())).collect(),
        is_matched: names.iter().any(is_used)
            || names.is_empty() && ledger.sections > 0
            || count + ledger.repetitions > 0,
        unused: names.into_iter().filter(|name| !is_used(name)).collect(),
    })
}

/// The names of the places that a record has an empty value for.
pub fn emptied(template: &crate::document::Document, values: &Values) -> Vec<String> {
    let mut names = values.keys();
    names.retain(|own| values.text(own).is_some_and(|text| text.trim().is_empty()));
    if !names.is_empty() {
        let all = places(template).into_iter().filter(|own| own.looks_blank);
        let known = FxHashSet::from_iter(
            all.flat_map(|own| own.name.into_iter().chain([own.id]))
                .map(|own| own.to_lowercase()),
        );
        names.retain(|own| known.contains(&own.to_lowercase()));
    }
    names
}

/// Drops from a fill's `unfilled` those that later edits have filled or removed.
pub fn keep_unfilled(document: &crate::document::Document, unfilled: &mut Vec<String>) {
    if !unfilled.is_empty() {
        let left = FxHashSet::from_iter(
            places(document)
                .into_iter()
                .map(|own| own.name.unwrap_or(own.id)),
        );
        unfilled.retain(|own| left.contains(own));
    }
}
