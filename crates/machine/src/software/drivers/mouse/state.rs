//! Functions 15h to 17h, with which a program that runs another keeps its own settings.

use super::Mouse;
use crate::FarAddress;
use crate::software::call::Call;

impl Mouse {
    pub(super) fn state_service(&mut self, call: &mut Call) {
        let r = *call.registers;
        let (mut address, mut size) = (FarAddress::new(r.es(), r.dx()), 0);
        self.map_settings(|word| {
            let at = address.linear();
            (address, size) = (address.advanced(2), size + 2);
            if r.ax() == 0x16 {
                call.set_word(at, word);
            }
            if r.ax() == 0x17 { call.word(at) } else { word }
        });
        if r.ax() == 0x15 {
            call.registers.set_bx(size);
        }
        self.axes.iter_mut().for_each(|axis| axis.set_range(axis.min as u16, axis.max as u16));
    }

    /// Passes each word that a program can set through `map`.
    fn map_settings(&mut self, mut map: impl FnMut(u16) -> u16) {
        let Mouse { axes, cursor, hidden, handler, .. } = self;
        let motion = axes.iter_mut().flat_map(|a| [&mut a.position, &mut a.min, &mut a.max, &mut a.mickeys_per_8]);
        motion.chain(&mut cursor.shape.hot_spot).for_each(|word| *word = map(*word as u16) as i16);
        let masks = cursor.shape.masks.as_flattened_mut().iter_mut().chain(&mut cursor.shape.text_masks);
        let others = [hidden, &mut handler.at.segment, &mut handler.at.offset, &mut handler.mask];
        masks.chain(others).for_each(|word| *word = map(*word));
    }
}
