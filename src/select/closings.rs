//! Where the last clause of a contract or a letter ends, and the signing starts.

/// In words.
const LONGEST_NAME: usize = 10;

/// How many lines can name a party, over the one on which it signs.
const MOST_NAME_LINES: usize = 2;

/// How a paragraph starts that is no part of a clause, whatever follows it.
const CLOSINGS: [&str; 19] = [
    "in witness",
    "as witness",
    "signature page follows",
    "signatures follow",
    "remainder of page",
    "remainder of the page",
    "remainder of this page",
    "this agreement has been",
    "signed by",
    "signed for",
    "executed as",
    "executed by",
    "agreed and accepted",
    "accepted and agreed",
    "yours",
    "sincerely",
    "very truly",
    "kind regards",
    "best regards",
];

/// How a line starts on which, or under which, someone signs.
const CAPTIONS: [&str; 11] = [
    "signed",
    "executed",
    "agreed by",
    "accepted by",
    "on behalf of",
    "signature",
    "signatures",
    "authorized signature",
    "authorised signatory",
    "for and on behalf",
    "print name",
];

/// What a signer fills in, after a colon or on a rule.
const PROMPTS: [&str; 7] = ["", "by", "name", "title", "date", "agreed", "accepted"];

/// What the sentence before the signatures says that the parties do.
const VERBS: [&str; 5] = ["executed", "sign", "signed", "signing", "hereunto"];

fn words(text: &str) -> impl Iterator<Item = String> {
    let all = text.split(|sign: char| !sign.is_alphabetic());
    all.filter(|own| !own.is_empty()).map(str::to_lowercase)
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    let first = Vec::from_iter(words(text).take(5)).join(" ") + " ";
    starts.iter().any(|start| {
        let rest = first.strip_prefix(start);
        rest.is_some_and(|rest| rest.starts_with(' '))
    })
}

fn is_signature_line(text: &str) -> bool {
    let all = Vec::from_iter(words(text).take(LONGEST_NAME));
    let is_prompt = PROMPTS.contains(&&*all.join(" "))
        && (text.contains("____") || !all.is_empty() && text.trim_end().ends_with(':'));
    let is_short = all.len() < LONGEST_NAME && !text.trim_end().ends_with('.');
    is_prompt
        || is_short && (text.trim_start().starts_with("By:") || starts_with_any(text, &CAPTIONS))
}

fn speaks_of_signing(text: &str) -> bool {
    words(text).any(|own| VERBS.contains(&&*own))
}

fn is_name(text: &str) -> bool {
    let is_sentence = text.trim_end().ends_with(['.', ';']) && text.contains(char::is_lowercase);
    words(text).count() <= LONGEST_NAME && !is_sentence && !text.contains(':')
}

/// The position of the block that starts the signing. Each block is given by its paragraphs' texts.
pub fn start_of_signing(blocks: &[Vec<String>]) -> Option<usize> {
    let closes = |text: &String| starts_with_any(text, &CLOSINGS);
    let signs = |text: &String| text.split(['\n', '\t']).any(is_signature_line);
    // The blanks of an address for notices come after a colon.
    let is_form = |position: usize| {
        let mut before = blocks[..position].iter().rev().map(|own| own.concat());
        let lead = before.find(|own| !own.trim().is_empty() && !own.contains("____"));
        lead.is_some_and(|own| {
            own.trim_end().ends_with(':') && words(&own).count() > 2 && !speaks_of_signing(&own)
        })
    };
    let mut start = (0..blocks.len()).find(|position| {
        let mut texts = blocks[*position].iter();
        texts.any(|text| closes(text) || signs(text) && !is_form(*position))
    })?;
    if blocks[start].iter().any(closes) {
        return Some(start);
    }
    // A table has the parties' names in it.
    let mut names = if blocks[start].len() > 1 {
        0
    } else {
        MOST_NAME_LINES
    };
    while let Some([text]) = blocks[..start].last().map(Vec::as_slice) {
        match text.trim() {
            "" => {}
            text if names > 0 && is_name(text) => names -= 1,
            // A clause's own first paragraph may well speak of signing, as one on counterparts does.
            text if start > 1 && speaks_of_signing(text) => {
                return Some(start - 1);
            }
            _ => break,
        }
        start -= 1;
    }
    Some(start)
}
