//! Equations in two dimensions, by the rules of OpenType's `MATH` table with Cambria Math's values.
//!
//! Items come out in reading order, and letters stay plain letters, so that the text can be searched.

mod block;
mod fences;
mod grids;
mod marks;
mod runs;
mod stacks;

use super::host::{Host, Inset};
use crate::content::ChangeKind;
use crate::document::color::Color;
use crate::document::view::{Pending, View};
use crate::document::wml::is_on;
use crate::resolve::format::RunFormat;
use crate::units::Unit;
use crate::xml::Node;
use block::Block;
use runs::{Atom, Class};

/// Deeper structures are set as a row of their text.
const DEEPEST: usize = 48;

// Lengths here are in 2048ths of an em.
const LINE_ASCENT: f32 = 1946.0;
const LINE_DESCENT: f32 = 455.0;
/// Above the ink of a tall equation.
const LEADING: f32 = 300.0;
/// The height of a fraction's bar, on which brackets and large operators are centred.
const AXIS: f32 = 585.0;
const RULE: f32 = 133.0;

pub struct Equation {
    /// A line may break between any two.
    pub pieces: Vec<Inset>,
    /// The numbers of a display's lines, which go to the margin.
    pub numbers: Option<Inset>,
}

/// Lays out an `m:oMath`.
pub fn equation<'a>(
    host: &mut impl Host<'a>,
    math: Node<'a>,
    format: &RunFormat,
    is_display: bool,
) -> Equation {
    let first_size = math.descendant("m:r").and_then(own_size);
    let style = Style {
        full_size: first_size.unwrap_or(format.font_size),
        color: format.color.unwrap_or(Color::BLACK),
        level: 0,
        is_display,
        is_cramped: false,
        change: None,
        depth: 0,
    };
    let (view, mut atoms, mut pieces) = (host.view(), Vec::new(), Vec::<Vec<Block>>::new());
    let mut formula = Formula {
        host,
        format,
        view,
        numbers: None,
    };
    formula.collect(math, style, &mut atoms);
    for atom in runs::spaced(atoms, style) {
        match pieces.last_mut() {
            Some(piece) if !matches!(atom.class, Class::Binary | Class::Relation) => {
                piece.push(atom.block)
            }
            _ => pieces.push(vec![atom.block]),
        }
    }
    let inset = |block: Block| Inset {
        width: block.width,
        ascent: (block.ascent + style.length(LEADING)).max(style.length(LINE_ASCENT)),
        descent: block.descent.max(style.length(LINE_DESCENT)),
        items: block.items,
    };
    Equation {
        pieces: pieces.into_iter().map(Block::row).map(inset).collect(),
        numbers: formula.numbers.map(inset),
    }
}

#[derive(Clone, Copy)]
struct Style {
    /// In points, outside any script.
    full_size: f32,
    color: Color,
    /// 1 in a script, and 2 in a script's script.
    level: usize,
    is_display: bool,
    /// Under a bar, where superscripts sit lower.
    is_cramped: bool,
    change: Option<ChangeKind>,
    depth: usize,
}

impl Style {
    /// Word's sizes are whole half points.
    fn size(self) -> f32 {
        let scale = [1.0, 0.73, 0.6][self.level];
        (2.0 * self.full_size * scale).round().max(1.0) / 2.0
    }

    fn length(self, units: f32) -> f32 {
        units * self.size() / 2048.0
    }

    /// The first in a display, else the second.
    fn either(self, [display, inline]: [f32; 2]) -> f32 {
        self.length(if self.is_display { display } else { inline })
    }

    fn inline(self) -> Self {
        Style {
            is_display: false,
            ..self
        }
    }

    fn script(self) -> Self {
        Style {
            level: (self.level + 1).min(2),
            ..self.inline()
        }
    }

    fn cramped(self) -> Self {
        Style {
            is_cramped: true,
            ..self
        }
    }
}

struct Formula<'a, 'f> {
    host: &'f mut dyn Host<'a>,
    /// Of the text around it.
    format: &'f RunFormat,
    view: View,
    numbers: Option<Block>,
}

