//! With the Drafts app's store.

use serde_json::{Value, json};

use super::{create, listed};
use crate::support::drafts_app::App;
use crate::support::{Server, command};

fn tools(server: &mut Server) -> String {
    server.request("tools/list", json!({})).to_string()
}

#[test]
fn the_trash_is_folder_10000_and_hidden_rows_do_not_exist() {
    let app = App::start();
    app.insert(
        "ZCONTENT, ZFOLDER, ZHIDDEN, ZFLAGGED, ZMODIFIED_AT",
        "('I', 'note', 0, 0, 1, 3), ('T', 'note', 10000, NULL, 0, 2), ('H', 'note', 0, 1, 0, 1)",
    );
    let server = &mut app.server();
    assert_eq!(
        listed(server, "get_all_drafts", json!({}), "isTrashed"),
        json!([false, true])
    );
    assert_eq!(
        listed(
            server,
            "get_all_drafts",
            json!({ "folder": "trash" }),
            "uuid"
        ),
        json!(["T"])
    );
    assert_eq!(
        listed(
            server,
            "get_all_drafts",
            json!({ "flagged": false }),
            "uuid"
        ),
        json!(["T"])
    );
    assert_eq!(
        listed(
            server,
            "search_drafts_db",
            json!({ "query": "NOTE" }),
            "uuid"
        ),
        json!(["I", "T"])
    );
    server.fail("get_draft", json!({ "uuid": "H" }), "DRAFT_NOT_FOUND");
    server.fail(
        "append_to_draft",
        json!({ "uuid": "H", "text": "x" }),
        "DRAFT_NOT_FOUND",
    );
    assert!(app.tries().is_empty(), "reading, or a refusal, ran `open`");
}

#[test]
fn nulls_titles_and_times_are_read_as_the_app_means_them() {
    let app = App::start();
    app.insert("ZCONTENT, ZTITLE, ZCREATED_AT, ZMODIFIED_AT", "('A', NULL, NULL, NULL, NULL), ('B', '# Body' || char(13, 10) || 'more', '', 0, 803205000.25), ('C', 'text', 'Own title', 1, 1)");
    let server = &mut app.server();
    assert_eq!(
        listed(server, "get_all_drafts", json!({}), "title"),
        json!(["# Body", "Own title", ""])
    );
    assert_eq!(
        listed(server, "get_all_drafts", json!({}), "modifiedAt"),
        json!(["2026-06-15T08:30:00.250Z", "2001-01-01T00:00:01.000Z", null])
    );
    assert_eq!(
        listed(
            server,
            "search_drafts_db",
            json!({ "query": "own" }),
            "uuid"
        ),
        json!(["C"])
    );
    assert_eq!(server.call("get_draft", json!({ "uuid": "A" })), "");
}

#[test]
fn a_long_list_stops_and_says_how_to_go_on() {
    let app = App::start();
    app.insert(
        "ZCONTENT",
        &(0..5000)
            .map(|number| format!("('{number}', 'note')"))
            .collect::<Vec<_>>()
            .join(","),
    );
    let page = app.server().call("get_all_drafts", json!({}));
    let (count, last) = (
        page.as_array().unwrap().len(),
        page.as_array().unwrap().last().unwrap(),
    );
    assert!(page.to_string().len() < 41_000);
    assert_eq!(
        json!([last["nextOffset"], last["total"]]),
        json!([count, 5000])
    );
}

#[test]
fn the_log_is_seen_at_once_and_the_store_is_never_written() {
    let app = App::start();
    let (mut server, log) = (app.server(), app.file().with_extension("sqlite-wal"));
    assert_eq!(server.call("get_all_drafts", json!({})), json!([]));
    app.insert("ZCONTENT", "('A', 'just typed')");
    let stamps = || {
        [&app.file(), &log].map(|file| {
            file.metadata()
                .map(|found| (found.len(), found.modified().unwrap()))
                .unwrap()
        })
    };
    let before = stamps();
    assert_eq!(
        server.call("get_draft", json!({ "uuid": "A" })),
        "just typed"
    );
    drop(server);
    assert_eq!(stamps(), before);
}

