//! Which tools there are, and which of them a host has chosen to show.

use std::sync::OnceLock;

use anyhow::{bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[cfg(feature = "drafts")]
use super::drafts;
use super::{
    CustomTool, Reply, Toolbox, batch, capabilities, check, combine, compare, convert, create,
    files, inspect, pages, review, transform,
};
use crate::error::{Result, nearest};
use crate::schema;

/// A tool's schema file.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    pub title: String,
    pub description: String,
    pub input_schema: Value,
    pub annotations: Annotations,
    /// For `capabilities`. As an `outputSchema` it would double the size of tools/list.
    #[serde(skip_serializing)]
    pub(super) response_schema: Value,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    pub(super) read_only_hint: bool,
    pub(super) destructive_hint: bool,
    pub(super) idempotent_hint: bool,
    pub(super) open_world_hint: bool,
}

impl Definition {
    pub(super) fn usage(&self) -> String {
        format!(
            "{} takes an object with: {}.",
            self.name,
            schema::fields(&self.input_schema)
        )
    }

    pub(super) fn decode<T: DeserializeOwned>(&self, arguments: Value) -> Result<T> {
        schema::decode(arguments, &self.input_schema, || self.usage())
    }
}

pub struct BuiltIn {
    name: &'static str,
    toolset: &'static str,
    file: &'static str,
    definition: OnceLock<Definition>,
    pub run: fn(&mut Toolbox, Value, &Definition) -> Result<Reply>,
}

impl BuiltIn {
    pub fn definition(&self) -> &Definition {
        self.definition.get_or_init(|| schema::load(self.file))
    }
}

macro_rules! toolset {
    ($table:ident $toolset:literal { $($name:literal => $handler:path,)* }) => {
        static $table: [BuiltIn; [$($name),*].len()] = [$(BuiltIn {
            name: $name,
            toolset: $toolset,
            file: include_str!(concat!("../../schemas/tools/", $name, ".json")),
            definition: OnceLock::new(),
            run: |toolbox, arguments, definition| $handler(toolbox, definition.decode(arguments)?),
        }),*];
    };
}

toolset! {
    DOCUMENTS "documents" {
        "list_files" => files::list,
        "document_inspect" => inspect::inspect,
        "document_transform" => transform::transform,
        "document_convert" => convert::convert,
        "document_create" => create::create,
        "document_batch" => batch::batch,
        "document_compare" => compare::compare,
        "document_combine" => combine::combine,
        "document_check" => check::check,
        "document_undo" => files::undo,
        "render_page" => pages::render_page,
        "capabilities" => capabilities::capabilities,
        "read_capability_resource" => capabilities::read_resource,
    }
}

toolset! {
    REVIEW "review" {
        "read_document" => review::locate::read_document,
        "read_selection" => review::locate::read_selection,
        "read_page" => pages::read_page,
        "read_pages" => pages::read_pages,
        "find_text" => review::find::find_text,
        "read_comments" => review::annotations::read_comments,
        "read_changes" => review::annotations::read_changes,
        "add_comment" => review::edit::add_comment,
        "suggest_change" => review::edit::suggest_change,
        "apply_formatting" => review::edit::apply_formatting,
        "set_paragraph_style" => review::edit::set_paragraph_style,
        "reply_comment" => review::edit::reply_comment,
        "resolve_comment" => review::edit::resolve_comment,
        "scroll" => review::locate::scroll,
    }
}

#[cfg(feature = "drafts")]
toolset! {
    DRAFTS "drafts" {
        "create_draft" => drafts::write::create,
        "get_draft" => drafts::read::get,
        "get_all_drafts" => drafts::read::get_all,
        "search_drafts_db" => drafts::read::find,
        "append_to_draft" => drafts::write::append,
        "prepend_to_draft" => drafts::write::prepend,
        "open_draft" => drafts::read::open,
        "run_action" => drafts::write::run_action,
        "search_drafts" => drafts::read::search,
    }
}

static TOOLSETS: &[&[BuiltIn]] = &[
    &DOCUMENTS,
    &REVIEW,
    #[cfg(feature = "drafts")]
    &DRAFTS,
];

pub enum Tool {
    BuiltIn(&'static BuiltIn),
    Custom(Box<CustomTool>),
}

impl Tool {
    pub fn needs_folder(&self) -> bool {
        !matches!(self, Tool::BuiltIn(tool) if tool.toolset == "drafts")
    }

    pub fn name(&self) -> &str {
        match self {
            Tool::BuiltIn(tool) => tool.name,
            Tool::Custom(tool) => &tool.definition.name,
        }
    }

    pub fn definition(&self) -> &Definition {
        match self {
            Tool::BuiltIn(tool) => tool.definition(),
            Tool::Custom(tool) => &tool.definition,
        }
    }
}

/// A host's choice of tools. A tool must pass every part of it; an empty list chooses nothing out.
#[derive(Default)]
pub struct Surface {
    pub toolsets: Vec<String>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub read_only: bool,
    pub custom: Vec<CustomTool>,
}

impl Surface {
    /// The Drafts tools are among the usual ones only where the app is.
    pub fn tools(self, has_drafts_app: bool) -> anyhow::Result<Vec<Tool>> {
        let (toolsets, built_in): (Vec<&str>, _) = (
            TOOLSETS.iter().map(|tools| tools[0].toolset).collect(),
            || TOOLSETS.iter().copied().flatten(),
        );
        if let Some(unknown) = self
            .toolsets
            .iter()
            .find(|name| !toolsets.contains(&name.as_str()))
        {
            bail!(
                "unknown toolset `{unknown}`; the toolsets are {}",
                toolsets.join(", ")
            );
        }
        let mut custom_names: Vec<&str> = Vec::new();
        for tool in &self.custom {
            tool.check()?;
            ensure!(
                !custom_names.contains(&tool.definition.name.as_str()),
                "there are two custom tools called `{}`",
                tool.definition.name
            );
            custom_names.push(&tool.definition.name);
        }
        let known: Vec<&str> = built_in()
            .map(|tool| tool.name)
            .chain(custom_names.iter().copied())
            .collect();
        if let Some(unknown) = self
            .include
            .iter()
            .chain(&self.exclude)
            .find(|name| !known.contains(&name.as_str()))
        {
            bail!(
                "unknown tool `{unknown}`; the nearest are {}",
                nearest(unknown, known, 3).join(", ")
            );
        }
        let allows = |list: &[String], name: &str| {
            list.is_empty() || list.iter().any(|listed| listed == name)
        };
        let is_wanted = |tool: &BuiltIn| {
            tool.toolset != "drafts"
                || has_drafts_app
                || !self.toolsets.is_empty()
                || !self.include.is_empty()
        };
        let mut tools: Vec<Tool> = built_in()
            .filter(|tool| {
                is_wanted(tool)
                    && allows(&self.toolsets, tool.toolset)
                    && !custom_names.contains(&tool.name)
            })
            .map(Tool::BuiltIn)
            .collect();
        tools.extend(
            self.custom
                .into_iter()
                .map(|tool| Tool::Custom(Box::new(tool))),
        );
        tools.retain(|tool| {
            allows(&self.include, tool.name())
                && !self.exclude.iter().any(|name| name == tool.name())
                && (!self.read_only || tool.definition().annotations.read_only_hint)
        });
        Ok(tools)
    }
}
