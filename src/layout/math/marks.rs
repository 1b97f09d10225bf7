//! What is drawn over, under or around a part. Lengths are in 2048ths of an em.

use tiny_skia::Transform;

use super::block::{Block, ink, polyline};
use super::fences::bracket;
use super::{Formula, RULE, Style, flag, setting, sign};
use crate::xml::Node;

/// An accent sits no lower than it does on a small letter.
const ACCENT_BASE_HEIGHT: f32 = 976.0;
const ACCENT_GAP: f32 = 150.0;
const BAR_GAP: f32 = 345.0;
const BRACE_HEIGHT: f32 = 560.0;

impl<'a> Formula<'a, '_> {
    pub(super) fn accented(&mut self, node: Node<'a>, style: Style) -> Block {
        let mut base = self.part(node, "m:e", style.cramped());
        let room = base.width - base.overhang;
        let is_wide = room > style.size();
        let accent = match sign(node, "m:chr", '\u{302}').unwrap_or('\u{302}') {
            '\u{304}' | '\u{305}' | '¯' => Block::rule(0.85 * room, style),
            wide @ ('\u{302}' | '\u{303}' | '\u{30C}' | '\u{20D0}'..='\u{20D7}' | '\u{20E1}')
                if is_wide =>
            {
                self.mark(wide, room, style)
            }
            other => self.mark(other, 0.0, style),
        };
        let x = (room - accent.width) / 2.0 + 2.0 * base.overhang;
        let top = base.ascent.max(style.length(ACCENT_BASE_HEIGHT));
        let y = -(top + style.length(ACCENT_GAP) + accent.descent);
        let kept = (base.width, base.overhang, base.is_text);
        base.place(accent, x, y);
        (base.width, base.overhang, base.is_text) = kept;
        base
    }

    /// A character cut to its ink, and stretched to at least that width.
    fn mark(&mut self, character: char, width: f32, style: Style) -> Block {
        let glyph = self.glyph(character, style);
        let Some([left, top, right, bottom]) = ink(&glyph.items) else {
            return glyph;
        };
        let mut mark = Block::default();
        mark.place(glyph, -left, -bottom);
        (mark.width, mark.ascent) = (right - left, bottom - top);
        let stretch = (width / mark.width).max(1.0);
        mark.scaled(stretch, 1.0)
    }

    pub(super) fn barred(&mut self, node: Node<'a>, style: Style) -> Block {
        let base = self.part(node, "m:e", style.cramped());
        let bar = Block::rule(base.width, style);
        let y = beside(&base, &bar, is_on_top(node), style.length(BAR_GAP));
        Block::stack([(base, 0.0), (bar, y)])
    }

    pub(super) fn grouped(&mut self, node: Node<'a>, style: Style) -> Block {
        let is_on_top = is_on_top(node);
        // The character stands on the line instead, as an arrow with a label does.
        let is_label = is_on_top == (setting(node, "m:vertJc").unwrap_or("top") == "top");
        let inner = if is_label { style.script() } else { style };
        let base = self.part(node, "m:e", inner);
        let character = sign(node, "m:chr", '⏟').unwrap_or('⏟');
        let mark = lying_bracket(character, base.width, style);
        let mark = mark.unwrap_or_else(|| self.mark(character, base.width, style));
        let y = beside(&base, &mark, is_on_top, style.length(ACCENT_GAP));
        let lift = match is_label {
            true => y - mark.ascent / 2.0 + style.length(super::AXIS),
            false => 0.0,
        };
        Block::stack([(base, -lift), (mark, y - lift)])
    }

    pub(super) fn boxed(&mut self, node: Node<'a>, style: Style) -> Block {
        let content = self.part(node, "m:e", style);
        let padding = style.length(BAR_GAP);
        let (top, bottom) = (-content.ascent - padding, content.descent + padding);
        let right = content.width + 2.0 * padding;
        let (across, down) = (right / 2.0, (top + bottom) / 2.0);
        let mut block = Block {
            ascent: -top,
            descent: bottom,
            ..Block::space(right)
        };
        block.place(content, padding, 0.0);
        for (name, ends) in [
            ("m:hideTop", [(0.0, top), (right, top)]),
            ("m:hideBot", [(0.0, bottom), (right, bottom)]),
            ("m:hideLeft", [(0.0, top), (0.0, bottom)]),
            ("m:hideRight", [(right, top), (right, bottom)]),
            ("m:strikeH", [(0.0, down), (right, down)]),
            ("m:strikeV", [(across, top), (across, bottom)]),
            ("m:strikeBLTR", [(0.0, bottom), (right, top)]),
            ("m:strikeTLBR", [(0.0, top), (right, bottom)]),
        ] {
            if (flag(node, name) == Some(true)) != name.starts_with("m:hide") {
                block.stroke(polyline(&ends), style.length(RULE), style);
            }
        }
        block
    }

    pub(super) fn phantom(&mut self, node: Node<'a>, style: Style) -> Block {
        let mut block = self.part(node, "m:e", style);
        if flag(node, "m:show") == Some(false) {
            block.items.clear();
        }
        for (name, length) in [
            ("m:zeroWid", &mut block.width),
            ("m:zeroAsc", &mut block.ascent),
            ("m:zeroDesc", &mut block.descent),
        ] {
            if flag(node, name) == Some(true) {
                *length = 0.0;
            }
        }
        block
    }
}

fn is_on_top(node: Node) -> bool {
    setting(node, "m:pos") == Some("top")
}

/// Where the baseline of a mark goes, over or under `base`.
fn beside(base: &Block, mark: &Block, is_on_top: bool, gap: f32) -> f32 {
    match is_on_top {
        true => -(base.ascent + gap + mark.descent),
        false => base.descent + gap + mark.ascent,
    }
}

fn lying_bracket(character: char, width: f32, style: Style) -> Option<Block> {
    let place = "⏞⏟⏜⏝⎴⎵".chars().position(|lying| lying == character)?;
    let height = style.length(BRACE_HEIGHT);
    let upright = bracket("{}()[]".chars().nth(place)?, height, width)?;
    let mut block = Block {
        ascent: height,
        ..Block::space(width)
    };
    let lying = upright.transform(Transform::from_row(0.0, 1.0, 1.0, 0.0, 0.0, -height));
    block.stroke(lying, style.length(RULE), style);
    Some(block)
}
