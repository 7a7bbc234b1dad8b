; The cursor appears in text, 256-colour and planar modes, and puts back what it covered.

        org     100h
%macro expect_pixel 3
        mov     cx, %1
        mov     dx, %2
        xor     bx, bx
        bios    10h, 0D00h
        expect  al, %3
%endmacro
; Takes a mode and the middle of its screen.
%macro check_arrow 3
        bios    10h, %1
        mov     cx, %2
        mov     dx, %3
        xor     bx, bx
        bios    10h, 0C05h
        bios    33h, 1
        expect_pixel %2, %3, 0
        expect_pixel %2 + 1, %3 + 1, 15
        bios    33h, 2
        expect_pixel %2, %3, 5
        expect_pixel %2 + 1, %3 + 1, 0
%endmacro
        set_segment es, 0B800h
        bios    33h, 2
        bios    33h, 1
        expect  byte [es:12 * 160 + 81], 07h    ; hidden twice, shown once
        bios    33h, 1
        expect  byte [es:12 * 160 + 81], 70h
        bios    33h, 0
        expect  byte [es:12 * 160 + 81], 07h
        check_arrow 13h, 160, 100
        check_arrow 12h, 320, 240
        pass
