//! The tools: thin handlers, and what they keep between calls.

mod batch;
mod capabilities;
mod catalog;
mod check;
mod combine;
mod compare;
mod convert;
mod create;
mod custom;

#[cfg(feature = "drafts")]
mod drafts;

mod files;
mod inspect;

mod pages;
mod review;
mod transform;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;
use serde_json::Value;

pub use capabilities::RESOURCES;
use catalog::{Annotations, Tool};
pub use catalog::{Definition, Surface};
pub use custom::CustomTool;

use crate::error::{Code, Diagnostic, Error, Result};
use crate::limits::Limit;
use crate::progress::{self, Caller, Stopped};
use crate::session::{Session, Settings};
use crate::workspace::Workspace;
use crate::workspace::folder::Name;

/// Where a read stops when the caller sets no limit, in characters.
const USUAL_REPLY: usize = 40_000;

/// Where it stops in any case, in bytes. Escaped and sent twice, this stays under 2 MiB.
const LARGEST_REPLY: usize = 660_000;

/// Everything that the tools keep between calls.
pub struct Toolbox {
    pub session: Session,
    tools: Vec<Tool>,
    /// What the review tools take when they are given no file.
    current_file: Option<Name>,
    /// More than one file has been that.
    has_several_files: bool,
    /// The running call belongs to no conversation, so the current file may be another caller's.
    pub is_stateless: bool,
    cursors: HashMap<Name, review::Cursor>,

    #[cfg(feature = "drafts")]
    drafts: crate::drafts::Store,
}

/// A tool's successful result.
pub enum Reply {
    /// Compact JSON.
    Json(String),
    Text(String),
    /// Words that programs match exactly, and what else there is to say.
    Noted(String, Option<String>),
    /// With its warnings as JSON, if it has any.
    Png(Vec<u8>, Option<String>),
}

/// A block of a result, as MCP has it.
#[derive(Serialize)]
#[serde(
    tag = "type",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Block {
    Text {
        text: String,
    },
    Image {
        data: String,
        mime_type: &'static str,
    },
}

impl Reply {
    pub fn into_blocks(self) -> Vec<Block> {
        match self {
            Reply::Json(text) | Reply::Text(text) => vec![Block::Text { text }],
            Reply::Noted(text, note) => [text]
                .into_iter()
                .chain(note)
                .map(|text| Block::Text { text })
                .collect(),
            Reply::Png(bytes, note) => {
                let image = Block::Image {
                    data: STANDARD.encode(bytes),
                    mime_type: "image/png",
                };
                [image]
                    .into_iter()
                    .chain(note.map(|text| Block::Text { text }))
                    .collect()
            }
        }
    }

    /// For where only text can go: a line for each block, and a picture as its JSON.
    pub fn into_text(self) -> String {
        let line = |block| match block {
            Block::Text { text } => text,
            image => serde_json::json!(image).to_string(),
        };
        self.into_blocks()
            .into_iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn json(value: &impl Serialize) -> Result<Self> {
        serde_json::to_string(value)
            .map(Reply::Json)
            .map_err(|cause| Error::internal(&cause.to_string()))
    }
}

impl Toolbox {
    pub fn new(
        settings: Settings,
        surface: Surface,
        workspace: Option<Workspace>,
    ) -> anyhow::Result<Self> {
        #[cfg(feature = "drafts")]
        let drafts = drafts::store(settings.drafts_database.clone(), workspace.as_ref());
        #[cfg(feature = "drafts")]
        let has_drafts_app = matches!(drafts, crate::drafts::Store::App(_));
        #[cfg(not(feature = "drafts"))]
        let has_drafts_app = false;
        Ok(Toolbox {
            session: Session::new(settings, workspace),
            tools: surface.tools(has_drafts_app)?,
            #[cfg(feature = "drafts")]
            drafts,
            current_file: None,
            has_several_files: false,
            is_stateless: false,
            cursors: HashMap::new(),
        })
    }

