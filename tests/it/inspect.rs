//! Reading: views, selectors, filters and paging.

use serde_json::{Value, json};

use crate::support::docx::{by, clause, field};
use crate::support::{Docx, Server, del, ins, p, r, table};

#[test]
fn the_three_views() {
    let joined = p(&format!(
        "<w:pPr><w:rPr><w:del {}/></w:rPr></w:pPr>{}{}{}",
        by("Ann"),
        r("a "),
        del("Ann", "old"),
        ins("Ann", "new")
    ));
    let mut server = Server::with_body(&(joined + &p(" b")));
    assert_eq!(server.texts("in.docx"), ["a new b"]);
    assert_eq!(server.each("in.docx", "original", "text"), ["a old", " b"]);
    assert_eq!(
        server.markup("in.docx"),
        ["a {--old--}{++new++}{--¶--}", " b"]
    );
}

#[test]
fn text_has_results_and_hidden_words_but_no_codes() {
    let special = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>é</w:t><w:tab/><w:br/><w:drawing/></w:r>";
    let mut server = Server::with_body(&(p(&(field("PAGE", "7") + special)) + &p("z")));
    let reply = server.call(
        "document_inspect",
        json!({ "inputFile": "in.docx", "detail": "text", "elements": true }),
    );
    assert_eq!(reply["text"]["content"], "7é\t\n\u{FFFC}\nz");
    assert_eq!(
        (
            &reply["text"]["segments"][1]["start"],
            &reply["elements"][0]["hidden"]
        ),
        (&json!(6), &json!(true))
    );
}

#[test]
fn every_selector_finds_its_paragraph() {
    let body = [
        clause(0, "Fees"),
        clause(1, "one"),
        clause(2, "first"),
        clause(1, "two"),
        clause(2, "second"),
        p("7.5\ttyped"),
        table(&["a:2|b"]),
        p(""),
    ];
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    let ids = server.ids("in.docx");
    let touch =
        |target: &Value| json!({ "op": "replaceElementText", "target": target, "text": "x" });
    for (target, index) in [
        (json!(ids[1].to_lowercase()), 1),
        (json!({ "path": "/body/tbl[0]/tr[0]/tc[1]/p[0]" }), 7),
        (json!({ "tableIndex": 0, "row": 0, "column": 1 }), 6),
        (json!({ "text": "seco" }), 4),
        (json!(r#"{"label":"1"}"#), 0),
        (json!({ "label": "Clause 1.2(a)" }), 4),
        (json!({ "label": "7.5" }), 5),
    ] {
        assert_eq!(
            server.transform("in.docx", "out.docx", false, touch(&target))["results"][0]["ids"][0],
            ids[index],
            "{target}"
        );
    }
    assert!(
        server
            .refuse(touch(&json!({ "label": "(a)" })), "AMBIGUOUS_MATCH")
            .contains(&ids[4])
    );
    for bad in [
        json!({ "id": ids[0], "text": "Fees" }),
        json!({ "row": 0 }),
        json!({ "label": "9.9" }),
        json!("/body/p[99]"),
        json!("1.1"),
        json!({ "tableIndex": 0 }),
        json!(7),
    ] {
        server.refuse(touch(&bad), "INVALID_TARGET");
    }
}

#[test]
fn filters_choose_elements() {
    let mut server =
        Server::with_body(&[p("<w:pPr><w:sectPr/></w:pPr>"), table(&["One|b"]), p("one")].concat());
    let mut paths = |filter: Value| -> Vec<Value> {
        let reply = server.call(
            "document_inspect",
            json!({ "inputFile": "in.docx", "filter": filter }),
        );
        reply["elements"]
            .as_array()
            .unwrap()
            .iter()
            .map(|element| element["path"].clone())
            .collect()
    };
    assert_eq!(
        paths(json!({ "kinds": ["paragraph"], "textContains": "ONE" })),
        ["/body/tbl[0]/tr[0]/tc[0]/p[0]", "/body/p[1]"]
    );
    assert_eq!(
        paths(
            json!({ "kinds": ["cell"], "tableIndex": 0, "pathPrefix": "/body/tbl[0]/tr[0]/tc[1]" })
        ),
        ["/body/tbl[0]/tr[0]/tc[1]"]
    );
    assert_eq!(
        paths(json!({ "sectionIndex": 0 })),
        ["/body/p[0]", "/body/p[0]"]
    );
}

#[test]
fn a_long_read_stops_and_says_how_to_go_on() {
    let mut server =
        Server::with_body(&(p(&"word ".repeat(100)).repeat(200) + &p(&"é".repeat(60_000))));
    let (mut page, mut characters) = (json!({ "nextOffset": 0 }), 0);
    while page["nextOffset"].is_number() {
        let reply = server.call("document_inspect", json!({ "inputFile": "in.docx", "detail": "text", "offset": page["nextOffset"], "textOffset": page["nextTextOffset"] }));
        assert!(reply.to_string().len() < 41_000);
        characters += reply["text"]["content"]
            .as_str()
            .unwrap()
            .replace('\n', "")
            .chars()
            .count();
        page = reply["page"].clone();
    }
    assert_eq!(characters, 160_000);
}

#[test]
fn a_strict_files_text_box_is_a_story() {
    let content = format!(
        r#"<e:txbxContent xmlns:e="http://schemas.microsoft.com/office/word/2006/wordml">{}</e:txbxContent>"#,
        p("Boxed")
    );
    let mut server = Server::with_body(&p(&format!(
        "<w:r><w:drawing><wp:txbx>{content}</wp:txbx></w:drawing></w:r>"
    )));
    assert_eq!(
        server.each("in.docx", "final", "path"),
        ["/body/p[0]", "/body/p[0]/textbox[0]/p[0]"]
    );
}
