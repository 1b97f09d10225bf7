//! Pictures, shapes and text boxes, as they look on a page.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::support::painted::{Painted, pdf_source};
use crate::support::{Docx, Server, p, warning_codes};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const GREY: [u8; 3] = [0xF2; 3];
const EMU: u64 = 12_700;
const FILLED: &str = r#"<a:solidFill><a:srgbClr val="0000FF"/></a:solidFill>"#;

/// Red on the left and blue on the right.
fn halves(format: ImageFormat) -> Vec<u8> {
    encoded(
        RgbImage::from_fn(400, 200, |x, _| Rgb(if x < 200 { RED } else { BLUE })),
        format,
    )
}

fn encoded(image: RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn graphic(width: u64, height: u64, content: &str) -> String {
    format!(
        r#"<wp:extent cx="{}" cy="{}"/><a:graphic><a:graphicData>{content}</a:graphicData></a:graphic>"#,
        width * EMU,
        height * EMU
    )
}

fn inline(width: u64, height: u64, content: &str) -> String {
    format!(
        "<w:r><w:drawing><wp:inline>{}</wp:inline></w:drawing></w:r>",
        graphic(width, height, content)
    )
}

/// 100 points from the page's left and 200 from its top.
fn anchored(width: u64, height: u64, content: &str) -> String {
    let position = |axis: &str, points: u64| {
        format!(
            r#"<wp:position{axis} relativeFrom="page"><wp:posOffset>{}</wp:posOffset></wp:position{axis}>"#,
            points * EMU
        )
    };
    format!(
        "<w:drawing><wp:anchor>{}{}<wp:wrapNone/>{}</wp:anchor></w:drawing>",
        position("H", 100),
        position("V", 200),
        graphic(width, height, content)
    )
}

fn picture(crop: &str, turn: &str) -> String {
    format!(
        r#"<pic:pic xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:blipFill><a:blip r:embed="image"/><a:srcRect {crop}/></pic:blipFill><pic:spPr><a:xfrm {turn}/></pic:spPr></pic:pic>"#
    )
}

fn shape(properties: &str, rest: &str) -> String {
    format!("<wps:wsp><wps:spPr>{properties}</wps:spPr>{rest}</wps:wsp>")
}

fn story(lines: usize) -> String {
    let line = r#"<w:pPr><w:spacing w:line="400" w:lineRule="exact"/></w:pPr><w:r><w:rPr><w:b/><w:color w:val="FF0000"/><w:sz w:val="36"/></w:rPr><w:t>HELD</w:t></w:r>"#;
    format!("<w:txbxContent>{}</w:txbxContent>", p(line).repeat(lines))
}

fn text_box(lines: usize, body: &str) -> String {
    shape(
        FILLED,
        &format!("<wps:txbx>{}</wps:txbx>{body}", story(lines)),
    )
}

fn vml(name: &str, style: &str, rest: &str) -> String {
    format!(
        r#"<w:pict><v:{name} style="position:absolute;margin-left:100pt;margin-top:200pt;mso-position-horizontal-relative:page;mso-position-vertical-relative:page;{style}" {rest}</v:{name}></w:pict>"#
    )
}

fn with_image(content: &str, bytes: Vec<u8>) -> Docx {
    let run = if content.starts_with("<w:r>") {
        content.to_owned()
    } else {
        format!("<w:r>{content}</w:r>")
    };
    // The name says PNG, whatever the bytes are.
    Docx::new(&p(&run))
        .related("image", "image", "media/one.png")
        .raw("word/media/one.png", bytes)
}

fn painted(content: &str) -> Painted {
    Server::with(with_image(content, halves(ImageFormat::Png))).paint(1, 72)
}

fn convert(server: &mut Server) -> serde_json::Value {
    server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": "out.pdf" }),
    )
}

