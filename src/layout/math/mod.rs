//! Equations, as one line of text.

use super::host::{Host, Inset};
use crate::resolve::format::RunFormat;
use crate::xml::Node;

pub fn equation<'a>(
    host: &mut impl Host<'a>,
    math: Node<'a>,
    format: &RunFormat,
    _is_display: bool,
) -> Inset {
    let text: String = math
        .descendants()
        .filter(|node| node.is("m:t"))
        .map(Node::text)
        .collect();
    host.text(&text, format)
}
