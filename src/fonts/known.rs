//! The measures of fonts that cannot be bundled. The two data files describe their own columns.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::bundled::Bundled;
use super::characters;
use super::look::{Language, Look};
use super::program::Metrics;
use super::{Style, name_key};

const FAMILIES: &str = include_str!("families.txt");
const WIDTHS: &str = include_str!("widths.txt");
const UNITS_PER_EM: f32 = 2048.0;

fn rows(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines().filter(|row| !row.starts_with('#'))
}

fn ems(units: &str) -> Option<f32> {
    Some(f32::from(units.parse::<u16>().ok()?) / UNITS_PER_EM)
}

#[derive(Clone, Copy)]
pub struct Family {
    /// Separated by `|`.
    names: &'static str,
    pub look: Look,
    pub metrics: Metrics,
    pub widths: WidthSource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WidthSource {
    /// The bundled family has the same widths. The tables, if any, are for letters that it lacks.
    Twin(&'static str),
    Own(&'static str),
    /// A similar font's, or only some of its own.
    Near(&'static str),
    Unknown,
}

impl Family {
    pub fn named(key: &str) -> Option<Self> {
        static ROWS: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
            let keyed = rows(FAMILIES).flat_map(|row| {
                let names = row.split('\t').next().unwrap_or_default().split('|');
                names.map(move |name| (name_key(name), row))
            });
            keyed.collect()
        });
        Family::parse(ROWS.get(key)?)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split('|')
    }

    fn parse(row: &'static str) -> Option<Self> {
        let mut columns = row.split('\t');
        let (names, look) = (columns.next()?, parse_look(columns.next()?)?);
        let mut lengths = columns.next()?.split(' ').map(ems);
        let metrics = Metrics {
            ascent: lengths.next()??,
            descent: lengths.next()??,
            gap: lengths.next()??,
            underline_offset: lengths.next()??,
            underline_thickness: lengths.next()??,
            strike_offset: lengths.next()??,
        };
        Some(Family {
            names,
            look,
            metrics: match look.language {
                // The older ones are drawn on a grid of 256.
                Some(_) if (metrics.ascent * 256.0).fract() == 0.0 => metrics.for_east_asian(256.0),
                Some(_) => metrics.for_east_asian(UNITS_PER_EM),
                None => metrics,
            },
            widths: match columns.next()? {
                "?" => WidthSource::Unknown,
                tables => match tables.split_at_checked(1)? {
                    ("=", tables) => WidthSource::Twin(tables),
                    ("~", tables) => WidthSource::Near(tables),
                    _ => WidthSource::Own(tables),
                },
            },
        })
    }
}

fn parse_look(column: &str) -> Option<Look> {
    let mut words = column.split(' ');
    let mut look = Look::of(match words.next()? {
        "sans" => Bundled::Sans,
        "serif" => Bundled::Serif,
        "mono" => Bundled::Mono,
        "carlito" => Bundled::Carlito,
        "caladea" => Bundled::Caladea,
        "dejavu" => Bundled::DejaVu,
        _ => return None,
    });
    for word in words {
        match word {
            "heavy" => look.is_heavy = true,
            "mincho" => look.has_serifs = true,
            "ja" => look.language = Some(Language::Japanese),
            "ko" => look.language = Some(Language::Korean),
            "sc" => look.language = Some(Language::SimplifiedChinese),
            "tc" => look.language = Some(Language::TraditionalChinese),
            _ => return None,
        }
    }
    Some(look)
}

/// The advances of one style, as ranges of characters. Earlier ranges win.
#[derive(Default)]
pub struct Widths(Vec<(u32, u32, f32)>);

impl Widths {
    /// `None` unless each of the tables has the style.
    pub(super) fn read(tables: &str, style: Style) -> Option<Self> {
        let letter = ['r', 'b', 'i', 'z'][style.index()];
        let mut widths = Widths::default();
        for table in tables.split('+') {
            let runs = rows(WIDTHS).find_map(|row| {
                let rest = row.strip_prefix(table)?.strip_prefix('\t')?;
                let (styles, runs) = rest.split_once('\t')?;
                styles.contains(letter).then_some(runs)
            });
            runs?.split(' ').try_for_each(|run| widths.add(run))?;
        }
        Some(widths)
    }

    fn add(&mut self, run: &str) -> Option<()> {
        let code = |digits: &str| u32::from_str_radix(digits, 16).ok();
        let (characters, widths) = run.split_once(':')?;
        if let Some((first, last)) = characters.split_once('-') {
            self.0.push((code(first)?, code(last)?, ems(widths)?));
            return Some(());
        }
        for (character, width) in (code(characters)?..).zip(widths.split(',')) {
            self.0.push((character, character, ems(width)?));
        }
        Some(())
    }

    /// An accented letter is as wide as the letter.
    pub fn get(&self, character: char) -> Option<f32> {
        let code = u32::from(character);
        let mut ranges = self.0.iter();
        match ranges.find(|(first, last, _)| (*first..=*last).contains(&code)) {
            Some((.., width)) => Some(*width),
            None if character.is_alphabetic() => self.get(characters::base(character)?),
            None => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_parses_and_every_name_is_given_once() {
        let mut keys = std::collections::HashSet::new();
        for row in rows(FAMILIES) {
            let family = Family::parse(row).expect(row);
            for name in family.names() {
                assert!(keys.insert(name_key(name)), "{name}");
            }
            if let WidthSource::Own(tables) | WidthSource::Near(tables) = family.widths {
                assert!(Widths::read(tables, Style::default()).is_some(), "{row}");
            }
        }
        for row in rows(WIDTHS) {
            let mut runs = row.split('\t').nth(2).expect(row).split(' ');
            assert!(
                runs.all(|run| Widths::default().add(run).is_some()),
                "{row}"
            );
        }
    }
}
