; Fills one column of a triangle.
;
; Exact values are worked out once for a run of pixels, and stepped by additions
; within it. Hidden pixels cost little: until one shows, only depth is touched.
;
; A pixel's colour is its texel plus its light, so the palette must be ramps that
; leave room for the sum.

%ifndef SPAN_INC
%define SPAN_INC

%include "lib/clamp.inc"
%include "lib/pages.inc"
%include "lib/slope.inc"

RUN_LENGTH              equ 32

; A row of the texture starts every 256 bytes, so BH = V and BL = U address it.
TEXTURE_SIZE            equ 1 << TEXTURE_BITS
TEXTURE_PITCH           equ 256

; locate_row: the two fractions of a pixel of the span.
;   In:       AX = its row
;   Out:      BP = along, SI = across
;   Clobbers: AX, DX
%macro locate_row 0
        mov     ah, UNIT
        mul     ah
        sub     ax, [long_row]
        drop_sign ax
        mov     dx, WHOLE
        mul     dx
        div     word [height]
        mov     si, ax
        mov     bp, [span_along]
%endmacro

        section .text

; draw_span: draws the pixels of a column from a row to `span_end`.
;   In:       DI = the first row, ES = the column's depths; the span_ variables
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
draw_span:
        mov     cx, [span_end]
        sub     cx, di
        at_most cx, RUN_LENGTH
        mov     ax, di
        locate_row
        depth_here
        mov     ax, dx
        mov     dx, [depth_slope + slope.step]
        shl     di, 1
.hidden:
        scasw                           ; compares AX with [ES:DI], and moves on
        ja      .shows
        add     ax, dx
        loop    .hidden
        jmp     .run_done
.shows:
        sub     di, 2
        call    draw_run
.run_done:
        shr     di, 1
        cmp     di, [span_end]
        jb      draw_span
        ret

; draw_run: draws those pixels of a run that are not hidden.
;   In:       ES:DI = the first one's place in the depth buffer, AX = its depth,
;             CX = how many
;   Out:      DI = the place after the last
;   Clobbers: AX, BX, CX, DX, SI, BP
draw_run:
        push    ax
        push    di
        add     cx, cx
        add     cx, di
        mov     [run_end], cx
        cmp     byte [surface_prepared], 0
        jne     .prepared
        call    prepare_surface
        pop     di
        push    di
.prepared:
        shr     di, 1
        mov     ax, di
        locate_row
        mov     cl, TO_STEPPED
        stepped_here light_slope
        push    dx
        cmp     byte [in_perspective], 0
        je      .located
        call    aim_run
.located:
        stepped_here u_slope
        push    dx
        stepped_here v_slope
        push    dx

        mov     ax, di
        mov     bx, [span_column]
        call    select_pixel
        mov     bp, di
        pop     cx                      ; V
        pop     dx                      ; U
        pop     si                      ; light
        pop     di
        mov     bx, [run_end]
        sub     bx, di                  ; twice the number of pixels
        mov     ax, ROW_BYTES / 2
        mul     bl
        add     bp, ax
        pop     ax                      ; depth
        ; continues in paint_run

; paint_run: the innermost loop, written out RUN_LENGTH times to save counting.
; A shorter run jumps into the middle.
;   In:       BX = twice the number of pixels; BP = the offset below the last;
;             ES:DI = the first one's place in the depth buffer;
;             AX = its depth, DX = its U, CX = its V, SI = its light
;   Out:      DI = the place after the last
;   Clobbers: AX, BX, CX, DX, SI
paint_run:
        push    ds
        mov     ds, [hidden_page]       ; our own data is now reached through CS
        jmp     [cs:run_entries - 2 + bx]
%assign to_go RUN_LENGTH
%rep RUN_LENGTH
.pixel_%[to_go]:
        scasw
        jbe     .step_%[to_go]
        mov     [es:di - 2], ax
        mov     bl, dh
        mov     bh, ch
        and     bx, (TEXTURE_SIZE - 1) << 8 | (TEXTURE_SIZE - 1)
        mov     bh, [cs:texture + bx]
        add     bx, si
        mov     [ds:bp - to_go * ROW_BYTES], bh
.step_%[to_go]:
        add     ax, [cs:depth_slope + slope.step]
        add     dx, [cs:u_slope + slope.step]
        add     cx, [cs:v_slope + slope.step]
        add     si, [cs:light_slope + slope.step]
  %assign to_go to_go - 1
%endrep
        pop     ds
        ret

; aim_run: sets the steps of U and V so that a run ends where it should in
; perspective.
;   In:       DI = the first row, BP = its along, SI = its across
;   Out:      BP and SI in perspective
;   Clobbers: AX, BX, DX
aim_run:
        push    cx
        call    correct_fractions
        mov     ax, [run_end]
        shr     ax, 1
        dec     ax                      ; the last row
        mov     cx, ax
        sub     cx, di
        jz      .done
        push    bp
        push    si
        locate_row
        call    correct_fractions
        pop     ax
        pop     dx
        push    dx
        push    ax
        sub     bp, dx                  ; how far the run goes, along and across
        sub     si, ax

        half_change u_slope
        mov     ax, 1 << TO_STEPPED
        imul    dx
        call    divide_or_zero
        mov     [u_slope + slope.step], ax
        half_change v_slope
        mov     ax, 1 << TO_STEPPED
        imul    dx
        call    divide_or_zero
        mov     [v_slope + slope.step], ax
        pop     si
        pop     bp
.done:
        pop     cx
        ret

        section .data

run_entries:
%rep RUN_LENGTH
  %assign to_go to_go + 1
                dw paint_run.pixel_%[to_go]
%endrep
%undef to_go

        section .bss

texture:        resb TEXTURE_SIZE * TEXTURE_PITCH

span_column:    resw 1
span_end:       resw 1                  ; the row below its last
span_along:     resw 1
long_row:       resw 1                  ; where the long edge crosses it
run_end:        resw 1

%endif
