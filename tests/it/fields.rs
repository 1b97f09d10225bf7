//! `updateFields` and tables of contents.

use serde_json::{Value, json};

use crate::support::docx::{bookmarked, clause, field};
use crate::support::{Docx, Server, p, r, warning_codes};

fn update() -> Value {
    json!({ "op": "updateFields" })
}

fn heading(text: &str) -> String {
    let numbering = r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>"#;
    p(&format!(
        r#"<w:pPr><w:pageBreakBefore/>{numbering}<w:outlineLvl w:val="0"/></w:pPr>{}"#,
        bookmarked(text, &r(text))
    ))
}

#[test]
fn contents_and_references_follow_a_new_clause() {
    let references = [
        field(r"REF Liability \r \h", "2"),
        r(" on page "),
        field("PAGEREF Liability", "0"),
    ]
    .concat();
    let mut server = Server::with(
        Docx::new(&[p(&references), heading("Fees"), heading("Liability")].concat()).numbered(),
    );
    server
        .edit(json!({ "op": "insertBlocks", "position": "start", "blocks": [{ "type": "toc" }] }));
    assert_eq!(
        server.texts("direct.docx")[..2],
        ["1.\tFees\t2", "2.\tLiability\t3"]
    );
    let insertion = [
        json!({ "op": "insertListItem", "target": { "label": "1" }, "text": "Term" }),
        json!({ "op": "applyParagraphFormat", "target": { "label": "2" }, "format": { "pageBreakBefore": true } }),
    ];
    server.transform("direct.docx", "in.docx", false, json!(insertion));
    server.edit(update());
    assert_eq!(
        server.texts("direct.docx")[..4],
        [
            "1.\tFees\t2",
            "2.\tTerm\t3",
            "3.\tLiability\t4",
            "3 on page 4"
        ]
    );
    assert!(
        server
            .call(
                "read_page",
                json!({ "file": "direct.docx", "pageNumber": 4 })
            )
            .as_str()
            .unwrap()
            .contains("3.\tLiability")
    );
    let again = server.transform("direct.docx", "again.docx", true, update());
    assert_eq!(again["results"][0]["count"], 0);
}

#[test]
fn a_reference_shows_as_much_of_a_number_as_it_asks_for() {
    let target = clause(2, "x").replace(&r("x"), &bookmarked("item", &r("the item")));
    let references = [r"\n", r"\w", r"\* Upper"]
        .map(|switch| p(&field(&format!("REF item {switch}"), "?")))
        .concat();
    let mut server = Server::with(
        Docx::new(&[references, clause(0, "a"), clause(1, "b"), target].concat()).numbered(),
    );
    server.edit(update());
    assert_eq!(
        server.texts("direct.docx")[..3],
        ["(a)", "1.1(a)", "THE ITEM"]
    );
}

#[test]
fn sequences_count_apart() {
    let codes = [
        "SEQ Figure",
        "SEQ Table",
        r"SEQ Figure \* ROMAN",
        r"SEQ Figure \c",
        r"SEQ Figure \r 7",
    ];
    let mut server = Server::with_body(&codes.map(|code| p(&field(code, "0"))).concat());
    server.edit(update());
    assert_eq!(server.texts("direct.docx"), ["1", "1", "II", "2", "7"]);
}

#[test]
fn broken_locked_and_unknown_fields_keep_their_results() {
    let locked = field("SEQ a", "9").replacen("w:fldCharType", r#"w:fldLock="1" w:fldCharType"#, 1);
    let mut server = Server::with_body(
        &[
            field(r"REF gone \r", "4.2"),
            field("MERGEFIELD name", "«name»"),
            locked,
        ]
        .map(|content| p(&content))
        .concat(),
    );
    let result = server.transform("in.docx", "out.docx", false, update());
    assert_eq!(warning_codes(&result), ["REFERENCE_BROKEN"]);
    assert_eq!(server.body("out.docx"), server.body("in.docx"));
}

#[test]
fn a_tab_in_a_page_reference_stays() {
    let reference =
        field("PAGEREF a", "9").replace(r#"<w:t xml:space="preserve">"#, "<w:tab/><w:t>");
    let mut server = Server::with_body(&p(&(bookmarked("a", &r("Scope")) + &reference)));
    server.edit(update());
    assert_eq!(server.markup("tracked.docx"), ["Scope\t{--9--}{++1++}"]);
}
