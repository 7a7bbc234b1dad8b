; 3D Studio's .ASC text format. Three kinds of line matter:
;
;       Tri-mesh, Vertices: 8     Faces: 12
;       Vertex 0:  X: -50.7   Y: -50.6   Z: -50.1   U: 0.25   V: 1
;       Face 0:    A:0 B:1 C:2 AB:1 BC:1 CA:0
;
; All others are passed over: page headers, materials, lights and cameras. A file
; may hold several meshes, and each numbers its vertices from 0.

%ifndef ASC_INC
%define ASC_INC

%include "lib/decimal.inc"
%include "lib/keyword.inc"
%include "lib/mesh.inc"
%include "lib/reader.inc"
%include "lib/text.inc"

MAX_FIELDS              equ 6

%define field(number) (fields + (number) * decimal_size)

        section .text

; asc_header: begins a mesh, and notes how long its lists must be.
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
asc_header:
        call    check_lists
        mov     ax, [line_number]
        mov     [header_line], ax
        mov     ax, [line_number + 2]
        mov     [header_line + 2], ax
        mov     di, header_fields
        call    read_fields

        mov     si, field(0)
        call    field_as_count
        mov     dx, [vertex_count]
        mov     [first_vertex], dx
        add     ax, dx
        cmp     ax, MAX_VERTICES
        ja      fail_too_many_vertices
        mov     [promised_vertices], ax

        mov     si, field(1)
        call    field_as_count
        add     ax, [face_count]
        cmp     ax, MAX_FACES
        ja      fail_too_many_faces
        mov     [promised_faces], ax
        ret

; asc_vertex: reads a line that begins with "Vertex".
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
asc_vertex:
        call    read_item_number
        jc      .done
        call    check_vertex_number
        mov     di, vertex_fields
        call    read_fields
        mov     si, lacks_coordinate
        call    require_three_fields
        mov     si, field(0)
        call    add_vertex
        mov     si, field(3)            ; so a vertex and its UV share a number
        call    add_uv
.done:
        ret

; asc_face: reads a line that begins with "Face".
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
asc_face:
        call    read_item_number
        jc      .done
        call    check_vertex_list
        mov     di, face_fields
        call    read_fields
        mov     si, lacks_corner
        call    require_three_fields
        mov     si, field(0)
        mov     di, corner_a
.corner:
        mov     cl, 1                   ; an edge shows unless its flag is 0
        cmp     byte [si + 3 * decimal_size + decimal.given], 0
        je      .flag_known
        cmp     word [si + 3 * decimal_size + decimal.whole], 0
        jne     .flag_known
        mov     cl, 0
.flag_known:
        mov     [di + reference.edge], cl
        cmp     byte [si + decimal.negative], 0
        jne     fail_missing_vertex
        call    field_as_count
        add     ax, [first_vertex]
        cmp     ax, [vertex_count]
        jae     fail_missing_vertex
        mov     [di + reference.vertex], ax
        mov     [di + reference.uv], ax
        add     si, decimal_size
        add     di, reference_size
        cmp     di, corner_c
        jbe     .corner
        call    add_face
.done:
        ret

; read_item_number: reads the "12:" of "Vertex 12:", or fails.
;   In, out:  SI = the cursor
;   Out:      AX = the number; carry set if there is none, as in "Vertex list"
;   Clobbers: BX, CL, DX
read_item_number:
        call    skip_blanks
        mov     al, [si]
        test_digit al
        cmc
        jc      .done
        call    read_integer
        jc      fail_malformed
        call    skip_blanks
        cmp     byte [si], ':'
        jne     fail_malformed
        inc     si
        clc
.done:
        ret

; check_vertex_number: fails unless the vertices come in order, since the faces
; rely on it. Vertex 0 may begin a mesh that has no header.
;   In:       AX = the number that the file gives
;   Clobbers: AX, DX
check_vertex_number:
        mov     dx, [vertex_count]
        test    ax, ax
        jnz     .in_mesh
        cmp     dx, [promised_vertices]
        jb      .in_mesh
        mov     [first_vertex], dx
.in_mesh:
        sub     dx, [first_vertex]
        cmp     ax, dx
        je      .done
        jb      .out_of_order
        call    check_vertex_list       ; a line is lost
.out_of_order:
        mov     si, vertex_out_of_order
        jmp     fail_at_line
.done:
        ret

; check_lists: fails if the present mesh has less than its header promised.
;   Clobbers: AX
check_lists:
        call    check_vertex_list
        mov     ax, [face_count]
        cmp     ax, [promised_faces]
        jb      .short
        ret
.short:
        mov     si, short_face_list
        jmp     fail_short_list

; check_vertex_list: the same, for the vertices alone.
;   Clobbers: AX
check_vertex_list:
        mov     ax, [vertex_count]
        cmp     ax, [promised_vertices]
        jb      .short
        ret
