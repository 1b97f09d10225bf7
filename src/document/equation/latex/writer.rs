//! An equation as LaTeX, on one line.

use std::sync::LazyLock;

use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, Storage};
use rustc_hash::FxHashMap;

use super::super::{Equation, flag, properties_name, property};
use super::{
    ACCENTS, ARROWS, BRACES, FUNCTIONS, LIMITS, NOTHING, SPACES, are_partners, ends_operand,
    is_among, is_integral,
};
use crate::document::symbols;
use crate::document::view::{Pending, View};
use crate::xml::Node;

/// The signs that are written by name. Any other is written as itself.
const NAMED: &str = "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa \
    lambda nu xi pi varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta \
    Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega aleph ell hbar nabla partial infty Re Im wp imath \
    jmath forall exists nexists neg emptyset angle triangle square top dagger ldots cdots vdots ddots \
    pm mp times div cdot circ bullet star cup cap wedge vee setminus oplus ominus otimes odot \
    leq geq neq approx equiv cong sim simeq propto ll gg leqslant geqslant prec succ preceq succeq \
    in notin ni subset supset subseteq supseteq subsetneq mid nmid parallel vdash models coloneqq \
    triangleq therefore because to leftarrow leftrightarrow Rightarrow Leftarrow Leftrightarrow \
    implies impliedby iff longrightarrow mapsto uparrow downarrow rightleftharpoons hookrightarrow \
    langle rangle lfloor rfloor lceil rceil prime backslash sum prod coprod bigcup bigcap bigvee \
    bigwedge bigoplus bigotimes bigodot biguplus bigsqcup int iint iiint oint oiint oiiint";

static NAMES: LazyLock<FxHashMap<char, String>> = LazyLock::new(|| {
    let storage = Storage::new();
    let named = NAMED.split_whitespace().filter_map(|name| {
        let command = format!("\\{name}");
        let sign = match Parser::new(&command, &storage).next()?.ok()? {
            Event::Content(Content::Relation { content, .. }) => {
                let mut buffer = [0; 8];
                let signs = content.encode_utf8_to_buf(&mut buffer);
                str::from_utf8(signs).ok()?.chars().next()?
            }
            Event::Content(
                Content::Ordinary { content, .. }
                | Content::BinaryOp { content, .. }
                | Content::LargeOp { content, .. }
                | Content::Delimiter { content, .. },
            ) => content,
            _ => return None,
        };
        Some((sign, command))
    });
    let others = [
        ('μ', r"\mu"),
        ('⊥', r"\perp"),
        ('‖', r"\|"),
        ('−', "-"),
        ('∗', "*"),
        ('\'', r"\prime"),
        ('〈', r"\langle"),
        ('〉', r"\rangle"),
        ('^', r"\text{\textasciicircum{}}"),
        ('~', r"\sim"),
        (' ', r"\ "),
        ('\u{A0}', "~"),
    ];
    let escaped = "{}%$#&_".chars().map(|sign| (sign, format!("\\{sign}")));
    let spaces = SPACES.map(|(name, space, _)| (space, format!("\\{name}")));
    let others = others.map(|(sign, latex)| (sign, latex.to_owned()));
    named.chain(others).chain(escaped).chain(spaces).collect()
});

/// The LaTeX of an `m:oMath` or an `m:oMathPara`, without delimiters. The markup view has both
/// what was inserted and what was deleted.
pub fn to_latex(node: Node, view: View) -> String {
    let is_display = node.is("m:oMathPara") || node.parent().is_some_and(|it| it.is("m:oMathPara"));
    let writer = LatexWriter {
        equation: Equation { view },
        is_display,
    };
    let mut pieces = Vec::new();
    writer.gather(node, &mut pieces);
    let lines = pieces.split(|piece| matches!(piece, Piece::Break));
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let latex = match lines[..] {
        [only] => writer.row(only),
        [] => String::new(),
        _ => writer.lines(&lines),
    };
    // Markdown takes no equation that ends in a space.
    match latex.ends_with(' ') {
        true => latex + "{}",
        false => latex,
    }
}

