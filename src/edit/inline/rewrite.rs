//! Changing the words of a paragraph, and only the words that differ. What is live among them follows its words.

use std::ops::Range;

use super::live::{Live, LiveKind};
use super::pieces::{Pieces, Role, format_of, holders};
use super::pins::{Placing, Subject};
use super::splice::{Insert, Splice, holds, overlaps};
use crate::document::blocks::Paragraph;
use crate::document::field::FormField;
use crate::document::view::View;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::text::diff::{self, Hunk, Typography};
use crate::text::matcher::same_extent;
use crate::warning::Warn;
use crate::xml::{Node, NodeId};

/// Beyond this many words, a word's position no longer says whether it is a link's or a field's.
const MOST_WORDS_BY_POSITION: usize = 3;

/// New text for a range of a paragraph's final text.
pub struct Rewrite {
    pub range: Range<usize>,
    pub text: String,
    pub typography: Typography,
}

/// A paragraph before it is rewritten.
pub(super) struct Old {
    pub pieces: Pieces,
    pub live: Vec<Live>,
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

/// The stretches of a text that tabs, line breaks or several spaces set apart.
fn columns(text: &str) -> Vec<Range<usize>> {
    let mut all = diff::words(text);
    all.retain(|own| !text[own.clone()].trim().is_empty());
    all.dedup_by(|later, earlier| {
        let adjoins = matches!(&text[earlier.end..later.start], "" | " " | "\u{A0}");
        if adjoins {
            earlier.end = later.end;
        }
        adjoins
    });
    all
}

/// Where a line has two columns in different looks, such as a job and its dates: what differs in each.
fn hunks_by_column(
    old: &str,
    new: &str,
    typography: Typography,
    is_alike: impl Fn(usize, usize) -> bool,
) -> Option<Vec<Hunk>> {
    let [own, other] = [old, new].map(columns);
    let ([left, right], [new_left, new_right]) = (&own[..], &other[..]) else {
        return None;
    };
    if old[left.end..right.start] != new[new_left.end..new_right.start]
        || is_alike(left.end - 1, right.start)
    {
        return None;
    }
    let sides = [
        (0..left.end, 0..new_left.end),
        (right.start..old.len(), new_right.start..new.len()),
    ];
    let each = sides.into_iter().flat_map(|(own, other)| {
        let all = diff::hunks(&old[own.clone()], &new[other.clone()], typography).into_iter();
        all.map(move |hunk| Hunk {
            old: shifted(&hunk.old, own.start),
            new: shifted(&hunk.new, other.start),
        })
    });
    Some(each.collect())
}

impl Editor {
    pub(super) fn old(&self, paragraph: &Paragraph) -> Old {
        let pieces = Pieces::of(&self.document, paragraph);
        Old {
            live: pieces.live(&self.document),
            pieces,
        }
    }

