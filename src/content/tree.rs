//! The structure that a reader sees: paragraphs, nested lists and tables. Every output without pages is written from it.

use super::{Content, ContentReader, ListItem};
use crate::document::blocks::{self, Paragraph};
use crate::document::grid::Grid;
use crate::xml::Node;

pub enum Block<'a> {
    Paragraph(Box<Passage<'a>>),
    List(List<'a>),
    Table(Table<'a>),
}

/// A paragraph, with the blocks of each of its text boxes.
pub struct Passage<'a> {
    pub paragraph: Paragraph,
    pub content: Content<'a>,
    pub boxes: Vec<Vec<Block<'a>>>,
}

pub struct List<'a> {
    pub kind: ListItem,
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub passage: Box<Passage<'a>>,
    pub lists: Vec<List<'a>>,
}

pub struct Table<'a> {
    pub node: Node<'a>,
    pub grid: Grid,
    /// By row and by cell, as in the grid. A cell that continues the one above has nothing.
    pub cells: Vec<Vec<Vec<Block<'a>>>>,
}

impl Passage<'_> {
    /// A numbered heading is a heading, not a list item.
    fn place_in_list(&self) -> Option<ListItem> {
        self.content.list.filter(|_| self.content.heading.is_none())
    }
}

/// The blocks of a container. They are read one at a time, so a long document is never held whole.
pub struct Blocks<'a> {
    stored: Vec<blocks::Block>,
    position: usize,
    /// It was read to see where a list ends.
    ahead: Option<Block<'a>>,
}

impl<'a> Blocks<'a> {
    pub fn of(reader: &ContentReader, container: Node) -> Self {
        Blocks {
            stored: reader.view.blocks(container),
            position: 0,
            ahead: None,
        }
    }

    pub fn next(&mut self, reader: &mut ContentReader<'a>) -> Option<Block<'a>> {
        Some(match self.read(reader)? {
            Block::Paragraph(first) => match first.place_in_list() {
                Some(kind) => Block::List(self.list(reader, kind, first)),
                None => Block::Paragraph(first),
            },
            other => other,
        })
    }

    fn list(
        &mut self,
        reader: &mut ContentReader<'a>,
        kind: ListItem,
        first: Box<Passage<'a>>,
    ) -> List<'a> {
        let (mut items, mut item) = (
            Vec::new(),
            Item {
                passage: first,
                lists: Vec::new(),
            },
        );
        while let Some(block) = self.read(reader) {
            let place = if let Block::Paragraph(own) = &block {
                own.place_in_list()
            } else {
                None
            };
            match (block, place) {
                (Block::Paragraph(passage), Some(own)) if own == kind => {
                    items.push(std::mem::replace(
                        &mut item,
                        Item {
                            passage,
                            lists: Vec::new(),
                        },
                    ))
                }
                (Block::Paragraph(passage), Some(own)) if own.level > kind.level => {
                    item.lists.push(self.list(reader, own, passage))
                }
                (block, _) => {
                    self.ahead = Some(block);
                    break;
                }
            }
        }
        items.push(item);
        List { kind, items }
    }

    /// The next paragraph that shows, or table.
    fn read(&mut self, reader: &mut ContentReader<'a>) -> Option<Block<'a>> {
        let document = reader.document;
        while self.ahead.is_none() {
            let index = self.position;
            self.position += 1;
            let paragraph = match self.stored.get(index)? {
                blocks::Block::Table(table) => {
                    return Some(Block::Table(reader.table(document.node(*table))));
                }
                blocks::Block::Paragraph(paragraph) => paragraph,
            };
            let Some(mut content) = reader.paragraph(paragraph) else {
                continue;
            };
            let neighbours =
                [index.wrapping_sub(1), index + 1].map(|other| match self.stored.get(other)? {
                    blocks::Block::Paragraph(other) => Some(document.node(other.mark)),
                    blocks::Block::Table(_) => None,
                });
            reader.styles.adjoin(
                &mut content.format,
                document.node(paragraph.mark),
                neighbours,
                reader.view,
            );
            let boxes = content
                .text_boxes
                .iter()
                .map(|own| reader.story(*own))
                .collect();
            return Some(Block::Paragraph(Box::new(Passage {
                paragraph: paragraph.clone(),
                content,
                boxes,
            })));
        }
        self.ahead.take()
    }
}

impl<'a> ContentReader<'a> {
    /// A note, a header, a comment or a text box.
    pub fn story(&mut self, container: Node<'a>) -> Vec<Block<'a>> {
        let outer = self.interrupt();
        let blocks = self.all_blocks(container);
        self.resume(outer);
        blocks
    }

    fn all_blocks(&mut self, container: Node<'a>) -> Vec<Block<'a>> {
        let mut blocks = Blocks::of(self, container);
        std::iter::from_fn(|| blocks.next(self)).collect()
    }

    fn table(&mut self, node: Node<'a>) -> Table<'a> {
        let (grid, mut cells) = (Grid::of(node, self.view), Vec::new());
        for row in &grid.rows {
            let mut content = |cell: &crate::document::grid::Cell| match cell.continues {
                true => Vec::new(),
                false => self
                    .merged_parts(&grid, cell)
                    .into_iter()
                    .flat_map(|part| self.all_blocks(part))
                    .collect(),
            };
            cells.push(row.cells.iter().map(&mut content).collect());
        }
        Table { node, grid, cells }
    }
}
