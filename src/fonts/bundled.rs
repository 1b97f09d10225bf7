//! The fonts that are built into the program. They are unmodified; their licences lie beside them.

use super::{Style, name_key};

macro_rules! four_styles {
    ($family:literal) => {
        [
            include_bytes!(concat!("files/", $family, "-Regular.ttf")),
            include_bytes!(concat!("files/", $family, "-Bold.ttf")),
            include_bytes!(concat!("files/", $family, "-Italic.ttf")),
            include_bytes!(concat!("files/", $family, "-BoldItalic.ttf")),
        ]
    };
}

/// Regular, bold, italic and bold italic. It has the widths of Arial.
pub static LIBERATION_SANS: [&[u8]; 4] = four_styles!("LiberationSans");
static LIBERATION_SERIF: [&[u8]; 4] = four_styles!("LiberationSerif");
static LIBERATION_MONO: [&[u8]; 4] = four_styles!("LiberationMono");
static CARLITO: [&[u8]; 4] = four_styles!("Carlito");
/// The 2013 release: later ones do not have the widths of Cambria.
static CALADEA: [&[u8]; 4] = four_styles!("Caladea");
static DEJAVU_SANS: &[u8] = include_bytes!("files/DejaVuSans.ttf");
static DEJAVU_MATH: &[u8] = include_bytes!("files/DejaVuMathTeXGyre.ttf");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bundled {
    Sans,
    Serif,
    Mono,
    Carlito,
    Caladea,
    DejaVu,
    Math,
}

impl Bundled {
    pub fn named(key: &str) -> Option<Self> {
        use Bundled::*;
        [Sans, Serif, Mono, Carlito, Caladea, DejaVu, Math]
            .into_iter()
            .find(|family| name_key(family.name()) == key)
    }

    pub fn name(self) -> &'static str {
        match self {
            Bundled::Sans => "Liberation Sans",
            Bundled::Serif => "Liberation Serif",
            Bundled::Mono => "Liberation Mono",
            Bundled::Carlito => "Carlito",
            Bundled::Caladea => "Caladea",
            Bundled::DejaVu => "DejaVu Sans",
            Bundled::Math => "DejaVu Math TeX Gyre",
        }
    }

    /// The nearest style that the family has, and its file.
    pub(super) fn file(self, style: Style) -> (Style, &'static [u8]) {
        let files = match self {
            Bundled::Sans => &LIBERATION_SANS,
            Bundled::Serif => &LIBERATION_SERIF,
            Bundled::Mono => &LIBERATION_MONO,
            Bundled::Carlito => &CARLITO,
            Bundled::Caladea => &CALADEA,
            Bundled::DejaVu => return (Style::default(), DEJAVU_SANS),
            Bundled::Math => return (Style::default(), DEJAVU_MATH),
        };
        (style, files[style.index()])
    }

    /// The most similar family that has all of Latin, Greek and Cyrillic.
    pub fn companion(self) -> Self {
        match self {
            Bundled::Serif | Bundled::Caladea | Bundled::Math => Bundled::Serif,
            Bundled::Mono => Bundled::Mono,
            Bundled::Sans | Bundled::Carlito | Bundled::DejaVu => Bundled::Sans,
        }
    }
}
