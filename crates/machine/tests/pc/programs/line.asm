; Line input, with editing and a limit, then a line read by handle in two pieces.

        org     100h
        mov     dx, buffer
        dos     0A00h
        expect_bytes buffer, 5, 4, "abcd", 13
        set_segment ds, 0B800h
        expect_bytes 0, "a", 7, "b", 7, "c", 7, "d", 7, " "
        push    cs
        pop     ds
        xor     bx, bx
        mov     cx, 3
        dos_ok  3F00h
        expect  ax, 3
        expect_bytes buffer, "hi", 13
        mov     cx, 80
        dos_ok  3F00h
        expect  ax, 1
        expect_bytes buffer, 10
        pass
buffer: db      5
