//! The structure of a page PDF, and the standards that it can be held to.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::docx::{
    axes, chart, clause, columns, del, formatted, hyperlink, ins, picture, series,
};
use crate::support::painted::pdf_source;
use crate::support::{Docx, Server, p, r, table, warning_codes};

fn arguments(standard: Option<&str>) -> Value {
    let mut arguments = json!({ "inputFile": "in.docx", "outputFile": "Terms.pdf" });
    if let Some(standard) = standard {
        arguments["standard"] = standard.into();
    }
    arguments
}

fn source(docx: Docx, standard: Option<&str>) -> String {
    let mut server = Server::with(docx);
    server.call("document_convert", arguments(standard));
    pdf_source(&server.bytes("Terms.pdf"))
}

fn group<'a>(text: &'a str, pattern: &str) -> Option<&'a str> {
    let found = Regex::new(pattern).unwrap().captures(text)?;
    Some(found.get(1)?.as_str())
}

/// An element as `Role:attribute(children)`. `_` is marked content, and `@` an annotation.
fn element(source: &str, object: &str) -> String {
    let mut name = group(object, r"/S/(\w+)").unwrap().to_owned();
    for pattern in [
        r"/Lang\((.*?)\)",
        r"/Alt\((.*?)\)",
        r"/(RowSpan \d+)",
        r"/(ColSpan \d+)",
        r"/ListNumbering/(\w+)",
        r"/TextDecorationType/(\w+)",
    ] {
        name.extend(group(object, pattern).map(|value| format!(":{value}")));
    }
    let child = Regex::new(r"<<.*?>>|(\d+) 0 R|\d+").unwrap();
    let mut children: Vec<String> = child
        .captures_iter(group(object, r"/K\[(.*?)\]").unwrap())
        .map(|found| match found.get(1) {
            Some(number) => {
                let pattern = format!(r"(?s)\n{} 0 obj(.*?)endobj", number.as_str());
                element(source, group(source, &pattern).unwrap())
            }
            None if found[0].contains("OBJR") => "@".into(),
            None => "_".into(),
        })
        .collect();
    children.dedup_by(|one, other| one == "_" && other == "_");
    format!("{name}({})", children.join(" "))
}

fn structure(source: &str) -> String {
    let mut objects = source.split("endobj");
    let root = objects.find(|own| own.contains("/S/Document")).unwrap();
    let whole = element(source, root);
    whole["Document(".len()..whole.len() - 1].to_owned()
}

fn tags(docx: Docx) -> String {
    structure(&source(docx, None))
}

fn heading(level: u8, content: &str) -> String {
    let level = level - 1;
    p(&format!(
        r#"<w:pPr><w:outlineLvl w:val="{level}"/></w:pPr>{content}"#
    ))
}

