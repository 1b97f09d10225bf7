//! Random edits on generated documents: rejecting the tracked run gives the original, accepting it
//! gives the direct run, and ids survive a save and a reload.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::docx::clause;
use crate::support::oracle::{changes_a_controls_kind, without_anchors};
use crate::support::random::{
    assert_no_failures, document, operation, put_block_files, seeds, shuffled,
};
use crate::support::{Docx, Server, p, table};

fn apply(
    server: &mut Server,
    file: &str,
    track: bool,
    author: &str,
    operation: &Value,
) -> Result<Value, String> {
    let arguments = json!({ "inputFile": file, "outputFile": file, "track": track, "author": author, "operations": [operation] });
    server
        .try_call("document_transform", arguments)
        .map_err(|error| format!("{} {}", error["code"], error["message"]))
}

/// The lines of each text from where the two part to where they meet again.
fn differing(a: &str, b: &str) -> [String; 2] {
    let [a, b] = [a, b].map(|text| text.lines().collect::<Vec<_>>());
    let is_same = |(a, b): &(&&str, &&str)| a == b;
    let start = a.iter().zip(&b).take_while(is_same).count();
    let end = a[start..]
        .iter()
        .rev()
        .zip(b[start..].iter().rev())
        .take_while(is_same)
        .count();
    [a, b].map(|lines| lines[start..lines.len() - end].join("\n"))
}

fn check(server: &mut Server, seed: u64) -> Result<Vec<String>, String> {
    let (original, mut rng, mut done) = (document(seed).bytes(), Rng::with_seed(!seed), Vec::new());
    ["in.docx", "direct.docx", "tracked.docx"]
        .iter()
        .for_each(|file| server.put(file, &original));
    let rejected = server.settled("in.docx", false);
    let mut has_copied_story = false;
    for _ in 0..6 {
        // The two files' new paragraphs have ids of their own, and so their things have other tokens.
        let start = rng.fork();
        let [operation, twin] = ["direct.docx", "tracked.docx"]
            .map(|file| operation(&mut start.clone(), &server.paragraphs(file)));
        let author = ["Ann", "Bob"][rng.usize(..2)];
        let before = server.part("tracked.docx", "word/document.xml");
        let before = before.split_once("<w:body>").unwrap().1;
        let (direct, tracked) = (
            apply(server, "direct.docx", false, author, &operation),
            apply(server, "tracked.docx", true, author, &twin),
        );
        let failure = |what: &str, a: &str, b: &str| {
            format!(
                "seed {seed}: {what}, at {author}'s {operation} after {done:?}\n{a}\n--- but\n{b}\n--- from\n{before}"
            )
        };
        let is_fault = |result: &Result<Value, String>| {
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
        match tracked {
            Ok(result) if changes_a_controls_kind(&result) => break,
            Ok(result) => {
                has_copied_story |= result["warnings"].to_string().contains("footer of its own")
            }
            Err(_) => continue,
        }
        for (law, expected, accept) in [
            ("rejecting", rejected.clone(), false),
            ("accepting", server.settled("direct.docx", true), true),
        ] {
            let found = server.settled("tracked.docx", accept);
            // A bookmark can be in only one copy of a header, and Word has no revision for which a section shows.
            let [expected, found] = [expected, found].map(|own| {
                if has_copied_story && !accept {
                    without_anchors(&own)
                } else {
                    own
                }
            });
            if found != expected {
                let [expected, found] = differing(&expected, &found);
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
        done.push(operation["op"].as_str().unwrap().to_owned());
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

#[test]
fn a_paragraphs_own_markdown_changes_nothing() {
    let mut server = Server::start(&[]);
    for seed in seeds() {
        let original = document(seed).bytes();
        server.put("in.docx", &original);
        let paragraphs = server.paragraphs("in.docx");
        let same = paragraphs.iter().map(|own| json!({ "op": "replaceParagraphContent", "target": own["id"], "markdown": own["markdown"] }));
        server.transform("in.docx", "out.docx", true, same.collect());
        assert_eq!(
            server.part("out.docx", "word/document.xml"),
            server.part("in.docx", "word/document.xml"),
            "seed {seed}"
        );
    }
}

#[test]
fn a_paragraph_reads_as_the_markdown_that_it_was_given() {
    let mut server = Server::start(&[]);
    let token = regex::Regex::new(r"(field |control |picture:)\w{4}|\[\^e?\d+\]").unwrap();
    let failures = seeds().flat_map(|seed| {
        server.put("in.docx", &document(seed).bytes());
        let (mut rng, mut failures) = (Rng::with_seed(seed), Vec::new());
        let paragraphs = server.paragraphs("in.docx");
        for (index, own) in paragraphs.iter().enumerate().filter(|(_, own)| own["path"].as_str().unwrap().starts_with("/body")) {
            let wanted = shuffled(&mut rng, own["markdown"].as_str().unwrap()).replace("alpha", "omega") + " end";
            server.transform("in.docx", "out.docx", rng.bool(), json!([{ "op": "replaceParagraphContent", "target": own["id"], "markdown": wanted }]));
            let found = server.markdown("out.docx").remove(index);
            let bare = |text: &str| token.replace_all(text, "@").replace([' ', '\t', '*'], "");
            failures.extend((bare(&found) != bare(&wanted)).then(|| format!("seed {seed}: {}\n{wanted}\n{found}", own["markdown"])));
            std::fs::remove_file(server.path("out.docx")).unwrap();
        }
        failures
    });
    assert_no_failures(failures);
}

#[test]
fn random_edits_keep_both_laws_and_their_ids() {
    let mut server = Server::start(&[]);
    put_block_files(&server);
    let (passed, failed): (Vec<_>, Vec<_>) = seeds()
        .map(|seed| check(&mut server, seed))
        .partition(Result::is_ok);
    assert_no_failures(failed.into_iter().filter_map(Result::err));
    let tried: BTreeSet<String> = passed.into_iter().flatten().flatten().collect();
    let catalog = server.call("capabilities", json!({}));
    let trackable = catalog["operations"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|own| own["tracking"] != "none");
    let trackable: BTreeSet<String> = trackable
        .map(|own| own["op"].as_str().unwrap().to_owned())
        .collect();
    assert_eq!(tried, trackable, "an operation never succeeded");
}

/// Ann changes the body and Bob a copy of it that follows, so they change different things.
#[test]
fn rejecting_one_authors_changes_leaves_the_others() {
    let mut server = Server::start(&[]);
    put_block_files(&server);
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
                || operation["target"].is_object()
                || operation["blocks"][0]["type"] == "sectionBreak"
                || ["applyList", "setPageSetup", "addFootnote", "setFooter"]
                    .iter()
                    .any(|wide| operation["op"] == *wide)
                || ["start", "end"]
                    .iter()
                    .any(|far| operation["position"] == *far)
            {
                continue;
            }
            if apply(&mut server, "both.docx", true, author, &operation).is_ok() && author == "Bob"
            {
                let reject = json!({ "inputFile": "both.docx", "outputFile": "bob.docx", "fresh": true, "overwrite": true, "operations": [{ "op": "rejectChanges", "author": "Ann" }] });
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
