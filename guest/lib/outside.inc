; Finds the faces that can only be seen from one side.
;
; The faces at the back of a closed surface are always hidden, and leaving them
; out nearly halves the work. Files cannot be trusted to tell back from front,
; so we work it out. A part of the mesh is closed if each of its edges has just
; two faces. These agree on the outside if they run along the edge in opposite
; ways, and the outside is the side that gives the part a positive volume.

%ifndef OUTSIDE_INC
%define OUTSIDE_INC

%include "lib/facet.inc"
%include "lib/long.inc"
%include "lib/normal.inc"

; 1 if only the side of the normal can be seen, -1 if only the other, 0 if both.
; Filled faces have no use for edge flags, so it takes the place of one.
face.outside            equ face.a + corner.edge

        section .text

; find_outsides: sets `outside` of every face.
;   In:       the facets
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
find_outsides:
        mov     bp, [facets]
.facet:
        mov     es, bp
        cmp     byte [es:facet.turn], 0
        jne     .next
        push    bp
        call    explore_part
        pop     bp
        call    mark_part
.next:
        inc     bp
        cmp     bp, [facets_end]
        jb      .facet
        ret

; explore_part: visits all facets that hang together by their edges, and sets the
; `turn` of each to 1 or -1 so that they agree. They are left in a list, through
; the links of their faces.
;   In:       BP = a facet not yet visited
;   Out:      `part_closed` and `part_volume`
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
explore_part:
        mov     byte [part_closed], 1
        mov     word [part_volume], 0
        mov     word [part_volume + 2], 0
        mov     word [part_volume + 4], 0
        mov     es, bp
        mov     byte [es:facet.turn], 1
        mov     [part_last], bp
        mov     ax, bp
        call    face_of_facet
        mov     word [es:face.link], NO_FACET
        mov     es, bp
        call    is_collapsed
        je      .done
.facet:
        xor     di, di
.edge:
        mov     es, bp
        mov     cx, [es:facet.vertices + di]
        mov     bx, [following_corner + di]
        mov     dx, [es:facet.vertices + bx]
        push    di
        call    cross_edge
        pop     di
        add     di, 2
        cmp     di, 3 * 2
        jb      .edge
        call    add_volume
        mov     bp, [es:face.link]
        cmp     bp, NO_FACET
        jne     .facet
.done:
        ret

; cross_edge: visits the facets on the other side of an edge, and clears
; `part_closed` unless there is just one.
;   In:       BP = the facet; CX = the vertex where its edge starts, DX = ends
;   Clobbers: AX, BX, SI, DI, ES
cross_edge:
        mov     byte [neighbours_found], 0
        mov     byte [neighbours_left], MAX_NEIGHBOURS
        mov     es, cx
        mov     si, [es:vertex.facets]
.facet:
        mov     es, bp
        mov     al, [es:facet.turn]
        mov     es, si
        mov     di, si
        call    next_facet
        cmp     di, bp
        je      .next
        mov     di, [preceding_corner + bx]
        cmp     dx, [es:facet.vertices + di]
        je      .shares_edge
        neg     al                      ; it would run along the edge our way
        mov     di, [following_corner + bx]
        cmp     dx, [es:facet.vertices + di]
        jne     .next
.shares_edge:
        call    visit_neighbour
.next:
        cmp     si, NO_FACET
        je      .counted
        dec     byte [neighbours_left]
        jnz     .facet
        jmp     .open
.counted:
        cmp     byte [neighbours_found], 1
        je      .done
.open:
        mov     byte [part_closed], 0
.done:
        ret

; visit_neighbour: counts a facet across an edge, and adds it to the part if new.
;   In:       ES = the facet, AL = the `turn` with which it would agree
;   Clobbers: AX, BX, ES
visit_neighbour:
        call    is_collapsed
        je      .done
        inc     byte [neighbours_found]
        cmp     byte [es:facet.turn], 0
        je      .new
        cmp     al, [es:facet.turn]
        je      .done
        mov     byte [part_closed], 0   ; like a Klein bottle, it has no outside
.done:
        ret
.new:
        mov     [es:facet.turn], al
        mov     bx, es
        mov     ax, bx
        call    face_of_facet
        mov     word [es:face.link], NO_FACET
        mov     ax, [part_last]
        call    face_of_facet
        mov     [es:face.link], bx
        mov     [part_last], bx
        ret

; is_collapsed: tells whether a facet uses a vertex twice, as at a globe's poles.
; Such a face covers no pixel and takes no part.
;   In:       ES = the facet
;   Out:      zero flag set if so
;   Clobbers: BX
is_collapsed:
        mov     bx, [es:facet.vertices]
        cmp     bx, [es:facet.vertices + 2]
        je      .done
        cmp     bx, [es:facet.vertices + 4]
        je      .done
        mov     bx, [es:facet.vertices + 2]
        cmp     bx, [es:facet.vertices + 4]
.done:
        ret

; add_volume: adds the prism between a face and a wall at negative x. The prisms
; of faces that look at the wall count as negative, which leaves what is inside.
;   In:       BP = the facet
;   Out:      ES = its face
;   Clobbers: AX, BX, CX, DX, SI, DI
add_volume:
        mov     ax, bp
        call    face_of_facet
        push    es
        call    cross_sides
        mov     bx, 8000h               ; three times the distance from the wall
        xor     si, si
.corner:
        mov     es, bp
        mov     es, [es:facet.vertices + si]
        add     bx, [es:vertex.x]
        add     si, 2
        cmp     si, 3 * 2
        jb      .corner

        mov     es, bp
        mov     al, [es:facet.turn]
        cbw
        mov     si, ax
        mov     ax, [direction]         ; twice the face's shadow on the wall
        mov     dx, [direction + 2]
        test    dx, dx
        jns     .positive
        negate_long dx, ax
        neg     si
.positive:
        xor     cx, cx
        call    multiply_long
        pop     es
        test    si, si
        js      .subtract
        add     [part_volume], bx
        adc     [part_volume + 2], cx
        adc     [part_volume + 4], ax
        ret
.subtract:
        sub     [part_volume], bx
        sbb     [part_volume + 2], cx
        sbb     [part_volume + 4], ax
        ret

; mark_part: sets `outside` of the faces that explore_part has listed.
;   In:       BP = the first facet
;   Clobbers: AX, CL, DL, SI, ES
mark_part:
        mov     cl, [part_closed]
        cmp     word [part_volume + 4], 0
        jge     .right_way_out
        neg     cl
.right_way_out:
        mov     si, bp
.facet:
        mov     es, si
        mov     al, [es:facet.turn]
        imul    cl
        mov     dl, al
        mov     ax, si
        call    face_of_facet
        mov     [es:face.outside], dl
        mov     si, [es:face.link]
        cmp     si, NO_FACET
        jne     .facet
        ret

        section .bss

part_closed:    resb 1
part_volume:    resw 3
part_last:      resw 1                  ; the facet at the end of the part's list
neighbours_found: resb 1
neighbours_left: resb 1

%endif
