//! LaTeX to Word's equations, and back.
//!
//! `source` rewrites what pulldown-latex lacks or misreads, `events` reads its events into terms,
//! and `terms` finds each bracket's partner and each operator's operand. `writer` goes the other way.

mod events;
mod source;
mod terms;
mod writer;

use crate::error::{Code, Error, Result, excerpt};
use crate::xml::Element;

pub use writer::to_latex;

/// A page of dense mathematics is a few thousand bytes.
const LONGEST: usize = 10_000;
/// In elements, which leaves room under the limit on a part's depth.
const DEEPEST: usize = 120;

/// Why some LaTeX cannot be set.
enum Fault {
    /// A command or an environment, as it was written.
    Unsupported(String),
    Malformed(String),
    TooDeep,
}

/// An `m:oMath`, or for a display an `m:oMathPara` around it. `latex` has no delimiters.
pub fn from_latex(latex: &str, display: bool) -> Result<Element> {
    if latex.len() > LONGEST {
        return Err(Code::LimitExceeded.error(
            format!(
                "the equation `{}` is longer than {LONGEST} bytes",
                excerpt(latex.trim(), 40)
            ),
            "Split it into several equations.",
        ));
    }
    let content = events::read(latex, display).map_err(|fault| fault.error(latex))?;
    let equation = Element::new("m:oMath").with_children(content);
    if is_deeper(&equation, DEEPEST) {
        return Err(Fault::TooDeep.error(latex));
    }
    Ok(match display {
        true => Element::new("m:oMathPara").with_child(equation),
        false => equation,
    })
}

fn is_deeper(element: &Element, levels: usize) -> bool {
    levels == 0 || (element.children.iter()).any(|child| is_deeper(child, levels - 1))
}

impl Fault {
    fn error(self, latex: &str) -> Error {
        let (cause, hint) = match self {
            Fault::Unsupported(command) => (
                format!("{command} cannot be set in a Word equation"),
                "Use the commands of amsmath and amssymb, with macros written out; any sign may be typed as its Unicode character.",
            ),
            Fault::Malformed(cause) => (
                cause,
                r"Correct the LaTeX: close each {, \left and \begin, give each command its arguments, and write \$, \# and \& for those signs.",
            ),
            Fault::TooDeep => (
                "it is nested too deeply".to_owned(),
                "Split it into several equations.",
            ),
        };
        let quoted = excerpt(latex.trim(), 120);
        Code::InvalidArguments.error(format!("in the equation `{quoted}`: {cause}"), hint)
    }
}

/// LaTeX's accents, each with the combining character that Word stores for it.
const ACCENTS: [(&str, char); 15] = [
    ("hat", '\u{302}'),
    ("tilde", '\u{303}'),
    ("bar", '\u{305}'),
    ("vec", '\u{20D7}'),
    ("dot", '\u{307}'),
    ("ddot", '\u{308}'),
    ("dddot", '\u{20DB}'),
    ("acute", '\u{301}'),
    ("grave", '\u{300}'),
    ("breve", '\u{306}'),
    ("check", '\u{30C}'),
    ("mathring", '\u{30A}'),
    ("overleftarrow", '\u{20D6}'),
    ("overleftrightarrow", '\u{20E1}'),
    ("overrightharpoon", '\u{20D1}'),
];

/// What stretches over or under its content. A name that starts with `over` goes on top.
const BRACES: [(&str, char); 9] = [
    ("overbrace", '⏞'),
    ("underbrace", '⏟'),
    ("overparen", '⏜'),
    ("underparen", '⏝'),
    ("overbracket", '⎴'),
    ("underbracket", '⎵'),
    ("underleftarrow", '←'),
    ("underrightarrow", '→'),
    ("underleftrightarrow", '↔'),
];

/// Arrows that stretch under a label.
const ARROWS: [(&str, char); 8] = [
    ("xrightarrow", '→'),
    ("xleftarrow", '←'),
    ("xleftrightarrow", '↔'),
    ("xRightarrow", '⇒'),
    ("xLeftarrow", '⇐'),
    ("xLeftrightarrow", '⇔'),
    ("xmapsto", '↦'),
    ("xrightleftharpoons", '⇌'),
];

/// Each space with its width in eighteenths of an em, widest first.
const SPACES: [(&str, char, f32); 5] = [
    ("quad", '\u{2003}', 18.0),
    ("enspace", '\u{2002}', 9.0),
    (";", '\u{2005}', 5.0),
    (":", '\u{205F}', 4.0),
    (",", '\u{2009}', 3.0),
];

const FUNCTIONS: &str = "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp hom ker lg ln log sec sin sinh tan tanh";
/// The functions whose subscript goes beneath them.
const LIMITS: &str = "gcd inf lim liminf limsup max min Pr sup";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Word shows a dotted box for an empty argument, so this stands in one.
const NOTHING: char = '\u{200B}';

fn is_integral(sign: char) -> bool {
    matches!(sign, '∫'..='∳' | '⨌'..='⨜')
}

/// Whether the operand of a sum, an integral or a limit stops before this sign.
fn ends_operand(sign: char) -> bool {
    super::separates(sign)
        || matches!(sign, '←'..='⇿' | '⟵'..='⟿' | '∣' | '≔' | '≜' | '⩽' | '⩾')
        || matches!(sign, ')' | ']' | '}' | '\u{2003}')
}

/// The brackets that find their partners without `\left` and `\right`.
fn are_partners(open: char, close: char) -> bool {
    matches!(
        (open, close),
        ('(' | '[', ')' | ']') | ('{', '}') | ('⟨', '⟩') | ('⌊', '⌋') | ('⌈', '⌉')
    )
}

#[cfg(test)]
mod tests;
