//! Matrices and arrays of equations.

use super::block::Block;
use super::runs::{Class, spaced};
use super::{AXIS, Formula, LEADING, LINE_ASCENT, LINE_DESCENT, Style, properties};
use crate::xml::Node;

impl<'a> Formula<'a, '_> {
    pub(super) fn matrix(&mut self, node: Node<'a>, style: Style) -> Block {
        let mut rows = Vec::new();
        for row in node.children_named("m:mr") {
            let cells = row.children_named("m:e");
            rows.push(
                cells
                    .map(|cell| self.row(Some(cell), style.inline()))
                    .collect(),
            );
        }
        let columns = properties(node).and_then(|own| own.child("m:mcs"));
        let groups = columns.into_iter().flat_map(Node::children);
        let shares = groups.flat_map(|group| {
            let count = super::setting(group, "m:count").and_then(|count| count.parse().ok());
            let share = match super::setting(group, "m:mcJc") {
                Some("left") => 0.0,
                Some("right") => 1.0,
                _ => 0.5,
            };
            std::iter::repeat_n(share, count.unwrap_or(1))
        });
        let columns = shares.chain(std::iter::repeat(0.5));
        let columns = columns.map(|share| (share, style.size()));
        grid(rows, columns, Vec::new(), style).0
    }

    pub(super) fn array(&mut self, node: Node<'a>, style: Style) -> Block {
        let mut rows: Vec<Vec<Block>> = Vec::new();
        let mut numbers = Vec::new();
        for row in node.children_named("m:e") {
            let mut atoms = Vec::new();
            self.collect(row, style, &mut atoms);
            let start = atoms.iter().position(|atom| atom.class == Class::Number);
            let number = atoms.split_off(start.unwrap_or(atoms.len()));
            numbers.push(Block::row(number.into_iter().map(|atom| atom.block)));
            let mut cells = vec![Vec::new()];
            for atom in spaced(atoms, style) {
                match cells.last_mut().filter(|_| atom.class != Class::Alignment) {
                    Some(cell) => cell.push(atom.block),
                    None => cells.push(Vec::new()),
                }
            }
            rows.push(cells.into_iter().map(Block::row).collect());
        }
        let is_aligned = rows.iter().any(|row| row.len() > 1);
        let columns = match is_aligned {
            true => [(1.0, 0.0), (0.0, style.size())],
            false => [(0.5, 0.0); 2],
        };
        let (lines, numbers) = grid(rows, columns.into_iter().cycle(), numbers, style);
        if numbers.width == 0.0 {
            lines
        } else if style.is_display && self.numbers.is_none() {
            self.numbers = Some(numbers);
            lines
        } else {
            Block::row([lines, Block::space(style.size()), numbers])
        }
    }
}

/// The rows, and level with them their numbers. Each column says how much of a cell's spare room
/// goes to its left, and what gap follows it.
fn grid(
    rows: Vec<Vec<Block>>,
    columns: impl Iterator<Item = (f32, f32)>,
    numbers: Vec<Block>,
    style: Style,
) -> (Block, Block) {
    let mut widths = vec![0.0_f32; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = width.max(cell.width);
        }
    }
    let columns: Vec<_> = widths.into_iter().zip(columns).collect();
    let pitch = style.length(LINE_ASCENT + LINE_DESCENT);
    let mut block = Block::default();
    let mut margin = Block::space(numbers.iter().map(|it| it.width).fold(0.0, f32::max));
    let mut numbers = numbers.into_iter();
    let mut baseline = None;
    for row in rows {
        let (mut line, mut left) = (Block::default(), 0.0);
        for (cell, (width, (share, gap))) in row.into_iter().zip(&columns) {
            let x = left + (width - cell.width) * share;
            line.place(cell, x, 0.0);
            line.width = left + width;
            left += width + gap;
        }
        let clear = block.descent + style.length(LEADING) + line.ascent;
        let y = baseline.map_or(0.0, |above: f32| clear.max(above + pitch));
        block.place(line, 0.0, y);
        let number = numbers.next().unwrap_or_default();
        let x = margin.width - number.width;
        margin.place(number, x, y);
        baseline = Some(y);
    }
    // A single numbered line stays on the baseline.
    if baseline == Some(0.0) && margin.width > 0.0 {
        return (block, margin);
    }
    (margin.ascent, margin.descent) = (block.ascent, block.descent);
    let axis = style.length(AXIS);
    (block.centred_on(axis), margin.centred_on(axis))
}
