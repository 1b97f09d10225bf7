//! A document's default formatting. Word has no revision for it, so a tracked change of it is made in the styles that start from it.

use crate::document::styles::StyleKind;
use crate::edit::Editor;
use crate::edit::properties::plain;
use crate::error::Result;
use crate::xml::{Element, NodeId};

/// Properties whose attributes are inherited one by one.
const COMPOUND: [&str; 4] = ["w:spacing", "w:ind", "w:rFonts", "w:lang"];

/// What an attribute means where nothing sets it.
fn unset(property: &str, attribute: &str) -> Option<&'static str> {
    Some(match (property, attribute) {
        ("w:sz" | "w:szCs", _) => "20",
        ("w:jc", _) => "left",
        ("w:color", "w:val") | (_, "w:lineRule") => "auto",
        (_, "w:line") => "240",
        ("w:rFonts", "w:ascii" | "w:hAnsi") => "Times New Roman",
        ("w:spacing" | "w:ind" | "w:kern", _) => "0",
        _ => return None,
    })
}

/// A font and the theme's font for the same letters stand for each other.
fn slot(attribute: &str) -> &str {
    attribute
        .trim_end_matches("Theme")
        .trim_end_matches("theme")
}

fn inherit(property: &mut Element, attributes: impl Iterator<Item = (String, String)>) {
    let own: Vec<String> = property
        .attributes
        .iter()
        .map(|(name, _)| slot(name).to_owned())
        .collect();
    let missing = attributes.filter(|(name, _)| !own.iter().any(|known| known == slot(name)));
    property
        .attributes
        .extend(missing.map(|(name, value)| (name.into(), value)));
}

/// The properties that make the defaults `old` look like `new`.
fn overriding(old: &Element, new: &Element) -> Vec<Element> {
    let dropped = old
        .children
        .iter()
        .filter(|own| new.child(&own.name).is_none())
        .map(|own| Element::new(own.name.clone()));
    let changed = new
        .children
        .iter()
        .filter(|own| old.child(&own.name) != Some(own))
        .cloned();
    let whole = |mut property: Element| {
        let former = old
            .child(&property.name)
            .into_iter()
            .flat_map(|own| &own.attributes);
        let resets: Vec<_> = former
            .filter_map(|(name, _)| {
                Some((
                    slot(name).to_owned(),
                    unset(&property.name, slot(name))?.to_owned(),
                ))
            })
            .collect();
        inherit(&mut property, resets.into_iter());
        match (new.child(&property.name), old.child(&property.name)) {
            // A switch that was on by default is off now.
            (None, Some(former)) if former.attributes.is_empty() && former.children.is_empty() => {
                Some(property.with("w:val", 0))
            }
            (None, _) if property.attributes.is_empty() => None,
            _ => Some(property),
        }
    };
    changed.chain(dropped).filter_map(whole).collect()
}

impl Editor {
    /// Gives `holder` the `w:pPr` or `w:rPr` that is `wanted`. The styles have to be as they are to stay.
    pub fn set_defaults(
        &mut self,
        holder: NodeId,
        name: &'static str,
        wanted: Element,
    ) -> Result<()> {
        if !self.authorship.track {
            self.update_style(holder, name, |own| *own = wanted);
            return Ok(());
        }
        let properties = overriding(&plain(self.node(holder).child(name), name), &wanted);
        if properties.is_empty() {
            return Ok(());
        }
        if self
            .document
            .style_sheet()
            .default(StyleKind::Paragraph)
            .is_none()
        {
            self.style_id("Normal", StyleKind::Paragraph)?;
        }
        let sheet = self.document.style_sheet();
        let roots = sheet.all().filter(|own| {
            own.kind() == StyleKind::Paragraph
                && own.base().is_none_or(|base| sheet.get(base).is_none())
        });
        for root in Vec::from_iter(roots.map(|own| own.0.id())) {
            self.update_style(root, name, |style| {
                for property in &properties {
                    match style
                        .children
                        .iter_mut()
                        .find(|own| own.name == property.name)
                    {
                        Some(own) if COMPOUND.contains(&&*own.name) => inherit(
                            own,
                            property
                                .attributes
                                .iter()
                                .map(|(name, value)| (name.to_string(), value.clone())),
                        ),
                        Some(_) => {}
                        None => style.put(property.clone()),
                    }
                }
            });
        }
        Ok(())
    }
}
