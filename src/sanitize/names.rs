//! The names of a file's authors: finding them, replacing them, and saying where one remains.

use crate::document::field::Code;
use crate::document::field::{code_stretches, rewrite_code};
use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};

use super::Sanitizer;
use crate::error::{Result, excerpt};
use crate::warning::Warn;
use crate::xml::Node;

const ANONYMOUS: &str = "Author";

/// A shorter name is looked for only where names are kept: anywhere else it would be found by chance.
const SHORTEST_SOUGHT: usize = 3;

/// Attributes in which people write what they like.
const FREE_TEXT: [&str; 7] = [
    "descr",
    "title",
    "alt",
    "name",
    "o:title",
    "w:tooltip",
    "o:althref",
];

pub struct Names {
    all: Vec<String>,
    /// Finds any of them as whole words.
    pattern: Option<Regex>,
}

pub fn holds_a_name(node: Node) -> bool {
    matches!(
        node.name(),
        "dc:creator" | "cp:lastModifiedBy" | "ep:Manager"
    )
}

fn is_visible(node: Node) -> bool {
    matches!(node.name(), "w:t" | "w:delText" | "m:t" | "a:t" | "c:v")
}

/// The fields whose code can hold a person's name. In any other, the same word names a style, a bookmark or a value.
const NAMING_FIELDS: [&str; 12] = [
    "AUTHOR",
    "USERNAME",
    "USERINITIALS",
    "USERADDRESS",
    "COMMENTS",
    "FILLIN",
    "PRIVATE",
    "HYPERLINK",
    "INCLUDETEXT",
    "INCLUDEPICTURE",
    "LINK",
    "RD",
];

/// Changing it would break a link that the reader can follow.
fn is_address(text: &str) -> bool {
    ["http://", "https://", "mailto:", "urn:"]
        .iter()
        .any(|scheme| text.contains(scheme))
}

fn is_anonymous(name: &str) -> bool {
    name.strip_prefix(ANONYMOUS)
        .is_some_and(|rest| rest.trim().chars().all(|digit| digit.is_ascii_digit()))
}

