//! Makes screenshots small enough for a report to hold thousands.

use image::ImageFormat;
use image::codecs::jpeg::JpegEncoder;

const THUMBNAIL_WIDTH: u32 = 480;
const THUMBNAIL_QUALITY: u8 = 60;

/// Scaling in the browser would resize the page, which the app would notice.
pub(crate) fn thumbnail(jpeg: &[u8]) -> Option<Vec<u8>> {
    let full = image::load_from_memory_with_format(jpeg, ImageFormat::Jpeg).ok()?;
    let small = full.thumbnail(THUMBNAIL_WIDTH.min(full.width()), full.height());
    let mut encoded = Vec::new();
    small
        .write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, THUMBNAIL_QUALITY))
        .ok()?;
    Some(encoded)
}