#[derive(Clone, Copy, PartialEq, Default)]
struct Look<'a> {
    /// The commands that set its font, outermost first.
    font: &'static [&'static str],
    is_text: bool,
    color: Option<&'a str>,
}

#[derive(Clone, Copy)]
enum Piece<'a> {
    Sign(char, Look<'a>),
    Structure(Node<'a>),
    /// Where the lines of a display line up.
    Alignment,
    Break,
}

impl Piece<'_> {
    fn is_sign(self, test: impl Fn(char) -> bool) -> bool {
        matches!(self, Piece::Sign(sign, look) if !look.is_text && test(sign))
    }
}

#[derive(Clone, Copy)]
struct LatexWriter {
    equation: Equation,
    is_display: bool,
}

impl LatexWriter {
    fn gather<'a>(self, node: Node<'a>, pieces: &mut Vec<Piece<'a>>) {
        let equation = self.equation;
        let mut push = |text: &str| {
            let run = (node.ancestors().take(3)).find(|it| matches!(it.name(), "m:r" | "w:r"));
            let signs = text.chars().filter(|sign| !is_invisible(*sign));
            pieces.extend(signs.map(|sign| Piece::Sign(sign, look(run, sign))));
        };
        match node.name() {
            "m:t" | "w:t" | "w:delText" => return push(node.text()),
            "w:sym" => return push(&symbols::of_element(node).to_string()),
            "w:tab" => return push(" "),
            "w:noBreakHyphen" => return push("-"),
            "w:br" | "w:cr" => return pieces.push(Piece::Break),
            "m:r" | "w:r" if !equation.shows_marks_in(node.child("w:rPr")) => return,
            "m:r" if flag(node, "m:aln") == Some(true) => pieces.push(Piece::Alignment),
            "m:oMath" => pieces.push(Piece::Break),
            name if name.ends_with("Pr") || name == "mc:Fallback" => return,
            _ if !equation.view.shows(Pending::default().and(node)) => return,
            "m:box" => {}
            _ if properties_name(node).is_some() && equation.is_standing(node) => {
                return pieces.push(Piece::Structure(node));
            }
            _ => {}
        }
        for child in node.children() {
            self.gather(child, pieces);
        }
    }

    fn pieces<'a>(self, argument: Option<Node<'a>>) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        if let Some(argument) = argument {
            self.gather(argument, &mut pieces);
        }
        pieces
    }

    fn part(self, node: Node, name: &str) -> String {
        self.row(&self.pieces(node.child(name)))
    }

    fn row(self, mut pieces: &[Piece]) -> String {
        let mut latex = String::new();
        while let Some(first) = pieces.first() {
            let mut length = 1;
            match *first {
                Piece::Sign(_, look) => {
                    let signs = pieces.iter().map_while(|piece| match piece {
                        Piece::Sign(sign, own) if *own == look => Some(*sign),
                        _ => None,
                    });
                    let signs: Vec<_> = signs.collect();
                    length = signs.len();
                    append(&mut latex, &signs_latex(&signs, look));
                }
                Piece::Structure(node) => {
                    append(&mut latex, &self.structure(node, pieces.get(1).copied()));
                }
                Piece::Alignment | Piece::Break => {}
            }
            pieces = &pieces[length..];
        }
        latex
    }

    fn lines(self, lines: &[&[Piece]]) -> String {
        let is_tab =
            |piece: &Piece| matches!(piece, Piece::Alignment) || piece.is_sign(|sign| sign == '&');
        let is_aligned = lines.iter().any(|line| line.iter().any(is_tab));
        let has_tags = (lines.iter().copied().flatten()).any(|it| it.is_sign(|sign| sign == '#'));
        let written = lines.iter().map(|line| {
            let mut halves = line.splitn(2, |piece| piece.is_sign(|sign| sign == '#'));
            let cells = halves.next().unwrap_or_default().split(is_tab);
            let cells: Vec<_> = cells.map(|cell| self.row(cell)).collect();
            cells.join(" &") + &halves.next().map(|it| self.tag(it)).unwrap_or_default()
        });
        let body = written.collect::<Vec<_>>().join(r" \\ ");
        match (lines.len(), is_aligned, has_tags) {
            (1, false, _) => body,
            (_, true, true) => environment("align*", &body),
            (_, true, false) => environment("aligned", &body),
            (_, false, true) => environment("gather*", &body),
            (_, false, false) => environment("gathered", &body),
        }
    }

    fn tag(self, number: &[Piece]) -> String {
        let (star, content) = match number {
            [Piece::Structure(only)] if only.is("m:d") && fences(*only) == ["(", ")"] => {
                ("", self.pieces(only.child("m:e")))
            }
            _ => ("*", number.to_vec()),
        };
        let signs = content.iter().map(|piece| match piece {
            Piece::Sign(sign, _) => Some(*sign),
            _ => None,
        });
        match signs.collect::<Option<Vec<_>>>() {
            Some(signs) => format!(r" \tag{star}{{{}}}", text_latex(&signs)),
            None => format!(r" \tag{star}{{\({}\)}}", self.row(&content)),
        }
    }

    fn structure(self, node: Node, next: Option<Piece>) -> String {
        let part = |name: &str| self.part(node, name);
        let around = |command: &str| format!("\\{command}{{{}}}", part("m:e"));
        let has = |name: &str| flag(node, name) == Some(true);
        match node.name() {
            "m:f" => match (property(node, "m:type"), part("m:num"), part("m:den")) {
                (Some("noBar"), above, below) => format!(r"{{{above}\atop {below}}}"),
                // A slash would bind only the nearest factors.
                (_, above, below) => format!(r"\frac{{{above}}}{{{below}}}"),
            },
            "m:sSub" | "m:sSup" | "m:sSubSup" => self.base(node) + &self.scripts(node),
            "m:sPre" => format!(
                "{{}}_{{{}}}^{{{}}}{{{}}}",
                part("m:sub"),
                part("m:sup"),
                part("m:e")
            ),
            "m:rad" => match part("m:deg") {
                degree if degree.is_empty() || has("m:degHide") => around("sqrt"),
                degree if degree.contains(']') => around(&format!("sqrt[{{{degree}}}]")),
                degree => around(&format!("sqrt[{degree}]")),
            },
            "m:nary" => self.large_operator(node, next),
            "m:func" => self.function(node, next),
            "m:d" => self.delimited(node),
            "m:limLow" | "m:limUpp" => {
                let (mark, command) = match node.is("m:limLow") {
                    true => ('_', "underset"),
                    false => ('^', "overset"),
                };
                match self.only(node, "m:groupChr") {
                    Some(brace) if name_in(&BRACES[..6], brace, '⏟').is_some() => {
                        format!("{}{mark}{{{}}}", part("m:e"), part("m:lim"))
                    }
                    _ => around(&format!("{command}{{{}}}", part("m:lim"))),
                }
            }
            "m:acc" => match (name_in(&ACCENTS, node, '\u{302}'), property(node, "m:chr")) {
                (Some(name), _) => around(name),
                (None, Some("\u{304}" | "¯")) => around("bar"),
                (None, other) => around(&format!("overset{{{}}}", plain(other.unwrap_or("")))),
            },
            "m:bar" if property(node, "m:pos") == Some("top") => around("overline"),
            "m:bar" => around("underline"),
            "m:groupChr" => self.grouped(node),
            "m:borderBox" => around(match (has("m:strikeBLTR"), has("m:strikeTLBR")) {
                (true, true) => "xcancel",
                (false, true) => "bcancel",
                (true, false) => "cancel",
                _ if has("m:strikeH") || has("m:strikeV") => "cancel",
                _ => "boxed",
            }),
            "m:phant" => match (flag(node, "m:show"), has("m:zeroWid"), has("m:zeroAsc")) {
                (Some(false), true, _) => around("vphantom"),
                (Some(false), _, true) => around("hphantom"),
                (Some(false), ..) => around("phantom"),
                (.., true) => around("smash"),
                _ => part("m:e"),
            },
            "m:m" => self.matrix(node, "matrix"),
            _ => {
                let lines = node.children_named("m:e");
                let lines: Vec<_> = lines.map(|line| self.pieces(Some(line))).collect();
                self.lines(&Vec::from_iter(lines.iter().map(Vec::as_slice)))
            }
        }
    }

    /// The structure of that name, if it is all that the base of `node` holds.
    fn only<'a>(self, node: Node<'a>, name: &str) -> Option<Node<'a>> {
        match self.pieces(node.child("m:e"))[..] {
            [Piece::Structure(only)] if only.is(name) => Some(only),
            _ => None,
        }
    }

    /// The base of a script, in braces unless the script would take all of it anyway.
    fn base(self, node: Node) -> String {
        let pieces = self.pieces(node.child("m:e"));
        let is_bare = match pieces[..] {
            [Piece::Structure(only)] => matches!(only.name(), "m:d" | "m:acc" | "m:bar"),
            [Piece::Sign(_, look), ..] if !look.font.is_empty() => {
                (pieces.iter()).all(|piece| matches!(piece, Piece::Sign(_, own) if *own == look))
            }
            [only] => !only.is_sign(|sign| sign.is_whitespace() || "′')]}⟩⌋⌉".contains(sign)),
            [] => false,
            _ => (pieces.iter()).all(|piece| piece.is_sign(|sign| sign.is_ascii_digit())),
        };
        match is_bare {
            true => self.row(&pieces),
            false => format!("{{{}}}", self.row(&pieces)),
        }
    }

    fn scripts(self, node: Node) -> String {
        let script = |mark: &str, name: &str, hide: &str| {
            let pieces = self.pieces(node.child(name));
            let is_prime = |piece: &Piece| piece.is_sign(|sign| matches!(sign, '′' | '\''));
            match self.row(&pieces) {
                _ if node.child(name).is_none() || flag(node, hide) == Some(true) => String::new(),
                latex if latex.is_empty() && node.is("m:nary") => latex,
                latex if latex.is_empty() => format!("{mark}{{}}"),
                _ if mark == "^" && pieces.iter().all(is_prime) => "'".repeat(pieces.len()),
                latex if latex.len() == 1 && latex != "~" => format!("{mark}{latex}"),
                latex => format!("{mark}{{{latex}}}"),
            }
        };
        script("_", "m:sub", "m:subHide") + &script("^", "m:sup", "m:supHide")
    }

    /// What an operator acts on, in braces unless it would be read back the same without them.
    fn operand(self, node: Node, next: Option<Piece>, is_function: bool) -> String {
        let pieces = self.pieces(node.child("m:e"));
        let latex = self.row(&pieces);
        let is_factor = |piece: &Piece| match *piece {
            Piece::Sign(sign, look) => {
                !look.is_text
                    && !ends_operand(sign)
                    && sign != '.'
                    && !(is_function && (sign.is_whitespace() || "⋅×/÷".contains(sign)))
            }
            Piece::Structure(inner) => match inner.name() {
                "m:nary" | "m:func" => !is_function,
                "m:d" => !is_function || pieces.len() == 1,
                name => !matches!(name, "m:groupChr" | "m:limUpp" | "m:limLow"),
            },
            _ => false,
        };
        let is_closed = next.is_none_or(|next| next.is_sign(ends_operand))
            || (is_function && self.only(node, "m:d").is_some() && !latex.contains(r"\begin"));
        let is_plain = !latex.is_empty() && !latex.starts_with('{') && pieces.iter().all(is_factor);
        match is_closed && is_plain {
            true if latex.starts_with('(') || latex.starts_with(r"\left") => latex,
            true => format!(" {latex}"),
            false => format!("{{{latex}}}"),
        }
    }

    fn large_operator(self, node: Node, next: Option<Piece>) -> String {
        let operator = property(node, "m:chr").unwrap_or("∫");
        let is_integral = operator.chars().all(is_integral);
        let scripts = self.scripts(node);
        let mut latex = plain(operator);
        if !latex.starts_with('\\') {
            latex = format!(r"\mathop{{{latex}}}");
        } else if !scripts.is_empty() {
            latex += match property(node, "m:limLoc") {
                Some("undOvr") if is_integral || !self.is_display => r"\limits",
                Some("subSup") if !is_integral => r"\nolimits",
                _ => "",
            };
        }
        latex + &scripts + &self.operand(node, next, false)
    }

    fn function(self, node: Node, next: Option<Piece>) -> String {
        let mut name = self.pieces(node.child("m:fName"));
        let (mut scripts, mut is_stacked) = (String::new(), false);
        if let [Piece::Structure(only)] = name[..] {
            is_stacked = only.is("m:limLow");
            scripts = match only.name() {
                "m:limLow" => format!("_{{{}}}", self.part(only, "m:lim")),
                "m:sSub" | "m:sSup" | "m:sSubSup" => self.scripts(only),
                _ => String::new(),
            };
            if !scripts.is_empty() {
                name = self.pieces(only.child("m:e"));
            }
        }
        let letters = name.iter().map(|piece| match piece {
            Piece::Sign(sign, _) if sign.is_alphanumeric() || " -".contains(*sign) => Some(*sign),
            _ => None,
        });
        let word = letters.collect::<Option<String>>().unwrap_or_default();
        let joined = word.replace(' ', "");
        let has_limits = is_among(LIMITS, &joined);
        let head = match (joined.is_empty(), is_stacked) {
            (true, _) => {
                return format!(
                    "{}{{{}}}",
                    self.part(node, "m:fName"),
                    self.part(node, "m:e")
                );
            }
            (_, false) if has_limits && !scripts.is_empty() => format!(r"\{joined}\nolimits"),
            _ if has_limits => format!("\\{joined}"),
            (_, false) if is_among(FUNCTIONS, &word) => format!("\\{word}"),
            (_, false) => format!(r"\operatorname{{{word}}}"),
            (_, true) => format!(r"\operatorname*{{{}}}", word.replace(' ', r"\,")),
        };
        head + &scripts + &self.operand(node, next, !has_limits && !is_stacked)
    }

    fn grouped(self, node: Node) -> String {
        let content = self.part(node, "m:e");
        let is_on_top = property(node, "m:pos") == Some("top");
        // The sign stands on the line, and the content is its label.
        let is_label = is_on_top == (property(node, "m:vertJc").unwrap_or("top") == "top");
        let sign = plain(property(node, "m:chr").unwrap_or("⏟"));
        let name = match (is_label, is_on_top) {
            (true, false) => name_in(&ARROWS, node, '⏟'),
            (false, false) => name_in(&BRACES, node, '⏟'),
            (_, true) => None,
        };
        match (
            name.or(name_in(&BRACES[..6], node, '⏟')),
            is_label,
            is_on_top,
        ) {
            (Some(name), ..) => format!("\\{name}{{{content}}}"),
            (None, true, true) => format!(r"\underset{{{content}}}{{{sign}}}"),
            (None, true, false) => format!(r"\overset{{{content}}}{{{sign}}}"),
            (None, false, true) => format!(r"\overset{{{sign}}}{{{content}}}"),
            (None, false, false) => format!(r"\underset{{{sign}}}{{{content}}}"),
        }
    }

    fn delimited(self, node: Node) -> String {
        let [open, close] = fences(node);
        let parts = node.children_named("m:e");
        let parts: Vec<_> = parts.map(|part| self.pieces(Some(part))).collect();
        if let [only] = &parts[..]
            && let [Piece::Structure(inner)] = only[..]
        {
            let columns = alignments(inner);
            let all = |side| inner.is("m:m") && columns.chars().all(|own| own == side);
            match (open, close) {
                ("(", ")") if property(inner, "m:type") == Some("noBar") => {
                    let [above, below] = ["m:num", "m:den"].map(|name| self.part(inner, name));
                    return format!(r"\binom{{{above}}}{{{below}}}");
                }
                ("{", "") if all('l') && columns.len() <= 2 => return self.matrix(inner, "cases"),
                ("(", ")") if all('c') => return self.matrix(inner, "pmatrix"),
                ("[", "]") if all('c') => return self.matrix(inner, "bmatrix"),
                ("{", "}") if all('c') => return self.matrix(inner, "Bmatrix"),
                ("|", "|") if all('c') => return self.matrix(inner, "vmatrix"),
                ("‖", "‖") if all('c') => return self.matrix(inner, "Vmatrix"),
                _ => {}
            }
        }
        let is_delimiter = |sign: &str| sign.is_empty() || "()[]{}|‖⟨⟩〈〉⌊⌋⌈⌉⟦⟧/".contains(sign);
        let between = property(node, "m:sepChr").unwrap_or("|");
        let is_flat = parts.iter().flatten().all(|piece| match *piece {
            Piece::Structure(inner) => !inner
                .descendants()
                .any(|it| matches!(it.name(), "m:f" | "m:nary" | "m:m" | "m:eqArr" | "m:limLow")),
            sign => !sign.is_sign(|sign| "()[]{}⟨⟩⌊⌋⌈⌉".contains(sign)),
        });
        let pair = open.chars().zip(close.chars()).next();
        let is_bare =
            (is_flat && parts.len() == 1 && pair.is_some_and(|(a, b)| are_partners(a, b)))
                || !(is_delimiter(open) && is_delimiter(close));
        let fence = |command: &str, sign: &str| match sign {
            _ if is_bare || !is_delimiter(sign) => plain(sign),
            "" => format!("{command}."),
            _ => format!("{command}{}", plain(sign)),
        };
        let mut latex = fence(r"\left", open);
        for (index, part) in parts.iter().enumerate() {
            if index > 0 && !between.is_empty() {
                append(&mut latex, &fence(r"\middle", between));
            }
            append(&mut latex, &self.row(part));
        }
        latex + &fence(r"\right", close)
    }

    fn matrix(self, node: Node, name: &str) -> String {
        let rows = node.children_named("m:mr").map(|row| {
            let cells = row.children_named("m:e");
            let cells: Vec<_> = cells.map(|it| self.row(&self.pieces(Some(it)))).collect();
            cells.join(" & ")
        });
        let body = rows.collect::<Vec<_>>().join(r" \\ ");
        match alignments(node) {
            columns if name == "matrix" && columns.contains(['l', 'r']) => {
                format!(r"\begin{{array}}{{{columns}}} {body} \end{{array}}")
            }
            _ => environment(name, &body),
        }
    }
}

