//! MCP's methods, and the shape of their results in each revision.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::{
    Fault, INVALID_PARAMS, METHOD_NOT_FOUND, Notification, Outcome, Outgoing, Revision, Server,
};
use crate::error::{Code, Error, excerpt, nearest};
use crate::tools::{Block, RESOURCES, Reply, error_json};

const INTERNAL_ERROR: i32 = -32603;
const RESOURCE_NOT_FOUND: i32 = -32002;

pub struct ToolResult {
    content: Vec<Block>,
    /// Its one block is JSON, which is also sent as itself.
    is_structured: bool,
    is_error: bool,
}

impl Serialize for ToolResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("content", &self.content)?;
        if self.is_structured
            && let [Block::Text { text }] = &self.content[..]
            && let Ok(json) = serde_json::from_str::<&RawValue>(text)
        {
            fields.serialize_entry("structuredContent", json)?;
        }
        if self.is_error {
            fields.serialize_entry("isError", &true)?;
        }
        fields.end()
    }
}

/// A result, with what the stateless revision adds to every one, and to those that may be cached.
#[derive(Serialize)]
pub struct Envelope<T> {
    #[serde(flatten)]
    body: T,
    #[serde(flatten)]
    additions: Value,
}

impl<T> Envelope<T> {
    fn new(body: T, revision: Revision, cacheable: bool) -> Self {
        let mut additions = json!({});
        if revision.is_stateless() {
            additions = json!({ "resultType": "complete", "_meta": { "io.modelcontextprotocol/serverInfo": server_info() } });
            if cacheable {
                (additions["ttlMs"], additions["cacheScope"]) = (0.into(), "private".into());
            }
        }
        Envelope { body, additions }
    }
}

fn server_info() -> Value {
    json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") })
}

fn result(id: &Value, body: Value, revision: Revision, cacheable: bool) -> Result<Outgoing, Fault> {
    let result = to_raw_value(&Envelope::new(body, revision, cacheable))
        .map_err(|cause| Fault::new(INTERNAL_ERROR, cause.to_string(), "Please report this."))?;
    Ok(Outgoing::response(id, Outcome::Result(result)))
}

fn report_progress(token: &Value, steps: u64, stage: &str, revision: Revision) {
    let mut params = json!({ "progressToken": token, "progress": steps });
    if revision >= Revision::V2025_03_26 {
        params["message"] = stage.into();
    }
    // If the reader has gone, the reply will find that out.
    let _ = Outgoing::Notification(Notification {
        jsonrpc: "2.0",
        method: "notifications/progress",
        params,
    })
    .send();
}

impl Server {
    pub(super) fn dispatch(
        &mut self,
        id: &Value,
        method: &str,
        params: Value,
    ) -> Result<Outgoing, Fault> {
        let capabilities = json!({ "tools": {}, "resources": {} });
        if method == "initialize" {
            let revision = *self
                .negotiated
                .insert(Revision::negotiate(&params["protocolVersion"]));
            let body = json!({ "protocolVersion": revision.name(), "capabilities": capabilities, "serverInfo": server_info(), "instructions": self.toolbox.instructions() });
            return result(id, body, revision, false);
        }
        let revision = Revision::of_request(&params)?
            .or(self.negotiated)
            .unwrap_or(Revision::LATEST_LEGACY);
        let list = |body: Value| match params["cursor"] {
            Value::Null => result(id, body, revision, true),
            _ => Err(Fault::new(
                INVALID_PARAMS,
                "unknown cursor",
                "Every list has one page: send no cursor.",
            )),
        };
        match method {
            "ping" if !revision.is_stateless() => Ok(Outgoing::pong(id)),
            "server/discover" => result(
                id,
                json!({ "supportedVersions": Revision::names(), "capabilities": capabilities, "instructions": self.toolbox.instructions() }),
                Revision::V2026_07_28,
                true,
            ),
            "tools/list" => list(json!({ "tools": self.list_tools(revision) })),
            "resources/list" => list(json!({ "resources": RESOURCES })),
            "resources/templates/list" => {
                list(json!({ "resourceTemplates": self.toolbox.resource_templates() }))
            }
            "resources/read" => result(id, self.read_resource(&params, revision)?, revision, true),
            "tools/call" => self.call_tool(id, params, revision),
            // Nothing ever changes, so the subscription is acknowledged as empty and stays open.
            "subscriptions/listen" if revision.is_stateless() => {
                Ok(Outgoing::Notification(Notification {
                    jsonrpc: "2.0",
                    method: "notifications/subscriptions/acknowledged",
                    params: json!({ "notifications": {}, "_meta": { "io.modelcontextprotocol/subscriptionId": id } }),
                }))
            }
            _ => Err(Fault::new(
                METHOD_NOT_FOUND,
                format!("unknown method `{}`", excerpt(method, 80)),
                "This server has tools/list, tools/call, resources/list and resources/read.",
            )),
        }
    }

