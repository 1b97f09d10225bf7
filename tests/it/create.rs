//! `document_create`, and the blocks that bring content from elsewhere.

use serde_json::{Value, json};

use crate::support::docx::{bookmarked, clause, field, parts};
use crate::support::{Docx, Server, p, r, warning_codes};

fn create(server: &mut Server, markdown: &str) -> Value {
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "markdown": markdown }),
    )
}

fn insert(block: Value) -> Value {
    json!({ "op": "insertBlocks", "blocks": [block] })
}

#[test]
fn markdown_gets_real_styles_and_numbering() {
    let mut server = Server::start(&[]);
    let result = create(
        &mut server,
        "\u{FEFF}# Plan\r\n\r\nOne\r\nline.\r\n\r\n1. a\n   1. b\n   - c\n2. d\n\n> e\n\n7. f\n\n```\nx  y\nz\n```",
    );
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(
        server.texts("in.docx")[..9],
        ["Plan", "One line.", "a", "b", "c", "d", "e", "f", "x  y\nz"]
    );
    let labels = server.each("in.docx", "final", "label");
    assert_eq!(
        [2, 3, 5, 7].map(|index| &*labels[index]),
        ["1.", "a.", "2.", "7."]
    );
    let styles = server.each("in.docx", "final", "styleId");
    assert_eq!(
        [0, 2, 6, 8].map(|index| &*styles[index]),
        ["Heading1", "ListParagraph", "Quote", "HTMLPreformatted"]
    );
    assert!(
        server
            .part("in.docx", "docProps/core.xml")
            .contains(">Plan</dc:title>")
    );
}

#[test]
fn markdown_has_tables_links_pictures_and_footnotes() {
    let mut server = Server::start(&[]);
    server.put_picture("my logo.png", 96, 48);
    create(
        &mut server,
        "|A|B|\n|-|-:|\n|1|2|\n\n[site](https://example.com/?a=1&b=2)[^n] ![Logo](my%20logo.png)\n\n[^n]: A *note*.",
    );
    let main = server.part("in.docx", "word/document.xml");
    for wanted in [
        "<w:tblHeader/>",
        r#"<w:jc w:val="right"/>"#,
        "https://example.com/?a=1&amp;b=2",
        r#"descr="Logo""#,
        r#"cx="914400" cy="457200""#,
    ] {
        assert!(main.contains(wanted), "{wanted} in {main}");
    }
    assert!(
        server
            .texts("in.docx")
            .iter()
            .any(|text| text.ends_with("A note."))
    );
}

#[test]
fn markup_stays_text_and_nothing_is_run_or_fetched() {
    let mut server = Server::start(&[]);
    let result = create(
        &mut server,
        "a <w:p/> & <b> [click](javascript:alert(1)) ![chart](https://example.com/c.png)",
    );
    assert_eq!(server.texts("in.docx")[0], "a <w:p/> & <b> click chart");
    assert_eq!(warning_codes(&result), ["LINK_DROPPED", "PICTURE_OMITTED"]);
    assert!(
        !server
            .part("in.docx", "word/document.xml")
            .contains("javascript")
    );
}

#[test]
fn a_template_gives_its_look_and_none_of_its_text() {
    let mut server = Server::start(&[]);
    let style =
        r#"<w:style w:type="paragraph" w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>"#;
    server.put(
        "letter.dotx",
        &Docx::new(&p("Former text"))
            .headed(&p("Letterhead"))
            .part("styles", style)
            .bytes(),
    );
    server.call(
        "document_create",
        json!({ "outputFile": "new.docx", "templateFile": "letter.dotx", "markdown": "# Offer" }),
    );
    assert_eq!(server.texts("new.docx"), ["Offer", "Letterhead"]);
    assert_eq!(server.each("new.docx", "final", "styleId")[0], "Titre1");
}

#[test]
fn a_new_documents_handle_can_be_edited() {
    let mut server = Server::start(&[]);
    let created = server.call(
        "document_create",
        json!({ "outputFile": "a.pdf", "blocks": [{ "type": "paragraph", "text": "One" }] }),
    );
    let operations = json!([{ "op": "appendParagraph", "text": "Two" }]);
    server.call("document_transform", json!({ "document": created["document"], "outputFile": "a.docx", "operations": operations }));
    assert_eq!(server.texts("a.docx")[..2], ["One", "Two"]);
}

#[test]
fn bad_content_is_named_and_nothing_is_written() {
    let mut server = Server::with_body(&p("One"));
    server.put("broken.png", b"\x89PNG\r\n\x1a\n no more");
    for (file, code) in [
        ("none.png", "FILE_NOT_FOUND"),
        ("../a.png", "INVALID_PATH"),
        ("broken.png", "INVALID_DOCUMENT"),
    ] {
        assert!(
            server
                .refuse(insert(json!({ "type": "image", "file": file })), code)
                .contains(file)
        );
        server.fail(
            "document_create",
            json!({ "outputFile": "new.docx", "markdown": format!("![]({file})") }),
            code,
        );
    }
    server.refuse(
        insert(json!({ "type": "document", "file": "/etc/a.docx" })),
        "INVALID_PATH",
    );
    server.fail(
        "document_create",
        json!({ "outputFile": "new.docx" }),
        "INVALID_ARGUMENTS",
    );
    server.fail(
        "document_create",
        json!({ "outputFile": "new.docx", "blocks": [{ "type": "paragraph", "txt": "a" }] }),
        "INVALID_ARGUMENTS",
    );
    assert!(!server.path("new.docx").exists());
}