fn environment(name: &str, body: &str) -> String {
    format!(r"\begin{{{name}}} {body} \end{{{name}}}")
}

fn fences(node: Node<'_>) -> [&str; 2] {
    [("m:begChr", "("), ("m:endChr", ")")]
        .map(|(name, usual)| property(node, name).unwrap_or(usual))
}

/// A letter for each column of a matrix.
fn alignments(matrix: Node) -> String {
    let widths = matrix.children_named("m:mr");
    let width = widths.map(|row| row.children_named("m:e").count()).max();
    let groups = matrix.find(&["m:mPr", "m:mcs"]);
    let letters = groups
        .into_iter()
        .flat_map(Node::children)
        .flat_map(|group| {
            let count = property(group, "m:count").and_then(|count| count.parse().ok());
            let letter = match property(group, "m:mcJc") {
                Some("left") => 'l',
                Some("right") => 'r',
                _ => 'c',
            };
            std::iter::repeat_n(letter, count.unwrap_or(1))
        });
    let letters = letters.chain(std::iter::repeat('c'));
    letters.take(width.unwrap_or(0)).collect()
}

fn name_in(table: &[(&'static str, char)], node: Node, usual: char) -> Option<&'static str> {
    let own = property(node, "m:chr").and_then(|own| own.chars().next());
    let found = table.iter().find(|(_, it)| *it == own.unwrap_or(usual));
    found.map(|(name, _)| *name)
}

fn is_invisible(sign: char) -> bool {
    matches!(sign, NOTHING | '\u{2061}'..='\u{2064}') || sign.is_control()
}

fn look(run: Option<Node>, sign: char) -> Look {
    let Some(run) = run else {
        return Look::default();
    };
    let format = run.descendant("w:rPr");
    let color = format.and_then(|format| format.child("w:color")?.attribute("w:val"));
    let color = color.filter(|color| {
        color.len() == 6 && color.bytes().all(|it| it.is_ascii_hexdigit()) && *color != "000000"
    });
    // A tracked change can wrap the run's properties.
    let owner = run
        .descendant("m:rPr")
        .and_then(Node::parent)
        .unwrap_or(run);
    let is_text = run.is("w:r") || flag(owner, "m:nor") == Some(true);
    let has = |name: &str| format.and_then(|format| format.flag(name)) == Some(true);
    let style = property(owner, "m:sty");
    let is_bold = matches!(style, Some("b" | "bi"));
    let font: &[&str] = match property(owner, "m:scr").filter(|_| sign.is_alphanumeric()) {
        _ if is_text => match (has("w:b"), has("w:i")) {
            (true, true) => &["textbf", "textit"],
            (true, false) => &["textbf"],
            (false, true) => &["textit"],
            (false, false) => &["text"],
        },
        Some("script") if is_bold => &["mathbfcal"],
        Some("script") => &["mathcal"],
        Some("fraktur") => &["mathfrak"],
        Some("double-struck") => &["mathbb"],
        Some("sans-serif") => &["mathsf"],
        Some("monospace") => &["mathtt"],
        _ if style == Some("bi") => &["boldsymbol"],
        _ if is_bold => &["mathbf"],
        _ if style == Some("p") && (sign.is_ascii_alphabetic() || sign.is_lowercase()) => {
            &["mathrm"]
        }
        _ => &[],
    };
    Look {
        font,
        is_text,
        color,
    }
}

/// Keeps a letter from joining the command before it.
fn append(latex: &mut String, more: &str) {
    let name = latex.trim_end_matches(|sign: char| sign.is_ascii_alphabetic());
    if name.len() < latex.len() && name.ends_with('\\') && more.starts_with(char::is_alphanumeric) {
        latex.push(' ');
    }
    *latex += more;
}

fn plain(signs: &str) -> String {
    let mut latex = String::new();
    for sign in signs.chars() {
        match NAMES.get(&sign) {
            Some(name) => append(&mut latex, name),
            None => append(&mut latex, sign.encode_utf8(&mut [0; 4])),
        }
    }
    latex
}

fn text_latex(signs: &[char]) -> String {
    let escaped = signs.iter().map(|sign| match sign {
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '{' | '}' | '%' | '$' | '#' | '&' | '_' => format!("\\{sign}"),
        _ => sign.to_string(),
    });
    escaped.collect()
}

fn signs_latex(signs: &[char], look: Look) -> String {
    let mut latex = match look.is_text {
        true => text_latex(signs),
        false => plain(&String::from_iter(signs)),
    };
    for command in look.font.iter().rev() {
        latex = format!("\\{command}{{{latex}}}");
    }
    match look.color {
        Some(color) => format!(r"\textcolor{{#{color}}}{{{latex}}}"),
        None => latex,
    }
}
