//! What several hands do to one passage: counter-proposals, edits inside a proposal, and comments on changes.

use serde_json::{Value, json};

use crate::support::docx::{Docx, by, clause};
use crate::support::{Server, del, ins, p, r, table};

pub fn propose(server: &mut Server, input: &str, author: &str, operations: Value) -> String {
    let output = format!("{author}.docx");
    server.call("document_transform", json!({ "inputFile": input, "outputFile": output, "author": author, "track": true, "fresh": true, "overwrite": true, "operations": operations }));
    output
}

pub fn replace(search: &str, with: &str) -> Value {
    json!({ "op": "replaceText", "search": search, "replaceWith": with })
}

fn comments(server: &mut Server, file: &str) -> String {
    server
        .call("read_comments", json!({ "file": file }))
        .to_string()
}

#[test]
fn the_change_table_has_a_row_for_each_offer() {
    let withdrawn = |author: &str, other: &str, text: &str| {
        format!("<w:ins {}>{}</w:ins>", by(author), del(other, text))
    };
    let offers = [
        r("For "),
        del("Us", "12"),
        withdrawn("Us", "Them", "6"),
        withdrawn("Them", "Us", "10"),
        ins("Us", "9"),
        r(" months."),
    ];
    let mut server = Server::with_body(&p(&offers.concat()));
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "table.docx", "report": "changes" }),
    );
    let mut cells = server.texts("table.docx").split_off(7);
    cells.retain(|own| !own.is_empty());
    // The footer has the page number.
    cells.pop();
    assert_eq!(
        cells.join("|").replace("For ", "").replace(" months.", ""),
        "12|6|Us|6|10|Them|10|9|Us"
    );
}

#[test]
fn a_comment_on_a_change_keeps_its_words_in_a_comparison_and_a_bundle() {
    let mut server = Server::with_body(&(p("It may leave.") + &p("Keep all this.")));
    let mut edits = [replace("may", "must not"), replace("all ", "")];
    edits
        .iter_mut()
        .for_each(|own| own["comment"] = "Why.".into());
    let back = propose(&mut server, "in.docx", "Them", json!(edits));
    let anchors = |server: &mut Server, file: &str| {
        let all = comments(server, file);
        let quoted = all.split("anchored to: ").skip(1);
        Vec::from_iter(quoted.map(|own| own.split(')').next().unwrap().to_owned()))
    };
    let wanted = anchors(&mut server, &back);
    assert!(
        wanted[0].contains("must not") && wanted[1].contains("all"),
        "{wanted:?}"
    );
    server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": back, "pending": "keep", "outputFile": "kept.docx" }));
    server.call(
        "document_combine",
        json!({ "files": [back, "in.docx"], "outputFile": "all.docx" }),
    );
    let block = json!({ "op": "insertBlocks", "blocks": [{ "type": "document", "file": back }] });
    server.transform("in.docx", "joined.docx", false, block);
    for file in ["kept.docx", "all.docx", "joined.docx"] {
        assert_eq!(anchors(&mut server, file), wanted, "{file}");
    }
}

