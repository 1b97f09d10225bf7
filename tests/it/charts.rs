//! Native charts: making one, giving one new data, and drawing them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::docx::{axes, chart, columns, parts, series, unzipped};
use crate::support::{Docx, Server, p, r, warning_codes};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
/// The first colour of a chart in a document without a theme.
const NAVY: [u8; 3] = [0x2F, 0x55, 0x97];

fn block(kind: &str, rows: &Value) -> Value {
    json!({ "op": "insertBlocks", "blocks": [{ "type": "chart", "chartType": kind, "rows": rows, "title": "Sales" }] })
}

fn with_new(kind: &str, rows: Value) -> Server {
    let mut server = Server::with_body(&p("Text"));
    server.transform("in.docx", "made.docx", false, block(kind, &rows));
    server.put("in.docx", &server.bytes("made.docx"));
    server
}

fn with_plots(plots: &str) -> Server {
    Server::with(Docx::new(&p(&chart("one"))).charted("one", plots))
}

fn set(rows: &Value) -> Value {
    json!({ "op": "setChartData", "target": "/body", "rows": rows })
}

fn only_part(server: &Server, file: &str, folder: &str) -> Vec<u8> {
    let mut all = unzipped(&server.bytes(file)).unwrap();
    all.retain(|name, _| name.starts_with(folder) && !name.ends_with(".rels"));
    assert_eq!(all.len(), 1, "{:?}", all.keys());
    all.pop_first().unwrap().1
}

fn chart_xml(server: &Server, file: &str) -> String {
    String::from_utf8(only_part(server, file, "word/charts/")).unwrap()
}

/// What each cell of the one workbook holds, by its address.
fn cells(server: &Server, file: &str) -> BTreeMap<String, String> {
    let sheet = &parts(&only_part(server, file, "word/embeddings/"))["xl/worksheets/sheet1.xml"];
    assert!(!sheet.contains("<f"), "{sheet}");
    let tree = roxmltree::Document::parse(sheet).unwrap();
    let cells = tree.descendants().filter(|node| node.has_tag_name("c"));
    let cell = |node: roxmltree::Node| {
        let texts = node.descendants().filter(|it| it.is_text());
        let text = texts.filter_map(|it| it.text()).collect();
        (node.attribute("r").unwrap().to_owned(), text)
    };
    cells.map(cell).collect()
}

#[test]
fn each_type_reads_back_as_it_was_sent_and_is_drawn_with_its_words() {
    for kind in ["column", "bar", "line", "area", "pie", "scatter"] {
        let first = |at: u8| {
            if kind == "scatter" {
                json!(at)
            } else {
                json!(format!("Q{at}"))
            }
        };
        let rows = json!([
            ["Quarter", "Net"],
            [first(1), 120],
            [first(2), 35.5],
            [first(3), null]
        ]);
        let mut server = Server::with_body(&p("Text"));
        server.edit(block(kind, &rows));
        let found = server.elements("direct.docx", "chart", "final").remove(0);
        assert_eq!(
            [&found["chartType"], &found["title"], &found["rows"]],
            [&json!(kind), &json!("Sales"), &rows]
        );
        let painted = server.paint_element("direct.docx", found["id"].clone());
        assert!(
            painted.bounds(NAVY).is_some() && painted.note.is_empty(),
            "{kind} {}",
            painted.note
        );
        let result = server.call(
            "document_convert",
            json!({ "inputFile": "direct.docx", "outputFile": "out.html" }),
        );
        let html = String::from_utf8(server.bytes("out.html")).unwrap();
        let label = if kind == "scatter" { "Quarter" } else { "Q2" };
        for words in ["Sales", label] {
            assert!(
                html.contains(&format!(">{words}</text>")),
                "{kind} lacks {words}"
            );
        }
        assert_eq!(result["warnings"], json!([]));
    }
}

#[test]
fn text_stays_text_and_numbers_keep_their_units() {
    let rows = json!([
        ["=A1", "Fee", "Rate"],
        ["=cmd|' /C x'!A0", "$1,250.50", "12.5%"],
        ["</text>&", "($40)", 0.5]
    ]);
    let mut server = with_new("column", rows);
    let values: Vec<_> = cells(&server, "in.docx").into_values().collect();
    assert_eq!(
        values,
        [
            "=A1",
            "=cmd|' /C x'!A0",
            "</text>&",
            "Fee",
            "1250.5",
            "-40",
            "Rate",
            "0.125",
            "0.5"
        ]
    );
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.html" }),
    );
    let html = String::from_utf8(server.bytes("out.html")).unwrap();
    for label in [">$1,250.50<", ">-$40.00<", ">12.5%<", ">&lt;/text>&amp;<"] {
        assert!(html.contains(label), "{label}");
    }
}

