//! Numbers as a spreadsheet's format codes write them (§18.8.31).

use jiff::civil::{Date, date};
use jiff::{SignedDuration, Span};

use crate::document::field::{exact, picture};
use crate::document::numerals::Language;

/// The longest code that Excel takes.
const LONGEST_CODE: usize = 255;

#[derive(Clone, PartialEq)]
enum Token {
    Literal(String),
    Sign(char),
    General,
}

/// The parts for positive numbers, negative ones and zero. Colours and conditions are left out.
fn sections(code: &str) -> Vec<Vec<Token>> {
    let (mut sections, mut section) = (Vec::new(), Vec::new());
    let mut signs = code.chars().take(LONGEST_CODE);
    while let Some(sign) = signs.next() {
        let mut until = |end| signs.by_ref().take_while(|it| *it != end).collect();
        let token = match sign {
            ';' => {
                sections.push(std::mem::take(&mut section));
                continue;
            }
            '"' => Token::Literal(until('"')),
            '[' => {
                let inside: String = until(']');
                let currency = inside.strip_prefix('$').and_then(|it| it.split('-').next());
                Token::Literal(currency.unwrap_or("").into())
            }
            '\\' => Token::Literal(signs.next().into_iter().collect()),
            // These make room, and show nothing.
            '_' | '*' => Token::Literal(signs.next().map(|_| String::new()).unwrap_or_default()),
            'G' | 'g' if signs.clone().take(6).eq("eneral".chars()) => {
                signs.nth(5);
                Token::General
            }
            '@' => Token::General,
            _ => Token::Sign(sign),
        };
        section.push(token);
    }
    sections.push(section);
    sections
}

fn has_sign(section: &[Token], signs: &str) -> bool {
    let mut tokens = section.iter();
    tokens.any(|token| matches!(token, Token::Sign(sign) if signs.contains(*sign)))
}

const DATE_SIGNS: &str = "ymdhsYMDHS";

pub(super) fn is_date(code: &str) -> bool {
    has_sign(&sections(code)[0], DATE_SIGNS)
}

pub(super) fn is_percentage(code: &str) -> bool {
    has_sign(&sections(code)[0], "%")
}

/// The day from which a workbook counts.
#[derive(Clone, Copy)]
pub(super) enum Dates {
    From1900,
    From1904,
}

impl Dates {
    fn origin(self) -> Date {
        match self {
            Dates::From1900 => date(1899, 12, 30),
            Dates::From1904 => date(1904, 1, 1),
        }
    }

    /// Of a date such as `2027-03-09`.
    pub fn serial(self, text: &str) -> Option<f64> {
        let day: Date = text.parse().ok().filter(|_| text.len() == 10)?;
        let since: Span = day.since(self.origin()).ok()?;
        Some(f64::from(since.get_days()))
    }

    pub fn formatted(self, value: f64, code: &str) -> String {
        let sections = sections(code);
        let chosen = match sections.len() {
            2.. if value < 0.0 => 1,
            3.. if value == 0.0 => 2,
            _ => 0,
        };
        let section = &sections[chosen];
        if has_sign(section, DATE_SIGNS) {
            return self.date(value, section).unwrap_or_else(|| general(value));
        }
        let text = written(value.abs(), section);
        let is_negative = chosen == 0 && value < 0.0 && text != written(0.0, section);
        format!("{}{}", if is_negative { "-" } else { "" }, text.trim())
    }

    /// A field's picture says the same, once months are told from minutes.
    fn date(self, days: f64, section: &[Token]) -> Option<String> {
        let seconds = SignedDuration::from_secs((days * 86_400.0).round() as i64);
        let moment = self.origin().at(0, 0, 0, 0).checked_add(seconds).ok()?;
        let (mut code, mut follows_hour) = (String::new(), false);
        let has_noon = has_sign(section, "Pp");
        for token in section {
            match token {
                Token::Sign(sign) => {
                    let sign = sign.to_ascii_lowercase();
                    follows_hour = sign == 'h' || follows_hour && !matches!(sign, 'd' | 'y');
                    code.push(match sign {
                        'm' if !follows_hour => 'M',
                        'h' if !has_noon => 'H',
                        other => other,
                    });
                }
                Token::Literal(text) => code += &format!("'{}'", text.replace('\'', "’")),
                Token::General => {}
            }
        }
        picture::date(&code, &moment.to_string(), Language::English)
    }
}

