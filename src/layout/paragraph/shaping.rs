//! From runs of text to units: fonts, direction, glyphs, and where lines may break.

use std::borrow::Cow;
use std::rc::Rc;

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::phrases::Phrases;
use super::runs::run;
use super::{Kind, Object, Paragraph, Run, Unit};
use crate::content::{Look, Span};
use crate::document::color::Color;
use crate::fonts::{FaceId, Features, Shaped};
use crate::layout::display::{Mark, Point};
use crate::layout::fallback::{is_dingbat, is_foreign};
use crate::layout::scripts::{self, Slot, is_combining, is_east_asian};
use crate::layout::setter::Setter;
use crate::resolve::format::{ParagraphFormat, RunFormat};
use crate::units::LARGEST_PAGE;
use crate::xml::NodeId;

const SMALL_CAPS: f32 = 0.8;

/// Between an East Asian character and a Western letter or digit, as a share of the size.
pub const SCRIPT_GAP: f32 = 0.25;

pub struct Builder {
    pub paragraph: Paragraph,
    /// It goes with the first text, wherever a break puts that.
    pub heading: Option<Mark>,
    pub phrases: Phrases,
    /// One for each run after the mark's.
    pending: Vec<Unshaped>,
    background: Option<Color>,
}

/// How a run becomes units. Its text ends where the next run's starts.
struct Unshaped {
    kind: Kind,
    features: Features,
    letter_spacing: f32,
    on_grid: bool,
    /// It hangs past the text, and moves nothing.
    is_weightless: bool,
}

impl Unshaped {
    fn of(kind: Kind) -> Self {
        Unshaped {
            kind,
            features: Features::default(),
            letter_spacing: 0.0,
            on_grid: false,
            is_weightless: false,
        }
    }
}

impl Builder {
    pub fn new(
        setter: &mut Setter,
        format: ParagraphFormat,
        mark: &RunFormat,
        background: Option<Color>,
    ) -> Self {
        let slot = Slot::of(' ', mark);
        let runs = vec![run(
            setter,
            &Look::plain(mark.clone()),
            slot,
            "",
            background,
        )];
        let paragraph = Paragraph {
            format,
            style: None,
            text: String::new(),
            units: Vec::new(),
            runs,
            sources: Vec::new(),
            label: None,
            line_pitch: None,
            is_changed: false,
            is_bare_break: false,
            has_objects: false,
            is_bidirectional: false,
        };
        Builder {
            paragraph,
            heading: None,
            phrases: Phrases::default(),
            pending: Vec::new(),
            background,
        }
    }

    /// Until `finish`, a source is noted by its first run.
    pub fn begin_source(&mut self, source: NodeId) {
        self.paragraph
            .sources
            .push((source, self.paragraph.runs.len()));
    }

    fn push(&mut self, run: Run, pending: Unshaped, text: &str) {
        self.paragraph.runs.push(Run {
            start: self.paragraph.text.len(),
            ..run
        });
        self.paragraph.text += text;
        self.pending.push(pending);
    }

    pub fn anchor(&mut self, object: Object) {
        let previous = &self.paragraph.runs[self.paragraph.runs.len() - 1];
        let length = match &self.paragraph.text[previous.start..] {
            // A break has one byte in the source.
            "\u{2028}" => 1,
            text => text.len(),
        };
        let source_offset = previous.source_offset + length;
        let run = Run {
            object: Some(Rc::new(object)),
            decoration: None,
            source_offset,
            ..previous.clone()
        };
        self.paragraph.has_objects = true;
        self.push(run, Unshaped::of(Kind::Anchor), "");
    }

    /// A tab, a break or an inset, and the character that stands for it.
    pub fn control(
        &mut self,
        setter: &mut Setter,
        (kind, character): (Kind, char),
        span: &Span,
        object: Option<Object>,
    ) {
        let slot = Slot::of(' ', &span.look.format);
        let mut run = run(setter, &span.look, slot, "", self.background);
        run.element = self.phrases.next(&mut setter.tagger, &span.look, slot, " ");
        self.push(
            Run {
                object: object.map(Rc::new),
                source_offset: span.offset,
                ..run
            },
            Unshaped::of(kind),
            character.encode_utf8(&mut [0; 4]),
        );
    }

    pub fn changed_mark(&mut self, setter: &mut Setter, look: &Look) {
        let run = run(setter, look, Slot::Ascii, "", self.background);
        self.push(
            Run {
                source_offset: usize::MAX / 2,
                element: self.phrases.paragraph,
                ..run
            },
            Unshaped {
                is_weightless: true,
                ..Unshaped::of(Kind::Glyph)
            },
            "¶",
        );
    }