#[test]
fn rows_that_cannot_be_drawn_are_refused_by_their_place() {
    let mut server = Server::with_body(&p("Text"));
    for (kind, rows, named) in [
        (
            "column",
            json!([["", "Net"], ["Q1", 1], ["Q2", "n/a"]]),
            r#"`rows[2][1]`, "n/a" under "Net" for "Q2", is not a number"#,
        ),
        (
            "column",
            json!([["", "Net"], ["Q1", "12,5"]]),
            "`rows[1][1]`",
        ),
        (
            "column",
            json!([["", "Net"], ["Q1", "0,125"]]),
            "`rows[1][1]`",
        ),
        ("column", json!([["", "Net"], ["Q1", true]]), "`rows[1][1]`"),
        (
            "column",
            json!([["", "Net"], ["Q1", "NaN"]]),
            "`rows[1][1]`",
        ),
        (
            "column",
            json!([["", "Net"], ["Q1", "5%"], ["Q2", 7]]),
            "`rows[2][1]`",
        ),
        (
            "column",
            json!([["", "Net"], ["Q1", "$5"], ["Q2", "€7"]]),
            "`rows[2][1]`",
        ),
        (
            "column",
            json!([["", "Net"], ["Q\u{1}", 1]]),
            "`rows[1][0]`",
        ),
        (
            "column",
            json!([["A", "B"], ["Q1", 1, 2]]),
            "`rows[1]` has 3 cells",
        ),
        ("column", json!([["", "Net"]]), "a row with a category"),
        ("pie", json!([["", "A", "B"], ["Q1", 1, 2]]), "one series"),
        ("pie", json!([["", "A"], ["Q1", -1]]), "negative"),
        ("scatter", json!([["", "A"], ["Q1", 1]]), "x values"),
    ] {
        let message = server.refuse(block(kind, &rows), "INVALID_ARGUMENTS");
        assert!(message.contains(named), "{message}");
    }
    let wide = json!([vec!["a"; 300], vec!["1"; 300]]);
    server.refuse(block("line", &wide), "LIMIT_EXCEEDED");
    server.refuse(set(&json!([["", "A"], ["Q1", 1]])), "INVALID_TARGET");
}

#[test]
fn new_data_leaves_nothing_of_the_old() {
    let mut server = with_new(
        "column",
        json!([["Deal", "Secret"], ["Acme", 98765], ["Zenith", 4]]),
    );
    let rows = json!([["Year", "Open", "More"], ["2026", 1.25, -2]]);
    let mut operation = set(&rows);
    operation["title"] = json!("Costs");
    server.edit(operation);
    let found = server.elements("direct.docx", "chart", "final").remove(0);
    assert_eq!(
        [&found["rows"], &found["title"], &found["alt"]],
        [&rows, &json!("Costs"), &json!("Costs")]
    );
    let values: Vec<_> = cells(&server, "direct.docx").into_values().collect();
    assert_eq!(values, ["Year", "2026", "Open", "1.25", "More", "-2"]);
    let xml = chart_xml(&server, "direct.docx");
    for gone in ["Secret", "Acme", "Zenith", "98765", "Sales", "<c:min "] {
        assert!(!xml.contains(gone), "{gone}");
    }
    for wanted in ["Sheet1!$C$2:$C$2", "<c:legend>", "#,##0.00"] {
        assert!(xml.contains(wanted), "{wanted}");
    }
    assert_eq!(
        server.elements("tracked.docx", "chart", "original")[0]["title"],
        "Sales"
    );
    let same = server.transform("direct.docx", "same.docx", true, set(&rows));
    assert_eq!(warning_codes(&same), ["NO_CHANGE"]);
}

