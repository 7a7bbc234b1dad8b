//! The BIOS ROM of vgarun.
//!
//! The image is committed so that building needs no NASM. After changing a source, run
//! `nasm bios.asm -o bios.bin` in this folder; a test checks that the two agree.

/// The image assembled from `bios.asm`, which ends at the top of the first megabyte.
pub const BIOS: &[u8] = include_bytes!("bios.bin");

#[cfg(test)]
mod tests {
    use std::process::Command;

    #[test]
    fn the_image_is_what_the_source_assembles_to() {
        let image = tempfile::NamedTempFile::new().unwrap();
        let mut nasm = Command::new("nasm");
        nasm.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-Werror", "bios.asm", "-o"]).arg(image.path());
        assert!(nasm.status().expect("the tests need NASM").success());
        assert!(std::fs::read(image).unwrap() == super::BIOS, "bios.bin is stale");
    }
}
