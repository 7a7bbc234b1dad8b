//! Structures, unions, records and prototypes.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use vgarun_object::{SEGMENT_SIZE, Shape, SourceLine, TypeId};

use super::bytes::Data;
use super::settings::Language;
use super::value::{Type, TypeKind, Value};
use crate::report::{Fault, Result, check_depth};
use crate::text::{Name, Token};

/// The simple types of which the debugger is told more than their size. They come first among those described.
const SIMPLE: [&str; 6] = ["sbyte", "sword", "sdword", "real4", "real8", "real10"];

#[derive(Default)]
pub(crate) struct Types {
    /// The structures whose ENDS has not come yet, the innermost last.
    pub(crate) open: Vec<OpenStructure>,
    pub(crate) structures: FxHashMap<Name, Rc<Structure>>,
    pub(crate) records: FxHashMap<Name, Rc<Record>>,
    pub(crate) signatures: FxHashMap<Name, Rc<Signature>>,
    /// As the debugger is told of them.
    pub(crate) described: Vec<vgarun_object::Type>,
    /// Whether this pass has given a structure other fields than the last.
    pub(crate) has_changed: bool,
    /// The name and the number among those described of each structure.
    ids: FxHashMap<Name, (Token, TypeId)>,
    /// For the name of each field, the structures that have one so called.
    owners: FxHashMap<Name, Vec<Name>>,
}

#[derive(Default)]
pub(crate) struct Structure {
    /// Each field as a number, which is its offset, with a type and a length.
    pub(crate) fields: FxHashMap<Name, Value>,
    /// What an initialiser fills in turn, whether or not it has a name.
    pub(crate) members: Vec<Value>,
    pub(crate) defaults: Data,
    /// Those of the fields, in order.
    names: Vec<Token>,
    /// The pass that last defined it.
    pass: u32,
}

pub(crate) struct OpenStructure {
    /// A structure within another need have none.
    name: Option<Token>,
    is_union: bool,
    alignment: u32,
    /// Where the next field goes.
    pub(crate) offset: u32,
    pub(crate) line: Option<SourceLine>,
    structure: Structure,
}

/// The fields, from the highest bits down.
pub(crate) struct Record(pub(crate) Vec<BitField>);

pub(crate) struct BitField {
    pub(crate) name: Name,
    pub(crate) shift: u32,
    pub(crate) width: u32,
    pub(crate) default: i64,
}

impl BitField {
    pub(crate) fn mask(&self) -> i64 {
        ((1 << self.width) - 1) << self.shift
    }
}

/// How a procedure is called.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Signature {
    pub(crate) is_far: bool,
    pub(crate) language: Option<Language>,
    /// The bytes that each parameter takes on the stack.
    pub(crate) parameters: Vec<u32>,
    /// What those are called, for an editor.
    pub(crate) names: Vec<String>,
    /// Whether any number of arguments may follow those.
    pub(crate) is_open_ended: bool,
}

impl Signature {
    /// Whether the procedure takes its arguments off the stack.
    pub(crate) fn callee_removes(&self) -> bool {
        matches!(self.language, Some(Language::Pascal | Language::Stdcall)) && !self.is_open_ended
    }
}

impl Structure {
    fn field(&self, name: &Token, pass: u32) -> Option<Value> {
        self.fields.get(&name.name).map(|&field| Value { is_forward: self.pass < pass, ..field })
    }
}

impl Types {
    pub(crate) fn new() -> Types {
        let describe = |name: &str| {
            let Type { kind, size } = Type::named(name).expect("it is a keyword");
            let kind =
                if kind == TypeKind::Real { vgarun_object::TypeKind::Real } else { vgarun_object::TypeKind::Signed };
            vgarun_object::Type { name: name.into(), size, kind }
        };
        Types { described: SIMPLE.map(describe).into(), ..Types::default() }
    }

    /// What the debugger is told of so many items.
    pub(crate) fn shape(&self, ty: Type, count: u32) -> Shape {
        let item_type = match ty.kind {
            TypeKind::Structure(name) => self.ids.get(&name).map(|&(_, id)| id),
            TypeKind::Signed | TypeKind::Real => {
                SIMPLE.iter().position(|name| Type::named(name) == Some(ty)).map(TypeId)
            }
            _ => None,
        };
        Shape { item_size: ty.size, count, item_type }
    }

