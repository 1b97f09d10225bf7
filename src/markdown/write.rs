//! Pieces as the Markdown of one paragraph, which reads back as the same text.

use super::{Atom, Change, Holder, Mark, Marks, Piece, extent};

/// Where the words will stand.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    /// By themselves, where no block can start.
    Words,
    Paragraph,
    Heading,
    Cell,
}

/// It parts a delimiter from a neighbour that would make it plain text.
const NOTHING: &str = "<!---->";

/// Signs are escaped only where they would be read as syntax, so that `[Name]` and `$5` stay easy to read.
pub fn write(pieces: &[Piece], setting: Setting) -> String {
    let may_be_syntax = |piece: &Piece| {
        is_doubtful(piece.text())
            || matches!(piece.atom, Atom::Equation { .. })
            || piece.marks.has(Mark::Bold) && piece.marks.has(Mark::Italic)
    };
    let text = match pieces.iter().any(may_be_syntax) {
        false => Writer::run(pieces, setting, Escaping::None),
        true => {
            let wanted = meaning(pieces);
            let mut tries = [Escaping::None, Escaping::Signs]
                .into_iter()
                .map(|own| Writer::run(pieces, setting, own));
            let faithful = tries
                .find(|text| meaning(&super::words(text, &mut Default::default()).0) == wanted);
            faithful.unwrap_or_else(|| Writer::run(pieces, setting, Escaping::All))
        }
    };
    match setting {
        Setting::Words => text,
        Setting::Paragraph => starting_no_block(text.trim()),
        // Signs that end a heading are taken for part of its markup.
        Setting::Heading if text.trim_end().ends_with(" #") => {
            format!("{}\\#", text.trim().trim_end_matches('#'))
        }
        Setting::Heading => text.trim().to_owned(),
        Setting::Cell => text.trim().replace('|', "\\|"),
    }
}

/// Each character that stays, or a stand-in for a thing, with the marks that Markdown can give it.
pub(super) fn meaning(pieces: &[Piece]) -> Vec<(char, Marks)> {
    let mut all = Vec::new();
    for piece in pieces
        .iter()
        .filter(|piece| piece.change != Some(Change::Deleted))
    {
        let on_space = piece.marks.iter().fold(piece.marks, |marks, mark| {
            marks.with(mark, !mark.is_delimited())
        });
        match &piece.atom {
            Atom::Text(text) => all.extend(text.chars().map(|own| match own {
                '\n' | '\u{C}' => (own, Marks::default()),
                _ => (
                    own,
                    if own.is_whitespace() {
                        on_space
                    } else {
                        piece.marks
                    },
                ),
            })),
            // A holder whose content is deleted is not there.
            Atom::Close if all.pop_if(|(last, _)| *last == '\u{1}').is_some() => {}
            Atom::Close => all.push(('\u{2}', Marks::default())),
            Atom::Open(_) => all.push(('\u{1}', Marks::default())),
            _ => all.push(('\0', Marks::default())),
        }
    }
    all
}

#[derive(Clone, Copy, PartialEq)]
enum Escaping {
    None,
    /// All but brackets, which are common, and which a backslash would make an equation's.
    Signs,
    All,
}

fn is_doubtful(text: &str) -> bool {
    text.contains(['*', '_', '[', ']', '&', '$', '\\', '~', '`', '{'])
        || text.ends_with('!')
        || text.contains("++}")
        || text.contains("--}")
}

