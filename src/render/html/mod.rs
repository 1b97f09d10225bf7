//! One self-contained HTML file. It has no script, and fetches nothing.

mod css;
mod figures;
mod inline;
mod markup;
mod math;
mod table;
mod tabs;

use super::{Options, Rendered};
use crate::content::tree::{Block, Blocks, List, Passage};
use crate::content::{ContentReader, Piece, byline};
use crate::document::section::Page;
use crate::document::{Document, PartKind};
use crate::error::Result;
use crate::fonts::Library;
use crate::layout::Easel;
use crate::xml::{Node, NodeId};
use css::{Number, Rule};
use markup::Markup;

const HEAD: &str = "<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
    <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>";

pub fn html(document: &Document, options: &Options, fonts: &Library) -> Result<Rendered> {
    let reader = ContentReader::new(document, options.view);
    let page = reader
        .sections
        .iter()
        .map(|section| Page::of(options.view.resolve(*section)))
        .max_by(|one, other| one.text_width().total_cmp(&other.text_width()))
        .unwrap_or(Page::of(None));
    let mut writer = Writer {
        reader,
        fonts,
        easel: None,
        out: Markup::default(),
        width: page.text_width(),
        image_bytes: 0,
    };
    writer.body();
    let mut file = Markup::default();
    file.raw(HEAD);
    file.text(&options.title(document));
    file.raw(concat!("</title>\n<style>\n", include_str!("base.css")));
    file.html
        .extend([&page_rules(page), &writer.out.classes.sheet].map(String::as_str));
    file.raw("</style>\n</head>\n<body>\n");
    writer.out.html.insert_str(0, &file.html);
    writer.out.raw("</body>\n</html>\n");
    Ok(Rendered {
        files: Vec::new(),
        bytes: writer.out.html.into_bytes(),
        pages: None,
        warnings: writer.reader.warnings,
    })
}

fn page_rules(page: Page) -> String {
    let [width, height, top, right, bottom, left] = [
        page.width,
        page.height,
        page.top,
        page.right,
        page.bottom,
        page.left,
    ]
    .map(Number);
    let margins = format!("{top}pt {right}pt {bottom}pt {left}pt");
    format!(
        "body{{max-width:{width}pt;padding:{margins}}}\n@page{{size:{width}pt {height}pt;margin:{margins}}}\n"
    )
}

struct Writer<'a> {
    reader: ContentReader<'a>,
    /// For the labels of charts.
    fonts: &'a Library,
    /// It is set up for the first picture.
    easel: Option<Easel<'a>>,
    out: Markup,
    /// Of the text that is being written, in points.
    width: f32,
    /// Embedded so far.
    image_bytes: usize,
}

fn note_id(prefix: &str, note: NodeId) -> String {
    format!("{prefix}-{}-{}", note.tree.0, note.index)
}

impl<'a> Writer<'a> {
    fn body(&mut self) {
        self.page_stories(PartKind::Header, "header");
        self.out.raw("<main>\n");
        let mut body = Blocks::of(&self.reader, self.reader.document.body());
        while let Some(block) = body.next(&mut self.reader) {
            self.block(&block);
        }
        self.out.raw("</main>\n");
        self.notes();
        self.page_stories(PartKind::Footer, "footer");
        for thread in self.reader.remaining_threads() {
            self.thread(thread);
        }
    }

    fn page_stories(&mut self, kind: PartKind, tag: &'static str) {
        for story in self.reader.page_stories(kind) {
            self.out.open(tag, &[]);
            self.story(story);
            self.out.close(tag);
        }
    }

    fn notes(&mut self) {
        let mut next = self.reader.next_note();
        while let Some(first) = next {
            self.out.raw("<section class=\"notes\">\n");
            while let Some(note) = next.filter(|note| note.name() == first.name()) {
                self.out.open(
                    "div",
                    &[("id", &note_id("note", note.id())), ("role", "note")],
                );
                self.story(note);
                self.out.raw("</div>\n");
                next = self.reader.next_note();
            }
            self.out.raw("</section>\n");
        }
    }

    fn thread(&mut self, thread: usize) {
        let comments = self.reader.thread(thread);
        let resolved = comments.first().is_some_and(|(root, _)| root.is_resolved());
        self.out.open(
            "aside",
            &[(
                "class",
                if resolved {
                    "thread resolved"
                } else {
                    "thread"
                },
            )],
        );
        for (index, (comment, color)) in comments.into_iter().enumerate() {
            self.out.raw("<div class=\"comment\">");
            self.out
                .open_styled("div", "byline", Rule::author(color), &[]);
            self.out.text(&byline(comment.author(), comment.date()));
            self.out.raw(if resolved && index == 0 {
                " (resolved)</div>\n"
            } else {
                "</div>\n"
            });
            self.story(comment.node);
            self.out.raw("</div>");
        }
        self.out.raw("</aside>\n");
    }

    fn story(&mut self, container: Node<'a>) {
        let blocks = self.reader.story(container);
        self.blocks(&blocks);
    }

    fn blocks(&mut self, blocks: &[Block<'a>]) {
        blocks.iter().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block<'a>) {
        match block {
            Block::Paragraph(passage) => self.passage(passage),
            Block::List(list) => self.list(list),
            Block::Table(table) => self.table(table),
        }
    }

    fn list(&mut self, list: &List<'a>) {
        let tag = if list.kind.is_bullet { "ul" } else { "ol" };
        self.out.open(tag, &[]);
        for item in &list.items {
            self.out.open("li", &[]);
            self.passage(&item.passage);
            item.lists.iter().for_each(|inner| self.list(inner));
            self.out.close("li");
        }
        self.out.close(tag);
    }

    fn passage(&mut self, Passage { content, boxes, .. }: &Passage<'a>) {
        let is_break = |piece: &Piece| matches!(piece, Piece::PageBreak);
        let first_break = content.spans.iter().position(|span| is_break(&span.piece));
        let leads = first_break.is_some_and(|end| {
            content.spans[..end]
                .iter()
                .all(|span| span.piece.text().is_empty())
        });
        if leads {
            self.out.raw("<hr>\n");
        }
        self.paragraph(content);
        if content.ends_page || first_break.is_some() && !leads {
            self.out.raw("<hr>\n");
        }
        for text_box in boxes {
            self.out.raw("<div class=\"textbox\">\n");
            self.blocks(text_box);
            self.out.raw("</div>\n");
        }
        for &(thread, _) in &content.threads {
            self.thread(thread);
        }
    }
}

#[cfg(test)]
mod tests;
