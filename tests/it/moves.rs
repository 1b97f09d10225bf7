//! A moved paragraph that is edited too: before the move, after it, or in another copy.

use serde_json::{Value, json};

use crate::rounds::{propose, replace};
use crate::support::docx::clause;
use crate::support::{Docx, Server, p};

#[test]
fn an_edit_follows_the_paragraph_that_another_reviewer_moves() {
    let body = [
        "Any affiliate or heir may sue.",
        "Second.",
        "Third.",
        "Last.",
    ];
    let mut server = Server::with_body(&body.map(p).concat());
    let shift = json!([{ "op": "moveBlock", "target": "/body/p[0]", "destination": "/body/p[2]" }]);
    let edits = json!([replace("affiliate or ", ""), replace("sue", "claim")]);
    let copies = [("Mover", shift), ("Editor", edits)]
        .map(|(author, operations)| propose(&mut server, "in.docx", author, operations));
    for files in [[&copies[0], &copies[1]], [&copies[1], &copies[0]]] {
        let result = server.call(
            "document_combine",
            json!({ "files": files, "outputFile": "all.docx", "overwrite": true }),
        );
        assert_eq!(result["conflicts"], json!([]));
        assert_eq!(
            server.texts("all.docx"),
            ["Second.", "Third.", "Any heir may claim.", "Last."]
        );
        assert_eq!(
            server.settled("all.docx", false),
            server.settled("in.docx", false)
        );
        for (loser, winner) in [("Mover", "Editor.docx"), ("Editor", "Mover.docx")] {
            server.transform(
                "all.docx",
                "one.docx",
                false,
                json!({ "op": "rejectChanges", "author": loser }),
            );
            assert_eq!(
                server.settled("one.docx", true),
                server.settled(winner, true)
            );
        }
    }
}

#[test]
fn the_movers_own_edit_and_a_new_paragraph_go_along_with_the_others() {
    let body = [
        "Give due notice under Rule 6 in writing.",
        "Then wait.",
        "Third.",
        "Last.",
    ];
    let mut server = Server::with_body(&body.map(p).concat());
    let shift = json!({ "op": "moveBlock", "target": "/body/p[0]", "through": "/body/p[1]", "destination": "/body/p[2]" });
    let new = json!({ "op": "insertParagraph", "target": { "text": "Give" }, "text": "Sign it." });
    let files = [
        ("Mover", json!([shift, replace("6", "3")])),
        ("Editor", json!([replace("due", "prompt"), new])),
    ]
    .map(|(author, operations)| propose(&mut server, "in.docx", author, operations));
    server.call(
        "document_combine",
        json!({ "files": files, "outputFile": "all.docx" }),
    );
    assert_eq!(
        server.texts("all.docx").join(" "),
        "Third. Give prompt notice under Rule 3 in writing. Sign it. Then wait. Last."
    );
    assert_eq!(
        server.settled("all.docx", false),
        server.settled("in.docx", false)
    );
}

#[test]
fn text_added_to_the_end_of_a_clause_moves_with_it() {
    let body = ["Fees", "Term", "Law", "End"]
        .map(|own| crate::support::docx::clause(0, own) + &p(&format!("Of {own}.")));
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    let shift = json!([{ "op": "moveListItem", "target": { "label": "1" }, "destination": { "label": "2" } }]);
    let more = json!([{ "op": "insertParagraph", "target": "/body/p[1]", "text": "More." }]);
    let files = [("Mover", shift), ("Editor", more)]
        .map(|(author, operations)| propose(&mut server, "in.docx", author, operations));
    server.call(
        "document_combine",
        json!({ "files": files, "outputFile": "all.docx" }),
    );
    assert_eq!(
        server.texts("all.docx")[..5],
        ["Term", "Of Term.", "Fees", "Of Fees.", "More."]
    );
}

#[test]
fn a_word_typed_over_in_our_move_comes_back_when_that_is_rejected() {
    let mut server = Server::with_body(
        &["Take reasonable care of all of it.", "Second.", "Last."]
            .map(p)
            .concat(),
    );
    let sent = propose(
        &mut server,
        "in.docx",
        "Us",
        json!([{ "op": "moveBlock", "target": "/body/p[0]", "destination": "/body/p[1]" }]),
    );
    server.transform(&sent, "back.docx", false, replace("reasonable", "minimal"));
    server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    server.transform(
        "out.docx",
        "ours.docx",
        false,
        json!({ "op": "rejectChanges", "author": "Unknown" }),
    );
    assert_eq!(server.texts("ours.docx"), server.texts(&sent));
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
}

