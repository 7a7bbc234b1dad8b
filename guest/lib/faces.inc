; The faces of a mesh, for an effect that says %define KEEP_FACES. Each is a
; triangle in a record of two paragraphs. mesh.inc includes this file.

%ifndef FACES_INC
%define FACES_INC

UV_BITS                 equ 10          ; U and V count in 1/1024 of the texture

struc corner
        .vertex:        resw 1          ; its segment
        .u:             resw 1          ; both zero where the file gives none
        .v:             resw 1
        .edge:          resb 1          ; 1 if the edge to the next corner shows
        .normal:        resb 3          ; set by smooth_normals
endstruc

struc face
        .link:          resw 1
        .a:             resb corner_size
        .b:             resb corner_size
        .c:             resb corner_size
endstruc

FACE_PARAGRAPHS         equ face_size / PARAGRAPH
UV_PARAGRAPHS           equ MAX_UVS * 2 / PARAGRAPH

        section .text

; reserve_faces: reserves room for the most faces and UVs, or fails.
;   Clobbers: AX, DX
reserve_faces:
        mov     ax, MAX_FACES * FACE_PARAGRAPHS
        call    allocate
        mov     [faces], ax
        mov     ax, UV_PARAGRAPHS
        call    allocate
        mov     [u_table], ax
        mov     ax, UV_PARAGRAPHS
        call    allocate
        mov     [v_table], ax
        ret

; finish_faces: fails if there are none. It frees the tables of U and V, which
; the faces have copied by now.
;   Clobbers: AX, DX
finish_faces:
        cmp     word [face_count], 0
        je      .none
        mov     ax, [u_table]
        call    release
        ret
.none:
        mov     si, no_faces
        jmp     fail_in_file

; store_uvs: fills the next place in the tables of U and V.
;   In:       SI = two decimals
;   Clobbers: AX, CL, DX, SI, DI, ES
store_uvs:
        mov     di, [uv_count]
        shl     di, 1
        mov     es, [u_table]
        call    store_uv
        add     si, decimal_size
        mov     es, [v_table]
        call    store_uv
        ret

; store_uv: stores one texture coordinate. Its upper bits may drop off, since
; the texture repeats.
;   In:       SI = the decimal, ES:DI = the word to fill
;   Clobbers: AX, CL, DX
store_uv:
        xor     ax, ax
        cmp     byte [si + decimal.given], 0
        je      .store
        mov     ax, [si + decimal.whole]
        mov     cl, UV_BITS
        shl     ax, cl
        mov     dx, [si + decimal.fraction + 2]
        mov     cl, 16 - UV_BITS
        shr     dx, cl
        adc     ax, dx                  ; the last bit shifted out rounds
        cmp     byte [si + decimal.negative], 0
        je      .store
        neg     ax
.store:
        mov     [es:di], ax
        ret

; store_face: appends a record for the triangle that is being read.
;   Clobbers: AX, BX, DX, DI, ES
store_face:
        mov     bx, corner_a
        mov     di, face.a
.corner:
        call    look_up_uv
        mov     es, [faces_end]
        mov     [es:di + corner.u], ax
        mov     [es:di + corner.v], dx
        mov     ax, [bx + reference.vertex]
        add     ax, [vertices]
        mov     [es:di + corner.vertex], ax
        mov     al, [bx + reference.edge]
        mov     [es:di + corner.edge], al
        add     bx, reference_size
        add     di, corner_size
        cmp     di, face.c
        jbe     .corner
        add     word [faces_end], FACE_PARAGRAPHS
        ret

; look_up_uv: finds a corner's place on the texture.
;   In:       BX = the reference
;   Out:      AX = U and DX = V, both zero if it has none
;   Clobbers: ES
look_up_uv:
        push    bx
        xor     ax, ax
        xor     dx, dx
        mov     bx, [bx + reference.uv]
        cmp     bx, NO_UV
        je      .done
        shl     bx, 1
        mov     es, [u_table]
        mov     ax, [es:bx]
        mov     es, [v_table]
        mov     dx, [es:bx]
.done:
        pop     bx
        ret

; fill_vertices: sets one field of every vertex.
;   In:       SI = the field's offset, DX = the value
;   Clobbers: AX, ES
fill_vertices:
        mov     ax, [vertices]
.next:
        mov     es, ax
        mov     [es:si], dx
        inc     ax
        cmp     ax, [vertices_end]
        jb      .next
        ret

        section .data

no_faces:       db "the mesh has no faces; try lines.com or dots.com", 0

        section .bss

faces:          resw 1                  ; the first one's segment
faces_end:      resw 1                  ; the segment after the last
u_table:        resw 1                  ; segments of a word per UV
v_table:        resw 1

%endif
