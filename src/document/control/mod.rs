//! Content controls: what kind each is, what it may hold, and what it is bound to.

mod binding;

pub use binding::{Binding, Datum};

use jiff::civil::Date;

use super::Document;
use super::blocks::items;
use super::field::Delimiter;
use super::numerals::Language;
use super::view::View;
use super::wml::range_key;
use crate::xml::{Element, Node, NodeId};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ControlKind {
    /// It holds anything, as do groups, galleries and repeating sections.
    RichText,
    PlainText,
    Date,
    ComboBox,
    DropDown,
    Checkbox,
    Picture,
}

/// The element that gives a control each kind.
const KINDS: [(&str, ControlKind); 6] = [
    ("w:text", ControlKind::PlainText),
    ("w:date", ControlKind::Date),
    ("w:comboBox", ControlKind::ComboBox),
    ("w:dropDownList", ControlKind::DropDown),
    ("w14:checkbox", ControlKind::Checkbox),
    ("w:picture", ControlKind::Picture),
];

/// A `w:sdt`.
#[derive(Clone, Copy, PartialEq)]
pub struct Control<'a>(pub Node<'a>);

impl<'a> Node<'a> {
    pub fn control(self) -> Option<Control<'a>> {
        self.is("w:sdt").then_some(Control(self))
    }

    /// The controls around this node, from the innermost outwards.
    pub fn controls_around(self) -> impl Iterator<Item = Control<'a>> {
        self.ancestors().filter_map(Node::control)
    }
}

impl<'a> Control<'a> {
    pub fn id(self) -> NodeId {
        self.0.id()
    }

