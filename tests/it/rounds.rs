//! What several hands do to one passage: counter-proposals, moves of edited text, and comments on changes.

use serde_json::{Value, json};

use crate::support::docx::{Docx, by};
use crate::support::{Server, del, ins, p, r};

fn propose(server: &mut Server, input: &str, author: &str, operations: Value) -> String {
    let output = format!("{author}.docx");
    server.call("document_transform", json!({ "inputFile": input, "outputFile": output, "author": author, "track": true, "fresh": true, "overwrite": true, "operations": operations }));
    output
}

fn replace(search: &str, with: &str) -> Value {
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

#[test]
fn words_slipped_into_our_proposal_are_not_taken_for_ours() {
    let draft = |words: &str| Docx::new(&p(&(r("Terms. ") + &ins("Us", words)))).bytes();
    let mut server = Server::start(&[]);
    server.put("sent.docx", &draft("You shall not disclose it."));
    server.put("back.docx", &draft("You shall not knowingly disclose it."));
    let result = server.call("document_compare", json!({ "originalFile": "sent.docx", "revisedFile": "back.docx", "pending": "keep", "outputFile": "out.docx" }));
    let untracked = result["untracked"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(
            untracked
                .iter()
                .map(|own| own["text"].as_str().unwrap().trim())
        ),
        ["knowingly"]
    );
    assert_eq!(server.texts("out.docx"), server.texts("back.docx"));
    assert_eq!(server.each("out.docx", "original", "text"), ["Terms. "]);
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
