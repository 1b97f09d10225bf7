//! What the headings and the lists near a place look like, beyond what their styles say.

use super::look::Look;
use crate::document::blocks::{Side, beside};
use crate::document::view::View;
use crate::document::wml::is_on;
use crate::edit::Editor;
use crate::edit::definitions::numbering::ListType;
use crate::resolve::styles::Styles;
use crate::xml::{Element, Node, NodeId};

/// In blocks, on each side.
const FARTHEST: usize = 200;

/// So many paragraphs in one look show that it is the usual one.
const ENOUGH_TEXT: usize = 8;

/// The styles of what is set apart from the text.
const ASIDES: [&str; 6] = [
    "caption",
    "quote",
    "intense quote",
    "block text",
    "html preformatted",
    "source code",
];

/// The paragraphs with words that are beside `near`, those before it first.
fn around(editor: &Editor, near: NodeId) -> impl Iterator<Item = Node<'_>> {
    let walk =
        |first, side| std::iter::successors(first, move |own| beside(*own, side)).take(FARTHEST);
    let near = editor.node(near);
    let first = Some(near).filter(|own| own.is("w:p") || own.is("w:tbl"));
    walk(first, Side::Before)
        .chain(walk(first, Side::After).skip(1))
        .filter(|own| own.is("w:p") && View::Final.has_content(*own))
}

/// A heading with the direct formatting that the nearest ones of its level share. Those of other levels lend only their font.
pub fn heading_look(editor: &Editor, level: u8, near: NodeId) -> Look {
    let styles = Styles::new(&editor.document);
    let looks = |fits: &dyn Fn(u8) -> bool| {
        let peers = around(editor, near)
            .filter(|own| styles.heading_level(*own, View::Final).is_some_and(fits))
            .filter_map(|own| View::Final.paragraph(own));
        Vec::from_iter(peers.take(3).map(|own| Look::of_part(editor, &own)))
    };
    let (mut look, peers) = (Look::default(), looks(&|own| own == level));
    let runs = |all: &[Look]| Vec::from_iter(all.iter().map(|own| own.run.clone()));
    if peers.len() < 2 {
        share(&mut look.run, &runs(&looks(&|_| true)), &["w:rFonts"]);
    }
    share(
        &mut look.run,
        &runs(&peers),
        &["w:rFonts", "w:sz", "w:szCs", "w:color", "w:b", "w:i"],
    );
    let paragraphs = Vec::from_iter(peers.into_iter().map(|own| own.paragraph));
    share(
        &mut look.paragraph,
        &paragraphs,
        &["w:spacing", "w:jc", "w:pBdr"],
    );
    look.mark = look.run.clone();
    look
}

/// Gives `format` those of `names` on which several `peers` all agree.
fn share(format: &mut Element, peers: &[Element], names: &[&str]) {
    let [first, _, ..] = peers else {
        return;
    };
    let is_shared = |name: &&str| peers.iter().all(|own| own.child(name) == first.child(name));
    format.take_from(
        first,
        &Vec::from_iter(names.iter().copied().filter(is_shared)),
    );
}

/// The look that most of the ordinary text nearby has.
pub fn text_look(editor: &Editor, near: NodeId) -> Option<Look> {
    let styles = Styles::new(&editor.document);
    let is_ordinary = |own: &Node| {
        styles.heading_level(*own, View::Final).is_none()
            && styles.list_membership(*own, View::Final).is_none()
            && !styles.is_named(*own, View::Final, &ASIDES)
    };
    let mut totals: Vec<(Look, usize)> = Vec::new();
    for paragraph in around(editor, near)
        .filter(is_ordinary)
        .filter_map(|own| View::Final.paragraph(own))
    {
        let summary = paragraph.summary(&editor.document);
        if !summary.haystack.text.trim_end().ends_with(['.', '。']) {
            continue;
        }
        let look = Look::of_part(editor, &paragraph);
        let is_set = |name: &str| {
            look.run.child(name).is_some_and(|own| {
                own.attribute("w:val")
                    .is_none_or(|value| is_on(value) || name == "w:highlight")
            })
        };
        if ["w:b", "w:i", "w:caps", "w:highlight"]
            .into_iter()
            .any(is_set)
        {
            continue;
        }
        let is_same = |other: &Look| (&other.paragraph, &other.run) == (&look.paragraph, &look.run);
        match totals.iter_mut().find(|own| is_same(&own.0)) {
            Some(known) if known.1 > ENOUGH_TEXT => break,
            Some(known) => known.1 += 1,
            None => totals.push((look, 1)),
        }
    }
    totals
        .into_iter()
        .rev()
        .max_by_key(|own| own.1)
        .map(|own| own.0)
}

/// The nearest list that has bullets at its first `depth` levels.
pub fn bullets(editor: &Editor, near: NodeId, depth: u8) -> Option<i64> {
    let styles = Styles::new(&editor.document);
    let has_bullet = |id: i64, level: u8| {
        styles.numbering().level(id, level).and_then(ListType::of) == Some(ListType::Bullet)
    };
    around(editor, near)
        .filter_map(|own| styles.list_membership(own, View::Final))
        .map(|list| list.num_id)
        .find(|id| (0..depth).all(|level| has_bullet(*id, level)))
}

/// The style, the spacing, the indent and the typeface of the nearest item of a list at a level.
pub fn item_look(editor: &Editor, near: NodeId, id: i64, level: u8) -> Option<Look> {
    let styles = Styles::new(&editor.document);
    let peer = around(editor, near).find(|own| {
        let list = styles.list_membership(*own, View::Final);
        list.is_some_and(|own| (own.num_id, own.level) == (id, level))
    })?;
    let model = Look::of_part(editor, &View::Final.paragraph(peer)?);
    let mut look = model.typeface();
    let names = [
        "w:pStyle",
        "w:spacing",
        "w:contextualSpacing",
        "w:ind",
        "w:jc",
    ];
    look.paragraph.take_from(&model.paragraph, &names);
    Some(look)
}