fn described(alt: &str) -> String {
    picture("logo").replace(
        r#"name="Figure""#,
        &format!(r#"name="Figure" descr="{alt}""#),
    )
}

#[test]
fn headings_nest_without_skipping_a_level_and_empty_paragraphs_are_left_out() {
    let body = [2, 1, 3, 2, 1]
        .map(|level| heading(level, &r("Fees")))
        .concat();
    assert_eq!(
        tags(Docx::new(&(body + &p("") + &p(" ") + &p("Text")))),
        "H1(_) H1(_) H2(_) H2(_) H1(_) P(_)"
    );
}

#[test]
fn a_list_holds_its_sublists_and_goes_on_past_an_empty_paragraph() {
    let body = [
        clause(0, "a"),
        clause(2, "b"),
        p(""),
        clause(0, "c"),
        p("d"),
        clause(0, "e"),
    ];
    let item = "LI(Lbl(_) LBody(_))";
    assert_eq!(
        tags(Docx::new(&body.concat()).numbered()),
        format!(
            "L:Decimal(LI(Lbl(_) LBody(_ L:LowerAlpha({item}))) {item}) P(_) L:Decimal({item})"
        )
    );
}

#[test]
fn every_row_is_as_wide_as_its_table() {
    let tagged = |rows: &[&str]| tags(Docx::new(&table(rows))).replace("(P(_))", "");
    assert_eq!(
        tagged(&["a^|b:2", "^||c", "d"]),
        "Table(TR(TD:RowSpan 2 TD:ColSpan 2) TR(TD() TD) TR(TD TD:ColSpan 2()))"
    );
    assert_eq!(
        tagged(&["a^|b^", "^|^", "c|d"]),
        "Table(TR(TD TD) TR(TD TD))"
    );
    assert_eq!(
        tagged(&["a:2^|b", "^|c|d"]),
        "Table(TR(TD:ColSpan 2 TD) TR(TD() TD TD))"
    );
}

#[test]
fn what_repeats_on_each_page_is_read_once_or_never() {
    let rows = table(&[&["Item"][..], &["Row"; 120]].concat()).replacen(
        "<w:tr>",
        "<w:tr><w:trPr><w:tblHeader/></w:trPr>",
        1,
    );
    let source = source(
        Docx::new(&rows).headed(&p("Draft")).footed(&p("Page")),
        None,
    );
    assert_eq!(
        structure(&source),
        format!("Table(TR(TH(P(_))){})", " TR(TD(P(_)))".repeat(120))
    );
    let pages = source.matches("/Type/Page/").count();
    assert!(pages > 1);
    for (mark, count) in [
        ("/Subtype/Header", pages),
        ("/Subtype/Footer", pages),
        ("/Span<</MCID", 121),
    ] {
        assert_eq!(source.matches(mark).count(), count, "{mark}");
    }
}

#[test]
fn a_paragraph_that_runs_over_pages_is_one_element_and_its_note_follows_it() {
    let cited = r("First ") + r#"<w:r><w:footnoteReference w:id="1"/></w:r>"#;
    let body = p(&(cited + &r(&" and so on".repeat(900)))) + &heading(1, &r("Next"));
    let note = p(&format!("<w:r><w:footnoteRef/></w:r>{}", r("Note")));
    let note = format!(r#"<w:footnote w:id="1">{note}</w:footnote>"#);
    assert_eq!(
        tags(Docx::new(&body).part("footnotes", &note)),
        "P(_ Reference(_) _) Note(P(Lbl(_) _)) H1(_)"
    );
}

#[test]
fn a_text_box_behind_the_text_is_read_after_its_paragraph() {
    let shape = format!(
        r#"<w:r><w:pict><v:rect style="position:absolute;width:90pt;height:40pt;z-index:-1"><v:textbox><w:txbxContent>{}</w:txbxContent></v:textbox></v:rect></w:pict></w:r>"#,
        p("Boxed")
    );
    let body = p(&(shape + &r("Anchor"))) + &heading(1, &r("Next"));
    assert_eq!(tags(Docx::new(&body)), "P(_) Div(P(_)) H1(_)");
}

#[test]
fn a_link_holds_its_words_and_its_annotation() {
    let web = hyperlink(r#"r:id="web""#, "the site");
    let body = p(&(r("See ") + &web + &hyperlink(r#"w:anchor="gone""#, "this")));
    let docx = Docx::new(&body).related("web", "hyperlink", "https://example.com/");
    let source = source(docx, Some("pdfua"));
    assert_eq!(structure(&source), "P(_ Link(_ @) _)");
    assert!(source.contains("/Contents(the site)"));
}

#[test]
fn changes_equations_and_other_languages_are_told_from_the_text_around_them() {
    let spoken = |tag: &str, text: &str| formatted(&format!(r#"<w:lang w:val="{tag}"/>"#), text);
    let body = [
        p(&(spoken("de-DE", "Es gilt der Grundsatz der ") + &spoken("fr-FR", "bonne foi"))),
        p(&(spoken("fr-FR", "12,5 %") + &spoken("x-none", "no"))),
        p(&(del("Ann", "6") + &ins("Ann", "12"))),
        p("<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"),
    ];
    let source = source(Docx::new(&body.concat()), None);
    assert_eq!(
        structure(&source),
        "P(_ Span:fr-FR(_)) P(Span:en-US(_)) P(Span:LineThrough(_) Span:Underline(_)) P(Formula:x=1(_))"
    );
    assert!(source.contains("/Lang(de-DE)"));
}

#[test]
fn text_that_names_no_language_has_that_of_the_file() {
    let mut server = Server::with_body(&p("Der Umsatz stieg."));
    server.call(
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "out.pdf", "operations": [{ "op": "setProperties", "values": { "language": "de-DE" } }] }),
    );
    let source = pdf_source(&server.bytes("out.pdf"));
    assert!(source.contains("/Lang(de-DE)") && !source.contains("en-US"));
}

#[test]
fn the_title_is_the_first_heading_without_its_deleted_words_or_else_the_name() {
    let title = |body: &str| {
        let source = source(Docx::new(body).headed(&heading(1, &r("Draft"))), None);
        assert!(source.contains("/Lang(en-US)"));
        group(&source, r"<dc:title>.*?default.>(.*?)<")
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        title(&heading(2, &(del("Ann", "Old ") + &r("Fees")))),
        "Fees"
    );
    assert_eq!(title(&p("Fees")), "Terms");
}

#[test]
fn a_picture_has_its_alternative_text_but_never_a_path() {
    let decorative = picture("logo").replace(
        r#"name="Figure"/>"#,
        r#"name="Rule"><a:extLst><a:ext uri="x"><decorative val="1"/></a:ext></a:extLst></wp:docPr>"#,
    );
    let body = described("Our logo") + &described(r"C:\Users\ann\logo.png") + &decorative;
    assert_eq!(
        tags(Docx::new(&p(&body)).pictured("logo", 9)),
        "P(Figure:Our logo(_) Figure(_))"
    );
}

#[test]
fn pdfua_names_each_picture_without_alternative_text_and_passes_once_it_is_mended() {
    let body = p(&picture("logo")) + &p(&described("Logo")) + &p(&picture("logo"));
    let mut server = Server::with(Docx::new(&body).pictured("logo", 9));
    let ids = server.ids("in.docx");
    let message = server.fail(
        "document_convert",
        arguments(Some("pdfua")),
        "TRANSFORMATION_FAILED",
    );
    assert!(
        message.contains(&format!("in paragraphs {}, {} ", ids[0], ids[2])),
        "{message}"
    );
    assert!(!server.path("Terms.pdf").exists());
    let named = Regex::new(r"image-[\w-]+").unwrap();
    let mends = named
        .find_iter(&message)
        .map(|id| json!({ "op": "setImage", "target": id.as_str(), "alt": "Seal" }));
    server.call(
        "document_transform",
        json!({ "inputFile": "in.docx", "outputFile": "out.pdf", "operations": Vec::from_iter(mends), "output": { "standard": "pdfua" } }),
    );
    assert!(pdf_source(&server.bytes("out.pdf")).contains("<pdfuaid:part>1<"));
}

#[test]
fn pdfa_describes_a_figure_by_what_shows_of_it_and_says_so() {
    let plots =
        columns("clustered", &series(0, "Secret", "FF0000", "", &[1.0, 2.0])) + &axes(1, "");
    let mut server = Server::with(Docx::new(&p(&chart("sales"))).charted("sales", &plots));
    let reply = server.call("document_convert", arguments(Some("pdfa")));
    assert_eq!(warning_codes(&reply), ["ALT_TEXT_MISSING"]);
    let source = pdf_source(&server.bytes("Terms.pdf"));
    assert_eq!(structure(&source), "P(Figure:chart(_))");
    assert!(source.contains("<pdfaid:part>2<") && source.contains("<pdfaid:conformance>A<"));
}

#[test]
fn a_chart_without_a_title_is_described_by_its_caption() {
    let mut server = Server::start(&[]);
    let chart = json!({ "type": "chart", "chartType": "pie", "caption": "Shares", "rows": [["", "Share"], ["A", 1]] });
    server.call(
        "document_create",
        json!({ "outputFile": "out.pdf", "blocks": [chart], "output": { "standard": "pdfua" } }),
    );
    assert!(structure(&pdf_source(&server.bytes("out.pdf"))).contains("Figure:Shares"));
}

#[test]
fn each_paragraph_with_a_character_that_no_font_has_is_named() {
    let body = p("\u{FEFF}Fine") + &p("a\u{10FFF0}") + &p("b\u{10FFF0}");
    let mut server = Server::with(Docx::new(&body).headed(&p("\u{10FFF1}")));
    let ids = server.ids("in.docx");
    for standard in ["pdfa", "pdfua"] {
        let message = server.fail(
            "document_convert",
            arguments(Some(standard)),
            "TRANSFORMATION_FAILED",
        );
        let named = format!(
            "U+10FFF0, U+10FFF1, in paragraphs {}, {}, {} ",
            ids[3], ids[1], ids[2]
        );
        assert!(message.contains(&named), "{message}");
        assert_eq!(
            structure(&source(Docx::new(&p("\u{FEFF}Fine")), Some(standard))),
            "P(_)"
        );
    }
}

#[test]
fn a_standard_is_only_for_a_pdf_of_pages() {
    let mut server = Server::with_body(&p("Fees"));
    for (field, value) in [("outputFile", "out.html"), ("layout", "flow")] {
        let mut arguments = arguments(Some("pdfa"));
        arguments[field] = value.into();
        server.fail("document_convert", arguments, "INVALID_ARGUMENTS");
    }
}

#[test]
fn a_section_over_a_list_counts_as_a_loop_does() {
    let mut server = Server::with_body(&p(
        "{{#items}}{{#due}}{{loop.index}}{{name}} {{/due}}{{/items}}",
    ));
    let items = json!([{ "name": "a", "due": true }, { "name": "b", "due": true }]);
    server.edit(json!({ "op": "fillTemplate", "values": { "items": items } }));
    assert_eq!(server.texts("direct.docx"), ["1a 2b "]);
}

#[test]
fn a_blank_that_the_batch_goes_on_to_delete_is_not_unfilled() {
    let mut server = Server::with_body(&["{{a}}", "{{b}}", "{{c}}"].map(p).concat());
    let fill = json!({ "op": "fillTemplate", "values": { "a": "1" } });
    let result = server.edit(json!([fill, { "op": "deleteBlock", "target": { "text": "{{b}}" } }]));
    assert_eq!(result["results"][0]["unfilled"], json!(["c"]));
}
