//! The request scripts in examples/ do what they say.

use serde_json::{Value, json};

use crate::support::Server;

pub fn play(server: &mut Server, script: &str) -> Vec<Value> {
    server.put(
        "contract.docx",
        include_bytes!("../../examples/contract.docx"),
    );
    server.put(
        "customers.csv",
        include_bytes!("../../examples/customers.csv"),
    );
    let results: Vec<Value> = script
        .lines()
        .map(|line| server.exchange(line)["result"].clone())
        .collect();
    assert!(
        results
            .iter()
            .all(|result| result["content"].is_array() && result["isError"].is_null()),
        "{results:?}"
    );
    results
}

fn has(lines: Vec<String>, wanted: &str) -> bool {
    lines.iter().any(|line| line.contains(wanted))
}

#[test]
fn redline() {
    let mut server = Server::start(&[]);
    play(&mut server, include_str!("../../examples/redline.jsonl"));
    assert!(has(
        server.markup("out/redline.docx"),
        "{--six--}{++twelve++} months"
    ));
    assert!(server.bytes("out/redline.pdf").starts_with(b"%PDF"));
    assert!(
        String::from_utf8(server.bytes("out/redline.html"))
            .unwrap()
            .contains("<ins")
    );
}

#[test]
fn negotiate() {
    let mut server = Server::start(&[]);
    play(&mut server, include_str!("../../examples/negotiate.jsonl"));
    assert!(has(
        server.markup("out/revealed.docx"),
        "{--Ireland--}{++Germany++}"
    ));
    for agreed in [
        "Clause 9.2 survives",
        "law of Ireland",
        "two per cent",
        "two years",
    ] {
        assert!(has(server.texts("out/round3.docx"), agreed), "{agreed}");
    }
}

#[test]
fn compare() {
    let mut server = Server::start(&[]);
    play(&mut server, include_str!("../../examples/compare.jsonl"));
    assert!(has(
        server.markup("out/compared.docx"),
        "{--six--}{++three++} months"
    ));
    assert_eq!(
        server.settled("out/compared.docx", true),
        server.settled("out/returned.docx", true)
    );
}

#[test]
fn create() {
    let mut server = Server::start(&[]);
    play(&mut server, include_str!("../../examples/create.jsonl"));
    assert_eq!(
        server.texts("out/report.docx")[..4],
        [
            "Quarterly service report",
            "Findings\t1",
            "Next steps\t1",
            "This quarter\t1"
        ]
    );
    assert!(server.bytes("out/report.pdf").starts_with(b"%PDF"));
}

#[test]
fn fill() {
    let mut server = Server::start(&[]);
    let results = play(&mut server, include_str!("../../examples/fill.jsonl"));
    assert_eq!(
        results[1]["structuredContent"]["results"][0]["unfilled"],
        json!([])
    );
    assert_eq!(
        server.texts("out/order.docx")[4..9],
        [
            "Support desk",
            "EUR 2,400",
            "Training",
            "EUR 650",
            "☒ The order renews each year."
        ]
    );
}

#[test]
fn merge_and_folder_review() {
    let mut server = Server::start(&[]);
    let results = play(&mut server, include_str!("../../examples/merge.jsonl"));
    assert_eq!(
        results[2]["structuredContent"]["combined"]["artifact"]["pages"],
        3
    );
    assert!(has(
        server.texts("out/letters/00562 Sample & Partners, LLP.docx"),
        "1 seat at EUR 24.00 a month, or EUR 288.00 a year"
    ));
    let results = play(
        &mut server,
        include_str!("../../examples/folder-review.jsonl"),
    );
    assert!(results[2].to_string().contains("The law of Spain governs"));
    assert!(has(
        server.markup("out/reviewed/north.docx"),
        "{--six--}{++twelve++} months"
    ));
}

#[test]
fn written_documents() {
    for (script, file, wanted) in [
        (
            include_str!("../../examples/board-report.jsonl"),
            "board-report",
            "Table 2 on page 3",
        ),
        (
            include_str!("../../examples/paper.jsonl"),
            "paper",
            "Table 1. Service at a load of ten",
        ),
        (include_str!("../../examples/cv.jsonl"), "cv", "\t20"),
        (
            include_str!("../../examples/restyle.jsonl"),
            "restyled",
            "Travel and expenses policy",
        ),
        (
            include_str!("../../examples/translate.jsonl"),
            "notice-arabic",
            "إشعار بالرسوم الجديدة",
        ),
    ] {
        let mut server = Server::start(&[]);
        assert!(play(&mut server, script).len() <= 4);
        assert!(
            has(server.texts(&format!("out/{file}.docx")), wanted),
            "{file}"
        );
        assert!(
            server
                .bytes(&format!("out/{file}.pdf"))
                .starts_with(b"%PDF")
        );
    }
}

#[test]
fn every_script_runs_twice_in_one_folder() {
    let mut server = Server::start(&[]);
    for _ in 0..2 {
        for script in [
            include_str!("../../examples/redline.jsonl"),
            include_str!("../../examples/compare.jsonl"),
            include_str!("../../examples/create.jsonl"),
            include_str!("../../examples/fill.jsonl"),
        ] {
            play(&mut server, script);
            server.restart();
        }
    }
}