fn four_paragraphs() -> Server {
    Server::with_body(
        &[
            "Pay in thirty days of invoice.",
            "Second.",
            "Third.",
            "Last.",
        ]
        .map(p)
        .concat(),
    )
}

fn shift(past: &str) -> Value {
    json!({ "op": "moveBlock", "target": { "text": "Pay in" }, "destination": { "text": past } })
}

fn reject(author: &str) -> Value {
    json!({ "op": "rejectChanges", "author": author })
}

#[test]
fn later_edits_go_back_with_a_move_that_is_rejected() {
    let target = json!({ "text": "Pay in" });
    let note = json!({ "op": "addFootnote", "target": target, "text": "Net." });
    let centre = json!({ "op": "applyParagraphFormat", "target": target, "format": { "alignment": "center" } });
    for edits in [
        json!([centre]),
        json!([{ "op": "addLink", "search": "thirty", "url": "https://a.example" }, replace("days", "weeks")]),
        json!([replace("thirty", "sixty")]),
        json!([replace(" of invoice", ""), note]),
        json!([{ "op": "deleteBlock", "target": target }]),
    ] {
        // A move to the end is stored as a deletion and an insertion.
        for past in ["Third.", "Last."] {
            let mut server = four_paragraphs();
            let alone = propose(&mut server, "in.docx", "Editor", edits.clone());
            let wanted = server.markup(&alone);
            server.put("alone.docx", &server.bytes(&alone));
            let moved = propose(&mut server, "in.docx", "Mover", json!([shift(past)]));
            let both = propose(&mut server, &moved, "Editor", edits.clone());
            server.transform(&both, "out.docx", false, reject("Mover"));
            assert_eq!(server.markup("out.docx"), wanted, "{past}");
            assert_eq!(
                server.settled("out.docx", true),
                server.settled("alone.docx", true)
            );
            assert_eq!(server.ids("out.docx")[..3], server.ids("alone.docx")[..3]);
            assert_eq!(
                server.settled("out.docx", false),
                server.settled("in.docx", false)
            );
        }
    }
}

#[test]
fn a_paragraph_added_to_a_moved_clause_goes_back_with_it() {
    let body = [
        clause(0, "Fees"),
        clause(1, "Rent"),
        clause(1, "Tax"),
        clause(0, "Law"),
        p("End."),
    ];
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    let shift = json!([{ "op": "moveListItem", "target": { "label": "1" }, "destination": { "label": "2" } }]);
    let moved = propose(&mut server, "in.docx", "Mover", shift);
    let add = json!([{ "op": "insertListItem", "target": { "text": "Rent" }, "text": "Rates" }]);
    let both = propose(&mut server, &moved, "Editor", add);
    server.transform(&both, "out.docx", false, reject("Mover"));
    assert_eq!(
        server.markup("out.docx"),
        ["Fees", "Rent", "{++Rates++}", "Tax", "Law", "End."]
    );
}

fn combine(server: &mut Server, ann: Value, bo: Value) -> Value {
    let files =
        [("Ann", ann), ("Bo", bo)].map(|(author, own)| propose(server, "in.docx", author, own));
    let arguments = json!({ "files": files, "outputFile": "all.docx", "overwrite": true });
    server.call("document_combine", arguments)["conflicts"].take()
}

#[test]
fn two_moves_of_one_paragraph_are_one_change_only_if_they_are_alike() {
    let mut server = four_paragraphs();
    assert_eq!(
        combine(
            &mut server,
            json!([shift("Third.")]),
            json!([shift("Third.")])
        ),
        json!([])
    );
    assert_eq!(server.texts("all.docx"), server.texts("Ann.docx"));
    for other in [
        json!([shift("Second.")]),
        json!([shift("Third."), replace("thirty", "sixty")]),
    ] {
        let conflicts = combine(&mut server, json!([shift("Third.")]), other);
        assert_eq!(
            conflicts[0]["proposals"].as_array().map(Vec::len),
            Some(2),
            "{conflicts}"
        );
        assert_eq!(
            server.settled("all.docx", false),
            server.settled("in.docx", false)
        );
        for (loser, winner) in [("Ann", "Bo.docx"), ("Bo", "Ann.docx")] {
            server.transform("all.docx", "one.docx", false, reject(loser));
            let mut texts = server.texts("one.docx");
            texts.retain(|own| !own.is_empty());
            assert_eq!(texts, server.texts(winner));
        }
    }
}

