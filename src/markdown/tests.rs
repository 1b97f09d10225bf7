use fastrand::Rng;

use super::write::meaning;
use super::*;

fn read(text: &str) -> Vec<Piece> {
    words(text, &mut Default::default()).0
}

fn equations(text: &str) -> Vec<String> {
    let latex = |piece: Piece| match piece.atom {
        Atom::Equation { latex, .. } => Some(latex),
        _ => None,
    };
    read(text).into_iter().filter_map(latex).collect()
}

#[test]
fn money_and_placeholders_are_not_equations() {
    for text in [
        "$5 or $6",
        "$5-$10",
        "US$5 and US$6",
        "5$/kg or 10$/lb",
        "$5 million (in US$)",
        "${a}${b}",
        "$HOME/$USER",
        "$___/$___",
        "[$●] or [$●]",
        "$ 5 = 4 €, $ 6",
        "价格$5，或者$",
        "rated $$ or $$$",
        "`$a` and `b$`",
    ] {
        assert_eq!(equations(text), [""; 0], "{text}");
    }
    assert_eq!(text_of(&read(r"\[Name\] and \[1\]")), "[Name] and [1]");
}

#[test]
fn latex_is_found_between_each_kind_of_delimiter() {
    assert_eq!(
        equations(
            r"$5 buys $a_1 * b_2 * c$, the $n$th, $ x^2 $, \(y\), $$\sum_i |z|$$ and \[ E \]"
        ),
        ["a_1 * b_2 * c", "n", "x^2", "y", r"\sum_i |z|", "E"]
    );
}

#[test]
fn emphasis_holds_beside_east_asian_punctuation_and_tokens() {
    for (text, bold) in [
        ("这是**“重点”**内容", "“重点”"),
        ("**注意：**请看", "注意："),
        ("**Done.**[^1] Next", "Done."),
        ("**Note:**中文", "Note:"),
    ] {
        let mut pieces = read(text);
        pieces.retain(|piece| piece.marks.has(Mark::Bold));
        assert_eq!(text_of(&pieces), bold, "{text}");
    }
}

#[test]
fn signs_that_are_no_syntax_are_not_escaped() {
    let text = "1. [Name] pays $5 or $6 for R&D_x, 2 * 3 < 7 ____";
    assert_eq!(
        write(&[Piece::plain(Atom::Text(text.into()))], Setting::Words),
        text
    );
}

fn random_pieces(rng: &mut Rng, depth: usize, pieces: &mut Vec<Piece>) {
    const TEXTS: [&str; 30] = [
        "a",
        "word ",
        " ",
        "1",
        "“q”",
        ".",
        "中文",
        "。",
        "*",
        "**",
        "_",
        "[",
        "]",
        "(x)",
        "$",
        "\\",
        "`",
        "~~",
        "<u>",
        "&amp;",
        "\n",
        "\t",
        "!",
        "[^1]",
        "{++",
        "--}",
        "# ",
        "|",
        "=",
        "\u{10AF0}",
    ];
    for _ in 0..rng.usize(1..6) {
        let marks = Mark::ALL.into_iter().fold(Marks::default(), |marks, mark| {
            marks.with(mark, rng.u8(..5) == 0)
        });
        let atom = match rng.u8(..14) {
            0 => Atom::Note("3".into()),
            1 => Atom::Equation {
                latex: ["x", r"\frac{a}{b}", "2"][rng.usize(..3)].into(),
                is_display: rng.bool(),
            },
            2 => Atom::Picture {
                description: "a [b]".into(),
                source: "picture:ab12".into(),
                title: String::new(),
            },
            3 | 4 if depth < 2 => {
                let holders = [
                    Holder::Field("ab12".into()),
                    Holder::Control("cd34".into()),
                    Holder::Link("https://example.com/a_(b)?c=$d$&e".into()),
                ];
                pieces.push(Piece::plain(Atom::Open(
                    holders[rng.usize(..3 - depth)].clone(),
                )));
                random_pieces(rng, depth + 1, pieces);
                Atom::Close
            }
            _ => Atom::Text(
                (0..rng.usize(1..4))
                    .map(|_| TEXTS[rng.usize(..TEXTS.len())])
                    .collect(),
            ),
        };
        let is_text = matches!(atom, Atom::Text(_));
        let change = [Change::Inserted, Change::Deleted]
            .get(rng.usize(..12))
            .copied()
            .filter(|_| is_text && depth == 0);
        Piece {
            atom,
            marks: marks.with(
                Mark::Code,
                is_text && change.is_none() && marks.has(Mark::Code),
            ),
            change,
        }
        .join(pieces);
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let failures = (0..5_000).filter_map(|seed| {
        let mut pieces = Vec::new();
        random_pieces(&mut Rng::with_seed(seed), 0, &mut pieces);
        let written = write(&pieces, Setting::Words);
        let things = |all: &[Piece]| {
            Vec::from_iter(
                all.iter()
                    .filter(|own| own.text().is_empty())
                    .map(|own| own.atom.clone()),
            )
        };
        (meaning(&read(&written)) != meaning(&pieces) || things(&read(&written)) != things(&pieces))
            .then(|| format!("{written}  <=  {:?}", text_of(&pieces)))
    });
    let mut failures: Vec<String> = failures.collect();
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures[..failures.len().min(20)].join("\n")
    );
}