    pub fn text(&mut self, setter: &mut Setter, text: &str, look: &Look, source_offset: usize) {
        let format = &look.format;
        let is_small = |character: char| {
            format.small_caps && !format.caps && (character.is_lowercase() || character == ' ')
        };
        let class = |character: char| {
            (
                Slot::of(character, format),
                is_small(character),
                is_dingbat(character),
            )
        };
        // `stretch` counts the bytes that are left of those in one class.
        let (mut rest, mut stretch, mut is_japanese) = (text, 0, false);
        while let Some(first) = rest.chars().next() {
            let kind @ (slot, small, _) = class(first);
            let differs = |character: char| class(character) != kind && !is_combining(character);
            if stretch == 0 {
                stretch = rest.find(differs).unwrap_or(rest.len());
                is_japanese = slot == Slot::EastAsian
                    && setter
                        .typefaces
                        .choose(format, slot, &rest[..stretch])
                        .is_japanese();
            }
            let falls_back_otherwise =
                |own: char| is_foreign(own) != is_foreign(first) && !is_combining(own);
            let end = is_japanese
                .then(|| rest[..stretch].find(falls_back_otherwise))
                .flatten();
            let (piece, after) = rest.split_at(end.unwrap_or(stretch));
            stretch -= piece.len();
            let mut run = run(setter, look, slot, piece, self.background);
            run.source_offset = source_offset + text.len() - rest.len();
            run.element = self.phrases.next(&mut setter.tagger, look, slot, piece);
            run.size *= if small { SMALL_CAPS } else { 1.0 };
            let typography = &format.typography;
            let features = Features {
                right_to_left: false,
                kerning: typography
                    .kerned_from
                    .is_some_and(|least| format.font_size >= least)
                    && slot != Slot::EastAsian,
                ligatures: typography.ligatures && format.letter_spacing == 0.0,
            };
            let pending = Unshaped {
                features,
                letter_spacing: format.letter_spacing.clamp(-LARGEST_PAGE, LARGEST_PAGE),
                on_grid: !typography.ignores_grid && !setter.surround.off_grid,
                ..Unshaped::of(Kind::Glyph)
            };
            let shown = if format.caps || small {
                Cow::Owned(piece.to_uppercase())
            } else {
                piece.into()
            };
            // Word treats a tab that is stored as text as a tab.
            for (index, part) in shown.split('\t').enumerate() {
                if index > 0 {
                    self.push(run.clone(), Unshaped::of(Kind::Tab), "\t");
                }
                self.push(run.clone(), Unshaped { ..pending }, part);
            }
            rest = after;
        }
        if let Some(heading) = self.heading.take_if(|_| !text.is_empty()) {
            self.anchor(Object::Mark(heading));
        }
    }

    pub fn finish(self, setter: &mut Setter) -> Paragraph {
        let Builder {
            mut paragraph,
            pending,
            ..
        } = self;
        let Paragraph {
            text,
            runs,
            units,
            sources,
            format,
            ..
        } = &mut paragraph;
        let is_bidirectional =
            format.right_to_left || !text.is_ascii() && text.contains(scripts::is_right_to_left);
        let base = if format.right_to_left {
            Level::rtl()
        } else {
            Level::ltr()
        };
        let levels = if is_bidirectional {
            ParagraphBidiInfo::new(text, Some(base)).levels
        } else {
            Vec::new()
        };
        let level = |offset: usize| levels.get(offset).unwrap_or(&base).number();
        let (mut shaped, mut first_units) = (Vec::new(), vec![0]);
        units.reserve(text.len() + 4);
        for (index, pending) in (1..).zip(&pending) {
            let (run, end) = (
                &runs[index],
                runs.get(index + 1).map_or(text.len(), |next| next.start),
            );
            let blank = Unit {
                kind: pending.kind,
                breaks: false,
                has_gap: false,
                level: level(run.start),
                face: FaceId::default(),
                glyph: 0,
                run: index as u32,
                cluster: run.start as u32,
                advance: 0.0,
                offset: Point::default(),
            };
            first_units.push(units.len());
            match run.object.as_deref() {
                Some(Object::Inset(inset)) => units.push(Unit {
                    advance: inset.width,
                    ..blank
                }),
                _ if pending.kind != Kind::Glyph => units.push(blank),
                _ => {
                    let mut start = run.start;
                    while start < end {
                        let stop = if is_bidirectional {
                            (start..end)
                                .find(|offset| level(*offset) != level(start))
                                .unwrap_or(end)
                        } else {
                            end
                        };
                        let template = Unit {
                            level: level(start),
                            cluster: start as u32,
                            ..blank
                        };
                        shape(
                            setter,
                            run,
                            pending,
                            &text[start..stop],
                            template,
                            &mut shaped,
                            units,
                        );
                        start = stop;
                    }
                }
            }
        }
        for (_, first) in sources {
            *first = first_units.get(*first).copied().unwrap_or(units.len());
        }
        paragraph.is_bidirectional = is_bidirectional;
        paragraph.relate_neighbours(setter);
        paragraph
    }
}

