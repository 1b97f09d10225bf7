//! New content looks like what stands around it, in a document that is formatted by hand.

use serde_json::json;

use crate::support::docx::{bookmarked, field, formatted};
use crate::support::{Docx, Server, p, r, table, warning_codes};

const FONT: &str = r#"<w:rFonts w:ascii="Lato" w:hAnsi="Lato"/>"#;

fn heading(content: &str) -> String {
    p(&format!(
        r#"<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{content}"#
    ))
}

fn report(rest: &str) -> Server {
    let styles = r#"<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>"#;
    let chapters = ["Aims", "Costs"].map(|own| heading(&formatted(FONT, own)) + &p("Text."));
    Server::with(Docx::new(&(chapters.concat() + rest)).part("styles", styles))
}

#[test]
fn a_new_heading_has_the_font_that_the_others_were_given() {
    for block in [
        json!({ "type": "markdown", "markdown": "## Risks" }),
        json!({ "type": "paragraph", "text": "Risks", "headingLevel": 1 }),
    ] {
        let mut server = report("");
        server.edit(json!({ "op": "insertBlocks", "blocks": [block] }));
        let body = server.part("direct.docx", "word/document.xml");
        assert!(
            body.contains(&format!("{FONT}</w:rPr><w:t>Risks")),
            "{body}"
        );
    }
}

#[test]
fn contents_keep_their_leader_and_take_the_headings_font() {
    let tabs = r#"<w:pPr><w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="9000"/></w:tabs></w:pPr>"#;
    let mut server = report(&p(&(tabs.to_owned() + &field(r#" TOC \o "1-3" "#, "Old"))));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "updateFields" }),
    );
    let body = server.part("out.docx", "word/document.xml");
    assert_eq!(
        (
            body.matches("underscore").count(),
            body.matches(FONT).count()
        ),
        (2, 4),
        "{body}"
    );
}

#[test]
fn a_style_that_direct_formatting_outranks_is_pointed_out() {
    let set = |format| json!({ "op": "setStyle", "styleId": "Heading1", "format": format });
    let mut server = report("");
    let mut codes = |format| {
        warning_codes(&server.transform("in.docx", "out.docx", false, set(format))).join(" ")
    };
    assert_eq!(codes(json!({ "fontFamily": "Arial" })), "STYLE_OVERRIDDEN");
    assert_eq!(codes(json!({ "italic": true })), "");
}

#[test]
fn a_heading_without_words_gets_no_number() {
    let mut server =
        report(&(heading(r#"<w:r><w:br w:type="page"/></w:r>"#) + &heading(&r("End"))));
    server.edit(json!({ "op": "numberHeadings" }));
    assert_eq!(server.each("direct.docx", "final", "label").concat(), "123");
}

#[test]
fn a_number_in_a_headings_title_is_no_reference() {
    let rest = heading(&r("Section 1: Scope"))
        + &heading(&r("Appendix 2 - Forms"))
        + &p("See Appendix 2.");
    let mut server = report(&rest);
    let result = server.transform(
        "in.docx",
        "numbered.docx",
        false,
        json!({ "op": "numberHeadings" }),
    );
    assert_eq!(result.get("references"), None);
    let new = json!({ "op": "insertParagraph", "target": "/body/p[0]", "position": "before", "text": "First", "headingLevel": 1 });
    server.call("document_transform", json!({ "inputFile": "numbered.docx", "outputFile": "out.docx", "updateReferences": true, "operations": [new] }));
    assert_eq!(server.texts("out.docx")[1..], server.texts("numbered.docx"));
}

#[test]
fn a_bookmark_after_a_page_break_is_on_the_next_page() {
    let broken =
        r#"<w:r><w:br w:type="page"/></w:r>"#.to_owned() + &bookmarked("Scope", &r("Scope"));
    let mut server = Server::with_body(&(p(&field(" PAGEREF Scope ", "9")) + &p(&broken)));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "updateFields" }),
    );
    assert_eq!(server.texts("out.docx")[0], "2");
}

#[test]
fn a_new_definition_sets_off_its_term_as_its_neighbour_does() {
    let model = r("“") + &formatted("<w:b/>", "Fees") + &r("” means the sums due.");
    let mut server = Server::with_body(&p(&model));
    server.edit(
        json!({ "op": "insertParagraph", "target": "/body/p[0]", "text": "“Cause” means fraud." }),
    );
    assert_eq!(
        server.markdown("direct.docx")[1],
        "“**Cause**” means fraud."
    );
}

#[test]
fn a_new_column_takes_its_room_from_those_that_can_spare_it() {
    let mut server = Server::with_body(&table(&["a b|Incontrovertibly"]));
    let widths = json!({ "op": "setTableFormat", "target": { "tableIndex": 0 }, "format": { "widths": [360, 108] } });
    let column = json!({ "op": "insertColumn", "target": { "tableIndex": 0, "column": 0 } });
    server.transform("in.docx", "out.docx", false, json!([widths, column]));
    let body = server.part("out.docx", "word/document.xml");
    let widths = body.split(r#"<w:gridCol w:w=""#).skip(1);
    let widths =
        Vec::from_iter(widths.map(|own| own.split('"').next().unwrap().parse::<u32>().unwrap()));
    assert!(
        widths[2] > 2000 && widths[0] == widths[1] && widths.iter().sum::<u32>() <= 9360,
        "{widths:?}"
    );
}

#[test]
fn a_headings_number_looks_like_its_words_and_an_appendix_gets_none() {
    let mut server = report(&heading(&r("Appendix A. Forms")));
    server.edit(json!({ "op": "numberHeadings" }));
    assert_eq!(server.each("direct.docx", "final", "label").concat(), "12");
    let body = server.part("direct.docx", "word/document.xml");
    assert_eq!(body.matches(&format!("{FONT}</w:rPr></w:pPr>")).count(), 2);
}

#[test]
fn words_in_an_empty_paragraph_take_the_look_of_its_empty_run() {
    let mut server = Server::with_body(&p(&formatted("<w:b/>", "")));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "replaceElementText", "target": "/body/p[0]", "text": "Name" }),
    );
    assert_eq!(server.markdown("out.docx"), ["**Name**"]);
}

#[test]
fn a_row_beside_a_total_looks_like_the_body() {
    let body = table(&["Item", "Rent", "Tax", "Total"])
        .replace(&r("Total"), &formatted("<w:b/>", "Total"));
    let mut server = Server::with_body(&body);
    server.edit(json!({ "op": "insertRow", "target": { "text": "Total" }, "position": "before", "cells": ["Fee"] }));
    assert_eq!(server.markdown("direct.docx")[3..5], ["Fee", "**Total**"]);
}

#[test]
fn text_after_a_caption_is_no_caption() {
    let mut server = Server::with_body(&p("Text."));
    let chart = json!({ "type": "chart", "chartType": "pie", "rows": [["", "A"], ["x", "1"]], "caption": "Shares" });
    let text = json!({ "op": "insertParagraph", "target": { "text": "Shares" }, "text": "More." });
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!([{ "op": "insertBlocks", "blocks": [chart] }, text]),
    );
    assert!(
        server
            .each("out.docx", "final", "styleId")
            .ends_with(&["Caption".into(), String::new()])
    );
}

