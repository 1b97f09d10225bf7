//! The events of pulldown-latex, read into terms.

use std::error::Error as _;
use std::iter::Peekable;

use pulldown_latex::event::{
    ArrayColumn, ColumnAlignment, Content, DelimiterType, Dimension, DimensionUnit,
    EnvironmentFlow, Event, Grouping, ScriptPosition, ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, ParserError, Storage};
use unicode_normalization::UnicodeNormalization;

use super::source::{Emphasis, Note, Source, token};
use super::terms::{
    Kind, Look, Row, Term, argument, delimited, fraction, merged, row, setting, sign, structure,
    text, word,
};
use super::{ACCENTS, ARROWS, BRACES, DEEPEST, Fault, SPACES, is_integral};
use crate::xml::Element;

/// The most columns that Word gives a matrix.
const MOST_COLUMNS: usize = 64;
const MOST_ROWS: usize = 255;

/// The content of an `m:oMath`.
pub(super) fn read(latex: &str, is_display: bool) -> Result<Row, Fault> {
    let source = Source::of(latex)?;
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(&source.latex, &storage).collect();
    let events = events.map_err(|error| explain(&error, &source.latex))?;
    let mut reader = EventReader {
        events: events.into_iter().peekable(),
        notes: &source.notes,
        is_display,
        depth: 0,
    };
    let terms = reader.terms(Look::default())?;
    let content = reader.lines(vec![vec![terms]])?;
    match content.is_empty() {
        true => Err(Fault::Malformed("it is empty".into())),
        false => Ok(content),
    }
}

/// The parser does not name the command that it lacks, so each is tried alone.
fn explain(error: &ParserError, mut latex: &str) -> Fault {
    let cause = |error: &ParserError| error.source().map(ToString::to_string).unwrap_or_default();
    let is_unknown = |error: &ParserError| cause(error).starts_with("unknown primitive");
    let storage = Storage::new();
    let unknown = std::iter::from_fn(|| token(&mut latex))
        .filter(|token| token.starts_with('\\') && !token.ends_with("limits"))
        .find(
            |token| matches!(Parser::new(token, &storage).next(), Some(Err(it)) if is_unknown(&it)),
        );
    match unknown {
        Some(command) => Fault::Unsupported(command.to_owned()),
        None if is_unknown(error) => Fault::Malformed(r"\limits must follow an operator".into()),
        None => Fault::Malformed(cause(error)),
    }
}

/// The rows of an environment, each a list of cells.
type Grid = Vec<Vec<Vec<Term>>>;

struct EventReader<'a> {
    events: Peekable<std::vec::IntoIter<Event<'a>>>,
    notes: &'a [Note],
    is_display: bool,
    depth: usize,
}