    /// The name of each structure with that of each of its fields, and the field.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&Token, &Token, Value)> {
        self.ids.values().flat_map(|(name, _)| {
            let Structure { names, fields, .. } = &*self.structures[&name.name];
            names.iter().map(move |field| (name, field, fields[&field.name]))
        })
    }

    /// The structure that a field belongs to, with the field: the one of this type, or else the only one to have it.
    pub(crate) fn owner_of(&self, field: &Token, ty: Option<Type>) -> Option<(Name, Value)> {
        let owners = self.owners.get(&field.name)?;
        let declared = owners.iter().find(|&&owner| ty.is_some_and(|ty| ty.kind == TypeKind::Structure(owner)));
        let owner = *declared.or(owners.first().filter(|_| owners.len() == 1))?;
        Some((owner, *self.structures[&owner].fields.get(&field.name)?))
    }

    pub(crate) fn field(&self, ty: Type, name: &Token, pass: u32) -> Option<Value> {
        let TypeKind::Structure(structure) = ty.kind else { return None };
        self.structures.get(&structure)?.field(name, pass)
    }

    pub(crate) fn has_field(&self, name: &Token) -> bool {
        self.owners.contains_key(&name.name)
    }

    /// A field by its name alone, as MASM 5 and TASM find it, as long as every field of that name is alike.
    pub(crate) fn only_field(&self, name: &Token, pass: u32) -> Option<Value> {
        let owners = self.owners.get(&name.name)?;
        let mut fields = owners.iter().filter_map(|owner| self.structures[owner].field(name, pass));
        fields.next().filter(|&first| fields.all(|other| Value { is_forward: first.is_forward, ..other } == first))
    }

    pub(crate) fn begin_structure(
        &mut self,
        name: Option<&Token>,
        is_union: bool,
        operands: &[Token],
        line: Option<SourceLine>,
    ) -> Result {
        check_depth(self.open.len() + 1, "structures").map_err(Fault::fatal)?;
        let alignment =
            operands.first().and_then(|number| number.number).map_or(1, |number| number.clamp(1, 16) as u32);
        let name = name.cloned();
        self.open.push(OpenStructure { name, is_union, alignment, offset: 0, line, structure: Structure::default() });
        Ok(())
    }

    fn open_structure(&mut self) -> &mut OpenStructure {
        self.open.last_mut().expect("the caller has seen one open")
    }

    pub(crate) fn add_field(&mut self, name: &Token, field: Value) -> Result {
        let structure = &mut self.open_structure().structure;
        structure.names.push(name.clone());
        match structure.fields.insert(name.name, field) {
            Some(_) => Err(Fault::new(format!("the structure already has a field `{name}`")).on(name)),
            None => Ok(()),
        }
    }

    /// Adds what a line of data declares, and gives its offset.
    fn place_member(&mut self, item_size: u32, data: &Data) -> Result<u32> {
        let open = self.open_structure();
        let offset = open.offset.next_multiple_of(open.alignment.min(item_size.max(1)));
        if offset + data.size() > SEGMENT_SIZE {
            return Err(Fault::new("a structure can have at most 64 KB").fatal());
        }
        if open.is_union && !open.structure.members.is_empty() {
            open.structure.defaults.grow_to(data.size());
        } else {
            open.structure.defaults.overlay(offset, data);
        }
        open.offset = if open.is_union { 0 } else { offset + data.size() };
        Ok(offset)
    }

    pub(crate) fn add_member(&mut self, name: Option<&Token>, field: Value, data: &Data) -> Result {
        let field = Value { number: self.place_member(field.ty.map_or(1, |ty| ty.size), data)?.into(), ..field };
        self.open_structure().structure.members.push(field);
        name.map_or(Ok(()), |name| self.add_field(name, field))
    }

    /// Ends the innermost structure. Gives its name and itself, unless its fields have joined those of another.
    pub(crate) fn close_structure(&mut self) -> Result<Option<(Token, Structure)>> {
        let OpenStructure { name, offset, alignment, mut structure, .. } = self.open.pop().expect("one is open");
        let widest = structure.members.iter().filter_map(|member| member.ty).map(|ty| ty.size).max().unwrap_or(1);
        structure
            .defaults
            .grow_to(offset.max(structure.defaults.size()).next_multiple_of(alignment.min(widest.max(1))));
        if let Some(name) = name {
            return Ok(Some((name, structure)));
        } else if self.open.is_empty() {
            return Err(Fault::new("this structure has no name").help("begin it with `name STRUC`"));
        }
        let start = i64::from(self.place_member(widest, &structure.defaults)?);
        let moved = |field: Value| Value { number: start + field.number, ..field };
        let outer = &mut self.open_structure().structure;
        outer.names.extend(structure.names);
        outer.members.extend(structure.members.into_iter().map(moved));
        outer.fields.extend(structure.fields.into_iter().map(|(name, field)| (name, moved(field))));
        Ok(None)
    }

    pub(crate) fn add_structure(&mut self, name: &Token, structure: Structure, pass: u32) -> Type {
        self.describe(name, &structure);
        let (size, earlier) = (structure.defaults.size(), self.structures.get(&name.name));
        self.has_changed |= earlier.is_none_or(|earlier| earlier.fields != structure.fields);
        for field in structure.fields.keys().filter(|field| earlier.is_none_or(|it| !it.fields.contains_key(field))) {
            self.owners.entry(*field).or_default().push(name.name);
        }
        self.structures.insert(name.name, Rc::new(Structure { pass, ..structure }));
        Type { kind: TypeKind::Structure(name.name), size }
    }

    fn describe(&mut self, name: &Token, structure: &Structure) {
        let field = |name: &Token| {
            let Value { number, ty, lengths, .. } = structure.fields[&name.name];
            let shape = self.shape(ty?, lengths.all);
            Some(vgarun_object::Field { name: name.to_string(), offset: number as u32, shape })
        };
        let kind = vgarun_object::TypeKind::Structure(structure.names.iter().filter_map(field).collect());
        let described = vgarun_object::Type { name: name.to_string(), size: structure.defaults.size(), kind };
        match self.ids.entry(name.name).or_insert((name.clone(), TypeId(self.described.len()))).1 {
            TypeId(id) if id == self.described.len() => self.described.push(described),
            TypeId(id) => self.described[id] = described,
        }
    }
}
