//! The one table of character classes, shared by the grammars and the block counts.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use unicode_segmentation::UnicodeSegmentation;

/// A set of character classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Classes(u16);

impl Classes {
    pub const NONE: Self = Self(0);
    pub const LETTER: Self = Self(1);
    pub const DIGIT: Self = Self(2);
    pub const HYPHEN: Self = Self(4);
    pub const APOSTROPHE: Self = Self(8);
    pub const SYMBOL: Self = Self(16);
    pub const SPACE: Self = Self(32);
    pub const BREAK: Self = Self(64);
    /// Accents and invisible characters, which go with the character before them.
    pub const MARK: Self = Self(128);
    /// Set beside another class on characters that can fuse with the next: Hangul jamo, flags,
    /// emoji joiners, viramas.
    pub const FUSING: Self = Self(256);

    pub const ALNUM: Self = Self::LETTER.or(Self::DIGIT);
    pub const VISIBLE: Self = Self::ALNUM.or(Self::HYPHEN).or(Self::APOSTROPHE).or(Self::SYMBOL);
    pub const ALL: Self = Self::VISIBLE.or(Self::SPACE).or(Self::BREAK);

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub fn has(self, c: char) -> bool {
        self.meets(Self::of(c))
    }

    #[inline(always)]
    pub fn of(c: char) -> Self {
        if c.is_ascii() {
            return ASCII[c as usize];
        }
        match LEARNT[c as usize].load(Relaxed) {
            0 => learn(c),
            known => Self(known),
        }
    }
}

pub(crate) const ASCII: [Classes; 128] = {
    let mut table = [Classes::SYMBOL; 128];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' => Classes::LETTER,
            b'0'..=b'9' => Classes::DIGIT,
            b'-' => Classes::HYPHEN,
            b'\'' => Classes::APOSTROPHE,
            b'\n' | b'\r' => Classes::BREAK,
            b' ' | b'\t' | 0x0b | 0x0c => Classes::SPACE,
            _ => Classes::SYMBOL,
        };
        byte += 1;
    }
    table
};

/// Filled as characters are met. Its untouched pages cost nothing.
static LEARNT: [AtomicU16; 0x11_0000] = [const { AtomicU16::new(0) }; 0x11_0000];

#[cold]
fn learn(c: char) -> Classes {
    // unicode-segmentation keeps its properties private, so ask it how `c` behaves.
    let one_cluster = |chars: &[char]| String::from_iter(chars).graphemes(true).count() == 1;
    let attaches = one_cluster(&['a', c]);
    let class = match c {
        '‐' | '‑' | '﹣' | '－' | '֊' | '־' => Classes::HYPHEN,
        '’' | '‘' | '‛' | 'ʼ' | '＇' => Classes::APOSTROPHE,
        _ if attaches || is_invisible(c) => Classes::MARK,
        _ if c.is_whitespace() => Classes::SPACE,
        _ if c.is_alphabetic() => Classes::LETTER,
        _ if c.is_numeric() => Classes::DIGIT,
        _ => Classes::SYMBOL,
    };
    let fuses = c == '\u{200d}'
        || one_cluster(&[c, 'क'])
        || one_cluster(&['क', c, 'क'])
        || (!attaches && one_cluster(&[c, c]));
    let class = if fuses { class.or(Classes::FUSING) } else { class };
    LEARNT[c as usize].store(class.0, Relaxed);
    class
}

/// Whether `c` takes no room on the page.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}' | '\u{feff}')
}
