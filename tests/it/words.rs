//! Changing words.

use serde_json::{Value, json};

use crate::support::docx::{field, parts};
use crate::support::{Docx, Server, del, ins, p, r, warning_codes};

fn replace(search: &str, with: &str) -> Value {
    json!({ "op": "replaceText", "search": search, "replaceWith": with })
}

fn bold(text: &str) -> String {
    r(text).replace("<w:r>", "<w:r><w:rPr><w:b/></w:rPr>")
}

#[test]
fn only_the_differing_words_change_across_runs() {
    let mut server = Server::with_body(&p(
        &[r("pay wi"), r("thin thi"), r("rty "), bold("days")].concat()
    ));
    server.edit(replace("within thirty days", "within R&D <sixty> days"));
    assert_eq!(
        server.markup("tracked.docx"),
        ["pay within {--thirty--}{++R&D <sixty>++} days"]
    );
    assert!(
        server
            .body("direct.docx")
            .ends_with("<w:r><w:rPr><w:b/></w:rPr><w:t>days</w:t></w:r></w:p>")
    );
}

#[test]
fn each_new_word_takes_the_look_of_the_one_it_replaces() {
    let mut server = Server::with_body(&p(&[bold("Acme"), r(" Ltd")].concat()));
    server.edit(replace("Acme Ltd", "Beta Inc"));
    assert_eq!(
        server.body("direct.docx"),
        "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Beta</w:t></w:r><w:r><w:t> </w:t></w:r><w:r><w:t>Inc</w:t></w:r></w:p>"
    );
}

#[test]
fn everything_else_stays_byte_for_byte() {
    let odd = "\n <!-- kept --><w:p  w:rsidR = '1' ><w:unknown a='&#65;'/></w:p >";
    let mut server = Server::with(
        Docx::new(&(p("old") + odd))
            .numbered()
            .raw("custom/data.xml", "not even xml"),
    );
    server.edit(replace("old", "new"));
    let (mut before, mut after) = (
        parts(&server.bytes("in.docx")),
        parts(&server.bytes("tracked.docx")),
    );
    assert!(
        before.remove("word/document.xml").is_some()
            && after.remove("word/document.xml").unwrap().contains(odd)
    );
    assert_eq!(before, after);
}

#[test]
fn options_narrow_or_widen_the_match() {
    let mut server = Server::with_body(&p("Term terms term, term 30"));
    for (options, expected) in [
        (json!({ "all": false }), "Term Xs term, term 30"),
        (
            json!({ "wholeWord": true, "matchCase": false }),
            "X terms X, X 30",
        ),
        (
            json!({ "regex": true, "search": r"(\w+) (\d+)", "replaceWith": "$2 $1" }),
            "Term terms term, 30 term",
        ),
    ] {
        let mut operation = replace("term", "X");
        operation
            .as_object_mut()
            .unwrap()
            .extend(options.as_object().unwrap().clone());
        server.edit(operation);
        assert_eq!(server.texts("direct.docx"), [expected]);
    }
}

#[test]
fn every_story_is_edited_and_both_copies_of_a_text_box() {
    let content = format!("<w:txbxContent>{}</w:txbxContent>", p("Acme box"));
    let drawing = format!(
        r#"<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>{content}</w:drawing></mc:Choice><mc:Fallback><w:pict>{content}</w:pict></mc:Fallback></mc:AlternateContent></w:r>"#
    );
    let body = p(&format!(
        r#"{}<w:r><w:footnoteReference w:id="1"/></w:r>{drawing}"#,
        r("Acme")
    ));
    let note = format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p("Acme note"));
    let mut server = Server::with(
        Docx::new(&body)
            .part("header", &p("Acme head"))
            .part("footnotes", &note),
    );
    assert_eq!(
        server.edit(replace("Acme", "Beta"))["results"][0]["count"],
        4
    );
    assert_eq!(
        server.texts("direct.docx"),
        ["Beta\u{FFFC}\u{FFFC}", "Beta box", "Beta head", "Beta note"]
    );
    assert_eq!(
        server.each("direct.docx", "final", "path"),
        [
            "/body/p[0]",
            "/body/p[0]/textbox[0]/p[0]",
            "/header[0]/p[0]",
            "/footnote[0]/p[0]"
        ]
    );
    assert!(!server.body("direct.docx").contains("Acme"));
}

