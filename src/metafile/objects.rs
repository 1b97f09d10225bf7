//! Pens, brushes and fonts, which a metafile makes once and selects by number.

use std::rc::Rc;

use encoding_rs::Encoding;

use super::record::{Played, Record, utf16};
use crate::document::color::Color;

#[derive(Clone)]
pub enum Object {
    Pen(Pen),
    Brush(Brush),
    Font(Rc<Font>),
    /// A palette or a region, which only takes up a number.
    Other,
}

#[derive(Clone, Copy)]
pub struct Pen {
    pub style: u32,
    /// In logical units. Zero is the thinnest line that shows.
    pub width: f32,
    pub color: Color,
}

impl Pen {
    const NULL: u32 = 5;

    pub fn solid(color: Color) -> Self {
        Pen {
            style: 0,
            width: 0.0,
            color,
        }
    }

    pub fn draws(self) -> bool {
        self.style & 0xF != Pen::NULL
    }

    /// A dash and a gap, in widths.
    pub fn dash(self) -> Option<[f32; 2]> {
        match self.style & 0xF {
            1 | 7 => Some([6.0, 3.0]),
            2 | 8 => Some([1.0, 2.0]),
            3 | 4 => Some([4.0, 2.0]),
            _ => None,
        }
    }

    /// Whether its ends and its joins are, as they are unless it says otherwise.
    pub fn is_round(self) -> bool {
        self.style & 0xFF00 == 0
    }
}

#[derive(Clone, Copy)]
pub enum Brush {
    Hollow,
    Solid(Color),
    Hatched(Color),
    /// With the mean of its colours.
    Pattern(Color),
}

impl Brush {
    pub fn new(style: u32, color: Color) -> Self {
        match style {
            1 => Brush::Hollow,
            2 => Brush::Hatched(color),
            _ => Brush::Solid(color),
        }
    }
}

pub struct Font {
    pub family: Rc<str>,
    /// Of the letters if it is negative, and of the line if it is positive.
    pub(super) height: f32,
    /// In degrees, anticlockwise.
    pub(super) angle: f32,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strike: bool,
    pub(super) encoding: &'static Encoding,
}

impl Default for Font {
    fn default() -> Self {
        Font {
            family: "Arial".into(),
            height: 0.0,
            angle: 0.0,
            bold: false,
            italic: false,
            underline: false,
            strike: false,
            encoding: encoding_rs::WINDOWS_1252,
        }
    }
}

fn encoding(character_set: u8) -> &'static Encoding {
    match character_set {
        128 => encoding_rs::SHIFT_JIS,
        129 => encoding_rs::EUC_KR,
        134 => encoding_rs::GBK,
        136 => encoding_rs::BIG5,
        161 => encoding_rs::WINDOWS_1253,
        162 => encoding_rs::WINDOWS_1254,
        163 => encoding_rs::WINDOWS_1258,
        177 => encoding_rs::WINDOWS_1255,
        178 => encoding_rs::WINDOWS_1256,
        186 => encoding_rs::WINDOWS_1257,
        204 => encoding_rs::WINDOWS_1251,
        222 => encoding_rs::WINDOWS_874,
        238 => encoding_rs::WINDOWS_1250,
        _ => encoding_rs::WINDOWS_1252,
    }
}

impl Font {
    /// A `LOGFONT`, whose numbers and characters are twice as wide in an EMF.
    pub(super) fn read(record: &mut Record, is_wide: bool) -> Played<Self> {
        let numbers = record.many(5, if is_wide { Record::long } else { Record::short })?;
        let [italic, underline, strike, character_set, ..] = record.array::<8>()?;
        let encoding = encoding(character_set);
        let name = &record.rest[..record.rest.len().min(if is_wide { 64 } else { 32 })];
        let name = match is_wide {
            true => utf16(name),
            false => encoding.decode_without_bom_handling(name).0.into_owned(),
        };
        // The fonts of the system's own dialogues are in no file that could be installed.
        let family = match name.split('\0').next().unwrap_or("") {
            "" | "System" | "MS Sans Serif" | "Helv" | "Geneva" => "Arial",
            "MS Shell Dlg" | "MS Shell Dlg 2" => "Tahoma",
            own => own,
        };
        Ok(Font {
            family: family.into(),
            height: numbers[0],
            angle: numbers[2] / 10.0,
            bold: numbers[4] >= 600.0,
            italic: italic != 0,
            underline: underline != 0,
            strike: strike != 0,
            encoding,
        })
    }
}

impl Object {
    /// One that an EMF need not make.
    pub fn stock(number: u32) -> Self {
        const GREYS: [u8; 5] = [0xFF, 0xC0, 0x80, 0x40, 0];
        match number {
            0..=4 => Object::Brush(Brush::Solid(Color([GREYS[number as usize]; 3]))),
            5 => Object::Brush(Brush::Hollow),
            6 => Object::Pen(Pen::solid(Color::WHITE)),
            7 => Object::Pen(Pen::solid(Color::BLACK)),
            8 => Object::Pen(Pen {
                style: Pen::NULL,
                ..Pen::solid(Color::BLACK)
            }),
            10..=14 | 16 | 17 => Object::Font(Rc::default()),
            _ => Object::Other,
        }
    }
}