fn starting_no_block(text: &str) -> String {
    let digits = text.len()
        - text
            .trim_start_matches(|own: char| own.is_ascii_digit())
            .len();
    let (number, rest) = text.split_at(digits);
    let is_marker = |signs: &[char]| {
        rest.strip_prefix(signs)
            .is_some_and(|after| after.is_empty() || after.starts_with([' ', '\t']))
    };
    let is_rule = || rest.len() > 2 && rest.chars().all(|own| "-_*= \t".contains(own));
    let is_definition = || {
        rest.starts_with('[')
            && rest
                .split_once(']')
                .is_some_and(|(_, after)| after.starts_with(':'))
    };
    let starts_block = match digits {
        0 => {
            rest.starts_with(['#', '>'])
                || is_marker(&['-', '+', '*'])
                || is_rule()
                || rest.starts_with("~~~")
                || rest.starts_with("```") && !rest[3..].contains('`')
        }
        _ => is_marker(&['.', ')']),
    };
    match (starts_block, digits == 0 && is_definition()) {
        (true, _) => format!("{number}\\{rest}"),
        (_, true) => rest.replacen("]:", "]\\:", 1),
        _ => text.to_owned(),
    }
}

enum Token {
    Text(String),
    /// A run of `*` or `~`, and whether it opens.
    Delimiter(&'static str, bool),
}

struct Writer {
    tokens: Vec<Token>,
    escaping: Escaping,
    setting: Setting,
}

/// A piece, or a holder with all that is in it.
struct Unit<'p> {
    pieces: &'p [Piece],
    /// What all of its content has.
    marks: Marks,
    change: Option<Change>,
}

fn units(mut pieces: &[Piece]) -> Vec<Unit<'_>> {
    let mut units = Vec::new();
    while let Some(own) = pieces
        .split_off(..extent(pieces))
        .filter(|own| !own.is_empty())
    {
        let content = || {
            own.iter()
                .filter(|piece| !matches!(piece.atom, Atom::Open(_) | Atom::Close))
        };
        let change = content()
            .map(|piece| piece.change)
            .reduce(|one, other| one.filter(|_| one == other));
        let marks = content()
            .map(|piece| piece.marks)
            .reduce(Marks::shared_with);
        units.push(Unit {
            pieces: own,
            marks: marks.unwrap_or_default(),
            change: change.flatten(),
        });
    }
    units
}

fn destination(url: &str) -> String {
    let escaped = url
        .replace('\\', "\\\\")
        .replace('<', "\\<")
        .replace('>', "\\>")
        .replace('\n', "%0A")
        .replace('\r', "%0D");
    // An entity in an address would be decoded.
    let escaped = if url.contains(';') {
        escaped.replace('&', "\\&")
    } else {
        escaped
    };
    match url.is_empty()
        || url.contains(|own: char| own == ' ' || own.is_control() || "()".contains(own))
    {
        true => format!("<{escaped}>"),
        false => escaped,
    }
}

impl Writer {
    fn run(pieces: &[Piece], setting: Setting, escaping: Escaping) -> String {
        let mut writer = Writer {
            tokens: Vec::new(),
            escaping,
            setting,
        };
        writer.changes(pieces, Marks::default(), None);
        writer.finish()
    }

    fn raw(&mut self, text: &str) {
        match self.tokens.last_mut() {
            _ if text.is_empty() => {}
            Some(Token::Text(last)) => *last += text,
            _ => self.tokens.push(Token::Text(text.to_owned())),
        }
    }

    /// `outer` and `around` are the marks and the change that are open already.
    fn changes(&mut self, pieces: &[Piece], outer: Marks, around: Option<Change>) {
        for alike in units(pieces).chunk_by(|one, next| one.change == next.change) {
            let [open, close] = match alike[0].change.filter(|_| around.is_none()) {
                Some(Change::Inserted) => ["{++", "++}"],
                Some(Change::Deleted) => ["{--", "--}"],
                None => [""; 2],
            };
            self.raw(open);
            self.marked(alike, outer);
            self.raw(close);
        }
    }

