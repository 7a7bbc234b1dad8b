; A mesh in memory: vertices, and what the effect wants of the faces between them.
;
; 8,000 vertices do not fit in one segment. So every record starts on a paragraph
; and is known by its segment: load that into ES, and [es:vertex.x] is its x.
;
; Faces take much room. An effect that draws them says %define KEEP_FACES before
; its includes, and one that draws their edges says %define KEEP_EDGES.

%ifndef MESH_INC
%define MESH_INC

%include "lib/decimal.inc"
%include "lib/memory.inc"
%include "lib/reader.inc"

MAX_VERTICES            equ 8000

; Faces and UVs that are only counted could be many more.
%ifdef KEEP_FACES
  %define FACE_THOUSANDS 8
  %define UV_THOUSANDS 24
%else
  %define FACE_THOUSANDS 32
  %define UV_THOUSANDS 64
%endif
MAX_FACES               equ FACE_THOUSANDS * 1000
MAX_UVS                 equ UV_THOUSANDS * 1000
%defstr FACE_DIGITS FACE_THOUSANDS
%defstr UV_DIGITS UV_THOUSANDS

NO_UV                   equ -1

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

; A triangle's corner, as the file gives it.
struc reference
        .vertex:        resw 1          ; its number, from 0
        .uv:            resw 1          ; its number, or NO_UV
        .edge:          resb 1          ; 1 if the edge to the next corner shows
endstruc

%ifdef KEEP_FACES
  %include "lib/faces.inc"
%elifdef KEEP_EDGES
  %include "lib/edges.inc"
%endif

        section .text

; begin_mesh: reserves room for the largest mesh, or fails.
;   Clobbers: AX, DX
begin_mesh:
        mov     ax, MAX_VERTICES
        call    allocate
        mov     [vertices], ax
%ifdef KEEP_FACES
        call    reserve_faces
%elifdef KEEP_EDGES
        call    reserve_edges
%endif
        ret

; empty_mesh: forgets all that has been added.
;   Clobbers: AX, CX, DI, ES
empty_mesh:
        mov     ax, [vertices]
        mov     [vertices_end], ax
        mov     word [vertex_count], 0
        mov     word [face_count], 0
        mov     word [uv_count], 0
%ifdef KEEP_FACES
        mov     ax, [faces]
        mov     [faces_end], ax
%elifdef KEEP_EDGES
        call    clear_edges
%endif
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
        cmp     word [uv_count], MAX_UVS
        jae     .full
%ifdef KEEP_FACES
        call    store_uvs
%endif
        inc     word [uv_count]
        ret
.full:
        mov     si, too_many_uvs
        jmp     fail_at_line

; add_face: appends the triangle that corner_a, corner_b and corner_c describe, or
; fails.
;   Clobbers: AX, BX, CX, DX, DI, ES
add_face:
        cmp     word [face_count], MAX_FACES
        jae     fail_too_many_faces
        inc     word [face_count]
%ifdef KEEP_FACES
        call    store_face
%elifdef KEEP_EDGES
        call    store_edges
%endif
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
too_many_faces: db "too many faces: the limit is ", FACE_DIGITS, ",000 triangles", 0
too_many_uvs:   db "too many texture coordinates: the limit is ", UV_DIGITS, ",000", 0
missing_vertex: db "the face uses a missing vertex", 0

        section .bss

vertices:       resw 1                  ; the first one's segment
vertices_end:   resw 1                  ; the segment after the last

corner_a:       resb reference_size     ; the triangle that is being read
corner_b:       resb reference_size
corner_c:       resb reference_size

%endif
