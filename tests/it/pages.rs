//! The rules of page layout, and the tools that read by page.

use serde_json::{Value, json};

use crate::support::docx::field;
use crate::support::painted::Painted;
use crate::support::{Docx, Server, del, ins, p, r, table, warning_codes};

const RED: [u8; 3] = [255, 0, 0];

/// Nine lines of 72 points fill a Letter page.
fn tall(properties: &str, content: &str) -> String {
    p(&format!(
        r#"<w:pPr>{properties}<w:spacing w:line="1440" w:lineRule="exact"/></w:pPr>{content}"#
    ))
}

fn filler(count: usize) -> String {
    tall("", &r("filler")).repeat(count)
}

fn lines(names: &[&str]) -> String {
    names
        .iter()
        .map(|name| r(name))
        .collect::<Vec<_>>()
        .join("<w:r><w:br/></w:r>")
}

fn section(properties: &str) -> String {
    format!("<w:sectPr>{properties}</w:sectPr>")
}

/// Text on a red ground, which shows where it is.
fn red(text: &str) -> String {
    format!(
        r#"<w:r><w:rPr><w:rFonts w:ascii="Courier New"/><w:color w:val="FF0000"/><w:sz w:val="20"/><w:shd w:val="clear" w:fill="FF0000"/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#
    )
}

/// At a pixel a point.
fn painted(body: &str, page: usize) -> Painted {
    Server::with_body(body).paint(page, 72)
}

#[track_caller]
fn assert_across(painted: &Painted, expected: [u32; 2]) {
    let [left, _, right, _] = painted.bounds(RED).unwrap();
    assert!(
        left.abs_diff(expected[0]) <= 1 && right.abs_diff(expected[1]) <= 1,
        "{left} to {right}, not {expected:?}"
    );
}

fn convert(server: &mut Server) -> Value {
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.pdf" }),
    )
}

/// The lines of each page, without their ids and without filler.
fn pages(docx: Docx) -> Vec<String> {
    let mut server = Server::with(docx);
    let count = convert(&mut server)["artifact"]["pages"].as_u64().unwrap();
    let mut page = |number: u64| {
        let reply = server.call("read_page", json!({ "pageNumber": number }));
        let lines = reply
            .as_str()
            .unwrap()
            .lines()
            .filter(|line| line.starts_with('['))
            .map(|line| &line[11..]);
        lines
            .filter(|line| *line != "filler")
            .collect::<Vec<_>>()
            .join("|")
    };
    (1..=count).map(&mut page).collect()
}

fn pages_of(body: &str) -> Vec<String> {
    pages(Docx::new(body))
}

#[test]
fn a_page_takes_what_fits_exactly() {
    assert_eq!(
        pages_of(&(filler(8) + &tall("", &r("a")) + &tall("", &r("b")))),
        ["a", "b"]
    );
}

