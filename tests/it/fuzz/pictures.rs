//! What is parsed only to be drawn: charts, diagrams, SVG, metafiles and fonts.

use fastrand::Rng;
use serde_json::json;

use super::mutations::{mutate_bytes, mutate_json, mutate_xml, pick};
use super::{fuzz, more_documents, render, survive, transform};
use crate::support::docx::{axes, chart, columns, formatted, mono_font, series, unzipped, zipped};
use crate::support::metafile::{bitmap, brush, emf, lettering, showing, wmf};
use crate::support::random::SVG;
use crate::support::{Docx, p};

#[test]
fn charts_and_svg() {
    const NUMBERS: [&str; 7] = ["0", "-1", "0.001", "1e9", "1e308", "-1e308", "NaN"];
    let digits = regex::Regex::new(r"\b\d+\b").unwrap();
    let renumbered = |rng: &mut Rng, text: &str| {
        let odd = |found: &regex::Captures| match rng.u8(..12) {
            0 if found[0].len() != 4 => pick(rng, &NUMBERS).to_owned(),
            _ => found[0].to_owned(),
        };
        digits.replace_all(text, odd).into_owned()
    };
    fuzz("figures", 30, |server, rng| {
        let mut svg = renumbered(rng, SVG).into_bytes();
        (0..rng.u8(..2)).for_each(|_| mutate_bytes(rng, &mut svg));
        server.put("logo.svg", &svg);
        let mut cell = || {
            pick(
                rng,
                &[
                    json!(0),
                    json!(3),
                    json!(-2.5),
                    json!(1e308),
                    json!(1e-300),
                    json!(null),
                    json!("5%"),
                ],
            )
        };
        let mut rows = json!([["", "a"], [1, cell()], [2, cell()], [3, 1]]);
        let kind = pick(rng, &["column", "bar", "line", "area", "pie", "scatter"]);
        let chart = json!({ "type": "chart", "chartType": kind, "rows": rows, "title": "t", "width": pick(rng, &[1, 60, 400]) });
        for block in [
            json!({ "type": "image", "file": "logo.svg", "width": 40 }),
            chart,
        ] {
            let call = json!({ "outputFile": "in.docx", "overwrite": true, "blocks": [block] });
            if survive(server, "document_create", call).is_some() {
                render(server, rng);
            }
        }
        let Ok(file) = std::fs::read(server.path("in.docx")) else {
            return;
        };
        let mut parts = unzipped(&file).unwrap();
        for (_, bytes) in parts.iter_mut().filter(|it| it.0.contains("charts/chart")) {
            let (declaration, markup) = str::from_utf8(bytes).unwrap().split_once("?>").unwrap();
            *bytes = format!("{declaration}?>{}", renumbered(rng, markup)).into_bytes();
        }
        server.put("in.docx", &zipped(&parts));
        render(server, rng);
        (0..rng.u8(..2)).for_each(|_| mutate_json(rng, &mut rows));
        transform(
            server,
            rng,
            json!({ "op": "setChartData", "target": "/body", "rows": rows }),
        );
    });
}

