//! Several reviewers' copies as one, and a draft that has come back.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::docx::{by, clause};
use crate::support::oracle::{changes_a_controls_kind, without_anchors};
use crate::support::random::{assert_no_failures, document, operation, put_block_files, seeds};
use crate::support::{Docx, Server, del, ins, p, r, table, warning_codes};

fn review(
    server: &mut Server,
    input: &str,
    author: &str,
    track: bool,
    operations: Value,
) -> Result<Value, Value> {
    let output = format!("{author}.docx");
    server.try_call("document_transform", json!({ "inputFile": input, "outputFile": output, "author": author, "track": track, "fresh": true, "overwrite": true, "operations": operations }))
}

fn replace(search: &str, with: &str) -> Value {
    json!({ "op": "replaceText", "search": search, "replaceWith": with })
}

fn combine(server: &mut Server, authors: &[&str]) -> Result<Value, Value> {
    let files: Vec<String> = authors
        .iter()
        .map(|author| format!("{author}.docx"))
        .collect();
    server.try_call(
        "document_combine",
        json!({ "files": files, "outputFile": "all.docx", "overwrite": true }),
    )
}

/// What `all.docx` holds once one author's changes are accepted, and the rest rejected.
fn taking(server: &mut Server, author: &str) -> String {
    let accept = json!({ "inputFile": "all.docx", "outputFile": "one.docx", "fresh": true, "overwrite": true, "operations": [{ "op": "acceptChanges", "author": author }] });
    let file = if server.try_call("document_transform", accept).is_ok() {
        "one.docx"
    } else {
        "all.docx"
    };
    without_anchors(&server.settled(file, false))
}

fn laws(server: &mut Server, seed: u64) -> Result<bool, String> {
    const AUTHORS: [&str; 3] = ["Xia", "Yan", "Zoe"];
    let (mut rng, mut done) = (Rng::with_seed(!seed), Vec::new());
    server.put("in.docx", &document(seed).bytes());
    let base = without_anchors(&server.settled("in.docx", false));
    server.put("base.docx", &server.bytes("settled.docx"));
    let paragraphs = server.elements("base.docx", "paragraph", "final");
    // An edit of either of the last two paragraphs can take the body's last mark, as one without a target does.
    let paths = paragraphs.iter().filter_map(|own| own["path"].as_str());
    let ending: Vec<&str> = paths
        .filter(|path| path.starts_with("/body/p"))
        .rev()
        .take(2)
        .collect();
    let block = |selector: &Value| match selector.as_str() {
        Some(path) if ending.contains(&path) => "end".to_owned(),
        Some(path) => path.split(']').next().unwrap().to_owned(),
        None => "/body/tbl[0".to_owned(),
    };
    let blocks = |edit: &Value| {
        let single = ["target", "through", "destination"]
            .iter()
            .filter_map(|key| edit.get(key));
        let mut all: Vec<String> = single
            .chain(edit["targets"].as_array().into_iter().flatten())
            .map(block)
            .collect();
        all.extend(all.is_empty().then(|| "end".into()));
        // New lists are numbered in the order that they come.
        let shared = [
            ("setHeader", "/header[0"),
            ("setFooter", "/footer[0"),
            ("applyList", "lists"),
        ];
        all.extend(
            shared
                .iter()
                .filter(|(op, _)| edit["op"] == *op)
                .map(|(_, own)| own.to_string()),
        );
        all
    };
    let overlap =
        |one: &Value, other: &Value| blocks(one).iter().any(|own| blocks(other).contains(own));
    for author in AUTHORS {
        // Most authors keep to a block of their own, so that the second law applies.
        let patience = if seed.is_multiple_of(4) { 0 } else { 20 };
        let is_apart = |edit: &Value| done.iter().all(|other| !overlap(other, edit));
        let edits = std::iter::repeat_with(|| operation(&mut rng, &paragraphs)).enumerate();
        let edit = edits
            .filter(|(tries, edit)| *tries >= patience || is_apart(edit))
            .map(|(_, edit)| edit)
            .find(|edit| {
                review(server, "base.docx", author, true, json!([edit]))
                    .is_ok_and(|result| !changes_a_controls_kind(&result))
            });
        done.extend(edit);
    }
    let failure = |what: &str, wanted: &str, found: &str| {
        let same = wanted
            .lines()
            .zip(found.lines())
            .take_while(|(one, other)| one == other)
            .count();
        let [wanted, found] = [wanted, found].map(|text| {
            text.lines()
                .skip(same)
                .take(3)
                .collect::<Vec<_>>()
                .join("\n")
        });
        format!(
            "seed {seed}: {what}, after {}\n{wanted}\n--- but\n{found}",
            json!(done)
        )
    };
    let result =
        combine(server, &AUTHORS).map_err(|error| failure("refused", "", &error.to_string()))?;
    let rejected = without_anchors(&server.settled("all.docx", false));
    if rejected != base {
        return Err(failure("rejecting", &base, &rejected));
    }
    // The same change by two authors appears once, so two edits of one block can overlap without a conflict.
    let shares_block = (0..3).any(|index| overlap(&done[index], &done[(index + 1) % 3]));
    // So can edits that reach beyond their block.
    let mut deleting: Vec<Value> = AUTHORS
        .iter()
        .flat_map(|author| server.elements(&format!("{author}.docx"), "paragraph", "markup"))
        .collect();
    deleting.retain(|own| own["text"].as_str().unwrap().contains("{--"));
    let deletes_twice = (0..deleting.len()).any(|index| {
        deleting[..index]
            .iter()
            .any(|own| own["id"] == deleting[index]["id"])
    });
    if result["conflicts"] != json!([]) || shares_block || deletes_twice {
        return Ok(false);
    }
    for author in AUTHORS {
        let (wanted, found) = (
            without_anchors(&server.settled(&format!("{author}.docx"), true)),
            taking(server, author),
        );
        if wanted != found {
            return Err(failure(&format!("accepting {author}"), &wanted, &found));
        }
    }
    Ok(true)
}

