//! Flat OPC, Word's one-file XML form of a package. It is read by making a zip archive of its parts.

use std::io::{Cursor, Read, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rustc_hash::FxHashSet;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::{CONTENT_TYPES, Package, Snapshot};
use crate::error::{Code, Error, Result};
use crate::limits::{Limit, Limits};
use crate::xml::{Element, Node, Tree, TreeId, namespace, open_tag};

/// The instruction makes Windows open the file in Word.
const PROLOG: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n<?mso-application progid=\"Word.Document\"?>\r\n";

/// Enough of a file to hold its root's start tag.
const OPENING_BYTES: u64 = 64 << 10;

/// These bytes make the 76 characters that Word puts on a line.
const BYTES_PER_LINE: usize = 57;

/// The parts of a Flat OPC file as a zip archive, or `None` if the file is not markup at all.
pub fn to_zip(snapshot: &Snapshot, limits: &Limits) -> Result<Option<Snapshot>> {
    let read = |count: u64| {
        let mut bytes = Vec::new();
        match snapshot.reader().take(count).read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(cause) => Err(Error::io("read the file", cause)),
        }
    };
    let opening = read(OPENING_BYTES)?;
    let opening = encoding_rs::UTF_8.decode(&opening).0;
    if !opening.trim_start().starts_with('<') {
        return Ok(None);
    }
    if !opening.contains(namespace("pkg", false)) {
        return Err(other_markup(&opening));
    }
    limits.check(Limit::ZipTotalBytes, snapshot.size())?;
    let tree = Tree::parse(TreeId(0), read(snapshot.size())?, limits)?;
    if !tree.root().is("pkg:package") {
        return Err(other_markup(&opening));
    }
    zip_parts(&tree, limits).map(|bytes| Some(Snapshot::Bytes(bytes.into())))
}

fn zip_parts(tree: &Tree, limits: &Limits) -> Result<Vec<u8>> {
    let parts = || tree.root().children_named("pkg:part");
    limits.check(Limit::ZipEntries, parts().count() as u64)?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    // Entries are copied as they are into a saved .docx, so they are compressed, if only lightly.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let mut names = FxHashSet::default();
    let mut total = 0;
    let mut add = |name: &str, bytes: &[u8]| {
        total += bytes.len() as u64;
        limits
            .check(Limit::ZipEntryBytes, bytes.len() as u64)
            .map_err(|error| error.in_part(name))?;
        limits.check(Limit::ZipTotalBytes, total)?;
        if !names.insert(name.to_ascii_lowercase()) {
            return Err(damaged(format!("two parts are named {name}")));
        }
        zip.start_file(name, options).map_err(damaged)?;
        zip.write_all(bytes).map_err(damaged)
    };
    add(CONTENT_TYPES, content_types(parts())?.as_bytes())?;
    for part in parts() {
        let name = name_of(part)?;
        add(
            name,
            &content(tree, part).map_err(|error| error.in_part(name))?,
        )?;
    }
    Ok(zip.finish().map_err(damaged)?.into_inner())
}

fn name_of(part: Node<'_>) -> Result<&str> {
    let name = part.attribute("pkg:name").unwrap_or("");
    match name.trim_start_matches('/') {
        name if (1..=usize::from(u16::MAX)).contains(&name.len()) => Ok(name),
        _ => Err(damaged("a part has no usable name")),
    }
}

fn content_types<'a>(parts: impl Iterator<Item = Node<'a>>) -> Result<String> {
    let default = |extension: &str, content_type: &str| {
        Element::new("ct:Default")
            .with("Extension", extension)
            .with("ContentType", content_type)
    };
    let relationships = "application/vnd.openxmlformats-package.relationships+xml";
    let mut entries = vec![
        default("rels", relationships),
        default("xml", "application/xml"),
    ];
    for part in parts {
        let name = name_of(part)?;
        let content_type = part.attribute("pkg:contentType");
        let content_type =
            content_type.ok_or_else(|| damaged(format!("the part {name} has no content type")))?;
        if content_type != relationships || !name.ends_with(".rels") {
            let entry = Element::new("ct:Override").with("PartName", format!("/{name}"));
            entries.push(entry.with("ContentType", content_type));
        }
    }
    let mut types = Tree::empty(TreeId(0), "ct:Types", false)?;
    for entry in &entries {
        let entry = types.build(entry);
        types.insert(entry, types.root().id(), None);
    }
    Ok(types.to_xml())
}

