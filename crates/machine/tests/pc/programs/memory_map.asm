; ROM keeps its bytes, and DOS reaches video memory through the card.

        org     100h
%macro expect_rom 1
        set_segment es, %1
        mov     al, [es:0Eh]
        not     byte [es:0Eh]
        expect  [es:0Eh], al
%endmacro
        expect_rom 0C000h
        expect_rom 0FFFFh
        expect  al, 0FCh                        ; an AT

        bios    10h, 13h
        name    dx, "pixel"
        xor     cx, cx
        dos_ok  3C00h
        mov     bx, ax
        mov     dx, pixel
        mov     cx, 1
        dos_ok  4000h
        xor     cx, cx
        xor     dx, dx
        dos_ok  4200h
        set_segment ds, 0A000h
        mov     dx, 321
        inc     cx
        dos_ok  3F00h
        mov     dx, 1
        xor     bx, bx
        bios    10h, 0D00h
        expect  al, 77
        pass
pixel:  db      77
