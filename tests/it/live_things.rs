//! Fields, links, notes and controls follow their words through a rewrite.

use serde_json::{Value, json};

use crate::support::docx::{bookmarked, control, field, formatted, hyperlink, parts, simple_field};
use crate::support::{Docx, Server, p, r, warning_codes};

fn rewrite(text: &str) -> Value {
    json!({ "op": "replaceElementText", "target": "/body/p[0]", "text": text.replace('^', "\u{fffc}") })
}

fn linked(content: &str, address: &str) -> Server {
    Server::with(Docx::new(&p(content)).related("site", "hyperlink", address))
}

/// Each `^` of `text` is the mark of an endnote.
fn noted(text: &str) -> Server {
    let (mut content, mut notes) = (String::new(), String::new());
    for (id, words) in text.split('^').enumerate() {
        if id > 0 {
            content += &format!(r#"<w:r><w:endnoteReference w:id="{id}"/></w:r>"#);
            notes += &format!(
                r#"<w:endnote w:id="{id}">{}</w:endnote>"#,
                p(&format!("note {id}"))
            );
        }
        content += &r(words);
    }
    Server::with(Docx::new(&p(&content)).part("endnotes", &notes))
}

#[test]
fn each_live_thing_moves_with_its_words() {
    let nested = field("IF 1 = 1", "Annex C").replace(
        "</w:instrText></w:r>",
        &format!("</w:instrText></w:r>{}", field("MERGEFIELD a", "")),
    );
    for (thing, sign) in [
        (field(r"REF _Ref9 \h", "Annex C"), "_Ref9"),
        (nested, "MERGEFIELD"),
        (simple_field("DOCPROPERTY Annex", "Annex C"), "DOCPROPERTY"),
        (hyperlink(r#"w:anchor="annex""#, "Annex C"), "w:anchor"),
        (control(r#"<w:tag w:val="annex"/>"#, &r("Annex C")), "w:tag"),
        (
            control(r#"<w:tag w:val="cite"/>"#, &field("CITATION k", "Annex C")),
            "CITATION",
        ),
    ] {
        let mut server = Server::with_body(&p(&[
            r("Under "),
            thing,
            r(" the carrier bears every risk of loss at sea."),
        ]
        .concat()));
        let text = "The carrier bears every risk of loss at sea, as Annex C says.";
        let result = server.edit(rewrite(text));
        assert_eq!(warning_codes(&result), [""; 0], "{sign}");
        assert_eq!(server.texts("direct.docx"), [text]);
        let body = server.body("direct.docx");
        assert!(
            body.matches(sign).count() == 1 && body.find(sign) > body.find("at sea"),
            "{body}"
        );
        assert!(
            server.markup("tracked.docx")[0].contains(" carrier bears every risk of loss at sea")
        );
    }
}

#[test]
fn two_references_change_places() {
    let mut server = Server::with_body(&p(&[
        r("Clause "),
        field("REF one", "4.1"),
        r(" prevails over clause "),
        field("REF two", "4.10"),
        r("."),
    ]
    .concat()));
    server.edit(rewrite("Clause 4.10 prevails over clause 4.1."));
    let body = server.body("direct.docx");
    let places = ["REF two", ">4.10<", "REF one", ">4.1<"].map(|sign| body.find(sign));
    assert!(places[0].is_some() && places.is_sorted(), "{body}");
}

#[test]
fn a_live_thing_whose_words_are_gone_is_named() {
    for (thing, code) in [
        (simple_field("REF plan", "the site plan"), "FIELD_REMOVED"),
        (
            field(r#"HYPERLINK "https://example.com/plan""#, "the site plan"),
            "LINK_REMOVED",
        ),
        (
            control(r#"<w:alias w:val="Plan"/>"#, &r("the site plan")),
            "CONTROL_REMOVED",
        ),
    ] {
        let mut server = Server::with_body(&p(&[r("Build as "), thing, r(" shows.")].concat()));
        let result = server.edit(rewrite("Construire selon les dessins joints."));
        assert_eq!(warning_codes(&result), [code]);
        assert!(result["warnings"].to_string().contains("the site plan"));
    }
}

#[test]
fn notes_outlast_a_rewrite_and_stay_with_their_words() {
    let mut server = noted("Wheat^ fell while barley^ held and oats^ rose.");
    server.edit(rewrite("Oats rose, barley^ held and wheat fell."));
    assert_eq!(
        server.texts("direct.docx")[0].replace('\u{fffc}', "^"),
        "Oats^ rose, barley^ held and wheat^ fell."
    );
    let content = server.settled("direct.docx", true);
    let places = ["note 3", "note 2", "note 1"].map(|note| content.find(note));
    assert!(places[0].is_some() && places.is_sorted(), "{content}");

    let mut server = noted("Harvests^ were poor.");
    server.edit(rewrite("Les récoltes furent maigres."));
    assert!(server.texts("direct.docx")[0].find('\u{fffc}') > Some(0));
}

#[test]
fn moving_a_comma_past_a_note_marks_no_word() {
    let mut server = noted("In spring^, and again in autumn^, we sow.");
    server.edit(rewrite("In spring,^ and again in autumn,^ we sow."));
    let markup = server
        .markup("tracked.docx")
        .remove(0)
        .replace('\u{fffc}', "^");
    assert_eq!(
        markup,
        "In spring{++,++}^{--,--} and again in autumn{++,++}^{--,--} we sow."
    );
}

#[test]
fn a_link_that_spells_its_address_follows_its_text() {
    let replace =
        |with: &str| json!({ "op": "replaceText", "search": "old.example", "replaceWith": with });
    for link in [
        hyperlink(r#"r:id="site""#, "www.old.example/terms"),
        field(
            r#"HYPERLINK "https://www.old.example/terms""#,
            "www.old.example/terms",
        ),
    ] {
        let is_related = link.contains("r:id");
        let content = r("See ") + &link;
        let mut server = if is_related {
            linked(&content, "https://www.old.example/terms")
        } else {
            Server::with_body(&p(&content))
        };
        server.edit(replace("new.example"));
        let all: String = parts(&server.bytes("direct.docx")).into_values().collect();
        assert!(
            all.contains("https://www.new.example/terms") && !all.contains("old.example"),
            "{all}"
        );
    }
}

#[test]
fn a_word_of_the_text_is_left_in_a_path_and_pointed_out_in_a_site() {
    let address = "https://acme.example/terms";
    let content = r("The acme terms are at ") + &hyperlink(r#"r:id="site""#, address);
    let mut server = linked(&content, address);
    let replace = |old: &str| json!({ "op": "replaceText", "search": old, "replaceWith": "new" });
    assert_eq!(server.edit(replace("terms"))["results"][0]["skipped"], 1);
    assert_eq!(
        server.texts("direct.docx"),
        [format!("The acme new are at {address}")]
    );
    assert_eq!(
        server.edit(replace("acme"))["warnings"][0]["code"],
        "LINK_CHANGED"
    );
}

#[test]
fn a_bookmark_stays_on_its_words_when_they_are_reworded() {
    let mut server = Server::with_body(&p(&[
        r("Within "),
        bookmarked("period", &r("ten")),
        r(" days of delivery."),
    ]
    .concat()));
    server.edit(rewrite("Within twelve days of receipt."));
    assert!(
        server
            .settled("direct.docx", true)
            .contains("[bookmarkStart period]twelve[bookmarkEnd period]")
    );
}

#[test]
fn changing_your_own_edit_back_leaves_no_mark() {
    let content = [
        r("Ship by "),
        formatted("<w:b/>", "air"),
        r(" under "),
        simple_field("REF terms", "Part 2"),
        r(" at once."),
    ]
    .concat();
    for text in [
        "Ship by road under Part 2 at once.",
        "Ship by air under Part 2.",
        "Ship by air under Part 2 at once, insured.",
    ] {
        let mut server = Server::with_body(&p(&content));
        server.transform("in.docx", "out.docx", true, rewrite(text));
        server.transform(
            "out.docx",
            "back.docx",
            true,
            rewrite("Ship by air under Part 2 at once."),
        );
        assert_eq!(
            server.markup("back.docx"),
            ["Ship by air under Part 2 at once."],
            "{text}"
        );
        assert_eq!(
            server.settled("back.docx", true),
            server.settled("in.docx", true),
            "{text}"
        );
    }
}

#[test]
fn a_filled_blank_looks_like_its_words() {
    let blank = [
        formatted("<w:b/>", "«"),
        formatted("<w:i/>", "vessel"),
        r("»"),
    ]
    .concat();
    let mut server = Server::with_body(&p(&blank));
    server.edit(json!({ "op": "replaceText", "search": "«vessel»", "replaceWith": "Sea Holly" }));
    assert_eq!(
        server.body("direct.docx"),
        "<w:p><w:r><w:rPr><w:i/></w:rPr><w:t>Sea Holly</w:t></w:r></w:p>"
    );
}

#[test]
fn a_link_keeps_its_address_whatever_its_tip_says() {
    let mut server = linked(
        &hyperlink(r#"r:id="site" w:tooltip="a &quot;b&quot; \l c\""#, "rates"),
        "https://example.com/rates",
    );
    server.edit(json!({ "op": "replaceElementText", "target": "/body/p[0]", "text": "" }));
    server.call(
        "document_convert",
        json!({ "inputFile": "tracked.docx", "outputFile": "out.html", "view": "original" }),
    );
    assert!(
        String::from_utf8(server.bytes("out.html"))
            .unwrap()
            .contains(r#"href="https://example.com/rates""#)
    );
}

#[test]
fn a_word_that_is_put_back_leaves_no_mark_whichever_space_went_with_it() {
    for gone in [" gross", "gross "] {
        let mut server = Server::with_body(&p("For gross negligence only."));
        server.transform(
            "in.docx",
            "out.docx",
            true,
            json!({ "op": "replaceText", "search": gone, "replaceWith": "" }),
        );
        for (search, with) in [
            ("For negligence", "For gross negligence"),
            ("For", "For gross"),
            ("negligence", "gross negligence"),
        ] {
            server.transform(
                "out.docx",
                "back.docx",
                true,
                json!({ "op": "replaceText", "search": search, "replaceWith": with }),
            );
            assert_eq!(
                server.markup("back.docx"),
                ["For gross negligence only."],
                "{gone:?} {search}"
            );
        }
    }
}

#[test]
fn a_link_with_an_empty_run_goes_into_the_revision_whole() {
    let link =
        hyperlink(r#"w:anchor="top""#, "Entry").replace("</w:hyperlink>", "<w:r/></w:hyperlink>");
    let mut server = Server::with_body(&(p(&link) + &p("End")));
    server.edit(json!({ "op": "deleteBlock", "target": "/body/p[0]" }));
    let tracked = server.body("tracked.docx");
    assert!(
        tracked.contains("HYPERLINK") && !tracked.contains("hyperlink"),
        "{tracked}"
    );
}

#[test]
fn a_link_with_an_empty_run_takes_its_address_with_it() {
    let link =
        hyperlink(r#"r:id="site""#, "room").replace("</w:hyperlink>", "<w:r/></w:hyperlink>");
    let mut server = linked(&(r("See.") + &link), "https://example.com/secret");
    server.edit(json!({ "op": "replaceText", "search": "room", "replaceWith": "" }));
    let all: String = parts(&server.bytes("direct.docx")).into_values().collect();
    assert!(!all.contains("secret"), "{all}");
}
