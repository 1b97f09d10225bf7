//! A field's code, parsed once (§17.16.1): its name, its arguments and its switches.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// For each kind of field, the letters of its switches that stand alone and of those that take an argument.
#[rustfmt::skip]
const SWITCHES: &[(&str, &str, &str)] = &[
    ("ADDRESSBLOCK", "d", "cefl"),
    ("GREETINGLINE", "", "efl"),
    ("AUTONUM", "", "s"), ("AUTONUMLGL", "e", "s"),
    ("CREATEDATE", "hs", ""), ("DATE", "hls", ""), ("PRINTDATE", "hs", ""), ("SAVEDATE", "hs", ""),
    ("HYPERLINK", "hmn", "lot"),
    ("MERGEFIELD", "mv", "bf"),
    ("NOTEREF", "fhp", ""), ("PAGEREF", "hp", ""), ("REF", "fhnprtw", "d"),
    ("SEQ", "chn", "rs"),
    ("STYLEREF", "lnprstw", ""),
    ("SYMBOL", "ahju", "fs"),
    ("TC", "n", "fl"), ("TOC", "huwxz", "abcdflnopst"),
];

/// Every field that Word has. Any other name is taken for a bookmark's.
const NAMES: &str = "= ADDIN ADDRESSBLOCK ADVANCE ASK AUTHOR AUTONUM AUTONUMLGL AUTONUMOUT AUTOTEXT AUTOTEXTLIST \
    BARCODE BIBLIOGRAPHY BIDIOUTLINE CITATION COMMENTS COMPARE CONTROL CREATEDATE DATA DATABASE DATE DDE DDEAUTO \
    DISPLAYBARCODE DOCPROPERTY DOCVARIABLE EDITTIME EMBED EQ FILENAME FILESIZE FILLIN FORMCHECKBOX FORMDROPDOWN \
    FORMTEXT GLOSSARY GOTOBUTTON GREETINGLINE HTMLCONTROL HYPERLINK IF IMPORT INCLUDE INCLUDEPICTURE INCLUDETEXT \
    INDEX INFO KEYWORDS LASTSAVEDBY LINK LISTNUM MACROBUTTON MERGEBARCODE MERGEFIELD MERGEREC MERGESEQ NEXT NEXTIF \
    NOTEREF NUMCHARS NUMPAGES NUMWORDS PAGE PAGEREF PRINT PRINTDATE PRIVATE QUOTE RD REF REVNUM SAVEDATE SECTION \
    SECTIONPAGES SEQ SET SHAPE SKIPIF STYLEREF SUBJECT SUBSCRIBER SYMBOL TA TC TEMPLATE TIME TITLE TOA TOC \
    USERADDRESS USERINITIALS USERNAME XE";

/// `name` is in capitals.
pub fn is_field_name(name: &str) -> bool {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| NAMES.split(' ').collect());
    KNOWN.contains(name)
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Code {
    /// In capitals. A formula's is `=`.
    pub name: String,
    /// Without their quotes and escapes. A formula has one: its expression. The second of a
    /// comparison is its operator.
    pub arguments: Vec<String>,
    /// The positions of a comparison's arguments that were in quotes, which elsewhere mean nothing.
    quoted: Vec<usize>,
    /// Each letter in lower case, with its argument, which is empty if it has none.
    switches: Vec<(char, String)>,
    /// The first switch that this kind of field is not known to have.
    pub unknown_switch: Option<char>,
}

enum Token {
    /// With whether it was in quotes.
    Word(String, bool),
    Switch(char),
}

fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”')
}

fn tokens(code: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::new(), code.chars().peekable());
    while let Some(first) = rest.next() {
        if first.is_whitespace() {
            continue;
        }
        if first == '\\' && rest.peek() != Some(&'\\') {
            let letter = rest.next().filter(|letter| !letter.is_whitespace());
            tokens.extend(letter.map(|letter| Token::Switch(letter.to_ascii_lowercase())));
            continue;
        }
        let mut word = String::new();
        if is_quote(first) {
            // Curly quotes are text between straight ones.
            let closes = |next: char| next == '"' || first != '"' && is_quote(next);
            while let Some(next) = rest.next().filter(|next| !closes(*next)) {
                let escaped = rest.next_if(|after| next == '\\' && matches!(after, '\\' | '"'));
                word.push(escaped.unwrap_or(next));
            }
        } else {
            let mut next = Some(first);
            while let Some(character) = next {
                word.push(character);
                rest.next_if(|after| character == '\\' && *after == '\\');
                // A switch may touch the word before it.
                let mut ahead = rest.clone();
                let is_switch = ahead.next() == Some('\\') && ahead.next() != Some('\\');
                next =
                    rest.next_if(|after| !after.is_whitespace() && !is_quote(*after) && !is_switch);
            }
        }
        tokens.push(Token::Word(word, is_quote(first)));
    }
    tokens
}

