; Wavefront's OBJ text format. Three kinds of line matter:
;
;       v -50.7 -50.6 -50.1
;       vt 0.25 1
;       f 1/1 2/2 3/3 4/4
;
; A face's corner is v, v/vt, v/vt/vn or v//vn. The numbers count from 1, or back
; from the latest if negative. A polygon becomes a fan of triangles around its
; first corner, and only its own edges are visible.

%ifndef OBJ_INC
%define OBJ_INC

%include "lib/decimal.inc"
%include "lib/keyword.inc"
%include "lib/mesh.inc"
%include "lib/reader.inc"
%include "lib/text.inc"

NO_UV                   equ -1

struc reference
        .vertex:        resw 1
        .uv:            resw 1
endstruc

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
        mov     di, hub
        call    read_reference
        mov     di, latest
        call    read_reference
        mov     bp, 1                   ; only the first triangle shows its AB
.triangle:
        call    add_face
        mov     cx, bp
        mov     bx, hub
        mov     di, face.a
        call    set_referenced_corner
        mov     cl, 1
        mov     bx, latest
        mov     di, face.b
        call    set_referenced_corner

        mov     di, latest
        call    read_reference
        call    next_item
        mov     cx, 0
        adc     cx, 0                   ; only the last shows its CA
        mov     bx, latest
        mov     di, face.c
        call    set_referenced_corner
        xor     bp, bp
        jcxz    .triangle
        ret

; set_referenced_corner: set_corner, from a reference.
;   In:       ES:DI = the corner, BX = the reference, CL = the edge flag
;   Clobbers: AX, BX, DX
set_referenced_corner:
        mov     ax, [bx + reference.vertex]
        mov     bx, [bx + reference.uv]
        call    set_corner
        ret

; read_reference: reads one corner of a face, or fails.
;   In:       SI = the cursor, DI = the reference to fill
;   Out:      SI past the corner
;   Clobbers: AX, BX, CX, DX
read_reference:
        call    next_item
        jc      .missing
        mov     ax, [vertex_count]
        call    read_index
        mov     [di + reference.vertex], ax
        mov     word [di + reference.uv], NO_UV
        call    take_slash
        jnc     .normal
        mov     ax, [uv_count]
        call    read_index
        cmp     ax, [uv_count]
        jae     .missing_uv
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
;   In:       SI = the cursor, AX = how many there are so far
;   Out:      AX = the number, from 0, and past the last if there is no such;
;             SI past it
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
        test    cl, cl
        jnz     .from_latest
        dec     ax
        ret
.from_latest:
        sub     bx, ax
        mov     ax, bx
        jb      .none
        ret
.none:
        mov     ax, -1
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
                end_of_keywords

too_few_numbers: db "the vertex has fewer than three coordinates", 0
too_few_corners: db "the face has fewer than three corners", 0
missing_uv:     db "the face uses a missing texture coordinate", 0

        section .bss

numbers:        resb 3 * decimal_size
hub:            resb reference_size     ; the polygon's first corner
latest:         resb reference_size

%endif