fn content(tree: &Tree, part: Node) -> Result<Vec<u8>> {
    if let Some(holder) = part.child("pkg:xmlData") {
        let document = tree.inner_document(holder.id());
        return document
            .map(String::into_bytes)
            .ok_or_else(|| damaged("an XML part does not hold exactly one element"));
    }
    let mut digits = part
        .child("pkg:binaryData")
        .map_or("", Node::text)
        .as_bytes()
        .to_vec();
    digits.retain(|digit| !digit.is_ascii_whitespace());
    BASE64_STANDARD
        .decode(digits)
        .map_err(|cause| damaged(format!("a binary part is not base64: {cause}")))
}

fn other_markup(opening: &str) -> Error {
    let cause = if opening.contains("wordDocument") && opening.contains("/word/2003/wordml") {
        "it is Word 2003 XML"
    } else if opening.to_ascii_lowercase().contains("<html") {
        "it is a web page"
    } else {
        "it is XML, but not the package that Word saves as Word XML Document"
    };
    Code::InvalidDocument.error(
        format!("the file is not a Word document that can be read: {cause}"),
        "Open it in Word and save it as .docx.",
    )
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Code::InvalidDocument.error(
        format!("the XML package is damaged: {cause}"),
        "Open and save the file in Word, or use another copy.",
    )
}

impl Package {
    pub fn write_flat(&self, mut sink: impl Write) -> Result<()> {
        let mut write = |pieces: &[&str]| {
            let written = pieces
                .iter()
                .try_for_each(|piece| sink.write_all(piece.as_bytes()));
            written.map_err(|cause| Error::io("write the file", cause))
        };
        write(&[
            PROLOG,
            &open_tag("pkg:package", &[("xmlns:pkg", namespace("pkg", false))]),
        ])?;
        for (index, part) in self.live_parts() {
            if index == self.content_types.0 as usize || part.name.ends_with('/') {
                continue;
            }
            let bytes = self.bytes(&part.name)?.unwrap_or_default();
            let content_type = self.content_type(&super::relationships::resolve("", &part.name));
            let content_type = content_type.unwrap_or("application/octet-stream");
            let name = format!("/{}", part.name.replace('\\', "/").trim_start_matches('/'));
            write(&[&open_tag(
                "pkg:part",
                &[("pkg:name", &name), ("pkg:contentType", content_type)],
            )])?;
            // A part that is not well formed would spoil the whole file, so it goes as bytes.
            if is_markup(content_type) && self.parse(&part.name).is_ok() {
                let text = encoding_rs::UTF_8.decode(&bytes).0;
                write(&["<pkg:xmlData>", undeclared(&text), "</pkg:xmlData>"])?;
            } else {
                let lines: Vec<_> = bytes
                    .chunks(BYTES_PER_LINE)
                    .map(|line| BASE64_STANDARD.encode(line))
                    .collect();
                write(&["<pkg:binaryData>", &lines.join("\r\n"), "</pkg:binaryData>"])?;
            }
            write(&["</pkg:part>"])?;
        }
        write(&["</pkg:package>"])
    }
}

/// SVG pictures and XHTML chunks are files in their own right, which keep their bytes.
fn is_markup(content_type: &str) -> bool {
    content_type.ends_with("xml")
        && !matches!(content_type, "image/svg+xml" | "application/xhtml+xml")
}

