//! What the markup view adds to finished pages: change bars, and comments in a margin beside the page.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::content::byline;
use crate::document::color::Color;
use crate::error::Result;
use crate::layout::blocks::{Block, Blocks};
use crate::layout::borders;
use crate::layout::display::{
    Ink, Item, Mark, Page, Point, Rect, Shape, Stroke, Transform, visit_marks,
};
use crate::layout::flow::{Area, Position};
use crate::layout::section::Span;
use crate::layout::setter::Setter;
use crate::layout::structure::Role;
use crate::limits::Limit;
use crate::resolve::format::{Border, Line, RunFormat};

/// Of one column of comments. The page grows by it, so the text stays where it is.
const COLUMN: f32 = 190.0;
const MOST_COLUMNS: usize = 3;
const GAP: f32 = 8.0;
const PADDING: f32 = 5.0;

/// Comments are drawn smaller than they are formatted.
const SCALE: f32 = 0.8;
const TEXT_WIDTH: f32 = (COLUMN - 2.0 * GAP - 2.0 * PADDING) / SCALE;

const PANE: Color = Color::hex(0xF2F2F2);
const BAR: Color = Color::hex(0x606060);

/// A comment thread, or what is left of one.
struct Balloon {
    blocks: Blocks,
    from: Position,
    color: Color,
    /// With its frame and the gap after it.
    height: f32,
    /// Where its words end, if that is on this page.
    anchor: Option<Point>,
}

