//! Whole documents, one after another, each in sections of its own. The cost of adding one does not grow with those before it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::own_look::{LookKey, OwnLook, look_key};
use super::{Comments, Import, Origin};
use crate::document::Document;
use crate::document::blocks::{Side, items};
use crate::document::section::{Pages, Slot, section_break};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::error::Result;
use crate::resolve::format::LineSpacing;
use crate::resolve::styles::Styles;
use crate::units::Unit;
use crate::xml::{Element, Node, NodeId};

/// What has been bound so far.
#[derive(Default)]
pub struct Binding {
    pub count: usize,
    has_footnotes: bool,
    /// The paragraph that can end the latest section.
    last: Option<NodeId>,
    /// The reference to each header and footer, by a digest of its content.
    stories: FxHashMap<u64, Element>,
    /// The slots in which some section shows a story, which later ones would inherit.
    shown: Vec<Slot>,
    first_look: Option<LookKey>,
    /// For each other look, the ids that its styles have here.
    copied_styles: FxHashMap<LookKey, FxHashMap<String, String>>,
}

fn digest(source: &Document, story: Option<Node>, slot: Slot) -> u64 {
    let part = |node: Node, id: &str| {
        let own = source.package.relationship(node.id().tree, id)?;
        Some((
            own.target().to_owned(),
            own.part().and_then(|name| source.package.checksum(&name)),
        ))
    };
    let described = |node: Node| {
        let attributes = node
            .attributes()
            .filter(|(name, _)| !crate::document::wml::is_incidental(name));
        let attributes = attributes.map(|(name, value)| {
            (
                name,
                value,
                crate::document::wml::is_relationship(name).then(|| part(node, value)),
            )
        });
        crate::text::diff::hash((
            node.name(),
            node.text(),
            node.children().count(),
            Vec::from_iter(attributes),
        ))
    };
    crate::text::diff::hash((
        slot.reference_name(),
        slot.pages.name(),
        Vec::from_iter(story.into_iter().flat_map(Node::descendants).map(described)),
    ))
}

/// How many footnotes each section cites. `None` stands for a last one that has no properties.
fn footnotes_by_section(document: &Document) -> FxHashMap<Option<NodeId>, usize> {
    let (mut counts, mut count) = (FxHashMap::default(), 0);
    if !document.may_contain("w:footnoteReference") {
        return counts;
    }
    let sections = document.sections(View::Final);
    for block in items(document.body()) {
        count += block
            .content()
            .filter(|own| own.is("w:footnoteReference"))
            .count();
        if let Some(section) = section_break(block).filter(|own| sections.contains(own)) {
            counts.insert(Some(section.id()), std::mem::take(&mut count));
        }
    }
    counts.insert(document.last_section().map(Node::id), count);
    counts
}

/// Makes a section's footnotes count on from the `earlier` ones of its own document, and not from the volume's.
fn restart_notes(setup: &mut Element, earlier: usize) {
    let known = setup.child("w:footnotePr").cloned();
    let mut notes = known.unwrap_or(Element::new("w:footnotePr"));
    if notes.child("w:numRestart").is_none() {
        if earlier > 0 && notes.child("w:numStart").is_none() {
            notes
                .children
                .push(Element::valued("w:numStart", earlier + 1));
        }
        notes
            .children
            .push(Element::valued("w:numRestart", "eachSect"));
    }
    setup.put(notes);
}

impl Editor {
    /// Adds a document to the end of this one, whose body `empty_body` has emptied before the first. Nothing is tracked.
    pub fn bind(&mut self, binding: &mut Binding, mut source: Document) -> Result<()> {
        binding.count += 1;
        let is_single = source.sections(View::Final).len() <= 1;
        if is_single {
            // A letter's "page 1 of 2" counts that letter's pages.
            source.rename_fields("NUMPAGES", "SECTIONPAGES");
        }
        if binding.count > 1 {
            source.restart_sequences();
        }
        let (source, body) = (&source, self.document.body().id());
        let (trailing, mut import) = (
            self.document.ensure(body, "w:sectPr"),
            Import::new(source, &self.document, Origin::Stranger, &[]),
        );
        let look = self.keep_look(binding, &mut import);
        let ending = self.node(trailing).to_element();
        match binding.last {
            Some(last) => {
                let properties = self.document.ensure(last, "w:pPr");
                self.document.add(properties, &ending);
            }
            None => self
                .children(body)
                .into_iter()
                .filter(|own| *own != trailing)
                .for_each(|own| self.detach(own)),
        }
        let blocks =
            self.import_blocks(&mut import, &Vec::from_iter(source.body().children()), body)?;
        blocks
            .iter()
            .for_each(|(_, copy)| self.put_beside(*copy, trailing, Side::Before));
        // A style's list would count on from the document before.
        self.number_afresh(&mut import, |_| true)?;
        if import
            .definitions
            .own_look
            .as_ref()
            .is_some_and(OwnLook::outranks_tables)
        {
            self.keep_spacing_in_tables(&import);
        }
        let mut sections: Vec<Option<Node>> =
            source.sections(View::Final).into_iter().map(Some).collect();
        sections.extend(source.last_section().is_none().then_some(None));
        let (counts, mut earlier) = (footnotes_by_section(source), 0);
        for (index, section) in sections.into_iter().enumerate() {
            let mut setup = self.bound_section(binding, &mut import, section, index)?;
            let count = counts.get(&section.map(Node::id)).copied().unwrap_or(0);
            if count > 0 && binding.has_footnotes {
                restart_notes(&mut setup, earlier);
            }
            earlier += count;
            let holder = section
                .and_then(Node::host)
                .and_then(|own| import.counterparts.get(&own.id()).copied());
            let holder = match holder {
                Some(own) => {
                    let properties = self.document.ensure(own, "w:pPr");
                    self.document.ensure(properties, "w:sectPr")
                }
                None => {
                    self.children(trailing)
                        .into_iter()
                        .for_each(|own| self.detach(own));
                    trailing
                }
            };
            setup
                .children
                .iter()
                .for_each(|own| _ = self.document.add(holder, own));
        }
        binding.has_footnotes |= earlier > 0;
        let last = blocks
            .last()
            .map(|(_, copy)| *copy)
            .filter(|own| self.node(*own).is("w:p") && section_break(self.node(*own)).is_none());
        binding.last = Some(last.unwrap_or_else(|| {
            let paragraph = self.build(body, &Element::new("w:p"));
            self.put_beside(paragraph, trailing, Side::Before);
            paragraph
        }));
        self.import_anchors(&mut import, Comments::All)?;
        binding
            .copied_styles
            .extend(look.map(|key| (key, import.definitions.style_ids())));
        Ok(())
    }

