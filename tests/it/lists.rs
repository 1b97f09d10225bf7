//! List operations.

use serde_json::{Value, json};

use crate::support::docx::clause;
use crate::support::{Docx, Server, p, r};

/// Each paragraph's label and text, after a direct edit that also keeps both laws when tracked.
fn after(server: &mut Server, operation: Value) -> String {
    server.edit(operation);
    let (labels, texts) = (
        server.each("direct.docx", "final", "label"),
        server.texts("direct.docx"),
    );
    assert_eq!(server.each("tracked.docx", "final", "label"), labels);
    labels
        .iter()
        .zip(texts)
        .map(|(label, text)| format!("{label}{text}"))
        .collect::<Vec<_>>()
        .join(" ")
}

fn at(text: &str) -> Value {
    json!({ "text": text })
}

#[test]
fn each_list_operation_has_its_exact_effect() {
    let mut server = Server::with(
        Docx::new(
            &[
                clause(0, "A"),
                clause(1, "B"),
                p("C"),
                clause(1, "D"),
                clause(0, "E"),
                p("F"),
            ]
            .concat(),
        )
        .numbered(),
    );
    for (operation, expected) in [
        (
            json!({ "op": "applyList", "target": at("C"), "listType": "number" }),
            "1.A 1.1B 1.2C 1.3D 2.E F",
        ),
        (
            json!({ "op": "applyList", "target": at("C"), "listType": "number", "restart": true }),
            "1.A 1.1B 1.C 1.2D 2.E F",
        ),
        (
            json!({ "op": "applyList", "target": at("E"), "listType": "number", "restart": true }),
            "1.A 1.1B C 1.2D 1.E F",
        ),
        (
            json!({ "op": "applyList", "targets": [at("E"), at("F")], "listType": "bullet" }),
            "1.A 1.1B C 1.2D •E •F",
        ),
        (
            json!({ "op": "setListLevel", "target": at("D"), "level": 4 }),
            "1.A 1.1B C a.D 2.E F",
        ),
        (
            json!({ "op": "removeList", "target": at("B") }),
            "1.A B C 1.1D 2.E F",
        ),
        (
            json!({ "op": "insertListItem", "target": at("A"), "text": "X" }),
            "1.A 1.1B C 1.2D 2.X 3.E F",
        ),
        (
            json!({ "op": "insertListItem", "target": at("A"), "text": "X", "level": 1 }),
            "1.A 1.1B C 1.2D 1.3X 2.E F",
        ),
        (
            json!({ "op": "moveListItem", "target": at("A"), "destination": at("E") }),
            "1.E 2.A 2.1B C 2.2D F",
        ),
        (
            json!({ "op": "deleteListItem", "target": at("A") }),
            "1.E F",
        ),
    ] {
        assert_eq!(
            after(&mut server, operation.clone()),
            expected,
            "{operation}"
        );
    }
    server.refuse(
        json!({ "op": "deleteListItem", "target": at("F") }),
        "INVALID_TARGET",
    );
}

#[test]
fn a_document_without_numbering_gets_one_definition() {
    let mut server = Server::with_body(&[p("A"), p("B")].concat());
    let apply = |text: &str| json!({ "op": "applyList", "target": at(text), "listType": "number" });
    assert_eq!(
        after(&mut server, json!([apply("A"), apply("B")])),
        "1.A 2.B"
    );
    assert_eq!(
        server
            .part("direct.docx", "word/numbering.xml")
            .matches("<w:abstractNum ")
            .count(),
        1
    );
    assert!(
        server
            .part("direct.docx", "[Content_Types].xml")
            .contains("/word/numbering.xml")
    );
}

#[test]
fn numbering_that_comes_from_a_style() {
    let mut server = Server::start(&[]);
    server.put("in.docx", include_bytes!("../../examples/contract.docx"));
    assert!(
        after(
            &mut server,
            json!({ "op": "setListLevel", "target": { "label": "3.2" }, "level": 2 })
        )
        .contains("(a)Interest")
    );
    assert_eq!(
        server
            .each("direct.docx", "final", "styleId")
            .iter()
            .filter(|style| *style == "Subclause")
            .count(),
        3
    );
    assert!(
        after(
            &mut server,
            json!({ "op": "removeList", "target": { "label": "3.1" } })
        )
        .contains("3.1Interest")
    );
}

#[test]
fn a_new_item_looks_like_the_others_at_its_level() {
    let italic = clause(1, "B").replace(&r("B"), "<w:r><w:rPr><w:i/></w:rPr><w:t>B</w:t></w:r>");
    let mut server =
        Server::with(Docx::new(&[clause(0, "A"), italic, clause(0, "C")].concat()).numbered());
    server.edit(json!({ "op": "insertListItem", "target": at("C"), "text": "X", "level": 1 }));
    assert_eq!(
        server.elements("direct.docx", "paragraph", "final")[3]["runs"][0]["format"]["italic"],
        true
    );
}
