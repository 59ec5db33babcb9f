//! Provisional weights, set by eye.

use super::model::Model;

#[rustfmt::skip]
pub const FITTED: Model = Model {
    link: [-1.5, 0.5, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 0.5, 0.5, 0.0, 1.0, 1.0, 0.5, 0.3, 2.0, 0.3, 0.0, 2.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.5, 1.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    cut: [0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    threshold: 0.5,
};