#[test]
fn a_first_header_keeps_off_the_papers_edge() {
    let section = r#"<w:sectPr><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>"#;
    let mut server = Server::with_body(&p(&format!("<w:pPr>{section}</w:pPr>{}", r("Text."))));
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "setHeader", "text": "Draft" }),
    );
    assert!(
        server
            .part("out.docx", "word/document.xml")
            .contains(r#"w:header="720" w:footer="0""#)
    );
}

#[test]
fn a_joined_file_without_a_usual_style_keeps_its_size() {
    let sized = |size: u8| {
        let defaults = format!(
            r#"<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="{size}"/></w:rPr></w:rPrDefault></w:docDefaults>"#
        );
        Docx::new(&p("Text.")).part("styles", &defaults).bytes()
    };
    let mut server = Server::start(&[]);
    server.put("a.docx", &sized(16));
    server.put("b.docx", &sized(28));
    server.call(
        "document_batch",
        json!({ "inputFiles": "?.docx", "combinedFile": "all.docx" }),
    );
    let sizes = server
        .elements("all.docx", "paragraph", "final")
        .into_iter()
        .map(|own| own["runs"][0]["format"]["fontSize"].as_f64());
    assert_eq!(Vec::from_iter(sizes.flatten()), [8.0, 14.0]);
}

