//! Printed by `make concerns-eval` on ripgrep, click, cobra and express, in the order of `signals`.

use super::model::Model;

#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "fitted values")]
pub const FITTED: Model = Model {
    link: [0.084, 0.102, 0.656, -0.335, 0.311, 0.854, 1.802, 0.342, 0.089, -0.036, -0.156, 0.278, -0.34, -0.116, 0.395, 0.142, 0.437, -0.07, -0.443, 0.14, -0.522, 1.792, -0.375, -0.134, 0.261, 0.036, -0.824, -0.597, 0.683, 0.199, 0.418, -0.458, -0.118, 1.141, 0.252, -0.458, -0.25, -0.073],
    cut: [0.077, -0.127, -1.028, 0.186, 0.655, 0.071, 0.417, -0.73, 0.242, 0.059, 0.064, 0.015, -0.078, -0.418],
    threshold: 1.116,
};
