//! End-to-end tests: the built binaries, real git, temporary repositories.
#![cfg(unix)]

mod harness;
