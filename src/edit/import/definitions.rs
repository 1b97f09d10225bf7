//! The styles and lists of imported content. A style of the same name is this document's own; the rest are copied.

use crate::document::view::{Pending, View};
use crate::edit::properties::plain;
use crate::xml::NodeId;
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::own_look::OwnLook;
use super::{Import, Origin};
use crate::document::numbering::{LEVELS, Numbering};
use crate::document::styles::{Style, StyleKind, StyleSheet};
use crate::document::{Document, PartKind};
use crate::edit::Editor;
use crate::error::Result;
use crate::xml::{Element, Node};

/// Each map leads from the source's id to the one here.
pub struct Definitions<'s> {
    source_styles: StyleSheet<'s>,
    numbering: Numbering<'s>,
    styles: FxHashMap<&'s str, String>,
    /// The styles that both documents have.
    shared: FxHashSet<&'s str>,
    lists: FxHashMap<i64, i64>,
    /// The source's lists that were here already, until they are first used.
    recognised: FxHashSet<i64>,
    abstracts: FxHashMap<i64, i64>,
    /// The source's styles take the place of their twins.
    overrules: bool,
    pub own_look: Option<OwnLook<'s>>,
}

/// Ids are translated with Word's language, and names are not.
fn identity(style: Style) -> (StyleKind, String) {
    (style.kind(), style.name().to_lowercase())
}

/// The text of each paragraph that names a list, and the name of each style that does, with that list.
fn list_items(document: &Document) -> impl Iterator<Item = (String, i64)> {
    let list = |owner: Node| owner.child("w:pPr")?.child("w:numPr")?.number_of("w:numId");
    let text = |paragraph: Node, view: View| -> String {
        let nodes = paragraph.descendants_where(|node| view.shows(Pending::default().and(node)));
        nodes
            .filter(|node| matches!(node.name(), "w:t" | "w:delText"))
            .map(Node::text)
            .collect()
    };
    let paragraphs = document.body().descendants_where(|node| !node.is("w:p"));
    let items = paragraphs.filter_map(move |paragraph| {
        let list = list(paragraph)?;
        let old = Some(text(paragraph, View::Original)).filter(|own| !own.is_empty());
        Some((old.unwrap_or_else(|| text(paragraph, View::Markup)), list))
    });
    let styles = document.style_sheet().all();
    items.chain(styles.filter_map(move |style| Some((identity(style).1, list(style.0)?))))
}

/// Whether two lists label alike at each level that both define. An edit may have given one of them deeper levels.
fn label_alike(lists: [(&Numbering, i64); 2]) -> bool {
    let is_alike = |level: u8| {
        let [one, other] = lists.map(|(numbering, list)| {
            let own = numbering.level(list, level)?;
            Some((
                ["w:numFmt", "w:lvlText", "w:start"].map(|name| own.value_of(name)),
                numbering.start_override(list, level),
            ))
        });
        one == other || level > 0 && (one.is_none() || other.is_none())
    };
    (0..LEVELS as u8).all(is_alike)
}

impl<'s> Definitions<'s> {
    pub fn new(source: &'s Document, target: &Document, origin: Origin) -> Self {
        let own: FxHashMap<_, _> = target
            .style_sheet()
            .all()
            .map(|style| (identity(style), style))
            .collect();
        let mut definitions = Definitions {
            source_styles: source.style_sheet(),
            numbering: Numbering::new(source),
            styles: FxHashMap::default(),
            shared: FxHashSet::default(),
            lists: FxHashMap::from_iter([(0, 0)]),
            recognised: FxHashSet::default(),
            abstracts: FxHashMap::default(),
            overrules: false,
            own_look: None,
        };
        for style in source.style_sheet().all() {
            let id = style.id();
            if let Some(&twin) = own.get(&identity(style)) {
                definitions.styles.insert(id, twin.id().to_owned());
                definitions.shared.insert(id);
            }
        }
        if origin != Origin::Stranger {
            definitions.recognise_lists(source, target, origin);
        }
        definitions
    }

    /// `copies` are those that an earlier source with the same styles has left here.
    pub fn keep(&mut self, look: OwnLook<'s>, copies: &FxHashMap<String, String>) {
        for &id in &look.apart {
            self.shared.remove(id);
            self.styles.remove(id);
            self.styles
                .extend(copies.get(id).map(|own| (id, own.clone())));
        }
        self.own_look = Some(look);
    }

    pub fn style_ids(&self) -> FxHashMap<String, String> {
        self.styles
            .iter()
            .map(|(id, own)| ((*id).to_owned(), own.clone()))
            .collect()
    }

    /// The id here of a style that both documents had.
    pub fn twin_of(&self, id: &str) -> Option<&str> {
        self.shared.contains(id).then(|| &*self.styles[id])
    }

