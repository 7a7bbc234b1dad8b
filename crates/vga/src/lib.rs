//! The VGA, at register level.
