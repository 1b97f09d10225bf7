//! What a caller is told of a review says no more and no less than what happened.

use serde_json::json;

use crate::support::docx::{clause, table};
use crate::support::{Docx, Server, p};

#[test]
fn the_table_of_a_returned_draft_gives_each_verdict_and_what_was_not_tracked() {
    let mut server = Server::with_body(
        &[
            "Pay in 15 days.",
            "Keep this. Drop that.",
            "Cap at twelve months.",
        ]
        .map(p)
        .concat(),
    );
    let replace =
        |old: &str, new: &str| json!({ "op": "replaceText", "search": old, "replaceWith": new });
    let mut commented = replace("15", "10");
    commented["comment"] = "Sooner.".into();
    server.transform(
        "in.docx",
        "sent.docx",
        true,
        json!([commented, replace(" Drop that.", "")]),
    );
    let answer = json!([{ "op": "acceptChanges", "target": { "text": "Pay" } }, { "op": "rejectChanges" }, replace("twelve", "six")]);
    server.transform("sent.docx", "back.docx", false, answer);
    let call = json!({ "originalFile": "sent.docx", "revisedFile": "back.docx", "pending": "keep", "outputFile": "table.docx", "output": { "report": "changes" } });
    server.call("document_compare", call);
    let after = Vec::from_iter(
        server
            .texts("table.docx")
            .into_iter()
            .filter(|text| text.contains('\n')),
    );
    assert_eq!(
        after,
        [
            "Cap at six months.\nChanged without tracking.",
            "Pay in 10 days.\nThis proposal was accepted.",
            "Keep this.\nThis proposal was rejected."
        ]
    );
    assert!(!server.texts("table.docx").concat().contains("No change"));
}

#[test]
fn a_grid_that_is_recorded_as_it_is_now_is_no_change() {
    let plain = table(&["a"]);
    let columns = plain
        .split_once("<w:tblGrid>")
        .unwrap()
        .1
        .split_once("</w:tblGrid>")
        .unwrap()
        .0;
    let record = format!(
        r#"<w:tblGridChange w:id="0"><w:tblGrid>{columns}</w:tblGrid></w:tblGridChange></w:tblGrid>"#
    );
    let mut server = Server::with_body(&(plain.replace("</w:tblGrid>", &record) + &p("")));
    assert_eq!(
        server.call("read_changes", json!({ "file": "in.docx" })),
        "No tracked changes."
    );
}

#[test]
fn a_finding_has_no_label_from_another_page_and_a_lost_title_is_noticed() {
    let body = clause(0, "Liability Cap. It is low.")
        + &clause(0, "See Section 1 (Damages Waiver).")
        + &p(r#"<w:r><w:br w:type="page"/></w:r>"#)
        + &p("Dear {{name}}");
    let mut server = Server::with(Docx::new(&body).numbered());
    let checked = server.call(
        "document_check",
        json!({ "inputFile": "in.docx", "checks": ["BROKEN_REFERENCE", "PLACEHOLDER"] }),
    );
    let found = |code: &str| {
        checked["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|own| own["code"] == code)
            .unwrap()
    };
    assert_eq!(
        (
            &found("BROKEN_REFERENCE")["severity"],
            &found("PLACEHOLDER")["label"]
        ),
        (&json!("warning"), &json!(null))
    );
}

#[test]
fn capabilities_spells_a_long_field_out_once() {
    let read = Server::start(&[]).call(
        "capabilities",
        json!({ "operations": ["setHeader", "setFooter"] }),
    );
    let blocks = |index: usize| &read["operations"][index]["schema"]["properties"]["blocks"];
    assert!(blocks(0)["items"].is_object());
    assert_eq!(blocks(1)["description"], "As `blocks` of setHeader.");
}
