//! What the server says about itself: `instructions`, `capabilities` and the two resources.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Reply, Toolbox};
use crate::error::{Code, Result, excerpt};
use crate::limits::Limits;
use crate::ops::{self, CATALOG, Specification};
use crate::schema;
use crate::warning::{MEANINGS, Warn};

/// A sentence or two of `instructions`, given only if its tool is shown.
#[derive(Deserialize)]
struct Advice {
    tool: Option<String>,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource {
    uri: &'static str,
    name: &'static str,
    description: &'static str,
    mime_type: &'static str,
}

pub const RESOURCES: [Resource; 2] = [
    Resource {
        uri: "draftagent://capabilities",
        name: "capabilities",
        description: "Formats, limits, conventions, errors, and every schema.",
        mime_type: "application/json",
    },
    Resource {
        uri: "draftagent://transforms",
        name: "transforms",
        description: "Each operation of document_transform: its schema, an example, and how it is tracked.",
        mime_type: "application/json",
    },
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Template {
    uri_template: &'static str,
    name: &'static str,
    description: &'static str,
    mime_type: &'static str,
}

const DRAFT: Template = Template {
    uri_template: "draft://uuid/{uuid}",
    name: "Draft by UUID",
    description: "A note's text.",
    mime_type: "text/plain",
};

/// `schemas/server.json`
#[derive(Serialize, Deserialize)]
struct Facts {
    formats: Value,
    conventions: Value,
    errors: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ToolSchemas {
    name: String,
    request_schema: Value,
    response_schema: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Overview {
    #[serde(flatten)]
    facts: Facts,
    warnings: BTreeMap<Warn, &'static str>,
    limits: Limits,
    resources: &'static [Resource],
    tools: Vec<ToolSchemas>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Capabilities {
    schema_version: u32,
    server_version: &'static str,
    #[serde(flatten)]
    overview: Option<Overview>,
    operations: Vec<Specification>,
}

impl Toolbox {
    pub fn instructions(&self) -> String {
        let (advice, shown): (Vec<Advice>, _) = (
            schema::load(include_str!("../../schemas/instructions.json")),
            self.names(),
        );
        let mut lines: Vec<String> = advice
            .into_iter()
            .filter(|advice| {
                advice
                    .tool
                    .as_deref()
                    .is_none_or(|tool| shown.contains(&tool))
            })
            .map(|advice| advice.text)
            .collect();
        lines.extend(
            self.session.settings.require_tracking.then(|| {
                "Every edit is tracked here; changes cannot be accepted or rejected.".into()
            }),
        );
        lines.join("\n")
    }

    fn describe(&self, operations: Vec<Specification>, with_overview: bool) -> Result<Reply> {
        let overview = with_overview.then(|| {
            let tools = self.definitions().into_iter().map(|tool| ToolSchemas {
                name: tool.name,
                request_schema: tool.input_schema,
                response_schema: tool.response_schema,
            });
            Overview {
                facts: schema::load(include_str!("../../schemas/server.json")),
                warnings: MEANINGS.iter().copied().collect(),
                limits: self.session.settings.limits,
                resources: &RESOURCES,
                tools: tools.collect(),
            }
        });
        Reply::json(&Capabilities {
            schema_version: 1,
            server_version: env!("CARGO_PKG_VERSION"),
            overview,
            operations,
        })
    }

    pub fn resource_templates(&self) -> Vec<Template> {
        Vec::from_iter(
            (cfg!(feature = "drafts") && self.names().contains(&"get_draft")).then_some(DRAFT),
        )
    }

    pub fn resource(&mut self, uri: &str) -> Result<Reply> {
        #[cfg(feature = "drafts")]
        if let Some(uuid) = uri
            .strip_prefix("draft://uuid/")
            .filter(|_| !self.resource_templates().is_empty())
        {
            return self.draft_resource(uuid);
        }
        match RESOURCES.iter().position(|resource| resource.uri == uri) {
            Some(index) => self.describe(
                CATALOG
                    .iter()
                    .map(ops::Entry::specification)
                    .cloned()
                    .collect(),
                index == 0,
            ),
            None => Err(Code::InvalidArguments.error(
                format!("there is no resource `{}`", excerpt(uri, 100)),
                format!("Send {} or {}.", RESOURCES[0].uri, RESOURCES[1].uri),
            )),
        }
    }
}

#[derive(Deserialize)]
pub struct Arguments {
    #[serde(default)]
    operations: Vec<String>,
}

/// Replaces each long field that an earlier operation in the reply has too. `shown` says where each one is.
fn abridge(schema: &mut Value, op: &str, shown: &mut BTreeMap<String, String>) {
    const LONG: usize = 500;
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    for (name, field) in fields.into_iter().flatten() {
        match shown.entry(field.to_string()) {
            Entry::Occupied(first) if first.key().len() > LONG => {
                *field = json!({ "type": field["type"], "description": first.get() })
            }
            entry => {
                entry.or_insert_with(|| format!("As `{name}` of {op}."));
                let inner = match field.get("items") {
                    Some(_) => &mut field["items"],
                    None => field,
                };
                abridge(inner, &format!("`{name}` of {op}"), shown);
            }
        }
    }
}

pub fn capabilities(toolbox: &mut Toolbox, arguments: Arguments) -> Result<Reply> {
    if arguments.operations.is_empty() {
        return toolbox.resource(RESOURCES[0].uri);
    }
    arguments
        .operations
        .iter()
        .try_for_each(|name| ops::find(name).map(drop))?;
    let named = CATALOG
        .iter()
        .filter(|entry| arguments.operations.iter().any(|name| name == entry.name));
    let (mut operations, mut shown) = (
        Vec::from_iter(named.map(ops::Entry::specification).cloned()),
        BTreeMap::new(),
    );
    for own in &mut operations {
        abridge(&mut own.schema, &own.op, &mut shown);
    }
    toolbox.describe(operations, false)
}

#[derive(Deserialize)]
pub struct Uri {
    uri: String,
}

pub fn read_resource(toolbox: &mut Toolbox, arguments: Uri) -> Result<Reply> {
    toolbox.resource(&arguments.uri)
}
