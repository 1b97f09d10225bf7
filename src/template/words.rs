//! Filling one paragraph: repeating its words, its links' addresses, and the values in place of its tags.

use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Filler;
use super::expressions::evaluate;
use super::plan::Piece;
use super::story::{Leaf, fault};
use super::tags::{Kind, tags};
use super::values::{Filling, Scope, text};
use crate::compose;
use crate::compose::look::Look;
use crate::compose::room::picture_room;
use crate::document::blocks::{Block, Paragraph};
use crate::document::link::has_safe_scheme;
use crate::document::view::View;
use crate::edit::Span;
use crate::edit::inline::live::LiveKind;
use crate::edit::inline::pictures::NewPicture;
use crate::edit::inline::pieces::{Pieces, format_of};
use crate::error::Result;
use crate::xml::NodeId;

/// A paragraph's pieces, at the offsets that they have once its repeated words are there.
#[derive(Default)]
struct Laid {
    /// After each offset of the template's text, the stretches of it that are to be copied there.
    repeats: Vec<(usize, Vec<Range<usize>>)>,
    kept: Vec<(Range<usize>, Scope)>,
    changes: Vec<(Range<usize>, Option<Filling>)>,
}

impl Laid {
    fn of(pieces: Vec<Piece>, length: usize) -> Self {
        let (mut laid, mut shift, mut reached, mut copied) = (Laid::default(), 0, 0, None);
        for piece in pieces {
            let (range, filling) = match piece {
                Piece::Repeat(body) => {
                    let place = body.end + shift;
                    shift += body.len();
                    match laid
                        .repeats
                        .last_mut()
                        .filter(|_| copied.replace(body.end + shift) == Some(place))
                    {
                        Some((_, bodies)) => bodies.push(body),
                        None => laid.repeats.push((place, vec![body])),
                    }
                    continue;
                }
                Piece::Kept(range, scope) => {
                    laid.kept
                        .push((range.start + shift..range.end + shift, scope));
                    (range, None)
                }
                Piece::Filled(range, filling) => (range, Some(filling)),
            };
            let range = range.start + shift..range.end + shift;
            laid.changes
                .extend((reached < range.start).then_some((reached..range.start, None)));
            reached = range.end;
            laid.changes.extend(filling.map(|own| (range, Some(own))));
        }
        laid.changes
            .extend((reached < length + shift).then_some((reached..length + shift, None)));
        laid
    }

    /// That of the words at an offset, or else of the nearest before them.
    fn scope(&self, offset: usize) -> Option<&Scope> {
        let count = self
            .kept
            .partition_point(|(range, _)| range.start <= offset);
        self.kept
            .get(count.saturating_sub(1))
            .map(|(_, scope)| scope)
    }

    fn keeps(&self, text: &Range<usize>) -> bool {
        let next = self
            .changes
            .partition_point(|(range, _)| range.end <= text.start);
        self.changes.get(next).is_none_or(|(range, filling)| {
            filling.is_some() || text.start < range.start || range.end < text.end
        })
    }
}

