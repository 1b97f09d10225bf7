//! An equation as text in Word's linear format (UnicodeMath), such as `x=(-b±√(b^2-4ac))/(2a)`.
//!
//! Brackets or a space are added wherever a reader could otherwise take one equation for another.
//! Plain brackets and spaces stand for the format's `〖〗` and `▒`, which few readers know.

mod latex;

use crate::document::revision::is_revision;
use crate::document::symbols;
use crate::document::view::{Pending, View};
use crate::xml::Node;

pub use latex::{from_latex, to_latex};

/// A line break, and the step from one equation of a display to the next, is `\n`.
pub fn linear(node: Node, view: View) -> String {
    if view != View::Markup {
        return Equation { view }.row(node).text;
    }
    let [old, new] = [View::Original, View::Final].map(|view| linear(node, view));
    // A revision around the whole equation is the caller's to mark.
    let is_marked = || node.ancestors().any(|outer| is_revision(outer.name()));
    match (old.is_empty(), new.is_empty()) {
        _ if old == new => new,
        (false, false) => format!("{{--{old}--}}{{++{new}++}}"),
        _ if is_marked() => old + &new,
        (true, _) => format!("{{++{new}++}}"),
        (_, true) => format!("{{--{old}--}}"),
    }
}

impl Node<'_> {
    /// Whether this is an equation in a line of text, or a display of some.
    pub fn is_equation(self) -> bool {
        matches!(self.name(), "m:oMath" | "m:oMathPara")
    }

    /// Whether this is an equation with some hidden run. It is shown whole or not at all.
    pub fn is_hidden_equation(self) -> bool {
        self.is_equation()
            && self
                .descendants()
                .any(|own| own.is("w:rPr") && own.flag("w:vanish") == Some(true))
    }

    /// Whether this is an equation on a line of its own.
    pub fn is_display_equation(self) -> bool {
        self.is("m:oMathPara")
    }
}

/// The name of the properties of a fraction, a script or another structure. Anything else has none.
pub fn properties_name(structure: Node) -> Option<String> {
    const STRUCTURES: &str = "acc bar borderBox box d eqArr f func groupChr limLow limUpp m nary phant rad sPre sSub sSubSup sSup";
    let name = structure.name().strip_prefix("m:")?;
    STRUCTURES
        .split(' ')
        .any(|known| known == name)
        .then(|| format!("m:{name}Pr"))
}

/// Its LaTeX, which has no marks for changes: as it was if it is deleted or the view is the original one, and else as it will be.
pub fn shown_latex(node: Node, view: View, is_deleted: bool) -> String {
    let is_former = is_deleted || view == View::Original;
    to_latex(
        node,
        if is_former {
            View::Original
        } else {
            View::Final
        },
    )
}

/// With everything in it, inserted or deleted.
pub fn as_stored(node: Node) -> String {
    Equation { view: View::Markup }.row(node).text
}

/// Word marks each run of an equation. These are the revisions of its first run that all its runs have.
pub fn revisions_of_whole(equation: Node) -> impl Iterator<Item = Node> {
    let texts = move || equation.descendants().filter(|node| node.is("m:t"));
    let around = move |text: Node<'_>, name: &str| {
        let mut outer = text
            .ancestors()
            .take_while(|outer| outer.id() != equation.id());
        outer.any(|outer| outer.is(name))
    };
    let first = texts()
        .take(1)
        .flat_map(move |text| text.ancestors().take_while(move |outer| *outer != equation));
    first.filter(move |outer| {
        is_revision(outer.name()) && texts().all(|text| around(text, outer.name()))
    })
}

/// How firmly a term holds together beside others.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// One sign, a number, an upright word, or something that its own brackets close.
    Atom,
    /// An atom with scripts.
    Scripted,
    /// A sign or a name, then its operand.
    Prefixed,
    Fraction,
    /// Factors side by side.
    Product,
    /// Terms with an operator or a relation among them.
    Sum,
}

struct Term {
    text: String,
    shape: Shape,
}

/// What a row holds before the texts of neighbouring runs are read as one.
enum Item {
    Text { text: String, is_upright: bool },
    Structure(Term),
}

