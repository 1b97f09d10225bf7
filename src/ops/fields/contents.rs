//! Tables of contents and of figures: which entries one should have, and writing them.

use std::collections::hash_map;
use std::ops::{Range, RangeInclusive};

use rustc_hash::{FxHashMap, FxHashSet};

use super::referents::Referents;
use crate::compose::captions::NO_ENTRIES;
use crate::compose::room::available_width;
use crate::document::alignment::Alignment;
use crate::document::blocks::Paragraph;
use crate::document::field::{Code, built_in_style, code_stretches, field_around, rewrite_code};
use crate::document::link::Link;
use crate::document::styles::{Style, StyleKind};
use crate::document::view::View;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::text::fields::{Field, fields};
use crate::text::outline::{Item, Outline, Story};
use crate::text::{OBJECT, PAGE_BREAK};
use crate::units::Unit;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

/// Room for each character of the longest number, in points.
const LABEL_CHARACTER: f32 = 6.0;

struct Entry {
    heading: Paragraph,
    level: u8,
    /// The name of its paragraph's style.
    style: String,
    label: Option<String>,
    text: String,
    /// The bytes of the text that are raised or lowered, and which of the two.
    scripts: Vec<(Range<usize>, Element)>,
    has_page: bool,
}

/// `1-3`; every level where the switch has no range.
fn levels(range: &str) -> RangeInclusive<u8> {
    let ends = range
        .split_once('-')
        .and_then(|(from, to)| Some(from.trim().parse().ok()?..=to.trim().parse().ok()?));
    ends.unwrap_or(1..=9)
}

/// The styles that the `\t` switch names, each with its level. The list's separator is that of the computer
/// where it was written.
fn listed_styles(table: &Field) -> Vec<(&str, u8)> {
    let list = table.code.switch('t').unwrap_or("");
    let words = list
        .split([',', ';'])
        .map(str::trim)
        .filter(|word| !word.is_empty());
    let (mut words, mut styles) = (words.peekable(), Vec::new());
    while let Some(name) = words.next() {
        let level = words.next_if(|next| next.parse::<u8>().is_ok());
        styles.push((
            name,
            level
                .and_then(|own| own.parse().ok())
                .unwrap_or(1)
                .clamp(1, 9),
        ));
    }
    styles
}

/// Whether the table seems to name a heading style in a language that is not known here. Its entries would be lost.
fn names_strange_heading(editor: &Editor, table: &Field) -> bool {
    let sheet = editor.document.style_sheet();
    listed_styles(table).into_iter().any(|(name, level)| {
        name.ends_with(&format!(" {level}"))
            && built_in_style(name).is_none()
            && sheet.named_in_code(name).is_none()
            && !table
                .code
                .switch('o')
                .is_some_and(|range| levels(range).contains(&level))
    })
}

/// What an entry shows of its heading.
fn words(
    editor: &Editor,
    styles: &Styles,
    heading: &Paragraph,
) -> (String, Vec<(Range<usize>, Element)>) {
    let (mut text, mut scripts, mark) = (String::new(), Vec::new(), editor.node(heading.mark));
    heading.walk(&editor.document, View::Final, |inline| {
        if inline
            .run
            .is_some_and(|run| styles.run(run, mark, View::Final).hidden)
        {
            return;
        }
        let (start, mut own) = (text.len(), String::new());
        inline.push_text(&mut own);
        let own = own
            .replace([OBJECT, PAGE_BREAK], "")
            .replace(['\n', '\t'], " ");
        text += if start == 0 { own.trim_start() } else { &own };
        let script = inline
            .run
            .and_then(|run| run.find(&["w:rPr", "w:vertAlign"]));
        let end = start + text[start..].trim_end().len();
        scripts.extend(
            script
                .filter(|_| start < end)
                .map(|own| (start..end, own.to_element())),
        );
    });
    text.truncate(text.trim_end().len());
    (text, scripts)
}

/// The label and the words of an entry. As in Word, they have the font that the heading was given directly.
fn wording(editor: &mut Editor, entry: &Entry) -> Result<Vec<Element>> {
    let font = editor
        .prevailing_format(&entry.heading)
        .child("w:rFonts")
        .cloned();
    let plain = Element::new("w:rPr").with_children(font);
    let mut lead = entry
        .label
        .as_ref()
        .map_or(String::new(), |label| format!("{label}\t"));
    let (mut runs, mut from) = (Vec::new(), 0);
    for (bytes, script) in &entry.scripts {
        let before = std::mem::take(&mut lead) + &entry.text[from..bytes.start];
        runs.extend(editor.runs(&[Span::plain(before)], &plain)?);
        let look = plain.clone().with_child(script.clone());
        runs.extend(editor.runs(&[Span::plain(&entry.text[bytes.clone()])], &look)?);
        from = bytes.end;
    }
    runs.extend(editor.runs(&[Span::plain(lead + &entry.text[from..])], &plain)?);
    Ok(runs)
}

