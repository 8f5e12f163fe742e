//! The stable codes of all diagnostics.

macro_rules! kinds {
    ($($fatal:literal { $($name:ident $code:literal $summary:literal,)* })*) => {
        /// What a [`Diagnostic`](crate::Diagnostic) is about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[doc = $summary] $name,)*)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            /// The stable code, such as `look-alike`.
            pub const fn code(self) -> &'static str {
                match self { $($(Self::$name => $code,)*)* }
            }

            /// The cause, in one line.
            pub const fn summary(self) -> &'static str {
                match self { $($(Self::$name => $summary,)*)* }
            }

            /// Whether an error of this kind makes the call, a file or the format unusable,
            /// rather than marking a mistake in the input.
            pub const fn is_fatal(self) -> bool {
                match self { $($(Self::$name => $fatal,)*)* }
            }
        }
    };
}

kinds! {
    false {
        MalformedCode "malformed-code" "A code is not written the way the format says.",
        NumberCount "number-count" "A code has more or fewer numbers than the address has levels.",
        WrongSeparator "wrong-separator" "A separator is of the wrong kind, doubled or out of place.",
        LookAlike "look-alike" "A character only looks like a digit or a space, or is invisible.",
        RunTogether "run-together" "Two codes have nothing between them.",
        LostDigit "lost-digit" "A stream of fixed-width codes is a digit short.",
        ExtraDigit "extra-digit" "A stream of fixed-width codes has a character too many.",
        AmbiguousComma "ambiguous-comma" "A comma could mark thousands or separate two numbers.",
        BadRange "bad-range" "A range runs backwards or is too long.",
        SkippedText "skipped-text" "Text around pasted codes was skipped or passed through.",
        MissingPart "missing-part" "The input lacks its key, its codes or a count.",
        BadCount "bad-count" "A count is not a number.",
        WrongCount "wrong-count" "A count disagrees with what follows it.",
        TrailingInput "trailing-input" "The input goes on after its end.",
        SwappedLines "swapped-lines" "The key and the codes are in each other's places.",
        OtherFormat "other-format" "The input is in another built-in format.",
        Miss "miss" "A code points at a place that the key does not have.",
        RepeatedNumber "repeated-number" "The key prints a chapter, verse or page number twice.",
        OffByOne "off-by-one" "Every number is one too low or one too high.",
        ShortKey "short-key" "Many codes point past the end of the key.",
        ManyMisses "many-misses" "So many codes miss that the rules or the key are in doubt.",
        OneSentence "one-sentence" "The key is a single sentence, but the codes name several.",
        GutenbergHeader "gutenberg-header" "A Project Gutenberg header is counted as part of the key.",
        OverLimit "over-limit" "A length or a count is outside the format's limits.",
        RepeatedCharacter "repeated-character" "A key whose characters must differ has one twice.",
        ForbiddenCharacter "forbidden-character" "The key has a character that the format rules out.",
        Spacing "spacing" "White space differs from the format's exact layout.",
        MissingEnd "missing-end" "The input or the key lacks its closing mark.",
        NotInKey "not-in-key" "The key lacks a character or a word.",
        DroppedSpace "dropped-space" "The format has no way to write a space.",
        Unwritable "unwritable" "What was asked for cannot be written so that it reads back.",
        Unsolved "unsolved" "No reading beats chance.",
    }
    true {
        MissingKey "missing-key" "No key was given, and the format has none.",
        MissingLevel "missing-level" "The key has no units of a level in the address.",
        PhraseNotFound "phrase-not-found" "The phrase to cut the key at is not in it.",
        PhraseRepeated "phrase-repeated" "The phrase to cut the key at is in it more than once.",
        UnknownFormat "unknown-format" "The format is no built-in name, file or address.",
        FormatSyntax "format-syntax" "A format file is not valid TOML.",
        UnknownSetting "unknown-setting" "A format file has a key that the schema lacks.",
        MissingSetting "missing-setting" "A format lacks something that it needs.",
        BadSetting "bad-setting" "A flag or a key of a format file has an unusable value.",
        BadTerm "bad-term" "A search term has fewer than two letters.",
        Usage "usage" "The command line is unusable.",
        UnreadableFile "unreadable-file" "A file cannot be opened or read.",
        UnwritableFile "unwritable-file" "The output cannot be written.",
        NotText "not-text" "A file is binary, or is not in the encoding it is read in.",
        GuessedEncoding "guessed-encoding" "A file is not UTF-8, so its encoding was guessed.",
        DamagedFile "damaged-file" "An EPUB or PDF file cannot be read whole.",
        NoText "no-text" "A PDF is scanned or encrypted, or a book has no text.",
        TooLarge "too-large" "Something is past a stated limit.",
    }
}
