//! Markdown both ways: reading a paragraph, writing it back, and a `.md` file.

use serde_json::{Value, json};

use crate::support::docx::{clause, control, field, formatted, hyperlink, picture, png};
use crate::support::{Docx, Server, del, ins, p, r, table, warning_codes};

fn cited(id: u8) -> String {
    format!(r#"<w:r><w:footnoteReference w:id="{id}"/></w:r>"#)
}

/// One paragraph with one of everything, and a plain one.
fn rich() -> Server {
    let body = [
        r("Pay "),
        formatted("<w:b/>", "the fee"),
        cited(7),
        r(" under "),
        field("REF a", "clause 4"),
        r(" to "),
        control(r#"<w:tag w:val="party"/>"#, &r("Acme")),
        r(" at "),
        hyperlink(r#"r:id="site" w:tooltip="Tip""#, "our site"),
        formatted(r#"<w:color w:val="FF0000"/>"#, " today"),
        picture("logo"),
    ];
    let note = format!(
        r#"<w:footnote w:id="7">{}</w:footnote>"#,
        p(&format!("<w:r><w:footnoteRef/></w:r>{}", r(" Net.")))
    );
    let docx = Docx::new(&(p(&body.concat()) + &p("Plain"))).part("footnotes", &note);
    Server::with(
        docx.related("site", "hyperlink", "https://example.com/site")
            .pictured("logo", 1),
    )
}

/// The opening tags of the field and the control, and the picture.
fn tokens(markdown: &str) -> [String; 3] {
    [r"<field \w+>", r"<control \w+>", r"!\[.*\)"].map(|pattern| {
        regex::Regex::new(pattern)
            .unwrap()
            .find(markdown)
            .unwrap()
            .as_str()
            .to_owned()
    })
}

fn rewrite(markdown: &str) -> Value {
    json!({ "op": "replaceParagraphContent", "target": "/body/p[0]", "markdown": markdown })
}

fn exported(server: &mut Server, file: &str) -> String {
    server.call(
        "document_convert",
        json!({ "inputFile": file, "outputFile": "out/my notes.md" }),
    );
    String::from_utf8(server.bytes("out/my notes.md")).unwrap()
}

#[test]
fn a_translation_takes_each_thing_to_its_new_words() {
    let mut server = rich();
    let read = server.markdown("in.docx").remove(0);
    let [field, control, picture] = tokens(&read);
    assert_eq!(
        read,
        format!(
            "Pay **the fee**[^1] under {field}clause 4</field> to {control}Acme</control> at [our site](https://example.com/site) today{picture}"
        )
    );
    let german = format!(
        "{picture}[Auf unserer Seite](https://example.com/site) ist an {control}die Acme</control> *nach* {field}clause 4</field> **die Gebühr** zu zahlen.[^1]"
    );
    let result = server.edit(json!([rewrite(&german), { "op": "replaceParagraphContent", "target": "/footnote[0]/p[0]", "markdown": "Netto." }]));
    assert_eq!(warning_codes(&result), [""; 0]);
    assert_eq!(
        server.markdown("direct.docx"),
        [&*german, "Plain", " Netto."]
    );
    assert!(server.body("direct.docx").contains("Tip"));
}

#[test]
fn only_what_differs_is_marked_and_a_colour_stays() {
    let mut server = rich();
    let wanted = server.markdown("in.docx")[0]
        .replace("**the fee**", "the <u>fee</u>")
        .replace("our site", "our site map")
        .replace("today", "*today*");
    server.edit(json!([rewrite(&wanted)]));
    assert_eq!(server.markdown("direct.docx")[0], wanted);
    assert_eq!(
        server.markup("tracked.docx")[0],
        "Pay the fee\u{FFFC} under clause 4 to Acme at our site{++ map++} today\u{FFFC}"
    );
    assert!(server.body("direct.docx").contains("FF0000"));
}

#[test]
fn a_link_that_is_left_out_goes_and_a_note_stays() {
    let mut server = rich();
    let result = server.edit(json!([rewrite(
        "Pay the fee under clause 4 to Acme at our site today"
    )]));
    assert_eq!(warning_codes(&result), ["OBJECTS_KEPT", "LINK_REMOVED"]);
    let now = server.markdown("direct.docx").remove(0);
    assert!(
        now.starts_with("Pay the fee[^1] under <field") && now.contains("at our site today!["),
        "{now}"
    );
}

#[test]
fn a_token_takes_its_note_to_another_paragraph() {
    let mut server = rich();
    server.edit(json!([{ "op": "replaceParagraphContent", "target": "/body/p[1]", "markdown": "Plain[^1] and new[^n]\n\n[^n]: A *new* one." }]));
    let now = server.markdown("direct.docx");
    assert!(now[0].starts_with("Pay **the fee** under"));
    assert_eq!(
        now[1..],
        ["Plain[^1] and new[^2]", " Net.", " A *new* one."]
    );
}

#[test]
fn a_token_for_nothing_and_unknown_latex_are_refused_by_name() {
    let mut server = rich();
    for (markdown, named) in [
        ("x[^9]", "[^9]"),
        ("<field zzzz>x</field>", "<field zzzz>"),
        ("![a](picture:zzzz)", "picture:zzzz"),
        (r"$\nosuch{x}$", r"\nosuch"),
    ] {
        let said = server.refuse(rewrite(markdown), "INVALID_ARGUMENTS");
        assert!(
            said.contains(named) || said.contains(&named.replace('\\', r"\\")),
            "{said}"
        );
    }
}

#[test]
fn the_markup_view_can_be_written_back() {
    let mut server = Server::with_body(&p(&[
        r("Within "),
        del("Ann", "six"),
        ins("Ann", "ten"),
        formatted("<w:b/>", " days."),
    ]
    .concat()));
    let line = server.call(
        "read_document",
        json!({ "file": "in.docx", "format": "markdown" }),
    );
    let text = line
        .as_str()
        .unwrap()
        .split_once("] ")
        .unwrap()
        .1
        .trim_end();
    assert_eq!(text, "Within {--six--}{++ten++} **days.**");
    server.transform("in.docx", "out.docx", true, json!([rewrite(text)]));
    assert_eq!(server.body("out.docx"), server.body("in.docx"));
    let page = server.call(
        "read_page",
        json!({ "pageNumber": 1, "file": "in.docx", "format": "markdown" }),
    );
    assert!(page.as_str().unwrap().ends_with(text));
}

#[test]
fn a_document_made_from_markdown_exports_as_that_markdown() {
    let mut server = Server::start(&[]);
    server.put("logo.png", &png(1));
    let text = "# Plan\n\nSee **[next](#next-steps)**, H<sub>2</sub>O, `a|b`, $5 or $6 and $x^2$.[^1]\n\n$$\\frac{a}{b}$$\n\n\
        1. One\n   - Inner\n2. Two\n\n> Quoted\n\n| A | B |\n|---|--:|\n| `a\\|b` | 1<br>2 |\n\n```\nif $a$ then\n  b\n```\n\n\
        ## Next steps\n\n![Logo](logo.png)\n\n1\\. Not a list \\<b>\n\n[^1]: A *note*.\n";
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "markdown": text.replace("`a\\|b`", "`a|b`") }),
    );
    assert_eq!(
        exported(&mut server, "in.docx"),
        text.replace("(logo.png)", "(my%20notes_files/image1.png)")
    );
    assert!(
        server
            .bytes("out/my notes_files/image1.png")
            .starts_with(b"\x89PNG")
    );
    server.transform("in.docx", "in.docx", false, json!([{ "op": "replaceText", "target": "/body/p[9]", "search": "\u{FFFC}", "replaceWith": "" }]));
    exported(&mut server, "in.docx");
    assert!(!server.path("out/my notes_files/image1.png").exists());
}

#[test]
fn an_export_has_words_labels_and_nothing_hidden() {
    let body = [
        clause(0, "Fees"),
        clause(1, "Due"),
        clause(2, "Now"),
        p(&(r("Seen") + &formatted("<w:vanish/>", " secret"))),
        table(&["a:2|b", "c|d|e"]),
    ];
    let mut server = Server::with(Docx::new(&body.concat()).numbered());
    assert_eq!(
        exported(&mut server, "in.docx"),
        "1. Fees\n\n   1.1 Due\n\n   (a) Now\n\nSeen\n\n| a |  | b |\n|---|---|---|\n| c | d | e |\n"
    );
}

#[test]
fn a_data_address_is_a_picture_and_its_title_a_caption() {
    use base64::Engine;
    let mut server = Server::start(&[]);
    let data = base64::engine::general_purpose::STANDARD.encode(png(2));
    server.call("document_create", json!({ "outputFile": "in.docx", "markdown": format!("![Dot](data:image/png;base64,{data} \"A dot\")\n<!-- no text -->") }));
    assert_eq!(
        server.texts("in.docx")[..2],
        ["\u{FFFC}", "Figure 1. A dot"]
    );
    server.fail(
        "document_create",
        json!({ "outputFile": "bad.docx", "markdown": "![a](data:image/png;base64,@@)" }),
        "INVALID_ARGUMENTS",
    );
}