fn entries(editor: &Editor, referents: &Referents, table: &Field, all: &[Field]) -> Vec<Entry> {
    let (document, styles) = (&editor.document, Styles::new(&editor.document));
    let hosts = |fields: &mut dyn Iterator<Item = &Field>| -> FxHashSet<NodeId> {
        let nodes = fields.flat_map(|field| field.result.iter().flatten().chain([&field.start]));
        nodes
            .filter_map(|node| referents.mark_of(document.node(*node).host()?.id()))
            .collect()
    };
    let sequence = table.code.switch('c');
    let captions = hosts(
        &mut all
            .iter()
            .filter(|field| field.code.name == "SEQ" && Some(field.code.subject()) == sequence),
    );
    let listings = hosts(&mut all.iter().filter(|field| field.code.name == "TOC"));
    let sheet = document.style_sheet();
    let named: FxHashMap<NodeId, u8> = listed_styles(table)
        .into_iter()
        .rev()
        .filter_map(|(name, level)| Some((sheet.named_in_code(name)?.0.id(), level)))
        .collect();
    let outlined = table
        .code
        .switch('o')
        .or((table.code.switch('t').or(sequence).is_none()).then_some(""))
        .map(levels);
    let level_of = |mark: Node| {
        if sequence.is_some() {
            return captions.contains(&mark.id()).then_some(1);
        }
        let style = styles.style_of(mark, View::Final);
        let listed = style.and_then(|style| named.get(&style)).copied();
        let is_built_in =
            style.is_some_and(|style| Style(document.node(style)).built_in_heading().is_some());
        let counts = |level: &u8| {
            (is_built_in || table.code.switch('u').is_some())
                && outlined.as_ref().is_some_and(|range| range.contains(level))
        };
        listed.or(styles.heading_level(mark, View::Final).filter(counts))
    };
    let outline = Outline::of(document, View::Final);
    let is_in_body = |position: usize| {
        outline
            .lineage(position)
            .any(|entry| matches!(entry.item, Item::Story(Story::Body, _)))
    };
    // In a volume, the table's styles are copies with names such as "toc 1 (2)".
    let copy = editor.host_of(table).and_then(|own| {
        let name = Style(document.node(styles.style_of(own, View::Final)?)).name();
        Some(
            &name[name
                .find(" (")
                .filter(|_| name.to_lowercase().starts_with("toc "))?..],
        )
    });
    let style_at = |level: u8| {
        let own = copy.map(|ending| format!("toc {level}{ending}"));
        let own = own.filter(|name| sheet.find(StyleKind::Paragraph, name).is_some());
        own.unwrap_or_else(|| format!("toc {level}"))
    };
    let entry = |(position, heading): (usize, &Paragraph)| {
        let level = level_of(document.node(heading.mark))
            .filter(|_| is_in_body(position) && !listings.contains(&heading.mark))?;
        let (text, scripts) = words(editor, &styles, heading);
        let label = referents
            .labels
            .get(heading.mark)
            .filter(|label| !label.is_bullet)
            .map(|label| label.text.trim().to_owned());
        (!text.is_empty()).then(|| Entry {
            heading: heading.clone(),
            level,
            style: sequence.map_or_else(|| style_at(level), |_| "table of figures".into()),
            label: label.filter(|label| !label.is_empty()),
            text,
            scripts,
            has_page: !table
                .code
                .switch('n')
                .is_some_and(|range| levels(range).contains(&level)),
        })
    };
    let bounds = table
        .code
        .switch('b')
        .and_then(|name| referents.bookmark(name));
    let [first, last] = [0, 1].map(|end| bounds.and_then(|own| referents.mark_of(own[end].0)));
    let mut is_past = false;
    let within = outline
        .paragraphs()
        .skip_while(|(_, own)| first.is_some_and(|first| first != own.mark))
        .take_while(|(_, own)| !std::mem::replace(&mut is_past, Some(own.mark) == last));
    // A bookmark can start at the very end of one paragraph, and end at the very start of another.
    let is_covered = |(_, own): &(usize, &Paragraph)| {
        let length = || own.summary(document).haystack.text.len();
        bounds.is_none_or(|[start, end]| {
            !(Some(own.mark) == first && start.1 >= length()
                || Some(own.mark) == last && end.1 == 0)
        })
    };
    within.filter(is_covered).filter_map(entry).collect()
}

