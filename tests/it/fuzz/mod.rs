//! Whatever comes in, the server answers: no panic, hang or stack overflow.
//!
//! Each case follows from its seed. `FUZZ_SECONDS` runs each test for that long, from the seed `FUZZ_FROM`, and
//! `FUZZ_DOCUMENTS` names a folder of more files to mutate.

mod mutations;
mod pictures;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::docx::{bookmarked, clause, field};
use crate::support::random::{assert_no_failures, document, operation};
use crate::support::{Docx, Server, p, r};
use mutations::{mutate_bytes, mutate_json, mutate_package, pick};

const SAMPLE: &[u8] = include_bytes!("../../../examples/contract.docx");
const HANG: Duration = Duration::from_secs(90);

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|number| number.parse().unwrap())
}

/// A failing case's `in.docx` is kept in cargo's folder for temporary files.
fn fuzz(name: &str, cases: u64, case: impl Fn(&mut Server, &mut Rng)) {
    let (mut server, mut failures, began) = (Server::start(&[]), Vec::new(), Instant::now());
    let first = setting("FUZZ_FROM").unwrap_or(0);
    let goes_on = |seed: &u64| {
        setting("FUZZ_SECONDS").map_or(*seed < first + cases, |seconds| {
            began.elapsed().as_secs() < seconds
        })
    };
    let last = (first..).take_while(goes_on).inspect(|seed| {
        let ((running, ended), process) =
            (channel::<()>(), Pid::from_raw(server.id() as i32).unwrap());
        std::thread::spawn(move || {
            (ended.recv_timeout(HANG) == Err(RecvTimeoutError::Timeout))
                .then(|| kill_process(process, Signal::KILL))
        });
        let started = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            case(&mut server, &mut Rng::with_seed(*seed))
        }));
        drop(running);
        if outcome.is_err() {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{seed}.docx"));
            failures.push(format!(
                "seed {seed}, after {:?}: {:?}",
                started.elapsed(),
                std::fs::copy(server.path("in.docx"), &kept).map(|_| kept)
            ));
            server.restart();
        }
    });
    println!("{name}: {} cases", last.count());
    assert_no_failures(failures.into_iter());
}

fn survive(server: &mut Server, tool: &str, arguments: Value) -> Option<Value> {
    let result = server.try_call(tool, arguments.clone());
    assert!(
        result
            .as_ref()
            .err()
            .is_none_or(|error| error["code"] != "INTERNAL_ERROR"),
        "{tool} {arguments}: {result:?}"
    );
    result.ok()
}

fn transform(server: &mut Server, rng: &mut Rng, operation: Value) {
    survive(
        server,
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "out.docx", "track": rng.bool(), "operations": [operation] }),
    );
}

fn paragraphs(server: &mut Server) -> Option<Vec<Value>> {
    let listed = survive(
        server,
        "document_inspect",
        json!({ "inputFile": "in.docx", "detail": "full", "filter": { "kinds": ["paragraph"] } }),
    )?;
    listed["elements"]
        .as_array()
        .cloned()
        .filter(|found| !found.is_empty())
}

fn render(server: &mut Server, rng: &mut Rng) {
    let (view, (file, layout)) = (
        pick(rng, &["final", "original", "markup"]),
        pick(
            rng,
            &[
                ("a.html", None),
                ("a.pdf", Some("pages")),
                ("a.pdf", Some("pages")),
                ("a.pdf", Some("flow")),
            ],
        ),
    );
    let standard =
        pick(rng, &[None, None, Some("pdfa"), Some("pdfua")]).filter(|_| layout == Some("pages"));
    survive(
        server,
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": file, "view": view, "layout": layout, "standard": standard }),
    );
    survive(
        server,
        "render_page",
        json!({ "inputFile": "in.docx", "pageNumber": 1, "dpi": 18, "view": view }),
    );
}

