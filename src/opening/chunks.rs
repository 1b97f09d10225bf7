//! Reading the files that `altChunk` elements embed into the document.

use crate::compose::room::available_width;
use crate::document::chunk::{self, Host};
use crate::document::stand_ins::{StandIn, StandIns};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::definitions::numbering::{Definition, ListType};
use crate::edit::import::{Import, Origin};
use crate::edit::inline::pictures::NewPicture;
use crate::edit::{self, Editor};
use crate::error::{Code, Result};
use crate::limits::Limit;
use crate::package::Snapshot;
use crate::warning::Warn;
use crate::xml::{Element, Node, NodeId};

/// How deep Word files may embed each other.
const DEEPEST: usize = 4;

/// What the chunks of one file have cost so far. Any number of them can name one part, so the limits apply to the sum.
#[derive(Default)]
pub struct Effort {
    depth: usize,
    bytes: u64,
    nodes: u64,
}

pub fn read(editor: &mut Editor, stand_ins: &mut StandIns, effort: &mut Effort) {
    for holder in editor.document.chunks() {
        let stored = vec![(holder, editor.children(holder))];
        let link = editor
            .node(holder)
            .attribute("r:id")
            .and_then(|id| editor.document.package.relationship(holder.tree, id));
        let part = link.and_then(|link| link.part()).unwrap_or_default();
        match content(editor, holder, &part, effort, stand_ins) {
            Ok(is_complete) => {
                editor.document.name_stand_ins(holder, &part);
                stand_ins.all.push(StandIn { holder, stored, is_complete });
            }
            Err(error) => stand_ins.warnings.add(
                Warn::EmbeddedContent,
                format!(
                    "The text of the embedded file `{part}` is not read, searched, compared or shown: {}. Saving the document in Word merges it in.",
                    error.diagnostic.message
                ),
            ),
        }
    }
}

/// Puts the part's blocks in `holder`. Returns whether they have all that the part has.
fn content(
    editor: &mut Editor,
    holder: NodeId,
    part: &str,
    effort: &mut Effort,
    stand_ins: &mut StandIns,
) -> Result<bool> {
    let unreadable = |cause: &str| Code::InvalidDocument.error(cause, "");
    let (package, limits) = (&editor.document.package, editor.document.package.limits);
    limits.check(Limit::ZipTotalBytes, effort.bytes)?;
    limits.check(Limit::XmlNodes, effort.nodes)?;
    let bytes = package
        .bytes(part)?
        .ok_or_else(|| unreadable("it is missing"))?;
    let content_type = package.content_type(part).unwrap_or("").to_owned();
    effort.bytes += bytes.len() as u64;
    if !bytes.starts_with(b"PK") && !content_type.ends_with("/xml") {
        let elements = chunk::convert(
            &bytes,
            &content_type,
            &mut Surroundings { editor, holder },
            &limits,
        )?;
        for element in
            elements.ok_or_else(|| unreadable("it is not HTML, plain text or a Word document"))?
        {
            let block = editor.document.build(holder, &element);
            append(editor, block, holder, effort);
        }
        return Ok(true);
    }
    if effort.depth == DEEPEST {
        return Err(unreadable("it lies in too many other files"));
    }
    effort.depth += 1;
    let source = super::open_within(Snapshot::Bytes(bytes.into()), limits, effort);
    effort.depth -= 1;
    let source = source?;
    stand_ins.warnings.extend(source.blind_spots().clone());
    let accepted = edit::clean::accepted(&source, &editor.authorship)?;
    let has_more = source.may_contain("w:commentReference")
        || source.sections(View::Final).len() > 1
        || !source.blind_spots().is_empty();
    let mut import = Import::new(
        accepted.as_ref().unwrap_or(&source),
        &editor.document,
        Origin::Stranger,
        &[],
    );
    let children = Vec::from_iter(import.source.body().children());
    for block in editor.import_without_sections(&mut import, &children, holder)? {
        append(editor, block, holder, effort);
    }
    let is_complete = accepted.is_none() && !has_more;
    if is_complete {
        editor.import_anchors(&mut import, edit::import::Comments::All)?;
    } else {
        stand_ins.warnings.add(
            Warn::EmbeddedContent,
            format!("The embedded document `{part}` is shown without its tracked changes, comments or sections, and cannot be edited. Saving the document in Word merges it in."),
        );
    }
    Ok(is_complete)
}

fn append(editor: &mut Editor, block: NodeId, holder: NodeId, effort: &mut Effort) {
    // Word fuses tables that touch.
    let is_table = |node: Node| node.is("w:tbl");
    if is_table(editor.node(block)) && editor.node(holder).last_child().is_some_and(is_table) {
        let spacer = editor.document.build(holder, &Element::new("w:p"));
        append(editor, spacer, holder, effort);
    }
    effort.nodes += editor.node(block).descendants().count() as u64;
    editor.document.tree_of(block).insert(block, holder, None);
}

struct Surroundings<'e> {
    editor: &'e mut Editor,
    holder: NodeId,
}

impl Host for Surroundings<'_> {
    fn heading_style(&mut self, level: u8) -> Option<String> {
        self.editor
            .style_id(&format!("heading {level}"), StyleKind::Paragraph)
            .ok()
    }

    fn list(&mut self, is_ordered: bool, level: u8, start: i64) -> i64 {
        let kind = if is_ordered {
            ListType::Number
        } else {
            ListType::Bullet
        };
        let list = self
            .editor
            .add_list(Definition::Standard(kind), level)
            .unwrap_or(0);
        if start != 1 {
            self.editor.start_list_at(list, level, start.max(0) as u64);
        }
        list
    }

    fn picture(
        &mut self,
        bytes: Vec<u8>,
        description: &str,
        [width, height]: [Option<f32>; 2],
    ) -> Option<Element> {
        let room = [self.text_width(), height.unwrap_or(f32::MAX)];
        let picture = NewPicture {
            file: "",
            description,
            width,
            room,
        };
        self.editor
            .picture_run_of(bytes, &picture, self.holder)
            .ok()
    }

    fn text_width(&self) -> f32 {
        available_width(self.editor, self.holder)
    }
}
