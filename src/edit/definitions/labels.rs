//! The levels of a list, from the first label of each: `Article I`, `1.1`, `(a)`.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::clauses::numbers::Counting;
use crate::document::numbering::LEVELS;
use crate::error::excerpt;
use crate::xml::Element;

#[derive(Debug, Clone)]
pub struct Pattern {
    /// Word's name for how it counts.
    format: &'static str,
    /// With `%1` and the like for the counters.
    text: String,
    start: u32,
    /// The counters of the levels above are digits here, whatever they are there.
    is_legal: bool,
    /// In characters.
    length: usize,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns(pub Vec<Pattern>);

fn counter(word: &str) -> Option<(&'static str, u32)> {
    match word {
        "一" => return Some(("chineseCounting", 1)),
        "①" => return Some(("decimalEnclosedCircle", 1)),
        _ => {}
    }
    let (way, value) = Counting::ways(word).next()?;
    let format = match way {
        Counting::Digits if word.len() == 2 && word.starts_with('0') => "decimalZero",
        Counting::Digits => "decimal",
        Counting::Letters { are_capitals } => {
            ["lowerLetter", "upperLetter"][usize::from(are_capitals)]
        }
        Counting::Roman { are_capitals } => ["lowerRoman", "upperRoman"][usize::from(are_capitals)],
    };
    Some((format, value.min(32_767)))
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = String;

    fn try_from(labels: Vec<String>) -> Result<Self, String> {
        static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[0-9]+|\b(?:[IVX]+|[ivx]+|[A-Za-z])\b|[一①]")
                .expect("it is a valid pattern")
        });
        if labels.len() > LEVELS {
            return Err(format!(
                "a list has at most {LEVELS} levels, and `labels` has {}",
                labels.len()
            ));
        }
        let mut patterns: Vec<Pattern> = Vec::new();
        for (level, label) in labels.iter().map(|label| label.trim()).enumerate() {
            let found: Vec<_> = COUNTER
                .find_iter(label)
                .filter_map(|own| Some((own.range(), counter(own.as_str())?)))
                .collect();
            // The last counter is the level's own, and those before it are the nearest levels above.
            let found = &found[found.len().saturating_sub(level + 1)..];
            let is_bullet = found.is_empty() && label.chars().count() == 1;
            if found.is_empty() && !is_bullet
                || label.contains('%')
                || label.contains(char::is_control)
                || label.len() > 100
            {
                return Err(format!(
                    "`{}` is not a first label: give one with a number or a letter, such as 1.1, (a) or Article I, or one sign as a bullet",
                    excerpt(label, 40)
                ));
            }
            let (mut text, mut is_legal) = (label.to_owned(), false);
            for (own, (range, (format, _))) in (0..=level).rev().zip(found.iter().rev()) {
                text.replace_range(range.clone(), &format!("%{}", own + 1));
                is_legal |= *format == "decimal"
                    && patterns
                        .get(own)
                        .is_some_and(|above| !above.format.starts_with("decimal"));
            }
            let (format, start) = found.last().map_or(("bullet", 1), |(_, own)| *own);
            patterns.push(Pattern {
                format,
                text,
                start,
                is_legal,
                length: label.chars().count(),
            });
        }
        Ok(Patterns(patterns))
    }
}

impl Pattern {
    /// A `w:lvl` whose label starts this many twips from the margin. `style` is the one that is bound to it.
    pub fn element(&self, level: u8, indent: usize, style: Option<&str>) -> Element {
        // There is room for the label to grow by a digit.
        let hanging = 360
            + 72 * self.length
            + if self.text.contains(char::is_alphabetic) {
                72 * self.length
            } else {
                0
            };
        let has_words = self.length > 7 && self.text.contains(char::is_alphabetic);
        let hanging = if has_words { 0 } else { hanging.min(1152) };
        Element::new("w:lvl")
            .with("w:ilvl", level)
            .with_children([
                Element::valued("w:start", self.start),
                Element::valued("w:numFmt", self.format),
            ])
            .with_children(style.map(|id| Element::valued("w:pStyle", id)))
            .with_children(self.is_legal.then(|| Element::new("w:isLgl")))
            .with_children(has_words.then(|| Element::valued("w:suff", "space")))
            .with_children([
                Element::valued("w:lvlText", &self.text),
                Element::valued("w:lvlJc", "left"),
            ])
            .with_child(
                Element::new("w:pPr").with_child(
                    Element::new("w:ind")
                        .with("w:left", indent + hanging)
                        .with("w:hanging", hanging),
                ),
            )
    }
}
