//! Documents and operations from a seed.

use fastrand::Rng;
use serde_json::{Value, json};

use super::docx::{
    axes, bookmarked, by, chart, clause, columns, control, field, hyperlink, picture, png, run_in,
    series, simple_field,
};
use super::{Docx, Server, del, ins, p, r, table};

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

pub const SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"><defs><linearGradient id="a"><stop offset="1" stop-color="red"/></linearGradient><clipPath id="b"><circle r="6"/></clipPath></defs><g clip-path="url(#b)" opacity="0.5"><rect width="8" height="4" fill="url(#a)" stroke="blue" stroke-dasharray="1 2"/></g><text y="3" font-size="3">A</text></svg>"##;

fn words(rng: &mut Rng) -> String {
    (0..rng.usize(1..4))
        .map(|_| WORDS[rng.usize(..WORDS.len())])
        .collect::<Vec<_>>()
        .join(" ")
}

struct Generator {
    rng: Rng,
    footnotes: String,
    endnotes: String,
    comments: String,
    next_id: u32,
}

impl Generator {
    fn inline(&mut self) -> String {
        let text = words(&mut self.rng) + " ";
        self.next_id += 1;
        let id = self.next_id;
        match self.rng.u8(..27) {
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
            7 => control("", &r(&text)),
            8 => {
                self.footnotes += &format!(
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
            11 => {
                self.endnotes += &format!(
                    r#"<w:endnote w:id="{id}">{}</w:endnote>"#,
                    p(&format!("<w:r><w:endnoteRef/></w:r>{}", r(&text)))
                );
                format!(r#"<w:r><w:endnoteReference w:id="{id}"/></w:r>"#)
            }
            12 => hyperlink(r#"r:id="site" w:tooltip="Our site" w:history="1""#, &text),
            13 => simple_field(r" SEQ Item \* ARABIC ", "9"),
            14 => picture(["logo", "seal"][self.rng.usize(..2)]),
            15 => control(&format!(r#"<w:tag w:val="party"/><w:id w:val="{id}"/><w:text/>"#), &r(&text)),
            16 => "<m:oMath><m:f><m:num><m:r><m:t>x</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>".into(),
            17 => r(["{{party}} ", "{{#due}}late{{/due}} ", "{% for one in all %}{{ one }}, {% endfor %}", "{{fees.item}} "][self.rng.usize(..4)]),
            18 => chart("sales"),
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
            8 => run_in(self.rng.u8(..2), "term.", &content),
            _ => p(&content),
        }
    }

    fn block(&mut self) -> String {
        match self.rng.u8(..11) {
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
            4 => {
                control(
                    r#"<w:alias w:val="Terms"/><w:tag w:val="terms"/>"#,
                    &self.paragraph(),
                ) + &self.paragraph()
            }
            _ => self.paragraph(),
        }
    }
}

pub fn document(seed: u64) -> Docx {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        footnotes: String::new(),
        endnotes: String::new(),
        comments: String::new(),
        next_id: 0,
    };
    let body: String = (0..generator.rng.usize(1..7))
        .map(|_| generator.block())
        .collect();
    let mut docx = Docx::new(&body)
        .numbered()
        .part("styles", r#"<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>"#)
        .headed(&p("alpha header"))
        .part("footnotes", &generator.footnotes)
        .part("endnotes", &generator.endnotes)
        .part("comments", &generator.comments);
    if generator.rng.bool() {
        docx = docx.footed(&p(
            &(bookmarked("a", &r("fee footer ")) + &simple_field("PAGE", "1"))
        ));
    }
    if body.contains(r#""site""#) {
        docx = docx.related("site", "hyperlink", "https://example.com/site");
    }
    if body.contains(r#""sales""#) {
        let plot = columns("clustered", &series(0, "Sales", "FF0000", "", &[1.0, 2.0]));
        docx = docx.charted("sales", &(plot + &axes(1, "")));
    }
    for (name, shade) in [("logo", 1), ("seal", 2)] {
        if body.contains(&format!(r#""{name}""#)) {
            docx = docx.pictured(name, shade);
        }
    }
    docx
}

/// Writes the files that the operations' blocks name.
pub fn put_block_files(server: &Server) {
    let link = hyperlink(r#"r:id="site""#, "annex site");
    let annex = Docx::new(
        &(p(&(link + &picture("logo"))) + &p(&control(r#"<w:tag w:val="annex"/>"#, &r("annex")))),
    );
    let annex = annex
        .related("site", "hyperlink", "https://example.com/annex")
        .pictured("logo", 3);
    server.put("annex.docx", &annex.bytes());
    server.put("logo.png", &png(1));
    server.put("logo.svg", SVG.as_bytes());
}

/// Markdown in another order. What has a space inside it stays whole.
pub fn shuffled(rng: &mut Rng, markdown: &str) -> String {
    let unit = regex::Regex::new(r"<field.*?</field>|<control.*?</control>|!?\[[^\]]*\](\([^)]*\))?|\*\*.*?\*\*|\*.*?\*|\$.*?\$|[^\s<\[!*$]+").unwrap();
    let mut units: Vec<&str> = unit
        .find_iter(markdown)
        .map(|found| found.as_str())
        .collect();
    rng.shuffle(&mut units);
    units.join(" ")
}

/// Targets are paths, which mean the same in the direct run and in the tracked one.
pub fn operation(rng: &mut Rng, paragraphs: &[Value]) -> Value {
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
    let is_merged = |paragraph: &Value| paragraph["text"] == "g" || paragraph["text"] == "i";
    let merged = such(is_merged);
    let drawn = such(|paragraph| paragraph["text"].as_str().unwrap().contains('\u{FFFC}'));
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
        json!({ "type": "markdown", "text": format!("# {text}\n\n> *quoted* `code`") }),
        json!({ "type": "image", "file": "logo.png" }),
        json!({ "type": "document", "file": "annex.docx", "sections": false }),
        json!({ "type": "table", "rows": [["x", "1"]], "caption": text, "format": { "widths": ["70%", "30%"], "fill": "EEEEEE" } }),
        json!({ "type": "paragraph", "markdown": format!("{text} $x^2$ [link](https://example.com/new)") }),
        json!({ "type": "paragraph", "content": [{ "text": "See " }, { "ref": other, "show": "text" }] }),
        json!({ "type": "chart", "chartType": "line", "rows": [["", "x"], ["y", 1]] }),
    ];
    let blocks: Vec<_> = (0..rng.usize(1..3))
        .map(|_| kinds[rng.usize(..=kinds.len()).saturating_sub(1)].clone())
        .collect();
    let search = WORDS[rng.usize(..WORDS.len())].to_owned() + ["", " "][rng.usize(..2)];
    let worded = &paragraphs[rng.usize(..paragraphs.len())];
    // The same words in another order, so that live things have to follow them.
    let turned: Vec<&str> = worded["text"].as_str().unwrap().split(' ').rev().collect();
    let choices = [
        json!({ "op": "replaceElementText", "target": worded["path"], "text": turned.join(" ") }),
        json!({ "op": "fillTemplate", "values": { "party": text, "terms": words(rng), "due": rng.bool(), "all": vec![words(rng); rng.usize(..3)], "fees": vec![json!({ "item": text }); rng.usize(..3)] } }),
        json!({ "op": "setHeader", "text": format!("{text} {{page}}") }),
        json!({ "op": "setFooter", "target": target, "blocks": blocks }),
        json!({ "op": "updateFields" }),
        json!({ "op": "setImage", "target": drawn, "file": rng.choice(["logo.png", "logo.svg"]), "alt": text }),
        json!({ "op": "setImage", "target": drawn, "width": 20, "wrap": rng.choice(["inline", "square", "behind"]), "alignment": "right" }),
        json!({ "op": "setChartData", "target": drawn, "rows": [["", "Sales", text], ["A", rng.u8(..), null]], "title": words(rng) }),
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
        json!({ "op": "splitCell", "target": merged }),
        json!({ "op": "setRowShading", "target": cell, "fill": "ABCDEF" }),
        json!({ "op": "setCellShading", "target": cell, "fill": rng.bool().then_some("123456") }),
        json!({ "op": "addLink", "target": worded["path"], "search": worded["text"].as_str().unwrap().split(' ').next(), "url": "https://example.com/a" }),
        json!({ "op": "addFootnote", "target": target, "text": text }),
        json!({ "op": "setPageSetup", "target": target, "values": { "margins": rng.u8(30..33) } }),
        json!({ "op": "replaceParagraphContent", "target": worded["path"], "markdown": shuffled(rng, worded["markdown"].as_str().unwrap_or("")) }),
        json!({ "op": "replaceParagraphContent", "target": worded["path"], "markdown": format!("*{text}* {}", worded["markdown"].as_str().unwrap_or("").replace("alpha", "**omega**").replace("fee", "new fees")) }),
        json!({ "op": "insertParagraph", "target": target, "markdown": worded["markdown"].as_str().unwrap_or("x") }),
        json!({ "op": "deleteBlock", "targets": [target, other] }),
        json!({ "op": "addFootnote", "target": target, "kind": "endnote", "markdown": format!("*{text}*") }),
        json!({ "op": "applyList", "targets": [target, other], "labels": ["Article I", "1.1"], "start": 3 }),
        json!({ "op": "applyParagraphFormat", "target": target, "format": { "tabs": [{ "position": "right" }], "borders": { "top": {} }, "direction": "rtl" } }),
        json!({ "op": "setTableFormat", "target": cell, "format": { "borders": { "all": { "width": 1 } }, "padding": 3, "height": 20, "alignment": "right" } }),
        json!({ "op": "setTableFormat", "target": { "tableIndex": 0, "column": 0 }, "format": { "widths": [90], "headerRows": 1 } }),
        json!({ "op": "setStyle", "styleId": "Normal", "format": { "fontSize": rng.u8(9..12), "spaceAfter": rng.u8(..3) } }),
        json!({ "op": "numberHeadings" }),
        json!({ "op": "setWatermark", "text": if rng.bool() { &text } else { "" } }),
        json!({ "op": "applyTemplate", "file": "annex.docx", "map": { "Normal": "Body Text" } }),
        json!({ "op": "insertBlocks", "target": target, "blocks": [{ "type": "sectionBreak", "pageSetup": { "columns": 2 } }, { "type": "document", "file": "annex.docx" }] }),
    ];
    let mut chosen = choices[rng.usize(..choices.len())].clone();
    chosen["comment"] = json!((rng.u8(..8) == 0).then_some("because"));
    chosen
}

/// Set `LAW_SEEDS` to try others, such as `1000` or `34..35`.
pub fn seeds() -> std::ops::Range<u64> {
    let wanted = std::env::var("LAW_SEEDS").unwrap_or("150".into());
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    start.parse().unwrap()..end.parse().unwrap()
}

/// Panics with the shortest few.
pub fn assert_no_failures(failures: impl Iterator<Item = String>) {
    let mut failures: Vec<String> = failures.collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} failures; the shortest:\n{}",
        failures.len(),
        failures[..failures.len().min(4)].join("\n\n")
    );
}
