//! Finding the style that a caller names, and adding a built-in one that the document lacks.

use crate::document::PartKind;
use crate::document::styles::{Style, StyleKind};
use crate::document::view::View;
use crate::edit::Editor;
use crate::error::{Code, Result, nearest};
use crate::limits::Limits;
use crate::xml::NodeId;
use crate::xml::{Element, Node, Tree, TreeId};

const BUILT_IN: &str = include_str!("builtin_styles.xml");

impl Editor {
    /// The id of the style that has this id or display name.
    pub fn style_id(&mut self, wanted: &str, kind: StyleKind) -> Result<String> {
        let sheet = self.document.style_sheet();
        if let Some(style) = sheet.find(kind, wanted) {
            return Ok(style.id().to_owned());
        }
        let (own, others): (Vec<Style>, Vec<Style>) =
            sheet.all().partition(|style| style.kind() == kind);
        // Word pairs many paragraph styles with a character style for use on part of a paragraph.
        let linked = || Style::among(&own, Style::among(&others, wanted)?.link()?);
        if let Some(style) = Style::among(&own, wanted).or_else(linked) {
            return Ok(style.id().to_owned());
        }
        let library = Tree::parse(TreeId(0), BUILT_IN.as_bytes(), &Limits::default())?;
        let built_in = library.root().children().map(Style);
        let built_in: Vec<Style> = built_in.filter(|style| style.kind() == kind).collect();
        let default = sheet.default(kind).map(Style::id);
        let mut style = match Style::among(&built_in, wanted) {
            // Ids are translated with Word's language, and built-in names are not.
            Some(style) => match own
                .iter()
                .find(|known| known.name().eq_ignore_ascii_case(style.name()))
            {
                Some(known) => return Ok(known.id().to_owned()),
                None => style.0.to_element(),
            },
            None if kind == StyleKind::Paragraph && wanted.eq_ignore_ascii_case("normal") => {
                match default {
                    Some(default) => return Ok(default.to_owned()),
                    None => Element::new("w:style")
                        .with("w:type", "paragraph")
                        .with("w:default", 1)
                        .with("w:styleId", "Normal")
                        .with_child(Element::valued("w:name", "Normal")),
                }
            }
            None => {
                let other_kind = Style::among(&others, wanted).map_or(String::new(), |other| {
                    format!(" It is a {} style.", other.kind().name())
                });
                let names = own.iter().chain(&built_in).map(|style| style.name());
                return Err(Code::InvalidArguments.error(
                    format!("there is no {} style `{wanted}`.{other_kind}", kind.name()),
                    format!("The nearest are: {}.", nearest(wanted, names, 6).join(", ")),
                ));
            }
        };
        let id = sheet.unused_id(style.attribute("w:styleId").unwrap_or(""));
        style.set("w:styleId", &id);
        for link in ["w:basedOn", "w:next"] {
            match default.filter(|_| style.child(link).is_some()) {
                Some(default) => style.put(Element::valued(link, default)),
                None => style.remove(&[link]),
            }
        }
        let root = self.document.ensure_part(PartKind::Styles)?;
        self.document.add(root, &style);
        Ok(id)
    }

    /// Takes the character style out of run properties if it has one of these built-in names.
    pub fn drop_styles_named(&self, format: &mut Element, names: &[&str]) {
        if format.style_id().is_some()
            && self
                .document
                .style_sheet()
                .is_named(format.style_id(), names)
        {
            format.remove(&["w:rStyle"]);
        }
    }

    pub fn has_style_named(&self, paragraph: Node, names: &[&str]) -> bool {
        self.document
            .style_sheet()
            .is_named(View::Final.style_id(paragraph), names)
    }

    /// Adds a style of the caller's own, which says nothing yet.
    pub fn add_style(&mut self, name: &str, kind: StyleKind) -> Result<NodeId> {
        let sheet = self.document.style_sheet();
        let id = sheet.unused_id(
            Some(&*name.replace(|own: char| !own.is_alphanumeric(), ""))
                .filter(|id| !id.is_empty())
                .unwrap_or("Style"),
        );
        let style = Element::new("w:style")
            .with("w:type", kind.name())
            .with("w:customStyle", 1)
            .with("w:styleId", id)
            .with_child(Element::valued("w:name", name))
            .with_children(
                sheet
                    .default(kind)
                    .map(|own| Element::valued("w:basedOn", own.id())),
            )
            .with_child(Element::new("w:qFormat"));
        let root = self.document.ensure_part(PartKind::Styles)?;
        Ok(self.document.add(root, &style))
    }

    /// Changes the `w:pPr` or the `w:rPr` of a style, or of the defaults. A new style has no former look to record.
    pub fn update_style(
        &mut self,
        style: NodeId,
        name: &'static str,
        change: impl FnOnce(&mut Element),
    ) {
        let touched = std::mem::take(&mut self.touched);
        match self.is_new(style)
            && self.node(style).is("w:style")
            && Style(self.node(style)).is_custom()
        {
            true => self.directly(|editor| editor.update_child(style, name, change)),
            false => self.update_child(style, name, change),
        }
        self.touched = touched;
    }

    /// Gives a style just these children of one name, such as `w:basedOn`, for which Word has no revision.
    pub fn redefine_style(&mut self, style: NodeId, name: &str, wanted: &[Element]) {
        let own: Vec<Node> = self.node(style).children_named(name).collect();
        if own
            .iter()
            .map(|own| own.to_element())
            .eq(wanted.iter().cloned())
        {
            return;
        }
        own.into_iter()
            .map(Node::id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|own| self.detach(own));
        wanted
            .iter()
            .for_each(|own| _ = self.document.add(style, own));
        if !self.is_new(style) && name != "w:next" {
            self.untracked_effect(
                "A style is based on another than before, or gives tables another look",
            );
        }
    }
}
