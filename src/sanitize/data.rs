//! What lies behind charts, pictures and links: workbooks, the parts that were cropped away, and paths.

use crate::document::field::{code_stretches, rewrite_code};
use std::collections::BTreeMap;

use super::Sanitizer;
use crate::document::field::Code;
use crate::document::paths::{source_without_folders, without_folders};
use crate::document::wml::is_relationship;
use crate::package::crop::Crop;
use crate::package::picture::{Encoded, Fault};
use crate::warning::Warn;
use crate::xml::Node;

/// Attributes in which Word notes the file that a picture came from.
const NOTED_PATHS: [&str; 9] = [
    "descr",
    "title",
    "name",
    "alt",
    "src",
    "o:title",
    "o:href",
    "o:althref",
    "w:tooltip",
];

/// A chart draws from its own copy of the values, so it needs neither its workbook nor the series that it filters out.
fn is_behind_chart(node: Node) -> bool {
    node.is("c:externalData")
        || node.name().contains("/chart}filtered")
        || node.name().ends_with("/chartex}externalData")
}

/// Its preview stays, and shows what the page showed, while the file can have more sheets, slides or pages.
/// An attachment, which shows as an icon, is meant to be opened.
fn is_behind_preview(node: Node) -> bool {
    let [aspect, program] = match node.name() {
        "o:OLEObject" => ["DrawAspect", "ProgID"],
        "w:objectEmbed" | "w:objectLink" => ["w:drawAspect", "w:progId"],
        _ => return false,
    }
    .map(|name| node.attribute(name).unwrap_or(""));
    !aspect.eq_ignore_ascii_case("icon")
        && ["Excel.", "MSGraph.", "PowerPoint.", "Visio."]
            .iter()
            .any(|family| program.starts_with(family))
}

/// A link that the reader follows, and a picture that Word fetches, need their web addresses.
fn shortened_target(relationship: Node) -> Option<String> {
    let (kind, target) = (
        relationship.attribute("Type")?.rsplit('/').next()?,
        relationship.attribute("Target")?,
    );
    match kind {
        "hyperlink" => without_folders(target),
        _ if target.starts_with('/') => {
            without_folders(target).or(target.rsplit('/').next().map(str::to_owned))
        }
        "oleObject" | "package" | "subDocument" => source_without_folders(target),
        _ => without_folders(target),
    }
}

/// A series' formula, and a pivot chart's source, can name a workbook by its path.
fn names_workbook(node: Node) -> bool {
    let is_in_chart = node.name().starts_with("c:") || node.name().contains("/chart");
    matches!(node.local_name(), "f" | "name") && is_in_chart
}

impl Sanitizer<'_> {
    /// Returns how many things went.
    pub(super) fn remove_embedded_data(&mut self) -> usize {
        // A picture with effects keeps its original beside it, and a drawing that is cropped would need cutting as a vector.
        let is_original = |node: Node| {
            let holds = |name: &str| {
                node.is("a:ext")
                    && node
                        .first_child()
                        .is_some_and(|inner| inner.local_name() == name)
            };
            holds("imgProps") || holds("svgBlip") && Crop::new(node.crop()) != Crop::default()
        };
        let mut doomed = self.everywhere(|node| {
            is_behind_chart(node) || is_behind_preview(node) || is_original(node)
        });
        let package = &self.editor.document.package;
        let named = doomed.iter().filter_map(|node| {
            package.relationship(node.tree, self.editor.node(*node).attribute("r:id")?)
        });
        // An object's fallback copy names the same relationship, and goes too.
        let (count, relationships) = (
            doomed.len(),
            Vec::from_iter(named.map(|found| found.node.id())),
        );
        doomed.extend(relationships);
        self.detach_all(doomed);
        // Word packs a second copy of a shape into this attribute, with its whole pictures and their paths.
        for shape in self.everywhere(|node| node.attribute("o:gfxdata").is_some()) {
            let tree = self.editor.document.tree_of(shape);
            tree.remove_attribute(shape, "o:gfxdata");
        }
        count + self.blank_cropped_parts() + self.remove_paths()
    }

    fn blank_cropped_parts(&mut self) -> usize {
        let (package, mut uses) = (
            &self.editor.document.package,
            BTreeMap::<String, Vec<Crop>>::new(),
        );
        for node in package.loaded_nodes() {
            let named = node
                .attributes()
                .filter(|(name, _)| is_relationship(name))
                .filter_map(|(_, id)| package.relationship(node.id().tree, id));
            for part in named
                .filter(|found| found.kind() == "image")
                .filter_map(|found| found.part())
            {
                let (crops, crop) = (uses.entry(part).or_default(), Crop::new(node.crop()));
                crops.extend((!crops.contains(&crop)).then_some(crop));
            }
        }
        uses.retain(|_, crops| !crops.contains(&Crop::default()));
        let mut count = 0;
        for (part, crops) in uses {
            let package = &mut self.editor.document.package;
            match Encoded::read(package, &part).and_then(|picture| picture.blanked(&crops)) {
                Ok(blanked) => count += blanked.map(|picture| package.set_bytes(&part, picture.bytes)).into_iter().count(),
                Err(Fault(cause)) => self.editor.warnings.add(Warn::CropRemains, format!("{part} {cause}, so what is cropped away from it is still there. Replace it in Word with a PNG.")),
            }
        }
        count
    }

    /// A linked file keeps its name, and loses its folders.
    fn remove_paths(&mut self) -> usize {
        let (mut attributes, mut texts) = (Vec::new(), Vec::new());
        for node in self.editor.document.package.loaded_nodes() {
            attributes.extend(node.attributes().filter_map(|(name, value)| {
                let shortened = match name {
                    "Target" if node.attribute("TargetMode") == Some("External") => {
                        shortened_target(node)
                    }
                    _ if NOTED_PATHS.contains(&name) => without_folders(value),
                    _ => None,
                };
                Some((node.id(), name.to_owned(), shortened?))
            }));
            if names_workbook(node) {
                texts.extend(source_without_folders(node.text()).map(|text| (node.id(), text)));
            }
        }
        let mut count = attributes.len() + texts.len();
        for (node, text) in texts {
            self.editor.document.tree_of(node).set_text(node, &text);
        }
        for (node, name, value) in attributes {
            // A link to a folder has no name left, and a relationship needs a target.
            self.editor.set_attribute(
                node,
                &name,
                if value.is_empty() && name == "Target" {
                    "."
                } else {
                    &value
                },
            );
        }
        for stretch in code_stretches(&self.editor.document.package) {
            let shortened = match &*Code::parse(&stretch.text).name {
                "LINK" | "INCLUDETEXT" | "RD" | "DATABASE" => source_without_folders(&stretch.text),
                _ => without_folders(&stretch.text),
            };
            if let Some(code) = shortened {
                rewrite_code(&mut self.editor.document.package, &stretch, &code);
                stretch
                    .start
                    .into_iter()
                    .for_each(|start| self.editor.document.lock_field(start));
                count += 1;
            }
        }
        count
    }
}
