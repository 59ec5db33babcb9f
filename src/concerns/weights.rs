//! Printed by `make concerns-eval` on ripgrep, click, cobra and express, in the order of `signals`.

use super::model::Model;

#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "fitted values")]
pub const FITTED: Model = Model {
    link: [-0.016, 0.042, 0.881, -0.668, 0.336, 0.787, 1.77, 0.384, 0.09, -0.014, -0.088, 0.416, 0.074, 0.432, -0.075, -0.438, 0.142, -0.525, 1.809, -0.362, -0.144, 0.293, 0.076, -0.725, -0.521, 0.656, 0.165, 0.388, -0.338, -0.07, 0.919, -0.366, -0.309, -0.066],
    cut: [0.211, -0.006, -1.161, 0.092, 0.408, -0.855, 0.438, 0.059, 0.05, 0.001, -0.001, -0.378],
    threshold: 0.964,
};
