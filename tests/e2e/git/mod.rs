//! The kinds of repository that git can make.

pub mod layouts;
