; Cuts hollow polygons, such as an L, into triangles that stay inside them.
;
; The OBJ reader makes a fan of every polygon. That suits its outline, but a
; fan's triangles can reach across a hollow. Such a polygon is cut again, by
; clipping ears: a corner that points outwards, and holds no other corner, is
; a triangle that can be cut off.

%ifndef POLYGON_INC
%define POLYGON_INC

%include "lib/memory.inc"
%include "lib/mesh.inc"
%include "lib/normal.inc"

MAX_RING                equ 1000        ; a polygon with more corners stays a fan
CORNER_WORDS            equ 3           ; vertex, U and V

; The corners not yet cut off form a ring, with a paragraph for each.
struc bead
        .corner:        resw CORNER_WORDS
        .x:             resw 1          ; on the plane of two of the mesh's axes
        .y:             resw 1
        .next:          resw 1
endstruc

        section .text

; recut_polygons: mends every fan that needs it, or fails for lack of memory.
; The edge flags lose their meaning.
;   In:       the faces, as obj_face made them
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
recut_polygons:
        mov     ax, MAX_RING
        call    allocate
        mov     [beads], ax
        mov     bp, [faces]
.polygon:
        mov     [fan], bp
        mov     cx, 2
.triangle:
        mov     es, bp
        add     bp, FACE_PARAGRAPHS
        inc     cx
        cmp     byte [es:face.c + corner.edge], 0
        je      .triangle               ; only a fan's last triangle shows its CA
        mov     [fan_end], bp
        mov     [ring_length], cx
        cmp     cx, 3
        je      .next
        cmp     cx, MAX_RING
        ja      .next
        call    choose_plane
        call    thread_ring
        call    clip_ears
.next:
        mov     bp, [fan_end]
        cmp     bp, [faces_end]
        jb      .polygon
        mov     ax, [beads]
        call    release
        ret

; choose_plane: picks the two axes that see the most of the polygon, in the order
; that makes it run anticlockwise. Its normal is the sum of its triangles'.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
choose_plane:
        push    ds
        pop     es
        mov     di, normal_sum
        mov     cx, 3 * 2
        xor     ax, ax
        rep stosw
        mov     bp, [fan]
.triangle:
        mov     es, bp
        call    cross_sides
        xor     bx, bx
.axis:
        mov     ax, [direction + bx]
        mov     dx, [direction + bx + 2]
        add     ax, [normal_sum + bx]
        adc     dx, [normal_sum + bx + 2]
        mov     [normal_sum + bx], ax
        mov     [normal_sum + bx + 2], dx
        mov     [direction + bx], ax
        mov     [direction + bx + 2], dx
        add     bx, 4
        cmp     bx, 3 * 4
        jb      .axis
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [fan_end]
        jb      .triangle

        push    ds
        pop     es
        mov     di, polygon_normal
        call    normalise
        mov     si, polygon_normal
        call    main_axis
        mov     al, [axis_after + bx]
        mov     ah, [axis_after + bx + 1]
        cmp     byte [polygon_normal + bx], 0
        jge     .ordered
        xchg    al, ah
.ordered:
        mov     [plane_axes], ax
        ret

; thread_ring: makes a bead of each of the fan's corners.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
thread_ring:
        mov     dx, [beads]
        mov     bp, [fan]
        mov     si, face.a
        call    add_bead
        mov     si, face.b
        call    add_bead
.triangle:
        mov     si, face.c
        call    add_bead
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [fan_end]
        jb      .triangle
        mov     ax, [beads]
        mov     [es:bead.next], ax
        ret

; add_bead: makes a bead of one corner.
;   In:       BP:SI = the corner, DX = the bead to fill
;   Out:      ES = that bead, DX = the one after it
;   Clobbers: AX, BX, CX, SI, DI
add_bead:
        mov     es, dx
        mov     di, bead.corner
        mov     cx, CORNER_WORDS
        push    ds
        mov     ds, bp
        rep movsw
        pop     ds
        mov     es, [es:bead.corner + corner.vertex]
        mov     bh, 0
        mov     bl, [plane_axes]
        mov     ax, [es:vertex.x + bx]
        mov     bl, [plane_axes + 1]
        mov     cx, [es:vertex.x + bx]
        mov     es, dx
        mov     [es:bead.x], ax
        mov     [es:bead.y], cx
        inc     dx
        mov     [es:bead.next], dx
        ret

