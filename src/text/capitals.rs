//! Giving new words the capitals of the words that they replace.

fn is_upper(text: &str) -> bool {
    !text.contains(char::is_lowercase) && text.matches(char::is_uppercase).nth(1).is_some()
}

fn is_capitalised(word: &str) -> bool {
    word.chars()
        .find(|character| character.is_alphabetic())
        .is_some_and(char::is_uppercase)
}

/// Whether each word has a capital. One such as "3rd" can have none, and goes by the last.
fn initials(text: &str) -> Vec<bool> {
    let words = text
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic));
    let last = words.clone().next_back().is_some_and(is_capitalised);
    words
        .map(|word| is_capitalised(word) || last && word.starts_with(char::is_numeric))
        .collect()
}

/// A word with its first letter in upper or lower case. One such as IBM or iPhone stays as it is spelt.
fn with_initial(word: &str, is_capital: bool) -> String {
    let (lead, rest) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
    let (initial, rest) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
    match is_capital {
        _ if rest.contains(char::is_uppercase) => word.to_owned(),
        _ if lead.ends_with(char::is_numeric) => word.to_owned(),
        true => [lead, &initial.to_uppercase(), rest].concat(),
        false => [lead, &initial.to_lowercase(), rest].concat(),
    }
}

/// `new` replaces `search` as it is typed. This is what replaces `found`, which differs from that only in case.
pub fn like(found: &str, search: &str, new: &str) -> String {
    if found == search
        || !found.contains(|letter: char| letter.is_lowercase() || letter.is_uppercase())
    {
        return new.to_owned();
    }
    if is_upper(found) {
        return new.to_uppercase();
    }
    let new = if is_upper(search) && is_upper(new) {
        new.to_lowercase()
    } else {
        new.to_owned()
    };
    let [capitals, typed] = [found, search].map(initials);
    let is_title = capitals.len() > 1 && capitals.iter().all(|own| *own);
    let word = |(index, word): (usize, &str)| {
        // Later words follow the match's last one, and change only if that differs from what was typed.
        let model = if index == 0 {
            0
        } else {
            capitals.len().saturating_sub(1)
        };
        match capitals.get(model) {
            Some(wanted)
                if index == 0
                    || typed.get(model) != Some(wanted)
                        && (model > 0 || !wanted || is_upper(search)) =>
            {
                with_initial(word, *wanted)
            }
            _ => word.to_owned(),
        }
    };
    new.split_inclusive(|own: char| own.is_whitespace() || own == '-' && is_title)
        .enumerate()
        .map(word)
        .collect()
}
