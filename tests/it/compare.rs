//! `document_compare`.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::docx::{bookmarked, control, field, parts};
use crate::support::oracle::{changes_a_controls_kind, without_anchors};
use crate::support::random::{assert_no_failures, document, operation, put_block_files, seeds};
use crate::support::{Docx, Server, del, ins, p, r, table, warning_codes};

fn arguments(revised: &str) -> Value {
    json!({ "originalFile": "in.docx", "revisedFile": revised, "outputFile": "redline.docx" })
}

/// Compares `in.docx` with `revised.docx` into `redline.docx`, and asserts both laws.
#[track_caller]
fn compare(server: &mut Server) -> Value {
    let result = server.call("document_compare", arguments("revised.docx"));
    assert_eq!(
        server.settled("redline.docx", false),
        server.settled("in.docx", true),
        "rejecting"
    );
    assert_eq!(
        server.settled("redline.docx", true),
        server.settled("revised.docx", true),
        "accepting"
    );
    result
}

#[track_caller]
fn compared(old: Docx, new: Docx) -> (Server, Value) {
    let mut server = Server::with(old);
    server.put("revised.docx", &new.bytes());
    let result = compare(&mut server);
    (server, result)
}

#[track_caller]
fn markup(old: &[&str], new: &[&str]) -> Vec<String> {
    let [old, new] =
        [old, new].map(|lines| Docx::new(&lines.iter().map(|line| p(line)).collect::<String>()));
    compared(old, new).0.markup("redline.docx")
}

/// A list that comes over gets a number of its own.
fn without_list_numbers(content: String) -> String {
    regex::Regex::new(r"numId\(val=[1-9]\d*\)")
        .unwrap()
        .replace_all(&content, "numId")
        .into_owned()
}

fn check(server: &mut Server, seed: u64) -> Result<(), String> {
    let (mut rng, mut done) = (Rng::with_seed(!seed), Vec::new());
    server.put("in.docx", &document(seed).bytes());
    server.put("revised.docx", &server.bytes("in.docx"));
    let original = server.settled("in.docx", true);
    let unchanged = server.call("document_compare", arguments("revised.docx"));
    assert_eq!(unchanged["changes"], json!([]), "seed {seed}");
    for _ in 0..4 {
        let edit = operation(
            &mut rng,
            &server.elements("revised.docx", "paragraph", "final"),
        );
        let arguments_of_edit = json!({ "inputFile": "revised.docx", "outputFile": "revised.docx", "operations": [edit] });
        match server.try_call("document_transform", arguments_of_edit) {
            Ok(result) if changes_a_controls_kind(&result) => break,
            Ok(_) => {}
            Err(_) => continue,
        }
        // No revision deletes a body's last paragraph, so none leaves a control at its end.
        if server
            .part("revised.docx", "word/document.xml")
            .contains("</w:sdt><w:sectPr")
        {
            break;
        }
        done.push(edit["op"].clone());
        server
            .try_call("document_compare", arguments("revised.docx"))
            .map_err(|error| format!("seed {seed}: {error} after {done:?}"))?;
        for (expected, accept) in [
            (original.clone(), false),
            (server.settled("revised.docx", true), true),
        ] {
            let [expected, found] =
                [expected, server.settled("redline.docx", accept)].map(without_list_numbers);
            // Of a paragraph and its twin, either may be taken for the old one.
            let anchors_move = accept || done.contains(&json!("cloneBlock"));
            let [expected, found] = [expected, found].map(|own| {
                if anchors_move {
                    without_anchors(&own)
                } else {
                    own
                }
            });
            if found != expected {
                return Err(format!(
                    "seed {seed}: accept is {accept}, after {done:?}\n{expected}\n--- but\n{found}\n--- from\n{original}"
                ));
            }
        }
    }
    Ok(())
}

#[test]
fn a_redline_of_random_edits_rejects_to_one_file_and_accepts_to_the_other() {
    let mut server = Server::start(&[]);
    put_block_files(&server);
    assert_no_failures(seeds().filter_map(|seed| check(&mut server, seed).err()));
}

