; Talking to DOS: the command line, printing, and leaving.
;
; Every routine in this library expects DS to be the program's own segment and
; the direction flag to be clear, as DOS leaves them. Flags are never preserved.
; Strings end with a zero byte.

%ifndef DOS_INC
%define DOS_INC

DOS                     equ 21h         ; the interrupt; AH picks the service
DOS_PRINT_CHARACTER     equ 02h
DOS_GET_TIME            equ 2Ch
DOS_OPEN                equ 3Dh
DOS_CLOSE               equ 3Eh
DOS_READ                equ 3Fh
DOS_SEEK                equ 42h
DOS_EXIT                equ 4Ch

; DOS describes the program in the 256 bytes ahead of it, the PSP.
PSP_MEMORY_END          equ 02h         ; first segment that is not ours
PSP_TAIL_LENGTH         equ 80h
PSP_TAIL                equ 81h         ; what was typed after the program's name

STATUS_SUCCESS          equ 0
STATUS_FAILURE          equ 1

TAB                     equ 09h
LF                      equ 0Ah
CR                      equ 0Dh

        section .text

; command_line: the program's arguments as one string, without blanks around it.
;   Out:      SI = the string
;   Clobbers: BX
command_line:
        mov     si, PSP_TAIL
        mov     bl, [PSP_TAIL_LENGTH]
        mov     bh, 0
.trim_end:
        mov     byte [si + bx], 0
        dec     bx
        js      .done
        cmp     byte [si + bx], ' '
        jbe     .trim_end
.trim_start:
        cmp     byte [si], ' '
        ja      .done
        inc     si
        jmp     .trim_start
.done:
        ret

; print: writes a string to the console.
;   In:       SI = the string
;   Clobbers: AX, DL, SI
print:
        lodsb
        test    al, al
        jz      .done
        mov     dl, al
        mov     ah, DOS_PRINT_CHARACTER
        int     DOS
        jmp     print
.done:
        ret

; fail: prints a message and a line end, and exits with status 1.
;   In:       SI = the message
;   Never returns.
fail:
        call    print
        mov     si, line_end
        call    print
        mov     ax, DOS_EXIT << 8 | STATUS_FAILURE
        int     DOS

        section .data

line_end:       db CR, LF, 0

%endif
