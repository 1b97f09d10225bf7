//! LaTeX as people write it, rewritten as LaTeX that pulldown-latex reads without loss.
//!
//! What its events cannot say becomes a numbered note: `\text{3}` stands for the fourth, and a
//! command with one argument becomes `\overset{\text{3}}`, so that the parser still finds the argument.

use super::{ACCENTS, ARROWS, BRACES, FUNCTIONS, Fault, LIMITS, is_among};

#[derive(Clone)]
pub(super) enum Note {
    Text(String, Emphasis),
    /// A command whose argument is what this note is set over.
    Command(&'static str),
    /// `\over`, `\atop` or `\choose`.
    Infix(&'static str),
    Middle,
    Space,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Emphasis {
    pub bold: bool,
    pub italic: bool,
}

const WRAPPERS: &str =
    "overline underline boxed cancel bcancel xcancel phantom hphantom vphantom smash pmod pod";

const SYNONYMS: &[(&str, &str)] = &[
    ("widehat", r"\hat"),
    ("widetilde", r"\tilde"),
    ("widecheck", r"\check"),
    ("overrightarrow", r"\vec"),
    ("wideparen", r"\overparen"),
    ("underbar", r"\underline"),
    ("bm", r"\boldsymbol"),
    ("pmb", r"\boldsymbol"),
    ("bold", r"\mathbf"),
    ("mathscr", r"\mathcal"),
    ("mathds", r"\mathbb"),
    ("mathbbm", r"\mathbb"),
    ("Bbb", r"\mathbb"),
    ("R", r"\mathbb{R}"),
    ("N", r"\mathbb{N}"),
    ("Z", r"\mathbb{Z}"),
    ("Q", r"\mathbb{Q}"),
    ("C", r"\mathbb{C}"),
    ("argmax", r"\operatorname*{arg max}"),
    ("argmin", r"\operatorname*{arg min}"),
    ("bmod", r"\;\mathrm{mod}\;"),
    ("mod", r"\quad\mathrm{mod}\;"),
    ("newline", r"\\"),
    ("|", r"\Vert"),
    ("surd", "√"),
    ("varnothing", "∅"),
    ("ast", "∗"),
    ("mu", "μ"),
    ("perp", "⊥"),
    ("AA", "Å"),
    ("textdegree", "°"),
    // These set no ink.
    ("nonumber", ""),
    ("notag", ""),
    ("allowbreak", ""),
    ("nobreak", ""),
    ("relax", ""),
    ("displaystyle", ""),
    ("textstyle", ""),
    ("mathord", ""),
    ("mathbin", ""),
    ("mathrel", ""),
    ("mathpunct", ""),
    ("mathinner", ""),
    ("mathclap", ""),
];

/// The parser would expand these without bound, or drop their arguments.
const REFUSED: &str = "def let futurelet newcommand renewcommand providecommand sideset colorbox fcolorbox hline hdashline char";

const DEEPEST_REWRITE: usize = 32;

#[derive(Default)]
pub(super) struct Source {
    pub latex: String,
    pub notes: Vec<Note>,
    /// Open braces and environments.
    depth: usize,
    rewrites: usize,
    has_lines: bool,
}

impl Source {
    pub fn of(latex: &str) -> Result<Self, Fault> {
        let mut source = Source::default();
        source.math(latex)?;
        if source.has_lines {
            source.latex = format!(r"\begin{{aligned}}{}\end{{aligned}}", source.latex);
        }
        Ok(source)
    }

    fn push(&mut self, token: &str) {
        // White space is dropped, since the parser does not pass over it everywhere that TeX does.
        let name = self
            .latex
            .trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let ends_in_command = name.len() < self.latex.len() && name.ends_with('\\');
        if ends_in_command && token.starts_with(char::is_alphabetic) {
            self.latex.push(' ');
        }
        self.latex += token;
    }

    fn note(&mut self, note: Note) {
        self.push(&format!(r"\text{{{}}}", self.notes.len()));
        self.notes.push(note);
    }

    fn wrapper(&mut self, name: &'static str) {
        self.push(r"\overset");
        self.note(Note::Command(name));
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.rewrites += 1;
        if self.rewrites > DEEPEST_REWRITE {
            return Err(Fault::TooDeep);
        }
        read(self)?;
        self.rewrites -= 1;
        Ok(())
    }

    fn group(&mut self, content: &str) -> Result<(), Fault> {
        self.math(&format!("{{{content}}}"))
    }

    fn math(&mut self, mut rest: &str) -> Result<(), Fault> {
        self.nested(|source| {
            while let Some(token) = token(&mut rest) {
                match token {
                    "\\" => return Err(Fault::Malformed("it ends in a backslash".into())),
                    _ if token.starts_with('\\') => source.command(&token[1..], &mut rest)?,
                    // After a number, or with no line to end it, a comment is far less likely than a percentage.
                    "%" => match rest.split_once('\n') {
                        Some((_, next)) if !source.latex.ends_with(char::is_numeric) => rest = next,
                        _ => source.push(r"\%"),
                    },
                    // The parser counts brackets, even in braces, to find the end of a root's degree.
                    "[" => source.push(r"\lbrack"),
                    "]" => source.push(r"\rbrack"),
                    _ if token.trim_ascii().is_empty() => {}
                    _ if token.trim().is_empty() => source.push("~"),
                    _ => {
                        source.depth += usize::from(token == "{");
                        source.depth = source.depth.saturating_sub(usize::from(token == "}"));
                        source.has_lines |= token == "&" && source.depth == 0;
                        source.push(token);
                    }
                }
            }
            Ok(())
        })
    }

    fn command(&mut self, name: &str, rest: &mut &str) -> Result<(), Fault> {
        let marks = ACCENTS.iter().chain(&BRACES).map(|(known, _)| *known);
        if let Some(name) = marks.chain(WRAPPERS.split(' ')).find(|it| *it == name) {
            self.wrapper(name);
            return Ok(());
        }
        if let Some((name, _)) = ARROWS.iter().find(|(known, _)| *known == name) {
            return self.arrow(name, rest);
        }
        match name {
            _ if is_among(REFUSED, name) => return Err(Fault::Unsupported(format!("\\{name}"))),
            _ if name.trim().is_empty() => self.note(Note::Space),
            "fbox" => {
                self.wrapper("boxed");
                self.command("text", rest)?;
            }
            _ if text_emphasis(name, Emphasis::default()).is_some() => {
                let emphasis = text_emphasis(name, Emphasis::default()).unwrap_or_default();
                self.push(r"\mathnormal{");
                self.text(argument(name, rest)?, emphasis)?;
                self.push("}");
            }
            "tag" => {
                let is_bare = star(rest);
                self.wrapper(if is_bare { "tag*" } else { "tag" });
                self.command("text", rest)?;
            }
            "label" => drop(argument(name, rest)?),
            "operatorname" | "mathop" => {
                let has_limits = star(rest) || name == "mathop";
                let content = argument(name, rest)?;
                match function_name(content) {
                    Some(word) if has_limits => {
                        self.push(&format!(r"\operatorname{{{word}}}"));
                        if !rest.trim_start().starts_with(r"\limits") {
                            self.push(r"\limits");
                        }
                    }
                    Some(word) => self.push(&format!(r"\operatorname{{{word}}}")),
                    None => {
                        *rest = rest.trim_start().trim_start_matches(r"\limits");
                        self.wrapper(if has_limits { "mathop" } else { "mathord" });
                        self.group(content)?;
                    }
                }
            }
            "sqrt" => {
                self.push(r"\sqrt");
                if let Some(degree) = optional_argument(rest) {
                    self.push("[");
                    self.group(degree)?;
                    self.push("]");
                }
            }
            "over" => self.note(Note::Infix("over")),
            "atop" => self.note(Note::Infix("atop")),
            "choose" => self.note(Note::Infix("choose")),
            "middle" => self.note(Note::Middle),
            "dots" => {
                let next = token(&mut rest.trim_start()).unwrap_or_default();
                let operators = r"+ - = < > \times \cdot \le \leq \ge \geq \cup \cap \to";
                self.push(if is_among(operators, next) {
                    "⋯"
                } else {
                    "…"
                });
            }
            "hspace" => {
                star(rest);
                self.push(r"\hspace");
            }
            "begin" | "end" => self.environment(name, rest)?,
            "\\" => {
                self.has_lines |= self.depth == 0;
                self.push(r"\\");
                // Word spaces the lines itself. After white space, a bracket starts the next line.
                if rest.starts_with('[') {
                    optional_argument(rest);
                }
            }
            _ => match SYNONYMS.iter().find(|(known, _)| *known == name) {
                Some((_, meaning)) => self.math(meaning)?,
                None => self.push(&format!("\\{name}")),
            },
        }
        Ok(())
    }

    fn arrow(&mut self, name: &'static str, rest: &mut &str) -> Result<(), Fault> {
        let below = optional_argument(rest);
        if let Some(below) = below {
            self.push(r"\underset");
            self.group(below)?;
        }
        self.push("{");
        self.wrapper(name);
        self.group(argument(name, rest)?)?;
        self.push("}");
        Ok(())
    }

    fn environment(&mut self, command: &str, rest: &mut &str) -> Result<(), Fault> {
        let begins = command == "begin";
        let written = argument(command, rest)?.trim();
        let name = match written.trim_end_matches('*') {
            "align" | "flalign" | "split" | "eqnarray" | "equation" | "displaymath" => "aligned",
            "multline" | "gather" => "gathered",
            "alignat" => "alignedat",
            "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "vmatrix" | "Vmatrix" => written,
            name @ ("aligned" | "alignedat" | "gathered" | "array" | "subarray" | "smallmatrix"
            | "cases" | "dcases" | "rcases") => name,
            _ => return Err(Fault::Unsupported(format!(r"\begin{{{written}}}"))),
        };
        self.depth = (self.depth + usize::from(begins)).saturating_sub(usize::from(!begins));
        self.push(&format!("\\{command}{{{name}}}"));
        if let Some(side) = (begins && name.ends_with('*'))
            .then(|| optional_argument(rest))
            .flatten()
        {
            self.push(&format!("[{side}]"));
        }
        if begins && name == "alignedat" && argument(name, rest).is_ok() {
            // The count only bounds the columns, and a large one overflows in the parser.
            self.push("{999}");
        }
        Ok(())
    }

    fn text(&mut self, mut rest: &str, emphasis: Emphasis) -> Result<(), Fault> {
        self.nested(|source| {
            let mut words = String::new();
            let flush = |source: &mut Self, words: &mut String| {
                source.note(Note::Text(std::mem::take(words), emphasis));
            };
            while let Some(token) = token(&mut rest) {
                let name = token.strip_prefix('\\');
                if let Some(inner) = name.and_then(|name| text_emphasis(name, emphasis)) {
                    flush(source, &mut words);
                    source.text(argument("text", &mut rest)?, inner)?;
                    continue;
                }
                if token.len() > 2 && name.is_some() {
                    rest = rest.trim_ascii_start();
                }
                match token {
                    "$" | r"\(" => {
                        let end = if token == "$" { "$" } else { r"\)" };
                        let unclosed =
                            || Fault::Malformed(format!(r"{token} is not closed in \text"));
                        let (inner, after) = rest.split_once(end).ok_or_else(unclosed)?;
                        flush(source, &mut words);
                        source.group(inner)?;
                        rest = after;
                    }
                    "{" | "}" => {}
                    "~" => words.push('\u{A0}'),
                    r"\ " | r"\," | r"\;" | r"\:" | "\n" | "\r" | "\t" => words.push(' '),
                    r"\quad" => words.push('\u{2003}'),
                    r"\textbackslash" => words.push('\\'),
                    r"\textasciitilde" => words.push('~'),
                    r"\textasciicircum" => words.push('^'),
                    r"\textdollar" => words.push('$'),
                    r"\ldots" | r"\dots" => words.push('…'),
                    r"\%" | r"\&" | r"\$" | r"\#" | r"\_" | r"\{" | r"\}" => words += &token[1..],
                    // A sign such as `\mu` is a slip that TeX forgives too.
                    _ if token.len() > 2 && name.is_some() => {
                        flush(source, &mut words);
                        source.math(&format!(r"\mathrm{{{token}}}"))?;
                    }
                    _ if name.is_some() => {
                        return Err(Fault::Unsupported(format!(r"{token} inside \text")));
                    }
                    _ => words += token,
                }
            }
            flush(source, &mut words);
            Ok(())
        })
    }
}

/// `None` for a command that does not set text.
fn text_emphasis(name: &str, around: Emphasis) -> Option<Emphasis> {
    match name {
        "text" | "mbox" | "hbox" | "textrm" | "textnormal" | "textup" | "textsf" | "texttt"
        | "textsc" => Some(around),
        "textbf" => Some(Emphasis {
            bold: true,
            ..around
        }),
        "textit" | "textsl" | "emph" => Some(Emphasis {
            italic: true,
            ..around
        }),
        _ => None,
    }
}

/// The word in `\operatorname`, unless it holds more than a word.
fn function_name(mut rest: &str) -> Option<String> {
    let mut word = String::new();
    while let Some(token) = token(&mut rest) {
        match token.strip_prefix('\\') {
            Some("," | ";" | ":" | " ") => word.push(' '),
            Some("mathrm" | "rm" | "text" | "!") => {}
            Some(name) if is_among(FUNCTIONS, name) || is_among(LIMITS, name) => {
                word.extend([" ", name, " "]);
            }
            None if matches!(token, "{" | "}") => {}
            None if !"^_$#&%~".contains(token) => word += token,
            _ => return None,
        }
    }
    let word = word.split_whitespace().collect::<Vec<_>>().join(" ");
    (!word.is_empty()).then_some(word)
}

/// The next character or command.
pub(super) fn token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut length = rest.chars().next()?.len_utf8();
    if let Some(name) = rest.strip_prefix('\\') {
        let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
        length += letters.max(name.chars().next().map_or(0, char::len_utf8));
    }
    let token;
    (token, *rest) = rest.split_at(length);
    Some(token)
}

fn star(rest: &mut &str) -> bool {
    let after = rest.trim_start().strip_prefix('*');
    *rest = after.unwrap_or(rest);
    after.is_some()
}

/// What comes before `end`, outside any braces.
fn until<'a>(end: &str, rest: &mut &'a str) -> Option<&'a str> {
    let (all, mut depth) = (*rest, 0);
    loop {
        match token(rest)? {
            token if token == end && depth == 0 => return Some(&all[..all.len() - rest.len() - 1]),
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
    }
}

fn argument<'a>(command: &str, rest: &mut &'a str) -> Result<&'a str, Fault> {
    *rest = rest.trim_start();
    let found = match token(rest) {
        Some("{") => until("}", rest),
        other => other,
    };
    found.ok_or_else(|| Fault::Malformed(format!("\\{command} lacks its argument, or a }}")))
}

fn optional_argument<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let mut after = rest.trim_start().strip_prefix('[')?;
    let found = until("]", &mut after)?;
    *rest = after;
    Some(found)
}
