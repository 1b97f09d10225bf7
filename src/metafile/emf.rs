//! The records of an EMF file. Each is named here as in [MS-EMF] 2.3, without its `EMR_`.

use rustc_hash::FxHashMap;
use tiny_skia::{Path, PathBuilder, Point, Rect, Transform};

use super::bitmap::{Blend, Dib};
use super::device::{Device, Paint};
use super::figures::{self, Arc};
use super::objects::{Brush, Font, Object, Pen};
use super::record::{Played, Record, cut_short, utf16};
use super::text::Words;
use crate::document::color::Color;
use crate::package::picture::Fault;

const POLYBEZIER: u32 = 2;
const POLYGON: u32 = 3;
const POLYBEZIERTO: u32 = 5;
const POLYLINETO: u32 = 6;
const POLYPOLYLINE: u32 = 7;
const POLYPOLYGON: u32 = 8;
const SETWINDOWEXTEX: u32 = 9;
const SETWINDOWORGEX: u32 = 10;
const SETVIEWPORTEXTEX: u32 = 11;
const SETVIEWPORTORGEX: u32 = 12;
const EOF: u32 = 14;
const SETPIXELV: u32 = 15;
const SETMAPMODE: u32 = 17;
const SETBKMODE: u32 = 18;
const SETPOLYFILLMODE: u32 = 19;
const SETROP2: u32 = 20;
const SETTEXTALIGN: u32 = 22;
const SETTEXTCOLOR: u32 = 24;
const SETBKCOLOR: u32 = 25;
const MOVETOEX: u32 = 27;
const SETMETARGN: u32 = 28;
const EXCLUDECLIPRECT: u32 = 29;
const INTERSECTCLIPRECT: u32 = 30;
const SCALEVIEWPORTEXTEX: u32 = 31;
const SCALEWINDOWEXTEX: u32 = 32;
const SAVEDC: u32 = 33;
const RESTOREDC: u32 = 34;
const SETWORLDTRANSFORM: u32 = 35;
const MODIFYWORLDTRANSFORM: u32 = 36;
const SELECTOBJECT: u32 = 37;
const CREATEPEN: u32 = 38;
const CREATEBRUSHINDIRECT: u32 = 39;
const DELETEOBJECT: u32 = 40;
const ANGLEARC: u32 = 41;
const ELLIPSE: u32 = 42;
const RECTANGLE: u32 = 43;
const ROUNDRECT: u32 = 44;
const ARC: u32 = 45;
const CHORD: u32 = 46;
const PIE: u32 = 47;
const EXTFLOODFILL: u32 = 53;
const LINETO: u32 = 54;
const ARCTO: u32 = 55;
const POLYDRAW: u32 = 56;
const SETARCDIRECTION: u32 = 57;
const BEGINPATH: u32 = 59;
const ENDPATH: u32 = 60;
const CLOSEFIGURE: u32 = 61;
const FILLPATH: u32 = 62;
const STROKEANDFILLPATH: u32 = 63;
const STROKEPATH: u32 = 64;
const SELECTCLIPPATH: u32 = 67;
const ABORTPATH: u32 = 68;
const COMMENT: u32 = 70;
const FILLRGN: u32 = 71;
const FRAMERGN: u32 = 72;
const INVERTRGN: u32 = 73;
const PAINTRGN: u32 = 74;
const EXTSELECTCLIPRGN: u32 = 75;
const BITBLT: u32 = 76;
const STRETCHBLT: u32 = 77;
const MASKBLT: u32 = 78;
const PLGBLT: u32 = 79;
const SETDIBITSTODEVICE: u32 = 80;
const STRETCHDIBITS: u32 = 81;
const EXTCREATEFONTINDIRECTW: u32 = 82;
const EXTTEXTOUTA: u32 = 83;
const EXTTEXTOUTW: u32 = 84;
const POLYBEZIER16: u32 = 85;
const POLYPOLYGON16: u32 = 91;
const POLYDRAW16: u32 = 92;
const CREATEMONOBRUSH: u32 = 93;
const CREATEDIBPATTERNBRUSHPT: u32 = 94;
const EXTCREATEPEN: u32 = 95;
const POLYTEXTOUTA: u32 = 96;
const POLYTEXTOUTW: u32 = 97;
const SMALLTEXTOUT: u32 = 108;
const ALPHABLEND: u32 = 114;
const TRANSPARENTBLT: u32 = 116;
const GRADIENTFILL: u32 = 118;