; clip_ears: goes round the ring and writes its ears over the fan's faces.
; A polygon that crosses itself may have none. It is then cut as it comes.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
clip_ears:
        mov     ax, [beads]
        mov     [ear], ax
        mov     ax, [ring_length]
        mov     [tries_left], ax
.try:
        mov     es, [ear]
        mov     es, [es:bead.next]
        mov     [ear + 2], es
        mov     ax, [es:bead.next]
        mov     [ear + 4], ax
        cmp     word [tries_left], 0
        je      .cut
        call    is_ear
        jnc     .found
        mov     ax, [ear + 2]
        mov     [ear], ax
        dec     word [tries_left]
        jmp     .try
.found:
        mov     ax, [ring_length]
        mov     [tries_left], ax
.cut:
        call    cut_ear
        mov     ax, [fan]
        cmp     ax, [fan_end]
        jb      .try
        ret

; cut_ear: makes the fan's next face of `ear`, and takes its tip off the ring.
;   Clobbers: AX, BX, CX, SI, DI, ES
cut_ear:
        mov     es, [fan]
        add     word [fan], FACE_PARAGRAPHS
        mov     di, face.a
        mov     bx, ear
.corner:
        push    ds
        mov     ds, [bx]
        mov     si, bead.corner
        mov     cx, CORNER_WORDS
        rep movsw
        pop     ds
        add     di, corner_size - CORNER_WORDS * 2
        add     bx, 2
        cmp     di, face.c
        jbe     .corner
        mov     es, [ear]
        mov     ax, [ear + 4]
        mov     [es:bead.next], ax
        ret

; is_ear: tells whether the three beads of `ear` may be cut off.
;   Out:      carry clear if so
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
is_ear:
        mov     si, [ear]
        mov     di, [ear + 2]
        mov     es, [ear + 4]
        call    side_of_line
        jl      .no
.other:
        mov     ax, [es:bead.next]
        cmp     ax, [ear]
        je      .done
        mov     es, ax
        xor     bp, bp
.side:
        mov     si, [ear + bp]
        mov     bx, [following_corner + bp]
        mov     di, [ear + bx]
        push    es                      ; a ring may pass a vertex twice
        mov     ax, [es:bead.corner + corner.vertex]
        mov     es, si
        cmp     ax, [es:bead.corner + corner.vertex]
        pop     es
        je      .other
        call    side_of_line
        jl      .other
        add     bp, 2
        cmp     bp, 3 * 2
        jb      .side
.no:
        stc
.done:
        ret

; side_of_line: tells on which side of a line a bead lies.
;   In:       SI and DI = the beads that the line runs from and to, ES = the bead
;   Out:      flags for JL if it is to the right, which is outside
;   Clobbers: AX, BX, CX, DX, SI, DI
side_of_line:
        push    bp
        push    ds
        mov     ds, di
        mov     di, [bead.x]
        mov     bp, [bead.y]
        mov     ds, si
        sub     di, [bead.x]
        sub     bp, [bead.y]
        mov     ax, [es:bead.x]
        mov     si, [es:bead.y]
        sub     ax, [bead.x]
        sub     si, [bead.y]
        pop     ds
        cross_term di, si, ax, bp
        pop     bp
        ret

        section .data

axis_after:     db 2, 4, 0, 2           ; offsets of y, z, x and y again

        section .bss

beads:          resw 1                  ; the first one's segment
fan:            resw 1                  ; the polygon's first face not yet recut
fan_end:        resw 1
ring_length:    resw 1
tries_left:     resw 1
ear:            resw 3                  ; three beads in a row
normal_sum:     resd 3
polygon_normal: resb 3
plane_axes:     resb 2

%endif
