//! Word sets a character that its font lacks in another font, and the line takes that font's height.
//! The fonts are those that Word's PDFs name for such characters.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::fonts::Font;
use crate::resolve::format::RunFormat;

/// The signs among the dingbats that every Windows text font has (WGL4).
const COMMON: &str = "☺☻☼♀♂♠♣♥♦♪♫";

/// Words in the names of fonts that have the dingbats.
const WITH_DINGBATS: [&str; 5] = ["Symbol", "Emoji", "Math", "Unicode", "DejaVu"];

static KANJI: LazyLock<FxHashSet<char>> = LazyLock::new(|| {
    let pairs = (0x81..=0x9F)
        .chain(0xE0..=0xFC)
        .flat_map(|first| (0x40..=0xFC).flat_map(move |second| [first, second, b' ']));
    encoding_rs::SHIFT_JIS
        .decode(&Vec::from_iter(pairs))
        .0
        .chars()
        .collect()
});

/// A Chinese character that Japanese fonts lack.
pub fn is_foreign(character: char) -> bool {
    matches!(character, '\u{4E00}'..='\u{9FFF}') && !KANJI.contains(&character)
}

pub fn is_dingbat(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{27BF}' | '\u{2B00}'..='\u{2BFF}')
        && !COMMON.contains(character)
}

/// The font that `text` is set in, if that is not `font`. A run ends where that changes.
pub fn family(font: &Font, format: &RunFormat, text: &str) -> Option<&'static str> {
    if font.is_japanese() && text.starts_with(is_foreign) {
        let is_simplified = format.typography.east_asian_language.as_deref() == Some("zh-CN");
        return Some(if is_simplified {
            "SimSun"
        } else {
            "Microsoft JhengHei"
        });
    }
    let lacks_dingbats = || {
        !font.is_east_asian
            && !WITH_DINGBATS
                .iter()
                .any(|own| format.font_family.contains(own))
    };
    (text.starts_with(is_dingbat) && lacks_dingbats()).then_some("Segoe UI Symbol")
}
