//! The schema files agree with the decoders, the real replies and the docs.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::support::Server;

const SAMPLE: &[u8] = include_bytes!("../../examples/contract.docx");

fn assert_valid(schema: &Value, value: &Value) {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:schema", schema.clone()).unwrap();
    let index = compiler.compile("urn:schema", &mut schemas).unwrap();
    schemas
        .validate(value, index)
        .unwrap_or_else(|error| panic!("{value}: {error:#}"));
}

fn list(server: &mut Server, key: &str) -> Vec<Value> {
    server.call("capabilities", json!({}))[key]
        .as_array()
        .unwrap()
        .clone()
}

fn assert_fully_typed(schema: &Value) {
    assert!(
        schema["type"].is_string()
            && ["$ref", "$schema", "oneOf", "anyOf"]
                .iter()
                .all(|key| schema.get(key).is_none()),
        "{schema}"
    );
    match schema["type"].as_str().unwrap() {
        "object" => schema["properties"]
            .as_object()
            .unwrap()
            .values()
            .for_each(assert_fully_typed),
        "array" => assert_fully_typed(&schema["items"]),
        _ => {}
    }
}

#[test]
fn advertised_schemas_are_small_and_plain() {
    let listed = Server::start(&[]).request("tools/list", json!({}));
    assert!(listed.to_string().len() < 36_000);
    let toolsets = if cfg!(feature = "drafts") {
        "documents,review,drafts"
    } else {
        "documents,review"
    };
    let listed = Server::start(&["--toolsets", toolsets]).request("tools/list", json!({}));
    for tool in listed["result"]["tools"].as_array().unwrap() {
        assert_fully_typed(&tool["inputSchema"]);
        if tool["name"] == "document_transform" {
            let start: String = tool["description"]
                .as_str()
                .unwrap()
                .chars()
                .take(2000)
                .collect();
            assert!(
                start.contains("\nfillTemplate: ")
                    && start.contains("pageSetup?\n")
                    && start.contains("fields and an example.")
            );
        }
        assert!(
            tool["inputSchema"].to_string().len() <= 4750
                && tool["description"].as_str().unwrap().chars().count() <= 4000,
            "{}",
            tool["name"]
        );
    }
}

#[test]
fn every_example_fits_its_schema_and_runs() {
    let mut server = Server::start(&[]);
    for operation in list(&mut server, "operations") {
        server.put("in.docx", SAMPLE);
        crate::support::random::put_block_files(&server);
        // The sample has no header and nothing to fill, and its fields are current.
        let preparation = match operation["op"].as_str().unwrap() {
            "fillTemplate" => Some(json!({ "op": "appendParagraph", "text": "For {{customer}}" })),
            "setHeader" => Some(json!({ "op": "setHeader", "text": "Draft" })),
            "setImage" => Some(
                json!({ "op": "setHeader", "blocks": [{ "type": "image", "file": "logo.svg" }] }),
            ),
            "setChartData" => {
                let chart =
                    json!({ "type": "chart", "chartType": "bar", "rows": [["", "A"], ["B", 1]] });
                Some(json!({ "op": "insertBlocks", "blocks": [chart] }))
            }
            "updateFields" => {
                Some(json!({ "op": "insertListItem", "target": { "label": "1" }, "text": "Scope" }))
            }
            _ => None,
        };
        preparation.map(|edit| server.transform("in.docx", "in.docx", false, edit));
        assert_valid(&operation["schema"], &operation["example"]);
        let result = match operation["tracking"].as_str().unwrap() {
            "none" => server.transform(
                "in.docx",
                "direct.docx",
                false,
                operation["example"].clone(),
            ),
            _ => server.edit(operation["example"].clone()),
        };
        assert!(
            result["results"][0]["count"].as_u64().unwrap() > 0
                && server.bytes("direct.docx") != server.bytes("in.docx"),
            "{}",
            operation["op"]
        );
    }
}

