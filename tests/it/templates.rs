//! `fillTemplate`.

use serde_json::{Value, json};

use crate::support::docx::{field, formatted, hyperlink, simple_field};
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
            .contains("Name of the employer")
    );
}

#[test]
fn only_lists_of_objects_repeat_and_links_count_as_unfilled() {
    let link = field(r#"HYPERLINK "mailto:{{email}}""#, "mail");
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

fn lines(texts: &[&str]) -> String {
    texts
        .iter()
        .map(|text| p(&r(&text.replace('<', "&lt;"))))
        .collect()
}

/// The texts of a template once it is filled, under both laws, with nothing left.
#[track_caller]
fn filled(body: &str, values: Value) -> Vec<String> {
    let mut server = Server::with_body(body);
    let result = server.edit(fill(values));
    assert_eq!(result["results"][0]["unfilled"], json!([]));
    server.texts("direct.docx")
}

#[test]
fn each_syntax_runs_conditions_and_loops() {
    let values = json!({ "paid": false, "people": [{ "name": "A" }, { "name": "B" }] });
    for template in [
        "{{#people}}{{name}};{{/people}}{{#paid}}yes{{/paid}}{{^paid}}no{{/paid}}",
        "{#people}{name};{/}{#paid}yes{/paid}{^paid}no{/paid}",
        "{#people}{name};{/}{#paid || people.length === 0}yes{/}{#!paid &amp;&amp; people.length > 0}no{/}",
        "{{#each people}}{{this.name}};{{/each}}{{#if paid}}yes{{else}}no{{/if}}",
        "{% for one in people %}{{ one.name }};{% endfor %}{% if paid %}yes{% else %}no{% endif %}",
        "{FOR one IN people}{$one.name};{END-FOR one}{IF paid}yes{END-IF}{IF !paid}no{END-IF}",
    ] {
        assert_eq!(
            filled(&lines(&[template]), values.clone()),
            ["A;B;no"],
            "{template}"
        );
    }
}

#[test]
fn sections_nest_over_paragraphs_rows_and_cells() {
    let body = lines(&[
        "{%p for team in teams %}",
        "{{ loop.index }}. {{ team.name }}",
    ]) + &table(&[
        "Who|Fee",
        "{%tr for one in team.people %}|",
        "{{ one.name }}|{{ one.fee * 2 }}",
        "{%tr endfor %}|",
    ]) + &lines(&[
        "{%p if not team.people %}",
        "Nobody",
        "{%p endif %}",
        "{%p endfor %}",
        "End",
    ]);
    let teams = json!([{ "name": "Red", "people": [{ "name": "A", "fee": 1 }, { "name": "B", "fee": "2.25" }] }, { "name": "Blue", "people": [] }]);
    assert_eq!(
        filled(&body, json!({ "teams": teams })),
        [
            "1. Red", "Who", "Fee", "A", "2", "B", "4.5", "2. Blue", "Who", "Fee", "Nobody", "End"
        ]
    );
    let body = table(&["Year|{%tc for year in years %}|{{ year }}|{%tc endfor %}"]) + &p("End");
    assert_eq!(
        filled(&body, json!({ "years": [2025, 2026] })),
        ["Year", "2025", "2026", "End"]
    );
    let body = table(&["Item|Fee", "{#fees}{item}|{fee}{/fees}"]) + &p("End");
    assert_eq!(
        filled(
            &body,
            json!({ "fees": [{ "item": "a", "fee": 1 }, { "item": "b", "fee": 2 }] })
        ),
        ["Item", "Fee", "a", "1", "b", "2", "End"]
    );
}

#[test]
fn words_in_a_section_keep_their_look_however_word_has_typed_the_tags() {
    let runs = [
        r("{% if kind == “b"),
        r("ig” %}"),
        formatted("<w:b/>", "{{ name"),
        r(" }}"),
        r(" wins{% end"),
        r("if %}."),
    ];
    let mut server = Server::with_body(&p(&runs.concat()));
    server.edit(fill(json!({ "kind": "big", "name": "Zoë" })));
    assert_eq!(server.markdown("direct.docx"), ["**Zoë** wins."]);
}

#[test]
fn an_empty_list_in_a_letter_that_is_laid_out_in_a_table_takes_only_its_paragraph() {
    let cell = lines(&["Dear {{name}},", "{{items.title}}", "Yours"]);
    let body = format!(
        r#"<w:tbl><w:tblPr/><w:tblGrid><w:gridCol w:w="9000"/></w:tblGrid><w:tr><w:tc>{cell}</w:tc></w:tr></w:tbl>"#
    ) + &p("End");
    assert_eq!(
        filled(&body, json!({ "name": "A", "items": [] })),
        ["Dear A,", "Yours", "End"]
    );
}

#[test]
fn a_section_without_a_value_is_false_and_is_named() {
    let mut server = Server::with_body(&lines(&["{{name}}{{#late}} is late{{/late}}"]));
    let result = server.edit(fill(json!({ "name": "A" })));
    assert_eq!(server.texts("direct.docx"), ["A"]);
    assert_eq!(warning_codes(&result), ["SECTION_UNSET"]);
}

#[test]
fn a_faulty_template_is_refused_with_the_tag_and_its_paragraph() {
    for (template, tag) in [
        ("{{#rows}} open", "{{#rows}}"),
        ("{% if name %} open", "{% if name %}"),
        ("shut {% endfor %}", "{% endfor %}"),
        ("{{ name | shout }}", "shout"),
        ("{{ name * rows }}", "name * rows"),
        ("{{ group }}", "group"),
        (
            "{% for a in range(9999) %}{% for b in range(9999) %}x{% endfor %}{% endfor %}",
            "range(9999)",
        ),
    ] {
        let mut server = Server::with_body(&lines(&["{{name}}", template]));
        let (id, values) = (
            server.ids("in.docx").remove(1),
            json!({ "name": "A", "rows": [{ "a": 1 }], "group": { "a": 1 } }),
        );
        let arguments = json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": [fill(values)] });
        let error = server
            .try_call("document_transform", arguments)
            .expect_err(template)
            .to_string();
        assert!(error.contains(tag) && error.contains(&id), "{error}");
        assert!(!server.path("out.docx").exists());
    }
}

#[test]
fn merge_fields_take_their_switches_and_decide_the_if_around_them() {
    let mark = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let code = |text: &str| {
        format!(r#"<w:r><w:instrText xml:space="preserve">{text}</w:instrText></w:r>"#)
    };
    let choice = [
        mark("begin"),
        code(" IF "),
        field("MERGEFIELD Due", "0"),
        code(r#" > 1000 "Pay now" "No hurry" "#),
        mark("separate"),
        r("No hurry"),
        mark("end"),
    ];
    let body = [
        p(&(field(r#"MERGEFIELD Title \f " ""#, "«Title»")
            + &simple_field(r"MERGEFIELD Last_Name \* Upper", "«Last_Name»"))),
        p(&field("MERGEFIELD Street2", "«Street2»")),
        p(&field(r##"MERGEFIELD Due \# "#,##0.00""##, "«Due»")),
        p(&field(r#"MERGEFIELD Day \@ "d MMMM yyyy""#, "«Day»")),
        p(&choice.concat()),
    ];
    let values = json!({ "Title": "Dr", "last name": "Müller", "Street2": "", "Due": "1234.5", "Day": "2026-03-01" });
    assert_eq!(
        filled(&body.concat(), values),
        ["Dr MÜLLER", "1,234.50", "1 March 2026", "Pay now"]
    );
}

#[test]
fn date_pickers_and_repeating_sections_are_filled() {
    let date = control(
        r#"<w:tag w:val="start"/><w:showingPlcHdr/><w:date><w:dateFormat w:val="d MMMM yyyy"/><w:lid w:val="en-GB"/></w:date>"#,
        "Pick",
    );
    let mut server = Server::with_body(&date);
    assert_eq!(
        server.elements("in.docx", "placeholder", "final")[0]["takes"],
        "a date"
    );
    for value in ["2026-03-01", "1 March 2026"] {
        server.transform(
            "in.docx",
            &format!("{value}.docx"),
            false,
            json!([fill(json!({ "start": value }))]),
        );
        assert_eq!(server.texts(&format!("{value}.docx")), ["1 March 2026"]);
        assert!(
            server
                .body(&format!("{value}.docx"))
                .contains(r#"w:fullDate="2026-03-01T00:00:00Z""#)
        );
    }
    let around = |properties: &str, content: &str| {
        format!(
            r#"<w:sdt xmlns:w15="http://schemas.microsoft.com/office/word/2012/wordml"><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"#
        )
    };
    let item = around(
        "<w15:repeatingSectionItem/>",
        &control(r#"<w:tag w:val="name"/><w:showingPlcHdr/>"#, "Name"),
    );
    let body = around(r#"<w:tag w:val="people"/><w15:repeatingSection/>"#, &item) + &p("End");
    assert_eq!(
        filled(
            &body,
            json!({ "people": [{ "name": "A" }, { "name": "B" }] })
        ),
        ["A", "B", "End"]
    );
}

#[test]
fn addresses_pictures_and_markdown_are_values_too() {
    let body = p(&hyperlink(r#"r:id="site""#, "Track it")) + &lines(&["{{note}} {{logo}}"]);
    let mut server = Server::with(Docx::new(&body).related(
        "site",
        "hyperlink",
        "https://example.com/?id=%7b%7border%7d%7d",
    ));
    server.put_picture("logo.png", 4, 4);
    server.edit(fill(json!({ "order": "a&b c", "note": { "markdown": "**Now**" }, "logo": { "image": "logo.png", "alt": "Logo" } })));
    let markdown = server.markdown("direct.docx");
    assert_eq!(markdown[0], "[Track it](https://example.com/?id=a%26b%20c)");
    assert!(markdown[1].starts_with("**Now** ![Logo]("), "{markdown:?}");
}

#[test]
fn blanks_are_listed_and_one_without_a_name_is_filled_by_its_id() {
    let mut server = Server::with_body(&lines(&[
        "[Company Name] pays $________ on {{day}} [sic], see [1].",
        "Signed: ________",
    ]));
    let blanks = server.elements("in.docx", "placeholder", "final");
    let names: Vec<&Value> = blanks.iter().map(|own| &own["name"]).collect();
    assert_eq!(json!(names), json!(["Company Name", null, "day", null]));
    let result = server.edit(fill(
        json!({ "company name": "Acme", blanks[1]["id"].as_str().unwrap(): "500" }),
    ));
    assert_eq!(
        server.texts("direct.docx")[0],
        "Acme pays $500 on {{day}} [sic], see [1]."
    );
    assert_eq!(
        result["results"][0]["unfilled"],
        json!(["day", blanks[3]["id"]])
    );
}

#[test]
fn a_cells_text_is_a_number_only_where_a_template_reckons_with_it() {
    let template = lines(&[
        r##"{{ fee * 2 }} {% if fee > 100 and zip == "90210" %}big{% else %}small{% endif %} {{ "#" + zip }} [[fee]]"##,
    ]);
    for (fee, wanted) in [
        ("$1,250.50", "2501.0 big"),
        ("1.250,50 €", "2501.0 big"),
        ("75,25", "150.5 small"),
        ("50%", "1.0 small"),
        ("", "0 small"),
    ] {
        assert_eq!(
            filled(&template, json!({ "fee": fee, "zip": "90210" })),
            [format!("{wanted} #90210 {fee}")]
        );
    }
    let error = Server::with_body(&template).refuse(
        fill(json!({ "fee": "n/a", "zip": "1" })),
        "INVALID_ARGUMENTS",
    );
    assert!(
        error.contains(r#"`fee` is "n/a", which is not a number"#),
        "{error}"
    );
}

#[test]
fn expressions_give_what_their_own_engines_give() {
    let values = json!({ "day": "2026-03-05", "items": [{ "kind": "a", "count": 1 }, { "kind": "b", "count": 2 }, { "kind": "a", "count": 3 }] });
    for (template, wanted) in [
        (
            "{{ day[:4] }} {% for one in items[1:] %}{{ one.count }}{% endfor %}",
            "2026 23",
        ),
        (
            "{% set all = namespace(sum=0) %}{% for one in items %}{% set all.sum = all.sum + one.count %}{% endfor %}{{ all.sum }}",
            "6",
        ),
        (
            "{% for own in items|groupby('kind') %}{{ own.grouper }}{{ own.list|length }}{% endfor %}",
            "a2b1",
        ),
        (
            "{{ day|date('d MMMM yyyy') }}, {{ day.strftime('%d.%m.') }} {{ 10/4 }}",
            "5 March 2026, 05.03. 2.5",
        ),
        (
            "{#items}{$index}{kind | upper}{count*2} {/}",
            "0A2 1B4 2A6 ",
        ),
    ] {
        assert_eq!(filled(&lines(&[template]), values.clone()), [wanted]);
    }
}

#[test]
fn greetings_and_addresses_are_made_of_a_records_columns() {
    let greeting = r#"GREETINGLINE \f "&lt;&lt;_BEFORE_ Dear >>&lt;&lt;_TITLE0_ >>&lt;&lt;_LAST0_>> &lt;&lt;_AFTER_ ,>>" \e "Dear Sir or Madam,""#;
    let body = p(&field(
        r#"ADDRESSBLOCK \c 2 \e "Ireland""#,
        "«AddressBlock»",
    )) + &p(&field(greeting, "«GreetingLine»"));
    let record = |name: &str| json!({ "Title": "", "Surname": name, "Address 1": "1 Quay", "Address 2": "", "Town": "Cork", "Country": "Ireland" });
    assert_eq!(
        filled(&body, record("Doe")),
        ["Doe\n1 Quay\nCork", "Dear Doe,"]
    );
    assert_eq!(
        filled(&body, record("")),
        ["1 Quay\nCork", "Dear Sir or Madam,"]
    );
}

#[test]
fn a_sheet_of_labels_is_refused_rather_than_filled_with_one_name() {
    let name = p(&field("MERGEFIELD Name", "«Name»"));
    let mut server = Server::with_body(&[&*name, &p(&field("NEXT", "")), &name].concat());
    assert!(
        server
            .refuse(fill(json!({ "Name": "A" })), "INVALID_ARGUMENTS")
            .contains("{NEXT}")
    );
}

#[test]
fn paragraphs_in_the_place_of_a_blank_lose_its_highlight() {
    let mut server =
        Server::with_body(&p(&formatted(r#"<w:highlight w:val="yellow"/>"#, "{work}")));
    server.edit(fill(json!({ "work": { "markdown": "Design:\n\n- Logo" } })));
    assert_eq!(server.texts("direct.docx"), ["Design:", "Logo"]);
    assert!(!server.body("direct.docx").contains("highlight"));
    server.edit(fill(json!({ "work": { "markdown": "A **logo**" } })));
    assert!(!server.body("direct.docx").contains("highlight"));
}

#[test]
fn a_number_given_as_text_gets_its_thousands_separated() {
    let mut server = Server::with_body(&p(r#"{{ "{:,}".format(pay) }}"#));
    server.edit(fill(json!({ "pay": "150000" })));
    assert_eq!(server.texts("direct.docx"), ["150,000"]);
}

#[test]
fn a_highlight_that_marks_only_a_blank_goes_with_it() {
    let lit = |text: &str| formatted(r#"<w:b/><w:highlight w:val="yellow"/>"#, text);
    let mut server =
        Server::with_body(&(p(&(r("Pay ") + &lit("[fee]") + &r(" now"))) + &p(&lit("Mind {fee}"))));
    server.edit(fill(json!({ "fee": "500" })));
    assert_eq!(
        server.markdown("direct.docx"),
        ["Pay **500** now", "**Mind 500**"]
    );
    let body = server.body("direct.docx");
    assert_eq!(
        body.split_inclusive("</w:p>")
            .map(|own| own.contains("highlight"))
            .collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn half_a_cent_rounds_up() {
    let tags = r#"{{ "{:,.2f}".format(3 * price) }} {{ "%.2f"|format(2.5 * 0.19) }} {{ (3 * price)|round(2) }} {{ "{} {v:.2f}".format(price, v=price) }} {{ "%d: %.2f"|format(2, price) }} {{ 0.7|round(15) }}"#;
    let mut server = Server::with_body(&p(tags));
    server.edit(json!({ "op": "fillTemplate", "values": { "price": 2.675 } }));
    assert_eq!(
        server.texts("direct.docx"),
        ["8.03 0.48 8.03 2.675 2.68 2: 2.68 0.7"]
    );
}