/// The untracked changes between two drafts, whose rejection has to give the first.
fn untracked(sent: Docx, back: Docx) -> Vec<String> {
    let mut server = Server::start(&[]);
    server.put("sent.docx", &sent.bytes());
    server.put("back.docx", &back.bytes());
    let result = server.call("document_compare", json!({ "originalFile": "sent.docx", "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    assert_eq!(server.texts("out.docx"), server.texts("back.docx"));
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("sent.docx", false)
    );
    server.transform(
        "out.docx",
        "ours.docx",
        false,
        json!({ "op": "rejectChanges", "author": "Unknown" }),
    );
    assert_eq!(server.texts("ours.docx"), server.texts("sent.docx"));
    let all = result["untracked"].as_array().unwrap().iter();
    all.map(|own| own["text"].as_str().unwrap().trim().to_owned())
        .collect()
}

#[test]
fn an_edit_inside_our_proposal_is_not_taken_for_ours() {
    let draft = |words: &str| Docx::new(&p(&(r("Terms. ") + &ins("Us", words))));
    let sent = "You shall not disclose it.";
    assert_eq!(
        untracked(draft(sent), draft("You shall not knowingly disclose it.")),
        ["knowingly"]
    );
    assert_eq!(
        untracked(draft(sent), draft("You shall disclose it.")),
        ["not"]
    );
}

#[test]
fn an_edit_inside_a_proposed_note_is_found() {
    let draft = |note: &str| {
        let reference = format!(
            r#"<w:ins {}><w:r><w:footnoteReference w:id="1"/></w:r></w:ins>"#,
            by("Us")
        );
        Docx::new(&p(&(r("Terms.") + &reference))).part(
            "footnotes",
            &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p(note)),
        )
    };
    let sent = ins("Us", "Rule 410");
    assert_eq!(
        untracked(draft(&sent), draft(&ins("Us", "Rule 404"))),
        ["410", "404"]
    );
    assert_eq!(
        untracked(draft(&sent), draft(&(sent.clone() + &r(" only")))),
        ["only"]
    );
}

#[test]
fn a_name_goes_with_its_last_change() {
    let people = r#"<w15:people xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"><w15:person w15:author="Ann"/><w15:person w15:author="Bo"/></w15:people>"#;
    let kind = "http://schemas.microsoft.com/office/2011/relationships/people";
    let docx = Docx::new(&(p(&ins("Ann", "One")) + &p(&ins("Bo", "Two"))));
    let mut server = Server::with(
        docx.related("rId90", kind, "people.xml")
            .raw("word/people.xml", people),
    );
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "acceptChanges", "author": "Ann" }),
    );
    let left = server.part("out.docx", "word/people.xml");
    assert!(left.contains("Bo") && !left.contains("Ann"), "{left}");
}

#[test]
fn either_half_of_a_replacement_takes_the_other_past_a_rivals_words() {
    let mut server = Server::with_body(&p("Net 30 days."));
    let files = [("Ann", "45"), ("Bo", "60")].map(|(author, days)| {
        propose(&mut server, "in.docx", author, json!([replace("30", days)]))
    });
    server.call(
        "document_combine",
        json!({ "files": files, "outputFile": "all.docx" }),
    );
    let listed = server
        .call("read_changes", json!({ "file": "all.docx" }))
        .to_string();
    let insertions = listed
        .split("[Change #")
        .filter(|own| own.contains("] insertion"));
    let ids = Vec::from_iter(insertions.map(|own| own.split(']').next().unwrap()));
    server.transform(
        "all.docx",
        "out.docx",
        false,
        json!({ "op": "rejectChanges", "ids": ids }),
    );
    assert_eq!(server.markup("out.docx"), ["Net 30 days."]);
}

#[test]
fn a_new_paragraph_keeps_its_id_in_the_combined_file() {
    let mut server = Server::with_body(&(p("One.") + &p("Two.")));
    let new = ["First.", "Second."]
        .map(|text| json!({ "op": "insertParagraph", "target": "/body/p[0]", "text": text }));
    let copy = propose(&mut server, "in.docx", "Ann", json!(new));
    server.call(
        "document_combine",
        json!({ "files": ["in.docx", copy], "outputFile": "all.docx" }),
    );
    assert_eq!(server.ids("all.docx"), server.ids(&copy));
}

#[test]
fn an_edit_beside_a_counter_proposal_is_found_whole() {
    let sent = ins("Us", "You must attend a meeting within ten days.");
    let countered = format!(
        "<w:ins {}>{}{}</w:ins>",
        by("Us"),
        r("You may attend a meeting within "),
        del("Them", "ten")
    );
    let back = countered + &ins("Them", "thirty") + &ins("Us", " days.");
    let mut server = Server::with_body(&p(&(r("Terms. ") + &sent)));
    server.put("back.docx", &Docx::new(&p(&(r("Terms. ") + &back))).bytes());
    let result = server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    server.transform(
        "out.docx",
        "ours.docx",
        false,
        json!({ "op": "rejectChanges", "author": "Unknown" }),
    );
    assert_eq!(
        server.texts("ours.docx"),
        ["Terms. You must attend a meeting within thirty days."]
    );
    let taken = result["changes"].as_array().unwrap();
    assert!(
        result["settled"]
            .as_array()
            .unwrap()
            .iter()
            .all(|old| taken.iter().all(|new| new["id"] != old["id"]))
    );
}

