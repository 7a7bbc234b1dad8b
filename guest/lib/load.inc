; Loads the mesh that the command line names, ready to be shown.

%ifndef LOAD_INC
%define LOAD_INC

%include "lib/asc.inc"
%include "lib/dos.inc"
%include "lib/keyword.inc"
%include "lib/mesh.inc"
%include "lib/obj.inc"
%include "lib/place.inc"
%include "lib/reader.inc"

        section .text

; load_mesh: reads and places the mesh, or fails.
;   In:       DX = the usage, to fail with if there is no argument
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
load_mesh:
        call    command_line
        cmp     byte [si], 0
        je      .no_argument
        call    open_file
        call    begin_mesh
.next_line:
        call    read_line
        jc      .ended
        call    skip_blanks
        call    find_line_reader
        jc      .next_line
        call    check_line_length
        call    bx
        jmp     .next_line
.ended:
        call    close_file
        call    check_lists
        call    end_mesh
        cmp     word [vertex_count], 0
        je      .empty
        call    place_mesh
        ret
.no_argument:
        mov     si, dx
        jmp     fail
.empty:
        mov     si, no_mesh
        jmp     fail_in_file

; find_line_reader: finds the routine for a line. The file's name does not tell
; its format: the first line that .ASC or OBJ knows does.
;   In:       SI = the line's first word
;   Out:      BX = the routine and SI past the word; or carry set
;   Clobbers: AL, DI
find_line_reader:
        mov     di, [format]
        test    di, di
        jnz     find_keyword

        mov     word [format], asc_lines
        mov     di, asc_lines
        call    find_keyword
        jnc     .done
        mov     word [format], obj_lines
        mov     di, obj_lines
        call    find_keyword
        jc      .unknown
        cmp     byte [si], ' '          ; "V2 rocket" is a title
        je      .done
.unknown:
        mov     word [format], 0
        stc
.done:
        ret

; require_faces: fails if the mesh is only vertices.
require_faces:
        cmp     word [face_count], 0
        je      .none
        ret
.none:
        mov     si, no_faces
        jmp     fail_in_file

        section .data

format:         dw 0                    ; asc_lines or obj_lines, once known

no_mesh:        db "no mesh: the file has no .ASC or OBJ vertices", 0
no_faces:       db "the mesh has no faces", 0

%endif
