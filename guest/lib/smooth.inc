; A normal for every corner, so that curved surfaces look curved.
;
; A corner takes the average of the faces around its vertex. Those that meet its
; own face at a sharp angle are left out, so a cube keeps its edges. Those wound
; the other way are turned round first.

%ifndef SMOOTH_INC
%define SMOOTH_INC

%include "lib/facet.inc"
%include "lib/mesh.inc"
%include "lib/normal.inc"

SHARP                   equ NORMAL_LENGTH * NORMAL_LENGTH * 64 / 100    ; cos 50 degrees

        section .text

; smooth_normals: sets the normal of every corner.
;   In:       the facets
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
smooth_normals:
        mov     bp, [faces]
.face:
        mov     es, bp
        mov     ax, [es:face.a + corner.normal]
        mov     [own_normal], ax
        mov     al, [es:face.a + corner.normal + 2]
        mov     [own_normal + 2], al
        mov     di, face.a
.corner:
        push    di
        mov     cx, [es:di + corner.vertex]
        call    sum_neighbours
        mov     es, bp
        pop     di
        push    di
        add     di, corner.normal
        call    normalise
        pop     di
        add     di, corner_size
        cmp     di, face.c
        jbe     .corner
        add     bp, FACE_PARAGRAPHS
        cmp     bp, [faces_end]
        jb      .face
        ret

; sum_neighbours: sets `direction` to the sum of the normals around a vertex that
; are close to `own_normal`.
;   In:       CX = the vertex
;   Clobbers: AX, BX, DX, SI, DI, ES
sum_neighbours:
%assign axis 0
%rep 3
        mov     al, [own_normal + axis] ; a small start, should none be close
        cbw
        sar     ax, 1
        sar     ax, 1
        mov     [direction + axis * 4], ax
  %assign axis axis + 1
%endrep
        mov     es, cx
        mov     si, [es:vertex.facets]
        mov     di, MAX_NEIGHBOURS
.facet:
        mov     es, si
        dot_product own_normal, es:facet.normal
        mov     dl, 1
        cmp     ax, SHARP
        jg      .add
        mov     dl, -1
        cmp     ax, -SHARP
        jge     .next
.add:
%assign axis 0
%rep 3
        mov     al, [es:facet.normal + axis]
        imul    dl
        add     [direction + axis * 4], ax
  %assign axis axis + 1
%endrep
.next:
        call    next_facet
        dec     di
        jz      .summed
        cmp     si, NO_FACET
        jne     .facet
.summed:
%assign axis 0
%rep 3
        mov     ax, [direction + axis * 4]
        cwd
        mov     [direction + axis * 4 + 2], dx
  %assign axis axis + 1
%endrep
%undef axis
        ret

        section .bss

own_normal:     resb 3

%endif
