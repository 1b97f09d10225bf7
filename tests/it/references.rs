//! References that follow their clause, and the faults that a check finds in a draft.

use serde_json::{Value, json};

use crate::support::docx::{bookmarked, clause, field, formatted};
use crate::support::{Docx, Server, p, r, warning_codes};

/// Clauses 1, 1.1, 2, 2.1, 2.1(a), 2.1(b), 2.2 and 3, then `rest`.
fn contract(rest: &str) -> Server {
    let clauses = [
        (0, "Term"),
        (1, "It lasts."),
        (0, "Fees"),
        (1, "Due:"),
        (2, "rent;"),
        (2, "tax, beside clause (a) above."),
        (1, "Late: (x) fine."),
        (0, "Law"),
    ];
    Server::with(
        Docx::new(&(clauses.map(|(level, text)| clause(level, text)).concat() + rest)).numbered(),
    )
}

fn edit(server: &mut Server, operation: Value, updates: bool) -> Value {
    server.call("document_transform", json!({ "inputFile": "in.docx", "outputFile": "out.docx", "fresh": true, "track": true, "updateReferences": updates, "operations": [operation] }))
}

fn new_clause(before: &str) -> Value {
    json!({ "op": "insertListItem", "target": { "label": before }, "position": "before", "text": "New" })
}

#[test]
fn typed_references_follow_and_other_texts_are_left_alone() {
    let pairs = [
        (
            "See Section 2 (Fees) and Section 1.1.",
            "See Section 3 (Fees) and Section 1.1.",
        ),
        (
            "Sections 2.1 to 2.2, 1 and 3 survive.",
            "Sections 3.1 to 3.2, 1 and 4 survive.",
        ),
        (
            "Under Sections 2.1(a) and (b), and Section 2.2(x) hereof.",
            "Under Sections 3.1(a) and (b), and Section 3.2(x) hereof.",
        ),
        (
            "Sections 1 (Term) for as long as it says, 2 (Fees), and 3 (Law) survive.",
            "Sections 1 (Term) for as long as it says, 3 (Fees), and 4 (Law) survive.",
        ),
        (
            "Sections 1.1 (for two years), 2.2 and 3 survive.",
            "Sections 1.1 (for two years), 3.2 and 4 survive.",
        ),
        (
            "Sections 1 and 1.1 hold in phases 1, 2 and 3.",
            "Sections 1 and 1.1 hold in phases 1, 2 and 3.",
        ),
        (
            "See Section 2 of the Standard Terms. The rest of these Cloud Standard Terms holds.",
            "See Section 3 of the Standard Terms. The rest of these Cloud Standard Terms holds.",
        ),
        (
            "This Sublease Agreement follows Section 2 of the Lease Agreement.",
            "This Sublease Agreement follows Section 2 of the Lease Agreement.",
        ),
        (
            "As ISO/IEC 5230:2020 Section 2.1 says.",
            "As ISO/IEC 5230:2020 Section 2.1 says.",
        ),
        ("After Section 2 and 3 days.", "After Section 3 and 3 days."),
        (
            "SUBJECT TO SECTION 3 OF THIS AGREEMENT.",
            "SUBJECT TO SECTION 4 OF THIS AGREEMENT.",
        ),
        (
            "Section 2 of the Companies Act, 15 U.S.C. § 2 and Code Section 3.",
            "Section 2 of the Companies Act, 15 U.S.C. § 2 and Code Section 3.",
        ),
    ];
    let mut server = contract(&pairs.map(|(old, _)| p(old)).concat());
    let result = edit(&mut server, new_clause("2"), false);
    assert_eq!(warning_codes(&result), ["REFERENCES_AFFECTED"]);
    let first = &result["references"][0];
    assert_eq!(
        [&first["was"], &first["now"], &first["updated"]],
        [&json!("2"), &json!("3"), &json!(false)]
    );
    edit(&mut server, new_clause("2"), true);
    assert_eq!(server.texts("out.docx")[9..], pairs.map(|(_, new)| new));
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
    edit(&mut server, new_clause("2.1(a)"), true);
    let texts = server.texts("out.docx");
    assert!(
        texts[6].contains("clause (b) above") && texts[11].contains("2.1(b) and (c)"),
        "{texts:?}"
    );
}

