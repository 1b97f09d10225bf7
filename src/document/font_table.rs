//! What a document says of its fonts, and the font files that it carries (§17.8).

use super::Document;
use crate::package::{part_name, resolve};
use crate::xml::{Node, Tree};

pub struct FontTable<'a> {
    document: &'a Document,
    name: String,
    tree: Tree,
}

#[derive(Clone, Copy)]
pub struct FontEntry<'t> {
    table: &'t FontTable<'t>,
    node: Node<'t>,
}

/// What a font looks like, for choosing another where it is absent.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hint<'a> {
    /// Other names, between commas.
    pub alternative: Option<&'a str>,
    pub family: Option<&'a str>,
    pub pitch: Option<&'a str>,
    pub charset: Option<&'a str>,
    pub panose: Option<&'a str>,
}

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
    pub fn font_table(&self) -> Option<FontTable<'_>> {
        let names = self.package.related(self.main_name(), "fontTable");
        let name = names.into_iter().next()?;
        Some(FontTable {
            document: self,
            tree: self.package.parse(&name).ok()??,
            name,
        })
    }
}

impl FontTable<'_> {
    pub fn entry(&self, family: &str) -> Option<FontEntry<'_>> {
        let mut entries = self.tree.root().children();
        let node = entries.find(|entry| entry.attribute("w:name") == Some(family))?;
        Some(FontEntry { table: self, node })
    }
}

impl<'t> FontEntry<'t> {
    pub fn hint(self) -> Hint<'t> {
        let said = |name: &str| self.node.child(name).and_then(Node::val);
        Hint {
            alternative: said("w:altName"),
            family: said("w:family"),
            pitch: said("w:pitch"),
            charset: said("w:charset"),
            panose: said("w:panose1"),
        }
    }

    /// The embedded file for the nearest style, with whether that is bold, and italic.
    pub fn file(self, bold: bool, italic: bool) -> Option<(Vec<u8>, [bool; 2])> {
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
            let name = NAMES[usize::from(own[0])][usize::from(own[1])];
            Some((self.node.child(name)?, own))
        })?;
        let (package, table) = (&self.table.document.package, &self.table.name);
        let relationships = package.parse(&part_name(table)).ok()??;
        let own = relationships
            .root()
            .children()
            .find(|own| own.attribute("Id") == reference.attribute("r:id"))?;
        let mut bytes = package
            .bytes(&resolve(table, own.attribute("Target")?))
            .ok()??;
        reference
            .attribute("w:fontKey")
            .map_or(Some(()), |key| unmask(&mut bytes, key))?;
        Some((bytes, style))
    }
}
