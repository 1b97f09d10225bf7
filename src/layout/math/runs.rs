//! The characters of an equation: which lean, and how much room goes between them.

use super::block::{Block, ink};
use super::{Formula, Style, flag, run_properties, setting};
use crate::content::ChangeKind;
use crate::document::view::Pending;
use crate::resolve::format::RunFormat;
use crate::xml::Node;

pub const THIN_SPACE: f32 = 2048.0 * 3.0 / 18.0;
const MEDIUM_SPACE: f32 = 2048.0 * 4.0 / 18.0;
const THICK_SPACE: f32 = 2048.0 * 5.0 / 18.0;
const ITALIC_OVERHANG: f32 = 80.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    Ordinary,
    /// A function or a large operator, together with its argument.
    Function,
    Binary,
    Relation,
    Opening,
    Closing,
    Punctuation,
    /// Where the rows of an array line up.
    Alignment,
    /// Where the number of an array's row begins.
    Number,
}

pub struct Atom {
    pub class: Class,
    pub block: Block,
}

impl Atom {
    pub fn new(class: Class, block: Block) -> Self {
        Atom { class, block }
    }
}

fn class(character: char) -> Class {
    match character {
        '+' | '−' | '±' | '∓' | '×' | '÷' | '·' | '⋅' | '∗' | '∘' | '∙' | '∖' | '∧'..='∪' => {
            Class::Binary
        }
        '⊎' | '⊓'..='⊛' | '⋄' | '⋆' => Class::Binary,
        '=' | '<' | '>' | '←'..='⇿' | '⟵'..='⟿' | '∈'..='∍' | '∝' | '∣'..='∦' | '∶' => {
            Class::Relation
        }
        '∼'..='⊋' | '⊏'..='⊒' | '⊢' | '⊣' | '⊥' | '⊨' | '⪯' | '⪰' | '⩽' | '⩾' => {
            Class::Relation
        }
        '(' | '[' | '{' | '⟨' | '⌊' | '⌈' => Class::Opening,
        ')' | ']' | '}' | '⟩' | '⌋' | '⌉' | '!' => Class::Closing,
        ',' | ';' | ':' => Class::Punctuation,
        _ => Class::Ordinary,
    }
}

/// Puts the room between atoms in front of each.
pub(super) fn spaced(mut atoms: Vec<Atom>, style: Style) -> impl Iterator<Item = Atom> {
    use Class::*;
    let mut previous = None;
    for atom in atoms.iter_mut().filter(|atom| atom.class != Alignment) {
        // With nothing to act on at its left, it is a sign.
        if atom.class == Binary && !matches!(previous, Some(Ordinary | Function | Closing)) {
            atom.class = Opening;
        }
        let room = match (previous.replace(atom.class), atom.class) {
            (None | Some(Opening), _) | (_, Closing | Punctuation) => 0.0,
            (Some(Ordinary | Function | Closing), Function) => THIN_SPACE,
            _ if style.level > 0 => 0.0,
            (Some(Relation), Relation) => 0.0,
            (Some(Relation), _) | (_, Relation) => THICK_SPACE,
            (Some(Binary), _) | (_, Binary) => MEDIUM_SPACE,
            (Some(Punctuation), _) | (Some(Function), Ordinary) => THIN_SPACE,
            _ => 0.0,
        };
        if room > 0.0 {
            let room = Block {
                is_text: true,
                ..Block::space(style.length(room))
            };
            atom.block = Block::row([room, std::mem::take(&mut atom.block)]);
        }
    }
    atoms.into_iter()
}

