//! What stands under a heading or a numbered clause.

use super::target::Target;
use crate::clauses::map::ClauseMap;
use crate::document::Document;
use crate::document::blocks::{Block, Side};
use crate::document::view::View;
use crate::resolve::styles::Styles;

impl Target {
    /// The blocks that follow a heading or a clause, as far as the next of its rank. Any other target has none.
    pub fn subordinates(&self, document: &Document) -> Vec<Block> {
        let own = self.own_blocks(document).unwrap_or_default();
        let (Some(first), Some(last)) = (own.first(), own.last()) else {
            return Vec::new();
        };
        let (styles, map) = (Styles::new(document), ClauseMap::of(document, View::Final));
        let rank = |block: &Block| {
            let Block::Paragraph(paragraph) = block else {
                return (None, None);
            };
            let clause = map.governing(paragraph.mark).map(|own| &map.clauses[own]);
            (
                styles.heading_level(document.node(paragraph.mark), View::Final),
                clause.filter(|own| own.paragraph.mark == paragraph.mark),
            )
        };
        let (level, clause) = rank(first);
        let belongs = |block: &Block| match (rank(block), clause) {
            ((_, Some(inner)), Some(outer)) if inner.is_under(outer) => true,
            ((Some(inner), _), _) => level.is_some_and(|outer| outer < inner),
            ((None, Some(inner)), _) => level.is_some() && !inner.is_attachment(),
            ((None, None), _) => level.is_some() || clause.is_some(),
        };
        let next = |block: &Block| document.block_beside(block, Side::After);
        std::iter::successors(next(last), next)
            .take_while(belongs)
            .collect()
    }
}
