//! Characters of the symbol fonts, which files store by their position in the font.

/// Positions 0x20 to 0x7E, then 0xA0 to 0xF2, of the Symbol font.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str =
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫";

/// The Unicode character that `code` draws in `font`; `code` itself where we know of none.
pub fn to_unicode(font: &str, code: char) -> char {
    let position = match code as usize {
        private @ 0xF000..=0xF0FF => private - 0xF000,
        position => position,
    };
    let known = match (font.to_ascii_lowercase().as_str(), position) {
        ("symbol", 0x20..=0x7E) => SYMBOL_LOW.chars().nth(position - 0x20),
        // The font has nothing there, and authors use its empty box as a checkbox.
        ("symbol", 0xF0 | 0xFF) => Some('□'),
        ("symbol", 0xA0..=0xFF) => SYMBOL_HIGH.chars().nth(position - 0xA0),
        ("wingdings", _) => wingding(position),
        ("wingdings 2", 0x4F) => Some('✗'),
        ("wingdings 2", 0x50) => Some('✓'),
        ("wingdings 2", 0x52) => Some('☑'),
        ("wingdings 2", 0x53 | 0x54) => Some('☒'),
        ("wingdings 2", 0x97) => Some('•'),
        ("wingdings 2", 0x2A | 0xA3) => Some('☐'),
        _ => None,
    };
    known.unwrap_or(code)
}

fn wingding(position: usize) -> Option<char> {
    Some(match position {
        0x20 => ' ',
        0x21 => '✏',
        0x22 => '✂',
        0x28 => '☎',
        0x2A => '✉',
        0x46 => '☞',
        0x4A => '☺',
        0x4C => '☹',
        0x6C => '●',
        0x6D => '❍',
        0x6E => '■',
        0x6F | 0x70 => '□',
        0x71 => '❑',
        0x72 => '❒',
        0x73..=0x75 => '◆',
        0x76 => '❖',
        0x77 => '⬥',
        0x78 | 0xFD => '☒',
        0x81..=0x8A => return char::from_u32(0x2460 + position as u32 - 0x81),
        0x9E => '·',
        0x9F => '•',
        0xA0 | 0xA7 => '▪',
        0xA1..=0xA3 => '○',
        0xA8 => '☐',
        0xAB => '★',
        0xD8 => '➢',
        0xDF | 0xE7 => '←',
        0xE0 | 0xE8 => '→',
        0xE1 | 0xE9 => '↑',
        0xE2 | 0xEA => '↓',
        0xF0 => '⇨',
        0xFB => '✗',
        0xFC => '✓',
        0xFE => '☑',
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::to_unicode;

    #[test]
    fn symbol_positions_line_up() {
        let mapped = ['\u{F061}', '\u{F07E}', '\u{F0B7}', '\u{F0E5}', '\u{F0F2}']
            .map(|code| to_unicode("Symbol", code));
        assert_eq!(mapped, ['α', '∼', '•', '∑', '∫']);
    }
}
