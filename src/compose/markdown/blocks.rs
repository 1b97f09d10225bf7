//! Blocks of Markdown in the document's own styles.

use pulldown_cmark::Alignment;
use rustc_hash::FxHashMap;

use super::inline::Context;
use crate::compose::captions::{Sequence, caption};
use crate::compose::look::Look;
use crate::compose::peers;
use crate::compose::tables::TableShape;
use crate::document::numbering::{LEVELS, list_place};
use crate::document::styles::StyleKind;
use crate::document::view::View;
use crate::edit::definitions::numbering::{Definition, ListType};
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::markdown::{Atom, Block, CODE_BLOCK_STYLES, Holder, Piece, extent, fragment, text_of};
use crate::resolve::styles::Styles;
use crate::text::outline::Outline;
use crate::warning::Warn;
use crate::xml::Element;

/// In twips.
const LIST_INDENT: usize = 720;

struct List {
    kind: ListType,
    id: i64,
    /// The next paragraph starts an item.
    starts_item: bool,
}

pub struct Writer<'w, 'm> {
    editor: &'w mut Editor,
    /// Of ordinary text.
    look: Look,
    /// What that becomes under a heading, where it no longer goes on from its neighbour.
    chapter_look: Option<Look>,
    context: Context<'m>,
    blocks: Vec<Element>,
    quotes: usize,
    lists: Vec<List>,
    bullets: Option<i64>,
    /// The document's own list that new bullets are to look like.
    model: Option<i64>,
}

/// How many levels the deepest list has.
fn list_depth(blocks: &[Block]) -> u8 {
    let depths = blocks.iter().scan(0_usize, |depth, block| {
        *depth += usize::from(matches!(block, Block::ListStart(_)));
        *depth -= usize::from(matches!(block, Block::ListEnd));
        Some(*depth)
    });
    depths.max().unwrap_or(0).min(LEVELS) as u8
}

/// Points each link to a heading's `#fragment` at a bookmark. Returns their names, by the position of each heading.
fn link_headings(editor: &mut Editor, blocks: &mut [Block]) -> FxHashMap<usize, String> {
    let (mut headings, mut names) = (FxHashMap::default(), FxHashMap::default());
    for (index, block) in blocks.iter().enumerate() {
        if let Block::Heading(_, words) = block {
            headings.entry(fragment(&text_of(words))).or_insert(index);
        }
    }
    for piece in blocks.iter_mut().flat_map(Block::lines_mut).flatten() {
        let Atom::Open(Holder::Link(url)) = &mut piece.atom else {
            continue;
        };
        let wanted = percent_encoding::percent_decode_str(url)
            .decode_utf8_lossy()
            .to_lowercase();
        let is_unknown = |name: &str| {
            !name.is_empty() && name != "_top" && editor.document.bookmark(name).is_none()
        };
        if let Some(heading) = headings.get(&wanted) {
            let name = names
                .entry(*heading)
                .or_insert_with(|| editor.unused_bookmark_name());
            *url = format!("#{name}");
        } else if url.strip_prefix('#').is_some_and(is_unknown) {
            let name = editor.unused_bookmark_name();
            *url = format!("#{name}");
            editor.deferred.heading_links.push((wanted, name));
        }
    }
    names
}

/// Puts the bookmarks of the other such links on the document's headings, once all of them are there.
pub fn complete_links(editor: &mut Editor) {
    let links = std::mem::take(&mut editor.deferred.heading_links);
    if links.is_empty() {
        return;
    }
    let (outline, styles) = (
        Outline::of(&editor.document, View::Final),
        Styles::new(&editor.document),
    );
    let mut headings = FxHashMap::default();
    for (_, own) in outline.paragraphs() {
        if styles
            .heading_level(editor.node(own.mark), View::Final)
            .is_some()
        {
            let text = own.text(&editor.document, View::Final);
            headings.entry(fragment(&text)).or_insert(own.mark);
        }
    }
    drop(styles);
    for (wanted, name) in links {
        match headings.get(&wanted) {
            Some(heading) => editor.add_bookmark_around(&name, [*heading; 2]),
            None => editor.warnings.add(
                Warn::ReferenceBroken,
                format!("No heading or bookmark is `{wanted}`, so that link leads nowhere."),
            ),
        }
    }
}

