//! The workbook behind a chart: one sheet, with the categories in column A and a series in each other.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::package::{Package, Snapshot};
use crate::xml::{Element, Node, Tree, TreeId};

pub const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const NAMESPACE: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";

/// The ids below this are of the formats that are built in.
const FIRST_OWN_FORMAT: usize = 164;
/// The place of the style that keeps text as it is, even if someone edits a cell that starts with `=`.
const TEXT_STYLE: usize = 1;

/// A column, without its heading.
pub enum Values {
    Texts(Vec<String>),
    /// With their format code.
    Numbers(Vec<Option<f64>>, String),
}

fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    match column / 26 {
        0 => last.into(),
        more => format!("{}{last}", letters(more - 1)),
    }
}

pub fn name_address(column: usize) -> String {
    format!("Sheet1!${}$1", letters(column))
}

pub fn values_address(column: usize, count: usize) -> String {
    format!("Sheet1!${0}$2:${0}${1}", letters(column), count + 1)
}

fn element(name: &str) -> Element {
    Element::new(format!("{{{NAMESPACE}}}{name}"))
}

fn text_cell(text: &str) -> Element {
    // A spreadsheet would read these as the code of a character.
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("_(x[0-9A-Fa-f]{4}_)").expect("it is a valid pattern"));
    let text = element("t")
        .with("xml:space", "preserve")
        .with_text(&ESCAPE.replace_all(text, "_x005F_$1"));
    let cell = element("c").with("s", TEXT_STYLE).with("t", "inlineStr");
    cell.with_child(element("is").with_child(text))
}

/// `template`, with more children in each of the elements that are named.
fn filled(template: &str, additions: Vec<(&str, Vec<Element>)>) -> Result<String> {
    let mut tree = Tree::parse(TreeId(0), template.as_bytes(), &Limits::default())?;
    for (name, children) in additions {
        let parent = named(tree.root(), name).next().map(Node::id);
        for (child, parent) in children.iter().zip(parent.into_iter().cycle()) {
            let child = tree.build(child);
            tree.insert(child, parent, None);
        }
    }
    Ok(tree.to_xml())
}

fn named<'a>(root: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
    root.descendants().filter(move |it| it.local_name() == name)
}

/// The file for some columns, each with its heading.
pub fn written(columns: &[(&String, Values)]) -> Result<Vec<u8>> {
    let (mut rows, mut codes) = (Vec::<Element>::new(), Vec::<&String>::new());
    for (column, (heading, values)) in columns.iter().enumerate() {
        let cells: Vec<Option<Element>> = match values {
            Values::Texts(texts) => texts.iter().map(|text| Some(text_cell(text))).collect(),
            Values::Numbers(numbers, code) => {
                let known = codes.iter().position(|own| *own == code);
                let style = TEXT_STYLE + 1 + known.unwrap_or(codes.len());
                codes.extend(known.is_none().then_some(code));
                let cell = |number: f64| {
                    let number = element("v").with_text(&number.to_string());
                    element("c").with("s", style).with_child(number)
                };
                numbers.iter().map(|number| number.map(cell)).collect()
            }
        };
        for (row, cell) in [Some(text_cell(heading))]
            .into_iter()
            .chain(cells)
            .enumerate()
        {
            if row == rows.len() {
                rows.push(element("row").with("r", row + 1));
            }
            let address = format!("{}{}", letters(column), row + 1);
            rows[row]
                .children
                .extend(cell.map(|it| it.with("r", address)));
        }
    }
    let formats = (FIRST_OWN_FORMAT..).zip(&codes).map(|(id, code)| {
        let format = element("numFmt").with("numFmtId", id);
        let style = element("xf").with("numFmtId", id).with("xfId", 0);
        (
            format.with("formatCode", code),
            style.with("applyNumberFormat", 1),
        )
    });
    let (formats, styles) = formats.unzip();
    let styles = vec![("numFmts", formats), ("cellXfs", styles)];
    let styles = filled(include_str!("styles.xml"), styles)?;
    let sheet = filled(include_str!("sheet.xml"), vec![("sheetData", rows)])?;
    let parts = [
        ("[Content_Types].xml", include_str!("content_types.xml")),
        ("_rels/.rels", include_str!("package_relationships.xml")),
        ("xl/workbook.xml", include_str!("workbook.xml")),
        (
            "xl/_rels/workbook.xml.rels",
            include_str!("workbook_relationships.xml"),
        ),
        ("xl/styles.xml", &styles),
        ("xl/worksheets/sheet1.xml", &sheet),
    ];
    let archive = || {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default();
        for (name, xml) in parts {
            zip.start_file(name, options.last_modified_time(Default::default()))?;
            zip.write_all(xml.as_bytes())?;
        }
        zip.finish()
    };
    let bytes = archive().map_err(|cause| Error::io("make a chart's workbook", cause))?;
    Ok(bytes.into_inner())
}

/// The text of a cell, such as `Sheet1!A1`, in the workbook that the part `chart` embeds.
pub fn text_at(package: &Package, chart: &str, address: &str) -> Option<String> {
    let (sheet, cell) = address.rsplit_once('!')?;
    let sheet = sheet.trim_matches('\'').replace("''", "'");
    let bytes = package.bytes(package.peek_related(chart, "package").first()?);
    let mut book = Package::open(Snapshot::Bytes(bytes.ok()??.into()), package.limits).ok()?;
    let main = book.related("", "officeDocument").pop()?;
    let tree = book.load(&main).ok()??;
    book.load_relationships(&main).ok()?;
    let mut sheets = named(book.tree(tree).root(), "sheet");
    let sheet = sheets.find(|own| own.attribute("name") == Some(&sheet))?;
    let sheet = book.relationship(tree, sheet.attribute("r:id")?)?.part()?;
    let sheet = book.parse(&sheet).ok()??;
    let cell = named(sheet.root(), "c").find(|own| own.attribute("r") == Some(cell))?;
    let words = |holder| named(holder, "t").map(Node::text).collect::<String>();
    let text = match cell.attribute("t")? {
        "s" => {
            let index = named(cell, "v").next()?.text().parse().ok()?;
            let strings = book
                .parse(&book.related(&main, "sharedStrings").pop()?)
                .ok()??;
            let entry = strings.root().children().nth(index)?;
            named(entry, "t").map(Node::text).collect()
        }
        _ => words(cell),
    };
    Some(text.trim().replace("_x005F_", "_"))
}
