//! Imported content that keeps its look: a style that would look otherwise here comes as a copy, under another name.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::styles::{Style, StyleKind, StyleSheet};
use crate::document::{Document, PartKind};
use crate::edit::properties::plain;
use crate::resolve::theme::Theme;
use crate::xml::{Element, Node};

/// Each attribute that names a theme's font, with the one that it overrules.
const FONTS: [(&str, &str); 4] = [
    ("w:asciiTheme", "w:ascii"),
    ("w:hAnsiTheme", "w:hAnsi"),
    ("w:eastAsiaTheme", "w:eastAsia"),
    ("w:cstheme", "w:cs"),
];

/// The same for documents with the same styles and theme.
pub type LookKey = [Option<(u32, u64)>; 2];

pub fn look_key(document: &Document) -> LookKey {
    let styles = document
        .part(PartKind::Styles)
        .map(|root| document.package.name(root.id().tree));
    [
        styles.and_then(|name| document.package.checksum(name)),
        theme_key(document),
    ]
}

fn theme_key(document: &Document) -> Option<(u32, u64)> {
    let theme = document.package.related(document.main_name(), "theme");
    document.package.checksum(theme.first()?)
}

fn defaults(sheet: &StyleSheet) -> [Element; 2] {
    [
        plain(sheet.paragraph_defaults(), "w:pPr"),
        plain(sheet.run_defaults(), "w:rPr"),
    ]
}

/// What a style and those that it is based on say of formatting. Lists have other ids in each document.
fn formatting(sheet: &StyleSheet, style: Style) -> Vec<Element> {
    let chain = sheet.chain(style.kind(), Some(style.id()));
    let layers = chain.into_iter().flat_map(|own| own.0.children());
    let layers = layers.filter(|own| own.name().ends_with("Pr")).map(|own| {
        let mut layer = own.to_element();
        layer.remove(&["w:numPr", "w:lang"]);
        layer
    });
    layers.filter(|layer| !layer.children.is_empty()).collect()
}

/// Whether a style of the source looks otherwise than its namesake does in the target.
pub fn differs(source: &StyleSheet, style: Style, target: &StyleSheet) -> bool {
    let twin = target.find(style.kind(), style.name());
    twin.is_some_and(|twin| formatting(source, style) != formatting(target, twin))
}

/// What Word takes where no default is given.
fn unset(name: &str) -> Option<Element> {
    Some(match name {
        "w:spacing" => Element::new("w:spacing")
            .with("w:before", 0)
            .with("w:after", 0)
            .with("w:line", 240)
            .with("w:lineRule", "auto"),
        "w:rFonts" => Element::new("w:rFonts")
            .with("w:ascii", "Times New Roman")
            .with("w:hAnsi", "Times New Roman"),
        "w:sz" => Element::valued("w:sz", 20),
        "w:color" => Element::valued("w:color", "auto"),
        "w:jc" => Element::valued("w:jc", "left"),
        _ => return None,
    })
}

/// Puts one layer of properties over another.
fn overlay(under: &mut Element, over: &Element) {
    for property in &over.children {
        let mut merged = property.clone();
        let is_merged = matches!(
            &*property.name,
            "w:rFonts" | "w:spacing" | "w:ind" | "w:lang"
        );
        if let Some(mut lower) = under.child(&property.name).filter(|_| is_merged).cloned() {
            let is_set = |name: &str| property.attribute(name).is_some();
            for (themed, _) in FONTS.into_iter().filter(|(_, literal)| is_set(literal)) {
                lower.unset(&[themed]);
            }
            merged.attributes.extend(
                lower
                    .attributes
                    .into_iter()
                    .filter(|(name, _)| !is_set(name)),
            );
        }
        under.put(merged);
    }
}

pub struct OwnLook<'s> {
    /// The ids of the source's styles that must not become their namesakes.
    pub apart: FxHashSet<&'s str>,
    /// The source's defaults, where they differ. Its base styles take them on.
    defaults: Option<[Element; 2]>,
    /// The style that a paragraph without one has, if it now has to say so.
    usual_style: Option<&'s str>,
    /// By a theme font's name, where the themes differ.
    theme_fonts: Option<FxHashMap<&'s str, String>>,
}