#[test]
fn metafiles() {
    const NUMBERS: [i32; 12] = [
        0,
        0,
        1,
        2,
        3,
        8,
        20,
        40,
        -1,
        0x7FC0_0000,
        i32::MAX,
        i32::MIN,
    ];
    const WMF_KINDS: [i16; 24] = [
        0x1E, 0x104, 0x127, 0x12D, 0x12E, 0x142, 0x1F0, 0x20C, 0x213, 0x2FA, 0x2FB, 0x2FC, 0x324,
        0x415, 0x416, 0x418, 0x521, 0x538, 0x61C, 0x61D, 0x81A, 0x940, 0xA32, 0xF43,
    ];
    fuzz("metafiles", 40, |server, rng| {
        let fields = |rng: &mut Rng| {
            let usable = &NUMBERS[..rng.usize(5..=12)];
            Vec::from_iter((0..60).map(|_| pick(rng, usable)))
        };
        let mut file = match rng.bool() {
            true => {
                let fill = bitmap([0, 0, 50, 50], pick(rng, &[0xCC_0020, 0x66_0046]), [1, 2]);
                let mut records = [brush(0), lettering(5, 30, ['a', 'א']), vec![fill; 2]].concat();
                for _ in 0..rng.u8(..4) {
                    let record = &mut records[rng.usize(..11)];
                    let field = rng.usize(1..record.len());
                    record[field] = pick(rng, &NUMBERS);
                }
                for _ in 0..rng.u8(..8) {
                    let record = [vec![rng.i32(2..119)], fields(rng)].concat();
                    records.insert(rng.usize(..=records.len()), record);
                }
                emf(&records)
            }
            false => wmf(&Vec::from_iter((0..rng.u8(..10)).map(|_| {
                let words = fields(rng)
                    .into_iter()
                    .map(|own| own.clamp(-0x8000, 0x7FFF) as i16);
                [pick(rng, &WMF_KINDS)].into_iter().chain(words).collect()
            }))),
        };
        (0..rng.u8(..4) / 3).for_each(|_| mutate_bytes(rng, &mut file));
        server.put(
            "in.docx",
            &showing(file, pick(rng, &["", "", r#"l="99999""#])).bytes(),
        );
        render(server, rng);
    });
}

#[test]
fn stored_charts_and_shapes() {
    let plots = columns("stacked", &series(0, "a", "FF0000", "", &[1.0, -2.0])) + &axes(1, "");
    let built = Docx::new(&p(&chart("one"))).charted("one", &plots).bytes();
    let is_drawn = |name: &str, bytes: &[u8]| {
        let has = |mark: &str| memchr::memmem::find(bytes, mark.as_bytes()).is_some();
        has("chartSpace")
            || name.contains("diagrams/d")
            || has("prstGeom") && has(":wsp")
            || has("<v:fill")
    };
    let stored = more_documents()
        .into_iter()
        .map(|file| std::fs::read(file).unwrap());
    let models = stored
        .chain([built])
        .filter_map(|file| unzipped(&file).ok());
    let models: Vec<_> = models
        .filter(|parts| parts.iter().any(|(name, bytes)| is_drawn(name, bytes)))
        .collect();
    fuzz("stored", 20, |server, rng| {
        let mut parts = pick(rng, &models);
        for (_, bytes) in parts
            .iter_mut()
            .filter(|(name, bytes)| is_drawn(name, bytes))
        {
            for _ in 0..rng.u8(..12) {
                let changed = str::from_utf8(bytes)
                    .ok()
                    .and_then(|xml| mutate_xml(rng, xml));
                changed
                    .into_iter()
                    .for_each(|xml| *bytes = xml.into_bytes());
            }
        }
        server.put("in.docx", &zipped(&parts));
        render(server, rng);
    });
}

#[test]
fn fonts() {
    let whole = mono_font();
    let number = |at: usize| u32::from_be_bytes(whole[at..at + 4].try_into().unwrap()) as usize;
    // Each table is as likely as any other, or only outlines would ever change.
    let entries = (0..number(4) >> 16).map(|index| 12 + 16 * index);
    let tables = entries.map(|entry| (number(entry + 8), number(entry + 12)));
    let tables: Vec<_> = tables.chain([(0, 320)]).collect();
    fuzz("fonts", 20, |server, rng| {
        let mut font = whole.clone();
        for _ in 0..rng.u8(1..30) {
            let (start, length) = pick(rng, &tables);
            let reach = length.min(pick(rng, &[40, 400, 20_000]));
            let any = rng.u8(..);
            font[start + rng.usize(..reach)] = pick(rng, &[0, 1, 0x7F, 0x80, 0xFF, any]);
        }
        (0..rng.u8(..8) / 7).for_each(|_| mutate_bytes(rng, &mut font));
        // A server keeps only so many embedded fonts, and would stop reading them.
        if rng.u8(..40) == 0 {
            server.restart();
        }
        let family = format!("House {}", rng.u32(..));
        let text = formatted(
            &format!(r#"<w:rFonts w:ascii="{family}" w:hAnsi="{family}" w:cs="{family}"/>"#),
            "Office fjord, Åé 12 Жλ אב",
        );
        server.put(
            "in.docx",
            &Docx::new(&p(&text)).embedding(&family, &font).bytes(),
        );
        render(server, rng);
    });
}