#[test]
fn a_field_follows_and_a_reference_to_a_clause_that_went_is_left() {
    let marked = clause(0, &bookmarked("_Ref1", &r("Notices")));
    let mut server = contract(
        &(marked
            + &p(&(r("Section ") + &field(r"REF _Ref1 \r \h", "4") + &r(" and Section 3 apply.")))),
    );
    let result = edit(
        &mut server,
        json!({ "op": "deleteBlock", "target": { "label": "3" } }),
        true,
    );
    let listed: Vec<_> = result["references"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| json!([own["kind"], own["was"], own["now"], own["updated"]]))
        .collect();
    assert_eq!(
        listed,
        [
            json!(["typed", "3", null, false]),
            json!(["field", "4", "3", true])
        ]
    );
}

#[test]
fn a_schedule_numbers_afresh() {
    let schedule = [
        p("Schedule 1"),
        p("1.\tScope"),
        p("2.\tPrice, as in paragraph 1 and clause 2."),
        p("So paragraph 2 of Schedule 1 says."),
    ];
    let mut server = contract(&schedule.concat());
    edit(&mut server, new_clause("1"), true);
    assert_eq!(
        server.texts("out.docx")[11..],
        [
            "2.\tPrice, as in paragraph 1 and clause 3.",
            "So paragraph 2 of Schedule 1 says."
        ]
    );
}

#[test]
fn a_check_finds_each_fault_and_nothing_in_sound_text() {
    let cases = [
        (
            "Section 409A of the Code and Section 2.1(b) apply [sic] for twenty-one (21) days."
                .to_owned(),
            "",
        ),
        (
            "“Price” means one hundred and five dollars ($105). Prices are net.".into(),
            "",
        ),
        ("Section 2.7 applies.".into(), "BROKEN_REFERENCE error"),
        ("Section 2.2(y) applies.".into(), "BROKEN_REFERENCE error"),
        (
            "Section 1 (Fees) applies.".into(),
            "BROKEN_REFERENCE warning",
        ),
        ("See Schedule C.".into(), "BROKEN_REFERENCE warning"),
        (field("REF gone", "5"), "BROKEN_REFERENCE error"),
        (field("SEQ Table", "7"), "STALE_FIELD error"),
        ("“Widget” means a thing.".into(), "UNUSED_TERM warning"),
        ("“Price” means the sum.".into(), "DUPLICATE_TERM error"),
        (
            "It starts on the Closing Date.".into(),
            "UNDEFINED_TERM hint",
        ),
        ("For {{customer}}.".into(), "PLACEHOLDER error"),
        ("Pay [amount] now.".into(), "PLACEHOLDER warning"),
        ("Within thirty (60) days.".into(), "NUMBER_MISMATCH error"),
        ("5.\tNotices".into(), "NUMBERING_GAP error"),
        (formatted("<w:vanish/>", "note"), "LEFTOVER warning"),
    ];
    let mut server = contract(&cases.iter().map(|(text, _)| p(text)).collect::<String>());
    let (result, ids) = (
        server.call("document_check", json!({ "inputFile": "in.docx" })),
        server.ids("in.docx"),
    );
    let findings = result["findings"].as_array().unwrap();
    for (id, (text, wanted)) in ids[8..].iter().zip(&cases) {
        let own = findings.iter().filter(|own| own["paraId"] == *id);
        let found: String = own
            .map(|own| {
                format!(
                    "{} {}",
                    own["code"].as_str().unwrap(),
                    own["severity"].as_str().unwrap()
                )
            })
            .collect();
        assert_eq!(found, *wanted, "{text}");
    }
    assert_eq!(findings.len(), cases.len() - 2);
}

