; A file keeps the attributes and the time that it is given.

        org     100h
        mov     dx, old
        mov     cx, 2                   ; hidden
        dos_ok  3C00h
        mov     bx, ax
        mov     cx, 1234h
        mov     dx, 2345h
        dos_ok  5701h
        dos_ok  3E00h
        mov     dx, old
        mov     di, new
        dos_ok  5600h

        mov     dx, new
        xor     cx, cx
        dos_error 4E00h, 12h
        mov     cl, 2
        dos_ok  4E00h
        expect_bytes 80h + 15h, 22h, 34h, 12h, 45h, 23h

        mov     cx, 1                   ; read-only
        dos_ok  4301h
        dos_ok  4300h
        expect  cx, 1
        dos_error 3D01h, 5
        dos_error 3C00h, 5
        dos_error 4100h, 5
        xor     cx, cx
        dos_ok  4301h

; Writing gives it today's date again.
        dos_ok  3D01h
        mov     bx, ax
        dos_ok  5700h
        expect  dx, 2345h
        mov     cx, 1
        dos_ok  4000h
        dos_ok  5700h
        expect  dx, (1998 - 1980) << 9 | 1 << 5 | 1
        dos_ok  3E00h
        pass

old:    db      "old.txt", 0
new:    db      "NEW.TXT", 0