#[test]
fn random_copies_combine_by_both_laws() {
    let mut server = Server::start(&[]);
    put_block_files(&server);
    let (passed, failed): (Vec<_>, Vec<_>) = seeds()
        .map(|seed| laws(&mut server, seed))
        .partition(Result::is_ok);
    assert_no_failures(failed.into_iter().filter_map(Result::err));
    assert!(5 * passed.iter().filter(|own| **own == Ok(true)).count() > passed.len());
}

#[test]
fn rivals_stay_pending_and_the_same_change_appears_once() {
    let mut server = Server::with(
        Docx::new(&(clause(0, "Pay in 30 days, in euro.") + &p("The end."))).numbered(),
    );
    for (author, days) in [("Ann", "60"), ("Bo", "90"), ("Cy", "60")] {
        review(
            &mut server,
            "in.docx",
            author,
            true,
            json!([replace("30", days), replace("euro", "pounds")]),
        )
        .unwrap();
    }
    let result = combine(&mut server, &["Ann", "Bo", "Cy"]).unwrap();
    let conflict = &result["conflicts"][0];
    assert_eq!(
        (&conflict["label"], &conflict["base"]),
        (&json!("1"), &json!("Pay in 30 days, in euro."))
    );
    assert_eq!(
        conflict["proposals"],
        json!([{ "author": "Ann", "text": "Pay in 60 days, in pounds." }, { "author": "Bo", "text": "Pay in 90 days, in pounds." }])
    );
    assert_eq!(
        server.markup("all.docx")[0],
        "Pay in {--30--}{++60++}{++90++} days, in {--euro--}{++pounds++}."
    );
    server.transform(
        "all.docx",
        "rest.docx",
        false,
        json!({ "op": "rejectChanges", "author": "Ann" }),
    );
    assert!(
        server
            .call("read_changes", json!({ "file": "rest.docx" }))
            .to_string()
            .contains("deletion by Bo")
    );
    taking(&mut server, "Bo");
    assert_eq!(server.texts("settled.docx")[0], "Pay in 90 days, in euro.");
}

