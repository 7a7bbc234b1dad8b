//! A deterministic DOS PC with a VGA.
