//! The Drafts tools: here, what holds for both stores.

mod app;
mod own;

use serde_json::{Value, json};

use crate::support::Server;
use crate::support::drafts_app::App;

const ALL_TOOLSETS: [&str; 2] = ["--toolsets", "documents,review,drafts"];

/// `settle` waits until what was sent is in the store.
fn on_both_stores(test: impl Fn(&mut Server, &dyn Fn())) {
    let app = App::start();
    test(&mut app.server(), &|| drop(app.urls()));
    test(&mut Server::start(&ALL_TOOLSETS), &|| ());
}

#[track_caller]
fn create(server: &mut Server, arguments: Value) -> String {
    let arguments = if arguments.is_string() {
        json!({ "text": arguments })
    } else {
        arguments
    };
    server
        .call("create_draft", arguments)
        .as_str()
        .unwrap()
        .strip_prefix("Draft created: ")
        .unwrap()
        .to_owned()
}

#[track_caller]
fn listed(server: &mut Server, tool: &str, arguments: Value, field: &str) -> Value {
    server
        .call(tool, arguments)
        .as_array()
        .unwrap()
        .iter()
        .map(|summary| summary[field].clone())
        .collect()
}

#[test]
fn a_draft_is_made_extended_and_read_back() {
    on_both_stores(|server, settle| {
        let text = "# Zoë's plan\n1 + 1 = 2 & 100% \"sure\" $(id) 🙂";
        let uuid = create(
            server,
            json!({ "text": text, "tags": ["to do", "a,b", "XYZ"], "folder": "archive" }),
        );
        assert_eq!(
            server.call("append_to_draft", json!({ "uuid": uuid, "text": "Last" })),
            "Append request sent to Drafts"
        );
        assert_eq!(
            server.call(
                "prepend_to_draft",
                json!({ "uuid": uuid.to_lowercase(), "text": "First" })
            ),
            "Prepend request sent to Drafts"
        );
        settle();
        assert_eq!(
            server.call("get_draft", json!({ "uuid": uuid })),
            format!("First\n{text}\nLast")
        );
        let summary = &server.call("get_all_drafts", json!({ "folder": "archive" }))[0];
        assert_eq!(
            Vec::from_iter(summary.as_object().unwrap().keys()),
            [
                "uuid",
                "title",
                "tags",
                "createdAt",
                "modifiedAt",
                "isFlagged",
                "isArchived",
                "isTrashed"
            ]
        );
        assert_eq!(
            json!([summary["title"], summary["tags"], summary["isArchived"]]),
            json!(["First", ["to do", "a,b", "XYZ"], true])
        );
        assert_eq!(
            server.call("get_all_drafts", json!({ "folder": "inbox" })),
            json!([])
        );
    });
}

#[test]
fn search_ignores_case_and_has_no_wildcards() {
    on_both_stores(|server, _| {
        for text in [
            "100% done",
            "1000 done",
            "a_b",
            "axb",
            "ÉCOLE Straße",
            "ΟΔΌΣ Москва",
            "Cafe\u{301} İzmir",
            "it's \"so\" \\ .*",
        ] {
            create(server, json!(text));
        }
        let cases = [
            ("0%", "100% done"),
            ("a_b", "a_b"),
            ("CAFÉ izmir", "Cafe\u{301} İzmir"),
            ("e\u{301}cole straSse", "ÉCOLE Straße"),
            ("école STRASSE", "ÉCOLE Straße"),
            ("οδός москВА", "ΟΔΌΣ Москва"),
            ("'s \"so\" \\", "it's \"so\" \\ .*"),
            (".*", "it's \"so\" \\ .*"),
        ];
        for (query, title) in cases {
            assert_eq!(
                listed(
                    server,
                    "search_drafts_db",
                    json!({ "query": query }),
                    "title"
                ),
                json!([title])
            );
        }
        assert_eq!(
            server.call("search_drafts_db", json!({ "query": "' OR 1=1 --" })),
            json!([])
        );
    });
}

#[test]
fn lists_are_paged_with_the_latest_first_and_titles_are_short() {
    on_both_stores(|server, _| {
        assert_eq!(
            server.request("tools/call", json!({ "name": "get_all_drafts" }))["result"]["content"]
                [0]["text"],
            "[]"
        );
        for text in ["one", "two", "three", &"é".repeat(5000)] {
            create(server, json!(text));
        }
        let page = server.call("get_all_drafts", json!({ "offset": 1, "limit": 2 }));
        assert_eq!(
            json!([
                page[0]["title"],
                page[1]["title"],
                page[1]["nextOffset"],
                page[1]["total"]
            ]),
            json!(["three", "two", 3, 4])
        );
        let all = server.call("get_all_drafts", json!({ "folder": null }));
        assert_eq!(all[0]["title"], "é".repeat(200) + "…");
        assert!(all[3].get("nextOffset").is_none());
    });
}

#[test]
fn a_long_draft_is_read_in_parts() {
    on_both_stores(|server, _| {
        let uuid = create(server, json!("x".repeat(40_000) + "end"));
        assert!(
            server
                .call("get_draft", json!({ "uuid": uuid }))
                .as_str()
                .unwrap()
                .ends_with("offset: 40000 for more.]")
        );
        assert_eq!(
            server.call("get_draft", json!({ "uuid": uuid, "offset": 40_000 })),
            "end"
        );
    });
}

#[test]
fn an_unknown_uuid_is_not_found() {
    on_both_stores(|server, _| {
        create(server, json!("Some draft"));
        let uuid = "' OR '1'='1";
        for tool in ["get_draft", "open_draft"] {
            server.fail(tool, json!({ "uuid": uuid }), "DRAFT_NOT_FOUND");
        }
        for tool in ["append_to_draft", "prepend_to_draft"] {
            server.fail(
                tool,
                json!({ "uuid": uuid, "text": "x" }),
                "DRAFT_NOT_FOUND",
            );
        }
        server.fail(
            "document_create",
            json!({ "draftUuid": uuid, "outputFile": "a.docx" }),
            "DRAFT_NOT_FOUND",
        );
        server.fail("open_draft", json!({ "title": "" }), "INVALID_ARGUMENTS");
        server.fail(
            "create_draft",
            json!({ "text": "x", "folder": "trash" }),
            "INVALID_ARGUMENTS",
        );
    });
}

#[test]
fn a_draft_is_a_resource_and_becomes_a_document() {
    on_both_stores(|server, _| {
        let uuid = create(server, json!("# Plan\n\nmilk\neggs"));
        assert_eq!(
            server.request("resources/templates/list", json!({}))["result"]["resourceTemplates"][0]
                ["uriTemplate"],
            "draft://uuid/{uuid}"
        );
        let uri = format!("draft://uuid/{uuid}");
        assert_eq!(
            server.request("resources/read", json!({ "uri": uri }))["result"]["contents"],
            json!([{ "uri": uri, "mimeType": "text/plain", "text": "# Plan\n\nmilk\neggs" }])
        );
        assert_eq!(
            server.request("resources/read", json!({ "uri": "draft://uuid/none" }))["error"]["code"],
            -32002
        );
        server.call(
            "document_create",
            json!({ "draftUuid": uuid, "outputFile": "plan.docx" }),
        );
        assert_eq!(server.texts("plan.docx")[..2], ["Plan", "milk\neggs"]);
    });
}
