; Prints its command line, leaves a file open, and exits with status 7.

        org     100h
        mov     dx, 81h
        mov     cl, [80h]
        mov     bx, 1
        dos_ok  4000h
        expect  word [16h], PSP
        name    dx, "child.com"
        dos_ok  3D00h
        mov     ds, [2Ch]
        expect_bytes 0, "PATH="
        dos     4C07h
