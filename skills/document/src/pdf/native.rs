//! All the `unsafe` of the PDF reader: MuPDF's fonts and layers, which the `mupdf` crate does not expose.
//!
//! A MuPDF function that can throw is called only through `native.c`. Those called from here never throw.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{CStr, c_int};
use std::mem::transmute_copy;
use std::ptr::{NonNull, null_mut};

use mupdf::Context;
use mupdf::pdf::PdfObject;
use mupdf_sys as sys;

unsafe extern "C" {
    fn fz_srand48(context: *mut sys::fz_context, seed: i32);
    fn skillmesh_load_font(
        context: *mut sys::fz_context,
        document: *mut sys::pdf_document,
        resources: *mut sys::pdf_resource_stack,
        font: *mut sys::pdf_obj,
    ) -> *mut sys::pdf_font_desc;
    fn skillmesh_load_map(
        context: *mut sys::fz_context,
        document: *mut sys::pdf_document,
        stream: *mut sys::pdf_obj,
    ) -> *mut sys::pdf_cmap;
    fn skillmesh_is_hidden(
        context: *mut sys::fz_context,
        document: *mut sys::pdf_document,
        group: *mut sys::pdf_obj,
    ) -> c_int;
}

const _: () = assert!(size_of::<Context>() == size_of::<usize>() && size_of::<PdfObject>() == size_of::<usize>());

fn context() -> *mut sys::fz_context {
    // SAFETY: `Context`'s only field is this pointer and, as asserted above, fills it. It lives as long as the thread.
    unsafe { transmute_copy(&Context::get()) }
}

/// The object's pointer, and that of its document, which is null for a plain value.
fn pointers(object: &PdfObject) -> (*mut sys::pdf_obj, *mut sys::pdf_document) {
    // SAFETY: `PdfObject`'s only field is this pointer and fills it. MuPDF only reads a field of the object.
    unsafe {
        let raw = transmute_copy(object);
        (raw, sys::pdf_get_bound_document(context(), raw))
    }
}

/// Whether an optional content group (a layer) is switched off.
pub fn is_hidden(group: &PdfObject) -> bool {
    let (group, document) = pointers(group);
    // SAFETY: the object is alive, and the reader holds objects only while their document is open.
    !document.is_null() && unsafe { skillmesh_is_hidden(context(), document, group) } != 0
}

/// Frees what MuPDF has cached and nobody uses.
pub fn empty_store() {
    // SAFETY: the store takes its own lock, and only gives up its own references.
    unsafe { sys::fz_empty_store(context()) }
}

/// Makes what MuPDF draws at random, such as a saved file's identifier, depend on `seed` alone.
pub fn seed_random(seed: i32) {
    // SAFETY: it only sets fields of this thread's own context.
    unsafe { fz_srand48(context(), seed) }
}

/// # Safety
/// `map` must be alive.
unsafe fn look_up(map: NonNull<sys::pdf_cmap>, code: u32) -> Vec<u32> {
    let mut points = [0; sys::PDF_MRANGE_CAP as usize];
    // SAFETY: a search in the map's tables, which writes at most PDF_MRANGE_CAP values.
    let count = unsafe { sys::pdf_lookup_cmap_full(map.as_ptr(), code, points.as_mut_ptr()) };
    points.iter().take(count.max(0) as usize).map(|point| *point as u32).collect()
}

/// One counted reference to a font's `ToUnicode`.
pub struct UnicodeMap(NonNull<sys::pdf_cmap>);

impl UnicodeMap {
    pub fn load(stream: &PdfObject) -> Option<Self> {
        let (stream, document) = pointers(stream);
        NonNull::new(document)?;
        // SAFETY: the object and its document are alive for the call.
        NonNull::new(unsafe { skillmesh_load_map(context(), document, stream) }).map(Self)
    }

    pub fn look_up(&self, code: u32) -> Vec<u32> {
        // SAFETY: our reference keeps it alive.
        unsafe { look_up(self.0, code) }
    }
}

impl Drop for UnicodeMap {
    fn drop(&mut self) {
        // SAFETY: gives up the one reference that `load` took.
        unsafe { sys::pdf_drop_cmap(context(), self.0.as_ptr()) }
    }
}

/// One counted reference to a loaded font. It must be dropped before its document.
pub struct NativeFont(NonNull<sys::pdf_font_desc>);

impl NativeFont {
    pub fn load(font: &PdfObject, resources: Option<&PdfObject>) -> Option<Self> {
        let (font, document) = pointers(font);
        let resources = resources.map_or(null_mut(), |resources| pointers(resources).0);
        let mut stack = sys::pdf_resource_stack { next: null_mut(), resources };
        NonNull::new(document)?;
        // SAFETY: the objects and their document are alive for the call, and MuPDF does not keep `stack`.
        NonNull::new(unsafe { skillmesh_load_font(context(), document, &raw mut stack, font) }).map(Self)
    }