    fn property(self, name: &str) -> Option<Node<'a>> {
        self.0.find(&["w:sdtPr", name])
    }

    pub fn content(self) -> Option<Node<'a>> {
        self.0.child("w:sdtContent")
    }

    pub fn tag(self) -> Option<&'a str> {
        self.property("w:tag")?.val()
    }

    pub fn title(self) -> Option<&'a str> {
        self.property("w:alias")?.val()
    }

    /// The number that Word tells it from other controls by.
    pub fn number(self) -> Option<&'a str> {
        self.property("w:id")?.val()
    }

    /// What a message calls it.
    pub fn name(self) -> &'a str {
        self.title().or(self.tag()).unwrap_or("")
    }

    /// The run properties of text that is typed into it.
    pub fn typing_format(self) -> Option<Node<'a>> {
        self.property("w:rPr")
    }

    fn kind_element(self) -> Option<(Node<'a>, ControlKind)> {
        KINDS
            .iter()
            .find_map(|(name, kind)| Some((self.property(name)?, *kind)))
    }

    pub fn kind(self) -> ControlKind {
        self.kind_element()
            .map_or(ControlKind::RichText, |(_, kind)| kind)
    }

    pub fn is_repeating_section(self) -> bool {
        self.property("w15:repeatingSection").is_some()
    }

    /// The items of a repeating section.
    pub fn repetitions(self) -> impl Iterator<Item = Control<'a>> {
        let inner = self
            .content()
            .into_iter()
            .flat_map(|content| content.descendants_where(|node| node.control().is_none()));
        inner
            .filter_map(Node::control)
            .filter(|own| own.property("w15:repeatingSectionItem").is_some())
    }

    /// The elements of which a repeating section shows one item each.
    pub fn repetition_binding(self) -> Option<Binding> {
        Binding::of(
            self.property("w15:dataBinding")
                .filter(|_| self.is_repeating_section())?,
        )
    }

    pub fn shows_placeholder(self) -> bool {
        self.property("w:showingPlcHdr").is_some()
    }

    /// The name of the building block that it shows while it is empty.
    fn placeholder(self) -> Option<&'a str> {
        self.property("w:placeholder")?.value_of("w:docPart")
    }

    fn lock(self) -> &'a str {
        self.property("w:lock").and_then(Node::val).unwrap_or("")
    }

    pub fn is_content_locked(self) -> bool {
        matches!(self.lock(), "contentLocked" | "sdtContentLocked")
    }

    pub fn is_undeletable(self) -> bool {
        matches!(self.lock(), "sdtLocked" | "sdtContentLocked")
    }

    /// Whether it stands within a paragraph, and not around paragraphs, rows or cells.
    pub fn is_inline(self) -> bool {
        let mut outer = self.0.ancestors();
        outer
            .find(|node| node.is("w:p") || super::blocks::is_container(node.name()))
            .is_some_and(|node| node.is("w:p"))
    }

    /// The paragraphs that its text is in.
    pub fn paragraphs(self) -> Vec<Node<'a>> {
        let inner = self.0.descendants_where(|node| !node.is("w:p"));
        match self.is_inline() {
            true => self.0.host().into_iter().collect(),
            false => inner.filter(|node| node.is("w:p")).collect(),
        }
    }

    /// Word tracks each of a control's tags by a range around it. These are the names of its ends for a kind of revision.
    pub fn tag_range(revision: &str) -> [&'static str; 2] {
        match revision {
            "w:ins" => ["w:customXmlInsRangeStart", "w:customXmlInsRangeEnd"],
            "w:moveTo" => ["w:customXmlMoveToRangeStart", "w:customXmlMoveToRangeEnd"],
            "w:moveFrom" => [
                "w:customXmlMoveFromRangeStart",
                "w:customXmlMoveFromRangeEnd",
            ],
            _ => ["w:customXmlDelRangeStart", "w:customXmlDelRangeEnd"],
        }
    }

    /// The markers of the ranges around its tags. A start comes first.
    pub fn tag_revisions(self) -> Vec<Node<'a>> {
        let is_marker =
            |node: &Node| node.name().starts_with("w:customXml") && range_key(*node).is_some();
        let inside: Vec<Node> = self
            .content()
            .into_iter()
            .flat_map(Node::children)
            .filter(is_marker)
            .collect();
        // The ranges of a control just inside this one start and end among its children too.
        let inner = self
            .content()
            .into_iter()
            .flat_map(Node::children)
            .filter_map(Node::control);
        let deeper: Vec<Node> = inner
            .filter_map(Control::content)
            .flat_map(Node::children)
            .filter(is_marker)
            .collect();
        let mut markers = Vec::new();
        for marker in &inside {
            let is_partner =
                |other: &Node| other != marker && range_key(*other) == range_key(*marker);
            let step: fn(&Node<'a>) -> Option<Node<'a>> = match marker.name().ends_with("End") {
                true => |node| node.previous(),
                false => |node| node.next(),
            };
            if !inside.iter().chain(&deeper).any(is_partner) {
                markers.extend(std::iter::successors(Some(self.0), step).find(is_partner));
                markers.push(*marker);
            }
        }
        markers
    }

    /// Whether a revision of its tags takes the control out of a view, whatever becomes of its content.
    pub fn is_marked_out_of(self, view: View) -> bool {
        let absent = match view {
            View::Final => ["w:del", "w:moveFrom"],
            View::Original => ["w:ins", "w:moveTo"],
            View::Markup => return false,
        };
        let ends = absent.map(|revision| Control::tag_range(revision)[1]);
        self.tag_revisions()
            .iter()
            .any(|marker| ends.contains(&marker.name()))
    }

    pub fn stands_in(self, view: View) -> bool {
        view.reaches(self.0) && !self.is_marked_out_of(view)
    }

    /// What a checkbox shows in a state.
    pub fn glyph(self, is_checked: bool) -> Option<char> {
        let (state, usual) = match is_checked {
            true => ("w14:checkedState", '☒'),
            false => ("w14:uncheckedState", '☐'),
        };
        let own = self.property("w14:checkbox")?.child(state);
        let font = own
            .and_then(|state| state.attribute("w14:font"))
            .unwrap_or("");
        let code = own.and_then(|state| u32::from_str_radix(state.attribute("w14:val")?, 16).ok());
        Some(code.and_then(char::from_u32).map_or(usual, |code| {
            crate::document::symbols::to_unicode(font, code)
        }))
    }

    /// The state of a checkbox that shows `text`, if that is a box.
    pub fn state_for(self, text: &str) -> Option<bool> {
        [(true, ["☒", "☑"]), (false, ["☐", "□"])]
            .into_iter()
            .find(|(state, usual)| {
                self.glyph(*state)
                    .is_some_and(|own| text.chars().eq([own]) || usual.contains(&text))
            })
            .map(|(state, _)| state)
    }

    /// What a list offers: the text of each item, and the value that it stands for.
    pub fn choices(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let list = self.kind_element().into_iter();
        list.flat_map(|(list, _)| list.children_named("w:listItem"))
            .filter_map(|item| {
                let [text, value] = ["w:displayText", "w:value"].map(|name| item.attribute(name));
                text.or(value).zip(value.or(text))
            })
    }

    /// What a checkbox or a list shows for a stored value.
    pub fn text_for(self, value: &str) -> Option<String> {
        let glyph = self
            .glyph(matches!(value.trim(), "true" | "1"))
            .map(String::from);
        glyph.or_else(|| Some(self.choices().find(|(_, own)| *own == value)?.0.to_owned()))
    }

    /// What it shows for a stored value. `None` where its stored text is as good, or the value is rich text.
    pub fn shown_for(self, value: &str) -> Option<String> {
        let day = |text: &str| text.get(..10)?.parse::<Date>().ok();
        match self.kind() {
            ControlKind::Date if day(value).is_some() => {
                let (picture, language) = self.date_format()?;
                let is_shown = self.date().and_then(day) == day(value) && !self.shows_placeholder();
                super::field::picture::date(picture, value, Language::of_tag(language))
                    .filter(|_| !is_shown)
            }
            ControlKind::RichText if value.trim_start().starts_with('<') => None,
            _ => Some(self.text_for(value).unwrap_or_else(|| value.to_owned())),
        }
    }

    /// The moment that a date picker stores.
    pub fn date(self) -> Option<&'a str> {
        self.property("w:date")?.attribute("w:fullDate")
    }

    /// The day for which a date picker shows `text`.
    pub fn day_for(self, text: &str) -> Option<Date> {
        let (picture, language) = self.date_format()?;
        let numbers = text.split(|sign: char| !sign.is_ascii_digit());
        let numbers: Vec<i16> = numbers
            .filter_map(|digits| digits.parse().ok())
            .take(3)
            .collect();
        // Trying each day that its numbers allow reads the names of months in every language that we can write.
        let years = numbers
            .iter()
            .map(|year| if *year < 100 { 2000 + year } else { *year });
        let months = years.flat_map(|year| (1..=12).map(move |month| (year, month)));
        let mut days = months.flat_map(|(year, month)| {
            [&1].into_iter()
                .chain(&numbers)
                .filter_map(move |day| Date::new(year, month, i8::try_from(*day).ok()?).ok())
        });
        days.find(|day| {
            super::field::picture::date(picture, &day.to_string(), Language::of_tag(language))
                .is_some_and(|shown| shown == text)
        })
    }

    /// What a date picker's data holds for a day, unless that is just its text.
    pub fn value_for(self, day: Date) -> Option<String> {
        match self.property("w:date")?.value_of("w:storeMappedDataAs")? {
            "dateTime" => Some(format!("{day}T00:00:00")),
            "date" => Some(day.to_string()),
            _ => None,
        }
    }

    /// The picture and the language in which a date picker shows its date.
    fn date_format(self) -> Option<(&'a str, &'a str)> {
        let date = self.property("w:date")?;
        Some((
            date.value_of("w:dateFormat")?,
            date.value_of("w:lid").unwrap_or(""),
        ))
    }

    pub fn is_multiline(self) -> bool {
        let lines = self
            .property("w:text")
            .and_then(|text| text.attribute("w:multiLine"));
        lines.is_some_and(super::wml::is_on)
    }

    /// Whether its final content is more than words: a second paragraph, a table, a picture, a note, a link or a field.
    pub fn holds_more_than_text(self) -> bool {
        let blocks = items(self.0).filter(|block| {
            View::Final
                .block(*block)
                .is_some_and(|own| own.last() == block.id())
        });
        let mut shown = self.0.content().filter(|node| {
            matches!(
                node.name(),
                "w:tr" | "w:drawing" | "w:pict" | "w:object" | "m:oMath"
            ) || node.is_note_reference()
                || Delimiter::of(*node).is_some()
        });
        !self.is_inline() && blocks.count() > 1 || shown.any(|node| View::Final.reaches(node))
    }

    pub fn is_bound(self) -> bool {
        self.property("w:dataBinding")
            .or(self.property("w15:dataBinding"))
            .is_some()
    }

    /// Where its text is stored. Rich text is stored as a package of its own, and has none.
    pub fn binding(self) -> Option<Binding> {
        Binding::of(self.property("w:dataBinding")?)
    }

    /// A copy whose last child is to hold its content, which is no placeholder.
    pub fn emptied(self) -> Element {
        let mut properties = self
            .0
            .child("w:sdtPr")
            .map_or(Element::new("w:sdtPr"), Node::to_element);
        properties.remove(&["w:showingPlcHdr"]);
        Element::new("w:sdt").with_children([properties, Element::new("w:sdtContent")])
    }

    /// What it shows for a list's value, or for a date such as `2027-03-09`.
    pub fn shown_for_answer(self, answer: &str) -> Option<String> {
        let chosen = self
            .choices()
            .find(|(_, value)| *value == answer)
            .map(|(shown, _)| shown.to_owned());
        chosen.or_else(|| {
            let (picture, language) = self.date_format().filter(|_| {
                answer
                    .get(..10)
                    .is_some_and(|day| day.parse::<Date>().is_ok())
            })?;
            super::field::picture::date(picture, answer, Language::of_tag(language))
        })
    }
}

