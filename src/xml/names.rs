//! Canonical names: one prefix for each vocabulary, whatever the file calls it.

use std::rc::Rc;

use super::Tree;

const STRICT: &str = "http://purl.oclc.org/";

pub const XMLNS: &str = "http://www.w3.org/2000/xmlns/";

/// Prefix, namespace, and another that means the same: the Strict one, or that of a preview of Word.
const VOCABULARIES: &[(&str, &str, &str)] = &[
    (
        "w",
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://purl.oclc.org/ooxml/wordprocessingml/main",
    ),
    (
        "r",
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
        "http://purl.oclc.org/ooxml/officeDocument/relationships",
    ),
    (
        "m",
        "http://schemas.openxmlformats.org/officeDocument/2006/math",
        "http://purl.oclc.org/ooxml/officeDocument/math",
    ),
    (
        "a",
        "http://schemas.openxmlformats.org/drawingml/2006/main",
        "http://purl.oclc.org/ooxml/drawingml/main",
    ),
    (
        "wp",
        "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
        "http://purl.oclc.org/ooxml/drawingml/wordprocessingDrawing",
    ),
    (
        "pic",
        "http://schemas.openxmlformats.org/drawingml/2006/picture",
        "http://purl.oclc.org/ooxml/drawingml/picture",
    ),
    (
        "c",
        "http://schemas.openxmlformats.org/drawingml/2006/chart",
        "http://purl.oclc.org/ooxml/drawingml/chart",
    ),
    (
        "asvg",
        "http://schemas.microsoft.com/office/drawing/2016/SVG/main",
        "",
    ),
    (
        "ep",
        "http://schemas.openxmlformats.org/officeDocument/2006/extended-properties",
        "http://purl.oclc.org/ooxml/officeDocument/extendedProperties",
    ),
    (
        "mc",
        "http://schemas.openxmlformats.org/markup-compatibility/2006",
        "",
    ),
    (
        "w14",
        "http://schemas.microsoft.com/office/word/2010/wordml",
        "",
    ),
    (
        "w15",
        "http://schemas.microsoft.com/office/word/2012/wordml",
        "http://schemas.microsoft.com/office/word/2010/11/wordml",
    ),
    (
        "w16cid",
        "http://schemas.microsoft.com/office/word/2016/wordml/cid",
        "",
    ),
    (
        "w16cex",
        "http://schemas.microsoft.com/office/word/2018/wordml/cex",
        "",
    ),
    (
        "w16du",
        "http://schemas.microsoft.com/office/word/2023/wordml/word16du",
        "",
    ),
    (
        "w16se",
        "http://schemas.microsoft.com/office/word/2015/wordml/symex",
        "",
    ),
    (
        "wp14",
        "http://schemas.microsoft.com/office/word/2010/wordprocessingDrawing",
        "",
    ),
    (
        "wps",
        "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
        "",
    ),
    (
        "wpg",
        "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup",
        "",
    ),
    (
        "wpc",
        "http://schemas.microsoft.com/office/word/2010/wordprocessingCanvas",
        "",
    ),
    ("v", "urn:schemas-microsoft-com:vml", ""),
    ("o", "urn:schemas-microsoft-com:office:office", ""),
    ("w10", "urn:schemas-microsoft-com:office:word", ""),
    (
        "pkg",
        "http://schemas.microsoft.com/office/2006/xmlPackage",
        "",
    ),
    (
        "ct",
        "http://schemas.openxmlformats.org/package/2006/content-types",
        "",
    ),
    (
        "rel",
        "http://schemas.openxmlformats.org/package/2006/relationships",
        "",
    ),
    (
        "cp",
        "http://schemas.openxmlformats.org/package/2006/metadata/core-properties",
        "",
    ),
    ("dc", "http://purl.org/dc/elements/1.1/", ""),
    ("dcterms", "http://purl.org/dc/terms/", ""),
    ("xsi", "http://www.w3.org/2001/XMLSchema-instance", ""),
    ("xml", "http://www.w3.org/XML/1998/namespace", ""),
    ("xmlns", XMLNS, ""),
];

