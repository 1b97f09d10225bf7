//! The unnumbered text that goes with a clause, and the text that does not.

use serde_json::{Value, json};

use crate::support::docx::{clause, formatted};
use crate::support::{Docx, Server, p, r, table, warning_codes};

fn title(level: u8, text: &str) -> String {
    clause(level, text).replace(&r(text), &formatted("<w:b/>", text))
}

fn indented(paragraph: &str, twips: u32) -> String {
    let indent = format!(r#"<w:ind w:left="{twips}"/></w:pPr>"#);
    match paragraph.contains("</w:pPr>") {
        true => paragraph.replace("</w:pPr>", &indent),
        false => paragraph.replacen("<w:r>", &format!("<w:pPr>{indent}<w:r>"), 1),
    }
}

fn after(body: &[String], operation: Value) -> String {
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    server.edit(operation);
    server.texts("direct.docx").join("|")
}

fn delete(label: &str) -> Value {
    json!({ "op": "deleteListItem", "target": { "label": label } })
}

fn titled_clauses() -> Vec<String> {
    vec![
        title(0, "Term"),
        p("It lasts."),
        title(0, "Fees"),
        p("Pay these:"),
        table(&["rent"]),
        p("On time."),
        title(0, "Law"),
        p("Ours."),
        p("In witness whereof, we sign."),
    ]
}

#[test]
fn a_title_is_deleted_moved_and_passed_with_its_text() {
    let label = |label: &str| json!({ "label": label });
    let (term, fees, law, end) = (
        "Term|It lasts.",
        "Fees|Pay these:|rent|On time.",
        "Law|Ours.",
        "In witness whereof, we sign.",
    );
    for (operation, wanted) in [
        (delete("2"), vec![term, law, end]),
        (delete("3"), vec![term, fees, end]),
        (
            json!({ "op": "moveListItem", "target": label("1"), "destination": label("3") }),
            vec![fees, law, term, end],
        ),
        (
            json!({ "op": "insertListItem", "target": label("2"), "text": "New" }),
            vec![term, fees, "New", law, end],
        ),
        (
            json!({ "op": "insertParagraph", "target": label("1"), "text": "New" }),
            vec![term, "New", fees, law, end],
        ),
    ] {
        assert_eq!(after(&titled_clauses(), operation), wanted.join("|"));
    }
}

#[test]
fn a_title_that_leaves_its_text_behind_is_pointed_out() {
    let mut server = Server::with(Docx::new(&titled_clauses().concat()).numbered());
    let result = server.edit(json!({ "op": "deleteBlock", "target": { "label": "2" } }));
    assert_eq!(warning_codes(&result), ["SUBCLAUSES_LEFT"]);
    assert!(warning_codes(&server.edit(delete("2"))).is_empty());
}

#[test]
fn words_that_close_a_list_of_items_are_the_clauses_and_not_the_last_items() {
    let body = [
        clause(0, "If we"),
        clause(2, "fail, or"),
        clause(2, "stop,"),
        p("you may leave."),
        clause(0, "That is all."),
    ];
    let last = json!({ "op": "deleteListItem", "target": { "text": "stop," } });
    assert_eq!(
        after(&body, last),
        "If we|fail, or|you may leave.|That is all."
    );
    assert_eq!(after(&body, delete("1")), "That is all.");
}

#[test]
fn the_text_around_a_list_stays() {
    let item = |text: &str| indented(&clause(0, text), 720);
    let lead = |twips| indented(&p("Do this:"), twips);
    let rest = |twips| indented(&p("More."), twips);
    for (body, wanted) in [
        (
            vec![clause(0, "Cut."), clause(0, "Fold."), p("More.")],
            "Cut.|More.",
        ),
        (
            vec![title(0, "Cut"), title(0, "Fold"), p("More.")],
            "Cut|More.",
        ),
        (
            vec![item("Cut."), item("Fold."), p("More."), item("Glue.")],
            "Cut.|More.|Glue.",
        ),
        (
            vec![lead(720), item("Cut."), item("Fold."), rest(720)],
            "Do this:|Cut.|More.",
        ),
        (
            vec![lead(0), item("Cut."), item("Fold."), rest(720)],
            "Do this:|Cut.",
        ),
        (
            vec![
                clause(0, "Cut."),
                clause(0, "Fold."),
                p("PART TWO"),
                clause(0, "Glue."),
            ],
            "Cut.|PART TWO|Glue.",
        ),
    ] {
        assert_eq!(after(&body, delete("2")), wanted);
    }
}

#[test]
fn a_step_goes_with_its_command() {
    let step = |text: &str| indented(&clause(0, text), 720);
    let body = [step("Build."), p("make"), step("Run."), p("./app")];
    assert_eq!(after(&body, delete("1")), "Run.|./app");
}

#[test]
fn a_label_settles_the_changes_that_are_listed_under_it() {
    let mut server = Server::with(Docx::new(&titled_clauses().concat()).numbered());
    server.transform("in.docx", "cut.docx", true, delete("1"));
    let reject = json!({ "op": "rejectChanges", "target": { "label": "1" } });
    server.transform("cut.docx", "back.docx", false, reject);
    assert_eq!(server.markup("back.docx"), server.markup("in.docx"));
}

#[test]
fn an_item_without_brackets_is_found_as_it_is_cited() {
    let body = [clause(0, "Fees"), clause(1, "Due:"), clause(2, "rent")].concat();
    let mut all = crate::support::docx::parts(&Docx::new(&body).numbered().bytes());
    let numbering = all
        .remove("word/numbering.xml")
        .unwrap()
        .replace("(%3)", "%3.");
    let mut server = Server::with(
        Docx::new(&body)
            .numbered()
            .raw("word/numbering.xml", numbering),
    );
    server.edit(json!({ "op": "addFootnote", "search": "Due", "text": "Monthly." }));
    server.edit(delete("1.1(a)"));
    assert_eq!(server.texts("direct.docx"), ["Fees", "Due:"]);
}

#[test]
fn a_deleted_clause_that_is_cited_by_its_title_is_pointed_out() {
    let body = titled_clauses().concat() + &p("See the Parties and the Fees section.");
    let mut server = Server::with(Docx::new(&body).numbered());
    assert_eq!(server.edit(delete("2"))["references"][0]["was"], "Fees");
}

#[test]
fn a_sentence_after_a_new_title_is_its_text() {
    let mut server = Server::with(Docx::new(&titled_clauses().concat()).numbered());
    let title = json!({ "op": "insertListItem", "target": { "label": "1" }, "text": "Leave" });
    let text = json!({ "op": "insertParagraph", "target": { "text": "Leave" }, "text": "The employer has to pay the salary while it lasts." });
    let sentence = text["text"].as_str().unwrap();
    let blocks = ["Leave", sentence].map(|own| json!({ "type": "paragraph", "text": own }));
    for operations in [
        json!([title, text]),
        json!({ "op": "insertBlocks", "target": { "label": "1" }, "blocks": blocks }),
        json!({ "op": "insertListItem", "target": { "label": "1" }, "text": format!("Leave\n{sentence}") }),
    ] {
        server.edit(operations);
        assert_eq!(
            server.each("direct.docx", "final", "label")[..5],
            ["1.", "", "2.", "", "3."]
        );
    }
}

#[test]
fn a_list_beyond_the_signatures_is_not_under_the_last_clause() {
    let mut server = Server::with(Docx::new(&(titled_clauses().concat() + &p("Copy"))).numbered());
    let list = json!({ "op": "applyList", "target": { "text": "Copy" }, "listType": "bullet" });
    server.transform("in.docx", "out.docx", false, json!([list, delete("3")]));
    assert_eq!(
        server.texts("out.docx")[6..],
        ["In witness whereof, we sign.", "Copy"]
    );
}

#[test]
fn the_last_clause_ends_where_the_signing_starts() {
    let bold = |text: &str| p(&formatted("<w:b/>", text));
    for (own, rest) in [
        (vec![], vec![p(""), table(&["ACME INC.", "Name ____"])]),
        (
            vec![],
            vec![
                p("The parties have executed it."),
                p("ACME INC."),
                p("By: ____"),
            ],
        ),
        (vec![], vec![p("Yours sincerely,"), p("The manager")]),
        (vec![], vec![bold("Service Levels"), p("These apply.")]),
        (
            vec![
                p("Signed copies may be sent."),
                p("Accepted bills are paid."),
            ],
            vec![],
        ),
        (vec![p("NO FEE IS RETURNED.")], vec![]),
        (
            vec![p("Send them to:"), p("Name: ______"), p("They take a day.")],
            vec![],
        ),
        (
            vec![],
            vec![p("SIGNED on behalf of Acme Ltd"), p("______ Director")],
        ),
        (
            vec![p("Monthly fee: $______"), p("Yourself included.")],
            vec![],
        ),
        (
            vec![p("Write to:"), p("Acme Inc")],
            vec![table(&["Acme", "Name ____"])],
        ),
        (
            vec![],
            vec![
                p("Signed by the parties on the date above."),
                p("The director"),
            ],
        ),
        (
            vec![],
            vec![p("The parties sign below:"), p("Acme"), p("Name:")],
        ),
        (vec![p("It pays:"), table(&["rent"]), p("On time.")], vec![]),
    ] {
        let first = [title(0, "Term"), p("It lasts.")];
        let last = [title(0, "Law"), p("Ours.")];
        let body = [&first[..], &last, &own, &rest, &[p("")]].concat();
        let wanted =
            Server::with(Docx::new(&[&first[..], &rest, &[p("")]].concat().concat()).numbered())
                .texts("in.docx");
        assert_eq!(after(&body, delete("2")), wanted.join("|"));
    }
}

#[test]
fn a_parts_heading_is_not_the_text_of_the_clause_before() {
    let body = [
        title(0, "Fees"),
        p("Pay."),
        p("PART B"),
        p("On data."),
        title(0, "Data"),
        p("Keep it."),
    ];
    assert_eq!(after(&body, delete("1")), "PART B|On data.|Data|Keep it.");
}

#[test]
fn a_later_list_of_the_same_kind_is_not_under_an_item() {
    let restarted = clause(1, "Box it.").replace(r#"numId w:val="1""#, r#"numId w:val="2""#);
    let body = [
        clause(0, "Order."),
        clause(0, "Pay."),
        p("That is all."),
        p(&formatted("<w:b/>", "Returns")),
        restarted,
    ];
    let docx = || Docx::new(&body.concat()).numbered();
    let numbering = crate::support::docx::parts(&docx().bytes())["word/numbering.xml"].replace(
        "</w:num>",
        r#"</w:num><w:num w:numId="2"><w:abstractNumId w:val="0"/></w:num>"#,
    );
    let mut server = Server::with(docx().raw("word/numbering.xml", numbering));
    server.edit(delete("2"));
    assert_eq!(
        server.texts("direct.docx"),
        ["Order.", "That is all.", "Returns", "Box it."]
    );
}

#[test]
fn a_short_sentence_is_no_title() {
    let mut server = Server::with(Docx::new(&titled_clauses().concat()).numbered());
    server.edit(
        json!({ "op": "insertParagraph", "target": { "label": "1" }, "text": "It starts today." }),
    );
    assert_eq!(
        server.each("direct.docx", "final", "label")[..4],
        ["1.", "", "", "2."]
    );
}

#[test]
fn borrowed_clauses_take_the_numbers_of_their_new_place() {
    let host = [clause(0, "Fees"), clause(1, "Rent"), clause(1, "Tax")];
    let mut server = Server::with(Docx::new(&host.concat()).numbered());
    let other = [clause(0, "Law"), clause(0, "Term"), clause(1, "Start")];
    server.put("other.docx", &Docx::new(&other.concat()).numbered().bytes());
    let block = json!({ "type": "document", "file": "other.docx", "from": { "text": "Term" } });
    for (target, wanted) in [("Rent", "1. 1.1 1.2 (a) 1.3"), ("Tax", "1. 1.1 1.2 2. 2.1")] {
        server
            .edit(json!({ "op": "insertBlocks", "target": { "text": target }, "blocks": [block] }));
        assert_eq!(
            server.each("direct.docx", "final", "label").join(" "),
            wanted
        );
    }
}

#[test]
fn the_lines_after_a_new_title_are_its_sub_clauses() {
    let body = title(0, "Fees") + &clause(1, "Rent is due.");
    let mut server = Server::with(Docx::new(&body).numbered());
    server.edit(json!({ "op": "insertListItem", "target": { "label": "1" }, "text": "Audit\nKeep books.\nShow them." }));
    assert_eq!(
        server.each("direct.docx", "final", "label").join(" "),
        "1. 1.1 2. 2.1 2.2"
    );
}

/// A file whose Heading 1 and Heading 2 are numbered by their styles, and which has a plain list too.
fn with_headings(body: &[String]) -> Docx {
    let levels = r#"<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="H0"/><w:lvlText w:val="%1."/></w:lvl><w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:pStyle w:val="H1"/><w:lvlText w:val="%1.%2"/></w:lvl>"#;
    let plain = r#"<w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1)"/></w:lvl>"#;
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum><w:abstractNum w:abstractNumId="1">{plain}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>"#
    );
    let style = |level: u8| {
        format!(
            r#"<w:style w:type="paragraph" w:styleId="H{level}"><w:name w:val="heading {}"/><w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="{level}"/></w:pPr></w:style>"#,
            level + 1
        )
    };
    Docx::new(&body.concat())
        .part("numbering", &numbering)
        .part("styles", &(style(0) + &style(1)))
}

#[test]
fn borrowed_headings_go_on_from_the_headings_and_cite_each_other_so() {
    let step = clause(0, "Step").replace(r#"numId w:val="1""#, r#"numId w:val="2""#);
    let mut server = Server::with(with_headings(&[heading(0, "Fees"), step]));
    let other = [
        heading(0, "Law"),
        heading(0, "Tax"),
        heading(0, "Term"),
        heading(1, "It starts."),
        clause(1, "See Section 3.1 and Section 1."),
        heading(0, "End"),
    ];
    server.put("other.docx", &with_headings(&other).bytes());
    let block = json!({ "type": "document", "file": "other.docx", "from": { "label": "3" }, "through": { "label": "3" } });
    let operation =
        json!({ "op": "insertBlocks", "target": { "text": "Step" }, "blocks": [block] });
    let result = server.call("document_transform", json!({ "inputFile": "in.docx", "outputFile": "out.docx", "updateReferences": true, "operations": [operation] }));
    assert_eq!(
        server.each("out.docx", "final", "label").join(" "),
        "1. 1) 2. 2.1 2.2"
    );
    assert_eq!(
        server.texts("out.docx")[4],
        "See Section 2.1 and Section 1."
    );
    assert_eq!(
        [
            &result["references"][1]["was"],
            &result["references"][1]["now"]
        ],
        [&json!("1"), &Value::Null]
    );
    let result = server.call(
        "document_create",
        json!({ "outputFile": "part.docx", "blocks": [block] }),
    );
    assert_eq!(
        server.texts("part.docx")[2],
        "See Section 1.1 and Section 1."
    );
    assert_eq!(warning_codes(&result), ["REFERENCES_AFFECTED"]);
}

fn heading(level: u8, text: &str) -> String {
    format!(
        r#"<w:p><w:pPr><w:pStyle w:val="H{level}"/></w:pPr>{}</w:p>"#,
        r(text)
    )
}

#[test]
fn borrowed_letters_start_again_under_each_heading() {
    let mut server = Server::with(with_headings(&[heading(0, "Fees")]));
    let other = with_headings(&[
        heading(0, "Law"),
        clause(1, "One"),
        heading(0, "Tax"),
        clause(1, "Two"),
    ]);
    let mut parts = crate::support::docx::unzipped(&other.bytes()).unwrap();
    let numbering = String::from_utf8(parts["word/numbering.xml"].clone()).unwrap();
    let lettered = numbering.replace(
        r#""decimal"/><w:pStyle w:val="H1"/><w:lvlText w:val="%1.%2""#,
        r#""lowerLetter"/><w:lvlText w:val="(%2)""#,
    );
    parts.insert("word/numbering.xml".into(), lettered.into());
    server.put("other.docx", &crate::support::docx::zipped(&parts));
    server.edit(
        json!({ "op": "insertBlocks", "blocks": [{ "type": "document", "file": "other.docx" }] }),
    );
    assert_eq!(
        server.each("direct.docx", "final", "label").join(" "),
        "1. 2. (a) 3. (a)"
    );
}

#[test]
fn the_text_under_a_new_heading_is_no_heading() {
    let body = [
        heading(0, "Fees"),
        p("They are due."),
        heading(0, "Law"),
        p("It is ours."),
    ];
    let title = json!({ "type": "paragraph", "text": "Audit", "headingLevel": 1 });
    for title in [title, json!({ "type": "markdown", "text": "# Audit" })] {
        let mut server = Server::with(with_headings(&body));
        let blocks = json!([title, { "type": "paragraph", "text": "Books are kept." }]);
        server.edit(json!({ "op": "insertBlocks", "target": { "text": "Law" }, "position": "before", "blocks": blocks }));
        assert_eq!(
            server.each("direct.docx", "final", "label").concat(),
            "1.2.3."
        );
    }
}

#[test]
fn a_step_under_a_numbered_heading_takes_its_command_along() {
    let step = |text| clause(0, text).replace(r#"numId w:val="1""#, r#"numId w:val="2""#);
    let body = [
        heading(0, "Use"),
        step("Open it"),
        p("$ open"),
        step("Shut it"),
        p("$ shut"),
        heading(0, "End"),
    ];
    let mut server = Server::with(with_headings(&body));
    server.edit(json!({ "op": "deleteListItem", "target": { "text": "Open it" } }));
    assert_eq!(
        server.texts("direct.docx"),
        ["Use", "Shut it", "$ shut", "End"]
    );
}

#[test]
fn the_clause_before_a_deleted_last_one_shows_its_new_number() {
    let mut server = Server::with(
        Docx::new(&["Term", "Fees", "Law"].map(|own| clause(0, own)).concat()).numbered(),
    );
    let new = |text| json!({ "op": "insertListItem", "target": { "text": "Term" }, "text": text });
    server.transform(
        "in.docx",
        "out.docx",
        true,
        json!([delete("3"), new("Tax"), new("Rent")]),
    );
    assert_eq!(
        server.each("out.docx", "markup", "label").concat(),
        "1.2.3.4.3."
    );
}
