; What DOS refuses, and with which error. The root holds A.TXT, of four bytes.

        org     100h
        name    dx, "*.txt"
        dos_error 3D00h, 2
        name    dx, "nul"
        dos_error 3900h, 5

        name    dx, "a.txt"
        mov     si, dx
        mov     cx, 1
        dos_ok  4301h                   ; read-only
        xor     bx, bx
        xor     dx, dx
        dos_error 6C00h, 1              ; neither open nor create
        mov     dl, 21h
        dos_error 6C00h, 1
        mov     dl, 12h
        dos_error 6C00h, 5              ; replacing it is writing, even with a handle that only reads
        mov     dx, si
        dos_ok  4E00h
        expect  word [80h + 1Ah], 4

        name    dx, "\sub"
        dos_ok  3900h
        dos_ok  3B00h
        name    di, "\other"
        dos_error 5600h, 10h
        pass
