//! Random edits on generated documents: rejecting the tracked run gives the original, accepting it
//! gives the direct run, and ids survive a save and a reload.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::docx::{by, clause, field};
use crate::support::{Docx, Server, del, ins, p, r, table};

const WORDS: [&str; 8] = [
    "alpha",
    "beta",
    "gamma",
    "delta",
    "fee",
    "term",
    "“party”",
    "30",
];

fn words(rng: &mut Rng) -> String {
    (0..rng.usize(1..4))
        .map(|_| WORDS[rng.usize(..WORDS.len())])
        .collect::<Vec<_>>()
        .join(" ")
}

struct Generator {
    rng: Rng,
    notes: String,
    comments: String,
    next_id: u32,
}

impl Generator {
    fn inline(&mut self) -> String {
        let text = words(&mut self.rng) + " ";
        self.next_id += 1;
        let id = self.next_id;
        match self.rng.u8(..17) {
            0 => ins("Earlier", &text),
            1 => del("Earlier", &text),
            2 => format!("<w:ins {}>{}</w:ins>", by("Earlier"), del("Third", &text)),
            3 => format!(
                "<w:r><w:rPr><w:b/></w:rPr><w:t>{0}</w:t><w:tab/><w:t>{0}</w:t></w:r>",
                text.trim()
            ),
            4 => format!(r#"<w:hyperlink w:anchor="a">{}</w:hyperlink>"#, r(&text)),
            5 => field("REF a", &text),
            6 => format!(
                r#"<w:bookmarkStart w:id="{id}" w:name="b{id}"/>{}<w:bookmarkEnd w:id="{id}"/>"#,
                r(&text)
            ),
            7 => format!(
                "<w:sdt><w:sdtPr/><w:sdtContent>{}</w:sdtContent></w:sdt>",
                r(&text)
            ),
            8 => {
                self.notes += &format!(
                    r#"<w:footnote w:id="{id}">{}</w:footnote>"#,
                    p(&format!("<w:r><w:footnoteRef/></w:r>{}", r(&text)))
                );
                format!(r#"<w:r><w:footnoteReference w:id="{id}"/></w:r>"#)
            }
            9 => {
                self.comments += &format!(
                    r#"<w:comment w:id="{id}" w:author="Earlier">{}</w:comment>"#,
                    p("why?")
                );
                format!(
                    r#"<w:commentRangeStart w:id="{id}"/>{}<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#,
                    r(&text)
                )
            }
            10 => format!(
                r#"<w:r><w:rPr><w:i/><w:rPrChange {}><w:rPr/></w:rPrChange></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#,
                by("Earlier")
            ),
            _ => {
                let (start, end) = text.split_at(text.char_indices().nth(1).unwrap().0);
                r(start) + &r(end)
            }
        }
    }

    fn paragraph(&mut self) -> String {
        let content: String = (0..self.rng.usize(..4)).map(|_| self.inline()).collect();
        let mark = |kind: &str| {
            format!(
                "<w:pPr><w:rPr><w:{kind} {}/></w:rPr></w:pPr>",
                by("Earlier")
            )
        };
        match self.rng.u8(..14) {
            0 => p(&(mark("ins") + &ins("Earlier", "added"))) + &p(&content),
            1 => p(&(mark("del") + &del("Earlier", "gone"))) + &p(&content),
            2 => p(&(mark("del") + &content)) + &p("runs on"),
            3 => p(&format!(
                r#"<w:pPr><w:jc w:val="center"/><w:rPr><w:b/></w:rPr></w:pPr>{content}"#
            )),
            4 => p(&format!(
                "<w:pPr><w:keepNext/><w:pPrChange {}><w:pPr/></w:pPrChange></w:pPr>{content}",
                by("Earlier")
            )),
            5..=7 => clause(self.rng.u8(..3), &words(&mut self.rng)),
            _ => p(&content),
        }
    }

    fn block(&mut self) -> String {
        match self.rng.u8(..9) {
            0 => {
                table(&["a|b|c", "d|e|f"]).replacen(&p("e"), &self.paragraph(), 1)
                    + &self.paragraph()
            }
            1 => table(&["g:2|h", "i^|j|k", "^|l|m", "n|o"]) + &self.paragraph(),
            2 => {
                table(&["p|q"]).replacen(&p("q"), &(table(&["r|s", "t|u"]) + &p("")), 1)
                    + &self.paragraph()
            }
            3 => p(&format!("<w:pPr><w:sectPr/></w:pPr>{}", self.inline())) + &self.paragraph(),
            _ => self.paragraph(),
        }
    }
}

fn document(seed: u64) -> Docx {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        notes: String::new(),
        comments: String::new(),
        next_id: 0,
    };
    let body: String = (0..generator.rng.usize(1..7))
        .map(|_| generator.block())
        .collect();
    Docx::new(&body)
        .numbered()
        .part("header", &p("alpha header"))
        .part("footnotes", &generator.notes)
        .part("comments", &generator.comments)
}

/// Targets are paths, which mean the same in the direct run and in the tracked one.
fn operation(rng: &mut Rng, paragraphs: &[Value]) -> Value {
    let pick = |rng: &mut Rng| {
        let path = paragraphs[rng.usize(..paragraphs.len())]["path"]
            .as_str()
            .unwrap();
        path.rsplit_once("/tr[")
            .filter(|_| rng.u8(..4) == 0)
            .map_or(path, |(table, _)| table)
            .to_owned()
    };
    let (target, other, text) = (pick(rng), pick(rng), words(rng));
    let mut such = |wanted: fn(&Value) -> bool| {
        rng.choice(
            paragraphs
                .iter()
                .filter(|found| wanted(found))
                .collect::<Vec<_>>(),
        )
        .unwrap_or(&paragraphs[0])["path"]
            .clone()
    };
    let in_cell = |paragraph: &Value| paragraph["path"].as_str().unwrap().contains("/tc[");
    let (item, cell, corner) = (
        such(|paragraph| paragraph["label"].is_string()),
        such(in_cell),
        such(in_cell),
    );
    let position = ["before", "after", "after", "start", "end"][rng.usize(..5)];
    let content = json!([{ "text": words(rng) + " ", "format": { "bold": rng.bool() } }, { "text": text }, { "text": " link", "url": "https://example.com" }]);
    let kinds = [
        json!({ "type": "paragraph", "text": text, "format": { "alignment": "right" } }),
        json!({ "type": "table", "rows": [["x", "y"]] }),
        json!({ "type": "pageBreak" }),
    ];
    let blocks: Vec<_> = (0..rng.usize(1..3))
        .map(|_| kinds[[0, 0, 1, 2][rng.usize(..4)]].clone())
        .collect();
    let search = WORDS[rng.usize(..WORDS.len())].to_owned() + ["", " "][rng.usize(..2)];
    let choices = [
        json!({ "op": "replaceText", "search": search, "replaceWith": if rng.bool() { &text } else { "" } }),
        json!({ "op": "replaceElementText", "target": target, "text": if rng.u8(..5) > 0 { &text } else { "" } }),
        json!({ "op": "appendParagraph", "text": text }),
        json!({ "op": "insertParagraph", "target": target, "position": position, "content": content }),
        json!({ "op": "insertBlocks", "target": target, "position": position, "blocks": blocks }),
        json!({ "op": "deleteBlock", "target": target }),
        json!({ "op": "moveBlock", "target": target, "destination": other, "position": position }),
        json!({ "op": "cloneBlock", "target": target, "destination": other, "position": position }),
        json!({ "op": "replaceBlock", "target": target, "blocks": blocks }),
        json!({ "op": "replaceBlockRange", "target": target, "through": other, "blocks": blocks }),
        json!({ "op": "replaceParagraphContent", "target": target, "content": content }),
        json!({ "op": "setHeadingLevel", "target": target, "level": rng.u8(1..4) }),
        json!({ "op": "setRunFormat", "targets": [target, other], "format": { "italic": rng.bool() } }),
        json!({ "op": "setRunStyle", "search": search, "styleId": "Strong" }),
        json!({ "op": "applyRunFormat", "target": target, "search": rng.bool().then_some(&search), "format": { "bold": rng.bool(), "fontSize": 9 } }),
        json!({ "op": "removeRunFormat", "target": target, "properties": ["bold", "italic"] }),
        json!({ "op": "setParagraphStyle", "target": target, "styleId": "Quote", "format": {} }),
        json!({ "op": "applyParagraphFormat", "targets": [target, other], "format": { "indentLeft": rng.u8(..3) } }),
        json!({ "op": "removeParagraphFormat", "target": target, "properties": ["alignment", "keepNext"] }),
        json!({ "op": "applyList", "targets": [target, other], "listType": if rng.bool() { "bullet" } else { "number" }, "restart": rng.bool() }),
        json!({ "op": "setListLevel", "target": item, "level": rng.u8(..5) }),
        json!({ "op": "removeList", "target": item }),
        json!({ "op": "insertListItem", "target": item, "position": position, "text": text, "level": rng.u8(..3) }),
        json!({ "op": "moveListItem", "target": item, "destination": other, "position": position }),
        json!({ "op": "deleteListItem", "target": item }),
        json!({ "op": "addTable", "target": target, "position": position, "rows": [["v", "w"], ["x", ""]], "header": true }),
        json!({ "op": "deleteTable", "target": cell }),
        json!({ "op": "moveTable", "target": cell, "destination": other, "position": position }),
        json!({ "op": "addRow", "target": cell, "cells": [text] }),
        json!({ "op": "insertRow", "target": cell, "position": position }),
        json!({ "op": "deleteRow", "target": cell }),
        json!({ "op": "addColumn", "target": cell, "cells": [text] }),
        json!({ "op": "insertColumn", "target": cell, "position": position }),
        json!({ "op": "deleteColumn", "target": cell }),
        json!({ "op": "setCellText", "target": cell, "text": text }),
        json!({ "op": "replaceCellContent", "target": cell, "blocks": blocks }),
        json!({ "op": "mergeCells", "target": cell, "through": corner }),
        json!({ "op": "splitCell", "target": cell }),
        json!({ "op": "setRowShading", "target": cell, "fill": "ABCDEF" }),
        json!({ "op": "setCellShading", "target": cell, "fill": rng.bool().then_some("123456") }),
    ];
    let mut chosen = choices[rng.usize(..choices.len())].clone();
    chosen["comment"] = json!((rng.u8(..8) == 0).then_some("because"));
    chosen
}

fn apply(
    server: &mut Server,
    file: &str,
    track: bool,
    author: &str,
    operation: &Value,
) -> Result<(), String> {
    let arguments = json!({ "inputFile": file, "outputFile": file, "track": track, "author": author, "operations": [operation] });
    server
        .try_call("document_transform", arguments)
        .map(drop)
        .map_err(|error| format!("{} {}", error["code"], error["message"]))
}

fn check(server: &mut Server, seed: u64) -> Result<Vec<String>, String> {
    let (original, mut rng, mut done) = (document(seed).bytes(), Rng::with_seed(!seed), Vec::new());
    ["in.docx", "direct.docx", "tracked.docx"]
        .iter()
        .for_each(|file| server.put(file, &original));
    let rejected = server.settled("in.docx", false);
    for _ in 0..6 {
        let (operation, author) = (
            operation(
                &mut rng,
                &server.elements("direct.docx", "paragraph", "final"),
            ),
            ["Ann", "Bob"][rng.usize(..2)],
        );
        let before = server.body("tracked.docx");
        let (direct, tracked) = (
            apply(server, "direct.docx", false, author, &operation),
            apply(server, "tracked.docx", true, author, &operation),
        );
        let failure = |what: &str, a: &str, b: &str| {
            format!(
                "seed {seed}: {what}, at {author}'s {operation} after {done:?}\n{a}\n--- but\n{b}\n--- from\n{before}"
            )
        };
        let is_fault = |result: &Result<(), String>| {
            result.as_ref().is_err_and(|error| {
                error.contains("INTERNAL_ERROR") || error.contains("would damage")
            })
        };
        if direct.is_ok() != tracked.is_ok() || is_fault(&direct) || is_fault(&tracked) {
            return Err(failure(
                "refusal",
                &format!("{direct:?}"),
                &format!("{tracked:?}"),
            ));
        }
        for (law, expected, accept) in [
            ("rejecting", rejected.clone(), false),
            ("accepting", server.settled("direct.docx", true), true),
        ] {
            let found = server.settled("tracked.docx", accept);
            if found != expected {
                return Err(failure(law, &expected, &found));
            }
        }
        let (shown, accepted) = (server.texts("tracked.docx"), server.texts("settled.docx"));
        if shown != accepted {
            return Err(failure(
                "the final view",
                &format!("{accepted:?}"),
                &format!("{shown:?}"),
            ));
        }
        done.extend(direct.ok().map(|()| operation["op"].to_string()));
    }
    for file in ["direct.docx", "tracked.docx"] {
        // Under another name the file is parsed afresh.
        server.put("copy.docx", &server.bytes(file));
        if server.each(file, "markup", "id") != server.each("copy.docx", "markup", "id") {
            return Err(format!(
                "seed {seed}: the ids of {file} differ after a reload"
            ));
        }
    }
    Ok(done)
}

/// Set `LAW_SEEDS` to try more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("LAW_SEEDS").map_or(150, |count| count.parse().unwrap())
}

