//! The formatting that new paragraphs take from their neighbours.

use super::run_in::{RunIn, defined_term, divide_at, is_title};
use crate::document::blocks::{Block, Paragraph};
use crate::document::clause::set_separator;
use crate::document::gap::Gap;
use crate::document::view::View;
use crate::edit::format::RunPatch;
use crate::edit::{Editor, Span};
use crate::error::Result;
use crate::resolve::styles::Styles;
use crate::text::OBJECT;
use crate::xml::Element;

/// The formatting that a new paragraph starts from.
#[derive(Clone)]
pub struct Look {
    pub paragraph: Element,
    pub mark: Element,
    pub run: Element,
    /// A caller has said which way the paragraph runs, whatever its words.
    pub(super) is_directed: bool,
    /// Where the model is a clause with a run-in title: how it divides, and the looks of its title and of its text.
    pub(super) run_in: Option<Box<(RunIn, [Look; 2])>>,
    /// Where the model is one paragraph whose title has a look of its own: how it divides, and that look.
    pub(super) title: Option<Box<(RunIn, Element)>>,
    /// Where the model is a definition: the looks of its quotation marks and of its term.
    pub(super) term: Option<Box<[Element; 2]>>,
    /// Where the model is a numbered title: what stands under such titles.
    pub text: Option<Box<ClauseText>>,
}

#[derive(Clone)]
pub struct ClauseText {
    /// A sentence takes this.
    pub look: Look,
    /// The title ends in a full stop, so that alone does not tell a sentence.
    pub is_title_stopped: bool,
}

impl Default for Look {
    fn default() -> Self {
        Look {
            paragraph: Element::new("w:pPr"),
            mark: Element::new("w:rPr"),
            run: Element::new("w:rPr"),
            is_directed: false,
            run_in: None,
            title: None,
            term: None,
            text: None,
        }
    }
}

/// Its style would hide new words.
fn is_drafting_note(editor: &Editor, model: &Paragraph) -> bool {
    editor.document.may_contain("w:vanish")
        && Styles::new(&editor.document)
            .plain_run(editor.node(model.mark), View::Final)
            .hidden
}

impl Look {
    /// That of the clause that `model` is, or is part of.
    pub fn of(editor: &Editor, model: &Paragraph) -> Self {
        let clause = editor.document.clause(model);
        let Some(form) = RunIn::of(&editor.document, &clause) else {
            return Look::of_whole(editor, model);
        };
        let [title, text] =
            [0, clause.len() - 1].map(|index| Look::of_part(editor, &clause[index]));
        Look {
            run: text.run.clone(),
            run_in: Some(Box::new((form, [title.clone(), text]))),
            ..title
        }
    }

    fn of_whole(editor: &Editor, model: &Paragraph) -> Self {
        let mut look = Look::of_part(editor, model);
        let whole = &model.summary(&editor.document).haystack.text;
        if let Some(term) = defined_term(whole).filter(|_| !is_drafting_note(editor, model)) {
            let [mark, term, text] = [0..term.start, term.clone(), term.end + 1..usize::MAX]
                .map(|bytes| editor.prevailing_format_in(model, bytes));
            if term != text {
                (look.run, look.term) = (text, Some(Box::new([mark, term])));
            }
        } else if let Some((form, mut looks)) = RunIn::within(editor, model) {
            if is_drafting_note(editor, model) {
                looks.iter_mut().for_each(|own| own.remove(&["w:vanish"]));
            }
            let [title, text] = looks;
            (look.run, look.title) = (text, Some(Box::new((form, title))));
        }
        look
    }

    pub fn of_part(editor: &Editor, model: &Paragraph) -> Self {
        let (mut paragraph, mut mark) = editor.look_of(model);
        // These say where the model stands, not what it looks like.
        paragraph.remove(&["w:pageBreakBefore", "w:cnfStyle"]);
        paragraph
            .children
            .retain(|child| child.name != "w:framePr" || child.attribute("w:dropCap").is_none());
        set_separator(&mut mark, false);
        let mut run = editor.prevailing_format(model);
        if is_drafting_note(editor, model) {
            paragraph.remove(&["w:pStyle"]);
            run.remove(&["w:vanish"]);
        }
        Look {
            paragraph,
            mark,
            run,
            is_directed: false,
            run_in: None,
            title: None,
            term: None,
            text: None,
        }
    }

    /// That of the target of a gap. Beside a picture, a caption, or a heading that is not a numbered clause, that of the text instead.
    pub fn at(editor: &Editor, gap: &Gap) -> Self {
        let styles = Styles::new(&editor.document);
        let is_title = |paragraph: &Paragraph| {
            let mark = editor.node(paragraph.mark);
            (styles.heading_level(mark, View::Final).is_some()
                || editor.has_style_named(mark, &["title", "subtitle", "caption"]))
                && styles.list_membership(mark, View::Final).is_none()
        };
        let mut neighbours = [gap.target(), gap.opposite()].into_iter().flatten();
        let is_picture = |paragraph: &Paragraph| {
            let text = &paragraph.summary(&editor.document).haystack.text;
            text.contains(OBJECT) && text.replace(OBJECT, "").trim().is_empty()
        };
        let model = neighbours.find_map(|block| {
            if let Block::Paragraph(paragraph) = block {
                Some(paragraph).filter(|found| !is_title(found) && !is_picture(found))
            } else {
                None
            }
        });
        // A numbered clause is a model only when it was asked for.
        let is_fit = |model: &&Paragraph| {
            gap.target()
                .is_some_and(|target| target.last() == model.mark)
                || styles
                    .heading_level(editor.node(model.mark), View::Final)
                    .is_none()
        };
        model
            .filter(is_fit)
            .map_or_else(Look::default, |model| Look::of(editor, model))
    }