/// A displayed equation is a paragraph of its own.
fn around_displays(mut words: &[Piece]) -> Vec<Vec<Piece>> {
    let mut paragraphs = vec![Vec::new()];
    while let Some(own) = words
        .split_off(..extent(words))
        .filter(|own| !own.is_empty())
    {
        match (&own[0].atom, paragraphs.last_mut()) {
            (
                Atom::Equation {
                    is_display: true, ..
                },
                _,
            ) => paragraphs.extend([own.to_vec(), Vec::new()]),
            (_, last) => last
                .into_iter()
                .for_each(|last| last.extend_from_slice(own)),
        }
    }
    if paragraphs.len() > 1 {
        for paragraph in &mut paragraphs {
            if let Some(Atom::Text(first)) = paragraph.first_mut().map(|own| &mut own.atom) {
                *first = first.trim_start().to_owned();
            }
            if let Some(Atom::Text(last)) = paragraph.last_mut().map(|own| &mut own.atom) {
                last.truncate(last.trim_end().len());
            }
        }
    }
    paragraphs
}

impl<'w, 'm> Writer<'w, 'm> {
    pub fn write(
        editor: &'w mut Editor,
        look: Look,
        context: Context<'m>,
        blocks: &[Block],
    ) -> Result<Vec<Element>> {
        let mut blocks = blocks.to_vec();
        let bookmarks = link_headings(editor, &mut blocks);
        let has_heading = blocks.iter().any(|own| matches!(own, Block::Heading(..)));
        let depth = Some(list_depth(&blocks)).filter(|own| *own > 0);
        let mut writer = Writer {
            model: depth.and_then(|depth| peers::bullets(editor, context.home, depth)),
            chapter_look: has_heading
                .then(|| peers::text_look(editor, context.home))
                .flatten(),
            editor,
            look,
            context,
            blocks: Vec::new(),
            quotes: 0,
            lists: Vec::new(),
            bullets: None,
        };
        for (index, block) in blocks.iter().enumerate() {
            writer.block(block, bookmarks.get(&index))?;
        }
        Ok(writer.blocks)
    }

    fn block(&mut self, block: &Block, bookmark: Option<&String>) -> Result<()> {
        match block {
            Block::Paragraph(words) => self.paragraphs(words)?,
            Block::Heading(level, words) => {
                let markers =
                    bookmark.map(|name| Span::of_markup(self.editor.bookmark_markers(name).into()));
                let spans = Vec::from_iter(
                    markers
                        .into_iter()
                        .chain(self.context.spans(self.editor, words)?),
                );
                let look = peers::heading_look(self.editor, *level, self.context.home);
                self.paragraph(Some((&format!("heading {level}"), look)), &spans)?;
                if let Some(look) = self.chapter_look.take() {
                    self.look = look;
                }
            }
            Block::Code(code) => self.paragraph(
                Some((CODE_BLOCK_STYLES[0], Look::default())),
                &[Span::plain(code)],
            )?,
            Block::Rule => {
                let line = Element::valued("w:bottom", "single")
                    .with("w:sz", 6)
                    .with("w:space", 1)
                    .with("w:color", "BFBFBF");
                let properties =
                    Element::new("w:pPr").with_child(Element::new("w:pBdr").with_child(line));
                self.blocks.push(Element::new("w:p").with_child(properties));
            }
            Block::Table(alignments, rows) => self.table(alignments, rows)?,
            Block::QuoteStart => self.quotes += 1,
            Block::QuoteEnd => self.quotes -= 1,
            Block::ListStart(first) => self.begin_list(*first)?,
            Block::Item => {
                self.end_item()?;
                self.lists
                    .last_mut()
                    .into_iter()
                    .for_each(|list| list.starts_item = true);
            }
            Block::ListEnd => {
                self.end_item()?;
                self.lists.pop();
            }
        }
        Ok(())
    }

    fn paragraphs(&mut self, words: &[Piece]) -> Result<()> {
        for own in around_displays(words) {
            let spans = self.context.spans(self.editor, &own)?;
            self.paragraph(None, &spans)?;
        }
        // The title of a picture that stands alone is its caption.
        if let [
            Piece {
                atom: Atom::Picture { title, .. },
                ..
            },
        ] = words
            && !title.trim().is_empty()
            && let Some(picture) = self.blocks.pop()
        {
            self.blocks
                .extend(caption(self.editor, Sequence::Figure, title, picture)?);
        }
        Ok(())
    }