    fn list_tools(&self, revision: Revision) -> Vec<Value> {
        let is_known = |key: &str| match key {
            "annotations" => revision >= Revision::V2025_03_26,
            "title" => revision >= Revision::V2025_06_18,
            _ => true,
        };
        let mut tools: Vec<Value> = self
            .toolbox
            .definitions()
            .iter()
            .map(|definition| json!(definition))
            .collect();
        tools
            .iter_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|tool| tool.retain(|key, _| is_known(key)));
        tools
    }

    fn read_resource(&mut self, params: &Value, revision: Revision) -> Result<Value, Fault> {
        let uri = params["uri"].as_str().ok_or_else(|| {
            Fault::new(
                INVALID_PARAMS,
                "`uri` is missing",
                "resources/list gives the URIs.",
            )
        })?;
        let code = |error: &Error| match error.code() {
            Code::IoError | Code::InvalidDocument | Code::InvalidPath | Code::FileNotFound => {
                INTERNAL_ERROR
            }
            _ if revision.is_stateless() => INVALID_PARAMS,
            _ => RESOURCE_NOT_FOUND,
        };
        let reply = self
            .toolbox
            .resource(uri)
            .map_err(|error| Fault::new(code(&error), error.diagnostic.message, error.hint))?;
        let mime_type = if matches!(reply, Reply::Json(_)) {
            "application/json"
        } else {
            "text/plain"
        };
        Ok(
            json!({ "contents": [{ "uri": uri, "mimeType": mime_type, "text": reply.into_text() }] }),
        )
    }

    fn call_tool(
        &mut self,
        id: &Value,
        mut params: Value,
        revision: Revision,
    ) -> Result<Outgoing, Fault> {
        let arguments = params
            .get_mut("arguments")
            .map(Value::take)
            .unwrap_or_default();
        let name = params["name"].as_str().ok_or_else(|| {
            Fault::new(
                INVALID_PARAMS,
                "`name` is missing",
                "tools/list gives the names.",
            )
        })?;
        let token = Some(params["_meta"]["progressToken"].clone()).filter(super::is_id);
        let report = token.map(|token| {
            Box::new(move |steps, stage: &str| report_progress(&token, steps, stage, revision)) as _
        });
        self.toolbox.is_stateless = revision.is_stateless();
        let caller = crate::progress::Caller {
            report,
            signal: self.signal(id),
        };
        let reply = self.toolbox.call(name, arguments, caller).ok_or_else(|| {
            let hint = format!(
                "The nearest tools are {}.",
                nearest(name, self.toolbox.names(), 3).join(", ")
            );
            Fault::new(
                INVALID_PARAMS,
                format!("unknown tool `{}`", excerpt(name, 80)),
                hint,
            )
        })?;
        let is_object = matches!(&reply, Ok(Reply::Json(json)) if json.starts_with('{'));
        let is_error = reply.is_err();
        let content = reply
            .unwrap_or_else(|error| Reply::Text(error_json(&error)))
            .into_blocks();
        let is_structured = is_object && revision >= Revision::V2025_06_18;
        let result = Envelope::new(
            ToolResult {
                content,
                is_structured,
                is_error,
            },
            revision,
            false,
        );
        Ok(Outgoing::response(id, Outcome::Called(result)))
    }
}
