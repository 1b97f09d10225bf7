//! A row of terms as Word's markup.
//!
//! LaTeX sets a row of signs. Word wants a tree: a pair of brackets holds its content, a sum its
//! operand and a function its argument.

use pulldown_latex::event::Font;

use super::source::Emphasis;
use super::{Fault, NOTHING, are_partners, ends_operand, is_integral};
use crate::xml::Element;

pub(super) type Row = Vec<Element>;

#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub font: Option<Font>,
    pub color: Option<(u8, u8, u8)>,
}

pub(super) struct Term {
    pub kind: Kind,
    pub base: Row,
    pub below: Option<Row>,
    pub above: Option<Row>,
    /// Whether the scripts go under and over the base, not beside it.
    pub is_stacked: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Sign(char),
    /// A bar that says which side it is on, such as `\lvert`.
    Bar {
        sign: char,
        opens: bool,
    },
    Text,
    Plain,
    /// What was written in braces.
    Group,
    Bracketed,
    /// It takes its scripts under and over it, as a brace does.
    Stacking,
    /// A large operator, with its `m:limLoc` if that is not left to Word.
    Operator(char, Option<&'static str>),
    Function {
        has_limits: bool,
    },
    /// An operator or a function together with what it acts on.
    Applied,
    Middle,
    Infix(&'static str),
    Tag,
}

impl Term {
    pub fn new(kind: Kind, base: Row) -> Self {
        Term {
            kind,
            base,
            below: None,
            above: None,
            is_stacked: false,
        }
    }

    pub fn of(element: Element) -> Self {
        Term::new(Kind::Plain, vec![element])
    }

    pub fn has_scripts(&self) -> bool {
        self.below.is_some() || self.above.is_some()
    }

    fn scripted(self) -> Row {
        let base = self.base;
        if self.is_stacked {
            let limit = |base: Row, name, limit: Option<Row>| match limit {
                Some(limit) => vec![structure(name, [], [("m:e", base), ("m:lim", limit)])],
                None => base,
            };
            return limit(limit(base, "m:limLow", self.below), "m:limUpp", self.above);
        }
        vec![match (self.below, self.above) {
            (None, None) => return base,
            (Some(below), None) => structure("m:sSub", [], [("m:e", base), ("m:sub", below)]),
            (None, Some(above)) => structure("m:sSup", [], [("m:e", base), ("m:sup", above)]),
            (Some(below), Some(above)) => {
                let parts = [("m:e", base), ("m:sub", below), ("m:sup", above)];
                structure("m:sSubSup", [], parts)
            }
        }]
    }

    fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Sign(sign) if ends_operand(sign))
    }

    /// Whether a bar after it is one that closes, or that means "given".
    fn is_value(&self) -> bool {
        match self.kind {
            Kind::Sign(sign) => sign.is_alphanumeric() || "!∞′".contains(sign),
            Kind::Bar { opens, .. } => !opens,
            Kind::Operator(..) | Kind::Function { .. } => false,
            _ => true,
        }
    }

    /// Marks a sign as no operator. LibreOffice would otherwise look for its operands, and show an error.
    fn make_literal(&mut self) {
        for run in self.base.iter_mut().filter(|run| run.name == "m:r") {
            if run.child("m:rPr").is_none() {
                run.children.insert(0, Element::new("m:rPr"));
            }
            if run.children[0].child("m:lit").is_none() {
                run.children[0].children.insert(0, Element::new("m:lit"));
            }
        }
    }

    fn is_space(&self) -> bool {
        matches!(self.kind, Kind::Sign(sign) if sign.is_whitespace())
    }
}

pub(super) fn setting(name: &'static str, value: impl ToString) -> Element {
    Element::new(name).with("m:val", value)
}

pub(super) fn argument(name: &'static str, mut content: Row) -> Element {
    if content.is_empty() {
        content.push(sign(NOTHING, Look::default()));
    }
    Element::new(name).with_children(content)
}

