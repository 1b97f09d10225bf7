//! Making a paragraph read as some Markdown does. Only what differs changes: words, then links, then emphasis.

use std::ops::Range;

use super::inline::{Context, is_usable, marked, patch};
use super::reading::{Reader, Reading, is_same_thing};
use crate::document::blocks::Paragraph;
use crate::document::view::View;
use crate::edit::format::RunProperty;
use crate::edit::inline::arrange::Part;
use crate::edit::inline::live::LiveKind;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::markdown::{self, Atom, Holder, Mark, Marks, Piece, Setting, extent, text_of};
use crate::text::matcher::same_extent;
use crate::text::{OBJECT, PAGE_BREAK};
use crate::xml::Element;

const MARKS: [char; 2] = [OBJECT, PAGE_BREAK];

fn read(editor: &Editor, paragraph: &Paragraph) -> Reading {
    Reader::new(&editor.document, View::Final).read(paragraph)
}

/// For each of `pieces`, the position of the paragraph's own live thing that it names.
fn pair_up(reading: &Reading, pieces: &[Piece], context: &Context) -> Vec<Option<usize>> {
    let (mut pairs, mut is_taken) = (vec![None; pieces.len()], vec![false; reading.live.len()]);
    // Of several links to one address, those that keep their words are told first.
    for needs_same_words in [true, false] {
        for (index, piece) in pieces.iter().enumerate() {
            let is_new = matches!(&piece.atom, Atom::Note(label) if context.notes.contains_key(&label.to_lowercase()));
            if is_new || pairs[index].is_some() || matches!(piece.atom, Atom::Text(_) | Atom::Close)
            {
                continue;
            }
            let words = text_of(&pieces[index..index + extent(&pieces[index..])]);
            let fits = |own: &usize| {
                !is_taken[*own]
                    && reading.tokens[*own]
                        .as_ref()
                        .is_some_and(|token| is_same_thing(token, &piece.atom))
                    && (!needs_same_words
                        || !matches!(piece.atom, Atom::Open(_))
                        || reading.stored.text[reading.live[*own].text.clone()] == words)
            };
            pairs[index] = (0..reading.live.len()).find(fits);
            pairs[index]
                .into_iter()
                .for_each(|own| is_taken[own] = true);
        }
    }
    // A thing can be followed only within the holder that has it now. Elsewhere it is made anew.
    let mut holders: Vec<Option<usize>> = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        if let Some(own) = pairs[index] {
            let holds_it = |outer: &usize| {
                is_taken[*outer] && reading.live[*outer].pieces.end >= reading.live[own].pieces.end
            };
            pairs[index] = Some(own).filter(|_| {
                (0..own).rfind(holds_it) == holders.iter().rev().find_map(|holder| *holder)
            });
            is_taken[own] = pairs[index].is_some();
        }
        match piece.atom {
            Atom::Open(_) => holders.push(pairs[index]),
            Atom::Close => drop(holders.pop()),
            _ => {}
        }
    }
    pairs
}

/// What is to be done once the words are there. Offsets are in `text`.
#[derive(Default)]
struct Plan {
    text: String,
    marks: Vec<(Range<usize>, Marks)>,
    links: Vec<(Range<usize>, String)>,
    /// The things that are new here.
    things: Vec<(usize, Range<usize>)>,
}

impl Plan {
    /// `first` is the position of the first live thing in the holder that `range` of `pieces` is in.
    fn parts(
        &mut self,
        reading: &Reading,
        pieces: &[Piece],
        pairs: &[Option<usize>],
        range: Range<usize>,
        first: usize,
    ) -> Vec<Part> {
        let (mut parts, mut index) = (Vec::new(), range.start);
        while index < range.end {
            let (end, start) = (index + extent(&pieces[index..]), self.text.len());
            match (&pieces[index].atom, pairs[index]) {
                (Atom::Text(text), _) => {
                    self.text += text;
                    self.marks
                        .push((start..self.text.len(), pieces[index].marks));
                    parts.push(Part::Words(text.clone()));
                }
                (Atom::Open(_), Some(own)) => {
                    let content = self.parts(reading, pieces, pairs, index + 1..end - 1, own + 1);
                    parts.push(Part::Kept {
                        index: own - first,
                        content: Some(content),
                    });
                }
                (Atom::Open(Holder::Link(_)), None) => {
                    parts.extend(self.parts(reading, pieces, pairs, index + 1..end - 1, first))
                }
                (_, Some(own)) => {
                    self.text += &reading.stored.text[reading.live[own].text.clone()];
                    parts.push(Part::Kept {
                        index: own - first,
                        content: None,
                    });
                }
                (_, None) => self.things.push((start, index..end)),
            }
            if let Atom::Open(Holder::Link(url)) = &pieces[index].atom {
                self.links.push((start..self.text.len(), url.clone()));
            }
            index = end;
        }
        parts
    }
}

