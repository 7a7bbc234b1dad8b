; The depth buffer: for every pixel, how near the nearest thing drawn there is.
; A new pixel is drawn only if it is nearer, so faces may come in any order, be
; wound either way and cut through each other.
;
; It holds DEPTH_SCALE / distance, so larger is nearer. Unlike the distance
; itself, that changes evenly across a flat face on the screen.
;
; Each column of the screen has its own segment, with a word for each row.

%ifndef DEPTH_INC
%define DEPTH_INC

%include "lib/clamp.inc"
%include "lib/memory.inc"
%include "lib/vga.inc"

DEPTH_SCALE             equ 1 << 24
INFINITELY_FAR          equ 0
COLUMN_PARAGRAPHS       equ SCREEN_HEIGHT * 2 / PARAGRAPH

        section .text

; allocate_depths: reserves the buffer, or fails.
;   Clobbers: AX, DX
allocate_depths:
        mov     ax, SCREEN_WIDTH * COLUMN_PARAGRAPHS
        call    allocate
        mov     [depths], ax
        ret

; depth_column: finds a column of the buffer.
;   In:       BX = x
;   Out:      ES = the column
;   Clobbers: AX, DX
depth_column:
        mov     ax, COLUMN_PARAGRAPHS
        mul     bx
        add     ax, [depths]
        mov     es, ax
        ret

; clear_depths: empties a rectangle, as far as it is on the screen.
;   In:       BX = left, BP = right, SI = top, DI = bottom, all included
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
clear_depths:
        call    clip_rectangle
        jl      .done
.column:
        call    depth_column
        push    di
        mov     cx, di
        mov     di, si
        mov     ax, INFINITELY_FAR
        rep stosw
        pop     di
        inc     bx
        cmp     bx, bp
        jle     .column
.done:
        ret

; is_covered: tells whether all of a rectangle already holds something nearer.
;   In:       BX = left, BP = right, SI = top, DI = bottom, all included;
;             AX = the depth to compare with
;   Out:      carry set if so
;   Clobbers: BX, CX, DX, SI, DI, BP, ES
is_covered:
        call    clip_rectangle
        jl      .yes
        push    ax
        call    depth_column
        pop     ax
        sub     bp, bx
        mov     bx, di
        mov     dx, es
.column:
        mov     es, dx
        mov     cx, bx
        mov     di, si
.row:
        scasw                           ; compares AX with [ES:DI], and moves on
        ja      .no
        loop    .row
        add     dx, COLUMN_PARAGRAPHS
        dec     bp
        jns     .column
.yes:
        stc
.no:
        ret

; clip_rectangle: cuts a rectangle down to the screen.
;   In:       BX = left, BP = right, SI = top, DI = bottom, all included
;   Out:      BX = left, BP = right, SI = the top's offset in a column,
;             DI = the number of rows; flags for JL if nothing is left
clip_rectangle:
        at_least bx, 0
        at_most bp, SCREEN_WIDTH - 1
        at_least si, 0
        at_most di, SCREEN_HEIGHT - 1
        sub     di, si
        jl      .done
        inc     di
        shl     si, 1
        cmp     bp, bx
.done:
        ret

        section .bss

depths:         resw 1                  ; the first column's segment

%endif
