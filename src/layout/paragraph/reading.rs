//! From what a reader sees of a paragraph to its runs and objects.

use std::rc::Rc;

use super::phrases::{Phrases, title};
use super::shaping::Builder;
use super::{Kind, Object, Paragraph};
use crate::content::{Content, Look, Piece, Span};
use crate::document::alignment::Alignment;
use crate::document::revision::is_revision;
use crate::document::section::section_break;
use crate::document::view::View;
use crate::layout::display::{Item, Mark, Rect, extend_tagged};
use crate::layout::floats::Floating;
use crate::layout::host::Inset;
use crate::layout::setter::Setter;
use crate::layout::structure::{ElementId, Role};
use crate::layout::{drawing, math};
use crate::resolve::format::{ParagraphFormat, RunFormat, TabStop};
use crate::text::OBJECT;
use crate::units::LARGEST_PAGE;
use crate::xml::{Node, NodeId};

/// What automatic spacing is where a document does not follow browsers.
const FIXED_AUTOMATIC_SPACING: f32 = 5.0;

fn is_plain_text(span: &Span) -> bool {
    matches!(span.piece, Piece::Text(_))
        && span
            .node
            .is_some_and(|node| matches!(node.name(), "w:t" | "w:delText"))
}

impl<'a> Setter<'a> {
    /// `joined` has one paragraph, unless hidden marks run several together.
    pub(in crate::layout) fn read_paragraph(
        &mut self,
        joined: &[(NodeId, Content<'a>)],
    ) -> Paragraph {
        let ((mark, first), view) = (&joined[0], self.reader.view);
        let mark = self.reader.document.node(*mark);
        let format = self.in_points(first);
        let background = format.shading.or(self.surround.background);
        let mut builder = Builder::new(self, format, &joined[joined.len() - 1].1.mark, background);
        let level = first
            .spans
            .first()
            .filter(|span| matches!(span.piece, Piece::Label(_)))
            .and_then(|_| self.reader.styles.list_level(mark, view));
        for (source, content) in joined {
            builder.begin_source(*source);
            let (phrases, holder) = self.tag_paragraph(*source, content);
            builder.phrases = phrases;
            let place = self.tagger.enter(holder);
            self.read_content(content, &mut builder);
            self.tagger.leave(place);
        }
        let has_label = !first
            .spans
            .first()
            .is_none_or(|span| span.piece.text().is_empty());
        let mut paragraph = builder.finish(self);
        paragraph.style = self.reader.styles.style_of(mark, view);
        paragraph.label = level.map(|level| {
            let length = if has_label {
                first.spans[0].piece.text().len()
            } else {
                0
            };
            let count = paragraph
                .units
                .partition_point(|unit| (unit.cluster as usize) < length);
            (
                count,
                Alignment::parse(level.value_of("w:lvlJc").unwrap_or("")),
            )
        });
        // A long first word is cut, not moved away from its label.
        if let Some((count, _)) = paragraph.label {
            paragraph
                .units
                .iter_mut()
                .take(count + 2)
                .for_each(|unit| unit.breaks = false);
        }
        if self.rules.hyphenation_zone.is_some()
            && !paragraph.format.setting.is_unhyphenated
            && !paragraph.is_bidirectional
        {
            paragraph.hyphenate(self);
        }
        paragraph.line_pitch = self
            .section
            .line_pitch
            .filter(|_| !paragraph.format.setting.ignores_grid && !self.surround.off_grid);
        paragraph.is_changed |= joined.iter().any(|(_, content)| content.change.is_some());
        paragraph.is_bare_break = section_break(mark).is_some()
            && paragraph.units.iter().all(|unit| unit.kind == Kind::Anchor);
        paragraph
    }

    /// One line of text on its own, such as a line number.
    pub(in crate::layout) fn unbroken(&mut self, text: &str, format: &RunFormat) -> Inset {
        let mut builder = Builder::new(self, ParagraphFormat::default(), format, None);
        builder.text(self, text, &Look::plain(format.clone()), 0);
        builder.finish(self).as_inset(self)
    }

    /// Some text in one format that wraps, such as a comment's byline.
    pub(in crate::layout) fn plain_paragraph(
        &mut self,
        text: &str,
        format: &RunFormat,
        parent: ElementId,
    ) -> Paragraph {
        let mut builder = Builder::new(self, ParagraphFormat::default(), format, None);
        builder.phrases = Phrases::of(self.tagger.add(Some(parent), Role::Paragraph));
        builder.text(self, text, &Look::plain(format.clone()), 0);
        builder.finish(self)
    }

    fn in_points(&self, content: &Content) -> ParagraphFormat {
        let mut format = content.format.clone();
        let setting = format.setting;
        let line = self.section.line_pitch.unwrap_or(12.0);
        for (side, space) in [&mut format.space_before, &mut format.space_after]
            .into_iter()
            .enumerate()
        {
            *space = match setting.space_in_lines[side] {
                _ if setting.automatic_space[side] && self.rules.adds_spacing => {
                    FIXED_AUTOMATIC_SPACING
                }
                lines if lines > 0.0 && !setting.automatic_space[side] => lines * line,
                _ => *space,
            }
            .clamp(0.0, LARGEST_PAGE);
        }
        let [left, right, first] = setting.indents_in_characters;
        if setting.indents_in_characters != [0.0; 3] {
            let extra = self.section.character_space.unwrap_or(0.0);
            let usual = self.reader.styles.usual_run().font_size + extra;
            let leading = content
                .spans
                .iter()
                .find(|span| !span.piece.text().is_empty());
            let own = leading
                .map_or(&content.mark, |span| &span.look.format)
                .font_size
                + extra;
            if first != 0.0 {
                format.indent_first_line = first * own;
            }
            if left != 0.0 || first < 0.0 {
                format.indent_left = left * usual - first.min(0.0) * own;
            }
            if right != 0.0 {
                format.indent_right = right * usual;
            }
        }
        for indent in [
            &mut format.indent_left,
            &mut format.indent_right,
            &mut format.indent_first_line,
        ] {
            *indent = indent.clamp(-LARGEST_PAGE, LARGEST_PAGE);
        }
        format
    }

    fn read_content(&mut self, content: &Content<'a>, builder: &mut Builder) {
        if let Some(level) = content
            .heading
            .filter(|_| !content.is_blank() && self.surround.is_body())
        {
            builder.heading = Some(Mark::Heading(level, title(content, |_| true).into()));
        }
        if let Some(paragraph) = builder.phrases.paragraph {
            let threads = content.threads.iter();
            self.tagger
                .threads
                .extend(threads.map(|(thread, _)| (*thread, paragraph)));
        }
        let mut threads = content.threads.iter().peekable();
        let alike = |one: &Span, next: &Span| {
            is_plain_text(one)
                && is_plain_text(next)
                && one.offset + one.piece.text().len() == next.offset
                && one.look == next.look
        };
        for spans in content.spans.chunk_by(alike) {
            while let Some((thread, _)) = threads.next_if(|(_, end)| *end <= spans[0].offset) {
                builder.anchor(Object::Mark(Mark::Thread(*thread)));
            }
            match spans {
                [span] => {
                    builder.phrases.fixed = self.own_element(span, &mut builder.phrases);
                    self.read_span(span, builder);
                    builder.phrases.fixed = None;
                }
                _ => {
                    let text: String = spans.iter().map(|span| span.piece.text()).collect();
                    builder.text(self, &text, &spans[0].look, spans[0].offset);
                }
            }
        }
        threads.for_each(|(thread, _)| builder.anchor(Object::Mark(Mark::Thread(*thread))));
        if let Some(change) = content.mark_to_show() {
            builder.changed_mark(
                self,
                &Look {
                    change: Some(change),
                    ..Look::plain(content.mark.clone())
                },
            );
        }
    }

    /// The element of a span that is no part of a phrase.
    fn own_element(&mut self, span: &Span<'a>, phrases: &mut Phrases) -> Option<ElementId> {
        let role = match (&span.piece, span.node) {
            (_, None) => return phrases.label,
            (Piece::NoteReference(..), _) => Role::Reference,
            (Piece::NoteNumber(..), _) => Role::Label,
            (Piece::Text(text), Some(node)) if node.name().starts_with("m:") => {
                Role::Formula(text.to_string())
            }
            (Piece::Drawing, Some(node)) => match self.figure_role(node) {
                Some(Role::Figure(figure)) if figure.floats => {
                    let element = self.tagger.aside(Role::Figure(figure));
                    self.tagger.structure[element].paragraph = node.host().map(Node::id);
                    return Some(element);
                }
                role => role.unwrap_or(Role::Group),
            },
            _ => return None,
        };
        Some(phrases.insert(&mut self.tagger, &span.look, role))
    }

    fn read_span(&mut self, span: &Span<'a>, builder: &mut Builder) {
        let (look, offset) = (&span.look, span.offset);
        let name = span.node.map_or("", Node::name);
        let attribute = |name: &str| span.node?.attribute(name);
        match (&span.piece, span.node) {
            (Piece::Text(_), Some(node)) if name.starts_with("m:") => {
                self.read_equations(node, span, builder)
            }
            (Piece::Text(text), _) if name == "w:sym" => {
                let mut look = look.clone();
                look.format.font_family =
                    attribute("w:font").map_or(look.format.font_family, Rc::from);
                builder.text(self, text, &look, offset);
            }
            (Piece::Tab, _) => {
                let stop = (name == "w:ptab").then(|| TabStop {
                    position: 0.0,
                    alignment: Alignment::parse(attribute("w:alignment").unwrap_or("")),
                    is_decimal: false,
                    leader: TabStop::leader(attribute("w:leader")),
                });
                builder.control(self, (Kind::Tab, '\t'), span, stop.map(Object::Tab));
            }
            (Piece::LineBreak, _) => {
                builder.control(self, (Kind::LineBreak, '\u{2028}'), span, None)
            }
            (Piece::PageBreak, _) => {
                let kind = if attribute("w:type") == Some("column") {
                    Kind::ColumnBreak
                } else {
                    Kind::PageBreak
                };
                builder.control(self, (kind, '\u{2028}'), span, None);
            }
            (Piece::Drawing, Some(node)) => self.read_drawings(node, span, builder),
            (Piece::Bookmark(name), _) => {
                builder.anchor(Object::Mark(Mark::Bookmark((*name).into())))
            }
            (Piece::NoteReference(note, number), _) => {
                builder.text(self, number, look, offset);
                match self.reader.document.node(*note) {
                    _ if self.surround.in_note => {}
                    note if note.is("w:endnote") => self.endnotes.push(note),
                    note => {
                        builder.anchor(Object::Footnote(Rc::new(self.read_story(note, Role::Note))))
                    }
                }
            }
            (piece, _) => builder.text(self, piece.text(), look, offset),
        }
    }

    fn read_drawings(&mut self, node: Node<'a>, span: &Span, builder: &mut Builder) {
        let page = self.section.page;
        let column = self.section.columns(&page)[0].width();
        for mut drawing in drawing::read(self, node, &page, column) {
            let [top, right, bottom, left] = drawing.overhang;
            let size = (left + drawing.width + right, top + drawing.height + bottom);
            let extent = Item::extent(node.id(), Rect::new(-left, -top, size.0, size.1));
            drawing.items.push(extent);
            match drawing.anchor {
                Some(anchor) => {
                    let mut items = Vec::new();
                    extend_tagged(&mut items, builder.phrases.fixed, drawing.items);
                    builder.anchor(Object::Float(Floating {
                        anchor,
                        width: drawing.width,
                        height: drawing.height,
                        overhang: drawing.overhang,
                        items: items.into(),
                    }))
                }
                None => {
                    let items = vec![Item::shifted(left, -drawing.height - bottom, drawing.items)];
                    let inset = Inset {
                        width: left + drawing.width + right,
                        ascent: top + drawing.height + bottom,
                        descent: 0.0,
                        items,
                    };
                    builder.control(
                        self,
                        (Kind::Inset, OBJECT),
                        span,
                        Some(Object::Inset(inset)),
                    );
                }
            }
        }
    }

    /// An `m:oMath`, or an `m:oMathPara`, whose equations each take a line.
    fn read_equations(&mut self, node: Node<'a>, span: &Span, builder: &mut Builder) {
        let is_display = node.is("m:oMathPara");
        if is_display {
            let asked = node
                .find(&["m:oMathParaPr", "m:jc"])
                .and_then(|own| own.attribute("m:val"));
            builder.paragraph.format.alignment = Alignment::parse(
                asked
                    .filter(|name| *name != "centerGroup")
                    .unwrap_or("center"),
            );
        }
        builder.paragraph.is_changed |= self.reader.view == View::Markup
            && node.descendants().any(|inner| is_revision(inner.name()));
        let mut format = span.look.format.clone();
        format.color = span.look.change.map(|change| change.color).or(format.color);
        let equations = node
            .descendants_where(|inner| !inner.is("m:oMath"))
            .filter(|inner| inner.is("m:oMath"));
        for (index, equation) in equations
            .take(if is_display { usize::MAX } else { 1 })
            .enumerate()
        {
            if index > 0 {
                builder.control(self, (Kind::LineBreak, '\u{2028}'), span, None);
            }
            let equation = math::equation(self, equation, &format, is_display);
            let tab = |alignment| {
                let stop = TabStop {
                    position: 0.0,
                    alignment,
                    is_decimal: false,
                    leader: None,
                };
                ((Kind::Tab, '\t'), Object::Tab(stop))
            };
            let inset = |inset| ((Kind::Inset, OBJECT), Object::Inset(inset));
            let mut controls: Vec<_> = equation.pieces.into_iter().map(inset).collect();
            if let Some(numbers) = equation.numbers {
                builder.paragraph.format.alignment = Alignment::Left;
                controls.insert(0, tab(Alignment::Center));
                controls.extend([tab(Alignment::Right), inset(numbers)]);
            }
            for (kind, object) in controls {
                builder.control(self, kind, span, Some(object));
            }
        }
    }
}
