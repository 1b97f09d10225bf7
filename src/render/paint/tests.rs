use std::io::Read;
use std::rc::Rc;
use std::sync::Arc;
use std::time::SystemTime;

use skrifa::MetadataProvider;

use super::{glyphs, page_png, pages_pdf};
use crate::content::Destination;
use crate::document::color::Color;
use crate::document::view::View;
use crate::error::Code;
use crate::fonts::{Face, LIBERATION_SANS};
use crate::layout::Layout;
use crate::layout::display::{
    Glyph, Image, Ink, Item, Page, Point, Rect, Shape, Stroke, Text, Transform,
};
use crate::layout::structure::Structure;
use crate::render::{Options, Rendered};
use crate::resolve::fixture::document;
use crate::warning::Warnings;

fn face(data: impl AsRef<[u8]> + Send + Sync + 'static) -> Face {
    Face {
        data: Arc::new(data),
        index: 0,
        stretch: 1.0,
        embolden: false,
        slant: false,
    }
}

fn text(face: Face, words: &str) -> Text {
    let id = |character| glyphs::font(&face)?.charmap().map(character);
    let glyphs = words.char_indices().map(|(start, character)| Glyph {
        id: id(character).map_or(0, |id| id.to_u32() as u16),
        cluster: [start, start + character.len_utf8()].map(|byte| byte as u16),
        advance: 30.0,
        offset: Point::default(),
    });
    Text {
        origin: Point { x: 10.0, y: 60.0 },
        glyphs: glyphs.collect(),
        face: Rc::new(face),
        size: 40.0,
        stretch: 1.0,
        color: Color::BLACK,
        text: words.into(),
    }
}

fn page(items: Vec<Item>) -> Page {
    Page {
        number: "1".into(),
        width: 200.0,
        height: 100.0,
        items,
    }
}

fn pdf(page: Page) -> Rendered {
    let layout = Layout {
        pages: vec![page],
        headings: Vec::new(),
        bookmarks: Default::default(),
        structure: Structure::new(None),
        warnings: Warnings::default(),
    };
    let options = Options {
        title: None,
        view: View::Final,
        now: SystemTime::UNIX_EPOCH,
        changed_only: false,
    };
    pages_pdf(&document("", &[]), &layout, &options, Default::default()).unwrap()
}

/// The file, followed by each of its streams inflated.
fn source(pdf: &Rendered) -> String {
    let mut all = pdf.bytes.clone();
    for start in memchr::memmem::find_iter(&pdf.bytes, b"\nstream\n") {
        let _ = flate2::read::ZlibDecoder::new(&pdf.bytes[start + 8..]).read_to_end(&mut all);
    }
    String::from_utf8_lossy(&all).into_owned()
}

fn warnings(rendered: &Rendered) -> String {
    serde_json::to_string(&rendered.warnings).unwrap()
}

/// How many pixels are dark, and the rightmost of them.
fn inked(item: Item) -> (usize, u32) {
    let png = page_png(&document("", &[]), &page(vec![item]), 72.0).unwrap();
    let pixels = image::load_from_memory(&png.bytes).unwrap().into_luma8();
    let dark = pixels
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] < 128);
    dark.fold((0, 0), |(count, right), (x, ..)| (count + 1, right.max(x)))
}

#[test]
fn a_face_that_stands_in_is_thickened_leant_and_stretched() {
    let plain = || face(LIBERATION_SANS[0].bytes());
    let paint = |face| inked(Item::Text(text(face, "H")));
    let (ink, right) = paint(plain());
    assert!(
        paint(Face {
            embolden: true,
            ..plain()
        })
        .0 > ink * 11 / 10
    );
    assert!(
        (6..=8).contains(
            &(paint(Face {
                slant: true,
                ..plain()
            })
            .1 - right)
        )
    );
    assert!(
        (12..=14).contains(
            &(paint(Face {
                stretch: 1.5,
                ..plain()
            })
            .1 - right)
        )
    );
}

