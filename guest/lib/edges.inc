; The visible edges of a mesh, for an effect that says %define KEEP_EDGES. Most
; belong to two faces, and are kept once. mesh.inc includes this file.
;
; Each vertex has a list of the edges that lead from it to later vertices. An
; edge is an offset into two tables: where it leads, and the list's next edge.

%ifndef EDGES_INC
%define EDGES_INC

MAX_EDGES               equ 32000
NO_EDGE                 equ -1
MAX_SEARCH              equ 32          ; at the hub of a fan, repeats may get in

        section .text

; reserve_edges: reserves room for the most edges, or fails.
;   Clobbers: AX, DX
reserve_edges:
        mov     ax, MAX_VERTICES * 2 / PARAGRAPH
        call    allocate
        mov     [edge_lists], ax
        mov     ax, MAX_EDGES * 2 / PARAGRAPH
        call    allocate
        mov     [edge_targets], ax
        mov     ax, MAX_EDGES * 2 / PARAGRAPH
        call    allocate
        mov     [edge_links], ax
        ret

; clear_edges: empties every vertex's list.
;   Clobbers: AX, CX, DI, ES
clear_edges:
        mov     word [edges_end], 0
        mov     es, [edge_lists]
        xor     di, di
        mov     cx, MAX_VERTICES
        mov     ax, NO_EDGE
        rep stosw
        ret

; require_edges: fails if there is nothing to draw.
require_edges:
        cmp     word [edges_end], 0
        je      .none
        ret
.none:
        mov     si, no_edges
        cmp     word [face_count], 0
        jne     fail_in_file
        mov     si, only_vertices
        jmp     fail_in_file

; store_edges: lists the visible edges of the triangle that is being read, or
; fails.
;   Clobbers: AX, BX, CX, DX, DI, ES
store_edges:
        push    si
        mov     si, corner_c
        mov     di, corner_a
.corner:
        cmp     byte [si + reference.edge], 0
        je      .hidden
        mov     ax, [si + reference.vertex]
        mov     dx, [di + reference.vertex]
        call    add_edge
.hidden:
        mov     si, di
        add     di, reference_size
        cmp     di, corner_c
        jbe     .corner
        pop     si
        ret

; add_edge: lists an edge unless it is there already, or fails.
;   In:       AX and DX = the numbers of its vertices
;   Clobbers: AX, BX, CX, DX, ES
add_edge:
        cmp     ax, dx
        jbe     .ordered
        xchg    ax, dx
.ordered:
        shl     ax, 1                   ; the list's place in its table
        add     dx, [vertices]          ; the target's segment
        mov     bx, ax
        mov     es, [edge_lists]
        mov     bx, [es:bx]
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
        mov     cx, [edges_end]
        cmp     cx, MAX_EDGES * 2
        jae     .full
        mov     bx, ax
        mov     es, [edge_lists]
        xchg    cx, [es:bx]             ; the new edge goes first in the list
        mov     bx, [edges_end]
        mov     es, [edge_links]
        mov     [es:bx], cx
        mov     es, [edge_targets]
        mov     [es:bx], dx
        add     word [edges_end], 2
.done:
        ret
.full:
        mov     si, too_many_edges
        jmp     fail_at_line

        section .data

too_many_edges: db "too many edges: the limit is 32,000", 0
no_edges:       db "the mesh has no visible edges", 0
only_vertices:  db "the mesh has no faces or lines; try dots.com", 0

        section .bss

edge_lists:     resw 1                  ; the segment of each vertex's first edge
edge_targets:   resw 1                  ; the segments of the two tables
edge_links:     resw 1
edges_end:      resw 1                  ; the offset of the next new edge

%endif
