//! Content controls.

use serde_json::{Value, json};

use crate::support::{Server, p, r};

fn with_control(properties: &str, content: &str) -> (Server, Value) {
    let control = format!(
        "<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
    );
    let mut server = Server::with_body(&(p(&[r("("), control, r(")")].concat()) + &p("end")));
    let id = server.elements("in.docx", "contentControl", "final")[0]["id"].clone();
    (server, id)
}

fn fill(id: &Value, text: &str) -> Value {
    json!({ "op": "replaceElementText", "target": id, "text": text })
}

#[test]
fn an_empty_control_is_listed_and_filled() {
    let (mut server, id) = with_control("", "");
    server.edit(fill(&id, "x"));
    assert!(
        server
            .body("direct.docx")
            .contains("<w:sdtContent><w:r><w:t>x</w:t></w:r></w:sdtContent>")
    );
}

#[test]
fn no_word_keeps_the_placeholders_look() {
    let (mut server, id) = with_control(
        "<w:showingPlcHdr/>",
        r#"<w:r><w:rPr><w:rStyle w:val="Placeholder Text"/></w:rPr><w:t>Click to type.</w:t></w:r>"#,
    );
    server.edit(fill(&id, "Payable to Acme."));
    assert!(!server.body("direct.docx").contains("Placeholder"));
}

#[test]
fn a_checkbox_follows_its_text() {
    let checkbox = r#"<c:checkbox xmlns:c="http://schemas.microsoft.com/office/word/2010/wordml"><c:checked c:val="0"/></c:checkbox>"#;
    let (mut server, id) = with_control(checkbox, &r("☐"));
    server.edit(fill(&id, "☒"));
    server.settled("tracked.docx", false);
    assert!(
        server.body("direct.docx").contains(r#"val="1""#)
            && server.body("settled.docx").contains(r#"val="0""#)
    );
}

#[test]
fn a_locked_control_is_not_deleted_or_formatted() {
    let (mut server, _) = with_control(r#"<w:lock w:val="sdtContentLocked"/>"#, &r("fixed"));
    for operation in [
        json!({ "op": "deleteBlock", "target": "/body/p[0]" }),
        json!({ "op": "applyRunFormat", "search": "fixed", "format": { "bold": true } }),
    ] {
        assert!(
            server
                .refuse(operation, "TRANSFORMATION_FAILED")
                .contains("locked")
        );
    }
}

#[test]
fn moving_a_paragraph_out_of_a_placeholder_ends_it_tracked_or_not() {
    let control = format!(
        "<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
        p("Stays") + &p("Goes") + &p("Stays too")
    );
    let mut server = Server::with_body(&(control + &p("Here") + &p("End")));
    server.edit(json!({ "op": "moveBlock", "target": { "text": "Goes" }, "destination": { "text": "Here" } }));
    assert!(
        ["direct.docx", "tracked.docx"]
            .iter()
            .all(|file| !server.body(file).contains("showingPlcHdr"))
    );
}
