//! The fonts that are built into the program, so that output never depends on the machine's.
//!
//! Liberation 2, unmodified, under the SIL Open Font License in `LICENSE-Liberation.txt`.

/// Regular, bold, italic and bold italic. It has the widths of Arial.
pub static LIBERATION_SANS: [&[u8]; 4] = [
    include_bytes!("LiberationSans-Regular.ttf"),
    include_bytes!("LiberationSans-Bold.ttf"),
    include_bytes!("LiberationSans-Italic.ttf"),
    include_bytes!("LiberationSans-BoldItalic.ttf"),
];

/// A font file's face, as it is painted.
#[allow(dead_code)]
pub struct Face {
    pub data: std::sync::Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Within a collection.
    pub index: u32,
    /// How much wider its glyphs are drawn, to fill the widths of the font that it stands in for.
    pub stretch: f32,
    /// The family has no such face, so the painter thickens or leans this one.
    pub embolden: bool,
    pub slant: bool,
}
