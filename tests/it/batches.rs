//! Each operation lands where its caller meant, and the reply shows where that was.

use serde_json::{Value, json};

use crate::support::docx::clause;
use crate::support::{Docx, Server, p, table};

fn contract() -> Server {
    let clauses = [
        (0, "Term"),
        (1, "start"),
        (1, "end"),
        (1, "renewal"),
        (0, "Fees"),
        (1, "amount"),
    ];
    Server::with(
        Docx::new(&(clauses.map(|(level, text)| clause(level, text)).concat() + &p("Signed")))
            .numbered(),
    )
}

fn on(op: &str, label: &str, text: Option<&str>) -> Value {
    json!({ "op": op, "target": { "label": label }, "text": text })
}

#[track_caller]
fn refusal(server: &mut Server, operations: Value, code: &str) -> String {
    let [direct, tracked] = [false, true].map(|track| {
        server.fail("document_transform", json!({ "inputFile": "in.docx", "dryRun": true, "track": track, "operations": operations }), code)
    });
    direct + &tracked
}

#[test]
fn a_label_means_the_clause_that_had_it_before_the_batch() {
    let mut server = contract();
    let to_top = json!({ "op": "moveBlock", "target": { "label": "2" }, "destination": { "label": "1" }, "position": "before" });
    server.edit(json!([
        on("deleteBlock", "1.1", None),
        on("deleteBlock", "1.2", None),
        to_top,
        on("replaceElementText", "2", Some("Price")),
        on("replaceElementText", "1.3", Some("option"))
    ]));
    assert_eq!(
        server.texts("direct.docx"),
        ["Price", "Term", "option", "amount", "Signed"]
    );
}

#[test]
fn a_label_that_the_batch_gave_out_means_the_new_paragraph_only_if_no_old_one_has_a_claim() {
    let mut server = contract();
    server.edit(json!([
        on("insertParagraph", "2.1", Some("tax")),
        on("replaceElementText", "2.2", Some("VAT"))
    ]));
    assert_eq!(server.texts("direct.docx")[6], "VAT");
    let replaced = json!({ "op": "replaceBlock", "target": { "label": "1.2" }, "blocks": [{ "type": "paragraph", "text": "expiry" }] });
    server.edit(json!([
        replaced,
        on("replaceElementText", "1.2", Some("lapse"))
    ]));
    assert_eq!(
        server.texts("direct.docx")[1..4],
        ["start", "lapse", "renewal"]
    );

    let both = refusal(
        &mut server,
        json!([
            on("insertParagraph", "1.1", Some("notice")),
            on("deleteBlock", "1.2", None)
        ]),
        "AMBIGUOUS_MATCH",
    );
    assert!(both.contains("notice") && both.contains("end"), "{both}");
    refusal(
        &mut server,
        json!([
            on("deleteBlock", "1.2", None),
            on("deleteBlock", "1.2", None)
        ]),
        "INVALID_TARGET",
    );
    let other_list =
        json!({ "op": "insertBlocks", "blocks": [{ "type": "markdown", "text": "1. a\n2. b" }] });
    refusal(
        &mut server,
        json!([other_list, on("deleteBlock", "2", None)]),
        "AMBIGUOUS_MATCH",
    );
}

#[test]
fn a_place_that_has_come_to_name_another_survivor_is_refused() {
    let mut server = Server::with_body(
        &[
            p("one"),
            p("two"),
            p("three"),
            table(&["a|b|c", "d|e|f", "g|h|i"]),
            p(""),
            table(&["x"]),
            p(""),
            table(&["y"]),
            p(""),
        ]
        .concat(),
    );
    let at = |op: &str, target: Value| json!({ "op": op, "target": target });
    let (row, column) = (
        |row: usize| json!({ "tableIndex": 0, "row": row }),
        |column: usize| json!({ "tableIndex": 0, "column": column }),
    );
    for shifting in [
        json!([
            at("deleteBlock", json!("/body/p[0]")),
            at("deleteBlock", json!("/body/p[1]"))
        ]),
        json!([at("deleteRow", row(0)), at("deleteRow", row(1))]),
        json!([at("deleteColumn", column(0)), at("deleteColumn", column(1))]),
        json!([
            at("deleteTable", json!({ "tableIndex": 0 })),
            at("deleteTable", json!({ "tableIndex": 1 }))
        ]),
    ] {
        refusal(&mut server, shifting, "AMBIGUOUS_MATCH");
    }
    // Backwards, the same place twice, and a place that the batch made are all clear.
    let new_cell = json!({ "op": "setCellText", "target": { "tableIndex": 0, "row": 1, "column": 0 }, "text": "new" });
    server.edit(json!([
        at("deleteColumn", column(2)),
        at("deleteColumn", column(1)),
        at("deleteBlock", json!("/body/p[0]")),
        at("deleteBlock", json!("/body/p[0]")),
        at("insertRow", row(0)),
        new_cell
    ]));
    assert_eq!(
        server.texts("direct.docx")[..5],
        ["three", "a", "new", "d", "g"]
    );
}

