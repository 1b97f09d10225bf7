//! One paragraph and its spans.

use crate::package::crop::Crop;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::css::{Number, Rule};
use super::tabs::{self, Tab};
use super::{Writer, note_id};
use crate::content::{
    Change, ChangeKind, Content, Destination, Look, Picture, Piece, Span, byline,
};
use crate::document::alignment::VerticalAlign;
use crate::package::picture::Encoded;
use crate::resolve::format::RunFormat;
use crate::warning::Warn;

/// A small file can show one large picture many times.
const MOST_IMAGE_BYTES: usize = 256 << 20;

impl<'a> Writer<'a> {
    pub(super) fn paragraph(&mut self, content: &Content<'a>) {
        let blank = content.is_blank();
        let tag = match content.heading.filter(|_| !blank) {
            Some(level) => ["h1", "h2", "h3", "h4", "h5", "h6"][usize::from(level.min(6)) - 1],
            None => "p",
        };
        let longest = content
            .spans
            .iter()
            .filter(|_| !blank)
            .max_by_key(|span| span.piece.text().len());
        let font = longest.map_or(&content.mark, |span| &span.look.format);
        let tabs = tabs::lay_out(content, self.width);
        let spread = tabs.iter().any(|tab| tab.width.is_none());
        let mut rule = if spread {
            // Each item of a flex box would get the first line's indent.
            let mut format = content.format.clone();
            format.indent_left += std::mem::take(&mut format.indent_first_line);
            Rule::paragraph(&format, font)
        } else {
            Rule::paragraph(&content.format, font)
        };
        let reformatted = content
            .change
            .filter(|change| change.kind == ChangeKind::Format);
        if let Some(change) = reformatted {
            rule.set(
                "box-shadow",
                format_args!("-4px 0 #fff,-6px 0 #{}", change.color),
            );
        }
        let attributes = [
            (
                "dir",
                if content.format.right_to_left {
                    "rtl"
                } else {
                    ""
                },
            ),
            ("title", &reformatted.map(describe).unwrap_or_default()),
        ];
        self.out
            .open_styled(tag, if spread { "spread" } else { "" }, rule, &attributes);
        let mut start = 0;
        for tab in &tabs {
            self.tabbed(&content.spans[start..=tab.index], tab, font);
            start = tab.index + 1;
        }
        self.out.raw(if spread { "<span>" } else { "" });
        self.spans(&content.spans[start..], font);
        self.paragraph_mark(content, blank);
        self.out.raw(if spread { "</span>" } else { "" });
        self.out.close(tag);
        self.out.raw("\n");
    }

    fn paragraph_mark(&mut self, content: &Content, blank: bool) {
        if let Some(change) = content.mark_to_show() {
            let tag = self.open_change(change);
            self.out.text("¶");
            self.out.close(tag);
        } else if blank
            || content
                .spans
                .last()
                .is_some_and(|span| matches!(span.piece, Piece::LineBreak))
        {
            self.out.raw("<br>");
        }
    }

    /// `spans` end with the tab.
    fn tabbed(&mut self, spans: &[Span<'a>], tab: &Tab, font: &RunFormat) {
        let Some((own, before)) = spans.split_last() else {
            return;
        };
        if let Some(width) = tab.width {
            let mut rule = Rule::default();
            rule.length("min-width", width);
            self.out.open_styled("span", "tabbed", rule, &[]);
        }
        self.out.raw("<span>");
        self.spans(before, font);
        self.out.raw("</span>");
        let mut rule = Rule::default();
        let underline = own.look.format.underline.as_ref().map(|_| '_');
        match tab.leader.or(underline) {
            Some('.' | '·') => rule.set("border-bottom", "1px dotted"),
            Some('-') => rule.set("border-bottom", "1px dashed"),
            Some(_) => rule.set("border-bottom", "1px solid"),
            None => {}
        }
        self.out.open_styled("span", "gap", rule, &[]);
        self.out.raw(if tab.width.is_some() {
            "\t</span></span>"
        } else {
            "\t</span>"
        });
    }

    fn spans(&mut self, spans: &[Span<'a>], font: &RunFormat) {
        for linked in spans.chunk_by(|one, next| one.look.link == next.look.link) {
            let link = linked[0].look.link.as_deref();
            match link {
                Some(Destination::Address(address)) => self
                    .out
                    .open("a", &[("href", address), ("rel", "noreferrer")]),
                Some(Destination::Bookmark(name)) => {
                    self.out.open("a", &[("href", &format!("#{name}"))])
                }
                None => {}
            }
            for alike in linked.chunk_by(|one, next| one.look == next.look) {
                let tags = self.open_look(&alike[0].look, font);
                alike.iter().for_each(|span| self.piece(span));
                tags.into_iter().rev().for_each(|tag| self.out.close(tag));
            }
            self.out.raw(if link.is_some() { "</a>" } else { "" });
        }
    }

    fn open_change(&mut self, change: Change) -> &'static str {
        let (tag, class, date) = match change.kind {
            ChangeKind::Insertion => ("ins", "", change.date),
            ChangeKind::Deletion => ("del", "", change.date),
            ChangeKind::Format => ("span", "reformatted", None),
        };
        let attributes = [
            ("title", &*describe(change)),
            ("data-author", change.author),
            ("datetime", date.unwrap_or("")),
        ];
        self.out
            .open_styled(tag, class, Rule::author(change.color), &attributes);
        tag
    }

    /// Returns the tags to close. A change is innermost, so that its author's colour wins.
    fn open_look(&mut self, look: &Look, font: &RunFormat) -> Vec<&'static str> {
        let (format, mut tags) = (&look.format, Vec::new());
        let rule = Rule::run(format, font);
        if !rule.is_empty() {
            self.out.open_styled("span", "", rule, &[]);
            tags.push("span");
        }
        for (wanted, tag) in [
            (look.commented, "mark"),
            (format.bold, "strong"),
            (format.italic, "em"),
            (format.vertical_align == VerticalAlign::Superscript, "sup"),
            (format.vertical_align == VerticalAlign::Subscript, "sub"),
        ] {
            if wanted {
                self.out.open(tag, &[]);
                tags.push(tag);
            }
        }
        tags.extend(look.change.map(|change| self.open_change(change)));
        tags
    }

