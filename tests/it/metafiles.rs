//! EMF and WMF pictures, in pages, the PDF and HTML.

use serde_json::{Value, json};

use crate::support::metafile::{self, bitmap, brush, emf, lettering, showing, wmf};
use crate::support::painted::{Painted, pdf_source};
use crate::support::{Server, warning_codes};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const COPY: i32 = 0xCC_0020;

fn painted(file: Vec<u8>) -> Painted {
    Server::with(showing(file, "")).paint(1, 72)
}

/// Where these pixels of an EMF are on the page.
fn on_page(edges: [u32; 4]) -> [u32; 4] {
    edges.map(|edge| 72 + 2 * edge)
}

fn convert(server: &mut Server, output: &str) -> (Value, String) {
    let reply = server.call(
        "document_convert",
        json!({ "inputFile": "in.docx", "outputFile": output }),
    );
    (reply, pdf_source(&server.bytes(output)))
}

#[test]
fn a_shape_goes_through_the_world_the_window_and_the_clip_until_they_are_restored() {
    let mapped = vec![
        vec![33],
        vec![30, 0, 0, 30, 50],
        vec![17, 8],
        vec![9, 1000, -500],
        vec![11, 100, 50],
        vec![10, 0, 500],
        [35].into_iter()
            .chain([1f32, 0., 0., 1., 100., 0.].map(|own| own.to_bits() as i32))
            .collect(),
        vec![43, 0, 400, 500, 300],
        vec![34, -1],
    ];
    let records = [
        brush(metafile::RED),
        mapped,
        brush(metafile::BLUE),
        vec![vec![42, 60, 20, 90, 40]],
    ];
    let page = painted(emf(&records.concat()));
    page.assert_covers(RED, on_page([10, 10, 30, 20]));
    page.assert_covers(BLUE, on_page([60, 20, 90, 40]));
}

#[test]
fn a_wmf_reuses_the_number_of_a_deleted_object_and_turns_a_pie_anticlockwise() {
    let page = painted(wmf(&[
        vec![0x20C, 50, 100],
        vec![0x2FC, 0, 0, 0, 0],
        vec![0x2FA, 5, 0, 0, 0, 0],
        vec![0x1F0, 0],
        vec![0x2FC, 0, 255, 0, 0],
        vec![0x12D, 0],
        vec![0x12D, 1],
        vec![0x81A, 0, 20, 20, 40, 40, 40, 0, 0],
    ]));
    page.assert_covers(RED, on_page([20, 0, 40, 20]));
}

#[test]
fn text_keeps_its_spacing_and_stays_text() {
    let mut server = Server::with(showing(emf(&lettering(10, 30, ['H', '<'])), ""));
    server
        .paint(1, 72)
        .assert_covers(RED, on_page([11, 16, 51, 30]));
    let (reply, pdf) = convert(&mut server, "out.pdf");
    assert_eq!(reply["warnings"], json!([]));
    assert!(pdf.contains("<0048>") && !pdf.contains("/Subtype/Image"));
    let (reply, html) = convert(&mut server, "out.html");
    assert_eq!(reply["warnings"], json!([]));
    assert!(html.contains(r#"x="0 15">H&lt;</text>"#), "{html}");
}

#[test]
fn each_bitmap_is_upright_and_an_icon_shows_through_its_mask() {
    let (red, blue, white) = (0xFF_0000, 0xFF, 0xFF_FFFF);
    let records = [
        brush(metafile::BLUE),
        vec![
            vec![43, 0, 0, 20, 40],
            bitmap([0, 0, 20, 40], 0x88_00C6, [0, white]),
            bitmap([0, 0, 20, 40], 0x66_0046, [red, 0]),
            bitmap([50, 0, 20, 40], COPY, [white, blue]),
        ],
    ];
    let mut server = Server::with(showing(emf(&records.concat()), ""));
    let page = server.paint(1, 72);
    let at = |x: u32, y: u32| page.pixels.get_pixel(72 + 2 * x, 72 + 2 * y).0;
    assert_eq!(
        [at(10, 2), at(10, 38), at(60, 2), at(60, 38)],
        [RED, BLUE, [255; 3], BLUE]
    );
    assert_eq!(
        convert(&mut server, "out.html").1.matches("<image").count(),
        3
    );
    // Two of the three have a soft mask.
    assert_eq!(
        convert(&mut server, "out.pdf")
            .1
            .matches("/Subtype/Image")
            .count(),
        5
    );
}

#[test]
fn a_fill_that_is_inverted_around_a_black_shape_takes_that_shape() {
    let fill = || vec![bitmap([0, 0, 100, 50], 0x66_0046, [0xFF_0000; 2])];
    let records = [fill(), brush(0), vec![vec![42, 20, 10, 60, 40]], fill()];
    let page = painted(emf(&records.concat()));
    page.assert_covers(RED, on_page([20, 10, 60, 40]));
    assert_eq!(page.bounds([0; 3]), None);
}

#[test]
fn what_is_cropped_or_clipped_away_is_not_in_the_output() {
    let shapes = [brush(metafile::BLUE), vec![vec![43, 0, 0, 25, 50]]].concat();
    for (x, crop, right) in [(55, r#"r="50000""#, 172), (150, "", 122)] {
        let records = [shapes.clone(), lettering(x, 30, ['Q', 'Z'])].concat();
        let mut server = Server::with(showing(emf(&records), crop));
        server
            .paint(1, 72)
            .assert_covers(BLUE, [72, 72, right, 172]);
        assert!(!convert(&mut server, "out.pdf").1.contains("/FontFile"));
        assert!(!convert(&mut server, "out.html").1.contains("<text"));
    }
}

#[test]
fn a_metafile_that_cannot_be_drawn_keeps_its_space_and_says_why() {
    let sound = emf(&[vec![43, 0, 0, 25, 50]]);
    let mut huge = bitmap([0, 0, 9, 9], COPY, [0; 2]);
    huge[20..22].fill(30_000);
    for (file, cause) in [
        (sound[..sound.len() - 24].to_vec(), "cut short"),
        (emf(&[vec![3, 0, 0, 0, 0, i32::MAX]]), "cut short"),
        (emf(&[huge]), "imagePixels"),
        (emf(&vec![vec![33]; 5000]), "without end"),
        (emf(&[vec![70, 16, 0x2B46_4D45, 0x4001, 12, 0]]), "EMF+"),
        (
            wmf(&vec![vec![0x41B, 9, 9, 0, 0]; 200_001]),
            "more than 200000",
        ),
    ] {
        let mut server = Server::with(showing(file, ""));
        server
            .paint(1, 72)
            .assert_covers([0xF2; 3], [72, 72, 272, 172]);
        let warnings = convert(&mut server, "out.pdf").0["warnings"].to_string();
        assert!(
            warnings.contains(cause) && warnings.contains("art.emf"),
            "{warnings}"
        );
        assert_eq!(
            warning_codes(&convert(&mut server, "out.html").0),
            ["PICTURE_OMITTED"]
        );
    }
}
