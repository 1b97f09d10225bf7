//! Inserting, deleting, moving and copying paragraphs and tables.

use serde_json::json;

use crate::support::docx::{clause, field};
use crate::support::{Docx, Server, p, r, table, warning_codes};

fn three() -> Server {
    Server::with_body(&[p("a"), p("b"), p("c")].concat())
}

#[test]
fn each_block_operation_has_its_effect() {
    let mut server = three();
    let new = json!([{ "type": "paragraph", "text": "x" }, { "type": "pageBreak" }]);
    for (operation, expected) in [
        (json!({ "op": "appendParagraph", "text": "x" }), "a b c x"),
        (
            json!({ "op": "insertParagraph", "target": "/body/p[1]", "position": "before", "text": "x" }),
            "a x b c",
        ),
        (
            json!({ "op": "insertBlocks", "position": "start", "blocks": new }),
            "x \u{C} a b c",
        ),
        (
            json!({ "op": "deleteBlock", "target": { "text": "c" } }),
            "a b",
        ),
        (
            json!({ "op": "moveBlock", "target": "/body/p[2]", "destination": "/body/p[0]" }),
            "a c b",
        ),
        (
            json!({ "op": "cloneBlock", "target": "/body/p[0]", "destination": "/body/p[2]" }),
            "a b c a",
        ),
        (
            json!({ "op": "replaceBlock", "target": "/body/p[2]", "blocks": new }),
            "a b x \u{C}",
        ),
        (
            json!({ "op": "replaceBlockRange", "target": "/body/p[0]", "through": "/body/p[1]", "blocks": [] }),
            "c",
        ),
    ] {
        server.edit(operation);
        assert_eq!(server.texts("direct.docx").join(" "), expected);
    }
}

#[test]
fn a_new_clause_takes_the_next_number() {
    let mut server = Server::with(
        Docx::new(&[clause(0, "Fees"), clause(1, "one"), clause(1, "two")].concat()).numbered(),
    );
    server.edit(json!({ "op": "insertParagraph", "target": { "label": "1.1" }, "text": "new" }));
    assert_eq!(
        server.each("tracked.docx", "final", "label"),
        ["1.", "1.1", "1.2", "1.3"]
    );
    assert_eq!(
        server.each("tracked.docx", "original", "label"),
        ["1.", "1.1", "1.2"]
    );
}

#[test]
fn text_after_a_heading_is_not_a_heading() {
    let mut server = Server::with_body(&p(&format!(
        r#"<w:pPr><w:jc w:val="both"/></w:pPr>{}"#,
        r("text")
    )));
    let heading = json!({ "op": "insertBlocks", "position": "start", "blocks": [{ "type": "paragraph", "text": "Title", "headingLevel": 2 }] });
    server
        .edit(json!([heading, { "op": "insertParagraph", "target": "/body/p[0]", "text": "new" }]));
    let paragraphs = server.elements("direct.docx", "paragraph", "final");
    assert_eq!(
        (
            &paragraphs[0]["headingLevel"],
            &paragraphs[1]["format"]["alignment"]
        ),
        (&json!(2), &json!("justify"))
    );
}

#[test]
fn tables_never_touch_or_end_a_cell() {
    let mut server =
        Server::with_body(&[table(&["a"]), p("between"), table(&["b"]), p("")].concat());
    let blocks = json!([{ "type": "table", "rows": [["x"]] }]);
    assert_eq!(
        warning_codes(
            &server.edit(json!({ "op": "deleteBlock", "target": { "text": "between" } }))
        ),
        ["PARAGRAPH_KEPT"]
    );
    server.edit(json!({ "op": "insertBlocks", "target": { "tableIndex": 0 }, "blocks": blocks }));
    assert_eq!(
        server.texts("direct.docx"),
        ["a", "", "x", "between", "b", ""]
    );
    server.edit(json!({ "op": "insertBlocks", "target": { "tableIndex": 1, "row": 0, "column": 0 }, "blocks": blocks }));
    assert_eq!(
        server.texts("direct.docx"),
        ["a", "between", "b", "x", "", ""]
    );
    server.edit(json!({ "op": "replaceBlock", "target": { "tableIndex": 0 }, "blocks": blocks }));
    assert_eq!(server.texts("direct.docx"), ["x", "between", "b", ""]);
    assert!(!server.body("tracked.docx").contains("</w:tbl><w:tbl>"));
    server.refuse(
        json!({ "op": "deleteBlock", "target": "/body/p[1]" }),
        "TRANSFORMATION_FAILED",
    );
}

