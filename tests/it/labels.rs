//! List labels through the tools. The counting rules are tested beside the code.

use serde_json::json;

use crate::support::docx::clause;
use crate::support::{Docx, Server, p};

fn contract() -> Server {
    let in_cell = format!(
        "<w:tbl><w:tblPr/><w:tblGrid/><w:tr><w:tc>{}</w:tc></w:tr></w:tbl>",
        clause(1, "Fees")
    );
    let body = [
        clause(0, "Terms"),
        clause(1, "Scope"),
        p("Plain"),
        in_cell,
        clause(2, "Late"),
        clause(0, "Law"),
    ];
    Server::with(Docx::new(&body.concat()).numbered())
}

#[test]
fn a_list_counts_on_through_plain_paragraphs_and_tables() {
    assert_eq!(
        contract().each("in.docx", "final", "label"),
        ["1.", "1.1", "", "1.2", "(a)", "2."]
    );
}

#[test]
fn a_tracked_deletion_renumbers_the_final_view_alone() {
    let mut server = contract();
    server.transform(
        "in.docx",
        "out.docx",
        true,
        json!({ "op": "deleteBlock", "target": { "label": "1.1" } }),
    );
    let mut labels = |view| server.each("out.docx", view, "label").join("|");
    assert_eq!(labels("final"), "1.||1.1|(a)|2.");
    assert_eq!(labels("original"), "1.|1.1||1.2|(a)|2.");
    assert_eq!(labels("markup"), "1.|1.1||1.1|(a)|2.");
}
