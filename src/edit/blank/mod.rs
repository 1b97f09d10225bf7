//! What a new document starts from: our own blank one, or a template with its body taken out.

use std::io::{Cursor, Write};

use super::properties::plain;
use super::{Editor, Verdict};
use crate::document::Document;
use crate::document::section::Slot;
use crate::document::view::View;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::package::Snapshot;
use crate::xml::{Element, NodeId};

const PARTS: [(&str, &str); 7] = [
    ("[Content_Types].xml", include_str!("content_types.xml")),
    ("_rels/.rels", include_str!("package_relationships.xml")),
    ("word/document.xml", include_str!("document.xml")),
    (
        "word/_rels/document.xml.rels",
        include_str!("document_relationships.xml"),
    ),
    ("word/styles.xml", include_str!("styles.xml")),
    ("word/settings.xml", include_str!("settings.xml")),
    ("word/footer.xml", include_str!("footer.xml")),
];

pub fn document(limits: Limits) -> Result<Document> {
    let archive = || {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in PARTS {
            zip.start_file(
                name,
                zip::write::SimpleFileOptions::default().last_modified_time(Default::default()),
            )?;
            zip.write_all(xml.as_bytes())?;
        }
        zip.finish()
    };
    let bytes = archive()
        .map_err(|cause| Error::io("make a blank document", cause))?
        .into_inner();
    Document::open(Snapshot::Bytes(bytes.into()), limits)
}

impl Editor {
    /// Leaves one empty paragraph, which it returns, with the setup, headers and footers of the longest section.
    /// Nothing that belonged to the old body stays in the package.
    pub fn empty_body(&mut self) -> Result<NodeId> {
        self.settle_all(Verdict::Accept);
        let (body, used) = (
            self.document.body().id(),
            self.document.used_relationships(),
        );
        let (sections, mut lengths) = (self.sections(), vec![0]);
        for node in self
            .document
            .body()
            .content()
            .filter(|node| node.is("w:t") || node.is("w:sectPr"))
        {
            match node.is("w:t") {
                true => *lengths.last_mut().expect("it starts with one") += node.text().len(),
                false => lengths.push(0),
            }
        }
        let main = (0..sections.len())
            .max_by_key(|index| lengths.get(*index))
            .unwrap_or(0);
        let last = sections[sections.len() - 1];
        let shown: Vec<_> = Slot::all()
            .map(|slot| {
                (
                    slot,
                    self.document
                        .stories(View::Final, slot)
                        .nth(main)
                        .and_then(|(_, story)| story),
                )
            })
            .collect();
        let setup = plain(Some(self.node(sections[main])), "w:sectPr");
        self.update_section(last, |own| *own = setup);
        // Twice: markers outlive the blocks that held them.
        for _ in 0..2 {
            self.children(body)
                .into_iter()
                .filter(|child| *child != last)
                .for_each(|child| self.discard(child));
        }
        let paragraph = self.build(body, &Element::new("w:p"));
        self.document.place(paragraph, body);
        shown
            .into_iter()
            .try_for_each(|(slot, story)| self.show_stories(&[last], slot, &[story]))?;
        self.remove_orphans();
        self.document
            .package
            .remove_related("", Some("thumbnail"))?;
        let main = self.document.main_name().to_owned();
        self.document
            .package
            .remove_related(&main, Some("people"))?;
        self.document.release_relationships(&used)?;
        self.warnings = Default::default();
        Ok(paragraph)
    }
}
