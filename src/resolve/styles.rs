//! The style cascade: document defaults, table style, paragraph style, character style, direct formatting.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::format::{ParagraphFormat, RunFormat, TOGGLES};
use super::tables::TableStyling;
use super::theme::Theme;
use crate::document::Document;
use crate::document::numbering::{LEVELS, Numbering};
use crate::document::styles::{Style, StyleKind, StyleSheet};
use crate::document::view::View;
use crate::xml::Element;
use crate::xml::{Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListMembership {
    pub num_id: i64,
    pub level: u8,
}

/// A style with what it inherits.
pub(super) struct Inherited<'a> {
    /// The `w:style` elements, the most basic first.
    pub chain: Vec<Node<'a>>,
    outline_level: Option<i64>,
    num_id: Option<i64>,
    list_level: Option<i64>,
}

impl Inherited<'_> {
    pub fn id(&self) -> Option<NodeId> {
        self.chain.last().map(|style| style.id())
    }
}

/// What a run's inherited format depends on: its table, paragraph and character styles, and its place in the table.
type RunKey = ([Option<NodeId>; 3], u16, View);
type Reference<'a> = (StyleKind, Option<&'a str>, View);

/// What a paragraph's text inherits from.
struct Context<'a> {
    of: (NodeId, View),
    style: Rc<Inherited<'a>>,
    table: Option<(Rc<TableStyling<'a>>, u16)>,
}

pub struct Styles<'a> {
    pub(super) document: &'a Document,
    pub theme: Theme<'a>,
    pub sheet: StyleSheet<'a>,
    paragraph_defaults: Option<Node<'a>>,
    numbering: OnceCell<Numbering<'a>>,
    usual_run: OnceCell<RunFormat>,

    resolved: RefCell<FxHashMap<Reference<'a>, Rc<Inherited<'a>>>>,
    /// One paragraph is asked about many times in a row.
    latest: RefCell<Option<Rc<Context<'a>>>>,
    inherited_runs: RefCell<FxHashMap<RunKey, RunFormat>>,
    pub(super) tables: RefCell<FxHashMap<(NodeId, View), Rc<TableStyling<'a>>>>,
}

impl<'a> Styles<'a> {
    pub fn new(document: &'a Document) -> Self {
        let sheet = document.style_sheet();
        Styles {
            document,
            theme: Theme::new(document),
            paragraph_defaults: sheet.paragraph_defaults(),
            sheet,
            numbering: OnceCell::new(),
            usual_run: OnceCell::new(),

            resolved: RefCell::default(),
            latest: RefCell::default(),
            inherited_runs: RefCell::default(),
            tables: RefCell::default(),
        }
    }

