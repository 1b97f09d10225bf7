//! Jinja, with what templates for docxtpl and docxtemplater expect of it. It can read the values, and nothing else.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use minijinja::value::{Enumerator, Kwargs, Object, Rest, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, filters};
use regex::Regex;

use crate::document::field::picture;
use crate::document::numerals::Language;

/// Instructions, for one expression.
const FUEL: u64 = 100_000;

pub const FUNCTIONS: [&str; 3] = ["range", "dict", "namespace"];

/// What a loop keeps a running total in. The library's own can be set only by its own statements.
#[derive(Debug)]
pub struct Namespace(Mutex<BTreeMap<String, Value>>);

impl Namespace {
    pub fn set(&self, name: &str, value: Value) {
        self.0
            .lock()
            .expect("nothing panics under it")
            .insert(name.to_owned(), value);
    }
}

impl Object for Namespace {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.lock().ok()?.get(key.as_str()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(
            self.0
                .lock()
                .iter()
                .flat_map(|own| own.keys())
                .map(Value::from)
                .collect(),
        )
    }
}

fn namespace(members: Kwargs) -> Result<Value, Error> {
    let all = members
        .args()
        .map(|name| Ok((name.to_owned(), members.get(name)?)));
    Ok(Value::from_object(Namespace(Mutex::new(
        all.collect::<Result<_, Error>>()?,
    ))))
}

/// `format` is `strftime`'s, or a picture such as `d MMMM yyyy`.
fn date(value: &Value, format: &str) -> Result<Value, Error> {
    let Some(iso) = value.as_str().filter(|own| !own.is_empty()) else {
        return Ok(value.clone());
    };
    let shown = iso
        .parse::<jiff::civil::DateTime>()
        .ok()
        .and_then(|moment| match format.contains('%') {
            true => jiff::fmt::strtime::format(format, moment).ok(),
            false => picture::date(format, &moment.to_string(), Language::English),
        });
    shown.map(Value::from).ok_or_else(|| {
        Error::new(
            ErrorKind::InvalidOperation,
            "it needs a date such as 2027-03-09, and a format such as \"d MMMM yyyy\"",
        )
    })
}

/// A place for a number with so many decimals, in either of Python's kinds of pattern.
static FIXED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{[^{}]*\.[0-9]+[f%]\}|%[-+ 0-9]*\.[0-9]+f").expect("it is a valid pattern")
});

/// A fraction a little further from zero, so that half a cent rounds up as on an invoice, however it is stored.
fn past_half(value: &Value) -> Value {
    match f64::try_from(value.clone()) {
        Ok(number) if value.is_number() && number.fract() != 0.0 => {
            Value::from(number * (1.0 + 8.0 * f64::EPSILON))
        }
        _ => value.clone(),
    }
}

/// The values for a pattern, made to round as people do if it rounds them all.
fn rounding(pattern: &Value, values: &[Value]) -> Vec<Value> {
    let places = FIXED.find_iter(pattern.as_str().unwrap_or("")).count();
    match places == values.iter().filter(|own| own.is_number()).count() {
        true => values.iter().map(past_half).collect(),
        false => values.to_vec(),
    }
}

pub static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    minijinja_contrib::add_to_environment(&mut jinja);
    jinja.set_fuel(Some(FUEL));
    jinja.set_undefined_behavior(UndefinedBehavior::Chainable);
    jinja.set_unknown_method_callback(|state, value, method, arguments| {
        match (method, arguments) {
            ("strftime", [format]) => date(value, &format.to_string()),
            ("format", _) => minijinja_contrib::pycompat::unknown_method_callback(
                state,
                value,
                method,
                &rounding(value, arguments),
            ),
            _ => minijinja_contrib::pycompat::unknown_method_callback(
                state, value, method, arguments,
            ),
        }
    });
    jinja.add_function("namespace", namespace);
    jinja.add_filter("date", date);
    jinja.add_filter(
        "format",
        |state: &mut State, pattern: &Value, values: Rest<ValueOrKwargs>| {
            let values = rounding(pattern, &values.into_values());
            filters::format(
                state,
                pattern,
                Rest(values.into_iter().map(ValueOrKwargs::from).collect()),
            )
        },
    );
    jinja.add_filter(
        "round",
        |value: Value, places: Option<i32>, method: Option<&str>, named: Kwargs| {
            let is_nearest = method.is_none() && !named.has("method");
            filters::round(
                if is_nearest { past_half(&value) } else { value },
                places,
                method,
                named,
            )
        },
    );
    jinja.add_filter("image", |file: Value| match file.as_str() {
        Some(name) if !name.is_empty() => Value::from_pairs([("image", file)]),
        _ => file,
    });
    // Every value is text here, so there is nothing to escape.
    for name in ["e", "escape", "safe"] {
        jinja.add_filter(name, |value: Value| value);
    }
    jinja
});
