//! Brackets and radicals, which grow with what they hold. Lengths are in 2048ths of an em.

use tiny_skia::{Path, PathBuilder, Transform};

use super::block::{Block, polyline};
use super::{AXIS, Formula, RULE, Style, flag, setting, sign};
use crate::xml::Node;

/// A bracket may be this much shorter than its content.
const LEAST_COVER: f32 = 0.92;
/// Stretched further, a glyph's level strokes get too thick, so the bracket is drawn.
const MOST_STRETCH: f32 = 1.5;
const DRAWN_WIDTH: f32 = 1000.0;
const DRAWN_MARGIN: f32 = 200.0;

const RADICAL_GAP: [f32; 2] = [345.0, 166.0];
const RADICAL_WIDTH: f32 = 1350.0;
const RADICAL_LEAST_HEIGHT: f32 = 1800.0;
const DEGREE_OVERLAP: f32 = 640.0;
/// As a share of the radical's height.
const DEGREE_RISE: f32 = 0.65;

impl<'a> Formula<'a, '_> {
    pub(super) fn delimited(&mut self, node: Node<'a>, style: Style) -> Block {
        let parts = node.children_named("m:e");
        let parts: Vec<_> = parts.map(|part| self.row(Some(part), style)).collect();
        let most = |length: fn(&Block) -> f32| parts.iter().map(length).fold(0.0, f32::max);
        let (ascent, descent) = (most(|part| part.ascent), most(|part| part.descent));
        let middle = match setting(node, "m:shp") {
            Some("match") => (ascent - descent) / 2.0,
            _ => style.length(AXIS),
        };
        let height = match flag(node, "m:grow") {
            Some(false) => 0.0,
            _ => 2.0 * (ascent - middle).max(descent + middle),
        };
        let mut fence = |name: &str, usual: char| {
            let fence = self.fence(sign(node, name, usual)?, height, style);
            Some(if fence.is_text {
                fence
            } else {
                fence.centred_on(middle)
            })
        };
        let mut blocks = Vec::from_iter(fence("m:begChr", '('));
        for (index, part) in parts.into_iter().enumerate() {
            blocks.extend((index > 0).then(|| fence("m:sepChr", '|')).flatten());
            blocks.push(part);
        }
        blocks.extend(fence("m:endChr", ')'));
        Block::row(blocks)
    }

    /// The character, tall enough for content of that height.
    pub(super) fn fence(&mut self, character: char, height: f32, style: Style) -> Block {
        let glyph = self.glyph(character, style);
        let stretch = height / glyph.height().max(style.size() / 2.0);
        if stretch * LEAST_COVER <= 1.0 {
            return glyph;
        }
        let (width, margin) = (style.length(DRAWN_WIDTH), style.length(DRAWN_MARGIN));
        let block = match bracket(character, width - 2.0 * margin, height) {
            Some(path) if stretch > MOST_STRETCH => {
                let mut block = Block {
                    descent: height,
                    ..Block::space(width)
                };
                let path = path.transform(Transform::from_translate(margin, 0.0));
                block.stroke(path, style.length(RULE), style);
                block
            }
            _ => glyph.scaled(stretch.powf(0.25), stretch),
        };
        block.centred_on(style.length(AXIS))
    }

    pub(super) fn radical(&mut self, node: Node<'a>, style: Style) -> Block {
        let degree = match flag(node, "m:degHide") {
            Some(true) => Block::default(),
            _ => self.part(node, "m:deg", style.script().script()),
        };
        let content = self.part(node, "m:e", style.cramped());
        let (rule, width) = (style.length(RULE), style.length(RADICAL_WIDTH));
        let needed = content.height() + style.either(RADICAL_GAP) + rule;
        let height = needed.max(style.length(RADICAL_LEAST_HEIGHT));
        let bottom = content.descent + (height - needed) / 2.0;
        let top = bottom - height + rule / 2.0;
        let hook = bottom - (0.5 * height).min(style.size());
        let left = (degree.width - style.length(DEGREE_OVERLAP)).max(0.0);
        let mut block = Block {
            ascent: height - bottom + rule,
            descent: bottom,
            ..Block::default()
        };
        let y = bottom - DEGREE_RISE * height - degree.descent;
        block.place(degree, 0.0, y);
        let at = |share: f32| left + share * width;
        let corners = [
            (at(0.05), hook + rule),
            (at(0.24), hook),
            (at(0.52), bottom - rule),
            (at(0.95), top),
            (at(1.0) + content.width, top),
        ];
        block.stroke(polyline(&corners), 0.85 * rule, style);
        block.place(content, at(1.0), 0.0);
        block
    }
}

/// The outline of a bracket in a box whose top left corner is the origin.
pub fn bracket(character: char, width: f32, height: f32) -> Option<Path> {
    let (middle, half) = (width / 2.0, height / 2.0);
    let corners = [(width, 0.0), (0.0, 0.0), (0.0, height), (width, height)];
    let mut path = PathBuilder::new();
    let opening = match character {
        '[' | ']' => polyline(&corners),
        '⌈' | '⌉' => polyline(&corners[..3]),
        '⌊' | '⌋' => polyline(&corners[1..]),
        '⟨' | '⟩' | '\u{2329}' | '\u{232A}' => polyline(&[corners[0], (0.0, half), corners[3]]),
        '(' | ')' => {
            let (bulge, bend) = (-width / 3.0, (height / 4.0).min(4.0 * width));
            path.move_to(width, 0.0);
            path.cubic_to(bulge, bend, bulge, height - bend, width, height);
            path.finish()
        }
        '{' | '}' => {
            let curl = width.min(height / 4.0);
            path.move_to(width, 0.0);
            path.quad_to(middle, 0.0, middle, curl);
            path.line_to(middle, half - curl);
            path.quad_to(middle, half, 0.0, half);
            path.quad_to(middle, half, middle, half + curl);
            path.line_to(middle, height - curl);
            path.quad_to(middle, height, width, height);
            path.finish()
        }
        _ => None,
    };
    match "]⌉⌋⟩\u{232A})}".contains(character) {
        true => opening?.transform(Transform::from_row(-1.0, 0.0, 0.0, 1.0, width, 0.0)),
        false => opening,
    }
}