impl Setter<'_> {
    pub(in crate::layout) fn add_markup(&mut self, pages: Vec<(Page, Span)>) -> Result<Vec<Page>> {
        let (mut finished, mut waiting, mut seen) = (
            Vec::with_capacity(pages.len()),
            VecDeque::new(),
            rustc_hash::FxHashSet::default(),
        );
        let (count, mut paper, mut anchored) = (pages.len(), (0.0, 0.0), Vec::new());
        for (page, _) in &pages {
            let mut threads = Vec::new();
            visit_marks(&page.items, &mut |at, mark| match mark {
                Mark::Thread(thread) if seen.insert(*thread) => threads.push((*thread, at)),
                _ => {}
            });
            threads.sort_by(|one, other| one.1.y.total_cmp(&other.1.y));
            anchored.push(threads);
        }
        let unanchored: Vec<usize> = (0..self.reader.thread_count())
            .filter(|thread| !seen.contains(thread))
            .collect();
        for (index, ((mut page, text), threads)) in pages.into_iter().zip(anchored).enumerate() {
            add_change_bars(&mut page, text);
            paper = (page.width, page.height);
            waiting.extend(
                threads
                    .into_iter()
                    .map(|(thread, at)| self.balloon(thread, Some(at))),
            );
            waiting.extend(
                unanchored
                    .iter()
                    .filter(|_| index + 1 == count)
                    .map(|thread| self.balloon(*thread, None)),
            );
            if self.reader.thread_count() > 0 {
                self.add_comments(&mut page, &mut waiting, MOST_COLUMNS);
            }
            finished.push(page);
        }
        while !waiting.is_empty() {
            self.reader
                .document
                .package
                .limits
                .check(Limit::Pages, finished.len() as u64 + 1)?;
            let mut page = Page {
                number: String::new(),
                width: 0.0,
                height: paper.1,
                items: Vec::new(),
            };
            self.add_comments(&mut page, &mut waiting, (paper.0 / COLUMN) as usize + 1);
            finished.push(page);
        }
        Ok(finished)
    }

    fn balloon(&mut self, thread: usize, anchor: Option<Point>) -> Balloon {
        let (comments, mut blocks) = (self.reader.thread(thread), Vec::new());
        let is_resolved = comments.first().is_some_and(|(root, _)| root.is_resolved());
        for (index, (comment, color)) in comments.iter().enumerate() {
            let format = RunFormat {
                bold: true,
                color: Some(*color),
                font_family: "Arial".into(),
                font_size: 9.0,
                ..RunFormat::default()
            };
            let state = if is_resolved && index == 0 {
                " (resolved)"
            } else {
                ""
            };
            let parent = self.tagger.threads.get(&thread).copied();
            let note = self.tagger.add(parent, Role::Note);
            let byline = byline(comment.author(), comment.date()) + state;
            let mut heading = self.plain_paragraph(&byline, &format, note);
            heading.format.space_before = if index > 0 { 6.0 } else { 0.0 };
            blocks.push(Block::Paragraph(Rc::new(heading)));
            blocks.extend(self.read_story_into(comment.node, note).into_read());
        }
        let blocks = Blocks::of(blocks);
        let height = self
            .fill_all(&blocks, Area::unbounded(Span::new(0.0, TEXT_WIDTH), 0.0))
            .bottom
            * SCALE
            + 2.0 * PADDING
            + GAP;
        let color = comments
            .first()
            .filter(|_| !is_resolved)
            .map_or(BAR, |(_, color)| *color);
        Balloon {
            blocks,
            from: Position::default(),
            color,
            height,
            anchor,
        }
    }

    /// Widens the page by as many columns as it takes, up to `most`. What has no room stays waiting.
    fn add_comments(&mut self, page: &mut Page, waiting: &mut VecDeque<Balloon>, most: usize) {
        let (edge, bottom) = (page.width, page.height - GAP);
        for column in 0..most {
            if column > 0 && waiting.is_empty() {
                break;
            }
            let (left, mut y) = (page.width + GAP, 2.0 * GAP);
            page.items.push(Item::Fill(
                Rect::new(page.width, 0.0, COLUMN, page.height),
                PANE,
            ));
            page.width += COLUMN;
            let mut needed: f32 = waiting.iter().map(|balloon| balloon.height).sum();
            while let Some(mut balloon) = waiting.pop_front() {
                let is_first = y == 2.0 * GAP;
                // Beside its words, unless that leaves no room for those that follow.
                y = balloon
                    .anchor
                    .map_or(y, |at| (at.y - 2.0 * PADDING).min(bottom - needed).max(y));
                needed -= balloon.height;
                let area = Area {
                    bottom: (bottom - y - 2.0 * PADDING) / SCALE,
                    is_fresh: is_first,
                    ..Area::unbounded(Span::new(0.0, TEXT_WIDTH), 0.0)
                };
                let mut filled = self.fill(&balloon.blocks, balloon.from.clone(), area, Vec::new());
                let (rest, frame) = (
                    filled.rest.take(),
                    Rect::new(
                        left,
                        y,
                        COLUMN - 2.0 * GAP,
                        filled.bottom * SCALE + 2.0 * PADDING,
                    ),
                );
                if is_first || rest.is_none() {
                    page.items.extend(
                        balloon
                            .anchor
                            .take()
                            .filter(|_| column == 0)
                            .and_then(|at| connector(at, edge, frame, balloon.color)),
                    );
                    page.items.push(Item::Fill(frame, Color::WHITE));
                    borders::frame(
                        frame,
                        [Some(Border {
                            line: Line::Solid,
                            width: 0.6,
                            color: balloon.color,
                            space: 0.0,
                        }); 4],
                        &mut page.items,
                    );
                    page.items.push(Item::group(
                        Transform::from_scale(SCALE, SCALE)
                            .post_translate(left + PADDING, y + PADDING),
                        None,
                        filled.into_items(),
                    ));
                    y = frame.bottom() + GAP;
                }
                if let Some((_, rest)) = rest {
                    balloon.from = if is_first { rest } else { balloon.from };
                    waiting.push_front(balloon);
                    break;
                }
            }
        }
        waiting.iter_mut().for_each(|balloon| balloon.anchor = None);
    }
}

fn add_change_bars(page: &mut Page, text: Span) {
    let mut bars = Vec::new();
    visit_marks(&page.items, &mut |at, mark| {
        if let Mark::Change(height) = mark {
            bars.push(Item::Fill(
                Rect::new((text.left - 14.0).max(3.0), at.y, 0.9, height + 0.1),
                BAR,
            ));
        }
    });
    page.items.extend(bars);
}

fn connector(from: Point, edge: f32, to: Rect, color: Color) -> Option<Item> {
    let mut path = tiny_skia::PathBuilder::new();
    path.move_to(from.x, from.y);
    path.line_to(edge - 2.0 * GAP, from.y);
    path.line_to(to.x, to.y + 2.0 * PADDING);
    let stroke = Some(Stroke {
        ink: Ink {
            color,
            opacity: 1.0,
        },
        width: 0.4,
        dash: Some([1.5, 1.5]),
    });
    Some(Item::Shape(Box::new(Shape {
        path: path.finish()?,
        fill: None,
        stroke,
        manner: Default::default(),
    })))
}
