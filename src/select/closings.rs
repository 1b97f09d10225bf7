//! Where the last clause of a contract or a letter ends, and the signing starts.

/// In words.
const LONGEST_LINE: usize = 10;

/// How a paragraph starts that is no part of a clause, whatever follows it.
const CLOSINGS: [&str; 12] = [
    "in witness",
    "as witness",
    "signature page follows",
    "signatures follow",
    "remainder of page",
    "remainder of this page",
    "this agreement has been",
    "yours",
    "sincerely",
    "very truly",
    "kind regards",
    "best regards",
];

/// How a line starts on which, or under which, someone signs.
const CAPTIONS: [&str; 8] = [
    "by:",
    "signature",
    "signed",
    "executed",
    "agreed",
    "accepted",
    "for and on behalf",
    "print name",
];

/// What the sentence before the signatures says that the parties do.
const VERBS: [&str; 4] = ["executed", "signed", "signing", "hereunto"];

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    let words = text
        .trim_start_matches(|sign: char| !sign.is_alphabetic())
        .to_lowercase();
    starts.iter().any(|start| words.starts_with(start))
}

fn is_line(text: &str) -> bool {
    text.split_whitespace().count() <= LONGEST_LINE && !text.trim_end().ends_with(['.', ';'])
}

fn is_signature_line(text: &str) -> bool {
    is_line(text) && (text.contains("____") || starts_with_any(text, &CAPTIONS))
}

/// The position of the block that starts the signing. Each block is given by its paragraphs' texts.
pub fn start_of_signing(blocks: &[Vec<String>]) -> Option<usize> {
    let closes = |text: &String| starts_with_any(text, &CLOSINGS);
    let signs = |text: &String| text.split(['\n', '\t']).any(is_signature_line);
    let found = blocks
        .iter()
        .position(|own| own.iter().any(|text| closes(text) || signs(text)))?;
    if blocks[found].iter().any(closes) {
        return Some(found);
    }
    // The parties' names stand over the lines, and a sentence can lead in to them.
    let is_name = |block: &&Vec<String>| match &block[..] {
        [text] => is_line(text) || !text.contains(char::is_lowercase) && text.len() < 60,
        _ => false,
    };
    let start = found - blocks[..found].iter().rev().take_while(is_name).count();
    let leads_in = |block: &Vec<String>| {
        let text = block.concat().to_lowercase();
        VERBS.iter().any(|verb| text.contains(verb))
    };
    // A clause's own first paragraph may well speak of signing, as one on counterparts does.
    Some(start - usize::from(start > 1 && leads_in(&blocks[start - 1])))
}
