//! Screenshots.

use png::{ColorType, Encoder};
use statewalk_core::PictureSize::{Full, Thumbnail};

use crate::parse::jpeg_of;

fn png_of(width: u32, height: u32, colour: ColorType, pixel: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, width, height);
    encoder.set_color(colour);
    let samples = pixel.repeat((width * height) as usize);
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    png
}

/// Its size, and its last pixel in eighths of each colour.
fn look_of(jpeg: &[u8]) -> (u16, u16, Vec<u8>) {
    let mut decoder = jpeg_decoder::Decoder::new(jpeg);
    let samples = decoder.decode().unwrap();
    let info = decoder.info().unwrap();
    (info.width, info.height, samples[samples.len() - 3..].iter().map(|part| part / 32).collect())
}

#[test]
fn a_screenshot_shrinks_and_keeps_its_shape_and_colour() {
    let png = png_of(721, 1280, ColorType::Rgba, &[240, 112, 16, 255]);
    let output = [b"[Warning] Multiple displays were found\n", &png[..]].concat();
    assert_eq!(look_of(&jpeg_of(&output, Thumbnail).unwrap()), (241, 427, vec![7, 3, 0]));
    assert_eq!(look_of(&jpeg_of(&output, Full).unwrap()), (721, 1280, vec![7, 3, 0]));
    let grey = png_of(1, 1, ColorType::Grayscale, &[112]);
    assert_eq!(look_of(&jpeg_of(&grey, Thumbnail).unwrap()), (1, 1, vec![3, 3, 3]));
}

#[test]
fn output_without_a_whole_png_gives_no_picture() {
    let png = png_of(64, 64, ColorType::Rgb, &[1, 2, 3]);
    for output in [&b""[..], b"Capturing failed.\n", &png[..png.len() / 2]] {
        assert_eq!(jpeg_of(output, Thumbnail), None);
    }
}
