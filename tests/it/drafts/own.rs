//! With our own store.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::{ALL_TOOLSETS, create, listed};
use crate::examples::play;
use crate::support::{Server, call_line};

const FILE: &str = ".draftagent/drafts.sqlite";

/// A store as format version 1 has it. Every later version must read this.
const VERSION_1: &str = r#"PRAGMA application_id = 1148338535; PRAGMA user_version = 1;
    CREATE TABLE draft (id INTEGER PRIMARY KEY, uuid TEXT NOT NULL UNIQUE, tags TEXT NOT NULL, created REAL NOT NULL,
    modified REAL NOT NULL, flagged INTEGER NOT NULL DEFAULT 0, folder INTEGER NOT NULL, content TEXT NOT NULL) STRICT;
    INSERT INTO draft VALUES (1, 'A', '["to do"]', 0, 1.5, 1, 1, 'Kept')"#;

fn run_sql(server: &Server, sql: &str) {
    std::fs::create_dir_all(server.path(".draftagent")).unwrap();
    rusqlite::Connection::open(server.path(FILE))
        .unwrap()
        .execute_batch(sql)
        .unwrap();
}

#[test]
fn the_store_is_made_at_the_first_write_and_lasts() {
    let mut server = Server::start(&ALL_TOOLSETS);
    server.call("get_all_drafts", json!({}));
    server.fail(
        "append_to_draft",
        json!({ "uuid": "A", "text": "x" }),
        "DRAFT_NOT_FOUND",
    );
    assert!(!server.path(".draftagent").exists());
    let uuid = create(&mut server, json!("||clipboard|| is just text here"));
    server.restart();
    assert_eq!(
        server.call("get_draft", json!({ "uuid": uuid })),
        "||clipboard|| is just text here"
    );
}

#[test]
fn version_1_opens_and_a_later_or_foreign_file_is_left_alone() {
    let mut server = Server::start(&ALL_TOOLSETS);
    run_sql(&server, VERSION_1);
    let summary = json!({ "uuid": "A", "title": "Kept", "tags": ["to do"], "createdAt": "1970-01-01T00:00:00.000Z", "modifiedAt": "1970-01-01T00:00:01.500Z", "isFlagged": true, "isArchived": true, "isTrashed": false });
    assert_eq!(server.call("get_all_drafts", json!({})), json!([summary]));
    create(&mut server, json!("New"));
    for (sql, advice) in [
        ("PRAGMA user_version = 99", "Update"),
        ("PRAGMA application_id = 7", "another program"),
    ] {
        run_sql(&server, sql);
        let before = server.bytes(FILE);
        assert!(
            server
                .fail("create_draft", json!({ "text": "x" }), "INVALID_DOCUMENT")
                .contains(advice)
        );
        assert!(server.bytes(FILE) == before);
    }
}

#[test]
fn the_store_stays_in_the_workspace() {
    let (mut server, elsewhere) = (Server::start(&ALL_TOOLSETS), tempfile::tempdir().unwrap());
    std::os::unix::fs::symlink(elsewhere.path(), server.path(".draftagent")).unwrap();
    server.fail("create_draft", json!({ "text": "x" }), "INVALID_PATH");
    assert_eq!(elsewhere.path().read_dir().unwrap().count(), 0);
}

#[test]
fn two_servers_lose_none_of_each_others_lines() {
    let mut server = Server::start(&ALL_TOOLSETS);
    let uuid = create(&mut server, json!("Log"));
    let others = ["a", "b"].map(|line| {
        server
            .rival(call_line("append_to_draft", json!({ "uuid": uuid, "text": line })).repeat(100))
    });
    for other in others {
        assert!(
            !String::from_utf8(other.wait_with_output().unwrap().stdout)
                .unwrap()
                .contains("isError")
        );
    }
    assert_eq!(
        server
            .call("get_draft", json!({ "uuid": uuid }))
            .as_str()
            .unwrap()
            .lines()
            .count(),
        201
    );
}

