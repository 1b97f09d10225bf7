//! Headers, footers, page setup and section breaks.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::operation::{Operation, Outcome};
use crate::compose;
use crate::compose::blocks::NewBlock;
use crate::compose::paragraphs::NewParagraph;
use crate::compose::tabs::{self, Widths};
use crate::document::PartKind;
use crate::document::section::{Page, Pages, Slot, is_blank};
use crate::document::view::View;
use crate::edit::format::PageSetup;
use crate::edit::{Editor, Span, refusal};
use crate::error::{Code, Result};
use crate::select::selector::Selector;
use crate::text::outline::{Item, Outline, Story};
use crate::units::Unit;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

/// Every section, and the positions of those that are meant: the target's, or all.
fn chosen(editor: &mut Editor, target: Option<&Selector>) -> Result<(Vec<NodeId>, Vec<usize>)> {
    let (all, document) = (editor.sections(), &editor.document);
    let Some(target) = target.map(|target| target.resolve(document)).transpose()? else {
        return Ok((all.clone(), (0..all.len()).collect()));
    };
    if target.node().tree != document.body().id().tree {
        return Err(target.wrong_kind(
            "in the body",
            "Send a paragraph of the section as `target`, or leave it out for every section.",
        ));
    }
    let own = document
        .section_of(document.node(target.node()))
        .map(Node::id);
    let position = all.iter().position(|section| Some(*section) == own);
    Ok((all, position.into_iter().collect()))
}

/// `setHeader` and `setFooter`.
#[derive(Deserialize)]
pub struct SetStory<const HEADER: bool> {
    text: Option<String>,
    blocks: Option<Vec<NewBlock>>,
    target: Option<Selector>,
    #[serde(default)]
    pages: Pages,
}

impl<const HEADER: bool> SetStory<HEADER> {
    /// The stories of the sections that are meant. One that other sections show too is copied first.
    fn stories(&self, editor: &mut Editor, slot: Slot) -> Result<Vec<NodeId>> {
        let (sections, meant) = chosen(editor, self.target.as_ref())?;
        for &index in &meant {
            let has_title_page = editor.node(sections[index]).flag("w:titlePg") == Some(true);
            let has_even_pages = editor.document.setting("w:evenAndOddHeaders");
            match self.pages {
                Pages::First if !has_title_page => set_first_page_apart(
                    editor,
                    &sections,
                    index,
                    if HEADER {
                        PartKind::Footer
                    } else {
                        PartKind::Header
                    },
                )?,
                Pages::Even if !has_even_pages => {
                    return Err(refusal(
                        "the document's even pages have no header or footer of their own",
                        "Leave `pages` out.",
                    ));
                }
                Pages::Default if has_title_page || has_even_pages => {
                    let others = if has_title_page { "first" } else { "even" };
                    editor.warnings.add(Warn::OtherPagesDiffer, format!("The section has another header and footer for its {others} pages. Set them with pages: \"{others}\"."));
                }
                _ => {}
            }
        }
        for &index in &meant {
            keep_off_edge(editor, sections[index], slot);
        }
        editor.own_stories(&sections, &meant, slot)
    }
}

/// A document that never had a header may give it no distance from the paper's edge, where no printer reaches.
fn keep_off_edge(editor: &mut Editor, section: NodeId, slot: Slot) {
    let page = Page::of(Some(editor.node(section)));
    let (name, margin) = match slot.kind {
        PartKind::Header => ("w:header", page.top),
        _ => ("w:footer", page.bottom),
    };
    let margins = editor.node(section).child("w:pgMar");
    let is_first = editor
        .document
        .own_story(editor.node(section), slot)
        .is_none_or(is_blank);
    if let Some(margins) = margins.filter(|own| is_first && own.number(name) == Some(0)) {
        let mut margins = margins.to_element();
        margins.set(name, Unit::Twip.count((margin / 2.0).min(36.0)));
        editor.update_section(section, |own| own.put(margins));
    }
}

