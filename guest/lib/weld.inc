; Joins faces that only touch. Files repeat a vertex wherever the texture has a
; seam, and some do so for every face; the light should not show it.

%ifndef WELD_INC
%define WELD_INC

%include "lib/mesh.inc"

WELD_LISTS              equ 1024
SCRAMBLER               equ 40503       ; 65,536 / the golden ratio
NO_VERTEX               equ 0

vertex.twin             equ vertex.spare

        section .text

; weld_vertices: makes all corners at one place use the same vertex.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
weld_vertices:
        push    ds
        pop     es
        mov     di, weld_lists
        mov     cx, WELD_LISTS
        mov     ax, NO_VERTEX
        rep stosw

        mov     bp, [vertices]
.vertex:
        call    find_twin
        mov     es, bp
        mov     [es:vertex.twin], ax
        inc     bp
        cmp     bp, [vertices_end]
        jb      .vertex

        mov     bp, [faces]
.face:
        mov     si, face.a
.corner:
        mov     es, bp
        mov     es, [es:si + corner.vertex]
        mov     ax, [es:vertex.twin]
        mov     es, bp
        mov     [es:si + corner.vertex], ax
        add     si, corner_size
        cmp     si, face.c
        jbe     .corner
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [faces_end]
        jb      .face
        ret

; find_twin: looks a vertex up in a hash table, and enters it if it is new.
;   In:       BP = the vertex
;   Out:      AX = the first vertex at its place
;   Clobbers: BX, CX, DX, SI, DI, ES
find_twin:
        mov     es, bp
        mov     cx, [es:vertex.x]
        mov     si, [es:vertex.y]
        mov     di, [es:vertex.z]
        mov     bx, SCRAMBLER
        mov     ax, cx
        mul     bx
        add     ax, si
        mul     bx
        add     ax, di
        mul     bx
        mov     bx, WELD_LISTS
        mul     bx
        mov     bx, dx
        shl     bx, 1

        mov     ax, [weld_lists + bx]
.compare:
        cmp     ax, NO_VERTEX
        je      .new
        mov     es, ax
        cmp     cx, [es:vertex.x]
        jne     .differs
        cmp     si, [es:vertex.y]
        jne     .differs
        cmp     di, [es:vertex.z]
        je      .done
.differs:
        mov     ax, [es:vertex.link]
        jmp     .compare
.new:
        mov     es, bp
        mov     ax, [weld_lists + bx]
        mov     [es:vertex.link], ax
        mov     [weld_lists + bx], bp
        mov     ax, bp
.done:
        ret

        section .bss

weld_lists:     resw WELD_LISTS

%endif
