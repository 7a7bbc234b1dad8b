//! Tools that observe a machine.
