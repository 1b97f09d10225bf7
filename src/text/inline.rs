//! The one walker over a paragraph's content. Reading, searching, editing and rendering all use it.

use std::ops::Range;

use super::{OBJECT, PAGE_BREAK, symbols};
use crate::document::Document;
use crate::document::blocks::Paragraph;
use crate::document::view::{Pending, View};
use crate::xml::Node;

/// The smallest piece of a paragraph: a child of a run, a marker or an equation.
#[derive(Clone)]
pub struct Inline<'a> {
    pub kind: Kind<'a>,
    pub node: Node<'a>,
    /// The `w:r` that holds it. Links, simple fields and content controls are among its ancestors.
    pub run: Option<Node<'a>>,
    pub pending: Pending<'a>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind<'a> {
    Text(&'a str),
    /// A tab, a break, a special hyphen or a symbol.
    Character(char),
    /// Text that cannot be edited in part: an equation, a ruby base, an emoji with a fallback.
    Indivisible(String),
    /// `w:drawing`, `w:pict`, `w:object`, or the `mc:AlternateContent` around one.
    Drawing,
    NoteReference,
    /// The number at the start of a note's own text.
    NoteNumber,
    FieldBegin,
    FieldCode(&'a str),
    FieldSeparator,
    FieldEnd,
    CommentReference,
    /// An end of a bookmark, a comment's range or another range, or a simple field with no result.
    Marker,
    /// Any other child of a run, such as a note separator.
    Other,
}

impl Inline<'_> {
    /// Of what `push_text` adds, in bytes.
    pub fn text_length(&self) -> usize {
        match &self.kind {
            Kind::Text(piece) => piece.len(),
            Kind::Indivisible(piece) => piece.len(),
            Kind::Character(character) => character.len_utf8(),
            Kind::Drawing | Kind::NoteReference => OBJECT.len_utf8(),
            _ => 0,
        }
    }

    pub fn push_text(&self, text: &mut String) {
        match &self.kind {
            Kind::Text(piece) => text.push_str(piece),
            Kind::Indivisible(piece) => text.push_str(piece),
            Kind::Character(character) => text.push(*character),
            Kind::Drawing | Kind::NoteReference => text.push(OBJECT),
            _ => {}
        }
    }
}

/// Visits what `view` shows of one `w:p`, in order. Text boxes are stories of their own, and are not entered.
pub fn walk<'a>(paragraph: Node<'a>, view: View, visit: &mut impl FnMut(Inline<'a>)) {
    walk_children(paragraph, view, Pending::default(), visit);
}

fn walk_children<'a>(
    parent: Node<'a>,
    view: View,
    pending: Pending<'a>,
    visit: &mut impl FnMut(Inline<'a>),
) {
    for node in parent.children() {
        match node.name() {
            "w:r" => {
                for child in node.children().filter(|child| !child.is("w:rPr")) {
                    visit(Inline {
                        kind: kind_in_run(child, view),
                        node: child,
                        run: Some(node),
                        pending,
                    });
                }
            }
            "w:pPr" | "w:sdtPr" | "w:sdtEndPr" | "w:smartTagPr" | "w:customXmlPr"
            | "w:proofErr" | "mc:Fallback" => {}
            "m:oMath" | "m:oMathPara" => visit(Inline {
                kind: Kind::Indivisible(text_within(node, view)),
                node,
                run: None,
                pending,
            }),
            name if node.first_child().is_none()
                && (name.ends_with("Start") || name.ends_with("End") || name == "w:fldSimple") =>
            {
                visit(Inline {
                    kind: Kind::Marker,
                    node,
                    run: None,
                    pending,
                })
            }
            _ if view.shows(pending.and(node)) => {
                walk_children(node, view, pending.and(node), visit)
            }
            _ => {}
        }
    }
}

/// The text of one child of a run.
pub fn text_of(node: Node) -> String {
    let mut text = String::new();
    Inline {
        kind: kind_in_run(node, View::Markup),
        node,
        run: node.parent(),
        pending: Pending::default(),
    }
    .push_text(&mut text);
    text
}

fn kind_in_run(node: Node, view: View) -> Kind {
    match node.name() {
        "w:t" | "w:delText" => Kind::Text(node.text()),
        "w:instrText" | "w:delInstrText" => Kind::FieldCode(node.text()),
        "w:tab" | "w:ptab" => Kind::Character('\t'),
        "w:br" if matches!(node.attribute("w:type"), Some("page" | "column")) => {
            Kind::Character(PAGE_BREAK)
        }
        "w:br" | "w:cr" => Kind::Character('\n'),
        "w:noBreakHyphen" => Kind::Character('\u{2011}'),
        "w:softHyphen" => Kind::Character('\u{AD}'),
        "w:sym" => {
            let code = node
                .attribute("w:char")
                .and_then(|code| u32::from_str_radix(code, 16).ok())
                .and_then(char::from_u32);
            Kind::Character(code.map_or(char::REPLACEMENT_CHARACTER, |code| {
                symbols::to_unicode(node.attribute("w:font").unwrap_or(""), code)
            }))
        }
        "w:fldChar" => match node.attribute("w:fldCharType") {
            Some("begin") => Kind::FieldBegin,
            Some("separate") => Kind::FieldSeparator,
            _ => Kind::FieldEnd,
        },
        "w:footnoteReference" | "w:endnoteReference" => Kind::NoteReference,
        "w:footnoteRef" | "w:endnoteRef" => Kind::NoteNumber,
        "w:commentReference" => Kind::CommentReference,
        "w:drawing" | "w:pict" | "w:object" | "w:contentPart" => Kind::Drawing,
        "w:ruby" => Kind::Indivisible(text_within(node, view)),
        "mc:AlternateContent"
            if node
                .descendants()
                .any(|inner| matches!(inner.name(), "w:drawing" | "w:pict" | "w:object")) =>
        {
            Kind::Drawing
        }
        "mc:AlternateContent" => Kind::Indivisible(
            node.children()
                .map(|branch| text_within(branch, view))
                .find(|text| !text.is_empty())
                .unwrap_or_default(),
        ),
        _ => Kind::Other,
    }
}

fn text_within(node: Node, view: View) -> String {
    let shown = node
        .descendants_where(|inner| !inner.is("w:rt") && view.shows(Pending::default().and(inner)));
    shown
        .filter(|inner| matches!(inner.name(), "w:t" | "w:delText" | "m:t"))
        .map(Node::text)
        .collect()
}

impl Paragraph {
    pub fn walk<'a>(&self, document: &'a Document, view: View, mut visit: impl FnMut(Inline<'a>)) {
        self.members()
            .for_each(|member| walk(document.node(member), view, &mut visit));
    }

    /// In the markup view, changes read `{++inserted++}` and `{--deleted--}`, each author's apart. A changed paragraph mark
    /// reads `¶`, unless the whole paragraph came or went with it.
    pub fn text(&self, document: &Document, view: View) -> String {
        self.text_between(document, view, 0..usize::MAX)
    }

    /// Some bytes of the text, counted without the marks of the markup view.
    pub fn text_between<'a>(
        &self,
        document: &'a Document,
        view: View,
        range: Range<usize>,
    ) -> String {
        let (mut text, mut offset) = (String::new(), 0);
        let mut push = |inline: &Inline, text: &mut String| {
            let start = text.len();
            inline.push_text(text);
            let length = text.len() - start;
            let [from, to] = [range.start, range.end].map(|end| {
                text.floor_char_boundary(start + end.saturating_sub(offset).min(length))
            });
            text.truncate(to);
            text.drain(start..from.min(to));
            offset += length;
        };
        if view != View::Markup {
            self.walk(document, view, |inline| push(&inline, &mut text));
            return text;
        }
        let sign = |pending: Pending<'a>| {
            pending.latest().map(|revision| {
                (
                    if pending.deleted.is_some() {
                        "--"
                    } else {
                        "++"
                    },
                    revision.attribute("w:author"),
                )
            })
        };
        let mut stretches: Vec<(_, String)> = Vec::new();
        let mut add = |sign, text: String| match stretches.last_mut() {
            _ if text.is_empty() => {}
            Some((last, stretch)) if *last == sign => *stretch += &text,
            _ => stretches.push((sign, text)),
        };
        let (mark, mut whole, mut empty) =
            (sign(Pending::of(document.node(self.mark))), true, true);
        self.walk(document, view, |inline| {
            let mut piece = String::new();
            push(&inline, &mut piece);
            // An equation with changes inside it reads as replaced.
            if matches!(inline.kind, Kind::Indivisible(_))
                && inline.pending.latest().is_none()
                && !piece.is_empty()
            {
                let [old, new] =
                    [View::Original, View::Final].map(|view| text_within(inline.node, view));
                if old != new {
                    (whole, empty) = (false, false);
                    add(Some(("--", None)), old);
                    return add(Some(("++", None)), new);
                }
            }
            whole &= piece.is_empty()
                || sign(inline.pending).map(|(sign, _)| sign) == mark.map(|(sign, _)| sign);
            empty &= piece.is_empty();
            add(sign(inline.pending), piece);
        });
        if mark.is_some() && range.end == usize::MAX && (empty || !whole) {
            add(mark, "¶".into());
        }
        for (sign, stretch) in stretches {
            match sign {
                Some((sign, _)) => text.extend(["{", sign, &stretch, sign, "}"]),
                None => text += &stretch,
            }
        }
        text
    }
}

/// The paragraphs that a control's text is in.
pub fn paragraphs_of_control(control: Node) -> Vec<Node> {
    let inner: Vec<Node> = control
        .descendants_where(|node| !node.is("w:p"))
        .filter(|node| node.is("w:p"))
        .collect();
    if inner.is_empty() {
        control.ancestor("w:p").into_iter().collect()
    } else {
        inner
    }
}

/// A control's text, and where it starts in its first paragraph.
pub fn text_of_control(control: Node, view: View) -> (String, usize) {
    let (mut text, mut before, mut line_ended) = (String::new(), String::new(), false);
    for paragraph in paragraphs_of_control(control) {
        let mut reached = false;
        text.extend(line_ended.then_some('\n'));
        walk(paragraph, view, &mut |inline| {
            reached |= inline.node.is_within(control);
            match inline.node.is_within(control) {
                true => inline.push_text(&mut text),
                false if !reached => inline.push_text(&mut before),
                false => {}
            }
        });
        line_ended = view.shows(Pending::of(paragraph));
    }
    (
        text.strip_suffix('\n')
            .filter(|_| !line_ended)
            .unwrap_or(&text)
            .to_owned(),
        before.len(),
    )
}