impl Term {
    fn new(shape: Shape, text: String) -> Self {
        Term { text, shape }
    }

    fn of_text(text: String, is_upright: bool) -> Self {
        let is_number = text.starts_with(|first: char| first.is_ascii_digit())
            && text.ends_with(|last: char| last.is_ascii_digit())
            && text
                .chars()
                .all(|sign| sign.is_ascii_digit() || sign == '.');
        let is_sign = text.chars().filter(|sign| !is_combining(*sign)).count() <= 1;
        let shape = if is_number || is_sign || (is_upright && is_word(&text)) {
            Shape::Atom
        } else {
            shape_of(&text)
        };
        Term { text, shape }
    }

    /// The text, in brackets unless it has one of these shapes.
    fn bare_if(self, shapes: &[Shape]) -> String {
        if shapes.contains(&self.shape) && !self.text.is_empty() {
            self.text
        } else {
            format!("({})", self.text)
        }
    }

    /// The term after `_` or `^`. Its own brackets are doubled, as `f^((n))` is not a power.
    fn script(self, mark: &str) -> String {
        match self.text.chars().next() {
            None => String::new(),
            Some('(') => format!("{mark}({})", self.text),
            Some(_) => format!("{mark}{}", self.bare_if(&[Shape::Atom])),
        }
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}

fn is_combining(sign: char) -> bool {
    matches!(sign, '\u{300}'..='\u{36F}' | '\u{20D0}'..='\u{20FF}')
}

/// Whether a sign binds more loosely than a fraction does.
fn separates(sign: char) -> bool {
    "+-−±∓=≠<>≤≥≈≡≅∼≃∝≪≫∈∉⊂⊃⊆⊇∪∩∧∨→←↔⇒⇐⇔↦,;:&\n".contains(sign)
}

/// The shape of several signs or terms in a row.
fn shape_of(text: &str) -> Shape {
    let mut depth = 0_usize;
    let mut outer_signs = 0;
    for sign in text.chars() {
        match sign {
            ')' | ']' | '}' | '⟩' if depth > 0 => depth -= 1,
            '(' | '[' | '{' | '⟨' => {
                outer_signs += usize::from(depth == 0);
                depth += 1;
            }
            _ if depth > 0 => {}
            _ if separates(sign) => return Shape::Sum,
            _ => outer_signs += 1,
        }
    }
    if outer_signs == 1 && depth == 0 {
        Shape::Atom
    } else {
        Shape::Product
    }
}

/// Sets terms side by side.
fn join(mut terms: Vec<Term>) -> Term {
    if terms.len() <= 1 {
        return terms.pop().unwrap_or(Term::new(Shape::Atom, String::new()));
    }
    let ends_term = |next: &str| {
        let mut signs = next.chars();
        match signs.next() {
            Some('.') => !signs.next().is_some_and(|sign| sign.is_ascii_digit()),
            sign => sign.is_none_or(|sign| separates(sign) || ")]}×⋅·".contains(sign)),
        }
    };
    let mut text = String::new();
    for (index, term) in terms.iter().enumerate() {
        let next = terms.get(index + 1).map_or("", |next| &next.text);
        let last = text.trim_end_matches(' ').chars().next_back();
        let stands_alone = || {
            let is_blank = !next.is_empty() && next.trim().is_empty() && index + 2 < terms.len();
            last.is_none_or(|sign| separates(sign) || "([{×⋅·".contains(sign))
                && !is_blank
                && ends_term(next.trim_start())
        };
        if term.shape == Shape::Fraction && !stands_alone() {
            text.extend(["(", &term.text, ")"]);
            continue;
        }
        let is_digit = |sign: char| sign.is_ascii_digit();
        let would_fuse = (text.ends_with(is_digit) && term.text.starts_with(is_digit))
            || (term.shape == Shape::Prefixed
                && text.ends_with(char::is_alphanumeric)
                && term.text.starts_with(char::is_alphabetic));
        if would_fuse {
            text.push(' ');
        }
        text += &term.text;
        if matches!(term.shape, Shape::Scripted | Shape::Prefixed)
            && !ends_term(next)
            && !next.starts_with(' ')
        {
            text.push(' ');
        }
    }
    Term::new(shape_of(&text), text)
}

/// The `m:val` of a structure's property. A property without one has the empty value.
fn property<'a>(structure: Node<'a>, name: &str) -> Option<&'a str> {
    let mut properties = structure
        .children()
        .take_while(|child| child.name().ends_with("Pr"));
    let found = properties.find_map(|properties| properties.child(name))?;
    Some(found.attribute("m:val").unwrap_or(""))
}