    /// Just its font, size and language.
    pub fn typeface(&self) -> Self {
        let mut run = self.run.clone();
        run.children
            .retain(|child| matches!(&*child.name, "w:rFonts" | "w:sz" | "w:szCs" | "w:lang"));
        Look {
            mark: run.clone(),
            run,
            ..Look::default()
        }
    }

    pub fn format_words(&mut self, patch: &RunPatch) {
        [&mut self.run, &mut self.mark]
            .into_iter()
            .chain(self.title.as_mut().map(|own| &mut own.1))
            .chain(self.term.iter_mut().flat_map(|own| &mut **own))
            .for_each(|own| patch.apply(own));
        self.run_in
            .iter_mut()
            .flat_map(|own| &mut own.1)
            .for_each(|look| look.format_words(patch));
    }

    pub fn is_numbered(&self, editor: &Editor) -> bool {
        let style = self.paragraph.style_id();
        self.paragraph.child("w:numPr").is_some()
            || Styles::new(&editor.document).is_numbered_style(style)
    }

    /// Makes the paragraph run the way its words do.
    pub fn direct(&mut self, editor: &Editor, text: &str) {
        if !self.is_directed {
            editor.direct(&mut self.paragraph, text);
        }
    }

    /// One paragraph, or a title and a text where the model runs in and the words have a title.
    pub fn clause(&self, editor: &mut Editor, spans: &[Span]) -> Result<Vec<Element>> {
        let divided = self
            .run_in
            .as_deref()
            .map(|(form, looks)| (form.divide(spans), looks));
        let Some(([title, text], [title_look, text_look])) =
            divided.filter(|(parts, _)| !parts[0].is_empty())
        else {
            return Ok(vec![self.titled(editor, spans)?]);
        };
        let mut title_look = Look {
            paragraph: self.paragraph.clone(),
            ..title_look.clone()
        };
        set_separator(&mut title_look.mark, true);
        Ok(vec![
            title_look.paragraph(editor, &title)?,
            text_look.paragraph(editor, &text)?,
        ])
    }

    /// Words that start with a title or a defined term set it off as the model does.
    fn titled(&self, editor: &mut Editor, spans: &[Span]) -> Result<Element> {
        let whole = String::from_iter(spans.iter().map(|span| &*span.text));
        let parts = match (
            self.title.as_deref(),
            self.term.as_deref(),
            defined_term(&whole),
        ) {
            (_, Some([mark, term]), Some(bytes)) => {
                let end = whole.ceil_char_boundary(bytes.end + 1);
                vec![
                    (bytes.start, mark),
                    (bytes.len(), term),
                    (end - bytes.end, mark),
                ]
            }
            (Some((form, look)), ..) if is_title(&whole[..form.title_length(&whole)]) => {
                vec![(form.title_length(&whole), look)]
            }
            _ => Vec::new(),
        };
        let (mut runs, mut rest) = (Vec::new(), spans.to_vec());
        for (length, look) in parts {
            let [part, later] = divide_at(&rest, length);
            if part
                .iter()
                .any(|own| own.url.is_some() || own.is_more_than_words())
            {
                return self.paragraph(editor, spans);
            }
            runs.extend(editor.runs(&part, look)?);
            rest = later;
        }
        runs.extend(editor.runs(&rest, &self.run)?);
        Ok(self.clone().around(editor, runs))
    }

    pub fn paragraph(&self, editor: &mut Editor, spans: &[Span]) -> Result<Element> {
        let runs = editor.runs(spans, &self.run)?;
        Ok(self.clone().around(editor, runs))
    }

    /// A paragraph of runs that have their looks already.
    pub fn around(mut self, editor: &Editor, runs: Vec<Element>) -> Element {
        let texts = runs
            .iter()
            .flat_map(|run| &run.children)
            .filter(|child| child.name == "w:t");
        self.direct(
            editor,
            &texts.map(|text| text.text.as_str()).collect::<String>(),
        );
        // Words that are put there later take the look of the mark.
        if runs.is_empty()
            && !self.run.children.is_empty()
            && self.paragraph.child("w:numPr").is_none()
        {
            self.mark = self.run;
        }
        let properties = self
            .paragraph
            .with_children((!self.mark.children.is_empty()).then_some(self.mark));
        Element::new("w:p")
            .with_children((!properties.children.is_empty()).then_some(properties))
            .with_children(runs)
    }
}
