; How depth, U, V and light change over a triangle. lib/triangle.inc explains the
; two fractions, `along` and `across`, that tell where in it a pixel is.

%ifndef SLOPE_INC
%define SLOPE_INC

%include "lib/clamp.inc"
%include "lib/mesh.inc"
%include "lib/place.inc"

WHOLE                   equ 7FFFh       ; 1 as a fraction
TEXTURE_BITS            equ 7           ; U and V of 1 are 128 texels

; Size times range of depths, as judge_perspective overestimates them, at which
; the texture is off by less than a pixel.
NOTICEABLE_BEND         equ 131072 * UNIT

; A point has U and V in 1/8 texel and light in 1/8 shade. They are stepped in
; 1/256, which puts the whole part in a register's upper half.
POINT_BITS              equ UV_BITS - TEXTURE_BITS
TO_STEPPED              equ 8 - POINT_BITS

struc point
        .column:        resw 1          ; in 1 / UNIT
        .row:           resw 1
        .depth:         resw 1
        .u:             resw 1
        .v:             resw 1
        .light:         resw 1
endstruc

; How one of a point's values changes over the triangle.
struc slope
        .left:          resw 1
        .along:         resw 1
        .across:        resw 1
        .step:          resw 1          ; from one row to the next
endstruc

; half_change SLOPE: half of what a value has gained since the left point.
;   In:       BP = along, SI = across
;   Out:      DX
;   Clobbers: AX, BX
%macro half_change 1
        mov     ax, [%1 + slope.along]
        imul    bp
        mov     bx, dx
        mov     ax, [%1 + slope.across]
        imul    si
        add     dx, bx
%endmacro

; depth_here: the depth at a place in the triangle.
;   In:       BP = along, SI = across
;   Out:      DX
;   Clobbers: AX, BX
%macro depth_here 0
        half_change depth_slope
        shl     dx, 1
        add     dx, [depth_slope + slope.left]
%endmacro

; stepped_here SLOPE: U, V or light at a place in the triangle, in 1/256. Their
; slopes are stored doubled, so half the change is the change.
;   In:       BP = along, SI = across, CL = TO_STEPPED
;   Out:      DX
;   Clobbers: AX, BX
%macro stepped_here 1
        half_change %1
        add     dx, [%1 + slope.left]
        shl     dx, cl
%endmacro

        section .text

; prepare_depth: begins a triangle, by setting the slope of its depth.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
prepare_depth:
        mov     byte [surface_prepared], 0
        mov     bx, point.depth
        mov     bp, depth_slope
        call    set_slope
        imul    word [downwards]
        idiv    word [height]
        mov     [depth_slope + slope.step], ax
        ret

; prepare_surface: sets the slopes of U, V and light, when the triangle's first
; pixel shows.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
prepare_surface:
        mov     byte [surface_prepared], 1
        mov     bx, point.u
        mov     bp, u_slope
.next:
        push    bx
        call    set_slope
        shl     word [bp + slope.along], 1
        shl     word [bp + slope.across], 1
        mov     dx, [downwards]
        mov     cl, TO_STEPPED
        shl     dx, cl
        imul    dx
        mov     cx, [height]
        call    divide_or_zero
        mov     [bp + slope.step], ax
        pop     bx
        add     bp, slope_size
        add     bx, 2
        cmp     bx, point.light
        jbe     .next
        call    judge_perspective
        ret

; judge_perspective: sets `in_perspective` if the texture would bend without it.
; It bends by about size * range of depths / (4 * depth).
;   Clobbers: AX, BX, DX, SI, DI
judge_perspective:
        mov     ax, [depth_slope + slope.along]
        drop_sign ax
        mov     bx, ax
        mov     ax, [depth_slope + slope.across]
        drop_sign ax
        add     bx, ax
        mov     si, [left]
        mov     di, [right]
        mov     ax, [di + point.row]
        sub     ax, [si + point.row]
        drop_sign ax
        add     ax, [di + point.column]
        sub     ax, [si + point.column]
        add     ax, [height]
        mul     bx
        mov     byte [in_perspective], 0
        cmp     dx, NOTICEABLE_BEND >> 16
        jb      .done
        mov     byte [in_perspective], 1
.done:
        ret

; set_slope: sets all of a slope but its step.
;   In:       BX = the value's offset in a point, BP = the slope
;   Out:      AX = its `across`
;   Clobbers: CX, DX, SI
set_slope:
        mov     si, [left]
        mov     cx, [si + bx]
        mov     [bp + slope.left], cx
        mov     si, [right]
        mov     ax, [si + bx]
        sub     ax, cx
        mov     [bp + slope.along], ax
        imul    word [foot]
        shl     ax, 1
        adc     dx, dx
        add     cx, dx                  ; the value at the foot
        mov     si, [middle]
        mov     ax, [si + bx]
        sub     ax, cx
        mov     [bp + slope.across], ax
        ret

; divide_or_zero: divides without the fault that a large quotient raises. A step
; that large skips the whole texture, and any other would do as well.
;   In:       DX:AX = the dividend, signed; CX = the divisor, positive
;   Out:      AX = the quotient, or 0
;   Clobbers: BX, DX
divide_or_zero:
        mov     bx, ax
        shl     bx, 1
        mov     bx, dx
        adc     bx, bx                  ; the dividend / 32,768
        drop_sign bx
        cmp     bx, cx
        jae     .too_large
        idiv    cx
        ret
.too_large:
        xor     ax, ax
        ret

; correct_fractions: turns fractions on the screen into fractions on the face.
; The far part of a face is squeezed into fewer pixels. So each corner's weight
; is multiplied by its depth, and divided by the depth here.
;   In, out:  BP = along, SI = across
;   Clobbers: AX, BX, DX
correct_fractions:
        push    cx
        depth_here
        mov     cx, dx

        mov     ax, [foot]              ; the middle corner weighs `across`,
        shl     ax, 1                   ; the right one along - across * foot
        mul     si
        sub     bp, dx
        at_least bp, 0

        mov     bx, [middle]
        mov     ax, [bx + point.depth]
        mul     si
        div     cx
        mov     si, ax
        mov     bx, [right]
        mov     ax, [bx + point.depth]
        mul     bp
        div     cx
        mov     bp, ax

        mov     ax, [foot]
        shl     ax, 1
        mul     si
        add     bp, dx
        jns     .along_within           ; rounding may overshoot a corner
        mov     bp, WHOLE
.along_within:
        test    si, si
        jns     .across_within
        mov     si, WHOLE
.across_within:
        pop     cx
        ret

        section .bss

left:           resw 1                  ; the triangle's points
middle:         resw 1
right:          resw 1
foot:           resw 1                  ; its `along`
height:         resw 1                  ; from foot to middle, without its sign
downwards:      resw 1                  ; UNIT if the middle is lower, else -UNIT
surface_prepared: resb 1
in_perspective: resb 1

depth_slope:    resb slope_size
u_slope:        resb slope_size         ; these three in the order of a point's
v_slope:        resb slope_size
light_slope:    resb slope_size

%endif