    pub fn numbering(&self) -> &Numbering<'a> {
        self.numbering.get_or_init(|| Numbering::new(self.document))
    }

    /// The style with this id or, if there is none of that kind, the default one.
    pub(super) fn style(
        &self,
        kind: StyleKind,
        id: Option<&'a str>,
        view: View,
    ) -> Rc<Inherited<'a>> {
        let mut resolved = self.resolved.borrow_mut();
        let style = resolved.entry((kind, id, view));
        style
            .or_insert_with(|| Rc::new(self.inherit(self.chain(kind, id), view)))
            .clone()
    }

    fn chain(&self, kind: StyleKind, id: Option<&str>) -> Vec<Node<'a>> {
        self.sheet
            .chain(kind, id)
            .into_iter()
            .map(|style| style.0)
            .collect()
    }

    fn inherit(&self, chain: Vec<Node<'a>>, view: View) -> Inherited<'a> {
        let nearest_first = || chain.iter().rev();
        let own = |style: &Node, path: &[&str]| {
            view.resolve(style.child("w:pPr")?)?
                .find(path)?
                .number("w:val")
        };
        let built_in_heading =
            |style: &Node| Some(i64::from(Style(*style).built_in_heading()?) - 1);
        let num_id = nearest_first().find_map(|style| own(style, &["w:numPr", "w:numId"]));
        let linked_level = |style: &Node| {
            self.numbering()
                .level_of_style(num_id?, Style(*style).id())
                .map(i64::from)
        };
        Inherited {
            outline_level: nearest_first().find_map(|style| {
                own(style, &["w:outlineLvl"]).or_else(|| built_in_heading(style))
            }),
            list_level: nearest_first().find_map(|style| {
                own(style, &["w:numPr", "w:ilvl"]).or_else(|| linked_level(style))
            }),
            num_id,
            chain,
        }
    }

    /// Whether a paragraph style, or else the default one, puts its paragraphs in a list.
    pub fn is_numbered_style(&self, id: Option<&str>) -> bool {
        self.inherit(self.chain(StyleKind::Paragraph, id), View::Final)
            .num_id
            .is_some_and(|list| list != 0)
    }

    /// Whether a paragraph with these properties runs from right to left.
    pub fn runs_backwards(&self, properties: &Element) -> bool {
        let own = properties.child("w:bidi").map(|flag| {
            flag.attribute("w:val")
                .is_none_or(crate::document::wml::is_on)
        });
        own.unwrap_or_else(|| {
            let styles = self
                .chain(StyleKind::Paragraph, properties.style_id())
                .into_iter()
                .filter_map(|style| style.child("w:pPr"));
            let layers = self.paragraph_defaults.into_iter().chain(styles);
            layers
                .filter_map(|layer| layer.flag("w:bidi"))
                .next_back()
                .unwrap_or(false)
        })
    }

    /// Whether a paragraph style or the defaults give an attribute of a paragraph property.
    pub fn style_sets(&self, id: Option<&str>, property: &str, attribute: &str) -> bool {
        let inherited = self
            .chain(StyleKind::Paragraph, id)
            .into_iter()
            .filter_map(|style| style.child("w:pPr"));
        inherited.chain(self.paragraph_defaults).any(|properties| {
            properties
                .child(property)
                .is_some_and(|found| found.attribute(attribute).is_some())
        })
    }

    /// A paragraph's direct properties, and its style.
    fn paragraph_style(
        &self,
        paragraph: Node,
        view: View,
    ) -> (Option<Node<'a>>, Rc<Inherited<'a>>) {
        let direct = view.properties(self.document.node(paragraph.id()));
        let id = direct.and_then(|direct| direct.value_of("w:pStyle"));
        (direct, self.style(StyleKind::Paragraph, id, view))
    }

    fn context(&self, paragraph: Node, view: View) -> Rc<Context<'a>> {
        let (mut latest, of) = (self.latest.borrow_mut(), (paragraph.id(), view));
        latest.take_if(|context| context.of != of);
        let read = || {
            Rc::new(Context {
                of,
                style: self.paragraph_style(paragraph, view).1,
                table: self.table_context(paragraph, view),
            })
        };
        latest.get_or_insert_with(read).clone()
    }

    /// Stands for the paragraph's style: it is equal where the styles are.
    pub fn style_of(&self, paragraph: Node, view: View) -> Option<NodeId> {
        self.context(paragraph, view).style.id()
    }

    /// Takes out of a paragraph's format what its neighbours, before and after, cancel: contextual
    /// spacing beside the same style, and the borders inside a group that is bordered alike.
    pub fn adjoin(
        &self,
        format: &mut ParagraphFormat,
        paragraph: Node,
        neighbours: [Option<Node>; 2],
        view: View,
    ) {
        let style = |paragraph: Node| self.paragraph_style(paragraph, view).1.id();
        if format.contextual_spacing {
            let spaces = [&mut format.space_before, &mut format.space_after];
            for (space, other) in spaces.into_iter().zip(neighbours) {
                if other.is_some_and(|other| style(other) == style(paragraph)) {
                    *space = 0.0;
                }
            }
        }
        if format.borders != [None; 4] {
            let outline = |of: &ParagraphFormat| (of.borders, of.indent_left, of.indent_right);
            let own = outline(format);
            let [above, below] = neighbours.map(|other| {
                other.is_some_and(|other| outline(&self.paragraph(other, view)) == own)
            });
            format.borders[0] = if above {
                format.border_between
            } else {
                format.borders[0]
            };
            format.borders[2] = format.borders[2].filter(|_| !below);
        }
    }

    /// From 1 to 9.
    pub fn heading_level(&self, paragraph: Node, view: View) -> Option<u8> {
        let (direct, style) = self.paragraph_style(paragraph, view);
        let level = direct
            .and_then(|direct| direct.number_of("w:outlineLvl"))
            .or(style.outline_level)?;
        (0..9).contains(&level).then(|| level as u8 + 1)
    }

    pub fn list_membership(&self, paragraph: Node, view: View) -> Option<ListMembership> {
        let (direct, style) = self.paragraph_style(paragraph, view);
        let direct = direct.and_then(|direct| direct.child("w:numPr"));
        let own = |name: &str| direct?.number_of(name);
        let num_id = own("w:numId").or(style.num_id).filter(|id| *id != 0)?;
        let level = own("w:ilvl").or(style.list_level).unwrap_or(0);
        let level = u8::try_from(level).ok()?;
        (usize::from(level) < LEVELS).then_some(ListMembership { num_id, level })
    }

    /// The `w:lvl` that numbers a paragraph.
    pub fn list_level(&self, paragraph: Node, view: View) -> Option<Node<'a>> {
        let list = self.list_membership(paragraph, view)?;
        self.numbering().level(list.num_id, list.level)
    }

    pub fn paragraph(&self, paragraph: Node, view: View) -> ParagraphFormat {
        let Context { style, table, .. } = &*self.context(paragraph, view);
        let styles = table
            .iter()
            .flat_map(|(table, regions)| table.layers(*regions))
            .chain(style.chain.iter().copied());
        let mut layers: Vec<Node> = self
            .paragraph_defaults
            .into_iter()
            .chain(styles.filter_map(|style| style.child("w:pPr")))
            .filter_map(|layer| view.resolve(layer))
            .chain(view.properties(paragraph))
            .collect();
        // A list level overrides what lies under the layer that asks for it, and yields to that layer.
        let level = self.list_level(paragraph, view);
        if let Some(level) = level.and_then(|level| level.child("w:pPr")) {
            let asks = |layer: &Node| layer.child("w:numPr").is_some();
            layers.insert(layers.iter().rposition(asks).unwrap_or(0), level);
        }
        let mut format = ParagraphFormat::default();
        for layer in layers {
            format.apply(layer, &self.theme);
        }
        format
    }

    /// `paragraph` is the `w:p` whose mark ends the run's paragraph in this view.
    pub fn run(&self, run: Node, paragraph: Node, view: View) -> RunFormat {
        self.characters(view.properties(run), paragraph, view)
    }

    /// As if the run had no character style.
    pub fn unstyled_run(&self, run: Node, paragraph: Node, view: View) -> RunFormat {
        let mut format = self.characters(None, paragraph, view);
        view.properties(run)
            .into_iter()
            .for_each(|own| format.apply(own, &self.theme));
        format
    }

    /// The format that a paragraph style, or else the default one, gives outside tables and lists.
    pub fn of_style(&self, id: Option<&str>) -> ParagraphFormat {
        let chain = self.chain(StyleKind::Paragraph, id);
        let mut format = ParagraphFormat::default();
        for layer in self
            .paragraph_defaults
            .into_iter()
            .chain(chain.iter().filter_map(|style| style.child("w:pPr")))
        {
            format.apply(layer, &self.theme);
        }
        format
    }

    /// The format that a paragraph or character style gives text.
    pub fn run_of_style(&self, style: Style) -> RunFormat {
        let own = self.chain(style.kind(), Some(style.id()));
        match style.kind() {
            StyleKind::Paragraph => self.inherited_run([&[], &own, &[]], View::Final),
            _ => self.inherited_run(
                [&[], &self.chain(StyleKind::Paragraph, None), &own],
                View::Final,
            ),
        }
    }

    /// The format of text in the default paragraph style.
    pub fn usual_run(&self) -> &RunFormat {
        self.usual_run.get_or_init(|| {
            self.inherited_run(
                [
                    &[],
                    &self.style(StyleKind::Paragraph, None, View::Final).chain,
                    &[],
                ],
                View::Final,
            )
        })
    }

    /// The format of a paragraph's text where nothing else is said.
    pub fn plain_run(&self, paragraph: Node, view: View) -> RunFormat {
        self.characters(None, paragraph, view)
    }

    /// The format of a paragraph's mark, which gives an empty paragraph its height.
    pub fn mark(&self, paragraph: Node, view: View) -> RunFormat {
        let direct = paragraph.properties().and_then(|own| view.properties(own));
        self.characters(direct, paragraph, view)
    }

    /// A list label looks like its paragraph's mark, less any underline, unless its level says otherwise.
    pub fn label(&self, paragraph: Node, view: View) -> RunFormat {
        let mut format = self.mark(paragraph, view);
        format.underline = None;
        let level = self.list_level(paragraph, view);
        if let Some(properties) = level.and_then(|level| level.child("w:rPr")) {
            format.apply(properties, &self.theme);
        }
        format
    }

    fn characters(&self, direct: Option<Node>, paragraph: Node, view: View) -> RunFormat {
        let direct = direct.map(|direct| self.document.node(direct.id()));
        let character = direct
            .and_then(|direct| direct.value_of("w:rStyle"))
            .map(|id| self.style(StyleKind::Character, Some(id), view));
        let Context { style, table, .. } = &*self.context(paragraph, view);
        let ids = [
            table.as_ref().and_then(|(table, _)| table.style.id()),
            style.id(),
            character.as_ref().and_then(|style| style.id()),
        ];
        let key = (ids, table.as_ref().map_or(0, |(_, regions)| *regions), view);
        let inherit = || {
            let table: Vec<Node> = table
                .iter()
                .flat_map(|(table, regions)| table.layers(*regions))
                .collect();
            let character = character.as_ref().map_or(&[][..], |style| &style.chain);
            self.inherited_run([&table, &style.chain, character], view)
        };
        let mut inherited = self.inherited_runs.borrow_mut();
        let mut format = inherited.entry(key).or_insert_with(inherit).clone();
        if let Some(direct) = direct {
            format.apply(direct, &self.theme);
        }
        format
    }

    fn inherited_run(&self, chains: [&[Node]; 3], view: View) -> RunFormat {
        let defaults = self.sheet.run_defaults();
        let styles = chains.into_iter().flatten();
        let mut format = RunFormat::default();
        for layer in defaults
            .into_iter()
            .chain(styles.filter_map(|style| style.child("w:rPr")))
            .filter_map(|layer| view.resolve(layer))
        {
            format.apply(layer, &self.theme);
        }
        for toggle in TOGGLES {
            let said = chains.into_iter().filter_map(|chain| {
                let mut nearest_first = chain.iter().rev();
                nearest_first.find_map(|style| view.resolve(style.child("w:rPr")?)?.flag(toggle))
            });
            if let Some(value) = said.reduce(|one, other| one ^ other) {
                format.set_toggle(toggle, value);
            }
        }
        format
    }

    /// Whether the style of a run or a paragraph has one of these built-in names.
    pub fn is_named(&self, owner: Node, view: View, names: &[&str]) -> bool {
        view.style_id(owner)
            .is_some_and(|id| self.sheet.is_named(Some(id), names))
    }
}
