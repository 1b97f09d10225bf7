//! Rules of layout that Word's own PDFs show, each on the smallest document that has it.

use serde_json::json;

use crate::support::docx::field;
use crate::support::docx::mono_font;
use crate::support::{Docx, Server, p, r};

const RED: [u8; 3] = [255, 0, 0];
const MODERN: &str = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;
const NORMAL: &str = r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>"#;

fn paragraph(properties: &str, content: &str) -> String {
    p(&format!("<w:pPr>{properties}</w:pPr>{content}"))
}

/// A red band, which shows where a paragraph is.
fn marker(properties: &str) -> String {
    paragraph(
        &format!(r#"{properties}<w:shd w:val="clear" w:fill="FF0000"/>"#),
        "",
    )
}

/// The top of the red on a page, in points below the margin.
fn top(docx: Docx, page: usize) -> i64 {
    i64::from(Server::with(docx).paint(page, 72).bounds(RED).unwrap()[1]) - 72
}

fn grid(properties: &str, rows: &[&[&str]]) -> String {
    let cell = |content: &&str| {
        format!(r#"<w:tc><w:tcPr><w:tcW w:w="800" w:type="dxa"/></w:tcPr>{content}</w:tc>"#)
    };
    let body = rows
        .iter()
        .map(|cells| format!("<w:tr>{}</w:tr>", String::from_iter(cells.iter().map(cell))));
    format!(
        "<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{}</w:tblGrid>{}</w:tbl>",
        r#"<w:gridCol w:w="800"/>"#.repeat(rows[0].len()),
        String::from_iter(body)
    )
}

fn exactly(points: u32, more: &str) -> String {
    format!(
        r#"<w:spacing w:line="{}" w:lineRule="exact" {more}/>"#,
        points * 20
    )
}

fn in_font(name: &str, more: &str, text: &str) -> String {
    format!(
        r#"<w:r><w:rPr><w:rFonts w:ascii="{name}" w:hAnsi="{name}" w:eastAsia="{name}"/><w:sz w:val="200"/>{more}</w:rPr><w:t>{text}</w:t></w:r>"#
    )
}

#[test]
fn a_line_is_as_tall_as_the_font_that_word_falls_back_on() {
    let height =
        |font: &str, text: &str| top(Docx::new(&(p(&in_font(font, "", text)) + &marker(""))), 1);
    assert_eq!([height("Arial", "a♥"), height("Arial", "a✓")], [115, 133]);
    assert_eq!(
        [height("MS Mincho", "安全"), height("MS Mincho", "安应")],
        [130, 173]
    );
}

#[test]
fn an_absent_open_font_has_its_own_height() {
    assert_eq!(
        top(
            Docx::new(&(p(&in_font("Josefin Sans", "", "a")) + &marker(""))),
            1
        ),
        100
    );
}

#[test]
fn a_full_stop_starts_a_line_only_in_text_that_is_marked_as_western() {
    let height = |language: &str| {
        let text = in_font(
            "SimSun",
            &format!(r#"<w:lang w:eastAsia="{language}"/>"#),
            "安全安全。",
        );
        top(
            Docx::new(&(paragraph(&exactly(100, ""), &text) + &marker(""))),
            1,
        )
    };
    assert_eq!([height("zh-CN"), height("en-US")], [100, 200]);
}

#[test]
fn since_word_2013_a_page_that_a_paragraph_asks_for_has_no_space_at_its_top() {
    let body = p("a") + &marker(r#"<w:pageBreakBefore/><w:spacing w:before="600"/>"#);
    assert_eq!(top(Docx::new(&body), 2), 30);
    assert_eq!(top(Docx::new(&body).part("settings", MODERN), 2), 0);
}

#[test]
fn contextual_spacing_reaches_from_cell_to_cell() {
    let spaced = paragraph(
        &(exactly(20, r#"w:before="200" w:after="600""#) + "<w:contextualSpacing/>"),
        &r("a"),
    );
    let body = grid("", &[&[&spaced, &spaced], &[&spaced, &spaced]]) + &marker("");
    assert_eq!(top(Docx::new(&body).part("styles", NORMAL), 1), 40);
}

#[test]
fn a_table_style_can_repeat_the_first_row() {
    let style = r#"<w:style w:type="table" w:styleId="Headed"><w:name w:val="Headed"/><w:tblStylePr w:type="firstRow"><w:trPr><w:tblHeader/></w:trPr></w:tblStylePr></w:style>"#;
    let tall = paragraph(&exactly(400, ""), "");
    let body = grid(
        r#"<w:tblStyle w:val="Headed"/>"#,
        &[&[&marker("")], &[&tall], &[&tall]],
    ) + &p("End");
    assert_eq!(top(Docx::new(&body).part("styles", style), 2), 0);
}

#[test]
fn a_row_splits_where_its_last_space_does_not_fit_and_older_files_leave_a_line_alone() {
    let lines = paragraph(
        &("<w:widowControl/>".to_owned() + &exactly(200, r#"w:after="1200""#)),
        &"<w:r><w:br/></w:r>".repeat(2),
    );
    let body = paragraph(&exactly(20, ""), "") + &grid("", &[&[&lines]]) + &marker("");
    assert_eq!(top(Docx::new(&body), 2), 260);
}

#[test]
fn a_label_alone_widens_no_column() {
    let label = paragraph(
        r#"<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:ind w:left="2000" w:hanging="0"/>"#,
        "",
    );
    let mut server =
        Server::with(Docx::new(&(grid("", &[&[&label, &marker("")]]) + &p("End"))).numbered());
    assert!(server.paint(1, 72).bounds(RED).unwrap()[0].abs_diff(72 + 40) <= 2);
}

#[test]
fn the_entries_of_a_table_of_contents_do_not_look_like_links() {
    let style = r#"<w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:shd w:val="clear" w:fill="FF0000"/></w:rPr></w:style>"#;
    let is_styled = |code: &str| {
        let entry = field(code, "Scope").replace(
            &r("Scope"),
            r#"<w:r><w:rPr><w:rStyle w:val="Hyperlink"/></w:rPr><w:t>Scope</w:t></w:r>"#,
        );
        let mut server = Server::with(Docx::new(&p(&entry)).part("styles", style));
        assert!(
            server
                .call("read_page", json!({ "file": "in.docx", "pageNumber": 1 }))
                .to_string()
                .contains("Scope")
        );
        server.paint(1, 72).bounds(RED).is_some()
    };
    assert_eq!(
        [is_styled(r"TOC \h"), is_styled("REF scope")],
        [false, true]
    );
}

/// How many letters the header of each page has, if it is in `red_style`.
fn header_lengths(docx: Docx, count: usize) -> Vec<u32> {
    let mut server = Server::with(docx);
    let length = |page| {
        server
            .paint(page, 72)
            .bounds(RED)
            .map_or(0, |[left, _, right, _]| (right - left + 3) / 6)
    };
    (1..=count).map(length).collect()
}

const RED_STYLE: &str = r#"<w:style w:type="paragraph" w:styleId="Red"><w:name w:val="Red"/><w:rPr><w:rFonts w:ascii="Courier New"/><w:color w:val="FF0000"/><w:sz w:val="20"/><w:shd w:val="clear" w:fill="FF0000"/></w:rPr></w:style>"#;

fn on_new_page(style: &str, text: &str) -> String {
    paragraph(
        &format!(r#"<w:pStyle w:val="{style}"/><w:pageBreakBefore/>"#),
        &r(text),
    )
}

#[test]
fn a_header_names_the_heading_of_its_page() {
    let styles = RED_STYLE.to_owned()
        + r#"<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/></w:style>"#;
    let body = [
        p("Cover"),
        on_new_page("Heading1", "Aim"),
        on_new_page("", "More"),
        on_new_page("Heading1", "Costs"),
    ];
    let header = paragraph(
        r#"<w:pStyle w:val="Red"/>"#,
        &field(r#"STYLEREF "Heading 1""#, "Stored words"),
    );
    assert_eq!(
        header_lengths(
            Docx::new(&body.concat())
                .part("styles", &styles)
                .headed(&header),
            4
        ),
        [3, 3, 3, 5]
    );
}

#[test]
fn conditions_and_formulas_follow_the_page_number() {
    let mark = |kind: &str| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let code = |text: &str| {
        format!(r#"<w:r><w:instrText xml:space="preserve">{text}</w:instrText></w:r>"#)
    };
    let around = |parts: &[String], result: &str| {
        mark("begin") + &parts.concat() + &mark("separate") + &r(result) + &mark("end")
    };
    let next = around(&[code("= "), field("PAGE", "7"), code(" + 8")], "15");
    let header = around(
        &[
            code("IF "),
            field("PAGE", "7"),
            code(" &lt; "),
            field("NUMPAGES", "7"),
            code(" \"to"),
            next,
            code("\" \"\""),
        ],
        "Stored words",
    );
    let docx = Docx::new(&(p("a") + &on_new_page("", "b").repeat(2))).part("styles", RED_STYLE);
    assert_eq!(
        header_lengths(
            docx.headed(&paragraph(r#"<w:pStyle w:val="Red"/>"#, &header)),
            3
        ),
        [3, 4, 0]
    );
}

#[test]
fn a_font_that_the_document_embeds_is_used_and_a_damaged_one_is_not() {
    let font = mono_font();
    let width = |font: &[u8]| {
        let docx = Docx::new(&p(&in_font(
            "House",
            r#"<w:shd w:val="clear" w:fill="FF0000"/>"#,
            "ii",
        )))
        .embedding("House", font);
        let [left, _, right, _] = Server::with(docx).paint(1, 72).bounds(RED).unwrap();
        right - left
    };
    assert!(width(&font).abs_diff(120) <= 1);
    assert!(width(&font[..500]) < 70);
}

#[test]
fn words_are_hyphenated_where_the_document_asks_and_the_paragraph_allows() {
    // Seven letters fit on a line.
    let height = |settings: &str, properties: &str| {
        let text = in_font("Courier New", "", "an inside on");
        top(
            Docx::new(
                &(paragraph(&format!("{properties}{}", exactly(100, "")), &text) + &marker("")),
            )
            .part("settings", settings),
            1,
        )
    };
    let on = "<w:autoHyphenation/>";
    assert_eq!(
        [
            height("", ""),
            height(on, ""),
            height(on, "<w:suppressAutoHyphens/>")
        ],
        [300, 200, 300]
    );
}

#[test]
fn a_float_is_placed_from_where_a_tall_header_ends() {
    let float = r#"<w:r><w:drawing><wp:anchor><wp:positionV relativeFrom="margin"><wp:posOffset>1270000</wp:posOffset></wp:positionV><wp:extent cx="635000" cy="635000"/><wp:wrapNone/><a:graphic><a:graphicData><wps:wsp><wps:spPr><a:solidFill><a:srgbClr val="FF0000"/></a:solidFill></wps:spPr></wps:wsp></a:graphicData></a:graphic></wp:anchor></w:drawing></w:r>"#;
    let under = |header: u32, body: &str| {
        top(
            Docx::new(body).headed(&paragraph(&exactly(header, ""), "")),
            1,
        )
    };
    assert_eq!(under(10, &p(float)), 100);
    assert_eq!(under(90, &p(float)), under(90, &marker("")) + 100);
    assert!(under(90, &marker("")) > 0);
}
