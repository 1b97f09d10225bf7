//! Operations on the words of paragraphs.

use crate::compose::markdown;
use crate::compose::rewording::{set_clause, set_text_of};
use crate::compose::words::Words;
use crate::select::passages::quote;
use std::collections::BTreeSet;
use std::ops::Range;

use serde::Deserialize;

use super::operation::{Operation, Outcome, Report};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::inline::rewrite::Rewrite;
use crate::error::{Code, Result, excerpt};
use crate::select::search::figures_in;
use crate::select::search::{no_match, scope};
use crate::select::selector::Selector;
use crate::select::target::{Passage, Target};
use crate::text::boundaries::{is_in_path, word_ending};
use crate::text::diff::Typography;
use crate::text::figures::FigureText;
use crate::text::matcher::{self, Matcher, fold};
use crate::text::outline::Outline;
use crate::warning::Warn;
use rustc_hash::FxHashMap;

/// Of the matches that a replacement passes over.
const MOST_QUOTED: usize = 3;

/// Where the only difference is in quotes or spaces, that difference is what the caller wants.
pub fn rewrite(old: &str, range: Range<usize>, text: String) -> Rewrite {
    let typography = if fold(&old[range.clone()]) == fold(&text) {
        Typography::Exact
    } else {
        Typography::Keep
    };
    Rewrite {
        range,
        text,
        typography,
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplaceText {
    search: String,
    replace_with: String,
    all: Option<bool>,
    target: Option<Selector>,
    match_case: Option<bool>,
    #[serde(default)]
    whole_word: bool,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    inside_words: bool,
}

impl ReplaceText {
    /// A name that is replaced everywhere is often in capitals too, in a title or a signature block.
    fn note_capitals(&self, editor: &mut Editor, scope: &[Passage]) {
        let (capitals, document) = (self.search.to_uppercase(), &editor.document);
        if capitals == self.search || self.replace_with.contains(&capitals) {
            return;
        }
        let matcher = Matcher::literal(&capitals);
        let everywhere = self
            .target
            .is_none()
            .then(|| Outline::of(document, View::Final).candidates(document, &matcher));
        let paragraphs = everywhere.unwrap_or_else(|| {
            scope
                .iter()
                .map(|passage| passage.paragraph.clone())
                .collect()
        });
        let left = paragraphs
            .iter()
            .filter(|paragraph| matcher.occurs_in(&paragraph.summary(document).haystack));
        let left = Vec::from_iter(left.map(|own| own.mark));
        editor.deferred.capitals_left.push((capitals, left));
    }
}

/// Names the capitals that the replacements of a batch have all left.
pub fn warn_of_capitals(editor: &mut Editor) {
    for (capitals, marks) in std::mem::take(&mut editor.deferred.capitals_left) {
        let (matcher, document) = (Matcher::literal(&capitals), &editor.document);
        let standing = marks
            .iter()
            .filter_map(|own| document.standing_paragraph(document.attached(*own)?));
        let left = standing.filter(|own| matcher.occurs_in(&own.summary(document).haystack));
        let ids = Vec::from_iter(
            left.take(10)
                .map(|own| document.paragraph_id(&own, View::Final).to_string()),
        );
        if !ids.is_empty() {
            editor.warnings.add(
                Warn::CapitalsLeft,
                format!(
                    "\"{}\" was left as it is, in {}. Replace it too if that was meant.",
                    excerpt(&capitals, 80),
                    ids.join(", ")
                ),
            );
        }
    }
}

/// Replaces up to `most` matches in the words of a drawing. Returns how many there were.
pub fn replace_in_figure(
    editor: &mut Editor,
    figure: &FigureText,
    matcher: &Matcher,
    replacement: &str,
    most: usize,
) -> Result<usize> {
    let (mut changes, mut count) = (FxHashMap::default(), 0);
    for label in &figure.labels {
        let mut text = label.text.clone();
        let found = matcher
            .replacements(label, replacement)
            .into_iter()
            .take(most - count);
        for (range, new) in found.rev() {
            text.replace_range(range, &new);
            count += 1;
        }
        changes.extend((text != label.text).then(|| (label.text.clone(), text)));
    }
    if !changes.is_empty() {
        editor.reword_drawing(figure.drawing, &changes)?;
    }
    Ok(count)
}

impl Operation for ReplaceText {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let options = matcher::Options {
            ignore_case: self.match_case == Some(false),
            whole_word: self.whole_word,
            regex: self.regex,
            spares_words: !self.regex && !self.inside_words,
        };
        let matcher = Matcher::new(&self.search, options, &editor.document.package.limits)?;
        matcher.check_replacement(&self.replace_with)?;
        let most = if self.all == Some(false) {
            1
        } else {
            usize::MAX
        };
        let whole = |editor: &Editor| scope(&editor.document, self.target.as_ref());
        let searched = match self.target {
            Some(_) => whole(editor)?,
            None => Outline::of(&editor.document, View::Final)
                .candidates(&editor.document, &matcher)
                .into_iter()
                .map(|paragraph| Passage {
                    paragraph,
                    range: None,
                })
                .collect(),
        };
        let figures = match editor.document.may_have_figure_words() {
            true => figures_in(&editor.document, self.target.as_ref())?,
            false => Vec::new(),
        };
        // A word that occurs only in addresses is meant there.
        let spares_paths = options.spares_words
            && searched.iter().any(|passage| {
                let haystack = &passage.paragraph.summary(&editor.document).haystack;
                let mut all = matcher.find(haystack).into_iter();
                all.any(|found| passage.holds(&found) && !is_in_path(&haystack.text, &found))
            });
        let (mut outcome, mut spared) = (Outcome::default(), Vec::new());
        let (mut coined, mut quotes) = (BTreeSet::new(), Vec::new());
        for passage in &searched {
            let summary = passage.paragraph.summary(&editor.document);
            if matcher
                .finder()
                .is_some_and(|finder| finder.find(summary.haystack.folded().as_bytes()).is_none())
            {
                continue;
            }
            let passed_over = matcher
                .spared(&summary.haystack)
                .into_iter()
                .filter(|range| passage.holds(range));
            spared.extend(passed_over.map(|range| (&passage.paragraph, range)));
            let text = &summary.haystack.text;
            // "Item" to "Items" has nothing to do in "Items".
            let is_done = |range: &Range<usize>, new: &str| {
                let ending = word_ending(text, range.end);
                options.spares_words
                    && !ending.is_empty()
                    && new.len() > range.len()
                    && text[range.start..].starts_with(new)
            };
            let (passed_over, mut found): (Vec<_>, Vec<_>) = matcher
                .replacements(&summary.haystack, &self.replace_with)
                .into_iter()
                .filter(|(range, _)| passage.holds(range))
                .partition(|(range, new)| {
                    spares_paths && is_in_path(text, range) || is_done(range, new)
                });
            spared.extend(
                passed_over
                    .into_iter()
                    .map(|own| (&passage.paragraph, own.0)),
            );
            let unquoted = spared.iter().take(MOST_QUOTED).skip(quotes.len());
            quotes.extend(
                unquoted.map(|(paragraph, range)| quote(&editor.document, paragraph, range)),
            );
            found.truncate(most - outcome.count);
            for (range, new) in found
                .iter()
                .filter(|own| options.spares_words && own.1.ends_with(char::is_alphabetic))
            {
                let ending = word_ending(text, range.end);
                if !["", "s", "es"].contains(&&*ending.to_lowercase()) {
                    coined.insert(excerpt(new, 40) + ending);
                }
            }
            let rewrites: Vec<_> = found
                .into_iter()
                .map(|(range, text)| rewrite(&summary.haystack.text, range, text))
                .collect();
            if !rewrites.is_empty() {
                outcome.add(editor, &passage.paragraph, rewrites.len());
                editor.rewrite(&passage.paragraph, &rewrites)?;
            }
        }
        for (paragraph, figure) in figures {
            if editor
                .document
                .attached(figure.drawing)
                .is_none_or(|drawing| !View::Final.reaches(drawing))
            {
                continue;
            }
            match replace_in_figure(
                editor,
                &figure,
                &matcher,
                &self.replace_with,
                most - outcome.count,
            )? {
                0 => {}
                count => outcome.add(editor, &paragraph, count),
            }
        }
        if outcome.count == 0 && !spared.is_empty() {
            return Err(Code::NoMatch.error(
                format!(
                    "\"{}\" occurs only inside longer words or numbers",
                    excerpt(&self.search, 120)
                ),
                format!(
                    "Quote the whole word or number, or send `insideWords: true`. It is in {}",
                    quotes.join("; ")
                ),
            ));
        }
        if outcome.count == 0 {
            return Err(no_match(&editor.document, &whole(editor)?, &self.search));
        }
        outcome.report = (!spared.is_empty()).then_some(Report::Replaced {
            skipped: spared.len(),
            skipped_at: quotes,
        });
        if !coined.is_empty() {
            let words = excerpt(&Vec::from_iter(coined).join(", "), 200);
            editor.warnings.add(Warn::WordsCoined, format!("Some matches began longer words, which now read: {words}. If that was not meant, undo and send `wholeWord: true`."));
        }
        if self.match_case.is_none() && !self.regex && outcome.count > 1 {
            self.note_capitals(editor, &searched);
        }
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct ReplaceElementText {
    target: Selector,
    text: String,
}

impl Operation for ReplaceElementText {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let (target, mut outcome) = (self.target.resolve(&editor.document)?, Outcome::default());
        let paragraph = set_text_of(editor, &target, &self.text)?;
        outcome.add(editor, &paragraph, 1);
        Ok(outcome)
    }
}

#[derive(Deserialize)]
pub struct ReplaceParagraphContent {
    target: Selector,
    #[serde(flatten)]
    words: Words,
}

impl Operation for ReplaceParagraphContent {
    fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let parts = match self.target.resolve(&editor.document)? {
            Target::Clause(parts) => parts,
            target => vec![target.paragraph(&editor.document)?],
        };
        let mut outcome = Outcome::default();
        outcome.add(editor, &parts[0], 1);
        match self.words.markdown() {
            Some(text) => markdown::rewrite(editor, &parts, text)?,
            None => {
                let spans = self.words.spans(editor, parts[0].mark)?;
                set_clause(editor, &parts, &spans)?;
            }
        }
        Ok(outcome)
    }
}
