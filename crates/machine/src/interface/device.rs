//! The parts that a machine may have or lack.

use std::fmt;

/// An optional card or driver. [`Config::devices`](crate::Config::devices) says which a machine has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Device {
    /// FM synthesis: an OPL3 at the AdLib's port, 388h, and at the Sound Blaster's.
    Adlib,
    /// A Sound Blaster 16 at 220h, with the DMA controllers that feed it.
    Blaster,
    /// An MPU-401 MIDI port at 330h.
    Midi,
    /// A Covox Speech Thing on the printer port, 378h.
    Covox,
    /// The Super VGA modes, and the VESA BIOS that sets them.
    Vesa,
    /// Expanded memory.
    Ems,
    /// Extended memory.
    Xms,
    /// The serial port, COM1.
    Serial,
    /// The game port.
    Joystick,
}

impl Device {
    /// Every device of this release. A later one may have more.
    pub const ALL: &[Device] = &[
        Device::Adlib,
        Device::Blaster,
        Device::Midi,
        Device::Covox,
        Device::Vesa,
        Device::Ems,
        Device::Xms,
        Device::Serial,
        Device::Joystick,
    ];

    /// Its name in `--without` and in recordings, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Device::Adlib => "adlib",
            Device::Blaster => "blaster",
            Device::Midi => "midi",
            Device::Covox => "covox",
            Device::Vesa => "vesa",
            Device::Ems => "ems",
            Device::Xms => "xms",
            Device::Serial => "serial",
            Device::Joystick => "joystick",
        }
    }

    /// The device with that [name](Device::name).
    pub fn named(name: &str) -> Option<Device> {
        Device::ALL.iter().copied().find(|device| device.name() == name)
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
