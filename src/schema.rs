//! The JSON Schema files, and reading a caller's arguments by them.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Code, Result, excerpt, nearest};

static DEFINITIONS: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../schemas/definitions.json")).expect("tested to be JSON")
});

/// Parses one of the embedded files, with each `$ref` replaced by its definition: hosts mishandle references.
pub fn load<T: DeserializeOwned>(file: &str) -> T {
    let mut value = serde_json::from_str(file).expect("tested to be JSON");
    inline(&mut value);
    serde_json::from_value(value).expect("tested to have this shape")
}

fn inline(value: &mut Value) {
    // A definition may itself be a reference.
    while let Some(Value::String(reference)) = value
        .as_object_mut()
        .and_then(|object| object.shift_remove("$ref"))
    {
        let definition = reference
            .split_once('#')
            .and_then(|(_, pointer)| DEFINITIONS.pointer(pointer))
            .and_then(Value::as_object);
        for (key, inner) in definition.expect("tested to be defined") {
            if value.get(key).is_none() {
                value[key] = inner.clone();
            }
        }
    }
    match value {
        Value::Object(object) => object.values_mut().for_each(inline),
        Value::Array(items) => items.iter_mut().for_each(inline),
        _ => {}
    }
}

/// Decodes arguments as hosts really send them: `null` is absent, and a string may hold the JSON of
/// what is due. An error's hint is `usage`, after any advice of its own.
pub fn decode<T: DeserializeOwned>(
    mut arguments: Value,
    schema: &Value,
    usage: impl Fn() -> String,
) -> Result<T> {
    tidy(&mut arguments, schema).map_err(|(message, advice)| {
        Code::InvalidArguments.error(message, format!("{advice}{}", usage()))
    })?;
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let (path, cause) = (
            error.path().to_string(),
            excerpt(&error.inner().to_string(), 400),
        );
        Code::InvalidArguments.error(
            if path == "." {
                cause
            } else {
                format!("`{path}`: {cause}")
            },
            usage(),
        )
    })
}

/// Reads a string as the JSON that it holds, where `schema` wants something other than a string.
fn unquote(value: &mut Value, schema: &Value) {
    let wants_string = schema["type"].as_str().is_none_or(|kind| kind == "string");
    if let Some(parsed) = value
        .as_str()
        .filter(|_| !wants_string)
        .and_then(|text| serde_json::from_str(text).ok())
    {
        *value = parsed;
    }
}

fn tidy(value: &mut Value, schema: &Value) -> Result<(), (String, String)> {
    unquote(value, schema);
    match value {
        Value::Array(items) => items
            .iter_mut()
            .try_for_each(|item| tidy(item, &schema["items"])),
        // To JSON Schema, 2.0 is an integer.
        Value::Number(number) if schema["type"] == "integer" && number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|number| number.fract() == 0.0) {
                *number = (whole as i64).into();
            }
            Ok(())
        }
        Value::Object(object) => {
            let variants = schema["oneOf"].as_array().into_iter().flatten();
            let schema = variants
                .into_iter()
                .find(|variant| object.get("type") == Some(&variant["properties"]["type"]["const"]))
                .unwrap_or(schema);
            let Some(known) = schema["properties"].as_object() else {
                return Ok(());
            };
            object.retain(|_, inner| !inner.is_null());
            object
                .iter_mut()
                .try_for_each(|(name, inner)| match known.get(name) {
                    Some(schema) => tidy(inner, schema),
                    None if schema["additionalProperties"] == false => {
                        let advice = nearest(name, known.keys().map(String::as_str), 1)
                            .first()
                            .map(|near| format!("The nearest known field is `{near}`. "));
                        Err((
                            format!("unknown field `{}`", excerpt(name, 80)),
                            advice.unwrap_or_default(),
                        ))
                    }
                    None => Ok(()),
                })
        }
        _ => Ok(()),
    }
}

/// `a, b?, c?`: an object schema's fields.
pub fn fields(schema: &Value) -> String {
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|required| required.iter().any(|known| known == name))
    };
    let names = schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|properties| properties.keys());
    names
        .map(|name| format!("{name}{}", if is_required(name) { "" } else { "?" }))
        .collect::<Vec<_>>()
        .join(", ")
}
