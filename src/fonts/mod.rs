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