const STOCK: u32 = 0x8000_0000;
const GEOMETRIC_PEN: u32 = 0x1_0000;

// These are options of text.
const GLYPH_INDEX: u32 = 0x10;
const NO_RECT: u32 = 0x100;
const SMALL_CHARS: u32 = 0x200;
const PDY: u32 = 0x2000;

pub fn is_emf(bytes: &[u8]) -> bool {
    bytes.starts_with(&[1, 0, 0, 0]) && bytes.get(40..44) == Some(b" EMF")
}

struct Player<'d> {
    device: &'d mut Device,
    objects: FxHashMap<u32, Object>,
}

pub fn play(bytes: &[u8], device: &mut Device) -> Played {
    let mut header = Record::new(bytes);
    // The frame is in hundredths of a millimetre.
    let frame = header.skip(24)?.corners()?;
    let (pixels, millimetres) = (header.skip(32)?.point()?, header.point()?);
    let scale = Point::from_xy(pixels.x / millimetres.x, pixels.y / millimetres.y);
    let [from, to] = frame.map(|at| Point::from_xy(at.x * scale.x / 100.0, at.y * scale.y / 100.0));
    device.pixels_a_millimetre = scale;
    device.show(from, to - from)?;
    let mut file = Record::new(bytes);
    let mut player = Player {
        device,
        objects: FxHashMap::default(),
    };
    loop {
        crate::progress::tick();
        let mut start = file;
        let (kind, length) = (start.u32()?, start.u32()?);
        if kind == EOF {
            return Ok(());
        }
        player.play(kind, Record::new(file.bytes(length as usize)?).skip(8)?)?;
    }
}

fn transform(record: &mut Record) -> Played<Transform> {
    let row = record.many(6, Record::float)?;
    Ok(Transform::from_row(
        row[0], row[1], row[2], row[3], row[4], row[5],
    ))
}

/// From the offsets and the lengths of its header and its bits. `None` if the record has no bitmap.
fn dib<'a>(record: &mut Record<'a>) -> Played<Option<Dib<'a>>> {
    let own = record.many(4, Record::u32)?;
    let (header, bits) = (
        record.at(own[0], own[1] as usize)?,
        record.at(own[2], own[3] as usize)?,
    );
    Ok(Some(Dib { header, bits }).filter(|_| !header.is_empty()))
}

/// A region is rectangles that do not overlap.
fn region(record: &mut Record) -> Played<Option<Path>> {
    let count = record.skip(8)?.u32()?;
    let mut path = PathBuilder::new();
    for corners in record.skip(20)?.many(count, Record::corners)? {
        if let Some(rect) = Rect::from_points(&corners) {
            path.push_rect(rect);
        }
    }
    Ok(path.finish())
}