/// Whether the table lists just these entries, whatever its page numbers.
fn is_current(
    editor: &Editor,
    referents: &Referents,
    table: &Field,
    all: &[Field],
    entries: &[Entry],
) -> bool {
    let inside: FxHashSet<&NodeId> = table.parts.iter().collect();
    let mut pages = all
        .iter()
        .filter(|field| field.code.name == "PAGEREF" && inside.contains(&field.start));
    let mut wanted = String::from(if entries.is_empty() { NO_ENTRIES } else { "" });
    for entry in entries {
        wanted.extend([entry.label.as_deref().unwrap_or(""), &entry.text]);
        if entry.has_page {
            let leads_there = |page: &&Field| {
                let target = referents
                    .bookmark(page.code.subject())
                    .and_then(|[(start, _), _]| referents.mark_of(start));
                target == Some(entry.heading.mark)
                    && editor
                        .host_of(page)
                        .is_some_and(|host| editor.has_style_named(host, &[&entry.style]))
            };
            let Some(page) = pages.next().filter(leads_there) else {
                return false;
            };
            wanted += &page.text;
        }
    }
    let letters = |text: &str| text.replace(char::is_whitespace, "");
    letters(&wanted) == letters(&table.text)
}

/// For a document that is to be bound with others, at `position`: its tables go on listing only its own headings.
/// One that lists nothing is for the whole volume.
pub fn confine_contents(editor: &mut Editor, position: usize) {
    let all = fields(&editor.document);
    // Captions count on through the volume, and so do the lists of them.
    let is_free = |code: &Code| code.name == "TOC" && !code.has('b') && !code.has('c');
    let referents = Referents::of(&editor.document);
    let mut tables = all.iter().filter(|own| is_free(&own.code));
    let Some(first) =
        tables.find_map(|own| entries(editor, &referents, own, &all).into_iter().next())
    else {
        return;
    };
    let (name, body) = (format!("_Contents{position}"), editor.document.body());
    // Word replaces all that is in a table's result, bookmarks too.
    let starts_table = |own: &Node| all.iter().any(|field| editor.host_of(field) == Some(*own));
    let start = body.first_paragraph().filter(|own| !starts_table(own));
    let paragraphs = body
        .descendants_where(|own| !own.is("w:p"))
        .filter(|own| own.is("w:p"));
    let Some(last) = paragraphs
        .last()
        .filter(|_| editor.document.bookmark(&name).is_none())
    else {
        return;
    };
    let ends = [start.map_or(first.heading.mark, Node::id), last.id()];
    editor.add_bookmark_around(&name, ends);
    for stretch in code_stretches(&editor.document.package) {
        if is_free(&Code::parse(&stretch.text)) {
            let code = format!("{} \\b {name} ", stretch.text.trim_end());
            rewrite_code(&mut editor.document.package, &stretch, &code);
        }
    }
}