    fn begin_list(&mut self, first: Option<u64>) -> Result<()> {
        self.end_item()?;
        let kind = if first.is_some() {
            ListType::Number
        } else {
            ListType::Bullet
        };
        let level = self.lists.len().min(LEVELS - 1) as u8;
        let inherited = self
            .lists
            .last()
            .filter(|outer| outer.kind == kind && first == Some(1))
            .map(|outer| outer.id);
        let id = match inherited.or(self.bullets.filter(|_| kind == ListType::Bullet)) {
            Some(id) => id,
            None => {
                let model = self.model.filter(|_| kind == ListType::Bullet);
                let definition = model.map_or(Definition::Standard(kind), Definition::Like);
                self.editor.add_list(definition, level)?
            }
        };
        match first {
            None => self.bullets = Some(id),
            Some(1) => {}
            Some(first) => self.editor.start_list_at(id, level, first),
        }
        self.lists.push(List {
            kind,
            id,
            starts_item: false,
        });
        Ok(())
    }

    fn is_item_empty(&self) -> bool {
        self.lists.last().is_some_and(|list| list.starts_item)
    }

    /// An item has a paragraph even if it has no words.
    fn end_item(&mut self) -> Result<()> {
        self.paragraph(None, &[])
    }

    /// `own` is the style and the look of a heading or of code.
    fn paragraph(&mut self, own: Option<(&str, Look)>, spans: &[Span]) -> Result<()> {
        if spans.iter().all(|span| span.text.is_empty()) && !self.is_item_empty() {
            return Ok(());
        }
        let (depth, list) = (self.lists.len().min(LEVELS), self.lists.last_mut());
        let (own_style, own_look) = own.unzip();
        let style = own_style
            .or((self.quotes > 0).then_some("Quote"))
            .or(list.as_ref().map(|_| "List Paragraph"));
        let is_bullet = list
            .as_ref()
            .is_some_and(|own| own.starts_item && own.kind == ListType::Bullet);
        let model = self
            .model
            .filter(|_| is_bullet && own_style.is_none() && self.quotes == 0);
        let peer = model
            .and_then(|id| peers::item_look(self.editor, self.context.home, id, (depth - 1) as u8));
        let mut look = match (peer, style) {
            (Some(look), _) => look,
            (None, Some(style)) => {
                let mut look = own_look.unwrap_or_else(|| self.look.typeface());
                let id = self.editor.style_id(style, StyleKind::Paragraph)?;
                look.paragraph.put(Element::valued("w:pStyle", id));
                look
            }
            (None, None) => self.look.clone(),
        };
        match list.map(|list| (list.id, std::mem::take(&mut list.starts_item))) {
            Some((id, true)) => look.paragraph.put(list_place(id, (depth - 1) as u8)),
            _ if depth > 0 || self.quotes > 1 => look.paragraph.put(
                Element::new("w:ind")
                    .with("w:left", LIST_INDENT * (depth + self.quotes).min(LEVELS)),
            ),
            _ => {}
        }
        self.blocks.push(look.paragraph(self.editor, spans)?);
        Ok(())
    }

    fn table(&mut self, alignments: &[Alignment], rows: &[Vec<Vec<Piece>>]) -> Result<()> {
        let [width, height] = self.context.room;
        let context = Context {
            room: [width / alignments.len() as f32, height],
            ..self.context
        };
        let mut spans = |cell: &Vec<Piece>| context.spans(self.editor, cell);
        let rows = rows
            .iter()
            .map(|row| row.iter().map(&mut spans).collect())
            .collect::<Result<Vec<_>>>()?;
        let alignment = |own: &Alignment| match own {
            Alignment::Center => Some(crate::document::alignment::Alignment::Center),
            Alignment::Right => Some(crate::document::alignment::Alignment::Right),
            Alignment::Left | Alignment::None => None,
        };
        let shape = TableShape {
            header: true,
            style: None,
            alignments: alignments.iter().map(alignment).collect(),
            room: width,
        };
        self.blocks
            .push(shape.element(self.editor, &self.look, rows)?);
        Ok(())
    }
}
