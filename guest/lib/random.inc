; Turbo Pascal's random numbers: the same seed gives the same series.

%ifndef RANDOM_INC
%define RANDOM_INC

%include "lib/long.inc"

RANDOM_MULTIPLIER       equ 134775813

        section .text

; set_seed: starts a series. Call it before random.
;   In:       DX:AX = the seed
set_seed:
        mov     [seed], ax
        mov     [seed + 2], dx
        ret

; random: the next number below a limit.
; The seed is taken as a fraction between 0 and 1 and multiplied by the limit,
; which uses its upper bits. The lower ones repeat quickly.
;   In:       AX = the limit
;   Out:      AX = 0 to limit - 1
;   Clobbers: BX, CX, DX
random:
        push    ax
        mov     ax, [seed]
        mov     dx, [seed + 2]
        mov     bx, RANDOM_MULTIPLIER & 0FFFFh
        mov     cx, RANDOM_MULTIPLIER >> 16
        call    multiply_long
        add     bx, 1
        adc     cx, 0
        mov     [seed], bx
        mov     [seed + 2], cx
        pop     ax
        xor     dx, dx
        call    multiply_long
        ret

        section .bss

seed:           resd 1

%endif