#[test]
fn a_section_keeps_its_break_at_its_end() {
    let mut server = Server::with_body(
        &[
            p("a"),
            p(&format!("<w:pPr><w:sectPr/></w:pPr>{}", r("b"))),
            p("c"),
        ]
        .concat(),
    );
    server.edit(json!({ "op": "insertParagraph", "target": { "text": "b" }, "text": "x" }));
    assert!(
        server.body("direct.docx").contains(
            "<w:p><w:r><w:t>b</w:t></w:r></w:p><w:p><w:pPr><w:sectPr/></w:pPr><w:r><w:t>x"
        )
    );
    server.edit(json!({ "op": "deleteBlock", "target": { "text": "b" } }));
    assert!(server.body("direct.docx").starts_with(
        "<w:p><w:pPr><w:sectPr/></w:pPr><w:r><w:t>a</w:t></w:r></w:p><w:p><w:r><w:t>c"
    ));
}

#[test]
fn a_move_takes_its_id_and_bookmark_along_and_a_rejection_brings_them_back() {
    let marked = format!(
        r#"{}<w:bookmarkStart w:id="1" w:name="k"/>{}<w:bookmarkEnd w:id="1"/>"#,
        r("a "),
        r("key")
    );
    let mut server = Server::with_body(&[p(&marked), p("b"), p("c")].concat());
    let ids = server.ids("in.docx");
    server.edit(json!({ "op": "moveBlock", "target": ids[0], "destination": ids[1] }));
    server.restart();
    assert!(
        server
            .body("tracked.docx")
            .contains("<w:moveFromRangeStart w:name=")
    );
    for file in ["direct.docx", "tracked.docx", "settled.docx"] {
        assert_eq!(
            server.ids(file),
            [1, 0, 2].map(|index| ids[index].clone()),
            "{file}"
        );
    }
    server.settled("tracked.docx", false);
    assert_eq!(
        (server.ids("settled.docx"), server.body("settled.docx")),
        (ids, server.body("in.docx"))
    );
}

#[test]
fn a_copy_has_ids_and_notes_of_its_own() {
    let content = r#"<w:bookmarkStart w:id="1" w:name="k"/><w:r><w:drawing><wp:inline><wp:docPr id="1"/></wp:inline></w:drawing><w:footnoteReference w:id="1"/></w:r><w:bookmarkEnd w:id="1"/>"#;
    let mut server = Server::with(Docx::new(&p(content)).part(
        "footnotes",
        &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p("note")),
    ));
    server.edit(json!({ "op": "cloneBlock", "target": "/body/p[0]" }));
    let body = server.body("direct.docx");
    assert!(
        body.matches("<w:bookmarkStart").count() == 1 && body.contains(r#"<wp:docPr id="2"/>"#),
        "{body}"
    );
    assert_eq!(server.texts("direct.docx")[2..], ["note", "note"]);
}

#[test]
fn a_block_copied_to_another_part_brings_its_relationships() {
    let docx = Docx::new(&p(&format!(
        r#"<w:hyperlink r:id="web">{}</w:hyperlink>"#,
        r("site")
    )))
    .related("web", "hyperlink", "https://example.com");
    let mut server = Server::with(docx.part("header", &p("head")));
    server.edit(json!({ "op": "cloneBlock", "target": "/body/p[0]", "destination": "/header[0]" }));
    assert!(
        server
            .part("direct.docx", "word/_rels/header.xml.rels")
            .contains("https://example.com")
    );
}

#[test]
fn deleting_the_first_paragraph_of_a_field_leaves_the_field_whole() {
    let contents = field("TOC", "first").replace(
        &r("first"),
        &format!("{}</w:p><w:p>{}", r("first"), r("second")),
    );
    let mut server = Server::with_body(&(p(&contents) + &p("end")));
    server.edit(json!({ "op": "deleteBlock", "target": "/body/p[0]" }));
    assert_eq!(
        (
            server.texts("direct.docx").join(" "),
            server.body("direct.docx").matches("fldChar ").count()
        ),
        ("second end".into(), 3)
    );
}

#[test]
fn a_deleted_paragraph_is_no_longer_a_target() {
    let mut server = three();
    let id = &server.ids("in.docx")[1];
    let operations = json!([{ "op": "deleteBlock", "target": id }, { "op": "replaceElementText", "target": id, "text": "x" }]);
    for track in [true, false] {
        let error = server.try_call("document_transform", json!({ "inputFile": "in.docx", "dryRun": true, "track": track, "operations": operations })).unwrap_err();
        assert_eq!(
            (&error["code"], &error["diagnostics"][0]["operation"]),
            (&json!("INVALID_TARGET"), &json!(1))
        );
    }
    server.refuse(json!({ "op": "replaceBlockRange", "target": "/body/p[2]", "through": "/body/p[0]", "blocks": [] }), "INVALID_TARGET");
    server.refuse(
        json!({ "op": "moveBlock", "target": id, "destination": id }),
        "INVALID_TARGET",
    );
}