pub(super) fn structure(
    name: &'static str,
    settings: impl IntoIterator<Item = Element>,
    parts: impl IntoIterator<Item = (&'static str, Row)>,
) -> Element {
    let properties = Element::new(format!("{name}Pr")).with_children(settings);
    let parts = parts.into_iter().map(|(name, row)| argument(name, row));
    Element::new(name)
        .with_children((!properties.children.is_empty()).then_some(properties))
        .with_children(parts)
}

pub(super) fn fraction(above: Row, below: Row, has_bar: bool) -> Element {
    let kind = (!has_bar).then(|| setting("m:type", "noBar"));
    structure("m:f", kind, [("m:num", above), ("m:den", below)])
}

pub(super) fn delimited([open, between, close]: [Option<char>; 3], parts: Vec<Row>) -> Element {
    let settings = [
        (open != Some('(')).then(|| setting("m:begChr", String::from_iter(open))),
        between.map(|sign| setting("m:sepChr", sign)),
        (close != Some(')')).then(|| setting("m:endChr", String::from_iter(close))),
    ];
    let parts = parts.into_iter().map(|part| ("m:e", part));
    structure("m:d", settings.into_iter().flatten(), parts)
}

fn run(text: &str, own: Vec<Element>, mut format: Vec<Element>, look: Look) -> Element {
    format.extend(look.color.map(|(red, green, blue)| {
        Element::new("w:color").with("w:val", format!("{red:02X}{green:02X}{blue:02X}"))
    }));
    let properties = [("m:rPr", own), ("w:rPr", format)].into_iter();
    let properties = properties.filter(|(_, children)| !children.is_empty());
    let text = Element::new("m:t")
        .with("xml:space", "preserve")
        .with_text(text);
    Element::new("m:r")
        .with_children(
            properties.map(|(name, children)| Element::new(name).with_children(children)),
        )
        .with_child(text)
}

fn math_font() -> Vec<Element> {
    let font = Element::new("w:rFonts").with("w:ascii", "Cambria Math");
    vec![font.with("w:hAnsi", "Cambria Math")]
}

pub(super) fn sign(sign: char, look: Look) -> Element {
    use Font::*;
    let is_upright = sign.is_alphabetic() && !sign.is_lowercase() && !sign.is_ascii();
    let (alphabet, style) = match look.font {
        _ if sign.is_whitespace() || sign == NOTHING => (None, None),
        Some(BoldSymbol | BoldItalic) if sign.is_alphabetic() && !is_upright => (None, Some("bi")),
        Some(Bold | BoldSymbol | BoldItalic) => (None, Some("b")),
        _ if !sign.is_alphanumeric() => (None, None),
        Some(Script) => (Some("script"), Some("p")),
        Some(BoldScript) => (Some("script"), Some("b")),
        Some(Fraktur) => (Some("fraktur"), Some("p")),
        Some(BoldFraktur) => (Some("fraktur"), Some("b")),
        Some(DoubleStruck | DoubleStruckItalic) => (Some("double-struck"), Some("p")),
        Some(Monospace) => (Some("monospace"), Some("p")),
        Some(SansSerif | SansSerifItalic) => (Some("sans-serif"), Some("p")),
        Some(BoldSansSerif | SansSerifBoldItalic) => (Some("sans-serif"), Some("b")),
        Some(UpRight) if sign.is_alphabetic() => (None, Some("p")),
        _ => (None, is_upright.then_some("p")),
    };
    let own = [("m:scr", alphabet), ("m:sty", style)].into_iter();
    let own = own.filter_map(|(name, value)| Some(setting(name, value?)));
    run(&sign.to_string(), own.collect(), math_font(), look)
}

pub(super) fn word(word: &str, look: Look) -> Element {
    run(word, vec![setting("m:sty", "p")], math_font(), look)
}

/// Ordinary text, in the paragraph's own font.
pub(super) fn text(text: &str, emphasis: Emphasis, look: Look) -> Element {
    let format = [("w:b", emphasis.bold), ("w:i", emphasis.italic)].into_iter();
    let format = format
        .filter(|(_, is_on)| *is_on)
        .map(|(name, _)| Element::new(name));
    run(text, vec![Element::new("m:nor")], format.collect(), look)
}

/// Joins neighbouring runs that look alike.
pub(super) fn merged(elements: impl IntoIterator<Item = Element>) -> Row {
    let mut row = Row::new();
    for element in elements {
        let last = row.last_mut().filter(|last| last.name == "m:r");
        let last = last.and_then(|last| last.children.split_last_mut());
        match (last, element.children.split_last()) {
            (Some((text, own)), Some((more, other))) if element.name == "m:r" && own == other => {
                text.text += &more.text;
            }
            _ => row.push(element),
        }
    }
    row
}

fn flattened(terms: Vec<Term>) -> Row {
    merged(terms.into_iter().flat_map(Term::scripted))
}

pub(super) fn row(mut terms: Vec<Term>) -> Result<Row, Fault> {
    let infixes = terms.iter().enumerate();
    let mut infixes = infixes.filter_map(|(index, term)| match term.kind {
        Kind::Infix(name) => Some((index, name)),
        _ => None,
    });
    if let Some((index, name)) = infixes.next() {
        if infixes.next().is_some() {
            return Err(Fault::Malformed(format!("\\{name} needs braces around it")));
        }
        let below = row(terms.split_off(index + 1))?;
        terms.pop();
        let fraction = fraction(row(terms)?, below, name == "over");
        return Ok(vec![match name {
            "choose" => delimited([Some('('), None, Some(')')], vec![vec![fraction]]),
            _ => fraction,
        }]);
    }
    if terms.iter().any(|term| term.kind == Kind::Tag) {
        let cause = r"\tag belongs at the end of a line, outside any braces";
        return Err(Fault::Malformed(cause.into()));
    }
    Ok(applied(paired(primed(terms))))
}

/// Makes each prime a superscript of what it follows, as TeX and Word both do.
fn primed(terms: Vec<Term>) -> Vec<Term> {
    let mut primed = Vec::<Term>::new();
    for term in terms {
        match primed.last_mut() {
            Some(last)
                if term.kind == Kind::Sign('′')
                    && last.kind != Kind::Sign('′')
                    && !last.is_stacked
                    && (last.below.is_none() || term.below.is_none()) =>
            {
                let above = [last.above.take(), Some(term.base), term.above];
                last.above = Some(merged(above.into_iter().flatten().flatten()));
                last.below = last.below.take().or(term.below);
            }
            _ => primed.push(term),
        }
    }
    primed
}

fn paired(terms: Vec<Term>) -> Vec<Term> {
    let mut paired = Vec::<Term>::new();
    let mut open = Vec::<(usize, char)>::new();
    for mut term in terms {
        if let Kind::Sign(sign @ ('|' | '‖')) = term.kind {
            let follows_value = paired.last().is_some_and(Term::is_value);
            let is_open = open.last().is_some_and(|(_, opening)| *opening == sign);
            if is_open || !follows_value {
                let opens = !follows_value;
                term.kind = Kind::Bar { sign, opens };
            }
        }
        // A bar that found no partner must not part the brackets around it.
        if matches!(term.kind, Kind::Sign(')' | ']' | '}' | '⟩' | '⌋' | '⌉')) {
            while open.pop_if(|(_, sign)| matches!(sign, '|' | '‖')).is_some() {}
        }
        match (term.kind, open.last().copied()) {
            (Kind::Sign(sign @ ('(' | '[' | '{' | '⟨' | '⌊' | '⌈')), _)
            | (Kind::Bar { sign, opens: true }, _)
                if !term.has_scripts() =>
            {
                open.push((paired.len(), sign));
            }
            (Kind::Sign(close) | Kind::Bar { sign: close, .. }, Some((start, opening)))
                if are_partners(opening, close)
                    || (matches!(term.kind, Kind::Bar { .. }) && opening == close) =>
            {
                let content = applied(paired.split_off(start + 1));
                paired.pop();
                open.pop();
                term.base = vec![delimited([Some(opening), None, Some(close)], vec![content])];
                term.kind = Kind::Bracketed;
            }
            _ => {}
        }
        paired.push(term);
    }
    paired
}

/// Gives each operator and function what follows it.
fn applied(mut terms: Vec<Term>) -> Row {
    let count = terms.len();
    for (index, term) in terms.iter_mut().enumerate() {
        match term.kind {
            Kind::Sign('|') | Kind::Bar { sign: '|', .. } => term.make_literal(),
            Kind::Sign('+' | '−' | '±' | '∗') if index + 1 == count => term.make_literal(),
            _ => {}
        }
    }
    // The last operator is the innermost, so the row is read backwards, onto a stack.
    let mut following = Vec::<Term>::new();
    for term in terms.into_iter().rev() {
        let length = match term.kind {
            Kind::Operator(..) | Kind::Function { has_limits: true } => operand_length(&following),
            Kind::Function { .. } => argument_length(&following),
            Kind::Group if term.base.is_empty() && term.below.is_some() && term.above.is_some() => {
                usize::from(following.last().is_some_and(|next| !next.ends_operand()))
            }
            _ => {
                following.push(term);
                continue;
            }
        };
        let mut operand = following.split_off(following.len() - length);
        operand.reverse();
        following.push(apply(term, flattened(operand)));
    }
    following.reverse();
    flattened(following)
}

fn operand_length(following: &[Term]) -> usize {
    let terms = following.iter().rev();
    match following.last() {
        Some(first) if first.kind == Kind::Group && !first.has_scripts() => 1,
        _ => (terms.enumerate())
            .take_while(|(index, term)| match term.kind {
                Kind::Sign('−' | '+' | '±') => *index == 0,
                Kind::Text => *index == 0,
                Kind::Sign('.') => index + 1 < following.len(),
                _ => !term.ends_operand(),
            })
            .count(),
    }
}

fn argument_length(following: &[Term]) -> usize {
    let terms = following.iter().rev().take(operand_length(following));
    match following.last().map(|first| first.kind) {
        Some(Kind::Bracketed | Kind::Applied | Kind::Group) => 1,
        _ => (terms.enumerate())
            .take_while(|(index, term)| match term.kind {
                Kind::Applied | Kind::Sign('⋅' | '×' | '/' | '÷') => false,
                _ => *index == 0 || !term.is_space(),
            })
            .count(),
    }
}

fn apply(term: Term, operand: Row) -> Term {
    let element = match term.kind {
        Kind::Operator(sign, place) => {
            let settings = [
                Some(setting("m:chr", sign)),
                (place.or(is_integral(sign).then_some("subSup"))).map(|it| setting("m:limLoc", it)),
                term.below.is_none().then(|| setting("m:subHide", 1)),
                term.above.is_none().then(|| setting("m:supHide", 1)),
            ];
            let limits = [("m:sub", term.below), ("m:sup", term.above)];
            let limits = limits.map(|(name, limit)| match limit {
                Some(limit) => argument(name, limit),
                None => Element::new(name),
            });
            structure("m:nary", settings.into_iter().flatten(), [])
                .with_children(limits)
                .with_child(argument("m:e", operand))
        }
        _ if operand.is_empty() => return Term::new(Kind::Plain, term.scripted()),
        Kind::Group => {
            let scripts = [("m:sub", term.below), ("m:sup", term.above)];
            let scripts = scripts.map(|(name, script)| (name, script.unwrap_or_default()));
            let parts = scripts.into_iter().chain([("m:e", operand)]);
            return Term::of(structure("m:sPre", [], parts));
        }
        _ => structure(
            "m:func",
            [],
            [("m:fName", term.scripted()), ("m:e", operand)],
        ),
    };
    Term::new(Kind::Applied, vec![element])
}
