//! The fonts that are built into the program. They are unmodified; their licences lie beside them.

use std::io::Read;
use std::sync::OnceLock;

use flate2::bufread::GzDecoder;

use super::{Style, name_key};

/// A gzipped font file, which is inflated when first needed.
pub struct File(&'static [u8], OnceLock<Vec<u8>>);

impl File {
    pub fn bytes(&'static self) -> &'static [u8] {
        self.1.get_or_init(|| {
            let mut bytes = Vec::with_capacity(self.0.len() * 5 / 2);
            GzDecoder::new(self.0)
                .read_to_end(&mut bytes)
                .expect("tested to inflate");
            bytes
        })
    }
}

macro_rules! gzipped {
    ($($name:literal),*) => {
        File(include_bytes!(concat!("files/", $($name),*, ".ttf.gz")), OnceLock::new())
    };
}

macro_rules! four_styles {
    ($family:literal) => {
        [
            gzipped!($family, "-Regular"),
            gzipped!($family, "-Bold"),
            gzipped!($family, "-Italic"),
            gzipped!($family, "-BoldItalic"),
        ]
    };
}

/// Regular, bold, italic and bold italic. It has the widths of Arial.
pub static LIBERATION_SANS: [File; 4] = four_styles!("LiberationSans");
static LIBERATION_SERIF: [File; 4] = four_styles!("LiberationSerif");
static LIBERATION_MONO: [File; 4] = four_styles!("LiberationMono");
static CARLITO: [File; 4] = four_styles!("Carlito");
/// The 2013 release: later ones do not have the widths of Cambria.
static CALADEA: [File; 4] = four_styles!("Caladea");
static DEJAVU_SANS: File = gzipped!("DejaVuSans");
static DEJAVU_MATH: File = gzipped!("DejaVuMathTeXGyre");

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
    pub const ALL: [Self; 7] = {
        use Bundled::*;
        [Sans, Serif, Mono, Carlito, Caladea, DejaVu, Math]
    };

    pub fn named(key: &str) -> Option<Self> {
        Bundled::ALL.into_iter().find(|family| {
            let letters = family.name().bytes().filter(u8::is_ascii_alphanumeric);
            letters
                .map(|letter| letter.to_ascii_lowercase())
                .eq(key.bytes())
        })
    }

    /// The one that is, or is most like, a font that we know by name.
    pub fn standing_for(family: &str) -> Option<Self> {
        let key = name_key(family);
        Bundled::named(&key).or_else(|| Some(super::known::Family::named(&key)?.look.family))
    }

    pub fn bytes(self, bold: bool, italic: bool) -> &'static [u8] {
        self.file(Style { bold, italic }).1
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
            Bundled::DejaVu => return (Style::default(), DEJAVU_SANS.bytes()),
            Bundled::Math => return (Style::default(), DEJAVU_MATH.bytes()),
        };
        (style, files[style.index()].bytes())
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
