//! `fillTemplate`.

use serde_json::{Value, json};

use crate::support::{Docx, Server, p, r, table, warning_codes};

fn fill(values: Value) -> Value {
    json!({ "op": "fillTemplate", "values": values })
}

fn control(properties: &str, text: &str) -> String {
    p(&format!(
        "<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
        r(text)
    ))
}

#[test]
fn placeholders_are_filled_across_runs_and_in_every_story() {
    let body =
        p(&[r("Dear {"), r("{ na"), r("me }}, {{missing}} [sic]")].concat()) + &p("[Fee] {unit}");
    let mut server = Server::with(Docx::new(&body).headed(&p("For {{name}}")));
    let result = server.edit(fill(
        json!({ "name": "Zoë", "Fee": 12.5, "unit": "EUR", "spare": "x" }),
    ));
    assert_eq!(
        server.texts("direct.docx"),
        ["Dear Zoë, {{missing}} [sic]", "12.5 EUR", "For Zoë"]
    );
    assert_eq!(result["results"][0]["unfilled"], json!(["missing"]));
    assert_eq!(warning_codes(&result), ["VALUE_UNUSED"]);
    assert!(
        result["warnings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("spare")
    );
}

#[test]
fn values_stay_text() {
    let mut server = Server::with_body(&p("{{a}} {{b}}"));
    server.edit(fill(json!({ "a": "{{b}} </w:t> & $1", "b": "{{a}}" })));
    assert_eq!(server.texts("direct.docx"), ["{{b}} </w:t> & $1 {{a}}"]);
}

#[test]
fn an_array_repeats_its_row_and_an_empty_one_removes_it() {
    let mut server = Server::with_body(
        &(table(&["Item|Fee", "{{fees.item}}|{{fees.fee}} {{unit}}"]) + &p("End")),
    );
    server.edit(fill(
        json!({ "unit": "EUR", "fees": [{ "item": "a", "fee": 1 }, { "item": "b", "fee": 2 }] }),
    ));
    assert_eq!(
        server.texts("direct.docx"),
        ["Item", "Fee", "a", "1 EUR", "b", "2 EUR", "End"]
    );
    server.edit(fill(json!({ "fees": [] })));
    assert_eq!(server.texts("direct.docx"), ["Item", "Fee", "End"]);
}

#[test]
fn controls_are_filled_by_tag_or_title() {
    let checkbox = r#"<w:tag w:val="agreed"/><w14:checkbox xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"><w14:checked w14:val="0"/></w14:checkbox>"#;
    let list = r#"<w:alias w:val="Country"/><w:dropDownList><w:listItem w:displayText="Ireland" w:value="IE"/></w:dropDownList>"#;
    let body = [
        control(checkbox, "☐"),
        control(list, "Choose"),
        control(r#"<w:tag w:val="left"/><w:showingPlcHdr/>"#, "Click"),
    ]
    .concat();
    let mut server = Server::with_body(&body);
    let result = server.edit(fill(json!({ "agreed": true, "Country": "IE" })));
    assert_eq!(server.texts("direct.docx"), ["☒", "Ireland", "Click"]);
    assert!(
        server
            .body("direct.docx")
            .contains(r#"<w14:checked w14:val="1"/>"#)
    );
    assert_eq!(result["results"][0]["unfilled"], json!(["left"]));
}

#[test]
fn values_without_any_place_are_an_error_that_lists_the_places() {
    let mut server = Server::with_body(&p("{{customer}}"));
    assert!(
        server
            .refuse(fill(json!({ "client": "x" })), "NO_MATCH")
            .contains("customer")
    );
    let mut server = Server::with_body(&p("[Name of the employer]"));
    assert!(
        server
            .refuse(fill(json!({ "client": "x" })), "NO_MATCH")
            .contains("[Name of the employer]")
    );
}

#[test]
fn only_lists_of_objects_repeat_and_links_are_reported() {
    let link = crate::support::docx::field(r#"HYPERLINK "mailto:{{email}}""#, "mail");
    let mut server = Server::with_body(
        &[
            p("{{order.items.name}}"),
            p("{{names}} {{names.first}}"),
            p(&link),
        ]
        .concat(),
    );
    let result = server.edit(fill(
        json!({ "order": { "items": [{ "name": "a" }, { "name": "b" }] }, "names": ["x", "y"] }),
    ));
    assert_eq!(
        server.texts("direct.docx"),
        ["a", "b", "x\ny {{names.first}}", "mail"]
    );
    assert_eq!(
        result["results"][0]["unfilled"],
        json!(["names.first", "email"])
    );
}
