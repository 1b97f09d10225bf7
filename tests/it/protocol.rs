//! JSON-RPC, the MCP revisions and the command line.

use std::process::Output;

use serde_json::{Value, json};

use crate::support::{Server, command, p};

fn stateless(version: &str) -> Value {
    json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} } })
}

#[test]
fn each_legacy_revision_gets_only_what_it_knows() {
    for (asked, agreed) in [
        ("2024-11-05", 0),
        ("2025-03-26", 1),
        ("2025-06-18", 2),
        ("2025-11-25", 3),
        ("1999-01-01", 3),
    ] {
        let mut server = Server::start(&[]);
        let opening =
            server.request("initialize", json!({ "protocolVersion": asked }))["result"].clone();
        assert_eq!(
            opening["protocolVersion"],
            ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"][agreed]
        );
        assert!(opening["instructions"].as_str().unwrap().chars().count() < 1500);
        server.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
        assert_eq!(server.request("ping", json!({}))["result"], json!({}));
        assert_eq!(
            server.request("tools/list", json!({}))["result"]["tools"][0]["annotations"]
                .is_object(),
            agreed >= 1
        );
        assert_eq!(server.request("tools/call", json!({ "name": "list_files" }))["result"]["structuredContent"].is_object(), agreed >= 2);
        assert_eq!(
            server
                .exchange(
                    r#"[{"jsonrpc":"2.0","id":1,"method":"ping"},{"jsonrpc":"2.0","method":"x"}]"#
                )
                .is_array(),
            agreed == 1
        );
        assert_eq!(
            server.request("resources/read", json!({ "uri": "x:y" }))["error"]["code"],
            -32002
        );
    }
}

#[test]
fn the_stateless_revision_is_chosen_for_each_request() {
    let mut server = Server::start(&[]);
    assert_eq!(
        server.request("server/discover", stateless("2026-07-28"))["result"]["supportedVersions"]
            [0],
        "2026-07-28"
    );
    let list = server.request("tools/list", stateless("2026-07-28"));
    assert_eq!(
        (&list["result"]["resultType"], &list["result"]["ttlMs"]),
        (&json!("complete"), &json!(0))
    );
    assert_eq!(
        server.request("subscriptions/listen", stateless("2026-07-28"))["method"],
        "notifications/subscriptions/acknowledged"
    );
    assert_eq!(
        server.request("tools/list", stateless("2099-01-01"))["error"]["code"],
        -32022
    );
    assert_eq!(
        server.request(
            "tools/list",
            json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": "2026-07-28" } })
        )["error"]["code"],
        -32602
    );
    assert!(server.request("tools/list", json!({}))["result"]["resultType"].is_null());
}

#[test]
fn a_bad_line_gets_its_error_and_the_next_is_served() {
    let mut server = Server::start(&["--limit", "lineBytes=200"]);
    for (line, code) in [
        ("{not json", -32700),
        ("7", -32600),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600),
        (r#"{"jsonrpc":"2.0","id":"a","method":"nope"}"#, -32601),
        (
            r#"{"jsonrpc":"2.0","id":0,"method":"tools/call","params":{"name":"nope"}}"#,
            -32602,
        ),
        (
            r#"{"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"cursor":"x"}}"#,
            -32602,
        ),
        (&"x".repeat(1000), -32600),
    ] {
        let error = &server.exchange(line)["error"];
        assert!(
            error["code"] == code && error["data"]["hint"].is_string(),
            "{line}: {error}"
        );
        server.send("\r");
        assert_eq!(
            server.exchange("\u{FEFF}{\"jsonrpc\":\"2.0\",\"id\":\"k\",\"method\":\"ping\"}\r")["id"],
            "k"
        );
    }
}

#[test]
fn arguments_are_read_as_hosts_send_them() {
    let mut server = Server::with_body(&p("a"));
    let operations = json!([{ "op": "insertBlocks", "target": null, "blocks": r#"[{"type":"paragraph","text":"[1]","styleId":null}]"# }]).to_string();
    server.call("document_transform", json!({ "inputFile": "in.docx", "document": null, "outputFile": "out.docx", "operations": operations }));
    assert_eq!(server.texts("out.docx"), ["a", "[1]"]);
    assert!(
        server
            .fail(
                "document_inspect",
                json!({ "inputfile": "in.docx" }),
                "INVALID_ARGUMENTS"
            )
            .contains("field is `inputFile`")
    );
    let hint = server.refuse(
        json!({ "op": "replaceText", "search": "a", "replace": "b" }),
        "INVALID_ARGUMENTS",
    );
    assert!(
        hint.contains("operations[0]")
            && hint.contains("field is `replaceWith`")
            && hint.contains("Example"),
        "{hint}"
    );
    assert!(
        server
            .refuse(json!({ "op": "replace_text" }), "INVALID_ARGUMENTS")
            .contains("replaceText")
    );
}

#[test]
fn the_command_line_exits_with_what_happened() {
    let server = Server::with_body(&p("a"));
    let run = |arguments: &[&str]| -> Output {
        command()
            .args(arguments)
            .env("DRAFTAGENT_DOCUMENTS_DIRECTORY", server.path(""))
            .output()
            .unwrap()
    };
    let listing: Value = serde_json::from_slice(&run(&["call", "list_files"]).stdout).unwrap();
    assert_eq!(listing["files"][0]["filename"], "in.docx");
    assert_eq!(
        run(&["call", "document_inspect", "{}"]).status.code(),
        Some(1)
    );
    for misuse in [
        &["call", "nope"][..],
        &["call", "list_files", "{"],
        &["--limit", "nope=1"],
        &["--documents", "missing"],
    ] {
        assert_eq!(run(misuse).status.code(), Some(2), "{misuse:?}");
    }
    let unset = command().output().unwrap();
    assert!(
        unset.status.code() == Some(2)
            && String::from_utf8_lossy(&unset.stderr).contains("--documents")
    );
    for (format, pointer) in [
        ("mcp", "/0/inputSchema"),
        ("openai", "/0/function/parameters"),
        ("anthropic", "/0/input_schema"),
    ] {
        let tools: Value = serde_json::from_slice(
            &command()
                .args(["tools", "--format", format])
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        assert_eq!(tools.pointer(pointer).unwrap()["type"], "object");
    }
}

#[test]
fn progress_comes_before_the_reply_and_only_when_asked_for() {
    let mut server = Server::with_body(&crate::support::p("One"));
    let calls = [
        (
            "document_convert",
            json!({ "inputFile": "in.docx", "outputFile": "a.pdf" }),
        ),
        (
            "document_compare",
            json!({ "originalFile": "in.docx", "revisedFile": "in.docx", "outputFile": "a.docx" }),
        ),
    ];
    for (name, arguments) in calls {
        let mut message = server.request(
            "tools/call",
            json!({ "name": name, "arguments": arguments, "_meta": { "progressToken": "t" } }),
        );
        let mut steps = Vec::new();
        while message["method"] == "notifications/progress" {
            assert_eq!(message["params"]["progressToken"], "t");
            steps.push(message["params"]["progress"].as_u64().unwrap());
            message = server.receive();
        }
        assert!(
            !steps.is_empty()
                && steps.is_sorted_by(|one, next| one < next)
                && message["result"].is_object()
        );
        server.call(name, arguments);
    }
}
