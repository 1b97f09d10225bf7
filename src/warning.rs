//! Warnings, which are data beside a result. Each kind appears once, with a count.

use serde::Serialize;

macro_rules! codes {
    ($($code:ident $meaning:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        pub enum Warn { $($code),* }

        /// Every code with its meaning, for `capabilities`.
        pub const MEANINGS: &[(Warn, &str)] = &[$((Warn::$code, $meaning)),*];
    };
}

codes! {
    AlreadyInPlace "The content was at its destination, so nothing moved.",
    AltTextMissing "A picture in a PDF/A file has no alternative text.",
    AnchorsLeft "Bookmarks and comments stayed behind when a paragraph moved to another part.",
    BindingNotUnderstood "A control is bound by a path that cannot be followed here, so its stored text is read.",
    BindingRemoved "A control was freed from its data, which would have replaced its new content.",
    CapitalsLeft "The words also occur in capitals, and were not replaced there.",
    ChangesNotCountered "Some changes of formatting or of cells stay as they are, since Word holds only one there.",
    ChangesOverlap "Some of the combined changes are rivals.",
    ChangesPending "The sanitized file still has tracked changes.",
    ChangesShortened "Only some of the changes are listed.",
    ChartUnlinked "A chart has its own workbook now, in place of a linked file.",
    CommentMoved "A comment's paragraph, row, cell or note is gone, so it is now on the nearest paragraph.",
    CommentRemoved "A comment went with its text, or had no place.",
    ChunkMerged "An embedded file that was edited became ordinary paragraphs.",
    ContentsNotRebuilt "A table of contents got new page numbers, but not new entries.",
    ContentsStale "A renumbering left a table of contents out of date.",
    ContentClipped "A line, a picture or a row is taller than its page.",
    ContentOmitted "Some of the input is not in the result, such as an embedded file that cannot be read, or tables nested more than 32 deep.",
    ControlChanged "A content control became another kind, so that it can hold its new content.",
    ControlRemoved "A content control went with its words.",
    CropRemains "What is cropped away from a vector or damaged picture is still in the file.",
    DataAssumed "A data file could be read in several ways, and this is the one that was taken.",
    EmbeddedContent "The document embeds a file whose text cannot be read, searched or compared.",
    EmbeddedFiles "The sanitized file still embeds other files.",
    EquationNotFormatted "An equation kept its own formatting.",
    FieldNotUpdated "A field cannot be worked out here, so it keeps its result.",
    FieldRemoved "A field went with its words.",
    FieldResultEdited "The edit is lost if Word updates the field that it is in.",
    FindingsShortened "Only some of the findings are listed.",
    FontNotEmbedded "A font cannot go in a PDF, so its text is drawn as shapes.",
    FontSubstituted "A missing font has a stand-in with other or estimated widths, so lines may break elsewhere than in Word.",
    FontUnreadable "A font file is damaged, and was skipped.",
    IdsShortened "Only some of the ids are listed.",
    LinkChanged "A word that was replaced is part of an address, so that link now leads elsewhere.",
    LinkDropped "A link is plain text, since its address is not safe to follow.",
    LinkRemoved "A link went with its words.",
    MacrosDropped "The output's extension cannot hold macros.",
    MissingGlyphs "No font has some of the characters. The flow PDF prints `?` for them.",
    NameInText "The visible text still names an author.",
    NameRemains "An author's name remains where changing it could do damage.",
    NoChange "The document was like that already.",
    ObjectsKept "A picture, note or page break stayed, though the new text did not have it.",
    ObjectsMoved "A token took a note or a picture out of another paragraph.",
    OtherPagesDiffer "The first or the even pages have another header and footer.",
    OutlineShortened "Only some of the headings are listed.",
    ParagraphKept "A paragraph was emptied, since Word needs one there.",
    PendingChangesAccepted "An input's tracked changes count as accepted.",
    PictureOmitted "A placeholder stands for a picture, a chart or a diagram.",
    PicturesNotRead "The redacted file has pictures, which may show a term.",
    PreviewShortened "Only some of the changed paragraphs are shown.",
    ProtectedDocument "The document's author restricted editing.",
    PagesStale "A table of contents or a reference gives another page than the PDF has.",
    ReferenceBroken "A field or link refers to nothing.",
    ReferencesAffected "A clause that something cites was renumbered or removed.",
    ResolutionLowered "The page image is smaller than was asked for.",
    ResultsShortened "Only some of a batch's results are listed.",
    RightToLeftText "The flow PDF does not set right-to-left text properly.",
    SectionBreakRemoved "What preceded a deleted section break has the next section's page setup.",
    SectionUnset "A template's condition or loop has no value, so it counted as false or empty.",
    ShapeApproximated "A shape is drawn more simply than Word draws it.",
    ShapeOmitted "Outside pages, a shape without text is not drawn.",
    SignatureVoided "The edit voids the document's digital signature.",
    SizeAdjusted "A page, a margin or a drawing was brought within Word's bounds.",
    StyleOverridden "Some text in a style has direct formatting, which outranks what was set in the style.",
    StylesDiffer "Two documents define a style differently: an inserted one takes the other's look, or a comparison cannot track it.",
    SubclausesLeft "A clause was deleted, moved or divided, and its sub-clauses or its text now stand under another.",
    TextClipped "Text runs off the paper, or out of a box or row of fixed size.",
    UntrackedChanges "A copy was also changed without tracking.",
    UntrackedSideEffect "Word has no tracked change for part of the edit.",
    ValueEmpty "A record has an empty value for one of the template's places.",
    WordsCoined "A replacement changed the start of longer words.",
    ValueUnused "The template has no place for a value.",
}

#[derive(Debug, Clone, Serialize)]
pub struct Warning {
    code: Warn,
    message: String,
    count: usize,
}

/// The most bytes that the joined messages of one kind have.
const LONGEST_WARNING: usize = 400;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// The first few messages of a kind stand for all of them.
    pub fn add(&mut self, code: Warn, message: impl Into<String>) {
        self.merge(Warning {
            code,
            message: message.into(),
            count: 1,
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// For a reply or a hint that is plain text.
    pub fn sentences(&self) -> Option<String> {
        let messages: Vec<&str> = self
            .0
            .iter()
            .map(|warning| warning.message.as_str())
            .collect();
        Some(messages.join(" ")).filter(|text| !text.is_empty())
    }

    pub fn without(mut self, code: Warn) -> Self {
        self.0.retain(|warning| warning.code != code);
        self
    }

    pub fn extend(&mut self, other: Warnings) {
        for warning in other.0 {
            self.merge(warning);
        }
    }

    fn merge(&mut self, warning: Warning) {
        match self.0.iter_mut().find(|known| known.code == warning.code) {
            Some(known) => {
                known.count += warning.count;
                if known.message.len() + warning.message.len() < LONGEST_WARNING
                    && !known.message.contains(&warning.message)
                {
                    known.message.extend([" ", &warning.message]);
                }
            }
            None => self.0.push(warning),
        }
    }

    /// Takes out those of some kinds.
    pub fn take(&mut self, codes: &[Warn]) -> Warnings {
        Warnings(
            self.0
                .extract_if(.., |own| codes.contains(&own.code))
                .collect(),
        )
    }
}