#[test]
fn a_file_compared_with_itself_stays_as_it_was() {
    let mut server = Server::with_body(
        &[
            p(&bookmarked("a", &r("One"))),
            table(&["a|b"]),
            p(&field("PAGE", "1")),
        ]
        .concat(),
    );
    let result = server.call("document_compare", arguments("in.docx"));
    assert_eq!(
        result["summary"],
        json!({ "insertions": 0, "deletions": 0, "moves": 0, "formatting": 0 })
    );
    assert_eq!(
        parts(&server.bytes("redline.docx")),
        parts(&server.bytes("in.docx"))
    );
}

#[test]
fn one_changed_word_is_one_replacement_whatever_the_runs() {
    let old = r("Pay within thi") + &r("rty days of the ") + &r("invoice.");
    assert_eq!(
        markup(&[&old], &["Pay within sixty days of the invoice."]),
        ["Pay within {--thirty--}{++sixty++} days of the invoice."]
    );
}

#[test]
fn a_rewritten_sentence_is_one_replacement() {
    let (old, new) = (
        "This clause stays as it is. The Customer owns all of the deliverables.",
        "This clause stays as it is. Ownership of each work product vests in the Supplier.",
    );
    assert_eq!(
        markup(&[old], &[new]),
        [
            "This clause stays as it is. {--The Customer owns all of the deliverables--}{++Ownership of each work product vests in the Supplier++}."
        ]
    );
}

#[test]
fn paragraphs_come_and_go_at_either_end() {
    assert_eq!(
        markup(&["Kept."], &["First.", "Kept.", "Last."]),
        ["{++First.++}", "Kept.{++¶++}", "{++Last.++}"]
    );
    assert_eq!(
        markup(&["First.", "Kept.", "Last."], &["Kept."]),
        ["{--First.--}", "Kept.{--¶--}", "{--Last.--}"]
    );
}

#[test]
fn moves_and_formatting_are_found() {
    let [moved, one, two] = [
        "This clause goes further down.",
        "The first one stays here.",
        "The second one stays too.",
    ]
    .map(p);
    let bold = p("<w:r><w:rPr><w:b/></w:rPr><w:t>End</w:t></w:r>");
    let (_, result) = compared(
        Docx::new(&[&*moved, &one, &two, &p("End")].concat()),
        Docx::new(&[one, two, moved, bold].concat()),
    );
    assert_eq!(
        result["summary"],
        json!({ "insertions": 0, "deletions": 0, "moves": 1, "formatting": 1 })
    );
}

#[test]
fn rows_notes_headers_and_text_boxes_are_compared() {
    let version = |word: &str, rows: &[&str]| {
        let text_box = format!(
            "<w:r><w:pict><v:shape><v:textbox><w:txbxContent>{}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>",
            p(&format!("The {word} box"))
        );
        let body = table(rows)
            + &p(&format!(
                r#"{}<w:r><w:footnoteReference w:id="1"/></w:r>{text_box}"#,
                r("Text")
            ));
        let note = format!(
            r#"<w:footnote w:id="1">{}</w:footnote>"#,
            p(&format!("The {word} note"))
        );
        Docx::new(&body)
            .headed(&p(&format!("The {word} header")))
            .part("footnotes", &note)
    };
    let (mut server, _) = compared(
        version("old", &["Item|Fee", "Desk|10"]),
        version("new", &["Item|Fee", "Visit|90", "Desk|12"]),
    );
    let lines = server.markup("redline.docx");
    assert_eq!(
        lines[..6],
        [
            "Item",
            "Fee",
            "{++Visit++}",
            "{++90++}",
            "Desk",
            "{--10--}{++12++}"
        ]
    );
    for story in ["box", "note", "header"] {
        assert!(
            lines.contains(&format!("The {{--old--}}{{++new++}} {story}")),
            "{lines:?}"
        );
    }
}

