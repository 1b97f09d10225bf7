//! The values that fill a template, and what a name means at each place in it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use minijinja::Value;
use minijinja::value::ValueKind;
use serde::Deserialize;

use crate::document::field::{Amount, exact};

/// Beyond this, a JSON number has lost digits before it gets here.
pub const LARGEST_EXACT: f64 = 9e15;

#[derive(Clone, Deserialize)]
#[serde(try_from = "serde_json::Map<String, serde_json::Value>")]
pub struct Values(Value, Stored);

/// By name: the numbers that a workbook's cells store, and may show rounded.
type Stored = Arc<BTreeMap<String, f64>>;

fn converted(name: &str, given: serde_json::Value) -> Result<Value, String> {
    use serde_json::Value as Json;
    Ok(match given {
        Json::Null => Value::from(()),
        Json::Bool(on) => on.into(),
        Json::String(text) => text.into(),
        Json::Number(number) => match (number.as_i128(), number.as_f64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(real)) if real.abs() < LARGEST_EXACT => real.into(),
            _ => {
                return Err(format!(
                    "`{name}` has more digits than a JSON number keeps: send it as a string"
                ));
            }
        },
        Json::Array(items) => items
            .into_iter()
            .map(|item| converted(name, item))
            .collect::<Result<Vec<_>, _>>()?
            .into(),
        Json::Object(members) => {
            let members = members
                .into_iter()
                .map(|(name, own)| converted(&name, own).map(|own| (name, own)));
            Value::from_pairs(members.collect::<Result<Vec<_>, _>>()?)
        }
    })
}

impl TryFrom<serde_json::Map<String, serde_json::Value>> for Values {
    type Error = String;

    fn try_from(members: serde_json::Map<String, serde_json::Value>) -> Result<Self, String> {
        converted("", members.into()).map(|own| Values(own, Stored::default()))
    }
}

impl Values {
    pub fn of_row(
        cells: impl Iterator<Item = (String, String)>,
        stored: impl Iterator<Item = (String, f64)>,
    ) -> Self {
        Values(Value::from_pairs(cells), Arc::new(stored.collect()))
    }

    /// The text of a value, by its dotted name.
    pub fn text(&self, name: &str) -> Option<String> {
        text(&reached(&self.0, name)?.0)
    }

    pub fn keys(&self) -> Vec<String> {
        members(&self.0).map(|(key, _)| key).collect()
    }

    /// The full name of every single value. The items of a list share theirs.
    pub fn names(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        walk(&self.0, "", &mut |name, value| {
            names.extend((!value.is_none() && !is_collection(value)).then(|| name.to_owned()))
        });
        names
    }

    /// The full name of each list of objects, and of each empty list.
    pub fn lists(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let is_list = |value: &Value| items(value).is_some_and(|all| all.iter().all(is_group));
        walk(&self.0, "", &mut |name, value| {
            names.extend(is_list(value).then(|| name.to_owned()))
        });
        names
    }
}

pub fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() {
        [outer, inner].concat()
    } else {
        format!("{outer}.{inner}")
    }
}

fn walk(value: &Value, name: &str, visit: &mut impl FnMut(&str, &Value)) {
    visit(name, value);
    if is_group(value) {
        members(value).for_each(|(key, own)| walk(&own, &joined(name, &key), visit));
    }
    items(value)
        .into_iter()
        .flatten()
        .for_each(|item| walk(&item, name, visit));
}

fn members(value: &Value) -> impl Iterator<Item = (String, Value)> {
    let pairs = value
        .as_object()
        .filter(|_| value.kind() == ValueKind::Map)
        .and_then(|own| own.try_iter_pairs());
    pairs
        .into_iter()
        .flatten()
        .map(|(key, own)| (key.to_string(), own))
}

pub fn items(value: &Value) -> Option<Vec<Value>> {
    (value.kind() == ValueKind::Seq)
        .then(|| value.try_iter().ok())
        .flatten()
        .map(Iterator::collect)
}

/// What takes the place of a tag.
pub enum Filling {
    Text(String),
    Markdown(String),
    /// With its width in points, and its description.
    Picture(String, Option<f32>, String),
}

