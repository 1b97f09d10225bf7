use std::fs;
use std::path::Path;

use super::bundled::Bundled;
use super::*;

const PLAIN: Features = Features {
    right_to_left: false,
    kerning: false,
    ligatures: false,
};
const KERNED: Features = Features {
    kerning: true,
    ..PLAIN
};
const RIGHT_TO_LEFT: Features = Features {
    right_to_left: true,
    ..PLAIN
};

fn request(family: &str) -> Request<'_> {
    Request {
        family,
        bold: false,
        italic: false,
        hint: Hint::default(),
    }
}

struct Fixture {
    library: Library,
    report: Report,
}

impl Fixture {
    fn new(folder: Option<&Path>) -> Self {
        Fixture {
            library: Library::without_system(folder.map(Path::to_owned)),
            report: Report::default(),
        }
    }

    fn shape(&mut self, request: &Request, text: &str, features: Features) -> Vec<Shaped> {
        let (font, mut glyphs) = (self.library.font(request), Vec::new());
        let report = &mut self.report;
        self.library
            .shape(&font, text, features, &mut glyphs, report);
        glyphs
    }

    /// In 2048ths of an em.
    fn width(&mut self, family: &str, text: &str, features: Features) -> f32 {
        let glyphs = self.shape(&request(family), text, features);
        (glyphs.iter().map(|glyph| glyph.advance).sum::<f32>() * 2048.0).round()
    }

    fn painter(&mut self, request: &Request, text: &str) -> String {
        use skrifa::MetadataProvider;
        let id = self.shape(request, text, PLAIN)[0].face;
        let face = self.library.face(id);
        let font = skrifa::FontRef::new((*face.data).as_ref()).unwrap();
        let names = font.localized_strings(skrifa::string::StringId::FULL_NAME);
        names.english_or_first().unwrap().to_string()
    }

    fn warnings(self) -> String {
        serde_json::to_string(&self.report.warnings()).unwrap()
    }
}

/// The file of a bundled family, under another name.
fn renamed(family: Bundled, name: &str) -> Vec<u8> {
    let wide = |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_be_bytes).collect() };
    let old = wide(family.name());
    let new = wide(&format!("{name:<0$}", family.name().len()));
    let mut file = family.file(Style::default()).1.to_vec();
    while let Some(start) = memchr::memmem::find(&file, &old) {
        file[start..start + old.len()].copy_from_slice(&new);
    }
    file
}

#[test]
fn a_font_in_the_folder_outranks_its_twin() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("office")).unwrap();
    let file = |name: &str| folder.path().join("office").join(name);
    fs::write(file("a.TTF"), renamed(Bundled::Mono, "Arial")).unwrap();
    fs::write(file("b.ttf"), renamed(Bundled::Mono, "MS Mincho")).unwrap();
    let mut fonts = Fixture::new(Some(folder.path()));
    assert_eq!(fonts.width("ARIAL", "i", PLAIN), 1229.0);
    assert_eq!(fonts.width("ＭＳ 明朝", "i", PLAIN), 1229.0);
    let bold = Request {
        bold: true,
        ..request("Arial")
    };
    let id = fonts.shape(&bold, "i", PLAIN)[0].face;
    assert!(fonts.library.face(id).embolden);
    assert_eq!(fonts.warnings(), "[]");
}

#[test]
fn an_absent_font_is_painted_by_its_twin_or_a_look_alike() {
    let mut fonts = Fixture::new(None);
    let hinted = |hint| Request {
        hint,
        ..request("Unheard Of")
    };
    let none = Hint::default();
    for (request, painter) in [
        (request("Calibri"), "Carlito"),
        (request("Cambria"), "Caladea"),
        (request("Helvetica"), "Liberation Sans"),
        (request("Courier New CE"), "Liberation Mono"),
        (request("Arial-Bold"), "Liberation Sans Bold"),
        (request("Open Sans"), "Liberation Sans"),
        (request(""), "Liberation Serif"),
        (
            hinted(Hint {
                family: Some("swiss"),
                ..none
            }),
            "Liberation Sans",
        ),
        (
            hinted(Hint {
                pitch: Some("fixed"),
                ..none
            }),
            "Liberation Mono",
        ),
        (
            hinted(Hint {
                panose: Some("020B0604020202020204"),
                ..none
            }),
            "Liberation Sans",
        ),
        (
            hinted(Hint {
                alternative: Some("Nor This,Calibri"),
                ..none
            }),
            "Carlito",
        ),
    ] {
        assert_eq!(fonts.painter(&request, "a"), painter, "{}", request.family);
    }
}

