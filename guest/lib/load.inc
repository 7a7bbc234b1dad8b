; Loads the mesh that the command line names, ready to be shown.

%ifndef LOAD_INC
%define LOAD_INC

%include "lib/asc.inc"
%include "lib/dos.inc"
%include "lib/keyword.inc"
%include "lib/mesh.inc"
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
        mov     di, asc_lines
        call    find_keyword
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

        section .data

no_mesh:        db "no mesh: the file has no vertices in .ASC form", 0

%endif
