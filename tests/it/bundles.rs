//! Several documents as one: each keeps its numbers, and in a combined file its look.

use serde_json::{Value, json};

use crate::support::{Server, warning_codes};

/// A plain cover, and the sample contract, whose headings and clauses are numbered through their styles.
fn with_files() -> Server {
    let mut server = Server::start(&[]);
    server.put(
        "contract.docx",
        include_bytes!("../../examples/contract.docx"),
    );
    server.call(
        "document_create",
        json!({ "outputFile": "z.docx", "markdown": "# Bundle\n\nContents" }),
    );
    server
}

fn labels(server: &mut Server, file: &str) -> Vec<String> {
    let all = server.paragraphs(file).into_iter();
    all.filter_map(|own| Some(own["label"].as_str()?.to_owned()))
        .collect()
}

#[test]
fn an_inserted_contract_keeps_its_numbers_where_the_styles_here_have_none() {
    let mut server = with_files();
    server.put("in.docx", &server.bytes("z.docx"));
    let result = server.edit(json!({ "op": "insertBlocks", "blocks": [{ "type": "document", "file": "contract.docx" }] }));
    assert_eq!(
        labels(&mut server, "direct.docx"),
        labels(&mut server, "contract.docx")
    );
    assert!(warning_codes(&result).contains(&"STYLES_DIFFER"));
}

#[test]
fn a_combined_file_has_its_inputs_in_the_order_given_and_each_in_its_own_look() {
    let mut server = with_files();
    server.put("again.docx", &server.bytes("contract.docx"));
    let files = ["z.docx", "contract.docx", "again.docx"];
    server.call(
        "document_batch",
        json!({ "inputFiles": files, "combinedFile": "all.docx" }),
    );
    let mut looks = |file: &str| -> Vec<[Value; 5]> {
        let filter = json!({ "kinds": ["paragraph"], "pathPrefix": "/body" });
        let read = server.call(
            "document_inspect",
            json!({ "inputFile": file, "detail": "full", "filter": filter, "limit": 500 }),
        );
        let all = read["elements"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|own| own["text"] != "");
        all.map(|own| {
            [
                "/text",
                "/label",
                "/headingLevel",
                "/format",
                "/runs/0/format",
            ]
            .map(|field| own.pointer(field).cloned().unwrap_or_default())
        })
        .collect()
    };
    let (combined, alone) = (looks("all.docx"), files.map(&mut looks).concat());
    assert_eq!(combined.len(), alone.len());
    combined
        .iter()
        .zip(&alone)
        .for_each(|(one, other)| assert_eq!(one, other));
    let styles = server.part("all.docx", "word/styles.xml");
    assert!(styles.contains("Normal (2)") && !styles.contains("Normal (3)"));
}
