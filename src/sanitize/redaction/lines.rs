//! Terms in running text, however its runs and its revisions divide them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Pass;
use super::roles::{is_line, is_line_text};
use super::terms::Role;
use crate::document::revision::{Revision, is_revision};
use crate::document::view::{Pending, View};
use crate::xml::{Node, NodeId};

/// The most turns at one line whose wordings are read.
const MOST_TURNS: usize = 64;

/// When a revision was made, and by whom.
type Turn<'a> = (Option<&'a str>, Option<&'a str>);

/// Elements that follow each other, each with some of its bytes.
type Stretch = Vec<(NodeId, Range<usize>)>;

/// The text of a line, with the bytes that each element gives it.
type Wording = (String, Vec<(NodeId, Range<usize>)>);

fn turn(revision: Node<'_>) -> Turn<'_> {
    (Revision(revision).local_date(), Revision(revision).author())
}

fn read<'a>(line: Node<'a>, shows: impl Fn(Pending<'a>) -> bool) -> Wording {
    let (mut text, mut pieces) = (String::new(), Vec::new());
    let enters = |node: Node<'a>| {
        (node == line || !is_line(node)) && !node.is("w:pPr") && shows(Pending::default().and(node))
    };
    for node in line.descendants_where(enters) {
        let start = text.len();
        text += match node.name() {
            _ if is_line_text(node) => node.text(),
            "w:tab" | "w:br" | "w:cr" | "a:br" => " ",
            "w:noBreakHyphen" => "-",
            _ => continue,
        };
        pieces.push((node.id(), start..text.len()));
    }
    (text, pieces)
}

/// A term may be whole only once the changes are accepted or rejected, or as one of their authors left the line.
fn wordings(line: Node) -> Vec<Wording> {
    let revisions = line
        .descendants()
        .filter_map(|node| Pending::default().and(node).latest());
    let turns = BTreeSet::from_iter(revisions.map(turn));
    let views = [View::Final, View::Original, View::Markup];
    let views = views.iter().take(if turns.is_empty() { 1 } else { 3 });
    let mut all = Vec::from_iter(views.map(|view| read(line, |own| view.shows(own))));
    for last in turns.iter().take(MOST_TURNS).filter(|_| turns.len() > 1) {
        all.push(read(line, |own| {
            own.inserted.is_none_or(|own| turn(own) <= *last)
                && own.deleted.is_none_or(|own| turn(own) > *last)
        }));
        // Dates do not always tell the order, but each offer stands in the place of all the others.
        all.push(read(line, |own| match own.inserted {
            Some(insertion) => turn(insertion) == *last,
            None => own.deleted.is_none(),
        }));
    }
    all
}

/// Those of a term's elements that are to have its replacement, so that each view which loses words shows it.
fn bearers(nodes: &[Node]) -> Vec<NodeId> {
    let texts = || nodes.iter().filter(|own| is_line_text(**own));
    let first =
        |views: &[View]| texts().find(|own| views.iter().all(|view| view.shows(pending_at(**own))));
    let found = match first(&[View::Final, View::Original]) {
        Some(settled) => [Some(settled), None],
        None => [
            first(&[View::Final]).or(texts().next()),
            first(&[View::Original]),
        ],
    };
    found.into_iter().flatten().map(|own| own.id()).collect()
}

/// Whether a term is a pending figure with plain words around it, as in `$30` or `Net 45`. The other wordings need
/// those words, and give nothing away by them.
fn is_offer(pieces: &[(bool, &str)]) -> bool {
    let has_figure = |own: &&(bool, &str)| own.1.contains(char::is_numeric);
    let splits_word = |pair: &[(bool, &str)]| {
        pair[0].0 != pair[1].0
            && pair[0].1.ends_with(char::is_alphanumeric)
            && pair[1].1.starts_with(char::is_alphanumeric)
    };
    let mut figures = pieces.iter().filter(has_figure).peekable();
    figures.peek().is_some() && figures.all(|own| own.0) && !pieces.windows(2).any(splits_word)
}

fn pending_at(node: Node) -> Pending {
    let around = node.ancestors().take_while(|outer| !is_line(*outer));
    around.fold(Pending::default(), Pending::and)
}

/// Some bytes of an element's text that go.
struct Cut {
    bytes: Range<usize>,
    is_replaced: bool,
}

