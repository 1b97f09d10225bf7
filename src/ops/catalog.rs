//! The inventory of operations, and decoding one of them from a call.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::operation::{Operation, Outcome};
use super::{
    blocks, cells, comments, fields, formatting, lists, package, references, restyling, revisions,
    sections, styles, synonyms, tables, template, words,
};
use crate::compose::blocks::NewBlock;
use crate::edit::Editor;
use crate::error::{Code, Result, excerpt, nearest};
use crate::schema;

/// An operation's schema file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Specification {
    pub op: String,
    pub description: String,
    /// Its fields in brief, for the tool's description.
    pub fields: String,
    pub tracking: Tracking,
    pub schema: Value,
    pub example: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tracking {
    Native,
    Emulated,
    None,
}

pub struct Entry {
    pub name: &'static str,
    file: &'static str,
    specification: OnceLock<Specification>,
    decode: fn(Value, &Specification) -> Result<Box<dyn Operation>>,
}

impl Entry {
    pub fn specification(&self) -> &Specification {
        self.specification.get_or_init(|| schema::load(self.file))
    }
}

macro_rules! catalog {
    ($($name:literal => $operation:ty,)*) => {
        pub static CATALOG: [Entry; [$($name),*].len()] = [$(Entry {
            name: $name,
            file: include_str!(concat!("../../schemas/operations/", $name, ".json")),
            specification: OnceLock::new(),
            decode: decode::<$operation>,
        }),*];
    };
}

catalog! {
    "replaceText" => words::ReplaceText,
    "replaceElementText" => words::ReplaceElementText,
    "appendParagraph" => blocks::AppendParagraph,
    "insertParagraph" => blocks::InsertParagraph,
    "insertBlocks" => blocks::InsertBlocks,
    "deleteBlock" => blocks::DeleteBlock,
    "moveBlock" => blocks::MoveBlock,
    "cloneBlock" => blocks::CloneBlock,
    "replaceBlock" => blocks::ReplaceBlock,
    "replaceBlockRange" => blocks::ReplaceBlockRange,
    "replaceParagraphContent" => words::ReplaceParagraphContent,
    "setHeadingLevel" => formatting::SetHeadingLevel,
    "setRunFormat" => formatting::SetRun,
    "setRunStyle" => formatting::SetRun,
    "applyRunFormat" => formatting::ApplyRunFormat,
    "removeRunFormat" => formatting::RemoveRunFormat,
    "setParagraphStyle" => formatting::SetParagraphStyle,
    "applyParagraphFormat" => formatting::ApplyParagraphFormat,
    "removeParagraphFormat" => formatting::RemoveParagraphFormat,
    "applyList" => lists::ApplyList,
    "setListLevel" => lists::SetListLevel,
    "removeList" => lists::RemoveList,
    "insertListItem" => lists::InsertListItem,
    "moveListItem" => lists::MoveListItem,
    "deleteListItem" => lists::DeleteListItem,
    "addTable" => tables::AddTable,
    "moveTable" => tables::MoveTable,
    "deleteTable" => tables::DeleteTable,
    "deleteRow" => tables::DeleteRow,
    "deleteColumn" => tables::DeleteColumn,
    "splitCell" => cells::SplitCell,
    "addRow" => tables::NewRows<false>,
    "addColumn" => tables::NewColumn<false>,
    "insertRow" => tables::NewRows<true>,
    "insertColumn" => tables::NewColumn<true>,
    "setCellText" => cells::SetCellText,
    "replaceCellContent" => cells::ReplaceCellContent,
    "mergeCells" => cells::MergeCells,
    "setRowShading" => cells::SetShading<true>,
    "setCellShading" => cells::SetShading<false>,
    "setTableFormat" => tables::SetTableFormat,
    "acceptChanges" => revisions::Settle<true>,
    "rejectChanges" => revisions::Settle<false>,
    "addComment" => comments::AddComment,
    "replyComment" => comments::ReplyComment,
    "resolveComment" => comments::ResolveComment,
    "deleteComment" => comments::DeleteComment,
    "fillTemplate" => template::FillTemplate,
    "addLink" => references::AddLink,
    "addFootnote" => references::AddFootnote,
    "setImage" => super::figures::SetImage,
    "setChartData" => super::figures::SetChartData,
    "setHeader" => sections::SetStory<true>,
    "setFooter" => sections::SetStory<false>,
    "setPageSetup" => sections::SetPageSetup,
    "setWatermark" => sections::SetWatermark,
    "setStyle" => styles::SetStyle,
    "numberHeadings" => styles::NumberHeadings,
    "applyTemplate" => restyling::ApplyTemplate,
    "setProperties" => package::SetProperties,
    "updateFields" => fields::UpdateFields,
    "sanitize" => package::Sanitize,
    "redact" => package::Redact,
    "renameAuthor" => package::RenameAuthor,
    "setProtection" => package::SetProtection,
}