fn flag(structure: Node, name: &str) -> Option<bool> {
    property(structure, name).map(|value| !matches!(value, "0" | "false" | "off"))
}

/// A letter in the alphabet that `m:scr` names, since ℝ is not R.
fn in_alphabet(alphabet: &str, letter: char) -> char {
    // Unicode had some of these letters before it had the alphabets.
    let (first, plain, older) = match alphabet {
        "double-struck" => (0x1D538, "CHNPQRZ", "ℂℍℕℙℚℝℤ"),
        "script" => (0x1D49C, "BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ"),
        "fraktur" => (0x1D504, "CHIRZ", "ℭℌℑℜℨ"),
        _ => return letter,
    };
    let styled = match (plain.find(letter), letter) {
        (Some(index), _) => older.chars().nth(index),
        (_, 'A'..='Z') => char::from_u32(first + letter as u32 - 'A' as u32),
        (_, 'a'..='z') => char::from_u32(first + 26 + letter as u32 - 'a' as u32),
        _ => None,
    };
    styled.unwrap_or(letter)
}

#[derive(Clone, Copy)]
struct Equation {
    view: View,
}

impl Equation {
    fn row(self, node: Node) -> Term {
        let mut items = Vec::new();
        self.gather(node, &mut items);
        let terms = items.into_iter().map(|item| match item {
            Item::Text { text, is_upright } => Term::of_text(text, is_upright),
            Item::Structure(term) => term,
        });
        join(terms.collect())
    }

    fn gather(self, node: Node, items: &mut Vec<Item>) {
        match node.name() {
            "m:t" | "w:t" | "w:delText" => return push_letters(node, items),
            "w:br" | "w:cr" => return push_text("\n", false, items),
            "w:tab" => return push_text(" ", false, items),
            "w:noBreakHyphen" => return push_text("-", false, items),
            "w:sym" => return push_text(&symbols::of_element(node).to_string(), false, items),
            "m:oMathPara" => {
                let lines = node.descendants_where(|inner| {
                    !inner.is("m:oMath") && self.view.shows(Pending::default().and(inner))
                });
                let lines = lines
                    .filter(|inner| inner.is("m:oMath"))
                    .map(|line| self.row(line).text);
                let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
                let lines: Vec<_> = lines
                    .iter()
                    .map(|line| line.trim_end_matches('\n'))
                    .collect();
                return push_text(&lines.join("\n"), false, items);
            }
            "m:phant" if flag(node, "m:show") == Some(false) && self.is_standing(node) => return,
            "m:r" | "w:r" if !self.shows_marks_in(node.child("w:rPr")) => return,
            name if name.ends_with("Pr") || name == "mc:Fallback" => return,
            _ if !self.view.shows(Pending::default().and(node)) => return,
            _ => {}
        }
        // Of a structure that this view lacks, the arguments that it still has are left in a row.
        match self
            .is_standing(node)
            .then(|| self.structure(node))
            .flatten()
        {
            Some(term) => items.push(Item::Structure(term)),
            None => {
                for child in node.children() {
                    self.gather(child, items);
                }
            }
        }
    }

    fn shows_marks_in(self, properties: Option<Node>) -> bool {
        let marks = properties
            .into_iter()
            .flat_map(|found| found.descendants_where(|inner| !inner.is("w:rPrChange")));
        self.view
            .shows(marks.fold(Pending::default(), Pending::and))
    }

    /// Whether the view has a structure or an argument, whose own revision is in its `m:ctrlPr`.
    fn is_standing(self, node: Node) -> bool {
        let properties = node
            .first_child()
            .filter(|first| first.name().ends_with("Pr"));
        let own = properties.and_then(|properties| properties.child("m:ctrlPr"));
        self.shows_marks_in(own.or_else(|| node.child("m:ctrlPr")))
    }