impl Document {
    /// Every control of every story, in every view.
    pub fn controls(&self) -> impl Iterator<Item = Control<'_>> {
        self.story_parts()
            .filter(|root| self.package.tree(root.id().tree).may_contain("w:sdt"))
            .flat_map(Node::content)
            .filter_map(Node::control)
    }

    /// `false` is certain, and costs no walk.
    pub fn may_bind_controls(&self) -> bool {
        self.may_contain("w:dataBinding")
    }

    /// What a control shows while it is empty, which the glossary holds.
    pub fn placeholder_text(&self, control: Control) -> Option<String> {
        let name = control.placeholder()?;
        let glossary = self.package.related(self.main_name(), "glossaryDocument");
        let glossary = self.package.parse(glossary.first()?).ok()??;
        let mut entries = glossary.root().child("w:docParts")?.children();
        let entry = entries.find(|entry| {
            entry.find(&["w:docPartPr", "w:name"]).and_then(Node::val) == Some(name)
        })?;
        Some(
            entry
                .descendants()
                .filter(|node| node.is("w:t"))
                .map(Node::text)
                .collect(),
        )
    }

    /// The building blocks in a loaded glossary that no control has as its placeholder.
    pub fn spare_building_blocks(&self) -> Vec<NodeId> {
        let used: rustc_hash::FxHashSet<&str> = self
            .controls()
            .filter_map(|control| control.placeholder())
            .collect();
        let lists = self
            .package
            .loaded_roots()
            .filter_map(|root| root.child("w:docParts"));
        let is_spare = |entry: &Node| {
            entry
                .find(&["w:docPartPr", "w:name"])
                .and_then(Node::val)
                .is_none_or(|name| !used.contains(name))
        };
        // The schema wants no empty list.
        let spare = |list: Node| {
            if list.children().all(|entry| is_spare(&entry)) {
                vec![list.id()]
            } else {
                list.children().filter(is_spare).map(Node::id).collect()
            }
        };
        lists.flat_map(spare).collect()
    }

    /// Takes properties away from a control. Returns whether it had any of them.
    fn drop_control_properties(&mut self, control: NodeId, names: &[&str]) -> bool {
        let own = Control(self.node(control));
        let found: Vec<NodeId> = names
            .iter()
            .filter_map(|name| own.property(name))
            .map(Node::id)
            .collect();
        for property in &found {
            self.tree_of(control).detach(*property);
        }
        !found.is_empty()
    }

    /// Returns whether it was showing its placeholder.
    pub fn end_placeholder(&mut self, control: NodeId) -> bool {
        self.drop_control_properties(control, &["w:showingPlcHdr"])
    }

    pub fn begin_placeholder(&mut self, control: NodeId) {
        let properties = self.ensure(control, "w:sdtPr");
        self.ensure(properties, "w:showingPlcHdr");
    }

    /// Returns whether it was bound.
    pub fn unbind(&mut self, control: NodeId) -> bool {
        self.drop_control_properties(control, &["w:dataBinding", "w15:dataBinding"])
    }

    pub fn make_rich_text(&mut self, control: NodeId) {
        self.drop_control_properties(control, &KINDS.map(|(name, _)| name));
    }

    /// Lets a drop-down list hold text that it does not offer.
    pub fn make_combo_box(&mut self, control: NodeId) {
        if let Some(list) = Control(self.node(control))
            .property("w:dropDownList")
            .map(Node::id)
        {
            self.tree_of(list).rename(list, "w:comboBox");
        }
    }

    pub fn make_multiline(&mut self, control: NodeId) {
        if let Some(text) = Control(self.node(control)).property("w:text").map(Node::id) {
            self.tree_of(text).set_attribute(text, "w:multiLine", "1");
        }
    }

    pub fn set_checked(&mut self, control: NodeId, is_checked: bool) {
        let Some(checkbox) = Control(self.node(control)).property("w14:checkbox") else {
            return;
        };
        let (checkbox, known) = (checkbox.id(), checkbox.child("w14:checked").map(Node::id));
        let state = known.unwrap_or_else(|| self.add(checkbox, &Element::new("w14:checked")));
        self.tree_of(state)
            .set_attribute(state, "w14:val", if is_checked { "1" } else { "0" });
    }

    /// Sets or clears the moment that a date picker stores.
    pub fn set_control_date(&mut self, control: NodeId, moment: Option<&str>) {
        let Some(date) = Control(self.node(control)).property("w:date").map(Node::id) else {
            return;
        };
        match moment {
            Some(moment) => self.tree_of(date).set_attribute(date, "w:fullDate", moment),
            None => self.tree_of(date).remove_attribute(date, "w:fullDate"),
        }
    }
}