impl EventReader<'_> {
    /// Up to the end of the group or the cell.
    fn terms(&mut self, mut look: Look) -> Result<Vec<Term>, Fault> {
        let mut terms = Vec::new();
        loop {
            match self.events.peek() {
                None | Some(Event::End | Event::EnvironmentFlow(_)) => return Ok(terms),
                Some(Event::StateChange(change)) => {
                    match change {
                        StateChange::Font(font) => look.font = *font,
                        StateChange::Color(change) => look.color = Some(change.color),
                        StateChange::Style(_) => {}
                    }
                    self.events.next();
                }
                Some(Event::Space { width, .. }) => {
                    let spaces = spaces(*width).into_iter();
                    terms.extend(spaces.map(|it| Term::new(Kind::Sign(it), vec![sign(it, look)])));
                    self.events.next();
                }
                Some(_) => terms.push(self.term(look)?),
            }
        }
    }

    fn argument(&mut self, look: Look) -> Result<Row, Fault> {
        row(vec![self.term(look)?])
    }

    fn term(&mut self, look: Look) -> Result<Term, Fault> {
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Fault::TooDeep);
        }
        let term = match self.events.next() {
            Some(Event::Content(content)) => self.content(content, look),
            Some(Event::Begin(grouping)) => self.group(grouping, look)?,
            Some(Event::Visual(visual)) => self.visual(visual, look)?,
            Some(Event::Script { ty, position }) => self.scripts(ty, position, look)?,
            Some(Event::Space { width, .. }) => {
                let spaces = spaces(width).into_iter().map(|space| sign(space, look));
                Term::new(Kind::Plain, spaces.collect())
            }
            _ => return Err(Fault::Malformed("a command lacks its argument".into())),
        };
        self.depth -= 1;
        Ok(term)
    }

    fn note(&self, number: &str) -> Option<&Note> {
        self.notes.get(number.parse::<usize>().ok()?)
    }

    fn content(&self, content: Content, look: Look) -> Term {
        let single = |character| match character {
            // In an array of equations, Word reads these as tabs unless they are ordinary text.
            '&' | '#' => Term::of(text(&String::from(character), Emphasis::default(), look)),
            _ => Term::new(Kind::Sign(character), vec![sign(character, look)]),
        };
        let several = |signs: &str| merged(signs.chars().map(|character| sign(character, look)));
        match content {
            Content::Text(number) => match self.note(number) {
                Some(Note::Text(words, _)) if words.is_empty() => Term::new(Kind::Text, Vec::new()),
                Some(Note::Text(words, emphasis)) => {
                    Term::new(Kind::Text, vec![text(words, *emphasis, look)])
                }
                Some(Note::Infix(name)) => Term::new(Kind::Infix(name), Vec::new()),
                Some(Note::Middle) => Term::new(Kind::Middle, Vec::new()),
                Some(Note::Space) => single(' '),
                Some(Note::Command(_)) | None => single('\u{A0}'),
            },
            Content::Number(digits) => Term::new(Kind::Plain, several(digits)),
            Content::Function(name) => Term::new(
                Kind::Function {
                    has_limits: super::is_among(super::LIMITS, &name.replace(' ', "")),
                },
                vec![word(name, look)],
            ),
            Content::LargeOp { content, .. } => {
                let place = (self.is_display && !is_integral(content)).then_some("undOvr");
                Term::new(Kind::Operator(content, place), Vec::new())
            }
            Content::Relation { content, .. } => {
                let mut buffer = [0; 8];
                let signs = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut buffer));
                let first = signs.chars().next().unwrap_or_default();
                Term::new(Kind::Sign(first), several(&signs))
            }
            Content::Delimiter {
                content: bar @ ('|' | '‖'),
                ty: side @ (DelimiterType::Open | DelimiterType::Close),
                ..
            } => {
                let opens = side == DelimiterType::Open;
                Term::new(Kind::Bar { sign: bar, opens }, vec![sign(bar, look)])
            }
            Content::Ordinary { content, .. }
            | Content::BinaryOp { content, .. }
            | Content::Delimiter { content, .. }
            | Content::Punctuation(content) => single(content),
        }
    }

    fn visual(&mut self, visual: Visual, look: Look) -> Result<Term, Fault> {
        let first = self.term(look)?;
        if let (Visual::Negation, Kind::Sign(plain)) = (visual, first.kind) {
            let negated: Vec<_> = [plain, '\u{338}'].into_iter().nfc().collect();
            let signs = negated.iter().map(|character| sign(*character, look));
            return Ok(Term::new(Kind::Sign(negated[0]), merged(signs)));
        }
        let first = row(vec![first])?;
        Ok(Term::of(match visual {
            Visual::SquareRoot => structure("m:rad", [setting("m:degHide", 1)], [])
                .with_child(Element::new("m:deg"))
                .with_child(argument("m:e", first)),
            Visual::Root => {
                let degree = self.argument(look)?;
                structure("m:rad", [], [("m:deg", degree), ("m:e", first)])
            }
            Visual::Fraction(bar) => {
                let has_bar = bar.is_none_or(|bar| bar.value != 0.0);
                fraction(first, self.argument(look)?, has_bar)
            }
            Visual::Negation => return Ok(self.wrapped("cancel", first, look)),
        }))
    }

    fn scripts(
        &mut self,
        sides: ScriptType,
        position: ScriptPosition,
        look: Look,
    ) -> Result<Term, Fault> {
        let mut term = self.term(look)?;
        if let Some(Event::Content(Content::Text(number))) = self.events.peek().cloned()
            && let Some(&Note::Command(name)) = self.note(number)
            && position == ScriptPosition::AboveBelow
        {
            self.events.next();
            return Ok(self.wrapped(name, row(vec![term])?, look));
        }
        if term.has_scripts() {
            term = Term::new(Kind::Plain, row(vec![term])?);
        }
        if sides != ScriptType::Superscript {
            term.below = Some(self.argument(look)?);
        }
        if sides != ScriptType::Subscript {
            term.above = Some(self.argument(look)?);
        }
        term.is_stacked = position != ScriptPosition::Right || term.kind == Kind::Stacking;
        match (&mut term.kind, position) {
            (Kind::Operator(_, place), ScriptPosition::AboveBelow) => *place = Some("undOvr"),
            (Kind::Operator(_, place), ScriptPosition::Right) => *place = Some("subSup"),
            (Kind::Function { has_limits }, _) => *has_limits |= term.is_stacked,
            (Kind::Infix(_) | Kind::Middle | Kind::Tag, _) => {
                return Err(Fault::Malformed("a script has no base".into()));
            }
            _ => {}
        }
        Ok(term)
    }

    /// What a command with one argument makes of it.
    fn wrapped(&self, name: &str, content: Row, look: Look) -> Term {
        let character = |table: &[(&str, char)]| {
            let found = table.iter().find(|(known, _)| *known == name);
            found.map(|(_, character)| setting("m:chr", character))
        };
        let on = |names: &[&'static str]| Vec::from_iter(names.iter().map(|it| setting(it, 1)));
        let hidden = |names| [vec![setting("m:show", 0)], on(names)].concat();
        let struck = |names| {
            let sides = on(&["m:hideTop", "m:hideBot", "m:hideLeft", "m:hideRight"]);
            [sides, on(names)].concat()
        };
        let on_top = || [setting("m:pos", "top"), setting("m:vertJc", "bot")];
        let (kind, element, settings) = if let Some(accent) = character(&ACCENTS) {
            (Kind::Plain, "m:acc", vec![accent])
        } else if let Some(arrow) = character(&ARROWS) {
            let settings = vec![arrow, setting("m:vertJc", "bot")];
            (Kind::Sign('→'), "m:groupChr", settings)
        } else if let Some(brace) = character(&BRACES) {
            let place = name.starts_with("over").then(on_top).into_iter().flatten();
            let settings = [brace].into_iter().chain(place).collect();
            (Kind::Stacking, "m:groupChr", settings)
        } else {
            let (element, settings) = match name {
                "overline" => ("m:bar", vec![setting("m:pos", "top")]),
                "underline" => ("m:bar", vec![setting("m:pos", "bot")]),
                "boxed" => ("m:borderBox", Vec::new()),
                "cancel" => ("m:borderBox", struck(&["m:strikeBLTR"])),
                "bcancel" => ("m:borderBox", struck(&["m:strikeTLBR"])),
                "xcancel" => ("m:borderBox", struck(&["m:strikeBLTR", "m:strikeTLBR"])),
                "phantom" => ("m:phant", hidden(&[])),
                "hphantom" => ("m:phant", hidden(&["m:zeroAsc", "m:zeroDesc"])),
                "vphantom" => ("m:phant", hidden(&["m:zeroWid"])),
                "smash" => ("m:phant", on(&["m:zeroAsc", "m:zeroDesc"])),
                "mathop" => return Term::new(Kind::Stacking, content),
                "tag*" => return Term::new(Kind::Tag, content),
                "tag" => return Term::new(Kind::Tag, vec![parenthesised(content)]),
                "pmod" | "pod" => {
                    let label = [word("mod", look), sign('\u{2005}', look)];
                    let label = label.into_iter().filter(|_| name == "pmod");
                    let modulus = parenthesised(merged(label.chain(content)));
                    let row = vec![sign('\u{2003}', look), modulus];
                    return Term::new(Kind::Sign('\u{2003}'), row);
                }
                _ => return Term::new(Kind::Plain, content),
            };
            (Kind::Plain, element, settings)
        };
        Term::new(kind, vec![structure(element, settings, [("m:e", content)])])
    }

    fn group(&mut self, grouping: Grouping, look: Look) -> Result<Term, Fault> {
        // A font command makes a group too, which is not one that the writer chose.
        let is_written = !matches!(self.events.peek(), Some(Event::StateChange(_)));
        let mut grid = self.grid(look)?;
        let mut only_cell = || grid.pop().and_then(|mut row| row.pop()).unwrap_or_default();
        let columns = match grouping {
            Grouping::Normal => {
                let terms = only_cell();
                let kind = match terms.first().map(|first| first.kind) {
                    Some(Kind::Text) => Kind::Text,
                    // What `\overset` labels is still a relation.
                    Some(sign @ Kind::Sign('=' | '≈' | '∼' | '≤' | '≥' | '←'..='⇿'))
                        if terms.len() == 1 =>
                    {
                        sign
                    }
                    _ if is_written => Kind::Group,
                    _ => Kind::Plain,
                };
                return Ok(Term::new(kind, row(terms)?));
            }
            Grouping::LeftRight(open, close) => return fenced(open, only_cell(), close),
            Grouping::Cases { left } => {
                let signs = [left.then_some('{'), None, (!left).then_some('}')];
                let cases = matrix(cells(grid)?, &[ColumnAlignment::Left]);
                return Ok(Term::of(delimited(signs, vec![vec![cases]])));
            }
            Grouping::Array(columns) => return array(cells(grid)?, &columns).map(Term::of),
            Grouping::Matrix { alignment } => [alignment],
            _ => return Ok(Term::new(Kind::Plain, self.lines(grid)?)),
        };
        Ok(Term::of(matrix(cells(grid)?, &columns)))
    }

    fn grid(&mut self, look: Look) -> Result<Grid, Fault> {
        let mut grid = Grid::new();
        let mut cells = Vec::new();
        loop {
            cells.push(self.terms(look)?);
            match self.events.next() {
                Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) => {}
                Some(Event::EnvironmentFlow(_)) => grid.push(std::mem::take(&mut cells)),
                _ => break,
            }
        }
        // A `\\` at the very end starts no row.
        if grid.is_empty() || cells.len() > 1 || !cells[0].is_empty() {
            grid.push(cells);
        }
        Ok(grid)
    }

    /// Lines of equations. In Word's array, `&` aligns them and `#` sends a number to the margin.
    fn lines(&self, grid: Grid) -> Result<Row, Fault> {
        let tab = |character| sign(character, Look::default());
        let is_alone = grid.len() == 1;
        let mut has_numbers = false;
        let mut lines = Vec::new();
        for cells in grid {
            let (mut line, mut tags) = (Row::new(), Vec::new());
            for (index, mut terms) in cells.into_iter().enumerate() {
                tags.extend(terms.extract_if(.., |term| term.kind == Kind::Tag));
                line.extend((index > 0 && !is_alone).then(|| tab('&')));
                line.extend(row(terms)?);
            }
            for tag in tags {
                has_numbers |= self.is_display;
                match self.is_display {
                    true => line.push(tab('#')),
                    false => line.extend([tab('\u{2003}'), tab('\u{2003}')]),
                }
                line.extend(tag.base);
            }
            lines.push(("m:e", merged(line)));
        }
        if is_alone && !has_numbers {
            return Ok(lines.remove(0).1);
        }
        let settings = has_numbers.then(|| setting("m:maxDist", 1));
        Ok(vec![structure("m:eqArr", settings, lines)])
    }
}

