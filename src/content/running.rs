//! What `STYLEREF` shows in a header or a footer: the first paragraph in a style on the page, or else the one
//! before the page, or else the one after it (§17.16.5.59).

use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::document::field::Code;
use crate::document::view::View;
use crate::resolve::labels::Labels;
use crate::resolve::styles::Styles;
use crate::text::outline::Summary;
use crate::xml::NodeId;

pub struct RunningHeads {
    /// By style, each paragraph of the body with the index of a page that it is on, in order.
    pub paragraphs: FxHashMap<NodeId, Vec<(usize, NodeId)>>,
    pub page: usize,
}

impl RunningHeads {
    /// It is `None` for a character style, whose stored result stays.
    pub fn shown_by(
        &self,
        code: &Code,
        document: &Document,
        styles: &Styles,
        view: View,
    ) -> Option<String> {
        let style = document
            .style_sheet()
            .named_in_code(code.subject())
            .filter(|_| code.name == "STYLEREF")?;
        let all = self.paragraphs.get(&style.0.id())?;
        let [start, end] =
            [self.page, self.page + 1].map(|page| all.partition_point(|(own, _)| *own < page));
        let index = if start < end && !code.has('l') {
            start
        } else {
            end.saturating_sub(1)
        };
        let (mark, view) = (
            document.node(all.get(index)?.1),
            if view == View::Original {
                view
            } else {
                View::Final
            },
        );
        if ['n', 'r', 'w', 's']
            .into_iter()
            .any(|letter| code.has(letter))
        {
            return Some(
                Labels::of(document, view)
                    .get(mark.id())?
                    .text
                    .trim_end_matches('.')
                    .to_owned(),
            );
        }
        // Hidden words must not come to light in a header.
        let has_hidden = mark
            .descendants()
            .any(|own| own.is("w:r") && styles.run(own, mark, view).hidden);
        (!has_hidden && !code.has('p')).then(|| {
            Summary::of(document, mark.id(), view)
                .haystack
                .text
                .replace(crate::text::OBJECT, "")
                .replace('\n', " ")
        })
    }
}
