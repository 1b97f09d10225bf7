//! The workspace: paths, writes, handles and bad files.

use serde_json::{Value, json};

use crate::support::docx::parts;
use crate::support::{Docx, Server, p, warning_codes};

fn append(text: &str) -> Value {
    json!([{ "op": "appendParagraph", "text": text }])
}

fn piped(server: &mut Server, text: &str) -> Value {
    server.call(
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": append(text) }),
    )
}

#[test]
fn no_path_leaves_the_workspace() {
    let mut server = Server::with_body(&p("a"));
    let mut paths = vec!["/tmp/a.docx", "../a.docx", r"x\..\..\a.docx", r"C:\a.docx"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(".", server.path("link")).unwrap();
        paths.push("link/in.docx");
    }
    for path in paths {
        server.fail(
            "document_inspect",
            json!({ "inputFile": path }),
            "INVALID_PATH",
        );
        server.fail(
            "document_convert",
            json!({ "inputFile": "in.docx", "outputFile": path }),
            "INVALID_PATH",
        );
        server.fail("list_files", json!({ "directory": path }), "INVALID_PATH");
    }
    server.fail(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "a.pdf", "format": "html" }),
        "INVALID_PATH",
    );
    assert!(
        server
            .fail(
                "document_inspect",
                json!({ "inputFile": "inn.docx" }),
                "FILE_NOT_FOUND"
            )
            .contains("in.docx")
    );
}

#[test]
fn a_bad_file_is_refused_by_its_cause() {
    let mut server = Server::start(&[]);
    let good = Docx::new(&p("a"));
    let stream: Vec<u8> = "EncryptedPackage"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let types = parts(&good.bytes())["[Content_Types].xml"]
        .replace("wordprocessingml.document", "spreadsheetml.sheet");
    for (bytes, cause) in [
        ([&b"\xD0\xCF\x11\xE0"[..], &stream].concat(), "password"),
        (b"\xD0\xCF\x11\xE0".to_vec(), ".doc"),
        (good.bytes()[..300].to_vec(), "truncated"),
        (b"plain text".to_vec(), "not a Word document"),
        (
            good.clone().raw("[Content_Types].xml", types).bytes(),
            "spreadsheet",
        ),
        (Docx::new("<w:p>").bytes(), "word/document.xml: malformed"),
    ] {
        server.put("bad.docx", &bytes);
        let text = server.fail(
            "document_inspect",
            json!({ "inputFile": "bad.docx" }),
            "INVALID_DOCUMENT",
        );
        assert!(text.contains(cause), "{text}");
    }
}

#[test]
fn each_limit_can_be_set_and_names_itself() {
    for limit in [
        "zipEntries",
        "zipEntryBytes",
        "zipTotalBytes",
        "xmlDepth",
        "xmlAttributes",
    ] {
        let mut server = Server::start(&["--limit", &format!("{limit}=2")]);
        server.put("in.docx", &Docx::new(&p("a")).bytes());
        assert!(
            server
                .fail(
                    "document_inspect",
                    json!({ "inputFile": "in.docx" }),
                    "LIMIT_EXCEEDED"
                )
                .contains(&format!("{limit} of 2"))
        );
        assert_eq!(server.call("capabilities", json!({}))["limits"][limit], 2);
    }
}