.short:
        mov     si, short_vertex_list
        jmp     fail_short_list

; fail_short_list: fails, naming both this line and the header's.
;   In:       SI = the message, up to the header's line number
;   Never returns.
fail_short_list:
        call    print_place
        call    print
        mov     ax, [header_line]
        mov     dx, [header_line + 2]
        call    print_number
        mov     si, short_list_end
        jmp     fail

; read_fields: reads pairs of "LABEL: number" into `fields`, or fails. It stops
; at a label that it does not know, or at a remark.
;   In:       SI = the cursor, DI = a table from labels to their fields
;   Clobbers: AX, BX, CX, DX, SI, DI, BP
read_fields:
        mov     [field_labels], di
%assign number 0
%rep MAX_FIELDS
        mov     byte [field(number) + decimal.given], 0
  %assign number number + 1
%endrep
%undef number
.next:
        call    skip_separators
        mov     di, [field_labels]
        call    find_keyword
        jc      .rest
        mov     di, bx
        call    skip_blanks
        cmp     byte [si], ':'
        jne     fail_malformed
        inc     si
        call    skip_blanks
        call    at_end_of_value         ; "AB:" may come without one
        je      .next
        call    read_decimal
        call    at_end_of_value
        je      .next
        jmp     fail_malformed
.rest:
        mov     al, [si]                ; more digits: a number has a gap in it
        cmp     al, '.'
        je      fail_malformed
        test_digit al
        jc      fail_malformed
        ret

; skip_separators: moves past spaces, commas and semicolons.
;   In, out:  SI = the cursor
;   Clobbers: AL
skip_separators:
        lodsb
        call    is_separator
        je      skip_separators
        dec     si
        ret

; is_separator: tells whether a character may stand between fields.
;   In:       AL = the character
;   Out:      zero flag set if so
is_separator:
        cmp     al, ' '
        je      .done
        cmp     al, ','
        je      .done
        cmp     al, ';'
.done:
        ret

; at_end_of_value: tells whether a separator, a label or the line's end is next.
;   In:       SI = the cursor
;   Out:      zero flag set if so
;   Clobbers: AL, BX
at_end_of_value:
        mov     al, [si]
        test    al, al
        jz      .done
        call    is_separator
        je      .done
        mov     bx, -1
.letter:
        inc     bx
        mov     al, [si + bx]
        test_letter al
        jc      .letter
        cmp     bx, 1                   ; a label has at least one letter
        jb      .done
        cmp     byte [si + bx], ':'
.done:
        ret

; require_three_fields: fails unless the first three fields were given.
;   In:       SI = the message to fail with
;   Clobbers: AL
require_three_fields:
        mov     al, [field(0) + decimal.given]
        and     al, [field(1) + decimal.given]
        and     al, [field(2) + decimal.given]
        jz      fail_at_line
        ret

; field_as_count: a field that must be whole and not negative, or fails.
;   In:       SI = the field
;   Out:      AX = its value: 0 if not given, and at most 32,767
field_as_count:
        xor     ax, ax
        cmp     byte [si + decimal.given], 0
        je      .done
        or      al, [si + decimal.negative]
        or      ax, [si + decimal.fraction]
        or      ax, [si + decimal.fraction + 2]
        jnz     fail_malformed
        cmp     word [si + decimal.whole + 2], 0
        jne     .huge
        or      ax, [si + decimal.whole]
        jns     .done
.huge:
        mov     ax, 7FFFh
.done:
        ret

        section .data

asc_lines:      keyword "face", asc_face
                keyword "vertex", asc_vertex
                keyword "tri-mesh", asc_header
                end_of_keywords

header_fields:  keyword "vertices", field(0)
                keyword "faces", field(1)
                end_of_keywords

vertex_fields:  keyword "x", field(0)
                keyword "y", field(1)
                keyword "z", field(2)
                keyword "u", field(3)
                keyword "v", field(4)
                end_of_keywords

face_fields:    keyword "a", field(0)
                keyword "b", field(1)
                keyword "c", field(2)
                keyword "ab", field(3)
                keyword "bc", field(4)
                keyword "ca", field(5)
                end_of_keywords

; These three count from the start of the file, not of the present mesh.
first_vertex:   dw 0
promised_vertices: dw 0
promised_faces: dw 0

lacks_coordinate: db "the vertex lacks its X:, Y: or Z:", 0
lacks_corner:   db "the face lacks its A:, B: or C:", 0
vertex_out_of_order: db "the vertex is numbered out of order", 0
short_vertex_list: db "the vertex list is shorter than its header (line ", 0
short_face_list: db "the face list is shorter than its header (line ", 0
short_list_end: db ") says", 0

        section .bss

header_line:    resd 1
field_labels:   resw 1
fields:         resb MAX_FIELDS * decimal_size

%endif
