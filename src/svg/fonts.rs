//! The bundled fonts, as usvg asks for them.

use std::sync::atomic::{AtomicBool, Ordering};

use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle};
use skrifa::{FontRef, MetadataProvider};

use crate::fonts::Bundled;

#[derive(Default)]
pub struct Fonts {
    pub lacks_glyphs: AtomicBool,
}

/// Its two lowest bits say whether it is bold and italic, and the rest is its family.
fn key(family: Bundled, font: &Font) -> FontKey {
    let (is_bold, is_italic) = (font.weight() >= 600, font.style() != FontStyle::Normal);
    FontKey((family as u64) << 2 | u64::from(is_bold) << 1 | u64::from(is_italic))
}

fn file(key: FontKey) -> Option<&'static [u8]> {
    let family = Bundled::ALL.get((key.0 >> 2) as usize)?;
    Some(family.bytes(key.0 & 2 != 0, key.0 & 1 != 0))
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let family = font.families().iter().find_map(|family| match family {
            FontFamily::Named(name) => Bundled::standing_for(name),
            FontFamily::Serif => Some(Bundled::Serif),
            FontFamily::Monospace => Some(Bundled::Mono),
            _ => Some(Bundled::Sans),
        });
        Some(key(family.unwrap_or(Bundled::Sans), font))
    }

    fn select_fallback(&self, character: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let has_it = |key: &FontKey| {
            let font = file(*key).and_then(|bytes| FontRef::new(bytes).ok());
            font.is_some_and(|font| font.charmap().map(character).is_some())
        };
        let keys = [Bundled::Sans, Bundled::DejaVu, Bundled::Math].map(|own| key(own, font));
        let found = keys
            .into_iter()
            .filter(|key| !used.contains(key))
            .find(has_it);
        self.lacks_glyphs
            .fetch_or(found.is_none(), Ordering::Relaxed);
        found
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(file(key)?, 0))
    }
}