impl<'a> Formula<'a, '_> {
    pub(super) fn run(&mut self, run: Node<'a>, style: Style, atoms: &mut Vec<Atom>) {
        let view = self.view;
        let inner = run.descendants_where(|node| view.shows(Pending::default().and(node)));
        let texts = inner.filter(|node| matches!(node.name(), "m:t" | "w:t" | "w:delText"));
        let text: String = texts.map(Node::text).collect();
        let style = self.restyled(run, style);
        // A tracked change can wrap the run's properties too.
        let owner = run
            .descendant("m:rPr")
            .and_then(Node::parent)
            .unwrap_or(run);
        let own = |name: &str| owner.child("m:rPr")?.child(name)?.attribute("m:val");
        if run.is("w:r") || flag(run, "m:nor") == Some(true) {
            let block = self.prose(&text, run, style);
            return atoms.push(Atom::new(Class::Ordinary, block));
        }
        let array = run.ancestors().take(4).find(|outer| outer.is("m:eqArr"));
        let is_in_array = array.is_some();
        let is_numbered = array.is_some_and(|array| flag(array, "m:maxDist") == Some(true));
        if is_in_array && setting(run, "m:aln").is_some() {
            atoms.push(Atom::new(Class::Alignment, Block::default()));
        }
        let bold = matches!(own("m:sty"), Some("b" | "bi"));
        let leans = !matches!(own("m:sty"), Some("p" | "b"));
        let characters: Vec<_> = text
            .chars()
            .map(|plain| styled(plain, own("m:scr")))
            .collect();
        let kinds = characters.iter().enumerate().map(|(index, character)| {
            let is_digit = |index: usize| characters.get(index).is_some_and(char::is_ascii_digit);
            let class = match character {
                '&' if is_in_array => Class::Alignment,
                '#' if is_numbered => Class::Number,
                ':' if characters.get(index + 1) == Some(&'=') => Class::Relation,
                ',' | ':' if is_digit(index.wrapping_sub(1)) && is_digit(index + 1) => {
                    Class::Ordinary
                }
                _ => class(*character),
            };
            (class, leans && can_lean(*character), *character)
        });
        let kinds: Vec<_> = kinds.collect();
        for token in kinds.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1) && a.0 == Class::Ordinary) {
            let (class, italic, _) = token[0];
            let text: String = token.iter().map(|(.., character)| character).collect();
            let format = RunFormat {
                bold,
                italic,
                ..math_format(style)
            };
            let mut block = match class {
                Class::Alignment | Class::Number => Block::default(),
                _ => self.text(&text, &format),
            };
            if italic {
                block.overhang = style.length(ITALIC_OVERHANG);
                block.width += block.overhang;
            }
            atoms.push(Atom::new(class, block));
        }
    }

    /// Ordinary text, which keeps the font of its paragraph unless it names one.
    fn prose(&mut self, text: &str, run: Node, style: Style) -> Block {
        let own = run_properties(run);
        let font = own.and_then(|own| own.child("w:rFonts")?.attribute("w:ascii"));
        let has = |name: &str| own.and_then(|own| own.flag(name)).unwrap_or(false);
        let format = RunFormat {
            font_family: font.map_or(self.format.font_family.clone(), Into::into),
            bold: has("w:b"),
            italic: has("w:i"),
            ..math_format(style)
        };
        self.text(text, &format)
    }

    pub(super) fn glyph(&mut self, character: char, style: Style) -> Block {
        self.text(character.encode_utf8(&mut [0; 4]), &math_format(style))
    }

    fn text(&mut self, text: &str, format: &RunFormat) -> Block {
        let inset = self.host.text(text, format);
        let [_, top, _, bottom] = ink(&inset.items).unwrap_or_default();
        Block {
            width: inset.width,
            ascent: -top,
            descent: bottom,
            overhang: 0.0,
            is_text: true,
            items: inset.items,
        }
    }
}

fn math_format(style: Style) -> RunFormat {
    RunFormat {
        font_family: "Cambria Math".into(),
        font_size: style.size(),
        color: Some(style.color),
        strike: style.change == Some(ChangeKind::Deletion),
        underline: (style.change == Some(ChangeKind::Insertion)).then(|| "single".into()),
        ..RunFormat::default()
    }
}

fn can_lean(character: char) -> bool {
    matches!(character, 'A'..='Z' | 'a'..='z' | 'α'..='ω' | 'ϑ' | 'ϕ' | 'ϖ' | 'ϱ' | 'ϵ' | '∂')
}

/// The sign that a key stands for, or the letter in another alphabet, where that changes its meaning.
fn styled(character: char, alphabet: Option<&str>) -> char {
    let index = match character {
        '-' => return '−',
        '*' => return '∗',
        '\'' => return '′',
        'A'..='Z' => character as u32 - 'A' as u32,
        'a'..='z' => character as u32 - 'a' as u32 + 26,
        '0'..='9' if alphabet == Some("double-struck") => {
            return char::from_u32(0x1D7D8 + character as u32 - '0' as u32).unwrap_or(character);
        }
        _ => return character,
    };
    // The letters that Unicode had before these alphabets are left out of them.
    let (first, plain, older) = match alphabet {
        Some("script") => (0x1D49C, "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
        Some("fraktur") => (0x1D504, "CHIRZ", "ℭℌℑℜℨ"),
        Some("double-struck") => (0x1D538, "CHNPQRZ", "ℂℍℕℙℚℝℤ"),
        Some("sans-serif") => (0x1D5A0, "", ""),
        Some("monospace") => (0x1D670, "", ""),
        _ => return character,
    };
    let older = plain.find(character).and_then(|at| older.chars().nth(at));
    older.or(char::from_u32(first + index)).unwrap_or(character)
}
