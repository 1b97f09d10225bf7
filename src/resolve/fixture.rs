//! Small documents for unit tests, from short XML.

use std::io::{Seek, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::document::Document;
use crate::limits::Limits;
use crate::package::Snapshot;

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/// `parts` pairs a kind, such as `styles`, with the content of its root. The kinds `image` and
/// `hyperlink` take bytes and an address. Each part's relationship id is its kind.
pub fn document(body: &str, parts: &[(&str, &str)]) -> Document {
    let mut zip = ZipWriter::new(tempfile::tempfile().unwrap());
    let mut add = |name: &str, content: &str| {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    };
    let part = |root: &str, content: &str| {
        let base = "http://schemas.openxmlformats.org";
        format!(
            "<{root} xmlns:w='{base}/wordprocessingml/2006/main' xmlns:r='{RELATIONSHIPS}' xmlns:a='{base}/drawingml/2006/main' \
             xmlns:m='{base}/officeDocument/2006/math' xmlns:v='urn:schemas-microsoft-com:vml' \
             xmlns:w14='http://schemas.microsoft.com/office/word/2010/wordml' \
             xmlns:w15='http://schemas.microsoft.com/office/word/2012/wordml'>{content}</{root}>"
        )
    };
    let link = |kind: &str, target: &str| {
        format!("<Relationship Id='{kind}' Type='{RELATIONSHIPS}/{kind}' Target='{target}'/>")
    };
    let links = |entries: &str| {
        format!(
            "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'>{entries}</Relationships>"
        )
    };
    add(
        "[Content_Types].xml",
        "<Types xmlns='http://schemas.openxmlformats.org/package/2006/content-types'><Default Extension='png' ContentType='image/png'/></Types>",
    );
    add(
        "_rels/.rels",
        &links(&link("officeDocument", "document.xml")),
    );
    add(
        "document.xml",
        &part("w:document", &format!("<w:body>{body}</w:body>")),
    );
    let mut entries = String::new();
    for &(kind, content) in parts {
        let name = format!("{kind}.{}", if kind == "image" { "png" } else { "xml" });
        entries += &link(kind, if kind == "hyperlink" { content } else { &name });
        match kind {
            "image" | "hyperlink" => add(&name, content),
            "header" => add(&name, &part("w:hdr", content)),
            "theme" => add(&name, &part("a:theme", content)),
            "commentsExtended" => add(&name, &part("w15:commentsEx", content)),
            _ => add(&name, &part(&format!("w:{kind}"), content)),
        }
    }
    add("_rels/document.xml.rels", &links(&entries));
    let mut file = zip.finish().unwrap();
    file.rewind().unwrap();
    Document::open(Snapshot::take(file).unwrap(), Limits::default()).unwrap()
}

pub fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

pub fn paragraph(properties: &str, content: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>")
}

pub fn item(list: u8, level: u8) -> String {
    format!("<w:numPr><w:ilvl w:val='{level}'/><w:numId w:val='{list}'/></w:numPr>")
}

/// Definition 1, and list 1 of it. Each level is a format, a text and any other children.
pub fn numbering(levels: &[(&str, &str, &str)]) -> String {
    let level = |(index, (format, text, more)): (usize, &(&str, &str, &str))| {
        format!(
            "<w:lvl w:ilvl='{index}'><w:start w:val='1'/><w:numFmt w:val='{format}'/><w:lvlText w:val='{text}'/>{more}</w:lvl>"
        )
    };
    let levels: String = levels.iter().enumerate().map(level).collect();
    format!(
        "<w:abstractNum w:abstractNumId='1'>{levels}</w:abstractNum><w:num w:numId='1'><w:abstractNumId w:val='1'/></w:num>"
    )
}