#[test]
fn a_continued_call_refuses_a_label_that_its_two_files_disagree_on() {
    let mut server = contract();
    let call = |operation: Value| json!({ "inputFile": "in.docx", "outputFile": "out.docx", "track": true, "operations": [operation] });
    server.call("document_transform", call(on("deleteBlock", "1.1", None)));
    assert!(
        server
            .fail(
                "document_transform",
                call(on("deleteBlock", "1.2", None)),
                "AMBIGUOUS_MATCH"
            )
            .contains("renewal")
    );
    server.call("document_transform", call(on("deleteBlock", "2.1", None)));
}

#[test]
fn a_match_inside_a_word_or_a_number_is_skipped_and_counted() {
    let mut server = Server::start(&[]);
    let mut replace = |text: &str, search: &str, more: Value| {
        server.put("in.docx", &Docx::new(&p(text)).bytes());
        let mut operation = json!({ "op": "replaceText", "search": search, "replaceWith": "X" });
        operation
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().cloned().unwrap_or_default());
        let result = server.try_call("document_transform", json!({ "inputFile": "in.docx", "outputFile": "out.docx", "fresh": true, "operations": [operation] }));
        result.map(|result| {
            (
                server.texts("out.docx").remove(0),
                result["results"][0]["skipped"].as_u64(),
            )
        })
    };
    for (text, search, expected, skipped) in [
        (
            "45, 450, 45.5, 1,045, 2.45, 45\u{A0}000 or 45.",
            "45",
            "X, 450, 45.5, 1,045, 2.45, 45\u{A0}000 or X.",
            Some(5),
        ),
        (
            "4.2, 4.2.1, 14.2 and 4.2(a)",
            "4.2",
            "X, 4.2.1, 14.2 and X(a)",
            Some(2),
        ),
        (
            "unlawful, lawful, lawfully",
            "lawful",
            "unlawful, X, Xly",
            Some(1),
        ),
        ("незаконно, законно", "законно", "незаконно, X", Some(1)),
        ("本合同的", "合同", "本X的", None),
        ("45m²", "45m", "X²", None),
    ] {
        assert_eq!(
            replace(text, search, Value::Null),
            Ok((expected.into(), skipped))
        );
    }
    assert_eq!(
        replace("unlawful", "lawful", json!({ "insideWords": true })),
        Ok(("unX".into(), None))
    );
    let error = replace("unlawful", "lawful", Value::Null).unwrap_err();
    assert!(
        error["code"] == "NO_MATCH" && error["hint"].as_str().unwrap().contains("\"unlawful\""),
        "{error}"
    );
}

#[test]
fn new_words_take_the_capitals_of_each_match() {
    for (text, search, new, expected) in [
        (
            "Lessor, lessor, LESSORS",
            "Lessor",
            "Landlord",
            "Landlord, landlord, LANDLORDS",
        ),
        (
            "the firm. The firm, THE FIRM, The Firm",
            "the firm",
            "the Agent",
            "the Agent. The Agent, THE AGENT, The Agent",
        ),
        ("Vendor, vendor", "Vendor", "IBM", "IBM, IBM"),
        (
            "Late Fee, late fee",
            "late fee",
            "default interest",
            "Default Interest, default interest",
        ),
    ] {
        let mut server = Server::with_body(&p(text));
        server.edit(json!({ "op": "replaceText", "search": search, "replaceWith": new, "matchCase": false }));
        assert_eq!(server.texts("direct.docx"), [expected]);
    }
}

#[test]
fn a_writes_reply_shows_what_changed_and_what_went() {
    let mut server = contract();
    let operations = json!([
        on("replaceElementText", "2.1", Some("total amount")),
        on("deleteBlock", "1.2", None)
    ]);
    let mut shown = |track: bool| {
        let reply = server.transform("in.docx", "out.docx", track, operations.clone());
        let brief = |own: &Value| json!([own["label"], own["text"], own["removed"]]);
        json!(Vec::from_iter(
            reply["paragraphs"].as_array().unwrap().iter().map(brief)
        ))
    };
    assert_eq!(
        shown(true),
        json!([
            ["1.2", "{--end--}", null],
            ["2.1", "{++total ++}amount", null]
        ])
    );
    assert_eq!(
        shown(false),
        json!([["1.2", "end", true], ["2.1", "total amount", null]])
    );

    let mut server = Server::with_body(&p(&("filler ".repeat(500) + "needle")).repeat(40));
    let reply = server.transform(
        "in.docx",
        "out.docx",
        true,
        json!({ "op": "replaceText", "search": "needle", "replaceWith": "pin" }),
    );
    assert!(
        reply["paragraphs"][0]["text"]
            .as_str()
            .unwrap()
            .ends_with("{--needle--}{++pin++}")
    );
    assert_eq!(
        reply["paragraphs"].as_array().unwrap().len() as u64
            + reply["moreParagraphs"].as_u64().unwrap(),
        40
    );
}