#[test]
fn words_have_the_widths_of_the_named_font() {
    let mut fonts = Fixture::new(None);
    assert_eq!(fonts.width("Aptos", "Hi ", PLAIN), 1448.0 + 489.0 + 416.0);
    assert_eq!(fonts.width("Aptos", "é", PLAIN), 1079.0);
    assert_eq!(fonts.width("Aptos", "e\u{301}", PLAIN), 1079.0);
    assert_eq!(
        fonts.width("Aptos", "\u{A0}\u{2011}", KERNED),
        416.0 + 697.0
    );
    assert_eq!(fonts.width("Cambria", "a", PLAIN), 999.0);
    assert_eq!(fonts.width("ＭＳ 明朝", "ab日“ｱ", PLAIN), 3.5 * 2048.0);
    assert_eq!(fonts.width("Cambria", "Жё", PLAIN), 1890.0 + 999.0);
    assert_eq!(fonts.width("MS PGothic", "い。", PLAIN), 1936.0 + 1360.0);
    assert_eq!(fonts.width("Malgun Gothic", "한 ①", PLAIN), 4096.0 + 721.0);
    assert_eq!(fonts.width("Symbol", "•", PLAIN), 942.0);
    assert_eq!(fonts.width("Arial", "a\u{AD}\u{200B}", PLAIN), 1139.0);
}

#[test]
fn what_a_stand_in_lacks_in_width_is_spread_evenly() {
    let mut fonts = Fixture::new(None);
    let glyphs = fonts.shape(&request("Verdana"), "little", PLAIN);
    let natural = fonts.shape(&request("Arial"), "little", PLAIN);
    let stretch = fonts.library.face(glyphs[0].face).stretch;
    assert!((1.1..1.2).contains(&stretch), "{stretch}");
    for (glyph, natural) in glyphs.iter().zip(natural) {
        let added = glyph.advance - natural.advance * stretch;
        assert!((added - 2.0 * glyphs[0].offset[0]).abs() < 1e-5);
    }
}

#[test]
fn lines_are_as_high_as_in_word() {
    let library = Library::without_system(None);
    for (family, height, is_east_asian) in [
        ("Calibri", 1.221, false),
        ("Carlito", 1.221, false),
        ("Times New Roman", 1.150, false),
        ("Liberation Sans", 1.150, false),
        ("Aptos", 1.221, false),
        ("Cambria", 1.172, false),
        ("Symbol", 1.225, false),
        ("MS Gothic", 1.297, true),
        ("맑은 고딕", 1.729, true),
    ] {
        let font = library.font(&request(family));
        let own = font.metrics.gap + font.metrics.ascent + font.metrics.descent;
        assert!((own - height).abs() < 0.001, "{family}: {own}");
        assert_eq!(font.is_east_asian, is_east_asian);
    }
}

#[test]
fn kerning_and_ligatures_wait_to_be_asked_for() {
    let mut fonts = Fixture::new(None);
    for family in ["Calibri", "Aptos"] {
        assert!(fonts.width(family, "AV", KERNED) < fonts.width(family, "AV", PLAIN));
    }
    let joined = Features {
        ligatures: true,
        ..PLAIN
    };
    let counts = [PLAIN, joined].map(|it| fonts.shape(&request("Calibri"), "fi", it).len());
    assert_eq!(counts, [2, 1]);
}

#[test]
fn european_scripts_and_symbols_need_no_system_font() {
    let mut fonts = Fixture::new(None);
    let text = "Łódź Tiếng ΑΩάώ Жёїґ שלום مرحبا •▪➢☐☒✓⬥❖① ∑∀⎯𝑥";
    for family in [
        "Cambria",
        "Calibri",
        "Courier New",
        "Aptos",
        "SimSun",
        "Wingdings",
    ] {
        fonts.shape(&request(family), text, PLAIN);
    }
    assert_eq!(fonts.painter(&request("Cambria"), "Ж"), "Liberation Serif");
    let warnings = fonts.warnings();
    assert!(!warnings.contains("MISSING"), "{warnings}");
}