#[test]
fn a_picture_fits_the_page_and_keeps_its_shape() {
    let mut server = Server::with_body(&p("One"));
    server.put_picture("wide.png", 2000, 500);
    server.edit(insert(json!({ "type": "image", "file": "wide.png" })));
    server.put("in.docx", &server.bytes("direct.docx"));
    let [left, top, right, bottom] = server.paint(1, 72).bounds([200, 0, 0]).unwrap();
    assert!((right - left).abs_diff(468) <= 2 && (bottom - top).abs_diff(117) <= 2);
}

#[test]
fn another_document_comes_with_its_own_lists_and_bookmarks() {
    let own = |word: &str| {
        Docx::new(
            &[
                clause(0, word),
                p(&bookmarked("term", &r(word))),
                p(&field("REF term", word)),
            ]
            .concat(),
        )
        .numbered()
    };
    let mut server = Server::with(own("Ours"));
    server.put("other.docx", &own("Theirs").bytes());
    server.edit(insert(json!({ "type": "document", "file": "other.docx" })));
    assert_eq!(
        server.each("direct.docx", "final", "label"),
        ["1.", "", "", "1.", "", ""]
    );
    server.transform(
        "direct.docx",
        "direct.docx",
        false,
        json!({ "op": "updateFields" }),
    );
    assert_eq!(
        server.texts("direct.docx"),
        ["Ours", "Ours", "Ours", "Theirs", "Theirs", "Theirs"]
    );
    let ids: std::collections::BTreeSet<String> = server.ids("direct.docx").into_iter().collect();
    assert_eq!(ids.len(), 6);
}

#[test]
fn an_inserted_document_takes_this_ones_styles() {
    let mut server = Server::start(&[]);
    create(&mut server, "# Theirs");
    server.put("other.docx", &server.bytes("in.docx"));
    let style =
        r#"<w:style w:type="paragraph" w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>"#;
    server.put(
        "in.docx",
        &Docx::new(&p("Ours")).part("styles", style).bytes(),
    );
    server.edit(insert(json!({ "type": "document", "file": "other.docx" })));
    assert_eq!(
        server.each("direct.docx", "final", "styleId"),
        ["", "Titre1"]
    );
    assert!(
        !parts(&server.bytes("direct.docx"))
            .keys()
            .any(|name| name.contains("footer"))
    );
}

#[test]
fn what_markdown_drops_is_reported_and_headings_can_be_linked() {
    let mut server = Server::start(&[]);
    let result = create(
        &mut server,
        "---\ntitle: Q3\n---\n[see](#key-risks)\n\n|a|b|\n|-|-|\n|1|2|lost|\n|3|\n\n## Key risks!",
    );
    assert_eq!(
        json!([warning_codes(&result), result["warnings"][0]["count"]]),
        json!([["CONTENT_OMITTED"], 2])
    );
    assert_eq!(server.texts("in.docx")[0], "see");
    assert_eq!(
        server
            .part("in.docx", "word/document.xml")
            .matches("_Link")
            .count(),
        2
    );
}

#[test]
fn a_photograph_is_turned_upright() {
    let (mut server, mut jpeg) = (Server::start(&[]), Vec::new());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    image::ImageEncoder::set_exif_metadata(
        &mut encoder,
        b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0".to_vec(),
    )
    .unwrap();
    image::RgbImage::new(96, 48)
        .write_with_encoder(encoder)
        .unwrap();
    server.put("photo.jpg", &jpeg);
    create(&mut server, "![](photo.jpg)");
    assert!(
        server
            .part("in.docx", "word/document.xml")
            .contains(r#"cx="457200" cy="914400""#)
    );
}

#[test]
fn a_template_gives_its_longest_section() {
    let mut server =
        Server::with(Docx::new(&(p("The long main part") + &p("Sign"))).headed(&p("Main")));
    let operations = json!([{ "op": "insertBlocks", "target": "/body/p[0]", "blocks": [{ "type": "sectionBreak" }] }, { "op": "setHeader", "target": { "text": "Sign" }, "text": "Signatures" }]);
    server.transform("in.docx", "in.docx", false, operations);
    server.call(
        "document_create",
        json!({ "outputFile": "new.docx", "templateFile": "in.docx", "markdown": "Text" }),
    );
    assert_eq!(server.texts("new.docx"), ["Text", "Main"]);
}

#[test]
fn a_copied_shape_gets_ids_of_its_own() {
    let mut server = Server::with_body(&p(
        r##"<w:r><w:pict><v:shapetype id="t"/><v:shape id="s" type="#t"/></w:pict></w:r>"##,
    ));
    server.edit(json!({ "op": "cloneBlock", "target": "/body/p[0]" }));
    assert!(
        server
            .body("direct.docx")
            .contains(r##"<v:shapetype id="t_2"/><v:shape id="s_2" type="#t_2"/>"##)
    );
}
