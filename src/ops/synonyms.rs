//! Fields that an operation's own schema lacks, but that the tool's shared one leads a caller to send.

use serde_json::{Map, Value, json};

type Fields = Map<String, Value>;

/// Running one of these for a target does not put anything new where a later target points.
const REPEATABLE: [&str; 12] = [
    "replaceText",
    "replaceElementText",
    "setCellText",
    "setRowShading",
    "setCellShading",
    "setTableFormat",
    "setImage",
    "deleteRow",
    "deleteColumn",
    "deleteTable",
    "deleteListItem",
    "addComment",
];

/// The operation that does what `name` with these fields asks for, and its fields for each time that it is to run.
pub fn restate(name: &str, mut fields: Fields) -> (&str, Vec<Fields>) {
    fields.retain(|_, value| !value.is_null());
    let has = |field: &str| fields.contains_key(field);
    let is_rich = has("markdown") || has("content");
    let meant = match name {
        "replaceElementText" if is_rich => "replaceParagraphContent",
        "replaceParagraphContent" if has("text") && !is_rich => "replaceElementText",
        "setCellText" if is_rich || has("blocks") || has("format") => "replaceCellContent",
        "deleteBlock" | "replaceBlock" if has("through") => "replaceBlockRange",
        "insertParagraph" | "appendParagraph" if has("blocks") => "insertBlocks",
        "addRow" if has("position") => "insertRow",
        "addColumn" if has("position") => "insertColumn",
        _ => name,
    };
    let takes_blocks = match meant {
        "setHeader" | "setFooter" => is_rich || has("format") || has("styleId"),
        _ => matches!(
            meant,
            "insertBlocks" | "replaceBlock" | "replaceBlockRange" | "replaceCellContent"
        ),
    };
    if takes_blocks && !has("blocks") {
        let blocks = match name {
            "deleteBlock" => Some(json!([])),
            _ => take_block(&mut fields, name == "setCellText").map(|block| json!([block])),
        };
        fields.extend(blocks.map(|blocks| ("blocks".into(), blocks)));
    }
    let blocks = fields.get_mut("blocks").and_then(Value::as_array_mut);
    for block in blocks
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        if block.get("type").is_some_and(|own| own == "markdown") && !block.contains_key("text") {
            let text = block.shift_remove("markdown");
            block.extend(text.map(|text| ("text".into(), text)));
        }
    }
    let all = match name {
        "resolveComment" | "deleteComment" => spread(fields, "ids", "commentId"),
        _ if REPEATABLE.contains(&name) => spread(fields, "targets", "target"),
        _ => vec![fields],
    };
    (meant, all)
}

/// The block that some words stand for. Markdown may be many paragraphs, unless it `is_inline` or has a format.
fn take_block(fields: &mut Fields, is_inline: bool) -> Option<Value> {
    const WORDS: [&str; 3] = ["text", "markdown", "content"];
    WORDS.iter().find(|name| fields.contains_key(**name))?;
    let taken = WORDS.into_iter().chain(["styleId", "format"]);
    let mut block: Fields = taken
        .filter_map(|name| fields.shift_remove_entry(name))
        .collect();
    if let Some(text) = block
        .get("markdown")
        .filter(|_| block.len() == 1 && !is_inline)
    {
        return Some(json!({ "type": "markdown", "text": text }));
    }
    block.insert("type".into(), "paragraph".into());
    Some(block.into())
}

/// Once for each item of the list `many`, which it then has as `one`.
fn spread(mut fields: Fields, many: &str, one: &str) -> Vec<Fields> {
    let items = match fields.get(many) {
        Some(Value::String(text)) => serde_json::from_str(text).ok(),
        other => other.and_then(Value::as_array).cloned(),
    };
    let Some(items) = items.filter(|items| !items.is_empty()) else {
        return vec![fields];
    };
    fields.shift_remove(many);
    let first = fields.shift_remove(one);
    let with = |item| Fields::from_iter(fields.clone().into_iter().chain([(one.into(), item)]));
    first.into_iter().chain(items).map(with).collect()
}
