//! Searching and editing many files in one call.

use serde_json::{Value, json};

use crate::support::{Docx, Server, call_line, p, table, warning_codes};

fn folder(options: &[&str]) -> Server {
    let server = Server::start(options);
    std::fs::create_dir_all(server.path("deals/old")).unwrap();
    server.put(
        "deals/a.docx",
        &Docx::new(&p("Irish law governs. Pay in 30 days.")).bytes(),
    );
    server.put(
        "deals/B.DOCX",
        &Docx::new(&(table(&["Governing law|Spain"]) + &p("End"))).bytes(),
    );
    server.put(
        "deals/old/c.docx",
        &Docx::new(&p("French law. Pay in 30 days.")).bytes(),
    );
    server.put("deals/torn.docx", b"PK torn");
    server.put("deals/~$a.docx", b"Word's lock");
    server
}

fn longer(inputs: &str, output: &str) -> Value {
    json!({ "inputFiles": inputs, "outputFile": output, "operations": [{ "op": "replaceText", "search": "30 days", "replaceWith": "60 days" }] })
}

fn counts(result: &Value) -> Value {
    json!([result["written"], result["unchanged"], result["failed"]])
}

#[test]
fn a_search_names_each_file_and_those_that_it_could_not_read() {
    let mut server = folder(&[]);
    let arguments = json!({ "files": "deals/**/*.docx", "query": "law", "context": "row" });
    let content = server.exchange(&call_line("find_text", arguments))["result"]["content"].clone();
    let hits: Vec<Value> = serde_json::from_str(content[0]["text"].as_str().unwrap()).unwrap();
    let mut found: Vec<String> = hits
        .iter()
        .map(|hit| format!("{} {}", hit["file"], hit["context"]).replace('"', ""))
        .collect();
    found.sort();
    assert_eq!(
        found,
        [
            "deals/B.DOCX Governing law | Spain",
            "deals/a.docx Irish law governs. Pay in 30 days.",
            "deals/old/c.docx French law. Pay in 30 days."
        ]
    );
    assert!(
        content[1]["text"]
            .as_str()
            .unwrap()
            .starts_with("deals/torn.docx was not searched")
    );
    let second = server.call(
        "find_text",
        json!({ "files": "deals/**/?.docx", "query": "law", "offset": 1, "limit": 1 }),
    );
    assert_eq!(
        [&second[0]["file"], &second[0]["nextOffset"]],
        [&hits[1]["file"], &json!(2)]
    );
    server.fail(
        "find_text",
        json!({ "files": "*.docx", "query": "law" }),
        "FILE_NOT_FOUND",
    );
    server.fail(
        "find_text",
        json!({ "files": "../*.docx", "query": "law" }),
        "INVALID_PATH",
    );
}

#[test]
fn one_file_that_fails_or_has_no_match_stops_no_other() {
    let mut server = folder(&[]);
    let mut arguments = longer("deals/**/*.docx", "out/{name}.docx");
    arguments["dryRun"] = json!(true);
    assert_eq!(
        counts(&server.call("document_batch", arguments)),
        json!([2, 1, 1])
    );
    assert!(!server.path("out").exists());
    assert_eq!(
        counts(&server.call(
            "document_batch",
            longer("deals/**/*.docx", "out/{name}.docx")
        )),
        json!([2, 1, 1])
    );
    assert_eq!(server.texts("out/c.docx"), ["French law. Pay in 60 days."]);
    assert_eq!(std::fs::read_dir(server.path("out")).unwrap().count(), 2);
}

#[test]
fn an_edit_in_place_can_be_undone_and_is_tracked_where_the_host_requires_it() {
    let mut server = folder(&["--require-tracking"]);
    let before = server.bytes("deals/old/c.docx");
    server.call(
        "document_batch",
        longer("deals/old/*.docx", "{folder}/{name}.docx"),
    );
    assert_eq!(
        server.markup("deals/old/c.docx"),
        ["French law. Pay in {--30--}{++60++} days."]
    );
    server.call("document_undo", json!({ "file": "deals/old/c.docx" }));
    assert_eq!(server.bytes("deals/old/c.docx"), before);
    let mut direct = longer("deals/old/*.docx", "out/{name}.docx");
    direct["track"] = json!(false);
    assert!(server.try_call("document_batch", direct).is_err());
}

#[test]
fn nobodys_file_is_replaced_and_a_read_only_server_has_no_batch() {
    let mut server = folder(&[]);
    let result = server.call("document_batch", longer("deals/old/c.docx", "deals/B.DOCX"));
    assert_eq!(result["results"][0]["error"]["code"], "OUTPUT_EXISTS");
    assert_eq!(
        server.call("document_batch", longer("deals/a.docx", "a.docx"))["results"][0]["counts"],
        json!([1])
    );
    let tools = folder(&["--read-only"]).request("tools/list", json!({}));
    assert!(
        tools.to_string().contains("find_text")
            && !tools.to_string().contains(r#""document_batch""#)
    );
}

#[test]
fn a_long_reply_lists_the_failures_and_counts_the_rest() {
    let mut server = Server::with_body(&p("{{name}}"));
    let mut records = vec![json!({ "name": "A" }); 600];
    records[599] = json!({ "name": { "first": "A" } });
    let result = server.call(
        "document_batch",
        json!({ "inputFiles": "in.docx", "records": records, "outputFile": "out/{index}.docx" }),
    );
    assert_eq!(counts(&result), json!([599, 0, 1]));
    assert_eq!(warning_codes(&result), ["RESULTS_SHORTENED"]);
    assert_eq!(
        result["results"].as_array().unwrap().last().unwrap()["record"],
        600
    );
}

#[test]
fn a_selector_that_finds_nothing_is_told_from_one_that_is_wrong() {
    let mut server = folder(&[]);
    for (target, wanted) in [
        (json!({ "text": "malformed data" }), [0, 1, 0]),
        (json!({ "text": "" }), [0, 0, 1]),
        (json!({ "text": "law", "label": "1" }), [0, 0, 1]),
    ] {
        let operations = json!([{ "op": "deleteBlock", "target": target }]);
        let result = server.call("document_batch", json!({ "inputFiles": "deals/a.docx", "outputFile": "out/{name}.docx", "operations": operations }));
        assert_eq!(counts(&result), json!(wanted), "{target}");
    }
}