#[test]
fn a_counter_proposal_goes_inside_the_other_authors_insertion() {
    let mut server = Server::with_body(&p(
        &[del("Ann", "old"), ins("Ann", "one two three")].concat()
    ));
    server.edit(replace("two", "2"));
    let expected = "<w:ins><w:r><w:t>one </w:t></w:r><w:del><w:r><w:delText>two</w:delText></w:r></w:del></w:ins><w:ins><w:r><w:t>2</w:t></w:r></w:ins><w:ins><w:r><w:t> three</w:t></w:r></w:ins>";
    assert!(
        server.body("tracked.docx").contains(expected),
        "{}",
        server.body("tracked.docx")
    );
    server.transform(
        "tracked.docx",
        "out.docx",
        false,
        json!({ "op": "rejectChanges", "author": "DraftAgent" }),
    );
    assert_eq!(server.markup("out.docx"), server.markup("in.docx"));
}

#[test]
fn a_second_replacement_retires_the_first() {
    let mut server = Server::with_body(&p("a one b"));
    server.edit(json!([replace("one", "two"), replace("two", "three")]));
    assert_eq!(server.markup("tracked.docx"), ["a {--one--}{++three++} b"]);
}

#[test]
fn bookmarks_and_notes_outlive_a_rewrite() {
    let body = p(&format!(
        r#"<w:bookmarkStart w:id="1" w:name="a"/>{}<w:bookmarkEnd w:id="1"/><w:r><w:footnoteReference w:id="1"/></w:r>"#,
        r("old words")
    ));
    let mut server = Server::with(Docx::new(&body).part(
        "footnotes",
        &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p("note")),
    ));
    let result = server
        .edit(json!({ "op": "replaceElementText", "target": "/body/p[0]", "text": "new\ttext" }));
    assert_eq!(warning_codes(&result), ["OBJECTS_KEPT"]);
    assert_eq!(
        server.body("direct.docx"),
        r#"<w:p><w:bookmarkStart w:name="a"/><w:r><w:t>new</w:t><w:tab/><w:t>text</w:t></w:r><w:bookmarkEnd/><w:r><w:footnoteReference/></w:r></w:p>"#
    );
    server.edit(replace("\u{FFFC}", ""));
    assert!(
        !server
            .part("direct.docx", "word/footnotes.xml")
            .contains("note<")
    );
    assert!(
        server
            .part("tracked.docx", "word/footnotes.xml")
            .contains("note</w:delText>")
    );
}

