//! Looking at a page's picture, and into a PDF, without the product's help.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbImage;
use serde_json::{Value, json};

use super::Server;

pub struct Painted {
    pub pixels: RgbImage,
    /// The warnings that came with it.
    pub note: String,
}

impl Server {
    /// A page of `in.docx`.
    #[track_caller]
    pub fn paint(&mut self, page: usize, dpi: u32) -> Painted {
        self.painted(json!({ "inputFile": "in.docx", "pageNumber": page, "dpi": dpi }))
    }

    /// One element, at a pixel a point.
    #[track_caller]
    pub fn paint_element(&mut self, file: &str, target: impl Into<Value>) -> Painted {
        self.painted(json!({ "inputFile": file, "target": target.into(), "dpi": 72 }))
    }

    #[track_caller]
    fn painted(&mut self, arguments: Value) -> Painted {
        let reply = self.request(
            "tools/call",
            json!({ "name": "render_page", "arguments": arguments }),
        );
        let blocks = reply["result"]["content"].as_array().unwrap();
        let field = |name: &str| blocks.iter().find_map(|block| block[name].as_str());
        let png = BASE64_STANDARD.decode(field("data").unwrap_or_else(|| panic!("{reply}")));
        Painted {
            pixels: image::load_from_memory(&png.unwrap()).unwrap().into_rgb8(),
            note: field("text").unwrap_or("").into(),
        }
    }
}

impl Painted {
    /// The left, top, right and bottom of all that is in nearly this colour.
    pub fn bounds(&self, color: [u8; 3]) -> Option<[u32; 4]> {
        let is_near =
            |pixel: [u8; 3]| (0..3).all(|channel| pixel[channel].abs_diff(color[channel]) < 8);
        let found = self
            .pixels
            .enumerate_pixels()
            .filter(|(.., pixel)| is_near(pixel.0));
        found.map(|(x, y, _)| [x, y, x + 1, y + 1]).reduce(|a, b| {
            [
                a[0].min(b[0]),
                a[1].min(b[1]),
                a[2].max(b[2]),
                a[3].max(b[3]),
            ]
        })
    }

    /// Edges are blended, so they can be a little out.
    #[track_caller]
    pub fn assert_covers(&self, color: [u8; 3], expected: [u32; 4]) {
        let found = self.bounds(color).expect("nothing has that colour");
        assert!(
            (0..4).all(|side| found[side].abs_diff(expected[side]) <= 2),
            "{found:?} is not {expected:?}"
        );
    }
}

/// The file, followed by each of its streams inflated.
pub fn pdf_source(pdf: &[u8]) -> String {
    let mut all = pdf.to_vec();
    for start in memchr::memmem::find_iter(pdf, b"\nstream\n") {
        let _ = flate2::read::ZlibDecoder::new(&pdf[start + 8..]).read_to_end(&mut all);
    }
    String::from_utf8_lossy(&all).into_owned()
}
