; Texture coordinates for faces that the file gives none.
;
; The texture is cast on the mesh from the six sides of a cube around it, and
; each face takes it from the side that it looks at most.

%ifndef BOXMAP_INC
%define BOXMAP_INC

%include "lib/clamp.inc"
%include "lib/mesh.inc"
%include "lib/normal.inc"
%include "lib/place.inc"

LARGE_BOX               equ 150 * UNIT  ; from here on the texture is cast twice

        section .text

; measure_box: finds the cube that the texture is cast from.
;   Clobbers: AX, BX, CX, DX, SI, DI, ES
measure_box:
        mov     di, 1                   ; the widest extent
        xor     bx, bx
.axis:
        mov     cx, 7FFFh               ; the lowest
        mov     dx, -7FFFh              ; the highest
        mov     si, [vertices]
.vertex:
        mov     es, si
        mov     ax, [es:vertex.x + bx]
        at_most cx, ax
        at_least dx, ax
        inc     si
        cmp     si, [vertices_end]
        jb      .vertex
        mov     [box_corner + bx], cx
        sub     dx, cx
        at_least di, dx
        add     bx, 2
        cmp     bx, 3 * 2
        jb      .axis
        cmp     di, LARGE_BOX
        jb      .sized
        shr     di, 1
.sized:
        mov     [box_side], di
        ret

; map_face: gives a face U and V, unless it has them.
;   In:       ES = the face, with set_flat_normal done
;   Clobbers: AX, BX, CX, DX, SI, DI
map_face:
        xor     ax, ax
        mov     si, face.a
.given:
        or      ax, [es:si + corner.u]
        or      ax, [es:si + corner.v]
        jnz     .done
        add     si, corner_size
        cmp     si, face.c
        jbe     .given

        mov     si, face.a + corner.normal
        call    main_axis
        mov     di, bx
        mov     si, face.a
.corner:
        mov     bl, [u_axes + di]
        call    place_in_box
        mov     [es:si + corner.u], ax
        mov     bl, [v_axes + di]
        call    place_in_box
        mov     [es:si + corner.v], ax
        add     si, corner_size
        cmp     si, face.c
        jbe     .corner
.done:
        ret

; place_in_box: how far through the cube a corner lies, as a texture coordinate.
;   In:       ES:SI = the corner, BX = 0, 2 or 4, for x, y or z
;   Out:      AX = the coordinate
;   Clobbers: DX
place_in_box:
        push    es
        mov     es, [es:si + corner.vertex]
        mov     ax, [es:vertex.x + bx]
        pop     es
        sub     ax, [box_corner + bx]
        mov     dx, 1 << UV_BITS
        mul     dx
        div     word [box_side]
        ret

        section .data

; The two other axes, for a face that looks along x, y or z.
u_axes:         db 2, 0, 0
v_axes:         db 4, 4, 2

        section .bss

box_corner:     resw 3
box_side:       resw 1

%endif