    /// The live things that lie wholly in a range, with their places in it.
    pub(super) fn subjects<'l>(&self, old: &'l Old, range: &Range<usize>) -> Vec<Subject<'l>> {
        let first = old
            .live
            .partition_point(|live| live.text.start < range.start);
        let inside = old.live[first..]
            .iter()
            .take_while(|live| live.text.start < range.end);
        inside
            .filter(|live| holds(range, &live.text))
            .map(|live| Subject {
                live,
                old: live.text.start - range.start..live.text.end - range.start,
                is_firm: live.is_firm(&self.document, &old.pieces),
            })
            .collect()
    }

    /// `rewrites` are in order and do not overlap.
    pub fn rewrite(&mut self, paragraph: &Paragraph, rewrites: &[Rewrite]) -> Result<()> {
        self.rewrite_in(paragraph, rewrites, rewrites.len() == 1)
    }

    fn rewrite_in(
        &mut self,
        paragraph: &Paragraph,
        rewrites: &[Rewrite],
        ignores_case: bool,
    ) -> Result<()> {
        let (old, mut splices, mut is_case_left) = (self.old(paragraph), Vec::new(), false);
        for rewrite in rewrites {
            let subjects = self.subjects(&old, &rewrite.range);
            let mut placing = Placing::new(&old.pieces.text[rewrite.range.clone()], &rewrite.text);
            if !subjects.is_empty() {
                placing.match_marks(&subjects);
                placing.follow_words(&subjects, ignores_case);
            }
            is_case_left |= placing.is_case_left;
            splices.extend(self.splices(&old, &placing, &rewrite.range, rewrite.typography));
        }
        let splices = self.around_whole_things(&old, splices);
        self.splice(paragraph, splices, None)?;
        match rewrites {
            [only] if is_case_left => self.match_case(
                paragraph,
                only.range.start,
                old.pieces.text.len() - only.range.end,
                &only.text,
            ),
            _ => Ok(()),
        }
    }

    /// Live things have moved with their old capitals. This gives the text between two margins those of `text`.
    fn match_case(
        &mut self,
        paragraph: &Paragraph,
        before: usize,
        after: usize,
        text: &str,
    ) -> Result<()> {
        let rewrite = Rewrite {
            range: before..paragraph.summary(&self.document).haystack.text.len() - after,
            text: text.to_owned(),
            typography: Typography::Keep,
        };
        self.rewrite_in(paragraph, &[rewrite], false)
    }

    /// Like `rewrite`, but nothing of the old words is kept.
    pub fn replace_whole(
        &mut self,
        paragraph: &Paragraph,
        replacements: Vec<(Range<usize>, Span)>,
    ) -> Result<()> {
        let splice = |(range, span): (Range<usize>, Span)| Splice::of(range.clone(), span, range);
        self.splice(
            paragraph,
            replacements.into_iter().map(splice).collect(),
            None,
        )
    }

    /// Makes the paragraph read as `spans` do. Its pictures, notes and page breaks stay, with or without their marks.
    pub fn set_content(&mut self, paragraph: &Paragraph, spans: &[Span]) -> Result<()> {
        let gap = self.lost_note_gap(paragraph, spans.first().map_or("", |first| &first.text));
        let spans = &[&[Span::plain(gap)], spans].concat();
        let texts: Vec<String> = spans
            .iter()
            .map(|span| {
                if span.is_more_than_words() {
                    String::new()
                } else {
                    span.text.replace("\r\n", "\n")
                }
            })
            .collect();
        let (old, text) = (self.old(paragraph), texts.concat());
        let whole = 0..old.pieces.text.len();
        let (subjects, mut placing) = (
            self.subjects(&old, &whole),
            Placing::new(&old.pieces.text, &text),
        );
        if !subjects.is_empty() {
            let missing = placing.match_marks(&subjects);
            placing.add_marks(&missing);
            placing.follow_words(&subjects, true);
        }
        self.warn_of_kept(&placing);
        let is_styled = spans
            .iter()
            .any(|span| span.format.is_some() || span.style_id.is_some());
        let format = is_styled.then(|| self.prevailing_format(paragraph));
        let splices = self.splices(&old, &placing, &whole, Typography::Keep);
        let splices = self.around_whole_things(&old, splices);
        self.splice(paragraph, splices, format.as_ref())?;
        if placing.is_case_left {
            self.match_case(paragraph, 0, 0, &placing.new)?;
        }
        self.turn_round(paragraph, &old.pieces.text, &text)?;
        if !is_styled
            && spans
                .iter()
                .all(|span| span.url.is_none() && !span.is_more_than_words())
        {
            return Ok(());
        }
        // Kept words have the document's own quotes, spaces and accents, so each span is found again by what it reads as.
        let now = paragraph.text(&self.document, View::Final);
        let (mut given, mut wanted, mut found) = (0, 0, 0);
        let mut advance = |to: usize| {
            found += same_extent(&placing.new[wanted..to.max(wanted)], &now[found..]);
            wanted = to.max(wanted);
            found
        };
        // Marks that were added at a span's edges stay outside it.
        let added = |until: usize| -> usize {
            placing
                .added
                .iter()
                .filter(|(at, _)| *at < until)
                .map(|(_, bytes)| bytes)
                .sum()
        };
        let mut things = Vec::new();
        for (span, text) in spans.iter().zip(&texts) {
            let start = advance(given + added(given + 1));
            given += text.len();
            let range = start..advance(given + added(given));
            if span.is_more_than_words() {
                things.push((start, span.clone()));
                continue;
            }
            if let Some(url) = &span.url {
                self.link(paragraph, range.clone(), url)?;
            }
            if span.format.is_some() || span.style_id.is_some() {
                let change = self.look_of_span(span)?;
                self.format_runs(paragraph, &[range], change)?;
            }
        }
        self.insert_spans(paragraph, &things)
    }

    pub(super) fn warn_of_kept(&mut self, placing: &Placing) {
        if !placing.added.is_empty() {
            self.warnings.add(Warn::ObjectsKept, "A picture, note or page break in the old text was kept. To remove one, use replaceText on its U+FFFC or \\f.");
        }
    }

    /// The splices that turn `matched`, a range of the old text, into the new text of `placing`.
    pub(super) fn splices(
        &self,
        old: &Old,
        placing: &Placing,
        matched: &Range<usize>,
        typography: Typography,
    ) -> Vec<Splice> {
        let mut splices = Vec::new();
        let look = |offset: usize| {
            old.pieces
                .at(matched.start + offset)
                .map(|own| format_of(self.node(old.pieces.all[own].node)))
        };
        let (words, is_alike) = (&old.pieces.text[matched.clone()], |one, other| {
            look(one) == look(other)
        });
        let by_column = placing
            .pins
            .is_empty()
            .then(|| hunks_by_column(words, &placing.new, typography, is_alike));
        for hunk in by_column
            .flatten()
            .unwrap_or_else(|| placing.hunks(typography))
        {
            let range = shifted(&hunk.old, matched.start);
            let mut arrivals: Vec<_> = placing
                .pins
                .iter()
                .filter(|pin| holds(&hunk.new, &pin.new))
                .collect();
            if arrivals.is_empty() && placing.pins.iter().all(|pin| !holds(&hunk.old, &pin.old)) {
                splices.extend(self.word_splices(old, range, &placing.new[hunk.new], matched));
                continue;
            }
            arrivals.sort_by_key(|pin| pin.new.start);
            let (mut inserts, mut from) = (Vec::new(), hunk.new.start);
            for pin in arrivals {
                inserts.extend(Insert::words(&placing.new[from..pin.new.start]));
                inserts.push(Insert::Moved(shifted(&pin.old, matched.start)));
                from = pin.new.end;
            }
            inserts.extend(Insert::words(&placing.new[from..hunk.new.end]));
            splices.push(Splice {
                range,
                inserts,
                context: matched.clone(),
                leaves: None,
                is_held: false,
            });
        }
        splices
    }

    /// One splice for a hunk, or one for each word or column where those differ in look or have anchors between them.
    fn word_splices(
        &self,
        old: &Old,
        range: Range<usize>,
        text: &str,
        matched: &Range<usize>,
    ) -> Vec<Splice> {
        let pieces = &old.pieces;
        // A space that is hidden cannot part new words from the visible ones before them.
        let is_hidden_space = |offset: &usize| {
            pieces.text.as_bytes()[*offset] == b' ' && self.is_hidden(pieces, *offset..offset + 1)
        };
        let unseen = (matched.start..range.start)
            .rev()
            .take_while(|_| !text.is_empty())
            .take_while(is_hidden_space)
            .last();
        let opens_hidden = |start: &usize| {
            pieces.text[..*start]
                .char_indices()
                .next_back()
                .is_some_and(|(last, _)| !self.is_hidden(pieces, last..*start))
        };
        let start = unseen.filter(opens_hidden).unwrap_or(range.start);
        let (text, range) = (
            &[&pieces.text[start..range.start], text].concat(),
            start..range.end,
        );

        let (words, covered) = (
            &pieces.text[range.clone()],
            &pieces.all[pieces.covering(&range)],
        );
        let setting = |node: NodeId| {
            (
                format_of(self.node(node)),
                holders(self.node(node)).next().map(Node::id),
            )
        };
        let mut settings = covered
            .iter()
            .filter(|piece| !piece.range.is_empty())
            .map(|piece| setting(piece.node));
        let is_uniform = covered
            .iter()
            .all(|piece| !matches!(piece.role, Role::Anchor | Role::FieldPart))
            && settings
                .next()
                .is_none_or(|first| settings.all(|other| other == first));
        let (old_words, new_words) = (diff::words(words), diff::words(text));
        let between = |text: &str, words: &[Range<usize>]| {
            let starts = [0].into_iter().chain(words.iter().map(|word| word.end));
            starts
                .zip(words.iter().map(|word| word.start).chain([text.len()]))
                .map(|(start, end)| text[start..end].to_owned())
                .collect::<Vec<_>>()
        };
        let is_guesswork = |live: &Live| {
            let is_whole = matches!(live.kind, LiveKind::Equation | LiveKind::Computed(_));
            (is_whole || old_words.len() > MOST_WORDS_BY_POSITION && live.text != range)
                && holds(&range, &live.text)
        };
        let is_divided = !is_uniform && !old.live.iter().any(is_guesswork);
        let pairs = |own: Vec<Range<usize>>, new: Vec<Range<usize>>| {
            let is_alike = is_divided && between(words, &own) == between(text, &new);
            is_alike.then(|| {
                Vec::from_iter(own.into_iter().zip(new).map(|(old, new)| Hunk { old, new }))
            })
        };
        let whole = Hunk {
            old: 0..words.len(),
            new: 0..text.len(),
        };
        let hunks = pairs(old_words.clone(), new_words)
            .or_else(|| pairs(columns(words), columns(text)).filter(|own| own.len() > 1))
            .unwrap_or(vec![whole]);
        let splice = |hunk: Hunk| {
            let own = shifted(&hunk.old, range.start);
            let context = if own.is_empty() { matched } else { &own }.clone();
            Splice::of(own, Span::plain(&text[hunk.new]), context)
        };
        hunks.into_iter().map(splice).collect()
    }

    /// Some live things change as a whole or not at all: a link whose text is its address, and a field that stores no result.
    pub(super) fn around_whole_things(
        &mut self,
        old: &Old,
        mut splices: Vec<Splice>,
    ) -> Vec<Splice> {
        let text = &old.pieces.text;
        for live in &old.live {
            let link = match &live.kind {
                LiveKind::Link(link) if link.is_spelled_by(&text[live.text.clone()]) => Some(link),
                LiveKind::Computed(_) => None,
                _ => continue,
            };
            let first = splices.partition_point(|splice| splice.range.end <= live.text.start);
            let hits = first
                ..splices
                    .partition_point(|splice| splice.range.start < live.text.end)
                    .max(first);
            let is_moved =
                |splice: &Splice| splice.moves().any(|moved| overlaps(moved, &live.text));
            if hits.is_empty() || splices.iter().any(is_moved) {
                continue;
            }
            let range = live.text.start.min(splices[first].range.start)
                ..live.text.end.max(splices[hits.end - 1].range.end);
            let Some(words) = Splice::result(text, &range, &splices[hits.clone()]) else {
                continue;
            };
            let state = FormField::of(self.node(live.node)).filter(|_| range == live.text);
            if let Some(state) = state.and_then(|form| form.state_for(&words)) {
                self.set_form_state(live.node, state);
                splices.drain(hits);
                continue;
            }
            let mut inserts = Vec::from_iter(Insert::words(&words));
            if let Some((found, url)) = link.and_then(|link| link.respelled_in(&words)) {
                // The same address in other letters leaves the link as it is.
                if link.is_some_and(|link| range == live.text && link.is_spelled_by(&words)) {
                    continue;
                }
                let is_word =
                    |splice: &Splice| !text[splice.context.clone()].contains(['.', '/', '@']);
                if splices[hits.clone()].iter().all(is_word) {
                    let old = &text[live.text.clone()];
                    self.warnings.add(Warn::LinkChanged, format!("The link {old} now leads to {url}. If that was not meant, undo and send a `target`."));
                }
                let address = Insert::Words(Span {
                    url: Some(url),
                    ..Span::plain(&words[found.clone()])
                });
                let [before, after] =
                    [&words[..found.start], &words[found.end..]].map(Insert::words);
                inserts = before.into_iter().chain([address]).chain(after).collect();
            }
            let whole = Splice {
                context: range.clone(),
                range,
                inserts,
                leaves: Some(live.node),
                is_held: false,
            };
            splices.splice(hits, [whole]);
        }
        splices
    }
}
