//! An equation as one line of readable text, such as `x=(-b±√(b^2-4ac))/(2a)`.

use crate::document::view::{Pending, View};
use crate::xml::Node;

pub fn linear(node: Node, view: View) -> String {
    if view == View::Markup {
        let [old, new] = [View::Original, View::Final].map(|view| linear(node, view));
        return if old == new || old.is_empty() || new.is_empty() {
            old.max(new)
        } else {
            format!("{{--{old}--}}{{++{new}++}}")
        };
    }
    let part = |name: &str| {
        node.child(name)
            .map(|part| linear(part, view))
            .unwrap_or_default()
    };
    let each = |name: &str, separator: &str| {
        let parts = node.children_named(name).map(|part| linear(part, view));
        parts.collect::<Vec<_>>().join(separator)
    };
    let sign = |name: &str, usual: &'static str| {
        let properties = node
            .first_child()
            .filter(|first| first.name().ends_with("Pr"));
        let own = properties.and_then(|properties| properties.child(name)?.attribute("m:val"));
        own.unwrap_or(usual).to_owned()
    };
    let script = |mark: &str, name: &str| match part(name) {
        text if text.is_empty() => text,
        text => format!("{mark}{}", grouped(text)),
    };
    let scripts = || script("_", "m:sub") + &script("^", "m:sup");
    match node.name() {
        "m:t" | "w:t" | "w:delText" => node.text().into(),
        "m:f" => format!("{}/{}", grouped(part("m:num")), grouped(part("m:den"))),
        "m:sSub" | "m:sSup" | "m:sSubSup" => part("m:e") + &scripts(),
        "m:sPre" => scripts() + &part("m:e"),
        "m:rad" => format!("{}√{}", script("^", "m:deg"), grouped(part("m:e"))),
        "m:nary" => format!("{}{} {}", sign("m:chr", "∫"), scripts(), part("m:e")),
        "m:d" => {
            sign("m:begChr", "(") + &each("m:e", &sign("m:sepChr", "|")) + &sign("m:endChr", ")")
        }
        "m:func" => format!("{} {}", part("m:fName"), part("m:e")),
        "m:limLow" => part("m:e") + &script("_", "m:lim"),
        "m:limUpp" => part("m:e") + &script("^", "m:lim"),
        "m:acc" => part("m:e") + &sign("m:chr", "\u{302}"),
        "m:m" => each("m:mr", "; "),
        "m:mr" => each("m:e", ", "),
        "m:eqArr" => each("m:e", "; "),
        _ if !view.shows(Pending::default().and(node)) => String::new(),
        _ => node.children().map(|child| linear(child, view)).collect(),
    }
}

fn grouped(text: String) -> String {
    if text.chars().count() <= 1 || text.chars().all(|character| character.is_ascii_digit()) {
        text
    } else {
        format!("({text})")
    }
}
