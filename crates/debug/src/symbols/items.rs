//! What a label stands for, as the checks need to know it.

use std::ops::Range;

use vgarun_machine::FarAddress;
use vgarun_object::{Content, Shape, Statement};

use super::Symbols;

/// A label, with all that lies between it and the next.
#[derive(Clone)]
pub(crate) struct Item<'a> {
    pub(crate) name: &'a str,
    /// In the segment that the source puts it in.
    pub(crate) at: FarAddress,
    /// Linear addresses.
    pub(crate) bytes: Range<u32>,
    /// `None` unless it is a variable.
    pub(crate) shape: Option<Shape>,
}

impl Item<'_> {
    pub(crate) fn is_single(&self) -> bool {
        self.shape.is_some_and(|shape| shape.count == 1 && shape.item_size <= 4)
    }

    pub(crate) fn is_array(&self) -> bool {
        self.shape.is_some_and(|shape| shape.count > 1)
    }

    pub(crate) fn item_size(&self) -> u32 {
        self.shape.map_or(1, |shape| shape.item_size)
    }
}

impl Symbols {
    /// The item that begins at the label before a linear address.
    pub(crate) fn item_at(&self, address: u32) -> Option<Item<'_>> {
        let (labels, position) = (&self.info.labels, self.position(address)?);
        let (before, after) = labels.split_at(labels.partition_point(|label| label.position <= position));
        let last = before.last()?;
        // Several labels may share the place, of which only one need declare the data.
        let here = before.iter().rev().take_while(|label| label.position == last.position);
        let label = here.filter(|label| label.shape.is_some()).max_by_key(|label| label.shape.map(|it| it.item_size));
        let (label, start) = (label.unwrap_or(last), self.linear(last.position));
        let segment = self.info.segments.iter().find(|segment| segment.positions.contains(&last.position));
        let ends = after.first().map(|next| next.position).into_iter().chain(segment.map(|it| it.positions.end));
        let end = ends.min().map_or(self.extent.end, |end| self.linear(end));
        Some(Item { name: &label.name, at: self.far(start), bytes: start..end, shape: label.shape })
    }

    /// The one that begins just where `item` ends.
    pub(crate) fn item_after(&self, item: &Item) -> Option<Item<'_>> {
        self.item_at(item.bytes.end).filter(|next| next.bytes.start == item.bytes.end)
    }

    /// The linear address of the label with this name.
    pub(crate) fn address_of(&self, name: &str) -> Option<u32> {
        Some(self.linear(self.label_named(name).ok()??.position))
    }

    pub(crate) fn has_label_at(&self, address: u32) -> bool {
        self.nearest_label(address).is_some_and(|(_, distance)| distance == 0)
    }

    pub(crate) fn is_code(&self, address: u32) -> bool {
        self.statement(address).is_some_and(|statement| statement.content == Content::Code)
    }

    /// The statement that begins at a linear address.
    pub(crate) fn statement_at(&self, address: u32) -> Option<&Statement> {
        self.statement(address).filter(|statement| self.linear(statement.position) == address)
    }

    /// How far a linear address lies into the line of data that declares it.
    pub(crate) fn depth_in_statement(&self, address: u32) -> Option<u32> {
        Some(address - self.linear(self.statement(address)?.position))
    }

    /// The linear addresses of the instructions that were written in assembly.
    pub(crate) fn assembly_ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.ranges(|statement| statement.content == Content::Code && !self.is_compiled(statement.line))
    }

    /// The name and first linear address of the declared routine that holds an address.
    pub(crate) fn procedure_at(&self, address: u32) -> Option<(&str, u32)> {
        let procedure = self.innermost_procedure(address)?;
        Some((&procedure.name, self.linear(procedure.positions.start)))
    }

    /// The linear address from which the program is loaded, or without symbols, that of its first instruction.
    pub(crate) fn base(&self) -> u32 {
        if self.extent.is_empty() { self.start.linear() } else { self.base }
    }

    /// The end of all that the program declares, its uninitialised data too.
    pub(crate) fn end(&self) -> u32 {
        self.extent.end
    }

    /// Where the declared segment that holds a linear address begins.
    pub(crate) fn start_of_segment(&self, address: u32) -> Option<u32> {
        let position = self.position(address)?;
        let segment = self.info.segments.iter().find(|segment| segment.positions.contains(&position))?;
        Some(self.linear(segment.positions.start))
    }
}