/// Text as one argument of a code.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl Code {
    pub fn parse(text: &str) -> Self {
        let mut code = Code::default();
        let mut text = text.trim_start();
        if let Some(formula) = text.strip_prefix('=') {
            let end = formula.find('\\').unwrap_or(formula.len());
            code.name = "=".into();
            code.arguments.push(formula[..end].trim().to_owned());
            text = &formula[end..];
        }
        let mut tokens = tokens(text).into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                Token::Word(word, _) if code.name.is_empty() => code.name = word.to_uppercase(),
                Token::Word(word, is_quoted) if matches!(&*code.name, "IF" | "COMPARE") => {
                    code.push_compared(word, is_quoted)
                }
                Token::Word(word, _) => code.arguments.push(word),
                Token::Switch(letter) => {
                    let known = SWITCHES.iter().find(|known| known.0 == code.name);
                    let (_, alone, with_argument) = known.unwrap_or(&("", "", ""));
                    let takes_one = "*#@".contains(letter) || with_argument.contains(letter);
                    if !takes_one && letter != '!' && !alone.contains(letter) {
                        code.unknown_switch.get_or_insert(letter);
                    }
                    let argument =
                        match tokens.next_if(|next| takes_one && matches!(next, Token::Word(..))) {
                            Some(Token::Word(word, _)) => word,
                            _ => String::new(),
                        };
                    code.switches.push((letter, argument));
                }
            }
        }
        code
    }

    /// The operator of a comparison may touch its operands.
    fn push_compared(&mut self, word: String, is_quoted: bool) {
        const SIGNS: [char; 3] = ['=', '<', '>'];
        let start = word
            .find(SIGNS)
            .filter(|_| !is_quoted && self.arguments.len() < 2);
        let Some((left, rest)) = start.map(|start| word.split_at(start)) else {
            self.quoted
                .extend(is_quoted.then_some(self.arguments.len()));
            return self.arguments.push(word);
        };
        let right = rest.trim_start_matches(SIGNS);
        let parts = [left, &rest[..rest.len() - right.len()], right].into_iter();
        self.arguments
            .extend(parts.filter(|part| !part.is_empty()).map(str::to_owned));
    }

    pub fn is_quoted(&self, argument: usize) -> bool {
        self.quoted.contains(&argument)
    }

    /// Its arguments, then those of its switches.
    pub fn words_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let switches = self.switches.iter_mut().map(|(_, argument)| argument);
        self.arguments.iter_mut().chain(switches)
    }

    /// The first argument, such as a bookmark's name.
    pub fn subject(&self) -> &str {
        self.arguments.first().map_or("", String::as_str)
    }

    /// The argument of each use of a switch, which is named by its letter.
    pub fn switches(&self, letter: char) -> impl Iterator<Item = &str> {
        let uses = self.switches.iter().filter(move |own| own.0 == letter);
        uses.map(|(_, argument)| argument.as_str())
    }

    pub fn switch(&self, letter: char) -> Option<&str> {
        self.switches(letter).next()
    }

    pub fn has(&self, letter: char) -> bool {
        self.switch(letter).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_escapes_make_one_argument() {
        let code = Code::parse(r#" hyperlink "C:\\a b\\c.docx" \o "the \"Fee\" “page”" \L x"#);
        assert_eq!(
            (&*code.name, code.subject()),
            ("HYPERLINK", r"C:\a b\c.docx")
        );
        assert_eq!(code.switch('o'), Some("the \"Fee\" “page”"));
        assert_eq!((code.switch('l'), code.unknown_switch), (Some("x"), None));
        assert_eq!(
            Code::parse(&format!("X {}", quoted(r#"a\"b"#))).subject(),
            r#"a\"b"#
        );
    }

    #[test]
    fn switches_may_touch_their_neighbours() {
        let code = Code::parse(r"REF _Ref1\r\h \*MERGEFORMAT \* Upper");
        assert!(code.subject() == "_Ref1" && code.has('r') && code.has('h'));
        assert_eq!(Vec::from_iter(code.switches('*')), ["MERGEFORMAT", "Upper"]);
    }

    #[test]
    fn a_formula_is_one_argument_and_a_strange_switch_is_named() {
        let code = Code::parse(r#"=2 * (3+1) \# "0.0""#);
        assert_eq!(
            (code.subject(), code.switch('#')),
            ("2 * (3+1)", Some("0.0"))
        );
        assert_eq!(Code::parse(r"REF a \q").unknown_switch, Some('q'));
    }
}