#[test]
fn new_content_brings_its_styles_lists_pictures_and_comments() {
    let mut server = Server::with_body(&p("Kept"));
    server.put_picture("logo.png", 8, 8);
    let blocks =
        json!([{ "type": "markdown", "text": "## Scope\n\n1. First\n\n![logo](logo.png)" }]);
    server.transform("in.docx", "revised.docx", false, json!([{ "op": "insertBlocks", "blocks": blocks }, { "op": "addComment", "search": "Scope", "text": "Why?" }]));
    server.call("document_compare", arguments("revised.docx"));
    assert_eq!(
        server.each("redline.docx", "final", "label"),
        ["", "", "1.", ""]
    );
    assert_eq!(
        server.elements("redline.docx", "paragraph", "final")[1]["headingLevel"],
        2
    );
    assert!(
        parts(&server.bytes("redline.docx"))
            .keys()
            .any(|name| name.ends_with(".png"))
    );
    assert!(
        server
            .call("read_comments", json!({}))
            .as_str()
            .unwrap()
            .contains(r#""Why?" (anchored to: "Scope")"#)
    );
}

#[test]
fn pending_changes_count_as_accepted() {
    let old = p(&[
        r("Pay in "),
        del("Ann", "ten"),
        ins("Ann", "twenty"),
        r(" days"),
    ]
    .concat());
    let (mut server, result) = compared(Docx::new(&old), Docx::new(&p("Pay in thirty days")));
    assert_eq!(warning_codes(&result), ["PENDING_CHANGES_ACCEPTED"]);
    assert_eq!(
        server.markup("redline.docx"),
        ["Pay in {--twenty--}{++thirty++} days"]
    );
}

#[test]
fn a_missing_or_outside_file_writes_nothing() {
    let mut server = Server::with_body(&p("One"));
    server.fail(
        "document_compare",
        arguments("other.docx"),
        "FILE_NOT_FOUND",
    );
    server.fail("document_compare", arguments("../in.docx"), "INVALID_PATH");
    assert!(!server.path("redline.docx").exists());
}

#[test]
fn two_versions_of_a_long_field_never_share_just_one_end() {
    let contents = |code: &str, entries: &[&str]| {
        Docx::new(&p(&field(
            code,
            &entries.join("</w:t></w:r></w:p><w:p><w:r><w:t>"),
        )))
    };
    let old = contents("TOC", &["First heading", "Second heading", "Third heading"]);
    for new in [
        contents(r"TOC \h", &["First heading", "Third heading"]),
        contents("TOC", &["New", "First heading", "Third heading"]),
        contents("TOC", &["First heading", "Second heading"]),
    ] {
        let main = compared(old.clone(), new).0.body("redline.docx");
        assert_eq!(
            main.matches(r#""begin""#).count(),
            main.matches(r#""end""#).count(),
            "{main}"
        );
    }
}

#[test]
fn tables_without_cells_stay_behind() {
    let mut server = Server::with_body(&p("One"));
    server.put(
        "revised.docx",
        &Docx::new(
            &(table(&["a"]).replace("</w:tbl>", "<w:tr/></w:tbl>")
                + &p("One")
                + "<w:tbl/>"
                + &p("Two")),
        )
        .bytes(),
    );
    server.call("document_compare", arguments("revised.docx"));
    assert_eq!(server.texts("redline.docx"), ["a", "One", "Two"]);
}

#[test]
fn a_split_or_a_merge_is_only_its_paragraph_mark() {
    let (whole, parts) = (
        "The Supplier shall deliver on time. The Customer shall pay.",
        [
            "The Supplier shall deliver on time.",
            "The Customer shall pay.",
        ],
    );
    assert_eq!(
        markup(&[whole], &parts),
        [
            "The Supplier shall deliver on time.{-- --}{++¶++}",
            parts[1]
        ]
    );
    assert_eq!(
        markup(&parts, &[whole]),
        [
            "The Supplier shall deliver on time.{++ ++}{--¶--}",
            parts[1]
        ]
    );
    let listed = markup(
        &["It covers all fees, late interest and legal costs.", "End"],
        &[
            "It covers:",
            "all fees;",
            "late interest; and",
            "legal costs.",
            "End",
        ],
    )
    .concat();
    assert!(
        ["all fees", "late interest", "legal costs"]
            .iter()
            .all(|words| listed.matches(words).count() == 1),
        "{listed}"
    );
}

#[test]
fn a_new_column_is_in_one_place_in_every_row() {
    let [old, new] = [
        &["Item|Price", "Desk|100", "Chair|40"],
        &["Item|Qty|Price", "Desk|2|110", "Chair|6|40"],
    ]
    .map(|rows| Docx::new(&(table(rows) + &p(""))));
    assert_eq!(
        compared(old, new).0.markup("redline.docx")[3..6],
        ["Desk", "{++2++}", "{--100--}{++110++}"]
    );
}

#[test]
fn a_control_whose_paragraph_is_rewritten_stays_one_control() {
    let terms = |text: &str| control(r#"<w:tag w:val="terms"/>"#, &p(text));
    compared(
        Docx::new(&[terms("net thirty"), p("other words"), p("end")].concat()),
        Docx::new(&[terms("on delivery"), p("net thirty days"), p("end")].concat()),
    );
}

#[test]
fn a_revision_that_changes_nothing_is_not_said_to_be_pending() {
    let plain = crate::support::table(&["A|B"]);
    let grid = &plain[plain.find("<w:tblGrid>").unwrap()..plain.find("</w:tblGrid>").unwrap()];
    let void =
        format!(r#"<w:tblGridChange w:id="0">{grid}</w:tblGrid></w:tblGridChange></w:tblGrid>"#);
    let mut server = Server::with_body(&(plain.replace("</w:tblGrid>", &void) + &p("End")));
    let result = server.call(
        "document_compare",
        json!({ "originalFile": "in.docx", "revisedFile": "in.docx", "outputFile": "out.docx" }),
    );
    assert!(
        !result["warnings"].to_string().contains("PENDING"),
        "{result}"
    );
}

#[test]
fn a_column_that_goes_and_one_that_comes_shift_no_other() {
    let draft = |rows: [&str; 2]| Docx::new(&(table(&rows) + &p("End")));
    let (server, _) = compared(
        draft(["Model|A|B", "Price|10|20"]),
        draft(["Model|B|C", "Price|20|30"]),
    );
    let marked = server.part("redline.docx", "word/document.xml");
    assert_eq!(
        ["w:cellDel ", "w:cellIns "].map(|own| marked.matches(own).count()),
        [2, 2]
    );
}

#[test]
fn clause_numbers_are_compared_where_formatting_is_not() {
    let clause = crate::support::docx::clause;
    let mut server = Server::with(
        Docx::new(&[clause(0, "Fees"), clause(0, "Rent"), p("Law")].concat()).numbered(),
    );
    let new = [p("Fees"), clause(0, "Rent"), clause(1, "Law")];
    server.put("new.docx", &Docx::new(&new.concat()).numbered().bytes());
    server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": "new.docx", "outputFile": "out.docx", "ignore": ["formatting"] }));
    assert_eq!(
        server.each("out.docx", "final", "label"),
        server.each("new.docx", "final", "label")
    );
    assert_eq!(
        server.settled("out.docx", false),
        server.settled("in.docx", false)
    );
}

#[test]
fn a_row_that_comes_or_goes_lines_up_with_the_columns_that_do() {
    let draft = |rows: [&str; 3]| Docx::new(&(table(&rows) + &p("End")));
    let old = draft([
        "Model|Alpha|Beta|Gamma",
        "Price|ten|twenty|thirty",
        "Stock|none|few|many",
    ]);
    let (mut server, _) = compared(
        old,
        draft([
            "Cover|a year|two years",
            "Model|Beta|Gamma",
            "Price|twenty|thirty",
        ]),
    );
    let marked = server.part("redline.docx", "word/document.xml");
    let cells = marked
        .split("<w:tr>")
        .skip(1)
        .map(|row| row.matches("<w:tc>").count());
    assert_eq!(Vec::from_iter(cells), [4; 4]);
    assert_eq!(
        server.texts("redline.docx")[..3],
        ["Cover", "a year", "two years"]
    );
}