/// A document without its XML declaration.
fn undeclared(text: &str) -> &str {
    let declared = text
        .strip_prefix("<?xml")
        .filter(|rest| rest.starts_with(char::is_whitespace));
    let rest = declared.and_then(|rest| rest.split_once("?>"));
    rest.map_or(text, |(_, rest)| rest).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORD: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    const PARTS: &str = "<p:part p:name='/word/document.xml' p:contentType='application/vnd.main+xml'><p:xmlData>\n\
        <?keep me?><w:document><w:t a='&amp;'>Fee &lt; é</w:t></w:document>\n</p:xmlData></p:part>\
        <p:part p:name='/media/a&amp;b.png' p:contentType='image/png'><p:binaryData>AAEC\n/w==</p:binaryData></p:part>";

    fn flat(parts: &str) -> String {
        format!(
            "<p:package xmlns:p='{}' xmlns:w='{WORD}'>{parts}</p:package>",
            namespace("pkg", false)
        )
    }

    fn open(bytes: impl AsRef<[u8]>) -> Result<Package> {
        Package::open(Snapshot::Bytes(bytes.as_ref().into()), Limits::default())
    }

    fn written(package: &Package) -> Vec<u8> {
        let mut bytes = Vec::new();
        package.write_flat(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn an_edit_and_every_part_survive_both_forms() {
        let mut package = open(flat(PARTS)).unwrap();
        let main = package.load("word/document.xml").unwrap().unwrap();
        package.append_to_root(main, &Element::new("w:p"));
        let broken = package.add_bytes("custom/item.xml", "application/xml", b"<open>".into());
        let mut zipped = Cursor::new(Vec::new());
        package.write(&mut zipped).unwrap();
        let zipped = open(zipped.into_inner()).unwrap();

        let again = open(written(&zipped)).unwrap();
        let tree = again.parse("word/document.xml").unwrap().unwrap();
        let children: Vec<_> = tree
            .root()
            .children()
            .map(|child| (child.name(), child.text()))
            .collect();
        assert_eq!(children, [("w:t", "Fee < é"), ("w:p", "")]);
        assert!(tree.to_xml().contains("<?keep me?>"));
        assert_eq!(
            again.bytes("media/a&b.png").unwrap().unwrap(),
            [0, 1, 2, 255]
        );
        assert_eq!(again.content_type("media/a&b.png"), Some("image/png"));
        assert_eq!(again.bytes(&broken).unwrap().unwrap(), b"<open>");
        assert_eq!(written(&again), written(&zipped));
    }

    #[test]
    fn utf_16_is_read() {
        let text = format!("\u{FEFF}{}", flat(PARTS));
        let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(open(bytes).unwrap().has("word/document.xml"));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        let cases = [
            (
                "<w:wordDocument xmlns:w='http://schemas.microsoft.com/office/word/2003/wordml'/>"
                    .into(),
                "Word 2003 XML",
            ),
            ("<!DOCTYPE html><HTML><p>".into(), "a web page"),
            ("<invoice/>".into(), "it is XML, but not"),
            (flat(&PARTS.repeat(2)), "two parts are named"),
            (flat(&PARTS.replace("AAEC", "!")), "not base64"),
            (flat("<p:part/>"), "no usable name"),
            (flat("<p:part>"), "malformed XML"),
        ];
        for (text, cause) in cases {
            let error = open(text).err().unwrap();
            assert_eq!(error.code(), Code::InvalidDocument);
            assert!(error.diagnostic.message.contains(cause), "{error:?}");
        }
    }

    #[test]
    fn the_limits_hold() {
        for setting in [
            "zipEntries=1",
            "zipEntryBytes=50",
            "zipTotalBytes=200",
            "xmlDepth=3",
        ] {
            let mut limits = Limits::default();
            limits.set(setting).unwrap();
            let opened = Package::open(Snapshot::Bytes(flat(PARTS).as_bytes().into()), limits);
            assert_eq!(
                opened.err().unwrap().code(),
                Code::LimitExceeded,
                "{setting}"
            );
        }
    }
}