#[test]
fn files_are_listed_in_order_without_locks() {
    let mut server = Server::start(&[]);
    ["b.DOCX", "a/ü z.docx", "a.txt", "~$b.docx"]
        .iter()
        .for_each(|name| server.put(name, b"x"));
    let mut names = |arguments: Value| -> Vec<Value> {
        server.call("list_files", arguments)["files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|file| file["filename"].clone())
            .collect()
    };
    assert_eq!(names(json!({})), ["a.txt", "b.DOCX"]);
    assert_eq!(
        names(json!({ "recursive": true, "extension": ".docx" })),
        ["a/ü z.docx", "b.DOCX"]
    );
    assert_eq!(
        server.call("list_files", json!({ "limit": 1 }))["nextOffset"],
        1
    );
}

#[test]
fn a_handle_advances_and_old_ones_go_stale() {
    let mut server = Server::with_body(&p("a"));
    let first =
        server.call("document_inspect", json!({ "inputFile": "in.docx" }))["document"].clone();
    let failing = json!([append("x")[0], { "op": "deleteBlock", "target": "/body/p[9]" }]);
    server.fail(
        "document_transform",
        json!({ "document": first, "outputFile": "in.docx", "operations": failing }),
        "INVALID_TARGET",
    );
    let dry = server.call(
        "document_transform",
        json!({ "document": first, "dryRun": true, "operations": append("x") }),
    );
    assert_eq!(
        (&dry["document"], &dry["paragraphs"][1]["text"]),
        (&first, &json!("{++x++}"))
    );
    let second = server.call(
        "document_transform",
        json!({ "document": first, "outputFile": "out.docx", "operations": append("b") }),
    )["document"]
        .clone();
    assert_eq!(
        (&second["documentId"], &second["revision"]),
        (&first["documentId"], &json!(1))
    );
    assert_eq!(
        (
            server.texts("in.docx").len(),
            server.texts("out.docx").len()
        ),
        (1, 2)
    );
    server.fail(
        "document_inspect",
        json!({ "document": first }),
        "STALE_REVISION",
    );
    server.put("out.docx", &Docx::new(&p("theirs")).bytes());
    server.fail(
        "document_inspect",
        json!({ "document": second }),
        "STALE_REVISION",
    );
    assert_eq!(server.texts("out.docx"), ["theirs"]);
}

#[test]
fn piped_calls_build_on_each_other_even_when_memory_is_short() {
    let mut server = Server::start(&["--limit", "cacheBytes=1"]);
    server.put("in.docx", &Docx::new(&p("a")).bytes());
    assert!(piped(&mut server, "b")["continuedFrom"].is_null());
    assert_eq!(server.texts("in.docx"), ["a"]);
    assert_eq!(piped(&mut server, "c")["continuedFrom"], 1);
    assert_eq!(server.texts("out.docx"), ["a", "b", "c"]);
    server.transform("in.docx", "out.docx", false, append("fresh"));
    assert_eq!(server.texts("out.docx"), ["a", "fresh"]);
    server.put("in.docx", &Docx::new(&p("new")).bytes());
    let next =
        json!({ "inputFile": "in.docx", "outputFile": "out.docx", "operations": append("d") });
    server.fail("document_transform", next, "OUTPUT_EXISTS");
}

#[test]
fn a_write_makes_folders_and_keeps_permissions() {
    let mut server = Server::with_body(&p("a"));
    let artifact =
        &server.transform("in.docx", r"new\deep/out.docx", false, append("b"))["artifact"];
    assert_eq!(
        (&artifact["filename"], &artifact["replaced"]),
        (&json!("new/deep/out.docx"), &json!(false))
    );
    #[cfg(unix)]
    std::fs::set_permissions(
        server.path("in.docx"),
        std::os::unix::fs::PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    let permissions = |server: &Server| {
        std::fs::metadata(server.path("in.docx"))
            .unwrap()
            .permissions()
    };
    let before = permissions(&server);
    server.transform("in.docx", "in.docx", false, append("b"));
    assert_eq!(
        (
            permissions(&server),
            std::fs::read_dir(server.path("")).unwrap().count()
        ),
        (before, 3)
    );
}

#[test]
fn the_extension_decides_the_kind_of_word_file() {
    let mut server = Server::start(&[]);
    server.put(
        "in.docm",
        &Docx::new(&p("a"))
            .related("vba", "vbaProject", "vbaProject.bin")
            .raw("word/vbaProject.bin", "code")
            .bytes(),
    );
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docm", "outputFile": "same.DOCM" }),
    );
    assert_eq!(
        parts(&server.bytes("same.DOCM")),
        parts(&server.bytes("in.docm"))
    );
    assert_eq!(
        warning_codes(&server.call(
            "document_convert",
            json!({ "inputFile": "in.docm", "outputFile": "out.dotx" })
        )),
        ["MACROS_DROPPED"]
    );
    let written = format!("{:?}", parts(&server.bytes("out.dotx")));
    assert!(written.contains("template.main+xml") && !written.contains("vbaProject"));
}

#[test]
fn tracking_follows_the_documents_setting_and_a_fixed_clock_gives_the_same_bytes() {
    let outputs = [(); 2].map(|()| {
        let mut server = Server::with(Docx::new(&p("a")).part("settings", "<w:trackRevisions/>"));
        assert_eq!(piped(&mut server, "b")["tracked"], true);
        server.bytes("out.docx")
    });
    assert_eq!(outputs[0], outputs[1]);
    assert!(
        parts(&outputs[0])["word/document.xml"]
            .contains(r#"w:author="DraftAgent" w:date="2023-11-14T22:13:20Z""#)
    );
}

#[test]
fn a_strict_file_stays_strict() {
    let strict = "http://purl.oclc.org/ooxml/wordprocessingml/main";
    let xml = format!(
        "<x:document xmlns:x='{strict}'><x:body><x:p><x:r><x:t>a</x:t></x:r></x:p></x:body></x:document>"
    );
    let mut server = Server::with(Docx::new("").raw("word/document.xml", xml));
    server.edit(json!({ "op": "insertBlocks", "blocks": [{ "type": "paragraph", "text": "b", "styleId": "Quote", "format": { "indentLeft": 1 } }] }));
    let written = server.part("tracked.docx", "word/document.xml")
        + &server.part("tracked.docx", "word/styles.xml");
    assert!(
        written.contains(r#"<x:ind x:start="20"/>"#) && !written.contains("wordprocessingml/2006"),
        "{written}"
    );
}

#[test]
fn edits_that_went_to_another_file_are_not_continued() {
    let mut server = Server::with_body(&p("a"));
    let handle = piped(&mut server, "b")["document"].clone();
    server.call("document_transform", json!({ "document": handle, "outputFile": "other.docx", "operations": append("elsewhere") }));
    piped(&mut server, "c");
    assert_eq!(server.texts("out.docx"), ["a", "b", "c"]);
}

#[test]
fn a_flat_listing_names_the_folders_that_it_leaves_out() {
    let mut server = Server::start(&[]);
    for folder in ["b", "a", ".hidden"] {
        std::fs::create_dir(server.path(folder)).unwrap();
    }
    assert_eq!(
        server.call("list_files", json!({}))["folders"],
        json!(["a", "b"])
    );
    assert!(server.call("list_files", json!({ "recursive": true }))["folders"].is_null());
}