/// Later versions of Word added these, and a part must let earlier readers ignore them.
const IGNORABLE: &[&str] = &["w14", "w15", "w16cid", "w16cex", "w16du", "w16se", "wp14"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Name {
    /// `w:p`; `{uri}local` for a vocabulary that we do not know; bare without a namespace.
    pub canonical: Box<str>,
    /// As the file spells it.
    pub written: Box<str>,
    pub namespace: Box<str>,
    /// Valid anywhere in the part, because the root declares its prefix.
    pub global: bool,
}

impl Name {
    pub fn new(written: &str, namespace: &str, global: bool) -> Self {
        let local = written.rsplit(':').next().unwrap_or(written);
        let canonical = match VOCABULARIES
            .iter()
            .find(|known| known.1 == namespace || known.2 == namespace)
        {
            _ if namespace.is_empty() => local.to_owned(),
            // In Strict files, Word puts a shape's text in a namespace of its own.
            _ if (namespace, local)
                == (
                    "http://schemas.microsoft.com/office/word/2006/wordml",
                    "txbxContent",
                ) =>
            {
                "w:txbxContent".into()
            }
            Some((prefix, ..)) => format!("{prefix}:{local}"),
            None => format!("{{{namespace}}}{local}"),
        };
        Name {
            canonical: canonical.into(),
            written: written.into(),
            namespace: namespace.into(),
            global,
        }
    }

    /// The attribute that declares this name's prefix.
    pub fn declaration(&self) -> String {
        self.written
            .split_once(':')
            .map_or("xmlns".into(), |(prefix, _)| format!("xmlns:{prefix}"))
    }
}

impl Tree {
    pub fn is_strict(&self) -> bool {
        self.names[self.slots[0].name as usize]
            .namespace
            .starts_with(STRICT)
    }

    pub(super) fn add_name(&mut self, name: Name) -> u32 {
        Rc::make_mut(&mut self.names).push(name);
        self.names.len() as u32 - 1
    }

    /// A spelling of `canonical` that is valid anywhere in this part. Declares its namespace if need be.
    pub(super) fn intern(&mut self, canonical: &str, attribute: bool) -> u32 {
        // A default namespace does not reach attributes.
        let usable = |name: &Name| {
            name.global && (!attribute || name.written.contains(':') || name.namespace.is_empty())
        };
        if let Some(index) = self
            .names
            .iter()
            .position(|name| &*name.canonical == canonical && usable(name))
        {
            return index as u32;
        }
        let (usual_prefix, namespace, local) = self.expand(canonical);
        let prefix = match usual_prefix {
            "" | "xml" | "xmlns" => usual_prefix.to_owned(),
            _ => self
                .declared_prefix(namespace, attribute)
                .unwrap_or_else(|| self.declare(usual_prefix, namespace)),
        };
        if IGNORABLE.contains(&usual_prefix) {
            self.make_ignorable(&prefix);
        }
        let written = if prefix.is_empty() {
            local.to_owned()
        } else {
            format!("{prefix}:{local}")
        };
        self.add_name(Name::new(&written, namespace, true))
    }

    /// How this part spells a canonical name, for use in a value. Declares its namespace if need be.
    pub fn spelling(&mut self, canonical: &str) -> &str {
        let index = self.intern(canonical, true);
        &self.names[index as usize].written
    }

    /// The usual prefix, the namespace in this part's dialect, and the local name.
    fn expand<'a>(&self, canonical: &'a str) -> (&'a str, &'a str, &'a str) {
        if let Some((namespace, local)) = canonical
            .strip_prefix('{')
            .and_then(|rest| rest.rsplit_once('}'))
        {
            return ("ns", namespace, local);
        }
        let (prefix, local) = canonical.split_once(':').unwrap_or(("", canonical));
        match VOCABULARIES.iter().find(|known| known.0 == prefix) {
            Some((_, _, other))
                if !other.is_empty()
                    && self.declared_prefix(other, false).is_some()
                    && !other.starts_with(STRICT) =>
            {
                (prefix, other, local)
            }
            Some(_) => (prefix, namespace(prefix, self.is_strict()), local),
            None => ("", "", canonical),
        }
    }

    fn declared_prefix(&self, namespace: &str, attribute: bool) -> Option<String> {
        self.root()
            .attributes()
            .filter(|(_, value)| *value == namespace)
            .find_map(|(name, _)| match name {
                "xmlns" if !attribute => Some(String::new()),
                _ => name.strip_prefix("xmlns:").map(str::to_owned),
            })
    }

    fn declare(&mut self, usual_prefix: &str, namespace: &str) -> String {
        let mut prefix = usual_prefix.to_owned();
        while self
            .names
            .iter()
            .any(|name| name.canonical.strip_prefix("xmlns:") == Some(&prefix))
        {
            prefix.push('x');
        }
        self.set_attribute(self.root().id(), &format!("xmlns:{prefix}"), namespace);
        prefix
    }

    fn make_ignorable(&mut self, prefix: &str) {
        let listed = self.root().attribute("mc:Ignorable").unwrap_or("");
        if !listed.split_whitespace().any(|known| known == prefix) {
            let listed = format!("{listed} {prefix}");
            self.set_attribute(self.root().id(), "mc:Ignorable", listed.trim_start());
        }
    }
}

/// The Transitional or Strict namespace for a usual prefix.
pub fn namespace(prefix: &str, strict: bool) -> &'static str {
    VOCABULARIES
        .iter()
        .find(|known| known.0 == prefix)
        .map_or("", |known| {
            if strict && known.2.starts_with(STRICT) {
                known.2
            } else {
                known.1
            }
        })
}
