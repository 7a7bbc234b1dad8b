; A boot sector that reads the next sector of its disk, prints that, and restarts the PC after a key.

%include "results.inc"

        cpu     8086
        org     7C00h

        xor     ax, ax
        mov     ds, ax
        mov     es, ax
        mov     bx, second
        mov     cx, 2
        mov     dh, 0
        service 13h, 0201h
        service 10h, 13h
        mov     si, second
        mov     bx, 14
.print: lodsb
        mov     ah, 0Eh
        int     10h
        cmp     al, '.'
        jne     .print
        mov     dl, 0
        service 13h, 0800h
        int     12h
        mov     bx, 0A000h
        mov     es, bx
        mov     di, 320 * 100
        xchg    ax, cx                          ; 640 pixels, whose colour is the sectors in a track
        rep stosb
        service 16h, 0000h
        mov     ah, 0Eh
        mov     bx, 12
        int     10h
        int     19h

        times   510 - ($ - $$) db 0
        dw      0AA55h
second: db      "Booted."
        times   1024 - ($ - $$) db 0
