//! A real-mode x86 interpreter.