    pub fn lacks_folder(&self) -> bool {
        !self.session.has_folder()
            && (self.tools.is_empty() || self.tools.iter().any(Tool::needs_folder))
    }

    pub fn definitions(&self) -> Vec<Definition> {
        let advertised = |tool: &Tool| {
            let mut definition = tool.definition().clone();
            match (tool, tool.name()) {
                (Tool::BuiltIn(_), "document_transform") => {
                    transform::list_operations(&mut definition)
                }
                (Tool::BuiltIn(_), "document_create") if !cfg!(feature = "drafts") => drop(
                    definition.input_schema["properties"]
                        .as_object_mut()
                        .and_then(|fields| fields.shift_remove("draftUuid")),
                ),
                _ => {}
            }
            definition
        };
        self.tools.iter().map(advertised).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        self.tools.iter().map(Tool::name).collect()
    }

    /// `None` if there is no such tool, or it is hidden. A panic becomes an error: edits work on clones, so nothing is left half done.
    pub fn call(&mut self, name: &str, arguments: Value, caller: Caller) -> Option<Result<Reply>> {
        let index = self.tools.iter().position(|tool| tool.name() == name)?;
        let arguments = if arguments.is_null() {
            Value::Object(Default::default())
        } else {
            arguments
        };
        let limits = self.session.settings.limits;
        let allowed = Duration::from_secs(limits.get(Limit::CallSeconds));
        let result = progress::watch(caller, allowed, || {
            catch_unwind(AssertUnwindSafe(|| self.run(index, arguments)))
        });
        let result = result.unwrap_or_else(|panic| {
            // Nobody reads the error of a call that was cancelled.
            if panic.is::<Stopped>() {
                return Err(limits.exceeded(Limit::CallSeconds));
            }
            Err(Error::of_panic(&*panic))
        });
        // A failed transform must not turn the review tools back to its input.
        if let Some(file) = self.session.handled_file.take().filter(|_| result.is_ok()) {
            self.turn_to(file);
        }
        log::info!(
            "{name}: {:?}",
            result.as_ref().map(drop).map_err(Error::code)
        );
        Some(result)
    }

    fn turn_to(&mut self, file: Name) {
        self.has_several_files |= self
            .current_file
            .as_ref()
            .is_some_and(|current| *current != file);
        self.current_file = Some(file);
    }

    fn run(&mut self, index: usize, arguments: Value) -> Result<Reply> {
        let folder = self
            .session
            .workspace()
            .map(|workspace| workspace.folder.clone());
        folder
            .iter()
            .for_each(|folder| folder.sources.borrow_mut().clear());
        match &mut self.tools[index] {
            &mut Tool::BuiltIn(tool) => (tool.run)(self, arguments, tool.definition()),
            Tool::Custom(tool) => {
                tool.call(arguments, &folder?.path, &self.session.settings.limits)
            }
        }
    }
}

/// An error as the text of a tool's result.
pub fn error_json(error: &Error) -> String {
    #[derive(Serialize)]
    struct Body<'a> {
        code: Code,
        message: &'a str,
        hint: &'a str,
        diagnostics: [&'a Diagnostic; 1],
    }
    let body = Body {
        code: error.code(),
        message: &error.diagnostic.message,
        hint: &error.hint,
        diagnostics: [&error.diagnostic],
    };
    serde_json::json!({ "error": body }).to_string()
}

/// What is left of a reply's room.
struct Budget(usize);

impl Budget {
    fn new(has_limit: bool) -> Self {
        Budget(if has_limit {
            LARGEST_REPLY
        } else {
            USUAL_REPLY
        })
    }

    /// As many of `items` as it has room for.
    fn first_of<T: Serialize>(mut self, items: Vec<T>) -> Vec<T> {
        items
            .into_iter()
            .take_while(|item| self.spend(json_size(item)))
            .collect()
    }

    /// Takes `size`, unless that is more than is left.
    fn spend(&mut self, size: usize) -> bool {
        self.0.checked_sub(size).map(|left| self.0 = left).is_some()
    }
}

fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + 1)
}