/// Finds offsets of the wanted text in the paragraph's, which has its own quotes and spaces, and may have more marks.
struct Alignment {
    wanted: String,
    now: String,
    bare: String,
}

impl Alignment {
    /// The offset before any marks that stand there, and the one after them.
    fn around(&self, offset: usize) -> Range<usize> {
        let (mut left, mut found) = (
            same_extent(&self.wanted[..offset].replace(MARKS, ""), &self.bare),
            0,
        );
        for stretch in self.now.split_inclusive(MARKS) {
            let words = stretch.trim_end_matches(MARKS).len();
            if left <= words {
                break;
            }
            (left, found) = (left - words, found + stretch.len());
        }
        found + left..self.now.len() - self.now[found + left..].trim_start_matches(MARKS).len()
    }

    /// With as many marks before it as the wanted text has there.
    fn offset(&self, offset: usize) -> usize {
        let (around, before) = (self.around(offset), &self.wanted[..offset]);
        self.now.floor_char_boundary(
            around
                .end
                .min(around.start + before.len() - before.trim_end_matches(MARKS).len()),
        )
    }

    fn range(&self, range: &Range<usize>) -> Range<usize> {
        let start = if self.wanted[range.clone()].starts_with(MARKS) {
            self.offset(range.start)
        } else {
            self.around(range.start).end
        };
        start..self.offset(range.end).max(start)
    }
}

pub fn rewrite(
    editor: &mut Editor,
    paragraph: &Paragraph,
    pieces: &[Piece],
    context: &Context,
) -> Result<()> {
    let reading = read(editor, paragraph);
    let pairs = pair_up(&reading, pieces, context);
    let named = pairs
        .iter()
        .flatten()
        .map(|own| &reading.live[*own])
        .filter(|own| own.is_marked());
    editor
        .deferred
        .named
        .extend(named.map(|own| (own.node, true)));
    let own = markdown::write(&reading.joined(), Setting::Words);
    if context.notes.is_empty() && markdown::words(&own, &mut Default::default()).0 == pieces {
        return Ok(());
    }
    for (piece, own) in pieces.iter().zip(&pairs) {
        if let (Atom::Picture { description, .. }, Some(own)) = (&piece.atom, *own)
            && matches!(&reading.tokens[own], Some(Atom::Picture { description: old, .. }) if old != description && !description.is_empty())
        {
            editor.change_drawing(reading.live[own].node, |editor, drawing| {
                editor.refit_picture(drawing, None, None, Some(description))
            })?;
        }
    }
    // An equation's linear text is no words to keep.
    let is_dropped =
        |own: &usize| reading.live[*own].kind == LiveKind::Equation && !pairs.contains(&Some(*own));
    let dropped: Vec<_> = (0..reading.live.len())
        .filter(is_dropped)
        .map(|own| (reading.live[own].text.clone(), Span::plain("")))
        .collect();
    if !dropped.is_empty() {
        editor.replace_whole(paragraph, dropped)?;
    }
    let reading = read(editor, paragraph);
    let pairs = pair_up(&reading, pieces, context);
    let mut plan = Plan::default();
    let parts = plan.parts(&reading, pieces, &pairs, 0..pieces.len(), 0);
    editor.arrange(paragraph, &parts)?;
    let now = paragraph.text(&editor.document, View::Final);
    let alignment = Alignment {
        wanted: plan.text,
        bare: now.replace(MARKS, ""),
        now,
    };
    let links: Vec<_> = plan
        .links
        .iter()
        .map(|(range, url)| (alignment.range(range), &**url))
        .collect();
    set_links(editor, paragraph, &links)?;
    set_marks(
        editor,
        paragraph,
        &Vec::from_iter(
            plan.marks
                .iter()
                .map(|(range, marks)| (alignment.range(range), *marks)),
        ),
    )?;
    let mut things = Vec::new();
    for (offset, range) in plan.things {
        things.extend(
            context
                .spans(editor, &pieces[range])?
                .into_iter()
                .map(|span| (alignment.offset(offset), span)),
        );
    }
    editor.insert_spans(paragraph, &things)
}