impl<'s> OwnLook<'s> {
    pub fn new(source: &'s Document, target: &Document) -> Self {
        let (theirs, ours) = (source.style_sheet(), target.style_sheet());
        let theme_fonts = (theme_key(source) != theme_key(target)).then(|| {
            let (theme, mut fonts) = (Theme::new(source), FxHashMap::default());
            let all = source.parts().flat_map(|(_, root)| root.descendants());
            for node in all.filter(|node| node.is("w:rFonts")) {
                fonts.extend(FONTS.into_iter().filter_map(|(themed, literal)| {
                    Some((
                        node.attribute(themed)?,
                        theme.font(node, themed, literal)?.to_string(),
                    ))
                }));
            }
            fonts
        });
        let (own, others) = (defaults(&theirs), defaults(&ours));
        let defaults = (own != others || theme_fonts.is_some()).then(|| {
            [0, 1].map(|layer| {
                let cancelled = others[layer]
                    .children
                    .iter()
                    .filter_map(|set| unset(&set.name));
                // Among a run's properties, that name means the space between letters.
                let cancelled = cancelled.filter(|set| layer == 0 || set.name != "w:spacing");
                let mut all = Element::new(own[layer].name.clone()).with_children(cancelled);
                overlay(&mut all, &own[layer]);
                all
            })
        });
        let is_apart = |style: &Style| match style.kind() {
            StyleKind::Paragraph if defaults.is_some() => true,
            StyleKind::Numbering => false,
            _ => differs(&theirs, *style, &ours),
        };
        let apart: FxHashSet<&str> = theirs.all().filter(is_apart).map(Style::id).collect();
        OwnLook {
            usual_style: theirs
                .default(StyleKind::Paragraph)
                .map(Style::id)
                .filter(|id| apart.contains(id)),
            apart,
            defaults,
            theme_fonts,
        }
    }

    /// A table's style overrules a document's defaults, but not those that a style has taken on.
    pub fn outranks_tables(&self) -> bool {
        self.usual_style.is_some()
    }

    /// The definition of a style of the source that is to stand beside those of `sheet`.
    pub fn definition(&self, style: Style, sheet: &StyleSheet) -> Element {
        let mut copy = style.0.to_element();
        let is_free = |name: &String| {
            sheet
                .all()
                .all(|own| !own.name().eq_ignore_ascii_case(name))
        };
        let numbered = (2..).map(|number| format!("{} ({number})", style.name()));
        let name = [style.name().to_owned()]
            .into_iter()
            .chain(numbered)
            .find(is_free);
        if let Some(name) = name.filter(|name| name != style.name()) {
            copy.put(Element::valued("w:name", name));
            copy.remove(&["w:aliases", "w:link"]);
            copy.set("w:customStyle", 1);
        }
        let mut lower = self
            .defaults
            .clone()
            .filter(|_| style.kind() == StyleKind::Paragraph && style.base().is_none());
        // Only its name made it a heading.
        if let Some(level) = style.built_in_heading() {
            let [paragraph, _] = lower.get_or_insert_with(|| ["w:pPr", "w:rPr"].map(Element::new));
            paragraph.put(Element::valued("w:outlineLvl", level - 1));
        }
        for mut layer in lower.into_iter().flatten() {
            copy.child(&layer.name)
                .into_iter()
                .for_each(|own| overlay(&mut layer, own));
            copy.put(layer);
        }
        copy
    }

    /// Makes one element of the source say outright what it left to the source's default style, or to its theme.
    pub fn spell_out(&self, element: &mut Element) {
        if let Some(style) = self
            .usual_style
            .filter(|_| matches!(&*element.name, "w:p" | "w:pPrChange"))
        {
            if element.child("w:pPr").is_none() {
                element.children.insert(0, Element::new("w:pPr"));
            }
            let properties = element
                .children
                .iter_mut()
                .filter(|own| own.name == "w:pPr" && own.style_id().is_none());
            properties.for_each(|own| own.put(Element::valued("w:pStyle", style)));
        }
        let Some(fonts) = &self.theme_fonts else {
            return;
        };
        for (themed, literal) in FONTS {
            if let Some(font) = element.attribute(themed).and_then(|name| fonts.get(name)) {
                element.set(literal, font);
                element.unset(&[themed]);
            }
        }
        // Word writes each colour's value beside its name in the theme.
        element
            .attributes
            .retain(|(name, _)| !name.starts_with("w:theme"));
    }
}

/// The names of the paragraph styles that `blocks` use, and that look otherwise in `target`.
pub fn restyled<'s>(source: &'s Document, blocks: &[Node<'s>], target: &Document) -> Vec<&'s str> {
    let (theirs, ours) = (source.style_sheet(), target.style_sheet());
    let paragraphs = blocks
        .iter()
        .flat_map(|block| block.content())
        .filter(|own| own.is("w:p"));
    let used: FxHashSet<_> = paragraphs
        .filter_map(|own| crate::document::view::View::Final.style_id(own))
        .collect();
    let changed = theirs
        .all()
        .filter(|style| used.contains(style.id()) && differs(&theirs, *style, &ours));
    changed.map(Style::name).collect()
}