fn parenthesised(content: Row) -> Element {
    delimited([Some('('), None, Some(')')], vec![content])
}

/// What is between `\left` and `\right`. Word has one sign for all of a pair's `\middle`s.
fn fenced(open: Option<char>, terms: Vec<Term>, close: Option<char>) -> Result<Term, Fault> {
    let (mut parts, mut part, mut between) = (Vec::new(), Vec::new(), None);
    let mut follows_middle = false;
    for term in terms {
        let is_separator = std::mem::replace(&mut follows_middle, term.kind == Kind::Middle);
        match term.kind {
            Kind::Sign(sign) | Kind::Bar { sign, .. }
                if is_separator && !term.has_scripts() && *between.get_or_insert(sign) == sign =>
            {
                parts.push(row(std::mem::take(&mut part))?);
            }
            Kind::Middle => {}
            _ => part.push(term),
        }
    }
    parts.push(row(part)?);
    let element = delimited([open, between, close], parts);
    Ok(Term::new(Kind::Bracketed, vec![element]))
}

/// The cells of a matrix, with each row as long as the longest.
fn cells(grid: Grid) -> Result<Vec<Vec<Row>>, Fault> {
    let width = grid.iter().map(Vec::len).max().unwrap_or(1);
    if width > MOST_COLUMNS || grid.len() > MOST_ROWS {
        let size = format!("a matrix of more than {MOST_ROWS} rows or {MOST_COLUMNS} columns");
        return Err(Fault::Unsupported(size));
    }
    let padded = |mut cells: Vec<Vec<Term>>| {
        cells.resize_with(width, Vec::new);
        cells.into_iter().map(row).collect()
    };
    grid.into_iter().map(padded).collect()
}

