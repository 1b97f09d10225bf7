//! Jinja's expressions and filters. They can read the values, and nothing else.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior, Value};
use regex::Regex;

use super::values::{Scope, answer};

/// Instructions, for one expression.
const FUEL: u64 = 100_000;

static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.set_fuel(Some(FUEL));
    jinja.set_undefined_behavior(UndefinedBehavior::Chainable);
    jinja.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    // Every value is text here, so there is nothing to escape.
    ["e", "escape", "safe"]
        .into_iter()
        .for_each(|name| jinja.add_filter(name, |value: Value| value));
    jinja
});

pub struct Evaluated {
    /// It is undefined where a name that it needs has no value.
    pub value: Value,
    /// The full names of the values that it read.
    pub read: Vec<String>,
    pub missing: Vec<String>,
}

/// A name may have spaces and punctuation, as the header of a column does.
pub fn is_name(source: &str) -> bool {
    static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"[|(\["=<>+*~]|^'|\s[-/%']|\b(if|and|or|not|in|is)\s|^\d+$|^(?i:true|false|none)$"#,
        )
        .expect("it is a valid pattern")
    });
    !NOTATION.is_match(source)
}

/// Templates for JavaScript engines have its operators.
fn in_jinja(source: &str) -> Cow<'_, str> {
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|'[^']*'|[=!]==|&&|\|\||\B!(?:\b|\()|\.length\b\s*[<>=!]+"#)
            .expect("it is a valid pattern")
    });
    FOREIGN.replace_all(source, |found: &regex::Captures| match &found[0] {
        "&&" => " and ".to_owned(),
        "||" => " or ".to_owned(),
        own @ ("===" | "!==") => own[..2].to_owned(),
        own if own.starts_with('!') => format!(" not {}", &own[1..]),
        own if own.starts_with('.') => own
            .replacen('.', "|", 1)
            .replace("===", "==")
            .replace("!==", "!="),
        quoted => quoted.to_owned(),
    })
}

/// The names of the values that a tag wants.
pub fn names(source: &str) -> Vec<String> {
    let source = &*in_jinja(source);
    match JINJA
        .compile_expression(source)
        .ok()
        .filter(|_| !is_name(source))
    {
        Some(expression) => {
            let all = BTreeSet::from_iter(expression.undeclared_variables(true));
            all.into_iter()
                .filter(|name| !name.starts_with("loop.") && !matches!(&**name, "range" | "dict"))
                .collect()
        }
        None => vec![source.to_owned()],
    }
}

/// A cell is text, and a template that reckons with one means its number, or its yes or no.
fn typed(value: Value, source: &str) -> Value {
    static RECKONS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"[<>*/+]|\s[-%]\s|[=!]=\s*-?\d|\|\s*(round|abs|sum|format)\b|[df%]\}.*\.format\(",
        )
        .expect("it is a valid pattern")
    });
    static LOGICAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(if|not|and|(?i:true|false))\b").expect("it is a valid pattern")
    });
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"[=!]=\s*["']|\bin\b"#).expect("it is a valid pattern"));
    let Some(text) = value.as_str().map(str::trim) else {
        return value;
    };
    let has_leading_zero = text.len() > 1 && text.starts_with('0') && !text.starts_with("0.");
    if RECKONS.is_match(source)
        && !has_leading_zero
        && text.ends_with(|own: char| own.is_ascii_digit())
        && let Some(number) = text
            .parse::<i64>()
            .ok()
            .map(Value::from)
            .or(text.parse::<f64>().ok().map(Value::from))
    {
        return number;
    }
    let is_no =
        answer(&value) == Some(false) && !text.is_empty() || text.eq_ignore_ascii_case("true");
    match is_no && LOGICAL.is_match(source) && !QUOTED.is_match(source) {
        true => Value::from(text.eq_ignore_ascii_case("true")),
        false => value,
    }
}

/// The error is the cause, in a caller's words.
pub fn evaluate(source: &str, scope: &Scope) -> Result<Evaluated, String> {
    let (named, source) = (scope.get(source), &*in_jinja(source));
    match named {
        Some((value, origin)) => {
            return Ok(Evaluated {
                value,
                read: vec![origin],
                missing: Vec::new(),
            });
        }
        None if is_name(source) => {
            return Ok(Evaluated {
                value: Value::UNDEFINED,
                read: Vec::new(),
                missing: vec![source.to_owned()],
            });
        }
        None => {}
    }
    let cause = |error: minijinja::Error| {
        error.detail().map_or(error.kind().to_string(), |detail| {
            format!("{}: {detail}", error.kind())
        })
    };
    let expression = JINJA.compile_expression(source).map_err(cause)?;
    let (mut read, mut missing) = (Vec::new(), Vec::new());
    let mut context: std::collections::BTreeMap<String, Value> = Default::default();
    for name in BTreeSet::from_iter(expression.undeclared_variables(true)) {
        let root = name.split('.').next().unwrap_or("");
        // The last step may be a method.
        let own = scope.get(&name).map(|own| (own, &*name)).or_else(|| {
            let (outer, _) = name
                .rsplit_once('.')
                .filter(|_| source.contains(&format!("{name}(")))?;
            Some((scope.get(outer)?, outer))
        });
        match own {
            Some(((value, origin), path)) => {
                read.push(origin);
                let known = context.remove(root).or_else(|| Some(scope.get(root)?.0));
                context.insert(
                    root.to_owned(),
                    replaced(
                        known,
                        path.split('.').skip(1).collect(),
                        typed(value, source),
                    ),
                );
            }
            None if matches!(root, "range" | "dict") => {}
            None => missing.push(name),
        }
    }
    let expects_gaps = ["default", "|d(", "defined", " or ", " if ", "none"]
        .iter()
        .any(|word| source.contains(word));
    match expression.eval(Value::from(context)) {
        Err(error)
            if missing.is_empty()
                || matches!(
                    error.kind(),
                    minijinja::ErrorKind::UnknownFilter | minijinja::ErrorKind::UnknownTest
                ) =>
        {
            Err(cause(error))
        }
        Err(_) => Ok(Evaluated {
            value: Value::UNDEFINED,
            read,
            missing,
        }),
        Ok(value) => Ok(Evaluated {
            value,
            read,
            missing: if expects_gaps { Vec::new() } else { missing },
        }),
    }
}

/// `group` with `value` at the end of `path`, which the template may spell otherwise than the values do.
fn replaced(group: Option<Value>, path: Vec<&str>, value: Value) -> Value {
    let Some((key, rest)) = path.split_first() else {
        return value;
    };
    let pairs = group
        .as_ref()
        .and_then(|own| own.as_object()?.try_iter_pairs())
        .into_iter()
        .flatten();
    let inner = group.as_ref().and_then(|own| own.get_attr(key).ok());
    Value::from_pairs(pairs.chain([(Value::from(*key), replaced(inner, rest.to_vec(), value))]))
}