impl<'a> Formula<'a, '_> {
    /// The content of an argument, such as `m:e`.
    fn row(&mut self, argument: Option<Node<'a>>, mut style: Style) -> Block {
        let Some(argument) = argument else {
            return Block::default();
        };
        let larger = setting(argument, "m:argSz").and_then(|steps| steps.parse::<i8>().ok());
        style.level = (style.level as i32 - i32::from(larger.unwrap_or(0))).clamp(0, 2) as usize;
        let mut atoms = Vec::new();
        self.collect(argument, style, &mut atoms);
        Block::row(runs::spaced(atoms, style).map(|atom| atom.block))
    }

    fn part(&mut self, node: Node<'a>, name: &str, style: Style) -> Block {
        self.row(node.child(name), style)
    }

    fn collect(&mut self, parent: Node<'a>, mut style: Style, atoms: &mut Vec<Atom>) {
        style.depth += 1;
        let view = self.view;
        let shows = |node: &Node| view.shows(Pending::default().and(*node));
        if style.depth > DEEPEST {
            let inner = parent.descendants_where(|node| shows(&node));
            return (inner.filter(|node| is_run(*node)))
                .for_each(|run| self.run(run, style, atoms));
        }
        for node in parent.children().filter(shows) {
            if is_run(node) {
                self.run(node, style, atoms);
            } else if let Some(atom) = self.structure(node, style) {
                atoms.push(atom);
            } else if !node.name().ends_with("Pr") {
                self.collect(node, style, atoms);
            }
        }
    }

    /// `None` for what is only a container, and for a structure that this view does not have.
    fn structure(&mut self, node: Node<'a>, mut style: Style) -> Option<Atom> {
        if let Some(control) = properties(node).and_then(|own| own.child("m:ctrlPr")) {
            let pending = control.descendants().fold(Pending::default(), Pending::and);
            if !self.view.shows(pending) {
                return None;
            }
            style = self.restyled(control, style);
        }
        let block = match node.name() {
            "m:f" => self.fraction(node, style),
            "m:sSub" | "m:sSup" | "m:sSubSup" => self.scripted(node, style),
            "m:sPre" => self.prescripted(node, style),
            "m:limLow" | "m:limUpp" => self.limit(node, style),
            "m:nary" => return Some(Atom::new(Class::Function, self.large_operator(node, style))),
            "m:func" => return Some(Atom::new(Class::Function, self.function(node, style))),
            "m:d" => self.delimited(node, style),
            "m:rad" => self.radical(node, style),
            "m:acc" => self.accented(node, style),
            "m:bar" => self.barred(node, style),
            "m:groupChr" => self.grouped(node, style),
            "m:borderBox" => self.boxed(node, style),
            "m:phant" => self.phantom(node, style),
            "m:m" => self.matrix(node, style),
            "m:eqArr" => self.array(node, style),
            _ => return None,
        };
        Some(Atom::new(Class::Ordinary, block))
    }

    /// With the size and colour of a run, or of a structure's `m:ctrlPr`.
    fn restyled(&mut self, owner: Node<'a>, mut style: Style) -> Style {
        let around = owner.ancestors().take_while(|outer| !outer.is("m:oMath"));
        let pending = around
            .chain(owner.descendants())
            .fold(Pending::default(), Pending::and);
        let author = pending
            .latest()
            .and_then(|revision| self.host.author_color(revision));
        style.change = author.map(|_| {
            if pending.deleted.is_some() {
                ChangeKind::Deletion
            } else {
                ChangeKind::Insertion
            }
        });
        let color = run_properties(owner).and_then(|own| own.child("w:color"));
        let color = color.and_then(|color| self.host.theme().color(color, "w:val"));
        Style {
            full_size: own_size(owner).unwrap_or(style.full_size),
            color: author.or(color).unwrap_or(style.color),
            ..style
        }
    }
}

fn is_run(node: Node) -> bool {
    matches!(node.name(), "m:r" | "w:r")
}

/// A tracked change can wrap them.
fn run_properties(owner: Node) -> Option<Node> {
    owner.descendant("w:rPr")
}

fn own_size(owner: Node) -> Option<f32> {
    let size = run_properties(owner)?.child("w:sz")?;
    let size = size.length("w:val", Unit::HalfPoint)?;
    (size > 0.0).then_some(size.min(1638.0))
}

fn properties(node: Node) -> Option<Node> {
    let is_own = |child: &Node| child.name().strip_suffix("Pr") == Some(node.name());
    let mut first = node.children().take(2);
    first.find(|child| is_own(child) || child.is("m:argPr"))
}

/// A property that is there without a value is empty.
fn setting<'a>(node: Node<'a>, name: &str) -> Option<&'a str> {
    let property = properties(node)?.child(name)?;
    Some(property.attribute("m:val").unwrap_or_default())
}

fn flag(node: Node, name: &str) -> Option<bool> {
    setting(node, name).map(|value| value.is_empty() || is_on(value))
}

/// `None` where the document asks for none.
fn sign(node: Node, name: &str, usual: char) -> Option<char> {
    setting(node, name).map_or(Some(usual), |own| own.chars().next())
}