    fn fields(&self) -> &sys::pdf_font_desc {
        // SAFETY: our reference keeps it alive, and MuPDF does not change a font once it is loaded.
        unsafe { self.0.as_ref() }
    }

    pub fn name(&self) -> String {
        // SAFETY: a loaded font has a face, whose name is a terminated string that lives as long as it does.
        unsafe { CStr::from_ptr(sys::fz_font_name(context(), self.fields().font)) }.to_string_lossy().into_owned()
    }

    pub fn is_bold(&self) -> bool {
        // SAFETY: reads a flag of the loaded face.
        unsafe { sys::fz_font_is_bold(context(), self.fields().font) != 0 }
    }

    pub fn is_vertical(&self) -> bool {
        self.fields().wmode != 0
    }

    /// The length of every code in bytes, if they all have the same.
    pub fn code_length(&self) -> Option<usize> {
        // SAFETY: a loaded font has an encoding, which lives as long as it does.
        let encoding = unsafe { &*self.fields().encoding };
        (encoding.codespace_len == 1)
            .then_some(encoding.codespace[0].n as usize)
            .filter(|length| (1..=2).contains(length))
    }

    /// The first code in `bytes`, and its length, which is at least 1.
    pub fn next_code(&self, bytes: &[u8]) -> (u32, usize) {
        let (mut code, range) = (0, bytes.as_ptr_range());
        // SAFETY: MuPDF only reads, and only between the two pointers.
        let length = unsafe {
            sys::pdf_decode_cmap(self.fields().encoding, range.start.cast_mut(), range.end.cast_mut(), &raw mut code)
        };
        (code, length.max(1) as usize)
    }

    /// The font's own number for the character with this code.
    pub fn character_id(&self, code: u32) -> Option<u32> {
        // SAFETY: a search in the encoding's tables.
        u32::try_from(unsafe { sys::pdf_lookup_cmap(self.fields().encoding, code) }).ok()
    }

    /// How far the character moves the pen, in ems.
    pub fn advance(&self, id: u32) -> f32 {
        let (font, id) = (self.0.as_ptr(), id as c_int);
        // SAFETY: searches in the font's tables, which give a default for an unknown id.
        let thousandths = unsafe {
            if self.is_vertical() {
                sys::pdf_lookup_vmtx(context(), font, id).w.into()
            } else {
                sys::pdf_lookup_hmtx(context(), font, id).w
            }
        };
        thousandths as f32 / 1000.0
    }

    /// The code points that the font's Unicode map gives.
    pub fn mapped_text(&self, id: u32) -> Vec<u32> {
        // SAFETY: the font's map, if it has one, lives as long as the font.
        NonNull::new(self.fields().to_unicode).map_or_else(Vec::new, |map| unsafe { look_up(map, id) })
    }

    /// The character for each glyph of an embedded font, from the table with which it finds glyphs for characters.
    pub fn characters_by_glyph(&self) -> HashMap<u32, u32> {
        let glyph = |point: u32| {
            let mut error = null_mut();
            // SAFETY: the face is alive, and this wrapper catches MuPDF's error and hands it to us to drop.
            unsafe {
                let glyph = sys::mupdf_encode_character(context(), self.fields().font, point as c_int, &raw mut error);
                sys::mupdf_drop_error(error);
                u32::try_from(glyph).ok().filter(|glyph| *glyph > 0)
            }
        };
        // Downwards, so that of two characters with one glyph the plainer stays.
        let points = (0x20..0xd800).chain(0xf900..0xfff0).rev().filter(|_| self.fields().is_embedded != 0);
        points.filter_map(|point| Some((glyph(point)?, point))).collect()
    }

    pub fn glyph(&self, id: u32) -> u32 {
        // SAFETY: searches in the font's tables, which check the id's range.
        unsafe { sys::pdf_font_cid_to_gid(context(), self.0.as_ptr(), id as c_int) as u32 }
    }

    /// The code point that the glyph's name stands for.
    pub fn named_character(&self, id: u32) -> Option<u32> {
        let fields = self.fields();
        // SAFETY: the table has `cid_to_ucs_len` entries, and that is 0 when there is no table.
        ((id as usize) < fields.cid_to_ucs_len).then(|| unsafe { fields.cid_to_ucs.add(id as usize).read() }.into())
    }
}

impl Drop for NativeFont {
    fn drop(&mut self) {
        // SAFETY: gives up the one reference that `load` took.
        unsafe { sys::pdf_drop_font(context(), self.0.as_ptr()) }
    }
}