impl Pass<'_> {
    pub(super) fn lines(&mut self) {
        let nodes = self.package.loaded_nodes();
        for line in Vec::from_iter(nodes.filter(|node| is_line(*node)).map(Node::id)) {
            crate::progress::tick();
            for (node, cuts) in self.cuts(line) {
                self.cut(node, cuts);
            }
        }
    }

    /// Two wordings can share some of a term, as two amounts do their currency, so all are read before any is cut.
    fn cuts(&mut self, line: NodeId) -> BTreeMap<NodeId, Vec<Cut>> {
        let (mut cuts, mut known) = (BTreeMap::<_, Vec<_>>::new(), FxHashSet::default());
        for (text, pieces) in wordings(self.package.node(line)) {
            for (term, hit) in self.terms.find(&text, Role::Words) {
                let first = pieces.partition_point(|(_, own)| own.end <= hit.start);
                let covered = pieces[first..]
                    .iter()
                    .take_while(|own| own.1.start < hit.end);
                let mut covered = Vec::from_iter(covered.map(|(node, own)| {
                    (
                        *node,
                        hit.start.saturating_sub(own.start)..hit.end.min(own.end) - own.start,
                    )
                }));
                if !known.insert(covered.clone()) {
                    continue;
                }
                self.found
                    .push((term, self.package.name(line.tree).to_owned()));
                let is_pending =
                    |node: NodeId| pending_at(self.package.node(node)).latest().is_some();
                let parts = covered.iter().map(|(node, bytes)| {
                    (
                        is_pending(*node),
                        self.package
                            .node(*node)
                            .text()
                            .get(bytes.clone())
                            .unwrap_or(" "),
                    )
                });
                if is_offer(&Vec::from_iter(parts)) {
                    covered.retain(|own| is_pending(own.0));
                }
                for stretch in self.stretches(line, covered) {
                    let bearers = bearers(&Vec::from_iter(
                        stretch.iter().map(|own| self.package.node(own.0)),
                    ));
                    for (node, bytes) in stretch {
                        let is_replaced = bearers.contains(&node);
                        cuts.entry(node)
                            .or_default()
                            .push(Cut { bytes, is_replaced });
                    }
                }
            }
        }
        cuts
    }

    /// Divides a term at each space where a change begins or ends. The space stays and each part gets a marker, so
    /// that the other wordings show where their words went.
    fn stretches(&self, line: NodeId, covered: Stretch) -> Vec<Stretch> {
        let node = |id: NodeId| self.package.node(id);
        let is_parted = |one: NodeId, next: NodeId| {
            let texts = node(line).descendants().filter(|own| is_line_text(*own));
            let mut between = texts
                .skip_while(|own| own.id() != one)
                .skip(1)
                .take_while(|own| own.id() != next);
            let [own, other] = [one, next].map(|own| pending_at(node(own)).latest().map(turn));
            own != other || between.any(|own| pending_at(own).latest().is_some())
        };
        let mut all: Vec<Stretch> = Vec::new();
        for (id, mut bytes) in covered {
            let Some((earlier, before)) = all.last_mut().and_then(|own| own.last_mut()) else {
                all.push(vec![(id, bytes)]);
                continue;
            };
            let [left, right] = [(*earlier, &*before), (id, &bytes)]
                .map(|(own, bytes)| node(own).text().get(bytes.clone()).unwrap_or(""));
            let spaces = [
                left.len() - left.trim_end().len(),
                right.len() - right.trim_start().len(),
            ];
            if spaces != [0, 0]
                && !left.trim().is_empty()
                && !right.trim().is_empty()
                && is_parted(*earlier, id)
            {
                before.end -= spaces[0];
                bytes.start += spaces[1];
                all.push(Vec::new());
            }
            all.last_mut()
                .into_iter()
                .for_each(|own| own.push((id, bytes.clone())));
        }
        all
    }

    fn cut(&mut self, node: NodeId, mut cuts: Vec<Cut>) {
        let (tree, replacement) = (
            self.package.tree_mut(node.tree),
            self.terms.replacement(Role::Words),
        );
        if !is_line_text(tree.node(node)) {
            return tree.detach(node);
        }
        cuts.sort_by_key(|own| own.bytes.start);
        cuts.dedup_by(|later, earlier| {
            let overlaps = later.bytes.start < earlier.bytes.end;
            if overlaps {
                earlier.bytes.end = earlier.bytes.end.max(later.bytes.end);
                earlier.is_replaced |= later.is_replaced;
            }
            overlaps
        });
        let (old, mut words, mut done) = (tree.node(node).text(), String::new(), 0);
        for cut in cuts {
            words += &old[done..cut.bytes.start];
            words.extend(cut.is_replaced.then_some(&*replacement));
            done = cut.bytes.end;
        }
        words += &old[done..];
        // A revision that is left with no words would still count as a change.
        let is_sole = |own: &Node| {
            (own.is("w:r") || is_revision(own.name()))
                && own.children().filter(|own| !own.is("w:rPr")).count() == 1
        };
        let shell = tree.node(node).ancestors().take_while(is_sole).last();
        if let Some(shell) = shell.map(Node::id).filter(|_| words.is_empty()) {
            return tree.detach(shell);
        }
        tree.set_text(node, &words);
        if words.trim() != words && !tree.node(node).is("a:t") {
            tree.set_attribute(node, "xml:space", "preserve");
        }
    }
}
