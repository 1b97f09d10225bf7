//! Parts set above and below each other: fractions, scripts, limits and large operators.
//!
//! Lengths are in 2048ths of an em. Of a pair, the first is for a display.

use super::block::Block;
use super::runs::THIN_SPACE;
use super::{AXIS, Formula, RULE, Style, flag, setting, sign};
use crate::xml::Node;

const NUMERATOR_RISE: [f32; 2] = [1550.0, 1200.0];
const DENOMINATOR_DROP: [f32; 2] = [1370.0, 1030.0];
const FRACTION_GAP: [f32; 2] = [260.0, 133.0];
const SKEWED_RISE: f32 = 600.0;

const SUPERSCRIPT_RISE: f32 = 750.0;
const CRAMPED_SUPERSCRIPT_RISE: f32 = 615.0;
const SUPERSCRIPT_BELOW_TOP: f32 = 460.0;
const SUPERSCRIPT_LOWEST_BOTTOM: f32 = 239.0;
const SUPERSCRIPT_BOTTOM_OVER_SUBSCRIPT: f32 = 765.0;
const SUBSCRIPT_DROP: f32 = 418.0;
const SUBSCRIPT_BELOW_BOTTOM: f32 = 320.0;
const SUBSCRIPT_HIGHEST_TOP: f32 = 760.0;
const BETWEEN_SCRIPTS: f32 = 300.0;
const AFTER_SCRIPT: f32 = 85.0;

const UPPER_LIMIT_RISE: f32 = 500.0;
const LOWER_LIMIT_DROP: f32 = 1240.0;
const LIMIT_GAP: f32 = 133.0;

const OPERATOR_HEIGHT: [f32; 2] = [3950.0, 2000.0];
const INTEGRAL_HEIGHT: [f32; 2] = [4500.0, 2250.0];
/// How far the foot of an integral is to the left of its head, as a share of its height.
const INTEGRAL_LEAN: f32 = 0.16;

impl<'a> Formula<'a, '_> {
    pub(super) fn fraction(&mut self, node: Node<'a>, style: Style) -> Block {
        let kind = setting(node, "m:type");
        let inner = match style.is_display || kind == Some("lin") {
            true => style.inline(),
            false => style.script(),
        };
        let above = self.part(node, "m:num", inner);
        let below = self.part(node, "m:den", inner.cramped());
        if let Some("lin" | "skw") = kind {
            let rise = style.length(if kind == Some("skw") {
                SKEWED_RISE
            } else {
                0.0
            });
            let [above, below] = [(above, -rise), (below, rise)].map(|it| Block::stack([it]));
            let height = above.ascent.max(below.ascent) + above.descent.max(below.descent);
            return Block::row([above, self.fence('/', height, style), below]);
        }
        let (axis, half_rule) = (style.length(AXIS), style.length(RULE) / 2.0);
        let clearance = half_rule + style.either(FRACTION_GAP);
        let rise = (style.either(NUMERATOR_RISE)).max(axis + clearance + above.descent);
        let drop = (style.either(DENOMINATOR_DROP)).max(below.ascent + clearance - axis);
        let bar = match kind {
            Some("noBar") => Block::default(),
            _ => Block::rule(above.width.max(below.width), style),
        };
        Block::stack([(above, -rise), (bar, half_rule - axis), (below, drop)])
    }

    /// The subscript and the superscript.
    fn scripts(&mut self, node: Node<'a>, style: Style) -> [Block; 2] {
        [
            ("m:sub", "m:subHide", style.script().cramped()),
            ("m:sup", "m:supHide", style.script()),
        ]
        .map(|(name, hide, style)| match flag(node, hide) {
            Some(true) => Block::default(),
            _ => self.part(node, name, style),
        })
    }

    pub(super) fn scripted(&mut self, node: Node<'a>, style: Style) -> Block {
        let base = self.part(node, "m:e", style);
        with_scripts(base, self.scripts(node, style), style)
    }

    pub(super) fn prescripted(&mut self, node: Node<'a>, style: Style) -> Block {
        let scripts = self.scripts(node, style);
        let base = self.part(node, "m:e", style);
        let shifts = script_shifts(&base, &scripts, style);
        let width = scripts[0].width.max(scripts[1].width);
        let mut block = Block::default();
        for (script, y) in scripts.into_iter().zip(shifts) {
            let x = width - script.width;
            block.place(script, x, y);
        }
        Block::row([block, base])
    }

    pub(super) fn limit(&mut self, node: Node<'a>, style: Style) -> Block {
        let base = self.part(node, "m:e", style);
        let limit = self.part(node, "m:lim", style.script());
        match node.is("m:limLow") {
            true => with_limits(base, [limit, Block::default()], style),
            false => with_limits(base, [Block::default(), limit], style),
        }
    }

    pub(super) fn large_operator(&mut self, node: Node<'a>, style: Style) -> Block {
        let character = sign(node, "m:chr", '∫').unwrap_or('∫');
        let is_integral = matches!(character, '∫'..='∳');
        let limits = self.scripts(node, style);
        let operand = self.part(node, "m:e", style);
        let mut height = style.either(match is_integral {
            true => INTEGRAL_HEIGHT,
            false => OPERATOR_HEIGHT,
        });
        if flag(node, "m:grow") == Some(true) {
            height = height.max(operand.height());
        }
        let glyph = self.glyph(character, style);
        let scale = height / glyph.height().max(style.size() / 2.0);
        let widening = if is_integral { scale.sqrt() } else { scale };
        let mut operator = glyph.scaled(widening, scale).centred_on(style.length(AXIS));
        let is_stacked = setting(node, "m:limLoc").map_or(!is_integral, |own| own == "undOvr");
        let operator = if is_stacked && style.is_display {
            with_limits(operator, limits, style)
        } else {
            operator.overhang = if is_integral {
                INTEGRAL_LEAN * height
            } else {
                0.0
            };
            operator.width += operator.overhang / 2.0;
            with_scripts(operator, limits, style)
        };
        Block::row([operator, Block::space(style.length(THIN_SPACE)), operand])
    }

    pub(super) fn function(&mut self, node: Node<'a>, style: Style) -> Block {
        let name = self.part(node, "m:fName", style);
        let first = node.child("m:e").and_then(Node::first_child);
        let is_bracketed = first.is_some_and(|first| first.is("m:d"));
        let room = Block::space(style.length(if is_bracketed { 0.0 } else { THIN_SPACE }));
        Block::row([name, room, self.part(node, "m:e", style)])
    }
}

