use regex::Regex;

use crate::document::view::View;
use crate::render::Options;
use crate::resolve::fixture::{document, item, numbering, paragraph, run};

struct Page {
    html: String,
    warnings: String,
}

fn render(body: &str, parts: &[(&str, &str)], view: View) -> Page {
    let options = Options {
        changed_only: false,
        title: Some("</title><script>".into()),
        view,
        now: std::time::UNIX_EPOCH,
    };
    let rendered = super::html(
        &document(body, parts),
        &options,
        &crate::fonts::Library::without_system(None),
    )
    .unwrap();
    Page {
        html: String::from_utf8(rendered.bytes).unwrap(),
        warnings: serde_json::to_string(&rendered.warnings).unwrap(),
    }
}

impl Page {
    /// The body, without what only gives it its looks.
    fn structure(&self) -> String {
        let looks = Regex::new(r#"</?(span|main|colgroup|col)\b[^>]*>| (class|title|rel|id|role)="[^"]*"|\n|</body>|</html>"#).unwrap();
        looks
            .replace_all(self.html.split_once("<body>").unwrap().1, "")
            .into_owned()
    }
}

fn field(code: &str, result: &str) -> String {
    format!(
        "<w:fldSimple w:instr='{code}'>{}</w:fldSimple>",
        run(result)
    )
}

#[test]
fn headings_and_nested_lists_are_real_and_show_their_labels() {
    let lists = numbering(&[
        ("upperRoman", "%1.", ""),
        ("lowerLetter", "(%2)", ""),
        ("bullet", "-", ""),
    ]);
    let body = paragraph(&(item(1, 0) + "<w:outlineLvl w:val='0'/>"), &run("Term"))
        + &[1, 2, 1]
            .map(|level| paragraph(&item(1, level), &run("x")))
            .concat();
    assert_eq!(
        render(&body, &[("numbering", &lists)], View::Final).structure(),
        "<h1>I.\tTerm</h1><ol><li><p>(a)\tx</p><ul><li><p>-\tx</p></li></ul></li><li><p>(b)\tx</p></li></ol>"
    );
}

#[test]
fn merged_cells_span() {
    let cell = |properties: &str, text: &str| {
        format!(
            "<w:tc><w:tcPr>{properties}</w:tcPr>{}</w:tc>",
            paragraph("", &run(text))
        )
    };
    let row = |merge: &str, text: &str| {
        format!(
            "<w:tr>{}{}</w:tr>",
            cell(
                &format!("<w:gridSpan w:val='2'/><w:vMerge w:val='{merge}'/>"),
                text
            ),
            cell("", "b")
        )
    };
    let body = format!(
        "<w:tbl>{}{}</w:tbl>",
        row("restart", "a"),
        row("continue", "")
    );
    assert_eq!(
        render(&body, &[], View::Final).structure(),
        r#"<table><tr><td colspan="2" rowspan="2"><p>a</p></td><td><p>b</p></td></tr><tr><td><p>b</p></td></tr></table>"#
    );
}

#[test]
fn only_safe_links_are_kept() {
    let content = format!("<w:hyperlink r:id='hyperlink'>{}</w:hyperlink>", run("a"))
        + &field(r#"HYPERLINK "https://example.com/?a&amp;b" \l "c""#, "b")
        + &field(r"REF _Ref1 \h", "c")
        + &field(r#"HYPERLINK "data:text/html,x""#, "d");
    let page = render(
        &paragraph("", &content),
        &[("hyperlink", " JavaScript:alert(1)")],
        View::Final,
    );
    assert_eq!(
        page.structure(),
        r##"<p>a<a href="https://example.com/?a&amp;b#c">b</a><a href="#_Ref1">c</a>d</p>"##
    );
    assert!(page.warnings.contains("LINK_DROPPED"));
}

#[test]
fn a_document_cannot_break_out_of_html_or_css() {
    let attack = "&quot;;}&lt;/style>&lt;script>\\";
    let properties =
        format!("<w:rFonts w:ascii='{attack}'/><w:color w:val='{attack}'/><w:u w:val='{attack}'/>");
    let content = format!(
        "<w:bookmarkStart w:name='{attack}'/><w:ins w:author='{attack}' w:date='{attack}'><w:r><w:rPr>{properties}</w:rPr><w:t>{attack}</w:t></w:r></w:ins>"
    );
    let html = render(&paragraph("", &content), &[], View::Markup).html;
    assert!(!html.contains("<script") && !html.contains("\";}"));
    assert_eq!(html.matches("</style>").count(), 1);
    assert!(html.contains(">&quot;;}&lt;/style&gt;&lt;script&gt;\\</ins>"));
}

#[test]
fn changes_and_threads_show_only_in_the_markup_view() {
    let content = format!(
        "<w:commentRangeStart w:id='1'/>{}<w:commentRangeEnd w:id='1'/><w:del w:author='A'>{}</w:del><w:ins w:author='B'>{}</w:ins>",
        run("in "),
        run("30"),
        run("45")
    );
    let comment = |id: u8, text: &str| {
        format!(
            "<w:comment w:id='{id}' w:author='A'><w:p w14:paraId='0000000{id}'>{}</w:p></w:comment>",
            run(text)
        )
    };
    let comments = comment(1, "Why?") + &comment(2, "Agreed");
    let parts = [
        ("comments", &*comments),
        (
            "commentsExtended",
            "<w15:commentEx w15:paraId='00000002' w15:paraIdParent='00000001'/>",
        ),
    ];
    let shown = [View::Final, View::Original, View::Markup]
        .map(|view| render(&paragraph("", &content), &parts, view).structure());
    let markup = r#"<p><mark>in </mark><del data-author="A">30</del><ins data-author="B">45</ins></p><aside><div><div>A</div><p>Why?</p></div><div><div>A</div><p>Agreed</p></div></aside>"#;
    assert_eq!(shown, ["<p>in 45</p>", "<p>in 30</p>", markup]);
}

#[test]
fn pictures_text_boxes_equations_notes_and_headers_are_shown() {
    let shape = |content: &str| {
        format!("<w:r><w:pict><v:shape alt='Logo'>{content}</v:shape></w:pict></w:r>")
    };
    let cite = "<w:r><w:footnoteReference w:id='9'/></w:r>";
    let content = shape("<v:imagedata r:id='image'/>")
        + &shape("<v:imagedata r:id='gone'/>")
        + &shape(&format!(
            "<v:textbox><w:txbxContent>{}</w:txbxContent></v:textbox>",
            paragraph("", &run("boxed"))
        ))
        + "<m:oMath><m:f><m:num><m:r><m:t>a+b</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>"
        + cite;
    let body = paragraph("", &content)
        + "<w:sectPr><w:headerReference w:type='default' r:id='header'/></w:sectPr>";
    // The note cites itself.
    let note = format!(
        "<w:footnote w:id='9'>{}</w:footnote>",
        paragraph("", &(run("noted") + cite))
    );
    let page = render(
        &body,
        &[
            (
                "image",
                "GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;",
            ),
            ("footnotes", &note),
            ("header", &paragraph("", &run("top"))),
        ],
        View::Final,
    );
    let expected = [
        "<header><p>top",
        r#"<img alt="Logo" src="data:image/gif;base64,R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=">"#,
        "[picture: Logo]",
        "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>",
        ">1</a></sup>",
        "<p>boxed",
        "noted",
    ];
    for piece in expected {
        assert!(
            page.structure().contains(piece),
            "{piece} in {}",
            page.structure()
        );
    }
    assert!(page.warnings.contains("PICTURE_OMITTED"));
}

#[test]
fn paragraphs_that_are_bordered_alike_share_one_border() {
    let body = paragraph(
        "<w:pBdr><w:top w:val='single' w:sz='8'/></w:pBdr>",
        &run("x"),
    )
    .repeat(2);
    let html = render(&body, &[], View::Final).html;
    assert!(html.contains("<p class=\"c0\">") && html.contains("<p class=\"c1\">"));
    assert_eq!(html.matches("border-top:1pt solid").count(), 1);
}
