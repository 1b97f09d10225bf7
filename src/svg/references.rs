//! Whether an SVG file can be handed on as it is, to programs that would follow its references.

use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

/// These run, or show what is not a drawing.
const ACTIVE: [&str; 6] = [
    "script",
    "foreignObject",
    "iframe",
    "set",
    "animate",
    "handler",
];

/// An escape can spell any of the rest.
fn is_closed_style(text: &str) -> bool {
    static OUTWARD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)\\|@import|image-set|url\([\s"']*[^\s"'#]"#)
            .expect("it is a valid pattern")
    });
    !OUTWARD.is_match(text)
}

fn is_closed(node: Node) -> bool {
    let is_inward = |address: &str| {
        let starts = ["#", "data:image/png", "data:image/jpeg", "data:image/gif"];
        starts.iter().any(|start| address.starts_with(start))
    };
    let has_closed_attributes = node.attributes().all(|attribute| match attribute.name() {
        "href" | "src" | "base" => is_inward(attribute.value()),
        name => !name.starts_with("on") && is_closed_style(attribute.value()),
    });
    let sheet = node
        .children()
        .filter(|_| node.tag_name().name() == "style");
    let sheet: String = sheet
        .filter(Node::is_text)
        .filter_map(|it| it.text())
        .collect();
    has_closed_attributes
        && !node.is_pi()
        && !ACTIVE.contains(&node.tag_name().name())
        && is_closed_style(&sheet)
}

pub fn is_self_contained(xml: &Document) -> bool {
    let prolog = &xml.input_text()[..xml.root_element().range().start];
    // Word shows nothing for a root outside SVG's namespace.
    xml.root_element().tag_name().namespace().is_some()
        && !prolog.contains("<!DOCTYPE")
        && xml.descendants().all(is_closed)
}
