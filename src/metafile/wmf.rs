//! The records of a WMF file. Each is named here as in [MS-WMF] 2.3, without its `META_`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tiny_skia::Point;

use super::bitmap::{Area, Blend, Dib};
use super::device::{ANISOTROPIC, Device, Paint, Space};
use super::figures::{self, Arc};
use super::objects::{Brush, Font, Object, Pen};
use super::record::{Played, Record};
use super::text::{CLIPPED, OPAQUE, Words};

const PLACEABLE: [u8; 4] = [0xD7, 0xCD, 0xC6, 0x9A];

const EOF: u16 = 0x0000;
const SAVEDC: u16 = 0x001E;
const CREATEPALETTE: u16 = 0x00F7;
const SETBKMODE: u16 = 0x0102;
const SETROP2: u16 = 0x0104;
const SETPOLYFILLMODE: u16 = 0x0106;
const RESTOREDC: u16 = 0x0127;
const INVERTREGION: u16 = 0x012A;
const PAINTREGION: u16 = 0x012B;
const SELECTCLIPREGION: u16 = 0x012C;
const SELECTOBJECT: u16 = 0x012D;
const SETTEXTALIGN: u16 = 0x012E;
const DIBCREATEPATTERNBRUSH: u16 = 0x0142;
const DELETEOBJECT: u16 = 0x01F0;
const CREATEPATTERNBRUSH: u16 = 0x01F9;
const SETBKCOLOR: u16 = 0x0201;
const SETTEXTCOLOR: u16 = 0x0209;
const SETWINDOWORG: u16 = 0x020B;
const SETWINDOWEXT: u16 = 0x020C;
const OFFSETWINDOWORG: u16 = 0x020F;
const LINETO: u16 = 0x0213;
const MOVETO: u16 = 0x0214;
const FILLREGION: u16 = 0x0228;
const CREATEPENINDIRECT: u16 = 0x02FA;
const CREATEFONTINDIRECT: u16 = 0x02FB;
const CREATEBRUSHINDIRECT: u16 = 0x02FC;
const POLYGON: u16 = 0x0324;
const POLYLINE: u16 = 0x0325;
const EXCLUDECLIPRECT: u16 = 0x0415;
const INTERSECTCLIPRECT: u16 = 0x0416;
const ELLIPSE: u16 = 0x0418;
const FLOODFILL: u16 = 0x0419;
const RECTANGLE: u16 = 0x041B;
const SETPIXEL: u16 = 0x041F;
const FRAMEREGION: u16 = 0x0429;
const TEXTOUT: u16 = 0x0521;
const POLYPOLYGON: u16 = 0x0538;
const EXTFLOODFILL: u16 = 0x0548;
const ROUNDRECT: u16 = 0x061C;
const PATBLT: u16 = 0x061D;
const CREATEREGION: u16 = 0x06FF;
const ARC: u16 = 0x0817;
const PIE: u16 = 0x081A;
const CHORD: u16 = 0x0830;
const BITBLT: u16 = 0x0922;
const DIBBITBLT: u16 = 0x0940;
const EXTTEXTOUT: u16 = 0x0A32;
const STRETCHBLT: u16 = 0x0B23;
const DIBSTRETCHBLT: u16 = 0x0B41;
const SETDIBTODEV: u16 = 0x0D33;
const STRETCHDIB: u16 = 0x0F43;

pub fn is_wmf(bytes: &[u8]) -> bool {
    bytes.starts_with(&PLACEABLE) || matches!(bytes, [1 | 2, 0, 9, 0, ..])
}

struct Player<'d> {
    device: &'d mut Device,
    objects: Vec<Option<Object>>,
    /// A new object takes the lowest number that is free.
    free: BinaryHeap<Reverse<usize>>,
}

pub fn play(bytes: &[u8], device: &mut Device) -> Played {
    let mut file = Record::new(bytes);
    let mut window = Space {
        origin: Point::zero(),
        extent: Point::from_xy(device.frame.width(), device.frame.height()),
    };
    if bytes.starts_with(&PLACEABLE) {
        window.origin = file.skip(6)?.short_point()?;
        window.extent = file.short_point()? - window.origin;
        file.skip(8)?;
    }
    // Whatever window the records set fills the picture.
    let size = Point::from_xy(window.extent.x.abs(), window.extent.y.abs());
    device.show(Point::zero(), size)?;
    device.state.map_mode = ANISOTROPIC;
    device.state.window = window;
    device.state.viewport.extent = size;
    file.skip(18)?;
    let mut player = Player {
        device,
        objects: Vec::new(),
        free: BinaryHeap::new(),
    };
    loop {
        crate::progress::tick();
        let (words, kind) = (file.u32()?, file.u16()?);
        if kind == EOF {
            return Ok(());
        }
        let length = (words.saturating_sub(3) as usize).saturating_mul(2);
        player.play(kind, &mut Record::new(file.bytes(length)?))?;
    }
}

/// Two points that are stored from last to first.
fn pair(record: &mut Record) -> Played<[Point; 2]> {
    let second = record.reversed_point()?;
    Ok([record.reversed_point()?, second])
}

