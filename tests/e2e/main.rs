//! The real binary, run in scratch folders. One test program, as each one costs a link.
#![allow(clippy::unwrap_used)]

mod cluster;
mod commands;
mod contracts;
mod documents;
mod faults;
mod harness;
mod manual;
mod ocr;
mod review;
