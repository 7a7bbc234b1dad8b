; Reads a text file of any size line by line, and reports errors in it.
;
; A line comes out the same however the file was saved: in lower case, with
; spaces for every kind of blank, and without its CR, LF or both.

%ifndef READER_INC
%define READER_INC

%include "lib/dos.inc"

MAX_LINE                equ 8000        ; characters
CHUNK_SIZE              equ 512         ; bytes read at a time

OPEN_FOR_READING        equ 0
FROM_START              equ 0
ERROR_PATH_NOT_FOUND    equ 3           ; 2 is "file not found"

VERTICAL_TAB            equ 0Bh
FORM_FEED               equ 0Ch
CTRL_Z                  equ 1Ah         ; ends a DOS text file

        section .text

; open_file: opens the file that read_line reads, or fails.
;   In:       SI = its name
;   Clobbers: AX, DX
open_file:
        mov     [file_name], si
        mov     dx, si
        mov     ax, DOS_OPEN << 8 | OPEN_FOR_READING
        int     DOS
        jc      .refused
        mov     [file_handle], ax
        ret
.refused:
        mov     si, file_not_found
        cmp     ax, ERROR_PATH_NOT_FOUND
        jbe     fail_in_file
        mov     si, file_unreadable
        jmp     fail_in_file

; rewind_file: goes back to its first line, or fails.
;   In:       read_line has reached the end
;   Clobbers: AX, BX, CX, DX
rewind_file:
        mov     bx, [file_handle]
        xor     cx, cx
        xor     dx, dx
        mov     ax, DOS_SEEK << 8 | FROM_START
        int     DOS
        jc      .refused
        mov     byte [file_ended], 0
        mov     byte [last_line_end], LF
        mov     word [line_number], 0
        mov     word [line_number + 2], 0
        ret
.refused:
        mov     si, file_unreadable
        jmp     fail_in_file

; close_file: closes it again.
;   Clobbers: AX, BX
close_file:
        mov     bx, [file_handle]
        mov     ah, DOS_CLOSE
        int     DOS
        ret

; read_line: reads the next line. What does not fit is dropped, so that a long
; comment does no harm; check_line_length tells.
;   Out:      SI = the line, as a string; carry set if the file has ended
;   Clobbers: AX, BX, CX, DX, DI, ES
read_line:
        push    ds
        pop     es
        mov     di, line
        mov     si, [chunk_cursor]
        mov     cx, [chunk_left]
        mov     bx, plain_characters
.next:
        jcxz    .refill
        dec     cx
        lodsb
        xlatb                           ; AL = [BX + AL]
        cmp     al, ' '
        jb      .control
        stosb
        cmp     di, line + MAX_LINE + 1
        jbe     .next
        dec     di
        jmp     .next

.refill:
        call    read_chunk
        test    cx, cx
        jnz     .next
        cmp     di, line                ; the last line may lack its end
        jne     .complete
        mov     [chunk_left], cx
        stc
        ret

.control:
        test    al, al                  ; every other byte of UTF-16 is zero
        jz      .next
        cmp     al, CTRL_Z
        jne     .line_end
        mov     byte [file_ended], 1
        xor     cx, cx
        jmp     .next
.line_end:
        mov     ah, al
        xchg    ah, [last_line_end]
        cmp     di, line
        jne     .complete
        cmp     ax, CR << 8 | LF        ; the LF of a CR LF ends no second line
        je      .next

.complete:
        mov     byte [di], 0
        sub     di, line
        mov     [line_length], di
        mov     [chunk_cursor], si
        mov     [chunk_left], cx
        add     word [line_number], 1
        adc     word [line_number + 2], 0
        mov     si, line
        clc
        ret

; read_chunk: reads the next piece of the file, or fails.
;   Out:      SI = its bytes, CX = how many: 0 at the end
;   Clobbers: AX, DX
read_chunk:
        mov     si, chunk
        xor     cx, cx
        cmp     byte [file_ended], 0
        jne     .done
        push    bx
        mov     bx, [file_handle]
        mov     cx, CHUNK_SIZE
        mov     dx, si
        mov     ah, DOS_READ
        int     DOS
        pop     bx
        jc      .refused
        mov     cx, ax
.done:
        ret
.refused:
        mov     si, file_unreadable
        jmp     fail_in_file

; check_line_length: fails if the present line was cut short.
check_line_length:
        cmp     word [line_length], MAX_LINE
        ja      .cut
        ret
.cut:
        mov     si, line_too_long
        jmp     fail_at_line

; fail_in_file: fails with "NAME: message".
;   In:       SI = the message
;   Never returns.
fail_in_file:
        push    si
        mov     si, [file_name]
        call    print
        mov     si, colon
        call    print
        pop     si
        jmp     fail

; fail_at_line: fails with "NAME, line N: message".
;   In:       SI = the message
;   Never returns.
fail_at_line:
        call    print_place
        jmp     fail

; print_place: prints "NAME, line N: ".
;   Clobbers: AX, BX, CX, DX
print_place:
        push    si
        mov     si, [file_name]
        call    print
        mov     si, comma_line
        call    print
        mov     ax, [line_number]
        mov     dx, [line_number + 2]
        call    print_number
        mov     si, colon
        call    print
        pop     si
        ret

; print_number: prints an unsigned number. Dividing by ten yields the last digit
; first, so the string is built backwards.
;   In:       DX:AX = the number
;   Clobbers: AX, BX, CX, DX, SI
print_number:
        mov     si, numeral_end
        mov     cx, 10
        mov     bx, dx
.next:
        xor     dx, dx
        xchg    ax, bx
        div     cx                      ; the upper half
        xchg    ax, bx
        div     cx                      ; its remainder and the lower half
        add     dl, '0'
        dec     si
        mov     [si], dl
        mov     dx, ax
        or      dx, bx
        jnz     .next
        call    print
        ret

        section .data

; What each byte of the file stands for. The only control characters that come
; out are zero, CR, LF and Ctrl-Z.
plain_characters:
%assign code 0
%rep 256
  %if code >= 'A' && code <= 'Z'
                db code - 'A' + 'a'
  %elif code == TAB || code == VERTICAL_TAB || code == FORM_FEED
                db ' '
  %elif code == 0EFh || code == 0BBh || code == 0BFh || code >= 0FEh
                db ' '                  ; the bytes of byte-order marks
  %elif code == 0C2h || code == 0A0h
                db ' '                  ; the bytes of a no-break space
  %elif code >= ' ' || code == 0 || code == CR || code == LF || code == CTRL_Z
                db code
  %else
                db '?'
  %endif
  %assign code code + 1
%endrep
%undef code

chunk_cursor:   dw chunk
chunk_left:     dw 0
file_ended:     db 0
last_line_end:  db LF
line_number:    dd 0

numeral:        db "4294967295"
numeral_end:    db 0
comma_line:     db ", line ", 0
colon:          db ": ", 0
file_not_found: db "file not found", 0
file_unreadable: db "the file cannot be read", 0
line_too_long:  db "the line is longer than 8,000 characters", 0

        section .bss

file_name:      resw 1
file_handle:    resw 1
line_length:    resw 1
chunk:          resb CHUNK_SIZE
line:           resb MAX_LINE + 2       ; one too many shows a cut; then the zero

%endif