#[test]
fn joined_contents_go_on_listing_their_own_headings() {
    let mut server = report(&p(&field(r#" TOC \o "1-3" "#, "Old")));
    server.transform("in.docx", "a.docx", false, json!({ "op": "updateFields" }));
    server.put("b.docx", &server.bytes("a.docx"));
    server.call(
        "document_batch",
        json!({ "inputFiles": "?.docx", "combinedFile": "all.docx" }),
    );
    server.transform(
        "all.docx",
        "out.docx",
        false,
        json!({ "op": "updateFields" }),
    );
    assert_eq!(server.texts("out.docx").concat().matches("Aims").count(), 4);
}

#[test]
fn a_pdf_whose_contents_give_other_pages_says_so() {
    let broken = r#"<w:r><w:br w:type="page"/></w:r>"#.to_owned() + &bookmarked("End", &r("End"));
    for (page, codes) in [("1", "PAGES_STALE"), ("2", "")] {
        let mut server = Server::with_body(&(p(&field(" PAGEREF End ", page)) + &p(&broken)));
        let result = server.call(
            "document_convert",
            json!({ "inputFile": "in.docx", "outputFile": "out.pdf" }),
        );
        assert_eq!(warning_codes(&result).concat(), codes);
    }
}

#[test]
fn a_header_is_reworded() {
    let mut server = Server::with(Docx::new(&p("Text.")).headed(&p("Datasheet")));
    server.edit(json!({ "op": "setHeader", "text": "Datasheet 2027" }));
    assert_eq!(server.markup("tracked.docx")[1], "Datasheet{++ 2027++}");
}

#[test]
fn an_entry_keeps_what_is_raised_and_a_new_reference_is_not_called_broken() {
    let raised = r#"<w:vertAlign w:val="superscript"/>"#;
    let mut server = report(
        &(heading(&(r("Area m") + &formatted(raised, "2")))
            + &p(&field(r#" TOC \o "1-3" "#, "Old"))),
    );
    let cite = json!({ "op": "appendParagraph", "content": [{ "ref": { "text": "Costs" } }] });
    let result = server.transform(
        "in.docx",
        "out.docx",
        false,
        json!([cite, { "op": "updateFields" }]),
    );
    assert!(warning_codes(&result).is_empty());
    assert_eq!(
        server
            .part("out.docx", "word/document.xml")
            .matches(raised)
            .count(),
        2
    );
}

#[test]
fn a_new_chapter_has_the_usual_text_and_a_link_finds_an_old_one() {
    let mut server = report(&p(&formatted("<w:i/>", "make all")));
    let chapter =
        json!({ "type": "markdown", "text": "# Risks\n\nFew.\n\n[See](#costs) [not](#none)" });
    let result = server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "insertBlocks", "blocks": [chapter] }),
    );
    assert_eq!(server.markdown("out.docx")[6], "Few.");
    assert_eq!(warning_codes(&result), ["REFERENCE_BROKEN"]);
    let check = server.call("document_check", json!({ "inputFile": "out.docx" }));
    assert_eq!(check["counts"]["BROKEN_REFERENCE"], 1);
}

#[test]
fn a_notes_mark_has_the_size_of_its_words() {
    let small = r#"<w:sz w:val="16"/>"#;
    let mut server = Server::with_body(&p(&formatted(small, "Form W-9")));
    server.edit(json!({ "op": "addFootnote", "search": "W-9", "text": "Or another." }));
    assert!(
        server
            .part("direct.docx", "word/document.xml")
            .contains(&format!("{small}</w:rPr><w:footnoteReference"))
    );
    assert!(
        !server
            .part("tracked.docx", "word/styles.xml")
            .contains("Change")
    );
    assert!(
        server
            .part("direct.docx", "word/styles.xml")
            .contains(small)
    );
}

#[test]
fn each_line_of_a_new_cell_in_a_list_is_an_item() {
    let body =
        table(&["Status", "Done"]).replace(&p("Done"), &crate::support::docx::clause(0, "Done"));
    let mut server = Server::with(Docx::new(&body).numbered());
    server.edit(json!({ "op": "addRow", "target": { "tableIndex": 0 }, "cells": ["Open\nLate"] }));
    assert_eq!(
        server.each("direct.docx", "final", "label").concat(),
        "1.2.3."
    );
}

#[test]
fn a_table_is_narrowed_with_its_page() {
    let mut server = Server::with_body(&p("Text."));
    let wide = json!([{ "op": "setPageSetup", "values": { "orientation": "landscape" } }, { "op": "addTable", "rows": [["a", "b"]], "format": { "widths": [300, 300] } }]);
    server.transform("in.docx", "wide.docx", false, wide);
    server.put("in.docx", &server.bytes("wide.docx"));
    server.edit(json!({ "op": "setPageSetup", "values": { "orientation": "portrait" } }));
    let body = server.part("direct.docx", "word/document.xml");
    let widths = body.split(r#"<w:gridCol w:w=""#).skip(1);
    let total: u32 = widths
        .map(|own| own.split('"').next().unwrap().parse::<u32>().unwrap())
        .sum();
    assert!((9000..=9360).contains(&total), "{total}");
}

#[test]
fn a_joined_file_of_several_sections_keeps_its_notes_numbers() {
    let mut server = Server::with_body(&(p("One") + &p("Two")));
    let note = |words: &str| json!({ "op": "addFootnote", "search": words, "text": "Note." });
    let parting = json!({ "op": "insertBlocks", "target": "/body/p[0]", "blocks": [{ "type": "sectionBreak" }] });
    server.transform(
        "in.docx",
        "a.docx",
        false,
        json!([note("One"), note("Two"), parting]),
    );
    server.put("b.docx", &server.bytes("a.docx"));
    server.call(
        "document_batch",
        json!({ "inputFiles": "?.docx", "combinedFile": "all.docx" }),
    );
    let read = server
        .call("read_document", json!({ "file": "all.docx" }))
        .to_string();
    assert_eq!(
        ["(footnote 1)", "(footnote 2)"].map(|own| read.matches(own).count()),
        [2, 2],
        "{read}"
    );
}

#[test]
fn a_new_header_takes_no_look_from_some_of_the_old_words() {
    let old = r("Acme Agreement") + &formatted("<w:vanish/>", " Confidential");
    let mut server = Server::with(Docx::new(&p("Text.")).headed(&p(&old)));
    server.edit(json!({ "op": "setHeader", "text": "Beta Confidential" }));
    assert!(
        !server
            .part("direct.docx", "word/header.xml")
            .contains("vanish")
    );
}

#[test]
fn a_new_chapters_text_is_not_like_a_long_disclaimer() {
    let disclaimer = p(&formatted("<w:b/>", &"No warranty is given. ".repeat(9)));
    let mut server = report(&(disclaimer + &heading(&r("End"))));
    server.edit(json!({ "op": "insertBlocks", "blocks": [{ "type": "markdown", "text": "# New\n\nWords." }] }));
    assert_eq!(server.markdown("direct.docx").last().unwrap(), "Words.");
}

#[test]
fn new_bullets_look_like_the_documents() {
    let mut server = report(&p("One"));
    let bullet = json!([
        { "op": "applyList", "target": { "text": "One" }, "listType": "bullet" },
        { "op": "applyParagraphFormat", "target": { "text": "One" }, "format": { "spaceAfter": 4, "fontSize": 9 } },
        { "op": "insertBlocks", "blocks": [{ "type": "markdown", "text": "# New\n\n- Two" }] },
    ]);
    server.transform("in.docx", "out.docx", false, bullet);
    let body = server.part("out.docx", "word/document.xml");
    let last = body.rsplit("<w:p ").next().unwrap();
    assert!(
        last.contains(r#"w:after="80""#) && last.contains(r#"<w:sz w:val="18"/>"#),
        "{last}"
    );
}

#[test]
fn an_empty_new_cell_hands_its_look_to_the_next_row() {
    let mut server =
        Server::with_body(&table(&["a|b", "c|d"]).replace(&r("d"), &formatted(FONT, "d")));
    server.edit(
        json!({ "op": "addRow", "target": { "tableIndex": 0 }, "rows": [["e", ""], ["f", "g"]] }),
    );
    assert!(
        server
            .part("direct.docx", "word/document.xml")
            .contains(&format!("{FONT}</w:rPr><w:t>g"))
    );
}

#[test]
fn the_first_note_has_the_usual_font_and_not_that_of_its_paragraph() {
    let odd = p(&formatted(r#"<w:rFonts w:ascii="Impact"/>"#, "Odd"));
    let mut server = Server::with_body(&(odd + &p(&formatted(FONT, "Most of the text."))));
    server.edit(json!({ "op": "addFootnote", "search": "Odd", "text": "Note." }));
    let styles = server.part("direct.docx", "word/styles.xml");
    assert!(
        styles.contains("Lato") && !styles.contains("Impact"),
        "{styles}"
    );
}

#[test]
fn a_field_without_a_result_is_formatted_with_its_paragraph() {
    let mut server = Server::with_body(&p(&(r("Page ") + &field("PAGE", ""))));
    server.edit(
        json!({ "op": "applyRunFormat", "target": "/body/p[0]", "format": { "bold": true } }),
    );
    let body = server.part("direct.docx", "word/document.xml");
    assert!(body.contains("<w:bCs/></w:rPr><w:instrText"), "{body}");
}

#[test]
fn typed_numbers_that_count_on_give_way_to_the_new_ones() {
    let typed = ["1. Scope", "2. Limits", "12 Tips"].map(|own| heading(&r(own)));
    let mut server = report(&typed.concat());
    server.edit(json!({ "op": "numberHeadings" }));
    assert_eq!(
        server.texts("direct.docx")[4..],
        ["Scope", "Limits", "12 Tips"]
    );
}

#[test]
fn new_words_keep_to_the_look_of_their_column() {
    let line = formatted("<w:b/>", "Engineer at Acme") + &formatted("<w:i/>", "    2022 to now");
    let mut server = Server::with_body(&p(&line));
    server.edit(
        json!({ "op": "replaceText", "search": "Acme    2022", "replaceWith": "Beta Inc    2026" }),
    );
    assert_eq!(
        server.markdown("direct.docx"),
        ["**Engineer at Beta Inc**    *2026 to now*"]
    );
}

#[test]
fn a_cells_new_text_is_not_like_the_empty_line_over_it() {
    let spacer = p("<w:pPr><w:rPr><w:i/></w:rPr></w:pPr>");
    let mut server =
        Server::with_body(&table(&["1x fees"]).replace(&p("1x fees"), &(spacer + &p("1x fees"))));
    server.edit(json!({ "op": "setCellText", "target": { "text": "1x" }, "text": "2x fees" }));
    assert_eq!(server.markdown("direct.docx")[0], "2x fees");
    assert!(
        server
            .markup("tracked.docx")
            .concat()
            .contains("{--1x--}{++2x++} fees")
    );
}

#[test]
fn a_row_among_totals_has_their_cells_if_it_is_given_as_many() {
    let rows = table(&["a|b|c", "d|e|f", "g|h|i", "j|k|l", "Sum:2|9"]);
    let mut server = Server::with_body(&rows.replace(&r("Sum"), &formatted("<w:b/>", "Sum")));
    server.edit(json!({ "op": "insertRow", "target": { "text": "Sum" }, "cells": ["Tax", "1"] }));
    assert_eq!(
        server
            .part("direct.docx", "word/document.xml")
            .matches("gridSpan")
            .count(),
        2
    );
}

#[test]
fn a_new_row_is_not_like_the_empty_line_over_a_cells_words() {
    let spacer = r#"<w:p><w:pPr><w:rPr><w:i/></w:rPr></w:pPr></w:p>"#.to_owned();
    let rows = table(&["a|b", "c|d"]).replace(&p("d"), &(spacer + &p("d")));
    let mut server = Server::with_body(&rows);
    server.edit(json!({ "op": "addRow", "target": { "tableIndex": 0 }, "cells": ["e", "f"] }));
    assert_eq!(
        server
            .part("direct.docx", "word/document.xml")
            .matches("<w:i/>")
            .count(),
        1
    );
}

#[test]
fn notes_are_stored_in_the_order_of_their_references() {
    let mut server = Server::with_body(&["One", "Two", "Three", "End"].map(p).concat());
    let note = |at: &str| json!({ "op": "addFootnote", "target": { "text": at }, "text": format!("note-{}", at.len() + usize::from(at == "Two")) });
    let order = |server: &mut Server, file: &str| {
        let notes = server.part(file, "word/footnotes.xml");
        String::from_iter(notes.split("note-").skip(1).map(|own| &own[..1]))
    };
    server.transform(
        "in.docx",
        "a.docx",
        false,
        json!([note("Three"), note("One"), note("Two")]),
    );
    assert_eq!(order(&mut server, "a.docx"), "345");
    let shift = json!({ "op": "moveBlock", "target": { "text": "One" }, "destination": { "text": "Three" } });
    server.transform("a.docx", "b.docx", false, shift);
    assert_eq!(order(&mut server, "b.docx"), "453");
}

#[test]
fn a_link_with_a_new_address_keeps_its_look_and_its_comment() {
    let words = formatted(r#"<w:color w:val="117086"/>"#, "https://a.org/v1");
    let link = format!(r#"<w:hyperlink r:id="site">{words}</w:hyperlink>"#);
    let mut server = Server::with(Docx::new(&p(&(r("See ") + &link + &r(".")))).related(
        "site",
        "hyperlink",
        "https://a.org/v1",
    ));
    let comment = json!({ "op": "addComment", "search": "https://a.org/v1", "text": "Old?" });
    server.transform("in.docx", "a.docx", false, comment);
    for track in [true, false] {
        let edit = json!({ "op": "replaceText", "search": "org/v1", "replaceWith": "org/v2" });
        server.transform("a.docx", "b.docx", track, edit);
        let clean = server.settled("b.docx", true);
        assert!(
            clean.contains("117086") && !clean.contains("Hyperlink"),
            "{clean}"
        );
        let listed = server
            .call("read_comments", json!({ "file": "b.docx" }))
            .to_string();
        assert!(listed.contains("a.org/v2"), "{listed}");
    }
}

#[test]
fn a_new_table_has_the_type_of_the_text_and_not_of_a_line_of_code() {
    let code = formatted(r#"<w:rFonts w:ascii="Courier New"/>"#, "run --all");
    let mut server = Server::with_body(&(p("It starts so.") + &p(&code) + &p("It ends so.")));
    server.edit(json!({ "op": "addTable", "target": { "text": "run" }, "rows": [["a", "b"]] }));
    assert_eq!(
        server
            .part("direct.docx", "word/document.xml")
            .matches("Courier")
            .count(),
        1
    );
}

#[test]
fn a_new_column_leaves_a_flagged_cell_its_colour() {
    let flagged = r#"<w:shd w:val="clear" w:fill="FF0000"/></w:tcPr>"#.to_owned() + &p("late");
    let rows = table(&["a|b|c", "d|e|late"]).replace(&format!("</w:tcPr>{}", p("late")), &flagged);
    let mut server = Server::with_body(&rows);
    server.edit(json!({ "op": "addColumn", "target": { "tableIndex": 0 }, "cells": ["x", "y"] }));
    assert_eq!(
        server
            .part("direct.docx", "word/document.xml")
            .matches("FF0000")
            .count(),
        1
    );
}

#[test]
fn new_dates_keep_their_look_where_one_of_them_is_an_old_one() {
    let line =
        formatted("<w:b/>", "Senior Engineer at Acme") + &formatted("<w:i/>", "    2018 – 2022");
    let mut server = Server::with_body(&p(&line));
    server.edit(json!({ "op": "replaceElementText", "target": { "text": "Acme" }, "text": "Intern    2017 – 2018" }));
    let written = server.markdown("direct.docx").concat();
    assert!(
        written.starts_with("**Intern**") && written.ends_with("*2017 – 2018*"),
        "{written}"
    );
}

#[test]
fn a_headings_words_select_it_and_not_its_entry_in_the_contents() {
    let mut server = Server::start(&[]);
    let blocks = json!([{ "type": "toc" }, { "type": "markdown", "text": "# Results" }]);
    server.call(
        "document_create",
        json!({ "outputFile": "in.docx", "blocks": blocks }),
    );
    server.transform(
        "in.docx",
        "out.docx",
        false,
        json!({ "op": "insertParagraph", "target": { "text": "Results" }, "text": "Good." }),
    );
    assert_eq!(server.texts("out.docx")[1..3], ["Results", "Good."]);
}

#[test]
fn a_new_column_beside_a_list_is_not_indented() {
    let mut server = Server::with_body(&table(&["a|b", "c|d"]));
    let list = json!({ "op": "replaceCellContent", "target": { "tableIndex": 0, "row": 1, "column": 1 }, "blocks": [{ "type": "markdown", "text": "1. Step" }] });
    let column = json!({ "op": "addColumn", "target": { "tableIndex": 0 }, "cells": ["x", "y"] });
    server.transform("in.docx", "out.docx", false, json!([list, column]));
    assert_eq!(
        server
            .part("out.docx", "word/document.xml")
            .matches("w:pStyle")
            .count(),
        1
    );
}
