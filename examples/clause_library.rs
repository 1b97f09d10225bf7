//! A custom tool as a closure: the whole server, with a clause library beside its own tools.
//!
//! `cargo run --example clause_library -- call get_clause '{"name":"notices"}' --documents examples`

use std::collections::BTreeMap;
use std::process::ExitCode;

use draftagent_mcp::CustomTool;
use serde_json::json;

fn main() -> ExitCode {
    let clauses: BTreeMap<String, String> =
        serde_json::from_str(include_str!("clauses.json")).expect("the library is JSON");
    let names: Vec<String> = clauses.keys().cloned().collect();
    let schema = json!({ "type": "object", "properties": { "name": { "type": "string", "enum": names } }, "required": ["name"] });
    let get_clause = CustomTool::new(
        "get_clause",
        "Gives the approved wording of a clause from the library.",
        schema,
        move |arguments| {
            let name = arguments["name"].as_str().unwrap_or_default();
            clauses.get(name).cloned().ok_or_else(|| {
                format!(
                    "There is no clause {name}. The library has: {}.",
                    names.join(", ")
                )
            })
        },
    );
    draftagent_mcp::run_with(vec![get_clause.read_only()])
}
