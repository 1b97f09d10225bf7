//! EMF and WMF pictures as items. Their text is set in the document's fonts, so it can be searched.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::layout::display::Paint;
use crate::layout::display::{
    Embedded, Glyph, Group, Image, Ink, Item, Manner, Rect, Shape, Stroke, Transform,
};
use crate::layout::host::{Host, Inset};
use crate::layout::scripts::is_right_to_left;
use crate::metafile::{self, Clip, Lettering, Mark, Metafile, Rise, is_metafile, is_rectangle};
use crate::package::crop::Crop;
use crate::package::picture::Fault;
use crate::resolve::format::RunFormat;
use crate::warning::Warn;

/// Text is set at this size, and scaled to its own.
const SET_SIZE: f32 = 10.0;

/// A picture with more points than this is pixels where it repeats, so that the PDF holds it once.
const HEAVY: usize = 10_000;

/// Of all the pictures of a document, in bytes of their files.
const MOST_PLAYED: usize = 512 << 20;

/// The pictures that have been played, by part and size. `None` for a part that is no metafile.
#[derive(Default)]
pub struct Metafiles {
    known: FxHashMap<String, Option<Rc<[u8]>>>,
    played: FxHashMap<(String, [u32; 2]), Result<Played, Rc<str>>>,
    bytes: usize,
}

#[derive(Clone)]
struct Played {
    item: Rc<Item>,
    /// About how many points its shapes have.
    weight: usize,
}

fn file(host: &mut dyn Host, part: &str) -> Option<Rc<[u8]>> {
    let package = &host.document().package;
    // A page map must not cost the inflating of every photograph.
    let kind = package.content_type(part).unwrap_or("");
    if ["png", "jpeg", "gif", "svg+xml"]
        .iter()
        .any(|own| kind.ends_with(own))
    {
        return None;
    }
    let read = || {
        Some(package.bytes(part).ok()??)
            .filter(|bytes| is_metafile(bytes))
            .map(Rc::from)
    };
    host.metafiles()
        .known
        .entry(part.into())
        .or_insert_with(read)
        .clone()
}

/// What `crop` leaves of a metafile, in `area`. `None` if the part is no metafile, and the cause if it cannot be drawn.
pub fn metafile(
    host: &mut dyn Host,
    part: &str,
    area: Rect,
    crop: Crop,
) -> Option<Result<Item, Rc<str>>> {
    let bytes = file(host, part)?;
    let [top, right, bottom, left] = crop.shares();
    let size = [
        area.width / (1.0 - left - right).max(0.001),
        area.height / (1.0 - top - bottom).max(0.001),
    ];
    let key = (part.to_owned(), size.map(f32::to_bits));
    let known = host.metafiles().played.get(&key).cloned();
    let repeats = known.is_some() || host.is_on_every_page();
    let played = known.unwrap_or_else(|| {
        let played = play(host, part, &bytes, size).map_err(|Fault(cause)| cause.into());
        host.metafiles().played.insert(key, played.clone());
        played
    });
    Some(played.map(|Played { item, weight }| {
        // A clip would leave what is cropped away in the file.
        match crop != Crop::default() || repeats && weight > HEAVY {
            false => Item::shifted(area.x, area.y, [Item::clone(&item)]),
            true => {
                let image = Image {
                    part: part.into(),
                    svg: None,
                    crop,
                    embedded: Some(Embedded::Drawing(item, size)),
                };
                Item::Image(area, image.into())
            }
        }
    }))
}

fn play(host: &mut dyn Host, part: &str, bytes: &[u8], size: [f32; 2]) -> Result<Played, Fault> {
    host.metafiles().bytes += bytes.len();
    if host.metafiles().bytes > MOST_PLAYED {
        return Err(Fault(format!(
            "is past the {} MB of EMF and WMF that are drawn",
            MOST_PLAYED >> 20
        )));
    }
    let picture = Metafile::play(bytes, size, &host.document().package.limits)?;
    for what in &picture.approximations {
        let message = format!("An EMF or WMF picture has {what}, left out or drawn more plainly.");
        host.warnings().add(Warn::ShapeApproximated, message);
    }
    let (mut items, mut weight) = (Vec::new(), 0);
    // The marks that need one clip, one after another, share it.
    let mut clipped: Option<(Rc<Clip>, Vec<Item>)> = None;
    for (mark, clip) in picture.marks {
        crate::progress::tick();
        weight += match &mark {
            Mark::Shape(shape) => shape.path.points().len(),
            Mark::Text(text) => 4 + text.text.len(),
            Mark::Bitmap(..) => 4,
        };
        let Some(((item, reach), bounds)) = placed(host, part, mark).zip(clip.bounds) else {
            continue;
        };
        let Some(shown) = reach.intersect(&bounds) else {
            continue;
        };
        let is_cut = !clip.outlines.is_empty()
            || shown.width() + shown.height() < reach.width() + reach.height() - 0.01;
        match &mut clipped {
            Some((own, inner)) if Rc::ptr_eq(own, &clip) => inner.push(item),
            _ => {
                items.extend(clipped.take().and_then(|(own, inner)| within(&own, inner)));
                match is_cut {
                    true => clipped = Some((clip, vec![item])),
                    false => items.push(item),
                }
            }
        }
    }
    items.extend(clipped.and_then(|(own, inner)| within(&own, inner)));
    let item = Rc::new(Item::shifted(0.0, 0.0, items));
    Ok(Played { item, weight })
}

