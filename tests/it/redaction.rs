//! Redacting terms, renaming an author, deleting comments by a filter, and protecting a file.

use serde_json::json;

use crate::support::docx::{bookmarked, by, field, formatted, hyperlink, parts, picture};
use crate::support::{Docx, Server, del, ins, p, r, warning_codes};

#[test]
fn a_term_goes_from_every_part_however_it_is_stored() {
    let body = [
        p(&(r("Ac")
            + &formatted("<w:b/>", "me\u{A0}Corp")
            + &r("’s macme corpus, at jo@acmecorp.example"))),
        p(&(r("Acme ")
            + &del("Acme Corp", "Ltd and ACME CORP")
            + &ins("Jo", "Corp")
            + &formatted("<w:vanish/>", " acme corp"))),
        p(&picture("acme-corp")),
        p(&(bookmarked("AcmeCorp_fees", &r("Fees"))
            + &field("REF AcmeCorp_fees", "Fees")
            + &hyperlink(r#"r:id="site" w:tooltip="Acme Corp""#, "site"))),
    ];
    let docx = Docx::new(&body.concat())
        .related("site", "hyperlink", "https://example.com/acme%20corp/terms")
        .headed(&p("For Acme Corp"));
    let mut server = Server::with(docx.pictured("acme-corp", 9));
    let result = server.transform("in.docx", "out.docx", false, json!([{ "op": "addComment", "search": "site", "text": "Ask Acme Corp" }, { "op": "redact", "terms": ["Acme Corp", "Nobody"] }]));
    assert_eq!(warning_codes(&result), ["PICTURES_NOT_READ", "NO_CHANGE"]);
    assert_eq!(
        server.texts("out.docx")[0],
        "[REDACTED]’s macme corpus, at jo@[REDACTED].example"
    );
    for (name, content) in parts(&server.bytes("out.docx")) {
        assert!(
            !(name.clone() + &content)
                .to_lowercase()
                .replace("macme", "")
                .contains("acme"),
            "{name}: {content}"
        );
    }
    let found = server.call(
        "document_check",
        json!({ "inputFile": "out.docx", "checks": ["BROKEN_REFERENCE"] }),
    );
    assert_eq!(found["findings"], json!([]));
}

#[test]
fn a_term_that_cannot_go_is_named_and_nothing_is_written() {
    let wide: Vec<u8> = "\0Acme\0"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let mut server = Server::with(
        Docx::new(&p(&(r("Acme and Beta")
            + r#"<w:r><w:object><w:objectEmbed r:id="file"/></w:object></w:r>"#)))
        .related("file", "oleObject", "embeddings/oleObject1.bin")
        .raw("word/embeddings/oleObject1.bin", wide),
    );
    let redact = |term: &str| json!({ "op": "redact", "terms": [term] });
    assert!(
        server
            .refuse(redact("acme"), "TRANSFORMATION_FAILED")
            .contains("oleObject1.bin")
    );
    assert!(
        server
            .refuse(redact(" "), "INVALID_ARGUMENTS")
            .contains("`terms[0]` is empty")
    );
    let again = json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": [redact("Beta"), { "op": "appendParagraph", "text": "Beta" }] });
    assert!(
        server
            .fail("document_transform", again, "TRANSFORMATION_FAILED")
            .contains("`Beta` would remain")
    );
}

#[test]
fn an_author_is_renamed_and_comments_go_by_a_filter() {
    let mut server = Server::with_body(&p(&(r("one two ") + &ins("Jo Intern", "three"))));
    let comment =
        |search: &str, text: &str| json!({ "op": "addComment", "search": search, "text": text });
    let operations = json!([comment("one", "INTERNAL: fold"), comment("two", "Please confirm"), { "op": "deleteComment", "textContains": "internal" }, { "op": "renameAuthor", "from": "jo intern", "to": "The Firm" }]);
    server.transform("in.docx", "out.docx", false, operations);
    let [comments, changes] = ["read_comments", "read_changes"]
        .map(|tool| server.call(tool, json!({ "file": "out.docx" })).to_string());
    assert!(
        comments.contains("Please")
            && !comments.contains("fold")
            && changes.contains("by The Firm")
    );
    assert!(
        server
            .refuse(
                json!({ "op": "renameAuthor", "from": "Al", "to": "X" }),
                "NO_MATCH"
            )
            .contains("Jo Intern")
    );
    server.refuse(json!({ "op": "deleteComment" }), "INVALID_ARGUMENTS");
}

#[test]
fn a_restriction_is_set_and_lifted_unless_it_has_a_password() {
    let mut server = Server::with_body(&p("text"));
    let restrict = |kind: &str| json!({ "op": "setProtection", "restrict": kind });
    server.transform("in.docx", "in.docx", false, restrict("trackedChanges"));
    assert!(server.part("in.docx", "word/settings.xml").contains(
        r#"<w:trackRevisions/><w:documentProtection w:edit="trackedChanges" w:enforcement="1"/>"#
    ));
    server.transform("in.docx", "in.docx", false, restrict("none"));
    assert!(
        !server
            .part("in.docx", "word/settings.xml")
            .contains("documentProtection")
    );
    let locked = Docx::new(&p("text")).part(
        "settings",
        r#"<w:documentProtection w:edit="readOnly" w:enforcement="1" w:hash="AA=="/>"#,
    );
    assert!(
        Server::with(locked)
            .refuse(restrict("none"), "FILE_PROTECTED")
            .contains("password")
    );
}

#[test]
fn amounts_that_share_their_currency_go_from_every_round() {
    let countered = format!("<w:ins {}>{}</w:ins>", by("Ann"), del("Bo", "500"));
    let line = [
        r("Cap: $"),
        del("Ann", "100"),
        countered,
        ins("Bo", "250"),
        r("."),
    ];
    let mut server = Server::with_body(&p(&line.concat()));
    for terms in [vec!["$500"], vec!["$250", "$100", "$500"]] {
        let result = server.transform(
            "in.docx",
            "out.docx",
            false,
            json!({ "op": "redact", "terms": terms }),
        );
        assert!(warning_codes(&result).is_empty(), "{result}");
        let left = server.markup("out.docx").concat();
        assert!(terms.iter().all(|own| !left.contains(&own[1..])), "{left}");
        assert!(
            left.starts_with("Cap: $") && left.contains("[REDACTED]"),
            "{left}"
        );
    }
}

#[test]
fn each_view_that_loses_words_shows_that_they_went() {
    let mut server = Server::with_body(&p(&(r("To ")
        + &del("Ann", "Acme")
        + &ins("Ann", "Beta")
        + &r(" Corp."))));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["Acme Corp"] }),
    );
    assert_eq!(
        server.markup("out.docx"),
        ["To {--[REDACTED]--}{++Beta++} [REDACTED]."]
    );
}

#[test]
fn a_link_whose_host_is_redacted_leads_nowhere() {
    let link = crate::support::docx::hyperlink(r#"r:id="site""#, "our site");
    let mut server = Server::with(Docx::new(&p(&link)).related(
        "site",
        "hyperlink",
        "https://www.acme.com/terms",
    ));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["acme"] }),
    );
    assert!(
        server
            .part("out.docx", "word/_rels/document.xml.rels")
            .contains("https://www.REDACTED.com.invalid/terms")
    );
}

#[test]
fn an_offer_that_is_redacted_leaves_the_other_one_whole() {
    let offers = r("Net ")
        + &crate::support::del("Us", "30")
        + &crate::support::ins("Us", "45")
        + &r(" days");
    let mut server = Server::with_body(&p(&offers));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["Net 45"] }),
    );
    assert_eq!(
        server.markup("out.docx"),
        ["Net {--30--}{++[REDACTED]++} days"]
    );
}

#[test]
fn an_underscore_or_a_figure_hides_no_name() {
    let mut server = Server::with_body(&p("Q3_Acme_Corp.xlsx, NIMBUS2026, __Nimbus__, Nimbuses"));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["Nimbus", "Acme Corp"], "replaceWith": "X" }),
    );
    assert_eq!(
        server.texts("out.docx"),
        ["Q3_X.xlsx, X2026, __X__, Nimbuses"]
    );
}

#[test]
fn words_that_a_name_shares_with_its_replacement_are_marked_where_they_stood() {
    let company = r("Mesa ") + &del("Us", "Clinic") + &ins("Us", "Health") + &r(" LLC");
    let person = r("Ann ") + &ins("Us", "B. ") + &r("Roe");
    let mut server = Server::with_body(&(p(&company) + &p(&person)));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["Mesa Clinic LLC", "Ann Roe"], "replaceWith": "X" }),
    );
    assert_eq!(
        server.markup("out.docx"),
        ["X {--X--}{++Health++} X", "X {++B. ++}X"]
    );
}