#[test]
fn faces_over_one_font_embed_it_once() {
    let plain = || face(LIBERATION_SANS[0].bytes());
    let faces = [
        plain(),
        Face {
            embolden: true,
            ..plain()
        },
        Face {
            slant: true,
            stretch: 0.9,
            ..plain()
        },
    ];
    let pdf = pdf(page(
        faces.map(|face| Item::Text(text(face, "Fees"))).into(),
    ));
    assert_eq!(source(&pdf).matches("/FontFile2").count(), 1);
    assert!(pdf.bytes.len() < 10_000);
}

#[test]
fn missing_characters_share_a_glyph_and_keep_their_text() {
    let source = source(&pdf(page(vec![Item::Text(text(
        face(LIBERATION_SANS[0].bytes()),
        "a契約書",
    ))])));
    for code in ["5951", "7D04", "66F8"] {
        assert!(source.contains(&format!("{code}>")), "{code}");
    }
}

#[test]
fn a_font_that_cannot_be_embedded_gives_a_warning_and_searchable_text() {
    let mut unsound = LIBERATION_SANS[1].bytes().to_vec();
    let entry = memchr::memmem::find(&unsound, b"loca").unwrap();
    unsound[entry + 3] = b'b';
    for (font, name) in [
        (unsound, "Liberation Sans Bold"),
        (b"no font".to_vec(), "no name"),
    ] {
        let pdf = pdf(page(vec![Item::Text(text(face(font), "Ω"))]));
        assert!(warnings(&pdf).contains("FONT_NOT_EMBEDDED") && warnings(&pdf).contains(name));
        assert!(source(&pdf).contains("03A9>"));
    }
}

#[test]
fn absurd_numbers_give_a_finished_file() {
    const NUMBERS: [f32; 12] = [
        0.0,
        1.0,
        20.0,
        50.0,
        -5.0,
        1e-30,
        0.002,
        9e5,
        -9e5,
        3e38,
        f32::INFINITY,
        f32::NAN,
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let mut number = || NUMBERS[random.usize(..NUMBERS.len())];
    let mut items = Vec::new();
    for _ in 0..400 {
        let rect = Rect::new(number(), number(), number(), number());
        let mut words = text(face(LIBERATION_SANS[0].bytes()), "ab");
        (
            words.size,
            words.stretch,
            words.origin.x,
            words.glyphs[0].advance,
        ) = (number(), number(), number(), number());
        words.glyphs[1].cluster = [7, 3];
        let mut inner = vec![
            Item::Text(words),
            Item::Fill(rect, Color::BLACK),
            Item::Image(
                rect,
                Rc::new(Image {
                    part: "none".into(),
                    svg: None,
                    crop: Default::default(),
                    embedded: None,
                }),
            ),
            Item::Link(rect, Rc::new(Destination::Bookmark("_top".into()))),
        ];
        let ink = Ink {
            color: Color::BLACK,
            opacity: number(),
        };
        let stroke = Some(Stroke {
            ink,
            width: number(),
            dash: Some([number(), number()]),
        });
        let path = tiny_skia::PathBuilder::from_circle(number(), number(), number());
        inner.extend(path.map(|path| {
            Item::Shape(Box::new(Shape {
                path,
                fill: Some(crate::layout::display::Paint::Flat(ink)),
                stroke,
                manner: Default::default(),
            }))
        }));
        let transform = Transform::from_row(number(), 0.0, number(), number(), number(), 0.0);
        items.extend(inner.clone());
        items.push(Item::group(
            transform,
            Some(rect).filter(|rect| rect.x > 1.0),
            inner,
        ));
    }
    let absurd = Page {
        number: "1".into(),
        width: f32::NAN,
        height: 1e30,
        items,
    };
    let png = page_png(&document("", &[]), &absurd, 36.0).unwrap();
    assert_eq!(image::load_from_memory(&png.bytes).unwrap().height(), 7200);
    let pdf = pdf(absurd);
    assert!(warnings(&pdf).contains("SIZE_ADJUSTED"));
    assert!(!source(&pdf).contains("NaN") && !source(&pdf).contains("inf "));
}

#[test]
fn a_page_of_too_many_pixels_names_the_limit() {
    let error = page_png(&document("", &[]), &page(Vec::new()), 1e6)
        .err()
        .unwrap();
    assert_eq!(error.code(), Code::LimitExceeded);
    assert!(error.to_string().contains("imagePixels"));
}
