//! SVG to PNG, with the embedded font and no other.

use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree, fontdb};

use crate::support::error::{Error, Result};

/// Twice the figure's size, which prints well, unless that passes this many pixels.
const MOST_PIXELS: f32 = 32e6;

/// `comment` is stored in the file, and must be ASCII.
pub fn png(svg: &str, comment: &str) -> Result<Vec<u8>> {
    let failed =
        |error: &dyn std::fmt::Display| Error::Failed(format!("cannot draw a figure as PNG: {error}"));
    let mut fonts = fontdb::Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    let resolvers = Resolvers { font: &FontdbResolver::new(|| fonts), ..Resolvers::default() };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| failed(&error))?;
    let scale = (MOST_PIXELS / (tree.size().width() * tree.size().height())).sqrt().min(2.0);
    let (width, height) = ((tree.size().width() * scale) as u32, (tree.size().height() * scale) as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failed(&"it has no area"))?;
    pixmap.fill(resvg::tiny_skia::Color::WHITE);
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder
        .add_text_chunk("Comment".to_owned(), comment.to_owned())
        .and_then(|()| encoder.write_header()?.write_image_data(pixmap.data()));
    written.map_err(|error| failed(&error))?;
    Ok(bytes)
}
