; Wavefront's OBJ text format. Four kinds of line matter:
;
;       v -50.7 -50.6 -50.1
;       vt 0.25 1
;       f 1/1 2/2 3/3 4/4
;       l 1 2 3
;
; A face's corner is v, v/vt, v/vt/vn or v//vn. The numbers count from 1, or back
; from the latest if negative. A polygon becomes a fan of triangles around its
; first corner, and only its own edges are visible. An "l" is a path of edges.
;
; A corner may name a vertex that comes later in the file. Whether there is such
; a vertex shows only at the end, so that file is read twice.

%ifndef OBJ_INC
%define OBJ_INC

%include "lib/decimal.inc"
%include "lib/keyword.inc"
%include "lib/mesh.inc"
%include "lib/reader.inc"
%include "lib/text.inc"

UNKNOWN                 equ -1          ; as a count, more than any number

        section .text

; obj_vertex: reads a line that begins with "v". A weight or colour may follow.
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
obj_vertex:
        call    read_numbers
        cmp     di, numbers + 3 * decimal_size
        jb      .short
        mov     si, numbers
        call    add_vertex
        ret
.short:
        mov     si, too_few_numbers
        jmp     fail_at_line

; obj_uv: reads a line that begins with "vt". V may be left out.
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
obj_uv:
        mov     byte [numbers + decimal_size + decimal.given], 0
        call    read_numbers
        cmp     di, numbers
        je      fail_malformed
        mov     si, numbers
        call    add_uv
        ret

; read_numbers: reads up to three numbers into `numbers`, or fails.
;   In:       SI = the cursor
;   Out:      DI = the decimal after the last one read
;   Clobbers: AX, BX, CX, DX, SI, BP, ES
read_numbers:
        mov     di, numbers
.next:
        call    next_item
        jc      .done
        call    read_decimal
        call    require_end_of_item
        add     di, decimal_size
        cmp     di, numbers + 3 * decimal_size
        jb      .next
.done:
        ret

; obj_face: reads a line that begins with "f".
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
obj_face:
        mov     di, corner_a
        call    read_reference
        mov     di, corner_b
        call    read_reference
        mov     byte [corner_a + reference.edge], 1
        mov     byte [corner_b + reference.edge], 1
.triangle:
        mov     di, corner_c
        call    read_reference
        call    next_item
        mov     al, 0
        adc     al, 0                   ; only the last triangle shows its CA
        mov     [corner_c + reference.edge], al
        call    add_face
        mov     ax, [corner_c + reference.vertex]
        mov     [corner_b + reference.vertex], ax
        mov     ax, [corner_c + reference.uv]
        mov     [corner_b + reference.uv], ax
        mov     byte [corner_a + reference.edge], 0     ; only the first its AB
        cmp     byte [corner_c + reference.edge], 0
        je      .triangle
        ret

%ifdef KEEP_EDGES
; obj_path: reads a line that begins with "l".
;   In:       SI = the rest of the line
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
obj_path:
        call    next_item
        jc      .done
        mov     di, corner_a
        call    read_reference
.next:
        call    next_item
        jc      .done
        push    word [corner_a + reference.vertex]
        call    read_reference
        pop     ax
        mov     dx, [corner_a + reference.vertex]
        call    add_edge
        jmp     .next
.done:
        ret
%endif

; begin_second_reading: notes how many vertices and UVs the whole file has.
;   Clobbers: AX
begin_second_reading:
        mov     ax, [vertex_count]
        mov     [vertex_total], ax
        mov     ax, [uv_count]
        mov     [uv_total], ax
        mov     byte [refers_ahead], 0
        ret

; read_reference: reads one corner of a face, or fails.
;   In:       SI = the cursor, DI = the reference to fill
;   Out:      SI past the corner
;   Clobbers: AX, BX, CX, DX, BP
read_reference:
        call    next_item
        jc      .missing
        mov     ax, [vertex_count]
        mov     bp, [vertex_total]
        call    read_index
        jc      fail_missing_vertex
        mov     [di + reference.vertex], ax
        mov     word [di + reference.uv], NO_UV
        call    take_slash
        jnc     .normal
        mov     ax, [uv_count]
        mov     bp, [uv_total]
        call    read_index
        jc      .missing_uv
        mov     [di + reference.uv], ax
.normal:
        call    take_slash
        jnc     .done
        call    read_sign               ; we work out our own normals
        call    read_unsigned
        jc      fail_malformed
.done:
        call    require_end_of_item
        ret
.missing:
        mov     si, too_few_corners
        jmp     fail_at_line
.missing_uv:
        mov     si, missing_uv
        jmp     fail_at_line

; take_slash: moves past a slash, if there is one.
;   In, out:  SI = the cursor
;   Out:      carry set if there was one and a number follows it
;   Clobbers: AL
take_slash:
        cmp     byte [si], '/'
        jne     .no
        inc     si
        mov     al, [si]
        cmp     al, '-'
        je      .yes
        test_digit al
        ret
.yes:
        stc
        ret
.no:
        clc
        ret

; read_index: reads the number of a vertex or UV, or fails.
;   In:       SI = the cursor, AX = how many there are so far, BP = how many in
;             the whole file, or UNKNOWN
;   Out:      AX = the number, from 0; SI past it; carry set if there is no such
;   Clobbers: BX, CX, DX
read_index:
        push    ax
        call    read_sign
        mov     cl, al
        call    read_unsigned
        pop     bx
        jc      fail_malformed
        test    dx, dx
        jnz     .none
        sub     ax, 1
        jb      .none
        test    cl, cl
        jnz     .from_latest
        cmp     ax, bp
        jae     .none
        cmp     ax, bx
        jb      .found
        cmp     bp, UNKNOWN
        jne     .found
        mov     byte [refers_ahead], 1
        xor     ax, ax                  ; any will do until the second reading
.found:
        clc
        ret
.from_latest:
        inc     ax
        sub     bx, ax                  ; sets the carry if that is before the first
        mov     ax, bx
        ret
.none:
        stc
        ret

; next_item: moves to the line's next item. A backslash continues the line.
;   In, out:  SI = the cursor
;   Out:      carry set if there is none
;   Clobbers: AX, BX, CX, DX
next_item:
        call    skip_blanks
        mov     al, [si]
        cmp     al, '\'
        je      .continued
        cmp     al, '#'
        je      .none
        cmp     al, 1                   ; sets the carry at the string's end
        ret
.none:
        stc
        ret
.continued:
        push    di
        push    es
        call    read_line
        pop     es
        pop     di
        jc      fail_malformed
        call    check_line_length
        jmp     next_item

; require_end_of_item: fails if something clings to the number just read.
;   In:       SI = the cursor
require_end_of_item:
        cmp     byte [si], ' '
        jbe     .done
        cmp     byte [si], '\'
        jne     fail_malformed
.done:
        ret

        section .data

obj_lines:      keyword "v", obj_vertex
                keyword "f", obj_face
                keyword "vt", obj_uv
%ifdef KEEP_EDGES
                keyword "l", obj_path
%endif
                end_of_keywords

vertex_total:   dw UNKNOWN
uv_total:       dw UNKNOWN
refers_ahead:   db 0                    ; 1 if the file must be read again

too_few_numbers: db "the vertex has fewer than three coordinates", 0
too_few_corners: db "the face has fewer than three corners", 0
missing_uv:     db "the face uses a missing texture coordinate", 0

        section .bss

numbers:        resb 3 * decimal_size

%endif