#[test]
fn markup_that_every_copy_inherits_appears_once_with_all_its_replies() {
    let mut server = Server::with_body(
        &(p(&(r("Notice is ") + &del("Them", "ten") + &ins("Them", "ninety long") + &r(" days.")))
            + &p("Last.")),
    );
    review(
        &mut server,
        "in.docx",
        "Sent",
        true,
        json!([{ "op": "addComment", "search": "days", "text": "Why?" }]),
    )
    .unwrap();
    let listed = server.call("read_comments", json!({ "file": "Sent.docx" }));
    let id = listed
        .as_str()
        .unwrap()
        .split(['#', ']'])
        .nth(1)
        .unwrap()
        .to_owned();
    let reply = |text: &str| json!({ "op": "replyComment", "commentId": id, "text": text });
    review(
        &mut server,
        "Sent.docx",
        "Ann",
        true,
        json!([replace("long", "working"), reply("Custom")]),
    )
    .unwrap();
    review(
        &mut server,
        "Sent.docx",
        "Bo",
        true,
        json!([reply("Law"), { "op": "addComment", "search": "ninety", "text": "Too many" }]),
    )
    .unwrap();
    assert_eq!(
        combine(&mut server, &["Bo", "Ann"]).unwrap()["conflicts"],
        json!([])
    );
    assert_eq!(server.markup("all.docx"), server.markup("Ann.docx"));
    let threads = server
        .call("read_comments", json!({ "file": "all.docx" }))
        .as_str()
        .unwrap()
        .to_owned();
    for once in [
        r#""Why?" (anchored to: "days")"#,
        r#"Ann: "Custom""#,
        r#"Bo: "Law""#,
        r#"Bo: "Too many" (anchored to: "ninety")"#,
    ] {
        assert_eq!(threads.matches(once).count(), 1, "{once} in {threads}");
    }
}

#[test]
fn an_untracked_edit_gets_its_files_name_and_strangers_are_refused() {
    let mut server =
        Server::with_body(&(p("The cap is low.") + &table(&["fee|10"]) + &p("Law of Ireland.")));
    review(
        &mut server,
        "in.docx",
        "Ann",
        true,
        json!([replace("low", "high")]),
    )
    .unwrap();
    review(
        &mut server,
        "in.docx",
        "Quiet",
        false,
        json!([replace("10", "20")]),
    )
    .unwrap();
    review(
        &mut server,
        "Quiet.docx",
        "Bo",
        true,
        json!([replace("Ireland", "Malta")]),
    )
    .unwrap();
    assert_eq!(
        warning_codes(&combine(&mut server, &["Ann", "Bo"]).unwrap()),
        ["UNTRACKED_CHANGES"]
    );
    assert_eq!(
        server.markup("all.docx"),
        [
            "The cap is {--low--}{++high++}.",
            "fee",
            "{--10--}{++20++}",
            "Law of {--Ireland--}{++Malta++}."
        ]
    );
    server.put(
        "Other.docx",
        &Docx::new(&p("Beat two eggs with some sugar")).bytes(),
    );
    std::fs::remove_file(server.path("all.docx")).unwrap();
    let error = combine(&mut server, &["Ann", "Other"])
        .unwrap_err()
        .to_string();
    assert!(error.contains("`Other.docx` share no base") && !server.path("all.docx").exists());
}

#[test]
fn a_returned_draft_shows_its_verdicts_and_its_silent_edits() {
    let lines = [
        "Pay in 30 days.",
        "The cap is low.",
        "Law of Ireland applies.",
        "Fees rise yearly.",
        "Supplier is not liable.",
        "Term is one year.",
    ];
    let mut server = Server::with_body(&lines.map(p).concat());
    let proposals = [
        replace("30", "60"),
        replace("low", "high"),
        replace("Ireland", "Malta"),
        replace("yearly", "never"),
    ];
    review(&mut server, "in.docx", "Us", true, json!(proposals)).unwrap();
    let settle = |op: &str, text: &str| json!({ "op": op, "target": { "text": text } });
    let quiet = json!([
        settle("acceptChanges", "Pay in"),
        settle("rejectChanges", "The cap"),
        settle("acceptChanges", "Law of"),
        replace("Malta", "France"),
        replace("not liable", "liable")
    ]);
    review(&mut server, "Us.docx", "Quiet", false, quiet).unwrap();
    review(
        &mut server,
        "Quiet.docx",
        "Them",
        true,
        json!([replace("one year", "two years")]),
    )
    .unwrap();
    let result = server.call("document_compare", json!({ "originalFile": "Us.docx", "revisedFile": "Them.docx", "outputFile": "out.docx", "pending": "keep", "author": "Silent" }));
    let listed = |list: &str, field: &str| -> Vec<String> {
        let entries = result[list].as_array().unwrap().iter();
        entries
            .map(|own| {
                format!(
                    "{} {}",
                    own[field].as_str().unwrap(),
                    own["text"].as_str().unwrap().trim()
                )
            })
            .collect()
    };
    assert_eq!(
        listed("settled", "verdict"),
        [
            "accepted 30",
            "accepted 60",
            "rejected low",
            "rejected high",
            "altered Ireland",
            "altered Malta"
        ]
    );
    assert_eq!(
        listed("untracked", "type"),
        ["deletion Malta", "insertion France", "deletion not"]
    );
    assert!(listed("changes", "author").contains(&"Us never".to_owned()));
    assert_eq!(
        server.settled("out.docx", true),
        server.settled("Them.docx", true)
    );
}

