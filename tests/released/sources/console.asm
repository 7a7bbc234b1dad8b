; Reads stdin in each of DOS's and the BIOS's ways, then the keyboard, and prints with ANSI sequences.

%include "results.inc"

        cpu     8086
        org     100h

        mov     dx, greeting
        service 21h, 0900h
        service 21h, 0B00h
        keep    ax
        service 21h, 0100h
        keep    ax
        service 21h, 0700h
        keep    ax
        service 21h, 0800h
        keep    ax
        mov     dl, 0FFh
        service 21h, 0600h
        keep    ax
        service 16h, 0100h
        service 16h, 0000h
        keep    ax
        mov     dx, line
        service 21h, 0A00h
        mov     ax, [line + 1]
        keep    ax
        xor     bx, bx
        mov     cx, 8
        service 21h, 3F00h
        keep    ax

; The pipe is empty now, and these come from the keyboard.
        service 16h, 1000h
        keep    ax
        service 16h, 1200h
        keep    ax
        service 16h, 1000h
        keep    ax
.esc:   in      al, 60h
        cmp     al, 01h
        jne     .esc
        mov     dl, 0Ah
        service 21h, 0200h
        finish  0

greeting:
        db      27, "[2J", 27, "[3;10H", 27, "[1;33;44m", "Gr", 81h, 0E1h, "e", 27, "[0m", 9, 0C9h, 0CDh, 0BBh, 13, 10, "$"
line:   db      20, 0
        times   20 db 0
