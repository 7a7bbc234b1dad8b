; A mesh in memory: vertices, and triangular faces between them.
;
; 8,000 of each do not fit in one segment. So every record starts on a paragraph
; and is known by its segment: load that into ES, and [es:vertex.x] is its x.

%ifndef MESH_INC
%define MESH_INC

%include "lib/decimal.inc"
%include "lib/memory.inc"
%include "lib/reader.inc"

MAX_VERTICES            equ 8000
MAX_FACES               equ 8000
MAX_UVS                 equ 3 * MAX_FACES

UV_BITS                 equ 10          ; U and V count in 1/1024 of the texture

struc vertex
        .link:          resw 1          ; the next record in a list
        .x:             resw 1          ; set by place_mesh
        .y:             resw 1
        .z:             resw 1
        .column:        resw 1          ; set by project_mesh
        .row:           resw 1
        .nearness:      resw 1          ; z after rotation
        .spare:         resw 1          ; for an effect's own use
endstruc

; Until place_mesh has seen them all, a vertex record holds the coordinates as
; written, in a floating point of our own: mantissa * 2 ^ (exponent - 32).
struc real
        .mantissa:      resd 1          ; 30 bits, and the sign in the top bit
        .exponent:      resb 1
endstruc

MANTISSA_LIMIT          equ 4000h       ; of the upper word
MANTISSA_SIGN           equ 8000h
FIRST_REAL              equ 1           ; placing x, y, z overwrites none too soon
END_OF_REALS            equ FIRST_REAL + 3 * real_size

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

; begin_mesh: reserves room for the largest mesh, or fails.
;   Clobbers: AX, DX
begin_mesh:
        mov     ax, MAX_VERTICES
        call    allocate
        mov     [vertices], ax
        mov     [vertices_end], ax
        mov     ax, MAX_FACES * FACE_PARAGRAPHS
        call    allocate
        mov     [faces], ax
        mov     [faces_end], ax
        mov     ax, UV_PARAGRAPHS
        call    allocate
        mov     [u_table], ax
        mov     ax, UV_PARAGRAPHS
        call    allocate
        mov     [v_table], ax
        ret

; end_mesh: frees the tables of U and V, which the faces have copied by now.
;   Clobbers: AX, DX
end_mesh:
        mov     ax, [u_table]
        call    release
        ret

; add_vertex: appends a vertex, or fails.
;   In:       SI = three decimals: x, y, z
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
add_vertex:
        cmp     word [vertex_count], MAX_VERTICES
        jae     fail_too_many_vertices
        mov     es, [vertices_end]
        inc     word [vertices_end]
        inc     word [vertex_count]
        mov     di, FIRST_REAL
.next:
        call    store_real
        add     si, decimal_size
        add     di, real_size
        cmp     di, END_OF_REALS
        jb      .next
        ret

; store_real: halves a decimal until it fits a mantissa.
;   In:       SI = the decimal, ES:DI = the real to fill
;   Clobbers: AX, BX, CL, DX, BP
store_real:
        mov     ax, [si + decimal.fraction]
        mov     dx, [si + decimal.fraction + 2]
        mov     bx, [si + decimal.whole]
        mov     bp, [si + decimal.whole + 2]
        mov     cl, 0
        jmp     .test
.halve:
        shr     bp, 1
        rcr     bx, 1
        rcr     dx, 1
        rcr     ax, 1
        inc     cl
.test:
        test    bx, bx
        jnz     .halve
        test    bp, bp
        jnz     .halve
        cmp     dx, MANTISSA_LIMIT
        jae     .halve

        cmp     byte [si + decimal.negative], 0
        je      .store
        or      dx, MANTISSA_SIGN
.store:
        mov     [es:di + real.mantissa], ax
        mov     [es:di + real.mantissa + 2], dx
        mov     [es:di + real.exponent], cl
        cmp     cl, [largest_exponent]
        jbe     .done
        mov     [largest_exponent], cl
.done:
        ret

; add_uv: appends a place on the texture, or fails.
;   In:       SI = two decimals: U, V. One that is not given counts as zero
;   Clobbers: AX, CL, DX, SI, DI, ES
add_uv:
        mov     di, [uv_count]
        cmp     di, MAX_UVS
        jae     .full
        inc     word [uv_count]
        shl     di, 1
        mov     es, [u_table]
        call    store_uv
        add     si, decimal_size
        mov     es, [v_table]
        call    store_uv
        ret
.full:
        mov     si, too_many_uvs
        jmp     fail_at_line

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

; add_face: appends a face, whose corners are still to be set, or fails.
;   Out:      ES = the face
add_face:
        cmp     word [face_count], MAX_FACES
        jae     fail_too_many_faces
        mov     es, [faces_end]
        add     word [faces_end], FACE_PARAGRAPHS
        inc     word [face_count]
        ret

; set_corner: fills in one corner of a face, or fails.
;   In:       ES:DI = the corner; AX = the vertex's number, from 0;
;             BX = the UV's number, or past the last for none; CL = the edge flag
;   Clobbers: AX, BX, DX
set_corner:
        cmp     ax, [vertex_count]
        jae     fail_missing_vertex
        add     ax, [vertices]
        mov     [es:di + corner.vertex], ax
        mov     [es:di + corner.edge], cl
        xor     ax, ax
        xor     dx, dx
        cmp     bx, [uv_count]
        jae     .store
        shl     bx, 1
        push    es
        mov     es, [u_table]
        mov     ax, [es:bx]
        mov     es, [v_table]
        mov     dx, [es:bx]
        pop     es
.store:
        mov     [es:di + corner.u], ax
        mov     [es:di + corner.v], dx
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

; fail_too_many_vertices, fail_too_many_faces, fail_missing_vertex: fail so.
;   Never return.
fail_too_many_vertices:
        mov     si, too_many_vertices
        jmp     fail_at_line
fail_too_many_faces:
        mov     si, too_many_faces
        jmp     fail_at_line
fail_missing_vertex:
        mov     si, missing_vertex
        jmp     fail_at_line

        section .data

vertex_count:   dw 0
face_count:     dw 0
uv_count:       dw 0
largest_exponent: db 0

too_many_vertices: db "too many vertices: the limit is 8,000", 0
too_many_faces: db "too many faces: the limit is 8,000 triangles", 0
too_many_uvs:   db "too many texture coordinates: the limit is 24,000", 0
missing_vertex: db "the face uses a missing vertex", 0

        section .bss

vertices:       resw 1                  ; the first one's segment
vertices_end:   resw 1                  ; the segment after the last
faces:          resw 1
faces_end:      resw 1
u_table:        resw 1                  ; segments of a word per UV
v_table:        resw 1

%endif
