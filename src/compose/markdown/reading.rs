//! A paragraph as pieces of Markdown, with a token for each live thing.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::drawing::Drawing;
use crate::document::equation;
use crate::document::ids::ParaId;
use crate::document::view::{Pending, View};
use crate::edit::inline::live::{Live, LiveKind};
use crate::edit::inline::pieces::{Pieces, Role};
use crate::markdown::{
    self, Atom, CODE_STYLES, Change, Holder, Marks, PICTURE_SCHEME, Piece, Setting,
};
use crate::resolve::styles::Styles;
use crate::text::outline::{Item, Outline, Story};
use crate::xml::{Node, NodeId};

pub struct Reader<'d> {
    pub document: &'d Document,
    view: View,
    styles: Styles<'d>,
    /// The document whose notes are counted: in a batch, the one that its caller read.
    counted: &'d Document,
    note_labels: OnceCell<FxHashMap<NodeId, String>>,
}

pub struct Reading {
    pub stored: Pieces,
    pub live: Vec<Live>,
    /// What stands for each of `live`. A page break is text.
    pub tokens: Vec<Option<Atom>>,
    /// Each with its bytes of the text. Those of one look are not joined.
    pub pieces: Vec<(Range<usize>, Piece)>,
}

impl Reading {
    pub fn joined(&self) -> Vec<Piece> {
        let mut joined = Vec::new();
        self.pieces
            .iter()
            .for_each(|(_, piece)| piece.clone().join(&mut joined));
        joined
    }
}

/// Whether two atoms name one thing.
pub fn is_same_thing(one: &Atom, other: &Atom) -> bool {
    match (one, other) {
        (Atom::Picture { source: one, .. }, Atom::Picture { source: other, .. }) => one == other,
        (
            Atom::Equation {
                latex: one,
                is_display,
            },
            Atom::Equation {
                latex: other,
                is_display: also,
            },
        ) => is_display == also && one.split_whitespace().eq(other.split_whitespace()),
        _ => one == other,
    }
}

/// Four letters and digits.
fn token(seed: impl std::hash::Hash) -> String {
    let hash = crate::text::diff::hash(seed) >> 24;
    (0..4)
        .filter_map(|place| char::from_digit((hash / 36u64.pow(place) % 36) as u32, 36))
        .collect()
}

impl<'d> Reader<'d> {
    pub fn new(document: &'d Document, view: View) -> Self {
        Reader {
            document,
            view,
            styles: Styles::new(document),
            counted: document.before(),
            note_labels: OnceCell::new(),
        }
    }

    /// Notes are counted through the document, since the numbers that Word shows may repeat.
    fn note_label(&self, reference: Node) -> String {
        let labels = self.note_labels.get_or_init(|| {
            let (outline, mut counts) = (Outline::of(self.counted, View::Final), [0; 2]);
            let notes = outline.entries.iter().filter_map(|entry| match entry.item {
                Item::Story(story @ (Story::Footnote | Story::Endnote), note) => {
                    Some((usize::from(story == Story::Endnote), note))
                }
                _ => None,
            });
            let label = |(kind, note): (usize, NodeId)| {
                counts[kind] += 1;
                (note, format!("{}{}", ["", "e"][kind], counts[kind]))
            };
            notes.map(label).collect()
        });
        let note = self.document.note(reference).map(Node::id);
        note.and_then(|own| labels.get(&own).cloned())
            .unwrap_or_else(|| token(reference.id()))
    }

    fn tokens(&self, stored: &Pieces, all: &[Live]) -> Vec<Option<Atom>> {
        let mut counts: FxHashMap<(Option<NodeId>, u8, String), usize> = FxHashMap::default();
        let atom = |live: &Live| {
            let node = self.document.node(live.node);
            // A token is the same in every view, and outlasts edits of the words around its thing.
            let mut named = |kind: u8, identity: &str| {
                let is_standing = stored.all[live.pieces.clone()]
                    .iter()
                    .any(|piece| !piece.is_deleted && !piece.range.is_empty());
                let count = counts
                    .entry((node.host().map(Node::id), kind, identity.to_owned()))
                    .or_default();
                *count += usize::from(is_standing);
                token((
                    node.host().map(|host| ParaId::of(host).to_string()),
                    kind,
                    identity,
                    *count,
                    is_standing,
                ))
            };
            Some(match &live.kind {
                LiveKind::Link(link) => Atom::Open(Holder::Link(link.url())),
                LiveKind::Field(code) | LiveKind::Computed(code) => {
                    Atom::Open(Holder::Field(named(0, code)))
                }
                LiveKind::Control => Atom::Open(Holder::Control(named(
                    1,
                    node.control()?.tag().unwrap_or(""),
                ))),
                LiveKind::Note => Atom::Note(self.note_label(node)),
                LiveKind::Equation => {
                    let is_deleted = stored.all[live.pieces.start].is_deleted;
                    Atom::Equation {
                        latex: equation::shown_latex(node, self.view, is_deleted),
                        is_display: node.is_display_equation(),
                    }
                }
                LiveKind::Object => {
                    let drawing: Drawing = node.drawing()?;
                    let (figure, kind) = (
                        drawing.figures().next(),
                        drawing.kind().map_or("shape", |own| own.name()),
                    );
                    let description = figure
                        .map(|own| own.description())
                        .filter(|own| !own.trim().is_empty())
                        .unwrap_or(kind);
                    Atom::Picture {
                        description: crate::error::excerpt(description, 200),
                        source: format!("{PICTURE_SCHEME}{}", named(2, kind)),
                        title: String::new(),
                    }
                }
            })
        };
        all.iter().map(atom).collect()
    }

