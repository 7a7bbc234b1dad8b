; An .EXE that uses its command line, files, folders, memory blocks and the date.

%include "results.inc"

; on_path AX, PATH
%macro on_path 2
        mov     dx, %2
        xor     cx, cx
        service 21h, %1
        keep_carry
%endmacro

; transfer AX, LENGTH reads or writes the buffer through handle BX.
%macro transfer 2
        mov     cx, %2
        mov     dx, buffer
        service 21h, %1
        keep    ax
%endmacro

        cpu     8086

        section header
        db      "MZ"
        dw      (32 + SIZE) % 512, (32 + SIZE + 511) / 512
        dw      1, 2                            ; relocations, and paragraphs of header
        dw      100h, 100h                      ; the least and the most extra memory
        dw      0, 1000h, 0                     ; SS, SP and the checksum
        dw      start, 0                        ; IP and CS
        dw      1Ch, 0                          ; the relocation table, and the overlay number
        dw      start + 1, 0

        section code follows=header vstart=0
start:  mov     ax, 0                           ; relocated
        keep    ax, ds, sp

; The file named on the command line is read from its fifth byte, and printed.
        mov     bl, [80h]
        mov     [81h + bx], bh
        on_path 3D00h, 82h
        xchg    ax, bx
        push    cs
        pop     ds
        push    cs
        pop     es
        mov     dx, 4
        service 21h, 4200h
        transfer 3F00h, 64
        xchg    ax, si
        service 21h, 4400h
        keep    dx
        service 21h, 5700h
        keep    cx, dx
        service 21h, 3E00h
        mov     bx, 1
        transfer 4000h, si

; A copy is made in a new folder, renamed, found and measured.
        on_path 3900h, folder
        on_path 3B00h, folder
        on_path 3C00h, first_name
        xchg    ax, bx
        transfer 4000h, si
        service 21h, 4500h
        keep    ax
        push    ax
        service 21h, 3E00h
        pop     bx
        xor     cx, cx
        xor     dx, dx
        service 21h, 4202h
        keep    ax
        service 21h, 3E00h
        mov     di, second_name
        on_path 5600h, first_name
        on_path 4300h, second_name
        keep    cx
        mov     dx, buffer
        service 21h, 1A00h
        on_path 4E00h, pattern
        mov     ax, [buffer + 1Ah]
        mov     bx, [buffer + 1Eh]
        keep    ax, bx
        service 21h, 4F00h
        keep    ax
        mov     si, buffer
        mov     dl, 0
        service 21h, 4700h
        mov     ax, [buffer]
        keep    ax

; Both are removed, after which the file does not open.
        on_path 4100h, second_name
        on_path 3B00h, root
        on_path 3A00h, folder
        on_path 3D00h, second_name
        keep    ax

        mov     bx, 40h
        service 21h, 4800h
        keep    ax
        mov     es, ax
        service 21h, 4900h
        keep_carry
        service 21h, 6200h
        keep    bx
        service 21h, 3000h
        keep    ax
        service 21h, 1900h
        keep    ax
        service 21h, 2A00h
        keep    ax, cx, dx
        service 21h, 2C00h
        keep    cx
        finish  3

folder:      db "SAVES", 0
root:        db "\", 0
first_name:  db "DRAFT.TMP", 0
second_name: db "GAME.SAV", 0
pattern:     db "*.SAV", 0
buffer:      times 64 db 0
SIZE    equ     $ - $$