#[test]
fn a_killed_server_loses_no_acknowledged_draft() {
    let (mut server, mut rng) = (Server::start(&ALL_TOOLSETS), fastrand::Rng::with_seed(7));
    for _ in 0..12 {
        let mut doomed =
            server.rival(call_line("create_draft", json!({ "text": "note" })).repeat(100));
        let mut replies = BufReader::new(doomed.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let first = replies.next();
        std::thread::sleep(std::time::Duration::from_micros(rng.u64(..5000)));
        doomed.kill().and_then(|()| doomed.wait()).unwrap();
        for reply in first.into_iter().chain(replies) {
            assert_eq!(
                server.call(
                    "get_draft",
                    json!({ "uuid": reply.split_once("created: ").unwrap().1[..36] })
                ),
                "note"
            );
        }
    }
}

#[test]
fn opening_and_searching_return_what_the_app_would_show() {
    let server = &mut Server::start(&ALL_TOOLSETS);
    create(
        server,
        json!({ "text": "# Plan\nbuy milk today", "tags": ["Home"] }),
    );
    create(server, json!("Plan B\ntoday, buy milk"));
    assert_eq!(
        server.call("open_draft", json!({ "title": "plan" })),
        "# Plan\nbuy milk today"
    );
    create(server, json!(format!("\n{}", "long ".repeat(60))));
    assert!(
        server
            .call("open_draft", json!({ "title": "Long long…" }))
            .is_string()
    );
    server.fail("open_draft", json!({ "title": "milk" }), "DRAFT_NOT_FOUND");
    assert_eq!(
        listed(
            server,
            "search_drafts",
            json!({ "query": "today milk" }),
            "title"
        ),
        json!(["Plan B", "# Plan"])
    );
    assert_eq!(
        listed(server, "search_drafts", json!({ "tag": "home" }), "title"),
        json!(["# Plan"])
    );
    assert_eq!(
        server.call("search_drafts", json!({ "folder": "flagged" })),
        json!([])
    );
}

#[test]
fn exports_are_named_after_the_note_and_replace_nothing() {
    let server = &mut Server::start(&ALL_TOOLSETS);
    let mut export = |action: &str| {
        server.call(
            "run_action",
            json!({ "action": action, "text": "# ../Q3: *plan*\n\nText" }),
        )["artifact"]["filename"]
            .clone()
    };
    assert_eq!(
        ["Export to Word", "Export to Word", "export to pdf"].map(&mut export),
        ["Q3 plan.docx", "Q3 plan 2.docx", "Q3 plan.pdf"]
    );
    for tool in ["run_action", "create_draft"] {
        assert!(
            server
                .fail(
                    tool,
                    json!({ "action": "Mail", "text": "x" }),
                    "INVALID_ARGUMENTS"
                )
                .contains("Export to PDF")
        );
    }
    assert_eq!(server.call("get_all_drafts", json!({})), json!([]));
    create(
        server,
        json!({ "text": "Memo", "action": "Export to Word" }),
    );
    assert_eq!(server.texts("Memo.docx")[0], "Memo");
}

#[test]
fn the_example_script_turns_a_note_into_documents() {
    let mut server = Server::start(&ALL_TOOLSETS);
    let results = play(&mut server, include_str!("../../../examples/drafts.jsonl"));
    assert!(
        results[2]["content"][0]["text"]
            .as_str()
            .unwrap()
            .contains("# Kick-off")
    );
    assert!(
        server
            .texts("out/kick-off.docx")
            .contains(&"Send the order form".to_owned())
    );
    assert!(server.bytes("out/kick-off.pdf").starts_with(b"%PDF"));
}

#[test]
fn two_servers_never_export_to_one_name() {
    let mut server = Server::start(&ALL_TOOLSETS);
    let line = call_line(
        "run_action",
        json!({ "action": "Export to Word", "text": "Minutes" }),
    );
    for rival in [(); 2].map(|()| server.rival(line.repeat(15))) {
        rival.wait_with_output().unwrap();
    }
    assert_eq!(
        server.call("list_files", json!({}))["files"]
            .as_array()
            .unwrap()
            .len(),
        30
    );
}
