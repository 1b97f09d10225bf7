//! Another document, or a part of one, as blocks of this one.

use serde::Deserialize;

use super::blocks::Builder;
use crate::document::Document;
use crate::document::blocks::Block;
use crate::document::section::section_break;
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::import::{Import, restyled};
use crate::edit::properties::plain;
use crate::error::{Code, Result, excerpt};
use crate::resolve::styles::Styles;
use crate::select::item_extent::Extents;
use crate::select::selector::Selector;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

#[derive(Deserialize)]
pub struct Joined {
    pub file: String,
    from: Option<Selector>,
    through: Option<Selector>,
    /// Whether it brings its own page setup, headers and footers. By default it does where it begins a section.
    sections: Option<bool>,
}

/// A new section that is to show the headers and footers of one of an import's.
pub struct Brought {
    pub section: usize,
    pub import: usize,
    pub model: Option<NodeId>,
}

impl Joined {
    /// The children of the source's body that are meant.
    fn children<'s>(&self, source: &'s Document) -> Result<Vec<Node<'s>>> {
        let all: Vec<Node> = source.body().children().collect();
        let position = |selector: &Selector, is_last: bool| {
            let target = selector
                .resolve(source)
                .map_err(|error| error.about(&format!("in `{}`", self.file)))?
                .whole(source);
            let mut blocks = target.own_blocks(source).unwrap_or_default();
            if let (Selector::Label(_), Some(Block::Paragraph(title))) = (selector, blocks.first())
            {
                blocks = Extents {
                    document: source,
                    styles: &Styles::new(source),
                }
                .of(title);
            }
            let edge = if is_last {
                blocks.last().map(|own| own.last())
            } else {
                blocks.first().map(|own| own.first())
            };
            let node = source.node(edge.unwrap_or(target.node()));
            let outermost = [node]
                .into_iter()
                .chain(node.ancestors())
                .find(|own| own.parent() == Some(source.body()));
            all.iter()
                .position(|child| Some(*child) == outermost)
                .ok_or_else(|| {
                    target.wrong_kind(
                        "in the body",
                        "Send paragraphs or tables of that file's body as `from` and `through`.",
                    )
                })
        };
        let first = self
            .from
            .as_ref()
            .map_or(Ok(0), |own| position(own, false))?;
        let end = self.through.as_ref().map_or(Ok(all.len()), |own| {
            position(own, true).map(|last| last + 1)
        })?;
        if first >= end && self.through.is_some() {
            return Err(Code::InvalidTarget.error(
                "`through` comes before `from`",
                "Send the first block as `from`, and the last as `through`.",
            ));
        }
        Ok(all[first..end].to_vec())
    }

    /// `position` is that of `import` among the call's.
    pub(super) fn add<'s>(
        &self,
        editor: &mut Editor,
        builder: &mut Builder,
        import: &mut Import<'s>,
        position: usize,
    ) -> Result<()> {
        let (source, is_in_body) = (
            import.source,
            builder.gap.container == editor.document.body().id(),
        );
        let children = self.children(source)?;
        import.is_partial = self.from.is_some() || self.through.is_some();
        let restyled = restyled(source, &children, &editor.document);
        if !import.is_partial && !restyled.is_empty() {
            editor.warnings.add(Warn::StylesDiffer, format!("`{}` takes this document's look for {}. To join files that each keep their own, use document_batch with `combinedFile`.", self.file, excerpt(&restyled.join(", "), 200)));
        }
        if !is_in_body && self.sections != Some(true) {
            editor
                .import_without_sections(import, &children, builder.gap.container)?
                .into_iter()
                .for_each(|block| builder.push(block));
            return Ok(());
        }
        let sections = source.sections(View::Final);
        let first = children.first().and_then(|own| source.section_of(*own));
        let mut following = sections
            .iter()
            .copied()
            .skip_while(|own| Some(*own) != first)
            .skip(1);
        // The setup to go back to, once this one has been changed.
        let mut hosts: Option<Element> = None;
        let mut bring = |editor: &mut Editor,
                         builder: &mut Builder,
                         import: &mut Import<'s>,
                         model: Option<Node<'s>>|
         -> Result<()> {
            let sections = builder.sections(editor)?;
            hosts.get_or_insert_with(|| sections.setup(editor));
            let (setup, section) = (
                editor.imported(
                    import,
                    plain(model, "w:sectPr"),
                    source.body().id().tree,
                    editor.document.body().id(),
                )?,
                sections.position(),
            );
            if setup.child("w:pgSz").is_some() {
                sections.set(editor, setup);
            }
            builder.brought.push(Brought {
                section,
                import: position,
                model: model.map(Node::id),
            });
            Ok(())
        };
        if self
            .sections
            .unwrap_or(builder.is_at_start && builder.takes_first_setup)
        {
            if !builder.is_at_start {
                builder.break_section(editor, None)?;
            }
            // How the section starts is a matter of what it follows here.
            let start = builder
                .sections(editor)?
                .setup(editor)
                .child("w:type")
                .cloned();
            bring(editor, builder, import, first)?;
            builder.set_start(editor, start)?;
            if let Some(asked) = builder.asked {
                builder.sections(editor)?.set_up(editor, &asked)?;
            }
        }
        let blocks = editor.import_blocks(import, &children, builder.gap.container)?;
        let last = blocks.last().map(|(original, _)| *original);
        for (original, copy) in blocks {
            builder.push(copy);
            let ending = original.content().filter(|own| {
                own.is("w:p") && section_break(*own).is_some_and(|own| sections.contains(&own))
            });
            // A break at the very end has nothing after it to begin.
            for ending in ending.filter(|own| Some(*own) != last) {
                let (next, Some(&paragraph)) =
                    (following.next(), import.counterparts.get(&ending.id()))
                else {
                    continue;
                };
                let start = next.and_then(|own| own.child("w:type"));
                builder.sections(editor)?.end_at(editor, paragraph);
                match self.sections {
                    Some(false) => builder.set_start(editor, start.map(Node::to_element))?,
                    _ => bring(editor, builder, import, next)?,
                }
            }
        }
        builder.can_hold_break = false;
        if let Some(setup) = hosts.filter(|_| builder.is_followed) {
            builder.resumed.get_or_insert(setup);
        }
        Ok(())
    }
}