impl Player<'_> {
    fn create(&mut self, object: Object) {
        match self.free.pop() {
            Some(Reverse(index)) => self.objects[index] = Some(object),
            None => self.objects.push(Some(object)),
        }
    }

    fn play(&mut self, kind: u16, record: &mut Record) -> Played {
        let device = &mut *self.device;
        let state = &mut device.state;
        match kind {
            SAVEDC => device.save()?,
            RESTOREDC => device.restore(record.short()?),
            SETBKMODE => state.is_opaque = record.u16()? == 2,
            SETROP2 => state.mix = record.u16()?.into(),
            SETPOLYFILLMODE => state.fills_overlaps = record.u16()? == 2,
            SETTEXTALIGN => state.text_alignment = record.u16()?.into(),
            SETBKCOLOR => state.background = record.color()?,
            SETTEXTCOLOR => state.text_color = record.color()?,
            SETWINDOWORG => state.window.origin = record.reversed_point()?,
            SETWINDOWEXT => state.window.extent = record.reversed_point()?,
            OFFSETWINDOWORG => state.window.origin += record.reversed_point()?,
            SELECTCLIPREGION => state.clip = state.outer_clip.clone(),
            INTERSECTCLIPRECT | EXCLUDECLIPRECT => {
                device.clip_to(pair(record)?, kind == EXCLUDECLIPRECT)
            }
            SELECTOBJECT => {
                if let Some(Some(object)) = self.objects.get(usize::from(record.u16()?)) {
                    device.select(object);
                }
            }
            DELETEOBJECT => {
                let index = usize::from(record.u16()?);
                let gone = self.objects.get_mut(index).and_then(Option::take);
                self.free.extend(gone.map(|_| Reverse(index)));
            }
            CREATEPENINDIRECT => self.create(Object::Pen(Pen {
                style: record.u16()?.into(),
                width: record.short_point()?.x,
                color: record.color()?,
            })),
            CREATEBRUSHINDIRECT => self.create(Object::Brush(Brush::new(
                record.u16()?.into(),
                record.color()?,
            ))),
            CREATEPATTERNBRUSH | DIBCREATEPATTERNBRUSH => {
                let brush = device.pattern(Dib::packed(record.skip(4)?.rest));
                self.create(Object::Brush(brush));
            }
            CREATEFONTINDIRECT => self.create(Object::Font(Font::read(record, false)?.into())),
            CREATEPALETTE | CREATEREGION => self.create(Object::Other),
            _ => draw(device, kind, record)?,
        }
        Ok(())
    }
}

fn draw(device: &mut Device, kind: u16, record: &mut Record) -> Played {
    match kind {
        MOVETO => device.move_to(record.reversed_point()?),
        LINETO => device.line_through(&[record.reversed_point()?], false)?,
        POLYGON | POLYLINE | POLYPOLYGON => {
            let figures = if kind == POLYPOLYGON {
                record.u16()?
            } else {
                1
            };
            let counts = record.many(figures.into(), |own| own.u16().map(u32::from))?;
            let points = record.many(counts.iter().sum(), Record::short_point)?;
            let paint = if kind == POLYLINE {
                Paint::Line
            } else {
                Paint::Both
            };
            device.polygons(&points, &counts, paint)?;
        }
        RECTANGLE => device.draw(figures::rectangle(pair(record)?), Paint::Both)?,
        ELLIPSE => device.draw(figures::ellipse(pair(record)?), Paint::Both)?,
        ROUNDRECT => {
            let corner = record.reversed_point()?;
            device.draw(figures::rounded(pair(record)?, corner), Paint::Both)?;
        }
        ARC | PIE | CHORD => {
            let ends = pair(record)?;
            let arc = match kind {
                ARC => Arc::Open,
                PIE => Arc::Pie,
                _ => Arc::Chord,
            };
            device.arc(pair(record)?, ends, arc)?;
        }
        SETPIXEL => {
            let (color, at) = (record.color()?, record.reversed_point()?);
            device.flood(
                figures::rectangle([at, at + Point::from_xy(1.0, 1.0)]),
                Some((color, 1.0)),
            )?;
        }
        TEXTOUT => {
            let length = usize::from(record.u16()?);
            let words = Words::decode(record.bytes(length)?, &[], &device.state.font);
            device.text(record.skip(length % 2)?.reversed_point()?, words, 0, None)?;
        }
        EXTTEXTOUT => {
            let (at, length, options) = (
                record.reversed_point()?,
                record.u16()?,
                record.u16()?.into(),
            );
            let area = match options & (OPAQUE | CLIPPED) {
                0 => None,
                _ => Some([record.short_point()?, record.short_point()?]),
            };
            let bytes = record.bytes(length.into())?;
            let advances = record
                .skip(bytes.len() % 2)
                .and_then(|rest| rest.many(length.into(), Record::short));
            let words = Words::decode(bytes, &advances.unwrap_or_default(), &device.state.font);
            device.text(at, words, options, area)?;
        }
        PATBLT => {
            let operation = record.u32()?;
            device.block(pair(record)?, operation)?;
        }
        DIBBITBLT | DIBSTRETCHBLT | STRETCHDIB => transfer(device, kind, record)?,
        BITBLT | STRETCHBLT | SETDIBTODEV => device.approximate("bitmaps of a rare kind"),
        FILLREGION | FRAMEREGION | INVERTREGION | PAINTREGION | FLOODFILL | EXTFLOODFILL => {
            device.approximate("filled regions")
        }
        _ => {}
    }
    Ok(())
}

fn transfer(device: &mut Device, kind: u16, record: &mut Record) -> Played {
    // A record without a bitmap is as long as its number says, and has a spare word before its target.
    let is_bare = kind != STRETCHDIB && record.rest.len() == 2 * usize::from(kind >> 8);
    let operation = record.u32()?;
    record.skip(if kind == STRETCHDIB { 2 } else { 0 })?;
    let size = (kind != DIBBITBLT)
        .then(|| record.reversed_point())
        .transpose()?;
    let corner = record.reversed_point()?;
    let target: Area = pair(record.skip(if is_bare { 2 } else { 0 })?)?;
    if is_bare {
        return device.block(target, operation);
    }
    let source = [corner, size.unwrap_or(target[1])];
    let blend = Blend::of_operation(operation);
    device.bitmap(
        Dib::packed(record.rest)?,
        source,
        kind == STRETCHDIB,
        target,
        blend,
    )
}