#[test]
fn lines() {
    let scripts = [
        include_str!("../../../examples/redline.jsonl"),
        include_str!("../../../examples/create.jsonl"),
        include_str!("../../../examples/fill.jsonl"),
    ]
    .concat();
    let mut models: Vec<Value> = scripts
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    for method in [
        "initialize",
        "ping",
        "tools/list",
        "resources/read",
        "server/discover",
        "subscriptions/listen",
        "notifications/cancelled",
    ] {
        let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}, "progressToken": 1 });
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": { "protocolVersion": "2025-03-26", "uri": "draftagent://transforms", "_meta": meta } });
        models.extend([json!([request]), request]);
    }
    fuzz("lines", 300, |server, rng| {
        server.put("contract.docx", SAMPLE);
        let mut request = pick(rng, &models);
        (0..rng.u8(..3)).for_each(|_| mutate_json(rng, &mut request));
        let mut line = request.to_string().into_bytes();
        (0..rng.u8(..4).saturating_sub(1)).for_each(|_| mutate_bytes(rng, &mut line));
        server.send(line);
        server.send(r#"{"jsonrpc":"2.0","id":"last","method":"ping"}"#);
        for reply in
            std::iter::repeat_with(|| server.receive()).take_while(|reply| reply["id"] != "last")
        {
            assert!(
                !reply.to_string().contains("the server failed"),
                "{request}: {reply}"
            );
        }
    });
}