#[test]
fn each_write_is_one_encoded_url_without_a_callback() {
    let app = App::start();
    app.insert("ZCONTENT", "('A', 'x')");
    let server = &mut app.server();
    create(
        server,
        json!({ "text": "a b+c&é~'\n", "tags": ["x y", "z"], "folder": "inbox" }),
    );
    server.call("append_to_draft", json!({ "uuid": "a", "text": "" }));
    assert_eq!(
        server.call("open_draft", json!({ "uuid": "A", "title": "T" })),
        "Open request sent to Drafts"
    );
    assert_eq!(
        server.call("run_action", json!({ "action": "Copy it", "text": "x" })),
        "Action request sent to Drafts"
    );
    assert_eq!(
        server.request("tools/call", json!({ "name": "search_drafts" }))["result"]["content"][0]["text"],
        "Search request sent to Drafts"
    );
    server.call(
        "search_drafts",
        json!({ "query": "q", "tag": "t", "folder": "flagged" }),
    );
    let expected = [
        "create?text=a%20b%2Bc%26%C3%A9~%27%0A&tag=x%20y&tag=z&folder=inbox",
        "append?uuid=A&text=",
        "open?uuid=A&title=T",
        "runAction?action=Copy%20it&text=x",
        "search?",
        "search?query=q&tag=t&folder=flagged",
    ];
    assert_eq!(app.urls(), expected);
    assert_eq!(app.tries(), ["1"; 6]);
}

#[test]
fn a_draft_that_arrives_by_sync_is_not_taken_for_ours() {
    let app = App::start();
    app.sync_during_next_request("INSERT INTO ZMANAGEDDRAFT (ZUUID, ZCONTENT, ZCREATED_AT, ZFOLDER) VALUES ('OTHER', 'theirs', 9e9, 0), ('OLD', 'ours', 5, 0), ('FILED', 'ours', 9e9, 1)");
    let uuid = create(&mut app.server(), json!("ours"));
    let last: String = app
        .store()
        .query_row(
            "SELECT ZUUID FROM ZMANAGEDDRAFT WHERE Z_PK = 4",
            [],
            |row| row.get(0),
        )
        .unwrap();
    assert_eq!(uuid, last);
}

#[test]
fn a_failing_open_is_tried_three_more_times() {
    for (failures, is_sent) in [(3, true), (4, false)] {
        let app = App::start();
        app.fail_first(failures);
        let result = app.server().try_call("search_drafts", json!({}));
        assert_eq!((app.tries().len(), result.is_ok()), (4, is_sent));
        assert!(result.err().is_none_or(|error| {
            error["message"]
                .as_str()
                .unwrap()
                .contains("no application knows")
        }));
    }
}

#[test]
fn an_unknown_action_is_refused_or_said_to_be_unchecked() {
    let app = App::start();
    let server = &mut app.server();
    let mut blocks = |action: &str| {
        server.request(
            "tools/call",
            json!({ "name": "run_action", "arguments": { "action": action, "text": "x" } }),
        )["result"]["content"]
            .clone()
    };
    assert!(
        blocks("Any")[1]["text"]
            .as_str()
            .unwrap()
            .contains("nothing ran")
    );
    let groups = r#"CREATE TABLE ZMANAGEDACTIONGROUP (ZHIDDEN INTEGER, ZACTIONDATA BLOB); INSERT INTO ZMANAGEDACTIONGROUP VALUES (0, CAST('[{"name":"Copy"},{}]' AS BLOB))"#;
    app.store().execute_batch(groups).unwrap();
    assert_eq!(blocks("Copy")[1], Value::Null);
    for tool in ["run_action", "create_draft"] {
        assert!(
            server
                .fail(
                    tool,
                    json!({ "action": "Cpy", "text": "x" }),
                    "INVALID_ARGUMENTS"
                )
                .contains("Copy")
        );
    }
    assert_eq!(app.urls().len(), 2);
}

#[test]
fn what_cannot_be_sent_safely_or_whole_is_not_sent() {
    let app = App::start();
    let server = &mut app.server();
    assert!(
        server
            .fail(
                "create_draft",
                json!({ "text": "a ||Clipboard|| b" }),
                "INVALID_ARGUMENTS"
            )
            .contains("clipboard")
    );
    assert!(
        server
            .fail(
                "create_draft",
                json!({ "text": "é".repeat(30_000) }),
                "LIMIT_EXCEEDED"
            )
            .contains("draftUrlBytes")
    );
    server.fail("open_draft", json!({}), "INVALID_ARGUMENTS");
    assert!(app.tries().is_empty());
}

