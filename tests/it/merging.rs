//! `document_batch` with records: data files as people save them, the names of outputs, and the combined file.

use serde_json::{Value, json};

use crate::support::docx::{field, parts, zipped};
use crate::support::{Docx, Server, p, warning_codes};

fn letter() -> Server {
    Server::with_body(&p("{{Name}}/{{Zip}}/{{Day}}"))
}

fn merged(server: &mut Server, file: &str, bytes: &[u8]) -> (Vec<String>, Value) {
    server.put(file, bytes);
    let result = server.call(
        "document_batch",
        json!({ "inputFiles": "in.docx", "dataFile": file, "outputFile": "out/{index}.docx" }),
    );
    let outputs = result["results"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|own| own["outputFile"].as_str());
    (outputs.flat_map(|own| server.texts(own)).collect(), result)
}

const LETTERS: [&str; 2] = [
    "Müller, Zoë/01067/2026-03-01",
    "Françoise Lefèvre/00501/2026-12-31",
];

#[test]
fn a_list_reads_alike_however_it_was_saved() {
    let clean =
        "Name,Zip,Day\n\"Müller, Zoë\",01067,2026-03-01\nFrançoise Lefèvre,00501,2026-12-31\n";
    let untidy = "Customers, 2026;;\r\n;;\r\nNAME ;zip;Day\r\nMüller, Zoë;01067;2026-03-01\r\n;;\r\nFrançoise Lefèvre;00501;2026-12-31\r\n\r\n";
    let wide = format!("\u{feff}{}", untidy.replace(';', "\t"));
    let json = r#"[{"name":"Müller, Zoë","zip":"01067","day":"2026-03-01"},{"name":"Françoise Lefèvre","zip":"00501","day":"2026-12-31"}]"#;
    let mut server = letter();
    for (file, bytes) in [
        ("clean.csv", clean.as_bytes().to_vec()),
        ("marked.csv", format!("\u{feff}{clean}").into_bytes()),
        ("hinted.csv", format!("sep=;\r\n{untidy}").into_bytes()),
        ("windows.csv", untidy.chars().map(|own| own as u8).collect()),
        (
            "unicode.txt",
            wide.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        (
            "summed.csv",
            format!("{}Total,1568,\n", clean.replace("Day\n", "Day\n,(code),\n")).into_bytes(),
        ),
        ("list.json", json.as_bytes().to_vec()),
    ] {
        let (texts, result) = merged(&mut server, file, &bytes);
        assert_eq!(texts, LETTERS, "{file}: {result}");
    }
}

#[test]
fn a_workbook_gives_what_its_cells_show_and_dates_in_iso() {
    const MAIN: &str = r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main""#;
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let related = |all: &[(&str, &str)]| {
        let each = all.iter().map(|(kind, target)| {
            format!(r#"<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
        });
        format!(
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>"#,
            String::from_iter(each)
        )
    };
    let text = |words: &str| format!(r#"<c t="inlineStr"><is><t>{words}</t></is></c>"#);
    let row = |name: &str, zip: &str, day: u32| {
        format!(r#"<row>{}{zip}<c s="2"><v>{day}</v></c></row>"#, text(name))
    };
    let rows = [
        format!("<row>{}</row><row/>", text("Customers")),
        format!("<row>{}</row>", ["Name", "Zip", "Day"].map(text).concat()),
        row("Müller, Zoë", r#"<c s="1"><v>1067.25</v></c>"#, 46082),
        row("Filtered", &text("1"), 1).replace("<row>", r#"<row hidden="1">"#),
        row("Lost", r#"<c t="e"><v>#N/A</v></c>"#, 46082),
        row("Françoise Lefèvre", &text("00501"), 46387),
    ];
    let parts = [
        (
            "[Content_Types].xml",
            r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>"#
                .into(),
        ),
        (
            "_rels/.rels",
            related(&[("officeDocument", "xl/workbook.xml")]),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            related(&[("worksheet", "sheet.xml"), ("styles", "styles.xml")]),
        ),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook {MAIN} xmlns:r="{KINDS}"><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>"#
            ),
        ),
        (
            "xl/styles.xml",
            format!(
                r#"<styleSheet {MAIN}><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>"#
            ),
        ),
        (
            "xl/sheet.xml",
            format!(
                "<worksheet {MAIN}><sheetData>{}</sheetData></worksheet>",
                rows.concat()
            ),
        ),
    ];
    let bytes = zipped(
        &parts
            .map(|(name, own)| (name.to_owned(), own.into_bytes()))
            .into(),
    );
    let (texts, result) = merged(&mut letter(), "list.xlsx", &bytes);
    assert_eq!(texts, LETTERS);
    assert_eq!(warning_codes(&result), ["DATA_ASSUMED"]);
    assert!(
        result["results"][1]["error"]["message"]
            .as_str()
            .unwrap()
            .contains("#N/A in the column `Zip`")
    );
    let sums = &mut Server::with_body(&p("{{Zip}} {{ Zip * 4 }}"));
    assert_eq!(merged(sums, "list.xlsx", &bytes).0[0], "01067 4269.0");
}

#[test]
fn a_bad_record_stops_no_other_and_an_unclear_file_is_refused() {
    let mut server = letter();
    let (texts, result) = merged(
        &mut server,
        "list.csv",
        b"Name,Zip,Day\nA,1,x\nB, Jr,2,y\n{{Zip}},=1+1,z\n",
    );
    assert_eq!(texts, ["A/1/x", "{{Zip}}/=1+1/z"]);
    assert!(
        result["results"][1]["error"]["message"]
            .as_str()
            .unwrap()
            .contains("row 3 has more cells")
    );
    for (text, cause) in [
        ("Name,name\nA,B\n", "twice"),
        ("Name,Zip\nA,\"1\nB,2\n", "never closed"),
        ("Name,Zip\n", "no records"),
    ] {
        server.put("list.csv", text.as_bytes());
        let arguments = json!({ "inputFiles": "in.docx", "dataFile": "list.csv", "outputFile": "new/{index}.docx" });
        assert!(
            server
                .fail("document_batch", arguments, "INVALID_ARGUMENTS")
                .contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_value_adds_no_folder_and_two_outputs_never_share_a_name() {
    let mut server = letter();
    let arguments = |names: [&str; 2]| json!({ "inputFiles": "in.docx", "records": names.map(|name| json!({ "Name": name })), "outputFile": "out/{Name}.docx" });
    assert!(
        server
            .fail(
                "document_batch",
                arguments(["Acme", "ACME"]),
                "INVALID_ARGUMENTS"
            )
            .contains("{index}")
    );
    assert!(!server.path("out").exists());
    let result = server.call("document_batch", arguments(["../../up", "a:b"]));
    assert_eq!(result["results"][0]["outputFile"], "out/___.._up.docx");
    assert_eq!(result["results"][1]["outputFile"], "out/a_b.docx");
    assert_eq!(result["results"][1]["unfilled"], json!(["Zip", "Day"]));
}

#[test]
fn a_merge_that_runs_again_replaces_no_letter_that_someone_has_changed() {
    let mut server = letter();
    merged(&mut server, "list.csv", b"Name,Zip,Day\nA,1,x\nB,2,y\n");
    server.put("out/2.docx", &Docx::new(&p("By hand")).bytes());
    server.restart();
    let (texts, result) = merged(&mut server, "list.csv", b"Name,Zip,Day\nA,3,x\nB,4,y\n");
    assert_eq!(texts, ["A/3/x"]);
    assert_eq!(result["results"][1]["error"]["code"], "OUTPUT_EXISTS");
    assert_eq!(server.texts("out/2.docx"), ["By hand"]);
}

#[test]
fn each_letter_of_a_combined_file_has_its_own_header_and_page_numbers() {
    let pages = field("PAGE", "1") + &crate::support::r(" of ") + &field("NUMPAGES", "1");
    let mut server =
        Server::with(Docx::new(&p("Dear {{Name}}")).headed(&(p("For {{Name}}") + &p(&pages))));
    let records = json!([{ "Name": "A", "Spare": 1 }, { "Name": "B", "Spare": 2 }]);
    let result = server.call(
        "document_batch",
        json!({ "inputFiles": "in.docx", "records": records, "combinedFile": "all.docx" }),
    );
    assert_eq!(warning_codes(&result), ["VALUE_UNUSED"]);
    assert_eq!(
        server.texts("all.docx"),
        ["Dear A", "Dear B", "For A", "1 of 1", "For B", "1 of 1"]
    );
    assert_eq!(
        server
            .part("all.docx", "word/document.xml")
            .matches(r#"<w:pgNumType w:start="1"/>"#)
            .count(),
        2
    );
    assert!(
        parts(&server.bytes("all.docx"))
            .values()
            .any(|own| own.contains("SECTIONPAGES"))
    );
}

#[test]
fn a_joined_document_of_several_sections_counts_only_its_own_pages() {
    let total = p(&field("NUMPAGES \\* roman", "i"));
    for (setup, codes) in [
        (
            "",
            [
                "PAGEREF _LastPage0 \\* roman",
                "PAGEREF _LastPage1 \\* roman",
            ],
        ),
        (r#"<w:pgNumType w:start="0"/>"#, ["= 2 \\* roman"; 2]),
    ] {
        let cover = p(&format!(
            "<w:pPr><w:sectPr>{setup}</w:sectPr></w:pPr>{}",
            crate::support::r("Cover")
        ));
        let mut server = Server::with(Docx::new(&(cover + &p("Terms"))).footed(&total));
        server.put("more.docx", &server.bytes("in.docx"));
        server.call(
            "document_batch",
            json!({ "inputFiles": ["in.docx", "more.docx"], "combinedFile": "all.docx" }),
        );
        let all: String = parts(&server.bytes("all.docx")).into_values().collect();
        assert!(codes.iter().all(|own| all.contains(own)) && !all.contains("NUMPAGES"));
        assert!(server.texts("all.docx").contains(&"ii".to_owned()));
        let checked = server.call("document_check", json!({ "inputFile": "all.docx" }));
        assert_eq!(checked["findings"], json!([]));
    }
}

#[test]
fn each_joined_file_counts_its_own_figures() {
    let captions = ["1", "2"].map(|number| p(&crate::support::docx::field("SEQ Figure", number)));
    let mut server = Server::with_body(&captions.concat());
    server.put("other.docx", &Docx::new(&captions.concat()).bytes());
    server.call(
        "document_batch",
        json!({ "inputFiles": ["in.docx", "other.docx"], "combinedFile": "all.docx" }),
    );
    server.transform(
        "all.docx",
        "new.docx",
        false,
        json!({ "op": "updateFields" }),
    );
    assert_eq!(server.texts("new.docx"), ["1", "2", "1", "2"]);
}

#[test]
fn an_empty_value_is_named() {
    let (_, result) = merged(
        &mut letter(),
        "list.csv",
        b"Name,Zip,Day,Spare\nAda,,Monday,\n",
    );
    assert!(
        result.to_string().contains("in the record: Zip."),
        "{result}"
    );
}

#[test]
fn zero_is_false_however_it_is_written() {
    let server = &mut Server::with_body(&p("{{Name}}{% if Due %} owes{% endif %}"));
    let list = b"Name,Due\nA,0\nB,0.00\nC,$0.00\nD,0.05\n";
    assert_eq!(
        merged(server, "list.csv", list).0,
        ["A", "B", "C", "D owes"]
    );
}
