//! End-to-end tests: the built binaries, real git, temporary repositories.
#![cfg(unix)]

mod absorb;
mod annotate;
mod atomic;
mod clients;
mod commit;
mod config;
mod context;
mod dispatcher;
mod ephemeral;
mod filter;
mod harmless;
mod harness;
mod help;
mod layers;
mod layouts;
mod limits;
mod managers;
mod models;
mod notes;
mod parts;
mod pull_requests;
mod races;
mod read;
mod redaction;
mod regions;
mod rewrite_model;
mod rewrites;
mod setup;
mod shims;
mod show;
mod sync;
mod worker;
mod workflow;
