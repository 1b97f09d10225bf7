//! Giving a field a new result, or a new field in its place.

use crate::document::blocks::{Block, Paragraph, Side, beside};
use crate::document::field::Delimiter;
use crate::document::ids::ParaId;
use crate::document::view::View;
use crate::document::wml::run_of;
use crate::edit::inline::pieces::format_of;
use crate::edit::{Editor, Point, Span};
use crate::error::Result;
use crate::text::fields::Field;
use crate::xml::{Element, Node, NodeId};

impl Editor {
    /// The `w:p` that a field starts in.
    pub fn host_of(&self, field: &Field) -> Option<Node<'_>> {
        self.node(field.start).host()
    }

    /// Returns whether anything changed. A result of several paragraphs stays as it is.
    pub fn set_result(&mut self, field: &Field, text: &str) -> Result<bool> {
        let last = field.parts.last().copied().unwrap_or(field.start);
        // A tab before a page number in a table of contents can be in its field, and Word starts some results with a mark of direction.
        let old = field.result.as_deref().unwrap_or_default();
        let tabs = old
            .iter()
            .take_while(|piece| self.node(**piece).is("w:tab") && !text.starts_with('\t'))
            .count();
        let old = &old[tabs..];
        if field
            .text
            .get(tabs..)
            .is_some_and(|shown| shown.trim_start_matches(['\u{200E}', '\u{200F}']) == text)
            || self.node(last).host() != self.host_of(field)
        {
            return Ok(false);
        }
        // `\* CHARFORMAT` asks for the look of the code's first letter.
        let is_lettered = |piece: &&NodeId| {
            let piece = self.node(**piece);
            piece.is_field_code() && !piece.text().trim().is_empty()
        };
        let follows_code = field
            .code
            .switches('*')
            .any(|word| word.eq_ignore_ascii_case("charformat"));
        let letter = field
            .parts
            .iter()
            .find(is_lettered)
            .filter(|_| follows_code);
        let model = letter.or(old.first()).or(field.parts.get(1));
        let format = format_of(self.node(model.copied().unwrap_or(last)));
        let mut runs = Vec::from_iter(
            field
                .result
                .is_none()
                .then(|| Delimiter::Separate.run(&format)),
        );
        if !field.is_in_code {
            runs.extend(self.runs(&[Span::plain(text)], &format)?);
        } else if !text.is_empty() {
            let code = Element::text("w:instrText", text);
            runs.push(run_of(&format, [code]));
        }
        let point = match self.node(field.start).is_simple_field() {
            true => Point {
                parent: field.start,
                next: None,
            },
            false => self.point_by(last, Side::Before),
        };
        if !runs.is_empty() {
            self.insert_runs(point, runs);
        }
        self.delete_inlines(old);
        Ok(true)
    }

    /// Puts whole paragraphs where a field is. Words before it and after it keep their paragraphs.
    pub fn replace_field(&mut self, field: &Field, paragraphs: &[Element]) -> Result<()> {
        let host = |node: &NodeId| self.node(*node).host();
        let Some((first, last)) = self
            .host_of(field)
            .zip(host(field.parts.last().unwrap_or(&field.start)))
        else {
            return Ok(());
        };
        let following = std::iter::successors(Some(first), |own| {
            beside(*own, Side::After).filter(|_| *own != last)
        });
        let mut hosts: Vec<NodeId> = following.map(Node::id).collect();
        let has_result_in_last = field
            .result
            .iter()
            .flatten()
            .any(|node| host(node) == Some(last));
        let (first, last, id) = (first.id(), last.id(), ParaId::of(first));
        if hosts.last() != Some(&last) {
            hosts.truncate(1);
        } else if last != first && !has_result_in_last {
            hosts.pop();
        }
        let side = if self.content_of(first, View::Final).first() == field.parts.first() {
            Side::Before
        } else {
            Side::After
        };
        let new: Vec<NodeId> = paragraphs
            .iter()
            .map(|paragraph| self.build(first, paragraph))
            .collect();
        let gap = self
            .document
            .gap_beside(&Block::Paragraph(Paragraph::single(first)), side);
        self.place_blocks(&gap, self.point(first, side), &new, true);
        self.delete_inlines(&field.parts);
        for host in hosts {
            let is_gone = |node: Node| {
                node.is("w:p")
                    && node.is_attached()
                    && !View::Final.has_content(node)
                    && crate::document::view::Pending::of(node).deleted.is_none()
            };
            if is_gone(self.node(host)) {
                self.delete_emptied(host, false);
            }
        }
        if self.document.paragraph(id).is_none() {
            self.rename_paragraph(new[0], Some(id));
        }
        Ok(())
    }

    /// Puts a checkbox or a drop-down list of a legacy form in a state.
    pub fn set_form_state(&mut self, start: NodeId, state: usize) {
        self.document.set_form_state(start, state);
        self.touched.others.push(start);
        self.untracked_effect("A form field's state was set");
        self.leave_no_trace("to set a legacy form field, for which Word has no tracked change");
    }

    /// Puts runs in the place of a whole field. Each group comes with a part of the field, and goes in that one's paragraph.
    pub fn unlink_field(
        &mut self,
        field: &Field,
        groups: Vec<(NodeId, Vec<Element>)>,
    ) -> Result<()> {
        self.enter_controls(field.start)?;
        let host = self.host_of(field).map(Node::id);
        for (part, runs) in groups.into_iter().filter(|(_, runs)| !runs.is_empty()) {
            let is_in_first = self.node(part).host().map(Node::id) == host;
            let outermost = super::pieces::holders(self.node(part))
                .filter(|holder| holder.is_simple_field())
                .last()
                .map_or(part, Node::id);
            let point = self.point_by(
                if is_in_first { field.start } else { outermost },
                Side::Before,
            );
            self.insert_markup(point, &runs);
        }
        self.delete_inlines(&field.parts);
        if self
            .document
            .attached(field.start)
            .is_some_and(|own| own.is_simple_field() && own.descendant("w:r").is_none())
        {
            self.delete_inlines(&[field.start]);
        }
        Ok(())
    }
}
