//! The revisions of MCP, and which one a request is in.

use serde_json::{Value, json};

use super::{Fault, INVALID_PARAMS};

const UNSUPPORTED_VERSION: i32 = -32022;

#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Revision {
    V2024_11_05,
    V2025_03_26,
    V2025_06_18,
    V2025_11_25,
    /// Stateless: no `initialize`, and every request names its version.
    V2026_07_28,
}

use Revision::*;

const ALL: [(Revision, &str); 5] = [
    (V2024_11_05, "2024-11-05"),
    (V2025_03_26, "2025-03-26"),
    (V2025_06_18, "2025-06-18"),
    (V2025_11_25, "2025-11-25"),
    (V2026_07_28, "2026-07-28"),
];

impl Revision {
    pub const LATEST_LEGACY: Revision = V2025_11_25;

    pub fn name(self) -> &'static str {
        ALL[self as usize].1
    }

    /// Newest first.
    pub fn names() -> Vec<&'static str> {
        ALL.iter().rev().map(|(_, name)| *name).collect()
    }

    fn named(name: &Value) -> Option<Self> {
        ALL.iter()
            .find(|(_, known)| name == known)
            .map(|(revision, _)| *revision)
    }

    pub fn is_stateless(self) -> bool {
        self >= V2026_07_28
    }

    /// What `initialize` answers to the version that a client asks for.
    pub fn negotiate(requested: &Value) -> Self {
        Revision::named(requested)
            .filter(|revision| !revision.is_stateless())
            .unwrap_or(Revision::LATEST_LEGACY)
    }

    /// The revision that a request's `_meta` names, if it names one.
    pub fn of_request(params: &Value) -> Result<Option<Self>, Fault> {
        let Some(requested) = params["_meta"].get("io.modelcontextprotocol/protocolVersion") else {
            return Ok(None);
        };
        match Revision::named(requested) {
            None if !requested.is_string() => Err(Fault::new(
                INVALID_PARAMS,
                "the protocol version is not a string",
                "server/discover lists the versions.",
            )),
            None => Err(Fault {
                code: UNSUPPORTED_VERSION,
                message: "unsupported protocol version".into(),
                data: json!({ "supported": Revision::names(), "requested": requested }),
            }),
            Some(revision)
                if revision.is_stateless()
                    && !params["_meta"]["io.modelcontextprotocol/clientCapabilities"]
                        .is_object() =>
            {
                Err(Fault::new(
                    INVALID_PARAMS,
                    "`_meta` lacks the client's capabilities",
                    r#"Add "io.modelcontextprotocol/clientCapabilities": {} to `_meta`."#,
                ))
            }
            known => Ok(known),
        }
    }
}
