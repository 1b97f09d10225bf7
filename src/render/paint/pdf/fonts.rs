//! The fonts of a PDF, each embedded once, and those that cannot be embedded.

use std::collections::BTreeSet;
use std::rc::Rc;

use krilla::text::Font;
use rustc_hash::FxHashMap;
use skrifa::MetadataProvider;
use skrifa::string::StringId;

use crate::fonts::Face;
use crate::render::paint::glyphs::{self, FontKey, Outlines};
use crate::warning::{Warn, Warnings};

#[derive(Default)]
pub struct Fonts {
    known: FxHashMap<FontKey, (Rc<Face>, Option<Font>)>,
    pub outlines: Outlines,
}

impl Fonts {
    pub fn embedded(&mut self, face: &Rc<Face>) -> Option<Font> {
        let load = || {
            (
                face.clone(),
                Font::new(face.data.clone().into(), face.index),
            )
        };
        let (_, font) = self.known.entry(FontKey::of(face)).or_insert_with(load);
        font.clone()
    }

    /// Whether it was still in use.
    pub fn give_up(&mut self, unsound: &Font) -> bool {
        let slots = self.known.values_mut();
        let taken = slots.filter_map(|(_, font)| font.take_if(|font| font == unsound));
        taken.count() > 0
    }

    pub fn report(&self, warnings: &mut Warnings) {
        let unsound = self.known.values().filter(|(_, font)| font.is_none());
        let names: BTreeSet<_> = unsound.map(|(face, _)| name(face)).collect();
        if !names.is_empty() {
            let names = Vec::from_iter(names).join(", ");
            warnings.add(
                Warn::FontNotEmbedded,
                format!("Text is drawn as shapes where its font cannot be embedded: {names}."),
            );
        }
    }
}

pub fn name(face: &Face) -> String {
    let names = glyphs::font(face).map(|font| font.localized_strings(StringId::FULL_NAME));
    let name = names.and_then(|names| names.english_or_first());
    name.map_or("a font with no name".into(), |name| name.to_string())
}
