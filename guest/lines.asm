; lines.com MESH: a turning mesh, as a wire frame.
;
; The line vectors that Sebastian Pawlak's article on vector dots describes.
;
; Only the edges that the file marks as visible are drawn, so a square made of
; two triangles has no diagonal. Lines fade with distance.

        cpu     8086
        org     100h

%define KEEP_EDGES

FRACTION_BITS           equ 0

FARTHEST_BRIGHTNESS     equ 24
BRIGHTEST               equ 127

        jmp     main

%include "lib/keyboard.inc"
%include "lib/line.inc"
%include "lib/load.inc"
%include "lib/pages.inc"
%include "lib/palette.inc"
%include "lib/view.inc"

        section .text

main:
        mov     dx, usage
        call    load_mesh
        call    require_edges
        call    set_paged_mode
        mov     si, palette
        call    set_shades
.step:
        call    turn_one_degree
        call    project_mesh
        call    clear_page
        call    draw_edges
        call    flip_pages
        call    exit_on_key
        jmp     .step

; draw_edges: draws every edge.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
draw_edges:
        mov     bp, [vertices]
.vertex:
        mov     es, bp
        mov     di, line_from
        call    set_tip
        mov     bx, bp
        sub     bx, [vertices]
        shl     bx, 1
        mov     es, [edge_lists]
        mov     bx, [es:bx]
        jmp     .test
.edge:
        mov     es, [edge_targets]
        mov     es, [es:bx]
        mov     di, line_to
        call    set_tip
        push    bx
        push    bp
        call    draw_line
        pop     bp
        pop     bx
        mov     es, [edge_links]
        mov     bx, [es:bx]
.test:
        cmp     bx, NO_EDGE
        jne     .edge
        inc     bp
        cmp     bp, [vertices_end]
        jb      .vertex
        ret

; set_tip: puts one end of a line on a vertex.
;   In:       ES = the vertex, DI = the tip to fill
;   Clobbers: AX, CL
set_tip:
        mov     ax, [es:vertex.column]
        mov     [di + tip.x], ax
        mov     ax, [es:vertex.row]
        mov     [di + tip.y], ax
        mov     ax, [es:vertex.nearness]
        call    nearness_as_byte
        mov     ah, BRIGHTEST - FARTHEST_BRIGHTNESS
        mul     ah
        add     ah, FARTHEST_BRIGHTNESS
        mov     [di + tip.brightness], ah
        ret

        section .data

palette:
        shade    1,  0,  0,  0
        shade   12, 14,  3,  9
        shade   28, 38, 10, 14
        shade   34, 61, 32,  9
        shade   30, 63, 55, 26
        shade   23, 63, 63, 58
        end_of_shades

usage:          db "usage: lines MESH.asc|MESH.obj", 0
