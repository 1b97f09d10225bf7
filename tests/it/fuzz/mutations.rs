//! Small changes to bytes, JSON and packages.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::docx::{unzipped, zipped};

const NUMBERS: [&str; 16] = [
    "",
    "0",
    "-1",
    "1",
    "9",
    "64",
    "0.001",
    "32767",
    "-31680",
    "2147483647",
    "-2147483648",
    "4294967296",
    "9223372036854775807",
    "1e38",
    "NaN",
    "é%",
];
const PIECES: [&str; 24] = [
    "\0",
    "\n",
    "\t",
    "\u{C}",
    "\u{FFFC}",
    "\u{AD}",
    "e\u{301}",
    "🙂",
    "אב",
    "İß",
    "\"",
    "\\",
    "<&",
    "{{",
    "{--",
    "$1",
    "(",
    "[",
    "/tc[0]",
    "/textbox[0]",
    "[18446744073709551615]",
    "-4294967295",
    "\n\n> - |a|\n|-|\n",
    "[^1]",
];

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn mutate_bytes(rng: &mut Rng, bytes: &mut Vec<u8>) {
    let start = rng.usize(..=bytes.len());
    let end = bytes.len().min(start + rng.usize(..8));
    match rng.u8(..8) {
        0 => bytes.truncate(start),
        1..4 => bytes[start..end].fill_with(|| rng.u8(..)),
        4 => bytes[start..end].fill(pick(rng, &[0, 0x7F, 0xFF])),
        _ => drop(
            bytes.splice(
                start..end,
                pick(rng, &PIECES)
                    .repeat(pick(rng, &[0, 1, 1, 300]))
                    .bytes(),
            ),
        ),
    }
}

pub fn mutate_json(rng: &mut Rng, value: &mut Value) {
    match value {
        Value::Object(members) if !members.is_empty() && rng.u8(..12) > 0 => {
            let index = rng.usize(..members.len());
            mutate_json(rng, members.values_mut().nth(index).unwrap())
        }
        Value::Array(items) if !items.is_empty() && rng.u8(..6) > 0 => {
            let index = rng.usize(..items.len());
            mutate_json(rng, &mut items[index])
        }
        Value::String(text) if rng.u8(..4) > 0 => {
            let mut bytes = std::mem::take(text).into_bytes();
            mutate_bytes(rng, &mut bytes);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        _ => {
            let [number, other] = [(); 2].map(|()| {
                pick(
                    rng,
                    &[
                        json!(0),
                        json!(1),
                        json!(-1),
                        json!(64),
                        json!(0.5),
                        json!(1e300),
                        json!(u64::MAX),
                        json!(i64::MAX),
                    ],
                )
            });
            let id = format!(
                "{}-{}",
                pick(
                    rng,
                    &["table", "row", "cell", "section", "control", "image"]
                ),
                rng.u8(..)
            );
            let others = [
                json!(null),
                json!(true),
                json!(""),
                json!([]),
                json!({}),
                json!([value]),
                json!(id),
                json!("/body"),
                json!("/footnote[0]"),
                json!({ "tableIndex": 0, "row": number, "column": other }),
            ];
            *value = if value.is_number() || rng.u8(..5) == 0 {
                number
            } else {
                pick(rng, &others)
            };
        }
    }
}

/// Keeps it well-formed, so that the change reaches the code behind the parser.
pub fn mutate_xml(rng: &mut Rng, xml: &str) -> Option<String> {
    let tree = roxmltree::Document::parse(xml).ok()?;
    let elements: Vec<_> = tree
        .root_element()
        .descendants()
        .skip(1)
        .filter(roxmltree::Node::is_element)
        .collect();
    let first = rng.choice(&elements)?.tag_name();
    // Half the time each name is as likely as any other, or only runs would ever change.
    let names: std::collections::BTreeSet<&str> = elements
        .iter()
        .map(|element| element.tag_name().name())
        .collect();
    let name = if rng.bool() {
        first.name()
    } else {
        rng.choice(names)?
    };
    let alike: Vec<_> = elements
        .iter()
        .filter(|element| element.tag_name().name() == name)
        .collect();
    let (element, other) = (*rng.choice(&alike)?, rng.choice(&elements)?);
    let (own, attribute) = (
        &xml[element.range()],
        rng.choice(element.attributes().collect::<Vec<_>>()),
    );
    let inner = element
        .first_child()
        .zip(element.last_child())
        .map(|(first, last)| first.range().start..last.range().end);
    let (range, new) = match (rng.u8(..14), attribute, inner) {
        (0..6, Some(attribute), _) => (attribute.range_value(), pick(rng, &NUMBERS).to_owned()),
        (6..8, Some(attribute), _) => (
            attribute.range_value(),
            xml[rng.choice(&alike)?.attributes().next()?.range_value()].to_owned(),
        ),
        (0 | 8, ..) => (element.range(), String::new()),
        (1 | 9, ..) => (
            element.range(),
            own.repeat(pick(rng, &[2, 2, 70]).min(1 + 20_000 / own.len())),
        ),
        (2 | 10, _, Some(inner)) => (element.range(), xml[inner].to_owned()),
        (3 | 11, _, Some(inner)) => {
            let depth = pick(rng, &[2, 40, 200]);
            let (start, end) = (
                &xml[element.range().start..inner.start],
                &xml[inner.end..element.range().end],
            );
            (
                element.range(),
                [
                    &start.repeat(depth),
                    &xml[inner.clone()],
                    &end.repeat(depth),
                ]
                .concat(),
            )
        }
        (4 | 12, _, Some(inner)) => (inner, xml[other.range()].to_owned()),
        _ => (other.range().start..other.range().start, own.to_owned()),
    };
    Some([&xml[..range.start], &new, &xml[range.end..]].concat())
}

pub fn mutate_package(rng: &mut Rng, mut file: Vec<u8>) -> Vec<u8> {
    let Some(mut parts) = unzipped(&file)
        .ok()
        .filter(|parts| !parts.is_empty() && rng.u8(..30) > 0)
    else {
        mutate_bytes(rng, &mut file);
        return file;
    };
    for _ in 0..rng.u8(1..12) {
        let kind = pick(
            rng,
            &[
                "word/document",
                "word/document",
                "word/document",
                "styles",
                "numbering",
                "media",
                "word/",
                "",
            ],
        );
        let Some(name) = rng.choice(
            parts
                .keys()
                .filter(|name| name.contains(kind))
                .cloned()
                .collect::<Vec<_>>(),
        ) else {
            continue;
        };
        let bytes = parts.get_mut(&name).unwrap();
        match str::from_utf8(bytes) {
            Ok(xml) => mutate_xml(rng, xml)
                .into_iter()
                .for_each(|xml| *bytes = xml.into_bytes()),
            Err(_) => mutate_bytes(rng, bytes),
        }
    }
    zipped(&parts)
}
