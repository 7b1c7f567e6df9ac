//! The decimal digits of every script in daily use: bytes go in, and a digit's value comes out.

/// Arabic's, and the wide one of Chinese and Japanese.
pub const DECIMAL_POINTS: [&str; 2] = ["٫", "．"];
/// The zero of each script, from Arabic through those of India to Khmer and the wide forms.
const ZEROS: [u32; 18] = [
    0x660, 0x6f0, 0x966, 0x9e6, 0xa66, 0xae6, 0xb66, 0xbe6, 0xc66, 0xce6, 0xd66, 0xde6, 0xe50, 0xed0, 0xf20, 0x1040,
    0x17e0, 0xff10,
];
const MOST_BYTES: usize = 3;

/// Whether a digit can start with `byte`. It has no branches, so that many bytes can be tested at once.
#[inline(always)]
pub fn may_start(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte | 2 == 0xdb) | (byte | 1 == 0xe1) | (byte == 0xef)
}

/// The value and the length of the digit that starts `bytes`.
#[inline]
pub fn first(bytes: &[u8]) -> Option<(u8, usize)> {
    match *bytes.first()? {
        digit @ b'0'..=b'9' => Some((digit - b'0', 1)),
        ..0x80 => None,
        _ => {
            let sign = bytes[..bytes.len().min(MOST_BYTES)].utf8_chunks().next()?.valid().chars().next()?;
            let value = ZEROS.iter().find_map(|&zero| u32::from(sign).checked_sub(zero).filter(|&value| value < 10))?;
            Some((value as u8, sign.len_utf8()))
        }
    }
}

/// The bytes of the digits that start `bytes`.
pub fn run_len(bytes: &[u8]) -> usize {
    let mut len = 0;
    while let Some((_, more)) = first(&bytes[len..]) {
        len += more;
    }
    len
}

/// Whether `bytes` end in a digit and a decimal point, so that more digits would be decimals.
pub fn ends_in_point(bytes: &[u8]) -> bool {
    let mut points = ["."].iter().chain(&DECIMAL_POINTS);
    points
        .find_map(|point| bytes.strip_suffix(point.as_bytes()))
        .is_some_and(|whole| (1..=MOST_BYTES.min(whole.len())).any(|len| run_len(&whole[whole.len() - len..]) == len))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_digit_is_numeric_and_is_stopped_at() {
        for (zero, value) in ZEROS.into_iter().flat_map(|zero| (0..10).map(move |value| (zero, value))) {
            let digit = char::from_u32(zero + u32::from(value)).unwrap().to_string();
            assert!(digit.starts_with(char::is_numeric) && may_start(digit.as_bytes()[0]), "{digit}");
            assert_eq!(first(digit.as_bytes()), Some((value, digit.len())));
        }
        assert_eq!(["क", "ب", "é", ""].map(|other| first(other.as_bytes())), [None; 4]);
    }
}
