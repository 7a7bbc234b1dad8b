; Which faces meet at a vertex.
;
; While a mesh is being prepared, every face has a facet: a paragraph that links
; it into a list at each of its three vertices.

%ifndef FACET_INC
%define FACET_INC

%include "lib/memory.inc"
%include "lib/mesh.inc"

NO_FACET                equ 0
MAX_NEIGHBOURS          equ 100         ; no list is followed further than this

struc facet
        .vertices:      resw 3
        .links:         resw 3
        .normal:        resb 3          ; the face's own
        .turn:          resb 1          ; for find_outsides; 0 at first
endstruc

vertex.facets           equ vertex.spare

        section .text

; link_facets: makes the facets and the lists, or fails for lack of memory.
;   In:       the faces, each with set_flat_normal done
;   Clobbers: AX, BX, CX, DX, SI, BP, ES
link_facets:
        mov     ax, [face_count]
        call    allocate
        mov     [facets], ax
        mov     cx, ax
        mov     si, vertex.facets
        mov     dx, NO_FACET
        call    fill_vertices
        mov     bp, [faces]
.face:
        mov     si, face.a
        xor     bx, bx
.corner:
        mov     es, bp
        mov     dx, [es:si + corner.vertex]
        mov     es, dx
        mov     ax, cx
        xchg    ax, [es:vertex.facets]
        mov     es, cx
        mov     [es:facet.vertices + bx], dx
        mov     [es:facet.links + bx], ax
        add     bx, 2
        add     si, corner_size
        cmp     si, face.c
        jbe     .corner

        mov     es, bp
        mov     ax, [es:face.a + corner.normal]
        mov     dl, [es:face.a + corner.normal + 2]
        mov     es, cx
        mov     [es:facet.normal], ax
        mov     [es:facet.normal + 2], dl
        mov     byte [es:facet.turn], 0
        inc     cx
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [faces_end]
        jb      .face
        mov     [facets_end], cx
        ret

; release_facets: frees them again.
;   Clobbers: AX, DX
release_facets:
        mov     ax, [facets]
        call    release
        ret

; next_facet: follows a vertex's list.
;   In:       ES = a facet in it, CX = the vertex
;   Out:      SI = the next facet; BX = 0, 2 or 4: where ES has the vertex
next_facet:
        mov     bx, -2
.search:
        add     bx, 2
        cmp     cx, [es:facet.vertices + bx]
        jne     .search
        mov     si, [es:facet.links + bx]
        ret

; face_of_facet: finds the face that a facet stands for.
;   In:       AX = the facet
;   Out:      ES = the face
;   Clobbers: AX
face_of_facet:
        sub     ax, [facets]
        shl     ax, 1                   ; times FACE_PARAGRAPHS
        add     ax, [faces]
        mov     es, ax
        ret

        section .bss

facets:         resw 1                  ; the first one's segment
facets_end:     resw 1

%endif