impl Filler<'_> {
    /// A text with the values in place of its tags, each as `write` has it. It is `None` if there are none.
    pub(super) fn filled(
        &mut self,
        source: &str,
        scope: &Scope,
        near: NodeId,
        write: impl Fn(&str) -> String,
    ) -> Result<Option<String>> {
        let (mut result, mut from) = (String::new(), 0);
        for tag in tags(source) {
            let found = match &tag.kind {
                Kind::Value(name) => {
                    let place = || crate::select::ids::element_id(&self.editor.document, near);
                    let found = evaluate(name, scope).map_err(|cause| {
                        fault(
                            &source[tag.range.clone()],
                            &place(),
                            &format!("cannot be worked out: {cause}"),
                            "Mend the tag.",
                        )
                    })?;
                    Some((found.value, found.read)).filter(|_| found.missing.is_empty())
                }
                Kind::Blank(Some(name)) => {
                    scope.get(name).map(|(value, origin)| (value, vec![origin]))
                }
                _ => None,
            };
            if let Some((words, read)) = found.and_then(|(value, read)| Some((text(&value)?, read)))
            {
                result.extend([&source[from..tag.range.start], &write(&words)]);
                self.ledger.used.extend(read);
                self.ledger.note(&Filling::Text(words));
                from = tag.range.end;
            }
        }
        Ok((from > 0).then(|| result + &source[from..]))
    }

    fn fill_address(
        &mut self,
        paragraph: &Paragraph,
        words: Range<usize>,
        url: &str,
        scope: &Scope,
    ) -> Result<()> {
        const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
            .remove(b'-')
            .remove(b'.')
            .remove(b'_')
            .remove(b'~')
            .remove(b'@');
        let (source, mark) = (with_braces(url), paragraph.mark);
        // Word takes a tag that is the whole address for a file or a host, and puts a start before it.
        let whole = tags(&source).pop().filter(|tag| {
            tag.range.end == source.trim_end_matches('/').len()
                && !source[..tag.range.start].contains(['?', '#', '{'])
        });
        let is_stub =
            |start: &str| matches!(start, "" | "http://" | "https://") || !has_safe_scheme(start);
        let own = whole
            .filter(|tag| is_stub(&source[..tag.range.start]))
            .map(|tag| self.filled(&source[tag.range], scope, mark, str::to_owned))
            .transpose()?
            .flatten();
        let address = match own.filter(|own| own.contains(':')) {
            Some(address) => Some(address),
            None => self.filled(&source, scope, mark, |words| {
                utf8_percent_encode(words, UNSAFE).to_string()
            })?,
        };
        if let Some(address) = address {
            self.editor
                .link(paragraph, words, &address)
                .map_err(|error| error.about(&format!("the link `{source}`")))?;
            self.changed(mark, 1);
        }
        Ok(())
    }

    /// Notes the scope of each live thing that stays, and fills the addresses of links.
    fn live_things(&mut self, paragraph: &Paragraph, laid: &Laid) -> Result<()> {
        let all = Pieces::of(&self.editor.document, paragraph).live(&self.editor.document);
        for live in all.into_iter().filter(|own| laid.keeps(&own.text)) {
            let scope = laid
                .scope(live.text.start)
                .unwrap_or(&self.outermost)
                .clone();
            let node = self.editor.node(live.node);
            let note = self.editor.document.note(node).filter(|_| {
                live.kind == LiveKind::Note
                    && live.node.tree == self.editor.document.body().id().tree
            });
            let stories = node
                .text_boxes()
                .filter(|_| live.kind == LiveKind::Object)
                .chain(note);
            self.stories
                .extend(stories.map(|own| (own.id(), scope.clone())));
            match &live.kind {
                LiveKind::Link(link) if self.has_addresses => {
                    self.fill_address(paragraph, live.text, &link.url(), &scope)?
                }
                _ => drop(self.scopes.insert(live.node, scope)),
            }
        }
        Ok(())
    }

    pub(super) fn paragraph(
        &mut self,
        paragraph: &Paragraph,
        leaf: &Leaf,
        pieces: Vec<Piece>,
    ) -> Result<()> {
        let mut laid = Laid::of(pieces, leaf.text().len());
        let main = laid
            .kept
            .iter()
            .max_by_key(|(range, _)| range.len())
            .map(|(_, scope)| scope)
            .filter(|own| !own.is_outermost());
        self.scopes.extend(
            main.into_iter()
                .flat_map(|own| paragraph.members().map(|member| (member, own.clone()))),
        );
        // All are copied first, while the offsets are the template's.
        let mut copy = |bodies: &[Range<usize>]| {
            bodies
                .iter()
                .map(|body| self.editor.copy_words(paragraph, body))
                .collect::<Result<Vec<_>>>()
        };
        let copies = laid
            .repeats
            .iter()
            .map(|(_, bodies)| copy(bodies))
            .collect::<Result<Vec<_>>>()?;
        for ((offset, _), runs) in laid.repeats.iter().zip(copies) {
            self.editor
                .insert_inlines(paragraph, *offset, &runs.concat())?;
        }
        let has_other_scopes =
            !laid.changes.is_empty() && laid.kept.iter().any(|(_, own)| !own.is_outermost());
        if self.has_addresses || has_other_scopes || leaf.summary.anchors_stories() {
            self.live_things(paragraph, &laid)?;
        }
        if laid.changes.is_empty() {
            return Ok(());
        }
        self.changed(
            paragraph.mark,
            laid.changes
                .iter()
                .filter(|(_, filling)| filling.is_some())
                .count(),
        );
        let is_alone = laid.kept.iter().all(|(range, _)| range.is_empty())
            && laid.changes.iter().filter(|(_, own)| own.is_some()).count() == 1;
        if let Some(markdown) = laid
            .changes
            .iter()
            .filter(|_| is_alone)
            .find_map(|(_, own)| {
                if let Some(Filling::Markdown(text)) = own {
                    Some(text)
                } else {
                    None
                }
            })
            && self.replace_by_blocks(&[Block::Paragraph(paragraph.clone())], markdown)?
        {
            return Ok(());
        }
        let about =
            |error: crate::error::Error| error.about(&format!("a value in paragraph {}", leaf.id));
        self.replace(paragraph, std::mem::take(&mut laid.changes))
            .map_err(about)
    }

    /// Returns whether the Markdown is more than the words of one paragraph.
    pub(super) fn replace_by_blocks(&mut self, old: &[Block], markdown: &str) -> Result<bool> {
        let mut look = match &old[0] {
            Block::Paragraph(first) => Look::of_part(self.editor, first),
            Block::Table(_) => Look::default(),
        };
        // The place is all that the paragraph has, so its highlight only says that it is blank.
        look.run.remove(&["w:highlight"]);
        look.mark.remove(&["w:highlight"]);
        let Some(blocks) =
            compose::markdown::value_blocks(self.editor, markdown, &look, old[0].last())?
        else {
            return Ok(false);
        };
        let new: Vec<NodeId> = blocks
            .iter()
            .map(|own| self.editor.build(old[0].last(), own))
            .collect();
        self.editor.replace_blocks(old, &new).map(|()| true)
    }

    pub(super) fn spans(&mut self, filling: &Filling, near: NodeId) -> Result<Vec<Span>> {
        match filling {
            Filling::Text(text) => Ok(vec![Span::plain(text.replace(crate::text::OBJECT, ""))]),
            Filling::Markdown(text) => compose::markdown::value_spans(self.editor, text, near),
            Filling::Picture(file, width, description) => {
                let picture = NewPicture {
                    file,
                    description,
                    width: *width,
                    room: picture_room(self.editor, near),
                };
                Ok(vec![Span::of_markup(vec![
                    self.editor.picture_run(&picture, near)?,
                ])])
            }
        }
    }

    /// Where the places start whose highlight only says that they are blank: no other words beside them have one.
    fn flagged(
        &self,
        paragraph: &Paragraph,
        changes: &[(Range<usize>, Option<Filling>)],
    ) -> Vec<usize> {
        let document = &self.editor.document;
        if !document.may_contain("w:highlight") {
            return Vec::new();
        }
        let pieces = Pieces::of(document, paragraph);
        let is_lit = |offset: usize| {
            pieces.at(offset).is_some_and(|own| {
                format_of(document.node(pieces.all[own].node))
                    .child("w:highlight")
                    .is_some()
            })
        };
        let is_kept = |offset: &usize| {
            changes
                .get(changes.partition_point(|(range, _)| range.end <= *offset))
                .is_none_or(|(range, _)| range.start > *offset)
        };
        let is_alone = |range: &Range<usize>| {
            let before = pieces.text[..range.start].rfind(char::is_alphanumeric);
            let after = pieces.text[range.end..]
                .find(char::is_alphanumeric)
                .map(|own| range.end + own);
            let adjacent = [range.start.checked_sub(1), Some(range.end)];
            let mut sides = [before, after].into_iter().zip(adjacent);
            !sides.any(|(word, next)| {
                word.filter(is_kept).is_some_and(is_lit) && next.is_some_and(is_lit)
            })
        };
        let places = changes
            .iter()
            .filter(|(range, filling)| filling.is_some() && is_lit(range.start) && is_alone(range));
        places.map(|(range, _)| range.start).collect()
    }

    fn replace(
        &mut self,
        paragraph: &Paragraph,
        changes: Vec<(Range<usize>, Option<Filling>)>,
    ) -> Result<()> {
        let (mut replacements, mut things, mut grown) = (Vec::new(), Vec::new(), 0);
        let (flagged, mut unflagged) = (self.flagged(paragraph, &changes), Vec::new());
        for (range, filling) in changes {
            let text = match filling {
                Some(Filling::Text(text)) => {
                    text.replace("\r\n", "\n").replace(crate::text::OBJECT, "")
                }
                Some(other) => {
                    let (spans, pieces) = (
                        self.spans(&other, paragraph.mark)?,
                        Pieces::of(&self.editor.document, paragraph),
                    );
                    let look = pieces
                        .at(range.start)
                        .map(|own| format_of(self.editor.node(pieces.all[own].node)));
                    let mut look = look.unwrap_or_else(|| self.editor.prevailing_format(paragraph));
                    if flagged.binary_search(&range.start).is_ok() {
                        look.remove(&["w:highlight"]);
                    }
                    things.push((
                        range.start.saturating_add_signed(grown),
                        self.editor.runs(&spans, &look)?,
                    ));
                    String::new()
                }
                None => String::new(),
            };
            if !text.is_empty() && flagged.binary_search(&range.start).is_ok() {
                let start = range.start.saturating_add_signed(grown);
                unflagged.push(start..start + text.len());
            }
            grown += text.len() as isize - range.len() as isize;
            replacements.push((range, Span::plain(text)));
        }
        self.editor.replace_whole(paragraph, replacements)?;
        if !unflagged.is_empty() {
            self.editor
                .format_runs(paragraph, &unflagged, |own| own.remove(&["w:highlight"]))?;
        }
        things
            .iter()
            .rev()
            .try_for_each(|(offset, runs)| self.editor.insert_inlines(paragraph, *offset, runs))
    }

    /// Watermarks, WordArt, charts and diagrams.
    pub(super) fn figures(&mut self) -> Result<()> {
        if !self.editor.document.may_have_figure_words() {
            return Ok(());
        }
        for (paragraph, figure) in crate::select::search::figures_in(&self.editor.document, None)? {
            let (scope, mut changes) = (
                self.scope_at(figure.drawing),
                rustc_hash::FxHashMap::default(),
            );
            for label in &figure.labels {
                changes.extend(
                    self.filled(&label.text, &scope, paragraph.mark, str::to_owned)?
                        .map(|new| (label.text.clone(), new)),
                );
            }
            if !changes.is_empty()
                && self
                    .editor
                    .document
                    .attached(figure.drawing)
                    .is_some_and(|own| View::Final.reaches(own))
            {
                self.editor.reword_drawing(figure.drawing, &changes)?;
                self.changed(paragraph.mark, changes.len());
            }
        }
        Ok(())
    }
}

/// An address with its tags as they were typed. Word escapes them, and the rest has to stay escaped.
pub fn with_braces(url: &str) -> String {
    static ESCAPED: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(r"(?i)(?:%7b|\{)+.*?(?:%7d|\})+").expect("it is a valid pattern")
    });
    ESCAPED
        .replace_all(url, |found: &regex::Captures| {
            percent_decode_str(&found[0])
                .decode_utf8_lossy()
                .into_owned()
        })
        .into_owned()
}