/// Returns whether it had to be written again.
pub fn rebuild(editor: &mut Editor, table: &Field, all: &[Field]) -> Result<bool> {
    let has = |switch: char| table.code.has(switch);
    let has_marked_entries =
        (has('f') || has('l')) && all.iter().any(|field| field.code.name == "TC");
    if has_marked_entries
        || names_strange_heading(editor, table)
        || ['a', 'd', 's', 'p'].into_iter().any(has)
        || table
            .code
            .switch('b')
            .is_some_and(|name| editor.document.bookmark(name).is_none())
    {
        editor.warnings.add(
            Warn::ContentsNotRebuilt,
            format!(
                "Only the page numbers of {{{}}} were updated. Update its entries in Word.",
                table.source.trim()
            ),
        );
        return Ok(false);
    }
    let referents = Referents::of(&editor.document);
    let entries = entries(editor, &referents, table, all);
    if is_current(editor, &referents, table, all, &entries) {
        return Ok(false);
    }
    let mut known: Vec<_> = referents
        .bookmarks
        .values()
        .filter(|target| target.name.starts_with("_Toc"))
        .collect();
    known.sort_by_key(|target| target.name);
    let known: FxHashMap<NodeId, String> = known
        .into_iter()
        .filter_map(|target| Some((referents.mark_of(target.ends[0].0)?, target.name.to_owned())))
        .collect();
    let taken: FxHashSet<String> = editor
        .document
        .bookmarks()
        .map(|bookmark| bookmark.name.to_lowercase())
        .collect();
    let mut unused = (100_000_001..)
        .map(|number| format!("_Toc{number}"))
        .filter(|name| !taken.contains(&name.to_lowercase()));

    let (plain, mut paragraphs) = (Element::new("w:rPr"), Vec::new());
    let mut formats = FxHashMap::default();
    for entry in &entries {
        let bookmark = known.get(&entry.heading.mark).cloned().unwrap_or_else(|| {
            let (name, text) = (
                unused.next().unwrap_or_default(),
                entry.heading.text(&editor.document, View::Final),
            );
            let start = text.len() - text.trim_start_matches(PAGE_BREAK).len();
            editor.add_bookmark(
                &name,
                [start, text.len()].map(|offset| (entry.heading.clone(), offset)),
            );
            name
        });
        let mut content = wording(editor, entry)?;
        if entry.has_page {
            let page = Span::field(format!(" PAGEREF {bookmark} \\h "), "1");
            content.extend(editor.runs(&[Span::plain("\t"), page], &plain)?);
        }
        if has('h') {
            // Word can track a link whole only as a field.
            let (head, end) = field_around(&Link::to_bookmark(&bookmark).code(), &plain);
            content = head.into_iter().chain(content).chain([end]).collect();
        }
        let key = (entry.level, entry.label.is_some());
        if let hash_map::Entry::Vacant(unknown) = formats.entry(key) {
            unknown.insert(format(editor, table, entry, &entries)?);
        }
        paragraphs.push(
            Element::new("w:p")
                .with_child(formats[&key].clone())
                .with_children(content),
        );
    }
    if paragraphs.is_empty() {
        paragraphs.push(
            Element::new("w:p")
                .with_child(Element::new("w:pPr"))
                .with_children(editor.runs(&[Span::plain(NO_ENTRIES)], &plain)?),
        );
    }
    let (head, end) = field_around(&table.source, &plain);
    paragraphs[0].children.splice(1..1, head);
    paragraphs
        .last_mut()
        .into_iter()
        .for_each(|last| last.children.push(end.clone()));
    editor.replace_field(table, &paragraphs)?;
    Ok(true)
}

/// What leads to the page numbers in the table as it is.
fn leader<'e>(editor: &'e Editor, table: &Field) -> &'e str {
    let hosts = table
        .result
        .iter()
        .flatten()
        .filter_map(|own| editor.node(*own).host());
    let mut stops = hosts.filter_map(|own| own.find(&["w:pPr", "w:tabs"])?.last_child());
    stops
        .find(|own| matches!(own.val(), Some("right" | "end")))
        .map_or("dot", |own| own.attribute("w:leader").unwrap_or("none"))
}

/// The style for an entry, with the tab stops that it lacks.
fn format(editor: &mut Editor, table: &Field, entry: &Entry, entries: &[Entry]) -> Result<Element> {
    let mut properties = Element::new("w:pPr").with_child(Element::valued(
        "w:pStyle",
        editor.style_id(&entry.style, StyleKind::Paragraph)?,
    ));
    let sample = editor.build(
        table.start,
        &Element::new("w:p").with_child(properties.clone()),
    );
    let inherited = Styles::new(&editor.document).paragraph(editor.node(sample), View::Final);
    let has_stop = |alignment| {
        inherited
            .tabs
            .iter()
            .any(|stop| stop.alignment == alignment)
    };
    let stop = |kind: &str, points: f32| {
        Element::valued("w:tab", kind).with("w:pos", Unit::Twip.count(points))
    };
    let mut stops = Element::new("w:tabs");
    if entry.label.is_some() && !has_stop(Alignment::Left) && inherited.indent_first_line >= 0.0 {
        let alike = entries
            .iter()
            .filter(|other| other.level == entry.level)
            .filter_map(|other| other.label.as_ref());
        let longest = alike.map(|label| label.chars().count()).max().unwrap_or(0);
        stops.children.push(stop(
            "left",
            inherited.indent_left
                + inherited.indent_first_line
                + LABEL_CHARACTER * (longest + 2) as f32,
        ));
    }
    if !has_stop(Alignment::Right) {
        stops.children.push(
            stop("right", available_width(editor, table.start))
                .with("w:leader", leader(editor, table)),
        );
    }
    properties
        .children
        .extend((!stops.children.is_empty()).then_some(stops));
    Ok(properties)
}
