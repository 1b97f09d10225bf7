//! Table operations.

use serde_json::{Value, json};

use crate::support::{Server, p, table};

/// The tables' rows, in the notation of `table`, with `+` between a cell's paragraphs.
fn rows(server: &mut Server, file: &str) -> String {
    let (paragraphs, mut text) = (server.elements(file, "paragraph", "final"), String::new());
    for cell in server.elements(file, "cell", "final") {
        let path = cell["path"].as_str().unwrap();
        let own = paragraphs.iter().filter(|paragraph| {
            paragraph["path"]
                .as_str()
                .unwrap()
                .starts_with(&format!("{path}/p["))
        });
        text += if path.ends_with("/tc[0]") { " " } else { "|" };
        text += &own
            .map(|paragraph| paragraph["text"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join("+");
        text.extend(cell["columnSpan"].as_u64().map(|span| format!(":{span}")));
        text.extend((cell["rowSpan"].is_number() || cell["merged"] == true).then_some('^'));
    }
    text.trim_start().to_owned()
}

fn after(server: &mut Server, operation: &Value) -> String {
    server.edit(operation.clone());
    assert_eq!(
        rows(server, "tracked.docx"),
        rows(server, "direct.docx"),
        "{operation}"
    );
    rows(server, "direct.docx")
}

fn at(row: impl Into<Option<u8>>, column: impl Into<Option<u8>>) -> Value {
    json!({ "tableIndex": 0, "row": row.into(), "column": column.into() })
}

#[test]
fn each_table_operation_has_its_exact_effect() {
    let mut server =
        Server::with_body(&[table(&["a:2|b", "c^|d|e", "^|f|g"]), p("x"), p("y")].concat());
    let paragraphs =
        json!([{ "type": "paragraph", "text": "1" }, { "type": "paragraph", "text": "2" }]);
    for (operation, expected) in [
        (
            json!({ "op": "addTable", "rows": [["1", "2"], ["3"]] }),
            "a:2|b c^|d|e ^|f|g 1|2 3|",
        ),
        (
            json!({ "op": "deleteTable", "target": { "text": "d" } }),
            "",
        ),
        (
            json!({ "op": "addRow", "target": at(None, None), "cells": ["1", "2"] }),
            "a:2|b c^|d|e ^|f|g 1|2|",
        ),
        (
            json!({ "op": "insertRow", "target": at(1, None), "cells": ["1", "2"] }),
            "a:2|b c^|d|e ^|1|2 ^|f|g",
        ),
        (
            json!({ "op": "deleteRow", "target": at(1, None) }),
            "a:2|b c|f|g",
        ),
        (
            json!({ "op": "addColumn", "target": at(None, None), "cells": ["1", "2"] }),
            "a:2|b|1 c^|d|e|2 ^|f|g|",
        ),
        (
            json!({ "op": "insertColumn", "target": at(None, 0), "cells": ["", "1", "2"] }),
            "a:3|b c^|1|d|e ^|2|f|g",
        ),
        (
            json!({ "op": "deleteColumn", "target": at(None, 0) }),
            "a|b d|e f|g",
        ),
        (
            json!({ "op": "setCellText", "target": at(2, 0), "text": "1" }),
            "a:2|b 1^|d|e ^|f|g",
        ),
        (
            json!({ "op": "replaceCellContent", "target": at(0, 2), "blocks": paragraphs }),
            "a:2|1+2 c^|d|e ^|f|g",
        ),
        (
            json!({ "op": "mergeCells", "target": at(2, 2), "through": at(1, 1) }),
            "a:2|b c^|d+e+f+g:2^ ^|^",
        ),
        (
            json!({ "op": "splitCell", "target": at(0, 1) }),
            "a||b c^|d|e ^|f|g",
        ),
        (
            json!({ "op": "splitCell", "target": at(2, 0) }),
            "a:2|b c|d|e |f|g",
        ),
    ] {
        assert_eq!(after(&mut server, &operation), expected, "{operation}");
    }
    server.edit(
        json!({ "op": "moveTable", "target": at(None, None), "destination": { "text": "x" } }),
    );
    assert_eq!(server.texts("direct.docx").concat(), "xabcdefgy");
}

#[test]
fn shading_is_set_and_removed() {
    let mut server = Server::with_body(&(table(&["a|b", "c|d"]) + &p("")));
    server.edit(json!([
        { "op": "setRowShading", "target": at(0, None), "fill": "ffff00" },
        { "op": "setCellShading", "target": at(0, 1), "fill": "none" },
        { "op": "setCellShading", "target": at(1, 1), "fill": "112233", "pattern": "pct10" },
    ]));
    let shading: Vec<Value> = server
        .elements("direct.docx", "cell", "final")
        .iter()
        .map(|cell| json!([cell["fill"], cell["pattern"]]))
        .collect();
    assert_eq!(
        json!(shading),
        json!([
            ["FFFF00", null],
            [null, null],
            [null, null],
            ["112233", "pct10"]
        ])
    );
}

#[test]
fn a_new_column_keeps_the_table_inside_the_margins() {
    let mut server = Server::with_body(&(table(&["a|b|c|d"]) + &p("")));
    server.edit(json!({ "op": "addColumn", "target": at(None, None) }));
    let widths = server.elements("direct.docx", "table", "final")[0]["columnWidths"].clone();
    assert!(
        widths
            .as_array()
            .unwrap()
            .iter()
            .all(|width| (93.5..=93.6).contains(&width.as_f64().unwrap())),
        "{widths}"
    );
    assert!(
        server.body("tracked.docx").contains("<w:cellIns/>")
            && !server.body("direct.docx").contains("2000")
    );
}

#[test]
fn a_new_row_copies_a_body_row() {
    let header = table(&["H", "b"])
        .replacen("<w:tr>", "<w:tr><w:trPr><w:tblHeader/></w:trPr>", 1)
        .replacen("<w:r>", "<w:r><w:rPr><w:b/></w:rPr>", 1);
    let mut server = Server::with_body(&(header + &p("")));
    server.edit(json!({ "op": "insertRow", "target": at(0, None), "cells": ["x"] }));
    assert_eq!(
        ["<w:tblHeader/>", "<w:b/>"].map(|tag| server.body("direct.docx").matches(tag).count()),
        [1, 1]
    );
}

#[test]
fn odd_grids_are_understood() {
    let cell = |properties: &str, text: &str| {
        format!("<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>", p(text))
    };
    let control =
        |content: String| format!("<w:sdt><w:sdtContent>{content}</w:sdtContent></w:sdt>");
    let rows = [
        format!(
            "<w:tr>{}{}{}</w:tr>",
            cell(r#"<w:hMerge w:val="restart"/>"#, "a"),
            cell("<w:hMerge/>", ""),
            control(cell("", "b"))
        ),
        control(format!(
            r#"<w:tr><w:trPr><w:gridBefore w:val="1"/><w:gridAfter w:val="1"/></w:trPr>{}</w:tr>"#,
            cell("", "c")
        )),
    ];
    let mut server = Server::with_body(&format!(
        "<w:tbl><w:tblPr/><w:tblGrid/>{}</w:tbl><w:p/>",
        rows.concat()
    ));
    assert_eq!(
        after(
            &mut server,
            &json!({ "op": "addColumn", "target": at(None, None), "cells": ["1", "2"] })
        ),
        "a:2|^|b|1 c||2"
    );
    assert!(
        server.body("direct.docx").contains("</w:sdt><w:tc>")
            && !server.body("direct.docx").contains("gridAfter")
    );
    assert_eq!(
        after(
            &mut server,
            &json!({ "op": "deleteColumn", "target": at(None, 0) })
        ),
        "a|b c"
    );
    assert_eq!(
        server.elements("direct.docx", "cell", "final")[2]["column"],
        0
    );
    assert_eq!(
        after(
            &mut server,
            &json!({ "op": "splitCell", "target": at(0, 0) })
        ),
        "a||b c"
    );
    server.refuse(
        json!({ "op": "setCellText", "target": at(1, 0), "text": "x" }),
        "INVALID_TABLE_GEOMETRY",
    );
}

#[test]
fn a_bad_range_says_what_is_wrong() {
    let mut server = Server::with_body(&(table(&["a:2|b", "c|d|e"]) + &p("")));
    for (target, through, cause) in [
        (at(0, 2), at(1, 1), "cuts the merged cell"),
        (at(0, 0), at(0, 1), "nothing to merge"),
        (at(0, 0), at(5, 0), "outside the grid"),
    ] {
        assert!(
            server
                .refuse(
                    json!({ "op": "mergeCells", "target": target, "through": through }),
                    "INVALID_TABLE_GEOMETRY"
                )
                .contains(cause)
        );
    }
    server.refuse(
        json!({ "op": "splitCell", "target": at(1, 0) }),
        "INVALID_TABLE_GEOMETRY",
    );
    server.refuse(
        json!({ "op": "addRow", "target": at(None, None), "cells": ["1", "2", "3", "4"] }),
        "INVALID_TABLE_GEOMETRY",
    );
    server.refuse(
        json!({ "op": "deleteRow", "target": at(None, None) }),
        "INVALID_TARGET",
    );
    server.refuse(
        json!({ "op": "setRowShading", "target": at(0, None), "fill": "red" }),
        "INVALID_ARGUMENTS",
    );
}
