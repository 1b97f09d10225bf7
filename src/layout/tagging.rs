//! Building the structure while blocks are read: which element the next block goes in, and which lists are open.

use rustc_hash::FxHashMap;

use super::structure::{Element, ElementId, Role, Structure};
use crate::content::ListItem;
use crate::document::Document;
use crate::document::numerals::Numeral;
use crate::xml::NodeId;

pub struct Tagger {
    pub structure: Structure,
    place: Place,
    /// The element that each comment thread is read in.
    pub threads: FxHashMap<usize, ElementId>,
}

/// Where blocks go.
#[derive(Default)]
pub struct Place {
    parent: Option<ElementId>,
    /// From the outermost.
    lists: Vec<OpenList>,
}

struct OpenList {
    kind: ListItem,
    list: ElementId,
    /// That of its latest item.
    body: ElementId,
}

impl Tagger {
    pub fn new(document: &Document) -> Self {
        Tagger {
            structure: Structure::new(document.metadata().language.as_deref()),
            place: Place::default(),
            threads: FxHashMap::default(),
        }
    }

    pub fn add(&mut self, parent: Option<ElementId>, role: Role) -> ElementId {
        let paragraph = parent.and_then(|parent| self.structure[parent].paragraph);
        self.structure.push(Element {
            role,
            parent,
            paragraph,
        })
    }

    pub fn parent(&self) -> Option<ElementId> {
        self.place.parent
    }

    /// Adds an element where blocks go, and leaves the lists there open.
    pub fn aside(&mut self, role: Role) -> ElementId {
        self.add(self.place.parent, role)
    }

    /// Adds a block that is no list item.
    pub fn block(&mut self, role: Role) -> ElementId {
        self.place.lists.clear();
        self.aside(role)
    }

    /// Adds an item to the list that it belongs in, and returns its label and its body.
    pub fn item(
        &mut self,
        mark: NodeId,
        kind: ListItem,
        numeral: impl FnOnce() -> Numeral,
    ) -> [ElementId; 2] {
        let lists = &mut self.place.lists;
        lists.retain(|open| open.kind.level < kind.level || open.kind == kind);
        let list = match lists.pop_if(|open| open.kind == kind) {
            Some(open) => open.list,
            None => {
                let parent = lists.last().map(|open| open.body).or(self.place.parent);
                self.add(parent, Role::List(numeral()))
            }
        };
        let item = self.add(Some(list), Role::Item);
        self.structure[item].paragraph = Some(mark);
        let [label, body] = [Role::Label, Role::ItemBody].map(|role| self.add(Some(item), role));
        self.place.lists.push(OpenList { kind, list, body });
        [label, body]
    }

    /// Blocks go in `parent` until `leave` is given what this returns.
    pub fn enter(&mut self, parent: Option<ElementId>) -> Place {
        let inner = Place {
            parent,
            lists: Vec::new(),
        };
        std::mem::replace(&mut self.place, inner)
    }

    pub fn leave(&mut self, outer: Place) {
        self.place = outer;
    }
}
