//! The font files that a document carries (§17.8).

use super::Document;
use crate::package::{part_name, resolve};
use crate::xml::Node;

/// The first 32 bytes of a font are masked with its key, back to front (§17.8.1).
fn unmask(bytes: &mut [u8], key: &str) -> Option<()> {
    let key = u128::from_str_radix(&key.replace(['{', '}', '-'], ""), 16)
        .ok()?
        .to_le_bytes();
    bytes
        .iter_mut()
        .zip(key.repeat(2))
        .for_each(|(byte, mask)| *byte ^= mask);
    Some(())
}

impl Document {
    /// The file that `entry` of the font table has for the nearest style, with whether that is bold, and italic.
    pub fn embedded_font(
        &self,
        entry: Node,
        bold: bool,
        italic: bool,
    ) -> Option<(Vec<u8>, [bool; 2])> {
        const NAMES: [[&str; 2]; 2] = [
            ["w:embedRegular", "w:embedItalic"],
            ["w:embedBold", "w:embedBoldItalic"],
        ];
        let nearest = [
            [bold, italic],
            [bold, false],
            [false, italic],
            [false, false],
        ];
        let (reference, style) = nearest.into_iter().find_map(|own| {
            Some((
                entry.child(NAMES[usize::from(own[0])][usize::from(own[1])])?,
                own,
            ))
        })?;
        let table = self
            .package
            .related(self.main_name(), "fontTable")
            .into_iter()
            .next()?;
        let relationships = self.package.parse(&part_name(&table)).ok()??;
        let own = relationships
            .root()
            .children()
            .find(|own| own.attribute("Id") == reference.attribute("r:id"))?;
        let mut bytes = self
            .package
            .bytes(&resolve(&table, own.attribute("Target")?))
            .ok()??;
        reference
            .attribute("w:fontKey")
            .map_or(Some(()), |key| unmask(&mut bytes, key))?;
        Some((bytes, style))
    }
}