#[test]
fn a_new_row_lines_up_however_a_pending_column_is_settled() {
    let column = json!({ "tableIndex": 0, "column": 1 });
    for (op, cells, wanted) in [
        ("deleteColumn", json!(["x", "z"]), "x||z"),
        ("insertColumn", json!(["x", "y", "new", "z"]), "x|y|z"),
    ] {
        let mut server = Server::with_body(&table(&["a|b|c", "d|e|f"]));
        let theirs = propose(
            &mut server,
            "in.docx",
            "Them",
            json!([{ "op": op, "target": column }]),
        );
        let ours = propose(
            &mut server,
            &theirs,
            "Us",
            json!([{ "op": "addRow", "target": { "tableIndex": 0 }, "cells": cells }]),
        );
        server.transform(
            &ours,
            "out.docx",
            false,
            json!([{ "op": "rejectChanges", "author": "Them" }, { "op": "acceptChanges" }]),
        );
        let texts = server.texts("out.docx");
        assert_eq!(texts[6..9].join("|"), wanted);
    }
}

#[test]
fn a_heading_that_goes_takes_its_own_row_of_several_alike() {
    let rows = [
        "Old",
        "Start",
        "One",
        "12 months",
        "Two",
        "12 months",
        "Three",
        "End",
    ];
    let mut server = Server::with_body(&table(&rows));
    let revised = table(&["New", "Start", "One", "12 months", "Three", "Close"]);
    server.put("new.docx", &Docx::new(&revised).bytes());
    server.call(
        "document_compare",
        json!({ "originalFile": "in.docx", "revisedFile": "new.docx", "outputFile": "out.docx" }),
    );
    assert!(
        server
            .markup("out.docx")
            .join("|")
            .contains("One|12 months|{--Two")
    );
}

#[test]
fn words_typed_over_part_of_our_proposal_are_listed_with_those_that_went() {
    let draft = |content: String| {
        Docx::new(&p(&(r("Terms. ") + &content)).replace("<w:p>", r#"<w:p xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml" w14:paraId="1A2B3C4D">"#))
    };
    let sent = draft(ins("Us", "Publicity: Neither party may name the other."));
    let back = [
        ins("Us", "Publicity: "),
        r("Customer"),
        ins("Us", " may"),
        r(" not"),
        ins("Us", " name the other."),
    ];
    assert_eq!(
        untracked(sent, draft(back.concat())),
        ["Neither party", "Customer", "not"]
    );
}

#[test]
fn accepting_a_counter_proposal_settles_the_offer_before_it() {
    let mut server = Server::with_body(&p("For 12 months."));
    let offer = propose(
        &mut server,
        "in.docx",
        "Ann",
        json!([replace("12", "6 whole")]),
    );
    let answer = propose(&mut server, &offer, "Bo", json!([replace("6", "9")]));
    let listed = server
        .call("read_changes", json!({ "file": answer }))
        .to_string();
    let id = listed
        .split("[Change #")
        .find(|own| own.contains("] insertion by Bo"))
        .and_then(|own| own.split(']').next());
    server.transform(
        &answer,
        "out.docx",
        false,
        json!({ "op": "acceptChanges", "ids": [id] }),
    );
    assert_eq!(server.markup("out.docx"), ["For 9 whole months."]);
}

#[test]
fn a_change_in_a_table_is_placed_by_its_row_and_not_by_a_value_above() {
    let mut server = Server::with_body(&table(&["Data|Exhibit A", "Cover|1m"]));
    let file = propose(&mut server, "in.docx", "Ann", json!([replace("1m", "2m")]));
    server.call(
        "document_convert",
        json!({ "inputFile": file, "outputFile": "table.docx", "report": "changes" }),
    );
    assert_eq!(server.texts("table.docx")[7], "(table: Cover)");
}

#[test]
fn deletions_on_either_side_of_anothers_words_are_two_changes() {
    let proposal = format!(
        "<w:ins {}>{}{}</w:ins>",
        by("Us"),
        r("For "),
        del("Them", "24")
    );
    let body = p(&(r("Terms. ") + &del("Them", "Rights. ") + &proposal + &ins("Them", "6")));
    let listed = Server::with_body(&body).call("read_changes", json!({ "file": "in.docx" }));
    assert_eq!(listed.to_string().matches("deletion by Them").count(), 2);
}

#[test]
fn a_comment_on_a_replacement_keeps_off_a_rivals_words() {
    let mut server = Server::with_body(&p("Net 30 days."));
    let files = [("Ann", "15"), ("Bo", "45")].map(|(author, days)| {
        let mut edit = replace("30", days);
        edit["comment"] = "Better.".into();
        propose(&mut server, "in.docx", author, json!([edit]))
    });
    server.call(
        "document_combine",
        json!({ "files": files, "outputFile": "all.docx" }),
    );
    assert!(!comments(&mut server, "all.docx").contains("1545"));
}

#[test]
fn a_definition_that_was_accepted_and_then_edited_is_altered() {
    let mut server = Server::with_body(
        &["“Term” means a year.", "“User” means a person."]
            .map(p)
            .concat(),
    );
    let new = json!([{ "op": "insertParagraph", "target": "/body/p[0]", "text": "“Usage Data” means logs and metrics of the use of the product." }]);
    let sent = propose(&mut server, "in.docx", "Us", new);
    server.transform(
        &sent,
        "back.docx",
        false,
        json!([{ "op": "acceptChanges" }, replace("logs", "logs, content")]),
    );
    let result = server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "outputFile": "out.docx" }));
    assert_eq!(result["settled"][0]["verdict"], "altered");
    assert_eq!(result["untracked"][0]["text"], ", content");
}