#[test]
fn random_edits_keep_both_laws_and_their_ids() {
    let mut server = Server::start(&[]);
    let (passed, failed): (Vec<_>, Vec<_>) = seeds()
        .map(|seed| check(&mut server, seed))
        .partition(Result::is_ok);
    let mut failures: Vec<String> = failed.into_iter().filter_map(Result::err).collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} failures; the shortest:\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n\n")
    );
    let tried: BTreeSet<String> = passed.into_iter().flatten().flatten().collect();
    assert_eq!(tried.len(), 40, "an operation never succeeded: {tried:?}");
}

/// Ann changes the body and Bob a copy of it that follows, so they change different things.
#[test]
fn rejecting_one_authors_changes_leaves_the_others() {
    let mut server = Server::start(&[]);
    for seed in seeds().step_by(3) {
        let (mut rng, half) = (
            Rng::with_seed(seed),
            [
                clause(0, "fee"),
                clause(1, "alpha term"),
                table(&["g:2|h", "i^|j|k", "^|l|m"]),
                p("beta 30"),
            ]
            .concat(),
        );
        let original = Docx::new(&[&half, &*p("middle").repeat(3), &half].concat())
            .numbered()
            .bytes();
        ["both.docx", "bob.docx"]
            .iter()
            .for_each(|file| server.put(file, &original));
        for author in ["Bob", "Ann", "Bob", "Ann"] {
            let paragraphs = server.elements("both.docx", "paragraph", "final");
            let is_middle = |paragraph: &Value| paragraph["text"] == "middle";
            let own = if author == "Ann" {
                paragraphs.split(is_middle).next()
            } else {
                paragraphs.rsplit(is_middle).next()
            };
            let Some(own) = own.filter(|own| !own.is_empty()) else {
                continue;
            };
            let operation = operation(&mut rng, own);
            // These reach beyond their target, or name numbering that the other author's edits would shift.
            if operation["target"].is_null()
                || operation["op"] == "applyList"
                || ["start", "end"]
                    .iter()
                    .any(|far| operation["position"] == *far)
            {
                continue;
            }
            if apply(&mut server, "both.docx", true, author, &operation).is_ok() && author == "Bob"
            {
                let reject = json!({ "inputFile": "both.docx", "outputFile": "bob.docx", "fresh": true, "operations": [{ "op": "rejectChanges", "author": "Ann" }] });
                if server.try_call("document_transform", reject).is_err() {
                    server.put("bob.docx", &server.bytes("both.docx"));
                }
                let (both, bob) = (
                    server.settled("both.docx", true),
                    server.settled("bob.docx", true),
                );
                server.put("in.docx", &original);
                let untouched = server.settled("in.docx", false);
                assert_eq!(
                    bob.split("middle").next(),
                    untouched.split("middle").next(),
                    "seed {seed}"
                );
                assert_eq!(
                    bob.rsplit("middle").next().map(str::trim),
                    both.rsplit("middle").next().map(str::trim),
                    "seed {seed}"
                );
                assert_eq!(server.settled("bob.docx", false), untouched, "seed {seed}");
            }
        }
    }
}
