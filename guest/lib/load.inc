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
.read:
        call    empty_mesh
        call    read_mesh
        cmp     byte [refers_ahead], 0
        je      .complete
        call    begin_second_reading
        call    rewind_file
        jmp     .read
.complete:
        call    close_file
        call    check_lists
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

; read_mesh: gives each line of the file to the routine that knows it, or fails.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
read_mesh:
        call    read_line
        jc      .ended
        call    skip_blanks
        call    find_line_reader
        jc      read_mesh
        call    check_line_length
        call    bx
        jmp     read_mesh
.ended:
        ret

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
        jc      .not_asc
        mov     di, si
.colon:
        cmp     byte [di], ':'          ; STL has lines of "vertex" too, but no colons
        je      .done
        inc     di
        cmp     byte [di - 1], 0
        jne     .colon
        jmp     .unknown
.not_asc:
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

        section .data

format:         dw 0                    ; asc_lines or obj_lines, once known

no_mesh:        db "no mesh: the file is not .ASC or OBJ, or has no vertices", 0

%endif
