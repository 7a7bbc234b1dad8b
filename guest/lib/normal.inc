; The direction in which a face looks.

%ifndef NORMAL_INC
%define NORMAL_INC

%include "lib/clamp.inc"
%include "lib/mesh.inc"
%include "lib/root.inc"

NORMAL_LENGTH           equ 127         ; x, y and z are a signed byte each
SQUARABLE               equ 4000h       ; three squares below this sum safely

; cross_term A, B, C, D: A * B - C * D, of signed words.
;   Out:      DX:AX
;   Clobbers: BX, CX
%macro cross_term 4
        mov     ax, %3
        imul    word %4
        mov     bx, ax
        mov     cx, dx
        mov     ax, %1
        imul    word %2
        sub     ax, bx
        sbb     dx, cx
%endmacro

; dot_product FIRST, SECOND: multiplies two normals, given by their addresses.
; That is the cosine of the angle between them, times NORMAL_LENGTH squared.
;   Out:      AX
;   Clobbers: DX
%macro dot_product 2
        mov     al, [%1]
        imul    byte [%2]
        mov     dx, ax
        mov     al, [%1 + 1]
        imul    byte [%2 + 1]
        add     dx, ax
        mov     al, [%1 + 2]
        imul    byte [%2 + 2]
        add     ax, dx
%endmacro

        section .text

; cross_sides: sets `direction` to the cross product of a face's sides AB and AC.
; It stands upright on the face, and is twice as long as the face is large.
;   In:       ES = the face
;   Clobbers: AX, BX, CX, DX, SI, DI
cross_sides:
        mov     si, face.b
        mov     di, side_ab
        call    measure_side
        mov     si, face.c
        mov     di, side_ac
        call    measure_side
%assign axis 0
%rep 3
  %assign next (axis + 1) % 3 * 2
  %assign last (axis + 2) % 3 * 2
        cross_term [side_ab + next], [side_ac + last], [side_ab + last], [side_ac + next]
        mov     [direction + axis * 4], ax
        mov     [direction + axis * 4 + 2], dx
  %assign axis axis + 1
%endrep
%undef axis
%undef next
%undef last
        ret

; measure_side: the way from a face's first corner to another.
;   In:       ES = the face, SI = the corner, DI = three words to fill
;   Clobbers: AX, BX, CX, DX
measure_side:
        push    es
        mov     cx, [es:face.a + corner.vertex]
        mov     dx, [es:si + corner.vertex]
        xor     bx, bx
.axis:
        mov     es, dx
        mov     ax, [es:vertex.x + bx]
        mov     es, cx
        sub     ax, [es:vertex.x + bx]
        mov     [di + bx], ax
        add     bx, 2
        cmp     bx, 3 * 2
        jb      .axis
        pop     es
        ret

; normalise: stores `direction` at length NORMAL_LENGTH, and spoils it.
;   In:       ES:DI = three bytes to fill
;   Clobbers: AX, BX, CX, DX, SI, DI
normalise:
        call    shorten_direction
        xor     bx, bx
        xor     cx, cx
        mov     si, direction
.square:
        mov     ax, [si]
        imul    ax
        add     bx, ax
        adc     cx, dx
        add     si, 4
        cmp     si, direction_end
        jb      .square
        mov     ax, bx
        mov     dx, cx
        call    square_root
        mov     cx, ax
        cmp     cx, 1
        adc     cx, 0                   ; no length divides by 1

        mov     si, direction
.scale:
        mov     ax, NORMAL_LENGTH
        imul    word [si]
        idiv    cx
        stosb
        add     si, 4
        cmp     si, direction_end
        jb      .scale
        ret

; shorten_direction: halves `direction` until x, y and z are all SQUARABLE.
;   Clobbers: AX, DX, SI
shorten_direction:
        mov     si, direction
.check:
        mov     ax, [si]
        mov     dx, [si + 2]
        add     ax, SQUARABLE
        adc     dx, 0
        jnz     .halve
        test    ax, ax
        js      .halve
        add     si, 4
        cmp     si, direction_end
        jb      .check
        ret
.halve:
%assign axis 0
%rep 3
        sar     word [direction + axis * 4 + 2], 1
        rcr     word [direction + axis * 4], 1
  %assign axis axis + 1
%endrep
%undef axis
        jmp     .check

; main_axis: the axis to which a normal is closest.
;   In:       ES:SI = the normal
;   Out:      BX = 0, 1 or 2, for x, y or z
;   Clobbers: AX, DI
main_axis:
        mov     ah, -1                  ; the largest so far
        xor     bx, bx
.axis:
        mov     al, [es:si + bx]
        drop_sign al
        cmp     al, ah
        jle     .smaller
        mov     ah, al
        mov     di, bx
.smaller:
        inc     bx
        cmp     bx, 3
        jb      .axis
        mov     bx, di
        ret

; set_flat_normal: gives a face's first corner the face's own normal.
;   In:       ES = the face
;   Clobbers: AX, BX, CX, DX, SI, DI
set_flat_normal:
        call    cross_sides
        mov     di, face.a + corner.normal
        call    normalise
        ret

        section .data

; For three words, one for each corner: the offset of the next and the one before.
following_corner: dw 2, 4, 0
preceding_corner: dw 4, 0, 2

        section .bss

direction:      resd 3
direction_end:
side_ab:        resw 3
side_ac:        resw 3

%endif
