//! The order in which authors took turns at one paragraph.

use crate::document::revision::{Revision, is_cover, is_insertion};
use crate::xml::Node;

/// What one author changed before anyone answered.
pub struct Round<'d> {
    pub author: &'d str,
    pub revisions: Vec<Node<'d>>,
    /// Those that were there already. Rivals saw nothing of each other.
    pub earlier: Vec<Node<'d>>,
}

/// A date, which Word gives only to the minute, and how many proposals lie beneath the revision.
type Turn = (Option<String>, usize);

/// `revisions` are in the order of the text, and each has an author.
fn turns(revisions: &[Node], are_rivals: bool) -> Vec<Turn> {
    let mut turns: Vec<Turn> = Vec::with_capacity(revisions.len());
    // The insertions around the latest revision, by their positions.
    let mut open: Vec<usize> = Vec::new();
    for (index, node) in revisions.iter().enumerate() {
        let own = Revision(*node);
        let date = own.local_date().filter(|_| !are_rivals);
        let mut turn = (date.map(|own| own.to_string()), 0);
        open.retain(|outer| node.is_within(revisions[*outer]));
        let beneath = open.last().copied();
        if let Some(outer) =
            beneath.filter(|outer| Revision(revisions[*outer]).author() != own.author())
        {
            turn = turn.max((turns[outer].0.clone(), turns[outer].1 + 1));
        }
        // The words that replace others came with their deletion.
        if let Some(before) = index.checked_sub(1)
            && Revision(revisions[before]).author() == own.author()
            && Revision(revisions[before]).local_date() == own.local_date()
        {
            turn = turn.max(turns[before].clone());
        }
        open.extend(is_insertion(node.name()).then_some(index));
        turns.push(turn);
    }
    turns
}

/// From the first to the last.
pub fn rounds<'d>(revisions: &[Node<'d>]) -> Vec<Round<'d>> {
    let turns = turns(revisions, revisions.iter().any(|own| is_cover(*own)));
    let mut order: Vec<usize> = (0..revisions.len()).collect();
    order.sort_by_key(|index| &turns[*index]);
    // Each with the turn of its latest revision.
    let mut rounds: Vec<(Round, &Turn)> = Vec::new();
    for &index in &order {
        let (node, turn) = (revisions[index], &turns[index]);
        let author = Revision(node).author().unwrap_or_default();
        let latest = rounds.iter().rposition(|own| own.0.author == author);
        let is_unanswered = |position: &usize| {
            let since = rounds[*position].1;
            !rounds.iter().any(|own| since < own.1 && own.1 < turn)
        };
        match latest.filter(is_unanswered) {
            Some(position) => {
                rounds[position].0.revisions.push(node);
                rounds[position].1 = turn;
            }
            None => rounds.push((
                Round {
                    author,
                    revisions: vec![node],
                    earlier: Vec::new(),
                },
                turn,
            )),
        }
    }
    rounds.sort_by_key(|own| own.1);
    let with_earlier = |(round, turn): (Round<'d>, &Turn)| {
        let before = order.iter().take_while(|index| turns[**index] < *turn);
        Round {
            earlier: before.map(|index| revisions[*index]).collect(),
            ..round
        }
    };
    rounds.into_iter().map(with_earlier).collect()
}
