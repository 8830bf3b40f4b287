//! The embedded font, and the room that a text takes in it.

use std::sync::LazyLock;

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;
use ttf_parser::{Face, GlyphId};

use super::theme::INK;
use crate::support::names::one_line;

/// The baseline lies this far below the middle of a text, in ems. It is half the height of an x.
pub const BASELINE_DROP: f64 = 0.273;

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Regular,
    Bold,
}

impl Weight {
    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Regular => dejavu::sans::regular(),
            Self::Bold => dejavu::sans::bold(),
        }
    }

    pub fn face(self) -> &'static Face<'static> {
        static FACES: LazyLock<[Face; 2]> = LazyLock::new(|| {
            [Weight::Regular, Weight::Bold]
                .map(|weight| Face::parse(weight.file(), 0).expect("the embedded font is valid"))
        });
        &FACES[self as usize]
    }

    /// A letter's glyph, and its width in ems. A letter that the font lacks is an empty box.
    pub fn glyph(self, letter: char) -> (GlyphId, f64) {
        let face = self.face();
        let glyph = face.glyph_index(letter).unwrap_or_default();
        let advance = face.glyph_hor_advance(glyph).unwrap_or(0);
        (glyph, f64::from(advance) / f64::from(face.units_per_em()))
    }
}

#[derive(Clone, Copy)]
pub struct Type {
    pub size: f64,
    pub colour: RGBColor,
    pub weight: Weight,
    pub align: HPos,
    /// Turned to read from bottom to top.
    pub upright: bool,
}

impl Type {
    pub const fn new(size: f64) -> Self {
        Self { size, colour: INK, weight: Weight::Regular, align: HPos::Left, upright: false }
    }

    pub const fn aligned(self, align: HPos) -> Self {
        Self { align, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        self.size * text.chars().map(|letter| self.weight.glyph(letter).1).sum::<f64>()
    }

    /// How far before its anchor the text starts.
    pub fn lead(self, text: &str) -> f64 {
        match self.align {
            HPos::Left => 0.0,
            HPos::Center => self.width(text) / 2.0,
            HPos::Right => self.width(text),
        }
    }

    /// Breaks a label after commas if that takes no more lines, and else as running text.
    pub fn wrapped(self, text: &str, room: f64) -> Vec<String> {
        let text = one_line(text);
        let by_words = self.flowed(&text, room);
        let clauses: Vec<&str> = text.split_inclusive(", ").collect();
        let all_fit = clauses.iter().all(|clause| self.width(clause.trim_end()) <= room);
        let by_clauses = all_fit.then(|| self.filled(&clauses, room));
        by_clauses.filter(|lines| lines.len() <= by_words.len()).unwrap_or(by_words)
    }

    /// Breaks running text at spaces and after underscores. A word that is too long is broken anywhere.
    pub fn flowed(self, text: &str, room: f64) -> Vec<String> {
        let text = one_line(text);
        let fits = |piece: &str| self.width(piece.trim_end()) <= room;
        let mut pieces: Vec<&str> = Vec::new();
        for word in text.split_inclusive([' ', '_']) {
            if fits(word) { pieces.push(word) } else { pieces.extend(word.split_inclusive(|_| true)) }
        }
        self.filled(&pieces, room)
    }

    fn filled(self, pieces: &[&str], room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for &piece in pieces {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(piece.trim_end()) <= room => line.push_str(piece),
                _ => lines.push(piece.to_owned()),
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }
}