/// The alignments repeat for as many columns as there are.
fn matrix(rows: Vec<Vec<Row>>, alignments: &[ColumnAlignment]) -> Element {
    let alignments = alignments.iter().cycle().take(rows[0].len());
    let columns = alignments.map(|alignment| {
        let side = match alignment {
            ColumnAlignment::Left => "left",
            ColumnAlignment::Center => "center",
            ColumnAlignment::Right => "right",
        };
        structure("m:mc", [setting("m:count", 1), setting("m:mcJc", side)], [])
    });
    let columns = Element::new("m:mcs").with_children(columns);
    let rows = rows.into_iter().map(|cells| {
        Element::new("m:mr").with_children(cells.into_iter().map(|cell| argument("m:e", cell)))
    });
    structure("m:m", [columns], []).with_children(rows)
}

/// Word draws no lines in a matrix, so one with upright lines is several, with bars between them.
fn array(mut rows: Vec<Vec<Row>>, columns: &[ArrayColumn]) -> Result<Element, Fault> {
    let is_line = |column: &ArrayColumn| matches!(column, ArrayColumn::Separator(_));
    let mut parts = Vec::new();
    for part in columns.split(is_line) {
        let alignments = part.iter().filter_map(|column| match column {
            ArrayColumn::Column(alignment) => Some(*alignment),
            ArrayColumn::Separator(_) => None,
        });
        let alignments: Vec<_> = alignments.collect();
        let width = alignments.len().min(rows[0].len());
        if width > 0 {
            let cells = rows.iter_mut().map(|cells| cells.drain(..width).collect());
            parts.push(vec![matrix(cells.collect(), &alignments)]);
        }
    }
    let bar = |column: Option<&ArrayColumn>| column.is_some_and(is_line).then_some('|');
    let between = (parts.len() > 1).then_some('|');
    match [bar(columns.first()), between, bar(columns.last())] {
        [None, None, None] => (parts.pop().and_then(|mut only| only.pop()))
            .ok_or_else(|| Fault::Malformed("an array has no columns".into())),
        signs => Ok(delimited(signs, parts)),
    }
}

/// The spaces that come nearest to a width. Word has none that moves back.
fn spaces(width: Option<Dimension>) -> Vec<char> {
    let Some(Dimension { value, unit }) = width else {
        return Vec::new();
    };
    let ems = match unit {
        DimensionUnit::Em => 1.0,
        DimensionUnit::Mu => 1.0 / 18.0,
        DimensionUnit::Ex => 0.43,
        DimensionUnit::In => 7.2,
        DimensionUnit::Cm => 2.84,
        DimensionUnit::Mm => 0.284,
        DimensionUnit::Pc | DimensionUnit::Cc => 1.2,
        DimensionUnit::Pt | DimensionUnit::Bp | DimensionUnit::Dd => 0.1,
        DimensionUnit::Sp => 0.0,
    };
    let mut left = (18.0 * (value * ems).min(40.0)).round();
    let mut spaces = Vec::new();
    for (_, space, width) in SPACES {
        while left >= width {
            spaces.push(space);
            left -= width;
        }
    }
    spaces
}