/// How far below the baseline each of the two goes.
fn script_shifts(base: &Block, [below, above]: &[Block; 2], style: Style) -> [f32; 2] {
    let length = |units| style.length(units);
    let usual_rise = match style.is_cramped {
        true => CRAMPED_SUPERSCRIPT_RISE,
        false => SUPERSCRIPT_RISE,
    };
    let mut rise = length(usual_rise).max(above.descent + length(SUPERSCRIPT_LOWEST_BOTTOM));
    let mut drop = length(SUBSCRIPT_DROP).max(below.ascent - length(SUBSCRIPT_HIGHEST_TOP));
    if !base.is_text {
        rise = rise.max(base.ascent - length(SUPERSCRIPT_BELOW_TOP));
        drop = drop.max(base.descent + length(SUBSCRIPT_BELOW_BOTTOM));
    }
    let bottom = rise - above.descent;
    let lack = length(BETWEEN_SCRIPTS) - (bottom + drop - below.ascent);
    if lack > 0.0 && above.width > 0.0 && below.width > 0.0 {
        let raised = (length(SUPERSCRIPT_BOTTOM_OVER_SUBSCRIPT) - bottom).clamp(0.0, lack);
        rise += raised;
        drop += lack - raised;
    }
    [drop, -rise]
}

fn with_scripts(mut base: Block, scripts: [Block; 2], style: Style) -> Block {
    let shifts = script_shifts(&base, &scripts, style);
    let starts = [base.width - base.overhang, base.width];
    for ((script, x), y) in scripts.into_iter().zip(starts).zip(shifts) {
        base.place(script, x, y);
    }
    base.width += style.length(AFTER_SCRIPT);
    base
}

fn with_limits(base: Block, [below, above]: [Block; 2], style: Style) -> Block {
    let gap = style.length(LIMIT_GAP);
    let rise = base.ascent + style.length(UPPER_LIMIT_RISE).max(gap + above.descent);
    let drop = base.descent + style.length(LOWER_LIMIT_DROP).max(gap + below.ascent);
    Block::stack([(base, 0.0), (below, drop), (above, -rise)])
}
