//! Reading a long text in pieces, on every core.
//!
//! roxmltree takes several bytes of memory for each that it reads, and getting that memory from the system costs
//! as much as parsing. So a text is cut between the children of its body, and each piece is read inside the two
//! tags that are open around it. The cuts are only guessed; roxmltree then shows whether they were right.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::fragment::Fragment;
use super::joiner::Joiner;
use super::write::start_tag;
use super::{NONE, Tree, TreeId};
use crate::limits::{Limits, STACK};

/// In bytes. What is made of this much stays in a core's cache.
pub const PIECE: usize = 48 << 10;

/// More would wait for the one that joins their work.
const MOST_THREADS: usize = 4;

struct Piece {
    range: Range<usize>,
    /// Where the root and the body start.
    holders: [usize; 2],
}

struct Cutter<'a> {
    text: &'a str,
    /// Where the next piece starts.
    start: usize,
    /// Known from the first cut on.
    holders: Option<[usize; 2]>,
}

impl Cutter<'_> {
    /// The start of a child of the body, far enough on.
    fn cut(&mut self) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (mut open, mut depth) = self
            .holders
            .map_or(([0; 2], 0), |holders| (holders, 2usize));
        let mut is_after_start_tag = false;
        for at in memchr::memchr_iter(b'<', &bytes[self.start..]).map(|at| at + self.start) {
            depth -=
                usize::from(is_after_start_tag && bytes[..at].trim_ascii_end().ends_with(b"/>"));
            is_after_start_tag = false;
            match bytes.get(at + 1)? {
                b'!' | b'?' => {}
                b'/' => depth = depth.checked_sub(1)?,
                _ if depth == 2 && at - self.start >= PIECE => {
                    return (*self.holders.get_or_insert(open) == open).then_some(at);
                }
                _ => {
                    open.iter_mut().skip(depth).for_each(|start| *start = at);
                    (depth, is_after_start_tag) = (depth + 1, true);
                }
            }
        }
        None
    }
}

impl Iterator for Cutter<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let range = self.start..self.cut().unwrap_or(self.text.len());
        self.start = range.end;
        let holders = self.holders.filter(|_| !range.is_empty())?;
        Some(Piece { range, holders })
    }
}

impl Piece {
    /// With what leads from its offsets to those of `text`. `None` if a cut was wrong, or the text is.
    fn read(&self, text: &str, limits: &Limits) -> Option<(Fragment, u32)> {
        let tags = self.holders.map(|start| start_tag(&text[start..]));
        let (is_first, is_last) = (self.range.start == 0, self.range.end == text.len());
        // Every piece reads the two tags again.
        if tags[0].len() + tags[1].len() > PIECE {
            return None;
        }
        let mut own = if is_first {
            String::new()
        } else {
            tags.concat()
        };
        let offset = (self.range.start as u32).wrapping_sub(own.len() as u32);
        own.reserve_exact(self.range.len() + 64);
        own += &text[self.range.clone()];
        for tag in tags.iter().rev().filter(|_| !is_last) {
            let name = tag[1..]
                .split(|sign: char| sign <= ' ' || sign == '>')
                .next()?;
            own.extend(["</", name, ">"]);
        }
        let fragment = Fragment::read(&own, limits).ok()?;
        let root = &fragment.slots[0];
        let body = fragment
            .slots
            .get(if is_first { root.last } else { 1 } as usize)?;
        let is_in_place =
            !is_first || [root, body].map(|slot| slot.span.start as usize) == self.holders;
        let is_whole = body.first != NONE && (is_last || body.next == NONE);
        (is_in_place && is_whole).then_some((fragment, offset))
    }
}

/// `None` for a text that is short, has no place to cut, or is not well formed.
pub fn parse(id: TreeId, source: &Rc<String>, limits: &Limits) -> Option<Tree> {
    let text = Some(source.as_str()).filter(|text| text.len() > 3 * PIECE)?;
    let pieces = Mutex::new(
        Cutter {
            text,
            start: 0,
            holders: None,
        }
        .enumerate(),
    );
    let read_next = || {
        let (index, piece) = pieces.lock().ok()?.next()?;
        Some((index, piece.read(text, limits)))
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        let threads = thread::available_parallelism().map_or(1, usize::from);
        for _ in 1..threads.min(MOST_THREADS) {
            let sender = sender.clone();
            let help =
                move || std::iter::from_fn(read_next).try_for_each(|read| sender.send(read).ok());
            // This thread does whatever the others do not.
            _ = thread::Builder::new()
                .stack_size(STACK)
                .spawn_scoped(scope, help);
        }
        drop(sender);
        let next = || {
            results
                .try_recv()
                .ok()
                .or_else(read_next)
                .or_else(|| results.recv().ok())
        };
        let (mut joiner, mut waiting, mut joined) = (None::<Joiner>, BTreeMap::new(), 0);
        for (index, read) in std::iter::from_fn(next) {
            waiting.insert(index, read?);
            while let Some((fragment, offset)) = waiting.remove(&joined) {
                match &mut joiner {
                    Some(joiner) => joiner.continue_with(&fragment, offset),
                    None => joiner = Some(Joiner::new(id, source.clone(), fragment)),
                }
                joined += 1;
            }
        }
        Some(joiner?.tree)
    })
}