#[test]
fn selectors_and_arguments() {
    let catalog = Server::start(&[]).call("capabilities", json!({}));
    let examples: Vec<Value> = catalog["operations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|operation| operation["example"].clone())
        .collect();
    fuzz("arguments", 60, |server, rng| {
        server.put(
            "in.docx",
            &if rng.bool() {
                SAMPLE.to_vec()
            } else {
                document(rng.u64(..)).bytes()
            },
        );
        let paragraphs = paragraphs(server).unwrap();
        for _ in 0..8 {
            let mut edit = if rng.bool() {
                pick(rng, &examples)
            } else {
                operation(rng, &paragraphs)
            };
            (0..rng.u8(..3)).for_each(|_| mutate_json(rng, &mut edit));
            transform(server, rng, edit);
        }
        let paragraph = pick(rng, &paragraphs);
        let (id, text) = (&paragraph["id"], &paragraph["text"]);
        let (tool, mut arguments) = pick(
            rng,
            &[
                (
                    "suggest_change",
                    json!({ "paraId": id, "search": text, "replaceWith": "new", "comment": "why" }),
                ),
                (
                    "apply_formatting",
                    json!({ "paraId": id, "search": text, "marks": { "fontSize": 9, "color": { "rgb": "FF0000" } } }),
                ),
                (
                    "add_comment",
                    json!({ "paraId": id, "search": text, "text": "why" }),
                ),
                ("scroll", json!({ "paraId": id, "search": text })),
                (
                    "find_text",
                    json!({ "query": text, "regex": true, "offset": 0, "limit": 1 }),
                ),
                ("read_document", json!({ "fromIndex": 0, "toIndex": 1 })),
                ("read_pages", json!({ "from": 1, "to": 1 })),
                (
                    "document_inspect",
                    json!({ "inputFile": "in.docx", "detail": "text", "offset": 0, "limit": 1, "filter": { "pathPrefix": paragraph["path"] } }),
                ),
            ],
        );
        (0..rng.u8(..3)).for_each(|_| mutate_json(rng, &mut arguments));
        survive(server, tool, arguments);
        survive(server, "read_selection", json!({}));
    });
}

#[test]
fn field_codes() {
    const NAMES: &str = "REF PAGEREF NOTEREF SEQ TOC STYLEREF PAGE NUMPAGES HYPERLINK SYMBOL FORMTEXT FORMCHECKBOX EQ DATE IF LISTNUM";
    const WORDS: &str = r#"a b é " "1-3" "9-0" "x,1,é" \h \r \n \w \t \o \c \s \l \f \u \p \* \# \@ \ roman ALPHABETIC CardText DollarText Caps 0 -1 4000 9223372036854775807"#;
    fuzz("fields", 40, |server, rng| {
        let mut fielded = || {
            let [names, words] = [NAMES, WORDS].map(|all| all.split(' ').collect::<Vec<_>>());
            let code: Vec<&str> = [pick(rng, &names)]
                .into_iter()
                .chain((0..6).map(|_| pick(rng, &words)))
                .collect();
            let whole = field(
                &code[..rng.usize(1..7)].join(pick(rng, &[" ", " ", ""])),
                "é1",
            );
            let [role, other] = [(); 2].map(|()| pick(rng, &["begin", "separate", "end"]));
            let broken = whole.replacen(role, other, usize::from(rng.u8(..8) == 0));
            broken.replace(
                &r("é1"),
                &pick(
                    rng,
                    &[
                        r("é1"),
                        String::new(),
                        whole,
                        "</w:p><w:p>".into(),
                        bookmarked("b", &r("é")),
                    ],
                ),
            )
        };
        let heading = clause(0, "é")
            .replace("</w:numPr>", r#"</w:numPr><w:outlineLvl w:val="0"/>"#)
            .replace(&r("é"), &bookmarked("a", &(r("é") + &fielded())));
        let body: String = (0..5).map(|_| p(&(fielded() + &r(" é")))).collect();
        server.put(
            "in.docx",
            &Docx::new(&(heading + &body))
                .numbered()
                .headed(&p(&fielded()))
                .bytes(),
        );
        for edit in [
            json!({ "op": "updateFields" }),
            json!({ "op": "replaceText", "search": "1 é", "replaceWith": "x" }),
            json!({ "op": "updateFields" }),
        ] {
            transform(server, rng, edit);
        }
        survive(
            server,
            "document_compare",
            json!({ "originalFile": "in.docx", "revisedFile": "out.docx", "outputFile": "both.docx" }),
        );
        render(server, rng);
    });
}

fn more_documents() -> Vec<PathBuf> {
    std::env::var_os("FUZZ_DOCUMENTS").map_or(Vec::new(), |folder| word_files(folder.as_ref()))
}

fn word_files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    entries.sort();
    let is_wanted = |file: &PathBuf| {
        file.extension()
            .is_some_and(|extension| extension == "docx")
            && file.metadata().unwrap().len() < 100_000
    };
    entries
        .into_iter()
        .flat_map(|entry| {
            if entry.is_dir() {
                word_files(&entry)
            } else {
                Vec::from_iter(Some(entry).filter(is_wanted))
            }
        })
        .collect()
}

#[test]
fn packages() {
    let files = more_documents();
    fuzz("packages", 40, |server, rng| {
        let model = match rng.u8(..if files.is_empty() { 2 } else { 12 }) {
            0 => SAMPLE.to_vec(),
            1 => document(rng.u64(..)).bytes(),
            _ => std::fs::read(pick(rng, &files)).unwrap(),
        };
        server.put("model.docx", &model);
        server.put("in.docx", &mutate_package(rng, model));
        let Some(paragraphs) = paragraphs(server) else {
            return;
        };
        survive(
            server,
            pick(rng, &["read_document", "read_changes", "read_comments"]),
            json!({}),
        );
        let other =
            json!({ "op": "insertBlocks", "blocks": [{ "type": "document", "file": "in.docx" }] });
        let whole = [
            other,
            json!({ "op": "acceptChanges" }),
            json!({ "op": "rejectChanges" }),
            json!({ "op": "updateFields" }),
            json!({ "op": "sanitize" }),
            json!({ "op": "setHeader", "text": "x" }),
        ];
        for edit in [
            operation(rng, &paragraphs),
            operation(rng, &paragraphs),
            pick(rng, &whole),
        ] {
            transform(server, rng, edit);
        }
        let [one, other] = pick(rng, &[["in.docx", "model.docx"], ["model.docx", "in.docx"]]);
        survive(
            server,
            "document_compare",
            json!({ "originalFile": one, "revisedFile": other, "outputFile": "both.docx" }),
        );
        survive(
            server,
            "document_create",
            json!({ "templateFile": "in.docx", "markdown": "# a\n\n1. b", "outputFile": "new.docx" }),
        );
        render(server, rng);
    });
}
