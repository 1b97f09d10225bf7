//! Styles, numbering, captions, cross-references, sections and joining.

use serde_json::{Value, json};

use crate::support::docx::formatted;
use crate::support::{Docx, Server, ins, p, r, table, warning_codes};

fn created(arguments: Value) -> Server {
    let mut server = Server::start(&[]);
    create(&mut server, "in.docx", arguments);
    server
}

fn create(server: &mut Server, file: &str, mut arguments: Value) {
    arguments["outputFile"] = file.into();
    server.call("document_create", arguments);
}

fn style(server: &mut Server, file: &str, id: &str) -> Value {
    let styles = server.call("document_inspect", json!({ "inputFile": file }))["styles"].take();
    styles
        .as_array()
        .unwrap()
        .iter()
        .find(|own| own["id"] == id)
        .unwrap()
        .clone()
}

fn pages(server: &mut Server, file: &str) -> Vec<String> {
    let all = server.call(
        "read_pages",
        json!({ "file": file, "from": 1, "to": 20, "view": "final" }),
    );
    let text = |line: &str| Some(line.strip_prefix('[')?.split_once("] ")?.1.to_owned());
    let pages = all.as_str().unwrap().split("--- Page").skip(1);
    pages
        .map(|page| {
            page.lines()
                .filter_map(text)
                .filter(|own| !own.is_empty())
                .collect::<Vec<_>>()
                .join("|")
        })
        .collect()
}

#[test]
fn a_style_is_patched_and_the_change_can_be_rejected() {
    let mut server = created(json!({ "markdown": "# One\n\nText" }));
    let before = style(&mut server, "in.docx", "Heading1");
    server.edit(json!([
        { "op": "setStyle", "styleId": "heading 1", "format": { "fontSize": 20, "spaceBefore": 3 } },
        { "op": "setStyle", "styleId": "Key Point", "basedOn": "Quote", "format": { "bold": true, "fill": "EEEEEE" } },
        { "op": "setParagraphStyle", "target": { "style": "Normal" }, "styleId": "Key Point" },
    ]));
    let format = style(&mut server, "direct.docx", "Heading1")["format"].take();
    assert_eq!(
        [&format["fontSize"], &format["spaceBefore"], &format["bold"]],
        [&json!(20.0), &json!(3.0), &json!(true)]
    );
    let new = style(&mut server, "direct.docx", "KeyPoint");
    assert_eq!(
        [&new["basedOn"], &new["format"]["italic"]],
        [&json!("Quote"), &json!(true)]
    );
    server.settled("tracked.docx", false);
    assert_eq!(style(&mut server, "settled.docx", "Heading1"), before);
    let said = server.refuse(
        json!({ "op": "setStyle", "styleId": "Normal", "basedOn": "Heading 1" }),
        "INVALID_ARGUMENTS",
    );
    assert!(said.contains("based on itself"));
}

#[test]
fn a_heading_level_clears_the_size_and_colour_that_faked_it() {
    let look = r#"<w:i/><w:color w:val="FF0000"/><w:sz w:val="40"/>"#;
    let mut server = Server::with_body(&p(&formatted(look, "Title")));
    server.edit(json!([{ "op": "setHeadingLevel", "target": "/body/p[0]", "level": 1 }]));
    let body = server.body("direct.docx");
    assert!(
        body.contains("<w:i/>") && !body.contains("FF0000") && !body.contains("w:sz"),
        "{body}"
    );
}

#[test]
fn headings_are_numbered_by_their_styles() {
    let mut server = created(
        json!({ "markdown": "# Article I Scope\n\n## Terms\n\n### Deep\n\n# 2030 plans\n\n## More" }),
    );
    server.edit(json!([{ "op": "numberHeadings", "labels": ["Article I", "1.01"] }]));
    assert_eq!(
        server.each("direct.docx", "final", "label")[..5],
        ["Article I", "1.01", "", "Article II", "2.01"]
    );
    assert_eq!(
        server.texts("direct.docx")[..4],
        ["Scope", "Terms", "Deep", "2030 plans"]
    );
    server.transform(
        "direct.docx",
        "off.docx",
        false,
        json!([{ "op": "numberHeadings", "labels": [] }]),
    );
    assert_eq!(server.each("off.docx", "final", "label").concat(), "");
    assert!(
        server
            .refuse(
                json!({ "op": "numberHeadings", "labels": ["Chapter"] }),
                "INVALID_ARGUMENTS"
            )
            .contains("Chapter")
    );
}