fn set_links(
    editor: &mut Editor,
    paragraph: &Paragraph,
    wanted: &[(Range<usize>, &str)],
) -> Result<()> {
    let reading = read(editor, paragraph);
    let present = reading.live.iter().filter_map(|own| match &own.kind {
        LiveKind::Link(link) => Some((own.text.clone(), link.url())),
        _ => None,
    });
    let present: Vec<_> = present.collect();
    let meets =
        |one: &Range<usize>, other: &Range<usize>| one.start < other.end && other.start < one.end;
    for (range, _) in present
        .iter()
        .filter(|(range, _)| wanted.iter().all(|(own, _)| !meets(own, range)))
    {
        editor.unlink(paragraph, range)?;
    }
    for (range, url) in wanted.iter().filter(|(range, _)| !range.is_empty()) {
        if !present
            .iter()
            .any(|(own, known)| meets(own, range) && known == url)
            && is_usable(editor, url)
        {
            editor.link(paragraph, range.clone(), url)?;
        }
    }
    Ok(())
}

/// The stretches that lack `mark` and should have it, and those that have it and should not.
fn differences(
    reading: &Reading,
    wanted: &[(Range<usize>, Marks)],
    mark: Mark,
) -> [Vec<Range<usize>>; 2] {
    let mut found = [Vec::new(), Vec::new()];
    for (own, piece) in reading
        .pieces
        .iter()
        .filter(|(_, piece)| matches!(piece.atom, Atom::Text(_)))
    {
        let first = wanted.partition_point(|(range, _)| range.end <= own.start);
        for (range, marks) in wanted[first..]
            .iter()
            .take_while(|(range, _)| range.start < own.end)
        {
            let shared = own.start.max(range.start)..own.end.min(range.end);
            let text = &reading.stored.text[shared.clone()];
            // Markdown cannot say whether a space is bold, or how a break looks.
            let is_unsaid = text.trim().is_empty()
                && (mark.is_delimited() && !marks.has(mark) || !text.contains([' ', '\t']));
            if marks.has(mark) != piece.marks.has(mark) && !is_unsaid {
                found[usize::from(!marks.has(mark))].push(shared);
            }
        }
    }
    found
}

fn set_marks(
    editor: &mut Editor,
    paragraph: &Paragraph,
    wanted: &[(Range<usize>, Marks)],
) -> Result<()> {
    let plain = Marks::of(
        &crate::resolve::styles::Styles::new(&editor.document)
            .plain_run(editor.node(paragraph.mark), View::Final),
    );
    let mut reading = read(editor, paragraph);
    for mark in Mark::ALL.into_iter().filter(|mark| !plain.has(*mark)) {
        let ([lacking, surplus], alone) = (
            differences(&reading, wanted, mark),
            Marks::default().with(mark, true),
        );
        if !surplus.is_empty() {
            editor.format_runs(paragraph, &surplus, |format| take_off(format, mark))?;
            // What is left comes from a character style.
            let [_, styled] = differences(&read(editor, paragraph), wanted, mark);
            editor.format_runs(paragraph, &styled, |format| {
                patch(alone, false).apply(format)
            })?;
        }
        if !lacking.is_empty() {
            let span = marked("", alone);
            let change = editor.look_of_span(&span)?;
            editor.format_runs(paragraph, &lacking, change)?;
            reading = read(editor, paragraph);
        }
    }
    Ok(())
}

fn take_off(format: &mut Element, mark: Mark) {
    match mark {
        Mark::Bold => RunProperty::Bold.remove_from(format),
        Mark::Italic => RunProperty::Italic.remove_from(format),
        Mark::Strike => RunProperty::Strike.remove_from(format),
        Mark::Underline => RunProperty::Underline.remove_from(format),
        Mark::Superscript | Mark::Subscript => RunProperty::VerticalAlign.remove_from(format),
        Mark::Code => format.remove(&["w:rStyle"]),
    }
}
