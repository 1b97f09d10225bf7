//! The name of each of a batch's outputs, from a pattern such as `letters/{index} {Surname}.docx`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Code, Result, excerpt};
use crate::template::Values;
use crate::workspace::folder::Name;

/// In bytes, so that a few fit in what a file system allows.
const LONGEST_VALUE: usize = 80;

static PLACE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{?\s*([^{}]+?)\s*\}\}?").expect("it is a valid pattern"));

/// The record's values that a pattern names.
pub fn columns(pattern: &str) -> impl Iterator<Item = &str> {
    let all = PLACE
        .captures_iter(pattern)
        .filter_map(|found| Some(found.get(1)?.as_str()));
    all.filter(|own| !matches!(*own, "name" | "folder" | "index"))
}

/// A value can add no folder, and hide no file.
fn harmless(value: &str) -> String {
    let value = value.trim();
    let own = value[..value.floor_char_boundary(LONGEST_VALUE)].replace(
        |own: char| own.is_control() || r#"/\:*?"<>|"#.contains(own),
        "_",
    );
    let rest = own.trim_start_matches(['.', '~']);
    "_".repeat(own.len() - rest.len()) + rest
}

/// `index` counts from 1.
pub fn filled(
    pattern: &str,
    input: &Name,
    index: usize,
    record: Option<&Values>,
) -> Result<String> {
    let (folder, file) = input
        .as_str()
        .rsplit_once('/')
        .unwrap_or((".", input.as_str()));
    let mut missing = None;
    let name = PLACE.replace_all(pattern, |found: &regex::Captures| match &found[1] {
        "name" => file
            .rsplit_once('.')
            .map_or(file, |(stem, _)| stem)
            .to_owned(),
        "folder" => folder.to_owned(),
        "index" => index.to_string(),
        column => record
            .and_then(|own| own.text(column))
            .map(|own| harmless(&own))
            .filter(|own| !own.is_empty())
            .unwrap_or_else(|| missing.insert(column.to_owned()).clone()),
    });
    match missing {
        None => Ok(name.into_owned()),
        Some(column) => Err(Code::InvalidArguments.error(
            format!(
                "`outputFile` has {{{}}}, for which there is no value",
                excerpt(&column, 80)
            ),
            format!(
                "It can have {{name}}, {{folder}}, {{index}} and a record's values{}.",
                record.map_or(String::new(), |own| format!(
                    ": {}",
                    excerpt(&own.keys().join(", "), 600)
                ))
            ),
        )),
    }
}

/// Refuses two outputs of one name, and one that is another's input. Each is an input, with the output made from it.
pub fn check_distinct<'n>(
    pairs: impl Iterator<Item = (&'n Name, &'n Name)> + Clone,
    has_records: bool,
) -> Result<()> {
    // Most people's disks tell names apart neither by case nor by how accents are stored.
    let key = |name: &Name| String::from_iter(name.as_str().nfc()).to_lowercase();
    let (inputs, mut outputs) = (
        FxHashMap::from_iter(pairs.clone().map(|(input, _)| (key(input), input))),
        FxHashMap::default(),
    );
    for (position, (input, output)) in pairs.enumerate() {
        if let Some(first) = outputs.insert(key(output), position) {
            return Err(Code::InvalidArguments.error(
                format!("outputs {} and {} would both be `{output}`, so nothing was written", first + 1, position + 1),
                "Put {index} in `outputFile`. {name} is the input file's name; a column of that name is {Name}.",
            ));
        }
        if inputs
            .get(&key(output))
            .is_some_and(|own| has_records || *own != input)
        {
            return Err(Code::InvalidArguments.error(format!("`{output}` is both an input and the output of `{input}`, so nothing was written"), "Write to another folder, such as out/{name}.docx, that `inputFiles` does not reach."));
        }
    }
    Ok(())
}