#[test]
fn an_edit_is_found_in_a_short_proposal_and_in_one_of_two_alike() {
    let draft = |words: [&str; 2]| {
        Docx::new(
            &words
                .map(|own| p(&(r("Pay in ") + &ins("Us", own) + &r(" days."))))
                .concat(),
        )
    };
    assert_eq!(
        untracked(draft(["300", "ten"]), draft(["30", "ten"])),
        ["300", "30"]
    );
    assert_eq!(
        untracked(draft(["ten", "ten"]), draft(["ninety", "ten"])),
        ["ten", "ninety"]
    );
}

#[test]
fn accepting_a_counter_proposal_leaves_a_later_one_beside_it_pending() {
    let offer = format!("<w:ins {}>{}</w:ins>", by("Ann"), del("Bo", "sixty"));
    let counter = format!(
        r#"<w:ins w:id="7" w:author="Bo" w:date="2020-01-01T00:00:00Z">{}</w:ins>"#,
        r("forty")
    );
    let later = ins("Ann", " whole").replace("2020", "2021");
    let mut server = Server::with_body(&p(&[del("Ann", "thirty"), offer, counter, later].concat()));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "acceptChanges", "ids": [7] }),
    );
    assert_eq!(server.markup("out.docx"), ["forty{++ whole++}"]);
}

#[test]
fn a_reference_that_a_rejection_restores_leaves_no_proposal_behind() {
    let body = clause(0, "Term") + &clause(0, "Fees") + &p("See Section 2.");
    let mut server = Server::with(Docx::new(&body).numbered());
    let follow = |server: &mut Server, files: [&str; 2], track: bool, operation: Value| {
        server.call("document_transform", json!({ "inputFile": files[0], "outputFile": files[1], "track": track, "updateReferences": true, "operations": [operation] }))
    };
    follow(
        &mut server,
        ["in.docx", "new.docx"],
        true,
        json!({ "op": "insertListItem", "target": { "label": "1" }, "text": "Leave" }),
    );
    follow(
        &mut server,
        ["new.docx", "out.docx"],
        false,
        json!({ "op": "rejectChanges", "target": { "text": "Leave" } }),
    );
    assert_eq!(
        server.markup("out.docx"),
        ["Term", "Fees", "See Section 2."]
    );
}

#[test]
fn a_deleted_clauses_label_means_it_after_other_operations_too() {
    let mut server = Server::with(
        Docx::new(
            &["Term", "Fees", "Law", "End"]
                .map(|own| clause(0, own))
                .concat(),
        )
        .numbered(),
    );
    let cut =
        json!([replace("Term", "Time"), { "op": "deleteListItem", "target": { "label": "2" } }]);
    let cut = propose(&mut server, "in.docx", "Them", cut);
    let settle = |op: &str, label: &str| json!({ "op": op, "target": { "label": label } });
    server.transform(
        &cut,
        "out.docx",
        false,
        json!([settle("acceptChanges", "1"), settle("rejectChanges", "2")]),
    );
    assert_eq!(server.markup("out.docx"), ["Time", "Fees", "Law", "End"]);
}

#[test]
fn a_proposal_whose_paragraph_was_taken_out_stays_pending_under_the_deletion() {
    let proposal = r("No hiring for ")
        + &del("Us", "one year")
        + &ins("Us", "six months")
        + &r(" after leaving.");
    let draft = |middle: &str| Docx::new(&[&p("First"), middle, &p("Last")].concat());
    assert_eq!(
        untracked(draft(&p(&proposal)), draft(""))
            .concat()
            .matches("six months")
            .count(),
        1
    );
}

