; Settings read back, a disabled driver says so, and a shifted handler hears only the click that is made with Shift.

        org     100h
        mov     bx, 30
        mov     cx, 200
        bios    33h, 1Ah
        bios    33h, 1Bh
        expect  bx, 30
        expect  cx, 100
        bios    33h, 1Fh
        expect  ax, 1Fh
        bios    33h, 26h
        expect  bx, 1
        bios    33h, 20h
        expect  ax, 0FFFFh
        push    cs
        pop     es
        mov     cx, 22h
        mov     dx, handler
        bios    33h, 18h
        expect  ax, 18h
        bios    33h, 19h
        expect  bx, PSP
.wait:  hlt
        cmp     byte [heard], 0
        je      .wait
        xor     bx, bx
        bios    33h, 5
        expect  bx, 2
        pass
handler: inc    byte [cs:heard]
        retf
heard:  db      0
