//! One face of a font file, parsed: its glyphs and its line metrics.

use std::sync::Arc;

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::ControlBoundsPen;
use skrifa::raw::TableProvider;
use skrifa::raw::tables::os2::SelectionFlags;
use skrifa::{FontRef, MetadataProvider, Tag};

use super::Style;

pub type Data = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// Shares of the size, all positive. A single line is `gap + ascent + descent`, with the gap on top.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Metrics {
    pub ascent: f32,
    pub descent: f32,
    pub gap: f32,
    /// From the baseline down to the top of the line.
    pub underline_offset: f32,
    pub underline_thickness: f32,
    /// From the baseline up to the top of the line.
    pub strike_offset: f32,
}

impl Metrics {
    /// Word ignores an East Asian font's own gap, and adds 15% of its height above it and below it,
    /// in whole units of the font.
    pub(super) fn for_east_asian(self, units_per_em: f32) -> Self {
        let padding = (0.15 * (self.ascent + self.descent) * units_per_em).round() / units_per_em;
        Metrics {
            ascent: self.ascent + padding,
            descent: self.descent + padding,
            gap: 0.0,
            ..self
        }
    }
}

/// The bits of `ulCodePageRange1` for Japanese, Chinese and Korean.
const EAST_ASIAN_CODE_PAGES: u32 = 0b11111 << 17;

pub struct Program {
    pub data: Data,
    pub index: u32,
    pub(super) style: Style,
    pub shaper: harfrust::Font,
    pub units_per_em: f32,
    pub metrics: Metrics,
    pub is_east_asian: bool,
}

impl Program {
    /// `None` unless the face is whole and has outlines.
    pub(super) fn parse(data: Data, index: u32, style: Style) -> Option<Self> {
        let font = FontRef::from_index((*data).as_ref(), index).ok()?;
        let has = |tag: &[u8; 4]| font.table_data(Tag::new(tag)).is_some();
        let has_outlines = has(b"glyf") && has(b"loca") || has(b"CFF ");
        if !has_outlines || font.cmap().is_err() || font.hmtx().is_err() || font.post().is_err() {
            return None;
        }
        let units_per_em = f32::from(font.head().ok()?.units_per_em());
        let code_pages = font.os2().ok().and_then(|os2| os2.ul_code_page_range_1());
        let is_east_asian = code_pages.unwrap_or(0) & EAST_ASIAN_CODE_PAGES != 0;
        let metrics = line_metrics(&font, units_per_em)?;
        Some(Program {
            shaper: harfrust::Font::new(data.clone(), index)?,
            metrics: if is_east_asian {
                metrics.for_east_asian(units_per_em)
            } else {
                metrics
            },
            data,
            index,
            style,
            units_per_em,
            is_east_asian,
        })
    }

    /// Its id, and its advance in ems.
    pub fn glyph(&self, character: char) -> Option<(u16, f32)> {
        let font = FontRef::from_index((*self.data).as_ref(), self.index).ok()?;
        let characters = font.charmap();
        // A symbol font would take these for positions, but they have been mapped to Unicode.
        if characters.is_symbol() && matches!(character, '\u{A0}'..='\u{FF}') {
            return None;
        }
        let id = characters.map(character).filter(|id| id.to_u32() != 0)?;
        let advance = font.hmtx().ok()?.advance(id)?;
        let id = u16::try_from(id.to_u32()).ok()?;
        Some((id, f32::from(advance) / self.units_per_em))
    }

    pub fn advance(&self, character: char) -> Option<f32> {
        self.glyph(character).map(|(_, advance)| advance)
    }
}

/// Whether the face has an outline for the character. Colour and bitmap fonts map many that they lack.
pub fn draws(data: &[u8], index: u32, character: char) -> bool {
    let bounds = || {
        let font = FontRef::from_index(data, index).ok()?;
        let id = font.charmap().map(character)?;
        let mut pen = ControlBoundsPen::new();
        let outline = font.outline_glyphs().get(id)?;
        let settings = (Size::unscaled(), LocationRef::default());
        outline.draw(settings, &mut pen).ok()?;
        pen.bounding_box()
    };
    bounds().is_some()
}

/// As Windows reports them: the gap is what the `hhea` line has beyond the clipping box.
fn line_metrics(font: &FontRef, units_per_em: f32) -> Option<Metrics> {
    let header = font.hhea().ok()?;
    let [above, below, gap] = [header.ascender(), header.descender(), header.line_gap()]
        .map(|length| f32::from(length.to_i16()));
    let os2 = font.os2().ok();
    let [ascent, descent, gap] = match &os2 {
        Some(os2)
            if os2
                .fs_selection()
                .contains(SelectionFlags::USE_TYPO_METRICS) =>
        {
            [
                os2.s_typo_ascender(),
                os2.s_typo_descender(),
                os2.s_typo_line_gap(),
            ]
            .map(f32::from)
        }
        Some(os2) if os2.us_win_ascent() > 0 => {
            let [ascent, descent] = [os2.us_win_ascent(), os2.us_win_descent()].map(f32::from);
            let height = above + below.abs() + gap;
            [ascent, descent, height - ascent - descent]
        }
        _ => [above, below, gap],
    };
    let post = font.post().ok()?;
    let share = |length: i16, usual: f32| match f32::from(length).abs() / units_per_em {
        share @ 0.01..0.5 => share,
        _ => usual,
    };
    let metrics = Metrics {
        ascent: ascent / units_per_em,
        descent: descent.abs() / units_per_em,
        gap: gap.max(0.0) / units_per_em,
        underline_offset: share(post.underline_position().to_i16(), 0.1),
        underline_thickness: share(post.underline_thickness().to_i16(), 0.05),
        strike_offset: share(os2.map_or(0, |os2| os2.y_strikeout_position()), 0.26),
    };
    let height = metrics.ascent + metrics.descent + metrics.gap;
    (metrics.ascent > 0.0 && height < 10.0).then_some(metrics)
}