    /// The first document has lent this one its styles. Another keeps its own, where they differ.
    fn keep_look(&self, binding: &mut Binding, import: &mut Import) -> Option<LookKey> {
        let key = look_key(import.source);
        if *binding.first_look.get_or_insert(key) == key {
            return None;
        }
        let look = OwnLook::new(import.source, &self.document);
        import
            .definitions
            .keep(look, binding.copied_styles.entry(key).or_default());
        Some(key)
    }

    /// Gives the paragraphs of styled tables the spacing that they had.
    fn keep_spacing_in_tables(&mut self, import: &Import) {
        let (source, styles) = (import.source, Styles::new(import.source));
        let is_in_styled_table = |own: &Node| {
            own.is("w:p")
                && own
                    .ancestor("w:tbl")
                    .is_some_and(|table| View::Final.style_id(table).is_some())
        };
        for paragraph in source.body().content().filter(is_in_styled_table) {
            let Some(&copy) = import.counterparts.get(&paragraph.id()) else {
                continue;
            };
            let format = styles.paragraph(paragraph, View::Final);
            let twips = |points: f32| Unit::Twip.count(points);
            let (line, rule) = match format.line_spacing {
                LineSpacing::Multiple(lines) => (lines * 12.0, "auto"),
                LineSpacing::Exact(points) => (points, "exact"),
                LineSpacing::AtLeast(points) => (points, "atLeast"),
            };
            let spacing = Element::new("w:spacing")
                .with("w:before", twips(format.space_before))
                .with("w:after", twips(format.space_after))
                .with("w:line", twips(line))
                .with("w:lineRule", rule);
            self.update_properties(copy, |own| own.put(spacing));
        }
    }

    /// The setup of the source's section at `index`, with references to the headers and footers that it shows.
    fn bound_section(
        &mut self,
        binding: &mut Binding,
        import: &mut Import,
        section: Option<Node>,
        index: usize,
    ) -> Result<Element> {
        let (source, body) = (import.source, self.document.body().id());
        let mut setup = self.imported(
            import,
            plain(section, "w:sectPr"),
            source.body().id().tree,
            body,
        )?;
        if index == 0 {
            let mut numbers = setup
                .child("w:pgNumType")
                .cloned()
                .unwrap_or(Element::new("w:pgNumType"));
            numbers.set(
                "w:start",
                numbers.attribute("w:start").unwrap_or("1").to_owned(),
            );
            setup.put(numbers);
            setup
                .children
                .retain(|own| own.name != "w:type" || own.attribute("w:val") == Some("oddPage"));
        }
        let has_even_pages = [&self.document, source].map(|own| own.setting("w:evenAndOddHeaders"));
        for slot in Slot::all().filter(|slot| slot.pages != Pages::Even || has_even_pages[0]) {
            let pages = if slot.pages == Pages::Even && !has_even_pages[1] {
                Pages::Default
            } else {
                slot.pages
            };
            let story = source
                .stories(View::Final, Slot { pages, ..slot })
                .nth(index)
                .and_then(|(_, own)| own)
                .map(|own| source.node(own));
            if !binding.shown.contains(&slot) {
                if story.is_none() {
                    continue;
                }
                binding.shown.push(slot);
            }
            let key = digest(source, story, slot);
            if let Entry::Vacant(place) = binding.stories.entry(key) {
                let root = self.document.add_part(slot.kind)?;
                let mut blocks = self.import_without_sections(
                    import,
                    &Vec::from_iter(story.into_iter().flat_map(Node::children)),
                    root,
                )?;
                blocks.extend(
                    blocks
                        .is_empty()
                        .then(|| self.build(root, &Element::new("w:p"))),
                );
                blocks.into_iter().for_each(|own| self.append(own, root));
                place.insert(self.story_reference(slot, root));
            }
            setup.children.push(binding.stories[&key].clone());
        }
        Ok(setup)
    }
}