    /// Word renumbers lists when it saves, so a list is known by its items first, and by its id second.
    fn recognise_lists(&mut self, source: &Document, target: &Document, origin: Origin) {
        let (own_items, own): (FxHashMap<_, _>, _) =
            (list_items(target).collect(), Numbering::new(target));
        let mut votes: FxHashMap<(i64, i64), usize> =
            self.numbering.ids().map(|id| ((id, id), 0)).collect();
        let in_use: FxHashSet<i64> = own_items.values().copied().collect();
        for (text, list) in list_items(source) {
            // Two reviewers who each start a list give it the same id.
            if origin == Origin::Copy
                && in_use.contains(&list)
                && votes.get(&(list, list)) == Some(&0)
            {
                votes.remove(&(list, list));
            }
            if let Some(&twin) = own_items.get(&text) {
                *votes.entry((list, twin)).or_default() += 1;
            }
        }
        let mut votes = Vec::from_iter(votes);
        votes.sort_by_key(|&((list, twin), count)| (Reverse(count), list != twin, list, twin));
        let mut taken = FxHashSet::default();
        let abstract_id =
            |numbering: &Numbering, list| numbering.definition(list)?.number("w:abstractNumId");
        for ((list, twin), _) in votes {
            if !self.lists.contains_key(&list)
                && label_alike([(&self.numbering, list), (&own, twin)])
                && taken.insert(twin)
            {
                self.lists.insert(list, twin);
                self.recognised.insert(list);
                self.abstracts
                    .extend(abstract_id(&self.numbering, list).zip(abstract_id(&own, twin)));
            }
        }
    }
}

impl<'s> Import<'s> {
    /// Whether a reference to a style or a list in the source means just what `own` means here.
    pub fn means_the_same(&self, reference: Node, own: Node) -> bool {
        let known = &self.definitions;
        match (reference.name(), reference.val().unwrap_or("")) {
            ("w:numId", _) => {
                reference
                    .number("w:val")
                    .and_then(|list| known.lists.get(&list).copied())
                    == own.number("w:val")
            }
            (_, id) => known.styles.get(id).map(String::as_str) == own.val(),
        }
    }

    /// The styles and then the defaults that both documents have: each one in `target`, with the source's.
    pub fn twin_definitions(&self, target: &Document) -> Vec<(NodeId, Node<'s>)> {
        let (known, own) = (&self.definitions, target.style_sheet());
        let styles = known
            .source_styles
            .all()
            .filter(|style| known.shared.contains(style.id()));
        let styles =
            styles.filter_map(|style| Some((own.get(&known.styles[style.id()])?.0.id(), style.0)));
        let defaults = own
            .default_holders()
            .into_iter()
            .zip(known.source_styles.default_holders());
        let defaults = defaults.filter_map(|(own, theirs)| Some((own?.id(), theirs?)));
        styles.chain(defaults).collect()
    }
}

impl Editor {
    pub(super) fn import_style(&mut self, import: &mut Import, id: &str) -> Result<String> {
        let known = &mut import.definitions;
        let Some(style) = known.source_styles.get(id) else {
            return Ok(id.to_owned());
        };
        if let Some(own) = known.styles.get(id) {
            return Ok(own.clone());
        }
        // The edit itself may have added it since the import began.
        if let Some(twin) = self
            .document
            .style_sheet()
            .find(style.kind(), style.name())
            .filter(|own| {
                identity(*own) == identity(style)
                    && known
                        .own_look
                        .as_ref()
                        .is_none_or(|look| !look.apart.contains(id))
            })
        {
            return Ok(twin.id().to_owned());
        }
        // Noted first, since styles refer to each other.
        let own = self.document.style_sheet().unused_id(id);
        known.styles.insert(style.id(), own.clone());
        let definition = match &known.own_look {
            Some(look) => look.definition(style, &self.document.style_sheet()),
            None => style.0.to_element(),
        };
        let root = self.document.ensure_part(PartKind::Styles)?;
        let mut copy = self.imported(import, definition, style.0.id().tree, root)?;
        copy.unset(&["w:default"]);
        let copy = self.document.add(root, &copy.with("w:styleId", &own));
        self.renumber_revisions(copy);
        Ok(own)
    }

    /// Gives a list here the levels that only the source's version of it defines.
    fn import_levels(&mut self, import: &mut Import, list: i64, own: i64) -> Result<()> {
        for level in 0..LEVELS as u8 {
            let here = Numbering::new(&self.document);
            let holder = here
                .definition(own)
                .map(Node::id)
                .filter(|_| here.level(own, level).is_none());
            if let Some((holder, theirs)) =
                holder.zip(import.definitions.numbering.level(list, level))
            {
                let element =
                    self.imported(import, theirs.to_element(), theirs.id().tree, holder)?;
                self.document.add(holder, &element);
            }
        }
        Ok(())
    }