#[test]
fn a_bad_store_says_what_to_do_and_a_note_is_still_sent() {
    let app = App::start();
    let other = app.file().with_file_name("other.sqlite");
    let mut server = Server::start_in(
        [
            app.environment(),
            vec![("DRAFTAGENT_DRAFTS_DATABASE", other.clone().into())],
        ]
        .concat(),
        &[],
    );
    assert!(
        server
            .fail("get_all_drafts", json!({}), "FILE_NOT_FOUND")
            .contains("DRAFTAGENT_DRAFTS_DATABASE")
    );
    assert_eq!(
        server.call("create_draft", json!({ "text": "kept" })),
        "Draft create request sent to Drafts; new uuid unavailable"
    );
    assert_eq!(app.urls(), ["create?text=kept"]);

    let store = rusqlite::Connection::open(&other).unwrap();
    store
        .execute_batch("CREATE TABLE ZMANAGEDDRAFT (Z_PK, ZUUID)")
        .unwrap();
    assert!(
        server
            .fail("get_all_drafts", json!({}), "INVALID_DOCUMENT")
            .contains("no such column: ZCONTENT")
    );
    store.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert!(
        server
            .fail("get_all_drafts", json!({}), "IO_ERROR")
            .contains("locked")
    );
    drop(store);
    std::fs::write(&other, "no database at all").unwrap();
    server.fail("get_all_drafts", json!({}), "INVALID_DOCUMENT");
    // Permissions do not stop root, but a loop of links stops anyone.
    std::fs::remove_file(&other)
        .and_then(|()| std::os::unix::fs::symlink(&other, &other))
        .unwrap();
    assert!(
        server
            .fail("get_all_drafts", json!({}), "IO_ERROR")
            .contains("Full Disk Access")
    );
}

#[test]
fn the_tools_show_where_the_app_is_and_need_no_folder() {
    let (app, home) = (App::start(), tempfile::tempdir().unwrap());
    app.insert("ZCONTENT", "('A', 'private')");
    let at_home = || Server::start_in(vec![("HOME", home.path().into())], &[]);
    assert!(!tools(&mut at_home()).contains("get_draft"));
    let group = home
        .path()
        .join("Library/Group Containers/GTFQ98J4YG.com.agiletortoise.Drafts");
    std::fs::create_dir_all(&group)
        .and_then(|()| std::os::unix::fs::symlink(app.file(), group.join("DraftStore.sqlite")))
        .unwrap();
    assert_eq!(
        at_home().call("get_draft", json!({ "uuid": "A" })),
        "private"
    );

    let alone = command()
        .envs(app.environment())
        .args([
            "call",
            "get_draft",
            r#"{"uuid":"A"}"#,
            "--toolsets",
            "drafts",
        ])
        .output()
        .unwrap();
    assert_eq!(alone.stdout, b"private\n");
    let read_only = tools(&mut Server::start_in(app.environment(), &["--read-only"]));
    assert!(
        read_only.contains(r#""get_draft""#)
            && !read_only.contains(r#""create_draft""#)
            && !read_only.contains(r#""run_action""#)
    );

    let mut hidden = Server::start_in(app.environment(), &["--toolsets", "documents"]);
    hidden.fail(
        "document_create",
        json!({ "draftUuid": "A", "outputFile": "a.docx" }),
        "INVALID_ARGUMENTS",
    );
    assert!(
        hidden.request("resources/read", json!({ "uri": "draft://uuid/A" }))["error"].is_object()
    );
}

#[test]
fn odd_rows_are_not_misread() {
    let app = App::start();
    app.insert(
        "ZCACHED_TAGS, ZCREATED_AT",
        "('A', 'ZZZaZZZbZZZ', '2026-06-15 08:30:00'), (NULL, '', 0)",
    );
    let all = app.server().call("get_all_drafts", json!({}));
    assert_eq!(
        json!([all[0]["tags"], all[0]["createdAt"], all[1]]),
        json!([["a", "b"], null, null])
    );
}