impl Filling {
    pub fn of(value: &Value) -> Option<Self> {
        let said = |key: &str| {
            value
                .get_attr(key)
                .ok()
                .and_then(|own| own.as_str().map(str::to_owned))
        };
        let has_only = |keys: &[&str]| members(value).all(|(key, _)| keys.contains(&&*key));
        match (said("markdown"), said("image")) {
            (Some(text), _) if has_only(&["markdown"]) => Some(Filling::Markdown(text)),
            (_, Some(file)) if has_only(&["image", "width", "alt"]) => {
                let width = value
                    .get_attr("width")
                    .ok()
                    .and_then(|own| f64::try_from(own).ok());
                Some(Filling::Picture(
                    file,
                    width.map(|own| own.clamp(1.0, 1584.0) as f32),
                    said("alt").unwrap_or_default(),
                ))
            }
            _ => text(value).map(Filling::Text),
        }
    }
}

pub fn is_group(value: &Value) -> bool {
    value.kind() == ValueKind::Map && Filling::of(value).is_none()
}

fn is_collection(value: &Value) -> bool {
    is_group(value) || value.kind() == ValueKind::Seq && value.len() != Some(0)
}

/// A list gives a line for each item.
pub fn text(value: &Value) -> Option<String> {
    match value.kind() {
        ValueKind::String => value.as_str().map(str::to_owned),
        ValueKind::Bool => Some(if value.is_true() { "☒" } else { "☐" }.into()),
        ValueKind::Number if value.is_integer() => Some(value.to_string()),
        // Arithmetic leaves noise in the last digits, and no reader wants an exponent.
        ValueKind::Number => {
            let real: f64 = format!("{:.14e}", f64::try_from(value.clone()).ok()?)
                .parse()
                .ok()?;
            real.is_finite().then(|| {
                if real.fract() == 0.0 {
                    format!("{real:.1}")
                } else {
                    real.to_string()
                }
            })
        }
        ValueKind::Seq | ValueKind::Iterable => Some(
            value
                .try_iter()
                .ok()?
                .map(|item| text(&item))
                .collect::<Option<Vec<_>>>()?
                .join("\n"),
        ),
        _ => None,
    }
}

/// What a value says, if it is a yes or a no. A spreadsheet has only words for those.
pub fn answer(value: &Value) -> Option<bool> {
    match &*text(value)?.trim().to_lowercase() {
        "☒" | "☑" | "✓" | "true" | "yes" | "y" | "x" | "1" | "on" | "ja" | "wahr" | "oui"
        | "vrai" | "sí" => Some(true),
        "☐" | "false" | "no" | "n" | "0" | "off" | "" | "nein" | "falsch" | "non" | "faux" => {
            Some(false)
        }
        other if other.contains('0') && !other.contains(char::is_alphabetic) => {
            (number(other)? == 0.0).then_some(false)
        }
        _ => None,
    }
}

/// The number that a cell shows, with any currency and grouping. Where it can be read either way, the point is the decimal sign.
pub fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    let shown = || {
        Amount::of(text, '.')
            .filter(|_| !text.starts_with("0,"))
            .or(Amount::of(text, ','))
    };
    text.parse()
        .ok()
        .or_else(|| Some(exact(shown()?.value)))
        .filter(|own: &f64| own.is_finite())
}

/// The same for `First name`, `first_name` and `FirstName`.
pub fn loosely(name: &str) -> String {
    name.chars()
        .filter(|own| !own.is_whitespace() && !"_-".contains(*own))
        .flat_map(char::to_lowercase)
        .collect()
}

fn member(value: &Value, key: &str) -> Option<(Value, String)> {
    let exact = match value.kind() {
        ValueKind::Map => value.get_item(&key.into()).ok(),
        // What `groupby` gives is a pair with names.
        ValueKind::Seq => key
            .parse()
            .map_or_else(
                |_| value.get_attr(key),
                |index| value.get_item_by_index(index),
            )
            .ok(),
        _ => None,
    };
    if let Some(own) = exact.filter(|own| !own.is_undefined()) {
        return Some((
            own,
            if value.kind() == ValueKind::Seq {
                String::new()
            } else {
                key.to_owned()
            },
        ));
    }
    let wanted = Some(loosely(key)).filter(|own| !own.is_empty())?;
    members(value)
        .find(|(own, _)| loosely(own) == wanted)
        .map(|(key, own)| (own, key))
}

