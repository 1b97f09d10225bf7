//! The formatting of runs.

use serde::Deserialize;

use super::{Bounded, Fill, Paint, keyword};
use crate::document::alignment::VerticalAlign;
use crate::units::Unit;
use crate::xml::Element;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "true, false or the name of an underline, such as single"
)]
enum Switch<T> {
    On(bool),
    Named(T),
}

#[derive(Debug, Clone, Copy)]
pub struct Underline(pub &'static str);

impl<'de> Deserialize<'de> for Underline {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const NAMES: &str = "single double none words thick dotted dottedHeavy dash dashedHeavy dashLong dashLongHeavy dotDash dashDotHeavy dotDotDash dashDotDotHeavy wave wavyHeavy wavyDouble";
        match Switch::<String>::deserialize(deserializer)? {
            Switch::On(on) => Ok(Underline(if on { "single" } else { "none" })),
            Switch::Named(name) => keyword(&name, NAMES)
                .map(Underline)
                .map_err(serde::de::Error::custom),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Highlight(&'static str);

impl<'de> Deserialize<'de> for Highlight {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const NAMES: &str = "yellow green cyan magenta blue red darkBlue darkCyan darkGreen darkMagenta darkRed darkYellow darkGray lightGray black white none";
        keyword(&String::deserialize(deserializer)?, NAMES)
            .map(Highlight)
            .map_err(serde::de::Error::custom)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct FontName(pub String);

impl TryFrom<String> for FontName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, &'static str> {
        let fits =
            (1..=31).contains(&name.trim().chars().count()) && !name.contains(char::is_control);
        if fits {
            Ok(FontName(name.trim().to_owned()))
        } else {
            Err("a font's name has 1 to 31 characters, such as Arial")
        }
    }
}

/// A language's tag, such as `de-DE`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Language(String);

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(tag: String) -> Result<Self, &'static str> {
        let tag = tag.trim().replace('_', "-");
        let is_subtag = |(index, own): (usize, &str)| {
            (2..=if index == 0 { 3 } else { 8 }).contains(&own.len())
                && own.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        match tag.len() <= 35 && tag.split('-').enumerate().all(is_subtag) {
            true => Ok(Language(tag)),
            false => Err("a language is a tag such as de-DE, ar-SA or zh-CN"),
        }
    }
}

impl Language {
    /// A run has a language for each of Word's three classes of script.
    fn attribute(&self) -> &'static str {
        match &*self.0.split('-').next().unwrap_or("").to_ascii_lowercase() {
            "zh" | "ja" | "ko" => "w:eastAsia",
            "ar" | "he" | "fa" | "ur" | "yi" | "ps" | "sd" | "ug" | "dv" | "syr" | "th" | "lo"
            | "km" | "hi" | "bn" | "pa" | "gu" | "ta" | "te" | "kn" | "ml" | "mr" | "ne" | "si" => {
                "w:bidi"
            }
            _ => "w:val",
        }
    }
}

/// Changes a child of `properties`, which is added if it is missing.
fn amend(properties: &mut Element, name: &'static str, change: impl FnOnce(&mut Element)) {
    let mut child = properties
        .child(name)
        .cloned()
        .unwrap_or(Element::new(name));
    change(&mut child);
    properties.put(child);
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunPatch {
    pub bold: Option<bool>,
    pub italic: Option<bool>,
    pub strike: Option<bool>,
    pub underline: Option<Underline>,
    pub color: Option<Paint>,
    pub highlight: Option<Highlight>,
    pub font_family: Option<FontName>,
    pub font_size: Option<Bounded<100, 163_800>>,
    pub vertical_align: Option<VerticalAlign>,
    pub caps: Option<bool>,
    pub small_caps: Option<bool>,
    pub font_east_asia: Option<FontName>,
    pub language: Option<Language>,
    pub fill: Option<Fill>,
    pub character_spacing: Option<Bounded<-158_400, 158_400>>,
    /// The theme's name for `color`.
    #[serde(skip)]
    pub theme_color: Option<&'static str>,
    /// The font of Latin letters beyond ASCII, where that is not `font_family`.
    #[serde(skip)]
    pub other_font: Option<FontName>,
}

impl RunPatch {
    pub fn is_empty(&self) -> bool {
        let mut effect = Element::new("w:rPr");
        self.apply(&mut effect);
        effect.children.is_empty()
    }

    /// Values are absolute: `false` is written out, so that it wins over a style. Complex scripts
    /// and East Asian text follow, and a colour or font leaves no theme attribute to override it.
    pub fn apply(&self, properties: &mut Element) {
        let switches: [(_, &[&'static str]); 5] = [
            (self.bold, &["w:b", "w:bCs"]),
            (self.italic, &["w:i", "w:iCs"]),
            (self.strike, &["w:strike"]),
            (self.caps, &["w:caps"]),
            (self.small_caps, &["w:smallCaps"]),
        ];
        for (on, names) in switches
            .into_iter()
            .filter_map(|(on, names)| Some((on?, names)))
        {
            // Word's own spelling of the same value is left alone, so that no change is recorded.
            if properties.child(names[0]).is_none_or(|known| {
                known
                    .attribute("w:val")
                    .is_none_or(crate::document::wml::is_on)
                    != on
            }) || properties.child(names[names.len() - 1]).is_none()
            {
                names
                    .iter()
                    .for_each(|name| properties.put(Element::flag(name, on)));
            }
        }
        // Each of these pairs excludes the other.
        for (set, other) in [
            (self.strike.is_some(), "w:dstrike"),
            (
                self.caps == Some(true) && self.small_caps.is_none(),
                "w:smallCaps",
            ),
            (
                self.small_caps == Some(true) && self.caps.is_none(),
                "w:caps",
            ),
        ] {
            if set {
                properties.remove(&[other]);
            }
        }
        if let Some(Underline(style)) = self.underline {
            properties.put(Element::valued("w:u", style));
        }
        if let Some(color) = self.color {
            properties
                .children
                .retain(|child| child.name != "w14:textFill");
            let mut color = Element::valued("w:color", color);
            if let Some(name) = self.theme_color {
                color.set("w:themeColor", name);
            }
            properties.put(color);
        }
        if let Some(Highlight(name)) = self.highlight {
            properties.put(Element::valued("w:highlight", name));
        }
        if let Some(FontName(name)) = &self.font_family {
            let other = self.other_font.as_ref().map_or(name, |other| &other.0);
            let fonts = Element::new("w:rFonts")
                .with("w:ascii", name)
                .with("w:hAnsi", other);
            properties.put(fonts.with("w:eastAsia", name).with("w:cs", name));
        }
        if let Some(Bounded(points)) = self.font_size {
            ["w:sz", "w:szCs"].into_iter().for_each(|name| {
                properties.put(Element::valued(name, Unit::HalfPoint.count(points)))
            });
        }
        if let Some(position) = self.vertical_align {
            properties.put(Element::valued("w:vertAlign", position.name()));
        }
        if let Some(FontName(name)) = &self.font_east_asia {
            amend(properties, "w:rFonts", |fonts| {
                fonts.unset(&["w:eastAsiaTheme"]);
                fonts.set("w:eastAsia", name);
            });
        }
        if let Some(language) = &self.language {
            amend(properties, "w:lang", |own| {
                own.set(language.attribute(), &language.0)
            });
        }
        if let Some(fill) = self.fill {
            properties.put(fill.element());
        }
        if let Some(Bounded(points)) = self.character_spacing {
            properties.put(Element::valued("w:spacing", Unit::Twip.count(points)));
        }
    }
}

/// A name in `RunPatch`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum RunProperty {
    Bold,
    Italic,
    Strike,
    Underline,
    Color,
    Highlight,
    FontFamily,
    FontSize,
    VerticalAlign,
    Caps,
    SmallCaps,
    FontEastAsia,
    Language,
    Fill,
    CharacterSpacing,
}

impl RunProperty {
    pub fn remove_from(self, properties: &mut Element) {
        properties.remove(match self {
            Self::Bold => &["w:b", "w:bCs"],
            Self::Italic => &["w:i", "w:iCs"],
            Self::Strike => &["w:strike", "w:dstrike"],
            Self::Underline => &["w:u"],
            Self::Color => &["w:color", "w14:textFill"],
            Self::Highlight => &["w:highlight"],
            Self::FontFamily => &["w:rFonts"],
            Self::FontSize => &["w:sz", "w:szCs"],
            Self::VerticalAlign => &["w:vertAlign"],
            Self::Caps => &["w:caps"],
            Self::SmallCaps => &["w:smallCaps"],
            Self::Language => &["w:lang"],
            Self::Fill => &["w:shd"],
            Self::CharacterSpacing => &["w:spacing"],
            Self::FontEastAsia => {
                amend(properties, "w:rFonts", |fonts| {
                    fonts.unset(&["w:eastAsia", "w:eastAsiaTheme"])
                });
                return properties
                    .children
                    .retain(|own| own.name != "w:rFonts" || !own.attributes.is_empty());
            }
        });
    }
}
