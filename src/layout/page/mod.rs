//! Pages: pouring each section through its columns, and starting a page whenever one is full.

mod furniture;
pub mod markup;

use std::collections::VecDeque;

use super::blocks::Blocks;
use super::display::{Item, Page, Rect};
use super::floats::{Float, Obstacle, Sheet, layered};
use super::flow::{Area, AreaKind, Position, Stop, Top};
use super::notes::Remainder;
use super::section::{Section, Span, Start};
use super::setter::Setter;
use crate::document::PartKind;
use crate::document::blocks::Block as Source;
use crate::document::color::Color;
use crate::document::section::section_break;
use crate::error::Result;
use crate::limits::Limit;
use crate::xml::Node;
use furniture::Furniture;

/// A float or a footnote can change the room for text that is already set. The page is then set again.
const MOST_ATTEMPTS: usize = 4;

/// A section, and what is in it.
struct Part<'a> {
    section: Section<'a>,
    blocks: Blocks,
    /// Its first, usual and even headers, then footers.
    stories: [[Option<Node<'a>>; 3]; 2],
}

/// A page without its header and footer, which must wait until the pages are counted.
struct Draft {
    part: usize,
    number: i64,
    is_first: bool,
    /// Left so that a section starts on the right side.
    is_blank: bool,
    items: Vec<Item>,
}

#[derive(Clone)]
struct Cursor {
    part: usize,
    position: Position,
    top: Top,
}

/// The body of a page so far.
#[derive(Default)]
struct Body {
    items: Vec<Item>,
    floats: Vec<Float>,
    obstacles: Vec<Obstacle>,
    bottom: f32,
    /// The space after the longest column, and after the last.
    owed: f32,
    last_owed: f32,
    is_empty: bool,
    /// What should have been in the way from the start.
    overlooked: Vec<Obstacle>,
}

pub struct Pager<'s, 'a> {
    setter: &'s mut Setter<'a>,
    parts: Vec<Part<'a>>,
    furniture: Furniture,
    drafts: Vec<Draft>,
    carried: Vec<Remainder>,
}

impl<'s, 'a> Pager<'s, 'a> {
    pub fn new(setter: &'s mut Setter<'a>) -> Self {
        let (document, view) = (setter.reader.document, setter.reader.view);
        let mut sources = VecDeque::from(view.blocks(document.body()));
        let (mut parts, mut stories) = (Vec::new(), [[None; 3]; 2]);
        let ends_section = |source: &Source| section_break(document.node(source.last()));
        while parts.is_empty() || !sources.is_empty() {
            let end = sources
                .iter()
                .position(|source| ends_section(source).is_some());
            let own = end
                .and_then(|end| ends_section(&sources[end]))
                .or(document.last_section());
            for (kind, current) in [PartKind::Header, PartKind::Footer]
                .into_iter()
                .zip(&mut stories)
            {
                own.into_iter()
                    .for_each(|own| setter.reader.follow_references(own, kind, current));
            }
            let section = Section::read(
                own.and_then(|own| view.resolve(own)),
                setter.rules,
                &mut setter.reader.warnings,
            );
            let mut blocks = Blocks::new(
                sources
                    .drain(..end.map_or(sources.len(), |end| end + 1))
                    .collect(),
            );
            let notes_follow = document
                .part(PartKind::Settings)
                .and_then(|all| all.child("w:endnotePr")?.value_of("w:pos"))
                == Some("sectEnd");
            blocks.ends_with_notes =
                sources.is_empty() || notes_follow && !section.asks("w:noEndnote");
            parts.push(Part {
                section,
                blocks,
                stories,
            });
        }
        Pager {
            setter,
            parts,
            furniture: Furniture::default(),
            drafts: Vec::new(),
            carried: Vec::new(),
        }
    }

    /// Each page, with where its text lies across it.
    pub fn pages(mut self) -> Result<Vec<(Page, Span)>> {
        let mut cursor = Cursor {
            part: 0,
            position: Position::default(),
            top: Top::Start,
        };
        while cursor.part < self.parts.len() || !self.carried.is_empty() {
            self.setter
                .reader
                .document
                .package
                .limits
                .check(Limit::Pages, self.drafts.len() as u64 + 1)?;
            let mut draft = self.next_draft(&cursor);
            cursor = self.fill_page(&mut draft, cursor);
            self.drafts.push(draft);
            for (index, part) in self
                .parts
                .iter()
                .enumerate()
                .take(cursor.part + 1)
                .skip(self.drafts[self.drafts.len() - 1].part)
            {
                // The block before the next one still decides the space between them.
                part.blocks.release_before(if index < cursor.part {
                    usize::MAX
                } else {
                    cursor.position.block.saturating_sub(1)
                });
            }
        }
        Ok(self.furnish())
    }

    fn next_draft(&mut self, cursor: &Cursor) -> Draft {
        let part = cursor.part.min(self.parts.len() - 1);
        let (section, last) = (self.parts[part].section, self.drafts.last());
        let (following, previous) = (
            last.map_or(1, |last| last.number + 1),
            last.map(|last| last.part),
        );
        let is_first = previous != Some(part) && cursor.position == Position::default();
        let mut number = match section.first_number {
            Some(first) if previous != Some(part) => first + i64::from(!is_first),
            _ => following,
        };
        let is_two_sided = self.setter.rules.mirrors_margins || self.setter.rules.has_even_headers;
        let side = match section.start {
            Start::OddPage => Some(1),
            Start::EvenPage => Some(0),
            _ => section
                .first_number
                .filter(|_| is_two_sided)
                .map(|first| first % 2),
        };
        if let Some(previous) =
            previous.filter(|_| is_first && side.is_some_and(|side| following % 2 != side))
        {
            self.drafts.push(Draft {
                part: previous,
                number: following,
                is_first: false,
                is_blank: true,
                items: Vec::new(),
            });
            number += i64::from(section.first_number.is_none());
        }
        Draft {
            part,
            number,
            is_first,
            is_blank: false,
            items: Vec::new(),
        }
    }

    /// Makes the setter's page that of `draft`.
    fn turn_to(&mut self, draft: &Draft) {
        let (section, setter) = (self.parts[draft.part].section, &mut *self.setter);
        setter.section = section;
        setter.sheet = Sheet::new(
            section.page(draft.number, setter.rules),
            draft.number % 2 == 1,
        );
        if let Some(numbers) = &mut setter.reader.page {
            (numbers.page, numbers.numeral, numbers.section) =
                (draft.number, section.numeral, draft.part + 1);
        }
    }

    fn fill_page(&mut self, draft: &mut Draft, from: Cursor) -> Cursor {
        let (room, mut obstacles) = self.room_for_body(draft);
        let sheet = self.setter.sheet;
        let (carried, mut reserved) = (std::mem::take(&mut self.carried), 0.0);
        let (mut attempts, lasting) = (0, obstacles.len());
        self.setter.reader.take_shown_total();
        let (body, next) = loop {
            self.turn_to(draft);
            self.setter.sheet = sheet;
            self.setter.begin_notes(room, reserved, &carried);
            let mut body = Body {
                obstacles: obstacles.clone(),
                bottom: room[0],
                is_empty: true,
                ..Body::default()
            };
            let next = self.fill_body(&mut body, from.clone(), room[1], draft.number);
            body.overlooked
                .retain(|obstacle| !obstacles.contains(obstacle));
            let notes = self.setter.footnotes.height();
            let is_crowded = notes > reserved && body.bottom > room[1] - notes + 12.0;
            let is_here = |obstacle: &Obstacle| {
                body.floats
                    .iter()
                    .any(|float| float.obstacle == Some(*obstacle))
            };
            attempts += 1;
            if attempts == MOST_ATTEMPTS {
                break (body, next);
            }
            // Making room for a float pushed its anchor off the page. It stays off, and the room is given back.
            let has_left = obstacles
                .extract_if(lasting.., |obstacle| !is_here(obstacle))
                .count()
                > 0;
            if let Some(part) = self.parts.get(next.part).filter(|_| has_left) {
                part.blocks.deferred.set(Some(
                    next.position.block
                        + usize::from(next.position != Position::of(next.position.block)),
                ));
            } else if body.overlooked.is_empty() && !is_crowded {
                break (body, next);
            }
            obstacles.extend(body.overlooked);
            reserved = if is_crowded { notes } else { reserved };
        };
        self.parts[from.part.min(self.parts.len() - 1)..]
            .iter()
            .take(next.part - from.part + 1)
            .for_each(|part| part.blocks.deferred.set(None));
        self.turn_to(draft);
        self.setter.body_shows_total |= self.setter.reader.take_shown_total();
        let section = self.setter.section;
        let spare = (room[1] - self.setter.footnotes.height() - body.bottom - body.owed).max(0.0);
        let text = match section.child("w:vAlign").and_then(Node::val) {
            Some("center") => vec![Item::shifted(0.0, spare / 2.0, body.items)],
            Some("bottom") => vec![Item::shifted(0.0, spare, body.items)],
            _ => body.items,
        };
        let beneath_text = section
            .child("w:footnotePr")
            .and_then(|notes| notes.value_of("w:pos"))
            == Some("beneathText");
        let (notes, carried) = self.setter.end_notes(beneath_text.then_some(body.bottom));
        draft.items = layered(text, body.floats);
        draft.items.extend(notes);
        draft.items.shrink_to_fit();
        self.carried = carried;
        next
    }

    /// Fills a page with one section after another, for as long as they continue on it.
    fn fill_body(
        &mut self,
        body: &mut Body,
        mut cursor: Cursor,
        bottom: f32,
        number: i64,
    ) -> Cursor {
        while let Some(part) = self.parts.get(cursor.part) {
            let section = part.section;
            self.setter.section = section;
            let columns = section.columns(&section.page(number, self.setter.rules));
            let next = self.parts.get(cursor.part + 1).map(|next| next.section);
            let continues = next.is_some_and(|next| {
                let is_same_paper = (next.page.width - section.page.width).abs()
                    + (next.page.height - section.page.height).abs()
                    < 1.0;
                is_same_paper
                    && (next.start == Start::Continuous
                        || next.start == Start::Column && columns.len() > 1)
            });
            let balanced = (continues && columns.len() > 1)
                .then(|| self.balanced_bottom(body, &cursor, &columns, bottom))
                .flatten();
            let rest = self.fill_columns(
                body,
                &cursor,
                &columns,
                balanced.unwrap_or(bottom),
                balanced.is_none(),
            );
            let following = Cursor {
                part: cursor.part + 1,
                position: Position::default(),
                top: Top::Section(body.last_owed),
            };
            match rest {
                Some((_, position))
                    if next.is_some()
                        && self.parts[cursor.part]
                            .blocks
                            .get(position.block, self.setter)
                            .is_none() =>
                {
                    return following;
                }
                Some((stop, position)) => {
                    return Cursor {
                        position,
                        top: if stop == Stop::Full {
                            Top::Flowed
                        } else {
                            Top::Broken
                        },
                        ..cursor
                    };
                }
                None if continues && self.parts[cursor.part].blocks.deferred.get().is_none() => {
                    cursor = Cursor {
                        top: Top::Start,
                        ..following
                    }
                }
                None => return following,
            }
        }
        cursor
    }

    /// The least height at which the rest of a section fits in its columns, if it fits on this page at all.
    fn balanced_bottom(
        &mut self,
        body: &Body,
        cursor: &Cursor,
        columns: &[Span],
        bottom: f32,
    ) -> Option<f32> {
        let footnotes = self.setter.footnotes.count();
        let mut fits = |bottom: f32| {
            let mut trial = Body {
                obstacles: body.obstacles.clone(),
                bottom: body.bottom,
                owed: body.owed,
                is_empty: body.is_empty,
                ..Body::default()
            };
            let rest = self.fill_columns(&mut trial, cursor, columns, bottom, false);
            self.setter.footnotes.truncate(footnotes);
            rest.is_none()
        };
        let (mut low, mut high) = (body.bottom, Some(bottom).filter(|bottom| fits(*bottom))?);
        while high - low > 1.0 {
            let middle = (low + high) / 2.0;
            *(if fits(middle) { &mut high } else { &mut low }) = middle;
        }
        Some(high)
    }

    fn fill_columns(
        &mut self,
        body: &mut Body,
        cursor: &Cursor,
        columns: &[Span],
        bottom: f32,
        may_force: bool,
    ) -> Option<(Stop, Position)> {
        let (part, was_empty) = (&self.parts[cursor.part], body.is_empty);
        let (mut top, mut owed, mut top_kind, mut used) = (body.bottom, body.owed, cursor.top, 0);
        let mut rest = Some((Stop::Full, cursor.position.clone()));
        if columns.len() > 1 {
            top += std::mem::take(&mut owed);
        }
        for &column in columns {
            let Some((_, position)) = rest.take_if(|(stop, _)| *stop != Stop::Page) else {
                break;
            };
            let area = Area {
                column,
                top,
                bottom,
                kind: AreaKind::Body(body.is_empty),
                top_kind,
                is_fresh: was_empty && may_force,
                owed,
            };
            let filled = self.setter.fill(
                &part.blocks,
                position,
                area,
                std::mem::take(&mut body.obstacles),
            );
            let late = filled
                .floats
                .iter()
                .filter(|float| float.reaches_back(column) && !(filled.is_empty && body.is_empty));
            body.overlooked
                .extend(late.filter_map(|float| float.obstacle));
            if filled.bottom + filled.owed >= body.bottom + body.owed {
                (body.bottom, body.owed) = (filled.bottom, filled.owed);
            }
            body.last_owed = filled.owed;
            body.items.extend(filled.items);
            body.floats.extend(filled.floats);
            (body.obstacles, body.is_empty, rest) = (
                filled.obstacles,
                body.is_empty && filled.is_empty,
                filled.rest,
            );
            top_kind = if rest.as_ref().is_some_and(|(stop, _)| *stop == Stop::Column) {
                Top::Broken
            } else {
                Top::Flowed
            };
            used += 1;
        }
        for pair in columns[..used]
            .windows(2)
            .filter(|_| part.section.separates_columns())
        {
            let middle = (pair[0].right.min(pair[1].right) + pair[0].left.max(pair[1].left)) / 2.0;
            body.items.push(Item::Fill(
                Rect::new(middle - 0.25, top, 0.5, body.bottom - top),
                Color::BLACK,
            ));
        }
        rest
    }
}