#[test]
fn a_long_batch_of_searches_finds_what_earlier_ones_wrote() {
    let mut server = Server::with_body(&(p("step 0 done") + &p("other")));
    let step = |number: usize| json!({ "op": "replaceText", "search": format!("step {number} "), "replaceWith": format!("step {} ", number + 1) });
    server.transform("in.docx", "out.docx", false, (0..300).map(step).collect());
    assert_eq!(server.texts("out.docx"), ["step 300 done", "other"]);
}

#[test]
fn one_batch_of_row_edits_gives_what_separate_calls_do() {
    let mut server = Server::start(&[]);
    for seed in 0..40 {
        let (mut rng, original) = (
            fastrand::Rng::with_seed(seed),
            Docx::new(&(table(&["a|b", "c^|d", "^|e", "f|g", "h|i", "j:2"]) + &p(""))).bytes(),
        );
        ["in.docx", "steps.docx"]
            .iter()
            .for_each(|file| server.put(file, &original));
        let (track, mut batch) = (rng.bool(), Vec::new());
        for number in 0..8 {
            let texts = server.texts("steps.docx");
            let Some(word) = rng.choice(
                texts
                    .iter()
                    .filter(|own| !own.is_empty())
                    .collect::<Vec<_>>(),
            ) else {
                break;
            };
            let target = json!({ "text": word });
            let operation = match rng.u8(..5) {
                0 => json!({ "op": "deleteRow", "target": target }),
                1 => json!({ "op": "addRow", "target": target, "cells": [format!("{number}")] }),
                2 => json!({ "op": "setCellText", "target": target, "text": format!("{number}") }),
                side => {
                    json!({ "op": "insertRow", "target": target, "position": if side == 3 { "before" } else { "after" }, "cells": [format!("{number}")] })
                }
            };
            let call = json!({ "inputFile": "steps.docx", "outputFile": "steps.docx", "track": track, "operations": [operation] });
            batch.extend(
                server
                    .try_call("document_transform", call)
                    .ok()
                    .map(|_| operation),
            );
            server.restart();
        }
        server.transform("in.docx", "batch.docx", track, json!(batch));
        assert_eq!(
            server.body("batch.docx").replace("<w:p></w:p>", "<w:p/>"),
            server.body("steps.docx").replace("<w:p></w:p>", "<w:p/>"),
            "seed {seed}"
        );
    }
}

#[test]
fn a_typed_label_is_a_clauses_number_and_not_a_sentences_first_word() {
    let typed = [
        "Section 9.1 Payment",
        "Section 9.1 survives the term.",
        "ARTICLE 2",
        "30 days must pass.",
        "A party may object.",
        "Schedule 1",
        "(b) the rest",
    ];
    let body = clause(0, "Term") + &clause(0, "Fees") + &typed.map(p).concat();
    let mut server = Server::with(Docx::new(&(body + &p("end"))).numbered());
    for (label, meant) in [
        ("9.1", typed[0]),
        ("section 9.1", typed[0]),
        ("Article 2", typed[2]),
        ("Clause 2", "Fees"),
        ("Schedule 1", typed[5]),
        ("1", "Term"),
        ("(b)", typed[6]),
    ] {
        let reply = server.transform("in.docx", "out.docx", false, on("deleteBlock", label, None));
        assert_eq!(reply["paragraphs"][0]["text"], meant, "{label}");
    }
    for label in ["30", "A", "Schedule 2", "Section"] {
        server.refuse(on("deleteBlock", label, None), "INVALID_TARGET");
    }
}

#[test]
fn a_fraction_without_its_zero_is_one_number() {
    let mut server = Server::with_body(&p("5 at .5 or $.5 under Art.5"));
    server.edit(json!({ "op": "replaceText", "search": "5", "replaceWith": "6" }));
    assert_eq!(server.texts("direct.docx"), ["6 at .5 or $.5 under Art.6"]);
}

#[test]
fn a_reply_shows_changed_words_before_changed_looks() {
    let mut server = Server::with_body(&(p("Same").repeat(30) + &p("Old")));
    let operations = json!([
        { "op": "applyRunFormat", "search": "Same", "format": { "bold": true } },
        { "op": "replaceText", "search": "Old", "replaceWith": "New" },
    ]);
    let result = server.call(
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": operations }),
    );
    assert_eq!(result["paragraphs"][0]["text"], "New");
}
