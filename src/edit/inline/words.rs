//! Linking and formatting words that stay as they are.

use std::ops::Range;

use crate::document::blocks::{Paragraph, Side};
use crate::document::field::Code;
use crate::document::link::Link;
use crate::document::styles::StyleKind;
use crate::document::symbols::SymbolFonts;
use crate::document::view::View;
use crate::edit::inline::live::{Live, LiveKind};
use crate::edit::inline::pieces::{Field, Pieces, Role, format_of, holders};
use crate::edit::inline::splice::{Splice, holds};
use crate::edit::{Editor, Point, Span};
use crate::error::Result;
use crate::text::{OBJECT, PAGE_BREAK};
use crate::warning::Warn;
use crate::xml::{Element, NodeId};

/// Changes run properties. Text that is signs only by its symbol `font` keeps that, or "μg" would become "mg".
fn keeping_signs(format: &mut Element, font: Option<String>, change: impl Fn(&mut Element)) {
    let Some(font) = font else {
        return change(format);
    };
    let sources =
        |format: &Element| ["w:rFonts", "w:rStyle"].map(|name| format.child(name).cloned());
    let before = sources(format);
    change(format);
    if sources(format) != before {
        let [own, _] = before;
        let named = own.filter(|own| own.attribute("w:ascii") == Some(&font));
        format.put(named.unwrap_or_else(|| {
            Element::new("w:rFonts")
                .with("w:ascii", &font)
                .with("w:hAnsi", &font)
        }));
    }
}

impl Editor {
    /// The font in which a child of a run draws signs in place of the letters that it stores.
    fn symbol_font(&self, piece: NodeId) -> Option<String> {
        let (fonts, piece) = (SymbolFonts::new(&self.document), self.node(piece));
        fonts.signs(piece, View::Final)?;
        fonts
            .of_run(piece.parent()?, View::Final)
            .map(str::to_owned)
    }

    /// Makes a range link to `url`, unless it does already.
    pub fn link(&mut self, paragraph: &Paragraph, range: Range<usize>, url: &str) -> Result<()> {
        let (pieces, link) = (Pieces::of(&self.document, paragraph), Link::to(url)?);
        let link_of = |field: &Field| Link::of_code(&Code::parse(&field.code));
        let by_field = pieces.fields.iter().any(|field| {
            holds(&field.result, &range)
                && link_of(field).is_some_and(|own| own.url() == link.url())
        });
        let by_element = pieces.visible(&range).all(|index| {
            holders(self.node(pieces.all[index].node)).any(|holder| {
                holder.is_link() && Link::of(&self.document, holder).url() == link.url()
            })
        });
        if by_field || by_element {
            return Ok(());
        }
        let overlapping = || {
            pieces
                .fields
                .iter()
                .filter(|field| field.result.start < range.end && range.start < field.result.end)
        };
        let is_free = overlapping()
            .all(|field| holds(&range, &field.result) && link_of(field).is_none())
            && pieces.visible(&range).all(|index| {
                holders(self.node(pieces.all[index].node)).all(|holder| holder.is("w:sdt"))
            });
        if is_free && !range.is_empty() {
            // A field cannot start inside a control and end outside it, so the words on each side get a link.
            let mut controls = pieces.live(&self.document);
            controls.retain(|own| own.kind == LiveKind::Control);
            let mut crossed = controls
                .iter()
                .map(|own| &own.text)
                .filter(|text| !holds(&range, text))
                .flat_map(|text| [text.start, text.end]);
            let Some(edge) = crossed.find(|edge| range.start < *edge && *edge < range.end) else {
                return self.link_around(paragraph, range, &link.code(), &controls);
            };
            self.link(paragraph, edge..range.end, url)?;
            return self.link(paragraph, range.start..edge, url);
        }
        // Another link, or part of a field, has to give way, so the words are written again.
        let words = &pieces.text[range.clone()];
        // Objects inside the words stay where they are, and the link goes around each stretch between them.
        let stretches = words
            .split([OBJECT, PAGE_BREAK])
            .filter(|stretch| !stretch.is_empty())
            .map(|stretch| {
                let start = range.start + (stretch.as_ptr() as usize - words.as_ptr() as usize);
                let span = Span {
                    url: Some(url.to_owned()),
                    ..Span::plain(stretch)
                };
                Splice::of(start..start + stretch.len(), span, 0..0)
            });
        self.splice(paragraph, stretches.collect(), None)
    }

