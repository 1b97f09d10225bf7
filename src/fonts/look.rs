//! What kind of design a font is, which decides what stands in for it.

use harfrust::Script;

use super::Hint;
use super::bundled::Bundled;
use super::characters::script;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    pub family: Bundled,
    /// Its regular style is as dark as other families' bold.
    pub is_heavy: bool,
    /// For Chinese, Japanese and Korean text: Mincho rather than Gothic.
    pub has_serifs: bool,
    /// Only an East Asian font has one.
    pub language: Option<Language>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    Japanese,
    Korean,
    SimplifiedChinese,
    TraditionalChinese,
}

impl Look {
    pub fn of(family: Bundled) -> Self {
        Look {
            family,
            is_heavy: false,
            has_serifs: family.companion() == Bundled::Serif,
            language: None,
        }
    }

    /// From words in the name, then from the font table.
    pub fn guess(key: &str, hint: Hint) -> Self {
        let says = |words: &str| words.split(' ').any(|word| key.contains(word));
        let panose = |place: usize| {
            let digits = hint.panose?.get(2 * place..2 * place + 2)?;
            u8::from_str_radix(digits, 16).ok()
        };
        let is_latin_text = panose(0) == Some(2);
        let has_serifs = if says("sans gothic grotes hei ゴシック 黑 고딕 돋움 굴림") {
            false
        } else if says("serif roman mincho song ming myeongjo batang 明 宋 楷 명조 바탕") {
            true
        } else if let Some(style @ 2..=15) = panose(1).filter(|_| is_latin_text) {
            style <= 10
        } else {
            !matches!(hint.family, Some("swiss" | "modern"))
        };
        let language = Language::of_charset(hint.charset).or_else(|| Language::of_name(key));
        let is_fixed = hint.pitch == Some("fixed")
            || hint.pitch != Some("variable") && is_latin_text && panose(3) == Some(9)
            || says("mono courier consol typewriter") && !says("monotype");
        Look {
            family: match (is_fixed, has_serifs) {
                (true, _) => Bundled::Mono,
                (false, true) => Bundled::Serif,
                (false, false) => Bundled::Sans,
            },
            is_heavy: says("bold black heavy demi"),
            has_serifs,
            language,
        }
    }
}

impl Language {
    fn of_charset(charset: Option<&str>) -> Option<Self> {
        match charset? {
            "80" => Some(Language::Japanese),
            "81" | "82" => Some(Language::Korean),
            "86" => Some(Language::SimplifiedChinese),
            "88" => Some(Language::TraditionalChinese),
            _ => None,
        }
    }

    fn of_name(key: &str) -> Option<Self> {
        let has = |wanted: Script| key.chars().any(|character| script(character) == wanted);
        let ends = |suffix: &str| key.ends_with(suffix);
        let is_regional = key.starts_with("noto") || key.starts_with("sourcehan");
        let is_japanese = key.contains("mincho") || key.contains("明朝") || has(Script::KATAKANA);
        if has(Script::HANGUL) || is_regional && ends("kr") {
            Some(Language::Korean)
        } else if is_japanese || is_regional && ends("jp") {
            Some(Language::Japanese)
        } else if key.contains('體') || is_regional && (ends("tc") || ends("hk")) {
            Some(Language::TraditionalChinese)
        } else if has(Script::HAN) || is_regional && ends("sc") {
            Some(Language::SimplifiedChinese)
        } else {
            None
        }
    }

    /// For a character in a font that does not tell.
    pub fn of_character(character: char) -> Self {
        match script(character) {
            Script::HANGUL => Language::Korean,
            Script::HIRAGANA | Script::KATAKANA => Language::Japanese,
            Script::BOPOMOFO => Language::TraditionalChinese,
            _ => Language::SimplifiedChinese,
        }
    }

    /// The families that Linux, Windows and macOS have for it, best first.
    pub fn families(self, has_serifs: bool) -> impl Iterator<Item = &'static str> {
        let [serif, sans] = match self {
            Language::Japanese => [
                "Noto Serif CJK JP|Noto Serif JP|Yu Mincho|MS Mincho|Hiragino Mincho ProN|IPAMincho",
                "Noto Sans CJK JP|Noto Sans JP|Yu Gothic|MS Gothic|Hiragino Sans|IPAGothic",
            ],
            Language::Korean => [
                "Noto Serif CJK KR|Noto Serif KR|Batang|AppleMyungjo|NanumMyeongjo",
                "Noto Sans CJK KR|Noto Sans KR|Malgun Gothic|Apple SD Gothic Neo|NanumGothic",
            ],
            Language::SimplifiedChinese => [
                "Noto Serif CJK SC|Noto Serif SC|SimSun|Songti SC",
                "Noto Sans CJK SC|Noto Sans SC|Microsoft YaHei|PingFang SC|WenQuanYi Zen Hei",
            ],
            Language::TraditionalChinese => [
                "Noto Serif CJK TC|Noto Serif TC|PMingLiU|Songti TC",
                "Noto Sans CJK TC|Noto Sans TC|Microsoft JhengHei|PingFang TC|WenQuanYi Zen Hei",
            ],
        };
        let lists = if has_serifs {
            [serif, sans]
        } else {
            [sans, serif]
        };
        lists.into_iter().flat_map(|list| list.split('|'))
    }
}
