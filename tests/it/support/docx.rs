//! Building small Word files, and unpacking them.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::sync::atomic::{AtomicU32, Ordering};

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
pub const DRAWING: &str = "http://schemas.openxmlformats.org/drawingml/2006";
const NAMESPACES: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" xmlns:v="urn:schemas-microsoft-com:vml""#;

pub fn r(text: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

/// A paragraph of plain text or, if `content` starts with a tag, of that markup.
pub fn p(content: &str) -> String {
    format!(
        "<w:p>{}</w:p>",
        if content.starts_with('<') || content.is_empty() {
            content.to_owned()
        } else {
            r(content)
        }
    )
}

/// The attributes of a revision, with an id of its own.
pub fn by(author: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(100);
    format!(
        r#"w:id="{}" w:author="{author}" w:date="2020-01-01T00:00:00Z""#,
        NEXT.fetch_add(1, Ordering::Relaxed)
    )
}

pub fn ins(author: &str, text: &str) -> String {
    format!("<w:ins {}>{}</w:ins>", by(author), r(text))
}

pub fn del(author: &str, text: &str) -> String {
    format!(
        "<w:del {}>{}</w:del>",
        by(author),
        r(text).replace("w:t", "w:delText")
    )
}

/// A run with these run properties.
pub fn formatted(properties: &str, text: &str) -> String {
    r(text).replacen("<w:r>", &format!("<w:r><w:rPr>{properties}</w:rPr>"), 1)
}

/// `attributes` say where it leads.
pub fn hyperlink(attributes: &str, text: &str) -> String {
    format!("<w:hyperlink {attributes}>{}</w:hyperlink>", r(text))
}

pub fn simple_field(code: &str, result: &str) -> String {
    format!(
        r#"<w:fldSimple w:instr="{code}">{}</w:fldSimple>"#,
        r(result)
    )
}

pub fn control(properties: &str, content: &str) -> String {
    format!("<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>")
}

/// A run that holds a graphic of the DrawingML kind `kind`.
pub fn graphic(kind: &str, content: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    let id = NEXT.fetch_add(1, Ordering::Relaxed);
    format!(
        r#"<w:r><w:drawing><wp:inline><wp:extent cx="127000" cy="127000"/><wp:docPr id="{id}" name="Figure"/><a:graphic><a:graphicData uri="{DRAWING}/{kind}">{content}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"#
    )
}

/// A run that shows the picture which `Docx::pictured` adds as `name`.
pub fn picture(name: &str) -> String {
    graphic(
        "picture",
        &format!(
            r#"<pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="0" name=""/><pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="{name}"/></pic:blipFill><pic:spPr/></pic:pic>"#
        ),
    )
}

/// A run that shows the chart which `Docx::charted` adds as `name`, 300 by 200 points.
pub fn chart(name: &str) -> String {
    let content = format!(r#"<c:chart xmlns:c="{DRAWING}/chart" r:id="{name}"/>"#);
    graphic("chart", &content).replace(r#"cx="127000" cy="127000""#, r#"cx="3810000" cy="2540000""#)
}

/// A series in one colour, over the categories A, B and so on. `look` comes after its fill.
pub fn series(index: usize, name: &str, color: &str, look: &str, values: &[f64]) -> String {
    let points = |texts: Vec<String>| {
        let points = texts.iter().enumerate();
        let points =
            points.map(|(at, text)| format!(r#"<c:pt idx="{at}"><c:v>{text}</c:v></c:pt>"#));
        format!(
            r#"<c:ptCount val="{}"/>{}"#,
            texts.len(),
            String::from_iter(points)
        )
    };
    let fill = format!(r#"<a:solidFill><a:srgbClr val="{color}"/></a:solidFill>"#);
    format!(
        r#"<c:ser><c:idx val="{index}"/><c:order val="{index}"/><c:tx><c:v>{name}</c:v></c:tx><c:spPr>{fill}<a:ln>{fill}</a:ln></c:spPr>{look}<c:cat><c:strLit>{}</c:strLit></c:cat><c:val><c:numLit>{}</c:numLit></c:val></c:ser>"#,
        points(('A'..).take(values.len()).map(String::from).collect()),
        points(values.iter().map(f64::to_string).collect())
    )
}

/// An axis of categories with the id `first`, and one of values with the next. Neither has labels.
pub fn axes(first: u8, scaling: &str) -> String {
    let second = first + 1;
    format!(
        r#"<c:catAx><c:axId val="{first}"/><c:scaling/><c:delete val="1"/><c:axPos val="b"/><c:crossAx val="{second}"/></c:catAx><c:valAx><c:axId val="{second}"/><c:scaling>{scaling}</c:scaling><c:delete val="1"/><c:axPos val="l"/><c:crossAx val="{first}"/></c:valAx>"#
    )
}

/// Columns on the axes 1 and 2.
pub fn columns(grouping: &str, series: &str) -> String {
    format!(
        r#"<c:barChart><c:barDir val="col"/><c:grouping val="{grouping}"/>{series}<c:gapWidth val="0"/><c:axId val="1"/><c:axId val="2"/></c:barChart>"#
    )
}

pub fn mono_font() -> Vec<u8> {
    let packed = include_bytes!("../../../src/fonts/files/LiberationMono-Regular.ttf.gz");
    let mut font = Vec::new();
    std::io::copy(&mut flate2::read::GzDecoder::new(&packed[..]), &mut font).unwrap();
    font
}

/// A small picture, which differs for each `shade`.
pub fn png(shade: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image::GrayImage::from_pixel(4, 4, image::Luma([shade]))
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

/// A numbered title that a style separator joins to its text.
pub fn run_in(level: u8, title: &str, text: &str) -> String {
    clause(level, title).replace(
        "</w:pPr>",
        "<w:rPr><w:vanish/><w:specVanish/></w:rPr></w:pPr>",
    ) + &p(text)
}

pub fn field(code: &str, result: &str) -> String {
    let part = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    format!(
        "{}<w:r><w:instrText>{code}</w:instrText></w:r>{}{}{}",
        part("begin"),
        part("separate"),
        r(result),
        part("end")
    )
}

pub fn bookmarked(name: &str, content: &str) -> String {
    static NEXT: AtomicU32 = AtomicU32::new(500_000);
    let id = NEXT.fetch_add(1, Ordering::Relaxed);
    format!(
        r#"<w:bookmarkStart w:id="{id}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{id}"/>"#
    )
}

/// Cells are separated by `|`. `a:2` spans two columns, `a^` starts a vertical merge and `^` continues one.
pub fn table(rows: &[&str]) -> String {
    let span = |cell: &str| {
        cell.trim_end_matches('^')
            .split_once(':')
            .map_or(1, |(_, span)| span.parse().unwrap())
    };
    let cell = |cell: &str| {
        let spanning = if span(cell) > 1 {
            format!(r#"<w:gridSpan w:val="{}"/>"#, span(cell))
        } else {
            String::new()
        };
        let text = cell.split([':', '^']).next().unwrap();
        let merge = if !cell.ends_with('^') {
            ""
        } else if text.is_empty() {
            "<w:vMerge/>"
        } else {
            r#"<w:vMerge w:val="restart"/>"#
        };
        format!(
            r#"<w:tc><w:tcPr><w:tcW w:w="{}" w:type="dxa"/>{spanning}{merge}</w:tcPr>{}</w:tc>"#,
            2000 * span(cell),
            p(text)
        )
    };
    let grid = r#"<w:gridCol w:w="2000"/>"#.repeat(
        rows.iter()
            .map(|row| row.split('|').map(span).sum())
            .max()
            .unwrap(),
    );
    let rows: String = rows
        .iter()
        .map(|row| {
            format!(
                "<w:tr>{}</w:tr>",
                row.split('|').map(cell).collect::<String>()
            )
        })
        .collect();
    format!("<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>")
}

/// A paragraph of list 1, which `Docx::numbered` defines as 1., 1.1, (a).
pub fn clause(level: u8, text: &str) -> String {
    p(&format!(
        r#"<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr></w:pPr>{}"#,
        r(text)
    ))
}

#[derive(Clone)]
pub struct Docx {
    parts: BTreeMap<String, Vec<u8>>,
    overrides: String,
    relationships: String,
}

impl Docx {
    pub fn new(body: &str) -> Self {
        let main = r#"<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>"#;
        let docx = Docx {
            parts: BTreeMap::new(),
            overrides: main.into(),
            relationships: String::new(),
        };
        docx.raw(
            "word/document.xml",
            format!("<w:document {NAMESPACES}><w:body>{body}<w:sectPr/></w:body></w:document>"),
        )
    }

    /// Adds `word/KIND.xml`, whose relationship's id is also KIND.
    pub fn part(mut self, kind: &str, content: &str) -> Self {
        let root = match kind {
            "header" => "hdr",
            "footer" => "ftr",
            other => other,
        };
        self.overrides += &format!(
            r#"<Override PartName="/word/{kind}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"/>"#
        );
        self.related(kind, kind, &format!("{kind}.xml")).raw(
            &format!("word/{kind}.xml"),
            format!("<w:{root} {NAMESPACES}>{content}</w:{root}>"),
        )
    }

    /// With `content` as the header of the last section.
    pub fn headed(self, content: &str) -> Self {
        let main = String::from_utf8(self.parts["word/document.xml"].clone()).unwrap();
        let ending =
            r#"<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr></w:body>"#;
        self.part("header", content).raw(
            "word/document.xml",
            main.replace("<w:sectPr/></w:body>", ending),
        )
    }

    /// With `content` as the footer of the last section.
    pub fn footed(self, content: &str) -> Self {
        let main = String::from_utf8(self.parts["word/document.xml"].clone()).unwrap();
        let ending = r#"<w:footerReference w:type="default" r:id="footer"/></w:sectPr></w:body>"#;
        let main = main.replace("<w:sectPr/></w:body>", "<w:sectPr></w:sectPr></w:body>");
        self.part("footer", content).raw(
            "word/document.xml",
            main.replace("</w:sectPr></w:body>", ending),
        )
    }

    /// Adds `word/NAME`, which the main part knows by `id`.
    pub fn attached(
        mut self,
        [id, kind]: [&str; 2],
        name: &str,
        content_type: &str,
        bytes: impl Into<Vec<u8>>,
    ) -> Self {
        self.overrides +=
            &format!(r#"<Override PartName="/word/{name}" ContentType="{content_type}"/>"#);
        self.related(id, kind, name)
            .raw(&format!("word/{name}"), bytes)
    }

    /// `plots` has its plots and its axes, which fill the whole chart.
    pub fn charted(self, name: &str, plots: &str) -> Self {
        let place = r#"<c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="0"/><c:y val="0"/><c:w val="1"/><c:h val="1"/>"#;
        self.attached(
            [name, "chart"],
            &format!("charts/{name}.xml"),
            "application/vnd.openxmlformats-officedocument.drawingml.chart+xml",
            format!(
                r#"<c:chartSpace xmlns:c="{DRAWING}/chart" xmlns:a="{DRAWING}/main"><c:chart><c:plotArea><c:layout><c:manualLayout>{place}</c:manualLayout></c:layout>{plots}</c:plotArea></c:chart></c:chartSpace>"#
            ),
        )
    }

    pub fn pictured(self, name: &str, shade: u8) -> Self {
        self.attached(
            [name, "image"],
            &format!("media/{name}.png"),
            "image/png",
            png(shade),
        )
    }

    pub fn numbered(self) -> Self {
        let level = |(level, (format, text)): (usize, (&str, &str))| {
            format!(
                r#"<w:lvl w:ilvl="{level}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
            )
        };
        let levels: String = [
            ("decimal", "%1."),
            ("decimal", "%1.%2"),
            ("lowerLetter", "(%3)"),
        ]
        .into_iter()
        .enumerate()
        .map(level)
        .collect();
        self.part("numbering", &format!(r#"<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#))
    }

    /// A relationship of the main part. A target with a colon is external.
    pub fn related(mut self, id: &str, kind: &str, target: &str) -> Self {
        let mode = if target.contains(':') {
            r#" TargetMode="External""#
        } else {
            ""
        };
        self.relationships += &format!(
            r#"<Relationship Id="{id}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"{mode}/>"#
        );
        self
    }

    /// The font is masked with its key, as Word stores it.
    pub fn embedding(self, family: &str, font: &[u8]) -> Self {
        let mut font = font.to_vec();
        let masked = font.iter_mut().zip((0..16).rev().cycle()).take(32);
        masked.for_each(|(byte, mask)| *byte ^= mask);
        let table = format!(
            r#"<w:font w:name="{family}"><w:embedRegular r:id="one" w:fontKey="{{00010203-0405-0607-0809-0A0B0C0D0E0F}}"/></w:font>"#
        );
        let relationships = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="one" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/font" Target="fonts/one.odttf"/></Relationships>"#;
        self.part("fontTable", &table)
            .raw("word/_rels/fontTable.xml.rels", relationships)
            .raw("word/fonts/one.odttf", font)
    }

    pub fn raw(mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.parts.insert(name.into(), bytes.into());
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let listed = |entries: &str| {
            format!(
                r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{entries}</Relationships>"#
            )
        };
        let defaults = r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/><Default Extension="png" ContentType="image/png"/>"#;
        let mut parts = BTreeMap::from([
            ("[Content_Types].xml".into(), format!(r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">{defaults}{}</Types>"#, self.overrides).into_bytes()),
            ("_rels/.rels".into(), listed(&format!(r#"<Relationship Id="main" Type="{RELATIONSHIPS}/officeDocument" Target="word/document.xml"/>"#)).into_bytes()),
            ("word/_rels/document.xml.rels".into(), listed(&self.relationships).into_bytes()),
        ]);
        parts.extend(self.parts.clone());
        zipped(&parts)
    }
}

pub fn zipped(parts: &BTreeMap<String, Vec<u8>>) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn unzipped(bytes: &[u8]) -> zip::result::ZipResult<BTreeMap<String, Vec<u8>>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
    let count = zip.len();
    let read = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index)?, Vec::new());
        entry.read_to_end(&mut bytes)?;
        Ok((
            String::from_utf8_lossy(entry.name_raw()).into_owned(),
            bytes,
        ))
    };
    (0..count).map(read).collect()
}

pub fn parts(bytes: &[u8]) -> BTreeMap<String, String> {
    unzipped(bytes)
        .unwrap()
        .into_iter()
        .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
        .collect()
}
