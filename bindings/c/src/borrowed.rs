//! C's pointers go in, and strings, bytes and structs come out.

use std::ffi::{CStr, OsStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::{ptr, slice};

use crate::status::{Failure, Status, required};

/// No struct will grow to this, so such a size was never set.
const MAX_STRUCT_BYTES: usize = 4096;

/// A string that ends in NUL, or NULL.
// Only C makes one, so its methods can rely on that.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Terminated(*const c_char);

impl Terminated {
    fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: it is not NULL, so it ends in NUL and lasts for the call, which is as long as `self` does.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub fn optional(&self, name: &str) -> Result<Option<&str>, Failure> {
        self.bytes().map(|bytes| utf8(bytes, name)).transpose()
    }

    pub fn required(&self, name: &str) -> Result<&str, Failure> {
        required(self.optional(name)?, name)
    }

    pub fn path(&self) -> Result<&Path, Failure> {
        Ok(Path::new(OsStr::from_bytes(required(self.bytes(), "path")?)))
    }
}

pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Failure> {
    str::from_utf8(bytes).map_err(|error| {
        Failure::new(Status::Encoding, format_args!("{name} is not UTF-8 at byte {}", error.valid_up_to()))
    })
}

/// `start` must be NULL, or have `length` bytes that stay unchanged for `'a`.
pub unsafe fn bytes<'a>(start: *const c_void, length: usize, name: &str) -> Result<&'a [u8], Failure> {
    match length {
        0 => Ok(&[]),
        _ if start.is_null() => Err(Failure::null(name)),
        _ if isize::try_from(length).is_err() => {
            Err(Failure::new(Status::Argument, format_args!("the length of {name} is negative")))
        }
        // SAFETY: the caller vouches for the bytes, and the arms above for the rest of what a slice needs.
        _ => Ok(unsafe { slice::from_raw_parts(start.cast(), length) }),
    }
}

/// A struct that callers fill, and that later releases may make longer.
///
/// It must start with its size as a `usize`, be valid with any bits in its fields, and take zero for each field's default.
pub unsafe trait Growable: Sized {
    const NAME: &str;

    /// Fields that the caller's header lacks are zero. Fields that this release lacks must be.
    ///
    /// `given` must be NULL, or have as many bytes as its `size` says.
    unsafe fn read(given: *const Self) -> Result<Self, Failure> {
        let refuse = |cause| Err(Failure::new(Status::Argument, format_args!("{}: {cause}", Self::NAME)));
        // SAFETY: the struct starts with its size.
        let &size = required(unsafe { given.cast::<usize>().as_ref() }, Self::NAME)?;
        if !(size_of::<usize>()..=MAX_STRUCT_BYTES).contains(&size) || size % size_of::<usize>() != 0 {
            return refuse("its `size` must be set with sizeof");
        }
        let known = size.min(size_of::<Self>());
        // SAFETY: the caller vouches for `size` bytes.
        let unknown = unsafe { slice::from_raw_parts(given.cast::<u8>().add(known), size - known) };
        if unknown.iter().any(|&byte| byte != 0) {
            return refuse("it sets a field that this release lacks; upgrade toposift");
        }
        let mut value = MaybeUninit::<Self>::zeroed();
        // SAFETY: both have `known` bytes, and the struct is valid with any of them or with zeros.
        Ok(unsafe {
            ptr::copy_nonoverlapping(given.cast::<u8>(), value.as_mut_ptr().cast(), known);
            value.assume_init()
        })
    }
}
