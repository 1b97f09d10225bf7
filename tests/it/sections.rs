//! Headers, footers, page setup, section breaks, links, footnotes and properties.

use serde_json::json;

use crate::support::{Docx, Server, p, warning_codes};

fn page(server: &mut Server, file: &str, number: usize) -> String {
    server
        .call(
            "read_page",
            json!({ "file": file, "pageNumber": number, "view": "final" }),
        )
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn a_header_is_replaced_under_both_laws() {
    let mut server = Server::with(Docx::new(&p("Body")).headed(&(p("Old") + &p("lines"))));
    server.edit(json!({ "op": "setHeader", "text": "Page {page} of {pages}" }));
    let header = server.part("direct.docx", "word/header.xml");
    assert!(header.contains(" PAGE ") && header.contains(" NUMPAGES ") && !header.contains("Old"));
}

#[test]
fn a_first_footer_is_tracked_but_for_its_part() {
    let mut server = Server::with_body(&p("Body"));
    let result = server.transform(
        "in.docx",
        "tracked.docx",
        true,
        json!({ "op": "setFooter", "text": "Draft" }),
    );
    assert_eq!(warning_codes(&result), ["UNTRACKED_SIDE_EFFECT"]);
    assert_eq!(server.markup("tracked.docx"), ["Body", "{++Draft++}"]);
}

#[test]
fn one_section_changes_and_the_others_stay() {
    let mut server = Server::with(Docx::new(&(p("One") + &p("Two"))).headed(&p("Shared")));
    server.edit(json!({ "op": "insertBlocks", "target": { "text": "One" }, "blocks": [{ "type": "sectionBreak" }] }));
    let target = json!({ "text": "Two" });
    let operations = json!([{ "op": "setHeader", "target": target, "text": "Annex" }, { "op": "setPageSetup", "target": target, "values": { "size": "A4", "orientation": "landscape" } }]);
    server.transform("direct.docx", "in.docx", false, operations);
    assert!(
        page(&mut server, "in.docx", 1).contains("Shared")
            && page(&mut server, "in.docx", 2).contains("Annex")
    );
    assert_eq!(
        [1, 2].map(|number| server.paint(number, 72).pixels.width()),
        [612, 842]
    );
}

#[test]
fn page_setup_is_tracked_and_must_leave_room() {
    let mut server = Server::with_body(&p("One"));
    server.edit(json!({ "op": "setPageSetup", "values": { "margins": { "left": 36 } } }));
    assert!(
        server
            .part("tracked.docx", "word/document.xml")
            .contains("w:sectPrChange")
    );
    assert!(
        server
            .part("direct.docx", "word/document.xml")
            .contains(r#"w:left="720""#)
    );
    assert!(
        server
            .refuse(
                json!({ "op": "setPageSetup", "values": { "margins": 1440 } }),
                "INVALID_ARGUMENTS"
            )
            .contains("points")
    );
    assert!(
        server
            .refuse(
                json!({ "op": "setPageSetup", "values": { "size": "A9" } }),
                "INVALID_ARGUMENTS"
            )
            .contains("Letter")
    );
}

#[test]
fn a_link_keeps_its_words_and_cannot_run_code() {
    let mut server = Server::with_body(&p("See the terms here"));
    server.edit(json!({ "op": "addLink", "search": "the terms", "url": "https://example.com/t" }));
    assert_eq!(server.texts("direct.docx"), ["See the terms here"]);
    assert!(server.body("direct.docx").contains("https://example.com/t"));
    server.refuse(
        json!({ "op": "addLink", "search": "here", "url": "javascript:alert(1)" }),
        "INVALID_ARGUMENTS",
    );
}

#[test]
fn a_footnote_follows_its_words() {
    let mut server = Server::with(Docx::new(&p("Fees exclude tax.")).headed(&p("Head")));
    server.transform(
        "in.docx",
        "in.docx",
        false,
        json!({ "op": "addFootnote", "target": "/body/p[0]", "text": "Last" }),
    );
    server.edit(
        json!({ "op": "addFootnote", "target": "/body/p[0]", "search": "Fees", "text": "First" }),
    );
    let texts = server.texts("direct.docx");
    assert_eq!(texts[0], "Fees\u{FFFC} exclude tax.\u{FFFC}");
    assert!(
        server
            .call("read_document", json!({ "file": "direct.docx" }))
            .as_str()
            .unwrap()
            .lines()
            .any(|line| line.contains("(footnote 1)") && line.ends_with("First"))
    );
    server.refuse(
        json!({ "op": "addFootnote", "target": "/header[0]/p[0]", "text": "x" }),
        "TRANSFORMATION_FAILED",
    );
}

#[test]
fn properties_are_set_where_the_file_had_none() {
    let mut server = Server::with_body(&p("One"));
    server.transform(
        "in.docx",
        "out.docx",
        true,
        json!({ "op": "setProperties", "values": { "title": "A & <B>", "author": "Legal" } }),
    );
    let metadata = &server.call("document_inspect", json!({ "inputFile": "out.docx" }))["metadata"];
    assert_eq!(
        [&metadata["title"], &metadata["author"]],
        ["A & <B>", "Legal"]
    );
    server.refuse(
        json!({ "op": "setProperties", "values": { "created": "soon" } }),
        "INVALID_ARGUMENTS",
    );
}

#[test]
fn a_header_without_any_paragraph_can_be_set() {
    let mut server = Server::with(Docx::new(&p("Body")).headed(""));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "setHeader", "text": "Head" }),
    );
    assert_eq!(server.texts("out.docx"), ["Body", "Head"]);
}

#[test]
fn a_first_page_header_leaves_that_pages_footer_and_a_new_section_counts_on() {
    let mut server = Server::start(&[]);
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "markdown": "One\n\nTwo" }),
    );
    let operations = json!([{ "op": "setFooter", "text": "Foot" }, { "op": "setHeader", "text": "Cover", "pages": "first" }, { "op": "insertBlocks", "target": "/body/p[0]", "blocks": [{ "type": "sectionBreak" }] }]);
    server.transform("in.docx", "in.docx", false, operations);
    let pages = [1, 2].map(|number| page(&mut server, "in.docx", number));
    assert_eq!(
        pages.map(|page| [page.contains("Cover"), page.contains("Foot")]),
        [[true, true], [false, true]]
    );
}
