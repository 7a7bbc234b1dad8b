//! A [`Blame`] in words.

use std::fmt::Write;

use vgarun_machine::cp437;

use super::{Blame, Culprit, Origin, Unknown};
use crate::Symbols;
use crate::describe::state;

impl Blame {
    /// The whole story, in lines.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let Blame { x, y, colour, rgb: [red, green, blue], .. } = self;
        let colour = match self.palette {
            Some((entry, _)) => format!("{colour}: palette entry {entry}"),
            None => format!("{colour:04X}h"),
        };
        let mut text = format!("Pixel {x},{y} has colour {colour}, which is red {red}, green {green}, blue {blue}.\n");
        if let Some((code, attribute)) = self.character {
            let glyph = cp437::glyph(code);
            let _ =
                writeln!(text, "It is part of the character '{glyph}' ({code:02X}h), with attribute {attribute:02X}h.");
        }
        for (origin, culprit) in &self.copies {
            let from = match origin {
                Origin::Video => "elsewhere in video memory".into(),
                Origin::Memory(address) => format!("address {}", symbols.describe_data(*address)),
            };
            text += &culprit.describe(&format!("It was copied from {from}"), symbols);
        }
        let subject = if self.copies.is_empty() { "has written it" } else { "had written that" };
        let drawing =
            (&self.drawn_by, "It was drawn".into(), format!("Nothing {subject} since the program was loaded.\n"));
        let setting = self.palette.as_ref().map(|(entry, set_by)| {
            let if_never = format!("Palette entry {entry} is as the BIOS left it at power-on.\n");
            (set_by, format!("Palette entry {entry} was set"), if_never)
        });
        for (finding, deed, if_never) in [drawing].into_iter().chain(setting) {
            text += &match finding {
                Ok(culprit) => culprit.describe(&deed, symbols),
                Err(Unknown::NeverWritten) => if_never,
                Err(Unknown::BeforeHistory) => "It was last written before the history that is kept.\n".into(),
                Err(Unknown::Edited) => "It was last written from the debugger.\n".into(),
                Err(Unknown::Interrupted) => "The search was interrupted.\n".into(),
                Err(Unknown::NotFollowed) => "Earlier copies are not followed.\n".into(),
            };
        }
        text
    }
}

impl Culprit {
    fn describe(&self, deed: &str, symbols: &Symbols) -> String {
        let mut text = format!("{deed} in frame {}, by instruction {}:\n", self.frame, self.number);
        let service = self.service.as_ref().map(|service| format!("  ; {service}")).unwrap_or_default();
        let line = symbols.line(self.at().linear()).filter(|_| symbols.is_pascal_at(self.at().linear()));
        let statement = line.and_then(|line| symbols.line_text(line));
        let what = statement.map_or(self.code.text(symbols), |text| text.trim().replace(char::is_control, " "));
        let _ = writeln!(text, "  {}\n    {what}{service}", symbols.describe(self.at()));
        // Within a compiler's unit, the calls up to the program's own are left out.
        let callers = self.callers.iter().skip_while(|&&call| self.call.is_some_and(|own| own != call));
        for &call in callers.skip(self.call.iter().len()) {
            let _ = writeln!(text, "  called from {}", symbols.describe(call));
        }
        if self.call.is_some() {
            return text;
        }
        text.extend(state::registers(&self.registers, self.model).lines().map(|line| format!("  {line}\n")));
        text
    }
}
