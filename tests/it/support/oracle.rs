//! Reading what a Word file holds without the product's help, so that two files can be told to mean the same.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

use super::docx::unzipped;

const MAIN: &str = "word/document.xml";

/// The kinds of relationship that mean nothing unless their part's markup uses them.
const USED_BY_MARKUP: [&str; 6] = ["hyperlink", "image", "chart", "header", "footer", "aFChunk"];

/// The structure, text, formatting and anchors of every story, whatever their run boundaries and ids.
///
/// A note, header or footer stands where it is cited, and a relationship as its target. Whatever nothing cites is
/// listed at the end.
pub fn content(bytes: &[u8]) -> String {
    let parts = unzipped(bytes).unwrap();
    let is_read =
        |name: &str| name.ends_with(".rels") || name.starts_with("word/") && name.ends_with(".xml");
    let trees = parts
        .iter()
        .filter(|(name, _)| is_read(name))
        .filter_map(|(name, bytes)| {
            Some((
                name.as_str(),
                Document::parse(str::from_utf8(bytes).ok()?).ok()?,
            ))
        });
    let package = Package {
        parts: &parts,
        trees: trees.collect(),
    };
    let mut description = package.story(MAIN, package.trees[MAIN].root_element());
    // A style that an edit added stays after a rejection, so only the default one is compared.
    // It counts with the defaults under it, since a tracked change of those is made in it.
    let is_base = |own: &Node| {
        own.tag_name().name().ends_with("PrDefault") || attribute(*own, "styleId") == Some("Normal")
    };
    let holders = package
        .trees
        .get("word/styles.xml")
        .into_iter()
        .flat_map(|own| own.descendants())
        .filter(is_base);
    let mut look = BTreeMap::new();
    for properties in holders
        .flat_map(|own| own.children())
        .filter(|own| own.tag_name().name().ends_with("Pr"))
    {
        for property in properties.descendants().skip(1) {
            let names = property
                .ancestors()
                .take_while(|own| *own != properties.parent().unwrap());
            let path = Vec::from_iter(names.map(|own| own.tag_name().name())).join(" in ");
            look.insert((path.clone(), ""), "");
            look.extend(
                property
                    .attributes()
                    .map(|own| ((path.clone(), own.name()), own.value())),
            );
        }
    }
    for ((path, name), value) in look {
        description += &format!(" {path}:{name}={value}");
    }
    for leftover in package.leftovers() {
        description += &format!("\nleft over: {leftover}");
    }
    description
}

/// Whether an edit made a control another kind, so that it can hold a link, say. Word has no revision for that.
pub fn changes_a_controls_kind(result: &serde_json::Value) -> bool {
    super::warning_codes(result).contains(&"CONTROL_CHANGED")
}

/// A description without its bookmarks and comments. Word has no revision for them, so no redline can move them.
pub fn without_anchors(content: &str) -> String {
    static ANCHOR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[(bookmark|comment)[^\]]*\]").unwrap());
    ANCHOR.replace_all(content, "").into_owned()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes()
        .find(|found| found.name() == name)
        .map(|found| found.value())
}

fn names_a_relationship(attribute: &roxmltree::Attribute) -> bool {
    attribute
        .namespace()
        .is_some_and(|uri| uri.ends_with("/relationships"))
}

fn is_between_blocks(marker: Node) -> bool {
    let mut outer = marker.ancestors().map(|node| node.tag_name().name());
    outer.find(|name| matches!(*name, "p" | "txbxContent")) != Some("p")
}

fn words(node: Node) -> String {
    node.descendants()
        .filter(Node::is_text)
        .filter_map(|text| text.text())
        .collect()
}

struct Relationship<'a> {
    id: &'a str,
    kind: &'a str,
    /// An address, or the name of a part.
    target: String,
    is_external: bool,
}

struct Package<'a> {
    parts: &'a BTreeMap<String, Vec<u8>>,
    trees: BTreeMap<&'a str, Document<'a>>,
}