#[test]
fn each_format_is_known_by_its_content_and_embedded_once() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tiff, WebP};
    for format in [Png, Jpeg, Gif, Bmp, Tiff, WebP] {
        let (bytes, once) = (halves(format), inline(100, 50, &picture("", "")));
        let mut server = Server::with(with_image(&once.repeat(2), bytes.clone()));
        let page = server.paint(1, 72);
        page.assert_covers(RED, [72, 72, 222, 122]);
        page.assert_covers(BLUE, [122, 72, 272, 122]);
        assert!(!warning_codes(&convert(&mut server)).contains(&"PICTURE_OMITTED"));
        let pdf = server.bytes("out.pdf");
        assert_eq!(
            pdf_source(&pdf).matches("/Subtype/Image").count(),
            1,
            "{format:?}"
        );
        assert_eq!(
            pdf.windows(bytes.len()).any(|part| part == bytes),
            format == Jpeg
        );
    }
}

#[test]
fn a_picture_that_cannot_be_drawn_keeps_its_space_and_says_why() {
    let cut = |format| {
        let whole = halves(format);
        whole[..whole.len() * 3 / 4].to_vec()
    };
    for (bytes, cause) in [
        (cut(ImageFormat::Png), "is damaged"),
        (cut(ImageFormat::Jpeg), "cut short"),
        (b"\x01\0\0\0 EMF".to_vec(), "is an EMF drawing"),
        (Vec::new(), "is not a PNG"),
        (
            encoded(RgbImage::new(1000, 700), ImageFormat::Png),
            "imagePixels",
        ),
    ] {
        let mut server = Server::start(&["--limit", "imagePixels=600000"]);
        server.put(
            "in.docx",
            &with_image(&inline(100, 50, &picture("", "")), bytes).bytes(),
        );
        let page = server.paint(1, 72);
        page.assert_covers(GREY, [72, 72, 172, 122]);
        for warnings in [page.note, convert(&mut server)["warnings"].to_string()] {
            for piece in ["PICTURE_OMITTED", "word/media/one.png", cause] {
                assert!(warnings.contains(piece), "{piece} in {warnings}");
            }
        }
    }
}

