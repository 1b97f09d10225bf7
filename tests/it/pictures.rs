//! SVG pictures, changing a picture where it stands, and the picture of one element.

use serde_json::{Value, json};

use crate::support::docx::{picture, png, unzipped, zipped};
use crate::support::painted::pdf_source;
use crate::support::{Docx, Server, p, r, table, warning_codes};

const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 128, 0];

/// 120 by 60 points.
fn svg(content: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="160" height="80">{content}</svg>"#)
}

fn insert(fields: Value) -> Value {
    let mut block = fields;
    block["type"] = json!("image");
    json!({ "op": "insertBlocks", "position": "start", "blocks": [block] })
}

fn with_svg(text: &str) -> (Server, Value) {
    let mut server = Server::with_body(&p("Text"));
    server.put("a.svg", text.as_bytes());
    let result = server.edit(insert(json!({ "file": "a.svg" })));
    (server, result)
}

fn media(server: &Server, file: &str, extension: &str) -> Vec<Vec<u8>> {
    let all = unzipped(&server.bytes(file)).unwrap().into_iter();
    let wanted = all.filter(|(name, _)| name.ends_with(extension));
    wanted.map(|(_, bytes)| bytes).collect()
}

fn image(server: &mut Server, file: &str) -> Value {
    server.elements(file, "image", "final").remove(0)
}

fn converted(server: &mut Server, file: &str) -> Vec<u8> {
    let result = server.call(
        "document_convert",
        json!({ "inputFile": "direct.docx", "outputFile": file }),
    );
    assert!(!warning_codes(&result).contains(&"PICTURE_OMITTED"));
    server.bytes(file)
}

#[test]
fn an_svg_is_kept_with_a_png_and_drawn_as_paths() {
    let text = svg(
        r#"<rect width="80" height="80" fill="green"/><text x="90" y="70" font-size="80" font-family="Nonesuch" fill="rgb(200,0,0)">H</text>"#,
    );
    let (mut server, result) = with_svg(&text);
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(media(&server, "direct.docx", ".svg"), [text.as_bytes()]);
    let fallback = image::load_from_memory(&media(&server, "direct.docx", ".png")[0]).unwrap();
    assert_eq!((fallback.width(), fallback.height()), (500, 250));
    let id = image(&mut server, "direct.docx")["id"].clone();
    let painted = server.paint_element("direct.docx", id);
    painted.assert_covers(GREEN, [0, 0, 60, 60]);
    painted.assert_covers(RED, [72, 11, 106, 52]);
    assert!(!pdf_source(&converted(&mut server, "out.pdf")).contains("/BitsPerComponent"));
    let html = String::from_utf8(converted(&mut server, "out.html")).unwrap();
    assert!(html.contains("data:image/svg+xml;base64,"));

    let blurred = r#"<filter id="f"><feGaussianBlur stdDeviation="2"/></filter><rect width="80" height="80" filter="url(#f)"/>"#;
    assert!(
        pdf_source(&converted(&mut with_svg(&svg(blurred)).0, "out.pdf"))
            .contains("/BitsPerComponent")
    );
}

