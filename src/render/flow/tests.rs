use super::pages::Mark;
use super::typeface::Pen;
use super::{flow_pdf, typeset};
use crate::document::view::View;
use crate::render::Options;
use crate::resolve::fixture::{document, paragraph, run};

/// Each piece of text but the page numbers, with its page. All of it must lie inside the margins.
fn texts(body: &str, parts: &[(&str, &str)]) -> Vec<(usize, String, Pen)> {
    let set = typeset(&document(body, parts), View::Markup, false).unwrap();
    let mut texts = Vec::new();
    for (index, mut marks) in set.pages.into_iter().enumerate() {
        marks.pop();
        for mark in marks {
            if let Mark::Text {
                x,
                baseline,
                text,
                pen,
            } = mark
            {
                assert!(
                    (56.0..=556.0).contains(&x) && (56.0..=736.0).contains(&baseline),
                    "{text} at {x}, {baseline}"
                );
                texts.push((index, text, pen));
            }
        }
    }
    texts
}

fn table(cells: &[&str]) -> String {
    let cells: String = cells
        .iter()
        .map(|content| format!("<w:tc>{content}<w:p/></w:tc>"))
        .collect();
    format!("<w:tbl><w:tr>{cells}</w:tr></w:tbl>")
}

#[test]
fn odd_tables_and_endless_words_lose_nothing() {
    let (short, long) = (
        paragraph("", &run("z")),
        paragraph("<w:ind w:left='99999'/>", &run(&"z".repeat(9000))),
    );
    let nested = (0..30).fold(short.clone(), |inner, _| table(&[&inner, &short]));
    for (body, letters, pages) in [
        (long.clone(), 9000, 2),
        (table(&[&long, &table(&[&long])]), 18_000, 2),
        (table(&[&*short; 63]), 63, 1),
        (nested, 31, 1),
    ] {
        let texts = texts(&body, &[]);
        assert_eq!(
            texts
                .iter()
                .map(|(_, text, _)| text.matches('z').count())
                .sum::<usize>(),
            letters
        );
        assert!(texts.last().unwrap().0 + 1 >= pages);
    }
}

#[test]
fn changes_take_their_authors_colours_and_a_thread_follows_its_paragraph() {
    let content = format!(
        "<w:del w:author='A'>{}</w:del><w:ins w:author='B'>{}</w:ins><w:r><w:commentReference w:id='1'/></w:r>",
        run("30"),
        run("45")
    );
    let comment = format!(
        "<w:comment w:id='1' w:author='A'>{}</w:comment>",
        paragraph("", &run("Why?"))
    );
    let texts = texts(
        &(paragraph("", &content) + &paragraph("", &run("Next"))),
        &[("comments", &comment)],
    );
    let all: Vec<&str> = texts.iter().map(|(_, text, _)| text.as_str()).collect();
    assert_eq!(
        all.join("|"),
        "Changes and comments by |A|, |B|30|45|A| commented|Why?|Next"
    );
    let (deleted, inserted) = (texts[4].2, texts[5].2);
    assert!(deleted.strike && !deleted.underline && inserted.underline && !inserted.strike);
    assert_eq!(
        (deleted.color, inserted.color),
        (texts[1].2.color, texts[3].2.color)
    );
    assert_ne!(deleted.color, inserted.color);
}

#[test]
fn the_file_is_reproducible_and_its_title_is_unicode() {
    let faces = ["", "<w:b/>", "<w:i/>", "<w:b/><w:i/>"]
        .map(|face| format!("<w:r><w:rPr>{face}</w:rPr><w:t>Ω 契</w:t></w:r>"));
    let document = document(&paragraph("", &faces.concat()), &[]);
    let options = Options {
        changed_only: false,
        title: Some("Ωü".into()),
        view: View::Final,
        now: std::time::UNIX_EPOCH,
    };
    let [one, two, three] = [(); 3].map(|_| flow_pdf(&document, &options).unwrap());
    assert!(one.bytes == two.bytes && one.bytes == three.bytes);
    let start = String::from_utf8_lossy(&one.bytes[..200]);
    assert!(start.contains("/Title<FEFF03A900FC>") && start.contains("D:19700101000000Z"));
    assert!(
        serde_json::to_string(&one.warnings)
            .unwrap()
            .contains("such as 契")
    );
}

#[test]
fn an_empty_document_is_one_page() {
    let options = Options {
        changed_only: false,
        title: None,
        view: View::Markup,
        now: std::time::UNIX_EPOCH,
    };
    assert_eq!(
        flow_pdf(&document("", &[]), &options).unwrap().pages,
        Some(1)
    );
}
