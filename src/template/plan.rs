//! Running a story's program. The result says which units there are to be and what each is to hold; nothing is edited yet.

use std::ops::Range;

use minijinja::Value;

use super::Ledger;
use super::expressions::{Evaluated, evaluate};
use super::filters::Namespace;
use super::program::Step;
use super::sections::{Cause, Section, Spot, tag};
use super::story::{Leaf, blank_id};
use super::tags::{Head, Kind};
use super::values::{Filling, Scope, answer, is_group, items};
use crate::error::{Code, Error, Result};

/// For one fill.
const MOST_REPETITIONS: usize = 100_000;
const MOST_BYTES: usize = 64 << 20;

/// One of a paragraph, a table, a row or a cell of the template.
pub struct Instance {
    /// Among the template's units there.
    pub position: usize,
    pub inner: Vec<Instance>,
    pub leaf: Option<usize>,
    pub pieces: Vec<Piece>,
}

/// Ranges are bytes of the template's paragraph.
pub enum Piece {
    Kept(Range<usize>, Scope),
    Filled(Range<usize>, Filling),
    /// These words come again.
    Repeat(Range<usize>),
}

pub struct Planner<'p> {
    pub leaves: &'p [Leaf],
    pub sections: &'p [Section],
    pub ledger: &'p mut Ledger,
    /// What repeating sections add to the scope of a leaf.
    pub repetition: &'p dyn Fn(&Leaf) -> Option<Scope>,
    pub instances: Vec<Instance>,
    /// The depth at which the next piece starts a new instance.
    pub cut: Option<usize>,
}

fn is_true(value: &Value) -> bool {
    value
        .as_str()
        .and_then(|_| answer(value))
        .unwrap_or(value.is_true())
}

fn counters(index: usize, length: usize) -> Value {
    let numbers = [
        ("index", index + 1),
        ("index0", index),
        ("revindex", length - index),
        ("revindex0", length - index - 1),
        ("length", length),
    ];
    let ends = [("first", index == 0), ("last", index + 1 == length)];
    Value::from_pairs(
        numbers
            .map(|(name, own)| (name, Value::from(own)))
            .into_iter()
            .chain(ends.map(|(name, own)| (name, own.into()))),
    )
}

