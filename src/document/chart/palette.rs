//! The colours of series and slices.

use super::setting;
use crate::document::color::Color;
use crate::xml::Element;

/// For a document that has no theme, where programs disagree on what an accent is.
const OWN: [u32; 6] = [0x2F5597, 0xE08A2E, 0x3E9B8F, 0x8C96A3, 0xA84860, 0x7FB2DF];

/// After the six accents, each round is darker or lighter: a factor of its lightness, and what is added to that.
const ROUNDS: [(f32, f32); 5] = [(1.0, 0.0), (0.6, 0.0), (0.6, 0.4), (0.8, 0.0), (0.3, 0.7)];

fn varied(color: Color, index: usize) -> Color {
    let (factor, added) = ROUNDS[index / 6 % ROUNDS.len()];
    color.with_lightness(|own| own * factor + added)
}

/// What Word gives the series or slice at `index`, if that names no colour. `accent` looks one up in the theme.
pub fn usual_color(index: usize, accent: impl Fn(&str) -> Option<Color>) -> Color {
    let themed = accent(&format!("accent{}", index % 6 + 1));
    varied(themed.unwrap_or(Color::hex(OWN[index % 6])), index)
}

#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub has_theme: bool,
}

fn scheme(name: &str, factor: f32, added: f32) -> Element {
    let changes = [("a:lumMod", factor, 1.0), ("a:lumOff", added, 0.0)].into_iter();
    let changes = changes.filter(|(_, share, usual)| share != usual);
    let changes = changes.map(|(name, share, _)| setting(name, (share * 1e5).round()));
    setting("a:schemeClr", name).with_children(changes)
}

impl Palette {
    pub fn color(self, index: usize) -> Element {
        let (factor, added) = ROUNDS[index / 6 % ROUNDS.len()];
        match self.has_theme {
            true => scheme(&format!("accent{}", index % 6 + 1), factor, added),
            false => setting("a:srgbClr", usual_color(index, |_| None)),
        }
    }

    /// The colour of text, thinned to a `strength` from 0 to 1.
    pub fn grey(self, strength: f32) -> Element {
        match self.has_theme {
            true => scheme("tx1", strength, 1.0 - strength),
            false => setting("a:srgbClr", Color::WHITE.mixed(Color::BLACK, strength)),
        }
    }
}