    fn part(self, structure: Node, name: &str) -> Term {
        structure
            .child(name)
            .map_or_else(|| join(Vec::new()), |part| self.row(part))
    }

    /// A part, unless a property hides it.
    fn part_unless(self, structure: Node, name: &str, hide: &str) -> Term {
        match flag(structure, hide) {
            Some(true) => join(Vec::new()),
            _ => self.part(structure, name),
        }
    }

    fn arguments(self, structure: Node) -> Vec<String> {
        let each = structure
            .children_named("m:e")
            .map(|argument| (argument, self.row(argument).text));
        each.filter(|(argument, text)| !text.is_empty() || self.is_standing(*argument))
            .map(|(_, text)| text)
            .collect()
    }

    fn scripts(self, node: Node) -> String {
        self.part_unless(node, "m:sub", "m:subHide").script("_")
            + &self.part_unless(node, "m:sup", "m:supHide").script("^")
    }

    /// `None` for an element that only holds other things.
    fn structure(self, node: Node) -> Option<Term> {
        use Shape::*;
        let base = || self.part(node, "m:e");
        let enclosed = |sign: &str| Term::new(Atom, format!("{sign}({})", base().text));
        Some(match node.name() {
            "m:f" => self.fraction(node),
            "m:sSub" | "m:sSup" | "m:sSubSup" => {
                Term::new(Scripted, base().bare_if(&[Atom]) + &self.scripts(node))
            }
            "m:sPre" => Term::new(
                Prefixed,
                format!(
                    "({}){}",
                    self.scripts(node),
                    base().bare_if(&[Atom, Scripted])
                ),
            ),
            "m:rad" => self.radical(node),
            "m:nary" => self.nary(node),
            "m:d" => self.delimited(node),
            "m:func" => self.function(node),
            "m:limLow" => self.limit(node, "_", "┬"),
            "m:limUpp" => self.limit(node, "^", "┴"),
            "m:acc" => Term::new(
                Atom,
                base().bare_if(&[Atom]) + property(node, "m:chr").unwrap_or("\u{302}"),
            ),
            "m:bar" if property(node, "m:pos") == Some("top") => enclosed("¯"),
            "m:bar" => enclosed("▁"),
            "m:groupChr" => match (
                property(node, "m:chr").unwrap_or("⏟"),
                property(node, "m:pos"),
            ) {
                (brace @ ("⏟" | "⏞" | "⏝" | "⏜" | "⎵" | "⎴"), _) => enclosed(brace),
                (arrow, Some("top")) => {
                    Term::new(Scripted, format!("{arrow}{}", base().script("┬")))
                }
                (arrow, _) => Term::new(Scripted, format!("{arrow}{}", base().script("┴"))),
            },
            "m:borderBox" => enclosed(box_sign(node)),
            "m:m" => {
                let rows = node.children_named("m:mr").map(|row| self.arguments(row));
                let rows: Vec<_> = rows
                    .filter(|cells| !cells.is_empty())
                    .map(|cells| cells.join("&"))
                    .collect();
                Term::new(Atom, format!("■({})", rows.join("@")))
            }
            "m:eqArr" => Term::new(Atom, format!("█({})", self.arguments(node).join("@"))),
            _ => return None,
        })
    }

    fn fraction(self, node: Node) -> Term {
        let bar = if property(node, "m:type") == Some("noBar") {
            '¦'
        } else {
            '/'
        };
        let above = self
            .part(node, "m:num")
            .bare_if(&[Shape::Atom, Shape::Scripted]);
        let below = self
            .part(node, "m:den")
            .bare_if(&[Shape::Atom, Shape::Scripted]);
        Term::new(Shape::Fraction, format!("{above}{bar}{below}"))
    }