    fn marked(&mut self, units: &[Unit], outer: Marks) {
        let mut open: Vec<Mark> = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            let first = &unit.pieces[0];
            let lacking = open.iter().position(|mark| !unit.marks.has(*mark));
            self.close(open.split_off(lacking.unwrap_or(open.len())));
            let is_code = first.marks.has(Mark::Code);
            let words = if is_code {
                first.text()
            } else {
                first.text().trim_start()
            };
            let space = &first.text()[..first.text().len() - words.len()];
            let mut new: Vec<Mark> = unit
                .marks
                .without(outer)
                .iter()
                .filter(|mark| *mark != Mark::Code && !open.contains(mark))
                .collect();
            // What lasts longest is outermost, but a space at the start goes inside tags and outside delimiters.
            let lasts = |mark: Mark| {
                units[index..]
                    .iter()
                    .take_while(|own| own.marks.has(mark))
                    .count()
            };
            new.sort_by_cached_key(|mark| {
                (
                    !space.is_empty() && mark.is_delimited(),
                    std::cmp::Reverse(lasts(*mark)),
                )
            });
            let mut space = Some(space);
            for mark in new {
                if !mark.is_delimited() {
                    self.raw(self.tags(mark)[0]);
                } else if words.is_empty() && matches!(first.atom, Atom::Text(_)) {
                    continue;
                } else {
                    self.text(space.take().unwrap_or(""));
                    self.tokens.push(Token::Delimiter(self.tags(mark)[0], true));
                }
                open.push(mark);
            }
            self.text(space.unwrap_or(""));
            match &first.atom {
                Atom::Text(_) if is_code => self.code(words),
                Atom::Text(_) => self.text(words),
                _ => self.thing(
                    unit,
                    open.iter().fold(outer, |all, mark| all.with(*mark, true)),
                ),
            }
        }
        self.close(open);
    }

    fn close(&mut self, marks: Vec<Mark>) {
        for mark in marks.into_iter().rev() {
            if !mark.is_delimited() {
                self.raw(self.tags(mark)[1]);
                continue;
            }
            let mut space = String::new();
            if let Some(Token::Text(last)) = self.tokens.last_mut() {
                space = last.split_off(last.trim_end().len());
            }
            self.tokens
                .pop_if(|last| matches!(last, Token::Text(text) if text.is_empty()));
            self.tokens
                .push(Token::Delimiter(self.tags(mark)[1], false));
            self.raw(&space);
        }
    }

    fn thing(&mut self, unit: &Unit, open: Marks) {
        match &unit.pieces[0].atom {
            Atom::Equation { latex, is_display } => {
                let latex = match self.setting {
                    Setting::Cell => latex.replace("\\|", "\\Vert ").replace('|', "\\vert "),
                    _ => latex.clone(),
                };
                let latex = latex.trim().replace('\n', " ");
                let dollars = if *is_display { "$$" } else { "$" };
                let written = format!("{dollars}{latex}{dollars}");
                // Beside a digit, or where it looks like a price, only brackets say that it is an equation.
                let [open, close] = if *is_display {
                    [r"\[ ", r" \]"]
                } else {
                    [r"\(", r"\)"]
                };
                self.raw(&if self.escaping == Escaping::All {
                    [open, &latex, close].concat()
                } else {
                    written
                });
            }
            Atom::Note(label) => self.raw(&format!("[^{label}]")),
            Atom::Picture {
                description,
                source,
                ..
            } => {
                self.raw("![");
                let outer = std::mem::replace(&mut self.escaping, Escaping::All);
                self.text(&description.replace(char::is_control, " "));
                self.escaping = outer;
                self.raw(&format!("]({})", destination(source)));
            }
            Atom::Open(holder) => {
                let [start, end] = match holder {
                    Holder::Link(url) => ["[".to_owned(), format!("]({})", destination(url))],
                    Holder::Field(token) => [format!("<field {token}>"), "</field>".to_owned()],
                    Holder::Control(token) => {
                        [format!("<control {token}>"), "</control>".to_owned()]
                    }
                };
                self.raw(&start);
                self.changes(
                    unit.pieces.get(1..unit.pieces.len() - 1).unwrap_or(&[]),
                    open,
                    unit.change,
                );
                self.raw(&end);
            }
            Atom::Text(_) | Atom::Close => {}
        }
    }

    fn code(&mut self, code: &str) {
        for line in code.split_inclusive(['\n', '\u{C}']) {
            let words = line.trim_end_matches(['\n', '\u{C}']);
            let fence = "`".repeat(
                1 + words
                    .split(|own| own != '`')
                    .map(str::len)
                    .max()
                    .unwrap_or(0),
            );
            let pad = if fence.len() > 1
                || words.starts_with(' ') && words.ends_with(' ') && !words.trim().is_empty()
            {
                " "
            } else {
                ""
            };
            if !words.is_empty() {
                let touches =
                    matches!(self.tokens.last(), Some(Token::Text(last)) if last.ends_with('`'));
                self.raw(
                    &[
                        if touches { NOTHING } else { "" },
                        &fence,
                        pad,
                        words,
                        pad,
                        &fence,
                    ]
                    .concat(),
                );
            }
            self.text(&line[words.len()..]);
        }
    }

    fn text(&mut self, text: &str) {
        let mut escaped = String::with_capacity(text.len());
        for (offset, character) in text.char_indices() {
            let rest = || &text[offset + 1..];
            match character {
                '\n' => escaped += "<br>",
                '\r' | '\u{C}' => escaped += &format!("&#{};", character as u32),
                // Other readers would take it for HTML.
                '<' if !rest().starts_with(|own: char| {
                    own.is_whitespace() || own.is_ascii_digit() || own == '='
                }) =>
                {
                    escaped += "\\<"
                }
                '[' if self.escaping == Escaping::All => escaped += "&#91;",
                ']' | '{' | '}' | '!' if self.escaping == Escaping::All => {
                    escaped.extend(['\\', character])
                }
                '*' | '_' | '&' | '$' | '\\' | '~' | '`' if self.escaping != Escaping::None => {
                    escaped.extend(['\\', character])
                }
                _ => escaped.push(character),
            }
        }
        self.raw(&escaped);
    }

    /// A delimiter with punctuation inside it counts only with a space or punctuation outside.
    fn finish(self) -> String {
        let is_wordlike = |own: char| {
            !own.is_whitespace()
                && !own.is_ascii_punctuation()
                && !"“”‘’«»–—…。，、；：（）".contains(own)
        };
        let (mut out, mut tokens) = (String::new(), self.tokens.into_iter().peekable());
        while let Some(token) = tokens.next() {
            let (mut run, opens) = match token {
                Token::Text(text) => {
                    out += &text;
                    continue;
                }
                Token::Delimiter(run, opens) => (run.to_owned(), opens),
            };
            while let Some(Token::Delimiter(more, _)) =
                tokens.next_if(|next| matches!(next, Token::Delimiter(_, own) if *own == opens))
            {
                run += more;
            }
            let previous = out.chars().next_back().unwrap_or(' ');
            let next = match tokens.peek() {
                Some(Token::Text(text)) => text.chars().next().unwrap_or(' '),
                Some(Token::Delimiter(..)) => '*',
                None => ' ',
            };
            let (inside, outside) = if opens {
                (next, previous)
            } else {
                (previous, next)
            };
            let is_mixed = run.contains('*') && run.contains('~') || run.contains('_');
            let is_stuck = is_wordlike(outside)
                && (!inside.is_alphanumeric() || is_mixed || run.len() > 2)
                || !opens && matches!(tokens.peek(), Some(Token::Delimiter(..)));
            let gap = if is_stuck { NOTHING } else { "" };
            out.extend(if opens { [gap, &run] } else { [&run, gap] });
        }
        out
    }

    fn tags(&self, mark: Mark) -> [&'static str; 2] {
        match mark {
            Mark::Bold => ["**"; 2],
            // A star inside stars may close them.
            Mark::Italic if self.escaping == Escaping::All => ["_"; 2],
            Mark::Italic => ["*"; 2],
            Mark::Strike => ["~~"; 2],
            Mark::Underline => ["<u>", "</u>"],
            Mark::Superscript => ["<sup>", "</sup>"],
            Mark::Subscript => ["<sub>", "</sub>"],
            Mark::Code => [""; 2],
        }
    }
}
