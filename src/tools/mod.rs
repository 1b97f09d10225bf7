//! The tools: thin handlers, and the catalog that the schema files make.

mod capabilities;
mod elements;
mod files;
mod inspect;
mod output;
mod transform;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use capabilities::{INSTRUCTIONS, RESOURCES};

use crate::edit::Authorship;
use crate::error::{Code, Diagnostic, Error, Result};
use crate::limits::Limits;
use crate::schema;
use crate::workspace::folder::Name;
use crate::workspace::{Checkout, Handle, Workspace};

/// Where a read stops when the caller sets no limit, in characters.
const USUAL_REPLY: usize = 40_000;

/// Where it stops in any case, in bytes. Escaped and sent twice, this stays under 2 MiB.
const LARGEST_REPLY: usize = 660_000;

pub struct Settings {
    pub author: String,
    /// Stops the clock, for reproducible output.
    pub fixed_time: Option<SystemTime>,
    pub limits: Limits,
}

/// Everything that the tools keep between calls.
pub struct Toolbox {
    pub settings: Settings,
    /// Absent when tools are only listed.
    workspace: Option<Workspace>,
}

/// A tool's successful result.
pub enum Reply {
    /// Compact JSON.
    Json(String),
}

impl Reply {
    fn json(value: &impl Serialize) -> Result<Self> {
        serde_json::to_string(value)
            .map(Reply::Json)
            .map_err(|cause| internal(&cause.to_string()))
    }
}

fn internal(cause: &str) -> Error {
    Code::InternalError.error(format!("the server failed: {cause}"), "This is a fault in the server, and nothing was written. Try another way, and please report it.")
}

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
    response_schema: Value,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    read_only_hint: bool,
    destructive_hint: bool,
    idempotent_hint: bool,
    open_world_hint: bool,
}

struct Tool {
    name: &'static str,
    file: &'static str,
    definition: OnceLock<Definition>,
    run: fn(&mut Toolbox, Value, &Definition) -> Result<Reply>,
}

macro_rules! tools {
    ($($name:literal => $handler:path,)*) => {
        static TOOLS: [Tool; [$($name),*].len()] = [$(Tool {
            name: $name,
            file: include_str!(concat!("../../schemas/tools/", $name, ".json")),
            definition: OnceLock::new(),
            run: |toolbox, arguments, definition| $handler(toolbox, definition.decode(arguments)?),
        }),*];
    };
}

tools! {
    "list_files" => files::list,
    "document_inspect" => inspect::inspect,
    "document_transform" => transform::transform,
    "document_convert" => output::convert,
    "capabilities" => capabilities::capabilities,
    "read_capability_resource" => capabilities::read_resource,
}

impl Tool {
    fn definition(&self) -> &Definition {
        self.definition.get_or_init(|| schema::load(self.file))
    }

    fn advertised(&self) -> Definition {
        let mut definition = self.definition().clone();
        if self.name == "document_transform" {
            transform::list_operations(&mut definition);
        }
        definition
    }
}

impl Definition {
    fn decode<T: DeserializeOwned>(&self, arguments: Value) -> Result<T> {
        schema::decode(arguments, &self.input_schema, || {
            format!(
                "{} takes an object with: {}.",
                self.name,
                schema::fields(&self.input_schema)
            )
        })
    }
}

impl Toolbox {
    pub fn new(settings: Settings, workspace: Option<Workspace>) -> Self {
        Toolbox {
            settings,
            workspace,
        }
    }

    pub fn definitions(&self) -> Vec<Definition> {
        TOOLS.iter().map(Tool::advertised).collect()
    }

    pub fn names(&self) -> Vec<&str> {
        TOOLS.iter().map(|tool| tool.name).collect()
    }

    /// `None` if there is no such tool. A panic becomes an error: edits work on clones, so nothing is left half done.
    pub fn call(&mut self, name: &str, arguments: Value) -> Option<Result<Reply>> {
        let tool = TOOLS.iter().find(|tool| tool.name == name)?;
        let arguments = if arguments.is_null() {
            Value::Object(Default::default())
        } else {
            arguments
        };
        let result = catch_unwind(AssertUnwindSafe(|| {
            (tool.run)(self, arguments, tool.definition())
        }));
        let result = result.unwrap_or_else(|panic| {
            Err(internal(
                panic
                    .downcast_ref::<String>()
                    .map(String::as_str)
                    .or(panic.downcast_ref().copied())
                    .unwrap_or("a panic"),
            ))
        });
        log::info!(
            "{name}: {:?}",
            result.as_ref().map(drop).map_err(Error::code)
        );
        Some(result)
    }

    fn workspace(&mut self) -> Result<&mut Workspace> {
        self.workspace.as_mut().ok_or_else(|| {
            Code::InvalidPath.error(
                "the server has no documents folder",
                "Start it with --documents DIR.",
            )
        })
    }

    fn name(&mut self, given: &str) -> Result<Name> {
        self.workspace()?.folder.name(given)
    }

    fn now(&self) -> SystemTime {
        self.settings.fixed_time.unwrap_or_else(SystemTime::now)
    }

    fn authorship(&self, author: Option<&str>, track: bool) -> Result<Authorship> {
        let author = author
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or(&self.settings.author);
        if author.chars().count() > 255
            || author.contains(|character: char| {
                character.is_control() || !crate::xml::is_legal(character)
            })
        {
            return Err(Code::InvalidArguments.error(
                "the author's name is over 255 characters, or has a control character",
                "Send a plain name, or leave `author` out.",
            ));
        }
        Ok(Authorship {
            author: author.to_owned(),
            date: humantime::format_rfc3339_seconds(self.now()).to_string(),
            track,
        })
    }

    /// The Word file with this name, as it is on disk now.
    fn open_file(&mut self, given: &str) -> Result<Checkout> {
        let name = self.name(given)?;
        let checkout = self.workspace()?.by_name(&name);
        match output::Format::of(&name) {
            Some(output::Format::Docx) => checkout,
            // What the file really is says more than its extension does.
            _ if name.extension() == "doc" && checkout.is_err() => checkout,
            _ => Err(Code::InvalidPath.error(
                format!("`{name}` does not have a Word extension"),
                "Name a .docx, .docm, .dotx or .dotm file.",
            )),
        }
    }

    fn open(&mut self, source: &Source) -> Result<Checkout> {
        match (&source.input_file, &source.document) {
            (Some(file), None) => self.open_file(file),
            (None, Some(handle)) => self.workspace()?.by_handle(handle),
            _ => Err(Code::InvalidArguments.error(
                "exactly one of `inputFile` and `document` is needed",
                "Send a file's name as `inputFile`, or the `document` handle of an earlier result.",
            )),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    input_file: Option<String>,
    document: Option<Handle>,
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

    /// Takes `size`, unless that is more than is left.
    fn spend(&mut self, size: usize) -> bool {
        self.0.checked_sub(size).map(|left| self.0 = left).is_some()
    }
}

fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + 1)
}