#[test]
fn an_appendix_is_found_in_the_title_of_a_numbered_heading() {
    let heading = clause(0, "Appendix A: Prices")
        .replace("</w:numPr>", r#"</w:numPr><w:outlineLvl w:val="0"/>"#);
    let listed = clause(1, "Appendix B: Hours");
    let mut server = contract(&(p("See Appendix A and Appendix B.") + &heading + &listed));
    let result = server.call("document_check", json!({ "inputFile": "in.docx" }));
    let findings = result["findings"].as_array().unwrap();
    assert!(!findings.is_empty());
    for finding in findings {
        assert_eq!(finding["message"], "This document has no Appendix B.");
    }
}

#[test]
fn a_clause_put_after_a_label_leaves_that_one_its_sub_clauses() {
    let (here, other) = (json!({ "label": "2.1" }), json!({ "label": "2.2" }));
    let paragraph = json!({ "type": "paragraph", "text": "New" });
    for (operation, position) in [
        (
            json!({ "op": "insertParagraph", "target": here, "text": "New" }),
            6,
        ),
        (
            json!({ "op": "insertBlocks", "target": here, "blocks": [paragraph] }),
            6,
        ),
        (
            json!({ "op": "insertParagraph", "target": here, "text": "New", "like": { "label": "2.1(a)" } }),
            4,
        ),
        (
            json!({ "op": "insertParagraph", "target": here, "text": "New", "styleId": "Quote" }),
            4,
        ),
        (
            json!({ "op": "cloneBlock", "target": other, "destination": here }),
            6,
        ),
        (
            json!({ "op": "moveBlock", "target": { "label": "1.1" }, "destination": here }),
            5,
        ),
    ] {
        let mut server = contract("");
        let result = edit(&mut server, operation.clone(), false);
        let ids = server.ids("out.docx");
        assert_eq!(result["results"][0]["ids"][0], ids[position], "{operation}");
        assert!(
            !warning_codes(&result).contains(&"SUBCLAUSES_LEFT"),
            "{operation}"
        );
    }
}

#[test]
fn sub_clauses_that_come_under_another_clause_are_named() {
    let here = json!({ "label": "2.1" });
    for (operation, wanted) in [
        (
            json!({ "op": "deleteBlock", "target": { "label": "2" } }),
            Some("2.1 is now 1.2."),
        ),
        (
            json!({ "op": "insertParagraph", "target": { "text": "Due:" }, "text": "New" }),
            Some("2.1(a) is now 2.2(a)."),
        ),
        (json!({ "op": "deleteListItem", "target": here }), None),
        (
            json!({ "op": "moveListItem", "target": here, "destination": { "label": "1.1" } }),
            None,
        ),
        (
            json!({ "op": "replaceBlock", "target": here, "blocks": [{ "type": "paragraph", "text": "Other" }] }),
            None,
        ),
    ] {
        let result = edit(&mut contract(""), operation.clone(), false);
        let mut warnings = result["warnings"].as_array().unwrap().iter();
        let found = warnings.find(|own| own["code"] == "SUBCLAUSES_LEFT");
        assert_eq!(found.is_some(), wanted.is_some(), "{operation}");
        if let Some((found, wanted)) = found.zip(wanted) {
            assert!(
                found["message"].as_str().unwrap().contains(wanted),
                "{found}"
            );
        }
    }
}

#[test]
fn a_new_clause_sets_off_its_title_as_its_neighbour_does() {
    let title = formatted("<w:b/>", "Liability Caps");
    for model in [
        title.clone() + &r(".  "),
        title + &r(". They are low, and apply to both."),
    ] {
        for (text, wanted) in [
            (
                "Credits for Delay. None count.",
                "**Credits for Delay**. None count.",
            ),
            ("Fees are due. Pay them.", "Fees are due. Pay them."),
        ] {
            let mut server = Server::with_body(&p(&model));
            edit(
                &mut server,
                json!({ "op": "insertParagraph", "target": "/body/p[0]", "text": text }),
                false,
            );
            server.settled("out.docx", true);
            assert_eq!(server.markdown("settled.docx")[1], wanted);
        }
    }
}

#[test]
fn text_that_follows_an_indented_list_is_in_no_clause() {
    let indented = |text: &str| {
        text.replace(
            "</w:pPr>",
            r#"<w:ind w:left="720" w:hanging="360"/></w:pPr>"#,
        )
    };
    let inner = p(&format!("<w:pPr></w:pPr>{}", r("For [name].")));
    let body = indented(&(clause(0, "Send it.") + &inner)) + &p("Pay [amount].");
    let result = Server::with(Docx::new(&body).numbered())
        .call("document_check", json!({ "inputFile": "in.docx" }));
    let labels = [0, 1].map(|index| result["findings"][index].get("label").cloned());
    assert_eq!(labels, [Some(json!("1")), None]);
    assert_eq!(result["findings"][1]["text"], "Pay [amount].");
}

#[test]
fn a_reference_that_their_renumbering_left_behind_means_the_clause_that_had_the_number() {
    let mut server = contract(&p("See Section 2 and Section 3 (Law)."));
    edit(&mut server, new_clause("1"), false);
    server.put("in.docx", &server.bytes("out.docx"));
    std::fs::remove_file(server.path("out.docx")).unwrap();
    let rejected = edit(&mut server, json!({ "op": "rejectChanges" }), true);
    assert_eq!(rejected.get("references"), None);
    assert_eq!(
        server.texts("out.docx").pop().unwrap(),
        "See Section 2 and Section 3 (Law)."
    );
    let accepted = edit(&mut server, json!({ "op": "acceptChanges" }), true);
    let listed = accepted["references"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(listed.map(|own| json!([own["was"], own["now"], own["updated"]]))),
        [json!(["2", "3", false]), json!(["3", "4", true])]
    );
}

#[test]
fn typed_headings_count_on_past_a_list_of_steps() {
    let steps = ["Open it.", "Fill it.", "Shut it."]
        .map(|own| clause(0, own))
        .concat();
    let body = [
        p("1. Aim"),
        p("2. Setup"),
        steps,
        p("3. Faults"),
        p("5. Help"),
    ]
    .concat();
    let mut server = Server::with(Docx::new(&body).numbered());
    let result = server.call("document_check", json!({ "inputFile": "in.docx" }));
    let findings = result["findings"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(findings.iter().map(|own| &own["message"])),
        ["5 follows 3."]
    );
}

#[test]
fn settling_words_beside_a_pending_clause_affects_no_reference() {
    let mut server = contract(&p("See Section 2."));
    let words = json!({ "op": "replaceText", "search": "lasts", "replaceWith": "runs" });
    server.transform("in.docx", "a.docx", true, json!([new_clause("2"), words]));
    let result = server.transform(
        "a.docx",
        "b.docx",
        false,
        json!({ "op": "acceptChanges", "target": { "label": "1.1" } }),
    );
    assert_eq!(warning_codes(&result), [""; 0]);
}

#[test]
fn a_typed_sub_clause_stays_among_the_clauses_that_word_numbers() {
    let body = [
        p("1. Buyer"),
        p("2. Seller"),
        clause(0, "Aim"),
        clause(0, "Fees"),
        clause(1, "Rent"),
        p("2.2 Tax"),
        clause(0, "See Section 2.1."),
    ];
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    edit(
        &mut server,
        json!({ "op": "insertListItem", "target": { "text": "Aim" }, "text": "New" }),
        true,
    );
    assert_eq!(server.texts("out.docx")[7], "See Section 3.1.");
}

#[test]
fn a_list_in_a_forms_value_numbers_no_later_row() {
    let form = crate::support::table(&["Work|x", "Rate|TBD"]).replace(&p("x"), &clause(0, "Audit"));
    let mut server = Server::with(Docx::new(&(form + &p("End"))).numbered());
    let result = server.call("document_check", json!({ "inputFile": "in.docx" }));
    assert_eq!(
        [
            &result["findings"][0]["text"],
            &result["findings"][0]["label"]
        ],
        [&json!("TBD"), &Value::Null]
    );
}

#[test]
fn a_term_is_used_where_its_short_form_is() {
    let mut server = contract(
        &(p("“European Economic Area” or “EEA” means the states.") + &p("Data stays in the EEA.")),
    );
    let result = server.call("document_check", json!({ "inputFile": "in.docx" }));
    assert_eq!(result["findings"], json!([]));
}

#[test]
fn rejecting_a_renumbering_leaves_the_numbers_that_it_restores() {
    let mut server = contract(&p(
        "Sections 1 (Term), 2 (Fees) and 3 (Law) survive, as do Sections 1, 2 and 3.",
    ));
    edit(
        &mut server,
        json!({ "op": "moveListItem", "target": { "label": "3" }, "destination": { "label": "2" }, "position": "before" }),
        true,
    );
    for visible in [false, true] {
        let reject = json!({ "op": "rejectChanges", "visible": visible });
        server.call("document_transform", json!({ "inputFile": "out.docx", "outputFile": "end.docx", "author": "Them", "fresh": true, "updateReferences": true, "operations": [reject] }));
        assert_eq!(server.texts("end.docx"), server.texts("in.docx"));
    }
}

#[test]
fn numbers_that_the_batch_shifted_itself_are_not_shifted_again() {
    let mut server = contract(&p("See Sections 1, 2 and 3."));
    let by_hand =
        json!({ "op": "replaceText", "search": "1, 2 and 3", "replaceWith": "2, 3 and 4" });
    server.call("document_transform", json!({ "inputFile": "in.docx", "outputFile": "out.docx", "updateReferences": true, "operations": [new_clause("1"), by_hand] }));
    assert_eq!(server.texts("out.docx")[9], "See Sections 2, 3 and 4.");
}

#[test]
fn a_clause_that_was_proposed_and_struck_is_not_in_its_neighbour() {
    let mut server = contract("");
    edit(&mut server, new_clause("3"), false);
    let reject = json!({ "op": "rejectChanges", "visible": true });
    server.call("document_transform", json!({ "inputFile": "out.docx", "outputFile": "end.docx", "author": "Them", "operations": [reject] }));
    let listed = server
        .call("read_changes", json!({ "file": "end.docx" }))
        .to_string();
    assert!(
        listed.contains("New") && !listed.contains("in 2.2"),
        "{listed}"
    );
}

#[test]
fn references_follow_beside_one_that_went_and_beside_a_rejection() {
    let settled =
        r("Pay as in Section 2 within ") + &crate::support::ins("Them", "only ") + &r("ten days.");
    let mut server = contract(&(p("See Section 1, Section 2, Section 3.") + &p(&settled)));
    let operations = json!([{ "op": "rejectChanges" }, new_clause("1"), { "op": "replaceText", "search": "Section 1, ", "replaceWith": "" }]);
    server.call("document_transform", json!({ "inputFile": "in.docx", "outputFile": "out.docx", "updateReferences": true, "operations": operations }));
    assert_eq!(
        server.texts("out.docx")[9..],
        [
            "See Section 3, Section 4.",
            "Pay as in Section 3 within ten days."
        ]
    );
}

#[test]
fn typed_sub_clauses_go_on_past_as_many_steps_as_their_number() {
    let body = [
        p("1. Aim"),
        p("1.1 Why"),
        p("2. Fees"),
        clause(0, "Open"),
        clause(0, "Shut"),
        p("2.1 Rent"),
        p("3. See Section 2."),
    ];
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    edit(
        &mut server,
        json!({ "op": "insertListItem", "target": { "text": "Open" }, "text": "New" }),
        true,
    );
    assert_eq!(server.texts("out.docx")[7], "3. See Section 2.");
}

#[test]
fn a_title_and_an_agencys_name_are_no_undefined_terms() {
    let lines = [
        "“Fee” means the price.",
        "No Conflicting Obligations",
        "A Fee goes to the Occupational Safety and Health Administration.",
    ];
    let result =
        contract(&lines.map(p).concat()).call("document_check", json!({ "inputFile": "in.docx" }));
    assert_eq!(result["findings"], json!([]));
}

#[test]
fn a_renumbering_says_that_the_contents_are_stale_and_which_numbers_are_doubtful() {
    let mut server = Server::start(&[]);
    let text = "# Aim\n\nSee Section 2 and Section 1 of this Agreement. Clause 4 of the Model Terms applies. In Clause 2, no choice is made.\n\n# Use";
    server.call("document_create", json!({ "outputFile": "new.docx", "blocks": [{ "type": "toc" }, { "type": "markdown", "text": text }] }));
    server.transform(
        "new.docx",
        "in.docx",
        false,
        json!({ "op": "numberHeadings" }),
    );
    let result = edit(&mut server, new_clause("2"), true);
    assert!(
        warning_codes(&result).contains(&"CONTENTS_STALE"),
        "{result}"
    );
    let all = result["references"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(all.map(|own| own["doubtful"] == true)),
        [false, true]
    );
}

#[test]
fn contents_that_a_batch_makes_are_not_said_to_be_stale() {
    let mut server = Server::start(&[]);
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "markdown": "# Aim\n\n1. Open\n2. Shut" }),
    );
    let operations = json!([{ "op": "deleteListItem", "target": { "text": "Open" } }, { "op": "insertBlocks", "position": "start", "blocks": [{ "type": "toc" }] }]);
    assert_eq!(
        server.transform("in.docx", "out.docx", false, operations)["warnings"],
        json!([])
    );
}