/// What a dotted name leads to within a value, and that name as the values spell it.
fn reached(value: &Value, name: &str) -> Option<(Value, String)> {
    member(value, name).or_else(|| {
        name.match_indices('.').find_map(|(dot, _)| {
            let (group, outer) = member(value, &name[..dot])?;
            reached(&group, &name[dot + 1..]).map(|(own, inner)| (own, joined(&outer, &inner)))
        })
    })
}

/// The names that a section adds to those around it.
#[derive(Clone)]
pub struct Scope(Rc<Frame>);

struct Frame {
    outer: Option<Scope>,
    name: String,
    /// It is undefined for the row that a longer list beside this one has added.
    value: Value,
    /// The full name of `value`.
    origin: String,
    /// Its members can be named by themselves.
    is_open: bool,
    stored: Stored,
}

/// What follows `outer` and a dot in `name`.
pub fn within<'n>(name: &'n str, outer: &str) -> Option<&'n str> {
    let (dot, _) = name.match_indices('.').nth(outer.matches('.').count())?;
    (name[..dot] == *outer || loosely(&name[..dot]) == loosely(outer)).then(|| &name[dot + 1..])
}

impl Scope {
    pub fn of(values: &Values) -> Self {
        Scope(Rc::new(Frame {
            outer: None,
            name: String::new(),
            value: values.0.clone(),
            origin: String::new(),
            is_open: true,
            stored: values.1.clone(),
        }))
    }

    pub fn with(&self, name: &str, value: Value, origin: &str, is_open: bool) -> Self {
        Scope(Rc::new(Frame {
            outer: Some(self.clone()),
            name: name.to_owned(),
            value,
            origin: origin.to_owned(),
            is_open,
            stored: self.0.stored.clone(),
        }))
    }

    /// The number behind the cell that has this full name.
    pub fn stored(&self, origin: &str) -> Option<f64> {
        self.0
            .stored
            .get(origin)
            .copied()
            .filter(|own| own.is_finite())
            .map(exact)
    }

    /// This scope, and then what `other` adds to the outermost one.
    pub fn and(&self, other: &Scope) -> Self {
        let Frame {
            outer,
            name,
            value,
            origin,
            is_open,
            ..
        } = &*other.0;
        outer.as_ref().map_or(self.clone(), |outer| {
            self.and(outer).with(name, value.clone(), origin, *is_open)
        })
    }

    pub fn is_outermost(&self) -> bool {
        self.0.outer.is_none()
    }

    /// With its full name. A null is no value.
    pub fn get(&self, name: &str) -> Option<(Value, String)> {
        let frames = std::iter::successors(Some(&*self.0), |frame| Some(&*frame.outer.as_ref()?.0));
        let in_frame = |frame: &Frame| {
            let inner = |name: &str| {
                reached(&frame.value, name).map(|(own, rest)| (own, joined(&frame.origin, &rest)))
            };
            let is_itself = name == frame.name || frame.is_open && matches!(name, "." | "this");
            match within(name, &frame.name).or(name.strip_prefix("this.").filter(|_| frame.is_open))
            {
                Some(_) if frame.value.is_undefined() => {
                    Some((Value::from(""), frame.origin.clone()))
                }
                Some(rest) => inner(rest)
                    .or_else(|| Some((Value::from(()), String::new())).filter(|_| !frame.is_open)),
                None => frame
                    .is_open
                    .then(|| inner(name))
                    .flatten()
                    .or_else(|| is_itself.then(|| (frame.value.clone(), frame.origin.clone()))),
            }
        };
        frames
            .into_iter()
            .find_map(in_frame)
            .filter(|(own, _)| !own.is_none() && !own.is_undefined())
    }
}
