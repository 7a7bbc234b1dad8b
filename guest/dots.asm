; dots.com MESH: a turning mesh, with a dot at each vertex.
;
; After Sebastian Pawlak's vector dots (1998).
;
; Start reading here. Every step turns the mesh, works out where its vertices
; fall on the screen, and swaps the old dots for the new while the beam is away.

        cpu     8086
        org     100h

FRACTION_BITS           equ 0           ; whole units, as in the original
WHITE                   equ 15          ; in the palette that the BIOS sets

        jmp     main

%include "lib/keyboard.inc"
%include "lib/load.inc"
%include "lib/sort.inc"
%include "lib/vga.inc"
%include "lib/view.inc"

MAX_PIXELS              equ MAX_VERTICES

%include "lib/pixels.inc"

        section .text

main:
        mov     dx, usage
        call    load_mesh
        mov     al, MODE_256_COLOURS
        call    set_mode
.step:
        call    turn_one_degree
        call    project_mesh
        call    list_dots
        call    show_pixels
        call    exit_on_key
        jmp     .step

; list_dots: lists a pixel for each vertex, from the top down. Thousands of dots
; take longer to draw than the beam is away, but in this order they stay ahead.
;   Clobbers: AX, BX, CX, DX, DI, ES
list_dots:
        mov     cx, [vertices]
.sort:
        mov     es, cx
        mov     bl, [es:vertex.row]
        call    sort_in
        inc     cx
        cmp     cx, [vertices_end]
        jb      .sort
.list:
        call    sort_out
        jc      .done
        mov     ax, [es:vertex.column]
        mov     dl, [es:vertex.row]
        mov     dh, WHITE
        call    list_pixel
        jmp     .list
.done:
        ret

        section .data

usage:          db "usage: dots MESH.asc|MESH.obj", 0
