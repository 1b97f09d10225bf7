//! HTML and the flow PDF through `document_convert`. Their details are tested beside the code.

use serde_json::json;

use crate::support::docx::clause;
use crate::support::{Docx, Server, del, ins, p, r, warning_codes};

#[test]
fn html_shows_labels_and_the_view_that_was_asked_for() {
    let body = clause(0, "Fees") + &p(&(r("Pay in ") + &del("Buyer", "30") + &ins("Seller", "45")));
    let mut server = Server::with(Docx::new(&body).numbered());
    let mut html = |view: &str| {
        server.call("document_convert", json!({ "inputFile": "in.docx", "outputFile": "out.html", "view": view, "title": "R&D" }));
        String::from_utf8(server.bytes("out.html")).unwrap()
    };
    let markup = html("markup");
    for piece in [
        "<title>R&amp;D</title>",
        "<ol><li>",
        ">1.</span>",
        "Deleted by Buyer, 2020-01-01",
        ">30</del>",
        ">45</ins>",
    ] {
        assert!(markup.contains(piece), "{piece} in {markup}");
    }
    assert!(html("final").contains(">Pay in 45</p>"));
    assert!(html("original").contains(">Pay in 30</p>"));
}

#[test]
fn a_flow_pdf_reports_its_pages_and_gaps_and_is_the_same_in_every_process() {
    let body =
        p("契約") + &p(r#"<w:r><w:rPr><w:b/></w:rPr><w:br w:type="page"/><w:t>Signed</w:t></w:r>"#);
    let mut server = Server::with_body(&body);
    let arguments =
        |name: &str| json!({ "inputFile": "in.docx", "outputFile": name, "layout": "flow" });
    let result = server.call("document_convert", arguments("one.pdf"));
    assert_eq!(result["artifact"]["pages"], 2);
    assert_eq!(warning_codes(&result), ["MISSING_GLYPHS"]);
    server.restart();
    server.call("document_convert", arguments("two.pdf"));
    let pdf = server.bytes("one.pdf");
    assert!(pdf.starts_with(b"%PDF-") && pdf == server.bytes("two.pdf"));
}

#[test]
fn hidden_text_is_left_out_and_an_unclosed_field_hides_nothing_after_its_paragraph() {
    let first = r#"<w:r><w:t>first</w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r><w:r><w:fldChar w:fldCharType="begin"/></w:r>"#;
    let mut server = Server::with_body(&(p(first) + &p("second")));
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.html" }),
    );
    let html = String::from_utf8(server.bytes("out.html")).unwrap();
    assert!(html.contains("first") && html.contains("second") && !html.contains("secret"));
}

#[test]
fn html_has_equations_as_mathml_and_their_words_as_text() {
    let math = |properties: &str, text: &str| {
        p(&format!(
            "<m:oMath><m:rad><m:deg/><m:e><m:r><m:rPr><m:nor/></m:rPr>{properties}<m:t>{text}</m:t></m:r></m:e></m:rad></m:oMath>"
        ))
    };
    let body = math("", "two words")
        + &math("", "&lt;img src=x onerror=y/&gt;")
        + &math("<w:rPr><w:vanish/></w:rPr>", "secret");
    let mut server = Server::with_body(&body);
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.html" }),
    );
    let html = String::from_utf8(server.bytes("out.html")).unwrap();
    assert!(
        html.contains("<mtext>two words</mtext>") && html.contains("onerror"),
        "{html}"
    );
    assert!(!html.contains("<img") && !html.contains("secret"), "{html}");
}

#[test]
fn right_to_left_words_are_bold_by_their_own_switch() {
    let run = |properties: &str, text: &str| {
        crate::support::docx::formatted(&format!("{properties}<w:rtl/>"), text)
    };
    let mut server = Server::with_body(&p(&(run("<w:bCs/>", "אב") + &run("<w:b/>", "גד"))));
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.html" }),
    );
    let html = String::from_utf8(server.bytes("out.html")).unwrap();
    assert!(html.contains("<strong>אב</strong>גד"), "{html}");
}