#[test]
fn a_silent_edit_inside_our_pending_clause_is_marked_there_and_nowhere_else() {
    let mut server = Server::with_body(
        &(p("Access. It is granted.") + &p("License. It is limited to the term.") + &p("End.")),
    );
    let insert = json!({ "op": "insertParagraph", "target": { "text": "Access" }, "text": "Security. Provider will protect data." });
    review(&mut server, "in.docx", "Us", true, json!([insert])).unwrap();
    review(
        &mut server,
        "Us.docx",
        "Quiet",
        false,
        json!([replace("will", "may")]),
    )
    .unwrap();
    let result = server.call("document_compare", json!({ "originalFile": "Us.docx", "revisedFile": "Quiet.docx", "outputFile": "out.docx", "pending": "keep", "author": "Silent" }));
    assert_eq!(result["settled"][0]["verdict"], "altered");
    let untracked: Vec<_> = result["untracked"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| &own["text"])
        .collect();
    assert_eq!(untracked, ["will", "may"]);
    assert_eq!(
        server.markup("out.docx")[2],
        "License. It is limited to the term."
    );
    assert_eq!(
        server.settled("out.docx", true),
        server.settled("Quiet.docx", true)
    );
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
}

#[test]
fn random_proposals_are_found_pending_accepted_or_rejected() {
    let mut server = Server::start(&[]);
    put_block_files(&server);
    let (mut right, mut all) = (0, 0);
    for seed in seeds().step_by(3) {
        server.put("in.docx", &document(seed).bytes());
        server.settled("in.docx", false);
        let edit = operation(
            &mut Rng::with_seed(seed),
            &server.elements("settled.docx", "paragraph", "final"),
        );
        if review(&mut server, "settled.docx", "Us", true, json!([edit])).is_err() {
            continue;
        }
        let keep = |revised: &str| json!({ "originalFile": "Us.docx", "revisedFile": revised, "outputFile": "out.docx", "pending": "keep", "overwrite": true });
        let untouched = server.call("document_compare", keep("Us.docx"));
        assert_eq!(
            [&untouched["settled"], &untouched["untracked"]],
            [&json!([]); 2],
            "seed {seed}"
        );
        for verdict in ["accepted", "rejected"] {
            let wanted = without_anchors(&server.settled("Us.docx", verdict == "accepted"));
            server.put("back.docx", &server.bytes("settled.docx"));
            let result = server.call("document_compare", keep("back.docx"));
            assert_eq!(
                without_anchors(&server.settled("out.docx", true)),
                wanted,
                "seed {seed}"
            );
            all += 1;
            right += usize::from(
                result["settled"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .all(|own| own["verdict"] == verdict),
            );
        }
    }
    // A change that makes no difference to a reader has no verdict that can be told.
    assert!(10 * right >= 9 * all, "{right} of {all}");
}

#[test]
fn a_visible_rejection_takes_their_change_back_and_leaves_it_pending() {
    let dropped = p(&format!(
        "<w:pPr><w:rPr><w:del {}/></w:rPr></w:pPr>{}",
        by("Them"),
        del("Them", "No refunds.")
    ));
    let mut server = Server::with_body(
        &(p(&(r("In ") + &del("Them", "ten") + &ins("Them", "ninety") + &r(" days")))
            + &dropped
            + &p("End")),
    );
    review(
        &mut server,
        "in.docx",
        "Us",
        false,
        json!([{ "op": "rejectChanges", "author": "Them", "visible": true }]),
    )
    .unwrap();
    assert_eq!(
        server.texts("Us.docx"),
        ["In ten days", "No refunds.", "End"]
    );
    server.transform(
        "Us.docx",
        "back.docx",
        false,
        json!({ "op": "rejectChanges", "author": "Us" }),
    );
    assert_eq!(server.markup("back.docx"), server.markup("in.docx"));
}

#[test]
fn a_comparison_marks_the_edit_in_a_moved_paragraph_and_ignores_what_it_is_told_to() {
    let moved = |days: &str| {
        p(&format!(
            "The Customer shall pay every invoice within {days} days of its date."
        ))
    };
    let rest = p("First of the two that stay.") + &p("Second of the two that stay.");
    let mut server = Server::with_body(&(moved("thirty") + &rest + &p("The  end of it")));
    server.put(
        "new.docx",
        &Docx::new(&(rest + &moved("sixty") + &p("") + &p("THE END OF IT"))).bytes(),
    );
    let result = server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": "new.docx", "outputFile": "out.docx", "ignore": ["case", "whitespace"] }));
    assert_eq!(
        result["summary"],
        json!({ "insertions": 1, "deletions": 1, "moves": 1, "formatting": 0 })
    );
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
    assert!(server.texts("out.docx")[2].contains("sixty"));
}

#[test]
fn the_change_table_has_a_row_for_each_clause_and_never_replaces_its_source() {
    let mut server =
        Server::with(Docx::new(&(clause(0, "Fees") + &clause(1, "Pay in 30 days."))).numbered());
    let mut edit = replace("30", "60");
    edit["comment"] = "As <agreed>".into();
    review(&mut server, "in.docx", "Ann", true, json!([edit, { "op": "applyRunFormat", "target": { "label": "1" }, "search": "Fees", "format": { "bold": true } }])).unwrap();
    let report = |output: &str| json!({ "inputFile": "Ann.docx", "outputFile": output, "report": "changes" });
    server.call("document_convert", report("table.docx"));
    assert_eq!(
        server.texts("table.docx")[7..17],
        [
            "1",
            "Fees",
            "Fees\nFormatting: bold.",
            "Ann",
            "",
            "1.1",
            "Pay in 30 days.",
            "Pay in 60 days.",
            "Ann",
            "Ann: As <agreed>"
        ]
    );
    server.fail("document_convert", report("Ann.docx"), "INVALID_PATH");
    let listed = server.call("read_changes", json!({ "file": "Ann.docx" }));
    assert!(
        listed.as_str().unwrap().contains(", in 1 (bold)\n"),
        "{listed}"
    );
}

#[test]
fn words_added_before_a_deleted_field_stay_out_of_it() {
    let mut server = Server::with_body(&p(
        &(crate::support::r("No. ") + &crate::support::docx::simple_field("SEQ Item", "9"))
    ));
    for (author, text) in [("Xia", "No. 9"), ("Yan", "None")] {
        review(
            &mut server,
            "in.docx",
            author,
            true,
            json!([{ "op": "replaceElementText", "target": "/body/p[0]", "text": text }]),
        )
        .unwrap();
    }
    combine(&mut server, &["Xia", "Yan"]).unwrap();
    assert_eq!(
        server.settled("all.docx", true),
        server.settled("Yan.docx", true)
    );
}

#[test]
fn a_move_in_a_conflict_is_not_shown_as_a_deletion() {
    let mut server = Server::with_body(&(p("Pay in 30 days, in euro.") + &p("Middle") + &p("End")));
    let moving = json!({ "op": "moveBlock", "target": "/body/p[0]", "destination": "/body/p[1]" });
    for (author, operation) in [
        ("Ann", moving),
        ("Bo", json!({ "op": "deleteBlock", "target": "/body/p[0]" })),
    ] {
        review(&mut server, "in.docx", author, true, json!([operation])).unwrap();
    }
    assert_eq!(
        combine(&mut server, &["Ann", "Bo"]).unwrap()["conflicts"][0]["proposals"],
        json!([{ "author": "Ann", "text": "", "moved": true }, { "author": "Bo", "text": "" }])
    );
}
