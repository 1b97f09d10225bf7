//! Generated Word files, of any size.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use zip::write::SimpleFileOptions;

const NAMESPACE: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
const WHO: &str = r#"w:author="Counterparty" w:date="2026-01-05T10:00:00Z""#;

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Pages,
    Table,
    Paragraph,
    Comments,
    Revisions,
}

fn run(text: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

/// Each hundredth has `word`, and each has a phrase of its own.
fn sentence(number: usize, word: &str) -> String {
    let word = if number.is_multiple_of(100) {
        word
    } else {
        "ninety"
    };
    run(&format!(
        "The Supplier shall keep complete records of order {number:06}, "
    )) + &run(&format!("and show them within {word} days of a request. "))
}

impl Shape {
    /// Of pages, rows, sentences, comments or revisions.
    pub fn largest(self) -> usize {
        if matches!(self, Shape::Pages) {
            2_000
        } else {
            10_000
        }
    }

    fn item(self, number: usize, word: &str) -> String {
        let own = sentence(number, word);
        match self {
            Shape::Pages => {
                let clauses: String = (1..14)
                    .map(|clause| {
                        format!(
                            "<w:p>{}{}</w:p>",
                            sentence(100_001 + 14 * number + clause, "ninety"),
                            run("It pays for that.")
                        )
                    })
                    .collect();
                format!(
                    r#"<w:p><w:pPr><w:pageBreakBefore/><w:outlineLvl w:val="0"/></w:pPr>{own}</w:p>{clauses}"#
                )
            }
            Shape::Table => format!(
                "<w:tr><w:tc><w:p>{own}</w:p></w:tc>{}</w:tr>",
                format!("<w:tc><w:p>{}</w:p></w:tc>", run("100")).repeat(2)
            ),
            Shape::Paragraph => own,
            Shape::Comments => format!(
                r#"<w:p><w:commentRangeStart w:id="{number}"/>{own}<w:commentRangeEnd w:id="{number}"/><w:r><w:commentReference w:id="{number}"/></w:r></w:p>"#
            ),
            Shape::Revisions => format!(
                r#"<w:p>{own}<w:ins w:id="{number}" {WHO}>{}</w:ins></w:p>"#,
                run("At no cost.")
            ),
        }
    }

    /// `pictures` is the megabytes of them.
    pub fn write(self, file: &Path, count: usize, word: &str, pictures: usize) -> Result<()> {
        let items: String = (0..count).map(|number| self.item(number, word)).collect();
        let body = match self {
            Shape::Table => format!(
                "<w:tbl><w:tblPr/><w:tblGrid>{}</w:tblGrid>{items}</w:tbl><w:p/>",
                r#"<w:gridCol w:w="3000"/>"#.repeat(3)
            ),
            Shape::Paragraph => format!("<w:p>{items}</w:p>"),
            _ => items,
        };
        let comment = |number| {
            format!(
                r#"<w:comment w:id="{number}" {WHO}><w:p>{}</w:p></w:comment>"#,
                run("Why?")
            )
        };
        let comments: String = (0..count)
            .filter(|_| matches!(self, Shape::Comments))
            .map(comment)
            .collect();
        let related = |kind: &str, target: &str| {
            format!(
                r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
            )
        };
        let parts = [
            ("[Content_Types].xml", r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>"#.into()),
            ("_rels/.rels", related("officeDocument", "word/document.xml")),
            ("word/_rels/document.xml.rels", related("comments", "comments.xml")),
            ("word/document.xml", format!("<w:document {NAMESPACE}><w:body>{body}<w:sectPr/></w:body></w:document>")),
            ("word/comments.xml", format!("<w:comments {NAMESPACE}>{comments}</w:comments>")),
        ];
        let (mut zip, options) = (
            zip::ZipWriter::new(File::create(file)?),
            SimpleFileOptions::default().compression_level(Some(1)),
        );
        for (name, xml) in parts {
            zip.start_file(name, options)?;
            zip.write_all(xml.as_bytes())?;
        }
        let mut noise = vec![0; 1 << 20];
        fastrand::Rng::with_seed(1).fill(&mut noise);
        for number in 0..pictures {
            zip.start_file(format!("word/media/{number}.png"), options)?;
            zip.write_all(&noise)?;
        }
        Ok(zip.finish().map(drop)?)
    }
}
