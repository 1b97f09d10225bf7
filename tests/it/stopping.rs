//! Pings, cancellations and the limit on a call's time.

use serde_json::{Value, json};

use crate::support::{Docx, Server, p};

/// The pattern reads to the end of the paragraph for each match, so this takes far longer than any test waits.
fn endless(server: &mut Server) -> Value {
    server.put("long.docx", &Docx::new(&p(&"a".repeat(1_000_000))).bytes());
    let operation =
        json!({ "op": "replaceText", "search": r".*\d|\w", "replaceWith": "b", "regex": true });
    json!({ "inputFile": "long.docx", "outputFile": "out.docx", "operations": [operation] })
}

fn send(server: &mut Server, mut message: Value) {
    message["jsonrpc"] = json!("2.0");
    server.send(message.to_string());
}

fn call(server: &mut Server, id: Value, tool: &str, arguments: Value) {
    send(
        server,
        json!({ "id": id, "method": "tools/call", "params": { "name": tool, "arguments": arguments } }),
    );
}

fn cancel(server: &mut Server, id: Value) {
    send(
        server,
        json!({ "method": "notifications/cancelled", "params": { "requestId": id } }),
    );
}

#[test]
fn a_ping_is_answered_during_a_call_and_cancelled_calls_write_nothing() {
    let mut server = Server::start(&[]);
    let arguments = endless(&mut server);
    call(&mut server, json!(1), "document_transform", arguments);
    call(
        &mut server,
        json!("1"),
        "document_create",
        json!({ "outputFile": "kept.docx", "markdown": "x" }),
    );
    call(
        &mut server,
        json!(2),
        "document_create",
        json!({ "outputFile": "dropped.docx", "markdown": "x" }),
    );
    assert_eq!(
        server.exchange(r#"{"jsonrpc":"2.0","id":3,"method":"ping"}"#),
        json!({ "jsonrpc": "2.0", "id": 3, "result": {} })
    );
    std::thread::sleep(std::time::Duration::from_millis(300));
    [json!(99), json!(2), json!(1)]
        .into_iter()
        .for_each(|id| cancel(&mut server, id));
    assert_eq!(server.receive()["id"], "1");
    let files = server.call("list_files", json!({}))["files"].clone();
    assert_eq!(
        [&files[0]["filename"], &files[1]["filename"], &files[2]],
        [&json!("kept.docx"), &json!("long.docx"), &Value::Null]
    );
}

#[test]
fn a_call_that_runs_out_of_time_names_the_limit_and_the_server_goes_on() {
    let mut server = Server::start(&["--limit", "callSeconds=1"]);
    let arguments = endless(&mut server);
    assert!(
        server
            .fail("document_transform", arguments, "LIMIT_EXCEEDED")
            .contains("callSeconds of 1")
    );
    assert!(!server.path("out.docx").exists());
    server.call("list_files", json!({}));
}

#[cfg(unix)]
#[test]
fn cancelling_ends_a_custom_tools_program() {
    let folder = tempfile::tempdir().unwrap();
    let tools = json!([{ "name": "wait", "description": "Waits.", "inputSchema": { "type": "object" }, "command": ["sh", "-c", "touch begun; sleep 600"], "timeoutSeconds": 600 }]);
    let file = folder.path().join("tools.json");
    std::fs::write(&file, tools.to_string()).unwrap();
    let mut server = Server::start(&["--custom-tools", file.to_str().unwrap()]);
    call(&mut server, json!(7), "wait", json!({}));
    while !server.path("begun").exists() {
        std::thread::yield_now();
    }
    cancel(&mut server, json!(7));
    assert_eq!(
        server.call("list_files", json!({}))["files"][0]["filename"],
        "begun"
    );
}

#[test]
fn a_batch_that_runs_out_of_time_says_what_it_wrote() {
    let mut server = Server::start(&["--limit", "callSeconds=2"]);
    let operations = endless(&mut server)["operations"].clone();
    server.put("brief.docx", &Docx::new(&p("a")).bytes());
    let result = server.call("document_batch", json!({ "inputFiles": "*.docx", "outputFile": "out/{name}.docx", "operations": operations }));
    assert_eq!(result["results"][1]["error"]["code"], "LIMIT_EXCEEDED");
    assert_eq!(server.texts("out/brief.docx"), ["b"]);
    assert!(!server.path("out/long.docx").exists());
}
