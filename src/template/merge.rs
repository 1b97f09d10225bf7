//! Word's own mail merge: each `MERGEFIELD`, and each `IF` around one, becomes the text that it gives.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Filler;
use super::values::{Filling, Scope, number};
use crate::document::blocks::Block;
use crate::document::field::{Amount, Locale, compare};
use crate::document::view::View;
use crate::edit::Span;
use crate::edit::inline::pieces::format_of;
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::text::fields::{Field, fields};
use crate::text::inline::text_of;
use crate::xml::NodeId;

/// Word nests fields no deeper.
const DEEPEST: usize = 20;

/// The name of the value that a field stands for.
pub fn wanted(field: &Field) -> Option<&str> {
    match &*field.code.name {
        "MERGEFIELD" => Some(field.code.subject()),
        "GREETINGLINE" => Some("GreetingLine"),
        "ADDRESSBLOCK" => Some("AddressBlock"),
        // Older templates prompt with a button that does nothing.
        "MACROBUTTON" => field
            .source
            .trim()
            .strip_suffix(']')?
            .split_once('[')
            .map(|(_, prompt)| prompt),
        _ => None,
    }
}

/// One sign of a field's code, with the node that holds it; or a field within that code.
#[derive(Clone, Copy)]
enum Sign {
    Character(char, NodeId),
    Field(usize),
}

/// Some of what a field gives, with the node whose look and paragraph it takes.
type Given = (NodeId, Filling);

struct Fields {
    all: Vec<Field>,
    by_start: FxHashMap<NodeId, usize>,
}

impl Fields {
    fn is_merged(&self, index: usize, depth: usize) -> bool {
        let field = &self.all[index];
        let mut nested = field
            .nested
            .iter()
            .filter_map(|(start, _)| self.by_start.get(start));
        wanted(field).is_some()
            || field.code.name == "IF"
                && depth < DEEPEST
                && nested.any(|own| self.is_merged(*own, depth + 1))
    }
}

/// The words of a code. Quotes hold one together, and a comparison is one by itself.
fn words(signs: &[Sign]) -> Vec<Vec<Sign>> {
    let (mut all, mut word, mut is_quoted) = (Vec::new(), Vec::new(), false);
    let mut signs = signs.iter().copied().peekable();
    let character = |sign: &Sign| {
        if let Sign::Character(own, _) = sign {
            *own
        } else {
            'x'
        }
    };
    while let Some(sign) = signs.next() {
        let is_comparison = |sign: &Sign| "=<>".contains(character(sign));
        match character(&sign) {
            '\\' if is_quoted => word.push(
                signs
                    .next_if(|next| "\\\"".contains(character(next)))
                    .unwrap_or(sign),
            ),
            '"' | '“' | '”' => {
                all.extend((is_quoted || !word.is_empty()).then(|| std::mem::take(&mut word)));
                is_quoted = !is_quoted;
            }
            _ if is_quoted => word.push(sign),
            own => {
                let parts = own.is_whitespace()
                    || word
                        .last()
                        .is_some_and(|last| is_comparison(last) != is_comparison(&sign));
                all.extend((parts && !word.is_empty()).then(|| std::mem::take(&mut word)));
                word.extend((!own.is_whitespace()).then_some(sign));
            }
        }
    }
    all.extend((!word.is_empty()).then_some(word));
    all
}

fn text(given: &[Given]) -> String {
    given
        .iter()
        .map(|(_, own)| {
            if let Filling::Text(text) | Filling::Markdown(text) = own {
                &**text
            } else {
                ""
            }
        })
        .collect()
}

