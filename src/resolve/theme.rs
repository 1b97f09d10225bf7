//! The theme's fonts and colours. An attribute that names one overrides the literal value beside it.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::color::Color;
use crate::document::{Document, PartKind};
use crate::xml::Node;

pub struct Theme<'a> {
    document: &'a Document,
    scheme: OnceCell<Scheme>,
}

#[derive(Default)]
struct Scheme {
    /// By element name, such as `a:accent1`.
    colors: FxHashMap<String, Color>,
    major_font: Option<Rc<str>>,
    minor_font: Option<Rc<str>>,
}

impl Scheme {
    fn read(root: Node) -> Self {
        let color = |entry: Node| {
            let value = entry.first_child()?;
            let digits = value.attribute("lastClr").or(value.attribute("val"))?;
            Some((entry.name().to_owned(), Color::parse(digits)?))
        };
        let font = |name: &str| {
            let latin = root.find(&["a:themeElements", "a:fontScheme", name, "a:latin"])?;
            let family = latin.attribute("typeface")?;
            (!family.is_empty()).then(|| family.into())
        };
        let colors = root.find(&["a:themeElements", "a:clrScheme"]);
        Scheme {
            colors: colors
                .into_iter()
                .flat_map(Node::children)
                .filter_map(color)
                .collect(),
            major_font: font("a:majorFont"),
            minor_font: font("a:minorFont"),
        }
    }
}

impl<'a> Theme<'a> {
    pub fn new(document: &'a Document) -> Self {
        Theme {
            document,
            scheme: OnceCell::new(),
        }
    }

    fn scheme(&self) -> &Scheme {
        self.scheme.get_or_init(|| {
            let tree = self.document.theme();
            tree.map(|tree| Scheme::read(tree.root()))
                .unwrap_or_default()
        })
    }

    /// The Latin font that a `w:rFonts` names.
    pub fn latin_font(&self, fonts: Node) -> Option<Rc<str>> {
        let slot = |themed: &str, literal: &str| {
            let themed = fonts.attribute(themed).and_then(|name| {
                if name.starts_with("major") {
                    self.scheme().major_font.clone()
                } else {
                    self.scheme().minor_font.clone()
                }
            });
            let literal = fonts.attribute(literal).filter(|name| !name.is_empty());
            themed.or_else(|| literal.map(Rc::from))
        };
        slot("w:asciiTheme", "w:ascii")
    }

    pub fn named(&self, name: &str) -> Option<Color> {
        let mapped = |attribute: &str, usual: &'static str| {
            self.document
                .part(PartKind::Settings)
                .and_then(|settings| settings.child("w:clrSchemeMapping")?.attribute(attribute))
                .unwrap_or(usual)
        };
        let name = match name {
            "text1" => mapped("w:t1", "dark1"),
            "text2" => mapped("w:t2", "dark2"),
            "background1" => mapped("w:bg1", "light1"),
            "background2" => mapped("w:bg2", "light2"),
            other => other,
        };
        let element = match name {
            "dark1" => "dk1",
            "dark2" => "dk2",
            "light1" => "lt1",
            "light2" => "lt2",
            "hyperlink" => "hlink",
            "followedHyperlink" => "folHlink",
            accent => accent,
        };
        self.scheme().colors.get(&format!("a:{element}")).copied()
    }

    fn read(&self, node: Node, [literal, themed, tint, shade]: [&str; 4]) -> Option<Color> {
        let Some(base) = node.attribute(themed).and_then(|name| self.named(name)) else {
            return Color::parse(node.attribute(literal)?);
        };
        let share = |attribute: &str| {
            Some(f32::from(u8::from_str_radix(node.attribute(attribute)?, 16).ok()?) / 255.0)
        };
        Some(match (share(tint), share(shade)) {
            (Some(tint), _) => base.with_lightness(|old| old * tint + 1.0 - tint),
            (_, Some(shade)) => base.with_lightness(|old| old * shade),
            _ => base,
        })
    }

    /// The colour of an element that keeps its literal value in the attribute `literal`.
    pub fn color(&self, node: Node, literal: &str) -> Option<Color> {
        self.read(
            node,
            [literal, "w:themeColor", "w:themeTint", "w:themeShade"],
        )
    }

    /// A `w:shd` as one flat colour: a percentage pattern is mixed into its fill.
    pub fn shading(&self, shading: Node) -> Option<Color> {
        let fill = [
            "w:fill",
            "w:themeFill",
            "w:themeFillTint",
            "w:themeFillShade",
        ];
        let fill = self.read(shading, fill);
        let percent: f32 = match shading.val().unwrap_or("clear") {
            "nil" => return None,
            "solid" => 100.0,
            pattern => match pattern.strip_prefix("pct").map(str::parse::<u8>) {
                Some(Ok(percent)) => percent.min(100).into(),
                _ => return fill,
            },
        };
        let ink = self.color(shading, "w:color").unwrap_or(Color::BLACK);
        Some(fill.unwrap_or(Color::WHITE).mixed(ink, percent / 100.0))
    }
}