#[test]
fn no_line_is_left_alone_unless_the_paragraph_allows_it() {
    let broken = |before: usize, properties: &str| {
        let pages = pages_of(&(filler(before) + &tall(properties, &lines(&["a", "b", "c", "d"]))));
        pages
            .iter()
            .map(|page| page.replace("\\n", "").replace('…', ""))
            .collect::<Vec<_>>()
    };
    assert_eq!(broken(8, "<w:widowControl/>"), ["", "abcd"]);
    assert_eq!(broken(6, "<w:widowControl/>"), ["ab", "cd"]);
    assert_eq!(broken(6, r#"<w:widowControl w:val="0"/>"#), ["abc", "d"]);
    assert_eq!(broken(7, "<w:keepLines/>"), ["", "abcd"]);
}

#[test]
fn a_heading_stays_with_its_text_unless_the_chain_is_longer_than_a_page() {
    let kept = |text: &str| tall("<w:keepNext/>", &r(text));
    assert_eq!(
        pages_of(&(filler(7) + &kept("a") + &kept("b") + &tall("", &r("c")))),
        ["", "a|b|c"]
    );
    assert_eq!(
        pages_of(&(kept("filler").repeat(9) + &kept("a"))),
        ["", "a"]
    );
}

#[test]
fn breaks_start_pages_and_an_odd_section_skips_one() {
    let page_break = r#"<w:r><w:br w:type="page"/></w:r>"#;
    let ending = |text: &str, own: &str| p(&format!("<w:pPr>{}</w:pPr>{}", section(own), r(text)));
    let body = [
        p(&(r("a") + page_break)),
        p("b"),
        tall("<w:pageBreakBefore/>", &r("c")),
        ending("d", ""),
        ending("e", r#"<w:type w:val="continuous"/>"#),
        ending("f", r#"<w:type w:val="oddPage"/>"#),
    ];
    assert_eq!(pages_of(&body.concat()), ["a\\f", "b", "c|d|e", "", "f"]);
}

#[test]
fn text_runs_down_one_column_and_then_the_next() {
    let last = tall(
        &section(r#"<w:cols w:num="2" w:space="720"/>"#),
        &red("abcde"),
    );
    let page = painted(&(filler(9) + &last), 1);
    assert_across(&page, [324, 354]);
    assert!(page.bounds(RED).unwrap()[3] < 144);
}

#[test]
fn indents_alignments_and_tab_stops_place_a_line() {
    let tab = |kind: &str| format!(r#"<w:tabs><w:tab w:val="{kind}" w:pos="4000"/></w:tabs>"#);
    for (properties, lead, expected) in [
        (
            r#"<w:ind w:left="1000" w:firstLine="400"/>"#.to_owned(),
            "",
            [142, 172],
        ),
        (r#"<w:jc w:val="center"/>"#.into(), "", [291, 321]),
        (
            r#"<w:ind w:right="800"/><w:jc w:val="right"/>"#.into(),
            "",
            [470, 500],
        ),
        ("<w:bidi/>".into(), "", [510, 540]),
        (String::new(), "<w:tab/>", [108, 138]),
        (tab("left"), "<w:tab/>", [272, 302]),
        (tab("center"), "<w:tab/>", [257, 287]),
        (tab("right"), "<w:tab/>", [242, 272]),
        (tab("decimal"), "<w:tab/>", [260, 290]),
    ] {
        let body = p(&format!(
            "<w:pPr>{properties}</w:pPr><w:r>{lead}</w:r>{}",
            red("12.50")
        ));
        assert_across(&painted(&body, 1), expected);
    }
}

#[test]
fn a_justified_line_reaches_the_margin_and_the_last_does_not() {
    let words = "abcdefghi ".repeat(7);
    let justified = |content: String| {
        painted(
            &p(&format!(r#"<w:pPr><w:jc w:val="both"/></w:pPr>{content}"#)),
            1,
        )
    };
    assert_across(&justified(red(&words) + &r(&"m".repeat(30))), [72, 540]);
    assert_across(&justified(red(words.trim())), [72, 486]);
}

#[test]
fn the_space_between_paragraphs_is_the_larger_of_the_two() {
    let spaced = |own: &str, content: &str| {
        p(&format!(
            r#"<w:pPr><w:spacing w:line="400" w:lineRule="exact" {own}/></w:pPr>{content}"#
        ))
    };
    let top = |after: &str, before: &str| {
        painted(&(spaced(after, &r("a")) + &spaced(before, &red("b"))), 1)
            .bounds(RED)
            .unwrap()[1]
    };
    assert_eq!(
        top(r#"w:after="600""#, r#"w:before="200""#) - top("", ""),
        30
    );
}

#[test]
fn a_line_on_a_grid_takes_whole_steps_of_it() {
    let grid = section(r#"<w:docGrid w:type="lines" w:linePitch="1440"/>"#);
    assert_eq!(
        pages_of(&(p("filler").repeat(9) + &p(&format!("<w:pPr>{grid}</w:pPr>{}", r("a"))))),
        ["", "a"]
    );
}

#[test]
fn a_tall_header_pushes_the_text_down_except_on_a_title_page() {
    let own = section(r#"<w:headerReference w:type="default" r:id="header"/><w:titlePg/>"#);
    let body =
        filler(8) + &tall("", &r("a")) + &filler(6) + &tall("", &r("b")) + &tall(&own, &r("c"));
    assert_eq!(
        pages(Docx::new(&body).part("header", &tall("", &r("top")).repeat(2))),
        [
            "a",
            "b|(header) top|(header) top",
            "c|(header) top|(header) top"
        ]
    );
}

#[test]
fn a_page_field_shows_the_section_s_own_numbers() {
    let own = section(
        r#"<w:footerReference w:type="default" r:id="footer"/><w:pgNumType w:fmt="lowerRoman" w:start="7"/>"#,
    );
    let number = field("PAGE", "1").replace(&r("1"), &red("1"));
    let mut server =
        Server::with(Docx::new(&(filler(9) + &tall(&own, &r("a")))).part("footer", &p(&number)));
    assert_across(&server.paint(1, 72), [72, 90]);
    assert_across(&server.paint(2, 72), [72, 96]);
}

#[test]
fn a_footnote_takes_room_on_the_page_that_cites_it() {
    let citing = tall(
        "",
        &(r("a") + r#"<w:r><w:footnoteReference w:id="1"/></w:r>"#),
    );
    let noted = |body: String| {
        pages(Docx::new(&body).part(
            "footnotes",
            &format!(r#"<w:footnote w:id="1">{}</w:footnote>"#, p("note")),
        ))
    };
    assert_eq!(
        noted(citing.clone() + &filler(7) + &tall("", &r("b"))),
        ["a\u{FFFC}|(footnote 1) note", "b"]
    );
    assert_eq!(
        noted(filler(8) + &citing),
        ["", "a\u{FFFC}|(footnote 1) note"]
    );
}

#[test]
fn rows_split_unless_told_not_to_and_a_header_row_repeats() {
    let long = tall("", &r("a")) + &tall("", &r("b"));
    let with = |row: &str| {
        let grid = table(&["head", "long"])
            .replace(&p("head"), &tall("", &r("head")))
            .replace(&p("long"), &long);
        let grid = grid.replace("<w:tr>", &format!("<w:tr><w:trPr>{row}</w:trPr>"));
        let pages = pages_of(
            &(filler(7) + &grid.replacen("<w:trPr>", "<w:trPr><w:tblHeader/>", 1) + &p("")),
        );
        pages
            .iter()
            .map(|page| {
                page.split('|')
                    .filter_map(|line| line.rsplit(") ").next())
                    .collect::<String>()
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(with(""), ["heada", "headb"]);
    assert_eq!(with("<w:cantSplit/>"), ["", "headab"]);
}

#[test]
fn an_automatic_column_is_as_wide_as_its_text_and_a_fixed_one_as_it_says() {
    let grid = table(&["a|b"])
        .replace(
            &p("a"),
            &p(&red("abcde")
                .replace("w:fill=\"FF0000\"", "")
                .replace("FF0000", "000000")),
        )
        .replace(&p("b"), &p(&red("b")));
    let left = |grid: &str| painted(&(grid.to_owned() + &p("")), 1).bounds(RED).unwrap()[0];
    assert!(left(&grid).abs_diff(172) <= 1);
    assert!(
        left(&grid.replace(r#"w:w="2000" w:type="dxa""#, r#"w:w="0" w:type="auto""#)).abs_diff(113)
            <= 1
    );
}

#[test]
fn text_goes_around_a_floating_shape() {
    let shape = r#"<w:r><w:drawing><wp:anchor distR="127000"><wp:positionH relativeFrom="margin"><wp:align>left</wp:align></wp:positionH><wp:positionV relativeFrom="paragraph"><wp:posOffset>0</wp:posOffset></wp:positionV><wp:extent cx="1270000" cy="1270000"/><wp:wrapSquare wrapText="bothSides"/><a:graphic><a:graphicData><wps:wsp><wps:spPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"#;
    assert_across(
        &painted(&p(&(shape.to_owned() + &red("abcde"))), 1),
        [182, 212],
    );
}

#[test]
fn an_absent_font_keeps_its_own_widths_and_needs_no_warning() {
    let mut server = Server::with_body(&p(&red(&"0".repeat(40)).replace("Courier New", "Aptos")));
    assert_across(&server.paint(1, 72), [72, 72 + 40 * 10 * 1094 / 2048]);
    assert_eq!(convert(&mut server)["warnings"], json!([]));
}

#[test]
fn every_tool_agrees_on_the_page_in_each_view() {
    let struck = tall(
        &format!(
            "<w:rPr><w:del {}/></w:rPr>",
            crate::support::docx::by("Ann")
        ),
        &del("Ann", "old"),
    );
    let mut server =
        Server::with_body(&(filler(8) + &struck + &tall("", &(r("last ") + &ins("Ann", "new")))));
    assert_eq!(convert(&mut server)["artifact"]["pages"], 2);
    let id = server.ids("in.docx").pop().unwrap();
    assert_eq!(
        server.call("scroll", json!({ "paraId": id, "search": "last" }))["pageNumber"],
        2
    );
    let both = server.call("read_pages", json!({ "from": 1, "to": 9 }));
    let ending = format!(
        "{{--old--}}\n--- Page 2 ---\n[{id}] last {{++new++}}\n--- The document ends at page 2 ---"
    );
    assert!(both.as_str().unwrap().ends_with(&ending), "{both}");
    let accepted = server.call("read_page", json!({ "pageNumber": 1, "view": "final" }));
    assert!(accepted.as_str().unwrap().ends_with("last new"));
    for (tool, arguments) in [
        ("read_page", json!({ "pageNumber": 3 })),
        ("read_pages", json!({ "from": 0, "to": 1 })),
        (
            "render_page",
            json!({ "inputFile": "in.docx", "pageNumber": 3 }),
        ),
    ] {
        assert!(
            server
                .fail(tool, arguments, "INVALID_ARGUMENTS")
                .contains("has 2 pages")
        );
    }
}

#[test]
fn pages_follow_an_edit() {
    let mut server = Server::with_body(&filler(9));
    server.fail(
        "read_page",
        json!({ "file": "in.docx", "pageNumber": 2 }),
        "INVALID_ARGUMENTS",
    );
    server.transform(
        "in.docx",
        "in.docx",
        true,
        json!({ "op": "appendParagraph", "text": "more" }),
    );
    assert!(
        server
            .call("read_page", json!({ "pageNumber": 2 }))
            .as_str()
            .unwrap()
            .ends_with("{++more++}")
    );
}

#[test]
fn comments_go_in_a_margin_that_moves_no_text() {
    let mut server = Server::with_body(&p(&(r("Fees ") + &red("abcde"))));
    let before = server.paint(1, 72);
    server.transform(
        "in.docx",
        "in.docx",
        false,
        json!({ "op": "addComment", "search": "Fees", "text": "Too high. ".repeat(30) }),
    );
    let after = server.paint(1, 72);
    assert_eq!(before.bounds(RED), after.bounds(RED));
    assert!(after.pixels.width() > before.pixels.width());
}

#[test]
fn what_cannot_fit_gives_a_warning_and_a_file() {
    let row = table(&["a"]).replace(
        "<w:tr>",
        r#"<w:tr><w:trPr><w:trHeight w:val="30000" w:hRule="exact"/></w:trPr>"#,
    );
    let paper = |own: &str| p(&format!("<w:pPr>{}</w:pPr>{}", section(own), r("a")));
    for (body, code) in [
        (row + &p("after"), "CONTENT_CLIPPED"),
        (
            paper(r#"<w:pgSz w:w="999999999" w:h="1"/>"#),
            "SIZE_ADJUSTED",
        ),
        (
            paper(r#"<w:pgMar w:top="20000" w:bottom="20000" w:left="9000" w:right="9000"/>"#),
            "SIZE_ADJUSTED",
        ),
        (
            p(&format!(
                r#"<w:pPr><w:ind w:left="-3000"/></w:pPr>{}"#,
                r("lost")
            )),
            "TEXT_CLIPPED",
        ),
        (p("\u{10FFFD}"), "MISSING_GLYPHS"),
    ] {
        let result = convert(&mut Server::with_body(&body));
        assert!(warning_codes(&result).contains(&code), "{result}");
    }
}

#[test]
fn a_damaged_font_is_named_and_skipped() {
    let fonts = tempfile::tempdir().unwrap();
    std::fs::write(
        fonts.path().join("broken.ttf"),
        b"\0\x01\0\0 not a font at all",
    )
    .unwrap();
    let mut server = Server::start(&["--fonts", fonts.path().to_str().unwrap()]);
    server.put("in.docx", &Docx::new(&p("a")).bytes());
    let result = convert(&mut server);
    assert!(
        warning_codes(&result).contains(&"FONT_UNREADABLE")
            && result.to_string().contains("broken.ttf")
    );
}

#[test]
fn an_equation_is_stacked_and_shows_the_view() {
    let run = |text: &str| {
        format!(
            r#"<m:r><w:rPr><w:color w:val="FF0000"/><w:sz w:val="96"/></w:rPr><m:t>{text}</m:t></m:r>"#
        )
    };
    let size = |math: String| {
        let [left, top, right, bottom] = painted(&p(&format!("<m:oMath>{math}</m:oMath>")), 1)
            .bounds(RED)
            .unwrap();
        (right - left, bottom - top)
    };
    let (row, two) = (size(run("8") + &run("8")), [run("8"), run("8")]);
    let fraction = size(format!(
        "<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>",
        two[0], two[1]
    ));
    let power = size(format!(
        "<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>",
        two[0], two[1]
    ));
    assert!(
        fraction.0 < row.0 && 2 * fraction.1 > 3 * row.1,
        "{fraction:?} {row:?}"
    );
    assert!(power.0 < row.0 && power.1 > row.1, "{power:?} {row:?}");
    let struck = format!(
        "<w:del {}>{}</w:del>",
        crate::support::docx::by("Ann"),
        run("999")
    );
    let mut server = Server::with_body(&p(&format!("<m:oMath>{}{struck}</m:oMath>", run("88"))));
    assert_eq!(server.markup("in.docx"), ["{--88999--}{++88++}"]);
    let picture = |server: &mut Server, view: &str| {
        server.call(
            "render_page",
            json!({ "inputFile": "in.docx", "pageNumber": 1, "dpi": 18, "view": view }),
        )
    };
    let [markup, accepted, rejected] =
        ["markup", "final", "original"].map(|view| picture(&mut server, view));
    assert!(markup != accepted && markup != rejected && accepted != rejected);
    let (width, height) = size(run(&"888+".repeat(12)));
    assert!(width <= 468 && height > 2 * row.1, "{width} by {height}");
}

#[test]
fn space_at_the_top_of_a_page_depends_on_what_turned_it() {
    let top = |ending: &str, own: &str| {
        let heading = p(&format!(
            r#"<w:pPr>{own}<w:spacing w:before="600"/></w:pPr>{}"#,
            red("b")
        ));
        painted(&(p(ending) + &heading), 2).bounds(RED).unwrap()[1]
    };
    let after = r#"<w:spacing w:after="200"/>"#;
    let plain = top(r#"<w:r><w:br w:type="page"/></w:r>"#, "");
    assert!(plain.abs_diff(72) <= 1);
    assert_eq!(
        top(
            &format!("<w:pPr>{after}</w:pPr>{}", r("a")),
            "<w:pageBreakBefore/>"
        ),
        plain + 20
    );
    assert_eq!(
        top(&format!("<w:pPr>{after}<w:sectPr/></w:pPr>{}", r("a")), ""),
        plain + 20
    );
}

#[test]
fn a_float_that_pushes_its_anchor_off_the_page_leaves_no_hole() {
    let shape = r#"<w:r><w:drawing><wp:anchor><wp:positionH relativeFrom="margin"><wp:posOffset>0</wp:posOffset></wp:positionH><wp:positionV relativeFrom="margin"><wp:posOffset>0</wp:posOffset></wp:positionV><wp:extent cx="1270000" cy="2743200"/><wp:wrapTopAndBottom/><a:graphic><a:graphicData><wps:wsp><wps:spPr/></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"#;
    let body = tall("", &red("a")) + &filler(5) + &tall("", shape);
    assert!(painted(&body, 1).bounds(RED).unwrap()[3] <= 144);
    assert_eq!(pages_of(&body), ["a", "\u{FFFC}"]);
}
