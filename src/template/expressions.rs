//! Working out what a tag says, from the values in its scope.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use minijinja::Value;
use regex::{Regex, RegexSet};

use super::filters::{FUNCTIONS, JINJA};
use super::values::{LARGEST_EXACT, Scope, answer, number};
use crate::error::excerpt;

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
            r#"[|(\["=<>+*~]|^'|\s[-/%']|\b(if|and|or|not|in|is)\s|^[\d\s./-]+$|^(?i:true|false|none)$"#,
        )
        .expect("it is a valid pattern")
    });
    !NOTATION.is_match(source)
}

/// Templates for JavaScript engines have its operators.
fn in_jinja(source: &str) -> Cow<'_, str> {
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""[^"]*"|'[^']*'|\$index|[=!]==|&&|\|\||\B!(?:\b|\()|\.length\b\s*[<>=!]+"#)
            .expect("it is a valid pattern")
    });
    FOREIGN.replace_all(source, |found: &regex::Captures| match &found[0] {
        "$index" => "index".to_owned(),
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

/// The dotted names that an expression reads.
fn variables(source: &str) -> Option<BTreeSet<String>> {
    static SLICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\[([^\[\]"']*:[^\[\]"']*)\]"#).expect("it is a valid pattern")
    });
    // The library overlooks what is sliced, and sees what is indexed.
    let indexed = SLICE.replace_all(source, |found: &regex::Captures| {
        let bounds = found[1].split(':').filter(|own| !own.trim().is_empty());
        format!("[[{}]]", Vec::from_iter(bounds).join(","))
    });
    let all = JINJA
        .compile_expression(&indexed)
        .ok()?
        .undeclared_variables(true);
    Some(
        all.into_iter()
            .filter(|name| !FUNCTIONS.contains(&&**name))
            .collect(),
    )
}

/// The names of the values that a tag wants.
pub fn names(source: &str) -> Vec<String> {
    let source = &*in_jinja(source);
    match variables(source).filter(|_| !is_name(source)) {
        Some(all) => all
            .into_iter()
            .filter(|name| !name.starts_with("loop."))
            .collect(),
        None => vec![source.to_owned()],
    }
}

/// A cell is text, and a template that reckons with one means its number, or its yes or no.
fn typed(value: Value, stored: Option<f64>, name: &str, source: &str) -> Result<Value, String> {
    static USES: LazyLock<RegexSet> = LazyLock::new(|| {
        // The name itself is `@`.
        RegexSet::new([
            r#"@\s*([*/]|[<>]=?\s*-?\d|[-%]\s)|([*/]|\d\s*[<>]=?|\s-)\s*@|@\s*\|\s*(round|abs)\b"#,
            r"[<>*/+]|\s[-%]\s|[=!]=\s*-?\d|\|\s*(round|abs|sum|format|float|int)\b|(?:[df%]|:[,_])\}.*\.format\(|[dfi]['\x22]\s*%",
            r#"@\s*([=!]=|\+)\s*["']|["']\s*([=!]=|\+)\s*@|@\s*~|~\s*@|\bin\s+@|@\s+(not\s+)?in\b|@\s*[\[.]"#,
            r"\b(if|not|and|(?i:true|false))\b",
        ]).expect("they are valid patterns")
    });
    let Some(text) = value.as_str().map(str::trim) else {
        return Ok(value);
    };
    let is_part = |own: char| own.is_alphanumeric() || own == '_';
    let mut marked = source.replace('@', " ");
    for (start, _) in source.rmatch_indices(name) {
        if !source[..start].ends_with(is_part) && !source[start + name.len()..].starts_with(is_part)
        {
            marked.replace_range(start..start + name.len(), "@");
        }
    }
    let found = USES.matches(&marked);
    let [is_operand, may_be_number, is_text, may_be_answer] =
        [0, 1, 2, 3].map(|index| found.matched(index));
    let is_code =
        text.len() > 1 && text.starts_with('0') && text.bytes().all(|own| own.is_ascii_digit());
    match number(text)
        .map(|own| stored.unwrap_or(own))
        .or(text.is_empty().then_some(0.0).filter(|_| is_operand))
    {
        Some(own) if is_operand || may_be_number && !is_text && !is_code => {
            return Ok(if own.fract() == 0.0 && own.abs() < LARGEST_EXACT {
                Value::from(own as i64)
            } else {
                own.into()
            });
        }
        None if is_operand => {
            return Err(format!(
                "`{name}` is \"{}\", which is not a number",
                excerpt(text, 80)
            ));
        }
        _ => {}
    }
    let is_answer =
        answer(&value) == Some(false) && !text.is_empty() || text.eq_ignore_ascii_case("true");
    Ok(match is_answer && may_be_answer && !is_text {
        true => Value::from(text.eq_ignore_ascii_case("true")),
        false => value,
    })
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
    for name in variables(source).unwrap_or_default() {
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
                let stored = scope.stored(&origin);
                read.push(origin);
                let known = context.remove(root).or_else(|| Some(scope.get(root)?.0));
                context.insert(
                    root.to_owned(),
                    replaced(
                        known,
                        path.split('.').skip(1).collect(),
                        typed(value, stored, path, source)?,
                    ),
                );
            }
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