impl Planner<'_> {
    fn add(&mut self, leaf: usize, piece: Piece) {
        let (path, cut, mut instances) = (
            &self.leaves[leaf].path,
            self.cut.take(),
            &mut self.instances,
        );
        for (depth, &position) in path.iter().enumerate() {
            if cut == Some(depth)
                || instances
                    .last()
                    .is_none_or(|last| last.position != position)
            {
                instances.push(Instance {
                    position,
                    inner: Vec::new(),
                    leaf: (depth + 1 == path.len()).then_some(leaf),
                    pieces: Vec::new(),
                });
            }
            let last = instances.last_mut().expect("there is one by now");
            if depth + 1 == path.len() {
                return last.pieces.push(piece);
            }
            instances = &mut last.inner;
        }
    }

    fn fault(&self, spot: Spot, cause: &str, hint: &str) -> Error {
        self.leaves[spot.0].fault(tag(self.leaves, spot), cause, hint)
    }

    fn too_much(&self, spot: Spot, what: String) -> Error {
        let cause = self.fault(spot, &what, "");
        Code::LimitExceeded.error(
            &cause.diagnostic.message,
            "Fill fewer items at a time, or mend the loop.",
        )
    }

    fn scope(&self, leaf: usize, scope: &Scope) -> Scope {
        (self.repetition)(&self.leaves[leaf]).map_or(scope.clone(), |own| own.and(scope))
    }

    fn evaluate(&mut self, spot: Spot, source: &str, scope: &Scope) -> Result<Evaluated> {
        let hint = "Send a value of the kind that it needs, or mend the tag. Expressions are MiniJinja's, with the filter `date`.";
        evaluate(source, &self.scope(spot.0, scope))
            .map_err(|cause| self.fault(spot, &format!("cannot be worked out: {cause}"), hint))
    }

    /// A name without a value counts as no, which a warning says.
    fn subject(&mut self, spot: Spot, source: &str, scope: &Scope) -> Result<(Value, String)> {
        let Evaluated {
            value,
            mut read,
            missing,
        } = self.evaluate(spot, source, scope)?;
        self.ledger.unset.extend(missing);
        // The items of a list are used by the tags that name them.
        let origin = if scope.get(source).is_some() {
            read.pop()
        } else {
            None
        };
        read.extend(origin.clone().filter(|_| {
            !is_group(&value) && items(&value).is_none_or(|all| !all.iter().any(is_group))
        }));
        self.ledger.used.extend(read);
        Ok((value, origin.unwrap_or_default()))
    }

    pub fn run(&mut self, steps: &[Step], scope: &Scope) -> Result<()> {
        let mut scope = scope.clone();
        for step in steps {
            crate::progress::tick();
            match step {
                Step::Text(leaf, range) => {
                    self.add(*leaf, Piece::Kept(range.clone(), self.scope(*leaf, &scope)))
                }
                Step::Section(section, branches) => {
                    self.section(&self.sections[*section], branches, &scope)?
                }
                Step::Tag(spot) => match &tag(self.leaves, *spot).kind {
                    Kind::Set(name, source) => {
                        let (value, origin) = self.subject(*spot, source, &scope)?;
                        let Some((outer, member)) = name.split_once('.') else {
                            scope = scope.with(name, value, &origin, false);
                            continue;
                        };
                        let space = scope
                            .get(outer)
                            .and_then(|(own, _)| own.downcast_object::<Namespace>());
                        space
                            .ok_or_else(|| {
                                self.fault(
                                    *spot,
                                    "sets a member of what is no namespace",
                                    "Make it first, with `set name = namespace()`.",
                                )
                            })?
                            .set(member, value);
                    }
                    Kind::Comment => {}
                    _ => {
                        let (range, filling) = (
                            tag(self.leaves, *spot).range.clone(),
                            self.filling(*spot, &scope)?,
                        );
                        self.add(
                            spot.0,
                            filling.map_or_else(
                                || Piece::Kept(range.clone(), self.scope(spot.0, &scope)),
                                |own| Piece::Filled(range.clone(), own),
                            ),
                        );
                    }
                },
            }
        }
        Ok(())
    }

    fn filling(&mut self, spot: Spot, scope: &Scope) -> Result<Option<Filling>> {
        let (leaf, own) = (&self.leaves[spot.0], self.scope(spot.0, scope));
        let by_id = self
            .ledger
            .has_ids
            .then(|| own.get(&blank_id(&leaf.id, leaf.text(), spot.1)))
            .flatten();
        let found = match (&leaf.tags[spot.1].kind, by_id) {
            (_, Some((value, origin))) => Some((value, vec![origin])),
            (Kind::Value(source), _) => Some(self.evaluate(spot, source, scope)?)
                .filter(|own| own.missing.is_empty())
                .map(|own| (own.value, own.read)),
            // Brackets are common, so their words name no list or group by chance.
            (Kind::Blank(Some(name)), _) => own
                .get(name)
                .filter(|(own, _)| Filling::of(own).is_some())
                .map(|(value, origin)| (value, vec![origin])),
            (Kind::Bracketed(name), _) => own
                .get(name)
                .filter(|(own, origin)| origin.ends_with(name) && Filling::of(own).is_some())
                .map(|(value, origin)| (value, vec![origin])),
            _ => None,
        };
        let Some((value, read)) = found.filter(|(value, _)| !value.is_undefined()) else {
            return Ok(None);
        };
        let hint = "Send text, a number, a boolean, a list of those, {image: file} or {markdown: text}. To repeat over objects, name their fields.";
        let filling =
            Filling::of(&if value.is_none() { "".into() } else { value }).ok_or_else(|| {
                self.fault(
                    spot,
                    "takes text, and its value is an object or a list of objects",
                    hint,
                )
            })?;
        self.ledger.used.extend(read);
        if self.ledger.note(&filling) > MOST_BYTES {
            return Err(self.too_much(
                spot,
                format!("takes the text of the values past {} MB", MOST_BYTES >> 20),
            ));
        }
        Ok(Some(filling))
    }

    /// The scope of each time that the branch after a tag is run.
    fn scopes(&mut self, spot: Spot, scope: &Scope) -> Result<Vec<Scope>> {
        let once = |is_taken: bool| Vec::from_iter(is_taken.then(|| scope.clone()));
        Ok(match &tag(self.leaves, spot).kind {
            Kind::Open(Head::If(source)) | Kind::Else(Some(source)) => {
                once(is_true(&self.subject(spot, source, scope)?.0))
            }
            Kind::Open(Head::Unless(source)) => {
                once(!is_true(&self.subject(spot, source, scope)?.0))
            }
            Kind::Open(Head::Section(source)) => {
                let (value, origin) = self.subject(spot, source, scope)?;
                let list = items(&value);
                let length = list.as_ref().map(Vec::len);
                let all = list.unwrap_or_else(|| Vec::from_iter(is_true(&value).then_some(value)));
                let numbered = |index: usize| scope.with("index", index.into(), "", false);
                // That is docxtemplater's `{$index}`, unless a value has the name.
                let outer = |index| {
                    if scope
                        .get("index")
                        .is_some_and(|(_, origin)| !origin.is_empty())
                    {
                        scope.clone()
                    } else {
                        numbered(index)
                    }
                };
                all.into_iter()
                    .enumerate()
                    .map(|(index, item)| {
                        let own = match length {
                            Some(length) => {
                                outer(index).with("loop", counters(index, length), "", false)
                            }
                            None => outer(index),
                        };
                        own.with(source, item, &origin, true)
                    })
                    .collect()
            }
            Kind::Open(Head::For {
                names,
                source,
                condition,
            }) => self.loop_scopes(spot, names, source, condition.as_deref(), scope)?,
            _ => once(true),
        })
    }

    fn loop_scopes(
        &mut self,
        spot: Spot,
        names: &[String],
        source: &str,
        condition: Option<&str>,
        scope: &Scope,
    ) -> Result<Vec<Scope>> {
        let (value, origin) = self.subject(spot, source, scope)?;
        let Some(all) = value
            .try_iter()
            .ok()
            .filter(|_| value.as_str().is_none_or(str::is_empty))
        else {
            return Err(self.fault(
                spot,
                &format!("needs a list, and its value is a {}", value.kind()),
                "Send an array.",
            ));
        };
        let mut scopes = Vec::new();
        for item in all.take(MOST_REPETITIONS + 1) {
            let part = |index: usize| {
                if names.len() == 1 {
                    item.clone()
                } else {
                    item.get_item_by_index(index).unwrap_or_default()
                }
            };
            let own = names
                .iter()
                .enumerate()
                .fold(scope.clone(), |own, (index, name)| {
                    own.with(name, part(index), &origin, false)
                });
            if condition.map_or(Ok(true), |source| {
                self.subject(spot, source, &own)
                    .map(|(own, _)| is_true(&own))
            })? {
                scopes.push(own);
            }
        }
        Ok(scopes
            .iter()
            .enumerate()
            .map(|(index, own)| own.with("loop", counters(index, scopes.len()), "", false))
            .collect())
    }

    fn section(&mut self, section: &Section, branches: &[Vec<Step>], scope: &Scope) -> Result<()> {
        let spots = match &section.cause {
            Cause::Tags(spots) => spots,
            Cause::Lists(names) => {
                let found = |name: &String| {
                    scope
                        .get(name)
                        .map_or((Vec::new(), String::new()), |(own, origin)| {
                            (items(&own).unwrap_or_default(), origin)
                        })
                };
                let lists: Vec<_> = names.iter().map(found).collect();
                self.ledger.used.extend(
                    lists
                        .iter()
                        .filter(|(all, _)| all.is_empty())
                        .map(|(_, origin)| origin.clone()),
                );
                self.ledger.sections += 1;
                for index in 0..lists.iter().map(|(all, _)| all.len()).max().unwrap_or(0) {
                    let own = names.iter().zip(&lists).fold(
                        scope.clone(),
                        |own, (name, (all, origin))| {
                            own.with(
                                name,
                                all.get(index).cloned().unwrap_or_default(),
                                origin,
                                false,
                            )
                        },
                    );
                    self.cut = self
                        .cut
                        .into_iter()
                        .chain(section.depth.filter(|_| index > 0))
                        .min();
                    self.run(&branches[0], &own)?;
                }
                return Ok(());
            }
        };
        self.ledger.sections += 1;
        for (ends, branch) in spots.windows(2).zip(branches) {
            let scopes = self.scopes(ends[0], scope)?;
            self.ledger.repetitions += scopes.len().saturating_sub(1);
            if self.ledger.repetitions >= MOST_REPETITIONS {
                return Err(self.too_much(
                    ends[0],
                    format!("takes the loops past {MOST_REPETITIONS} repetitions"),
                ));
            }
            for (index, own) in scopes.iter().enumerate() {
                match section.depth {
                    _ if index == 0 => {}
                    Some(depth) => self.cut = Some(self.cut.map_or(depth, |own| own.min(depth))),
                    None => self.add(
                        ends[0].0,
                        Piece::Repeat(
                            tag(self.leaves, ends[0]).range.end
                                ..tag(self.leaves, ends[1]).range.start,
                        ),
                    ),
                }
                self.run(branch, own)?;
            }
            if !scopes.is_empty() {
                break;
            }
        }
        Ok(())
    }
}
