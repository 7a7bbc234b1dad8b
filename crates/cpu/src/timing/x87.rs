//! Intel's clock counts for the 387, and for the x87 inside the 486. Where Intel gives a range, this has its middle.

use iced_x86::MemorySize::{Float32, Float64, Float80, Int16, Int32, Int64};
use iced_x86::Mnemonic::*;

use super::clocks::Row;
use crate::decode::Instruction;

/// `None` if the instruction is not the x87's.
pub(super) fn instruction(instruction: &Instruction) -> Option<Row> {
    let [on_387, on_486] = match (instruction.mnemonic, instruction.format) {
        (Fld, Float32) => [20, 3],
        (Fld, Float64) => [25, 3],
        (Fld, Float80) => [44, 6],
        (Fld, _) => [14, 4],
        (Fild, Int16) => [63, 14],
        (Fild, Int64) => [61, 14],
        (Fild, _) => [48, 10],
        (Fbld, _) => [270, 86],
        (Fst | Fstp, Float32) => [44, 7],
        (Fst | Fstp, Float64) => [45, 8],
        (Fstp, Float80) => [53, 6],
        (Fst | Fstp | Fstpnce, _) => [11, 3],
        (Fist | Fistp | Fisttp, _) => [88, 31],
        (Fbstp, _) => [523, 174],
        (Fxch, _) => [18, 4],
        (Fldz | Fld1, _) => [22, 4],
        (Fldpi | Fldl2t | Fldl2e | Fldlg2 | Fldln2, _) => [40, 8],

        (Fadd | Faddp | Fsub | Fsubp | Fsubr | Fsubrp, _) => [29, 14],
        (Fiadd | Fisub | Fisubr, Int32) => [68, 25],
        (Fiadd | Fisub | Fisubr, _) => [78, 27],
        (Fmul, Float32) => [31, 11],
        (Fmul, Float64) => [44, 14],
        (Fmul | Fmulp, _) => [43, 16],
        (Fimul, Int32) => [71, 23],
        (Fimul, _) => [81, 25],
        (Fdiv | Fdivp | Fdivr | Fdivrp, _) => [91, 73],
        (Fidiv | Fidivr, Int32) => [124, 85],
        (Fidiv | Fidivr, _) => [138, 87],
        (Fchs, _) => [24, 6],
        (Fabs, _) => [22, 3],
        (Fsqrt, _) => [125, 85],
        (Frndint, _) => [73, 25],
        (Fscale, _) => [76, 31],
        (Fxtract, _) => [73, 18],
        (Fprem, _) => [114, 104],
        (Fprem1, _) => [140, 119],

        (Fsin | Fcos, _) => [446, 305],
        (Fsincos, _) => [501, 328],
        (Fptan, _) => [344, 236],
        (Fpatan, _) => [400, 260],
        (F2xm1, _) => [343, 209],
        (Fyl2x, _) => [329, 262],
        (Fyl2xp1, _) => [402, 248],

        (Fcom | Fcomp | Fcompp | Fucom | Fucomp | Fucompp | Ftst, _) => [26, 4],
        (Ficom | Ficomp, Int32) => [59, 16],
        (Ficom | Ficomp, _) => [73, 18],
        (Fxam, _) => [34, 8],
        // These came with the Pentium Pro. They are priced as the nearest that the older chips have.
        (Fcomi | Fcomip | Fucomi | Fucomip, _) => [26, 4],
        (Fcmovb | Fcmovnb | Fcmove | Fcmovne | Fcmovbe | Fcmovnbe | Fcmovu | Fcmovnu, _) => [14, 4],

        (Ffree | Ffreep | Fincstp | Fdecstp, _) => [20, 3],
        (Fnop | Fneni | Fndisi | Fnsetpm, _) => [12, 3],
        (Fninit, _) => [33, 17],
        (Fnclex, _) => [11, 7],
        (Fldcw, _) => [19, 4],
        (Fnstcw | Fnstsw, _) => [15, 3],
        (Fnstenv, _) => [103, 67],
        (Fldenv, _) => [71, 44],
        (Fnsave, _) => [375, 154],
        (Frstor, _) => [308, 131],
        _ => return None,
    };
    Some([0, 0, on_387, on_486])
}
