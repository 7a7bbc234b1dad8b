; The function keys edit the line that the buffer already holds.

        org     100h
        mov     dx, buffer
        dos     0A00h
        expect_bytes buffer + 1, 7, "aXYcdgh", 13
        pass
buffer: db      20, 8, "abcdefgh", 13
