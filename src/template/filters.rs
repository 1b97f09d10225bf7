//! Jinja, with what templates for docxtpl and docxtemplater expect of it. It can read the values, and nothing else.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use minijinja::value::{Enumerator, Kwargs, Object, Rest, ValueOrKwargs};
use minijinja::{Environment, Error, ErrorKind, State, UndefinedBehavior, Value, filters};
use regex::Regex;

use crate::document::field::{exact, picture};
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

/// A field in each of Python's kinds of pattern: its name, and its decimals if it has a fixed number of them.
static FIELDS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [
        r"\{\{|\{([^{}:!]*)[^{}]*?(?:\.([0-9]+)([f%]))?\}",
        r"%%|%()[-+ #0-9]*(?:\.([0-9]+)(f)|[.0-9]*[a-zA-Z])",
    ]
    .map(|own| Regex::new(own).expect("it is a valid pattern"))
});

/// Rounds a half away from zero, as on an invoice, however it is stored. Any other value is left to the library.
fn half_up(value: &Value, places: i32) -> Value {
    let scale = 10_f64.powi(places);
    match f64::try_from(value.clone()).map(|own| exact(own * scale)) {
        Ok(scaled) if !value.is_integer() && scaled.fract().abs() == 0.5 => {
            Value::from(scaled.round() / scale)
        }
        _ => value.clone(),
    }
}

/// The values for a pattern, with `half_up` done to each that is only shown with one number of decimals.
fn rounding(fields: &Regex, pattern: &Value, values: &[Value]) -> Vec<Value> {
    let (mut places, mut unnamed) = (BTreeMap::<String, Option<i32>>::new(), 0..);
    for field in fields.captures_iter(pattern.as_str().unwrap_or("")) {
        let name = match field.get(1).map(|own| own.as_str()) {
            Some("") => unnamed.next().unwrap_or(0).to_string(),
            Some(name) => name.to_owned(),
            None => continue,
        };
        let own = field.get(2).and_then(|own| own.as_str().parse::<u8>().ok());
        let own = own.map(|own| i32::from(own) + if &field[3] == "%" { 2 } else { 0 });
        let known = places.entry(name).or_insert(own);
        *known = own.filter(|_| *known == own);
    }
    let rounded = |name: &str, value: Value| match places.get(name) {
        Some(Some(places)) => half_up(&value, *places),
        _ => value,
    };
    let each =
        values
            .iter()
            .enumerate()
            .map(|(index, value)| match Kwargs::try_from(value.clone()) {
                Ok(named) if value.is_kwargs() => {
                    let all = named
                        .args()
                        .map(|name| (name, rounded(name, named.peek(name).unwrap_or_default())));
                    Kwargs::from_iter(all).into()
                }
                _ => rounded(&index.to_string(), value.clone()),
            });
    each.collect()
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
                &rounding(&FIELDS[0], value, arguments),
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
            let values = rounding(&FIELDS[1], pattern, &values.into_values());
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
            let way = method.or(named.peek("method").ok().flatten());
            let decimals = places.or(named.peek("precision").ok().flatten());
            let is_nearest = way.is_none_or(|own| own == "common");
            filters::round(
                if is_nearest {
                    half_up(&value, decimals.unwrap_or(0))
                } else {
                    value
                },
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