fn combined() -> String {
    let line = series(
        1,
        "Rate",
        "0000FF",
        r#"<c:marker><c:symbol val="none"/></c:marker>"#,
        &[0.5, 0.5],
    );
    columns(
        "clustered",
        &series(0, "Units", "FF0000", "", &[50.0, 100.0]),
    ) + &format!(
        r#"<c:lineChart><c:grouping val="standard"/>{line}<c:axId val="3"/><c:axId val="4"/></c:lineChart>"#
    ) + &axes(1, r#"<c:max val="200"/>"#)
        + &axes(3, r#"<c:max val="2"/>"#)
}

#[test]
fn a_series_keeps_its_look_by_its_name_and_an_axis_makes_room() {
    let mut server = with_plots(&combined());
    server.edit(set(&json!([
        ["", "Rate", "Units"],
        ["A", 1, 900],
        ["B", 1, 300]
    ])));
    let xml = chart_xml(&server, "direct.docx");
    let (bars, line) = xml.split_once("<c:lineChart>").unwrap();
    assert!(bars.contains("Units") && bars.contains("FF0000") && line.contains("Rate"));
    assert!(!xml.contains(r#"<c:max val="200"/>"#) && xml.contains(r#"<c:max val="2"/>"#));

    server.edit(set(&json!([["", "Units"], ["A", 1]])));
    let xml = chart_xml(&server, "direct.docx");
    assert!(
        !xml.contains("lineChart") && !xml.contains(r#"<c:axId val="3"/>"#),
        "{xml}"
    );
}

#[test]
fn hidden_series_and_typed_labels_go_with_the_old_data() {
    let label = r#"<c:dLbls><c:dLbl><c:idx val="0"/><c:tx><c:rich><a:bodyPr/><a:p><a:r><a:t>Record 50</a:t></a:r></a:p></c:rich></c:tx></c:dLbl></c:dLbls>"#;
    let hidden = r#"<c:extLst><c:ext uri="x"><x:filteredBarSeries xmlns:x="urn:x"><c:v>Hidden</c:v></x:filteredBarSeries></c:ext></c:extLst></c:barChart>"#;
    let plot = columns("clustered", &series(0, "Units", "FF0000", label, &[50.0]));
    let mut server = with_plots(&(plot.replace("</c:barChart>", hidden) + &axes(1, "")));
    server.edit(set(&json!([["", "Units"], ["A", 7]])));
    let xml = chart_xml(&server, "direct.docx");
    assert!(!xml.contains("Hidden") && !xml.contains("Record"), "{xml}");
}

#[test]
fn dates_stay_dates_and_a_linked_workbook_gives_way() {
    let dated = series(0, "Units", "FF0000", "", &[1.0])
        .replace(
            "<c:strLit>",
            "<c:numLit><c:formatCode>mmm yy</c:formatCode>",
        )
        .replace("</c:strLit>", "</c:numLit>")
        .replace(">A<", ">45658<");
    let plots = columns("clustered", &dated) + &axes(1, "").replace("catAx", "dateAx");
    let link = r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/oleObject" Target="Budget.xlsx" TargetMode="External"/></Relationships>"#;
    let docx = Docx::new(&p(&chart("one"))).charted("one", &plots);
    let mut server = Server::with(docx.raw("word/charts/_rels/one.xml.rels", link));
    assert_eq!(
        server.elements("in.docx", "chart", "final")[0]["rows"][1][0],
        "2025-01-01"
    );

    let result = server.edit(set(&json!([["", "Units"], ["2025-02-01", 2]])));
    assert_eq!(warning_codes(&result), ["CHART_UNLINKED"]);
    assert!(
        !server
            .part("direct.docx", "word/charts/_rels/one.xml.rels")
            .contains("Budget")
    );
    assert_eq!(cells(&server, "direct.docx")["A2"], "45689");
    let xml = chart_xml(&server, "direct.docx");
    assert!(xml.contains("<c:dateAx>") && xml.contains("mmm yy"));

    server.edit(set(&json!([["", "Units"], ["North", 2]])));
    assert!(!chart_xml(&server, "direct.docx").contains("dateAx"));
}

#[test]
fn a_chart_that_shares_its_part_changes_alone_and_twice_in_a_batch() {
    let plots = columns("clustered", &series(0, "Units", "FF0000", "", &[1.0])) + &axes(1, "");
    let body = p(&chart("one")) + &p(&(r("See ") + &chart("one")));
    let mut server = Server::with(Docx::new(&body).charted("one", &plots));
    let id = server.elements("in.docx", "chart", "final")[1]["id"].clone();
    let to = |value: u8| json!({ "op": "setChartData", "target": id, "rows": [["", "Units"], ["A", value]] });
    server.edit(json!([to(2), to(3)]));
    let found = server.elements("direct.docx", "chart", "final");
    assert_eq!([&found[0]["rows"][1][1], &found[1]["rows"][1][1]], [1, 3]);
    let message = server.refuse(set(&json!([["", "A"], ["B", 1]])), "AMBIGUOUS_MATCH");
    assert!(message.contains(id.as_str().unwrap()), "{message}");
}

#[test]
fn redacting_and_sanitizing_reach_a_new_chart() {
    let mut server = with_new("pie", json!([["", "Fees"], ["Acme", 1], ["Other", 2]]));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "redact", "terms": ["Acme"] }),
    );
    assert_eq!(cells(&server, "out.docx")["A2"], "[REDACTED]");
    assert!(!chart_xml(&server, "out.docx").contains("Acme"));
    server.transform("in.docx", "out.docx", false, json!({ "op": "sanitize" }));
    let names = unzipped(&server.bytes("out.docx")).unwrap();
    assert!(!names.keys().any(|name| name.ends_with(".xlsx")));
}

#[test]
fn bars_are_as_long_as_their_values() {
    let both = series(0, "One", "FF0000", "", &[10.0, 10.0])
        + &series(1, "Two", "0000FF", "", &[30.0, 30.0]);
    let fixed = axes(1, r#"<c:max val="80"/><c:min val="0"/>"#);
    for (plots, red, blue) in [
        (
            columns("clustered", &both) + &fixed,
            [0, 175, 225, 200],
            [75, 125, 300, 200],
        ),
        (
            columns("stacked", &both) + &fixed,
            [0, 175, 300, 200],
            [0, 100, 300, 175],
        ),
        (
            columns("percentStacked", &both) + &axes(1, ""),
            [0, 150, 300, 200],
            [0, 0, 300, 150],
        ),
        (
            columns("stacked", &both).replace(r#""col""#, r#""bar""#) + &fixed,
            [0, 0, 37, 200],
            [37, 0, 150, 200],
        ),
        // Word ends this axis at 35, the first round number that is well past 30.
        (
            columns("clustered", &both) + &axes(1, ""),
            [0, 143, 225, 200],
            [75, 29, 300, 200],
        ),
    ] {
        let mut server = with_plots(&plots);
        let id = server.elements("in.docx", "chart", "final")[0]["id"].clone();
        let painted = server.paint_element("in.docx", id);
        painted.assert_covers(RED, red);
        painted.assert_covers(BLUE, blue);
    }
}

#[test]
fn a_line_is_measured_on_its_own_axis_and_a_doughnut_has_a_hole() {
    let mut server = with_plots(&combined());
    let found = server.elements("in.docx", "chart", "final").remove(0);
    assert_eq!(found["chartType"], "combined");
    let painted = server.paint_element("in.docx", found["id"].clone());
    painted.assert_covers(RED, [0, 100, 300, 200]);
    painted.assert_covers(BLUE, [75, 149, 225, 151]);

    let ring = series(0, "One", "FF0000", "", &[1.0, 3.0]);
    let mut server = with_plots(&format!(
        r#"<c:doughnutChart>{ring}<c:holeSize val="50"/></c:doughnutChart>"#
    ));
    let id = server.elements("in.docx", "chart", "final")[0]["id"].clone();
    let painted = server.paint_element("in.docx", id);
    painted.assert_covers(RED, [50, 0, 250, 200]);
    assert_eq!(painted.pixels[(150, 100)].0, [255; 3]);
}

#[test]
fn a_damaged_chart_is_a_placeholder_with_a_warning() {
    let one = series(0, "One", "FF0000", "", &[1.0]);
    let endless = one.replace(r#"ptCount val="1""#, r#"ptCount val="4000000000""#);
    for plots in [
        "<c:barChart".into(),
        String::new(),
        columns("clustered", &endless) + &axes(1, ""),
    ] {
        let mut server = with_plots(&plots);
        assert!(server.paint(1, 36).note.contains("PICTURE_OMITTED"));
        let result = server.call(
            "document_convert",
            json!({ "inputFile": "in.docx", "outputFile": "out.html" }),
        );
        assert_eq!(warning_codes(&result), ["PICTURE_OMITTED"]);
        server.refuse(set(&json!([["", "A"], ["B", 1]])), "TRANSFORMATION_FAILED");
    }
}

#[test]
fn a_md_file_has_a_chart_as_a_table() {
    let mut server = Server::start(&[]);
    let block = json!({ "type": "chart", "chartType": "line", "title": "Sales", "rows": [["", "North"], ["Q1", 12.5]] });
    server.call(
        "document_create",
        json!({ "outputFile": "out.md", "blocks": [block] }),
    );
    let text = String::from_utf8(server.bytes("out.md")).unwrap();
    assert!(
        text.contains("chart: Sales") && text.contains("| Q1 | 12.5 |"),
        "{text}"
    );
}