    pub fn read(&self, paragraph: &Paragraph) -> Reading {
        let (document, view) = (self.document, self.view);
        let stored = Pieces::in_view(document, paragraph, view);
        let live = stored.live(document);
        let (tokens, mark) = (self.tokens(&stored, &live), document.node(paragraph.mark));
        let plain = Marks::of(&self.styles.plain_run(mark, view));
        let (mut pieces, mut open) = (Vec::new(), Vec::<&Live>::new());
        let mut things = live.iter().zip(&tokens).peekable();
        for (index, own) in stored.all.iter().enumerate() {
            let mut atom = Atom::Text(stored.text[own.range.clone()].to_owned());
            while let Some((thing, token)) =
                things.next_if(|(thing, _)| thing.pieces.start == index)
            {
                match token {
                    Some(holder @ Atom::Open(_)) => {
                        open.push(thing);
                        pieces.push((
                            own.range.start..own.range.start,
                            Piece::plain(holder.clone()),
                        ));
                    }
                    Some(whole) => atom = whole.clone(),
                    None => {}
                }
            }
            if !own.range.is_empty() {
                let run = document
                    .node(own.node)
                    .parent()
                    .filter(|parent| parent.is("w:r"));
                let is_linked = open.iter().any(|own| matches!(own.kind, LiveKind::Link(_)));
                let marks = match run.filter(|_| own.role != Role::Object) {
                    Some(run) => Marks::of_run(
                        &self.styles.run(run, mark, view),
                        plain,
                        is_linked,
                        self.styles.is_named(run, view, &CODE_STYLES),
                    ),
                    None => Marks::default(),
                };
                let change = [
                    (own.is_deleted, Change::Deleted),
                    (own.is_inserted, Change::Inserted),
                ];
                let change = change
                    .into_iter()
                    .find(|(is, _)| *is && view == View::Markup)
                    .map(|(_, change)| change);
                pieces.push((
                    own.range.clone(),
                    Piece {
                        atom,
                        marks,
                        change,
                    },
                ));
            }
            while open.pop_if(|thing| thing.pieces.end <= index + 1).is_some() {
                pieces.push((own.range.end..own.range.end, Piece::plain(Atom::Close)));
            }
        }
        Reading {
            stored,
            live,
            tokens,
            pieces,
        }
    }

    /// The Markdown of some bytes of a paragraph's text.
    pub fn markdown(&self, paragraph: &Paragraph, range: &Range<usize>) -> String {
        let (mut shown, mut open) = (Vec::new(), Vec::new());
        for (own, mut piece) in self.read(paragraph).pieces {
            match &mut piece.atom {
                Atom::Open(_) => open.push(shown.len()),
                // A holder with nothing in the range is left out.
                Atom::Close if open.pop().is_some_and(|start| start + 1 == shown.len()) => {
                    shown.pop();
                    continue;
                }
                Atom::Close => {}
                Atom::Text(text) => {
                    let [from, to] = [range.start, range.end]
                        .map(|end| text.floor_char_boundary(end.saturating_sub(own.start)));
                    *text = text[from..to.max(from)].to_owned();
                }
                _ if !range.contains(&own.start) => continue,
                _ => {}
            }
            piece.join(&mut shown);
        }
        let pending = Pending::of(self.document.node(paragraph.mark));
        let change = pending.latest().map(|_| {
            if pending.deleted.is_some() {
                Change::Deleted
            } else {
                Change::Inserted
            }
        });
        let mut content = shown
            .iter()
            .filter(|piece| !matches!(piece.atom, Atom::Open(_) | Atom::Close));
        let sign = match change.filter(|_| self.view == View::Markup && range.end == usize::MAX) {
            Some(_) if !shown.is_empty() && content.all(|piece| piece.change == change) => "",
            Some(Change::Inserted) => "{++¶++}",
            Some(Change::Deleted) => "{--¶--}",
            None => "",
        };
        markdown::write(&shown, Setting::Words) + sign
    }
}
