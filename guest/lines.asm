; lines.com MESH: a turning mesh, as a wire frame.
;
; The line vectors that Sebastian Pawlak's article on vector dots describes.
;
; Only the edges that the file marks as visible are drawn, so a square made of
; two triangles has no diagonal. Lines fade with distance.

        cpu     8086
        org     100h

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

; Each vertex has a list of the edges that lead from it to later vertices. An
; edge is an offset into two tables: where it leads, and the list's next edge.
vertex.edges            equ vertex.spare
NO_EDGE                 equ -1
MAX_SEARCH              equ 32          ; at the hub of a fan, repeats may get in
EDGE_TABLE_PARAGRAPHS   equ 3 * MAX_FACES * 2 / PARAGRAPH

        section .text

main:
        mov     dx, usage
        call    load_mesh
        call    collect_edges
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
        mov     bx, [es:vertex.edges]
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

; collect_edges: lists the visible edges, or fails if there are none. Most belong
; to two faces, and drawing them once halves the work.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
collect_edges:
        call    require_faces
        mov     ax, EDGE_TABLE_PARAGRAPHS
        call    allocate
        mov     [edge_targets], ax
        mov     ax, EDGE_TABLE_PARAGRAPHS
        call    allocate
        mov     [edge_links], ax
        mov     si, vertex.edges
        mov     dx, NO_EDGE
        call    fill_vertices

        mov     bp, [faces]
.face:
        mov     si, face.c
        mov     di, face.a
.corner:
        mov     es, bp
        cmp     byte [es:si + corner.edge], 0
        je      .next_corner
        mov     ax, [es:si + corner.vertex]
        mov     dx, [es:di + corner.vertex]
        call    add_edge
.next_corner:
        mov     si, di
        add     di, corner_size
        cmp     di, face.c
        jbe     .corner
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [faces_end]
        jb      .face

        cmp     word [edges_end], 0
        je      .none
        ret
.none:
        mov     si, no_edges
        jmp     fail_in_file

; add_edge: lists an edge, unless it is there already.
;   In:       AX and DX = its vertices
;   Clobbers: AX, BX, CX, DX, ES
add_edge:
        cmp     ax, dx
        jbe     .ordered
        xchg    ax, dx
.ordered:
        mov     es, ax
        mov     bx, [es:vertex.edges]
        mov     cx, MAX_SEARCH
.search:
        cmp     bx, NO_EDGE
        je      .new
        mov     es, [edge_targets]
        cmp     dx, [es:bx]
        je      .done
        mov     es, [edge_links]
        mov     bx, [es:bx]
        loop    .search
.new:
        mov     bx, [edges_end]
        add     word [edges_end], 2
        mov     cx, bx
        mov     es, ax
        xchg    cx, [es:vertex.edges]
        mov     es, [edge_links]
        mov     [es:bx], cx
        mov     es, [edge_targets]
        mov     [es:bx], dx
.done:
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

edges_end:      dw 0

usage:          db "usage: lines MESH.asc|MESH.obj", 0
no_edges:       db "the mesh has no visible edges", 0

        section .bss

edge_targets:   resw 1                  ; the segments of the two tables
edge_links:     resw 1