impl Player<'_> {
    fn object(&self, number: u32) -> Option<Object> {
        match number & STOCK {
            0 => self.objects.get(&number).cloned(),
            _ => Some(Object::stock(number & !STOCK)),
        }
    }

    fn create(&mut self, kind: u32, record: &mut Record) -> Played {
        let number = record.u32()?;
        let object = match kind {
            CREATEPEN => Object::Pen(Pen {
                style: record.u32()?,
                width: record.point()?.x,
                color: record.color()?,
            }),
            EXTCREATEPEN => {
                let (style, width, brush) =
                    (record.skip(16)?.u32()?, record.long()?, record.u32()?);
                Object::Pen(Pen {
                    // A hollow brush makes a null pen.
                    style: if brush == 1 { 5 } else { style },
                    width: if style & GEOMETRIC_PEN == 0 {
                        0.0
                    } else {
                        width
                    },
                    color: record.color()?,
                })
            }
            CREATEBRUSHINDIRECT => Object::Brush(Brush::new(record.u32()?, record.color()?)),
            EXTCREATEFONTINDIRECTW => Object::Font(Font::read(record, true)?.into()),
            _ => Object::Brush(
                self.device
                    .pattern(dib(record.skip(4)?)?.ok_or_else(cut_short)),
            ),
        };
        self.objects.insert(number, object);
        Ok(())
    }

    fn play(&mut self, kind: u32, record: &mut Record) -> Played {
        let device = &mut *self.device;
        let state = &mut device.state;
        match kind {
            SAVEDC => device.save()?,
            RESTOREDC => device.restore(record.long()?),
            SETWINDOWEXTEX => state.window.extent = record.point()?,
            SETWINDOWORGEX => state.window.origin = record.point()?,
            SETVIEWPORTEXTEX => state.viewport.extent = record.point()?,
            SETVIEWPORTORGEX => state.viewport.origin = record.point()?,
            SCALEVIEWPORTEXTEX | SCALEWINDOWEXTEX => {
                let space = if kind == SCALEWINDOWEXTEX {
                    &mut state.window
                } else {
                    &mut state.viewport
                };
                space.extent.x *= record.long()? / record.long()?;
                space.extent.y *= record.long()? / record.long()?;
            }
            SETMAPMODE => state.map_mode = record.u32()?,
            SETBKMODE => state.is_opaque = record.u32()? == 2,
            SETPOLYFILLMODE => state.fills_overlaps = record.u32()? == 2,
            SETROP2 => state.mix = record.u32()?,
            SETTEXTALIGN => state.text_alignment = record.u32()?,
            SETTEXTCOLOR => state.text_color = record.color()?,
            SETBKCOLOR => state.background = record.color()?,
            SETARCDIRECTION => state.arcs_run_clockwise = record.u32()? == 2,
            SETWORLDTRANSFORM => state.world = transform(record)?,
            MODIFYWORLDTRANSFORM => {
                let by = transform(record)?;
                state.world = match record.u32()? {
                    1 => Transform::identity(),
                    2 => state.world.pre_concat(by),
                    3 => state.world.post_concat(by),
                    _ => by,
                };
            }
            SETMETARGN => state.outer_clip = state.clip.clone(),
            INTERSECTCLIPRECT | EXCLUDECLIPRECT => {
                device.clip_to(record.corners()?, kind == EXCLUDECLIPRECT)
            }
            EXTSELECTCLIPRGN => match (record.u32()?, record.u32()?) {
                (0, _) => state.clip = state.outer_clip.clone(),
                (_, mode) => {
                    let outline = region(record)?.and_then(|own| own.transform(device.output));
                    device.combine_clip(outline, mode);
                }
            },
            SELECTCLIPPATH => {
                let outline = device.take_path();
                device.combine_clip(outline, record.u32()?);
            }
            SELECTOBJECT => {
                if let Some(object) = self.object(record.u32()?) {
                    self.device.select(&object);
                }
            }
            DELETEOBJECT => {
                self.objects.remove(&record.u32()?);
            }
            CREATEPEN
            | EXTCREATEPEN
            | CREATEBRUSHINDIRECT
            | EXTCREATEFONTINDIRECTW
            | CREATEMONOBRUSH
            | CREATEDIBPATTERNBRUSHPT => self.create(kind, record)?,
            FILLRGN => {
                if let Some(Object::Brush(brush)) = self.object(record.skip(20)?.u32()?) {
                    let fill = self.device.ink(brush);
                    self.device.flood(region(record)?, fill)?;
                }
            }
            // The header of EMF+ has a flag that says whether GDI records draw the same picture.
            COMMENT => {
                if let [_, _, _, _, b'E', b'M', b'F', b'+', 0x01, 0x40, flags, ..] = record.rest
                    && flags & 1 == 0
                {
                    return Err(Fault(
                        "is an EMF+ drawing that has no plain EMF in it".into(),
                    ));
                }
            }
            _ => draw(device, kind, record)?,
        }
        Ok(())
    }
}