impl Sanitizer<'_> {
    pub(super) fn author_names(&self) -> Names {
        let nodes = self.editor.document.package.loaded_nodes();
        let named = nodes.flat_map(|node| {
            ["w:author", "w15:author", "w:ed"]
                .map(|name| node.attribute(name))
                .into_iter()
                .chain([holds_a_name(node).then(|| node.text())])
        });
        let all: BTreeSet<&str> = named
            .flatten()
            .map(str::trim)
            .filter(|name| !name.is_empty() && !is_anonymous(name))
            .collect();
        let mut sought: Vec<&str> = all
            .iter()
            .copied()
            // A name in brackets is what a redaction has left, in the text too.
            .filter(|name| !(name.starts_with('[') && name.ends_with(']') && !name.contains(' ')))
            .filter(|name| name.chars().count() >= SHORTEST_SOUGHT)
            .collect();
        sought.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let alternatives: Vec<String> = sought
            .iter()
            .map(|name| regex::escape(name).replace(' ', "(?: |%20)"))
            .collect();
        let pattern = RegexBuilder::new(&format!(
            r"\b{{start-half}}(?:{})\b{{end-half}}",
            alternatives.join("|")
        ))
        .build();
        Names {
            all: all.into_iter().map(str::to_owned).collect(),
            pattern: pattern.ok().filter(|_| !sought.is_empty()),
        }
    }

    /// Returns how many names there were. Authors of changes stay apart, as Author, Author 2 and so on.
    pub(super) fn remove_names(&mut self, names: &Names) -> Result<usize> {
        self.sever(&["people"]);
        self.editor.document.remove_unreachable_parts()?;
        self.clean_pictures();
        self.clean_embedded_files(&names.all);
        let mut authors: Vec<String> = Vec::new();
        for node in self.everywhere(|node| {
            node.attribute("w:author")
                .or(node.attribute("w:ed"))
                .is_some()
        }) {
            let attribute = if self.editor.node(node).is("w:permStart") {
                "w:ed"
            } else {
                "w:author"
            };
            let name = self
                .editor
                .node(node)
                .attribute(attribute)
                .unwrap_or("")
                .to_owned();
            let number = authors
                .iter()
                .position(|known| *known == name)
                .unwrap_or_else(|| {
                    authors.push(name);
                    authors.len() - 1
                });
            self.editor.set_attribute(
                node,
                attribute,
                if number == 0 {
                    ANONYMOUS.into()
                } else {
                    format!("{ANONYMOUS} {}", number + 1)
                },
            );
            self.editor
                .document
                .tree_of(node)
                .remove_attribute(node, "w:initials");
        }
        self.everywhere(holds_a_name)
            .into_iter()
            .for_each(|node| self.editor.document.tree_of(node).set_text(node, ""));
        names
            .pattern
            .iter()
            .for_each(|pattern| self.replace_in_free_text(pattern));
        Ok(names.all.len())
    }

    fn replace_in_free_text(&mut self, pattern: &Regex) {
        let bookmarks: BTreeSet<&str> = self
            .editor
            .document
            .bookmarks()
            .map(|bookmark| bookmark.name)
            .collect();
        let names_bookmark = |text: &str| {
            pattern
                .find_iter(text)
                .any(|found| bookmarks.contains(found.as_str()))
        };
        let replaced = |text: &str| {
            (pattern.is_match(text) && !is_address(text) && !names_bookmark(text))
                .then(|| pattern.replace_all(text, ANONYMOUS).into_owned())
        };
        let binds_controls = self
            .editor
            .document
            .controls()
            .any(|control| control.is_bound());
        let stretches = code_stretches(&self.editor.document.package)
            .into_iter()
            .filter(|own| NAMING_FIELDS.contains(&&*Code::parse(&own.text).name));
        let codes: Vec<_> = stretches
            .filter_map(|stretch| Some((replaced(&stretch.text)?, stretch)))
            .collect();
        let (mut texts, mut attributes) = (Vec::new(), Vec::new());
        for node in self.editor.document.package.loaded_nodes() {
            // Bound controls show custom XML data.
            let is_shown_data = || {
                binds_controls
                    && self
                        .editor
                        .document
                        .package
                        .name(node.id().tree)
                        .starts_with("customXml/")
            };
            let is_structure = node.name().starts_with("wp")
                || node.is("ep:Application")
                || node.is_field_code()
                || is_shown_data();
            texts.extend(
                replaced(node.text())
                    .filter(|_| !is_visible(node) && !is_structure)
                    .map(|text| (node.id(), text)),
            );
            let is_free = |name: &str| match name {
                "Target" => node.attribute("TargetMode") == Some("External"),
                "w:val" => matches!(
                    node.name(),
                    "w:docVar"
                        | "w:alias"
                        | "w:tag"
                        | "w:tblCaption"
                        | "w:tblDescription"
                        | "w:attr"
                        | "w:query"
                        | "w:connectString"
                        | "w:description"
                ),
                _ => FREE_TEXT.contains(&name),
            };
            attributes.extend(
                node.attributes()
                    .filter(|(name, _)| is_free(name))
                    .filter_map(|(name, value)| {
                        Some((node.id(), name.to_owned(), replaced(value)?))
                    }),
            );
        }
        codes.iter().for_each(|(code, stretch)| {
            rewrite_code(&mut self.editor.document.package, stretch, code)
        });
        texts
            .into_iter()
            .for_each(|(node, text)| self.editor.document.tree_of(node).set_text(node, &text));
        attributes
            .into_iter()
            .for_each(|(node, name, value)| self.editor.set_attribute(node, &name, value));
    }

    pub(super) fn warn_of_names(&mut self, names: &Names) {
        let Some(pattern) = &names.pattern else {
            return;
        };
        let package = &self.editor.document.package;
        let (mut shown, mut parts) = (BTreeSet::new(), BTreeSet::new());
        for root in package.loaded_roots() {
            for node in root.descendants() {
                if node.is("w:p") || node.is("a:p") {
                    let text: String = node
                        .descendants()
                        .filter(|inner| is_visible(*inner))
                        .map(Node::text)
                        .collect();
                    shown.extend(
                        pattern
                            .find_iter(&text)
                            .map(|found| found.as_str().to_owned()),
                    );
                }
                let values = node
                    .attributes()
                    .filter(|(name, _)| !name.starts_with("xmlns") && *name != "Type")
                    .map(|(_, value)| value);
                if values
                    .chain((!is_visible(node)).then(|| node.text()))
                    .any(|text| pattern.is_match(text))
                {
                    parts.insert(package.name(root.id().tree).to_owned());
                }
            }
        }
        for name in package.unparsed_names() {
            // Without its zeros, UTF-16 reads as the same Latin letters.
            let mut bytes = package.bytes(name).ok().flatten().unwrap_or_default();
            bytes.retain(|byte| *byte != 0);
            let is_there = |author: &String| {
                author.len() > SHORTEST_SOUGHT + 1
                    && memchr::memmem::find(&bytes, author.as_bytes()).is_some()
            };
            parts.extend(names.all.iter().any(is_there).then(|| name.to_owned()));
        }
        let list = |items: BTreeSet<String>| excerpt(&Vec::from_iter(items).join(", "), 400);
        if !shown.is_empty() {
            self.editor.warnings.add(
                Warn::NameInText,
                format!(
                    "The visible text has the name of an author of changes, comments or the file: {}. Use replaceText if that must go.",
                    list(shown)
                ),
            );
        }
        if !parts.is_empty() {
            self.editor.warnings.add(Warn::NameRemains, format!("An author's name is also in a link's address, a bookmark, a style, a font or an embedded file, where changing it could do damage: {}.", list(parts)));
        }
    }
}