impl Package<'_> {
    fn elements(&self, part: &str) -> impl Iterator<Item = Node<'_, '_>> + use<'_> {
        self.trees
            .get(part)
            .into_iter()
            .flat_map(|tree| tree.descendants())
            .filter(Node::is_element)
    }

    fn relationships(&self, part: &str) -> Vec<Relationship<'_>> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let listed = self.elements(&format!("{folder}_rels/{name}.rels")).skip(1);
        listed
            .map(|node| {
                let (target, is_external) = (
                    attribute(node, "Target").unwrap(),
                    attribute(node, "TargetMode") == Some("External"),
                );
                let mut path = Vec::new();
                for step in folder
                    .split('/')
                    .filter(|_| !target.starts_with('/'))
                    .chain(target.split('/'))
                {
                    match step {
                        "" => {}
                        ".." => _ = path.pop(),
                        _ => path.push(step),
                    }
                }
                Relationship {
                    id: attribute(node, "Id").unwrap(),
                    kind: attribute(node, "Type").unwrap().rsplit('/').next().unwrap(),
                    target: if is_external {
                        target.into()
                    } else {
                        path.join("/")
                    },
                    is_external,
                }
            })
            .collect()
    }

    /// An address, the content of a header or footer, or a digest of any other part.
    fn target(&self, part: &str, id: &str) -> String {
        let found = self
            .relationships(part)
            .into_iter()
            .find(|own| own.id == id);
        let Relationship {
            kind,
            target,
            is_external,
            ..
        } = found.unwrap_or_else(|| panic!("{part} has no relationship {id}"));
        if is_external {
            return target;
        }
        if matches!(kind, "header" | "footer") {
            let root = self.trees[target.as_str()].root_element();
            // Word has no revision for adding a header, so a rejected first one remains, as one empty paragraph.
            let is_blank = root.children().count() == 1
                && !root.descendants().any(|node| node.has_tag_name("r"));
            return if is_blank {
                String::new()
            } else {
                self.story(&target, root)
            };
        }
        let mut hasher = DefaultHasher::new();
        self.parts.get(&target).hash(&mut hasher);
        format!("{kind} {:x}", hasher.finish())
    }

    fn story(&self, part: &str, root: Node) -> String {
        let mut story = Story {
            package: self,
            part,
            format: String::new(),
            text: String::new(),
            waiting: String::new(),
        };
        story.describe(root);
        story.text
    }

    /// The note or comment that `reference` names, with the name of its part.
    fn cited(&self, kind: &str, reference: Node) -> (String, Node<'_, '_>) {
        let part = format!("word/{kind}s.xml");
        let found = self.elements(&part).find(|own| {
            own.has_tag_name(kind) && attribute(*own, "id") == attribute(reference, "id")
        });
        (
            part,
            found.unwrap_or_else(|| panic!("a reference has no {kind}")),
        )
    }

    /// The relationships, parts and notes that nothing uses.
    fn leftovers(&self) -> Vec<String> {
        let (mut found, mut reached) = (Vec::new(), BTreeSet::new());
        for part in self.parts.keys().map(String::as_str).chain([""]) {
            for own in self.relationships(part) {
                let uses = |node: Node| {
                    node.attributes()
                        .any(|found| names_a_relationship(&found) && found.value() == own.id)
                };
                if USED_BY_MARKUP.contains(&own.kind) && !self.elements(part).any(uses) {
                    found.push(format!("a relationship of {part} to {}", own.target));
                }
                reached.insert(own.target);
            }
        }
        let is_content = |name: &&String| !name.ends_with(".rels") && !name.starts_with('[');
        found.extend(
            self.parts
                .keys()
                .filter(is_content)
                .filter(|name| !reached.contains(*name))
                .cloned(),
        );
        for kind in ["footnote", "endnote"] {
            let references = self
                .elements(MAIN)
                .filter(|node| node.has_tag_name(&*format!("{kind}Reference")));
            let cited: Vec<_> = references.map(|node| attribute(node, "id")).collect();
            let notes = self
                .elements(&format!("word/{kind}s.xml"))
                .filter(|node| node.has_tag_name(kind));
            let uncited = notes.filter(|note| {
                attribute(*note, "type").is_none() && !cited.contains(&attribute(*note, "id"))
            });
            found.extend(uncited.map(|note| format!("the {kind} {}", words(note))));
        }
        found.sort();
        found
    }
}

struct Story<'a> {
    package: &'a Package<'a>,
    part: &'a str,
    /// Of the latest run. It is written only where it changes.
    format: String,
    text: String,
    /// The bookmarks that start between blocks, which count as starting in the next paragraph.
    waiting: String,
}