#[test]
fn a_list_takes_its_labels_and_its_start() {
    let mut server = Server::with_body(&[p("a"), p("b"), p("c"), p("d")].concat());
    server.edit(json!([
        { "op": "applyList", "target": "/body", "labels": ["§ 1", "(a)", "(i)"], "start": 4 },
        { "op": "setListLevel", "target": "/body/p[1]", "level": 1 },
        { "op": "setListLevel", "target": "/body/p[2]", "level": 2 },
    ]));
    assert_eq!(
        server.each("direct.docx", "final", "label"),
        ["§ 4", "(a)", "(i)", "§ 5"]
    );
}

#[test]
fn a_new_caption_renumbers_the_others_and_what_cites_them() {
    let cite = |show: &str| json!({ "ref": { "text": "Costs" }, "show": show });
    let mut server = created(json!({ "blocks": [
        { "type": "toc", "of": "Table" },
        { "type": "paragraph", "content": [{ "text": "See " }, cite("label"), { "text": ", " }, cite("text"), { "text": ", page " }, cite("page")] },
        { "type": "pageBreak" },
        { "type": "table", "rows": [["a"]], "caption": "Table 7: Costs" },
    ] }));
    assert_eq!(
        server.texts("in.docx")[..2],
        ["Table 1. Costs\t2", "See Table 1, Costs, page 2"]
    );
    server.edit(json!([{ "op": "addTable", "target": { "text": "See" }, "rows": [["b"]], "caption": "Sales" }]));
    assert_eq!(
        server.texts("direct.docx")[..4],
        [
            "Table 1. Sales\t1",
            "Table 2. Costs\t2",
            "See Table 2, Costs, page 2",
            "Table 1. Sales"
        ]
    );
}

#[test]
fn a_reference_to_a_heading_shows_the_number_that_it_ends_up_with() {
    let mut server = created(json!({ "markdown": "# One\n\nText\n\n# Two" }));
    let content = json!([{ "text": "Text, see " }, { "ref": { "text": "Two" } }, { "text": "." }]);
    server.edit(json!([{ "op": "replaceParagraphContent", "target": "/body/p[1]", "content": content }, { "op": "numberHeadings" }]));
    assert_eq!(server.texts("direct.docx")[1], "Text, see 2.");
    let gone = json!([{ "op": "appendParagraph", "content": [{ "ref": "/body/p[0]" }] }, { "op": "deleteBlock", "target": "/body/p[0]" }]);
    server.fail(
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "x.docx", "operations": gone }),
        "INVALID_TARGET",
    );
}

#[test]
fn an_endnote_takes_markdown() {
    let mut server = Server::with_body(&p("Claim"));
    server.edit(json!([{ "op": "addFootnote", "target": "/body/p[0]", "kind": "endnote", "markdown": "See *Smith*." }]));
    assert_eq!(
        server.markdown("direct.docx"),
        ["Claim[^e1]", " See *Smith*."]
    );
}

#[test]
fn a_table_takes_widths_that_fit_its_columns() {
    let mut server = Server::with_body(&(table(&["a|b", "c|d"]) + &p("")));
    let format = |widths: Value| json!({ "op": "setTableFormat", "target": { "tableIndex": 0 }, "format": { "widths": widths, "alignments": ["left", "right"], "headerRows": 1 } });
    server.edit(json!([format(json!(["75%", "25%"]))]));
    assert_eq!(
        server.elements("direct.docx", "table", "final")[0]["columnWidths"],
        json!([351.0, 117.0])
    );
    assert_eq!(
        server.elements("direct.docx", "paragraph", "final")[3]["format"]["alignment"],
        "right"
    );
    for widths in [json!([100]), json!(["90%", "60%"])] {
        server.refuse(format(widths), "INVALID_TABLE_GEOMETRY");
    }
}