/// Word has one switch for the first page's header and its footer, so the `other` of them is made to show what it did.
fn set_first_page_apart(
    editor: &mut Editor,
    sections: &[NodeId],
    index: usize,
    other: PartKind,
) -> Result<()> {
    let [usual, first] = [Pages::Default, Pages::First].map(|pages| Slot { kind: other, pages });
    let [usual, mut shown] = [usual, first].map(|slot| {
        Vec::from_iter(
            editor
                .document
                .stories(View::Final, slot)
                .map(|(_, story)| story),
        )
    });
    if usual[index].is_some() {
        shown[index] = Some(editor.add_story(first, usual[index])?);
        editor.show_stories(sections, first, &shown)?;
    }
    editor.update_section(sections[index], |section| {
        section.put(Element::new("w:titlePg"))
    });
    Ok(())
}

fn make_page_fields(editor: &mut Editor, story: NodeId) -> Result<()> {
    static PAGE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{pages?\}").expect("it is a valid pattern"));
    let outline = Outline::within(
        &editor.document,
        Item::Story(Story::Header, story),
        View::Final,
    );
    for (_, paragraph) in outline.paragraphs() {
        let text = paragraph.text(&editor.document, View::Final);
        let field = |found: regex::Match| {
            (
                found.range(),
                Span::field(
                    if found.as_str() == "{page}" {
                        " PAGE "
                    } else {
                        " NUMPAGES "
                    },
                    "1",
                ),
            )
        };
        editor.replace_whole(paragraph, PAGE.find_iter(&text).map(field).collect())?;
    }
    Ok(())
}

impl<const HEADER: bool> Operation for SetStory<HEADER> {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let lines: Vec<NewBlock> = self
            .text
            .as_deref()
            .unwrap_or("")
            .split('\n')
            .map(|line| NewBlock::Paragraph(NewParagraph::of(line.trim_end_matches('\r'))))
            .collect();
        let blocks = match (&self.text, self.blocks.as_deref()) {
            (Some(_), None) | (None, Some([])) => &lines,
            (None, Some(blocks)) => blocks,
            _ => {
                return Err(Code::InvalidArguments.error(
                    "exactly one of `text` and `blocks` is needed",
                    r#"Send `text` such as "Page {page} of {pages}"."#,
                ));
            }
        };
        let slot = Slot {
            kind: if HEADER {
                PartKind::Header
            } else {
                PartKind::Footer
            },
            pages: self.pages,
        };
        let (stories, mut new) = (self.stories(editor, slot)?, Vec::new());
        for &story in &stories {
            compose::stories::refill(editor, story, blocks)?;
            make_page_fields(editor, story)?;
            // Blocks say their own tab stops.
            if self.text.is_some() {
                tabs::spread(editor, story, slot);
            }
            new.extend(
                View::Final
                    .blocks(editor.node(story))
                    .iter()
                    .map(|block| block.last()),
            );
        }
        tabs::fit_stories(editor, &stories, slot)?;
        Ok(Outcome {
            count: stories.len(),
            ..Outcome::of(editor, &new)
        })
    }
}

#[derive(Deserialize)]
pub struct SetPageSetup {
    values: PageSetup,
    target: Option<Selector>,
}

impl Operation for SetPageSetup {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        if self.values.is_empty() {
            return Err(
                Code::InvalidArguments.error("`values` is empty", "Say what to change in it.")
            );
        }
        let (all, meant) = chosen(editor, self.target.as_ref())?;
        let sections: Vec<NodeId> = meant.into_iter().map(|index| all[index]).collect();
        let widths = Widths::of(editor);
        for (index, &section) in sections.iter().enumerate() {
            let setup = if index == 0 {
                self.values
            } else {
                self.values.for_later_sections()
            };
            editor.set_up_section(section, &setup)?;
        }
        widths.follow(editor)?;
        Ok(Outcome::of(editor, &sections))
    }
}

#[derive(Deserialize)]
pub struct SetWatermark {
    text: String,
}

impl Operation for SetWatermark {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let hosts = editor.set_watermark(self.text.trim())?;
        if hosts.is_empty() {
            return Err(Code::NoMatch.error(
                "the document has no watermark to remove",
                "Send the words for one as `text`, or leave the operation out.",
            ));
        }
        Ok(Outcome::of(editor, &hosts))
    }
}