fn draw(device: &mut Device, kind: u32, record: &mut Record) -> Played {
    match kind {
        BEGINPATH | ABORTPATH => {
            device.path.clear();
            device.is_recording = kind == BEGINPATH;
        }
        ENDPATH => device.is_recording = false,
        CLOSEFIGURE => device.path.close(),
        FILLPATH | STROKEPATH | STROKEANDFILLPATH => {
            let paint = match kind {
                FILLPATH => Paint::Fill,
                STROKEPATH => Paint::Line,
                _ => Paint::Both,
            };
            let path = device.take_path();
            device.paint(path, paint)?;
        }
        MOVETOEX => device.move_to(record.point()?),
        LINETO => device.line_through(&[record.point()?], false)?,
        POLYBEZIER..=POLYPOLYGON => polygons(device, kind, record, Record::point)?,
        POLYBEZIER16..=POLYPOLYGON16 => polygons(
            device,
            kind - POLYBEZIER16 + POLYBEZIER,
            record,
            Record::short_point,
        )?,
        RECTANGLE => device.draw(figures::rectangle(record.corners()?), Paint::Both)?,
        ELLIPSE => device.draw(figures::ellipse(record.corners()?), Paint::Both)?,
        ROUNDRECT => device.draw(
            figures::rounded(record.corners()?, record.point()?),
            Paint::Both,
        )?,
        ARC => device.arc(record.corners()?, record.corners()?, Arc::Open)?,
        CHORD => device.arc(record.corners()?, record.corners()?, Arc::Chord)?,
        PIE => device.arc(record.corners()?, record.corners()?, Arc::Pie)?,
        SETPIXELV => {
            let at = record.point()?;
            let pixel = figures::rectangle([at, at + Point::from_xy(1.0, 1.0)]);
            device.flood(pixel, Some((record.color()?, 1.0)))?;
        }
        PAINTRGN => {
            let fill = device.ink(device.state.brush);
            device.flood(region(record.skip(20)?)?, fill)?;
        }
        GRADIENTFILL => gradient(device, record)?,
        EXTTEXTOUTA | EXTTEXTOUTW => text(device, kind == EXTTEXTOUTW, record.skip(28)?)?,
        SMALLTEXTOUT => small_text(device, record)?,
        BITBLT | STRETCHBLT | ALPHABLEND | TRANSPARENTBLT => transfer(device, kind, record)?,
        STRETCHDIBITS | SETDIBITSTODEVICE => {
            let (corner, source, dib) =
                (record.skip(16)?.point()?, record.corners()?, dib(record)?);
            let (operation, size) = match kind {
                STRETCHDIBITS => (record.skip(4)?.u32()?, record.point()?),
                _ => (0xCC_0020, source[1]),
            };
            match dib {
                Some(dib) => device.bitmap(
                    dib,
                    source,
                    true,
                    [corner, size],
                    Blend::of_operation(operation),
                )?,
                None => device.block([corner, size], operation)?,
            }
        }
        MASKBLT | PLGBLT => device.approximate("bitmaps of a rare kind"),
        ANGLEARC | ARCTO | POLYDRAW | POLYDRAW16 => device.approximate("curves of a rare kind"),
        POLYTEXTOUTA | POLYTEXTOUTW => device.approximate("text of a rare kind"),
        FRAMERGN | INVERTRGN | EXTFLOODFILL => device.approximate("filled regions"),
        _ => {}
    }
    Ok(())
}

fn polygons<'a>(
    device: &mut Device,
    kind: u32,
    record: &mut Record<'a>,
    point: fn(&mut Record<'a>) -> Played<Point>,
) -> Played {
    let mut total = record.skip(16)?.u32()?;
    let mut counts = vec![total];
    if matches!(kind, POLYPOLYLINE | POLYPOLYGON) {
        total = record.u32()?;
        counts = record.many(counts[0], Record::u32)?;
    }
    let points = record.many(total, point)?;
    match kind {
        POLYBEZIER => device.curves(&points),
        POLYBEZIERTO | POLYLINETO => device.line_through(&points, kind == POLYBEZIERTO),
        POLYGON | POLYPOLYGON => device.polygons(&points, &counts, Paint::Both),
        _ => device.polygons(&points, &counts, Paint::Line),
    }
}

