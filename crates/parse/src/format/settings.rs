//! The one list of settings. Each is a key of a format file and, unless it describes the file
//! itself, a flag of the same name.

/// What a setting takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// `true` or `false`.
    Switch,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A number.
    Number,
    /// One number, or one for each level.
    Numbers,
    /// Any text, with its name in help.
    Text(&'static str),
    /// Several texts, with their name in help.
    List(&'static str),
}

/// What a setting is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// The format as a whole. These have no flags.
    Format,
    /// Which part of the key is counted.
    Cutting,
    /// What the levels count.
    Counting,
    /// How numbers become places.
    Numbering,
    /// How codes are written.
    Notation,
    /// How a message is printed.
    Output,
    /// How an encoder chooses.
    Encoding,
}

/// One setting of a format.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The key in a file, and the flag without its dashes.
    pub name: &'static str,
    /// What it takes.
    pub value: Value,
    /// What it is about.
    pub topic: Topic,
    /// What it does.
    pub help: &'static str,
}

macro_rules! settings {
    ($($topic:ident { $($name:literal $value:expr, $help:literal;)* })*) => {
        /// Every setting.
        pub const SETTINGS: &[Setting] = {
            use Value::*;
            &[$($(Setting { name: $name, value: $value, topic: Topic::$topic, help: $help },)*)*]
        };
    };
}

settings! {
    Format {
        "description" Text("TEXT"), "One line about the format";
        "address" Text("LEVELS"), "The levels, from large to small";
        "key" Text("TEXT"), "A key that is fixed in the format";
    }
    Cutting {
        "from" Text("TEXT"), "Count from this phrase on";
        "to" Text("TEXT"), "Count up to the end of this phrase";
        "body" Switch, "Drop Project Gutenberg's header and footer";
    }
    Counting {
        "chars" Choice(&["all", "visible", "alnum", "letters"]), "Which characters count [default: alnum inside a word, all elsewhere]";
        "words" Choice(&["alnum", "spaced"]), "Runs of letters and digits, or whatever white space separates [default: alnum]";
        "hyphens" Choice(&["join", "split"]), "Whether well-known is one word or two [default: join]";
        "apostrophes" Choice(&["join", "split"]), "Whether isn't is one word or two [default: join]";
        "sentences" Choice(&["prose", "two-spaces", "every"]), "Where .?! ends a sentence [default: prose]";
        "blank-lines" Choice(&["count", "skip"]), "Whether blank lines are lines [default: count]";
        "titles" Choice(&["skip", "count"]), "Whether a chapter's title is part of it [default: skip]";
        "page-lines" Number, "Make pages of this many lines";
        "page-marker" Text("PATTERN"), "Start a page at each match; a group in the pattern is its number";
    }
    Numbering {
        "base" Numbers, "The number of the first unit, or one for each level [default: 1]";
        "add" Numbers, "Add this to each code's first number, or give one for each level";
        "wrap" Switch, "Go round again when a number is past the end";
        "relative" Switch, "Count each code's first number from the last code's";
        "shifts" List("[LEVEL:]FROM..[TO]:BY"), "Correct a miscount over a range of numbers, as in 485..642:+10";
        "pins" List("CODE=TEXT"), "Give one code a fixed text, as in 811=y";
    }
    Notation {
        "slash" Choice(&["space", "text", "skip"]), "What a / between pasted codes is [default: space]";
        "commas" Choice(&["thousands", "separators"]), "What the comma in 1,005 is";
        "ranges" Switch, "Read 4:2-5 as 4:2 4:3 4:4 4:5";
        "letters" Switch, "Read single letters as numbers, a being 1";
        "shape" Text("SHAPE"), "Read codes strictly, in a shape such as {}.{}.{}";
        "between" Text("TEXT"), "What stands between codes that have a shape [default: a space]";
        "space" Text("TEXT"), "What stands for a space among codes that have a shape";
        "literals" Text("SET"), "Characters that stand for themselves, such as [a-z]";
    }
    Output {
        "join" Text("TEXT"), "What to print between pieces [default: nothing between characters, else a space]";
        "prefix" Text("TEXT"), "What to print before each message; {case} is its number";
        "letter-case" Choice(&["keep", "upper", "lower"]), "The case of the message [default: keep]";
        "miss" Text("TEXT"), "Print this for a miss, which is then no error";
        "bad-code" Text("TEXT"), "Print this for a miss or a malformed code, which is then no error";
        "bad-message" Text("TEXT"), "Print this for a whole message with such a code, which is then no error";
    }
    Encoding {
        "strategy" Choice(&["random", "first", "halving"]), "How to choose among a character's places [default: random]";
        "exact-case" Switch, "Never use a letter of the other case";
    }
}