#[test]
fn a_cropped_svg_gives_only_what_shows() {
    let halves = r#"<rect width="80" height="80" fill="rgb(200,0,0)"/><rect x="80" width="80" height="80" fill="green"/>"#;
    let (mut server, _) = with_svg(&svg(halves));
    let mut parts = unzipped(&server.bytes("direct.docx")).unwrap();
    let body = server.part("direct.docx", "word/document.xml");
    let cropped = body.replace("<a:stretch>", r#"<a:srcRect l="50000"/><a:stretch>"#);
    parts.insert("word/document.xml".into(), cropped.into());
    server.put("direct.docx", &zipped(&parts));
    let id = image(&mut server, "direct.docx")["id"].clone();
    server
        .paint_element("direct.docx", id)
        .assert_covers(GREEN, [0, 0, 120, 60]);
    assert!(pdf_source(&converted(&mut server, "out.pdf")).contains("/BitsPerComponent"));
    let html = String::from_utf8(converted(&mut server, "out.html")).unwrap();
    assert!(html.contains("data:image/png") && !html.contains("svg+xml"));
}

#[test]
fn an_svg_follows_no_reference_and_hands_none_on() {
    let mut server = Server::with_body(&p("Text"));
    server.put_picture("secret.png", 8, 8);
    let path = server.path("secret.png");
    for (content, is_missed) in [
        (
            format!(
                r#"<image href="{}" width="80" height="80"/>"#,
                path.display()
            ),
            true,
        ),
        (
            r#"<image href="secret.png" width="80" height="80"/>"#.into(),
            true,
        ),
        (r#"<use href="secret.svg#a"/>"#.into(), false),
        ("<style>@import 'secret.css';</style>".into(), false),
        (
            r#"<rect width="1" height="1" style="fill:url(secret.svg#a)"/>"#.into(),
            false,
        ),
        ("<script>secret()</script>".into(), false),
        (r#"<g onload="secret()"/>"#.into(), false),
    ] {
        let text = svg(&(content + r#"<text x="90" y="20">A &amp; B</text>"#));
        server.put("a.svg", text.as_bytes());
        let result = server.transform(
            "in.docx",
            "out.docx",
            false,
            insert(json!({ "file": "a.svg" })),
        );
        assert_eq!(
            warning_codes(&result).contains(&"CONTENT_OMITTED"),
            is_missed,
            "{text}"
        );
        let stored = String::from_utf8(media(&server, "out.docx", ".svg").remove(0)).unwrap();
        assert!(
            !stored.contains("secret") && stored.contains("A &amp; B"),
            "{stored}"
        );
        let id = image(&mut server, "out.docx")["id"].clone();
        assert_eq!(server.paint_element("out.docx", id).bounds(RED), None);
    }
}

#[test]
fn an_svg_that_cannot_be_drawn_is_refused_with_its_cause() {
    let mut server = Server::start(&["--limit", "svgBytes=100000"]);
    server.put("in.docx", &Docx::new(&p("Text")).bytes());
    let tile = r#"<pattern id="p" width="900000" height="900000" patternUnits="userSpaceOnUse"><rect width="9" height="9"/></pattern><rect width="9" height="9" fill="url(#p)"/>"#;
    let entity = format!(
        r#"<!DOCTYPE svg [<!ENTITY a SYSTEM "in.docx">]>{}"#,
        svg("<text>&a;</text>")
    );
    for (text, code, named) in [
        (svg("<g>"), "INVALID_DOCUMENT", "damaged"),
        (
            svg(&("<g>".repeat(5000) + &"</g>".repeat(5000))),
            "INVALID_DOCUMENT",
            "damaged",
        ),
        (svg(tile), "INVALID_DOCUMENT", "pattern"),
        (entity, "INVALID_DOCUMENT", "entity"),
        (svg(&" ".repeat(100_000)), "LIMIT_EXCEEDED", "svgBytes"),
    ] {
        server.put("a.svg", text.as_bytes());
        let message = server.refuse(insert(json!({ "file": "a.svg" })), code);
        assert!(message.contains(named), "{message}");
    }
}

#[test]
fn a_logo_in_a_header_is_swapped_in_proportion_and_its_bytes_go() {
    let mut server = Server::with_body(&p("Text"));
    server.put_picture("old.png", 160, 80);
    server.put_picture("tall.png", 30, 60);
    let blocks = json!([{ "type": "markdown", "text": "Northwind ![Logo](old.png) plc" }]);
    server.transform(
        "in.docx",
        "made.docx",
        false,
        json!({ "op": "setHeader", "blocks": blocks }),
    );
    server.put("in.docx", &server.bytes("made.docx"));
    let result =
        server.edit(json!({ "op": "setImage", "target": "/header[0]", "file": "tall.png" }));
    let found = image(&mut server, "direct.docx");
    assert_eq!(
        [&found["width"], &found["height"], &found["alt"]],
        [&json!(30.0), &json!(60.0), &json!("Logo")]
    );
    assert_eq!(result["results"][0]["ids"], json!([found["id"]]));
    assert_eq!(
        media(&server, "direct.docx", ".png"),
        [server.bytes("tall.png")]
    );
    assert_eq!(media(&server, "tracked.docx", ".png").len(), 2);
    assert_eq!(server.texts("direct.docx"), server.texts("in.docx"));

    server.edit(json!({ "op": "setImage", "target": found["id"], "width": 50, "alt": "New" }));
    let found = image(&mut server, "direct.docx");
    assert_eq!(
        [&found["width"], &found["height"], &found["alt"]],
        [&json!(50.0), &json!(25.0), &json!("New")]
    );
}

#[test]
fn a_swap_drops_the_old_svg_crop_and_legacy_copy() {
    let (mut server, _) = with_svg(&svg(r#"<rect width="80" height="80"/>"#));
    server.put("in.docx", &server.bytes("direct.docx"));
    server.put("new.png", &png(9));
    let swap = json!({ "op": "setImage", "target": "/body", "file": "new.png" });
    server.edit(swap.clone());
    assert!(media(&server, "direct.docx", ".svg").is_empty());

    let legacy = r#"<w:pict><v:shape style="width:40pt;height:20pt"><v:imagedata r:id="old" o:title="Acme" xmlns:o="urn:schemas-microsoft-com:office:office" cropleft="0.5"/></v:shape></w:pict>"#;
    let cropped = picture("old").replace(
        "</pic:blipFill>",
        r#"<a:srcRect l="50000"/></pic:blipFill>"#,
    );
    let both = cropped
        .replace(
            "<w:drawing>",
            r#"<mc:AlternateContent><mc:Choice Requires="wps"><w:drawing>"#,
        )
        .replace(
            "</w:drawing>",
            &format!(
                "</w:drawing></mc:Choice><mc:Fallback>{legacy}</mc:Fallback></mc:AlternateContent>"
            ),
        );
    for run in [format!("<w:r>{legacy}</w:r>"), both] {
        server.put("in.docx", &Docx::new(&p(&run)).pictured("old", 1).bytes());
        server.edit(swap.clone());
        assert_eq!(media(&server, "direct.docx", ".png"), [png(9)]);
        let (body, found) = (
            server.body("direct.docx"),
            image(&mut server, "direct.docx"),
        );
        assert!(
            !["Acme", "crop", "srcRect"]
                .iter()
                .any(|it| body.contains(it)),
            "{body}"
        );
        assert_eq!(found["width"], found["height"]);
    }
}

#[test]
fn a_copy_for_tracking_keeps_its_alternatives_sound() {
    let alternatives = |choice: &str, fallback: &str| {
        format!(
            r#"<mc:AlternateContent><mc:Choice Requires="wps">{choice}</mc:Choice><mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"#
        )
    };
    // Word for Mac stores a PDF of a picture, and a bitmap for other programs.
    let fill = r#"<pic:blipFill><a:blip r:embed="old"/></pic:blipFill>"#;
    let run = picture("old").replace(fill, &alternatives(fill, fill));
    let mut server = Server::with(Docx::new(&p(&run)).pictured("old", 1));
    server.put("new.png", &png(9));
    server.edit(json!({ "op": "setImage", "target": "/body", "file": "new.png" }));
    assert_eq!(
        server.body("direct.docx").matches("<pic:blipFill>").count(),
        2
    );
    assert_eq!(media(&server, "direct.docx", ".png"), [png(9)]);

    let drawing = picture("old").replace("<w:r>", "").replace("</w:r>", "");
    let run = format!(
        "<w:r>{}</w:r>",
        alternatives(&drawing, r#"<w:pict><v:shape id="Logo"/></w:pict>"#)
    );
    server.put("in.docx", &Docx::new(&p(&run)).pictured("old", 1).bytes());
    server.transform(
        "in.docx",
        "out.docx",
        true,
        json!({ "op": "setImage", "target": "/body", "alt": "New" }),
    );
    let xml = server.part("out.docx", "word/document.xml");
    assert_eq!(
        (
            xml.matches("<v:shape ").count(),
            xml.matches(r#"id="Logo""#).count()
        ),
        (2, 1)
    );
}

#[test]
fn wrapping_and_alignment_place_the_picture() {
    let mut server = Server::with_body(&p("Text"));
    server.put_picture("a.png", 160, 80);
    let floating = json!({ "file": "a.png", "wrap": "square", "alignment": "right" });
    server.edit(insert(floating));
    for (fields, left) in [
        (json!({ "alt": "Right" }), 420),
        (json!({ "wrap": "behind" }), 420),
        (json!({ "wrap": "topBottom", "alignment": "left" }), 72),
        (json!({ "wrap": "inline", "alignment": "center" }), 246),
    ] {
        server.put("in.docx", &server.bytes("direct.docx"));
        let mut operation = fields;
        (operation["op"], operation["target"]) = (json!("setImage"), json!("/body/p[0]"));
        server.edit(operation);
        server.put("in.docx", &server.bytes("direct.docx"));
        let [found, _, right, _] = server.paint(1, 72).bounds(RED).unwrap();
        assert_eq!([found, right], [left, left + 120]);
    }
    assert!(!server.body("in.docx").contains("wp:anchor"));
}

#[test]
fn set_image_leaves_the_words_beside_a_picture_alone() {
    let body = p(&(r("See ") + &picture("logo"))) + &p("Words");
    let mut server = Server::with(Docx::new(&body).pictured("logo", 1));
    let aligned = json!({ "op": "setImage", "target": "/body/p[0]", "alignment": "right" });
    assert!(
        server
            .refuse(aligned, "TRANSFORMATION_FAILED")
            .contains("wrap")
    );
    server.refuse(
        json!({ "op": "setImage", "target": "/body/p[1]", "alt": "x" }),
        "INVALID_TARGET",
    );
    server.refuse(
        json!({ "op": "setImage", "target": "/body/p[0]" }),
        "INVALID_ARGUMENTS",
    );
    server.transform(
        "in.docx",
        "out.docx",
        true,
        json!({ "op": "setImage", "target": "/body/p[0]", "width": 10 }),
    );
    assert!(!server.body("out.docx").contains("<w:del"));
}

#[test]
fn render_page_shows_one_element() {
    let shaded = r#"<w:pPr><w:spacing w:line="400" w:lineRule="exact"/><w:shd w:val="clear" w:fill="008000"/></w:pPr>"#;
    let body = p("First")
        + &p(r#"<w:r><w:br w:type="page"/></w:r>"#)
        + &p(&(shaded.to_owned() + &r("Second")))
        + &table(&["a|b", "c|d"])
        + &p(&picture("logo"));
    let mut server = Server::with(Docx::new(&body).pictured("logo", 1));
    let paragraph = server.paint_element("in.docx", json!({ "text": "Second" }));
    assert_eq!(paragraph.pixels.dimensions(), (474, 26));
    paragraph.assert_covers(GREEN, [3, 3, 471, 23]);
    let [whole, row, cell] = ["", "/tr[1]", "/tr[1]/tc[0]"].map(|step| {
        let painted = server.paint_element("in.docx", format!("/body/tbl[0]{step}"));
        painted.pixels.dimensions()
    });
    assert!(whole.0 == row.0 && whole.1 > row.1 && cell.0 < row.0 && cell.1 == row.1);
    let id = image(&mut server, "in.docx")["id"].clone();
    assert_eq!(
        server.paint_element("in.docx", id).pixels.dimensions(),
        (10, 10)
    );
    server.fail(
        "render_page",
        json!({ "inputFile": "in.docx" }),
        "INVALID_ARGUMENTS",
    );

    let mut server = Server::with_body(&table(&["a"; 300]));
    let long = server.paint_element("in.docx", "/body/tbl[0]");
    assert!(
        long.pixels.height() > 1800 && long.note.contains("pageNumber 4"),
        "{}",
        long.note
    );
}