#[test]
fn a_new_paragraph_can_look_like_any_other_and_a_dry_run_shows_its_number() {
    let mut server = Server::with(
        Docx::new(&[clause(0, "Title"), p("body"), clause(0, "Next")].concat()).numbered(),
    );
    let blocks = json!([{ "type": "paragraph", "text": "New", "like": { "label": "1" } }, { "type": "paragraph", "text": "its body" }]);
    let reply = server.call("document_transform", json!({ "inputFile": "in.docx", "dryRun": true, "operations": [{ "op": "insertBlocks", "target": { "text": "body" }, "blocks": blocks }] }));
    let shown: Vec<_> = reply["paragraphs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|paragraph| json!([paragraph["label"], paragraph["text"]]))
        .collect();
    assert_eq!(
        json!(shown),
        json!([["2.", "{++New++}"], [null, "{++its body++}"]])
    );
}

#[test]
fn anchors_in_notes_boxes_and_between_rows_follow_a_tracked_move() {
    let marked = |id: u8, content: &str| {
        format!(
            r#"<w:bookmarkStart w:id="{id}" w:name="k{id}"/>{content}<w:bookmarkEnd w:id="{id}"/>"#
        )
    };
    let host = format!(
        r#"<w:r><w:footnoteReference w:id="1"/><w:pict><w:txbxContent>{}</w:txbxContent></w:pict></w:r>"#,
        p(&marked(2, &r("box")))
    );
    let rows = table(&["cell"])
        .replace("<w:tr>", r#"<w:bookmarkStart w:id="3" w:name="k3"/><w:tr>"#)
        .replace("</w:tr>", r#"</w:tr><w:bookmarkEnd w:id="3"/>"#);
    let docx = Docx::new(&[p(&host), rows, p("b"), p("c")].concat()).part(
        "footnotes",
        &format!(
            r#"<w:footnote w:id="1">{}</w:footnote>"#,
            p(&marked(4, &r("note")))
        ),
    );
    let mut server = Server::with(docx);
    let last = server.ids("in.docx")[4].clone();
    server.edit(["/body/p[0]", "/body/tbl[0]"].map(|target| json!({ "op": "moveBlock", "target": target, "destination": last, "position": "before" })).into_iter().collect());
    for accept in [true, false] {
        server.settled("tracked.docx", accept);
        let xml = server.body("settled.docx") + &server.part("settled.docx", "word/footnotes.xml");
        assert_eq!(
            ["k2", "k3", "k4"].map(|name| xml.matches(name).count()),
            [1; 3],
            "{xml}"
        );
    }
}

#[test]
fn a_bookmark_that_ends_between_paragraphs_goes_with_its_paragraph() {
    let mut server = Server::with_body(&format!(
        r#"<w:p><w:bookmarkStart w:id="1" w:name="k"/>{}</w:p><w:bookmarkEnd w:id="1"/>{}{}"#,
        r("a"),
        p("b"),
        p("c")
    ));
    server.edit(json!({ "op": "deleteBlock", "target": "/body/p[0]" }));
    assert!(!(server.body("direct.docx") + &server.body("settled.docx")).contains("bookmark"));
    server.edit(json!([{ "op": "moveBlock", "target": "/body/p[0]", "destination": "/body/p[1]" }, { "op": "replaceText", "search": "a", "replaceWith": "a longer one" }]));
    assert!(
        server
            .body("direct.docx")
            .contains("one</w:t></w:r><w:bookmarkEnd/></w:p>")
    );
    server.settled("tracked.docx", false);
    assert!(server.body("settled.docx").starts_with(
        r#"<w:p><w:bookmarkStart w:name="k"/><w:r><w:t>a</w:t></w:r><w:bookmarkEnd/>"#
    ));
}

#[test]
fn a_table_can_move_after_a_paragraph_moved_within_it() {
    let mut server = Server::with_body(&[p("x"), table(&["a|b"]), p("y")].concat());
    let within =
        json!({ "op": "moveBlock", "target": { "text": "b" }, "destination": { "text": "a" } });
    server.edit(json!([within, { "op": "moveTable", "target": { "tableIndex": 0 }, "destination": { "text": "x" }, "position": "before" }]));
    let mut ids = server.each("tracked.docx", "markup", "id");
    let count = ids.len();
    ids.sort();
    ids.dedup();
    assert_eq!(
        (ids.len(), server.texts("tracked.docx").concat()),
        (count, "abxy".into())
    );
}