#[test]
fn a_movers_formatted_words_are_not_carried_as_plain_ones() {
    let mut server = four_paragraphs();
    let bold = json!({ "op": "applyRunFormat", "search": "delivery", "format": { "bold": true } });
    let ann = json!([shift("Third."), replace("invoice", "delivery"), bold]);
    combine(&mut server, ann, json!([replace("thirty", "sixty")]));
    server.transform("all.docx", "one.docx", false, reject("Bo"));
    assert_eq!(
        server.settled("one.docx", true),
        server.settled("Ann.docx", true)
    );
}

#[test]
fn a_clause_whose_move_is_countered_is_not_gone() {
    let body = clause(0, "Fees") + &clause(0, "Law") + &clause(0, "Term") + &p("See Section 1.");
    let mut server = Server::with(Docx::new(&body).numbered());
    let shift = json!({ "op": "moveListItem", "target": { "label": "1" }, "destination": { "label": "3" } });
    let moved = propose(
        &mut server,
        "in.docx",
        "Mover",
        json!([shift, replace("1", "3")]),
    );
    let counter = json!({ "op": "rejectChanges", "target": { "text": "Fees" }, "visible": true });
    let result = server.transform(&moved, "out.docx", true, counter);
    assert_eq!(result["references"][0]["now"], "1", "{result}");
}

#[test]
fn the_movers_own_edits_are_rejected_with_the_move_and_a_note_stays_whole() {
    let mut server = four_paragraphs();
    let note = json!({ "op": "addFootnote", "target": { "text": "Pay in" }, "text": "Net terms" });
    server.transform("in.docx", "base.docx", false, note);
    let bold = json!({ "op": "applyRunFormat", "search": "days", "format": { "bold": true } });
    let moved = json!([shift("Third."), replace("invoice", "delivery"), bold]);
    let moved = propose(&mut server, "base.docx", "Mover", moved);
    let (body, note) = (replace("thirty", "sixty"), replace("Net", "Gross"));
    for edits in [json!([body]), json!([note]), json!([body, note])] {
        let both = propose(&mut server, &moved, "Editor", edits.clone());
        server.transform(&both, "out.docx", false, reject("Mover"));
        let alone = propose(&mut server, "base.docx", "Editor", edits);
        assert_eq!(server.markup("out.docx"), server.markup(&alone));
        assert_eq!(
            server.settled("out.docx", false),
            server.settled("base.docx", false)
        );
    }
}

#[test]
fn a_paragraph_that_is_moved_twice_outlasts_the_first_moves_rejection() {
    let mut server = four_paragraphs();
    let moved = propose(&mut server, "in.docx", "Mover", json!([shift("Second.")]));
    let both = propose(&mut server, &moved, "Editor", json!([shift("Third.")]));
    server.transform(&both, "out.docx", false, reject("Mover"));
    assert_eq!(
        server.texts("out.docx").concat().matches("Pay in").count(),
        1
    );
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
}

#[test]
fn an_edit_that_went_back_with_a_move_is_still_pending() {
    let mut server = four_paragraphs();
    let sent = propose(
        &mut server,
        "in.docx",
        "Us",
        json!([shift("Third."), replace("thirty", "sixty")]),
    );
    let changes = server
        .call("read_changes", json!({ "file": sent }))
        .to_string();
    let id = changes
        .split("[Change #")
        .nth(1)
        .and_then(|own| own.split(']').next());
    server.transform(
        &sent,
        "back.docx",
        false,
        json!({ "op": "rejectChanges", "ids": [id] }),
    );
    let result = server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "outputFile": "out.docx" }));
    let settled = result["settled"].as_array().unwrap();
    assert!(
        !settled.is_empty() && result["untracked"] == json!([]),
        "{result}"
    );
    for own in settled {
        assert!(
            own["verdict"] == "rejected" && own["type"].as_str().unwrap().starts_with("move"),
            "{result}"
        );
    }
}

#[test]
fn a_conflict_gives_the_ids_that_settle_it() {
    let mut server = four_paragraphs();
    let conflicts = combine(
        &mut server,
        json!([replace("thirty", "ten")]),
        json!([replace("thirty", "sixty")]),
    );
    let loser = json!({ "op": "rejectChanges", "ids": conflicts[0]["changeIds"]["Ann"] });
    server.transform("all.docx", "one.docx", false, loser);
    assert_eq!(server.markup("one.docx"), server.markup("Bo.docx"));
}