#[test]
fn tab_stops_follow_the_width_of_the_text() {
    let mut server = created(
        json!({ "blocks": [{ "type": "paragraph", "text": "Job\t2020", "format": { "tabs": [{ "position": "right" }] } }] }),
    );
    server.edit(json!([{ "op": "setFooter", "text": "L\tR" }, { "op": "setPageSetup", "values": { "margins": 36 } }]));
    for part in ["word/document.xml", "word/footer.xml"] {
        assert!(
            server
                .part("direct.docx", part)
                .contains(r#"w:pos="10800""#),
            "{part}"
        );
    }
}

#[test]
fn a_watermark_is_set_replaced_and_removed() {
    let mut server = Server::with(Docx::new(&p("Text")).headed(&p("Head")));
    server.edit(json!([{ "op": "setWatermark", "text": "DRAFT" }, { "op": "setWatermark", "text": "<COPY>" }]));
    assert_eq!(
        Vec::from_iter(
            server
                .elements("direct.docx", "wordArt", "final")
                .iter()
                .map(|own| own["text"].clone())
        ),
        ["<COPY>"]
    );
    server.transform(
        "direct.docx",
        "clean.docx",
        false,
        json!([{ "op": "setWatermark", "text": "" }]),
    );
    assert_eq!(server.texts("clean.docx"), ["Text", "Head"]);
}

/// Three sections, each with its own header.
fn report() -> Server {
    let section = |text: &str, setup: Value| {
        [
            json!({ "type": "sectionBreak", "pageSetup": setup }),
            json!({ "type": "paragraph", "text": text }),
        ]
    };
    let blocks = [
        &[json!({ "type": "paragraph", "text": "Cover" })][..],
        &section(
            "Body",
            json!({ "pageNumbers": { "format": "lowerRoman", "start": 4 } }),
        ),
        &section("Annex", json!({ "orientation": "landscape" })),
    ];
    let mut server = created(json!({ "blocks": blocks.concat(), "pageSetup": { "size": "A4" } }));
    let headers = ["Cover", "Body", "Annex"].map(|text| json!({ "op": "setHeader", "target": { "text": text }, "text": text.to_uppercase() }));
    server.transform("in.docx", "in.docx", false, json!(headers));
    server
}

fn widths(server: &mut Server, file: &str) -> Vec<u32> {
    server
        .elements(file, "section", "final")
        .iter()
        .map(|own| own["width"].as_f64().unwrap() as u32)
        .collect()
}

#[test]
fn sections_that_are_deleted_leave_no_pages() {
    let mut server = report();
    assert_eq!(widths(&mut server, "in.docx"), [595, 595, 841]);
    server.edit(
        json!([{ "op": "deleteBlock", "targets": [{ "text": "Body" }, { "text": "Cover" }] }]),
    );
    assert_eq!(pages(&mut server, "direct.docx").len(), 1);
    assert_eq!(server.texts("direct.docx")[..2], ["Annex", "ANNEX"]);
}

#[test]
fn a_part_of_a_document_keeps_its_sections_and_headers() {
    let mut server = report();
    create(
        &mut server,
        "part.docx",
        json!({ "blocks": [{ "type": "document", "file": "in.docx", "from": { "text": "Body" } }] }),
    );
    assert_eq!(widths(&mut server, "part.docx"), [595, 841]);
    let shown = pages(&mut server, "part.docx");
    assert!(
        shown[0].contains("BODY") && shown[1].contains("ANNEX"),
        "{shown:?}"
    );
    assert!(
        !server
            .texts("part.docx")
            .concat()
            .to_lowercase()
            .contains("cover")
    );
}

#[test]
fn the_text_after_an_inserted_document_keeps_its_own_pages() {
    let mut server = report();
    server.put("report.docx", &server.bytes("in.docx"));
    server.put(
        "in.docx",
        &Docx::new(&(p("Before") + &p("After")))
            .headed(&p("OURS"))
            .bytes(),
    );
    let insert = |sections: bool| json!([{ "op": "insertBlocks", "target": "/body/p[0]", "blocks": [{ "type": "document", "file": "report.docx", "from": { "text": "Annex" }, "sections": sections }] }]);
    server.edit(insert(true));
    assert_eq!(widths(&mut server, "direct.docx"), [612, 841, 612]);
    let shown = pages(&mut server, "direct.docx");
    assert_eq!(
        Vec::from_iter(shown.iter().map(|page| page.contains("OURS"))),
        [true, false, true],
        "{shown:?}"
    );
    server.edit(insert(false));
    assert_eq!(pages(&mut server, "direct.docx").len(), 1);
}

#[test]
fn a_template_gives_its_look_and_leaves_the_text_and_its_changes() {
    let mut server = report();
    let look = json!([{ "op": "setStyle", "styleId": "Body Text", "format": { "color": "0B5351" } }, { "op": "setHeader", "text": "HOUSE" }]);
    server.transform("in.docx", "house.docx", false, look);
    server.put("in.docx", &Docx::new(&p(&(r("Text ") + &ins("Ann", "new")))).headed(&p("OLD")).part("styles", r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>"#).bytes());
    let result = server.edit(
        json!([{ "op": "applyTemplate", "file": "house.docx", "map": { "Normal": "Body Text" } }]),
    );
    assert_eq!(warning_codes(&result), [""; 0]);
    assert_eq!(
        server.markup("direct.docx")[..2],
        ["Text {++new++}", "HOUSE"]
    );
    assert_eq!(
        server.elements("direct.docx", "paragraph", "final")[0]["runs"][0]["format"]["color"],
        "0B5351"
    );
    server.refuse(
        json!({ "op": "applyTemplate", "file": "house.docx", "map": { "Nope": "Normal" } }),
        "INVALID_ARGUMENTS",
    );
}

#[test]
fn numbering_the_headings_refreshes_the_contents() {
    let mut server = Server::start(&[]);
    let blocks = json!([{ "type": "toc" }, { "type": "markdown", "text": "# Scope" }]);
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "blocks": blocks }),
    );
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!([{ "op": "numberHeadings" }]),
    );
    assert_eq!(server.texts("out.docx")[0], "1\tScope\t1");
}