impl Story<'_> {
    /// In an order of their own. Empty ones count as none.
    fn properties(&self, node: Node) -> String {
        let name = node.tag_name().name();
        let mut inner = self.attributes(node);
        inner.extend(
            node.children()
                .map(|child| self.properties(child))
                .filter(|text| !text.is_empty()),
        );
        if name == "sectPr" {
            inner.extend(self.headers_and_footers(node));
        }
        if name != "tblGrid" {
            inner.sort();
        }
        // Word has no revision for the end of a placeholder, so a rejection can only guess it back, by its look.
        if name == "showingPlcHdr" {
            return String::new();
        }
        // A new control gets any free number, and a section's headers count by what they show.
        if matches!(name, "id" | "headerReference" | "footerReference")
            || inner.is_empty() && name.ends_with("Pr") && name != "sectPr"
        {
            return String::new();
        }
        format!("{name}({})", inner.join(" "))
    }

    /// Those that a section shows, whether its own or an earlier section's.
    fn headers_and_footers(&self, section: Node) -> Vec<String> {
        let earlier = section
            .document()
            .descendants()
            .take_while(|node| node.range().start < section.range().end);
        let mut shown = BTreeMap::new();
        for reference in earlier.filter(|node| {
            matches!(
                node.tag_name().name(),
                "headerReference" | "footerReference"
            )
        }) {
            let slot = format!(
                "{} {}",
                attribute(reference, "type").unwrap(),
                reference.tag_name().name()
            );
            shown.insert(
                slot,
                self.package
                    .target(self.part, attribute(reference, "id").unwrap()),
            );
        }
        let shown = shown.into_iter().filter(|(_, story)| !story.is_empty());
        shown
            .map(|(slot, story)| format!("{slot}={story}"))
            .collect()
    }

    fn attributes(&self, node: Node) -> Vec<String> {
        let described = node
            .attributes()
            .map(|own| match names_a_relationship(&own) {
                true => format!(
                    "{}={}",
                    own.name(),
                    self.package.target(self.part, own.value())
                ),
                false => format!("{}={}", own.name(), own.value()),
            });
        let mut described: Vec<String> = described.collect();
        described.sort();
        described
    }

    fn bookmark(&self, marker: Node) -> String {
        let mut starts = marker
            .document()
            .descendants()
            .filter(|node| node.has_tag_name("bookmarkStart"));
        let start = starts.find(|start| attribute(*start, "id") == attribute(marker, "id"));
        let name = start
            .and_then(|start| attribute(start, "name"))
            .unwrap_or("without a start");
        // Word has no revision for a bookmark, so those that a rejected table of contents made for itself remain.
        let is_cited = || {
            self.package.elements(MAIN).any(|node| {
                node.text().is_some_and(|code| code.contains(name))
                    || attribute(node, "anchor") == Some(name)
            })
        };
        if (name.starts_with("_Toc") || name.starts_with("_Ref9")) && !is_cited() {
            return String::new();
        }
        format!("[{} {name}]", marker.tag_name().name())
    }

    fn comment(&self, marker: Node) -> String {
        let (_, comment) = self.package.cited("comment", marker);
        // An operation's `comment` is no revision, and outlasts a rejection. Only the product's comments have this date.
        if attribute(comment, "date").is_some_and(|date| date.starts_with("2023-11-14")) {
            return String::new();
        }
        format!("[{} {}]", marker.tag_name().name(), words(comment))
    }

    fn describe_children(&mut self, node: Node) {
        if node.has_tag_name("p") {
            self.text += &std::mem::take(&mut self.waiting);
        }
        node.children()
            .filter(Node::is_element)
            .for_each(|child| self.describe(child));
    }

    fn describe(&mut self, node: Node) {
        let name = node.tag_name().name();
        let own = match name {
            "pPr" | "tblPr" | "tblGrid" | "trPr" | "tcPr" | "sectPr" | "sdtPr" => {
                self.properties(node)
            }
            "rPr" | "Fallback" => return,
            _ if name.ends_with("Pr")
                && node
                    .tag_name()
                    .namespace()
                    .is_some_and(|uri| uri.ends_with("/math")) =>
            {
                self.properties(node)
            }
            "bookmarkStart" | "bookmarkEnd" if is_between_blocks(node) => {
                let marker = self.bookmark(node);
                return match name == "bookmarkEnd" && self.waiting.is_empty() {
                    true => self
                        .text
                        .insert_str(self.text.trim_end_matches("</>").len(), &marker),
                    false => self.waiting += &marker,
                };
            }
            "bookmarkStart" | "bookmarkEnd" => self.bookmark(node),
            "commentRangeStart" | "commentRangeEnd" | "commentReference" => self.comment(node),
            "t" | "instrText" => words(node),
            "r" => {
                let format = node.children().find(|child| child.has_tag_name("rPr"));
                let format = format.map(|own| self.properties(own)).unwrap_or_default();
                if format != self.format
                    && node.children().any(|child| !child.has_tag_name("rPr"))
                    && !node
                        .children()
                        .any(|child| child.has_tag_name("commentReference"))
                {
                    self.text += &format!("«{format}»");
                    self.format = format;
                }
                return self.describe_children(node);
            }
            "footnoteReference" | "endnoteReference" => {
                let (part, note) = self.package.cited(name.trim_end_matches("Reference"), node);
                self.package.story(&part, note)
            }
            _ => {
                let has_meaning =
                    matches!(name, "hyperlink" | "fldSimple" | "fldChar" | "sym" | "br")
                        || node.attributes().any(|own| names_a_relationship(&own));
                let attributes = if has_meaning {
                    self.attributes(node)
                } else {
                    Vec::new()
                };
                let tag = [vec![name.to_owned()], attributes].concat().join(" ");
                self.text += &format!("{}<{tag}>", if name == "p" { "\n" } else { "" });
                self.describe_children(node);
                "</>".into()
            }
        };
        self.text += &own;
    }
}
