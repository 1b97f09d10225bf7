//! What the headings and the lists near a place look like, beyond what their styles say.

use super::look::Look;
use crate::document::blocks::{Side, beside};
use crate::document::view::View;
use crate::edit::Editor;
use crate::edit::definitions::numbering::ListType;
use crate::resolve::styles::Styles;
use crate::xml::{Node, NodeId};

/// In blocks, on each side.
const FARTHEST: usize = 200;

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
    let formats = |fits: &dyn Fn(u8) -> bool| {
        let peers = around(editor, near)
            .filter(|own| styles.heading_level(*own, View::Final).is_some_and(fits))
            .filter_map(|own| View::Final.paragraph(own));
        Vec::from_iter(peers.take(3).map(|own| editor.prevailing_format(&own)))
    };
    let (mut all, mut names) = (
        formats(&|own| own == level),
        &["w:rFonts", "w:sz", "w:szCs", "w:color", "w:b", "w:i"][..],
    );
    if all.len() < 2 {
        (all, names) = (formats(&|_| true), &names[..1]);
    }
    let mut look = Look::default();
    if let [first, rest @ ..] = &all[..]
        && !rest.is_empty()
    {
        let is_shared = |name: &&&str| rest.iter().all(|own| own.child(name) == first.child(name));
        let shared = names
            .iter()
            .filter(is_shared)
            .filter_map(|name| first.child(name));
        shared.for_each(|own| look.run.put(own.clone()));
        look.mark = look.run.clone();
    }
    look
}

/// The nearest list that has bullets at every level.
pub fn bullets(editor: &Editor, near: NodeId) -> Option<i64> {
    let styles = Styles::new(&editor.document);
    let has_bullet = |id: i64, level: u8| {
        styles.numbering().level(id, level).and_then(ListType::of) == Some(ListType::Bullet)
    };
    around(editor, near)
        .filter_map(|own| styles.list_membership(own, View::Final))
        .map(|list| list.num_id)
        .find(|id| (0..9).all(|level| has_bullet(*id, level)))
}