#[test]
fn real_replies_fit_the_response_schemas() {
    let mut server = Server::start(&[]);
    server.put("contract.docx", SAMPLE);
    let scripts = [
        include_str!("../../examples/redline.jsonl"),
        include_str!("../../examples/compare.jsonl"),
        include_str!("../../examples/fill.jsonl"),
        include_str!("../../examples/negotiate.jsonl"),
    ];
    let mut calls: Vec<Value> = scripts
        .concat()
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["params"].clone())
        .collect();
    calls.extend([
        json!({ "name": "render_page", "arguments": { "inputFile": "contract.docx", "pageNumber": 1, "dpi": 18 } }),
        json!({ "name": "document_convert", "arguments": { "inputFile": "contract.docx", "outputFile": "copy.html" } }),
        json!({ "name": "list_files", "arguments": {} }),
        json!({ "name": "document_inspect", "arguments": { "inputFile": "contract.docx", "detail": "full", "view": "markup" } }),
        json!({ "name": "capabilities", "arguments": { "operations": ["deleteBlock"] } }),
        json!({ "name": "read_capability_resource", "arguments": { "uri": "draftagent://transforms" } }),
        json!({ "name": "document_undo", "arguments": { "file": "copy.html" } }),
    ]);
    let id = &server.ids("contract.docx")[1];
    let reviews = [
        ("read_document", json!({ "file": "contract.docx" })),
        ("read_selection", json!({})),
        ("read_page", json!({ "pageNumber": 1 })),
        ("read_pages", json!({ "from": 1, "to": 2 })),
        ("read_comments", json!({})),
        (
            "document_batch",
            json!({ "inputFiles": "contract.docx", "outputFile": "many/{name}.html", "combinedFile": "all.docx" }),
        ),
        (
            "find_text",
            json!({ "query": "the", "files": "contract.docx", "context": "row" }),
        ),
        ("read_changes", json!({})),
        ("find_text", json!({ "query": "the", "limit": 2 })),
        ("scroll", json!({ "paraId": id })),
        ("add_comment", json!({ "paraId": id, "text": "x" })),
        (
            "suggest_change",
            json!({ "paraId": id, "search": "Ltd", "replaceWith": "plc", "comment": "x" }),
        ),
        (
            "apply_formatting",
            json!({ "paraId": id, "marks": { "italic": true } }),
        ),
        (
            "set_paragraph_style",
            json!({ "paraId": id, "styleId": "Quote" }),
        ),
        ("reply_comment", json!({ "commentId": 1, "text": "x" })),
        ("resolve_comment", json!({ "commentId": 1 })),
    ];
    calls.extend(reviews.map(|(name, arguments)| json!({ "name": name, "arguments": arguments })));
    let tools = list(&mut server, "tools");
    for call in &calls {
        let tool = tools
            .iter()
            .find(|tool| tool["name"] == call["name"])
            .unwrap();
        assert_valid(
            &tool["responseSchema"],
            &server.call(call["name"].as_str().unwrap(), call["arguments"].clone()),
        );
    }
    assert!(
        tools
            .iter()
            .all(|tool| calls.iter().any(|call| call["name"] == tool["name"])),
        "a tool has no call here"
    );
}

#[test]
fn the_operations_page_is_generated_from_the_schemas() {
    let mut page = "# Operations\n\n<!-- Generated from schemas/operations by `UPDATE_DOCS=1 cargo test operations_page`. -->\n\n".to_owned();
    page += "The operations of `document_transform`. `?` marks an optional field, and the examples speak of `examples/contract.docx`. [Tools](tools.md) explains selectors, blocks, formats and tracking.\n";
    for operation in list(&mut Server::start(&[]), "operations") {
        let [name, description, fields, tracking] =
            ["op", "description", "fields", "tracking"].map(|key| operation[key].as_str().unwrap());
        write!(page, "\n## {name}\n\n{description}\n\nFields: `{fields}`. Tracking: {tracking}.\n\n```json\n{}\n```\n", operation["example"]).unwrap();
    }
    assert_is_page("operations.md", &page);
}

#[test]
fn the_warnings_page_is_generated_from_the_codes() {
    let mut page = "# Warnings\n\n<!-- Generated from src/warning.rs by `UPDATE_DOCS=1 cargo test warnings_page`. -->\n\n".to_owned();
    page += "A result has each kind once, with a count. Its message says where, and what to do.\n\n| code | meaning |\n|---|---|\n";
    let capabilities = Server::start(&[]).call("capabilities", json!({}));
    for (code, meaning) in capabilities["warnings"].as_object().unwrap() {
        writeln!(page, "| `{code}` | {} |", meaning.as_str().unwrap()).unwrap();
    }
    assert_is_page("warnings.md", &page);
}

/// With `UPDATE_DOCS` set, this writes the page.
fn assert_is_page(name: &str, page: &str) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap().replace('\r', "");
    assert!(written == page, "run UPDATE_DOCS=1 cargo test _page");
}