#[test]
fn an_altered_row_is_not_taken_for_a_piece_of_another_proposal() {
    let mut server = Server::with_body(&(table(&["a|b", "c|d"]) + &p("First") + &p("Last")));
    let row = json!({ "op": "addRow", "target": { "tableIndex": 0 }, "cells": ["Cap", "Fees rise by no more than 3% a year."] });
    let clause = json!({ "op": "insertParagraph", "target": { "text": "First" }, "text": "Cover is at least 500." });
    server.transform("in.docx", "sent.docx", true, json!([row, clause]));
    let accept = json!({ "op": "acceptChanges", "target": { "tableIndex": 0 } });
    server.transform(
        "sent.docx",
        "a.docx",
        false,
        json!([accept, { "op": "replaceText", "search": "3%", "replaceWith": "8%" }]),
    );
    server.transform(
        "a.docx",
        "back.docx",
        true,
        json!({ "op": "replaceText", "search": "500", "replaceWith": "200", "author": "Them" }),
    );
    let result = server.call("document_compare", json!({ "originalFile": "sent.docx", "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    let untracked = result["untracked"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(untracked.map(|own| &own["text"])),
        ["3", "8"]
    );
}

#[test]
fn an_accepted_proposal_whose_paragraph_was_moved_is_not_pending_again() {
    let [before, after] = [
        r("No hiring of staff for "),
        r(" after leaving the company."),
    ];
    let rest = p("Fees are due within thirty days of each invoice, in full.")
        + &p("The law of the seller's home governs all of these terms.");
    let sent = p(&[
        &*before,
        &del("Us", "one year"),
        &ins("Us", "six months"),
        &after,
    ]
    .concat());
    let mut server = Server::with_body(&(sent + &rest + &p("End")));
    server.put(
        "back.docx",
        &Docx::new(&(rest + &p(&(before + &r("six months") + &after)) + &p("End"))).bytes(),
    );
    server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    server.transform(
        "out.docx",
        "end.docx",
        false,
        json!({ "op": "acceptChanges", "author": "Unknown" }),
    );
    assert_eq!(server.markup("end.docx"), server.markup("back.docx"));
}

#[test]
fn a_change_to_a_marks_look_is_not_said_to_be_of_the_words() {
    let mark = format!(
        "<w:p><w:pPr><w:rPr><w:b/><w:rPrChange {}><w:rPr/></w:rPrChange></w:rPr></w:pPr>{}</w:p>",
        by("Us"),
        r("Title")
    );
    let listed = Server::with_body(&mark)
        .call("read_changes", json!({ "file": "in.docx" }))
        .to_string();
    assert!(
        listed.contains("(only its paragraph mark and number: bold)"),
        "{listed}"
    );
}

#[test]
fn words_replaced_in_a_pending_row_show_what_they_replaced() {
    for (old, new) in [
        ("fees", "interest"),
        ("not", "always"),
        ("Provider", "Buyer"),
    ] {
        let mut server = Server::with_body(&(table(&["a|b", "c|d"]) + &p("End")));
        let row = json!({ "op": "addRow", "target": { "tableIndex": 0 }, "cells": ["3", "Provider may not charge fees"] });
        let sent = propose(&mut server, "in.docx", "Us", json!([row]));
        server.transform(
            &sent,
            "back.docx",
            false,
            json!({ "op": "replaceText", "search": old, "replaceWith": new }),
        );
        server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
        assert_eq!(server.texts("out.docx"), server.texts("back.docx"));
        server.transform(
            "out.docx",
            "ours.docx",
            false,
            json!({ "op": "rejectChanges", "author": "Unknown" }),
        );
        assert_eq!(server.texts("ours.docx"), server.texts(&sent), "{old}");
    }
}

#[test]
fn a_paragraph_that_is_pending_deletion_can_be_read_by_its_id() {
    let mut server = Server::with_body(&["One", "Two", "End"].map(p).concat());
    let id = server.ids("in.docx").remove(1);
    let marked = propose(
        &mut server,
        "in.docx",
        "Us",
        json!([{ "op": "deleteBlock", "target": id }]),
    );
    let read = server
        .call("read_document", json!({ "file": marked, "target": id }))
        .to_string();
    assert!(
        read.contains("{--Two--}") && !read.contains("End"),
        "{read}"
    );
}