    fn radical(self, node: Node) -> Term {
        let radicand = self.part(node, "m:e");
        let text = match self.part_unless(node, "m:deg", "m:degHide").text.as_str() {
            "" => format!("√{}", radicand.bare_if(&[Shape::Atom])),
            "3" => format!("∛{}", radicand.bare_if(&[Shape::Atom])),
            "4" => format!("∜{}", radicand.bare_if(&[Shape::Atom])),
            degree => format!("√({degree}&{})", radicand.text),
        };
        Term::new(Shape::Prefixed, text)
    }

    fn nary(self, node: Node) -> Term {
        let sign = property(node, "m:chr").unwrap_or("∫");
        let operand = match self.part(node, "m:e") {
            Term { text, .. } if text.is_empty() => text,
            Term {
                text,
                shape: Shape::Sum,
            } => format!(" ({text})"),
            Term { text, .. } => format!(" {text}"),
        };
        Term::new(
            Shape::Prefixed,
            format!("{sign}{}{operand}", self.scripts(node)),
        )
    }

    fn delimited(self, node: Node) -> Term {
        let inner = self
            .arguments(node)
            .join(property(node, "m:sepChr").unwrap_or("│"));
        let open = property(node, "m:begChr").unwrap_or("(");
        let close = property(node, "m:endChr").unwrap_or(")");
        let text = match (open, close) {
            ("", "") => return Term::of_text(inner, false),
            ("", _) => format!("├{inner}{close}"),
            (_, "") => format!("{open}{inner}┤"),
            _ => format!("{open}{inner}{close}"),
        };
        Term::new(Shape::Atom, text)
    }

    fn function(self, node: Node) -> Term {
        let name = self.part(node, "m:fName");
        let argument =
            self.part(node, "m:e")
                .bare_if(&[Shape::Atom, Shape::Scripted, Shape::Prefixed]);
        let gap = if name.shape == Shape::Atom && argument.starts_with('(') {
            ""
        } else {
            " "
        };
        Term::new(Shape::Prefixed, format!("{}{gap}{argument}", name.text))
    }

    /// A limit on a word such as `lim` reads as a script. On anything else it has a sign of its own.
    fn limit(self, node: Node, script: &str, stacked: &str) -> Term {
        let base = self.part(node, "m:e");
        let limit = self.part(node, "m:lim");
        let text = if is_word(&base.text) && base.text.chars().count() > 1 {
            base.text + &limit.script(script)
        } else {
            base.bare_if(&[Shape::Atom]) + &limit.script(stacked)
        };
        Term::new(Shape::Scripted, text)
    }
}

/// A box that strikes its content out must not read as one that stresses it.
fn box_sign(node: Node) -> &'static str {
    let has = |name: &str| flag(node, name) == Some(true);
    match (has("m:strikeBLTR"), has("m:strikeTLBR")) {
        (true, true) => "╳",
        (true, false) => "╱",
        (false, true) => "╲",
        _ if has("m:strikeH") || has("m:strikeV") => "╳",
        _ => "▭",
    }
}

/// Adds a text element, with a backslash before each sign that would read as structure.
fn push_letters(node: Node, items: &mut Vec<Item>) {
    let run = node.ancestors().take(3).find(|outer| outer.is("m:r"));
    let alphabet = run.and_then(|run| property(run, "m:scr")).unwrap_or("");
    let is_upright = run.is_none_or(|run| {
        flag(run, "m:nor") == Some(true) || matches!(property(run, "m:sty"), Some("p" | "b"))
    }) || node.ancestors().take(5).any(|outer| outer.is("m:fName"));
    let is_in_matrix = node.text().contains('&') && node.ancestor("m:m").is_some();
    let mut text = String::new();
    for letter in node.text().chars() {
        if matches!(letter, '^' | '_' | '¦' | '@' | '\\') || (letter == '&' && is_in_matrix) {
            text.push('\\');
        }
        text.push(in_alphabet(alphabet, letter));
    }
    push_text(&text, is_upright, items);
}

fn push_text(more: &str, upright: bool, items: &mut Vec<Item>) {
    match items.last_mut() {
        _ if more.is_empty() => {}
        Some(Item::Text { text, is_upright }) => {
            *text += more;
            *is_upright &= upright;
        }
        _ => items.push(Item::Text {
            text: more.into(),
            is_upright: upright,
        }),
    }
}

#[cfg(test)]
mod tests;