#[test]
fn a_field_goes_whole_or_stays_whole() {
    let mut server = Server::with_body(&p(&[r("see "), field("REF a", "9.1"), r(" now")].concat()));
    server.edit(replace("see 9.1 now", "now"));
    assert!(!server.body("direct.docx").contains("fldChar"));
    assert_eq!(
        warning_codes(&server.edit(replace("9.1", "9.2"))),
        ["FIELD_RESULT_EDITED"]
    );
    assert!(
        server
            .body("direct.docx")
            .contains(r#"9.2</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/>"#)
    );
}

#[test]
fn words_added_after_a_link_stay_outside_it() {
    let mut server = Server::with_body(&p(&format!(
        r#"{}<w:hyperlink w:anchor="a">{}</w:hyperlink>"#,
        r("see "),
        bold("terms")
    )));
    server.edit(replace("see terms", "see terms too"));
    assert!(
        server
            .body("direct.docx")
            .ends_with("</w:hyperlink><w:r><w:t> too</w:t></w:r></w:p>")
    );
}

#[test]
fn bound_controls_and_their_data_follow_an_edit() {
    let control = p(&format!(
        r#"<w:sdt><w:sdtPr><w:showingPlcHdr/><w:dataBinding w:xpath="/x:m[1]/x:name[1]" w:storeItemID="{{1}}"/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"#,
        r("Name")
    ));
    let docx = Docx::new(&control.repeat(2))
        .related("data", "customXml", "../customXml/item1.xml")
        .raw("customXml/item1.xml", "<m xmlns='urn:m'><name/></m>");
    let mut server = Server::with(docx);
    let id = server.elements("in.docx", "contentControl", "final")[0]["id"].clone();
    server.edit(json!({ "op": "replaceElementText", "target": id, "text": "R&D" }));
    assert_eq!(server.texts("direct.docx"), ["R&D", "R&D"]);
    assert_eq!(
        server.part("direct.docx", "customXml/item1.xml"),
        "<m xmlns='urn:m'><name>R&amp;D</name></m>"
    );
    assert!(!server.body("direct.docx").contains("showingPlcHdr"));
}

#[test]
fn new_content_has_its_formats_and_links() {
    let mut server = Server::with_body(&p("Fees are due"));
    let content = json!([{ "text": "Fees", "format": { "bold": true } }, { "text": " are " }, { "text": "listed", "url": "https://example.com/a\"b" }]);
    let ids = server.ids("in.docx");
    server.edit(json!({ "op": "replaceParagraphContent", "target": ids[0], "content": content }));
    let runs = &server.elements("direct.docx", "paragraph", "final")[0]["runs"];
    assert_eq!(
        (
            &runs[0]["text"],
            &runs[0]["format"]["bold"],
            &runs[2]["styleId"]
        ),
        (&json!("Fees"), &json!(true), &json!("Hyperlink"))
    );
    assert!(
        server
            .body("direct.docx")
            .contains(r#"HYPERLINK "https://example.com/a%22b""#)
    );
    assert_eq!(
        (server.ids("tracked.docx"), server.markup("tracked.docx")),
        (ids, vec!["Fees are {--due--}{++listed++}".into()])
    );
}

#[test]
fn refusals_say_what_to_send() {
    let locked = format!(
        r#"<w:sdt><w:sdtPr><w:lock w:val="contentLocked"/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"#,
        r("fixed")
    );
    let mut server = Server::with_body(
        &[
            p("Fees are due within thirty days."),
            p(&locked),
            p("<m:oMath><m:r><m:t>x+y</m:t></m:r></m:oMath>"),
        ]
        .concat(),
    );
    let hint = server.refuse(replace("within thirteen days", ""), "NO_MATCH");
    assert!(
        hint.contains("within thirty days") && hint.contains(&server.ids("in.docx")[0]),
        "{hint}"
    );
    assert!(
        server
            .refuse(replace("fixed", "free"), "TRANSFORMATION_FAILED")
            .contains("locked")
    );
    assert!(
        server
            .refuse(replace("x+", "z+"), "TRANSFORMATION_FAILED")
            .contains("equation")
    );
    assert!(
        server
            .refuse(replace("Fees", "\u{1}"), "INVALID_ARGUMENTS")
            .contains("U+0001")
    );
    server.refuse(
        json!({ "op": "replaceText", "search": "(", "replaceWith": "", "regex": true }),
        "INVALID_ARGUMENTS",
    );
    server.refuse(json!({ "op": "appendParagraph", "content": [{ "text": "x", "url": "javascript:alert(1)" }] }), "INVALID_ARGUMENTS");
}

#[test]
fn near_misses_are_pointed_out() {
    let mut server = Server::with_body(&[p("Acme and Acme"), p("ACME:")].concat());
    assert_eq!(
        warning_codes(&server.edit(replace("Acme", "Beta"))),
        ["CAPITALS_LEFT"]
    );
    let hint = server.refuse(
        json!({ "op": "replaceText", "target": "/body/p[0]", "search": "ACME", "replaceWith": "" }),
        "NO_MATCH",
    );
    assert!(
        hint.contains(&format!(
            "outside the target, in [{}]",
            server.ids("in.docx")[1]
        )),
        "{hint}"
    );
}

#[test]
fn markup_keeps_authors_apart() {
    assert_eq!(
        Server::with_body(&p(
            &[ins("Ann", "a"), ins("Ann", "b"), ins("Bob", "c")].concat()
        ))
        .markup("in.docx"),
        ["{++ab++}{++c++}"]
    );
}

#[test]
fn an_address_ends_at_punctuation_that_no_address_has() {
    let mut server = Server::with_body(&p(
        "Acme: see https://x.example/a,(Acme)—Acme pays (www.x.example/a),Acme",
    ));
    server.edit(json!({ "op": "replaceText", "search": "Acme", "replaceWith": "Beta" }));
    assert_eq!(
        server.texts("direct.docx"),
        ["Beta: see https://x.example/a,(Acme)—Beta pays (www.x.example/a),Beta"]
    );
}

#[test]
fn a_word_that_is_the_new_one_already_stays_and_one_that_is_coined_is_named() {
    let mut server = Server::with_body(&p("Item, Items; Term, Terms, Termination"));
    let operations = [("Item", "Items"), ("Term", "Period")]
        .map(|(old, new)| json!({ "op": "replaceText", "search": old, "replaceWith": new }));
    let result = server.transform("in.docx", "out.docx", false, json!(operations));
    assert_eq!(
        server.texts("out.docx"),
        ["Items, Items; Period, Periods, Periodination"]
    );
    assert!(
        result["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("read: Periodination.")
    );
}

#[test]
fn an_ordinal_hides_no_capitals() {
    let mut server = Server::with_body(&p("3rd Party Code of a 3rd party"));
    server.edit(json!({ "op": "replaceText", "search": "3rd party", "replaceWith": "third-party", "matchCase": false }));
    assert_eq!(
        server.texts("direct.docx"),
        ["Third-Party Code of a third-party"]
    );
}

#[test]
fn capitals_that_a_later_operation_replaces_are_not_said_to_be_left() {
    let mut server = Server::with_body(&p("Provider, Provider and PROVIDER"));
    let operations = [("Provider", "Agent"), ("PROVIDER", "AGENT")]
        .map(|(old, new)| json!({ "op": "replaceText", "search": old, "replaceWith": new }));
    assert_eq!(
        server.transform("in.docx", "out.docx", false, json!(operations))["warnings"],
        json!([])
    );
}