#[test]
fn an_absurd_size_is_reduced_with_a_warning() {
    for content in [
        inline(9_000_000_000, 4_500_000_000, &picture("", "")),
        vml("rect", "width:1e30pt;height:1e30pt", r#"fillcolor="red">"#),
    ] {
        let mut server = Server::with(with_image(&content, halves(ImageFormat::Png)));
        assert!(warning_codes(&convert(&mut server)).contains(&"SIZE_ADJUSTED"));
        assert!(server.paint(1, 36).bounds(RED).is_some());
    }
}

#[test]
fn a_picture_is_cropped_flipped_and_turned() {
    let cropped = painted(&anchored(100, 50, &picture(r#"l="25000" r="12500""#, "")));
    cropped.assert_covers(RED, [100, 200, 140, 250]);
    cropped.assert_covers(BLUE, [140, 200, 200, 250]);
    let older = painted(&vml(
        "shape",
        "width:100pt;height:50pt",
        r##"type="#_x0000_t75"><v:imagedata r:id="image" cropleft=".25" cropright="8192f"/>"##,
    ));
    assert!(older.pixels == cropped.pixels);
    painted(&anchored(100, 50, &picture("", r#"flipH="1""#)))
        .assert_covers(RED, [150, 200, 200, 250]);
    let quarter = picture("", r#"rot="5400000""#);
    painted(&anchored(100, 50, &quarter)).assert_covers(RED, [125, 175, 175, 225]);
    painted(&inline(100, 50, &quarter)).assert_covers(BLUE, [72, 122, 122, 172]);
}

#[test]
fn a_text_box_insets_anchors_fits_and_clips_its_text() {
    let text = |lines, body: &str| {
        painted(&anchored(200, 100, &text_box(lines, body)))
            .bounds(RED)
            .unwrap()
    };
    let [left, top, right, bottom] = text(1, r#"<wps:bodyPr lIns="0" tIns="0"/>"#);
    assert!((100..104).contains(&left) && (200..208).contains(&top));
    assert_eq!(
        text(1, r#"<wps:bodyPr lIns="254000" bIns="127000" anchor="b"/>"#),
        [left + 20, top + 70, right + 20, bottom + 70]
    );
    assert!(text(9, "<wps:bodyPr/>")[3] <= 300);
    let [left, top, right, bottom] = text(1, r#"<wps:bodyPr vert="vert"/>"#);
    assert!(left > 270 && bottom - top > right - left);
    for (lines, bottom) in [(1, 227), (9, 387)] {
        let fitted = text_box(lines, "<wps:bodyPr><a:spAutoFit/></wps:bodyPr>");
        painted(&anchored(200, 100, &fitted)).assert_covers(BLUE, [100, 200, 300, bottom]);
    }
}

#[test]
fn a_text_box_is_the_same_in_both_languages_and_is_drawn_once() {
    let newer = anchored(200, 100, &text_box(2, "<wps:bodyPr/>"));
    let older = |color: &str| {
        vml(
            "rect",
            "width:200pt;height:100pt",
            &format!(
                r#"fillcolor="{color}" stroked="f"><v:textbox>{}</v:textbox>"#,
                story(2)
            ),
        )
    };
    let either = |choice: &str, color| {
        format!(
            r#"<mc:AlternateContent><mc:Choice Requires="wps">{choice}</mc:Choice><mc:Fallback>{}</mc:Fallback></mc:AlternateContent>"#,
            older(color)
        )
    };
    let expected = painted(&newer).pixels;
    assert!(painted(&either(&newer, "lime")).pixels == expected);
    assert!(painted(&either(&anchored(9, 9, "<a:unknown/>"), "#00f")).pixels == expected);
}

#[test]
fn automatic_text_takes_the_colour_of_its_shape_s_style() {
    let style =
        r#"<wps:style><a:fontRef idx="minor"><a:srgbClr val="FF0000"/></a:fontRef></wps:style>"#;
    let has_red = |color: &str| {
        let text = story(1).replace("FF0000", color);
        painted(&anchored(
            200,
            100,
            &shape("", &format!("{style}<wps:txbx>{text}</wps:txbx>")),
        ))
        .bounds(RED)
        .is_some()
    };
    assert!(has_red("auto") && !has_red("000000"));
}

#[test]
fn a_group_scales_its_shapes_but_not_their_text() {
    let child = r#"<a:xfrm><a:off x="60" y="10"/><a:ext cx="50" cy="100"/></a:xfrm>"#;
    let member = shape(
        &format!("{child}{FILLED}"),
        &format!("<wps:txbx>{}</wps:txbx>", story(1)),
    );
    let group = format!(
        r#"<wpg:wgp xmlns:wpg="http://schemas.microsoft.com/office/word/2010/wordprocessingGroup"><wpg:grpSpPr><a:xfrm flipH="1"><a:chOff x="10" y="10"/><a:chExt cx="100" cy="100"/></a:xfrm></wpg:grpSpPr>{member}</wpg:wgp>"#
    );
    let (grouped, alone) = (
        painted(&anchored(400, 100, &group)),
        painted(&anchored(200, 100, &text_box(1, ""))),
    );
    grouped.assert_covers(BLUE, [100, 200, 300, 300]);
    assert_eq!(grouped.bounds(RED), alone.bounds(RED));
    let older = vml(
        "group",
        "width:400pt;height:100pt",
        r#"coordorigin="10,10" coordsize="100,100"><v:rect style="position:absolute;left:60;top:10;width:50;height:100" fillcolor="blue" stroked="f"/>"#,
    );
    painted(&older).assert_covers(BLUE, [300, 200, 500, 300]);
}

#[test]
fn outlines_come_from_presets_formulas_and_paths() {
    let custom = r#"<a:custGeom><a:gdLst><a:gd name="x" fmla="*/ w 1 2"/></a:gdLst><a:pathLst><a:path><a:moveTo><a:pt x="l" y="b"/></a:moveTo><a:lnTo><a:pt x="x" y="t"/></a:lnTo><a:lnTo><a:pt x="r" y="b"/></a:lnTo><a:close/></a:path></a:pathLst></a:custGeom>"#;
    let newer = |geometry: &str| anchored(100, 100, &shape(&format!("{geometry}{FILLED}"), ""));
    let older = vml(
        "shape",
        "width:100pt;height:100pt",
        r#"coordsize="10,10" path="m,10l@0,,10,10xe" fillcolor="blue" stroked="f"><v:formulas><v:f eqn="prod width 1 2"/></v:formulas>"#,
    );
    for content in [
        newer(r#"<a:prstGeom prst="triangle"/>"#),
        newer(custom),
        older,
    ] {
        let page = painted(&content);
        let filled = [(150, 210), (110, 295), (190, 295), (110, 210), (190, 210)]
            .map(|(x, y)| page.pixels.get_pixel(x, y).0 == BLUE);
        assert_eq!(filled, [true, true, true, false, false], "{content}");
    }
    let unknown = painted(&newer(r#"<a:prstGeom prst="actionButtonHome"/>"#));
    unknown.assert_covers(BLUE, [100, 200, 200, 300]);
    assert!(
        unknown.note.contains("SHAPE_APPROXIMATED") && unknown.note.contains("actionButtonHome")
    );
}

#[test]
fn a_preset_fills_its_own_outline() {
    // A point in each shape, and one in its frame that is outside it.
    for (name, inside, outside) in [
        ("heart", (25, 25), (10, 85)),
        ("moon", (20, 50), (80, 50)),
        ("cloud", (50, 50), (4, 4)),
        ("gear9", (50, 4), (4, 4)),
        ("blockArc", (50, 10), (50, 40)),
        ("circularArrow", (50, 12), (50, 50)),
        ("noSmoking", (50, 50), (65, 35)),
        ("teardrop", (95, 5), (5, 5)),
        ("corner", (20, 20), (80, 20)),
        ("upArrowCallout", (50, 10), (10, 10)),
        ("plaque", (50, 4), (4, 4)),
        ("mathEqual", (50, 30), (50, 50)),
    ] {
        let geometry = format!(r#"<a:prstGeom prst="{name}"/>{FILLED}"#);
        let page = painted(&anchored(100, 100, &shape(&geometry, "")));
        let filled =
            [inside, outside].map(|(x, y)| page.pixels.get_pixel(100 + x, 200 + y).0 == BLUE);
        assert_eq!(filled, [true, false], "{name}");
    }
}

#[test]
fn a_gradient_runs_the_way_that_its_angle_says() {
    let newer = |course: &str| {
        let stops = r#"<a:gs pos="0"><a:srgbClr val="FF0000"/></a:gs><a:gs pos="100000"><a:srgbClr val="0000FF"/></a:gs>"#;
        anchored(
            100,
            100,
            &shape(
                &format!("<a:gradFill><a:gsLst>{stops}</a:gsLst>{course}</a:gradFill>"),
                "",
            ),
        )
    };
    let older = vml(
        "rect",
        "width:100pt;height:100pt",
        r#"fillcolor="red" stroked="f"><v:fill color2="blue" type="gradient" focus="100%"/>"#,
    );
    let outward =
        r#"<a:path path="circle"><a:fillToRect l="50000" t="50000" r="50000" b="50000"/></a:path>"#;
    for (content, red, blue) in [
        (newer(r#"<a:lin ang="0"/>"#), (103, 250), (197, 250)),
        (newer(r#"<a:lin ang="16200000"/>"#), (150, 297), (150, 203)),
        (newer(outward), (150, 250), (102, 202)),
        (older, (150, 203), (150, 297)),
    ] {
        let mut server = Server::with(with_image(&content, Vec::new()));
        let page = server.paint(1, 72);
        let [red, blue] = [red, blue].map(|(x, y)| page.pixels.get_pixel(x, y).0);
        assert!(
            red[0] > 220 && blue[2] > 220 && red[1].max(blue[1]) == 0,
            "{red:?} {blue:?} {content}"
        );
        convert(&mut server);
        assert!(pdf_source(&server.bytes("out.pdf")).contains("/ShadingType"));
    }
}

#[test]
fn a_picture_is_cut_to_its_shape() {
    let round =
        picture("", "").replace("</pic:spPr>", r#"<a:prstGeom prst="ellipse"/></pic:spPr>"#);
    let page = painted(&anchored(100, 100, &round));
    let colors = [(110, 250), (190, 250), (104, 204)].map(|(x, y)| page.pixels.get_pixel(x, y).0);
    assert_eq!(colors, [RED, BLUE, [255; 3]]);
}

#[test]
fn a_diagram_without_stored_shapes_is_arranged_from_its_topics() {
    const ACCENT: [u8; 3] = [0x44, 0x72, 0xC4];
    const NAMESPACE: &str =
        r#"xmlns:dgm="http://schemas.openxmlformats.org/drawingml/2006/diagram""#;
    let page = |kind: &str, links: &[(u8, u8)]| {
        let points = (1..=3).map(|id| format!(r#"<dgm:pt modelId="{id}"><dgm:t><a:p><a:r><a:t>T{id}</a:t></a:r></a:p></dgm:t></dgm:pt>"#));
        let links = links
            .iter()
            .map(|(from, to)| format!(r#"<dgm:cxn srcId="{from}" destId="{to}" srcOrd="{to}"/>"#));
        let data = format!(
            r#"<dgm:dataModel {NAMESPACE} xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><dgm:ptLst><dgm:pt modelId="0" type="doc"><dgm:prSet loCatId="{kind}"/></dgm:pt>{}</dgm:ptLst><dgm:cxnLst>{}</dgm:cxnLst></dgm:dataModel>"#,
            String::from_iter(points),
            String::from_iter(links)
        );
        let drawing = anchored(
            300,
            100,
            &format!(r#"<dgm:relIds {NAMESPACE} r:dm="data"/>"#),
        )
        .replace(
            "<a:graphicData>",
            r#"<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/diagram">"#,
        );
        let docx = Docx::new(&p(&format!("<w:r>{drawing}</w:r>"))).related(
            "data",
            "diagramData",
            "diagrams/data1.xml",
        );
        Server::with(docx.raw("word/diagrams/data1.xml", data)).paint(1, 72)
    };
    let row = page("process", &[(0, 1), (0, 2), (0, 3)]);
    row.assert_covers(ACCENT, [110, 220, 390, 280]);
    assert!(row.note.contains("SHAPE_APPROXIMATED") && !row.note.contains("PICTURE_OMITTED"));
    let tree = page("hierarchy", &[(0, 1), (1, 2), (1, 3)]);
    let filled = [(200, 225), (120, 225), (120, 275), (380, 275)]
        .map(|(x, y)| tree.pixels.get_pixel(x, y).0 == ACCENT);
    assert_eq!(filled, [true, false, true, true]);
    page("cycle", &[(0, 1), (1, 2), (2, 1)]).assert_covers(GREY, [100, 200, 400, 300]);
}

#[test]
fn a_theme_colour_is_lightened_as_in_word_s_palette() {
    // "Blue, Accent 1, Lighter 40%".
    let fill = r#"<a:solidFill><a:schemeClr val="accent1"><a:lumMod val="60000"/><a:lumOff val="40000"/></a:schemeClr></a:solidFill>"#;
    let page = painted(&anchored(100, 100, &shape(fill, "")));
    assert_eq!(page.pixels.get_pixel(150, 250).0, [0x8F, 0xAA, 0xDC]);
}

#[test]
fn a_chart_keeps_its_space_with_a_warning() {
    let page = painted(&anchored(
        200,
        100,
        r#"<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart"/>"#,
    ));
    page.assert_covers(GREY, [100, 200, 300, 300]);
    assert!(page.note.contains("PICTURE_OMITTED"));
}

#[test]
fn a_watermark_fills_its_box_and_a_rule_its_share_of_the_column() {
    let watermark = vml(
        "shape",
        "width:400pt;height:100pt",
        r#"fillcolor="red" stroked="f"><v:textpath string="TAT"/>"#,
    );
    let [left, top, right, bottom] = painted(&watermark).bounds(RED).unwrap();
    assert!((100..110).contains(&left) && (490..=500).contains(&right));
    assert!(top.abs_diff(200) <= 1 && bottom.abs_diff(300) <= 1);
    let rule = r#"<w:pict><v:rect xmlns:o="urn:schemas-microsoft-com:office:office" style="width:0;height:3pt" o:hr="t" o:hrpct="500" o:hralign="center" fillcolor="red"/></w:pict>"#;
    let [left, _, right, _] = painted(rule).bounds(RED).unwrap();
    assert_eq!((left, right), (189, 423));
}

#[test]
fn a_page_too_detailed_for_a_reply_is_painted_smaller() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = RgbImage::from_fn(900, 900, |_, _| Rgb([(); 3].map(|()| random.u8(..))));
    let mut server = Server::with(with_image(
        &inline(450, 450, &picture("", "")),
        encoded(noise, ImageFormat::Bmp),
    ));
    let page = server.paint(1, 144);
    assert!(page.note.contains("RESOLUTION_LOWERED"));
    assert!((500..1224).contains(&page.pixels.width()));
}

#[test]
fn drawings_with_absurd_numbers_give_a_finished_file() {
    let geometry = r#"<a:xfrm rot="1"/><a:prstGeom prst="wedgeEllipseCallout"><a:avLst><a:gd name="adj1" fmla="val 1"/></a:avLst></a:prstGeom><a:ln w="1"><a:solidFill><a:prstClr val="red"><a:lumMod val="1"/></a:prstClr></a:solidFill><a:prstDash val="dot"/></a:ln>"#;
    let fitted = format!(
        r#"<wps:txbx>{}</wps:txbx><wps:bodyPr lIns="1" tIns="1"><a:spAutoFit/></wps:bodyPr>"#,
        story(1)
    );
    let samples = [
        anchored(1, 1, &shape(geometry, &fitted)),
        anchored(1, 1, &picture(r#"l="1" b="1""#, r#"rot="1""#)),
        vml(
            "group",
            "width:1pt;height:1pt;rotation:1",
            r#"coordsize="1,1"><v:line from="1,1" to="1,1" strokeweight="1pt"><v:stroke endarrow="block" dashstyle="dot"/></v:line><v:shape style="width:1;height:1" coordsize="1,1" path="m1,1wa1,1,1,1,1,1,1,1ae1,1,1,1,1,1qx1,1xe"/>"#,
        ),
    ];
    let numbers = [
        "0",
        "-7",
        "90",
        "900000",
        "99999999999999",
        "3e38",
        "-3e38",
        "1e-30",
        "NaN",
        "",
    ];
    let (mut random, number) = (
        fastrand::Rng::with_seed(7),
        regex::Regex::new(r#"([",: >a-z])(1|12700|1270000)\b|:1pt"#).unwrap(),
    );
    let mut vary = |found: &regex::Captures| match found.get(1).map(|before| before.as_str()) {
        Some("j") => found[0].to_owned(),
        Some(before) => format!("{before}{}", numbers[random.usize(..numbers.len())]),
        None => format!(":{}pt", numbers[random.usize(..numbers.len())]),
    };
    let drawings: String = (0..300)
        .map(|index| {
            number
                .replace_all(&samples[index % 3], &mut vary)
                .into_owned()
        })
        .collect();
    let mut server = Server::with(with_image(&drawings, halves(ImageFormat::Png)));
    convert(&mut server);
    assert!(!pdf_source(&server.bytes("out.pdf")).contains("NaN"));
    assert_eq!(server.paint(1, 18).pixels.width(), 153);
}
