//! The `vgarun` command.

fn main() {}