/// Each rectangle or triangle takes the mean of its corners' colours.
fn gradient(device: &mut Device, record: &mut Record) -> Played {
    device.approximate("gradients");
    let (count, figures, mode) = (record.skip(16)?.u32()?, record.u32()?, record.u32()?);
    let vertices = record.many(count, |own| {
        let (at, [_, red, _, green, _, blue, ..]) = (own.point()?, own.array::<8>()?);
        Ok((at, Color([red, green, blue])))
    })?;
    for _ in 0..figures {
        let corners = record.many(if mode == 2 { 3 } else { 2 }, |own| {
            vertices
                .get(own.u32()? as usize)
                .copied()
                .ok_or_else(cut_short)
        })?;
        let mean = corners[0].1.mixed(corners[1].1, 0.5);
        let (path, color) = match corners[..] {
            [(a, _), (b, _), (c, third)] => {
                let mut path = PathBuilder::new();
                path.move_to(a.x, a.y);
                path.line_to(b.x, b.y);
                path.line_to(c.x, c.y);
                (path.finish(), mean.mixed(third, 1.0 / 3.0))
            }
            _ => (figures::rectangle([corners[0].0, corners[1].0]), mean),
        };
        device.flood(path, Some((color, 1.0)))?;
    }
    Ok(())
}

/// Glyphs by their numbers in the font. These fonts have ASCII in order from glyph 3; of others nothing is known.
fn glyphs_as_text(device: &mut Device, bytes: &[u8]) -> String {
    const IN_ORDER: [&str; 6] = [
        "Arial",
        "Times New Roman",
        "Courier New",
        "Tahoma",
        "Verdana",
        "Segoe UI",
    ];
    let is_known = IN_ORDER.contains(&&*device.state.font.family);
    let letters = bytes.as_chunks().0.iter().map(|glyph| match glyph {
        [number @ 3..=97, 0] if is_known => char::from(number + 29),
        _ => {
            device.approximate("text that is stored as glyph numbers");
            ' '
        }
    });
    letters.collect()
}

fn text(device: &mut Device, is_wide: bool, record: &mut Record) -> Played {
    let (at, count, start, options) = (
        record.point()?,
        record.u32()? as usize,
        record.u32()?,
        record.u32()?,
    );
    let area = (options & NO_RECT == 0)
        .then(|| record.corners())
        .transpose()?;
    let bytes = record.at(start, count.saturating_mul(if is_wide { 2 } else { 1 }))?;
    let step = if options & PDY == 0 { 4 } else { 8 };
    let offset = record.u32().ok().filter(|offset| *offset > 0);
    let advances = offset.and_then(|offset| record.at(offset, count * step).ok());
    let advances = advances.unwrap_or_default().chunks(step);
    let advances: Vec<f32> = advances
        .map(|own| Record::new(own).long())
        .collect::<Played<_>>()?;
    let words = match is_wide {
        true if options & GLYPH_INDEX != 0 => {
            Words::new(glyphs_as_text(device, bytes), &advances, |_| 1)
        }
        true => Words::new(utf16(bytes), &advances, char::len_utf16),
        false => Words::decode(bytes, &advances, &device.state.font),
    };
    device.text(at, words, options, area)
}

fn small_text(device: &mut Device, record: &mut Record) -> Played {
    let (at, count, options) = (record.point()?, record.u32()? as usize, record.u32()?);
    record.skip(12)?;
    let area = (options & NO_RECT == 0)
        .then(|| record.corners())
        .transpose()?;
    let units = match options & SMALL_CHARS {
        0 => record.bytes(count.saturating_mul(2))?.to_vec(),
        _ => record
            .bytes(count)?
            .iter()
            .flat_map(|low| [*low, 0])
            .collect(),
    };
    let text = match options & GLYPH_INDEX {
        0 => utf16(&units),
        _ => glyphs_as_text(device, &units),
    };
    device.text(at, Words::new(text, &[], |_| 1), options, area)
}

fn transfer(device: &mut Device, kind: u32, record: &mut Record) -> Played {
    let (target, operation, corner) = (record.skip(16)?.corners()?, record.u32()?, record.point()?);
    let Some(dib) = dib(record.skip(32)?)? else {
        return device.block(target, operation);
    };
    let size = if kind == BITBLT {
        target[1]
    } else {
        record.point()?
    };
    let blend = match (kind, operation.to_le_bytes()) {
        (ALPHABLEND, [_, _, opacity, format]) => Some(Blend::Alpha(opacity, format & 1 != 0)),
        (TRANSPARENTBLT, [red, green, blue, _]) => Some(Blend::Keyed(Color([red, green, blue]))),
        _ => Blend::of_operation(operation),
    };
    device.bitmap(dib, [corner, size], false, target, blend)
}
