//! The document's properties: title, author and the like.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::field::Locale;
use super::numerals::Language;
use super::wml::is_on;
use super::{Document, PartKind};
use crate::error::Result;
use crate::xml::{Tree, local_name};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_modified_by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modified: Option<String>,
    #[serde(skip)]
    pub language: Option<String>,
}

impl Document {
    /// Damaged properties read as absent: they are no reason to refuse a document.
    pub fn metadata(&self) -> Metadata {
        let tree = self.properties_part(&["core-properties"]).ok().flatten();
        let text = |name: &str| {
            Some(tree.as_ref()?.root().child(name)?.text().trim().to_owned())
                .filter(|text| !text.is_empty())
        };
        Metadata {
            title: text("dc:title"),
            subject: text("dc:subject"),
            author: text("dc:creator"),
            last_modified_by: text("cp:lastModifiedBy"),
            created: text("dcterms:created"),
            modified: text("dcterms:modified"),
            language: text("dc:language"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Property {
    Title,
    Subject,
    Author,
    Keywords,
    Description,
    Category,
    Status,
    Language,
    LastModifiedBy,
    Created,
    Modified,
}

impl Property {
    pub const ALL: [Property; 11] = {
        use Property::*;
        [
            Title,
            Subject,
            Author,
            Keywords,
            Description,
            Category,
            Status,
            Language,
            LastModifiedBy,
            Created,
            Modified,
        ]
    };

    pub fn is_date(self) -> bool {
        matches!(self, Property::Created | Property::Modified)
    }

    pub fn element(self) -> &'static str {
        match self {
            Property::Title => "dc:title",
            Property::Subject => "dc:subject",
            Property::Author => "dc:creator",
            Property::Keywords => "cp:keywords",
            Property::Description => "dc:description",
            Property::Category => "cp:category",
            Property::Status => "cp:contentStatus",
            Property::Language => "dc:language",
            Property::LastModifiedBy => "cp:lastModifiedBy",
            Property::Created => "dcterms:created",
            Property::Modified => "dcterms:modified",
        }
    }
}

/// The names by which fields know the core properties, and the extended ones. Counts and times are left out:
/// Word takes them afresh, and not from the file.
const CORE_NAMES: [(&str, Property); 8] = [
    ("title", Property::Title),
    ("subject", Property::Subject),
    ("author", Property::Author),
    ("keywords", Property::Keywords),
    ("comments", Property::Description),
    ("category", Property::Category),
    ("contentstatus", Property::Status),
    ("lastsavedby", Property::LastModifiedBy),
];
const EXTENDED_NAMES: [&str; 3] = ["ep:Company", "ep:Manager", "ep:HyperlinkBase"];

/// The properties and the variables that fields can show, by name in lower case.
#[derive(Default)]
pub struct FieldProperties {
    properties: FxHashMap<String, String>,
    dates: FxHashSet<String>,
    variables: FxHashMap<String, String>,
}

impl FieldProperties {
    /// A built-in property that is not set is empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.properties
            .get(&name.to_lowercase())
            .map(String::as_str)
    }

    pub fn is_date(&self, name: &str) -> bool {
        self.dates.contains(&name.to_lowercase())
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(&name.to_lowercase()).map(String::as_str)
    }
}

impl Document {
    pub fn is_from_word_2007(&self) -> bool {
        let extended = self.properties_part(&["extended-properties", "extendedProperties"]);
        let version = |tree: Tree| {
            Some(
                tree.root()
                    .child("ep:AppVersion")?
                    .text()
                    .starts_with("12."),
            )
        };
        extended.ok().flatten().and_then(version) == Some(true)
    }

    /// The part with one of these relationships, which Strict spells differently.
    fn properties_part(&self, kinds: &[&str]) -> Result<Option<Tree>> {
        let mut names = kinds.iter().flat_map(|kind| self.package.related("", kind));
        names
            .next()
            .map_or(Ok(None), |name| self.package.parse(&name))
    }

    /// The properties of a damaged part are missing, not empty.
    pub fn field_properties(&self) -> FieldProperties {
        let mut all = FieldProperties::default();
        let text = |part: &Option<Tree>, element: &str| {
            let found = part.as_ref().and_then(|tree| tree.root().child(element));
            found.map_or("", |own| own.text()).to_owned()
        };
        if let Ok(core) = self.properties_part(&["core-properties"]) {
            let read =
                |(name, own): (&str, Property)| (name.to_owned(), text(&core, own.element()));
            all.properties.extend(CORE_NAMES.map(read));
        }
        if let Ok(extended) = self.properties_part(&["extended-properties", "extendedProperties"]) {
            let read =
                |element: &str| (local_name(element).to_lowercase(), text(&extended, element));
            all.properties.extend(EXTENDED_NAMES.map(read));
        }
        let custom = self
            .properties_part(&["custom-properties", "customProperties"])
            .ok()
            .flatten();
        let decimal = Locale::of(self, Language::default()).decimal.to_string();
        for property in custom.iter().flat_map(|tree| tree.root().children()) {
            let (Some(name), Some(value)) = (property.attribute("name"), property.first_child())
            else {
                continue;
            };
            let (name, text) = (name.to_lowercase(), value.text());
            if matches!(value.local_name(), "filetime" | "date") {
                all.dates.insert(name.clone());
            }
            let known = all.properties.entry(name).or_default();
            if known.is_empty() {
                *known = match value.local_name() {
                    "bool" => String::from(if is_on(text) { "Y" } else { "N" }),
                    "r4" | "r8" | "decimal" => text.replace('.', &decimal),
                    _ => text.to_owned(),
                };
            }
        }
        let variables = self
            .part(PartKind::Settings)
            .and_then(|own| own.child("w:docVars"));
        for variable in variables.into_iter().flat_map(|own| own.children()) {
            if let (Some(name), Some(value)) = (variable.attribute("w:name"), variable.val()) {
                all.variables.insert(name.to_lowercase(), value.to_owned());
            }
        }
        all
    }
}