impl Filler<'_> {
    fn locale(&self, field: &Field) -> Locale {
        let (document, start) = (
            &self.editor.document,
            self.editor
                .node(field.parts.get(1).copied().unwrap_or(field.start)),
        );
        let format = start
            .parent()
            .zip(start.host())
            .map(|(run, host)| Styles::new(document).run(run, host, View::Final));
        Locale::of(document, format.unwrap_or_default().typography.language)
    }

    fn signs(&self, fields: &Fields, field: &Field) -> Vec<Sign> {
        let nested: Vec<usize> = field
            .nested
            .iter()
            .filter_map(|(start, _)| fields.by_start.get(start).copied())
            .collect();
        let inner: FxHashMap<NodeId, usize> = nested
            .iter()
            .flat_map(|own| fields.all[*own].parts.iter().map(move |part| (*part, *own)))
            .collect();
        let code = &field.parts[..field.parts.len() - field.result.as_ref().map_or(0, Vec::len)];
        let mut signs = Vec::new();
        for &part in code {
            let node = self.editor.node(part);
            match inner.get(&part) {
                Some(own) => {
                    signs.extend((fields.all[*own].parts[0] == part).then_some(Sign::Field(*own)))
                }
                None if node.is_field_code() => {
                    signs.extend(node.text().chars().map(|own| Sign::Character(own, part)))
                }
                None => signs.extend(
                    text_of(&self.editor.document, node)
                        .chars()
                        .map(|own| Sign::Character(own, part)),
                ),
            }
        }
        signs
    }

    /// It is `None` while a value is missing.
    fn word(
        &mut self,
        fields: &Fields,
        word: &[Sign],
        scope: &Scope,
        depth: usize,
    ) -> Result<Option<Vec<Given>>> {
        let mut given: Vec<Given> = Vec::new();
        for sign in word {
            match (*sign, given.last_mut()) {
                (Sign::Character(own, node), Some((last, Filling::Text(text))))
                    if *last == node =>
                {
                    text.push(own)
                }
                (Sign::Character(own, node), _) => given.push((node, Filling::Text(own.into()))),
                (Sign::Field(index), _) => match self.given(fields, index, scope, depth + 1)? {
                    Some(own) => given.extend(own),
                    None => return Ok(None),
                },
            }
        }
        Ok(Some(given))
    }

    fn given(
        &mut self,
        fields: &Fields,
        index: usize,
        scope: &Scope,
        depth: usize,
    ) -> Result<Option<Vec<Given>>> {
        let field = &fields.all[index];
        let keeps_look = field
            .code
            .switches('*')
            .any(|own| own.eq_ignore_ascii_case("mergeformat"))
            || self.editor.node(field.start).is_simple_field();
        let code = field.parts.iter().find(|part| {
            self.editor.node(**part).is_field_code()
                && !self.editor.node(**part).text().trim().is_empty()
        });
        let is_plain = code.is_none_or(|own| format_of(self.editor.node(*own)).children.is_empty());
        let model = *field
            .result
            .iter()
            .flatten()
            .next()
            .filter(|_| keeps_look || is_plain)
            .or(code)
            .unwrap_or(&field.start);
        if let Some(name) = wanted(field) {
            return Ok(self
                .merged(field, name, scope)?
                .map(|own| vec![(model, own)]));
        }
        if field.code.name != "IF" || depth >= DEEPEST {
            return Ok(Some(vec![(model, Filling::Text(field.text.clone()))]));
        }
        let (words, mut condition) = (words(&self.signs(fields, field)), Vec::new());
        for word in words.iter().skip(1).take(3) {
            match self.word(fields, word, scope, depth)? {
                Some(own) => condition.push(text(&own)),
                None => return Ok(None),
            }
        }
        let holds = <[String; 3]>::try_from(condition)
            .ok()
            .and_then(|[left, operator, right]| {
                let decimal = self.locale(field).decimal;
                // The data may write its numbers otherwise than the document does.
                let local = |side: String| match number(&side)
                    .filter(|_| Amount::of(&side, decimal).is_none())
                {
                    Some(own) => own.to_string().replace('.', &decimal.to_string()),
                    None => side,
                };
                compare(&local(left), &operator, &local(right), decimal)
            });
        let holds = holds.ok_or_else(|| {
            self.misfit(
                &format!("{{{}}}", field.source.trim()),
                field.start,
                "has no comparison",
                "Mend the field in Word.",
            )
        })?;
        let is_switch = |word: &&Vec<Sign>| {
            matches!(
                word[..],
                [
                    Sign::Character('\\', _),
                    Sign::Character('*' | '#' | '@', _)
                ]
            )
        };
        let branch = words
            .iter()
            .skip(4)
            .take_while(|word| !is_switch(word))
            .nth(usize::from(!holds));
        self.word(fields, branch.map_or(&[], Vec::as_slice), scope, depth)
    }

    fn merged(&mut self, field: &Field, name: &str, scope: &Scope) -> Result<Option<Filling>> {
        let Some((value, origin)) = scope.get(name) else {
            return Ok(
                super::salutations::composed(&field.code, scope).map(|(text, read)| {
                    self.ledger.used.extend(read);
                    Filling::Text(text)
                }),
            );
        };
        let misfit = |cause: &str, hint: &str| {
            self.misfit(
                &format!("{{{}}}", field.source.trim()),
                field.start,
                cause,
                hint,
            )
        };
        let filling = match Filling::of(&value).ok_or_else(|| {
            misfit(
                "takes text, and its value is an object or a list of objects",
                "Send text.",
            )
        })? {
            Filling::Text(text) if !text.is_empty() && field.code.name == "MERGEFIELD" => {
                let text = if value.kind() == minijinja::value::ValueKind::Bool {
                    ["False", "True"][usize::from(value.is_true())].into()
                } else {
                    text
                };
                let number = number(&text).filter(|_| field.code.formats_number());
                let has_picture = ['*', '#', '@'].into_iter().any(|own| field.code.has(own));
                let text = match &if has_picture {
                    field.code.formatted(&text, number, self.locale(field))
                } else {
                    Vec::new()
                }[..]
                {
                    // Word leaves alone what a switch does not suit.
                    [] => text,
                    [first, rest @ ..] if rest.iter().all(|own| own == first) => first.clone(),
                    _ => {
                        return Err(misfit(
                            &format!("formats a date, and \"{text}\" may be either of two"),
                            "Send dates as 2027-03-09.",
                        ));
                    }
                };
                Filling::Text(
                    [
                        field.code.switch('b').unwrap_or(""),
                        &text,
                        field.code.switch('f').unwrap_or(""),
                    ]
                    .concat(),
                )
            }
            other => other,
        };
        self.ledger.used.insert(origin);
        self.ledger.note(&filling);
        Ok(Some(filling))
    }

    /// As in Word, a paragraph goes that held only fields which gave nothing.
    fn unlink(&mut self, field: &Field, given: &[Given]) -> Result<()> {
        let host =
            |filler: &Self, node: NodeId| filler.editor.node(node).host().map(|own| own.id());
        let mut hosts: Vec<NodeId> = field
            .parts
            .iter()
            .chain([&field.start])
            .filter_map(|part| host(self, *part))
            .collect();
        let mut seen = FxHashSet::default();
        hosts.retain(|own| seen.insert(*own));
        let mut runs = Vec::new();
        for (model, filling) in given {
            let spans: Vec<Span> = self.spans(filling, field.start)?;
            runs.push((
                *model,
                self.editor
                    .runs(&spans, &format_of(self.editor.node(*model)))?,
            ));
        }
        self.editor.unlink_field(field, runs)?;
        hosts
            .first()
            .into_iter()
            .for_each(|own| self.changed(*own, 1));
        for own in hosts {
            let Some(paragraph) = self
                .editor
                .document
                .attached(own)
                .and_then(|own| self.editor.document.standing_paragraph(own))
            else {
                continue;
            };
            let is_empty = paragraph
                .members()
                .all(|member| !View::Final.has_content(self.editor.node(member)));
            if is_empty
                && crate::document::section::section_break(self.editor.node(paragraph.mark))
                    .is_none()
            {
                self.editor.delete_blocks(&[Block::Paragraph(paragraph)])?;
            }
        }
        Ok(())
    }

    pub(super) fn fields(&mut self) -> Result<()> {
        let all = fields(&self.editor.document);
        let fields = Fields {
            by_start: all
                .iter()
                .enumerate()
                .map(|(index, own)| (own.start, index))
                .collect(),
            all,
        };
        if let Some(field) = fields
            .all
            .iter()
            .find(|own| matches!(&*own.code.name, "NEXT" | "NEXTIF" | "SKIPIF"))
        {
            let hint = "Choose the records before the call. For several on one page, take the field out, and repeat a row over a list with {{#name}}…{{/name}}.";
            return Err(self.misfit(
                &format!("{{{}}}", field.source.trim()),
                field.start,
                "goes on to another record, and a fill has only one",
                hint,
            ));
        }
        let mut is_merge_left = None;
        for (index, field) in fields.all.iter().enumerate() {
            let mut around = std::iter::successors(field.parent, |own| fields.all[*own].parent);
            if field.parts.is_empty() && !self.editor.node(field.start).is_simple_field()
                || around.any(|own| fields.is_merged(own, 0))
            {
                continue;
            }
            if !fields.is_merged(index, 0) {
                let host = self.editor.host_of(field).map(|own| own.id());
                if self.form_field(field)? {
                    host.into_iter().for_each(|own| self.changed(own, 1));
                }
                continue;
            }
            let given = self.given(&fields, index, &self.scope_at(field.start), 0)?;
            *is_merge_left.get_or_insert(false) |= given.is_none();
            match given {
                // Within another field's code, such as a link's, it stays a field.
                Some(given) if field.is_in_code => {
                    _ = self.editor.set_result(field, &text(&given))?
                }
                Some(given) => self.unlink(field, &given)?,
                None => {}
            }
        }
        if is_merge_left == Some(false) && !self.editor.tracks() {
            self.editor.document.end_mail_merge()?;
        }
        Ok(())
    }
}