    fn piece(&mut self, span: &Span<'a>) {
        if span
            .node
            .filter(|own| own.is_equation())
            .and_then(|own| self.equation(own))
            .is_some()
        {
            return;
        }
        let mut note_link = |note, [from, to]: [&str; 2]| {
            // Links cannot nest.
            let tag = if span.look.link.is_some() {
                "span"
            } else {
                "a"
            };
            let target = if tag == "a" {
                note_id(to, note)
            } else {
                String::new()
            };
            let id = if from.is_empty() {
                String::new()
            } else {
                note_id(from, note)
            };
            self.out.open(tag, &[("id", &id), ("href", &target)]);
            self.out.text(span.piece.text());
            self.out.close(tag);
        };
        match &span.piece {
            Piece::NoteReference(note, _) => note_link(*note, ["cite", "#note"]),
            Piece::NoteNumber(note, _) => note_link(*note, ["", "#cite"]),
            Piece::Text(text) => self.out.text(text),
            Piece::Label(text) => {
                self.out.raw("<span class=\"label\">");
                self.out.text(text);
                self.out.raw("</span>");
            }
            Piece::Tab => self.out.raw("\t"),
            Piece::LineBreak => self.out.raw("<br>"),
            Piece::PageBreak => self.out.raw(" "),
            Piece::Picture(picture) => self.picture(picture),
            Piece::Drawing => {}
            Piece::Bookmark(name) => {
                self.out.open("span", &[("id", name)]);
                self.out.close("span");
            }
        }
    }

    fn data_uri(&mut self, part: &str, crop: Crop) -> Option<String> {
        if self.image_bytes > MOST_IMAGE_BYTES {
            return None;
        }
        let Encoded { bytes, format, .. } = Encoded::read(&self.reader.document.package, part)
            .and_then(|whole| whole.shown(crop))
            .ok()?;
        // Browsers draw the other formats, and none of them can hold a script.
        let media_type = (format != image::ImageFormat::Tiff).then(|| format.to_mime_type())?;
        self.image_bytes += bytes.len();
        let mut uri = format!("data:{media_type};base64,");
        STANDARD.encode_string(bytes, &mut uri);
        Some(uri)
    }

    fn picture(&mut self, picture: &Picture<'a>) {
        if self.image_bytes <= MOST_IMAGE_BYTES && self.drawn_figure(picture) {
            return;
        }
        let vector = (self.image_bytes <= MOST_IMAGE_BYTES).then(|| self.svg_uri(picture));
        let bitmap = || self.data_uri(picture.part.as_ref()?, picture.crop);
        let Some(source) = vector.flatten().or_else(bitmap) else {
            self.reader.warnings.add(Warn::PictureOmitted, "A placeholder stands for each diagram, chart that is damaged or of a rare kind, and picture that is linked, damaged or in a format that browsers do not draw, such as TIFF.");
            self.out.raw("<span class=\"omitted\">");
            self.out.text(&picture.placeholder());
            return self.out.raw("</span>");
        };
        let mut rule = Rule::default();
        if let Some((width, height)) = picture.size {
            rule.length("width", width);
            rule.set(
                "aspect-ratio",
                format_args!("{}/{}", Number(width), Number(height)),
            );
        }
        self.out.open_styled(
            "img",
            "",
            rule,
            &[("alt", picture.description), ("src", &source)],
        );
    }
}

fn describe(change: Change) -> String {
    let verb = match change.kind {
        ChangeKind::Insertion => "Inserted",
        ChangeKind::Deletion => "Deleted",
        ChangeKind::Format => "Formatted",
    };
    format!("{verb} by {}", byline(change.author, change.date))
}
