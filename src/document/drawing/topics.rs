//! What a diagram says: the outline that its author typed, and the kind of picture that was chosen for it.

use rustc_hash::FxHashMap;

use super::Figure;
use crate::document::Document;
use crate::xml::Node;

/// More than this would be too small to read.
const MOST_TOPICS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Arrangement {
    List,
    Process,
    Cycle,
    Hierarchy,
}

pub struct Topic {
    /// From 0.
    pub depth: usize,
    pub paragraphs: Vec<String>,
}

fn named<'a>(root: Node<'a>, name: &'static str) -> impl Iterator<Item = Node<'a>> {
    root.descendants()
        .filter(move |node| node.local_name() == name)
}

fn paragraphs(point: Node) -> Vec<String> {
    let text = |paragraph: Node| {
        let pieces = paragraph
            .descendants()
            .filter_map(|node| match node.name() {
                "a:t" => Some(node.text()),
                "a:br" => Some(" "),
                _ => None,
            });
        pieces.collect::<String>()
    };
    let all = point.descendants().filter(|node| node.is("a:p")).map(text);
    all.filter(|text| !text.trim().is_empty()).collect()
}

impl Figure<'_> {
    /// Each topic comes before those under it. `None` if a diagram has none, or too many.
    pub fn topics(self, document: &Document) -> Option<(Arrangement, Vec<Topic>)> {
        let data = document.package.parse(&self.part(document)?).ok()??;
        let points: FxHashMap<&str, Node> = named(data.root(), "pt")
            .filter_map(|point| Some((point.attribute("modelId")?, point)))
            .collect();
        let mut links: Vec<Node> = named(data.root(), "cxn")
            .filter(|link| matches!(link.attribute("type"), None | Some("parOf")))
            .collect();
        links.sort_by_key(|link| std::cmp::Reverse(link.number("srcOrd")));
        let under = |parent: Node, depth: usize| -> Vec<(Node, usize)> {
            let own = links
                .iter()
                .filter(|link| link.attribute("srcId") == parent.attribute("modelId"));
            own.filter_map(|link| Some((*points.get(link.attribute("destId")?)?, depth)))
                .collect()
        };
        let top = named(data.root(), "pt").find(|point| point.attribute("type") == Some("doc"))?;
        let (mut topics, mut waiting) = (Vec::new(), under(top, 0));
        while let Some((point, depth)) = waiting.pop() {
            if topics.len() == MOST_TOPICS {
                return None;
            }
            topics.push(Topic {
                depth,
                paragraphs: paragraphs(point),
            });
            waiting.extend(under(point, depth + 1));
        }
        let arrangement = match named(top, "prSet").find_map(|own| own.attribute("loCatId")) {
            Some("process") => Arrangement::Process,
            Some("cycle") => Arrangement::Cycle,
            Some("hierarchy") => Arrangement::Hierarchy,
            _ => Arrangement::List,
        };
        (!topics.is_empty()).then_some((arrangement, topics))
    }
}
