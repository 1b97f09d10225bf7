//! The WordArt that Word lists as a watermark.

use crate::document::section::Page;
use crate::xml::Element;

/// The plain WordArt shape, which Word knows by its number.
const SHAPE_TYPE: &str = "_x0000_t136";

/// How wide a capital is for its height, when the words are stretched to the shape.
const LETTER_ASPECT: f32 = 0.6;

/// A `w:pict` that sets `text` faintly across a page. `number` tells it from the other watermarks.
pub fn watermark(text: &str, page: Page, number: i64) -> Element {
    let room =
        page.text_width().min(page.height - page.top - page.bottom) * std::f32::consts::SQRT_2;
    let aspect = (text.chars().count() as f32 * LETTER_ASPECT).max(1.5);
    // Turned by an eighth, it spans its width and its height together.
    let height = room / (aspect + 1.0);
    let style = format!(
        "position:absolute;margin-left:0;margin-top:0;width:{:.1}pt;height:{height:.1}pt;rotation:315;z-index:-251657216;\
         mso-position-horizontal:center;mso-position-horizontal-relative:margin;mso-position-vertical:center;mso-position-vertical-relative:margin",
        height * aspect
    );
    let kind = Element::new("v:shapetype")
        .with("id", SHAPE_TYPE)
        .with("coordsize", "21600,21600")
        .with("o:spt", 136)
        .with("adj", 10800)
        .with("path", "m,l21600,m,21600l21600,21600e")
        .with_children([
            Element::new("v:path").with("textpathok", "t"),
            Element::new("v:textpath")
                .with("on", "t")
                .with("fitshape", "t"),
            Element::new("o:lock")
                .with("v:ext", "edit")
                .with("text", "t")
                .with("shapetype", "t"),
        ]);
    let shape = Element::new("v:shape")
        .with("id", format!("PowerPlusWaterMarkObject{number}"))
        .with("type", format!("#{SHAPE_TYPE}"))
        .with("style", style)
        .with("o:allowincell", "f")
        .with("fillcolor", "silver")
        .with("stroked", "f")
        .with_children([
            Element::new("v:fill").with("opacity", ".5"),
            Element::new("v:textpath")
                .with("style", "font-family:\"Calibri\";font-size:1pt")
                .with("string", text),
        ]);
    Element::new("w:pict").with_children([kind, shape])
}
