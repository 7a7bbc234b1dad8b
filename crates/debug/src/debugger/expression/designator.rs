//! Pascal's variables and their parts, such as `Stars[I].X` and `List^.Next^`.

use vgarun_machine::{Gpr, Seg};
use vgarun_object::{Procedure, Type, TypeId, TypeKind};

use super::Address;
use super::Expression::{self, Number, Register};
use super::syntax::{self, Operator, Prefix, Syntax};
use crate::debugger::typed::{Constant, Typed, is_whole_number, unquoted};
use crate::debugger::{Scope, Target};

/// A variable whose address can be worked out again at any time.
pub(super) struct Designator {
    pub(super) address: Address,
    id: TypeId,
}

type Resolved<T> = Result<T, String>;

fn sum(left: Expression, right: Expression) -> Expression {
    Expression::Binary(Operator::Add, left.into(), right.into())
}

fn real_constant(syntax: &Syntax) -> Option<f64> {
    match syntax {
        Syntax::Word(digits) => digits.parse().ok().filter(|number: &f64| number.is_finite()),
        Syntax::Prefixed(Prefix::Minus, operand) => Some(-real_constant(operand)?),
        _ => None,
    }
}

impl Address {
    fn advanced(self, distance: Expression) -> Address {
        Address { offset: sum(self.offset, distance), ..self }
    }

    fn word(self, distance: i64) -> Expression {
        Expression::Memory(self.advanced(Number(distance)).into(), 2)
    }

    /// Where the pointer leads that lies here.
    fn followed(self) -> Address {
        Address { segment: self.clone().word(2), offset: self.word(0) }
    }
}

impl<'a> Scope<'a> {
    /// The Pascal variable that `text` names, if it names one.
    pub(crate) fn typed(self, text: &str) -> Resolved<Option<Typed>> {
        let Some(Designator { address, id }) = self.designator(&syntax::parse(text, self.symbols.is_pascal())?)? else {
            return Ok(None);
        };
        Ok(Some(Typed { at: address.place(self.machine)?, id, types: self.symbols.types.clone() }))
    }

