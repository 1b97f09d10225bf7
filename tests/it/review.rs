//! The review tools.

use serde_json::{Value, json};

use crate::support::docx::{clause, parts};
use crate::support::{Docx, Server, del, ins, p, r, table, warning_codes};

fn text(server: &mut Server, tool: &str, arguments: Value) -> String {
    server.call(tool, arguments).as_str().unwrap().to_owned()
}

/// A listing without its ids and dates.
fn listed(server: &mut Server, tool: &str) -> Vec<String> {
    let noise = regex::Regex::new(r"\[\w+ #\d+\] | paraId \w+, [\w:-]+| #\d+ [\w:-]+").unwrap();
    text(server, tool, json!({}))
        .lines()
        .map(|line| noise.replace_all(line, "").into_owned())
        .collect()
}

fn change_id(server: &mut Server, words: &str) -> i64 {
    let listing = text(server, "read_changes", json!({}));
    listing
        .lines()
        .find(|line| line.contains(words))
        .unwrap()
        .split(['#', ']'])
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn two_authors_negotiate_for_three_rounds() {
    let mut server =
        Server::with_body(&[p("Pay within thirty days."), p("Liability is unlimited.")].concat());
    let [payment, liability] = &server.ids("in.docx")[..] else {
        panic!()
    };
    let suggest = |id: &str, author: &str, search: &str, with: &str| json!({ "paraId": id, "author": author, "search": search, "replaceWith": with });

    let reply = server.call(
        "suggest_change",
        suggest(
            payment,
            "Ann",
            "Pay within thirty days.",
            "Pay within ninety long days.",
        ),
    );
    assert_eq!(
        (&reply["text"], reply["changeIds"].as_array().unwrap().len()),
        (&json!("Pay within {--thirty--}{++ninety long++} days."), 2)
    );
    server.call(
        "suggest_change",
        suggest(liability, "Ann", "unlimited", "capped"),
    );
    let thread = server.call("add_comment", json!({ "paraId": payment, "author": "Ann", "search": "within ninety", "text": "Cash flow." }))["commentId"].clone();
    assert!(
        listed(&mut server, "read_changes")
            .iter()
            .all(|line| line.contains(" by Ann: "))
    );

    server.call("suggest_change", suggest(payment, "Bob", "long", "working"));
    server.call(
        "suggest_change",
        suggest(liability, "Bob", "", " Fraud aside."),
    );
    let answer = server.call(
        "reply_comment",
        json!({ "commentId": thread, "author": "Bob", "text": "Working days." }),
    );
    assert_eq!(answer["parentId"], thread);
    let round_two = [
        r#"deletion by Ann: "thirty""#,
        r#"insertion by Ann: "ninety long""#,
        r#"deletion by Bob: "long""#,
        r#"insertion by Bob: "working""#,
        r#"deletion by Ann: "unlimited""#,
        r#"insertion by Ann: "capped""#,
        r#"insertion by Bob: " Fraud aside.""#,
    ];
    assert_eq!(listed(&mut server, "read_changes"), round_two);

    server.call(
        "reply_comment",
        json!({ "commentId": answer["commentId"], "author": "Ann", "text": "Fine." }),
    );
    server.call("resolve_comment", json!({ "commentId": thread }));
    let verdicts = json!([{ "op": "acceptChanges", "target": payment }, { "op": "rejectChanges", "ids": [change_id(&mut server, "capped")] }]);
    server.transform("in.docx", "in.docx", false, verdicts);
    server.restart();
    assert_eq!(
        server.markup("in.docx"),
        [
            "Pay within ninety working days.",
            "Liability is unlimited.{++ Fraud aside.++}"
        ]
    );
    assert_eq!(listed(&mut server, "read_changes"), round_two[6..]);
    assert_eq!(
        listed(&mut server, "read_comments"),
        [
            r#"Ann: "Cash flow." (anchored to: "within ninety"), resolved"#,
            r#"  Reply by Bob: "Working days.""#,
            r#"  Reply by Ann: "Fine.""#
        ]
    );
}

#[test]
fn a_line_has_its_id_story_and_label() {
    let heading = p(&format!(
        r#"<w:pPr><w:outlineLvl w:val="0"/></w:pPr>{}<w:r><w:br/><w:footnoteReference w:id="7"/></w:r>"#,
        r("T")
    ));
    let body = [
        heading,
        clause(0, "a"),
        table(&["b:2|c"]),
        p(&(del("Ann", "d") + &ins("Ann", "e"))),
    ]
    .concat();
    let mut server = Server::with(Docx::new(&body).numbered().part("header", &p("h")).part(
        "footnotes",
        &format!(r#"<w:footnote w:id="7">{}</w:footnote>"#, p("n")),
    ));
    let expected = [
        "(h1) T\\n\u{FFFC}",
        "1.\ta",
        "(table, row 1, col 1) b",
        "(table, row 1, col 3) c",
        "{--d--}{++e++}",
        "(header) h",
        "(footnote 1) n",
    ];
    let lines: Vec<String> = server
        .ids("in.docx")
        .iter()
        .zip(expected)
        .map(|(id, line)| format!("[{id}] {line}"))
        .collect();
    assert_eq!(
        text(&mut server, "read_document", json!({})),
        lines.join("\n")
    );
    assert_eq!(
        text(
            &mut server,
            "read_document",
            json!({ "fromIndex": 1, "toIndex": 1 })
        ),
        lines[1]
    );
}

#[test]
fn long_results_say_how_to_go_on() {
    let mut server = Server::with_body(&p(&"Word, word. ".repeat(50)).repeat(100));
    assert!(
        server
            .fail("read_document", json!({}), "INVALID_ARGUMENTS")
            .contains("in.docx")
    );
    let page = text(&mut server, "read_document", json!({ "file": "in.docx" }));
    let shown = page.lines().count() - 1;
    assert!(
        page.len() < 40_100
            && page.ends_with(&format!(
                "{} more. Go on with fromIndex: {shown} ---",
                100 - shown
            ))
    );
    let hits = server.call("find_text", json!({ "query": "WORD", "offset": 5 }));
    assert_eq!(
        (
            &hits[0]["count"],
            &hits[0]["path"],
            &hits[19]["nextOffset"],
            &hits[19]["total"]
        ),
        (&json!(100), &json!("/body/p[5]"), &json!(25), &json!(100))
    );
    assert_eq!(
        server.call(
            "find_text",
            json!({ "query": "WORD", "caseSensitive": true })
        ),
        json!([])
    );
}

#[test]
fn a_bad_quote_or_id_leaves_the_file_alone() {
    let mut server = Server::with_body(&p("the fee and the rate"));
    let (id, before) = (server.ids("in.docx").remove(0), server.bytes("in.docx"));
    let suggest =
        |id: &str, search: &str| json!({ "paraId": id, "search": search, "replaceWith": "x" });
    assert!(
        server
            .fail("suggest_change", suggest(&id, "the"), "AMBIGUOUS_MATCH")
            .contains("2 matches")
    );
    assert!(
        server
            .fail("suggest_change", suggest(&id, "the fees"), "NO_MATCH")
            .contains("the fee and")
    );
    assert!(
        server
            .fail("suggest_change", suggest(&id[1..], "fee"), "INVALID_TARGET")
            .contains(&id)
    );
    server.fail(
        "reply_comment",
        json!({ "commentId": 3, "text": "x" }),
        "INVALID_TARGET",
    );
    assert_eq!(server.bytes("in.docx"), before);
}

#[test]
fn the_file_defaults_to_the_last_output_and_is_read_again_when_it_changes() {
    let mut server = Server::with_body(&p("one two"));
    let id = server.ids("in.docx").remove(0);
    let transform = |search: &str| json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": [{ "op": "replaceText", "search": search, "replaceWith": "1" }] });
    server.call("document_transform", transform("one"));
    server.fail("document_transform", json!({ "inputFile": "in.docx", "dryRun": true, "operations": transform("none")["operations"] }), "NO_MATCH");
    assert_eq!(
        server.call(
            "suggest_change",
            json!({ "paraId": id, "search": "", "replaceWith": "!" })
        )["file"],
        "out.docx"
    );
    server.call("document_transform", transform("two"));
    assert_eq!(server.markup("out.docx"), ["1 1{++!++}"]);

    server.put(
        "out.docx",
        &Docx::new(&(p("one two") + &p("theirs"))).bytes(),
    );
    server.call("add_comment", json!({ "paraId": id, "text": "x" }));
    assert_eq!(server.texts("out.docx"), ["one two", "theirs"]);
}

#[test]
fn formatting_and_styles_are_tracked_unless_told_otherwise() {
    let mut server = Server::with_body(&p("one two"));
    let id = server.ids("in.docx").remove(0);
    let marks = json!({ "underline": { "style": "double" }, "color": { "themeColor": "accent1" }, "fontFamily": { "ascii": "Arial" } });
    assert_eq!(
        server.call(
            "apply_formatting",
            json!({ "paraId": id, "search": "two", "marks": marks })
        )["changeIds"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert!(
        server
            .body("in.docx")
            .contains(r#"w:themeColor="accent1"/><w:u w:val="double"/><w:rPrChange>"#)
    );
    assert_eq!(
        warning_codes(&server.call(
            "apply_formatting",
            json!({ "paraId": id, "search": "two", "marks": marks })
        )),
        ["NO_CHANGE"]
    );
    assert_eq!(
        server.call(
            "set_paragraph_style",
            json!({ "paraId": id, "styleId": "Quote", "track": false })
        )["changeIds"],
        json!([])
    );
    server.call(
        "set_paragraph_style",
        json!({ "paraId": id, "styleId": "Title" }),
    );
    assert_eq!(
        listed(&mut server, "read_changes"),
        [
            r#"formatting by DraftAgent: "two" (font Arial, colour, underline)"#,
            r#"paragraphFormatting by DraftAgent: "one two" (style Title)"#
        ]
    );
}

#[test]
fn the_cursor_starts_at_words_last_edit_and_follows_scrolls_and_edits() {
    let go_back = format!(
        r#"{}<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>{}"#,
        r("c "),
        r("d")
    );
    let mut server = Server::with_body(&(p("a b") + &p(&go_back)));
    let id = server.ids("in.docx").remove(0);
    let selection = |server: &mut Server| {
        let reply = server.call("read_selection", json!({}));
        ["before", "selectedText", "after"]
            .map(|field| reply[field].as_str().unwrap())
            .join("|")
    };
    assert_eq!(selection(&mut server), "c ||d");
    server.call("scroll", json!({ "paraId": id, "search": "b" }));
    assert_eq!(selection(&mut server), "a |b|");
    server.call(
        "suggest_change",
        json!({ "paraId": id, "search": "a", "replaceWith": "x" }),
    );
    assert_eq!(selection(&mut server), "|x| b");
}

#[test]
fn undo_goes_back_byte_for_byte_but_never_over_another_programs_change() {
    let mut server = Server::with_body(&p("a"));
    let (id, original) = (server.ids("in.docx").remove(0), server.bytes("in.docx"));
    let (edit, undo) = (
        json!({ "paraId": id, "search": "", "replaceWith": "x" }),
        json!({ "file": "in.docx" }),
    );
    (0..25).for_each(|_| _ = server.call("suggest_change", edit.clone()));
    (0..25).rev().for_each(|left| {
        assert_eq!(
            server.call("document_undo", undo.clone())["stepsLeft"],
            left
        )
    });
    assert_eq!(server.bytes("in.docx"), original);
    server.fail("document_undo", undo.clone(), "TRANSFORMATION_FAILED");
    server.call("suggest_change", edit);
    server.put("in.docx", &Docx::new(&p("theirs")).bytes());
    server.fail("document_undo", undo, "STALE_REVISION");

    let append = |text: &str| json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": [{ "op": "appendParagraph", "text": text }] });
    ["kept", "undone"]
        .iter()
        .for_each(|text| _ = server.call("document_transform", append(text)));
    server.call("document_undo", json!({ "file": "out.docx" }));
    server.call("document_transform", append("next"));
    assert_eq!(server.texts("out.docx"), ["theirs", "kept", "next"]);
    (0..2).for_each(|_| _ = server.call("document_undo", json!({ "file": "out.docx" })));
    assert!(!server.path("out.docx").exists());
}

#[test]
fn comments_are_anchored_exactly_in_every_part_and_go_without_a_trace() {
    let body = [
        p(&format!(
            r#"{}{}<w:r><w:footnoteReference w:id="1"/></w:r>"#,
            r("one tw"),
            r("o three")
        )),
        table(&["cell"]),
        p("end"),
    ]
    .concat();
    let mut server = Server::with(Docx::new(&body).part("header", &p("head")).part(
        "footnotes",
        &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p("a note")),
    ));
    let comment =
        |search: &str| json!({ "op": "addComment", "search": search, "text": "R&D <why>\nsecond" });
    let results = server.transform(
        "in.docx",
        "out.docx",
        false,
        json!([comment("two"), comment("cell"), comment("note")]),
    )["results"]
        .clone();
    let expected = ["two", "cell", "note"]
        .map(|words| format!(r#"DraftAgent: "R&D <why>\nsecond" (anchored to: "{words}"), open"#));
    assert_eq!(listed(&mut server, "read_comments"), expected);
    let entries = [
        ("comments", "<w:comment "),
        ("commentsExtended", "<w15:commentEx "),
        ("commentsIds", "<w16cid:commentId "),
        ("commentsExtensible", "<w16cex:commentExtensible "),
    ];
    let counts = |server: &Server| {
        entries.map(|(part, tag)| {
            server
                .part("out.docx", &format!("word/{part}.xml"))
                .matches(tag)
                .count()
        })
    };
    assert_eq!(counts(&server), [3; 4]);
    let id = &results[0]["ids"][0];
    server.transform("out.docx", "out.docx", false, json!([{ "op": "replyComment", "commentId": id, "text": "x" }, { "op": "deleteComment", "commentId": id }]));
    assert_eq!(
        (
            counts(&server),
            server.body("out.docx").matches("<w:comment").count()
        ),
        ([2; 4], 3)
    );
    assert!(parts(&server.bytes("out.docx"))["word/people.xml"].contains("DraftAgent"));
    server.refuse(comment("head"), "INVALID_TARGET");
}

#[test]
fn an_operations_comment_is_on_what_it_changed() {
    let mut server = Server::with_body(&[p("one two"), table(&["a", "b"]), p("end")].concat());
    for (mut operation, anchor) in [
        (
            json!({ "op": "replaceText", "search": "one two", "replaceWith": "one 2" }),
            "2",
        ),
        (
            json!({ "op": "applyRunFormat", "search": "two", "format": { "bold": true } }),
            "two",
        ),
        (json!({ "op": "appendParagraph", "text": "new" }), "new"),
        (
            json!({ "op": "addRow", "target": { "tableIndex": 0 }, "cells": ["c"] }),
            "c",
        ),
        (
            json!({ "op": "deleteBlock", "target": "/body/p[0]" }),
            "{--one two--}",
        ),
    ] {
        operation["comment"] = json!("why");
        assert!(server.edit(operation)["results"][0]["commentId"].is_number());
        assert!(
            text(
                &mut server,
                "read_comments",
                json!({ "file": "tracked.docx" })
            )
            .contains(&format!(r#""why" (anchored to: "{anchor}")"#)),
            "{anchor}"
        );
    }
}

#[test]
fn changed_only_leaves_out_the_unchanged_pages() {
    let mut server = Server::with_body(&(p("same").repeat(200) + &p(&ins("Ann", "new"))));
    let mut pages = |changed_only: bool| {
        server.call("document_convert", json!({ "inputFile": "in.docx", "outputFile": "out.pdf", "layout": "flow", "changedOnly": changed_only }))["artifact"]["pages"].as_u64()
    };
    assert!(pages(false) > Some(3) && pages(true) == Some(1));
}

#[test]
fn threads_from_a_preview_of_word_2013_are_read_and_continued() {
    let ids = r#"xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml""#;
    let comment = |id: u8| {
        format!(
            r#"<w:comment w:id="{id}" w:author="Ann"><w:p {ids} w14:paraId="0000000{id}">{}</w:p></w:comment>"#,
            r("x")
        )
    };
    let threads = r#"<x:commentsEx xmlns:x="http://schemas.microsoft.com/office/word/2010/11/wordml"><x:commentEx x:paraId="00000002" x:paraIdParent="00000001"/></x:commentsEx>"#;
    let docx = Docx::new(&p(r#"<w:r><w:commentReference w:id="1"/></w:r>"#))
        .part("comments", &(comment(1) + &comment(2)));
    let mut server = Server::with(
        docx.part("commentsExtended", "")
            .raw("word/commentsExtended.xml", threads),
    );
    server.call(
        "reply_comment",
        json!({ "file": "in.docx", "commentId": 2, "text": "y" }),
    );
    assert_eq!(
        text(&mut server, "read_comments", json!({}))
            .matches("Reply by")
            .count(),
        2
    );
    assert!(
        !server
            .part("in.docx", "word/commentsExtended.xml")
            .contains("2012")
    );
}

#[test]
fn find_text_searches_comments_and_lists_every_match_when_asked() {
    let mut server = Server::with_body(&(p("a fee, and a Fee") + &p("other")));
    let comment =
        json!({ "op": "addComment", "search": "other", "text": "Which fee?", "author": "Buyer" });
    server.transform("in.docx", "in.docx", false, comment);
    let found = server.call("find_text", json!({ "query": "fee" }));
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["count"]),
        (2, &json!(2))
    );
    let facts = ["in", "author", "before", "path"].map(|field| found[1][field].as_str().unwrap());
    assert_eq!(facts, ["comment", "Buyer", "Which ", "/body/p[1]"]);
    assert!(found[1]["commentId"].is_i64());
    let second = server.call(
        "find_text",
        json!({ "query": "fee", "all": true, "offset": 1, "limit": 1 }),
    );
    assert_eq!(
        [
            &second[0]["match"],
            &second[0]["nextOffset"],
            &second[0]["total"]
        ],
        [&json!("Fee"), &json!(2), &json!(3)]
    );
}

#[test]
fn one_clause_or_chapter_is_read_with_what_stands_under_it() {
    let mut server = Server::start(&[]);
    let markdown = "# Terms\n\n1. Pay\n   1. Soon\n   2. In full\n2. Deliver\n\n## Notes\n\n| cell |\n|-|\n\n# Annex\n\nLast";
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "markdown": markdown }),
    );
    for (text, expected) in [
        ("Pay", &["Pay", "Soon", "In full"][..]),
        ("Soon", &["Soon"]),
        ("Deliver", &["Deliver"]),
        ("Notes", &["Notes", "cell"]),
        (
            "Terms",
            &[
                "Terms", "Pay", "Soon", "In full", "Deliver", "Notes", "cell",
            ],
        ),
        ("Last", &["Last"]),
    ] {
        let read = server.call("read_document", json!({ "target": { "text": text } }));
        let lines: Vec<&str> = read.as_str().unwrap().lines().collect();
        assert!(
            lines.len() == expected.len()
                && lines
                    .iter()
                    .zip(expected)
                    .all(|(line, end)| line.ends_with(end)),
            "{read}"
        );
    }
}