#[test]
fn other_defaults_are_tracked_in_the_base_style() {
    let styled = |run: &str, paragraph: &str| {
        let defaults = format!(
            "<w:docDefaults><w:rPrDefault><w:rPr>{run}</w:rPr></w:rPrDefault><w:pPrDefault><w:pPr>{paragraph}</w:pPr></w:pPrDefault></w:docDefaults>"
        );
        Docx::new(&p("Words")).part("styles", &(defaults + r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>"#))
    };
    let mut server = Server::with(styled(
        r#"<w:b/><w:sz w:val="22"/>"#,
        r#"<w:spacing w:before="80" w:after="160"/>"#,
    ));
    server.put(
        "house.docx",
        &styled(
            r#"<w:rFonts w:ascii="Arial"/>"#,
            r#"<w:spacing w:after="40"/>"#,
        )
        .bytes(),
    );
    server.transform(
        "in.docx",
        "tracked.docx",
        true,
        json!([{ "op": "applyTemplate", "file": "house.docx" }]),
    );
    server.call("document_compare", json!({ "originalFile": "in.docx", "revisedFile": "house.docx", "outputFile": "redline.docx" }));
    let look = |server: &mut Server, file: &str| {
        let own = server.call(
            "document_inspect",
            json!({ "inputFile": file, "detail": "full" }),
        )["elements"][0]
            .take();
        [own["format"].clone(), own["runs"].clone()]
    };
    for file in ["tracked.docx", "redline.docx"] {
        assert!(
            !server
                .part(file, "word/styles.xml")
                .split("</w:docDefaults>")
                .next()
                .unwrap()
                .contains("Change")
        );
        for (accept, twin) in [(false, "in.docx"), (true, "house.docx")] {
            server.settled(file, accept);
            assert_eq!(
                look(&mut server, "settled.docx"),
                look(&mut server, twin),
                "{file}"
            );
        }
    }
}

#[test]
fn a_templates_default_style_reaches_a_file_that_has_none() {
    let normal = r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:rPr><w:b/></w:rPr></w:style>"#;
    let mut server = Server::with_body(&p("Plain"));
    server.put(
        "house.docx",
        &Docx::new(&p("x")).part("styles", normal).bytes(),
    );
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "applyTemplate", "file": "house.docx" }),
    );
    let styles = server.part("out.docx", "word/styles.xml");
    assert!(
        styles.contains(r#"w:default="1""#) && styles.contains("<w:b/>"),
        "{styles}"
    );
}