#[test]
fn right_to_left_text_is_joined_mirrored_and_in_logical_order() {
    let mut fonts = Fixture::new(None);
    let arial = request("Arial");
    let glyphs = fonts.shape(&arial, "ببب (", RIGHT_TO_LEFT);
    let clusters: Vec<_> = glyphs.iter().map(|glyph| glyph.cluster).collect();
    assert_eq!(clusters, [0, 2, 4, 6, 7]);
    assert!(glyphs[0].id != glyphs[1].id && glyphs[1].id != glyphs[2].id);
    assert_eq!(glyphs[4].id, fonts.shape(&arial, ")", PLAIN)[0].id);
}

#[test]
fn any_text_has_ordered_clusters_and_lone_spaces() {
    let alphabet: Vec<_> = "afi-A  \u{301}\u{200D}\u{FE0F}\u{2011}\t日ｱ한بلاאָЖक\u{94D}😀\u{F0A7}"
        .chars()
        .collect();
    let (mut fonts, mut random) = (Fixture::new(None), fastrand::Rng::with_seed(5));
    for _ in 0..2000 {
        let text: String = (0..8).map(|_| *random.choice(&alphabet).unwrap()).collect();
        let family = random.choice(["Calibri", "Aptos", "MS Gothic"]).unwrap();
        let features = random.choice([PLAIN, KERNED, RIGHT_TO_LEFT]).unwrap();
        let glyphs = fonts.shape(&request(family), &text, features);
        let clusters: Vec<_> = glyphs.iter().map(|glyph| glyph.cluster as usize).collect();
        assert!(clusters[0] == 0 && clusters.is_sorted(), "{text:?}");
        assert!(clusters.iter().all(|start| text.is_char_boundary(*start)));
        for (space, _) in text.match_indices(' ') {
            let is_closed = space + 1 == text.len() || clusters.contains(&(space + 1));
            assert!(clusters.contains(&space) && is_closed, "{text:?}");
        }
        assert_eq!(glyphs, fonts.shape(&request(family), &text, features));
    }
}

#[test]
fn the_report_names_the_stand_ins_of_other_widths_and_the_missing_characters() {
    let mut fonts = Fixture::new(None);
    fonts.library.font(&request("Verdana"));
    fonts.shape(&request("Aptos"), "a日", PLAIN);
    fonts.shape(&request("Unheard Of"), "a本", KERNED);
    let warnings = fonts.warnings();
    for expected in [
        "replaced: Unheard Of by Liberation Serif (other widths).",
        "日 (U+65E5), 本 (U+672C).",
    ] {
        assert!(warnings.contains(expected), "{warnings}");
    }
    assert!(!warnings.contains("Verdana") && !warnings.contains("Aptos"));
}

#[test]
fn a_long_report_is_cut_short() {
    let mut fonts = Fixture::new(None);
    let text: String = ('一'..).take(500).collect();
    fonts.shape(&request("Carlito"), &text, PLAIN);
    assert!(fonts.warnings().contains(" and 460 more."));
}

#[test]
fn a_damaged_file_is_reported_and_skipped() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let mut hollow = renamed(Bundled::Mono, "Arial");
    let table = memchr::memmem::find(&hollow, b"glyf").unwrap();
    hollow[table + 12] = 0x7F;
    write("hollow.ttf", &hollow);
    write("endless.ttc", b"ttcf\0\x01\0\0\xFF\xFF\xFF\xFF");
    write("text.otf", b"This is not a font.");
    write("notes.txt", b"Nor is this.");
    let mut fonts = Fixture::new(Some(folder.path()));
    assert_eq!(fonts.painter(&request("Arial"), "a"), "Liberation Sans");
    let warnings = fonts.warnings();
    assert!(warnings.contains("FONT_UNREADABLE"));
    assert!(
        warnings.contains(": endless.ttc, hollow.ttf, text.otf."),
        "{warnings}"
    );
}
