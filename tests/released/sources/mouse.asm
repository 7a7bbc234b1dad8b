; Follows the mouse in mode 12h with an event handler, until the right button goes down.

%include "results.inc"

        cpu     8086
        org     100h

        service 10h, 12h
        service 33h, 00h
        keep    ax
        mov     cx, 16
        mov     dx, 600
        service 33h, 07h
        mov     cx, 200
        mov     dx, 100
        service 33h, 04h
        mov     cx, 1Fh                         ; motion, and both ways of two buttons
        mov     dx, handler
        service 33h, 0Ch

.next:  hlt
        service 33h, 03h
        mov     si, bx
        lea     ax, [bx + 0C0Ah]                ; a dot, whose colour tells the buttons
        int     10h
        test    si, 2
        jz      .next

        keep    cx, dx
        xor     bx, bx
        service 33h, 05h
        keep    ax, bx, cx, dx
        xor     bx, bx
        service 33h, 06h
        keep    bx, cx, dx
        service 33h, 0Bh
        keep    cx, dx
        mov     ax, [sum]
        keep    ax
        service 33h, 01h
        finish  0

handler:
        add     ax, cx
        add     ax, dx
        rol     word [cs:sum], 1
        add     [cs:sum], ax
        retf

sum:    dw      0