fn shape(
    setter: &mut Setter,
    run: &Run,
    pending: &Unshaped,
    text: &str,
    template: Unit,
    shaped: &mut Vec<Shaped>,
    units: &mut Vec<Unit>,
) {
    let (typefaces, section) = (&mut setter.typefaces, &setter.section);
    let features = Features {
        right_to_left: template.level % 2 == 1,
        ..pending.features
    };
    shaped.clear();
    typefaces
        .library
        .shape(&run.font, text, features, shaped, &mut typefaces.report);
    let (em, grid) = (
        run.size * run.stretch,
        section.character_space.filter(|_| pending.on_grid),
    );
    for glyph in shaped.iter() {
        let mut unit = Unit {
            face: glyph.face,
            glyph: glyph.id,
            cluster: template.cluster + glyph.cluster,
            advance: glyph.advance * em,
            offset: Point {
                x: glyph.offset[0] * em,
                y: glyph.offset[1] * run.size,
            },
            ..template
        };
        let character = text[glyph.cluster as usize..].chars().next().unwrap_or(' ');
        match character {
            ' ' | '\u{3000}' => unit.kind = Kind::Space,
            '\u{AD}' | '\u{2011}' => {
                let mut hyphen = Vec::new();
                typefaces.library.shape(
                    &run.font,
                    "-",
                    Features::default(),
                    &mut hyphen,
                    &mut typefaces.report,
                );
                if let Some(hyphen) = hyphen.first() {
                    (unit.face, unit.glyph, unit.advance) =
                        (hyphen.face, hyphen.id, hyphen.advance * em);
                }
                unit.kind = if character == '\u{AD}' {
                    Kind::SoftHyphen
                } else {
                    Kind::Glyph
                };
            }
            _ => {}
        }
        if pending.is_weightless {
            (unit.kind, unit.advance) = (Kind::Space, 0.0);
        } else if unit.advance > 0.0 {
            unit.advance += pending.letter_spacing;
            unit.advance = match grid {
                Some(extra) if is_east_asian(character) && section.snaps_characters => {
                    let cell = (setter.reader.styles.usual_run().font_size + extra).max(1.0);
                    (unit.advance / cell - 0.001).ceil() * cell
                }
                Some(extra) if is_east_asian(character) => unit.advance + extra,
                Some(extra) if !section.snaps_characters => unit.advance + extra / 2.0,
                _ => unit.advance,
            }
            .max(0.0);
        }
        units.push(unit);
    }
}

impl Paragraph {
    /// Says where lines may start, and sets the gaps that East Asian text has beside Western text.
    fn relate_neighbours(&mut self, setter: &Setter) {
        let (setting, is_ascii) = (self.format.setting, self.text.is_ascii());
        let mut previous: Option<(usize, char)> = None;
        for index in 0..self.units.len() {
            let unit = self.units[index];
            if unit.kind == Kind::Anchor {
                continue;
            }
            let after = self.character(&unit);
            let Some((earlier, before)) = previous
                .replace((index, after))
                .filter(|(earlier, _)| self.units[*earlier].cluster != unit.cluster)
            else {
                continue;
            };
            self.units[index].breaks = scripts::may_break(before, after, setting.breaks_words);
            if is_ascii {
                continue;
            }
            // Word has rules for punctuation only in the East Asian languages. In its PDFs of text that is marked as another, a line can start with a full stop.
            self.units[index].breaks |= scripts::is_compressible(after)
                && self.run(&unit).has_east_asian_language == Some(false)
                && is_east_asian(before);
            let is_letter =
                |character: char| is_east_asian(character) && character.is_alphanumeric();
            let wants_gap = |western: char| {
                !is_east_asian(western)
                    && (western.is_alphabetic() && !setting.tight_letters
                        || western.is_ascii_digit() && !setting.tight_digits)
            };
            if is_letter(before) && wants_gap(after) || is_letter(after) && wants_gap(before) {
                self.units[earlier].advance += SCRIPT_GAP * self.run(&self.units[earlier]).size;
                self.units[earlier].has_gap = true;
            }
            let is_wide = |character: char| character == ' ' || is_east_asian(character);
            if setter.rules.balances_spaces && is_wide(before) && is_wide(after) {
                for (space, _) in [(earlier, before), (index, after)]
                    .into_iter()
                    .filter(|(_, character)| *character == ' ')
                {
                    self.units[space].advance = self.run(&self.units[space]).size / 2.0;
                }
            }
        }
    }
}