    pub(super) fn type_of(self, designator: &Designator) -> &'a Type {
        &self.symbols.types[designator.id.0]
    }

    /// What a variable holds, as a whole number.
    pub(super) fn number_in(self, designator: Designator) -> Resolved<Expression> {
        let ty @ Type { name, size, kind } = self.type_of(&designator);
        if !is_whole_number(ty) {
            return Err(match kind {
                TypeKind::String | TypeKind::Real => {
                    format!("This is {name}, and can only be compared with a constant.")
                }
                _ => format!("Only whole numbers, characters and pointers can be worked with, and this is {name}."),
            });
        }
        let memory = Expression::Memory(designator.address.into(), *size as u16);
        Ok(Expression::Convert { of: memory.into(), bits: 8 * size, is_signed: *kind == TypeKind::Signed })
    }

    /// What compares the two, if the first is a string or a real and the second a constant of its kind.
    pub(super) fn order(self, variable: &Syntax, constant: &Syntax) -> Resolved<Option<Expression>> {
        let Some(variable) = self.designator(variable)? else { return Ok(None) };
        let constant = match (&self.type_of(&variable).kind, constant) {
            (TypeKind::String, Syntax::Quoted(text)) => unquoted(&format!("'{text}'")).map(Constant::String),
            (TypeKind::Real, _) => real_constant(constant).map(Constant::Real),
            _ => None,
        };
        let typed = Typed { at: Default::default(), id: variable.id, types: self.symbols.types.clone() };
        Ok(constant.map(|constant| Expression::Order((variable.address, typed, constant).into())))
    }

    pub(super) fn designator(self, syntax: &Syntax) -> Resolved<Option<Designator>> {
        match syntax {
            _ if !self.symbols.is_pascal() => Ok(None),
            Syntax::Word(word) => {
                // Its first dot may follow the name of a unit.
                let ends = word.match_indices('.').map(|(at, _)| at).chain([word.len()]);
                let mut found =
                    ends.take(2).filter_map(|end| Some((self.pascal_variable(&word[..end])?, &word[end..])));
                found.next().map(|(whole, fields)| self.fields(whole, fields)).transpose()
            }
            Syntax::Fields(whole, fields) => {
                self.designator(whole)?.map(|whole| self.fields(whole, fields)).transpose()
            }
            Syntax::Indexed(whole, index) => {
                self.designator(whole)?.map(|whole| self.element(whole, index)).transpose()
            }
            Syntax::Target(pointer) => self.designator(pointer)?.map(|pointer| self.target_of(pointer)).transpose(),
            _ => Ok(None),
        }
    }

    /// Looks in the routine, in its object, in those around it, and then in the program.
    fn pascal_variable(self, name: &str) -> Option<Designator> {
        let bp = self.frame_pointer.map_or(Register(Target::General(Gpr::Bp, 0, 16)), |bp| Number(bp.into()));
        let mut frame = Address { segment: Register(Target::Segment(Seg::Ss)), offset: bp };
        let innermost = self.symbols.compiled_routine(self.within).map(|(routine, _)| routine);
        let mut next = innermost;
        while let Some(routine) = next {
            let of_self = || self.fields(self.local(routine, &frame, "Self")?, name).ok();
            if let Some(found) = self.local(routine, &frame, name).or_else(of_self) {
                return Some(found);
            }
            let outer = self.symbols.outer_routine(routine);
            frame.offset = frame.clone().word(outer.map_or(0, |(_, link)| link.into()));
            next = outer.map(|(outer, _)| outer);
        }
        let (at, shape) = self.symbols.static_variable(name, innermost)?;
        Some(Designator {
            address: Address { segment: Number(at.segment.into()), offset: Number(at.offset.into()) },
            id: shape.item_type?,
        })
    }

    fn local(self, routine: &Procedure, frame: &Address, name: &str) -> Option<Designator> {
        let variable = routine.variables.iter().find(|variable| variable.name.eq_ignore_ascii_case(name))?;
        let (address, id) = (frame.clone().advanced(Number(variable.offset.into())), variable.shape.item_type?);
        Some(match self.symbols.types[id.0].kind {
            TypeKind::Reference(id) => Designator { address: address.followed(), id },
            _ => Designator { address, id },
        })
    }

    /// `names` has dots between.
    fn fields(self, whole: Designator, names: &str) -> Resolved<Designator> {
        names.split('.').filter(|name| !name.is_empty()).try_fold(whole, |whole, name| {
            let ty = self.type_of(&whole);
            let fields = if let TypeKind::Structure(fields) = &ty.kind { &fields[..] } else { &[] };
            let field = fields.iter().find(|field| field.name.eq_ignore_ascii_case(name));
            let (offset, id) = field
                .and_then(|it| Some((it.offset, it.shape.item_type?)))
                .ok_or(format!("{} has no field `{name}`.", ty.name))?;
            Ok(Designator { address: whole.address.advanced(Number(offset.into())), id })
        })
    }

    fn element(self, whole: Designator, index: &Syntax) -> Resolved<Designator> {
        let (types, ty, index) = (&self.symbols.types, self.type_of(&whole), self.value_of(index)?);
        let character = || types.iter().position(|ty| ty.kind == TypeKind::Character).map(TypeId);
        let (first, id) = match ty.kind {
            TypeKind::Array { first, element, .. } => (first, element),
            TypeKind::String if let Some(character) = character() => (0, character),
            _ => return Err(format!("{} has no elements.", ty.name)),
        };
        let stride = i64::from(types[id.0].size);
        if matches!(index, Number(index) if ty.size > 0 && !(0..ty.size.into()).contains(&(index.saturating_sub(first).saturating_mul(stride))))
        {
            return Err(format!("That index lies outside {}.", ty.name));
        }
        let distance = Expression::Binary(Operator::Multiply, sum(index, Number(-first)).into(), Number(stride).into());
        Ok(Designator { address: whole.address.advanced(distance), id })
    }

    fn target_of(self, pointer: Designator) -> Resolved<Designator> {
        match self.type_of(&pointer) {
            Type { kind: TypeKind::Pointer(Some(id)), .. } => {
                Ok(Designator { address: pointer.address.followed(), id: *id })
            }
            Type { name, .. } => Err(format!("{name} does not point to any type.")),
        }
    }
}
