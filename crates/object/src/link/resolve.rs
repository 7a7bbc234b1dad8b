//! Turns a module's addresses into numbers.

use super::layout::Layout;
use super::publics::Publics;
use crate::module::{Address, Combine, Module, Target};

pub(super) struct Resolver<'a> {
    pub(super) modules: &'a [Module],
    pub(super) layout: &'a Layout,
    pub(super) publics: &'a Publics<'a>,
}

/// An address in the layout, or in memory if it is fixed.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub(super) address: i64,
    /// The address that its segment register points to.
    pub(super) base: i64,
    /// Whether it stays the same wherever DOS loads the program.
    pub(super) is_fixed: bool,
}

impl Resolved {
    pub(super) fn offset(self) -> i64 {
        self.address - self.base
    }

    pub(super) fn paragraph(self) -> u16 {
        (self.base >> 4) as u16
    }
}

impl Resolver<'_> {
    pub(super) fn address(&self, module: usize, address: Address) -> Resolved {
        let target = self.target(module, address.target);
        let base = match address.frame {
            Some(Target::Section(section)) if !target.is_fixed => {
                self.layout.segments[self.layout.sections[module][section].0].base().into()
            }
            Some(frame) if !target.is_fixed => self.target(module, frame).base,
            _ => target.base,
        };
        Resolved { address: target.address.wrapping_add(address.offset), base, ..target }
    }

    pub(super) fn target(&self, module: usize, target: Target) -> Resolved {
        let whole = |base: u32, is_fixed| Resolved { address: base.into(), base: base.into(), is_fixed };
        match target {
            Target::Absolute(paragraph) => whole(u32::from(paragraph) << 4, true),
            Target::Group(group) => {
                whole(self.layout.group_base(&self.modules[module].groups[group].name).unwrap_or(0), false)
            }
            Target::Section(section) => {
                let (segment, address) = self.layout.sections[module][section];
                let segment = &self.layout.segments[segment];
                match segment.combine {
                    Combine::At(paragraph) => self.target(module, Target::Absolute(paragraph)),
                    _ => Resolved { address: address.into(), ..whole(self.layout.usual_base(segment), false) },
                }
            }
            Target::External(external) => {
                let user = &self.modules[module];
                let find = |&external: &usize| self.publics.find(user, &user.externals[external]);
                // An external that serves only as a frame need not be defined.
                (find(&external).or_else(|| find(user.stand_ins.get(&external)?)))
                    .map_or(whole(0, false), |(module, public)| self.address(module, public.address))
            }
        }
    }
}
