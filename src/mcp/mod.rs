//! MCP over stdio: a blocking loop that reads a line, answers it, and reads the next.

mod inbox;
mod methods;
mod revision;

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use inbox::{Content, Inbox};
use methods::{Envelope, ToolResult};
use revision::Revision;

use crate::progress::Signal;
use crate::tools::Toolbox;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// A protocol error.
#[derive(Serialize)]
struct Fault {
    code: i32,
    message: String,
    data: Value,
}

impl Fault {
    fn new(code: i32, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Fault {
            code,
            message: message.into(),
            data: json!({ "hint": hint.into() }),
        }
    }
}

#[derive(Serialize)]
struct Response {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Value>,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Result(Box<RawValue>),
    /// It can be long, so it goes to the output without a copy.
    #[serde(rename = "result")]
    Called(Envelope<ToolResult>),
    Error(Fault),
}

#[derive(Serialize)]
struct Notification {
    jsonrpc: &'static str,
    method: &'static str,
    params: Value,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Outgoing {
    Response(Response),
    Notification(Notification),
    Batch(Vec<Outgoing>),
}

struct Server {
    toolbox: Toolbox,
    /// What `initialize` settled on.
    negotiated: Option<Revision>,
    /// The tool calls in the line that is being answered, by their ids.
    calls: Vec<(Value, Arc<Signal>)>,
}

/// Answers every request on stdin, in order and on stdout, until it ends.
pub fn serve(toolbox: Toolbox) -> io::Result<()> {
    let inbox = Inbox::open(toolbox.session.settings.limits)?;
    let mut server = Server {
        toolbox,
        negotiated: None,
        calls: Vec::new(),
    };
    while let Some(letter) = inbox.next()? {
        server.calls = letter.calls;
        server
            .answer_line(letter.content)
            .as_ref()
            .map_or(Ok(()), Outgoing::send)?;
        server.calls.clear();
    }
    Ok(())
}

impl Outgoing {
    fn send(&self) -> io::Result<()> {
        let mut output = io::BufWriter::with_capacity(32 << 10, io::stdout().lock());
        serde_json::to_writer(&mut output, self)?;
        output.write_all(b"\n").and_then(|()| output.flush())
    }

    fn response(id: &Value, outcome: Outcome) -> Self {
        Outgoing::Response(Response {
            jsonrpc: "2.0",
            id: Some(id.clone()),
            outcome,
        })
    }

    fn pong(id: &Value) -> Self {
        let empty = RawValue::from_string("{}".into()).expect("that is JSON");
        Outgoing::response(id, Outcome::Result(empty))
    }
}

fn is_id(value: &Value) -> bool {
    value.is_string() || value.is_i64() || value.is_u64()
}

impl Server {
    fn refuse(&self, id: Option<Value>, fault: Fault) -> Outgoing {
        log::warn!("refused a request with code {}", fault.code);
        // JSON-RPC wants a null for an id that cannot be read. The two newest revisions want it left out.
        let id = id.or(self
            .negotiated
            .filter(|revision| *revision < Revision::V2025_11_25)
            .map(|_| Value::Null));
        Outgoing::Response(Response {
            jsonrpc: "2.0",
            id,
            outcome: Outcome::Error(fault),
        })
    }

    fn signal(&self, id: &Value) -> Arc<Signal> {
        let own = self.calls.iter().find(|(known, _)| known == id);
        own.map(|(_, signal)| signal.clone()).unwrap_or_default()
    }

    fn answer_line(&mut self, content: Content) -> Option<Outgoing> {
        match content {
            Err((id, fault)) => Some(self.refuse(id, fault)),
            Ok(Value::Array(batch))
                if !batch.is_empty() && self.negotiated == Some(Revision::V2025_03_26) =>
            {
                let replies: Vec<Outgoing> = batch
                    .into_iter()
                    .filter_map(|message| self.answer(message, true))
                    .collect();
                (!replies.is_empty()).then_some(Outgoing::Batch(replies))
            }
            Ok(message) => self.answer(message, false),
        }
    }

    fn answer(&mut self, message: Value, is_batched: bool) -> Option<Outgoing> {
        let invalid = |cause: &str| {
            Fault::new(
                INVALID_REQUEST,
                format!("not a valid request: {cause}"),
                r#"Send one object a line, such as {"jsonrpc":"2.0","id":1,"method":"tools/list"}."#,
            )
        };
        let Value::Object(mut message) = message else {
            return Some(self.refuse(None, invalid("it is not an object")));
        };
        let given_id = message.remove("id");
        let id = given_id.clone().filter(is_id);
        let Some(Value::String(method)) = message.remove("method") else {
            // We send no requests, so a response answers nothing of ours.
            let is_response = message.contains_key("result") || message.contains_key("error");
            return (!is_response).then(|| self.refuse(id, invalid("it has no method")));
        };
        // A notification is never answered, and the inbox has acted on the only one that asks anything.
        let signal = self.signal(&given_id?);
        if signal.is_withdrawn() {
            return None;
        }
        let params = message.remove("params").unwrap_or_default();
        let outcome = match &id {
            None => Err(invalid("its id is neither a string nor an integer")),
            _ if message.get("jsonrpc").and_then(Value::as_str) != Some("2.0") => {
                Err(invalid("`jsonrpc` is not \"2.0\""))
            }
            _ if is_batched && method == "initialize" => {
                Err(invalid("initialize cannot be batched"))
            }
            _ if !params.is_object() && !params.is_null() => Err(Fault::new(
                INVALID_PARAMS,
                "`params` is not an object",
                "Send the parameters by name.",
            )),
            Some(id) => self.dispatch(id, &method, params),
        };
        (!signal.is_withdrawn()).then(|| outcome.unwrap_or_else(|fault| self.refuse(id, fault)))
    }
}
