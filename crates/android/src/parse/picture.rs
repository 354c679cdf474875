//! Makes a JPEG for the report of the PNG that `screencap -p` writes.

use std::io::Cursor;

use jpeg_encoder::{ColorType, Encoder};
use png::{Decoder, Transformations};
use statewalk_core::PictureSize;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const QUALITY: u8 = 65;
/// In pixels, of the longer side. A thumbnail is as tall as the web's is wide.
const THUMBNAIL_SIDE: usize = 480;
const FULL_SIDE: usize = 1280;
/// An 8K screen fits.
const MAX_BYTES: usize = 1 << 28;

struct Image {
    width: usize,
    height: usize,
    /// Grey or RGB, and perhaps alpha.
    channels: usize,
    samples: Vec<u8>,
}

/// `None` if there is no whole PNG. With several displays, a warning comes before it.
pub(crate) fn jpeg_of(png: &[u8], size: PictureSize) -> Option<Vec<u8>> {
    let image = Image::decode(from_signature(png)?)?.shrunk_to(match size {
        PictureSize::Thumbnail => THUMBNAIL_SIDE,
        PictureSize::Full => FULL_SIDE,
    });
    let (width, height) = (image.width.try_into().ok()?, image.height.try_into().ok()?);
    let mut jpeg = Vec::new();
    Encoder::new(&mut jpeg, QUALITY).encode(&image.samples, width, height, ColorType::Rgb).ok()?;
    Some(jpeg)
}

/// Its width and height.
pub(crate) fn dimensions_of(png: &[u8]) -> Option<[u32; 2]> {
    let mut decoder = Decoder::new(Cursor::new(from_signature(png)?));
    decoder.read_header_info().ok().map(|info| [info.width, info.height])
}

fn from_signature(png: &[u8]) -> Option<&[u8]> {
    Some(&png[png.windows(SIGNATURE.len()).position(|bytes| bytes == SIGNATURE)?..])
}

impl Image {
    fn decode(png: &[u8]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().ok()?;
        let mut samples = vec![0; reader.output_buffer_size().filter(|size| *size <= MAX_BYTES)?];
        let frame = reader.next_frame(&mut samples).ok()?;
        let (width, height) = (frame.width as usize, frame.height as usize);
        Some(Self { width, height, channels: frame.color_type.samples(), samples })
    }

    /// In RGB. Each pixel is the mean of a square of them, so that small text stays legible.
    fn shrunk_to(&self, longest_side: usize) -> Self {
        let factor = self.width.max(self.height).div_ceil(longest_side).max(1);
        let (width, height) = (self.width.div_ceil(factor), self.height.div_ceil(factor));
        let (green, blue) = if self.channels < 3 { (0, 0) } else { (1, 2) };
        let row_length = self.width * self.channels;
        let mut samples = Vec::with_capacity(width * height * 3);
        for band in self.samples.chunks(row_length * factor) {
            // Red, green, blue, and the number of pixels.
            let mut sums = vec![[0_usize; 4]; width];
            for row in band.chunks(row_length) {
                for (column, pixel) in row.chunks_exact(self.channels).enumerate() {
                    let sum = &mut sums[column / factor];
                    sum[0] += usize::from(pixel[0]);
                    sum[1] += usize::from(pixel[green]);
                    sum[2] += usize::from(pixel[blue]);
                    sum[3] += 1;
                }
            }
            for [red, green, blue, pixels] in sums {
                samples.extend([red, green, blue].map(|sum| (sum / pixels.max(1)) as u8));
            }
        }
        Self { width, height, channels: 3, samples }
    }
}
