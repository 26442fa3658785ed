//! The real binary, run in scratch folders. One test program, as each one costs a link.
#![allow(clippy::unwrap_used)]

mod contracts;
mod documents;
mod harness;
mod ocr;
mod review;