    fn link_around(
        &mut self,
        paragraph: &Paragraph,
        range: Range<usize>,
        instruction: &str,
        controls: &[Live],
    ) -> Result<()> {
        let style = Element::valued(
            "w:rStyle",
            self.style_id("Hyperlink", StyleKind::Character)?,
        );
        self.format_runs(paragraph, std::slice::from_ref(&range), |format| {
            format.remove(&["w:color", "w:u"]);
            format.put(style.clone());
        })?;
        let (head, end) = crate::document::field::field_around(instruction, &Element::new("w:rPr"));
        let mut point = self.point_after(paragraph, range.end)?;
        // The link goes around a control that it covers, and within one that has other words too.
        if let Some(around) = controls
            .iter()
            .rfind(|own| own.text.end == range.end && own.text.start < range.start)
        {
            point = Point {
                parent: self.document.ensure(around.node, "w:sdtContent"),
                next: None,
            };
        }
        self.insert_runs(point, vec![end]);
        let mut point = self.point_at(paragraph, range.start);
        let is_left = |own: &&Live| {
            holds(&range, &own.text) && self.node(point.parent).is_within(self.node(own.node))
        };
        if let Some(covered) = controls.iter().find(is_left) {
            point = self.point(covered.node, Side::Before);
            point = self.outside_revisions(point);
        }
        self.insert_runs(point, head.into());
        Ok(())
    }

    /// Changes the run properties of ranges of a paragraph's final text. Returns whether they hold anything but equations, which are left alone.
    pub fn format_runs(
        &mut self,
        paragraph: &Paragraph,
        ranges: &[Range<usize>],
        change: impl Fn(&mut Element),
    ) -> Result<bool> {
        let differs = |editor: &Editor, node: NodeId| {
            let before = format_of(editor.node(node));
            let mut after = before.clone();
            keeping_signs(&mut after, editor.symbol_font(node), &change);
            editor
                .node(node)
                .parent()
                .is_some_and(|parent| parent.is("w:r"))
                && after != before
        };
        let uncut = Pieces::of(&self.document, paragraph);
        let worth_cutting = |offset: &usize| {
            uncut.at(*offset).is_some_and(|index| {
                uncut.all[index].role != Role::Text || differs(self, uncut.all[index].node)
            })
        };
        let offsets: Vec<usize> = ranges
            .iter()
            .flat_map(|range| [range.start, range.end])
            .filter(worth_cutting)
            .collect();
        let pieces = self.cut(paragraph, offsets.into_iter())?;
        // A field takes its look from its instruction when it is updated, so a whole field is formatted whole.
        let fields = pieces
            .fields
            .iter()
            .filter(|field| {
                let covers =
                    |range| holds(range, &field.result) || *range == (0..pieces.text.len());
                ranges.iter().any(covers)
            })
            .flat_map(|field| field.pieces.clone());
        let mut chosen: Vec<usize> = ranges
            .iter()
            .flat_map(|range| pieces.visible(range))
            .chain(fields.filter(|&index| pieces.all[index].role == Role::FieldPart))
            .collect();
        chosen.sort_unstable();
        chosen.dedup();
        let nodes: Vec<NodeId> = chosen
            .into_iter()
            .map(|index| pieces.all[index].node)
            .filter(|node| differs(self, *node))
            .collect();
        let (equations, others): (Vec<usize>, Vec<usize>) = ranges
            .iter()
            .flat_map(|range| pieces.visible(range))
            .partition(|&index| self.node(pieces.all[index].node).is_equation());
        if !equations.is_empty() {
            self.warnings.add(
                Warn::EquationNotFormatted,
                "An equation keeps its own formatting.",
            );
        }
        nodes
            .iter()
            .try_for_each(|node| self.check_unlocked(*node))?;
        for run in self.isolate(&nodes) {
            let font = self
                .children(run)
                .into_iter()
                .find_map(|piece| self.symbol_font(piece));
            self.update_properties(run, |format| keeping_signs(format, font.clone(), &change));
        }
        Ok(!others.is_empty())
    }
}