    pub fn import_list(&mut self, import: &mut Import, list: i64) -> Result<i64> {
        let known = &mut import.definitions;
        if let Some(&own) = known.lists.get(&list) {
            if known.recognised.remove(&list) {
                self.import_levels(import, list, own)?;
            }
            return Ok(own);
        }
        let Some((instance, definition)) = known
            .numbering
            .instance(list)
            .zip(known.numbering.definition(list))
        else {
            return Ok(0);
        };
        let (root, part) = (
            self.document.ensure_part(PartKind::Numbering)?,
            instance.id().tree,
        );
        let key = definition.number("w:abstractNumId").unwrap_or(0);
        let is_known = known.abstracts.contains_key(&key);
        let abstract_id = *known
            .abstracts
            .entry(key)
            .or_insert_with(|| self.add_definition(root, Vec::new()));
        let (own, added) = self.add_instance(
            root,
            Element::new("w:num").with_child(Element::valued("w:abstractNumId", abstract_id)),
        );
        known.lists.insert(list, own);
        let holder = Numbering::new(&self.document)
            .definition_by_id(abstract_id)
            .map(Node::id)
            .filter(|_| !is_known);
        let levels = definition
            .children_named("w:lvl")
            .filter_map(|level| Some((level, holder?)));
        for (node, parent) in levels.chain(
            instance
                .children_named("w:lvlOverride")
                .map(|node| (node, added)),
        ) {
            let mut element = node.to_element();
            // A style belongs to one list, and this document's own keeps the list that it has.
            if node.value_of("w:pStyle").is_some_and(|style| {
                import.definitions.shared.contains(style) && !import.definitions.overrules
            }) {
                element.remove(&["w:pStyle"]);
            }
            let element = self.imported(import, element, part, root)?;
            self.document.add(parent, &element);
        }
        Ok(own)
    }

    /// Gives this document each of the source's styles, in place of any of the same name, and its defaults.
    pub fn take_styles(&mut self, import: &mut Import) -> Result<()> {
        import.definitions.overrules = true;
        let root = self.document.ensure_part(PartKind::Styles)?;
        if import.definitions.source_styles.default_holders() != [None; 2] {
            let defaults = self.document.ensure(root, "w:docDefaults");
            ["w:rPrDefault", "w:pPrDefault"]
                .into_iter()
                .for_each(|name| _ = self.document.ensure(defaults, name));
        }
        let (styles, defaults): (Vec<_>, Vec<_>) = import
            .twin_definitions(&self.document)
            .into_iter()
            .partition(|(_, theirs)| theirs.is("w:style"));
        for (own, theirs) in styles {
            let part = theirs.id().tree;
            for name in ["w:pPr", "w:rPr"] {
                let wanted = self.imported(import, plain(theirs.child(name), name), part, root)?;
                self.update_style(own, name, |own| *own = wanted);
            }
            for name in [
                "w:basedOn",
                "w:next",
                "w:tblPr",
                "w:trPr",
                "w:tcPr",
                "w:tblStylePr",
            ] {
                let wanted = theirs
                    .children_named(name)
                    .map(|child| self.imported(import, child.to_element(), part, root));
                let wanted: Vec<Element> = wanted.collect::<Result<_>>()?;
                self.redefine_style(own, name, &wanted);
            }
        }
        for style in import
            .definitions
            .source_styles
            .all()
            .filter(|own| own.kind() != StyleKind::Numbering)
        {
            self.import_style(import, style.id())?;
        }
        for ((own, theirs), name) in defaults
            .into_iter()
            .flat_map(|pair| [(pair, "w:pPr"), (pair, "w:rPr")])
        {
            let wanted = self.imported(
                import,
                plain(theirs.child(name), name),
                theirs.id().tree,
                root,
            )?;
            self.set_defaults(own, name, wanted)?;
        }
        Ok(())
    }

    /// Gives this document the source's fonts and colours, which its styles may name.
    pub fn take_theme(&mut self, import: &mut Import) -> Result<()> {
        let (source, main) = (&import.source.package, self.document.main_name().to_owned());
        let Some(theirs) = source
            .related(import.source.main_name(), "theme")
            .into_iter()
            .next()
        else {
            return Ok(());
        };
        let own = self
            .document
            .package
            .relationships(&main)
            .filter(|own| own.kind() == "theme");
        let own: Vec<_> = own
            .map(|own| {
                (
                    own.node.id(),
                    own.part()
                        .and_then(|part| self.document.package.checksum(&part)),
                )
            })
            .collect();
        if own
            .iter()
            .any(|(_, checksum)| *checksum == source.checksum(&theirs))
            || import.source.is_strict() != self.document.is_strict()
        {
            return Ok(());
        }
        if !own.is_empty() {
            self.untracked_effect("The document has the template's theme");
        }
        self.document
            .release(&Vec::from_iter(own.into_iter().map(|(node, _)| node)))?;
        let kind = self.document.relationship_type("theme");
        let copy = self
            .document
            .package
            .copy_part(source, &theirs, &mut import.parts)?;
        self.document
            .package
            .relate(&main, &kind, &copy, false)
            .map(drop)
    }
}
