//! Run and paragraph formatting.

use serde_json::{Value, json};

use crate::support::docx::by;
use crate::support::{Docx, Server, p, r};

fn run(properties: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn on_first(op: &str, mut fields: Value) -> Value {
    (fields["op"], fields["target"]) = (json!(op), json!("/body/p[0]"));
    fields
}

#[test]
fn each_run_operation_has_its_exact_effect() {
    let had = r#"<w:b/><w:color w:val="111111" w:themeColor="accent1"/><w:lang w:val="de-DE"/>"#;
    let mut server = Server::with_body(&p(&run(had, "word")));
    for (op, mut fields, expected) in [
        ("setRunFormat", json!({ "format": { "italic": true } }), r#"<w:i/><w:iCs/><w:lang w:val="de-DE"/>"#.to_owned()),
        ("setRunStyle", json!({ "styleId": "emphasis" }), format!(r#"<w:rStyle w:val="Emphasis"/>{had}"#)),
        ("applyRunFormat", json!({ "format": { "color": "#c00000", "fontSize": 10.5 } }), r#"<w:b/><w:color w:val="C00000"/><w:sz w:val="21"/><w:szCs w:val="21"/><w:lang w:val="de-DE"/>"#.into()),
        ("applyRunFormat", json!({ "format": { "fontFamily": "A&B" } }), format!(r#"<w:rFonts w:ascii="A&amp;B" w:hAnsi="A&amp;B" w:eastAsia="A&amp;B" w:cs="A&amp;B"/>{had}"#)),
        ("removeRunFormat", json!({ "properties": ["bold", "color"] }), r#"<w:lang w:val="de-DE"/>"#.into()),
    ] {
        fields["search"] = json!("word");
        server.edit(on_first(op, fields));
        assert_eq!(server.body("direct.docx"), p(&run(&expected, "word")), "{op}");
    }
}

#[test]
fn each_paragraph_operation_has_its_exact_effect() {
    let mut server = Server::with_body(&p(&format!(
        r#"<w:pPr><w:ind w:left="100" w:firstLine="50"/></w:pPr>{}"#,
        r("a")
    )));
    for (op, fields, expected) in [
        (
            "setHeadingLevel",
            json!({ "level": 3 }),
            r#"<w:pStyle w:val="Heading3"/><w:ind w:left="100" w:firstLine="50"/>"#,
        ),
        (
            "setParagraphStyle",
            json!({ "styleId": "Intense Quote", "format": { "keepNext": true } }),
            r#"<w:pStyle w:val="IntenseQuote"/><w:keepNext/>"#,
        ),
        (
            "applyParagraphFormat",
            json!({ "format": { "indentFirstLine": -18, "lineSpacing": 1.5, "alignment": "justify" } }),
            r#"<w:spacing w:line="360" w:lineRule="auto"/><w:ind w:left="100" w:hanging="360"/><w:jc w:val="both"/>"#,
        ),
        (
            "removeParagraphFormat",
            json!({ "properties": ["indentLeft"] }),
            r#"<w:ind w:firstLine="50"/>"#,
        ),
    ] {
        server.edit(on_first(op, fields));
        assert_eq!(
            server.body("direct.docx"),
            format!("<w:p><w:pPr>{expected}</w:pPr><w:r><w:t>a</w:t></w:r></w:p>"),
            "{op}"
        );
    }
}

#[test]
fn a_format_wins_over_the_style_and_a_search_crosses_runs() {
    let style = r#"<w:style w:type="paragraph" w:default="1" w:styleId="N"><w:pPr><w:spacing w:beforeAutospacing="1"/></w:pPr><w:rPr><w:b/></w:rPr></w:style>"#;
    let mut server =
        Server::with(Docx::new(&p(&(r("one tw") + &r("o three")))).part("styles", style));
    server.edit(json!([{ "op": "applyRunFormat", "search": "two", "format": { "bold": false } }, on_first("applyParagraphFormat", json!({ "format": { "spaceBefore": 3 } }))]));
    let paragraph = &server.elements("tracked.docx", "paragraph", "final")[0];
    let bold: Vec<_> = paragraph["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| (run["text"].as_str().unwrap(), run["format"]["bold"] == true))
        .collect();
    assert_eq!(
        (bold, &paragraph["format"]["spaceBefore"]),
        (
            vec![("one ", true), ("two", false), (" three", true)],
            &json!(3.0)
        )
    );
}

#[test]
fn a_second_change_keeps_the_first_ones_old_values() {
    let mut server = Server::with_body(&p(&run(
        &format!(
            "<w:b/><w:rPrChange {}><w:rPr><w:caps/></w:rPr></w:rPrChange>",
            by("Ann")
        ),
        "a",
    )));
    server.edit(json!({ "op": "applyRunFormat", "search": "a", "format": { "strike": true } }));
    assert_eq!(
        server.body("tracked.docx"),
        p(&run(
            "<w:b/><w:strike/><w:rPrChange><w:rPr><w:caps/></w:rPr></w:rPrChange>",
            "a"
        ))
    );
    assert!(
        !server
            .part("tracked.docx", "word/document.xml")
            .contains("Ann")
    );
}

#[test]
fn a_translated_style_is_found_by_its_built_in_name() {
    let style = r#"<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>"#;
    let mut server = Server::with(Docx::new(&p("a")).part("styles", style));
    server.edit(on_first(
        "setParagraphStyle",
        json!({ "styleId": "Heading1" }),
    ));
    assert_eq!(
        server.each("direct.docx", "final", "styleId"),
        ["berschrift1"]
    );
    assert!(
        server
            .refuse(
                on_first("setParagraphStyle", json!({ "styleId": "Qoute" })),
                "INVALID_ARGUMENTS"
            )
            .contains("are: Quote")
    );
}

#[test]
fn bad_values_are_named() {
    let mut server = Server::with_body(&p("a"));
    for (op, fields, advice) in [
        (
            "applyRunFormat",
            json!({ "format": { "color": "red" } }),
            "six hex digits",
        ),
        (
            "applyRunFormat",
            json!({ "format": { "fontSize": 0 } }),
            "from 1 to 1638",
        ),
        (
            "applyRunFormat",
            json!({ "format": { "fontSize": 1e300 } }),
            "from 1 to 1638",
        ),
        (
            "applyRunFormat",
            json!({ "format": { "colour": "000000" } }),
            "`color`",
        ),
        ("applyRunFormat", json!({ "format": {} }), "`format`"),
        ("setHeadingLevel", json!({ "level": 0 }), "from 1 to 9"),
        ("setListLevel", json!({ "level": 9 }), "from 0 to 8"),
    ] {
        let text = server.refuse(on_first(op, fields), "INVALID_ARGUMENTS");
        assert!(
            text.contains(advice) && text.contains("operations[0]"),
            "{text}"
        );
    }
}

#[test]
fn an_equation_is_not_reported_as_formatted() {
    let mut server = Server::with_body(&p("<m:oMath><m:r><m:t>area</m:t></m:r></m:oMath>"));
    let operation = json!({ "op": "applyRunFormat", "search": "area", "format": { "bold": true } });
    assert!(
        server
            .refuse(operation, "TRANSFORMATION_FAILED")
            .contains("equation")
    );
}
