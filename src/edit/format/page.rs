//! A section's page setup.

use serde::Deserialize;

use super::{Bounded, Keyword, Length, Level, keyword};
use crate::document::section::Page;
use crate::error::{self, Code};
use crate::units::Unit;
use crate::xml::{Element, Node};

/// In points: the narrowest text, and the gap between columns.
const LEAST_ROOM: f32 = 36.0;
const COLUMN_GAP: f32 = 24.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "A3, A4, A5, B5, Letter, Legal, Tabloid, Executive, or {width, height} in points"
)]
enum Size {
    Named(Paper),
    Own {
        width: Bounded<7200, 158_400>,
        height: Bounded<7200, 158_400>,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Paper([f32; 2]);

impl TryFrom<String> for Paper {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Ok(Paper(match &*name.to_lowercase() {
            "a3" => [841.9, 1190.55],
            "a4" => [595.3, 841.9],
            "a5" => [419.55, 595.3],
            "b5" => [498.9, 708.65],
            "letter" => [612.0, 792.0],
            "legal" => [612.0, 1008.0],
            "tabloid" => [792.0, 1224.0],
            "executive" => [522.0, 756.0],
            _ => return Err("unknown paper"),
        }))
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Orientation {
    Portrait,
    Landscape,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "points from 0 to 1584: one number, or {top, right, bottom, left, header, footer}"
)]
enum Margins {
    All(Length),
    Each {
        top: Option<Length>,
        right: Option<Length>,
        bottom: Option<Length>,
        left: Option<Length>,
        header: Option<Length>,
        footer: Option<Length>,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Start {
    NextPage,
    Continuous,
    OddPage,
    EvenPage,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct NumberFormat(Keyword);

impl TryFrom<String> for NumberFormat {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let name = match &*name {
            "1" | "arabic" => "decimal",
            "i" | "roman" => "lowerRoman",
            "I" => "upperRoman",
            "a" => "lowerLetter",
            "A" => "upperLetter",
            other => other,
        };
        keyword(
            name,
            "decimal lowerRoman upperRoman lowerLetter upperLetter numberInDash decimalZero",
        )
        .map(NumberFormat)
    }
}

#[derive(Clone, Copy, Deserialize)]
struct PageNumbers {
    format: Option<NumberFormat>,
    start: Option<u16>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "`lineNumbers` is true, false, or how many lines apart they are, up to 100"
)]
enum LineNumbers {
    On(bool),
    Every(Level<0, 100>),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PageSetup {
    size: Option<Size>,
    orientation: Option<Orientation>,
    margins: Option<Margins>,
    columns: Option<Level<1, 45>>,
    start: Option<Start>,
    page_numbers: Option<PageNumbers>,
    line_numbers: Option<LineNumbers>,
}

impl PageSetup {
    pub fn is_empty(&self) -> bool {
        let mut effect = Element::new("w:sectPr");
        self.apply(&mut effect, None);
        effect.children.is_empty() && self.line_numbers.is_none()
    }

    /// Of several sections that are set up at once, only the first starts its page numbers anew.
    pub fn for_later_sections(mut self) -> Self {
        self.page_numbers
            .iter_mut()
            .for_each(|numbers| numbers.start = None);
        self
    }

    /// `properties` are the values of `section`.
    pub fn apply(&self, properties: &mut Element, section: Option<Node>) {
        let margins = self.margins(section.and_then(|own| own.child("w:pgMar")));
        self.paper(Page::of(section))
            .into_iter()
            .chain(margins)
            .for_each(|own| properties.put(own));
        if let Some(Level(count)) = self.columns {
            properties.put(
                Element::new("w:cols")
                    .with("w:num", count)
                    .with("w:space", Unit::Twip.count(COLUMN_GAP)),
            );
        }
        if let Some(start) = self.start {
            properties.put(Element::valued(
                "w:type",
                ["nextPage", "continuous", "oddPage", "evenPage"][start as usize],
            ));
        }
        if let Some(PageNumbers { format, start }) = self.page_numbers {
            let mut numbers = properties
                .child("w:pgNumType")
                .cloned()
                .unwrap_or(Element::new("w:pgNumType"));
            format
                .into_iter()
                .for_each(|own| numbers.set("w:fmt", own.0));
            start
                .into_iter()
                .for_each(|own| numbers.set("w:start", own));
            properties.put(numbers);
        }
        let every = self.line_numbers.map(|own| match own {
            LineNumbers::On(on) => u8::from(on),
            LineNumbers::Every(Level(lines)) => lines,
        });
        match every {
            None => {}
            Some(0) => properties.remove(&["w:lnNumType"]),
            Some(lines) => properties.put(
                Element::new("w:lnNumType")
                    .with("w:countBy", lines)
                    .with("w:restart", "continuous"),
            ),
        }
    }

    /// Refuses a section that this setup has left without room.
    pub fn check(&self, section: Node) -> error::Result<()> {
        let page = Page::of(Some(section));
        let columns = self.columns.map_or(1.0, |count| f32::from(count.0));
        let width = (page.width - page.left - page.right - COLUMN_GAP * (columns - 1.0)) / columns;
        if width.min(page.height - page.top - page.bottom) >= LEAST_ROOM {
            return Ok(());
        }
        Err(Code::InvalidArguments.error(
            format!(
                "the margins{} leave no room for text on a page of {} by {} points",
                if columns > 1.0 { " and columns" } else { "" },
                page.width,
                page.height
            ),
            "Lengths are points: 72 is an inch.",
        ))
    }

    fn paper(&self, page: Page) -> Option<Element> {
        let lying = Some(if page.width > page.height {
            Orientation::Landscape
        } else {
            Orientation::Portrait
        });
        let ([mut width, mut height], orientation) = match self.size {
            Some(Size::Own { width, height }) => ([width.0, height.0], self.orientation),
            Some(Size::Named(Paper(size))) => (size, self.orientation.or(lying)),
            None => ([page.width, page.height], Some(self.orientation?)),
        };
        if orientation.is_some_and(|wanted| (wanted == Orientation::Landscape) != (width > height))
        {
            std::mem::swap(&mut width, &mut height);
        }
        let size = Element::new("w:pgSz")
            .with("w:w", Unit::Twip.count(width))
            .with("w:h", Unit::Twip.count(height));
        Some(if width > height {
            size.with("w:orient", "landscape")
        } else {
            size
        })
    }

    fn margins(&self, own: Option<Node>) -> Option<Element> {
        let asked = match self.margins? {
            Margins::All(all) => [Some(all), Some(all), Some(all), Some(all), None, None, None],
            Margins::Each {
                top,
                right,
                bottom,
                left,
                header,
                footer,
            } => [top, right, bottom, left, header, footer, None],
        };
        // The schema wants every one of them.
        let usual = [
            ("w:top", 1440),
            ("w:right", 1440),
            ("w:bottom", 1440),
            ("w:left", 1440),
            ("w:header", 720),
            ("w:footer", 720),
            ("w:gutter", 0),
        ];
        Some(usual.into_iter().zip(asked).fold(
            Element::new("w:pgMar"),
            |margins, ((side, usual), asked)| match (asked, own.and_then(|own| own.attribute(side)))
            {
                (Some(Bounded(points)), _) => margins.with(side, Unit::Twip.count(points)),
                (None, Some(kept)) => margins.with(side, kept),
                (None, None) => margins.with(side, usual),
            },
        ))
    }
}