fn decode<T: Operation + DeserializeOwned + 'static>(
    arguments: Value,
    specification: &Specification,
) -> Result<Box<dyn Operation>> {
    Ok(Box::new(schema::decode::<T>(
        arguments,
        &specification.schema,
        || specification.usage(),
    )?))
}

impl Specification {
    fn usage(&self) -> String {
        format!(
            "{} takes: {}. Example: {}",
            self.op, self.fields, self.example
        )
    }
}

pub fn find(name: &str) -> Result<&'static Entry> {
    CATALOG
        .iter()
        .find(|entry| entry.name == name)
        .ok_or_else(|| {
            let near = nearest(name, CATALOG.iter().map(|entry| entry.name), 3).join(", ");
            Code::InvalidArguments.error(
                format!("unknown operation `{}`", excerpt(name, 80)),
                format!(
                    "Give `op` one of the names that `capabilities` lists. The nearest are {near}."
                ),
            )
        })
}

/// One decoded operation of a batch.
pub struct Step {
    pub entry: &'static Entry,
    /// One for each of its targets, where it takes only one.
    operations: Vec<Box<dyn Operation>>,
    comment: Option<String>,
    author: Option<String>,
}

impl Step {
    pub fn decode(mut arguments: Value) -> Result<Self> {
        let Some(name) = arguments["op"].as_str() else {
            return Err(Code::InvalidArguments.error(
                "an operation is an object that has `op`",
                CATALOG[0].specification().usage(),
            ));
        };
        let entry = find(name)?;
        let text = |field: &str, value: Value| {
            let text = serde_json::from_value::<Option<String>>(value).map_err(|cause| {
                Code::InvalidArguments
                    .error(format!("`{field}`: {cause}"), entry.specification().usage())
            })?;
            Result::Ok(text.filter(|text| !text.is_empty()))
        };
        let comment = text("comment", arguments["comment"].clone())?;
        // To the others, `author` says whose changes or comments are meant.
        let is_signed = entry.specification().tracking != Tracking::None
            || matches!(entry.name, "addComment" | "replyComment");
        let author = text(
            "author",
            if is_signed {
                arguments["author"].take()
            } else {
                Value::Null
            },
        )?;
        let fields = arguments.as_object_mut().map(std::mem::take);
        let (meant, all) = synonyms::restate(entry.name, fields.unwrap_or_default());
        let meant = find(meant)?;
        let decode = |fields| (meant.decode)(Value::Object(fields), meant.specification());
        Ok(Step {
            entry,
            operations: all.into_iter().map(decode).collect::<Result<_>>()?,
            comment,
            author,
        })
    }

    /// Whether it changes the document only by tracked changes, or by adding to its comments.
    pub fn leaves_a_trace(&self) -> bool {
        self.entry.specification().tracking != Tracking::None || self.is_always_seen()
    }

    pub fn confirm(&self, finished: &crate::document::Document) -> Result<()> {
        self.operations
            .iter()
            .try_for_each(|own| own.confirm(finished))
    }

    /// Whether a reviewer sees what it did even in a batch that is not tracked.
    pub fn is_always_seen(&self) -> bool {
        self.operations.iter().all(|own| own.always_tracks())
            || matches!(
                self.entry.name,
                "addComment" | "replyComment" | "resolveComment"
            )
    }

    fn run(&self, editor: &mut Editor) -> Result<Outcome> {
        editor.touched = Default::default();
        let mut outcome = Outcome::default();
        for operation in &self.operations {
            crate::progress::check();
            outcome.extend(operation.apply(editor)?);
        }
        if let Some(text) = &self.comment {
            outcome.comment_id = Some(editor.add_comment(editor.anchor_on_touched()?, text)?);
        }
        Ok(outcome)
    }

    pub fn apply(&self, editor: &mut Editor) -> Result<Outcome> {
        let outcome = match &self.author {
            Some(name) => {
                let authorship = editor.authorship.clone().signed(name)?;
                editor.as_author(authorship, |editor| self.run(editor))
            }
            None => self.run(editor),
        };
        outcome.map_err(|mut error| {
            if error.code() == Code::InvalidArguments {
                error.hint = format!("{} {}", error.hint, self.entry.specification().usage());
            }
            error
        })
    }
}

/// Reads blocks as strictly as an operation does.
pub fn decode_blocks(blocks: serde_json::Value) -> Result<Vec<NewBlock>> {
    let schema = &find("insertBlocks")?.specification().schema["properties"]["blocks"];
    let usage = || {
        "A block is like {\"type\":\"paragraph\",\"text\":\"…\"}. The description of document_transform lists them.".to_owned()
    };
    schema::decode(blocks, schema, usage)
}

/// Reads a page setup as strictly as setPageSetup does.
pub fn decode_page_setup(setup: Value) -> Result<crate::edit::format::PageSetup> {
    let specification = find("setPageSetup")?.specification();
    schema::decode(setup, &specification.schema["properties"]["values"], || {
        format!("`pageSetup` is like {}.", specification.example["values"])
    })
}
