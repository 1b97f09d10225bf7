//! What a page PDF holds besides its pages: links, an outline, a title and a date.

use regex::Regex;
use serde_json::json;

use crate::support::painted::pdf_source;
use crate::support::{Docx, Server, p, r, table};

fn convert(server: &mut Server) -> Vec<u8> {
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.pdf", "title": "Fees (draft)" }),
    );
    server.bytes("out.pdf")
}

/// What the pattern's group matches, each time.
fn all<'a>(source: &'a str, pattern: &str) -> Vec<&'a str> {
    let pattern = Regex::new(pattern).unwrap();
    pattern
        .captures_iter(source)
        .map(|found| found.get(1).unwrap().as_str())
        .collect()
}

fn object<'a>(source: &'a str, number: &str) -> &'a str {
    all(source, &format!(r"(?s)\n{number} 0 obj(.*?)endobj"))[0]
}

#[test]
fn links_lie_over_their_text_and_lead_to_addresses_and_bookmarks() {
    let link = |target: &str| {
        p(&format!(
            "<w:hyperlink {target}>{}</w:hyperlink>",
            r("here")
        ))
    };
    let marked = r#"<w:pPr><w:pageBreakBefore/></w:pPr><w:bookmarkStart w:id="1" w:name="fees"/><w:r><w:t>Fees</w:t></w:r><w:bookmarkEnd w:id="1"/>"#;
    let in_cell = table(&["a|b"]).replace(&p("b"), &link(r#"r:id="web""#));
    let body = in_cell + &link(r#"w:anchor="fees""#) + &link(r#"w:anchor="gone""#) + &p(marked);
    let docx = Docx::new(&body).related("web", "hyperlink", "https://example.com/é 1");
    let source = pdf_source(&convert(&mut Server::with(docx)));
    assert_eq!(
        all(&source, r"/URI ?\((.*?)\)"),
        ["https://example.com/%C3%A9%201"]
    );
    let areas = all(&source, r"/Rect ?\[(.*?)\]");
    assert_eq!(areas.len(), 2);
    let edges: Vec<f32> = areas[0]
        .split(' ')
        .map(|edge| edge.parse().unwrap())
        .collect();
    assert!(
        (165.0..180.0).contains(&edges[0]) && (715.0..722.0).contains(&edges[3]),
        "{edges:?}"
    );
    let second_page = all(&source, r"/Kids ?\[\d+ 0 R (\d+ 0 R)")[0];
    let destination = object(&source, all(&source, r"/Dest (\d+)")[0]);
    assert!(
        destination.contains(&format!("[{second_page}")),
        "{destination}"
    );
}

#[test]
fn the_outline_nests_headings_whose_levels_skip() {
    let heading = |(level, text): (u8, &str)| {
        p(&format!(
            r#"<w:pPr><w:outlineLvl w:val="{level}"/></w:pPr>{}"#,
            r(text)
        ))
    };
    let body = [
        (1, "Recitals"),
        (0, "Fees"),
        (2, "Tax"),
        (1, "Interest"),
        (0, "Term"),
    ]
    .map(heading)
    .concat();
    let source = pdf_source(&convert(&mut Server::with_body(&body)));
    let parent = |title: &str| {
        let entry = source
            .split("endobj")
            .find(|entry| entry.contains(&format!("/Title({title})")))
            .unwrap();
        let parent = object(&source, all(entry, r"/Parent (\d+)")[0]);
        all(parent, r"/Title\((.*?)\)").concat()
    };
    assert_eq!(
        ["Recitals", "Fees", "Tax", "Interest", "Term"].map(parent),
        ["", "", "Fees", "Fees", ""]
    );
}

#[test]
fn a_letter_is_small_titled_dated_and_the_same_in_every_process() {
    let bold = p(r#"<w:r><w:rPr><w:b/></w:rPr><w:t>Notice of renewal</w:t></w:r>"#);
    let text =
        p("The quick brown fox jumps over the lazy dog, and pays $1,234,567.89 within 30 days.");
    let mut server = Server::with_body(&(bold + &text.repeat(40)));
    let pdf = convert(&mut server);
    assert!(pdf.len() < 60_000);
    for piece in ["/Title(Fees (draft))", "/CreationDate(D:20231114221320"] {
        assert!(pdf_source(&pdf).contains(piece), "{piece}");
    }
    server.restart();
    assert!(convert(&mut server) == pdf);
}
