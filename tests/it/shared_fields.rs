//! The fields that `document_transform` advertises work wherever a caller would try them.

use serde_json::json;

use crate::support::docx::{parts, table};
use crate::support::{Server, del, ins, p, r};

fn lettered() -> Server {
    Server::with_body(&["A", "B", "C", "D"].map(p).concat())
}

#[test]
fn an_operation_has_its_own_author() {
    let mut server = lettered();
    let operations = json!([
        { "op": "addComment", "search": "A", "text": "why", "author": "Buyer" },
        { "op": "replaceText", "search": "B", "replaceWith": "b", "author": "Seller", "comment": "so" },
        { "op": "replaceText", "search": "C", "replaceWith": "c" },
    ]);
    server.transform("in.docx", "out.docx", true, operations);
    let [comments, changes] = ["read_comments", "read_changes"]
        .map(|tool| server.call(tool, json!({})).as_str().unwrap().to_owned());
    assert!(
        comments.contains(r#"Buyer: "why""#) && comments.contains(r#"Seller: "so""#),
        "{comments}"
    );
    assert!(
        changes.contains(r#"by Seller: "b""#) && changes.contains(r#"by DraftAgent: "c""#),
        "{changes}"
    );
}

#[test]
fn through_makes_a_range_of_blocks() {
    let (first, last) = (json!({ "text": "A" }), json!({ "text": "B" }));
    for (operation, expected) in [
        (
            json!({ "op": "moveBlock", "destination": { "text": "C" } }),
            "C A B D",
        ),
        (json!({ "op": "cloneBlock" }), "A B A B C D"),
        (json!({ "op": "deleteBlock" }), "C D"),
        (
            json!({ "op": "replaceBlock", "markdown": "x\n\ny" }),
            "x y C D",
        ),
    ] {
        let (mut server, mut operation) = (lettered(), operation);
        (operation["target"], operation["through"]) = (first.clone(), last.clone());
        server.edit(operation);
        assert_eq!(server.texts("direct.docx").join(" "), expected);
    }
}

#[test]
fn words_may_be_text_or_markdown_and_one_target_may_be_many() {
    let cell = |row: u8| json!({ "tableIndex": 0, "row": row, "column": 0 });
    let mut server = Server::with_body(&(p("A") + &p("B") + &table(&["c", "d"]) + &p("E")));
    server.edit(json!([
        { "op": "replaceElementText", "target": { "text": "A" }, "markdown": "*a*" },
        { "op": "replaceParagraphContent", "target": { "text": "B" }, "text": "*b*" },
        { "op": "setCellText", "targets": [cell(0), cell(1)], "markdown": "**x**" },
        { "op": "addRow", "target": cell(0), "position": "before", "rows": [["1"], ["2"]] },
        { "op": "insertBlocks", "text": "end" },
        { "op": "setFooter", "text": "Page {page}", "format": { "alignment": "right" } },
    ]));
    let read = server.markdown("direct.docx");
    assert_eq!(read[..2], ["*a*", r"\*b\*"]);
    assert_eq!(read[4..8], ["**x**", "**x**", "E", "end"]);
    assert_eq!(server.texts("direct.docx")[2..4], ["1", "2"]);
    let mut all = parts(&server.bytes("direct.docx")).into_iter();
    let (_, footer) = all.find(|(name, _)| name.contains("footer")).unwrap();
    assert!(
        footer.contains("PAGE") && footer.contains(r#""right""#),
        "{footer}"
    );
}

#[test]
fn a_rejection_takes_a_comment_and_comments_go_by_their_ids() {
    for visible in [false, true] {
        let mut server = Server::with_body(
            &(p("A") + &p(&(r("B ") + &del("Seller", "old") + &ins("Seller", "new")))),
        );
        let reject = json!({ "op": "rejectChanges", "visible": visible, "comment": "No." });
        let reply = server.transform("in.docx", "out.docx", false, reject);
        let comments = server.call("read_comments", json!({}));
        assert!(
            comments
                .as_str()
                .unwrap()
                .contains(r#""No." (anchored to: "B old")"#),
            "{comments}"
        );
        let delete = json!({ "op": "deleteComment", "ids": [reply["results"][0]["commentId"]] });
        server.transform("out.docx", "out.docx", false, delete);
        assert_eq!(server.call("read_comments", json!({})), "No comments.");
    }
}
