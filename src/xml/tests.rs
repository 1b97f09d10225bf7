use super::*;
use crate::error::Code;
use crate::limits::Limits;

const W: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";

fn parse(xml: &str) -> Tree {
    Tree::parse(TreeId(0), xml.as_bytes(), &Limits::default()).unwrap()
}

fn id(tree: &Tree, name: &str) -> NodeId {
    tree.root().descendant(name).unwrap().id()
}

#[test]
fn an_edit_leaves_every_other_byte() {
    let source = "<?xml version='1.0'?>\n<a  x='>' >\n <!-- note --><b y = '1'></b>\n <c><![CDATA[<]]>&#65;</c><d/>\n</a >\n";
    let mut tree = parse(source);
    assert_eq!(tree.root().child("c").unwrap().text(), "<A");
    let new = tree.build(&Element::new("e").with("v", "\"&\n").with_text("R&D <5%>"));
    tree.insert(new, id(&tree, "d"), None);
    assert_eq!(
        tree.to_xml(),
        source.replace(
            "<d/>",
            "<d><e v=\"&quot;&amp;&#10;\">R&amp;D &lt;5%&gt;</e></d>"
        )
    );
}

#[test]
fn a_clone_does_not_see_later_edits() {
    let mut tree = parse("<a><b/></a>");
    let before = tree.clone();
    tree.detach(id(&tree, "b"));
    assert_eq!(
        (before.to_xml().as_str(), tree.to_xml().as_str()),
        ("<a><b/></a>", "<a/>")
    );
}

#[test]
fn new_markup_takes_the_files_prefix_and_declares_what_is_missing() {
    let mut tree = parse(&format!("<document xmlns='{W}'><body/></document>"));
    let new = tree.build(
        &Element::new("w:p")
            .with("w:rsidR", "1")
            .with("w14:paraId", "2"),
    );
    tree.insert(new, id(&tree, "w:body"), None);
    assert!(
        tree.to_xml()
            .contains("<p w:rsidR=\"1\" w14:paraId=\"2\"/>")
    );
    assert_eq!(
        parse(&tree.to_xml()).root().attribute("mc:Ignorable"),
        Some("w14")
    );
}

#[test]
fn a_moved_element_keeps_its_namespace() {
    let mut tree = parse("<a><b xmlns:x='urn:x'><x:c/></b><d/></a>");
    tree.insert(id(&tree, "{urn:x}c"), id(&tree, "d"), None);
    assert!(
        parse(&tree.to_xml())
            .root()
            .find(&["d", "{urn:x}c"])
            .is_some()
    );
}

#[test]
fn utf16_is_written_back_as_utf8() {
    let text = "\u{feff}<?xml version='1.0' encoding='UTF-16'?><a>é</a>";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let xml = Tree::parse(TreeId(0), &bytes, &Limits::default())
        .unwrap()
        .to_xml();
    assert!(xml.contains("UTF-8") && xml.ends_with("<a>é</a>"), "{xml}");
}

#[test]
fn hostile_shapes_are_refused() {
    let attributes: String = (0..300).map(|n| format!(" a{n}=''")).collect();
    for (xml, code) in [
        (
            "<a>".repeat(100_000) + &"</a>".repeat(100_000),
            Code::LimitExceeded,
        ),
        (format!("<a{attributes}/>"), Code::LimitExceeded),
        (
            "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>".into(),
            Code::InvalidDocument,
        ),
    ] {
        assert_eq!(
            Tree::parse(TreeId(0), xml.as_bytes(), &Limits::default())
                .err()
                .map(|error| error.code()),
            Some(code)
        );
    }
}

/// Everything that a reader of the tree can learn, and that writing it depends on.
fn described(tree: &Tree) -> Vec<String> {
    let describe = |node: Node| {
        let links = [
            node.parent(),
            node.first_child(),
            node.last_child(),
            node.previous(),
            node.next(),
        ];
        let Span {
            lead,
            start,
            tail,
            end,
        } = tree.slots[node.id().index].span;
        let attributes = Vec::from_iter(node.attributes());
        let links = links.map(|link| link.map(|own| own.id().index));
        format!(
            "{} {attributes:?} {:?} {links:?} {lead} {start} {tail} {end}",
            node.name(),
            node.text()
        )
    };
    tree.root().descendants().map(describe).collect()
}

#[test]
fn a_long_text_reads_in_pieces_as_it_does_whole() {
    const HONEST: [&str; 7] = [
        "<p a='1' b=\"&lt;>\"><r>é &amp; text</r></p>",
        "<p/>",
        "\r\n  ",
        "<t><p><r/></p> <p ></p ></t>",
        "<x:p xmlns:x='urn:x' x:a='2'><![CDATA[a]]></x:p>",
        "<!-- a note -->",
        "<?keep this?>words",
    ];
    const MISLEADING: [&str; 3] = [
        "<!-- </p> -->",
        "<p>a /></p>",
        "<p><![CDATA[</p><p><p>]]></p>",
    ];
    let (limits, mut rng) = (Limits::default(), fastrand::Rng::with_seed(1));
    for case in 0..8 {
        let mut body = String::new();
        while body.len() < 4 * pieces::PIECE {
            body += rng.choice(HONEST).unwrap();
            if case >= 4 && rng.u16(..3000) == 0 {
                body += rng.choice(MISLEADING).unwrap();
            }
        }
        let [before, after] =
            [case & 1, case & 2].map(|has| if has > 0 { "<other><p/></other>" } else { "" });
        let source = Rc::new(format!(
            "<?xml version='1.0'?>\n<d xmlns='{W}'>{before}<body\n>{body}</body>{after}</d>\n"
        ));
        let whole = fragment::Fragment::read(&source, &limits).unwrap();
        let whole = joiner::Joiner::new(TreeId(0), source.clone(), whole).tree;
        assert!(
            described(&parse(&source)) == described(&whole),
            "case {case}"
        );
        assert!(case >= 4 || pieces::parse(TreeId(0), &source, &limits).is_some());
    }
}