fn within(clip: &Clip, mut items: Vec<Item>) -> Option<Item> {
    let bounds = Rc::new(tiny_skia::PathBuilder::from_rect(clip.bounds?));
    for outline in clip.outlines.iter().chain([&bounds]) {
        items = vec![Item::Group(Box::new(Group {
            transform: Transform::identity(),
            clip: None,
            outline: Some(outline.clone()),
            items: items.into(),
        }))];
    }
    items.pop()
}

/// A mark as an item, with the area that it may touch.
fn placed(host: &mut dyn Host, part: &str, mark: Mark) -> Option<(Item, tiny_skia::Rect)> {
    let opaque = |color| Ink {
        color,
        opacity: 1.0,
    };
    match mark {
        Mark::Shape(metafile::Shape {
            path,
            fill,
            fills_overlaps,
            line,
        }) => {
            let margin = line.map_or(0.001, |line| line.width / 2.0);
            let reach = path.bounds().outset(margin, margin)?;
            // A gradient is stored as strips, and fills leave no seams between them.
            if let (Some((color, 1.0)), None, true) = (fill, line, is_rectangle(&path)) {
                let own = path.bounds();
                let area = Rect::new(own.x(), own.y(), own.width(), own.height());
                return Some((Item::Fill(area, color), reach));
            }
            let shape = Shape {
                path,
                fill: fill.map(|(color, opacity)| Paint::Flat(Ink { color, opacity })),
                stroke: line.map(|line| Stroke {
                    ink: opaque(line.color),
                    width: line.width,
                    dash: line.dash,
                }),
                manner: Manner {
                    fills_overlaps,
                    is_round: line.is_some_and(|line| line.is_round),
                },
            };
            Some((Item::Shape(Box::new(shape)), reach))
        }
        Mark::Bitmap(transform, bitmap) => {
            let reach = tiny_skia::Rect::from_xywh(0.0, 0.0, 1.0, 1.0)?.transform(transform)?;
            let image = Image {
                part: part.into(),
                svg: None,
                crop: Crop::default(),
                embedded: Some(Embedded::Bitmap(bitmap)),
            };
            let image = Item::Image(Rect::new(0.0, 0.0, 1.0, 1.0), image.into());
            Some((Item::group(transform, None, [image]), reach))
        }
        Mark::Text(lettering) => text(host, &lettering),
    }
}

fn text(host: &mut dyn Host, lettering: &Lettering) -> Option<(Item, tiny_skia::Rect)> {
    let font = &lettering.font;
    let mut format = RunFormat {
        font_family: font.family.clone(),
        font_size: SET_SIZE,
        bold: font.bold,
        italic: font.italic,
        color: Some(lettering.color),
        ..RunFormat::default()
    };
    let typography = Rc::make_mut(&mut format.typography);
    typography.other_font = Some(font.family.clone());
    typography.east_asian_font = Some(font.family.clone());
    typography.complex_font = Some(font.family.clone());
    let mut line = host.text(&lettering.text, &format);
    let height = if lettering.is_line_height {
        line.ascent + line.descent
    } else {
        SET_SIZE
    };
    if lettering.advances.len() == lettering.text.chars().count()
        && !lettering.text.contains(is_right_to_left)
    {
        respace(&mut line, lettering.advances.iter().map(|own| own * height));
    }
    let area = Rect::new(0.0, -line.ascent, line.width, line.ascent + line.descent);
    let rule = |top: f32| {
        Item::Fill(
            Rect::new(0.0, top * SET_SIZE, line.width, SET_SIZE / 16.0),
            lettering.color,
        )
    };
    let behind = lettering.background.map(|color| Item::Fill(area, color));
    let rules = [
        font.underline.then(|| rule(0.1)),
        font.strike.then(|| rule(-0.3)),
    ];
    let baseline = match lettering.rise {
        Rise::Top => line.ascent,
        Rise::Baseline => 0.0,
        Rise::Bottom => -line.descent,
    };
    let transform = lettering
        .transform
        .pre_scale(1.0 / height, 1.0 / height)
        .pre_translate(-lettering.lead * line.width, baseline);
    // The last advance of a line is often none.
    let reach =
        tiny_skia::Rect::from_xywh(0.0, area.y, line.width.max(SET_SIZE / 2.0), area.height)?;
    let items = behind
        .into_iter()
        .chain(line.items)
        .chain(rules.into_iter().flatten());
    Some((
        Item::group(transform, None, Vec::from_iter(items)),
        reach.transform(transform)?,
    ))
}

/// Puts each character where the file's own font had it.
fn respace(line: &mut Inset, mut advances: impl Iterator<Item = f32>) {
    line.width = 0.0;
    for item in &mut line.items {
        let Item::Text(text) = item else { continue };
        text.origin.x = line.width;
        let is_one_cluster = |one: &Glyph, next: &Glyph| one.cluster == next.cluster;
        for glyphs in text.glyphs.chunk_by_mut(is_one_cluster) {
            let [start, end] = glyphs[0].cluster.map(usize::from);
            let count = text
                .text
                .get(start..end)
                .map_or(0, |own| own.chars().count());
            let wanted: f32 = advances.by_ref().take(count).sum();
            let natural: f32 = glyphs.iter().map(|glyph| glyph.advance).sum();
            glyphs[glyphs.len() - 1].advance += wanted - natural;
            line.width += wanted;
        }
    }
}