pub fn formatted(value: f64, code: &str) -> String {
    Dates::From1900.formatted(value, code)
}

fn general(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-9..1e15 => format!("{value:.10e}").parse().unwrap_or(value).to_string(),
        _ => format!("{value:.2E}"),
    }
}

fn written(value: f64, section: &[Token]) -> String {
    let is_digit = |token: &Token| matches!(token, Token::Sign('0' | '#' | '?'));
    let first = section.iter().position(is_digit).unwrap_or(section.len());
    let first = first - usize::from(first > 0 && section[first - 1] == Token::Sign('.'));
    let last = section
        .iter()
        .rposition(is_digit)
        .map_or(first, |at| at + 1);
    let thousands = section[last..].iter();
    let thousands = thousands.take_while(|it| **it == Token::Sign(',')).count();
    let scale = if has_sign(section, "%") { 100.0 } else { 1.0 };
    let value = value * scale / 1000_f64.powi(thousands as i32);
    let plain = |tokens: &[Token]| {
        let pieces = tokens.iter().map(|token| match token {
            Token::Literal(text) => text.clone(),
            Token::Sign(sign) => sign.to_string(),
            Token::General => general(value),
        });
        pieces.collect::<String>()
    };
    let digits = (first < last).then(|| digits(value, &plain(&section[first..last])));
    plain(&section[..first]) + &digits.unwrap_or_default() + &plain(&section[last + thousands..])
}

/// `pattern` is like `#,##0.0#` or `0.00E+00`.
fn digits(value: f64, pattern: &str) -> String {
    let (mantissa, exponent) = pattern.split_once(['E', 'e']).unwrap_or((pattern, ""));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let places = fraction.matches(['0', '#', '?']).count().min(15);
    if !exponent.is_empty() {
        let text = format!("{value:.places$e}");
        let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
        return format!("{digits}E{:+03}", power.parse::<i32>().unwrap_or(0));
    }
    if pattern.contains('/') || value >= 1e18 {
        return general(value);
    }
    // Halves round away from zero.
    let scale = 10_f64.powi(places as i32);
    let text = format!("{:.places$}", exact(value * scale).round() / scale);
    let (integer, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let least = whole.matches('0').count();
    let integer = format!("{:0>least$}", integer.trim_start_matches('0'));
    let mut text = String::new();
    for (index, digit) in integer.chars().enumerate() {
        if whole.contains(',') && index > 0 && (integer.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    let kept = decimals.trim_end_matches('0').len();
    match kept.max(fraction.matches('0').count()).min(places) {
        0 => text,
        kept => format!("{text}.{}", &decimals[..kept]),
    }
}

#[cfg(test)]
mod tests {
    use super::formatted;

    #[test]
    fn each_part_of_a_code_has_its_effect() {
        #[rustfmt::skip]
        let cases = [
            ("General", 0.1 + 0.2, "0.3"), ("General", -1200.0, "-1200"), ("#,##0", 1_234_567.5, "1,234,568"),
            ("0.0%", 0.1255, "12.6%"), ("\"$\"#,##0.00", -5.0, "-$5.00"), ("0.0", -0.01, "0.0"), ("0.0#", 2.0, "2.0"),
            ("#,##0.0,,\"m\"", 2_500_000.0, "2.5m"), ("0;[Red](0);-", -7.0, "(7)"), ("0;(0);-", 0.0, "-"),
            (r"#,##0\ [$€-407]", 1500.0, "1,500 €"), ("0.00E+00", 12345.0, "1.23E+04"),
            (r#"_("$"* #,##0_);_("$"* \(#,##0\)"#, -30.0, "$(30)"), ("[$-409]mmm\\-yy;@", 45_658.0, "Jan-25"),
            ("m/d/yyyy h:mm", 45_658.75, "1/1/2025 18:00"),
        ];
        for (code, value, expected) in cases {
            assert_eq!(formatted(value, code), expected, "{code}");
        }
    }
}