#[test]
fn rejecting_an_edit_that_followed_a_move_leaves_the_move_its_paragraph() {
    let mut server = four_paragraphs();
    combine(
        &mut server,
        json!([shift("Third.")]),
        json!([replace("thirty", "sixty")]),
    );
    server.transform("all.docx", "one.docx", false, reject("Bo"));
    assert_eq!(server.ids("one.docx"), server.ids("Ann.docx"));
}

#[test]
fn words_typed_over_in_a_move_that_its_author_edited_are_found() {
    let mut server = four_paragraphs();
    let sent = propose(
        &mut server,
        "in.docx",
        "Us",
        json!([shift("Third."), replace("thirty", "sixty")]),
    );
    server.transform(&sent, "back.docx", false, replace("invoice", "delivery"));
    let result = server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
    server.transform("out.docx", "ours.docx", false, reject("Unknown"));
    assert_eq!(server.texts("ours.docx"), server.texts(&sent), "{result}");
}

#[test]
fn either_half_of_a_move_to_the_end_takes_the_other_along() {
    let mut server = four_paragraphs();
    let moved = propose(&mut server, "in.docx", "Us", json!([shift("Last.")]));
    let edit = json!([replace("thirty", "sixty")]);
    let both = propose(&mut server, &moved, "Them", edit.clone());
    let one = json!({ "op": "rejectChanges", "target": { "text": "Pay in" }, "author": "Us" });
    server.transform(&both, "out.docx", false, one);
    let alone = propose(&mut server, "in.docx", "Them", edit);
    assert_eq!(server.markup("out.docx"), server.markup(&alone));
}

#[test]
fn a_comparison_shows_a_note_or_a_look_that_came_with_a_move() {
    let texts = [
        "First of all.",
        "Pay in thirty days net.",
        "The law is the seller's.",
        "Notices go by post only.",
        "End",
    ];
    let mut server = Server::with_body(&texts.map(p).concat());
    let note = json!({ "op": "addFootnote", "search": "thirty", "text": "Or never." });
    let strike = json!({ "op": "applyRunFormat", "search": "net", "format": { "bold": true } });
    server.transform(
        "in.docx",
        "new.docx",
        false,
        json!([shift("Notices"), note, strike]),
    );
    let result = server.call(
        "document_compare",
        json!({ "originalFile": "in.docx", "revisedFile": "new.docx", "outputFile": "out.docx" }),
    );
    assert_eq!(
        result["summary"],
        json!({ "insertions": 1, "deletions": 0, "moves": 1, "formatting": 1 })
    );
    assert!(
        result["changes"]
            .to_string()
            .contains(r#""note":"Or never.""#)
    );
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
}

#[test]
fn a_word_taken_out_of_a_move_goes_back_into_it() {
    let mut server = four_paragraphs();
    let moved = propose(&mut server, "in.docx", "Us", json!([shift("Third.")]));
    for new in ["", "sixty "] {
        server.transform(&moved, "back.docx", false, replace("thirty ", new));
        server.call("document_compare", json!({ "originalFile": moved, "revisedFile": "back.docx", "pending": "keep", "author": "Unknown", "outputFile": "out.docx" }));
        server.transform(
            "out.docx",
            "ours.docx",
            false,
            json!({ "op": "rejectChanges", "author": "Unknown" }),
        );
        assert!(
            !server
                .part("ours.docx", "word/document.xml")
                .contains("<w:ins "),
            "{new}"
        );
        assert_eq!(server.texts("ours.docx"), server.texts(&moved));
    }
}

#[test]
fn a_rejected_move_is_told_beside_a_proposal_that_was_tampered_with() {
    let mut server = four_paragraphs();
    let new = json!({ "op": "insertParagraph", "target": { "text": "Third." }, "text": "Notice is given at once." });
    let sent = propose(
        &mut server,
        "in.docx",
        "Us",
        json!([new, shift("Notice"), replace("thirty", "sixty")]),
    );
    let reject = json!({ "op": "rejectChanges", "target": { "text": "Pay in" } });
    server.transform(
        &sent,
        "back.docx",
        false,
        json!([reject, replace("at once", "in writing")]),
    );
    let result = server.call("document_compare", json!({ "originalFile": sent, "revisedFile": "back.docx", "pending": "keep", "outputFile": "out.docx" }));
    let mut moves = result["settled"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|own| own["type"] == "moveFrom");
    assert_eq!(moves.next().unwrap()["verdict"], "rejected");
    assert!(
        !result["untracked"].to_string().contains("move"),
        "{result}"
    );
}
